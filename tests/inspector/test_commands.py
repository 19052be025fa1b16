"""`--inspect`, on the examples and on `ssaudio play`."""

import os
import subprocess
import sys

import pytest

from tests.inspector.reading import Reader, events_in, frames_of
from tests.programs import run
from tests.test_examples import EXAMPLES

PLAY = [sys.executable, "-m", "ssaudio", "play"]


@pytest.mark.parametrize(
    ("command", "first"),
    [(PLAY, "music"), ([sys.executable, EXAMPLES / "ship_walk.py"], "fuel_rush")],
)
def test_offline_the_page_is_saved_beside_the_sound(command, first, tmp_path):
    assert "take.inspector.html" in run(*command, "--inspect", "--out", tmp_path / "take.wav")
    frames = frames_of(tmp_path / "take.inspector.html")
    assert events_in(frames)[0][1:3] == ["play", first]
    assert frames[-1]["loudness"]["integrated"] > -40


@pytest.mark.usefixtures("no_card")
def test_the_game_serves_what_it_plays(tmp_path):
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, EXAMPLES / "starship_game.py", "--inspect"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as game:
        try:
            url = next(line for line in game.stdout if "inspector" in line).split()[-1]
            with Reader(url) as reader:
                while not (frame := reader.next()).get("puddles"):
                    pass
        finally:
            game.kill()
    assert "throttle" in [name for _, name, *_ in frame["tunables"]]
