"""Gathers the world library's Python into dist/world/_internal. PyInstaller runs this."""

import json
import os
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE
from PyInstaller.building.build_main import Analysis

import ssaudio
from ssaudio.hosts import build

_UNUSED = [
    *("sofar", "scipy", "matplotlib"),  # they read SOFA files, and are larger than all the rest
    *("cffi", "pycparser", "setuptools", "PyInstaller", "numpy.f2py", "numpy.testing", "yaml"),
    *("ssl", "_ssl", "_hashlib", "bz2", "_bz2", "lzma", "_lzma", "_zstd", "compression.zstd"),
    *("tkinter", "sqlite3", "readline", "curses", "_curses", "_uuid", "_decimal", "xml", "pyexpat"),
    *("unittest", "doctest", "pdb", "pydoc", "asyncio", "multiprocessing", "_pyrepl"),
]
# Every system has its own. Ours might not fit it, and the host's graphics driver would get them.
_THE_SYSTEMS = ("libstdc++.so", "libgcc_s.so", "libmvec.so", "api-ms-win-", "ucrtbase.dll")


def gather() -> None:
    """Also writes sources.json, which says where each file was taken from."""
    Path("world.py").write_text("import _ssaudio.bridge, ssaudio.hosts.bridge", encoding="utf-8")
    # Where conda keeps DLLs, which is on the path only if the environment has been activated.
    os.environ["PATH"] = os.pathsep.join([f"{sys.base_prefix}/Library/bin", *os.get_exec_path()])
    found = Analysis(
        ["world.py"],
        pathex=[str(Path(ssaudio.__file__).parents[1])],  # an editable install hides it
        excludes=_UNUSED,
        noarchive=True,  # plain files, which need no bootloader to be imported
    )
    files = [
        (name, source, kind)
        for name, source, kind in [*found.binaries, *found.datas]
        if not Path(name).name.startswith((build.CORE, *_THE_SYSTEMS))
        and (kind != "SYMLINK" or sys.platform == "darwin")  # only there does a library need one
    ]
    COLLECT(EXE([], exclude_binaries=True, name="world"), files, name="world")
    sources = {name: source for name, source, kind in files if kind != "SYMLINK"}
    Path("sources.json").write_text(json.dumps(sources), encoding="utf-8")
