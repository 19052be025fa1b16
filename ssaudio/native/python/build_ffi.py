"""Describes the extension module to cffi, from the same headers that C reads."""

import re
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).parent


def declarations(header: Path) -> str:
    """Returns a header without its preprocessor lines, which cffi cannot read."""
    text = re.sub(r"(?ms)^#ifdef __cplusplus.*?^#endif", "", header.read_text(encoding="utf-8"))
    return re.sub(r"(?m)^#.*|\bSSA_API ", "", text)


HEADERS = ["converter.h", "callback.h", "file.h", "codec.h", "decoder.h", "feeding.h"]
# cffi gives up the GIL around each call. Beside a busy thread, it takes 5 ms to come back.
# Where Python has no GIL, a mutex keeps the calls apart as the GIL would.
KEEP_THE_GIL = """
#undef Py_BEGIN_ALLOW_THREADS
#undef Py_END_ALLOW_THREADS
#ifdef Py_GIL_DISABLED
static PyMutex one_call_at_a_time;
#define Py_BEGIN_ALLOW_THREADS PyMutex_Lock(&one_call_at_a_time);
#define Py_END_ALLOW_THREADS PyMutex_Unlock(&one_call_at_a_time);
#else
#define Py_BEGIN_ALLOW_THREADS {
#define Py_END_ALLOW_THREADS }
#endif
"""

ffibuilder = FFI()
for header in [HERE.parent / "include" / "ssaudio.h", *(HERE / name for name in HEADERS)]:
    ffibuilder.cdef(declarations(header))
includes = "".join(f'#include "{name}"\n' for name in HEADERS)
ffibuilder.set_source("_ssaudio.core", includes + KEEP_THE_GIL)
