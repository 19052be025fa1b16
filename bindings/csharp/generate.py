"""Writes Ssaudio.cs and SsaudioWorld.cs from the headers. Run it after any change to either."""

import re
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
HEADER = HERE.parents[1] / "ssaudio" / "native" / "include" / "ssaudio.h"
WORLD_HEADER = HERE.parent / "world" / "ssaudio_world.h"

TYPES = {"uint8_t": "byte", "char": "byte", "int32_t": "int", "uint32_t": "uint"}
TYPES |= {"uint64_t": "ulong", "ssa_voice": "ulong", "ssa_bus": "int"}
TYPES |= {"ssa_read": "IntPtr", "ssa_rest": "IntPtr", "ssa_entity": "int"}
OPAQUE = {"ssa_engine", "ssa_clip", "ssa_stream", "ssa_feeder", "ssa_world"}
# C does not tell an array from a pointer to one value.
ARRAYS = {"samples", "out", "voices", "positions", "gains", "rates", "layers", "handles"}
ARRAYS |= {"xs", "ys", "zs"}
WORLD_ARRAYS = {"entities", "pieces", "points", "options", "fields"}
ONE_BYTE = "MarshalAs(UnmanagedType.I1)"  # or a bool would take four
UTF8 = "MarshalAs(UnmanagedType.LPUTF8Str)"
IMPORT = "[DllImport(Library, CallingConvention = CallingConvention.Cdecl{})]"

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

# A field that C made would point at a string that the marshaller has freed, so C# makes its own.
WORLD_TEMPLATE = """\
// ssaudio_world.h for C#, under the same names: read the header for what each call does.
// A list of fields is an array, with no last field to end it. It needs Ssaudio.cs.
// Written by generate.py. Do not edit.
using System;
using System.Runtime.InteropServices;
using static Ssaudio;

public static class SsaudioWorld
{{
    const string Library = "ssaudio_world";

    public static Action<string> OnWarning = message => Console.Error.WriteLine(message);

    // Throws an error's message, and gives a warning's to OnWarning.
    public static void Check(ssa_world_result result)
    {{
        if (result < 0) throw new InvalidOperationException(Text(ssa_world_message()));
        if (result > 0) OnWarning(Text(ssa_world_message()));
    }}

    // Copies text that a call has given.
    public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

    // What you give. What you are given is an ssa_value.
    public struct ssa_field
    {{
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string name;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string text;
        public double x, y, z;
        public ssa_field_kind kind;
        public int reserved;
    }}

    public static ssa_field ssa_none(string name) => new ssa_field {{ name = name }};

    public static ssa_field ssa_flag(string name, bool flag) =>
        new ssa_field {{ name = name, kind = ssa_field_kind.SSA_FIELD_FLAG, x = flag ? 1 : 0 }};

    public static ssa_field ssa_number(string name, double number) =>
        new ssa_field {{ name = name, kind = ssa_field_kind.SSA_FIELD_NUMBER, x = number }};

    public static ssa_field ssa_pair(string name, double x, double y) =>
        new ssa_field {{ name = name, kind = ssa_field_kind.SSA_FIELD_PAIR, x = x, y = y }};

    public static ssa_field ssa_vector(string name, double x, double y, double z) =>
        new ssa_field
        {{ name = name, kind = ssa_field_kind.SSA_FIELD_VECTOR, x = x, y = y, z = z }};

    public static ssa_field ssa_text(string name, string text) => text == null ? ssa_none(name) :
        new ssa_field {{ name = name, kind = ssa_field_kind.SSA_FIELD_TEXT, text = text }};

    static ssa_field[] Ended(ssa_field[] fields)
    {{
        if (fields != null) Array.Resize(ref fields, fields.Length + 1);
        return fields;
    }}

    // Keep yours in a field while the world has it, or it may be collected.
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate float ssa_occlusion(
        IntPtr user, [In] ref ssa_point listener, [In] ref ssa_point source);

{}
}}
"""


