"""Outside programs that some tests need."""

import os
import shutil
import subprocess

import pytest


def require(program):
    """The path of `program`. Without it a test skips, except in CI, where it fails."""
    path = shutil.which(program)
    if path is None:
        lack(program)
    return path


def lack(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def run(*command, timeout=300, **options):
    """What a command prints. If it fails, so does the test, with all that it said."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options
    )
    assert done.returncode == 0, f"{done.stdout[-3000:]}\n{done.stderr[-6000:]}"
    return done.stdout
