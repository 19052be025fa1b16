"""What holds for the whole of an engine: volumes, warp, depth, pressure and the listener."""

from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssaudio.engine.bus import Buses
from ssaudio.engine.control import Control
from ssaudio.engine.mix import Mix
from ssaudio.native import Vector, ffi, lib, tidy, vec3

GAMEPLAY_CUTOFF: int = lib.SSA_GAMEPLAY_CUTOFF
REWARD_CUTOFF: int = lib.SSA_REWARD_CUTOFF

T = TypeVar("T", float, int, bool)


class Observer(Protocol):
    """Whatever has to keep up with the scene, as a bank's curves do."""

    def changed(self, name: str) -> None:
        """One of the scene's values has been set, or the "listener"."""

    def moved(self, ids: NDArray[np.uint64], places: NDArray[np.float32]) -> None:
        """`engine.move` has moved these voices, in a batch that is still open."""


class SceneValue(Generic[T]):
    """A field of `ssa_scene`, set through the `ssa_set_*` call of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.lstrip("_")
        self._setter = getattr(lib, f"ssa_set_{self._name}")

    def __get__(self, scene: "Scene", owner: type) -> T:
        if scene is None:
            return self
        value = getattr(scene._control.read(scene._values, lib.ssa_get_scene), self._name)
        return tidy(value) if isinstance(value, float) else value  # type: ignore[return-value]

    def __set__(self, scene: "Scene", value: T) -> None:
        try:
            scene._control.change(value, self._setter, value)
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{self._name}: {error}") from None
        if scene.observer is not None:
            scene.observer.changed(self._name)


class Scene:
    """Setting any of these is safe in every state of the engine, and never clicks."""

    master_volume = SceneValue[float]()
    sfx_volume = SceneValue[float]()
    music_volume = SceneValue[float]()
    muted = SceneValue[bool]()
    depth = SceneValue[float]()
    warp = SceneValue[float]()
    resynthesizer = SceneValue[int]()
    _pressure = SceneValue[float]()

    def __init__(self, control: Control, mix: Mix) -> None:
        self._control = control
        self._values = ffi.new("ssa_scene *")
        self.buses = Buses(control, mix.buses)
        self.observer: Observer | None = None
        self._cutoff_sweep = mix.cutoff_sweep

    @property
    def music_cutoff(self) -> float:
        """The music's base cutoff in Hz, from which warp pulls it further down."""
        return self.buses["music"].get("cutoff")

    @music_cutoff.setter
    def music_cutoff(self, hz: float) -> None:
        with self._control.batch():
            self._control.change(hz, lib.ssa_set_music_cutoff, hz)
            sweep = self._cutoff_sweep if lib.ssa_frames_rendered(self._control.engine) else 0
            self.buses["music"].adopt("cutoff", sweep)

    def set_listener(
        self, position: Vector, forward: Vector = (0, 0, -1), up: Vector = (0, 1, 0)
    ) -> None:
        given = (position, forward, up)
        self._control.change(given, lib.ssa_set_listener, *map(vec3, given))
        if self.observer is not None:
            self.observer.changed("listener")

    def batch(self) -> AbstractContextManager[None]:
        """Changes made inside reach the audio thread together. Other threads' calls wait."""
        return self._control.batch()
