"""libssaudio as plain CMake builds and installs it."""

import re
import shlex
import sys
import sysconfig
from pathlib import Path

import pytest

from ssaudio.hosts.build import FOLDER, world_library
from ssaudio.native import lib
from tests.hosts.building import BINDINGS, HERE, ROOT, exports, run
from tests.hosts.flight import assert_flew
from tests.programs import require


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and moved to another."""
    cmake, folder = require("cmake"), tmp_path_factory.mktemp("install")
    build = folder / "build"
    run(cmake, "-S", ROOT, "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib")
    run(cmake, "--build", build, "--parallel", "2")
    run(cmake, "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(params=["installed", "wheel"])
def shared(request, prefix):
    return (prefix / "lib" if request.param == "installed" else FOLDER) / "libssaudio.so"


def test_the_build_never_looks_for_python(prefix):
    assert "Python" not in (prefix.parent / "build" / "CMakeCache.txt").read_text()


def test_the_library_needs_only_libc_and_libm(shared):
    assert set(re.findall(r"(lib\w+)\.so\S* =>", run("ldd", shared))) == {"libc", "libm"}


def test_the_library_exports_the_headers_functions_and_nothing_else(shared):
    declared = re.findall(r"(?m)^SSA_API .*?(\w+)\(", (FOLDER / "include/ssaudio.h").read_text())
    assert exports(shared, "--dynamic") == set(declared)


def test_the_static_librarys_symbols_cannot_clash_with_a_games(prefix):
    symbols = exports(prefix / "lib" / "libssaudio.a", "--extern-only")
    assert "ssa_render" in symbols
    assert [name for name in symbols if not name.startswith("ssa_")] == []


def test_the_wheel_holds_one_copy_of_the_library():
    assert [path.name for path in FOLDER.glob("libssaudio.*")] == ["libssaudio.so"]


def test_a_separate_cmake_project_finds_both_libraries_and_runs(prefix, tmp_path):
    run("cmake", "-S", HERE / "consumer", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    for program, is_shared in ("with_ssaudio", True), ("with_ssaudio_static", False):
        (tmp_path / "warp_flight.wav").unlink(missing_ok=True)
        run(tmp_path / program, cwd=tmp_path, env={})
        assert_flew(tmp_path)
        assert ("libssaudio" in run("ldd", tmp_path / program)) == is_shared


def test_pkg_config_gives_the_version_and_flags_that_work(prefix, tmp_path):
    def ask(*options):
        env = {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
        return shlex.split(run(require("pkg-config"), *options, "ssaudio", env=env))

    major, minor, patch = map(int, ask("--modversion")[0].split("."))
    assert 10000 * major + 100 * minor + patch == lib.ssa_version()
    flags = ask("--static", "--cflags", "--libs")
    run("cc", "-static", BINDINGS / "c" / "warp_flight.c", *flags, cwd=tmp_path)
    run("./a.out", cwd=tmp_path, env={})
    assert_flew(tmp_path)


def test_the_world_library_finds_an_ssaudio_from_pip_install_user(lua, tmp_path, monkeypatch):
    here = sysconfig.get_path("purelib")
    users = Path(sysconfig.get_path("purelib", "posix_user", {"userbase": tmp_path / ".local"}))
    users.mkdir(parents=True)
    (users / "all.pth").write_text(f"import site; site.addsitedir({here!r})")
    monkeypatch.setattr(sys, "executable", str(Path(sys.executable).resolve()))
    library = world_library(tmp_path / "library")
    assert lua("print(spawn(create(), {}))", {"HOME": str(tmp_path)}, library) == ["1"]
