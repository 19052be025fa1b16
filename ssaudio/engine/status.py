"""What can be read of an engine and of its voices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ssaudio.engine.control import Control
from ssaudio.engine.options import TOUCHES, Touch
from ssaudio.native import Struct, ffi, lib, tidy

_GAINS = (
    *("pressure", "distance", "falloff", "bus_send", "resynth_send", "touch_send"),
    *("occlusion", "cutoff", "share"),
)


@dataclass(frozen=True, slots=True)
class Stats:
    voices: int  # played and not yet ended; each layer counts as one
    virtual: int  # of those, the ones that keep time unheard for want of a place
    steals: int  # times that a voice has had to go virtual
    underruns: int  # times that a stream has run dry
    load: float  # the share of real time that rendering takes
    instruction_set: str | None

    @property
    def mixed(self) -> int:
        return self.voices - self.virtual


@dataclass(frozen=True, slots=True)
class VoiceStatus:
    """Says how a voice is routed, with the gains that it will have once all glides have landed."""

    bus: str
    started: bool  # False until its first frame has been rendered
    waiting: bool  # for its time, or for another voice, and not just for the next render
    stopping: bool
    virtual: bool
    hazard: bool
    touch: Touch
    pressure: float  # at the source
    distance: float
    falloff: float  # what distance and the cone leave of it
    bus_send: float
    resynth_send: float
    touch_send: float
    occlusion: float  # its own and that of its way
    cutoff: float  # the lower of its own and the occlusion's
    share: float  # what is left of its gain, if it started among copies of itself


def voice_status(control: Control, status: Struct) -> VoiceStatus | None:
    """Converts an `ssa_voice_status`. Returns None for a voice that has ended."""
    if not status.playing:
        return None
    return VoiceStatus(
        bus=list(control.bus_ids)[status.bus],
        started=status.started,
        waiting=status.waiting,
        stopping=status.stopping,
        virtual=status.is_virtual,
        hazard=status.hazard,
        touch=list(TOUCHES)[status.touch],
        **{name: tidy(getattr(status, name)) for name in _GAINS},
    )


def live_ids(control: Control) -> Struct:
    """Returns an array of the handles of the live voices."""
    with control.lock:
        count = ffi.new("uint32_t *")
        lib.ssa_list_voices(control.engine, ffi.NULL, 0, count)
        ids = ffi.new("ssa_voice[]", count[0])
        lib.ssa_list_voices(control.engine, ids, len(ids), count)  # some may have ended since
        return ffi.new("ssa_voice[]", list(ids[0 : count[0]])) if count[0] < len(ids) else ids


def meter_voices(control: Control, ids: Sequence[int]) -> Struct:
    """Returns an array with an `ssa_voice_meter` for each handle."""
    meters = ffi.new("ssa_voice_meter[]", len(ids))
    with control.lock:
        lib.ssa_meter_voices(control.engine, ids, meters, len(ids))
    return meters


def decibels(gain: float) -> float:
    return 20 * math.log10(gain) if gain > 0 else -math.inf
