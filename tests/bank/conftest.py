import pytest

from tests.bank.studio import Studio, flat_engine
from tests.ecs.game import fresh_world


@pytest.fixture
def studio(tmp_path):
    fresh_world()
    with flat_engine() as engine:
        yield Studio(tmp_path, engine)
    fresh_world()


@pytest.fixture
def engine(studio):
    return studio.engine
