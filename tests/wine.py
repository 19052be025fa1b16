"""Windows programs, built by MinGW and run by Wine."""

import os
import platform
import subprocess
from contextlib import contextmanager

import pytest

from tests.programs import require, run

MINGW = "x86_64-w64-mingw32-gcc"
WINDOWS = {"CMAKE_SYSTEM_NAME": "Windows", "CMAKE_SYSTEM_PROCESSOR": "AMD64"}


@contextmanager
def wine(prefix):
    """Gives a `run` for a Windows of its own, which ends with the block."""
    if platform.machine() != "x86_64":
        pytest.skip("Wine does not emulate a CPU")
    # NumPy needs more of the C runtime than Wine has, and the rest would open windows.
    overrides = "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    own = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}
    options = {"env": os.environ | own, "stdin": subprocess.DEVNULL, "timeout": 900}
    program, server = require("wine"), require("wineserver")

    def run_on_windows(*command, cwd=None, **variables):
        return run(program, *command, **options | {"cwd": cwd, "env": options["env"] | variables})

    try:
        yield run_on_windows
    finally:
        subprocess.run([server, "--kill"], check=False, **options)
