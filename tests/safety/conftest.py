import numpy as np
import pytest

from ssaudio.wav import write_wav


@pytest.fixture(scope="session")
def track(tmp_path_factory):
    """A file to stream: one second of 440 Hz, at 44.1 kHz."""
    path = tmp_path_factory.mktemp("safety") / "track.wav"
    write_wav(path, 0.5 * np.sin(2 * np.pi * 440 * np.arange(44100) / 44100), 44100)
    return path
