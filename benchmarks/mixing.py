"""ssaudio on the workloads that the peers are timed on, through the Python API."""

import time
from collections.abc import Callable
from itertools import count as count_from

import numpy as np

from benchmarks import workloads as work
from ssaudio import Clip, Engine, Mix


def best_time(run: Callable[[], object], rounds: int) -> float:
    """The CPU seconds of the fastest round. The others were disturbed by something else."""
    times = []
    for _ in range(rounds):
        begin = time.thread_time()
        run()
        times.append(time.thread_time() - begin)
    return min(times)


def start_voices(
    engine: Engine, count: int, *, on_buses: bool = False, **options: object
) -> Callable[[int], None]:
    """Gives a function that renders so many frames, moving every voice at each tick."""
    clips = [Clip.from_array(samples, work.CLIP_RATE) for samples in work.clips()]
    voices = work.voices(count)
    ids = np.empty(count, np.uint64)
    for i in range(count):
        ids[i] = engine.play(
            clips[i % work.CLIP_COUNT],
            bus=work.bus_of(i) if on_buses else None,
            loop=True,
            rate=voices.rates[i],
            start=voices.starts[i] / work.CLIP_RATE,
            position=voices.poses[0, i],
            **options,
        ).id
    moves = count_from()

    def render(frames: int) -> None:
        for _ in range(frames // work.MOVE_EVERY):
            if count:
                engine.move(ids, voices.poses[next(moves) % work.POSE_COUNT])
            engine.render(work.MOVE_EVERY)

    return render


def voices(count: int = work.VOICE_COUNT, instruction_set: str | None = None) -> float:
    """ns for each voice and frame."""
    engine = Engine(max_voices=count, mix=Mix.flat(), instruction_set=instruction_set)
    render, frames = start_voices(engine, count), work.VOICE_ROUND_FRAMES
    seconds = best_time(lambda: render(frames), work.VOICE_ROUNDS)
    assert engine.stats.mixed == count
    return seconds / frames / count * 1e9


def _whole_mix(count: int, instruction_set: str | None) -> tuple[Engine, Callable[[int], None]]:
    engine = Engine(max_voices=count + 1, instruction_set=instruction_set)
    engine.music.play(Clip.from_array(work.music(), work.SAMPLE_RATE))
    return engine, start_voices(engine, count, on_buses=True)


def mix(count: int, instruction_set: str | None = None) -> float:
    """Times real time. Unlike the peers' voices, these move."""
    _, render = _whole_mix(count, instruction_set)
    frames = work.MIX_ROUND_FRAMES // work.MOVE_EVERY * work.MOVE_EVERY
    return frames / work.SAMPLE_RATE / best_time(lambda: render(frames), work.MIX_ROUNDS)


def slowest_block(count: int = 256, runs: int = 15) -> float:
    """The slowest of 1,000 blocks of 256 frames over the median, each at its best over the runs."""
    times = np.empty((runs, 1000))
    for run in times:
        engine, render = _whole_mix(count, None)
        render(work.SAMPLE_RATE)  # making the clips has emptied the caches
        for block in range(len(run)):
            begin = time.perf_counter()
            engine.render(256)
            run[block] = time.perf_counter() - begin
    best = times.min(axis=0)
    return float(best.max() / np.median(best))


def silence() -> float:
    """What an engine costs once its tails have died, as a share of its cost with music."""
    engine, _ = _whole_mix(0, None)
    with_music = best_time(lambda: engine.render(work.SAMPLE_RATE), 10)
    engine.music.stop()
    engine.render(3 * work.SAMPLE_RATE)
    return best_time(lambda: engine.render(work.SAMPLE_RATE), 10) / with_music


def play(**options: object) -> float:
    """µs for `engine.play` of a loaded clip."""
    engine, clip = Engine(), Clip.from_array(work.clips()[0, :64], work.CLIP_RATE)
    times = []
    for _ in range(50):
        times.append(best_time(lambda: [engine.play(clip, **options) for _ in range(200)], 1))
        engine.render(256)
    return min(times) / 200 * 1e6


def new_engine() -> float:
    """ms for `Engine()`, at the median."""
    return float(np.median([best_time(Engine, 1) for _ in range(21)])) * 1e3
