"""BusVolumes, and the settings that keep them between runs."""

from contextlib import suppress
from dataclasses import replace

from ssaudio.ecs.components import BusVolumes
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.settings import Settings, checked
from ssaudio.ecs.stage import Stage, System
from ssaudio.ecs.watch.world import Table, World
from ssaudio.engine.engine import Engine

_ON_ENGINE = {
    "master": "master_volume",
    "sfx": "sfx_volume",
    "music": "music_volume",
    "muted": "muted",
}


class VolumeSystem(System):
    def __init__(self, stage: Stage | Engine, settings: Settings | None = None) -> None:
        super().__init__(stage)
        self._settings = settings
        self._world = World()  # its own: a menu's world may ask for the volumes without ticking
        self._table = Table(self._world, BusVolumes)
        self._entity: int | None = None
        self._scene: object = None
        self._live = BusVolumes()
        self._read_engine()
        self._adopt(self._live)

    def live(self) -> BusVolumes:
        self.step()
        if self._entity is None:
            self._read_engine()
        return self._live

    def step(self) -> None:
        if self._live._assigned:
            self._push(list(self._live._assigned))
        self._world.sync()
        if not self._table.changes():
            return
        self._entity, volumes = self._table.newest()
        if volumes is None:
            if self._scene is self._world.scene:  # it was removed, and is the game's again
                self._watch(replace(self._live))
            return
        self._scene = self._world.scene
        if volumes is not self._live:
            self._adopt(volumes)

    def _adopt(self, volumes: BusVolumes) -> None:
        self._watch(volumes)
        for name in volumes._assigned:
            self._store(name)
        if self._settings is not None:
            vars(volumes).update(self._settings.values)
        self._push(list(_ON_ENGINE))

    def _watch(self, volumes: BusVolumes) -> None:
        """An assignment is stored as it is made, since no tick may follow a game's last one."""
        self._live._watchers.pop(self, None)
        self._live = volumes
        volumes._watchers[self] = self._store

    def _store(self, name: str) -> None:
        if self._settings is not None and name in _ON_ENGINE:
            with suppress(*BAD_DATA):  # the next tick reports it
                self._settings.set(name, getattr(self._live, name))

    def _push(self, names: list[str]) -> None:
        self._live._assigned.clear()
        for name in _ON_ENGINE.keys() & names:
            try:
                value = vars(self._live)[name] = checked(name, getattr(self._live, name))
                setattr(self.stage.engine, _ON_ENGINE[name], value)
            except BAD_DATA as error:
                self.stage.faults.report(self._entity, BusVolumes, error)

    def _read_engine(self) -> None:
        for name, setting in _ON_ENGINE.items():
            vars(self._live)[name] = getattr(self.stage.engine, setting)
