"""Turns a bank's file into a `BankSchema`, or lists all that is wrong with it."""

import codecs
import re
import tomllib
from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ssaudio.bank.load.curve_reader import (
    AMOUNT,
    BUS_TARGETS,
    FARTHEST,
    LONGEST,
    read_curve,
    read_curves,
)
from ssaudio.bank.load.files import Finder
from ssaudio.bank.load.schema import (
    MEASURED_PARAMETERS,
    BankSchema,
    BusSchema,
    SnapshotSchema,
    case_name,
)
from ssaudio.bank.load.sound_reader import SoundReader
from ssaudio.bank.load.table import Mistakes, TomlTable, is_number, present, shown
from ssaudio.engine.mix import Duck
from ssaudio.engine.strip import FIXED, RANGES, SLIDERS
from ssaudio.errors import BankError, LimitError
from ssaudio.native import lib, limits

MAX_BYTES = 4 * 2**20

_SETTINGS = [name for name in BUS_TARGETS if name != "gain"]  # as a number, it is in decibels
_SNAPSHOT_FADE = 0.25


def read(path: Path, buses: Collection[str], finder: Finder) -> tuple[BankSchema, Mistakes]:
    """Reads a bank. `buses` are those that exist already. Any mistake leaves it incomplete."""
    bank = TomlTable(_parse(path), "", Mistakes(path))
    bank.allow(("parameters", "sounds", "buses", "ducks", "snapshots", "languages"))
    bank.table("buses").respell(buses)
    schema = BankSchema(path, is_empty=not bank.values)
    known = list(dict.fromkeys([*buses, *bank.table("buses").values]))
    inputs = [name for name in known if name != "limiter"]  # it takes only the glue
    SoundReader(bank, schema, inputs, finder).read()
    _read_buses(bank, schema, buses, inputs)
    _read_ducks(bank, schema, known)
    for name, table in bank.tables("snapshots"):
        schema.snapshots[name] = _snapshot(table, known, schema.curved)
    _read_parameters(bank.table("parameters"), schema)
    bank.mistakes[:] = dict.fromkeys(bank.mistakes)
    return schema, bank.mistakes


