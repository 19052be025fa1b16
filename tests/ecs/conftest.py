import esper
import pytest

from ssaudio import ecs
from tests.ecs.game import Game, fresh_world
from tests.ecs.ship import RATES, Ship


@pytest.fixture(autouse=True)
def _own_world_and_settings(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_config_path", lambda app, **_: tmp_path / app)
    fresh_world()
    yield
    fresh_world()


@pytest.fixture
def game():
    return Game()


@pytest.fixture
def player():
    """Hears a sound that is straight to one side in that speaker alone."""
    return esper.create_entity(ecs.Position(), ecs.Listener(pan_width=0))


@pytest.fixture(params=RATES)
def ship(request):
    return Ship(request.param)
