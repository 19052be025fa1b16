"""The sounds of bodies that strike each other."""

import math
from typing import Any

from ssaudio.ecs.components import AudioMaterial
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.engine.options import Touch
from ssaudio.engine.voice import Voice


class CollisionSystem(System):
    """Plays the collisions that the game reports, and keeps their cooldowns."""

    def setup(self) -> None:
        self._settings = self.stage.shared.collisions
        self._recent: dict[tuple[int, int], float] = {}  # when each pair sounded, oldest first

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
        if intensity <= 0 or pair in self._recent:
            return []
        self._recent[pair] = now

        def feel(contacts: Contacts, _: int | None) -> Touch:
            touched = contacts.of_hierarchy(a).route or contacts.of_hierarchy(b).route
            return "physics" if touched else None

        voices = []
        for body in dict.fromkeys((a, b)):
            source = Source(body, point is None, point, feel=feel, felt_anywhere=True)
            try:
                material = stage.world.entities.get(body, {}).get(AudioMaterial)
                if material and (voice := self._strike(source, material, min(intensity, 1))):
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

    def _cool_down(self, now: float) -> None:
        while self._recent:
            pair, then = next(iter(self._recent.items()))
            if now - then < self._settings.cooldown - 1e-9:
                return
            del self._recent[pair]