def _parse(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB for a sound bank")
    try:
        return tomllib.loads(text := data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = "UTF-16" if data.startswith((codecs.BOM_LE, codecs.BOM_BE)) else f"line {line}"
        raise BankError(f"{path}: is not UTF-8 text ({cause}): save it as UTF-8") from None
    except ValueError as error:
        raise BankError(f"{path}: is not valid TOML: {error}{_quote(text, error)}") from None
    except RecursionError:
        raise BankError(f"{path}: its brackets are nested too deeply") from None


def _quote(text: str, error: ValueError) -> str:
    """Quotes the line that a syntax error is on, and names what is hard to see."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
    causes = {
        r"\r": "lines must end with LF or CRLF",
        r"\0": "save it as UTF-8",
        r"[\u2018\u2019\u201c\u201d]": "use straight quotes, not curly ones",
        r"[^\S \t]|[\u200b\ufeff]": "it holds a special space: retype it as a plain one",
        r"\d\.\d+\s*=": 'a number with a point needs quotes as a key, as in "0.5"',
        r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
        r"\\": "write / in paths, not a backslash",
    }
    cause = next((f" ({cause})" for sign, cause in causes.items() if re.search(sign, line)), "")
    return f": {line[:100]!r}{cause}" if line else ""


def _bands(owner: TomlTable) -> dict[str, float]:
    bands, settings = owner.items("eq"), {}
    if len(bands) > lib.SSA_EQ_BANDS:
        owner.fault("eq", f"has {len(bands)} bands, over the limit of {lib.SSA_EQ_BANDS}")
    for n, (key, values) in enumerate(bands[: lib.SSA_EQ_BANDS], 1):
        band = TomlTable(values, key, owner.mistakes)
        band.allow(("hz", "gain_db", "q"))
        band.require("hz", "gain_db")
        for name in ("hz", "gain_db", "q"):
            settings[f"eq{n}_{name}"] = band.number(name, *RANGES[f"eq{n}_{name}"])
    return present(**settings)


def _settings(table: TomlTable) -> dict[str, float]:
    targets = {name: BUS_TARGETS[name] for name in _SETTINGS if name in table.values}
    return _bands(table) | {
        target.setting: target.value(number)
        for name, target in targets.items()
        if (number := table.number(name, target.lowest, target.highest)) is not None
    }


def _read_buses(
    bank: TomlTable, schema: BankSchema, existing: Collection[str], inputs: list[str]
) -> None:
    buses = {}
    for name, table in bank.tables("buses"):
        table.allow((*FIXED, "curves", "eq", *_SETTINGS))
        if not 0 < len(name.encode()) < lib.SSA_BUS_NAME_BYTES or "\0" in name:
            bank.mistakes.add(table.key, f"needs a name of 1 to {lib.SSA_BUS_NAME_BYTES - 1} bytes")
        fixed = present(
            parent=table.choice("parent", "bus", inputs),
            slider=table.choice("slider", "slider", [name or "none" for name in SLIDERS]),
            lookahead=table.number("lookahead", *limits("lookahead")),
        )
        if fixed.get("slider") == "none":
            fixed["slider"] = None
        curves = read_curves(table, BUS_TARGETS, schema.curved)
        buses[name] = BusSchema(table.key, fixed, _settings(table), curves)
    if (count := len({*existing, *buses})) > lib.SSA_MAX_BUSES:
        bank.fault("buses", f"would make {count} in all, over the limit of {lib.SSA_MAX_BUSES}")
    parents = {name: [bus.fixed.get("parent")] for name, bus in buses.items()}
    try:
        order = TopologicalSorter(parents).static_order()
        schema.buses = {name: buses[name] for name in order if name in buses}
    except CycleError as error:
        cycle = error.args[1]
        bank.mistakes.add(f"{buses[cycle[0]].key}.parent", f"is a cycle: {' -> '.join(cycle)}")


def _read_ducks(bank: TomlTable, schema: BankSchema, buses: list[str]) -> None:
    for key, values in bank.items("ducks"):
        table = TomlTable(values, key, bank.mistakes)
        table.allow(("source", "target", "amount_db", "attack", "release", "threshold_db", "hold"))
        table.require("source", "target")
        source, target = (table.choice(name, "bus", buses) for name in ("source", "target"))
        numbers = present(
            amount_db=table.number("amount_db", *limits("duck_db")),
            attack=table.number("attack", 0, LONGEST),
            release=table.number("release", 0, LONGEST),
            threshold_db=table.number("threshold_db", -200, 0),
            hold=table.number("hold", 0, LONGEST),
        )
        if source and source == target:
            table.fault("target", "a bus cannot duck itself")
        elif any((duck.source, duck.target) == (source, target) for duck in schema.ducks):
            bank.mistakes.add(key, f"{source} already ducks {target}")
        elif source and target:
            schema.ducks.append(Duck(source, target, **numbers))


def _snapshot(table: TomlTable, known: list[str], curved: set[str]) -> SnapshotSchema:
    table.allow(("buses", "fade", "fade_out", "parameter", "points"))
    buses = {}
    table.table("buses").respell(known)
    for name, bus in table.tables("buses"):
        if name not in known:
            table.mistakes.add(bus.key, table.unknown("bus", name, known))
        bus.allow(("eq", *_SETTINGS))
        buses[name] = _settings(bus)
    fade, fade_out = (table.number(name, 0, LONGEST) for name in ("fade", "fade_out"))
    fade = _SNAPSHOT_FADE if fade is None else fade
    follows = "parameter" in table.values or "points" in table.values
    curve = read_curve(table, AMOUNT, fade, curved) if follows else None
    return SnapshotSchema(buses, fade, fade if fade_out is None else fade_out, curve)


def _read_parameters(table: TomlTable, schema: BankSchema) -> None:
    for name, value in table.values.items():
        is_numeric = isinstance(value, bool) or is_number(value, -FARTHEST, FARTHEST)
        if name in MEASURED_PARAMETERS:
            table.fault(name, "is measured by the engine, and has no default to set")
        elif name in schema.curved and not is_numeric:
            table.expected(name, "a number, since a curve follows it")
        elif not (is_numeric or isinstance(value, str)):
            table.expected(name, "its default: a number, or a name in quotes")
        else:
            schema.parameters[name] = value
    for sound in schema.switches:
        default = schema.parameters.get(sound.switch or "")
        if default is not None and sound.children and sound.case_for(default) is None:
            hint = table.mistakes.nearest(case := case_name(default), sound.children)
            table.fault(str(sound.switch), f"{sound.key} has no case {shown(case)}{hint}")