def generate() -> dict[str, str]:
    """Returns each file's text, by its name."""
    core, world = declarations(HEADER), declarations(WORLD_HEADER)
    functions = [function(*found) for found in re.findall(r"SSA_API (.*?)(\w+)\((.*?)\);", core)]
    calls = re.findall(r"(\w+ \*?)(ssa_world_\w+)\((.*?)\);", world)
    [(result, create, rest)] = [call for call in calls if "ssa_config" in call[2]]
    calls.append((result, create, rest.replace("const ssa_config *config", "void *no_config")))
    world = world.replace("struct ssa_field {", "struct ssa_value {")
    world = re.sub(r"(ssa_(value|event) \{[^}]*?)int32_t kind", r"\1ssa_\2_kind kind", world)
    world = world.replace("ssa_value_kind", "ssa_field_kind")
    return {
        "Ssaudio.cs": TEMPLATE.format(body(core, functions)),
        "SsaudioWorld.cs": WORLD_TEMPLATE.format(body(world, [world_call(*c) for c in calls])),
    }


def declarations(header: Path) -> str:
    text = re.sub(r"(?s)/\*.*?\*/", "", header.read_text(encoding="utf-8"))
    return " ".join(re.sub(r"(?m)^#.*", "", text).split())


def body(text: str, functions: list[Iterator[str]]) -> str:
    blocks = [
        *(enum(*found) for found in re.findall(r"enum (\w*) ?\{(.*?)\}", text)),
        *(struct(*found) for found in re.findall(r"struct (\w+) \{(.*?)\}", text)),
        *functions,
    ]
    return "\n\n".join("\n".join(f"    {line}" for line in lines) for lines in blocks)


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
    yield IMPORT.format("")
    if result == "bool":
        yield f"[return: {ONE_BYTE}]"
    listed = ", ".join(f"{parameter(*each)} {escaped(each[-1])}" for each in found)
    yield f"public static extern {TYPES.get(result, result)} {name}({listed});"


def world_call(result: str, name: str, parameters: str) -> Iterator[str]:
    """Yields a call. One that takes a list of fields is private, behind one that ends the list."""
    result = "IntPtr" if "*" in result else result.strip()
    found = re.findall(r"(const )?(\w+) (\**)(\w+)", parameters)
    typed = [(world_parameter(*each), escaped(each[-1])) for each in found]
    listed = ", ".join(f"{kind} {name}" for kind, name in typed)
    if "ssa_field[]" not in listed:
        yield from (IMPORT.format(""), f"public static extern {result} {name}({listed});")
        return
    yield IMPORT.format(f', EntryPoint = "{name}"')
    yield f"static extern {result} raw_{name}({listed});"
    plain = [(re.sub(r"\[\w.*?\] ", "", kind), name) for kind, name in typed]
    passed = ", ".join(
        f"Ended({name})" if kind == "ssa_field[]" else f"{kind.rpartition(' ')[0]} {name}".strip()
        for kind, name in plain
    )
    listed = ", ".join(f"{kind} {name}" for kind, name in plain)
    listed = re.sub(r"(ssa_field\[\] \w+)$", r"params \1", listed)
    yield from (f"public static {result} {name}({listed}) =>", f"    raw_{name}({passed});")


def world_parameter(const: str, kind: str, stars: str, name: str) -> str:
    if kind == "char":
        return f"[{UTF8}] string" if stars == "*" else "out IntPtr"
    if kind == "void":
        return "byte[]" if const else "IntPtr"
    if name in WORLD_ARRAYS:
        return f"{TYPES.get(kind, kind)}[]"
    return parameter(const, "ssa_value" if kind == "ssa_field" and stars else kind, stars, name)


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
    return f"[In] ref {managed}" if const else f"{marshalling(kind)}out {managed}"


def marshalling(kind: str) -> str:
    return f"[{ONE_BYTE}] " if kind == "bool" else ""


def escaped(name: str) -> str:
    return f"@{name}" if name in ("out", "params", "event", "object") else name


if __name__ == "__main__":
    for file, text in generate().items():
        (HERE / file).write_text(text, encoding="utf-8")
