"""What an install must be able to do."""

import re
import shutil
from pathlib import Path

import numpy as np

from tests.hosts.shipped_game import LEVEL, assert_is_tone, write_sounds
from tests.programs import run
from tests.shipping.pythons import PYPROJECT
from tests.test_docs import ROOT

TEST_NEEDS = PYPROJECT["tool"]["cibuildwheel"]["test-requires"]
SUITE = ["tests/engine", "tests/ecs", "tests/bank", "tests/files"]


def check_heard(pulse, *command, run=run):
    with pulse.record() as recording:
        printed = run(*command)
        assert np.abs(recording.samples).max() > 0.01
    return printed


def check_install(programs, first_program, pulse):
    check_heard(pulse, programs / "python", "-W", "error", first_program)
    run(programs / "ssaudio", "play", "--out", "music.wav")
    assert Path("music.wav").stat().st_size > 1e6


def check_suite(python, *more, run=run, suite=SUITE):
    """On a copy, since beside the source they would import that and not the install."""
    for name in ["tests", "examples"]:
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "pyproject.toml", ".")
    print(run(python, "-m", "pytest", "-q", *suite, *more).splitlines()[-1])


OGG_AND_DATA = """
import pathlib
with ssaudio.Engine(mix=ssaudio.Mix.flat()) as engine:
    engine.play("sirène.ogg")
    engine.render(48000).tofile("ogg.raw")
package = pathlib.Path(ssaudio.__file__).parent
print(*(path.relative_to(package).as_posix() for path in package.rglob("*.*")))
"""


def with_an_ogg(program):
    """Has a program go on to render an Ogg, and to list the files in its ssaudio."""
    write_sounds(program.parent)
    program.write_text(program.read_text(encoding="utf-8") + OGG_AND_DATA, encoding="utf-8")
    return program


def check_ogg():
    assert_is_tone(np.fromfile("ogg.raw", np.float32).reshape(-1, 2), 660, LEVEL)
    Path("ogg.raw").unlink()


def check_frozen(pulse, game, run=run):
    held = check_heard(pulse, game, run=run).split()
    check_ogg()
    package = ROOT / "ssaudio"
    names = (path.relative_to(package).as_posix() for path in package.rglob("*.*"))
    data = {name for name in names if not re.search(r"^native/|\.(py|pyc|typed)$", name)}
    assert data - set(held) == set()
