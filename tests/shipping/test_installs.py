"""ssaudio as its users get it: installed into a new environment, or frozen into a game."""

import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.programs import require, run
from tests.shipping.checks import (
    TEST_NEEDS,
    check_frozen,
    check_install,
    check_suite,
    with_an_ogg,
)
from tests.shipping.pythons import PYPROJECT, PYTHONS, conda_python, install
from tests.test_docs import ROOT


def lowest(requirements):
    return [
        f"{requirement.name}=={bound.version}"
        for requirement in map(Requirement, requirements)
        for bound in requirement.specifier
        if bound.operator == ">="
    ]


@pytest.mark.proof
def test_the_wheel_serves_every_python_and_has_types_and_no_c_of_the_core(wheel):
    assert f"-cp{PYTHONS[0].replace('.', '')}-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"ssaudio/py.typed", "_ssaudio/core.abi3.so", "_ssaudio/include/ssaudio.h"} <= {*names}
    bindings = {"lua/ssaudio.lua", "lua/ssaudio_world.lua", "libssaudio_world.so"}
    bindings |= {"csharp/Ssaudio.cs", "csharp/SsaudioWorld.cs", "include/ssaudio_world.h"}
    assert {f"_ssaudio/{name}" for name in bindings} <= {*names}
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
    run(programs / "pyinstaller", with_an_ogg(first_program))
    shutil.rmtree(programs.parent)
    check_frozen(pulse, "dist/game/game")
    assert not [*Path("dist").rglob("libasound*"), *Path("dist").rglob("libpulse*")]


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
    programs = install(wheel, *TEST_NEEDS, python=conda_python("python", version) / "bin/python")
    check_install(programs, first_program, pulse)
    check_suite(programs / "python", "tests/safety")


@pytest.mark.long
def test_the_sdist_builds_on_free_threaded_python_and_leaves_the_gil_off(
    sdist, first_program, pulse, monkeypatch
):
    python = conda_python("python", "3.14", "python-freethreading") / "bin/python"
    programs = install(sdist, *(set(TEST_NEEDS) - {"pygame-ce"}), python=python)  # it has no wheel
    check_install(programs, first_program, pulse)
    ask = "import sys, ssaudio.ecs, soundfile; print(sys._is_gil_enabled())"
    assert run(programs / "python", "-c", ask) == "False\n"
    monkeypatch.setenv("PYTHON_CONTEXT_AWARE_WARNINGS", "0")  # so that pytest sees a thread's
    # In any Python 3.14, a signal at the start of a `with` block can leave its lock held.
    left_out = ["--ignore=tests/ecs/test_positions.py", "-k", "not (pygame or the_gil or ctrl_c)"]
    check_suite(programs / "python", "tests/safety", *left_out)
