"""Wheels for Windows and macOS. Wine runs one of them, and the rest can only be read."""

import re
import shutil
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest

from tests.files.ffmpeg import lending_ffmpeg
from tests.hosts import shipped_game
from tests.programs import require, run
from tests.shipping.checks import (
    TEST_NEEDS,
    check_frozen,
    check_heard,
    check_ogg,
    check_suite,
    with_an_ogg,
)
from tests.shipping.cross import TARGETS, cross_wheel, zig_cc
from tests.shipping.pythons import PYPROJECT, PYTHONS, conda_python, install
from tests.test_docs import ROOT
from tests.wine import wine

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def zig(tmp_path_factory):
    programs = install("ziglang", folder=tmp_path_factory.mktemp("zig"))
    return next(programs.parent.glob("lib/*/site-packages/ziglang/zig"))


@pytest.fixture(scope="module")
def wheel_for(zig, dist, tmp_path_factory):
    sdist = next(dist.glob("*.tar.gz"))
    return cache(lambda tag: cross_wheel(zig, sdist, tag, tmp_path_factory.mktemp(tag)))


@pytest.mark.parametrize("tag", TARGETS)
def test_the_wheel_builds_with_no_warning_and_is_for_its_cpu(tag, wheel_for, tmp_path):
    with zipfile.ZipFile(wheel_for(tag)) as archive:
        archive.extractall(tmp_path)
    folder, is_arm = tmp_path / "_ssaudio", tag.endswith("arm64")
    names = ["ssaudio.dll", "ssaudio_world.dll", "core.pyd", "bridge.pyd"]
    if "macos" in tag:
        names = ["libssaudio.dylib", "libssaudio_world.dylib", "core.abi3.so", "bridge.abi3.so"]
    objdump = require("llvm-objdump")
    for name in names:
        kind = re.search("file format (.*)", run(objdump, "--section-headers", folder / name))[1]
        assert ("arm64" if is_arm else "x86-64") in kind
    code = run(objdump, "--disassemble", folder / names[0])
    assert all(word in code for word in (["fmla"] if is_arm else ["%ymm", "%zmm"]))
    world = run(objdump, "--private-headers", folder / names[1])
    assert names[0] in world
    assert "python" not in world.replace(str(tmp_path), "").lower()
    if "macos" in tag:
        for headers in world, run(objdump, "--private-headers", folder / names[2]):
            assert "path @loader_path" in headers
            assert "name @rpath/libssaudio.dylib" in headers


