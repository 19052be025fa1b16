"""One whole game: a salvage crew's walk through a ship. Run `python -m benchmarks.game`.

It is heard on headphones, at 60 frames a second. The ship has 48 rooms that ring, 96 doors, 2,000
Parts and 300 emitters. In each frame 50 pairs of Parts collide, anywhere on board, and the music is
four streamed stems. Every sound is a bank's.
"""

import gc
import itertools
import math
import random
import statistics
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import esper
import numpy as np
import soundfile

from benchmarks.ecs import _ROOM, _game
from ssaudio import ecs, synth

_FRAME, _FRAMES = 800, 900  # samples in a frame, and frames in a game
_ACROSS, _ALONG = 8, 6  # rooms
_MACHINES, _PARTS_PER_MACHINE, _DEBRIS, _DRONES, _COLLISIONS = 180, 10, 200, 120, 50
_BANK = """
[sounds]
pump = { synth = "fuel_rush", loop = true, start = "random", max_distance = 30 }
panel = { synth = "sparks", loop = true, gain_db = -12, max_distance = 15 }
core.layers = [{ synth = "reactor" }, { synth = "flame", gain_db = -9 }]

[sounds.drone]
synth = "engine_hum"
loop = true
max_distance = 40
curves = [{ parameter = "throttle", target = "rate", points = [[0, 0.8], [1, 1.25]] }]

[sounds.plate]
max_instances = 16
max_distance = 40
pitch = [-1, 1]
layers = [
    { synth = "sheet_metal_impact" },
    { synth = "stamp", curves = [{ parameter = "intensity", target = "gain", points = [[0, 0], [1, 1]] }] },
]

[sounds.crate]
synth = ["stamp", "terminal_impact"]
max_instances = 16
max_distance = 40
gain_db = [-3, 0]

[sounds.score]
tempo = 120
layers = [
    { files = "stem_0.ogg" },
    { files = "stem_1.ogg" },
    { files = "stem_2.ogg", curves = [{ parameter = "danger", target = "gain", points = [[0, 0.2], [1, 1]] }] },
    { files = "stem_3.ogg", curves = [{ parameter = "danger", target = "gain", points = [[0, 1], [1, 0.2]] }] },
]
"""  # noqa: E501


class Costs(NamedTuple):
    """The CPU time that the game's audio takes."""

    frame: float  # the median seconds of the game's thread
    slow_frame: float  # their 99th percentile
    mixing: float  # the share of a core, with the stems' decoding


class _Mover(NamedTuple):
    at: ecs.Position
    inside: ecs.Inside
    east: float
    south: float


