"""Reads the [sounds] of a bank."""

from collections.abc import Collection
from pathlib import PureWindowsPath
from typing import Any

from ssaudio.bank.load.curve_reader import LONGEST, SOUND_TARGETS, read_curves
from ssaudio.bank.load.files import Finder, has_wildcard
from ssaudio.bank.load.generated import GENERATED, PREFIX
from ssaudio.bank.load.schema import MEASURED_PARAMETERS, BankSchema, SoundSchema
from ssaudio.bank.load.table import TomlTable, present, shown
from ssaudio.engine.options import WHEN_FULL, Options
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
)
_LIMITS = {
    name: limits(name)
    for name in ("pan", "rolloff", "doppler", "min_distance", "seconds", "cutoff", "occlusion")
}


class SoundReader:
    def __init__(
        self, bank: TomlTable, schema: BankSchema, buses: Collection[str], finder: Finder
    ) -> None:
        self._all = bank.table("sounds")
        self._schema, self._buses, self._finder = schema, buses, finder
        self._mistakes = bank.mistakes
        self._sizes: dict[str, tuple[int, int]] = {}

    def read(self) -> None:
        for name in self._all.values:
            self._schema.sounds[name] = self._sound(self._all.table(name), depth=0)
        for sound in self._schema.sounds.values():
            self._measure(sound, [])

    def _sound(self, table: TomlTable, depth: int) -> SoundSchema:
        table.allow(_KEYS)
        ranges = {
            name: table.range(name, SOUND_TARGETS[name].lowest, SOUND_TARGETS[name].highest)
            for name in ("gain_db", "pitch", "rate")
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
        )
        for name in ("sync", "crossfade"):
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
        )
        if options.get("max_distance", float("inf")) < options.get("min_distance", 0):
            table.fault("max_distance", "must not be less than min_distance")
        return options

    def _fill(self, sound: SoundSchema, table: TomlTable, depth: int) -> None:
        sources = [name for name in _SOURCES if name in table.values]
        if len(sources) != 1:
            found = f"has {' and '.join(sources)}" if sources else "has nothing to play"
            self._mistakes.add(table.key, f"{found}: give it one of {', '.join(_SOURCES)}")
        for name in (*sources, "cases"):
            if table.values.get(name) in ([], {}):
                table.fault(name, "is empty")

        takes = [take for item in table.items("files") for take in self._files(*item)]
        takes += [take for item in table.items("synth") for take in self._generated(*item)]
        sound.takes = tuple(dict.fromkeys(takes))
        sound.layered = "layers" in sources
        items = table.items("layers") + table.items("sounds")
        children = {str(place): item for place, item in enumerate(items)}
        if "switch" in sources or "cases" in table.values:
            table.require("switch", "cases")
            sound.switch, cases = table.text("switch"), table.table("cases")
            if sound.switch in MEASURED_PARAMETERS:
                table.fault("switch", f"{sound.switch} is a measure, not a name: use a curve")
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

    def _files(self, key: str, pattern: Any) -> list[str]:
        if not isinstance(pattern, str):
            self._mistakes.add(key, f"must be a path in quotes, not {shown(pattern)}")
            return []
        if found := self._finder.find(pattern):
            return found
        if any(character < " " for character in pattern):
            hint = "; in double quotes a backslash starts an escape, so write / in its place"
        else:
            name = PureWindowsPath(pattern).name
            hint = self._mistakes.nearest(name, self._finder.neighbours(pattern))
        problem = "no audio file matches" if has_wildcard(pattern) else "there is no file"
        self._mistakes.add(key, f"{problem} {shown(pattern)}{hint}")
        return []

    def _generated(self, key: str, name: Any) -> list[str]:
        if isinstance(name, str) and name in GENERATED:
            return [PREFIX + name]
        hint = self._mistakes.nearest(str(name), GENERATED)
        self._mistakes.add(key, f"there is no generated sound {shown(name)}{hint}")
        return []

    def _measure(self, sound: SoundSchema, above: list[str]) -> tuple[int, int]:
        """Returns its most layers, and its depth. A fault is noted once, then counts 0."""
        if sound.key in above:
            cycle = " -> ".join([*above[above.index(sound.key) :], sound.key])
            self._mistakes.add(sound.key, f"contains itself, in a cycle: {cycle}")
            return 0, 0
        if len(above) > MAX_DEPTH:
            return 0, 1  # deep enough for the top one to be refused
        if sound.key not in self._sizes:
            children = map(self._schema.resolve, sound.children.values())
            sizes = [self._measure(child, [*above, sound.key]) for child in children] or [(1, -1)]
            voices = [count for count, _ in sizes]
            size = sum(voices) if sound.layered else max(voices), 1 + max(d for _, d in sizes)
            if size[0] > MAX_LAYERS or size[1] > MAX_DEPTH:
                limits = f"{MAX_LAYERS} layers in all, nested {MAX_DEPTH} deep"
                self._mistakes.add(sound.key, f"is over the limit of {limits}")
                size = 0, 0
            self._sizes[sound.key] = size
        return self._sizes[sound.key]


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
