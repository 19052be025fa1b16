"""What Emitters and Ambiences share: a voice for as long as the component exists."""

from dataclasses import dataclass, fields
from math import inf
from operator import attrgetter
from typing import Any, ClassVar, Generic, TypeVar

from ssaudio.ecs.components import Ambience, Emitter
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import ComponentTable
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import SEAM, Voice

C = TypeVar("C", Emitter, Ambience)


@dataclass(slots=True)
class Playing:
    """How far one component has been applied."""

    values: tuple[Any, ...] = ()  # of its fields, `sound` first
    sound: Sound | None = None  # that, with a path in full, once it has played
    source: Source | None = None
    silence: str | None = None  # why it has no source


class VoiceSystem(System, Generic[C]):
    """Starts, edits and stops the voices of one kind of component."""

    kind: type[C]
    fixed: ClassVar[tuple[str, ...]]  # the fields that only a new voice can take

    def setup(self) -> None:
        self.table: ComponentTable[C] = ComponentTable(self.stage.world, self.kind)
        self.playing: dict[int, Playing] = {}
        self._fields = [field.name for field in fields(self.kind)]
        self.values_of = attrgetter(*self._fields)
        self._sounds = self.stage.engine.sounds
        self._names_revision = self._sounds.revision

    def step(self) -> None:
        if changes := self.table.changes():
            self._apply_changes(changes)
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
        """Applies one field to a voice that is playing."""
        if name == "gain":
            voice.gain = component.gain
        elif name == "pan":
            voice.set_options({"pan": component.pan})

    # ---- One component ----

    def apply(self, entity: int, component: C) -> None:
        """Brings a voice into line with its component, which is new or has been written."""
        playing = self.playing.get(entity) or self.playing.setdefault(entity, Playing())
        before, now = playing.values, self.values_of(component)
        playing.values = now
        same_sound = bool(before) and not _differ(now[0], before[0])
        playing.sound = playing.sound if same_sound else None
        if playing.source is None:
            self.restart(entity, component)
            return
        changed = [x for x in zip(self._fields, now, before, strict=True) if x[1] is not x[2]]
        for name, new, old in changed:
            if name in self.fixed and _differ(new, old):
                self.restart(entity, component, carry_on=same_sound)
                return
        for name, _, _ in changed:
            try:
                self.edit(playing.source.voice, component, name)
            except Exception as error:
                self.stage.faults.report(entity, self.kind, error)

    def restart(self, entity: int, component: C, carry_on: bool = False) -> None:
        """Gives a component a new voice: from the start or, to `carry_on`, in step with the old."""
        playing, old = self.playing[entity], self.voice(entity)
        old = old if carry_on and old and old.playing else None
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
        if voice.elapsed:
            return  # it has a start of its own, which the core fades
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
        for entity, component in self.table.components.items():
            voice = self.voice(entity)
            lost = voice and voice.silence and (voice.stopped or not voice.id)
            if self.loops(component) and (not voice or (lost and component.sound in self._sounds)):
                self.restart(entity, component)

    def _apply_changes(self, changes: list[tuple[int, C | None, C | None]]) -> None:
        """Applies each. A voice carries on if its component moves, or its loop is given again."""
        gone: dict[int, tuple[Playing, C]] = {}
        taken_from: dict[int, int] = {}  # by a component's identity
        for entity, old, new in changes:
            if old is not None and new is not None:
                self.apply(entity, new)
            elif old is not None:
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
        if not self.loops(new) or _differ(playing.values[0], new.sound):
            return False
        status = playing.source.voice.status if playing.source else None
        return status is not None and not status.stopping


def _differ(a: object, b: object) -> bool:
    return a is not b and (a != b) is not False  # an array, given by mistake, has no one answer
