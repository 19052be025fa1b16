"""The time of an ECS tick, in seconds. Run `python -m benchmarks.ecs` to print each.

Only the tick is timed: the game's own moves, and the rendering between ticks, are not.
"""

import gc
import itertools
import math
import os
import random
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import esper
import numpy as np

import ssaudio
from ssaudio import ecs

_SPREAD = 2000  # pixels
_PARTS_PER_GROUP = 10
_ROOM = 8  # metres


@dataclass
class Position:
    """A game's own, in pixels."""

    x: float
    y: float


def emitter_tick(count: int = 1000, churn: bool = False) -> float:
    """All emitters move. With `churn`, one comes and one goes every tick."""
    with _game(position=Position, units_per_meter=32) as engine:
        esper.create_entity(Position(0, 0), ecs.Listener())
        hum = _hum()
        play = _crowd(count, churn, lambda: ecs.Emitter(hum))
        return _typical(_ticks(play, engine))


def edit_tick(field: str = "gain", count: int = 1000) -> float:
    """Every emitter has a new value in one field. A new `direction` turns its cone."""
    with _game() as engine:
        esper.create_entity(ecs.Position(), ecs.Listener())
        hum, frames = _hum(), itertools.count()
        emitters = [ecs.Emitter(hum) for _ in range(count)]
        for x, emitter in enumerate(emitters):
            esper.create_entity(ecs.Position(x, 0), emitter)

        def edit() -> None:
            for n, emitter in enumerate(emitters, next(frames)):
                value = 0.75 + 0.25 * math.sin(n / 50)
                setattr(emitter, field, (value, 1 - value) if field == "direction" else value)

        return _typical(_ticks(edit, engine, 100))


def pygame_tick(count: int = 1000) -> float:
    """The peer: distance and pan in Python, then `Channel.set_volume`. Nothing comes or goes."""
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    @dataclass
    class Speaker:
        channel: pygame.mixer.Channel

    class Panner(esper.Processor):
        def process(self) -> None:
            listener_x = listener_y = 0.0
            for _, (at, speaker) in esper.get_components(Position, Speaker):
                dx, dy = at.x - listener_x, at.y - listener_y
                distance = max(math.hypot(dx, dy), 64.0)
                gain, pan = 32 / distance, dx / distance
                speaker.channel.set_volume(gain * (1 - pan), gain * (1 + pan))

    pygame.mixer.init()
    try:
        pygame.mixer.set_num_channels(count)
        channels = map(pygame.mixer.Channel, range(count))
        with _world():
            esper.add_processor(Panner())
            return _typical(_ticks(_crowd(count, False, lambda: Speaker(next(channels)))))
    finally:
        pygame.mixer.quit()


def idle_tick() -> float:
    """Only the four core components, unchanged."""
    with _game() as engine:
        esper.create_entity(ecs.WarpState(), ecs.BusVolumes())
        esper.create_entity(ecs.MusicTrack(_hum()), ecs.Environment())
        engine.render(1)
        return _typical(_ticks(lambda: None, count=5000))


def ship_tick(parts: int = 10_000, churn: bool = False) -> float:
    """The player moves along a ship, one hand on it, in a vacuum.

    With `churn`, a bullet comes and one goes every tick.
    """
    with _game() as engine:
        walk, _ = _ship(parts)
        bullets = [esper.create_entity()]

        def walk_and_shoot() -> None:
            walk()
            esper.delete_entity(bullets.pop())
            bullets.append(esper.create_entity(ecs.Position()))

        return _typical(_ticks(walk_and_shoot if churn else walk, engine, 100))


def ship_cut_tick(parts: int = 10_000) -> float:
    """The slowest tick of 20, each with a cut. Each tick's time is its best of three ships."""

    def cuts() -> list[float]:
        with _game() as engine:
            walk, joints = _ship(parts)
            order = random.Random(0).sample(joints, 19)
            order.append(joints[-1])  # the first leaves the most to search

            def walk_and_cut() -> None:
                walk()
                esper.delete_entity(order.pop())

            return _ticks(walk_and_cut, engine, len(order))

    return max(map(min, zip(cuts(), cuts(), cuts(), strict=True)))


