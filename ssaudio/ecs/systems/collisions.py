"""The sounds of bodies that strike each other."""

import math
from typing import Any, NamedTuple

from ssaudio.ecs.components import AudioMaterial
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import Source
from ssaudio.ecs.space import Point
from ssaudio.ecs.stage import System
from ssaudio.engine.instances import MUCH_LOUDER
from ssaudio.engine.options import DEFAULT_FALLOFF, Touch
from ssaudio.engine.voice import Voice


class _Hit(NamedTuple):
    time: float
    intensity: float
    point: Point | None


class CollisionSystem(System):
    """Plays the collisions that the game reports, and keeps their cooldowns."""

    def setup(self) -> None:
        self._settings = self.stage.shared.collisions
        self._recent: dict[tuple[int, int], _Hit] = {}  # each pair's last, oldest first

    def step(self) -> None:
        if self._recent:
            self._cool_down(self.stage.shared.now())

    def collide(self, a: int, b: int, intensity: float = 1.0, position: Any = None) -> list[Voice]:
        """Sounds each body that has an AudioMaterial. Needs a batch."""
        stage = self.stage
        if not math.isfinite(intensity):
            raise ValueError(f"intensity must be a finite number (got {intensity!r})")
        point = None if position is None else stage.space.given(position)
        now, pair = stage.shared.now(), (min(a, b), max(a, b))
        self._cool_down(now)
        hit, last = _Hit(now, min(intensity, 1), point), self._recent.get(pair)
        if intensity <= 0 or (last and not self._is_much_louder(hit, last)):
            return []
        self._recent.pop(pair, None)
        self._recent[pair] = hit

        def feel(contacts: Contacts, _: int | None) -> Touch:
            touched = contacts.of_hierarchy(a).route or contacts.of_hierarchy(b).route
            return "physics" if touched else None

        voices = []
        for body in dict.fromkeys((a, b)):
            source = Source(body, point is None, point, feel=feel, felt_anywhere=True)
            try:
                material = stage.world.entities.get(body, {}).get(AudioMaterial)
                if material and (voice := self._strike(source, material, hit.intensity)):
                    voices.append(voice)
            except Exception as error:
                stage.faults.report(body, AudioMaterial, error)
        if stage.ways.rooms.in_use or stage.shared.occlusion is not None:
            stage.ways.start(voices)
        return voices

    def _strike(self, source: Source, material: AudioMaterial, intensity: float) -> Voice | None:
        if (sound := impact_sound(material)) is None:
            return None
        variation = self._settings.variation
        detune = 1 + self.stage.engine.launcher.random.uniform(-variation, variation)
        rate = impact_rate(material.mass, self._settings.reference_mass, detune)
        parameters = {"mass": material.mass, "intensity": intensity}
        return self.stage.sources.start_one_shot(
            source, sound, {"gain": intensity, "rate": rate, "parameters": parameters}
        )

    def _is_much_louder(self, hit: _Hit, last: _Hit) -> bool:
        """Compares two hits of one pair. It plays neither, as resting bodies collide every tick."""
        ratio = hit.intensity / last.intensity
        if hit.point and last.point:
            ear = self.stage.listener.point
            near = DEFAULT_FALLOFF["min_distance"] * self.stage.space.units_per_meter
            was, now = (max(math.dist(point, ear), near) for point in (last.point, hit.point))
            ratio *= was / now
        return ratio > MUCH_LOUDER

    def _cool_down(self, now: float) -> None:
        while self._recent:
            pair, hit = next(iter(self._recent.items()))
            if now - hit.time < self._settings.cooldown - 1e-9:
                return
            del self._recent[pair]
