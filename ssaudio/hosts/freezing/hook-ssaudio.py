"""Gives a frozen game what no import statement leads PyInstaller to."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("ssaudio", excludes=["native", "py.typed"])
hiddenimports = ["secrets"]  # numpy.random imports it from C
