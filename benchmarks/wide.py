"""Inputs that nothing was tuned for. Run with `python -m benchmarks.wide`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import ecs
from benchmarks import workloads as work
from benchmarks.mixing import best_time, crowd, virtual_voices
from ssaudio import Clip, Engine, Mix, load
from ssaudio.wav import write_wav

CASES: dict[str, dict[str, Any]] = {
    "mono, 44.1 kHz, rates 0.8 to 1.25 (the tuned path)": {},
    "at the engine's own rate": {"file_rate": 48_000, "rate": 1},
    "stereo clips": {"clip_channels": 2},
    "loops of 16 frames": {"frames": 16},
    "loops of 300 frames": {"frames": 300},
    "rate 1/16": {"rate": 1 / 16},
    "rate 1.5": {"rate": 1.5},
    "rate 2": {"rate": 2},
    "rate 4": {"rate": 4},
    "rate 8": {"rate": 8},
    "96 kHz files": {"file_rate": 96_000, "rate": 1},
    "mono output": {"channels": 1},
    "7.1 output": {"channels": 8},
    "doppler": {"doppler": 1},
    "fading": {"fade": 1000},
    "music under a sweeping warp": {"bus": "music", "sweep": True},
    "a low-pass each": {"cutoff": 2500},
    "hazards in a vacuum": {"hazard": True},
    "grabbed": {"touch": "grab"},
    "streams, decoding included": {"stream": True, "count": 32},
}


def effect(true_peak_db: float | None = None, **settings: Any) -> float:
    """ns for each stereo frame that these settings add to a bus."""

    def cost(true_peak_db: float | None, settings: dict[str, Any]) -> float:
        mix = Mix.flat()
        mix.true_peak_db = true_peak_db
        engine = Engine(mix=mix)
        engine.buses["game"].set(**settings)
        engine.play(Clip.from_array(work.noise(work.CLIP_FRAMES), 48_000), loop=True)
        return best_time(lambda: engine.render(work.SAMPLE_RATE), 10) / work.SAMPLE_RATE

    return (cost(true_peak_db, settings) - cost(None, {})) * 1e9


def glitch(hazards: int) -> float:
    """ns for each frame: the cost of so many hazards with the glitch, less the cost without."""

    def cost(severity: float) -> float:
        engine, clip = Engine(mix=Mix.flat()), Clip.from_array(work.noise(work.CLIP_FRAMES), 48_000)
        engine.pressure, engine.resynthesizer = 0, 1
        engine.buses["resynth"].set(glitch=severity)
        for place in work.voices(hazards).poses[0]:
            engine.play(clip, loop=True, position=place / 2, hazard=True)
        return best_time(lambda: engine.render(2 * work.SAMPLE_RATE), 20) / (2 * work.SAMPLE_RATE)

    return (cost(1) - cost(0)) * 1e9


def load_files(count: int = 1000) -> float:
    """ms to load so many half-second WAV files."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{i}.wav") for i in range(count)]
        for file in files:
            write_wav(file, work.noise(work.CLIP_RATE // 2), work.CLIP_RATE)
        return best_time(lambda: [load(file) for file in files], 3) * 1e3


def import_time(statement: str) -> float:
    """ms for a new Python to run `statement`, less the time for one to do nothing."""

    cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as an installed package is

    def seconds(code: str) -> float:
        begin = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, env=cached)
        return time.perf_counter() - begin

    return (min(map(seconds, [statement] * 7)) - min(map(seconds, ["pass"] * 7))) * 1e3


OTHERS: dict[str, tuple[Callable[[], float], str]] = {
    "the glitch, for 1 hazard": (lambda: glitch(1), "ns a frame"),
    "the glitch, for 100 hazards": (lambda: glitch(100), "ns a frame"),
    "a high-pass, or a band of EQ, on a bus": (lambda: effect(highpass=300), "ns a frame"),
    "distortion on a bus": (lambda: effect(drive=0.5), "ns a frame"),
    "an echo on a bus": (lambda: effect(echo_mix=0.5), "ns a frame"),
    "the true-peak limit": (lambda: effect(true_peak_db=-1), "ns a frame"),
    "10,000 moving voices, 256 mixed": (lambda: 100 * virtual_voices(10_000), "% of a core"),
    "65,536 moving voices, 256 mixed": (lambda: 100 * virtual_voices(65_536), "% of a core"),
    "a tick along 10,000 Parts, with a bullet coming and going": (
        lambda: ecs.ship_tick(churn=True) * 1e3,
        "ms",
    ),
    "loading 1,000 half-second WAV files": (load_files, "ms"),
    "`import numpy`": (lambda: import_time("import numpy"), "ms"),
    "`import ssaudio.ecs`, numpy included": (lambda: import_time("import ssaudio.ecs"), "ms"),
}


def main() -> None:
    print("| 256 moving voices | ns for each voice, channel and frame | Against the tuned path |")
    print("|---|--:|--:|")
    tuned = 0.0
    for name, options in CASES.items():
        cost = crowd(**options)
        tuned = tuned or cost
        print(f"| {name} | {cost:.2f} | {cost / tuned:.1f}x |", flush=True)
    print("\n| Other work | Cost |\n|---|--:|")
    for name, (measure, unit) in OTHERS.items():
        print(f"| {name} | {measure():.1f} {unit} |", flush=True)


if __name__ == "__main__":
    main()
