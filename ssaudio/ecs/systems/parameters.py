"""Hands each entity's Parameters to its sounds."""

from typing import TypeAlias

from ssaudio.ecs.components import Parameters
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.stage import System

_Values: TypeAlias = dict[str, float | str]


class ParameterSystem(System):
    """Comparing small dicts takes less time than recording each write to them would."""

    def setup(self) -> None:
        self._live: dict[int, Parameters] = {}
        self._handed: dict[int, _Values] = {}
        self._revision = self._visit = 0

    def step(self) -> None:
        if self._revision != self.stage.world.revision:
            self._rescan()
        if not self._live:
            return
        handed = self._handed.get
        try:
            changed = {e: own.copy() for e, own in self._live.items() if own != handed(e)}
        except BAD_DATA:  # an array, given by mistake, has no one answer; its curves report it
            changed = {entity: own.copy() for entity, own in self._live.items()}
        if changed:
            self._handed |= changed
            self.stage.sources.hand_parameters(changed)

    def _rescan(self) -> None:
        world, before = self.stage.world, self._live
        if self._visit != world.visit:
            before, self._handed = {}, {}
        self._revision, self._visit = world.revision, world.visit
        self._live = {e: world.entities[e][Parameters] for e in world.having(Parameters)}
        for entity in before.keys() - self._live.keys():
            self._handed.pop(entity, None)
            if world.row(entity):  # the last sounds of one that has gone keep their values
                self.stage.sources.hand_parameters({entity: {}})
