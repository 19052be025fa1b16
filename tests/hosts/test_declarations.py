"""The headers, and what other languages make of them."""

import re
import runpy

import pytest

from ssaudio.hosts.build import FOLDER, cflags
from ssaudio.native import ffi
from tests.hosts.building import BINDINGS, STRICT, run, run_csharp, run_lua
from tests.programs import require

# A released size never changes: new fields come out of `reserved`.
SIZES = {
    "ssa_vec3": 12,
    "ssa_point": 24,
    "ssa_bus_config": 256,
    "ssa_duck": 32,
    "ssa_tuning": 192,
    "ssa_mix": 20752,
    "ssa_config": 96,
    "ssa_stats": 96,
    "ssa_scene": 128,
    "ssa_bus_status": 224,
    "ssa_decoder": 64,
    "ssa_falloff": 24,
    "ssa_cone": 32,
    "ssa_play_params": 216,
    "ssa_voice_status": 128,
    "ssa_layer": 128,
    "ssa_head": 80,
    "ssa_way": 64,
    "ssa_reverb": 96,
    "ssa_label": 128,
    "ssa_voice_meter": 64,
    "ssa_bus_meter": 64,
    "ssa_loudness": 64,
}
HEADER = (FOLDER / "include" / "ssaudio.h").read_text()
WORLD_HEADER = (FOLDER / "include" / "ssaudio_world.h").read_text()
LAYOUT = [(name, field, about.offset) for name in SIZES for field, about in ffi.typeof(name).fields]
SIZES_AND_OFFSETS = [*SIZES.values(), *(offset for _, _, offset in LAYOUT)]


def test_every_public_struct_keeps_its_size():
    structs = re.findall(r"typedef struct (\w+) \{", HEADER)
    assert {name: ffi.sizeof(name) for name in structs} == SIZES


def test_every_struct_that_may_grow_ends_in_reserved_room():
    fixed = [name for name in SIZES if ffi.typeof(name).fields[-1][0] != "reserved"]
    assert fixed == ["ssa_vec3", "ssa_point"]


@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c99"), ("g++", "c++11")])
def test_the_headers_compile_strictly_with_no_hidden_padding(compiler, standard):
    pinned = "sizeof(ssa_field) == 48 && sizeof(ssa_event) == 64"
    source = f"#include <ssaudio_world.h>\ntypedef char pinned[{pinned} ? 1 : -1];\n"
    options = [f"-std={standard}", f"-x{standard[:-2]}", "-Wpadded", "-fsyntax-only"]
    run(require(compiler), *options, *STRICT, *cflags(), "-", input=source)


def test_lua_lays_out_every_struct_as_c_does(tmp_path):
    lines = [
        'local ffi = require("ffi")',
        'require("ssaudio").load(arg[1])',
        *(f'print(ffi.sizeof("{name}"))' for name in SIZES),
        *(f'print(ffi.offsetof("{name}", "{field}"))' for name, field, _ in LAYOUT),
    ]
    (tmp_path / "layout.lua").write_text("\n".join(lines))
    assert list(map(int, run_lua("layout.lua", tmp_path).split())) == SIZES_AND_OFFSETS


def test_the_csharp_declarations_are_those_of_todays_header():
    generated = runpy.run_path(str(BINDINGS / "csharp" / "generate.py"))["generate"]()
    kept = {name: (BINDINGS / "csharp" / name).read_text() for name in generated}
    assert kept == generated, "run python bindings/csharp/generate.py"
    for name in re.findall(r"(?m)^SSA_API .*?(\w+)\(", HEADER):
        assert f" {name}(" in kept["Ssaudio.cs"]
    for name in re.findall(r"(?m)^\w.*?(ssa_\w+)\(", WORLD_HEADER):
        assert f" {name}(" in kept["SsaudioWorld.cs"]


def test_csharp_lays_out_every_struct_as_c_does_and_finds_every_function(tmp_path):
    numbers = [
        *(f"Marshal.SizeOf<Ssaudio.{name}>()" for name in SIZES),
        *(f'Marshal.OffsetOf<Ssaudio.{name}>("{field}")' for name, field, _ in LAYOUT),
    ]
    (tmp_path / "Layout.cs").write_text(
        "using System.Runtime.InteropServices; class Layout { static void Main() {"
        "Marshal.PrelinkAll(typeof(Ssaudio));"
        + "".join(f"System.Console.WriteLine({number});" for number in numbers)
        + "} }"
    )
    printed = run_csharp([tmp_path / "Layout.cs", BINDINGS / "csharp" / "Ssaudio.cs"], tmp_path)
    assert list(map(int, printed.split())) == SIZES_AND_OFFSETS
