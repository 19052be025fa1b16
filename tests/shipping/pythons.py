"""Other Pythons than the one that runs the tests, and new environments."""

import sys
import tomllib
from pathlib import Path

from tests.programs import require, run
from tests.test_docs import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PYTHONS = [
    classifier.split()[-1]
    for classifier in PYPROJECT["project"]["classifiers"]
    if "Python :: 3." in classifier
]


def install(*requirements, python=sys.executable, folder="environment"):
    """Gives the folder of programs of a new environment."""
    programs = Path(folder, "bin").absolute()
    run(python, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--no-compile", *requirements, timeout=900)
    return programs


def conda_python(folder, version, *options):
    prefix = Path(folder).absolute()
    create = [require("micromamba"), "create", "--yes", "--channel", "conda-forge"]
    run(*create, "--prefix", prefix, f"python={version}", *options)
    return prefix
