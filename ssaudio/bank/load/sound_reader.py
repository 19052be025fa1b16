"""Reads the [sounds] of a bank."""

import re
from collections.abc import Collection
from typing import Any

from ssaudio.bank.load.curve_reader import FARTHEST, LONGEST, SOUND_TARGETS, read_curves
from ssaudio.bank.load.files import Finder
from ssaudio.bank.load.schema import (
    DEFAULT_CASE,
    DISTANCE,
    MEASURED_PARAMETERS,
    RANDOM,
    BankSchema,
    SoundSchema,
)
from ssaudio.bank.load.table import TomlTable, is_number, present, shown
from ssaudio.bank.load.take_reader import TakeReader
from ssaudio.engine.options import TOUCHES, WHEN_FULL, Cone, Options
from ssaudio.engine.tempo import SYNCS, Tempo
from ssaudio.native import lib, limits

MAX_LAYERS = 64  # in one play
MAX_DEPTH = 16  # sounds within sounds

_SOURCES = ("files", "synth", "sounds", "layers", "switch")
_TEMPO = ("tempo", "beats_per_bar", "first_beat")
_KEYS = (
    *(*_SOURCES, "cases", "gain_db", "pitch", "rate", "delay", "curves", "bus", "loop"),
    *("loop_start", "loop_end", "stream", "fade", "min_distance", "max_distance", "rolloff"),
    *("doppler", "priority", "pan", "times", "max_instances", "when_full", "cooldown"),
    *(*_TEMPO, "sync", "crossfade", "cutoff", "occlusion", "spread"),
    *("gain", "start", "cone", "pressure", "hazard", "touch", "weights", "sequence", "chance"),
    *("markers", "transition", "tail_start"),
)
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)")
_LIMITS = {
    name: limits(name)
    for name in ("pan", "rolloff", "doppler", "min_distance", "seconds", "cutoff", "occlusion")
}


