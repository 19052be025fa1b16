import pytest

from tests.test_docs import BLOCK, ROOT


@pytest.fixture
def first_program(tmp_path, monkeypatch):
    """The README's, in the current folder, which is far from the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    blocks = BLOCK.findall((ROOT / "README.md").read_text(encoding="utf-8"))
    program = tmp_path / "game.py"
    program.write_text(next(code for kind, code in blocks if kind == "python"), encoding="utf-8")
    return program
