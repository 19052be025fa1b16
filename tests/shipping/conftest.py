import sys

import pytest

from tests.programs import run
from tests.test_docs import BLOCK, ROOT


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """An sdist of the checkout, and the wheel that is built from that sdist."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return folder


@pytest.fixture
def wheel(dist):
    return next(dist.glob("*.whl"))


@pytest.fixture
def sdist(dist):
    return next(dist.glob("*.tar.gz"))


@pytest.fixture
def first_program(tmp_path, monkeypatch):
    """The README's, in the current folder, which is far from the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    blocks = BLOCK.findall((ROOT / "README.md").read_text(encoding="utf-8"))
    program = tmp_path / "game.py"
    program.write_text(next(code for kind, code in blocks if kind == "python"), encoding="utf-8")
    return program
