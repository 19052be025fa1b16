"""Compiler flags for the installed core, and the world library for the installed Python."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

from _ssaudio import core

from ssaudio.errors import AudioError
from ssaudio.hosts.delivery import deliver

FOLDER = Path(core.__file__).parent
"""Holds both libraries, their headers in include/, and the bindings in lua/ and csharp/."""

_PATTERN = {"win32": "{}.dll", "darwin": "lib{}.dylib"}.get(sys.platform, "lib{}.so")
CORE, WORLD = _PATTERN.format("ssaudio"), _PATTERN.format("ssaudio_world")


def cflags() -> list[str]:
    return [f"-I{FOLDER / 'include'}"]


def libs() -> list[str]:
    """Returns the flags with which a program finds the library, with no environment variable."""
    return [f"-L{FOLDER}", *([] if os.name == "nt" else [f"-Wl,-rpath,{FOLDER}"]), "-lssaudio"]


def world_library(folder: Path) -> Path:
    """Puts libssaudio_world in `folder`, to use the Python that is running, and gives its path."""
    library = folder.resolve() / WORLD
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch)
        draft_libraries(draft, [sys.executable, str(python_library())])
        if sys.platform == "darwin":  # a program looks for it by the name inside it
            subprocess.run(["install_name_tool", "-id", library, draft / WORLD], check=True)
        deliver(draft, folder, always_ours=WORLD)
    return library


def draft_libraries(draft: Path, paths: Iterable[str]) -> None:
    """Copies both libraries, and writes the `paths` that bindings/world/interpreter.c reads."""
    for name in CORE, WORLD:
        shutil.copy(FOLDER / name, draft)
    for import_library in [*FOLDER.glob("*.lib"), *FOLDER.glob("*.dll.a")]:
        shutil.copy(import_library, draft)
    (draft / "ssaudio_world.paths").write_bytes(b"".join(os.fsencode(p) + b"\n" for p in paths))


def python_library() -> Path:
    """Returns the shared library of the Python that is running."""
    if sys.platform == "win32":
        import _winapi

        return Path(_winapi.GetModuleFileName(sys.dllhandle))
    folder, version = sysconfig.get_config_vars("LIBDIR", "LDVERSION")
    name = _PATTERN.format(f"python{version}")
    for library in Path(folder).glob(f"{name}*"):
        return library.resolve()
    raise AudioError(
        f"this Python has no shared library, which the world library needs: there is no {name} in "
        f"{folder}. Use a Python that was built with --enable-shared; "
        "on Debian, add python3-dev; in conda, add libpython"
    )
