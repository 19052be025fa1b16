"""Hands each entity's Parameters to its sounds."""

from typing import TypeAlias

from ssaudio.ecs.components import Parameters
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import Watch

_Values: TypeAlias = dict[str, float | str]


class ParameterSystem(System):
    """Compares each Parameters with its last copy, which is quicker than tracking its writes."""

    def setup(self) -> None:
        self._live: dict[int, Parameters] = {}
        self._handed: dict[int, _Values] = {}
        self._watch = Watch(self.stage.world, Parameters, self._live)

    def step(self) -> None:
        if self._watch.has_news():
            for entity in self._watch.take():
                self._find(entity)
        if not self._live:
            return
        handed = self._handed.get
        try:
            changed = {e: own.copy() for e, own in self._live.items() if own != handed(e)}
        except ValueError:  # an array, given by mistake, has no one answer; its curves report it
            changed = {entity: own.copy() for entity, own in self._live.items()}
        if changed:
            self._handed |= changed
            self.stage.sources.set_parameters(changed)

    def _find(self, entity: int) -> None:
        row = self.stage.world.row(entity)
        if Parameters in row:
            self._live[entity] = row[Parameters]
        elif self._live.pop(entity, None) is not None:
            self._handed.pop(entity, None)
            if row:  # the last sounds of one that has gone keep their values
                self.stage.sources.set_parameters({entity: {}})
