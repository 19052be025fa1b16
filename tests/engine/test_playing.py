"""Pan, counts, caps, the rate of a bus and the samples of a clip."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from tests.ecs.game import LEFT, RATE, RIGHT, level, pitch, tone


@pytest.fixture
def engine():
    with ssaudio.Engine(RATE, mix=ssaudio.Mix.flat()) as engine:
        yield engine


def hear(engine):
    return engine.render(RATE // 4)[-RATE // 10 :]


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(("pan", "gains"), [(0, (1, 1)), (-1, (1, 0)), (0.25, (0.75, 1))])
def test_pan_turns_the_far_side_down_from_the_first_frame(engine, channels, pan, gains):
    clip = ssaudio.Clip.from_array(np.full((RATE, channels), 0.5), RATE)
    voice = engine.play(clip, pan=pan)
    assert engine.render(1)[0] == approx(np.multiply(gains, 0.5), abs=1e-4)
    voice.pan = -pan
    assert hear(engine)[-1] == approx(np.multiply(gains[::-1], 0.5), abs=1e-4)


def test_a_position_overrides_pan(engine):
    engine.play(tone(500), pan=-1, position=(2, 0, 0))
    heard = hear(engine)
    assert level(heard, 500, RIGHT) > 100 * level(heard, 500, LEFT)


@pytest.mark.parametrize("pan", [1.01, float("nan")])
def test_a_pan_out_of_range_is_refused(engine, pan):
    with pytest.raises(ValueError, match="pan"):
        engine.play(tone(500), pan=pan)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("times", [1, 2, 5])
def test_times_repeats_with_no_gap(engine, tmp_path, stream, times):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 1001)
    ssaudio.wav.write_wav(tmp_path / "noise.wav", noise, RATE)
    voice = engine.play(tmp_path / "noise.wav", times=times, stream=stream)
    expected = np.pad(np.tile(noise, times), (0, 1000))
    assert engine.render(len(expected))[:, 0] == approx(expected, abs=1e-4)
    assert not voice.playing


@pytest.mark.parametrize(("when_full", "survivors"), [("skip", [0, 1]), ("steal", [1, 2])])
def test_a_play_past_its_cap_is_dropped_or_takes_the_oldests_place(engine, when_full, survivors):
    voices = [engine.play(tone(500), max_instances=2, when_full=when_full) for _ in range(3)]
    assert level(hear(engine), 500, LEFT) == approx(2, abs=0.01)
    assert [index for index, voice in enumerate(voices) if voice.playing] == survivors


def test_a_buss_rate_reaches_the_buses_below_it_and_no_others(engine):
    engine.buses["game"].rate, engine.buses["air"].rate = 0.5, 1.5
    for bus, hz in [("game", 500), ("air", 750), ("ui", 1000)]:
        voice = engine.play(tone(1000), bus=bus)
        assert pitch(hear(engine)) == approx(hz, abs=1)
        voice.stop()


def test_a_clips_samples_are_read_only_and_outlive_it():
    given = np.random.default_rng(0).uniform(-1, 1, (100, 2)).astype(np.float32)
    samples = ssaudio.Clip.from_array(given, RATE).samples
    others = [ssaudio.Clip.from_array(np.zeros((100, 2)), RATE) for _ in range(8)]
    assert np.array_equal(samples, given), others
    with pytest.raises(ValueError, match="read-only"):
        samples[0] = 0
