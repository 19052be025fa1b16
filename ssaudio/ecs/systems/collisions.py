"""The sounds of bodies that strike each other."""

import math
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias

import esper

from ssaudio.ecs.components import AudioMaterial, Hands
from ssaudio.ecs.crowds import Crowd
from ssaudio.ecs.ship.hierarchy import Contacts
from ssaudio.ecs.ship.materials import impact_rate, impact_sound
from ssaudio.ecs.sources import OUT_OF_EARSHOT, Source
from ssaudio.ecs.space import Point
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.world import NO_ROW, Row
from ssaudio.engine.bounds import Bounds
from ssaudio.engine.instances import MUCH_LOUDER
from ssaudio.engine.options import DEFAULT_FALLOFF, Options, Touch
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice

_MARGIN = 1.25  # times its range: a listener who is nearer may come within it before a sound ends
_SWEEP = 0.05  # seconds between looks for what has cooled or ended
_NAMES = (str, PurePath)  # any other sound is known by its identity
_DISPERSED = 1.0  # seconds with no hit, after which a sound's crowd is forgotten
_CROWDED_OUT = "louder hits of its sound had its voices"
_HUSHED = "it was one of a crowd, in a vacuum or on a silent bus"

_Pair: TypeAlias = tuple[int, int]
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
        stage = self.stage
        self._shared, self._sources, self._ways = stage.shared, stage.sources, stage.ways
        self._settings, self._launcher = stage.shared.collisions, stage.engine.launcher
        self._recent: dict[_Pair, _Hit] = {}  # each pair's last
        self._crowds: dict[object, Crowd] = {}  # by sound
        self._sweep_at, self._names_revision = 0.0, 0

    def collide(self, a: int, b: int, intensity: float = 1.0, position: Any = None) -> list[Voice]:
        """Sounds each body that has an AudioMaterial. Needs a batch."""
        stage, now = self.stage, self._shared.now()
        if not math.isfinite(intensity):
            raise ValueError(f"intensity must be a finite number (got {intensity!r})")
        point = None if position is None else stage.space.given(position)
        intensity, pair = 1 if intensity > 1 else intensity, (a, b) if a < b else (b, a)
        if now >= self._sweep_at or self._names_revision != self._launcher.sounds.revision:
            self._sweep(now)
        if intensity <= 0 or not self._admit(pair, intensity, point, now):
            return []

        voices, pose = [], self._shared.listener_pose
        may_skip = pose and not self._may_be_felt(pair)
        for body in (a,) if a == b else (a, b):
            row = stage.world.entities.get(body, NO_ROW)
            try:
                if AudioMaterial not in row or (sound := impact_sound(row[AudioMaterial])) is None:
                    continue
                key = sound if isinstance(sound, _NAMES) else id(sound)
                crowd = self._crowds.get(key) or self._gather(key, sound)
                bar = crowd.bar(now, pose) / intensity  # asked at each hit, to forget the ended
                options: Options = {"gain": intensity}
                if may_skip and (at := point or self._sources.read(body, row)):
                    options["position"] = at = stage.space.to_engine(at)
                    distance = math.dist(at, pose[0])
                    if why := self._why_unheard(body, row, distance, crowd.bounds, bar):
                        voices.append(voice := self._launcher.skip(crowd.name, options, why))
                        voice.entity = body
                        if stage.space.units_assumed:
                            self._sources.check_units(voice, at)
                        continue
                source = Source(body, point is None, point, True, partial(_felt, pair), True)
                voices.append(voice := self._start(source, row[AudioMaterial], sound, options))
                crowd.add(voice.id, now)
            except Exception as error:
                stage.faults.report(body, AudioMaterial, error)
        return voices

    def _gather(self, key: object, sound: Sound) -> Crowd:
        crowd = self._crowds[key] = Crowd(self.stage.engine, self._ways, sound)
        return crowd

    def _may_be_felt(self, pair: _Pair) -> bool:
        """Returns True for a hit that is felt, or is the player's own and may be by the tick."""
        listener, contacts = self.stage.listener, self._sources.contacts
        hands = listener.row.get(Hands)
        if listener.entity in pair or (hands and (hands.left in pair or hands.right in pair)):
            return True
        return _felt(pair, contacts, None) is not None

    def _why_unheard(
        self, body: int, row: Row, distance: float, bounds: Bounds, bar: float
    ) -> str | None:
        """Returns why a hit is not worth starting, going by the most that it could be heard."""
        gain, near, far, rolloff, _, _ = bounds
        if distance > _MARGIN * far:
            return OUT_OF_EARSHOT
        if not bar:
            return None
        left = (near / distance) ** rolloff if distance > near else 1
        if self._ways.in_use:
            through, for_a_metre = self._ways.best_case(body, row)
            left *= through
            if rolloff >= 1 and near * for_a_metre < left:  # its way is longer than the line
                left = near * for_a_metre
        if not gain * left < bar:
            return None
        return _HUSHED if bar == math.inf else _CROWDED_OUT

    def _start(
        self, source: Source, material: AudioMaterial, sound: Sound, options: Options
    ) -> Voice:
        detune = 1 + self._settings.variation * (2 * self._launcher.random.random() - 1)
        options["rate"] = impact_rate(material.mass, self._settings.reference_mass, detune)
        if self.stage.engine.banks:
            options["parameters"] = {"mass": material.mass, "intensity": options["gain"]}
        voice = self._sources.start_one_shot(source, sound, options)
        if self._ways.rooms.in_use or self._shared.occlusion is not None:
            self._ways.start(source)
        return voice

    def _sweep(self, now: float) -> None:
        """Forgets what has cooled, dispersed or ended."""
        cooled, revision = now - self._settings.cooldown, self.stage.engine.sounds.revision
        self._recent = {pair: hit for pair, hit in self._recent.items() if hit[0] > cooled}
        crowds = self._crowds.items() if revision == self._names_revision else ()
        self._crowds = {key: crowd for key, crowd in crowds if crowd.last > now - _DISPERSED}
        self._sweep_at, self._names_revision = now + _SWEEP, revision
        self._sources.tidy()  # for a game that never ticks

    def _admit(self, pair: _Pair, intensity: float, point: Point | None, now: float) -> bool:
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


def _felt(pair: _Pair, contacts: Contacts, _: int | None) -> Touch:
    touched = contacts.touched and (contacts.reaches(pair[0]) or contacts.reaches(pair[1]))
    return "physics" if touched else None
