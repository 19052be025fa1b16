"""The sounds of bodies that strike each other."""

import math
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias

import esper

from ssaudio.ecs.components import AudioMaterial, Inside
from ssaudio.ecs.crowds import Crowd
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import OUT_OF_EARSHOT, Source
from ssaudio.ecs.space import Point
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import NO_ROW, Row
from ssaudio.engine.instances import MUCH_LOUDER
from ssaudio.engine.options import DEFAULT_FALLOFF, Options, Touch
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice

_MARGIN = 1.25  # times its range: a listener who is nearer may come within it before a sound ends
_SWEEP = 0.05  # seconds between looks for what has cooled or ended
_NAMES = (str, PurePath)  # any other sound is known by its identity
_DISPERSED = 1.0  # seconds with no hit, after which a sound's crowd is forgotten
_CROWDED_OUT = "louder hits of its sound had its voices"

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
        self._crowds: dict[object, Crowd] = {}  # by sound
        self._swept_at, self._names_revision = 0.0, 0

    def collide(self, a: int, b: int, intensity: float = 1.0, position: Any = None) -> list[Voice]:
        """Sounds each body that has an AudioMaterial. Needs a batch."""
        stage, settings = self.stage, self._settings
        if not math.isfinite(intensity):
            raise ValueError(f"intensity must be a finite number (got {intensity!r})")
        point = None if position is None else stage.space.given(position)
        intensity, pair = 1 if intensity > 1 else intensity, (a, b) if a < b else (b, a)
        if intensity <= 0:
            return []
        now, launcher = stage.shared.now(), stage.engine.launcher
        if now > self._swept_at + _SWEEP or self._names_revision != launcher.sounds.revision:
            self._sweep(now)
        if not self._admit(pair, intensity, point, now):
            return []

        contacts, voices = stage.sources.contacts, []
        is_felt = contacts.touched and _felt(pair, contacts, None)
        for body in (a,) if a == b else (a, b):
            row = stage.world.entities.get(body, NO_ROW)
            material = row.get(AudioMaterial)
            try:
                if material is None or (sound := impact_sound(material)) is None:
                    continue
                detune = 1 + settings.variation * (2 * launcher.random.random() - 1)
                rate = impact_rate(material.mass, settings.reference_mass, detune)
                options: Options = {"gain": intensity, "rate": rate}
                key = sound if isinstance(sound, _NAMES) else id(sound)
                crowd = self._crowds.get(key) or self._gather(key, sound)
                if now >= crowd.due:
                    crowd.weigh(now)
                if is_felt or not (voice := self._skip(body, row, point, crowd, options)):
                    if stage.engine.banks:
                        options["parameters"] = {"mass": material.mass, "intensity": intensity}
                    voice = self._start(body, pair, point, sound, options)
                    crowd.add(voice.id, now)
                voices.append(voice)
            except Exception as error:
                stage.faults.report(body, AudioMaterial, error)
        return voices

    def _gather(self, key: object, sound: Sound) -> Crowd:
        crowd = self._crowds[key] = Crowd(self.stage.engine, self.stage.ways, sound)
        return crowd

    def _skip(
        self, body: int, row: Row, point: Point | None, crowd: Crowd, options: Options
    ) -> Voice | None:
        """Returns a voice that has ended, if a hit is out of earshot or is lost in its crowd."""
        stage = self.stage
        pose, point = stage.shared.listener_pose, point or stage.sources.read(body, row)
        if not (pose and point):
            return None
        distance = math.dist(point := stage.space.to_engine(point), pose[0])
        gain, near, far, rolloff, _, _ = crowd.bounds
        if distance > _MARGIN * far:
            reason = OUT_OF_EARSHOT
        elif not crowd.bar:
            return None
        else:
            left = (near / distance) ** rolloff if distance > near else 1
            if stage.ways.in_use:
                holder, row = stage.sources.holder(body, row, Inside)
                room = stage.faults.entity(holder, row.get(Inside), "compartment")
                through, for_a_metre = stage.ways.best_case(room)
                left *= through
                if rolloff >= 1 and near * for_a_metre < left:
                    left = near * for_a_metre
            if not options["gain"] * gain * left < crowd.bar:
                return None
            reason = _CROWDED_OUT
        voice = stage.engine.launcher.skip(crowd.name, options, reason)
        voice.entity = body
        if stage.space.units_assumed:
            stage.sources.check_units(voice, point)
        return voice

    def _start(
        self, body: int, pair: tuple[int, int], point: Point | None, sound: Sound, options: Options
    ) -> Voice:
        stage = self.stage
        source = Source(body, point is None, point, True, partial(_felt, pair), True)
        voice = stage.sources.start_one_shot(source, sound, options)
        if stage.ways.rooms.in_use or stage.shared.occlusion is not None:
            stage.ways.start(source)
        return voice

    def _sweep(self, now: float) -> None:
        """Forgets what has cooled, dispersed or ended."""
        cooled, revision = now - self._settings.cooldown, self.stage.engine.sounds.revision
        self._recent = {pair: hit for pair, hit in self._recent.items() if hit[0] > cooled}
        crowds = self._crowds.items() if revision == self._names_revision else ()
        self._crowds = {key: crowd for key, crowd in crowds if crowd.last > now - _DISPERSED}
        self._swept_at, self._names_revision = now, revision
        self.stage.sources.tidy()  # for a game that never ticks

    def _admit(
        self, pair: tuple[int, int], intensity: float, point: Point | None, now: float
    ) -> bool:
        """Starts a pair's cooldown, unless it is in one and this hit is not much louder."""
        if (last := self._recent.get(pair)) and last[0] > now - self._settings.cooldown + 1e-9:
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
