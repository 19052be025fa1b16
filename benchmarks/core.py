"""The core and the streams against the first release.

The workloads run under both versions, so they use only what both have.
"""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import mixing, release
from benchmarks import workloads as work
from benchmarks.rows import Row
from ssaudio import Engine

CROWD, STREAMS = 40_000, 200
_AS_FAST = 0.95  # allows for noise between runs
NO_SLOWER = {
    "voices in mono": {"channels": 1},
    "voices in 7.1": {"channels": 8},
    "voices that are grabbed": {"touch": "grab"},
    "hazards in a vacuum": {"hazard": True},
}


def _voices(**options: object) -> float:
    """Seconds for each voice and frame."""
    return mixing.crowd(**options) / 1e9


def mix_second() -> float:
    return 1 / mixing.mix(256)


def crowd_tick() -> float:
    """Seconds for a tick in which each of the crowd moves."""
    return mixing.virtual_voices(CROWD) * work.MOVE_EVERY / work.SAMPLE_RATE


def slowest_crowd_block() -> float:
    """Seconds for the slowest of 96 blocks of 128 frames, each at its best of five rounds."""
    engine, ids, places = mixing.start_crowd(CROWD)
    times = np.empty((6, 96))
    for turn in times:
        for block in range(len(turn)):
            if block % 6 == 0:
                engine.move(ids, places[block // 6 % 2])
            turn[block] = mixing.best_time(lambda: engine.render(128), 1)
    return float(times[1:].min(axis=0).max())


def _far_streams(engine: Engine, files: list[Path]) -> None:
    for i in range(STREAMS):
        engine.play(files[i % len(files)], stream=True, loop=True, position=(500 + i, 0, 0))


def stream_start(files: list[Path]) -> float:
    """Seconds to start the streams and render their first tick."""
    with Engine() as engine:
        engine.play(files[0].with_name("first.ogg"), stream=True).stop()  # imports the decoder
        begin = time.process_time()
        _far_streams(engine, files)
        engine.render(work.MOVE_EVERY)
        return time.process_time() - begin


def stream_load(files: list[Path]) -> float:
    """Seconds of CPU time for each second of the streams, decoding included."""
    with Engine() as engine:
        _far_streams(engine, files)
        engine.render(work.SAMPLE_RATE)
        begin = time.process_time()
        for _ in range(3 * work.SAMPLE_RATE // work.MOVE_EVERY):
            engine.render(work.MOVE_EVERY)
        return (time.process_time() - begin) / 3


def _stream_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        first, noise = Path(folder, "first.ogg"), "anoisesrc=c=pink:a=0.2:r=44100:d=60"
        subprocess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", noise, "-ac", "2", first], check=True
        )
        files = [Path(shutil.copy(first, Path(folder, f"{i}.ogg"))) for i in range(STREAMS)]
        name = "Starting 200 streams out of earshot"
        yield release.faster(f"{name}, of one file", partial(stream_start, files[:1]), 10)
        yield release.faster(f"{name}, each of its own file", partial(stream_start, files), 1)
        yield release.faster("Each second of those", partial(stream_load, files), 10)


def rows() -> Iterator[Row]:
    for rate in (1.5, 2, 3, 4):
        name = f"256 moving voices at rate {rate}"
        yield release.faster(name, partial(_voices, rate=rate), 1.5, "ns")
    name = "256 moving voices from 96 kHz files"
    yield release.faster(name, partial(_voices, file_rate=96_000, rate=1), 3, "ns")
    for name, options in NO_SLOWER.items():
        yield release.faster(f"256 moving {name}", partial(_voices, **options), _AS_FAST, "ns")
    yield release.faster(
        "A second of the default mix with music and 256 voices", mix_second, _AS_FAST
    )
    yield release.faster("A tick of 40,000 moving voices, 256 of them mixed", crowd_tick, 3)
    yield release.faster("Their slowest block of 128 frames", slowest_crowd_block, 1)
    yield from _stream_rows()
