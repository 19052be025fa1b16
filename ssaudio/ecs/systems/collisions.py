"""The sounds of bodies that strike each other."""

import math
from collections.abc import Sequence

from ssaudio.ecs.components import AudioMaterial
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import Source
from ssaudio.ecs.stage import System
from ssaudio.engine.voice import Touch, Voice


class CollisionSystem(System):
    cooldown = 0.05
    """A pair that keeps colliding sounds at most this often."""

    reference_mass = 10.0
    """The kilograms at which a sound plays as it was recorded."""

    variation = 0.02
    """How far the rate strays either way, so that repeats differ."""

    def setup(self) -> None:
        self._recent: dict[tuple[int, int, int], float] = {}  # when each pair sounded, oldest first

    def step(self) -> None:
        if self._recent:
            self._cool_down(self.stage.now())

    def collide(
        self, a: int, b: int, intensity: float = 1.0, position: Sequence[float] | None = None
    ) -> list[Voice]:
        stage = self.stage
        if not math.isfinite(intensity):
            raise ValueError(f"intensity must be a finite number (got {intensity!r})")
        point = None if position is None else stage.space.point(position)
        now, pair = stage.now(), (stage.world.visit, min(a, b), max(a, b))
        self._cool_down(now)
        if intensity <= 0 or pair in self._recent:
            return []
        self._recent[pair] = now

        def feel(contacts: Contacts, _: int | None) -> Touch:
            touched = contacts.of_hierarchy(a).route or contacts.of_hierarchy(b).route
            return "physics" if touched else None

        voices = []
        for body in dict.fromkeys((a, b)):
            source = Source(body, point is None, point, feel=feel, far_felt=True)
            try:
                material = stage.world.entities.get(body, {}).get(AudioMaterial)
                if material and (voice := self._strike(source, material, min(intensity, 1))):
                    voices.append(voice)
            except BAD_DATA as error:
                stage.faults.report(body, AudioMaterial, error)
        return voices

    def _strike(self, source: Source, material: AudioMaterial, intensity: float) -> Voice | None:
        if (sound := impact_sound(material)) is None:
            return None
        detune = 1 + self.stage.engine.random.uniform(-self.variation, self.variation)
        rate = impact_rate(material.mass, self.reference_mass, detune)
        parameters = {"mass": material.mass, "intensity": intensity}
        return self.stage.sources.start_one_shot(
            source, sound, gain=intensity, rate=rate, parameters=parameters
        )

    def _cool_down(self, now: float) -> None:
        while self._recent:
            pair, then = next(iter(self._recent.items()))
            if now - then < self.cooldown - 1e-9:
                return
            del self._recent[pair]
