"""The sounds of bodies that strike each other."""

import math
from functools import partial
from typing import Any, TypeAlias

import esper

from ssaudio.ecs.components import AudioMaterial
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import Source
from ssaudio.ecs.space import Point
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import NO_ROW
from ssaudio.engine.instances import MUCH_LOUDER
from ssaudio.engine.options import DEFAULT_FALLOFF, Touch
from ssaudio.engine.voice import Voice

_MARGIN = 1.25  # times its range: a listener who is nearer may come within it before a sound ends
_SWEEP = 0.05  # seconds between looks for what has cooled or ended

_Hit: TypeAlias = tuple[float, float, Point | None]
"""When a pair's cooldown began, and the intensity and the point of contact then."""


def is_soundless(a: int, b: int, intensity: float) -> bool:
    """Returns True for two bodies with no material, which is most of what physics reports."""
    try:
        has_one = esper.has_component(a, AudioMaterial) or esper.has_component(b, AudioMaterial)
    except KeyError:  # no such entity
        return False
    return not has_one and math.isfinite(intensity)


class CollisionSystem(System):
    """Plays the collisions that the game reports, and keeps their cooldowns."""

    def setup(self) -> None:
        self._settings = self.stage.shared.collisions
        self._recent: dict[tuple[int, int], _Hit] = {}  # each pair's last
        self._swept_at = 0.0

    def collide(self, a: int, b: int, intensity: float = 1.0, position: Any = None) -> list[Voice]:
        """Sounds each body that has an AudioMaterial. Needs a batch."""
        stage, settings = self.stage, self._settings
        if not math.isfinite(intensity):
            raise ValueError(f"intensity must be a finite number (got {intensity!r})")
        point = None if position is None else stage.space.given(position)
        intensity, pair = 1 if intensity > 1 else intensity, (a, b) if a < b else (b, a)
        if intensity <= 0 or not self._admit(pair, intensity, point):
            return []

        sources, launcher, voices = stage.sources, stage.engine.launcher, []
        feel = partial(_felt, pair)
        for body in (a,) if a == b else (a, b):
            material = stage.world.entities.get(body, NO_ROW).get(AudioMaterial)
            try:
                if material is None or (sound := impact_sound(material)) is None:
                    continue
                detune = 1 + settings.variation * (2 * launcher.random.random() - 1)
                rate = impact_rate(material.mass, settings.reference_mass, detune)
                options: dict[str, Any] = {"gain": intensity, "rate": rate}
                if stage.engine.banks:
                    options["parameters"] = {"mass": material.mass, "intensity": intensity}
                reach = _MARGIN * launcher.sounds.reach_of(sound)
                source = Source(body, point is None, point, True, feel, True, reach)
                voices.append(sources.start_one_shot(source, sound, options))
            except Exception as error:
                stage.faults.report(body, AudioMaterial, error)
        if stage.ways.rooms.in_use or stage.shared.occlusion is not None:
            stage.ways.start(voices)
        return voices

    def _admit(self, pair: tuple[int, int], intensity: float, point: Point | None) -> bool:
        """Starts a pair's cooldown, unless it is in one and this hit is not much louder."""
        now = self.stage.shared.now()
        cooled = now - self._settings.cooldown + 1e-9  # whatever began by then
        if self._swept_at <= cooled - _SWEEP:
            self._swept_at = now
            self._recent = {pair: hit for pair, hit in self._recent.items() if hit[0] > cooled}
            self.stage.sources.tidy()  # for a game that never ticks
        if (last := self._recent.get(pair)) and last[0] > cooled:
            ratio = intensity / last[1]
            if point and last[2]:  # it plays neither, as resting bodies collide in every tick
                ear = self.stage.listener.point
                near = DEFAULT_FALLOFF["min_distance"] * self.stage.space.units_per_meter
                ratio *= max(math.dist(last[2], ear), near) / max(math.dist(point, ear), near)
            if ratio <= MUCH_LOUDER:
                return False
        self._recent[pair] = now, intensity, point
        return True


def _felt(pair: tuple[int, int], contacts: Contacts, _: int | None) -> Touch:
    touched = contacts.touched and (contacts.reaches(pair[0]) or contacts.reaches(pair[1]))
    return "physics" if touched else None
