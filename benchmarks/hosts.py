"""The time of a call and of a tick from each host. Run `python -m benchmarks.hosts` to print each.

A call sets one position. A tick sets every position in one call and then commits or, in the world,
runs every system. The rendering between ticks is not timed. Each figure is a median.

A second table has each call of the world library beside the same in Python, in a world of 1,000
emitters and in one of 10,000. Those figures are CPU time, in the best round.
"""

import itertools
import math
import os
import subprocess
import time
import timeit
from pathlib import Path

import esper
import numpy as np
from numpy.typing import NDArray

import ssaudio
from ssaudio import ecs, synth
from ssaudio.hosts import build

_ROOT = Path(__file__).parents[1]
_PROGRAMS = _ROOT / "benchmarks" / "host_programs"
_BANK = _PROGRAMS / "sounds.toml"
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
    return _lua("core.lua", count, rounds, build.FOLDER)


def csharp(count: int = 1000, rounds: int = 200) -> Rounds:
    """On Mono."""
    program, declarations = _built("core.exe"), _ROOT / "bindings" / "csharp" / "Ssaudio.cs"
    sources = _PROGRAMS / "Core.cs", declarations
    subprocess.run(["mcs", "-optimize", f"-out:{program}", *sources], check=True)
    return _measure("mono", program, count, rounds, LD_LIBRARY_PATH=str(build.FOLDER))


def world(count: int = 1000, rounds: int = 200) -> Rounds:
    """From C, through the world library: each voice is an entity with an Emitter."""
    return _measure(_compiled("world", build.world_library(_BUILD)), count, rounds)


def lua_world(count: int = 1000, rounds: int = 200) -> Rounds:
    """The same through ssaudio_world.lua, where a tick moves each entity by a call of its own."""
    return _lua("world.lua", count, rounds, build.FOLDER, build.world_library(_BUILD))


HOSTS = {"Python": python, "C": c, "LuaJIT": luajit, "C#": csharp}
HOSTS |= {"C, world library": world, "LuaJIT, world library": lua_world}

TICKS = {
    "move all, and tick": "for p, (x, y, z) in moves: p.x, p.y, p.z = x, y, z\naudio.update()",
    "tick": "audio.update()",
}
CALLS = {
    "set a position": "esper.component_for_entity(e, ecs.Position).y = 2",
    "set a gain": "esper.component_for_entity(e, ecs.Emitter).gain = 0.5",
    "set an entity's parameter": "esper.component_for_entity(e, ecs.Parameters)['throttle'] = 0.5",
    "get a field": "esper.component_for_entity(e, ecs.Position).y",
    "has": "esper.has_component(e, ecs.Emitter)",
    "spawn and delete": "esper.delete_entity(esper.create_entity(), immediate=True)",
    "add and remove a component": (
        "esper.add_component(e, ecs.Hazard()); esper.remove_component(e, ecs.Hazard)"
    ),
    "play": "audio.play('blip')",
    "play on an entity, with two options": "audio.play('blip', e, gain=0.5, rate=(1, 2))",
    "collide, within the cooldown": "audio.collide(e, other)",
    "voice_of": "audio.voice(e)",
    "explain": "audio.explain(e)",
    "set a voice's gain": "voice.gain = 1",
    "get a voice's time": "voice.time",
    "fade_to": "voice.fade_to(0.5, 1)",
    "seek": "voice.seek(0.5)",
    "stop": "shot.stop()",
    "set a bus's gain": "engine.buses['ui'].gain = 0.5",
    "get a bus's level": "engine.buses['ui'].level",
    "set a parameter": "engine.set_parameter('danger', next(numbers))",
    "set a snapshot": "engine.set_snapshot('hush')",
    "play the same music": "engine.music.play('theme')",
    "read the beat": "engine.music.beat",
    "write a volume": "audio.volumes.sfx = 0.5",
    "read a volume": "audio.volumes.sfx",
    "begin and end a batch": "with engine.batch(): pass",
    "poll": "engine.update()",
}


def calls_in_c(count: int, rounds: int = 40) -> dict[str, float]:
    """Returns the seconds of each row, through the world library."""
    program = _compiled("world_calls", build.world_library(_BUILD))
    printed = subprocess.check_output([program, str(count), str(rounds), _BANK], text=True)
    rows = (line.partition(" ") for line in printed.splitlines())
    return {name: float(seconds) for seconds, _, name in rows}


def calls_in_python(count: int, rounds: int = 40) -> dict[str, float]:
    """Returns the same for host_programs/world_calls.c as a game in Python would write it."""
    esper.switch_world("calls")
    with ssaudio.Engine() as engine:
        audio, times = ecs.install(engine), {}
        for name, frames in ("hum", 48000), ("blip", 100):
            engine.sounds[name] = ssaudio.Clip.from_array(np.zeros(frames), 48000)
        engine.load_bank(_BANK, preload=True)
        esper.create_entity(ecs.Listener(), ecs.Position())
        moves = [(ecs.Position(), (i % 40.0, 0.0, i // 40 % 40.0)) for i in range(count)]
        e, other, *_ = [esper.create_entity(place, ecs.Emitter("hum")) for place, _ in moves]
        audio.update()
        names = {"audio": audio, "engine": engine, "esper": esper, "ecs": ecs, "moves": moves}
        names |= {"e": e, "other": other, "voice": audio.voice(e), "shot": audio.play("blip")}
        names["numbers"] = itertools.count()
        for name, code in (TICKS | CALLS).items():
            if name == "set an entity's parameter":
                esper.add_component(e, ecs.Parameters())
            timer = timeit.Timer(code, timer=time.thread_time, globals=names)
            calls, best = 4 if name in TICKS else 50, math.inf
            for _ in range(rounds):
                best = min(best, timer.timeit(calls) / calls)
                audio.update()
                engine.render(800)
            times[name] = best
        audio.close()
    esper.switch_world("default")
    esper.delete_world("calls")
    return times


def _built(name: str) -> Path:
    _BUILD.mkdir(parents=True, exist_ok=True)
    return _BUILD / name


def _compiled(name: str, *libraries: Path) -> Path:
    inputs = [_PROGRAMS / f"{name}.c", *libraries, *build.cflags(), *build.libs()]
    subprocess.run([os.environ.get("CC", "cc"), "-O2", *inputs, "-o", _built(name)], check=True)
    return _built(name)


def _lua(script: str, *arguments: object) -> Rounds:
    path = f"{_ROOT}/bindings/lua/?.lua;{_PROGRAMS}/?.lua"
    return _measure("luajit", _PROGRAMS / script, *arguments, LUA_PATH=path)


def _measure(*command: object, **variables: str) -> Rounds:
    printed = subprocess.check_output(list(map(str, command)), env=os.environ | variables)
    return np.loadtxt(printed.splitlines(), ndmin=2)


def main() -> None:
    print("| Host, with 1,000 voices | One call | One tick |\n|---|--:|--:|")
    for host, measure in HOSTS.items():
        call, tick, *_ = np.median(measure(), axis=0)
        print(f"| {host} | {call * 1e9:,.0f} ns | {tick * 1e6:.1f} µs |")
    print("\n| µs, with 1,000 emitters | Python | World library | With 10,000 | World library |")
    print("|---|--:|--:|--:|--:|")
    columns = [f(count) for count in (1000, 10_000) for f in (calls_in_python, calls_in_c)]
    for name in TICKS | CALLS:
        print(f"| {name} |", *(f"{column[name] * 1e6:,.2f} |" for column in columns))


if __name__ == "__main__":
    main()
