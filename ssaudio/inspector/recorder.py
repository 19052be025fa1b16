"""Reads one frame from an engine: its meters, its voices, and what has happened since the last."""

import math
import weakref
from base64 import b64encode
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ssaudio.engine.engine import Engine
from ssaudio.engine.explain import explain_voice
from ssaudio.engine.inspection import GameView, Landmarks, Passage
from ssaudio.engine.status import Stats, decibels, live_ids, meter_voices
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioWarning
from ssaudio.inspector.recording import Frame, Note, encode
from ssaudio.inspector.trials import Trials
from ssaudio.native import ffi, lib

MOST_VOICES = 1024  # the loudest so many are listed
MOST_EVENTS = 1000  # in a frame, of plays and of warnings each; the rest are counted
_LONGEST_NAME, _LONGEST_WARNING = 200, 2000
_SILENT_WAIT = 5  # the seconds by which a silent voice's turn to be explained is put off
_SLOT = np.uint64(lib.SSA_MAX_LIVE_VOICES - 1)

_LOUDNESS = ("momentary", "short_term", "integrated", "true_peak_db", "momentary_peak_db")
_NUMBERS = ("level", "output_gain", "cutoff", "time", "distance", "max_distance")
_FORMATS = {
    **dict.fromkeys(_NUMBERS, "f4"),
    **{"position": "3f4", "bus": "i4"},
    **dict.fromkeys(("playing", "positioned", "paused", "is_virtual"), "?"),
}
_METER = np.dtype(
    {
        "names": list(_FORMATS),
        "formats": list(_FORMATS.values()),
        "offsets": [ffi.offsetof("ssa_voice_meter", name) for name in _FORMATS],
        "itemsize": ffi.sizeof("ssa_voice_meter"),
    }
)

Event: TypeAlias = tuple[float, str, str, int | None, str, int]
"""Its time and kind, the name and entity of its voice, what there is to say, and the voice's id."""