def test_one_command_compiles_the_kernels_for_both_kinds_of_mac(zig, tmp_path):
    """As a universal2 build does. Zig takes one CPU at a time, so it only lends its headers."""
    lipo = require(Path(require("llvm-ar")).resolve().with_name("llvm-lipo"))
    (tmp_path / "lipo").symlink_to(lipo)
    flags = f"-Werror -B{tmp_path} -isystem {zig.parent}/lib/libc/include/any-darwin-any"
    flags += " -D_Float16=float"  # which they name, and Debian's clang is too old for
    options = {
        "SYSTEM_NAME": "Darwin",
        "SYSTEM_PROCESSOR": "arm64",
        "OSX_ARCHITECTURES": "arm64;x86_64",
        "OSX_SYSROOT": tmp_path,
        "C_COMPILER": require("clang"),
        "C_COMPILER_TARGET": "arm64-apple-macos11",
        "C_FLAGS": flags,
        "AR": require("llvm-ar"),
        "TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    defines = [f"-DCMAKE_{name}={value}" for name, value in options.items()]
    run(require("cmake"), "-S", ROOT, "-B", tmp_path, *defines)
    run("cmake", "--build", tmp_path, "--target", "ssaudio_static")
    kernels = next(tmp_path.glob("**/avx512.c.o"))
    assert set(run(lipo, "-archs", kernels).split()) == {"arm64", "x86_64"}
    assert "%zmm" in run(require("llvm-objdump"), "--macho", "--arch=x86_64", "-d", kernels)


@pytest.fixture(scope="module")
def windows_python(wheel_for, tmp_path_factory):
    """Its own pip has installed the wheel. The dependencies are fetched for it beforehand."""
    folder, wheel = tmp_path_factory.mktemp("windows"), wheel_for("win_amd64")
    python = conda_python(folder / "python", PYTHONS[0], "--platform=win-64") / "python.exe"
    # pip would judge which are Windows' alone by the system that it runs on.
    needs = [*PYPROJECT["project"]["dependencies"], *TEST_NEEDS, "pyinstaller"]
    needs += ["colorama", "pefile", "pywin32-ctypes"]
    target = ["--platform=win_amd64", f"--python-version={PYTHONS[0]}", "--only-binary=:all:"]
    run(sys.executable, "-m", "pip", "download", *target, "--dest", folder / "wheels", *needs)
    with wine(folder / "wine") as run_on_windows:
        run_on_windows(python, "-m", "ensurepip")
        offline = ["--isolated", "install", "--no-index", "--find-links=wheels", "--no-compile"]
        shutil.copy(wheel, folder)
        run_on_windows(
            python, "-m", "pip", *offline, f"{wheel.name}[bundle]", *TEST_NEEDS, cwd=folder
        )
    return python


def lend_runtime(python, folder):
    """Windows has Microsoft's C runtime. Wine's own lacks functions that NumPy calls."""
    shutil.copy(python.with_name("ucrtbase.dll"), folder)


@pytest.fixture
def run_on_windows(pulse, tmp_path):
    with lending_ffmpeg(), wine(tmp_path / "wine") as run_on_windows:
        yield run_on_windows


def test_on_windows_it_plays_and_passes_its_tests(
    windows_python, first_program, pulse, run_on_windows
):
    program = with_an_ogg(first_program)
    check_heard(pulse, windows_python, "-W", "error", program, run=run_on_windows)
    check_ogg()
    more = "tests/test_world_library.py", "--basetemp=temporary"
    check_suite(windows_python, *more, run=run_on_windows)


def test_on_windows_a_game_frozen_with_no_flags_plays(
    windows_python, first_program, pulse, run_on_windows
):
    program = with_an_ogg(first_program).name
    activated = {"WINEPATH": f"Z:{windows_python.parent}/Library/bin"}  # as conda would have it
    run_on_windows(windows_python, "-m", "PyInstaller", program, **activated)
    lend_runtime(windows_python, "dist/game")
    check_frozen(pulse, "dist/game/game.exe", run=run_on_windows)


@pytest.mark.parametrize("kind", ["--bundle", "--out"])
def test_on_windows_the_world_library_plays(kind, windows_python, zig, run_on_windows, tmp_path):
    run_on_windows(windows_python, "-m", "ssaudio", "world", kind, "first", cwd=tmp_path)
    folder = Path(shutil.move(tmp_path / "first", tmp_path / shipped_game.AWKWARD))
    headers = windows_python.parent / "Lib/site-packages/_ssaudio/include"
    inputs = [f"-I{headers}", shipped_game.SOURCE, *folder.glob("*.dll.a")]
    run(zig_cc(zig, "win_amd64", tmp_path), *inputs, "-o", folder / "game.exe")
    shipped_game.write_sounds(folder)
    lend_runtime(windows_python, folder)
    variables, away = {}, windows_python.parent
    if kind == "--bundle":
        size = sum(path.stat().st_size for path in folder.rglob("*"))
        print(size / 1e6, "MB")
        assert size < 100e6
        variables, away = shipped_game.another_python(tmp_path), away.with_name("away")
    windows_python.parent.rename(away)
    try:
        run_on_windows("game.exe", cwd=folder, **variables)
    finally:
        away.rename(windows_python.parent)
    shipped_game.assert_played(folder, tmp_path / "wine/drive_c")
