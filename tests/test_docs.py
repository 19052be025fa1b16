"""Runs the manual's code as a reader would: each page's blocks in order, as one program.

A page that defines tests runs under pytest. A block that is only a sketch is fenced as `py`. A
block of another language is saved beside the program if its first line is a comment with a file's
name, such as `# sounds.toml`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ssaudio
from ssaudio import ecs, synth

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w/-]+\.\w+)\n")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RELEASED = sorted(ROOT.glob("tests/released/*/manual/*.md"))  # the code of earlier manuals


def program_of(page):
    """Prose becomes blank lines, so that a traceback's line numbers are the page's."""
    text, program = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            program += "\n" * (text.count("\n", 0, block.start(2)) - program.count("\n")) + block[2]
    return program


@pytest.mark.parametrize(
    "page", list(filter(program_of, PAGES + RELEASED)), ids=lambda page: str(page.relative_to(ROOT))
)
@pytest.mark.usefixtures("no_card")
def test_a_pages_code_runs(page, tmp_path):
    for language, content in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language != "python" and (name := FILE_NAME.match(content)):
            (tmp_path / name[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name[1]).write_text(content, encoding="utf-8")
    program = program_of(page)
    (tmp_path / "page.py").write_text(program, encoding="utf-8")
    runner = ["-m", "pytest"] if "\ndef test_" in program else []
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(ROOT)}
    environment |= {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}  # for stored settings
    command = [sys.executable, *runner, "page.py"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search(r"AudioWarning: the \w+ of entity", done.stdout + done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("module", [ssaudio, ecs, synth], ids=lambda module: module.__name__)
def test_the_reference_has_every_public_name(module):
    quoted = set(re.findall(r"`(\w+)", (ROOT / "docs/reference.md").read_text(encoding="utf-8")))
    assert set(module.__all__) - quoted == set()