class SoundReader:
    def __init__(
        self, bank: TomlTable, schema: BankSchema, buses: Collection[str], finder: Finder
    ) -> None:
        self._all = bank.table("sounds")
        self._schema, self._buses = schema, buses
        self._takes = TakeReader(bank, schema, finder)
        self._mistakes = bank.mistakes
        self._sizes: dict[str, tuple[int, int]] = {}
        self._starts: dict[str, str] = {}  # by sound, the key of a `start` at or within it

    def read(self) -> None:
        for name in self._all.values:
            self._schema.sounds[name] = self._sound(self._all.table(name), depth=0)
        self._takes.read_languages()
        for sound in self._schema.sounds.values():
            self._measure(sound, [])

    def _sound(self, table: TomlTable, depth: int) -> SoundSchema:
        table.allow(_KEYS)
        ranges = {
            name: table.range(name, SOUND_TARGETS[name].lowest, SOUND_TARGETS[name].highest)
            for name in ("gain", "gain_db", "pitch", "rate")
        }
        sound = SoundSchema(
            table.key,
            options=self._options(table),
            curves=read_curves(table, SOUND_TARGETS, self._schema.curved),
            max_instances=table.whole_number("max_instances", 1, lib.SSA_MAX_LIVE_VOICES),
            cooldown=table.number("cooldown", 0, LONGEST) or 0,
            tempo=_tempo(table),
            sync=SYNCS.get(table.choice("sync", "sync", SYNCS) or ""),
            crossfade=table.number("crossfade", 0, LONGEST),
            ranges=present(delay=table.range("delay", 0, LONGEST), **ranges),
            when_full=table.choice("when_full", "when_full", WHEN_FULL),
            voice_options=_voice_options(table),
            sequence=bool(table.flag("sequence")),
            weights=_weights(table),
            transitions=self._transitions(table),
            **present(chance=table.number("chance", 0, 1)),
        )
        if sound.sync == "end" and sound.crossfade is None:
            sound.crossfade = 0  # the two were made to join
        for name in ("sync", "crossfade", "transition"):
            if depth and name in table.values:
                table.fault(name, "belongs on the sound that the game plays, not on a part of it")
        if table.readable and depth <= MAX_DEPTH:
            self._fill(sound, table, depth)
        return sound

    def _options(self, table: TomlTable) -> Options:
        options = present(
            bus=table.choice("bus", "bus", self._buses),
            loop=table.flag("loop"),
            loop_start=table.number("loop_start", *_LIMITS["seconds"]),
            loop_end=table.number("loop_end", *_LIMITS["seconds"]),
            times=table.whole_number("times", 1, 2**32 - 1),
            pan=table.number("pan", *_LIMITS["pan"]),
            cutoff=table.number("cutoff", *_LIMITS["cutoff"]),
            occlusion=table.number("occlusion", *_LIMITS["occlusion"]),
            spread=table.number("spread", 0, 1),
            stream=table.flag("stream"),
            fade=table.number("fade", 0, LONGEST),
            min_distance=table.number("min_distance", *_LIMITS["min_distance"]),
            max_distance=table.number("max_distance", _LIMITS["min_distance"][0], float("inf")),
            rolloff=table.number("rolloff", *_LIMITS["rolloff"]),
            doppler=table.number("doppler", *_LIMITS["doppler"]),
            priority=table.whole_number("priority", -(2**31), 2**31 - 1),
            tail_start=table.number("tail_start", *_LIMITS["seconds"]),
        )
        if (tail := options.get("tail_start")) == 0:
            table.expected("tail_start", "the place where the music ends, after 0")
        elif tail and options.setdefault("loop_end", tail) != tail:
            table.fault("loop_end", f"must be left out, or the same as tail_start, {tail}")
        if options.get("max_distance", float("inf")) < options.get("min_distance", 0):
            table.fault("max_distance", "must not be less than min_distance")
        return options

    def _transitions(self, table: TomlTable) -> dict[str, str]:
        """Returns the names of the segments that lead to a track, by the track before."""
        if isinstance(table.values.get("transition"), dict):
            table = table.table("transition")
            if DEFAULT_CASE.title() not in self._all.values:
                table.respell([DEFAULT_CASE])
            keys = {name: name for name in table.values}
        else:
            keys = {DEFAULT_CASE: "transition"}
        segments = {source: name for source, key in keys.items() if (name := table.text(key))}
        for source, segment in segments.items():
            for name in {source, segment} - self._all.values.keys():
                if name == segment or name != DEFAULT_CASE:
                    hint = self._mistakes.nearest(name, self._all.values)
                    table.fault(keys[source], f"there is no sound {shown(name)} in this bank{hint}")
        return segments

    def _fill(self, sound: SoundSchema, table: TomlTable, depth: int) -> None:
        sources = [name for name in _SOURCES if name in table.values]
        if len(sources) != 1:
            found = f"has {' and '.join(sources)}" if sources else "has nothing to play"
            self._mistakes.add(table.key, f"{found}: give it one of {', '.join(_SOURCES)}")
        for name in (*sources, "cases"):
            if table.values.get(name) in ([], {}):
                table.fault(name, "is empty")

        for name in ("weights", "sequence"):
            if name in table.values and {"layers", "switch"} & {*sources}:
                table.fault(name, "needs a list to choose from: files, synth or sounds")

        self._takes.read(sound, table)
        sound.layered = "layers" in sources
        items = table.items("layers") + table.items("sounds")
        children = {str(place): item for place, item in enumerate(items)}
        if "switch" in sources or "cases" in table.values:
            table.require("switch", "cases")
            sound.switch, cases = table.text("switch"), table.table("cases")
            _read_cases(sound, table, cases)
            children |= {name: (cases.key_of(name), case) for name, case in cases.values.items()}
            self._schema.switches.append(sound)
        for name, (key, value) in children.items():
            if (child := self._child(key, value, depth)) is not None:
                sound.children[name] = child

    def _child(self, key: str, value: Any, depth: int) -> SoundSchema | str | None:
        if not isinstance(value, str):
            return self._sound(TomlTable(value, key, self._mistakes), depth + 1)
        if value in self._all.values:
            return value
        hint = self._mistakes.nearest(value, self._all.values)
        if "." in value and not hint:
            hint = f"; for a file, write {{ files = {shown(value)} }}"
        self._mistakes.add(key, f"there is no sound {shown(value)} in this bank{hint}")
        return None

    def _measure(self, sound: SoundSchema, above: list[str]) -> tuple[int, int]:
        """Returns its most layers, and its depth. A fault is noted once, then counts 0."""
        if sound.key in above:
            cycle = " -> ".join([*above[above.index(sound.key) :], sound.key])
            self._mistakes.add(sound.key, f"contains itself, in a cycle: {cycle}")
            return 0, 0
        if len(above) > MAX_DEPTH:
            return 0, 1  # deep enough for the top one to be refused
        if sound.key not in self._sizes:
            children = list(map(self._schema.resolve, sound.children.values()))
            sizes = [self._measure(child, [*above, sound.key]) for child in children] or [(1, -1)]
            for child in children:
                if child.key in self._starts and sound.layered and len(children) > 1:
                    cause = "is the whole voice's, so it cannot be on one layer of"
                    self._mistakes.add(self._starts[child.key], f"{cause} {sound.key}")
                elif child.key in self._starts:
                    self._starts[sound.key] = self._starts[child.key]
            if "start" in sound.voice_options:
                self._starts[sound.key] = f"{sound.key}.start"
            voices = [count for count, _ in sizes]
            size = sum(voices) if sound.layered else max(voices), 1 + max(d for _, d in sizes)
            if size[0] > MAX_LAYERS or size[1] > MAX_DEPTH:
                limits = f"{MAX_LAYERS} layers in all, nested {MAX_DEPTH} deep"
                self._mistakes.add(sound.key, f"is over the limit of {limits}")
                size = 0, 0
            self._sizes[sound.key] = size
        return self._sizes[sound.key]


