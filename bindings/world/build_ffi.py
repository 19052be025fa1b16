"""Writes the C between the world library and Python into the current folder, from bridge.h.

The library holds nothing of Python's, so that one build serves every Python. It calls through
the pointers of links.h, which the extension `_ssaudio.bridge` fills in.
"""

import re
import runpy
import zlib
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).parent
NATIVE = HERE.parents[1] / "ssaudio" / "native"
declarations = runpy.run_path(str(NATIVE / "python" / "build_ffi.py"))["declarations"]

core, world, bridge = (
    re.sub(r"(?s)/\*.*?\*/", "", declarations(header))
    for header in (NATIVE / "include" / "ssaudio.h", HERE / "ssaudio_world.h", HERE / "bridge.h")
)
FUNCTION = re.compile(r"(?m)^(?!typedef)(\w[^;{(\n]*?)(\w+)\(([^;]*)\);")
functions = {name: (result, kinds) for result, name, kinds in FUNCTION.findall(bridge)}
in_python = [name for name in functions if name.startswith("py_")]
in_library = [name for name in functions if name not in in_python]


def forward(name: str, links: str) -> str:
    """Defines a function that calls its namesake on the other side."""
    result, kinds = functions[name]
    kinds = [] if kinds == "void" else [kind.strip() for kind in kinds.split(",")]
    kinds = [re.sub(r"(?<=[\w*])\s*(?<=\*)\w+$", "", kind) for kind in kinds]  # with no names
    parameters = ", ".join(f"{kind} a{i}" for i, kind in enumerate(kinds)) or "void"
    call = f"{links}{name}({', '.join(f'a{i}' for i in range(len(kinds)))})"
    return f"{result}{name}({parameters}) {{ {'' if result == 'void ' else 'return '}{call}; }}"


def write(file: str, *lines: str) -> None:
    Path(file).write_text("\n".join(lines) + "\n", encoding="utf-8")


write(
    "links.h",
    '#include "bridge.h"',
    f"#define FINGERPRINT {zlib.crc32((core + world + bridge).encode())}u",
    "struct links {",
    "uint32_t fingerprint;",
    *(f"{result}(*{name})({kinds});" for name, (result, kinds) in functions.items()),
    "};",
)
write(
    "links.c",
    '#include "links.h"',
    "struct links python_links = {.fingerprint = FINGERPRINT,",
    *(f".{name} = {name}," for name in in_library),
    "};",
    *(forward(name, "python_links.") for name in in_python),
    f"const char start_script[] = {{{', '.join(map(str, (HERE / 'start.py').read_bytes()))}, 0}};",
)
exports = [name for _, name, _ in FUNCTION.findall(world)]
write("exports.def", "EXPORTS", *exports)
write("exports.list", *(f"_{name}" for name in exports))

source = [
    '#include "links.h"',
    "static struct links *library;",
    *(forward(name, "library->") for name in in_library),
    "static bool link_library(uintptr_t address) {",
    "if (((struct links *)address)->fingerprint != FINGERPRINT) return false;",
    "library = (struct links *)address;",
    *(f"library->{name} = {name};" for name in in_python),
    "return true; }",
]
ffibuilder = FFI()
ffibuilder.cdef(FUNCTION.sub("", core + world))  # types only
ffibuilder.cdef(re.sub(r"(?m)^(?=\w+ py_)", 'extern "Python+C" ', bridge))
ffibuilder.cdef("bool link_library(uintptr_t address);")
ffibuilder.set_source("_ssaudio.bridge", "\n".join(source))
ffibuilder.emit_c_code("bridge.c")
