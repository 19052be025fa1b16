"""The port of a whole game sounds as the game did."""

import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from ssaudio.wav import write_wav
from tests.ecs.game import level, tone
from tests.porting.sdl import BLOCK, RATE, record

SOURCE = Path(__file__).with_name("arena.py").read_text(encoding="utf-8").splitlines(keepends=True)
TONES = {"click": 2000, "theme": 400, "hum": 800, "blast": 1200}
HEARD = {  # the gain of each sound that is heard at the end of each part
    "menu": {"theme": 1, "click": 1},
    "options": {"theme": 0.5},
    "match": {"theme": 0.5, "hum": 1},
    "zoomed out": {"theme": 0.5, "hum": 0.5},
    "paused": {"theme": 0.5, "click": 1},
    "kill": {"theme": 0.5, "blast": 1},
    "second wave": {"theme": 0.5, "hum": 1},
    "new match": {"theme": 0.5},
    "loaded": {"theme": 0.5, "hum": 1},
    "game over": {"theme": 0.5},
}


def version(without):
    return "".join(line for line in SOURCE if not line.endswith(f"  # {without}\n"))


def check(samples, parts, placed=1):
    assert [part for part, _ in parts] == list(HEARD)
    for part, frame in parts:
        for name, hz in TONES.items():
            expected = HEARD[part].get(name, 0) * (placed if name in ("hum", "blast") else 1)
            heard = level(samples[(frame - 10) * BLOCK : frame * BLOCK], hz, channel=0)
            assert heard == pytest.approx(expected, abs=0.01), (part, name)


@pytest.fixture(autouse=True)
def _sounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, hz in TONES.items():
        write_wav(tmp_path / f"{name}.wav", tone(hz, 0.5).samples, RATE)


def test_the_game_as_it_was_written(tmp_path):
    (tmp_path / "game.py").write_text(version(without="+"), encoding="utf-8")
    [(samples, parts)] = record(["from game import results, steps"], tmp_path)
    check(samples, parts)


def test_the_port(monkeypatch):
    monkeypatch.setitem(sys.modules, "game", game := ModuleType("game"))  # for pickle
    exec(version(without="-"), vars(game))
    with game.audio.engine as engine:
        samples = np.concatenate([engine.render(BLOCK) for _ in game.steps()])
    check(samples, game.results, placed=0.5**0.5)  # a position pans at constant power
