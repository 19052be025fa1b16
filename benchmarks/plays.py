"""What it costs to start sounds through the ECS, against the first release."""

import gc
import itertools
import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import esper

from benchmarks.ecs import _game
from benchmarks.release import faster
from benchmarks.rows import Row
from benchmarks.workloads import noise
from ssaudio import Clip, ecs, synth

_BANK = """
[sounds.blast]
pitch = [-1, 1]
layers = [{ synth = "explosion" }, { synth = "stamp", gain_db = [-6, -3] }]
"""


def collisions(
    away: float = 0, materials: bool = True, count: int = 1000, sounds: int = 1
) -> float:
    """So many pairs of bodies collide, within 40 m of a point that is `away` from the listener.

    It times the calls, and what they add to the ticks until their sounds have ended.
    """
    draw, clang = random.Random(0), synth.stamp()
    others = [Clip.from_array(noise(clang.frames), clang.sample_rate) for _ in range(sounds - 1)]
    clangs = itertools.cycle([clang, *others])
    with _game() as engine:
        audio = ecs.install(engine, units_per_meter=1)
        esper.create_entity(ecs.Position(), ecs.Listener())

        def body() -> int:
            at = ecs.Position(away + draw.uniform(-28, 28), draw.uniform(-28, 28))
            material = ecs.AudioMaterial(next(clangs), mass=draw.uniform(1, 50))
            return esper.create_entity(at, *[material] * materials)

        hits = [(body(), body(), draw.uniform(0.1, 1)) for _ in range(count)]
        spent = []
        for _ in range(8):
            gc.collect()
            start = time.thread_time()
            for hit in hits:
                audio.collide(*hit)
            esper.process()
            paused = time.thread_time()
            engine.render(2 * clang.frames + 4800)  # the slowest of them lasts twice as long
            start += time.thread_time() - paused
            esper.process()
            spent.append(time.thread_time() - start)
        return min(spent)


def bank_play(count: int = 200) -> float:
    """One `audio.play` of a two-layer sound on an entity."""
    with tempfile.TemporaryDirectory() as folder, _game() as engine:
        Path(folder, "bank.toml").write_text(_BANK, encoding="utf-8")
        engine.load_bank(Path(folder, "bank.toml"), preload=True)
        audio = ecs.install(engine, units_per_meter=1)
        esper.create_entity(ecs.Position(), ecs.Listener())
        entities = [esper.create_entity(ecs.Position(n % 40, n % 7)) for n in range(count)]
        spent = []
        for _ in range(15):
            esper.process()
            gc.collect()
            start = time.thread_time()
            for entity in entities:
                audio.play("blast", entity)
            spent.append((time.thread_time() - start) / count)
            engine.buses["game"].stop()
            engine.render(2400)
        return min(spent)


def rows() -> Iterator[Row]:
    yield faster("1,000 collisions in a tick, all in earshot", collisions, 3)
    yield faster(
        "The same, of ten sounds, so that few are left out", partial(collisions, sounds=10), 1
    )
    yield faster("Ten times as many, of one sound", partial(collisions, count=10_000), 3)
    yield faster("1,000 out of earshot", partial(collisions, away=500), 5)
    yield faster("1,000 with no material", partial(collisions, materials=False), 5)
    yield faster("A two-layer bank sound played on an entity", bank_play, 3, "µs")
