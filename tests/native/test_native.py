"""Builds the C tests in this folder with each toolchain, and runs them."""

import os
import random
import sys
from pathlib import Path

import pytest

from tests.programs import require, run
from tests.wine import MINGW, WINDOWS, wine

HERE = Path(__file__).parent
SANITIZED = "-Werror -O1 -g -fno-sanitize-recover=all -fsanitize="

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the toolchains are Linux's")


def build(folder, compiler, flags="-Werror", **options):
    """Unless `flags` choose an optimisation, it is the release build that users get."""
    options |= {"CMAKE_C_COMPILER": require(compiler), "CMAKE_C_FLAGS": flags}
    options["CMAKE_BUILD_TYPE"] = "None" if "-O" in flags else "Release"
    cmake = require("cmake")
    run(cmake, "-S", HERE, "-B", folder, *(f"-D{name}={value}" for name, value in options.items()))
    run(cmake, "--build", folder, "--parallel", os.cpu_count())
    return folder


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return build(tmp_path_factory.mktemp("release"), "cc", "-DSEAL_AUDIO_THREAD")


@pytest.fixture(scope="module")
def sanitized(tmp_path_factory):
    # Tracing comparisons would slow the kernels tenfold, and no call takes a magic number.
    flags = SANITIZED + "address,undefined,fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
    return build(tmp_path_factory.mktemp("sanitized"), "clang", flags, FUZZER="ON")


def test_the_core_passes_with_no_allocation_or_system_call_in_a_render(release):
    run(release / "core_tests")


def test_the_core_imports_nothing_that_could_lock_or_wait(release):
    listing = run(require("nm"), "--dynamic", "--undefined-only", release / "core/libssaudio.so")
    imports = {line.split()[1].split("@")[0] for line in listing.splitlines() if " U " in line}
    maths = "acos asin ceil cos exp exp2 expm1 floor fmax fmin fmod hypot log log2 log10 pow round"
    maths += " sin sincos sqrt tan"
    memory = "malloc calloc free memchr memcmp memcpy memmove memset strcmp strncmp"
    hardening = "__stack_chk_fail __memcpy_chk __memmove_chk __memset_chk"
    allowed = {*f"{maths} {memory} {hardening}".split(), *(name + "f" for name in maths.split())}
    assert "malloc" in imports
    assert imports - allowed == set()


@pytest.mark.proof
def test_the_core_passes_under_the_address_and_undefined_behaviour_sanitizers(sanitized):
    run(sanitized / "core_tests")


@pytest.mark.proof
def test_the_thread_sanitizer_finds_no_race(tmp_path):
    run(build(tmp_path, "clang", SANITIZED + "thread") / "core_tests", "threads")


@pytest.mark.parametrize(
    "effort",
    [
        pytest.param("-runs=600", marks=pytest.mark.proof),
        pytest.param("-max_total_time=600", marks=pytest.mark.long),
    ],
)
def test_the_fuzzer_finds_nothing(sanitized, tmp_path, effort):
    for seed in range(100):  # any bytes are a script, and long ones get furthest
        (tmp_path / str(seed)).write_bytes(random.Random(seed).randbytes(40 * seed))
    findings = f"-artifact_prefix={sanitized}/"
    options = effort, findings, "-seed=1", "-timeout=60", "-verbosity=0", "-print_final_stats=1"
    print(run("sh", "-c", '"$@" 2>&1', "-", sanitized / "fuzzer", tmp_path, *options, timeout=900))


@pytest.mark.proof
def test_the_core_passes_on_arm64_with_neon(tmp_path):
    target = {"CMAKE_SYSTEM_NAME": "Linux", "CMAKE_SYSTEM_PROCESSOR": "aarch64"}
    build(tmp_path, "aarch64-linux-gnu-gcc", **target)
    run(require("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu", tmp_path / "core_tests")


@pytest.mark.proof
def test_the_core_passes_as_a_windows_dll(tmp_path):
    with wine(tmp_path / "wine") as run_on_windows:
        build(tmp_path, MINGW, **WINDOWS)
        assert (tmp_path / "libssaudio.dll").exists()
        assert "passed" in run_on_windows(tmp_path / "core_tests.exe")