def _read_cases(sound: SoundSchema, table: TomlTable, cases: TomlTable) -> None:
    """Finds the cases of a switch that are numbers, and its default."""
    if DEFAULT_CASE not in cases.values:
        cases.respell([DEFAULT_CASE])
    for name, case in list(cases.values.items()):
        # TOML takes the point of `cases.0.5` for the step into a table.
        digits = [key for key in case if key.isdigit()] if isinstance(case, dict) else []
        for key in digits:
            cases.fault(name, f'a number with a point needs quotes, as in cases."{name}.{key}"')
        if digits:
            del cases.values[name]
        elif re.fullmatch(r"0,[0-9]+", name):
            cases.fault(name, "write a number with a point, not a comma")
    sound.steps = tuple(sorted((float(k), k) for k in cases.values if _NUMBER.fullmatch(k)))
    if sound.switch == DISTANCE:
        table.fault("switch", "distance is a measure of a voice that plays already: use a curve")
    elif sound.switch in MEASURED_PARAMETERS and not sound.steps:
        table.fault("switch", f"{sound.switch} is a measure, not a name: give numbers as cases")


def _weights(table: TomlTable) -> tuple[float, ...]:
    if "weights" not in table.values:
        return ()
    weights = [weight for _, weight in table.items("weights")]
    count = sum(len(table.items(name)) for name in ("files", "synth", "sounds"))
    if not (all(is_number(weight, 0, FARTHEST) for weight in weights) and any(weights)):
        table.expected("weights", "a list of numbers from 0 up, not all 0")
    elif count and len(weights) != count:
        table.fault("weights", f"has {len(weights)} numbers for a list of {count}: give one each")
    elif table.values.get("sequence") is True:
        table.fault("weights", "play no part in a sequence")
    else:
        return tuple(weights)
    return ()


def _voice_options(table: TomlTable) -> Options:
    start = table.values.get("start")
    is_random = isinstance(start, str) and start.lower() == RANDOM
    if isinstance(start, str) and not is_random:
        table.expected("start", f'a number, [low, high] or "{RANDOM}"')
    elif not is_random:
        start = table.range("start", *_LIMITS["seconds"])
    return present(
        start=RANDOM if is_random else start,
        cone=_cone(table.table("cone")) if "cone" in table.values else None,
        pressure=table.number("pressure", 0, 1),
        hazard=table.flag("hazard"),
        touch=table.choice("touch", "touch", [name for name in TOUCHES if name]),
    )


def _cone(table: TomlTable) -> Cone | None:
    table.allow(("direction", "inner", "outer", "outer_gain"))
    table.require("direction")
    numbers = present(
        inner=table.number("inner", 0, 360),
        outer=table.number("outer", 0, 360),
        outer_gain=table.number("outer_gain", 0, 1),
    )
    axes = [axis for _, axis in table.items("direction")]
    if not (len(axes) == 3 and all(is_number(x, -FARTHEST, FARTHEST) for x in axes) and any(axes)):
        if "direction" in table.values:
            table.expected("direction", "[x, y, z], not all 0")
        return None
    cone = Cone(tuple(axes), **numbers)
    if cone.inner > cone.outer:
        table.fault("outer", f"is {cone.outer:g}, but must not be less than inner, {cone.inner:g}")
    return cone


def _tempo(table: TomlTable) -> Tempo | None:
    if not any(name in table.values for name in _TEMPO):
        return None
    table.require("tempo")
    numbers = present(
        beats_per_minute=table.number("tempo", 1, 1000),
        beats_per_bar=table.whole_number("beats_per_bar", 1, 64),
        first_beat=table.number("first_beat", 0, LONGEST),
    )
    return Tempo(**numbers) if "beats_per_minute" in numbers else None
