"""Warps the music: puddles write `inside`, that tweens `intensity`, and that is `engine.warp`.

The core turns it into the music voices' rate (audio/playback.c) and cutoff (audio/buses.c).
"""

from dataclasses import dataclass

import numpy as np

from ssaudio.ecs.components import WarpPuddle, WarpState
from ssaudio.ecs.space import distances
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.positions import PositionTracker
from ssaudio.ecs.watch.world import NO_ROW, ComponentTable


@dataclass(slots=True)
class _Progress:
    """Remembers what a WarpState was at the last tick."""

    intensity: float = 0
    inside: bool = False
    in_puddle: bool = False
    tweening: bool = False
    since: float | None = None  # when the tween last moved

    def save(self, state: WarpState) -> None:
        saved = self.intensity, self.inside, self.in_puddle, self.tweening
        object.__setattr__(state, "progress", saved)


class WarpSystem(System):
    """Has each WarpState follow the puddles. The listener's, or else the newest, is heard."""

    def setup(self) -> None:
        stage = self.stage
        self._settings, self._warp = stage.shared.warp, stage.shared.settings["warp"]
        self._states = ComponentTable(stage.world, WarpState)
        self.puddles = ComponentTable(stage.world, WarpPuddle)
        self._centres = PositionTracker[int](stage.world, stage.space, stage.faults)
        self._progress: dict[int, _Progress] = {}
        self._warped: int | None = None  # the entity whose entry was last announced
        self._warped_row = NO_ROW

    def step(self) -> None:
        for entity, old, new in self._states.changes():
            if new is None:
                del self._progress[entity]
            elif old is None:
                self._progress[entity] = _Progress(*getattr(new, "progress", ()))
        self._test_puddles()
        for entity, state in self._states.components.items():
            known = self._progress[entity]
            if known.tweening or (state.inside, state.intensity) != (
                known.inside,
                known.intensity,
            ):
                self._tween(entity, state, known)
        self._drive_music()

    def close(self) -> None:
        if self._warped is not None:
            self.stage.shared.after_tick += self._settings.on_exit.calls(None)

    def _test_puddles(self) -> None:
        stage, tracker = self.stage, self._centres
        changes = self.puddles.changes()
        for entity, _, puddle in changes:
            if puddle is None or (radius := stage.faults.number(entity, puddle, "radius")) is None:
                tracker.discard(entity)
            else:
                tracker.put(entity, entity, stage.world.row(entity), radius)
        centres = tracker.read() if self.puddles.components and self._progress else None
        for entity, known in self._progress.items():
            in_puddle = False
            if centres is not None and stage.space.kind in (row := stage.world.row(entity)):
                try:
                    point = stage.space.read(row[stage.space.kind])
                except ValueError as error:
                    stage.faults.report(entity, stage.space.kind, error)
                    continue
                in_puddle = bool((distances(centres, point) <= np.array(tracker.numbers)).any())
            if in_puddle != known.in_puddle:
                state = self._states.components[entity]
                known.in_puddle = state.inside = in_puddle
                known.save(state)

    def _tween(self, entity: int, state: WarpState, known: _Progress) -> None:
        now = self.stage.shared.now()
        if state.intensity != known.intensity:  # the game has taken over
            written = self.stage.faults.number(entity, state, "intensity")
            if written is not None:
                known.intensity, known.tweening = written, False
        if known.tweening and known.since is not None:
            seconds = self._settings.seconds
            stride = (now - known.since) / seconds if seconds else 1
            moved = min(max(known.intensity, 0), 1) + (stride if known.inside else -stride)
            state.intensity = known.intensity = min(max(round(moved, 12), 0.0), 1.0)
            known.tweening = known.intensity != known.inside
        if bool(state.inside) != known.inside:
            known.inside, known.tweening = bool(state.inside), True
        known.since = now
        known.save(state)

    def _drive_music(self) -> None:
        entity = self.stage.listener.entity
        if entity not in self._progress:
            entity, _ = self._states.newest()
        known = None if entity is None else self._progress[entity]
        # One at rest asks for nothing unless it is the listener's, as another world may be warped.
        asks = known and (known.intensity or entity == self.stage.listener.entity)
        self._warp.ask(self.stage, known.intensity if known and asks else None, entity, WarpState)
        inside = known is not None and known.inside
        world = self.stage.world
        if inside and self._warped is None:
            self.stage.shared.after_tick += self._settings.on_enter.calls(entity)
        elif not inside and self._warped is not None:
            still_here = world.entities.get(self._warped) is self._warped_row  # ids are reused
            leaving = self._warped if still_here else None
            self.stage.shared.after_tick += self._settings.on_exit.calls(leaving)
        self._warped = entity if inside else None
        self._warped_row = world.row(self._warped)
