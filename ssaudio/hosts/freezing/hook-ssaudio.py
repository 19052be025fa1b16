"""Gives a frozen game the package's data files, which no import leads PyInstaller to."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("ssaudio", excludes=["native", "py.typed"])
hiddenimports = ["secrets"]  # numpy.random, which the synth needs, imports it from compiled code
