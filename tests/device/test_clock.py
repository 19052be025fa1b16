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


def readings(read, count=300):
    """Rows of the wall's time and a reading, about a millisecond apart."""
    rows = []
    for _ in range(count):
        rows.append((time.monotonic(), read()))
        time.sleep(0.001)
    return np.array(rows)


@pytest.mark.parametrize("rate", [RATE, 44100])
def test_the_clock_and_the_music_move_evenly_through_each_block(pulse, rate):
    with start(sample_rate=rate, buffer_ms=200) as engine:
        engine.warp = 1
        engine.music.play(tone(30), rate=0.5)
        wait_until(lambda: engine.music.time > 0.2)
        for read, speed in [(lambda: engine.time, 1), (lambda: engine.music.time, 0.4)]:
            wall, steps = np.diff(readings(read), axis=0).T
            assert steps.min() >= 0
            assert np.median(steps / wall) == pytest.approx(speed, rel=0.1)


def test_the_musics_time_keeps_to_its_loop_and_to_pauses_and_seeks(pulse):
    with start(buffer_ms=200) as engine:
        music = engine.music
        music.play(tone(30), loop_start=0.05, loop_end=0.12)
        wait_until(lambda: music.voice.elapsed > 0.5)
        times = readings(lambda: music.time)[:, 1]
        assert 0.05 <= times.min() < times.max() <= 0.12

        music.play(tone(31))
        wait_until(lambda: music.time > 0.1)
        for place in (20, 10):
            music.seek(place)
            assert place <= music.time < place + 5
        for change in (music.pause, music.resume):
            before = music.time
            change()
            assert np.diff([before, *readings(lambda: music.time, 100)[:, 1]]).min() >= 0


def test_a_sound_is_heard_the_output_delay_after_its_time(pulse):
    with pulse.record() as recording, start(buffer_ms=400) as engine:
        wait_until(lambda: engine.time > 1)
        engine.play(tone(), loop=True, at=(at := engine.time + 0.5))
        wait_for_sound(recording)

        def delay():
            return engine.time - at - np.count_nonzero(recording.samples[:, 0]) / RATE

        assert np.median(readings(delay, 50)[:, 1]) == pytest.approx(engine.output_delay, rel=0.25)
        engine.suspend()
        assert engine.output_delay == engine.latency_frames / RATE
