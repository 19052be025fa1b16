"""ssaudio on the workloads that the peers are timed on, through the Python API."""

import tempfile
import time
from collections.abc import Callable
from itertools import count as count_from
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import workloads as work
from ssaudio import Clip, Engine, Mix
from ssaudio.wav import write_wav


def best_time(run: Callable[[], object], rounds: int) -> float:
    """The CPU seconds of the fastest round. The others were disturbed by something else."""
    times = []
    for _ in range(rounds):
        begin = time.thread_time()
        run()
        times.append(time.thread_time() - begin)
    return min(times)


def in_turns(*measures: Callable[[], float], rounds: int = 3) -> list[float]:
    """Returns the best of each. Taking turns gives each the same chance at a quiet moment."""
    turns = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(costs) for costs in zip(*turns, strict=True)]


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


def crowd(
    count: int = 256,
    channels: int = 2,
    clip_channels: int = 1,
    file_rate: int = work.CLIP_RATE,
    frames: int = work.CLIP_FRAMES,
    sweep: bool = False,
    instruction_set: str | None = None,
    **options: Any,
) -> float:
    """ns for each voice, source channel and frame, with every voice moving at each tick."""
    engine = Engine(channels=channels, mix=Mix.flat(), instruction_set=instruction_set)
    poses = work.voices(count).poses
    engine.pressure, engine.resynthesizer = not options.get("hazard"), 3
    with tempfile.TemporaryDirectory() as folder, engine:
        files = [Path(folder, f"{i}.wav") for i in range(work.CLIP_COUNT)]
        for file in files:
            write_wav(file, work.noise(frames, clip_channels), file_rate)
        options = {"rate": (0.8, 1.25), "loop": True} | options
        voices = [
            engine.play(
                file, position=place, start=work.RNG.random() * frames / file_rate, **options
            )
            for file, place in zip(files * count, poses[0], strict=False)
        ]
        ids = np.array([voice.id for voice in voices], np.uint64)

        def ticks() -> None:
            for tick in range(64):
                engine.move(ids, poses[tick % work.POSE_COUNT])
                if sweep:
                    engine.warp = abs(tick / 32 - 1)
                engine.render(work.MOVE_EVERY)

        return best_time(ticks, 5) / (64 * work.MOVE_EVERY * count * clip_channels) * 1e9


def start_crowd(count: int) -> tuple[Engine, np.ndarray, np.ndarray]:
    """Gives an engine that mixes 256 of so many voices, their ids, and two places for each."""
    engine, clip = Engine(), Clip.from_array(work.noise(work.CLIP_FRAMES), work.CLIP_RATE)
    places = work.RNG.uniform(-50, 50, (2, count, 3)).astype(np.float32)
    ids = np.array([engine.play(clip, loop=True, position=at).id for at in places[0]], np.uint64)
    return engine, ids, places


def virtual_voices(count: int) -> float:
    """The share of real time that so many moving voices take, with 256 of them mixed."""
    engine, ids, places = start_crowd(count)

    def two_ticks() -> None:
        for pose in places:
            engine.move(ids, pose)
            engine.render(work.MOVE_EVERY)

    seconds = best_time(lambda: [two_ticks() for _ in range(7)], 5)
    return seconds / (14 * work.MOVE_EVERY / work.SAMPLE_RATE)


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
