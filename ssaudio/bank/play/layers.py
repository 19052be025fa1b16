"""Chooses the layers of one play of a sound: which takes, how loud, how fast and how late."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import RANDOM, Curve, SoundSchema
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.curves import Level
from ssaudio.engine.banks import Value
from ssaudio.engine.cursor import Strand, marker_strand
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import Options, loop_of, merge, passes_of
from ssaudio.engine.tempo import Tempo, Timing, seam_near
from ssaudio.errors import AudioError, AudioWarning
from ssaudio.media.clip import Clip
from ssaudio.media.marker import Marker
from ssaudio.media.stream import Stream
from ssaudio.native import Struct, choose

_FIXED = ("bus", "loop", "times", "loop_start", "loop_end")  # only a new layer can take these
_MOST_TAILS = 16
_NONE: dict[Any, Any] = {}  # most plays share it, which spares the collector; never changed

Branch: TypeAlias = tuple[str, ...]
"""The children that lead from a sound down to one within it."""


@dataclass(eq=False, slots=True)
class Layer:
    """One take, with all that the sounds above it add."""

    branch: Branch
    asset: Asset
    gain: float
    rate: float
    delay: float
    bank_options: Options
    curves: tuple[Curve, ...]
    # Set by its voice:
    options: Options = None  # type: ignore[assignment]  # with the game's and the defaults
    loops: bool = False
    levels: tuple[Level, ...] = ()  # its gain and its rate, if it has curves
    id: int = 0  # the core's handle; 0 if it was left out
    origin: float = 0  # the place on the voice's timeline at which its sound begins
    entered: float = 0  # the place at which a switch began it, if that was from its start
    tail: int = 0  # above 0, it plays only what rings on from so many passes before

    def duration(self) -> float:
        try:
            return self.asset.duration()
        except (AudioError, OSError):
            return 0  # the fault is reported when the layer is opened

    def timing(self) -> Timing:
        """Returns the timing of a voice that it leads."""
        tail = self.options.get("tail_start")
        length = self.origin + (tail or self.duration() or math.inf)
        return Timing(self.rate, passes_of(self.options), length, bool(tail))

    def tails(self) -> list["Layer"]:
        """Returns the layers that ring over its next passes, if it loops at its `tail_start`."""
        start, end = loop_of(self.options, None)
        if end != self.options.get("tail_start") or end <= start or passes_of(self.options) == 1:
            return []
        left = self.duration() - end
        count = 1 if left == math.inf else min(math.ceil(left / (end - start)), _MOST_TAILS)
        return [
            replace(self, branch=(*self.branch, "", str(n)), tail=n) for n in range(1, count + 1)
        ]

    def lag(self, line: float, lead: "Layer") -> float:
        """Returns how long after a line a tail is to change, as it belongs to the pass before."""
        if not self.tail:
            return 0
        (start, end), pace = loop_of(self.options, None), self.rate / lead.rate
        at_seam = seam_near((line - self.origin) * pace, (start, end))
        return self.tail * (end - start) / pace if at_seam else 0

    def describe(self, core: Struct, bus_ids: Mapping[str, int]) -> Stream | None:
        """Opens its sound, and fills in an `ssa_layer`. Returns the sound if that is a stream."""
        options = self.options
        source = self.asset.decoded or self.asset.open(options.get("stream"))
        core.gain, core.rate, core.delay = self.gain, self.rate, self.origin
        if "bus" in options:
            core.bus = choose("bus", options["bus"], bus_ids)
        times = options.get("times", 1)
        if self.loops or times > 1:
            core.loop, core.times, core.tail = True, 0 if self.loops else int(times), self.tail
            core.loop_start, core.loop_end = loop_of(options, source.loop_points)
        if isinstance(source, Clip):
            core.clip = source.handle
            return None
        core.stream = source.handle
        return source

    def can_become(self, new: "Layer") -> bool:
        return self.asset is new.asset and all(
            self.options.get(name) == new.options.get(name) for name in _FIXED
        )

    def is_within(self, branch: Branch) -> bool:
        return self.branch[: len(branch)] == branch


class Choices:
    """Remembers the random draws of one play, so that choosing again changes only what must."""

    __slots__ = (
        *("_launcher", "bank", "draws", "layers", "limited", "switches", "tempo"),
        *("markers", "voice_options"),
    )

    def __init__(self, launcher: Launcher, bank: Bank) -> None:
        self.bank = bank
        self.layers: list[Layer] = []
        self.switches: tuple[tuple[SoundSchema, str, Value | None], ...] = ()  # and their values
        self.markers: dict[Branch, tuple[float, tuple[Marker, ...]]] = _NONE  # with their delays
        self.voice_options: Options = _NONE
        self.limited: dict[Branch, SoundSchema] = _NONE  # the sounds with a cooldown or a cap
        self.tempo: Tempo | None = None
        self._launcher = launcher
        self.draws: dict[tuple[Branch, str], Any] = {}  # shares, and the names that were picked

    def choose(self, sound: SoundSchema, value_of: Callable[[str], Value | None]) -> None:
        """Walks down a sound to its takes, and fills in the attributes above."""
        self.layers, self.switches, self.tempo = [], (), None
        self.markers = self.voice_options = self.limited = _NONE
        waiting: list[tuple[SoundSchema, Branch, float, float, float, Options, tuple[Curve, ...]]]
        waiting = [(sound, (), 1, 1, 0, _NONE, ())]
        while waiting:
            sound, branch, gain, rate, delay, options, curves = waiting.pop()
            if sound.chance < 1 and self._share(branch, "chance") >= sound.chance:
                continue
            self.tempo = self.tempo or sound.tempo
            if sound.voice_options:
                self.voice_options = self.voice_options | sound.voice_options
            if sound.cooldown or sound.max_instances:
                self.limited = self.limited | {branch: sound}
            for name, (low, high) in sound.ranges.items():
                value = low if low == high else low + (high - low) * self._share(branch, name)
                if name == "gain_db":
                    gain *= 10 ** (value / 20)
                elif name == "gain":
                    gain *= value
                elif name == "delay":
                    delay += value
                else:
                    rate *= 2 ** (value / 12) if name == "pitch" else value
            if sound.options:
                options = merge(options, sound.options) if options else sound.options
            curves += sound.curves
            if sound.markers is not None:
                self.markers = self.markers | {branch: (delay, sound.markers)}

            names = sound.takes or tuple(sound.children)
            if sound.switch is not None:
                self.switches += ((sound, sound.switch, switched := value_of(sound.switch)),)
                names = (_case(sound, switched),)
            elif len(names) > 1 and not sound.layered:
                names = (self._pick(sound, branch, names),)
            if sound.takes:
                asset = self.bank.assets[names[0]]
                self.layers.append(Layer(branch, asset, gain, rate, delay, options, curves))
                continue
            for name in reversed(names):
                if isinstance(child := sound.children[name], str):
                    child = self.bank.schema.sounds[child]
                waiting.append((child, (*branch, name), gain, rate, delay, options, curves))

    def has_switched(self, value_of: Callable[[str], Value | None]) -> bool:
        """Returns True if a switch has moved. A number has to reach another case."""
        for sound, name, before in self.switches:
            if (now := value_of(name)) != before and not (
                sound.steps and sound.case_for(now) == sound.case_for(before)
            ):
                return True
        return False

    def marker_strands(self, voice: object) -> list[Strand]:
        """Lays the markers of each layer that plays along its voice's timeline."""
        layers, strands = [layer for layer in self.layers if layer.id and not layer.tail], []
        for layer in layers:
            if markers := self._markers_of(layer, layers):
                strands.append(strand := marker_strand(layer.id, markers, layer.options, voice))
                strand.origin, strand.pace = layer.origin, layer.rate / layers[0].rate
        return strands

    def _markers_of(self, layer: Layer, playing: list[Layer]) -> list[tuple[float, Marker]]:
        """Places in a layer the bank's markers for each sound that it leads, or else its own."""
        given = [branch for branch in self.markers if layer.is_within(branch)]
        if not given:
            return [(marker.time, marker) for marker in layer.asset.markers()]
        led = [b for b in given if layer is next(x for x in playing if x.is_within(b))]
        return [
            (marker.time - (layer.delay - delay) * layer.rate, marker)
            for delay, markers in map(self.markers.__getitem__, led)
            for marker in markers
        ]

    def start(self, lead: Layer) -> float:
        """Draws the place that the bank has the voice start from."""
        start = self.voice_options["start"]
        if start == RANDOM:
            start = 0, lead.options.get("loop_end") or lead.duration()
        low, high = start
        return float(low + (high - low) * self._share((), "start")) if high < math.inf else 0

    def _share(self, branch: Branch, name: str) -> float:
        share: float = self.draws.get((branch, name), -1)
        if share < 0:
            share = self.draws[branch, name] = self._launcher.random.random()
        return share

    def _pick(self, sound: SoundSchema, branch: Branch, names: tuple[str, ...]) -> str:
        if self.draws.get((branch, "")) not in names:
            picker, key = self._launcher.sounds.picker, (self.bank.path, sound.key)
            if sound.weights:
                (name,) = self._launcher.random.choices(names, sound.weights)
            else:
                name = picker.next(key, names) if sound.sequence else picker.pick(key, names)
            self.draws[branch, ""] = name
        return str(self.draws[branch, ""])


def _case(sound: SoundSchema, value: Value | None) -> str:
    if (name := sound.case_for(value)) is not None:
        return name
    first = next(iter(sound.children))
    if value is not None:
        message = f"{sound.key} has no case for {sound.switch} = {value!r}, so it plays {first!r}"
        warnings.warn(message, AudioWarning, stacklevel=2)
    return first
