"""What Emitters and Ambiences share: a voice for as long as the component exists."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from ssaudio.ecs.components import Ambience, Emitter
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.ecs.world import Table
from ssaudio.voice import Voice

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

    def voice(self, entity: int) -> Voice | None:
        playing = self.playing.get(entity)
        return playing.source.voice if playing and playing.source else None

    def why_silent(self, entity: int) -> str | None:
        return self.playing[entity].silence if entity in self.playing else None

    def start(self, entity: int, component: C, **options: Any) -> Source:
        raise NotImplementedError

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


def _differ(a: object, b: object) -> bool:
    return a is not b and (a != b) is not False  # an array, given by mistake, has no one answer
