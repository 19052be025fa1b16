"""FAudio and OpenAL Soft on the voices workload, in ns for each voice and frame.

Each is driven from C, so that neither pays for a call from Python. They need Debian's
libfaudio-dev and libopenal-dev.
"""

import os
import subprocess
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from benchmarks import workloads as work

_HERE = Path(__file__).parent
_BUILD = _HERE.parents[1] / "build" / "peers"
_NUMBERS = (
    "SAMPLE_RATE",
    "CLIP_RATE",
    "CLIP_COUNT",
    "CLIP_FRAMES",
    "POSE_COUNT",
    "MOVE_EVERY",
    "VOICE_ROUNDS",
    "VOICE_ROUND_FRAMES",
)
DEFINES = [f"-D{number}={getattr(work, number)}" for number in _NUMBERS]


def faudio(count: int = work.VOICE_COUNT) -> float:
    """FAudio resamples linearly."""
    return _run(count, _compiled("faudio_voices", "FAudio"))


def openal(count: int = work.VOICE_COUNT, resampler: Literal["linear", "sinc"] = "linear") -> float:
    """The sinc is the best that the installed version has."""
    return _run(count, _compiled("openal_voices", "openal"), resampler)


def openal_with(count: int, *effects: Literal["hrtf", "lowpass", "reverb"]) -> float:
    """It resamples linearly, which is its cheapest way."""
    return _run(count, _compiled("openal_voices", "openal"), "linear", *effects)


@cache
def _compiled(name: str, library: str) -> Path:
    _BUILD.mkdir(parents=True, exist_ok=True)
    program = _BUILD / name
    command = [os.environ.get("CC", "cc"), "-O2", "-Wall", *DEFINES, _HERE / f"{name}.c"]
    subprocess.run([*command, f"-l{library}", "-lm", "-o", program], check=True)
    return program


def _run(count: int, *command: str | Path) -> float:
    voices = work.voices(count)
    arrays = np.int32(count), work.clips(), voices.starts, voices.rates, voices.poses
    job = b"".join(array.tobytes() for array in arrays)
    return float(subprocess.run(command, input=job, stdout=subprocess.PIPE, check=True).stdout)
