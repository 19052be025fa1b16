import sys

import pytest

import ssaudio
from tests.ecs.game import RATE, fresh_world

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]  # sdl.py replaces a symbol


@pytest.fixture(autouse=True)
def _own_world_and_no_device(monkeypatch, tmp_path):
    """Lets a test render the engine that `install` makes."""
    monkeypatch.setattr(ssaudio.Engine, "start", lambda engine, **_: engine)
    monkeypatch.setattr("ssaudio.ecs.audio.native_rate", lambda _: RATE)
    monkeypatch.setattr("ssaudio.ecs.audio._made", [])
    monkeypatch.setattr("platformdirs.user_config_path", lambda app, **_: tmp_path / app)
    fresh_world()
    yield
    fresh_world()
