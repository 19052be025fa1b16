"""As much of the publishing workflow as can be checked with no service to run it."""

import os

import pytest

from tests.programs import require, run
from tests.shipping.pythons import PYPROJECT, install
from tests.test_docs import ROOT

pytestmark = pytest.mark.long


def test_actionlint_passes_the_workflow(tmp_path):
    create = [require("micromamba"), "create", "--yes", "--channel", "conda-forge"]
    run(*create, "--prefix", tmp_path / "tools", "actionlint")
    run(tmp_path / "tools/bin/actionlint", ROOT / ".github/workflows/wheels.yml")


def test_cibuildwheel_would_build_one_wheel_for_each_cpu_of_each_system(tmp_path):
    command = [install("cibuildwheel==4.*", folder=tmp_path) / "cibuildwheel", ROOT]
    cpus = {"linux": "x86_64 aarch64", "windows": "AMD64 ARM64", "macos": "x86_64 arm64"}
    builds = "".join(
        run(*command, "--print-build-identifiers", "--platform", system, "--archs", both)
        for system, both in cpus.items()
    )
    assert builds.replace("cp311-", "").split() == [
        *("manylinux_x86_64", "manylinux_aarch64", "win_amd64", "win_arm64"),
        *("macosx_x86_64", "macosx_arm64"),
    ]


def test_the_wheel_passes_cibuildwheels_audits_and_then_its_tests(wheel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = PYPROJECT["tool"]["cibuildwheel"]
    programs = install("auditwheel", "patchelf", "abi3audit", *options["test-requires"])
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    run("auditwheel", "repair", "--wheel-dir", "repaired", wheel)
    [repaired] = tmp_path.glob("repaired/*manylinux*.whl")
    run("abi3audit", "--strict", repaired)
    run("pip", "install", f"{repaired}[{','.join(options['test-extras'])}]")
    run("cp", "-r", *(ROOT / name for name in options["test-sources"]), ".")
    for command in options["test-command"]:
        run("sh", "-c", command, timeout=900)
