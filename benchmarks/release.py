"""Runs one workload under the first release and under this checkout, by turns.

A workload is a function of a module, or a `functools.partial` of one, that returns a cost. Its
module is today's, so it must import under both versions. To try one, with its arguments:

    python -m benchmarks.release benchmarks.ecs:emitter_tick 10_000
"""

import ast
import os
import pickle
import pkgutil
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.rows import Row, at_least

Workload = Callable[[], float]

_VERSION, _COMMIT = "0.1.0", "e249c56"
_ROOT = Path(__file__).parents[1]
_INSTALLED = _ROOT / "build" / f"ssaudio-{_VERSION}"
_RUN = "import pickle, sys; print(float(pickle.load(sys.stdin.buffer)()))"
_PER_SECOND = {"s": 1, "ms": 1e3, "µs": 1e6, "ns": 1e9}


def faster(
    work: str, workload: Workload, target: float, unit: str = "ms", then: Workload | None = None
) -> Row:
    """Gives the row of a workload, in seconds, that should run `target` times as fast as it did."""
    now, before = (seconds * _PER_SECOND[unit] for seconds in costs(workload, then))
    return at_least(work, f"{now:.3g} {unit} against {before:.3g}", before / now, target, _VERSION)


def costs(workload: Workload, then: Workload | None = None, rounds: int = 5) -> tuple[float, float]:
    """Gives the lowest cost now, and in the release, which runs `then` if that is given."""
    # With -S no .pth file is read, so an editable install cannot put the checkout first.
    released = ["-S"], [_release(), _ROOT, *site.getsitepackages()]
    turns = [
        (_run(workload, [], [_ROOT]), _run(then or workload, *released)) for _ in range(rounds)
    ]
    now, before = map(min, zip(*turns, strict=True))
    return now, before


def _run(workload: Workload, flags: list[str], path: list[Path | str]) -> float:
    done = subprocess.run(
        [sys.executable, "-P", *flags, "-c", _RUN],
        input=pickle.dumps(workload),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, path))},
        check=True,
    )
    return float(done.stdout.splitlines()[-1])


def _release() -> Path:
    """Builds the release from git's history, once. It shares this Python's other packages."""
    if not _INSTALLED.exists():
        _INSTALLED.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_INSTALLED.parent) as name:
            archive, source, built = (
                Path(name) / part for part in ("source.zip", "source", "built")
            )
            subprocess.run(["git", "archive", "-o", archive, _COMMIT], cwd=_ROOT, check=True)
            shutil.unpack_archive(archive, source)
            install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.run([*install, "--target", built, source], check=True)
            built.rename(_INSTALLED)
    return _INSTALLED


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    now, before = costs(partial(pkgutil.resolve_name(name), *map(ast.literal_eval, arguments)))
    print(f"{now:.4g} now, {before:.4g} in {_VERSION}: {before / now:.2f}x")
