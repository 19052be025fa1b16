import pytest

from tests.device.alsa import Alsa
from tests.device.listening import device_threads
from tests.pulse import wait_until


@pytest.fixture(autouse=True)
def no_thread_outlives_its_engine():
    yield
    wait_until(lambda: not device_threads())


@pytest.fixture
def alsa(no_card, monkeypatch):
    """A machine with ALSA and no sound server."""
    made = Alsa(no_card.folder)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(made.config))
    return made
