"""What Emitters and Ambiences share: a voice for as long as the component exists."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from ssaudio.ecs.components import Ambience, Emitter
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import Table
from ssaudio.engine.voice import Voice

C = TypeVar("C", Emitter, Ambience)

_SEAM = 0.005  # the crossfade to a voice that carries on from another


@dataclass(slots=True)
class Playing:
    fields: dict[str, Any] = field(default_factory=dict)  # the component's, as last applied
    source: Source | None = None
    silence: str | None = None  # why it has no source


class VoicedSystem(System, Generic[C]):
    kind: type[C]
    fixed: ClassVar[tuple[str, ...]]  # the fields that only a new voice can take

    def setup(self) -> None:
        self.table: Table[C] = Table(self.stage.world, self.kind)
        self.playing: dict[int, Playing] = {}
        self.visit = self._names = 0

    def step(self) -> None:
        if changes := self.table.changes():
            self._apply_changes(changes)
        self.visit = self.stage.world.visit
        if self._names != self.stage.engine.sounds.revision:
            self._names = self.stage.engine.sounds.revision
            self._retry_loops()

    def voice(self, entity: int) -> Voice | None:
        playing = self.playing.get(entity)
        return playing.source.voice if playing and playing.source else None

    def why_silent(self, entity: int) -> str | None:
        return self.playing[entity].silence if entity in self.playing else None

    def start(self, entity: int, component: C, **options: Any) -> Source:
        raise NotImplementedError

    def leave(self, entity: int, playing: Playing, component: C) -> None:
        """Told of a component that has gone, before its voice is stopped or passed on."""

    def arrive(self, entity: int, component: C, moved: Playing | None) -> None:
        """Told of a new component before it is applied, and of any voice that it takes on."""

    def edit(self, source: Source, component: C, name: str) -> None:
        """Applies one field to a voice that is playing."""
        if name == "gain":
            source.voice.gain = component.gain

    def apply(self, entity: int, component: C) -> None:
        """Brings a voice into line with its component, which is new or has been written."""
        playing = self.playing.setdefault(entity, Playing())
        before, now = playing.fields, vars(component).copy()
        playing.fields = now
        if playing.source is None:
            self.restart(entity, component)
            return
        changed = [name for name, value in now.items() if value is not before.get(name)]
        for name in changed:
            if name in self.fixed and _differ(now[name], before[name]):
                self.restart(entity, component, not _differ(now["sound"], before["sound"]))
                return
        for name in changed:
            try:
                self.edit(playing.source, component, name)
            except BAD_DATA as error:
                self.stage.faults.report(entity, self.kind, error)

    def restart(self, entity: int, component: C, carry_on: bool = False) -> None:
        playing, voice = self.playing[entity], self.voice(entity)
        options = {}
        if carry_on and voice and (time := voice.time):
            options = {"start": time, "fade": _SEAM}
        self.stop(entity, playing, component, _SEAM if options else None)
        try:
            playing.source, playing.silence = self.start(entity, component, **options), None
        except BAD_DATA as error:
            playing.silence = str(error)
            self.stage.faults.report(entity, self.kind, error)

    def stop(self, entity: int, playing: Playing, component: C, fade: float | None = None) -> None:
        source, playing.source = playing.source, None
        if source is None:
            return
        try:
            self.stage.sources.stop(source, component.fade if fade is None else fade)
        except BAD_DATA as error:
            source.voice.stop()
            self.stage.faults.report(entity, self.kind, error)

    def _retry_loops(self) -> None:
        """One that never started may have been waiting for its name."""
        for entity, component in self.table.components.items():
            voice = self.voice(entity)
            if (voice is None or not voice.id) and getattr(component, "loop", True):
                self.restart(entity, component)

    def _apply_changes(self, changes: list[tuple[int, C | None, C | None]]) -> None:
        """A voice carries on if its component moves, as in a split, or its loop is given again."""
        gone: dict[int, tuple[Playing, C]] = {}
        taken_from: dict[int, int] = {}  # by a component's identity
        for entity, old, new in changes:
            if old is not None and new is not None:
                self.apply(entity, new)
            elif old is not None:
                playing = self.playing.pop(entity)
                self.leave(entity, playing, old)
                if playing.source is None or self.visit != self.stage.world.visit:
                    self.stop(entity, playing, old)
                    continue
                gone[entity] = playing, old
                if playing.source.row.get(self.kind) is not old:  # else its entity was deleted
                    taken_from[id(old)] = entity
            elif new is not None:
                giver = taken_from.get(id(new))
                if giver not in gone and entity in gone and _same_loop(gone[entity][0], new):
                    giver = entity
                moved = gone.pop(giver)[0] if giver in gone else None
                if moved is not None and moved.source is not None:
                    self.playing[entity] = moved
                    self.stage.sources.hand_over(moved.source, entity)
                self.arrive(entity, new, moved)
                self.apply(entity, new)
        for entity, (playing, old) in gone.items():
            self.stop(entity, playing, old)


def _same_loop(playing: Playing, new: Emitter | Ambience) -> bool:
    if not getattr(new, "loop", True) or _differ(playing.fields["sound"], new.sound):
        return False
    status = playing.source.voice.status if playing.source else None
    return status is not None and not status.stopping


def _differ(a: object, b: object) -> bool:
    return a is not b and (a != b) is not False  # an array, given by mistake, has no one answer
