"""Describes the extension module to cffi, from the same headers that C reads."""

import re
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).parent


def declarations(header: Path) -> str:
    """A header without its preprocessor lines, which cffi cannot read."""
    text = re.sub(r"(?ms)^#ifdef __cplusplus.*?^#endif", "", header.read_text(encoding="utf-8"))
    return re.sub(r"(?m)^#.*|\bSSA_API ", "", text)


ffibuilder = FFI()
ffibuilder.cdef(declarations(HERE.parent / "include" / "ssaudio.h"))
ffibuilder.cdef(declarations(HERE / "converter.h"))
ffibuilder.cdef(declarations(HERE / "callback.h"))
ffibuilder.cdef('extern "Python" int64_t read_in_python(void *, uint64_t, float *, uint32_t);')
ffibuilder.set_source("_ssaudio.core", '#include "callback.h"')
