"""What playing at another rate adds to a sound, on each instruction set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssaudio import Clip
from tests.engine.listening import (
    RATE,
    SETS,
    db,
    fit_tone,
    noise,
    quick,
    rms,
    sine,
    tone,
    unity,
    unity_mix,
)

rates = st.floats(-4, 3).map(lambda octaves: float(np.float32(2**octaves)))
file_rates = st.sampled_from([8000, 22_050, 44_100, 48_000, 96_000])
engine_rates = st.sampled_from([22_050, 44_100, 48_000, 96_000])
each_set = pytest.mark.parametrize("instruction_set", SETS)


def resampled(hz, file_rate, rate, engine_rate=RATE, bus=None, **options):
    engine = unity(sample_rate=engine_rate, **options)
    engine.play(tone(hz, 9000 * rate / engine_rate + 0.05, 1, file_rate), rate=rate, bus=bus)
    return engine.render(8192)[2048:, 0]


@each_set
@pytest.mark.parametrize("engine_rate", [22_050, 44_100, 192_000])
def test_at_its_own_rate_a_clip_passes_unchanged(instruction_set, engine_rate):
    engine, samples = unity(sample_rate=engine_rate, instruction_set=instruction_set), noise(999, 2)
    engine.play(Clip.from_array(samples, engine_rate))
    assert np.array_equal(engine.render(1200), np.pad(samples, ((0, 201), (0, 0))))


@each_set
@pytest.mark.parametrize("rate", [0.8, 1, 1.25])
def test_10_khz_at_44_1_khz_is_69_db_clean(instruction_set, rate):
    out = resampled(10_000, 44_100, rate, instruction_set=instruction_set)
    level, rest = fit_tone(out, 10_000 * float(np.float32(rate)))
    assert db(rest / level * 2**0.5) < -69
    assert abs(db(level)) < 0.05


@each_set
@quick
@given(st.floats(0.01, 0.227), file_rates, rates, engine_rates)
def test_any_tone_in_the_band_is_60_db_clean(instruction_set, share, file_rate, rate, engine_rate):
    hz = share * min(file_rate, engine_rate / rate)
    if file_rate * rate > 16 * engine_rate:
        rate /= 4
    out = resampled(hz, file_rate, rate, engine_rate, instruction_set=instruction_set)
    level, rest = fit_tone(out, hz * rate, engine_rate)
    assert db(rest / level * 2**0.5) < -60
    assert abs(db(level)) < 0.15


@each_set
@quick
@given(st.floats(0, 1), st.sampled_from([44_100, 48_000, 96_000]), st.floats(1.5, 4))
def test_what_would_fold_below_a_third_of_the_rate_is_60_db_down(
    instruction_set, share, file_rate, rate
):
    lowest = RATE * 2 / 3 / rate
    hz = lowest + share * (file_rate / 2 - lowest)
    assert db(rms(resampled(hz, file_rate, rate, instruction_set=instruction_set)) * 2**0.5) < -60


@each_set
@quick
@given(st.floats(0.02, 0.41) | st.just(0.41), st.sampled_from([1000, 5512, 11_025, 22_050, 31_999]))
def test_a_file_of_a_low_rate_has_no_false_tones(instruction_set, share, file_rate):
    out = resampled(share * file_rate, file_rate, 1, instruction_set=instruction_set)
    level, rest = fit_tone(out, share * file_rate)
    assert db(rest / level * 2**0.5) < -90
    assert abs(db(level)) < 0.1


@each_set
@quick
@given(
    st.floats(0.01, 0.41) | st.just(0.41),
    st.sampled_from([32_000, 44_100, 48_000, 96_000, 192_000]),
    st.floats(0.5, 1, width=32) | st.just(1),
    st.sampled_from([44_100, 48_000, 96_000]),
)
def test_music_is_flat_and_90_db_clean(instruction_set, share, file_rate, rate, engine_rate):
    hz = share * min(file_rate, engine_rate / rate)
    out = resampled(hz, file_rate, rate, engine_rate, "music", instruction_set=instruction_set)
    level, rest = fit_tone(out, hz * rate, engine_rate)
    assert db(rest / level * 2**0.5) < -90
    assert abs(db(level)) < 0.1


@pytest.mark.parametrize("hz", [15_000, 18_000])
def test_music_under_warp_is_as_clean(hz):
    engine = unity(mix=unity_mix(warp_filter_mix=0, warp_rate=0.75))
    engine.warp = 1
    engine.music.play(tone(hz, 1, 1, 44_100))
    level, rest = fit_tone(engine.render(RATE)[2048:, 0], hz * 0.75)
    assert db(rest / level * 2**0.5) < -90
    assert abs(db(level)) < 0.1


@quick
@given(st.floats(0, 1), st.floats(1.375, 4.5, width=32))
def test_what_would_fold_in_music_is_90_db_down(share, rate):
    lowest = RATE * 2 / 3 / rate
    hz = lowest + share * (RATE / 2 - lowest)
    assert db(rms(resampled(hz, RATE, rate, bus="music")) * 2**0.5) < -90


@each_set
@quick
@given(st.integers(1, 400), st.integers(0, 200), rates, st.sampled_from([1, 2]))
def test_a_loop_sounds_as_its_unrolled_samples_do(instruction_set, length, intro, rate, channels):
    samples = noise(intro + length + 50, channels)
    passes = np.tile(samples[intro : intro + length], (9000 // length + 1, 1))
    looped, unrolled = (unity(instruction_set=instruction_set) for _ in range(2))
    region = {"loop_start": intro / RATE, "loop_end": (intro + length) / RATE}
    looped.play(Clip.from_array(samples, RATE), rate=rate, loop=True, **region)
    unrolled.play(Clip.from_array(np.concatenate([samples[:intro], passes]), RATE), rate=rate)
    assert np.array_equal(looped.render(1024), unrolled.render(1024))


def test_a_voice_that_is_back_at_rate_1_finds_its_frame_cleanly():
    engine = unity()
    voice = engine.play(tone(10_000), rate=1 + 0.45 / (1280 + 1024))  # with half of the glide
    engine.render(1280)
    voice.rate = 1
    out = engine.render(9600)[:, 0].astype(float)
    # Any steady sine obeys this recurrence, so what is left over is a click or noise.
    left = out[2:] + out[:-2] - 2 * np.cos(2 * np.pi * 10_000 / 48_000) * out[1:-1]
    assert db(np.abs(left).max() / 0.5) < -40
    assert np.array_equal(out[-1000:], sine(10_000)[9880:10_880])
