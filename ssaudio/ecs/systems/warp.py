"""Puddles write `inside`, `inside` tweens `intensity`, and `intensity` warps the music."""

from dataclasses import dataclass

import numpy as np

from ssaudio.ecs.components import WarpPuddle, WarpState
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.positions import PositionTracker, distances
from ssaudio.ecs.watch.world import NO_ROW, ComponentTable


@dataclass(slots=True)
class _Flight:
    """Remembers what a WarpState was at the last tick."""

    intensity: float = 0
    inside: bool = False
    in_puddle: bool = False
    tweening: bool = False
    since: float | None = None  # when the tween last moved


class WarpSystem(System):
    """Has each WarpState follow the puddles. The listener's, or else the newest, is heard."""

    def setup(self) -> None:
        stage = self.stage
        self._settings, self._warp = stage.shared.warp, stage.shared.settings["warp"]
        self._states = ComponentTable(stage.world, WarpState)
        self._puddles = ComponentTable(stage.world, WarpPuddle)
        self._pools = PositionTracker[int](stage.world, stage.space, stage.faults)
        self._flights: dict[int, _Flight] = {}
        self._warped: int | None = None  # the entity whose entry was last announced
        self._warped_row = NO_ROW

    def step(self) -> None:
        for entity, old, new in self._states.changes():
            if old is None and new is not None:
                self._flights[entity] = self.stage.shared.notes.take(new) or _Flight()
                self._flights[entity].since = None
            elif old is not None and new is None:
                self.stage.shared.notes.keep(old, self._flights.pop(entity))
        self._test_puddles()
        for entity, state in self._states.components.items():
            flight = self._flights[entity]
            if flight.tweening or (state.inside, state.intensity) != (
                flight.inside,
                flight.intensity,
            ):
                self._tween(entity, state, flight)
        self._drive_music()

    def close(self) -> None:
        for entity, state in self._states.components.items():
            self.stage.shared.notes.keep(state, self._flights[entity])
        if self._warped is not None:
            self.stage.shared.after_tick += self._settings.on_exit.calls(None)

    def _test_puddles(self) -> None:
        stage, pools = self.stage, self._pools
        changes = self._puddles.changes()
        for entity, _, puddle in changes:
            if puddle is None or (radius := stage.faults.number(entity, puddle, "radius")) is None:
                pools.discard(entity)
            else:
                pools.put(entity, entity, stage.world.row(entity), radius)
        centres = pools.read() if self._puddles.components and self._flights else None
        for entity, flight in self._flights.items():
            in_puddle = False
            if centres is not None and stage.space.kind in (row := stage.world.row(entity)):
                try:
                    point = stage.space.read(row[stage.space.kind])
                except ValueError as error:
                    stage.faults.report(entity, stage.space.kind, error)
                    continue
                in_puddle = bool((distances(centres, point) <= np.array(pools.numbers)).any())
            if in_puddle != flight.in_puddle:
                flight.in_puddle = self._states.components[entity].inside = in_puddle

    def _tween(self, entity: int, state: WarpState, flight: _Flight) -> None:
        now = self.stage.shared.now()
        if state.intensity != flight.intensity:  # the game has taken over
            written = self.stage.faults.number(entity, state, "intensity")
            if written is not None:
                flight.intensity, flight.tweening = written, False
        if flight.tweening and flight.since is not None:
            seconds = self._settings.seconds
            stride = (now - flight.since) / seconds if seconds else 1
            moved = min(max(flight.intensity, 0), 1) + (stride if flight.inside else -stride)
            state.intensity = flight.intensity = min(max(round(moved, 12), 0.0), 1.0)
            flight.tweening = flight.intensity != flight.inside
        if bool(state.inside) != flight.inside:
            flight.inside, flight.tweening = bool(state.inside), True
        flight.since = now

    def _drive_music(self) -> None:
        entity = self.stage.listener.entity
        if entity not in self._flights:
            entity, _ = self._states.newest()
        flight = None if entity is None else self._flights[entity]
        self._warp.ask(self.stage, flight.intensity if flight else None, entity, WarpState)
        inside = flight is not None and flight.inside
        world = self.stage.world
        if inside and self._warped is None:
            self.stage.shared.after_tick += self._settings.on_enter.calls(entity)
        elif not inside and self._warped is not None:
            still_here = world.entities.get(self._warped) is self._warped_row  # ids are reused
            leaving = self._warped if still_here else None
            self.stage.shared.after_tick += self._settings.on_exit.calls(leaving)
        self._warped = entity if inside else None
        self._warped_row = world.row(self._warped)
