"""Describes the bridge to cffi, which writes the C that calls into Python."""

import re
import runpy
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).parent
NATIVE = HERE.parents[1] / "ssaudio" / "native"
declarations = runpy.run_path(str(NATIVE / "python" / "build_ffi.py"))["declarations"]

# Left to cffi, a failure here would only be printed.
START = """
from _ssaudio_world import ffi, lib
try:
    from ssaudio.hosts.bridge import Bridge
    Bridge(ffi, lib).serve()
except BaseException as error:
    lib.keep_message(f"{type(error).__name__}: {error}".encode(errors="replace"))
    ffi.def_extern("py_wake")(lambda: None)
"""

core = declarations(NATIVE / "include" / "ssaudio.h")
world = declarations(HERE / "ssaudio_world.h")
bridge = re.sub(r"(?m)^(?=\w+ py_)", 'extern "Python+C" ', declarations(HERE / "bridge.h"))

ffibuilder = FFI()
ffibuilder.cdef(re.sub(r"(?m)^(?!typedef)\w[^;{(\n]*\([^;]*\);", "", core + world))  # types only
ffibuilder.cdef(bridge)
ffibuilder.embedding_api("")
ffibuilder.embedding_init_code(START)
ffibuilder.set_source("_ssaudio_world", '#include "bridge.h"')
