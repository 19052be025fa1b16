"""The time of a call and of a tick from each host. Run `python -m benchmarks.hosts` to print each.

A call sets one position. A tick sets every position in one call and then commits or, in the world,
runs every system. The rendering between ticks is not timed. Each figure is a median.
"""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ssaudio
from ssaudio import synth
from ssaudio.hosts import build

_ROOT = Path(__file__).parents[1]
_PROGRAMS = _ROOT / "benchmarks" / "host_programs"
_BUILD = _ROOT / "build" / "hosts"


class Times(NamedTuple):
    """In seconds."""

    call: float
    tick: float


def python(count: int = 1000, rounds: int = 200) -> Times:
    engine, hum = ssaudio.Engine(), synth.tone()
    voices = [engine.play(hum, loop=True, position=(0, 0, 0)) for _ in range(count)]
    ids, times = np.array([voice.id for voice in voices], np.uint64), []
    for positions in np.random.default_rng(0).uniform(-9, 9, (rounds, count, 3)).astype("f4"):
        rows = positions.tolist()
        begin = time.perf_counter()
        engine.move(ids, positions)
        tick = time.perf_counter() - begin
        engine.render(768)
        begin = time.perf_counter()
        for voice, position in zip(voices, rows, strict=True):
            voice.position = position
        times.append(((time.perf_counter() - begin) / count, tick))
    return Times(*np.median(times, axis=0).tolist())


def c(count: int = 1000, rounds: int = 200) -> Times:
    return _measure(_compiled("core"), count, rounds)


def luajit(count: int = 1000, rounds: int = 200) -> Times:
    script, path = _PROGRAMS / "core.lua", _ROOT / "bindings" / "lua" / "?.lua"
    return _measure("luajit", script, count, rounds, build.FOLDER, LUA_PATH=str(path))


def csharp(count: int = 1000, rounds: int = 200) -> Times:
    """On Mono."""
    program, declarations = _built("core.exe"), _ROOT / "bindings" / "csharp" / "Ssaudio.cs"
    sources = _PROGRAMS / "Core.cs", declarations
    subprocess.run(["mcs", "-optimize", f"-out:{program}", *sources], check=True)
    return _measure("mono", program, count, rounds, LD_LIBRARY_PATH=str(build.FOLDER))


def world(count: int = 1000, rounds: int = 200) -> Times:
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


def _measure(*command: object, **variables: str) -> Times:
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | variables)
    return Times(*np.median(np.loadtxt(printed.splitlines(), ndmin=2), axis=0).tolist())


def main() -> None:
    print("| Host, with 1,000 voices | One call | One tick |\n|---|--:|--:|")
    for host, measure in HOSTS.items():
        times = measure()
        print(f"| {host} | {times.call * 1e9:,.0f} ns | {times.tick * 1e6:.1f} µs |")


if __name__ == "__main__":
    main()
