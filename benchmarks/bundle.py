"""What a bundle costs a player. Run `python -m benchmarks.bundle` to print it.

A C program makes a world, opens a bank, and renders the first tick of its one-second Ogg. Time and
memory are the medians of 15 new processes, with the files in the system's cache.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from benchmarks.rows import Row, under
from ssaudio.hosts.bundle import write_bundle

_PROGRAM = Path(__file__).parent / "host_programs" / "start.c"


class Cost(NamedTuple):
    megabytes: float
    seconds: float
    resident_megabytes: float


def measure(bundle: Path, runs: int = 15) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        soundfile.write(Path(scratch, "first.ogg"), np.sin(np.arange(48000) / 20) / 2, 48000)
        Path(scratch, "bank.toml").write_text("sounds.first.files = 'first.ogg'")
        flags = [f"-I{bundle}/include", f"-L{bundle}", f"-Wl,-rpath,{bundle}", "-lssaudio_world"]
        subprocess.run([os.environ.get("CC", "cc"), _PROGRAM, *flags], cwd=scratch, check=True)
        printed = [
            subprocess.check_output(["./a.out", "bank.toml"], cwd=scratch) for _ in range(runs)
        ]
    seconds, kilobytes = np.median([list(map(float, run.split())) for run in printed], axis=0)
    size = sum(path.stat().st_size for path in bundle.rglob("*") if path.is_file())
    return Cost(size / 1e6, seconds, kilobytes * 1024 / 1e6)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(Path(folder))
        cost = measure(Path(folder))
    yield under("A bundle on disk", cost.megabytes, 100, " MB")
    yield under("Its start, up to the first tick of a bank's Ogg", 1e3 * cost.seconds, 300, " ms")
    yield under("Its resident memory by then", cost.resident_megabytes, 60, " MB")


if __name__ == "__main__":
    print(*rows(), sep="\n")