class _Ship:
    """Builds the world, and plays the game's own part of each frame."""

    def __init__(self) -> None:
        self._draw = draw = random.Random(0)
        self._movers: list[_Mover] = []
        self._build_rooms()
        self._in_room: dict[int | None, list[int]] = {room: [] for room in self._rooms.values()}
        self._joints: list[int] = []
        for _ in range(_MACHINES):
            self._build_machine()
        self._debris = {self._part(None, *(place := self._move())): place for _ in range(_DEBRIS)}
        self._throttles = [ecs.Parameters() for _ in range(_DRONES)]
        for throttle in self._throttles:
            esper.create_entity(*self._move(), ecs.Emitter("drone"), throttle)
        self._at, inside = ecs.Position(1.5 * _ROOM, 2.5 * _ROOM), ecs.Inside(None)
        self._movers.append(_Mover(self._at, inside, 2.5, 0))
        self._ears, self._hands = ecs.Listener(), ecs.Hands()
        self._inside = inside
        esper.create_entity(self._at, inside, self._ears, self._hands, ecs.Proximity())
        esper.create_entity(ecs.Environment(pressure=0), ecs.MusicTrack("score"))
        draw.shuffle(self._joints)

    def play(self, frame: int) -> list[tuple[int, int, float, tuple[float, float]]]:
        """Moves everything on by a frame, and returns its collisions."""
        draw = self._draw
        for at, inside, east, south in self._movers:
            at.x, at.y = (
                (at.x + east / 60) % (_ACROSS * _ROOM),
                (at.y + south / 60) % (_ALONG * _ROOM),
            )
            if (room := self._room_at(at)) != inside.compartment:
                inside.compartment = room
        self._ears.forward = math.cos(math.sin(frame / 40)), math.sin(math.sin(frame / 40))
        for x, door in self._doors_ahead:  # each slides open as the player comes near
            if door.open != (share := min(max(4 - abs(x - self._at.x), 0) / 2, 1)):
                door.open = share
        for n, throttle in enumerate(self._throttles[frame % 4 :: 4]):
            throttle["throttle"] = math.sin(n + frame / 60) ** 2
        self._leaking.pressure = 1 - frame / _FRAMES
        if frame % 30 == 0:
            esper.delete_entity(self._joints.pop())
            self._hands.left = draw.choice([None, *self._in_room[self._inside.compartment][:1]])
        return [
            (part, draw.choice(others), draw.uniform(0.05, 1), (at.x, at.y))
            for part, (at, inside) in draw.sample(list(self._debris.items()), 2 * _COLLISIONS)
            if (others := self._in_room[inside.compartment])
        ][:_COLLISIONS]

    def _build_rooms(self) -> None:
        cells = itertools.product(range(_ACROSS), range(_ALONG))
        airs = {cell: ecs.Compartment(decay=self._draw.uniform(0.5, 3)) for cell in cells}
        self._rooms = rooms = {cell: esper.create_entity(air) for cell, air in airs.items()}
        self._leaking, self._doors_ahead = airs[3, 3], []
        for ((i, j), room), (di, dj) in itertools.product(rooms.items(), [(1, 0), (0, 1)]):
            beyond = rooms.get((i + di, j + dj))
            door = ecs.Door(room, beyond, beyond is not None and self._draw.random() > 1 / 3)
            at = ecs.Position((i + 0.5 + di / 2) * _ROOM, (j + 0.5 + dj / 2) * _ROOM)
            esper.create_entity(at, door)
            if j == 2 and di:
                self._doors_ahead.append((at.x, door))

    def _build_machine(self) -> None:
        """Adds a Group that sounds, of Parts that are joined in a row."""
        draw, at = self._draw, self._somewhere()
        sound = draw.choice(["pump", "panel", "core"])
        group, room = esper.create_entity(ecs.Emitter(sound)), self._room_at(at)
        parts = [
            self._part(group, ecs.Position(at.x + n / 10, at.y, n / 5), ecs.Inside(room))
            for n in range(_PARTS_PER_MACHINE)
        ]
        self._in_room[room] += parts
        self._joints += [esper.create_entity(ecs.Joint(*two)) for two in itertools.pairwise(parts)]

    def _part(self, group: int | None, *place: object) -> int:
        tag, mass = self._draw.choice(["plate", "crate"]), self._draw.uniform(3, 30)
        return esper.create_entity(*place, ecs.Part(group, 0.3), ecs.AudioMaterial(tag, mass=mass))

    def _move(self) -> tuple[ecs.Position, ecs.Inside]:
        speeds = self._draw.uniform(-1, 1), self._draw.uniform(-1, 1)
        self._movers.append(mover := _Mover(self._somewhere(), ecs.Inside(None), *speeds))
        return mover.at, mover.inside

    def _somewhere(self) -> ecs.Position:
        return ecs.Position(*(self._draw.uniform(0, n * _ROOM) for n in (_ACROSS, _ALONG)))

    def _room_at(self, at: ecs.Position) -> int:
        return self._rooms[int(at.x // _ROOM), int(at.y // _ROOM)]


def costs(batched: bool = True, games: int = 3, collide: bool = True) -> Costs:
    """Plays the same game several times, and counts each frame at its best.

    If `batched`, the game reports its collisions and ticks within one `engine.batch()`.
    """
    with tempfile.TemporaryDirectory() as name:
        for n, stem in enumerate(synth.stems().values()):
            with soundfile.SoundFile(
                f"{name}/stem_{n}.ogg", "w", stem.sample_rate, stem.channels
            ) as file:
                for block in np.array_split(stem.samples, 100):  # Vorbis cannot take it whole
                    file.write(block)
        bank = Path(name) / "bank.toml"
        bank.write_text(_BANK, encoding="utf-8")
        frames, mixing = np.min([_play(bank, batched, collide) for _ in range(games)], axis=0)
    seconds = _FRAMES * _FRAME / synth.SAMPLE_RATE
    return Costs(statistics.median(frames), np.percentile(frames, 99), mixing.sum() / seconds)


def _play(bank: Path, batched: bool, collide: bool) -> tuple[list[float], list[float]]:
    """Returns the audio's time in each frame: on the game's thread, and then for mixing."""
    with _game() as engine:
        engine.load_bank(bank, preload=True)
        engine.headphones = True
        audio, ship = ecs.install(engine, units_per_meter=1), _Ship()
        ship.play(0)
        esper.process()
        engine.render(_FRAME)
        gc.collect()
        frames, mixing = [], []
        for frame in range(_FRAMES):
            collisions = ship.play(frame)
            start = time.thread_time()
            with engine.batch() if batched else nullcontext():
                engine.set_parameter("danger", frame / _FRAMES)
                for collision in collisions if collide else ():
                    audio.collide(*collision)
                esper.process()
            ticked = time.thread_time()
            engine.render(_FRAME)
            frames.append(ticked - start)
            mixing.append(time.thread_time() - ticked)
        return frames, mixing


if __name__ == "__main__":
    for name, batched in ("in one batch", True), ("with no batch", False):
        frame, slow_frame, mixing = costs(batched)
        print(f"{name}: {frame * 1e3:.2f} ms, 99th {slow_frame * 1e3:.2f} ms, mixing {mixing:.1%}")
