"""Gives a frozen game what no import statement leads PyInstaller to."""

from PyInstaller.utils.hooks import can_import_module, collect_data_files

datas = collect_data_files("ssaudio", excludes=["native", "py.typed"])
hiddenimports = ["secrets"]  # numpy.random imports it from C
# Only load_head uses SciPy, which is larger than all the rest, and it needs sofar too.
excludedimports = [] if can_import_module("sofar") else ["scipy"]
