"""What the world library runs first. It is compiled into the library, so it needs no file.

interpreter.c gives it `links`, an address, and `is_ours`: whether the library started this Python.
It reads back `failure`, which is empty if all went well.
"""

import os
import sys


def settle_in() -> None:
    """Undoes what Python and NumPy take for granted in a process of their own."""
    import _signal

    # Importing that takes Ctrl-C from a host that has no handler, and nothing here would answer it.
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)

    if not sys.flags.no_site:  # not a bundle, so `pip install --user` may have put ssaudio there
        import site

        if sys.base_prefix in site.PREFIXES:  # as it is not in a virtual environment
            shared = [path for path in sys.path if path in site.getsitepackages()]
            site.addsitedir(site.getusersitepackages())
            sys.path.sort(key=shared.__contains__)
    elif sys.platform == "win32":
        os.add_dll_directory(sys.prefix)

    # OpenBLAS starts a thread for each core as it loads. The host gets its own value back.
    name = "OPENBLAS_NUM_THREADS"
    before = os.environ.get(name)
    os.environ[name] = "1"
    try:
        import numpy  # noqa: F401
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def start(links: int, is_ours: bool) -> bytes:
    try:
        if is_ours:
            settle_in()
        from _ssaudio.bridge import ffi, lib

        from ssaudio.hosts.bridge import Bridge

        if not lib.link_library(links):
            return b"the library is for another version: run `ssaudio world` again"
        Bridge(ffi, lib).serve()
    except BaseException as error:
        return f"{type(error).__name__}: {error}".encode(errors="replace")
    return b""


failure = start(globals()["links"], globals()["is_ours"])
