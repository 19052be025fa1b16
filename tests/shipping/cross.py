"""Wheels for Windows and macOS, built here by the project's own CMake with Zig's C compiler."""

import re
import shlex
import sys

from tests.programs import require, run
from tests.shipping.pythons import PYTHONS, conda_python

TARGETS = {  # a wheel's tag: Zig's name for it, CMake's, and conda's for a Python with its headers
    "win_amd64": ("x86_64-windows-gnu", "Windows", "win-64"),
    "win_arm64": ("aarch64-windows-gnu", "Windows", "win-64"),
    "macosx_11_0_x86_64": ("x86_64-macos.11.0", "Darwin", "osx-64"),
    "macosx_11_0_arm64": ("aarch64-macos.11.0", "Darwin", "osx-arm64"),
}
MAC_RULES = """
# Zig cannot link with -bundle, and Python loads a dynamic library as well.
set(CMAKE_SHARED_MODULE_CREATE_C_FLAGS -dynamiclib)
# On a Mac, CMake finds this out from sw_vers.
set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
"""


def script(path, *command):
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)
    return path


def zig_cc(zig, tag, folder):
    return script(folder / "cc", zig, "cc", "-target", TARGETS[tag][0])


def import_library(zig, dll, tag, folder):
    """conda has no Python for Windows on ARM, whose python3.dll has the same names."""
    names = re.findall(r"(?m)^\t\[ *\d+\] (_?Py\w+)$", run(require("objdump"), "-p", dll))
    (folder / "python3.def").write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *names]))
    machine = {"win_amd64": "i386:x86-64", "win_arm64": "arm64"}[tag]
    run(zig, "dlltool", "-m", machine, "-d", "python3.def", "-l", "python3.lib", cwd=folder)
    return folder / "python3.lib"


def cross_wheel(zig, sdist, tag, folder):
    _, system, platform = TARGETS[tag]
    python = conda_python(folder / "python", PYTHONS[0], f"--platform={platform}", "--no-deps")
    options = {
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_C_COMPILER": zig_cc(zig, tag, folder),
        "CMAKE_C_FLAGS": "-Werror",
        "Python_INCLUDE_DIR": next(python.glob("include/**/Python.h")).parent,
    }
    if system == "Windows":
        # Without the DLL, CMake would add the libraries that this machine's Python needs.
        dll = options["_Python_RUNTIME_SABI_LIBRARY_RELEASE"] = python / "python3.dll"
        options["Python_SABI_LIBRARY"] = import_library(zig, dll, tag, folder)
    else:
        rules = options["CMAKE_USER_MAKE_RULES_OVERRIDE"] = folder / "rules.cmake"
        rules.write_text(MAC_RULES)
    settings = [f"-Ccmake.define.{name}={value}" for name, value in options.items()]
    settings += [
        f"-Cwheel.tags=cp{PYTHONS[0].replace('.', '')}-abi3-{tag}",
        "-Cinstall.strip=false",
    ]
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, *settings, sdist, timeout=900)
    return next(folder.glob("*.whl"))
