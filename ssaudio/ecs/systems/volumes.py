"""Links a world's BusVolumes to the engine's volumes."""

from ssaudio.ecs.components import BusVolumes
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import ComponentTable


class VolumeSystem(System):
    """Has the newest BusVolumes adopted. After that, an assignment to it needs no tick."""

    def setup(self) -> None:
        self.current: BusVolumes | None = None
        self._table = ComponentTable(self.stage.world, BusVolumes)

    def step(self) -> None:
        if not (changes := self._table.changes()):
            return
        volumes = self.stage.shared.volumes
        for _, old, new in changes:
            if old is not None and new is None:
                volumes.release(old)
                self.current = None if old is self.current else self.current
        entity, newest = self._table.newest()
        if entity is not None and newest is not None and newest is not self.current:
            self.current = newest
            volumes.adopt(entity, newest)
