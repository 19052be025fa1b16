"""The player's volumes: one set for an engine, whichever worlds come and go."""

import weakref
from functools import partial

from ssaudio.ecs.components import BusVolumes
from ssaudio.ecs.faults import Faults
from ssaudio.ecs.settings import FLAGS, Settings, checked
from ssaudio.engine.engine import Engine

_ON_ENGINE = {
    "master": "master_volume",
    "sfx": "sfx_volume",
    "music": "music_volume",
    "dialogue": "dialogue_volume",
    "muted": "muted",
    "headphones": "headphones",
}


class Volumes:
    """Keeps the engine, the stored settings and every BusVolumes that it has met the same."""

    def __init__(self, engine: Engine, faults: Faults) -> None:
        self.settings: Settings | None = None
        self._engine, self._faults = engine, faults
        self._chosen: dict[str, float | bool] = {}  # by the player; these win over any default
        self._linked = weakref.WeakValueDictionary[int, BusVolumes]()
        self._lent = weakref.WeakValueDictionary[int, BusVolumes]()  # a menu may be keeping these
        self._spare = BusVolumes()  # for a world with none of its own
        self._link(self._spare)

    def store_in(self, settings: Settings) -> None:
        """Takes on the stored values, and stores each later choice."""
        self.settings = settings
        self._chosen |= settings.values
        for name, value in settings.values.items():
            self._set(name, value)

    def lend(self, component: BusVolumes | None) -> BusVolumes:
        """Returns that component, or a spare, up to date. It stays live while it is kept."""
        component = component or self._spare
        self._lent[id(component)] = component
        for name, setting in _ON_ENGINE.items():
            object.__setattr__(component, name, getattr(self._engine, setting))
        return component

    def adopt(self, entity: int, component: BusVolumes) -> None:
        """Applies a world's BusVolumes: its assignments as choices, and the rest as defaults."""
        assigned = _ON_ENGINE.keys() & component._assigned
        values = {name: getattr(component, name) for name in _ON_ENGINE}
        if component._defaults is None:
            given = vars(component) if type(component) is BusVolumes else values
            component._defaults = {name: values[name] for name in values if name in given}
        self._link(component)
        for name, setting in _ON_ENGINE.items():
            if name in assigned:
                self._choose(entity, name, values[name])
            else:
                usual = getattr(self._engine if name in FLAGS else self._engine.mix, setting)
                self._set(
                    name, self._chosen.get(name, component._defaults.get(name, usual)), entity
                )

    def release(self, component: BusVolumes) -> None:
        """Makes a component that was removed the game's own again, unless it has been lent."""
        if id(component) not in self._lent and id(component) in self._linked:
            del self._linked[id(component)]
            component._watchers[None] = component._assigned.add

    def _link(self, component: BusVolumes) -> None:
        component._assigned.clear()
        component._watchers[None] = partial(self._assigned, weakref.ref(component))
        self._linked[id(component)] = component

    def _assigned(self, component: "weakref.ref[BusVolumes]", name: str) -> None:
        if name in _ON_ENGINE:
            self._choose(None, name, getattr(component(), name))

    def _choose(self, entity: int | None, name: str, value: float) -> None:
        if self._set(name, value, entity):
            self._chosen[name] = checked(name, value)
            if self.settings:
                self.settings.set(name, value)

    def _set(self, name: str, value: float, entity: int | None = None) -> bool:
        """Gives the engine and every component a value. Returns False if it was a bad one."""
        try:
            value, good = checked(name, value), True
            setattr(self._engine, _ON_ENGINE[name], value)
        except (TypeError, ValueError, OverflowError) as error:
            self._faults.report(entity, BusVolumes, error)
            value, good = getattr(self._engine, _ON_ENGINE[name]), False
        for component in self._linked.values():
            object.__setattr__(component, name, value)
        return good
