"""ssaudio as its users get it: installed into a new environment, or frozen into a game."""

import shutil
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from tests.files.ffmpeg import lending_ffmpeg
from tests.programs import require, run
from tests.test_docs import ROOT
from tests.wine import MINGW, WINDOWS, wine

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
TEST_NEEDS = PYPROJECT["tool"]["cibuildwheel"]["test-requires"]
SUITE = ["tests/engine", "tests/ecs", "tests/bank", "tests/files"]
PYTHONS = [
    classifier.split()[-1]
    for classifier in PYPROJECT["project"]["classifiers"]
    if "Python :: 3." in classifier
]


def install(*requirements, python=sys.executable):
    """Gives the folder of programs of a new environment, in the current folder."""
    programs = Path("environment/bin").absolute()
    run(python, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--no-compile", *requirements, timeout=900)
    return programs


def conda_python(version, *options):
    """Gives its folder, in the current one."""
    prefix = Path("python").absolute()
    create = [require("micromamba"), "create", "--yes", "--channel", "conda-forge", *options]
    run(*create, "--prefix", prefix, f"python={version}")
    return prefix


def lowest(requirements):
    return [
        f"{requirement.name}=={bound.version}"
        for requirement in map(Requirement, requirements)
        for bound in requirement.specifier
        if bound.operator == ">="
    ]


def check_heard(pulse, *command, run=run):
    with pulse.record() as recording:
        run(*command)
        assert np.abs(recording.samples).max() > 0.01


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


@pytest.mark.proof
def test_the_wheel_serves_every_python_and_has_types_and_no_c_of_the_core(wheel):
    assert f"-cp{PYTHONS[0].replace('.', '')}-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"ssaudio/py.typed", "_ssaudio/core.abi3.so", "_ssaudio/include/ssaudio.h"} <= {*names}
    sources = [name for name in names if name.startswith(("ssaudio/native", "tests"))]
    assert sources == ["ssaudio/native/__init__.py"]  # the cffi handle


@pytest.mark.proof
def test_the_sdist_has_the_licence_and_tests_and_nothing_built(sdist):
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"LICENSE", "Makefile", "tests/native/main.c"} <= names
    assert {"NOTICE", "ssaudio/native/dsp/kemar_table.inc"} <= names
    assert not [name for name in names if name.endswith((".so", ".o", ".pyc", ".wav"))]


@pytest.mark.proof
def test_the_wheel_plays_with_the_lowest_dependencies(wheel, first_program, pulse):
    programs = install(wheel, *lowest(PYPROJECT["project"]["dependencies"]), *TEST_NEEDS)
    check_install(programs, first_program, pulse)
    check_suite(programs / "python", suite=["tests/ecs"])  # on the oldest esper


@pytest.mark.proof
def test_the_sdist_plays(sdist, first_program, pulse):
    check_install(install(sdist), first_program, pulse)


@pytest.mark.proof
def test_a_git_url_plays(first_program, pulse):
    require("git")
    check_install(install(f"git+{ROOT.as_uri()}"), first_program, pulse)


@pytest.mark.proof
def test_a_game_frozen_with_no_flags_plays_without_its_environment(wheel, first_program, pulse):
    programs = install(wheel, "pyinstaller")
    run(programs / "pyinstaller", first_program)
    shutil.rmtree(programs.parent)
    check_heard(pulse, "dist/game/game")


@pytest.mark.long
@pytest.mark.usefixtures("first_program")
def test_the_lowest_versions_build_it_and_pass_its_tests(sdist):
    build, needs = PYPROJECT["build-system"]["requires"], PYPROJECT["project"]["dependencies"]
    programs = install(*lowest(build + needs), *TEST_NEEDS)
    run(programs / "pip", "install", "--no-build-isolation", sdist)
    check_suite(programs / "python", "tests/safety")


@pytest.mark.long
@pytest.mark.parametrize("version", [PYTHONS[0], PYTHONS[-1]])
def test_the_one_wheel_serves_the_oldest_and_newest_python(version, wheel, first_program, pulse):
    programs = install(wheel, *TEST_NEEDS, python=conda_python(version) / "bin/python")
    check_install(programs, first_program, pulse)
    check_suite(programs / "python", "tests/safety")


def install_for_windows(python):
    """What the wheel holds, built by MinGW, since pip cannot cross-compile."""
    packages, native = python / "Lib/site-packages", ROOT / "ssaudio/native"
    target = ["--target", packages, "--platform=win_amd64", f"--python-version={PYTHONS[0]}"]
    needs = [*PYPROJECT["project"]["dependencies"], *TEST_NEEDS, "colorama"]
    run(sys.executable, "-m", "pip", "install", "--only-binary=:all:", *target, *needs)
    shutil.copytree(ROOT / "ssaudio", packages / "ssaudio")
    options = [f"-D{name}={value}" for name, value in WINDOWS.items()]
    run(require("cmake"), "-S", ROOT, "-B", "core", f"-DCMAKE_C_COMPILER={MINGW}", *options)
    run("cmake", "--build", "core", "--target", "ssaudio")
    (packages / "_ssaudio").mkdir()
    core = shutil.copy("core/libssaudio.dll", packages / "_ssaudio")
    run(
        sys.executable, "-m", "cffi.gen_src", "exec-python", native / "python/build_ffi.py", "ffi.c"
    )
    headers = [
        f"-I{folder}" for folder in [python / "include", native / "include", native / "python"]
    ]
    inputs = ["ffi.c", *native.glob("python/*.c"), core, python / "python3.dll"]
    run(MINGW, "-shared", "-DMS_WIN64", *headers, *inputs, "-o", packages / "_ssaudio/core.pyd")


@pytest.mark.long
def test_it_plays_and_passes_its_tests_on_windows_python(first_program, pulse, tmp_path):
    with lending_ffmpeg(), wine(tmp_path / "wine") as run_on_windows:
        require(MINGW)
        python = conda_python(PYTHONS[0], "--platform=win-64")
        install_for_windows(python)
        check_heard(pulse, python / "python.exe", "-W", "error", first_program, run=run_on_windows)
        check_suite(python / "python.exe", "--basetemp=temporary", run=run_on_windows)
