"""Hands each entity's Parameters to its sounds."""

from typing import TypeAlias

from ssaudio.ecs.components import Parameters
from ssaudio.ecs.stage import System

_Values: TypeAlias = dict[str, float | str]


class ParameterSystem(System):
    """Compares each Parameters with its last copy, which is quicker than tracking its writes."""

    def setup(self) -> None:
        self._live: dict[int, Parameters] = {}
        self._handed: dict[int, _Values] = {}
        self._revision = 0

    def step(self) -> None:
        if self._revision != self.stage.world.revision:
            self._rescan()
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

    def _rescan(self) -> None:
        world, before = self.stage.world, self._live
        self._revision = world.revision
        self._live = {e: world.entities[e][Parameters] for e in world.having(Parameters)}
        for entity in before.keys() - self._live.keys():
            self._handed.pop(entity, None)
            if world.row(entity):  # the last sounds of one that has gone keep their values
                self.stage.sources.set_parameters({entity: {}})
