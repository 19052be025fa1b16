"""What a sound bank costs, in seconds. Run `python -m benchmarks.bank` to print each."""

import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import esper
import numpy as np

import ssaudio
from benchmarks.ecs import Position, _game, _ticks, _typical
from ssaudio import ecs
from ssaudio.wav import write_wav

_SOUND = """
[sounds.sound_{n}]
files = ["sfx/sound_{n}_*.wav"]
gain_db = [-3, 0]
pitch = [-1, 1]
max_instances = 200
curves = [
    {{ parameter = "throttle", target = "rate", points = [[0, 0.8], [0.5, 1], [1, 1.4]] }},
    {{ parameter = "load", target = "gain_db", points = [[0, -12], [1, 0]] }},
]
"""


def open_time(sounds: int = 1000, preload: bool = False) -> float:
    """Each sound has a pattern that matches two files, and two curves. The best of three."""

    def once(path: Path) -> float:
        with ssaudio.Engine() as engine:
            start = time.perf_counter()
            engine.load_bank(path, preload=preload)
            return time.perf_counter() - start

    with _bank(sounds) as path:
        return min(once(path) for _ in range(3))


def first_play(sounds: int = 1000) -> float:
    """The slowest first play of any sound in a preloaded bank. Each is its best of three."""

    def plays(path: Path) -> list[float]:
        times = []
        with ssaudio.Engine() as engine:
            for name in engine.load_bank(path, preload=True).sounds:
                start = time.perf_counter()
                engine.play(name)
                times.append(time.perf_counter() - start)
        return times

    with _bank(sounds) as path:
        return max(map(min, zip(plays(path), plays(path), plays(path), strict=True)))


def parameter_cost(emitters: int = 100) -> float:
    """What two moving parameters on each emitter add to a tick. Each has a sound of its own."""

    def tick(path: Path, moving: bool) -> float:
        with _game(position=Position) as engine:
            engine.load_bank(path, preload=True)
            esper.create_entity(Position(0, 0), ecs.Listener())
            crowd = [ecs.Parameters() for _ in range(emitters)]
            for n, own in enumerate(crowd):
                entity = esper.create_entity(Position(n, 1), ecs.Emitter(f"sound_{n}"))
                if moving:
                    esper.add_component(entity, own)

            def play() -> None:
                for n, own in enumerate(crowd):
                    angle = n + 10 * engine.time
                    own.update(throttle=math.sin(angle) ** 2, load=math.cos(angle) ** 2)

            return _typical(_ticks(play, engine))

    with _bank(emitters) as path:
        return min(tick(path, True) for _ in range(3)) - min(tick(path, False) for _ in range(3))


def reload_time(voices: int, sounds: int = 10) -> float:
    """One sound of the bank is edited. It has 10 voices, and the others share `voices` more."""
    with _bank(sounds) as path, ssaudio.Engine() as engine:
        bank, text, times = engine.load_bank(path, preload=True), path.read_text("utf-8"), []
        for n in range(10 + voices):
            engine.play(f"sound_{0 if n < 10 else 1 + n % (sounds - 1)}", loop=True)
        for edit in range(20):
            path.write_text(text.replace("[-3, 0]", f"[-{4 + edit}, 0]", 1), "utf-8")
            start = time.perf_counter()
            bank.reload()
            times.append(time.perf_counter() - start)
            engine.render(128)
        return min(times)


@contextmanager
def _bank(sounds: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sfx").mkdir()
        write_wav(folder / "take.wav", 0.01 * np.sin(np.arange(12000) * (math.tau / 480)), 48000)
        take = (folder / "take.wav").read_bytes()
        for n in range(2 * sounds):
            (folder / "sfx" / f"sound_{n // 2}_{n % 2}.wav").write_bytes(take)
        path = folder / "bank.toml"
        path.write_text("".join(_SOUND.format(n=n) for n in range(sounds)), encoding="utf-8")
        yield path


if __name__ == "__main__":
    for name, seconds in {
        "opening 1,000 sounds": open_time(),
        "  and preloading their 2,000 files": open_time(preload=True),
        "  the slowest first play after that": first_play(),
        "opening 10,000 sounds": open_time(10_000),
        "reloading 10 sounds, one edited": reload_time(0),
        "  beside 10,000 other voices": reload_time(10_000),
        "two parameters on 100 emitters": parameter_cost(),
        "two parameters on 1,000 emitters": parameter_cost(1000),
    }.items():
        print(f"{name:36}{seconds * 1e3:10,.3f} ms")
