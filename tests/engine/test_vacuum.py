"""Air, resynthesis and touch, as the core does them. tests/ecs has the rules about entities."""

import numpy as np
import pytest

from ssaudio import Clip, Engine
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    butterworth,
    click_db,
    db,
    hear,
    level_at,
    noise,
    rms,
    steady,
    tone,
    unity,
    unity_mix,
)

HERE = (0, 0, 0)
STAGES = ["glitch_degrade", "glitch_flange", "glitch_stutter", "glitch_beep"]


def suit(level=0, pressure=0, channels=1, seed=0, **glitch):
    engine = Engine(channels=channels, mix=unity_mix(rush_gain=0), seed=seed)
    engine.pressure, engine.resynthesizer = pressure, level
    engine.buses["resynth"].set(**glitch)
    return engine


def only(stage, **settings):
    return dict.fromkeys(STAGES, 0) | {stage: 1} | settings


def glitched(samples, level=1, **options):
    engine = suit(level, **options)
    engine.play(Clip.from_array(samples, RATE), position=HERE, hazard=True)
    return engine.render(len(samples))[:, 0]


def steps(samples):
    """The middle of each of the clock's steps."""
    return samples[: len(samples) // 6000 * 6000].reshape(-1, 6000)[:, 400:5600]


@pytest.mark.parametrize(("listener", "source", "heard"), [(1, 1, 1), (0, 1, 0), (1, 0, 0)])
def test_airborne_sound_needs_pressure_at_both_ends(listener, source, heard):
    engine = suit(pressure=listener)
    engine.play(steady(1), position=HERE, pressure=source)
    assert np.all(hear(engine, 0.1) == heard)


@pytest.mark.parametrize("bus", ["music", "ui", "game"])
def test_music_ui_and_the_suit_are_not_airborne(bus):
    engine = suit()
    engine.play(steady(1), bus=bus, pressure=0)
    assert np.all(hear(engine, 0.1) == 1)


@pytest.mark.parametrize("venting", [True, False])
def test_a_change_of_pressure_takes_a_second_and_a_half_and_the_highs_go_first(venting):
    engine = suit(pressure=venting)
    for hz in (100, 1500, 6000):
        engine.play(tone(hz, level=0.3), loop=True, position=HERE)
    hear(engine, 0.2)
    engine.pressure = not venting
    out = hear(engine, 1.5)[:: 1 if venting else -1, 0].reshape(30, -1)
    low, middle, high = ([db(level_at(row, hz) / 0.3) for row in out] for hz in (100, 1500, 6000))
    assert high[3] < -3 < middle[3]
    assert middle[15] < -12 < -4 < low[15]
    assert -45 < low[29] < -25
    assert rms(hear(engine, 0.2)[4800:]) == pytest.approx(0 if venting else 0.367, abs=1e-3)


def test_the_airs_low_pass_ends_at_200_hz():
    engine = suit(pressure=0.001)
    for hz in (20, 400):
        engine.play(tone(hz), position=HERE)
    out = hear(engine, 1)[RATE // 2 :, 0]
    assert level_at(out, 400) / level_at(out, 20) == pytest.approx(abs(butterworth(400, 200)), 0.01)


def test_a_change_of_pressure_reverses_midway():
    engine = suit(pressure=1)
    engine.play(steady(1), loop=True, position=HERE)
    hear(engine, 0.2)
    engine.pressure = 0
    down = hear(engine, 1)
    engine.pressure = 1
    up = hear(engine, 1)
    np.testing.assert_allclose(up, down[::-1], atol=0.003)
    assert click_db(np.concatenate([down, up])) < NO_CLICK


def test_air_rushes_both_ways_and_then_stops():
    engine = Engine()
    hear(engine, 0.2)
    for pressure in (0, 1):
        engine.pressure = pressure
        assert db(rms(hear(engine, 1.5))) > -40
        assert not hear(engine, 2)[-1000:].any()


def test_a_game_can_replace_the_rush():
    engine = unity()
    engine.replace_rush(tone(700, 1.5))
    engine.pressure = 0.5
    assert not hear(engine, 0.2).any()
    engine.pressure = 0
    np.testing.assert_allclose(
        hear(engine, 1)[:, 0], 0.25 * np.sin(np.arange(RATE) * np.pi * 1400 / RATE), atol=1e-6
    )


@pytest.mark.parametrize(("level", "reach"), [(1, 10), (2, 20), (3, 40)])
def test_each_level_has_its_range_with_a_soft_edge_on_top_of_attenuation(level, reach):
    for share, edge in [(0.5, 1), (0.9, 1), (0.95, 0.5), (1, 0)]:
        engine = suit(level, glitch=0)
        engine.play(steady(1), position=(share * reach, 0, 0), hazard=True)
        assert engine.render(1)[0, 0] == pytest.approx(edge * 2 / (share * reach), abs=1e-6)


@pytest.mark.parametrize(("level", "hazard"), [(0, True), (3, False)])
def test_resynthesis_needs_a_resynthesizer_and_a_hazard(level, hazard):
    engine = suit(level)
    engine.play(tone(440), position=HERE, hazard=hazard)
    assert not hear(engine, 0.5).any()


@pytest.mark.parametrize("level", [0, 1, 3])
def test_in_air_a_hazard_is_clean_at_any_range(level):
    engine, samples = suit(level, pressure=1), noise(RATE)
    engine.play(Clip.from_array(samples, RATE), position=(64, 0, 0), hazard=True)
    assert np.array_equal(hear(engine, 1), samples / 32)


def test_a_new_level_reaches_a_playing_hazard_at_once():
    engine = suit(1, glitch=0)
    engine.play(steady(1), position=(16, 0, 0), hazard=True)
    assert not hear(engine, 0.2).any()
    engine.resynthesizer = 2
    assert hear(engine, 0.025)[-1, 0] == pytest.approx(1 / 8)


def test_severity_falls_with_the_level_never_to_clean_and_the_hazard_stays_recognisable():
    time = np.arange(8 * RATE) / RATE
    partials = np.array([173, 409, 911, 1399])
    hazard = np.sin(2 * np.pi * np.outer(time, partials)).sum(axis=1) / 8
    heard = [glitched(hazard, level) for level in (1, 2, 3)]
    likeness = [np.corrcoef(hazard, out)[0, 1] for out in heard]
    assert likeness[0] < likeness[1] < likeness[2] < 0.98
    power = abs(np.fft.rfft(heard[0])) ** 2
    near_a_partial = abs(np.arange(len(power))[:, np.newaxis] / 8 - partials).min(axis=1) < 40
    assert power[near_a_partial].sum() > 0.8 * power.sum()


def test_the_degrader_holds_at_4_to_16_khz_and_keeps_6_to_12_bits():
    out = steps(glitched(noise(4 * RATE), **only("glitch_degrade")))
    rates = (abs(np.diff(out)) > 1e-6).mean(axis=1) * RATE
    assert 3700 < rates.min() < 5000 < 13_000 < rates.max() < 16_100
    held = steps(
        glitched(
            noise(4 * RATE), **only("glitch_degrade", glitch_min_rate=RATE, glitch_max_rate=RATE)
        )
    )
    bits = np.log2(12**-0.5 / rms(held - steps(noise(4 * RATE)[:, 0]), axis=1))
    assert 5.9 < bits.min() < 7 < 11 < bits.max() < 12.1


def test_the_flanger_takes_a_new_delay_of_1_to_8_ms_eight_times_a_second():
    dry = noise(4 * RATE)[:, 0]
    echoes = steps(glitched(dry, **only("glitch_flange")) * np.hypot(1, 0.8) - dry) / 0.8
    delayed = {delay: steps(np.roll(dry, delay)) for delay in range(48, 385)}
    found = [
        [delay for delay, copy in delayed.items() if abs(copy[step] - echo).max() < 1e-5]
        for step, echo in enumerate(echoes)
    ]
    assert all(len(delays) == 1 for delays in found)
    assert len({delays[0] for delays in found}) > 25


def test_the_stutter_repeats_slices_of_20_to_60_ms():
    clock = np.arange(8 * RATE) / 2**19
    out = steps(glitched(clock, **only("glitch_stutter")))
    behind = np.round((steps(clock) - out) * 2**19).astype(int)
    repeated = [np.flatnonzero(np.bincount(step) > 200) for step in behind]
    slices = [delays[1] for delays in repeated if len(delays) > 1]
    assert 10 < len(slices) < 40
    assert 960 <= min(slices) <= max(slices) <= 2880


def test_beeps_lie_between_800_and_3000_hz_and_need_input():
    beeps = steps(glitched(np.full(8 * RATE, 0.5), **only("glitch_beep")) - 0.5)
    sounded = beeps[rms(beeps, axis=1) > 0.01]
    hz = abs(np.fft.rfft(sounded, RATE)).argmax(axis=1)
    assert 10 < len(hz) < 40
    assert 800 <= hz.min() <= hz.max() <= 3000
    assert not glitched(np.pad(np.full(RATE, 0.5), (0, 2 * RATE)))[RATE + 1000 :].any()


def test_two_hazards_step_together():
    engine, samples = suit(1, channels=2), noise(2 * RATE)
    for x in (-2, 2):
        engine.play(Clip.from_array(samples, RATE), position=(x, 0, 0), hazard=True)
    left, right = hear(engine, 2).T
    assert np.array_equal(left, right)
    assert rms(left - samples[:, 0]) > 0.1


@pytest.mark.parametrize("channels", [2, 6, 8])
def test_every_channel_steps_alike(channels):
    engine, samples = suit(1, channels=channels), noise(2 * RATE)
    engine.play(Clip.from_array(samples, RATE), position=HERE, hazard=True)
    out = hear(engine, 2)
    speakers = np.delete(out, 3, axis=1) if channels > 2 else out
    assert np.all(speakers == speakers[:, :1])
    assert channels == 2 or not out[:, 3].any()
    assert np.corrcoef(out[:, 0], glitched(samples))[0, 1] > 0.999


def test_the_glitch_follows_the_seed():
    samples = noise(RATE)
    assert np.array_equal(glitched(samples, seed=5), glitched(samples, seed=5))
    assert rms(glitched(samples, seed=5) - glitched(samples, seed=6)) > 0.1


def test_the_glitch_can_go_on_any_bus_and_come_off_again():
    engine, samples = unity(channels=1), noise(2 * RATE)
    engine.play(Clip.from_array(samples, RATE), bus="ui")
    engine.buses["ui"].set(glitch=1)
    assert rms(hear(engine, 1) - samples[:RATE]) > 0.1
    engine.buses["ui"].set(glitch=0)
    assert np.array_equal(hear(engine, 1)[2000:], samples[RATE + 2000 :])


@pytest.mark.parametrize("route", ["grab", "prox", "physics"])
@pytest.mark.parametrize("pressure", [0, 1])
def test_a_touched_source_comes_through_the_suit_unpanned_and_unattenuated(route, pressure):
    engine = suit(pressure=pressure, channels=2)
    engine.play(tone(1600), position=(500, 0, 0), touch=route)
    left, right = hear(engine, 0.2)[4800:].T
    assert np.array_equal(left, right)
    assert level_at(left, 1600) == pytest.approx(0.5 * abs(butterworth(1600, 800)), rel=1e-3)


def test_touch_comes_in_over_30_ms_and_goes_over_150():
    engine = suit()
    voice = engine.play(steady(1), position=HERE)
    hear(engine, 0.2)
    voice.set_touch("grab")
    assert hear(engine, 0.2)[[720, 1500], 0] == pytest.approx([0.5, 1], abs=0.02)
    voice.set_touch(None)
    assert hear(engine, 0.2)[[3600, 7260], 0] == pytest.approx([0.5, 0], abs=0.02)


def test_the_touched_copy_shares_the_playhead_of_the_airborne_sound():
    engine, samples = suit(pressure=1), noise(RATE)
    engine.buses["touch"].set(filter_mix=0)
    voice = engine.play(Clip.from_array(samples, RATE), position=HERE)
    hear(engine, 0.5)
    voice.set_touch("prox")
    assert np.array_equal(hear(engine, 0.5)[2000:], 2 * samples[26_000:])


@pytest.mark.parametrize(
    ("louder", "ducked", "amount"),
    [("grab", "prox", 9), ("physics", "grab", 12), ("physics", "prox", 12)],
)
def test_a_more_deliberate_touch_ducks_a_lesser_one(louder, ducked, amount):
    engine = suit()
    engine.play(steady(1), loop=True, position=HERE, touch=ducked)
    hear(engine, 0.2)
    engine.play(steady(0.0033, 0.2), position=HERE, touch=louder)  # just over the threshold
    out = db(hear(engine, 0.5)[:, 0])
    assert out[[720, 9000, 9600 + 6100, 22_500]] == pytest.approx(
        [-amount, -amount, -amount / 2, 0], abs=0.2
    )
