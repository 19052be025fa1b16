"""What Emitters and Ambiences share: a voice for as long as the component exists."""

from dataclasses import dataclass, field, fields
from math import inf
from operator import attrgetter
from typing import Any, ClassVar, Generic, TypeVar

from ssaudio.ecs.components import Ambience, Emitter
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import Change, ComponentTable
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import SEAM, Voice
from ssaudio.media.clip import Clip

C = TypeVar("C", Emitter, Ambience)

_VOICE_ATTRIBUTES = frozenset({"gain", "rate", "pan", "occlusion", "cutoff", "spread"})


@dataclass(slots=True)
class Playing:
    """How far one component has been applied."""

    values: dict[str, Any] = field(default_factory=dict)  # of its fields
    sound: Sound | None = None  # its own, with a path in full, once it has played
    source: Source | None = None
    silence: str | None = None  # why it has no source


class VoiceSystem(System, Generic[C]):
    """Starts, edits and stops the voices of one kind of component."""

    kind: type[C]
    fixed: ClassVar[tuple[str, ...]]  # the fields that only a new voice can take

    def setup(self) -> None:
        self.table: ComponentTable[C] = ComponentTable(self.stage.world, self.kind)
        self.playing: dict[int, Playing] = {}
        self._fields = [each.name for each in fields(self.kind)]
        self._read_fields = attrgetter(*self._fields)
        self._editable = frozenset(self._fields) - set(self.fixed)
        self._sounds = self.stage.engine.sounds
        self._names_revision = self._sounds.revision

    def step(self) -> None:
        if moves := self.table.moves():
            self._apply_moves(moves)
        if self.table.written:
            self._apply_writes(self.table.writes())
        if self._names_revision != self._sounds.revision:
            self._names_revision = self._sounds.revision
            self._retry_loops()

    def close(self) -> None:
        for entity, playing in self.playing.items():
            self.stop(entity, playing, self.table.components[entity])

    def voice(self, entity: int) -> Voice | None:
        playing = self.playing.get(entity)
        return playing.source.voice if playing and playing.source else None

    def why_silent(self, entity: int) -> str | None:
        """Returns why an entity's component has no voice, if that is so."""
        return self.playing[entity].silence if entity in self.playing else None

    # ---- For each kind to fill in ----

    def describe(self, entity: int, component: C) -> tuple[Source, Options]:
        """Returns where a component's sound comes from, and the options to play it with."""
        raise NotImplementedError

    def loops(self, component: C) -> bool:
        """Returns True if the component is to sound for as long as it exists."""
        return True

    def arrive(self, entity: int, component: C, moved: bool) -> None:
        """Sees to a new component before it is applied. It has `moved` if it came with a voice."""

    def edit(self, voice: Voice, component: C, name: str) -> None:
        """Applies a field that is neither fixed nor an attribute of the voice."""

    # ---- One component ----

    def values_of(self, component: C) -> dict[str, Any]:
        return dict(zip(self._fields, self._read_fields(component), strict=True))

    def apply(self, entity: int, component: C) -> None:
        """Brings a voice into line with every field of its component."""
        playing = self.playing.get(entity) or self.playing.setdefault(entity, Playing())
        before, now = playing.values, self.values_of(component)
        same_sound = bool(before) and not _differ(now["sound"], before["sound"])
        playing.sound = playing.sound if same_sound else None
        if playing.source is None or any(_differ(now[name], before[name]) for name in self.fixed):
            playing.values = now
            self.restart(entity, component, carry_on=same_sound)
        else:
            for name in filter(self._editable.__contains__, self._fields):
                self._apply_field(name, {entity: component})

    def restart(self, entity: int, component: C, carry_on: bool = False) -> None:
        """Gives a component a new voice: from the start or, to `carry_on`, in step with the old."""
        playing, old = self.playing[entity], None
        if playing.source:
            old = playing.source.voice if carry_on and playing.source.voice.playing else None
            self.stop(entity, playing, component, SEAM if old else None)
        try:
            source, options = self.describe(entity, component)
            sound = component.sound if playing.sound is None else playing.sound
            voice = self.stage.sources.start(
                source, sound, old.hand_over(options) if old else options
            )
            playing.source, playing.silence = source, None
            playing.sound = self._sounds.anchored(sound)
            if voice.loops and not old:
                self._enter_loop(voice, sound)
            if self.loops(component):
                voice.keep_open()
        except Exception as error:
            playing.silence = str(error)
            self.stage.faults.report(entity, self.kind, error)

    def stop(self, entity: int, playing: Playing, component: C, fade: float | None = None) -> None:
        """Fades a component's voice, by default over the component's own `fade`."""
        source, playing.source = playing.source, None
        if source is None:
            return
        try:
            self.stage.sources.stop(source, component.fade if fade is None else fade)
        except Exception as error:
            source.voice.stop()
            self.stage.faults.report(entity, self.kind, error)

    def _enter_loop(self, voice: Voice, sound: Sound) -> None:
        """Fades a loop in, away from any copy that starts in this tick and would add in phase."""
        key: object = sound
        if type(sound) is not Clip:
            if voice.elapsed:
                return  # a bank has given it a start of its own, which the core fades
            named = self._sounds.get(sound) if isinstance(sound, str) else None
            key = self._sounds.identity(sound if named is None else named)  # type: ignore[arg-type]
        started, place = self.stage.sources.loops_started, 0.0
        if key in started and voice.starts_anywhere and (loop := voice.loop) and loop[1] < inf:
            place = loop[1] * self.stage.engine.launcher.random.uniform(0.05, 0.95)
        started.add(key)
        voice.seek(place)  # which is faded, even to the very start

    # ---- All of them ----

    def _retry_loops(self) -> None:
        """Starts each loop that may have been waiting for its name, or for its bank's return."""
        for entity in [
            entity for entity, x in self.playing.items() if not x.source or x.source.voice.silence
        ]:
            component, voice = self.table.components[entity], self.voice(entity)
            lost = voice and (voice.stopped or not voice.id)
            if self.loops(component) and (not voice or (lost and component.sound in self._sounds)):
                self.restart(entity, component)

    def _apply_writes(self, writes: dict[str, dict[int, C]]) -> None:
        """Sees first to what may need a new voice, so that the old one fades as it was."""
        for name in sorted(writes, key=self._editable.__contains__):
            if name in self._editable:
                self._apply_field(name, writes[name])
            else:  # a subclass may work any field out from an attribute of its own
                for entity, component in writes[name].items():
                    self.apply(entity, component)

    def _apply_field(self, name: str, components: dict[int, C]) -> None:
        """Edits the voices of the components in which a field is new. A silent one tries again."""
        playing_of, is_attribute = self.playing, name in _VOICE_ATTRIBUTES
        for entity, component in components.items():
            playing, value = playing_of[entity], getattr(component, name)
            if playing.source is None:
                self.apply(entity, component)
            elif value is not playing.values[name]:
                playing.values[name] = value
                try:
                    if is_attribute:
                        setattr(playing.source.voice, name, value)
                    else:
                        self.edit(playing.source.voice, component, name)
                except Exception as error:
                    self.stage.faults.report(entity, self.kind, error)

    def _apply_moves(self, moves: list[Change[C]]) -> None:
        """Applies each. A voice carries on if its component moves, or its loop is given again."""
        gone: dict[int, tuple[Playing, C]] = {}
        taken_from: dict[int, int] = {}  # by a component's identity
        for entity, old, new in moves:
            if old is not None:
                playing = self.playing.pop(entity, None)
                if playing and playing.source:
                    gone[entity] = playing, old
                    if playing.source.row.get(self.kind) is not old:  # else its entity was deleted
                        taken_from[id(old)] = entity
            elif new is not None:
                giver = taken_from.get(id(new))
                if (
                    giver not in gone
                    and entity in gone
                    and self._is_same_loop(gone[entity][0], new)
                ):
                    giver = entity
                moved = gone.pop(giver)[0] if giver in gone else None
                if moved and moved.source:
                    self.playing[entity] = moved
                    self.stage.sources.hand_over(moved.source, entity)
                self.arrive(entity, new, moved is not None)
                self.apply(entity, new)
        for entity, (playing, old) in gone.items():
            self.stop(entity, playing, old)

    def _is_same_loop(self, playing: Playing, new: C) -> bool:
        if not self.loops(new) or _differ(playing.values["sound"], new.sound):
            return False
        status = playing.source.voice.status if playing.source else None
        return status is not None and not status.stopping


def _differ(a: object, b: object) -> bool:
    return a is not b and (a != b) is not False  # an array, given by mistake, has no one answer
