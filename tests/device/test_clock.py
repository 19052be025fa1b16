"""The engine's clock, against what is heard."""

import time

import numpy as np
import pytest

import ssaudio
from tests.device.listening import RATE, sine, start, tone, wait_for_sound
from tests.pulse import wait_until


def test_suspend_stops_the_clock_and_resume_plays_on(pulse):
    with pulse.record() as recording, start() as engine:
        engine.play(tone(), loop=True)
        wait_for_sound(recording)
        engine.suspend()
        engine.suspend()
        stopped_at = engine.time
        assert not recording.listen(1.3)[RATE // 2 :].any()
        assert engine.time == stopped_at
        engine.resume()
        engine.resume()
        wait_for_sound(recording)
        assert len(pulse.control("list", "short", "sink-inputs").splitlines()) == 1


@pytest.mark.parametrize("buffer_ms", [20, 200])
def test_a_last_sound_is_heard_out(server, buffer_ms):
    server.start()
    clip = ssaudio.Clip.from_array(np.r_[sine(0.3), sine(0.02, hertz=5000)], RATE)
    with ssaudio.Engine() as engine:
        engine.play(clip, bus="ui")
        expected = engine.render(RATE // 2)[:, 0]
    with server.record() as recording:
        with ssaudio.Engine() as engine:
            engine.start(buffer_ms=buffer_ms)
            wait_until(lambda: engine.time > 0.5)
            voice = engine.play(clip, bus="ui")
            while voice.playing:
                time.sleep(0.001)
        recording.listen(0.3)
        heard = recording.samples[:, 0]

    def ending(samples):
        """The energy of the high note that ends the sound."""
        spectrum = np.abs(np.fft.rfft(samples, 20 * RATE)) ** 2
        return spectrum[20 * 4000 : 20 * 6000].sum()

    assert ending(heard) == pytest.approx(ending(expected), rel=0.1)
