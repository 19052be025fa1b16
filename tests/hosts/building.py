"""Builds and runs hosts as their users would."""

import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

from ssaudio.hosts.build import FOLDER
from tests.programs import require, run

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BINDINGS = ROOT / "bindings"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


@cache
def flags():
    return shlex.split(run(sys.executable, "-m", "ssaudio", "config", "--cflags", "--libs"))


def compile_c(source, folder, *more):
    compiler = [require("g++"), "-std=c++11"] if source.suffix == ".cpp" else ["cc", "-std=c99"]
    program = folder / source.stem
    run(*compiler, *STRICT, f"-I{BINDINGS / 'c'}", source, *more, *flags(), "-lm", "-o", program)
    return program


def run_c(source, folder, *more, env=None):
    """With no environment variables, but for `env`."""
    return run(compile_c(source, folder, *more), cwd=folder, env=env or {})


def run_lua(script, folder, *arguments, env=None):
    path = {"LUA_PATH": f"{BINDINGS}/lua/?.lua"}
    return run(require("luajit"), script, FOLDER, *arguments, cwd=folder, env=path | (env or {}))


def run_csharp(sources, folder, libraries=FOLDER):
    run(require("mcs"), "-warnaserror", f"-out:{folder / 'host.exe'}", *sources)
    return run(require("mono"), "host.exe", cwd=folder, env={"LD_LIBRARY_PATH": str(libraries)})


def make_bundle(folder, python=sys.executable):
    done = subprocess.run(
        [python, "-m", "ssaudio", "world", "--bundle", folder], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")  # which would name a missing licence
    assert done.stdout == f"{folder.resolve()}/libssaudio_world.so\n"
    return folder


def exports(library, *options):
    listing = run(require("nm"), "--defined-only", "--format=just-symbols", *options, library)
    return set(listing.split())


def read_floats(path, channels=2):
    return np.fromfile(path, np.float32).reshape(-1, channels)


def assert_identical(samples, expected):
    assert np.abs(expected).max() > 0.01
    np.testing.assert_array_equal(samples, expected)


def ticks(audio, count):
    blocks = []
    for _ in range(count):
        audio.update()
        blocks.append(audio.engine.render(audio.engine.sample_rate // 60))
    return blocks


def pitch(samples, rate=48000):
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * rate / len(samples)