def door_tick(across: int = 20, along: int = 10, doors: bool = True) -> list[float]:
    """Every tick of a walk through a grid of rooms, with two doors and five emitters to each.

    Every room rings, a third of the doors are shut, and one beside the listener's path swings. The
    emitters wander from room to room. Without `doors` there is no Door and no decay.
    """
    draw, hum = random.Random(0), _hum()
    with _game() as engine:
        rooms = {
            (i, j): esper.create_entity(ecs.Compartment(decay=1.5 if doors else None))
            for i in range(across)
            for j in range(along)
        }
        row, swinging = along // 2, ecs.Door(None, None)
        for (i, j), room in rooms.items() if doors else ():
            for di, dj in (1, 0), (0, 1):
                on_path = j == row and not dj
                door = ecs.Door(room, rooms.get((i + di, j + dj)), on_path or draw.random() > 1 / 3)
                at = (i + 0.5 + di / 2) * _ROOM, (j + 0.5 + dj / 2) * _ROOM
                esper.create_entity(ecs.Position(*at), door)
                swinging = door if (i, j, dj) == (across // 2, row, 1) else swinging

        movers: list[tuple[ecs.Position, ecs.Inside, float, float]] = []
        for _ in range(5 * len(rooms)):
            at = ecs.Position(draw.uniform(0, across * _ROOM), draw.uniform(0, along * _ROOM))
            movers.append((at, ecs.Inside(None), draw.uniform(-1, 1), draw.uniform(-1, 1)))
            esper.create_entity(*movers[-1][:2], ecs.Emitter(hum))
        at = ecs.Position((across // 2 - 0.5) * _ROOM, (row + 0.5) * _ROOM)
        movers.append((at, ecs.Inside(None), 1.6, 0))
        esper.create_entity(*movers[-1][:2], ecs.Listener())
        frames = itertools.count()

        def play() -> None:
            swinging.open = 0.5 + 0.5 * math.sin(next(frames) / 20)
            for at, inside, east, south in movers:
                at.x += east / 60
                at.y += south / 60
                room = rooms.get((int(at.x // _ROOM), int(at.y // _ROOM)))
                if room != inside.compartment:
                    inside.compartment = room

        play()
        return _ticks(play, engine, 600)


def leak_cost(emitters: int) -> float:
    """What it takes to pass on one compartment's new pressure. Each has 50 emitters."""
    with _game() as engine:
        airs, hum = [ecs.Compartment() for _ in range(emitters // 50)], _hum()
        for room in map(esper.create_entity, airs):
            for x in range(50):
                esper.create_entity(ecs.Position(x, 0), ecs.Inside(room), ecs.Emitter(hum))
        esper.create_entity(ecs.Position(), ecs.Listener())
        leaks = itertools.cycle([0, 0.001])

        def leak() -> None:
            if loss := next(leaks):
                airs[0].pressure -= loss

        ticks = _ticks(leak, engine, 600)
        return _typical([b - a for a, b in zip(ticks[::2], ticks[1::2], strict=True)])


def call_time(call: str, parts: int) -> float:
    """One "split", "explain" or "play" between ticks, on a ship whose every Part sounds."""
    with _game() as engine:
        audio, hum = ecs.install(engine, units_per_meter=1), _hum()
        line = [
            esper.create_entity(ecs.Position(x), ecs.Part(), ecs.Emitter(hum)) for x in range(parts)
        ]
        for two in itertools.pairwise(line):
            esper.create_entity(ecs.Joint(*two))
        esper.create_entity(ecs.Position(), ecs.Listener())
        esper.process()
        times = []
        for part in line[:: parts // 200]:
            pieces = [esper.create_entity(ecs.Position()) for _ in range(2)]
            if call == "play":
                esper.delete_entity(part)
            start = time.perf_counter()
            if call == "split":
                audio.split(part, pieces)
            elif call == "play":
                audio.play(hum, part)
            else:
                audio.explain(part)
            times.append(time.perf_counter() - start)
        return _typical(times)


def queue_time(tracks: int) -> float:
    """One of the last hundred calls of `music.queue`, of so many."""
    with ssaudio.Engine() as engine:
        hum = _hum()
        times = timeit.repeat(lambda: engine.music.queue(hum), number=1, repeat=tracks)
        return _typical(times[-100:])


def _ship(count: int) -> tuple[Callable[[], None], list[int]]:
    """A line of jointed Parts, all in Groups, with 100 emitters, a Reactor and an Ambience."""
    hum = _hum()
    groups = [esper.create_entity() for _ in range(count // _PARTS_PER_GROUP)]
    for group in groups[:: max(len(groups) // 100, 1)]:
        esper.add_component(group, ecs.Emitter(hum))
    parts = [
        esper.create_entity(ecs.Position(x, 0, 0), ecs.Part(groups[x // _PARTS_PER_GROUP], 0.5))
        for x in range(count)
    ]
    joints = [esper.create_entity(ecs.Joint(a, b)) for a, b in itertools.pairwise(parts)]
    esper.add_component(parts[0], ecs.Reactor())
    at, hands = ecs.Position(0, 0.5, 0), ecs.Hands()
    esper.create_entity(at, hands, ecs.Listener(), ecs.Proximity())
    esper.create_entity(ecs.Environment(pressure=0), ecs.Ambience(hum))

    def walk() -> None:
        at.x += 0.7
        hands.left = parts[int(at.x) % count]

    return walk, joints


def _crowd(count: int, churn: bool, sound: Callable[[], object]) -> Callable[[], None]:
    """Fills the world, and gives the game's part of a frame."""
    draw = random.Random(0)
    crowd: dict[int, Position] = {}

    def spawn() -> None:
        at = Position(draw.uniform(-_SPREAD, _SPREAD), draw.uniform(-_SPREAD, _SPREAD))
        crowd[esper.create_entity(at, sound())] = at

    def play() -> None:
        for at in crowd.values():
            at.x += 0.5
            at.y -= 0.25
        if churn:
            esper.delete_entity(oldest := next(iter(crowd)))
            del crowd[oldest]
            spawn()

    for _ in range(count):
        spawn()
    return play


def _ticks(
    play: Callable[[], None], engine: ssaudio.Engine | None = None, count: int = 300
) -> list[float]:
    esper.process()
    gc.collect()
    times = []
    for _ in range(count):
        play()
        start = time.perf_counter()
        esper.process()
        times.append(time.perf_counter() - start)
        if engine is not None:
            engine.render(128)
    return times


def _typical(times: list[float]) -> float:
    return statistics.median(times)


def _hum() -> ssaudio.Clip:
    return ssaudio.Clip.from_array(0.01 * np.sin(np.arange(48000) * (math.tau / 480)), 48000)


@contextmanager
def _world() -> Iterator[None]:
    before = esper.current_world
    esper.switch_world("benchmark")
    try:
        yield
    finally:
        esper.switch_world(before)
        esper.delete_world("benchmark")


@contextmanager
def _game(position: type = ecs.Position, units_per_meter: float = 1) -> Iterator[ssaudio.Engine]:
    with _world(), ssaudio.Engine() as engine:
        ecs.install(engine, position=position, units_per_meter=units_per_meter)
        yield engine


if __name__ == "__main__":
    for name, seconds in {
        "pygame-ce, 1,000 moving sources": pygame_tick(),
        "1,000 moving emitters": emitter_tick(),
        "  with one coming and going": emitter_tick(churn=True),
        "  each with a new gain": edit_tick(),
        "10,000 moving emitters": emitter_tick(10_000),
        "four core components, unchanged": idle_tick(),
        "a ship of 10,000 Parts": ship_tick(),
        "  with a bullet coming and going": ship_tick(churn=True),
        "  at a cut": ship_cut_tick(),
        "a ship of 100,000 Parts": ship_tick(100_000),
        "  at a cut ": ship_cut_tick(100_000),
        "200 compartments with no doors": _typical(door_tick(doors=False)),
        "  with 400 doors": _typical(door_tick()),
        "  ten times the ship": _typical(door_tick(50, 40)),
    }.items():
        print(f"{name:34}{seconds * 1e6:12,.1f} µs")