class Recorder:
    """Listens to an engine from when it is made until it is closed. Its calls need the lock."""

    def __init__(self, engine: Engine, trials: Trials) -> None:
        self._engine, self._control, self._trials = engine, engine.control, trials
        self._loudness = engine.measure_loudness()
        self._stats = engine.stats
        self._landmarks = dict.fromkeys(Landmarks._fields, b"")
        self._journal: list[tuple[float, str, Voice]] = []
        self._starts: list[str] = []  # how each of those began
        self._unlisted = 0  # events since the last frame, past the most
        self._warnings: deque[Event] = deque(maxlen=MOST_EVENTS)  # any thread may add to it
        # By slot: the voice that was listed last, and when it is next to be explained.
        self._listed = np.zeros(lib.SSA_MAX_LIVE_VOICES, np.uint64)
        self._turns = np.zeros(lib.SSA_MAX_LIVE_VOICES)
        self._virtual = np.zeros(lib.SSA_MAX_LIVE_VOICES, np.uint64)  # its id, while it is
        self._listed_slots = np.zeros(0, np.uint64)
        self._circumstances: dict[int, tuple[Passage, list[str]]] = {}  # for when no world is seen
        self._control.journal = self._note
        warned = weakref.WeakMethod(self._warned)  # the list must not keep the engine alive
        AudioWarning.observers.append(observer := partial(_tell, warned))
        self._stop_observing = weakref.finalize(self, AudioWarning.observers.remove, observer)

    @property
    def has_news(self) -> bool:
        return bool(self._journal or self._warnings)

    def close(self) -> None:
        self._control.journal = None
        self._stop_observing()
        self._loudness.close()

    def take(self, view: GameView | None, explained: int | None) -> Frame:
        """Returns the present moment, with fresh explanations of so many voices, or of all."""
        now, stats = self._engine.time, self._engine.stats
        handles = live_ids(self._control)
        ids = np.frombuffer(ffi.buffer(handles), np.uint64)
        meters = np.frombuffer(ffi.buffer(meter_voices(self._control, handles)), _METER)
        events = self._events(now, stats, self._gone_virtual(ids, meters["is_virtual"]))
        if len(ids) > MOST_VOICES:  # among the silent, the nearest
            weights = meters["level"] - 1e-20 * meters["distance"].astype(float)
            loudest = weights.argpartition(-MOST_VOICES)[-MOST_VOICES:]
            ids, meters = ids[loudest], meters[loudest]
        notes = self._notes(now, ids, meters["output_gain"], view, explained)
        if view:
            marks = zip(Landmarks._fields, view.landmarks(), strict=True)
            self._landmarks = {kind: _packed(np.array(each, np.float64)) for kind, each in marks}
        scene = self._control.read(ffi.new("ssa_scene *"), lib.ssa_get_scene)
        loudness = self._loudness.read()
        described = {
            "time": now,
            "load": stats.load,
            "underruns": stats.underruns,
            "live": len(handles),
            "loudness": {name: _finite(getattr(loudness, name)) for name in _LOUDNESS},
            "listener": [scene.position.x, scene.position.z, scene.forward.x, scene.forward.z],
            "buses": [self._bus(name, bus) for name, bus in self._control.bus_ids.items()],
            "tunables": [
                [t.kind, t.name, t.value, t.lowest, t.highest, t.cases, tried]
                for t, tried in self._trials.tunables()
            ],
            "notes": notes,
            "events": events,
        }
        arrays = {"ids": _packed(ids.astype(np.float64)), "voices": _packed(_columns(meters))}
        self._stats, self._trials.changed = stats, False
        return Frame(now, len(handles), ids, notes, encode(described, arrays | self._landmarks))

    def _bus(self, name: str, bus: int) -> list[object]:
        status = self._control.read(ffi.new("ssa_bus_status *"), lib.ssa_get_bus, bus)
        meter = self._engine.buses[name].meter()
        gains = meter.level, meter.rms, meter.compressed, meter.ducked, meter.output_gain
        flags = status.muted, status.solo, status.silenced, status.paused
        return [name, status.parent, *(float(f"{gain:.3g}") for gain in gains), *flags]

    # ---- Names and explanations ----

    def _notes(
        self,
        now: float,
        ids: NDArray[Any],
        levels: NDArray[Any],
        view: GameView | None,
        explained: int | None,
    ) -> dict[int, Note]:
        """Names each voice that is new to the list, and explains those whose turn it is."""
        slots = ids & _SLOT
        new = self._listed[slots] != ids
        self._listed[self._listed_slots] = 0  # so that one that comes back is named again
        self._listed[slots], self._listed_slots = ids, slots
        self._turns[slots[new]] = -1e6 - levels[new]  # before all the rest, loudest first
        due = self._turns[slots].argsort()[:explained]
        self._turns[slots[due]] = now + _SILENT_WAIT * (levels[due] == 0)

        voices, notes = self._engine.launcher.voices, dict[int, Note]()
        known = self._circumstances
        for id in ids[new].tolist():
            if voice := voices.get(id):
                notes[id] = *_label(voice), None, [], now
        for id in {*ids[due].tolist(), *self._trials.selected.values()}:
            if voice := voices.get(id):
                if view:
                    known[id] = view.circumstances(voice)
                text = explain_voice(self._engine, voice, *known.get(id, ()))
                notes[id] = *_label(voice), str(text), text.doors, now
        if len(known) > 2 * len(voices):
            self._circumstances = {id: each for id, each in known.items() if id in voices}
        return notes

    # ---- Events ----

    def _note(self, kind: str, voice: Voice) -> None:
        if len(self._journal) < MOST_EVENTS:
            steps = self._control.before_commit
            if steps[:1] != [self._meter_starts]:
                steps.insert(0, self._meter_starts)  # to run last, once ways and caps are settled
            self._journal.append((self._engine.time, kind, voice))
        else:
            self._unlisted += 1

    def _meter_starts(self) -> None:
        """Notes each new play's gain, as a short one may be over before the next frame."""
        ids, buses = (
            [voice.id for *_, voice in self._journal[len(self._starts) :]],
            list(self._control.bus_ids),
        )
        for meter in meter_voices(self._control, ids):
            gain = f", at {decibels(meter.output_gain):z.0f} dB" if meter.output_gain else ""
            self._starts.append(f"on {buses[meter.bus]}{gain}" if meter.playing else "")

    def _warned(self, message: str) -> None:
        event = self._engine.time, "warning", "", None, message[:_LONGEST_WARNING], 0
        self._warnings.append(event)

    def _gone_virtual(self, ids: NDArray[Any], is_virtual: NDArray[np.bool_]) -> list[int]:
        slots = ids & _SLOT
        gone: list[int] = ids[is_virtual & (self._virtual[slots] != ids)].tolist()
        self._virtual[slots] = ids * is_virtual
        return gone

    def _events(self, now: float, stats: Stats, gone_virtual: list[int]) -> list[Event]:
        """Empties the journal. Only by now is it known which plays a cap or a cooldown refused."""
        events: list[Event] = []
        self._meter_starts()
        for (time, kind, voice), start in zip(self._journal, self._starts, strict=True):
            detail = "a newer play took its place under its cap" if kind == "steal" else start
            if kind == "play" and voice.silence:
                kind, detail = "skip", voice.silence
            events.append((time, kind, *_label(voice), detail, voice.id))
        counts = {
            ("play", "plays that are too many to list"): self._unlisted,
            ("underrun", "streams that ran dry"): stats.underruns - self._stats.underruns,
        }
        if steals := stats.steals - self._stats.steals:
            voices = self._engine.launcher.voices
            named = [voices[id] for id in gone_virtual[:MOST_EVENTS] if id in voices]
            detail = "it went virtual, as more important sounds take every voice or fill its cap"
            events += [(now, "steal", *_label(voice), detail, voice.id) for voice in named]
            counts["steal", "other voices or layers that went virtual"] = steals - len(named)
        events += [
            (now, kind, "", None, f"{text}: {n}", 0) for (kind, text), n in counts.items() if n > 0
        ]
        while self._warnings:
            events.append(self._warnings.popleft())
        self._journal, self._starts, self._unlisted = [], [], 0
        return events


def _tell(method: Callable[[], Callable[[str], None] | None], message: str) -> None:
    if warned := method():
        warned(message)


def _label(voice: Voice) -> tuple[str, int | None]:
    return str(voice.name)[:_LONGEST_NAME], None if voice.entity is None else int(voice.entity)


def _finite(value: float) -> float | None:
    return round(value, 1) if math.isfinite(value) else None


def _columns(meters: NDArray[Any]) -> NDArray[np.float32]:
    """Returns a row for each of the page's VOICE_FIELDS."""
    flags = (
        meters["bus"] * 8 + meters["positioned"] * 4 + meters["paused"] * 2 + meters["is_virtual"]
    )
    x, _, z = meters["position"].T
    numbers = (meters[name] for name in _NUMBERS)
    return np.array([*numbers, x, z, flags], np.float32)


def _packed(array: NDArray[Any]) -> bytes:
    return b64encode(array.tobytes())
