"""Writes Ssaudio.cs from ssaudio.h. Run it after any change to the header."""

import re
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
HEADER = HERE.parents[1] / "ssaudio" / "native" / "include" / "ssaudio.h"

TYPES = {"uint8_t": "byte", "char": "byte", "int32_t": "int", "uint32_t": "uint"}
TYPES |= {"uint64_t": "ulong", "ssa_voice": "ulong", "ssa_bus": "int"}
TYPES |= {"ssa_read": "IntPtr", "ssa_rest": "IntPtr"}
OPAQUE = {"ssa_engine", "ssa_clip", "ssa_stream", "ssa_feeder"}
# C does not tell an array from a pointer to one value.
ARRAYS = {"samples", "out", "voices", "positions", "gains", "rates", "layers", "handles"}
ONE_BYTE = "MarshalAs(UnmanagedType.I1)"  # or a bool would take four

TEMPLATE = """\
// ssaudio.h for C#, under the same names: read the header for what each call does.
// Written by generate.py. Do not edit.
using System;
using System.Runtime.InteropServices;

public static class Ssaudio
{{
    const string Library = "ssaudio";

    public static void Check(ssa_result result)
    {{
        if (result != ssa_result.SSA_OK)
            throw new InvalidOperationException(
                Marshal.PtrToStringAnsi(ssa_result_message(result)));
    }}

    // Give it IntPtr.Zero to take the position away.
    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_position(IntPtr engine, ulong voice, IntPtr none);

{}
}}
"""


def generate() -> str:
    text = re.sub(r"(?s)/\*.*?\*/", "", HEADER.read_text(encoding="utf-8"))
    text = " ".join(re.sub(r"(?m)^#.*", "", text).split())
    blocks = [
        *(enum(*found) for found in re.findall(r"enum (\w*) ?\{(.*?)\}", text)),
        *(struct(*found) for found in re.findall(r"struct (\w+) \{(.*?)\}", text)),
        *(function(*found) for found in re.findall(r"SSA_API (.*?)(\w+)\((.*?)\);", text)),
    ]
    return TEMPLATE.format("\n\n".join("\n".join(f"    {s}" for s in lines) for lines in blocks))


def enum(name: str, body: str) -> Iterator[str]:
    members, value = {}, -1
    for member, given in re.findall(r"(\w+)(?: = (-?\d+))?", body):
        members[member] = value = int(given) if given else value + 1
    if name:
        yield from (
            f"public enum {name}",
            "{",
            *(f"    {m} = {v}," for m, v in members.items()),
            "}",
        )
    else:
        yield from (f"public const int {m} = {v};" for m, v in members.items())


def struct(name: str, body: str) -> Iterator[str]:
    yield from (f"public struct {name}", "{")
    for kind, fields in re.findall(r"(?:const )?(\w+) (.*?);", body):
        for pointer, field, length in re.findall(r"(\*?)(\w+)(?:\[(\w+)\])?", fields):
            yield "    " + member("IntPtr" if pointer else kind, escaped(field), length)
    yield "}"


def member(kind: str, name: str, length: str) -> str:
    if not length:
        return f"{marshalling(kind)}public {TYPES.get(kind, kind)} {name};"
    layout = "ByValTStr" if kind == "char" else "ByValArray"
    array = "string" if kind == "char" else f"{TYPES.get(kind, kind)}[]"
    return f"[MarshalAs(UnmanagedType.{layout}, SizeConst = {length})] public {array} {name};"


def function(result: str, name: str, parameters: str) -> Iterator[str]:
    result = "IntPtr" if "*" in result else result.strip()
    found = re.findall(r"(const )?(\w+) (\**)(\w+)", parameters)
    yield "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
    if result == "bool":
        yield f"[return: {ONE_BYTE}]"
    listed = ", ".join(f"{parameter(*each)} {escaped(each[-1])}" for each in found)
    yield f"public static extern {TYPES.get(result, result)} {name}({listed});"


def parameter(const: str, kind: str, stars: str, name: str) -> str:
    if kind in OPAQUE:
        return "IntPtr" if stars == "*" else "out IntPtr"
    if kind == "char":
        return "string"
    managed = TYPES.get(kind, kind)
    if not stars:
        return marshalling(kind) + managed
    if name in ARRAYS:
        return f"{managed}[]" if const else f"[Out] {managed}[]"
    return f"[In] ref {managed}" if const else f"out {managed}"


def marshalling(kind: str) -> str:
    return f"[{ONE_BYTE}] " if kind == "bool" else ""


def escaped(name: str) -> str:
    return f"@{name}" if name in ("out", "params") else name


if __name__ == "__main__":
    (HERE / "Ssaudio.cs").write_text(generate(), encoding="utf-8")
