"""Compiler flags for the installed core, and the build of the world library."""

import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from _ssaudio import core

from ssaudio.errors import AudioError

FOLDER = Path(core.__file__).parent
"""Holds libssaudio, its headers in include/, and the world library's sources in world/."""

if sys.platform == "darwin":
    _SUFFIX, _WORLD_FLAGS = ".dylib", ["-Wl,-exported_symbol,_ssa_*"]
else:  # Python cannot be unloaded, so neither can the library
    _SUFFIX, _WORLD_FLAGS = ".so", ["-Wl,--version-script=exports.map,-z,nodelete", "-ldl"]


def cflags() -> list[str]:
    return [f"-I{FOLDER / 'include'}"]


def libs() -> list[str]:
    """Returns the flags with which a program finds the library, with no environment variable."""
    return [f"-L{FOLDER}", *([] if os.name == "nt" else _search(FOLDER)), "-lssaudio"]


def world_library(folder: Path) -> Path:
    """Builds libssaudio_world in `folder`, for the Python that is running, with $CC or cc."""
    python, headers = _python_library(), Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").exists():
        raise AudioError(f"this Python has no Python.h in {headers}; on Debian, add python3-dev")
    executable = "".join(f"\\{byte:03o}" for byte in os.fsencode(sys.executable))
    command = [
        *shlex.split(os.environ.get("CC", "cc")),
        *("-shared", "-fPIC", "-O2", "-pthread", f'-DPYTHON_EXECUTABLE="{executable}"'),
        *(f"-I{headers}", *cflags(), "bridge.c", "interpreter.c", "world.c"),
        *(*libs(), str(python), *_search(python.parent), *_WORLD_FLAGS),
    ]
    library = folder.resolve() / f"libssaudio_world{_SUFFIX}"
    if sys.platform == "darwin":
        command += ["-install_name", str(library)]
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        draft = Path(scratch, library.name)  # a host may be running the old one
        if subprocess.run([*command, "-o", draft], cwd=FOLDER / "world").returncode:
            raise AudioError(f"{command[0]} could not build {library.name}")
        draft.replace(library)
    return library


def _python_library() -> Path:
    if os.name == "nt":
        raise AudioError("the world library cannot be built on Windows")
    folder, version = sysconfig.get_config_vars("LIBDIR", "LDVERSION")
    name = f"libpython{version}{_SUFFIX}"
    for library in Path(folder).glob(f"{name}*"):
        return library
    raise AudioError(
        f"this Python has no shared library, which the world library needs: there is no {name} in "
        f"{folder}. Use a Python that was built with --enable-shared; on Debian, add python3-dev"
    )


def _search(folder: Path) -> list[str]:
    return [f"-Wl,-rpath,{folder}"]
