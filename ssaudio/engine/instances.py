"""Caps and cooldowns: which plays of one sound are heard, when there are too many.

A play is started first, and judged just before the audio thread learns of it. By then it has its
place, its walls and its way, so the core can tell how loud it would be.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from ssaudio.engine.control import Control
from ssaudio.engine.options import is_endless
from ssaudio.engine.voice import Voice
from ssaudio.native import ffi, lib

MUCH_LOUDER = 10 ** (12 / 20) * (1 - 1e-6)
"""A play never displaces or blocks one that is this much louder. It allows for rounding."""

_STEAL_FADE = 0.03
_ROUNDING = 1e-9
_GAINS, _PRIORITIES = ffi.typeof("float[]"), ffi.typeof("int32_t[]")


@dataclass(eq=False, slots=True)
class Limit:
    """Holds one play of a sound to a cap, a cooldown or both."""

    sound: Hashable
    name: str  # for saying why it is silent
    cap: int | None
    skips: bool  # at the cap, the newest gives way and not the oldest
    cooldown: float = 0
    ids: Sequence[int] = ()  # the layers that it covers; by default, the whole voice


class Instances:
    """Counts and times the plays of each limited sound. Its calls need a batch."""

    def __init__(self, control: Control, voices: dict[int, Voice]) -> None:
        self._control, self._voices = control, voices
        self.playing: dict[Hashable, dict[Limit, Voice]] = {}  # one-shots by sound, oldest first
        self._looping: dict[Hashable, set[int]] = {}  # the ids of capped loops, by sound
        self._last: dict[Hashable, tuple[float, float]] = {}  # when each was let in, and its gain
        self._unjudged: dict[Voice, list[Limit]] = {}

    def impose(self, voice: Voice, limit: Limit) -> None:
        """Holds a voice that has just been played to a limit, as a loop or as a one-shot."""
        if voice.loops or is_endless(voice.options):
            self.cap_loop(voice, voice.id, limit)
        else:
            self.limit_one_shot(voice, limit)

    def cap_loop(self, voice: Voice, id: int, limit: Limit) -> None:
        """Has the core keep a voice or one of its layers virtual, while louder ones fill a cap."""
        loops = self._looping.setdefault(limit.sound, set())
        if voice.id not in loops:
            loops.add(voice.id)
            voice.endings += (partial(self._end_loop, limit.sound),)
        count = int(min(limit.cap or 0, lib.SSA_MAX_LIVE_VOICES))
        lib.ssa_voice_set_cap(self._control.engine, id, _number_of(loops), count, limit.skips)

    def limit_one_shot(self, voice: Voice, limit: Limit) -> None:
        """Has a voice or some of its layers judged at the next commit."""
        if not self._unjudged:
            self._control.before_commit.append(self._judge_all)
        limit.ids = limit.ids or [voice.id]
        self._unjudged.setdefault(voice, []).append(limit)

    def weigh(self, ids: Sequence[int]) -> tuple[list[float], list[int]]:
        """Returns each voice's gain to the output, which is -1 if it is over, and its priority."""
        count = len(ids)
        gains, priorities = ffi.new(_GAINS, count), ffi.new(_PRIORITIES, count)
        lib.ssa_weigh_voices(self._control.engine, ids, gains, priorities, count)
        return ffi.unpack(gains, count), ffi.unpack(priorities, count)

    def _judge_all(self) -> None:
        unjudged, self._unjudged = self._unjudged, {}
        for voice, limits in unjudged.items():
            self._judge(voice, limits)

    def _judge(self, voice: Voice, limits: list[Limit]) -> None:
        """Drops what any limit refuses, and only then lets the rest displace others."""
        when, reason = max(self._control.time, voice.options.get("at", 0)), None
        for limit in limits:
            if limit.cooldown and self._is_cooling(limit, when):
                reason = f"{limit.name} was in its cooldown"
            elif len(limits) > 1 and limit in self._surplus(limit):
                reason = f"{limit.name} was at its cap"
            else:
                continue
            self._stop(voice, limit, 0)
        for limit in limits:
            surplus = self._surplus(limit)
            if limit in surplus:
                reason = f"{limit.name} was at its cap"
                self._stop(voice, limit, 0)
            elif (gain := self._gain(limit.ids)) >= 0:
                self._admit(voice, limit, surplus)
                if limit.cooldown:
                    self._last[limit.sound] = when, gain
        if reason and self._gain([voice.id]) < 0:
            voice.silence = reason
            if voice.loops:  # a switch may bring it more to play
                lib.ssa_voice_set_open(self._control.engine, voice.id, True)
            else:
                self._withdraw(voice)

    def _admit(self, voice: Voice, limit: Limit, surplus: list[Limit]) -> None:
        if limit.cap:
            playing = self.playing.setdefault(limit.sound, {})
            for old in surplus:
                self._stop(stolen := playing.pop(old), old, _STEAL_FADE)
                if self._control.journal:
                    self._control.journal("steal", stolen)
            playing[limit] = voice
            voice.endings += (partial(self._end, limit),)

    def _is_cooling(self, limit: Limit, when: float) -> bool:
        then, gain = self._last.get(limit.sound, (-1e9, 0))
        soon = abs(when - then) < limit.cooldown - _ROUNDING
        return soon and self._gain(limit.ids) <= gain * MUCH_LOUDER

    def _surplus(self, new: Limit) -> list[Limit]:
        """Returns the plays that must go to keep to a cap, which may be just the new one."""
        playing = self.playing.get(new.sound, {})
        if not new.cap or len(playing) < new.cap:
            return []
        plays = [*playing, new]
        gains, priorities = self._weigh_plays(plays)
        if gains[-1] < 0:
            return []
        surplus = []
        while len(plays) > new.cap:
            index = _least_missed(gains, priorities, new.skips)
            play, gain, _ = plays.pop(index), gains.pop(index), priorities.pop(index)
            if play is new:
                return [new]
            if gain < 0:  # it is over, or is fading as the game asked
                del playing[play]
            else:
                surplus.append(play)
        return surplus

    def _weigh_plays(self, plays: list[Limit]) -> tuple[list[float], list[int]]:
        """Weighs each play by the loudest of its layers."""
        ids = [id for play in plays for id in play.ids]
        gains, priorities = self.weigh(ids)
        if len(ids) > len(plays):
            for index, play in enumerate(plays):
                layers = slice(index, index + len(play.ids))
                gains[layers], priorities[layers] = [max(gains[layers])], [max(priorities[layers])]
        return gains, priorities

    def _gain(self, ids: Sequence[int]) -> float:
        return max(self.weigh(ids)[0])

    def _stop(self, voice: Voice, limit: Limit, fade: float) -> None:
        for id in limit.ids:
            (voice if id == voice.id else voice.layer(id)).stop(fade)

    def _withdraw(self, voice: Voice) -> None:
        """Ends a voice that has not been heard, with no wait for the audio thread."""
        voice.stop()
        for ending in voice.endings if self._voices.pop(voice.id, None) else ():
            ending(voice)
        voice.id = 0

    def _end(self, limit: Limit, _: Voice) -> None:
        playing = self.playing.get(limit.sound, {})
        playing.pop(limit, None)
        if not playing:
            self.playing.pop(limit.sound, None)

    def _end_loop(self, sound: Hashable, voice: Voice) -> None:
        self._looping[sound].remove(voice.id)
        if not self._looping[sound]:
            del self._looping[sound]


def _number_of(loops: set[int]) -> int:
    """Returns the core's number for a cap. The set lasts for as long as any voice is under it."""
    return id(loops)


def _least_missed(gains: list[float], priorities: list[int], newest: bool) -> int:
    """Returns the index of the oldest, or the newest, that is about as quiet as any.

    What is silent goes first, and then what has the lowest priority.
    """
    if min(gains) > 0 and (lowest := min(priorities)) != max(priorities):
        pairs = zip(gains, priorities, strict=True)
        gains = [gain if priority == lowest else float("inf") for gain, priority in pairs]
    quietest = min(gains)
    bound = max(quietest, quietest * MUCH_LOUDER)
    indices = range(len(gains))
    return next(i for i in (reversed(indices) if newest else indices) if gains[i] <= bound)
