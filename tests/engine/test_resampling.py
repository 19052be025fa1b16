"""What playing at another rate adds to a sound, on each instruction set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal.windows import kaiser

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


def sweep_of_steps(lengths, widths):
    """The steps on both sides of each change of table, where a table does worst."""
    edges = sorted({width / length for length in lengths for width in widths})
    return [float(np.float32(edge * nudge)) for edge in edges for nudge in (0.9999, 1.0001)]


def false_tones(hz, step, below, **options):
    """The level of a tone at its own pitch, and of all else that comes out below a frequency."""
    file_rate = RATE if step <= 8 else 2 * RATE
    rate = step * RATE / file_rate
    out = resampled(hz / rate, file_rate, rate, **options)
    power = abs(np.fft.rfft(out * (window := kaiser(len(out), 16)))) ** 2
    power *= 4 / len(out) / np.sum(window**2)
    pitch = np.fft.rfftfreq(len(out), 1 / RATE)
    own = abs(pitch - hz) < 80
    return db(power[own].sum() ** 0.5), db(power[~own & (pitch < below)].sum() ** 0.5)


@each_set
def test_no_fast_step_leaves_a_false_tone_below_a_third_of_the_rate(instruction_set):
    steps = sweep_of_steps([8, 9.5], [16, 24, 32, 48, 64, 88, 120])
    for step in [1.3334, 2, 3, 4, 8, 16, *steps]:
        for share in [0.1, 0.227, 0.3, 0.4, 0.52, 0.6, 0.667, 0.7, 0.75, 0.82, 0.9, 0.99, 1.3, 1.9]:
            if share < step / 2:
                level, rest = false_tones(
                    share * RATE, step, RATE / 3, instruction_set=instruction_set
                )
                assert rest < -60, (step, share)
                assert share > 0.227 or abs(level) < 0.11, (step, share)


@each_set
def test_music_is_as_clean_at_every_step(instruction_set):
    for step in [0.5, 0.92, 2, 4, *sweep_of_steps([28.25], [32, 38, 45, 54, 64, 77, 92, 110]), 4.5]:
        for share in [0.1, 0.3, 0.41, 0.667, 0.7, 0.8, 1.2]:
            hz = share * RATE * min(step, 1)
            if hz < 0.41001 * RATE * step or (step > 1.2 and hz < RATE * step / 2):
                below = RATE / 2 if share <= 0.41 else RATE / 3
                level, rest = false_tones(
                    hz, step, below, bus="music", instruction_set=instruction_set
                )
                assert rest < -90, (step, share)
                assert share > 0.41 or abs(level) < 0.02, (step, share)


@each_set
def test_a_file_at_twice_the_engines_rate_keeps_its_highs_and_its_timing(instruction_set):
    for hz in range(500, 16_001, 500):
        out = resampled(hz, 2 * RATE, 1, instruction_set=instruction_set)
        assert np.abs(out - sine(hz, level=1)[2048:8192]).max() < 0.002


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
@given(st.integers(1, 400), st.integers(0, 200), rates | st.just(2), st.sampled_from([1, 2]))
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
