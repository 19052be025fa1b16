"""The time of a call and of a tick from each host. Run `python -m benchmarks.hosts` to print each.

A call sets one position. A tick sets every position in one call and then commits or, in the world,
runs every system. The rendering between ticks is not timed. Each figure is a median.
"""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import ssaudio
from ssaudio import synth
from ssaudio.hosts import build

_ROOT = Path(__file__).parents[1]
_PROGRAMS = _ROOT / "benchmarks" / "host_programs"
_BUILD = _ROOT / "build" / "hosts"


Rounds = NDArray[np.float64]
"""A row for each round, as host_programs/timing.h describes."""


def python(count: int = 1000, rounds: int = 200) -> Rounds:
    engine, hum = ssaudio.Engine(), synth.tone()
    voices = [engine.play(hum, loop=True, position=(0, 0, 0)) for _ in range(count)]
    ids, times = np.array([voice.id for voice in voices], np.uint64), []
    for turn in range(rounds):
        rows = [(i % 40, turn % 2, i // 40 % 40) for i in range(count)]
        positions = np.array(rows, np.float32)
        begin = time.perf_counter()
        engine.move(ids, positions)
        tick = time.perf_counter() - begin
        engine.render(768)
        done = engine.stats.voices, voices[-1].position[1]
        begin = time.perf_counter()
        for voice, position in zip(voices, rows, strict=True):
            voice.position = position
        times.append(((time.perf_counter() - begin) / count, tick, *done))
    return np.array(times)


def c(count: int = 1000, rounds: int = 200) -> Rounds:
    return _measure(_compiled("core"), count, rounds)


def luajit(count: int = 1000, rounds: int = 200) -> Rounds:
    script, path = _PROGRAMS / "core.lua", _ROOT / "bindings" / "lua" / "?.lua"
    return _measure("luajit", script, count, rounds, build.FOLDER, LUA_PATH=str(path))


def csharp(count: int = 1000, rounds: int = 200) -> Rounds:
    """On Mono."""
    program, declarations = _built("core.exe"), _ROOT / "bindings" / "csharp" / "Ssaudio.cs"
    sources = _PROGRAMS / "Core.cs", declarations
    subprocess.run(["mcs", "-optimize", f"-out:{program}", *sources], check=True)
    return _measure("mono", program, count, rounds, LD_LIBRARY_PATH=str(build.FOLDER))


def world(count: int = 1000, rounds: int = 200) -> Rounds:
    """From C, through the world library: each voice is an entity with an Emitter."""
    return _measure(_compiled("world", build.world_library(_BUILD)), count, rounds)


HOSTS = {"Python": python, "C": c, "LuaJIT": luajit, "C#": csharp, "C, world library": world}


def _built(name: str) -> Path:
    _BUILD.mkdir(parents=True, exist_ok=True)
    return _BUILD / name


def _compiled(name: str, *libraries: Path) -> Path:
    inputs = [_PROGRAMS / f"{name}.c", *libraries, *build.cflags(), *build.libs()]
    subprocess.run([os.environ.get("CC", "cc"), "-O2", *inputs, "-o", _built(name)], check=True)
    return _built(name)


def _measure(*command: object, **variables: str) -> Rounds:
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | variables)
    return np.loadtxt(printed.splitlines(), ndmin=2)


def main() -> None:
    print("| Host, with 1,000 voices | One call | One tick |\n|---|--:|--:|")
    for host, measure in HOSTS.items():
        call, tick, *_ = np.median(measure(), axis=0)
        print(f"| {host} | {call * 1e9:,.0f} ns | {tick * 1e6:.1f} µs |")


if __name__ == "__main__":
    main()
