"""Buses, volumes and the master chain. tests/chromium holds the comparisons with a browser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import fftconvolve

from ssaudio import Clip, Duck, Engine, Mix, Strip
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    SETS,
    butterworth,
    click_db,
    db,
    hear,
    level_at,
    noise,
    quick,
    rms,
    steady,
    tone,
    unity,
    unity_mix,
)


def room_only(response=None, **changes):
    mix = unity_mix(wet=True, room=response, **changes)
    mix.buses["limiter"].room_send = 1
    return mix


def impulse():
    return Clip.from_array([1.0], RATE)


@pytest.mark.parametrize("bus", ["game", "ui", "music"])
def test_the_flat_mix_plays_a_sound_as_it_is(bus):
    engine, samples = Engine(mix=Mix.flat()), noise(5000, 2)
    engine.play(Clip.from_array(samples, RATE), bus=bus)
    assert engine.latency_frames == 0
    np.testing.assert_allclose(engine.render(5000), samples, atol=1e-7)


@pytest.mark.parametrize("rate", [22_050, 48_000, 192_000])
def test_the_default_mix_is_three_and_a_half_milliseconds_late(rate):
    engine = Engine(rate)
    engine.play(Clip.from_array([0.01], rate), bus="ui")
    assert engine.render(1000)[:, 0].argmax() == engine.latency_frames
    assert engine.latency_frames == pytest.approx(0.0035 * rate, abs=1)


@pytest.mark.parametrize("rate", [22_050, 96_000])
@pytest.mark.parametrize("hz", [100, 2000, 8000])
def test_a_low_pass_is_butterworth(rate, hz):
    engine = unity(sample_rate=rate)
    engine.buses["ui"].set(cutoff=2000)
    engine.play(tone(hz, level=1, rate=rate), bus="ui")
    heard = level_at(hear(engine, 0.5)[2000:, 0], hz, rate)
    assert db(heard) == pytest.approx(db(abs(butterworth(hz, 2000, rate))), abs=0.01)


@pytest.mark.parametrize(
    "change",
    [
        lambda engine: setattr(engine, "master_volume", 0.1),
        lambda engine: setattr(engine, "music_volume", 0),
        lambda engine: setattr(engine, "muted", True),
        lambda engine: setattr(engine, "depth", 1),
        lambda engine: setattr(engine, "warp", 1),
        lambda engine: setattr(engine, "music_cutoff", 50),
        lambda engine: engine.buses["music"].set(gain=0),
        lambda engine: engine.buses["glue"].set(cutoff=100),
        lambda engine: engine.buses["music"].set(threshold_db=-40, ratio=10),
        lambda engine: engine.buses["music"].pause(),
        lambda engine: engine.buses["music"].stop(),
    ],
)
@pytest.mark.parametrize("mix", [Mix.default, Mix.flat])
def test_a_change_is_heard_and_never_clicks(change, mix):
    changed, unchanged = Engine(mix=mix()), Engine(mix=mix())
    for engine in (changed, unchanged):
        engine.warp = 0.5
        engine.play(tone(200, 3), bus="music")
    before = hear(changed, 1)
    change(changed)
    after = hear(changed, 0.5)
    assert click_db(np.concatenate([before[-1000:], after])) < NO_CLICK
    if mix == Mix.default or changed.depth == 0.5:  # the flat mix has no room, and so no depth
        assert rms(after - hear(unchanged, 1.5)[RATE:]) > 1e-3 * rms(before)


def test_what_is_set_before_the_first_frame_holds_from_it():
    engine = Engine(mix=Mix.flat())
    engine.master_volume, engine.sfx_volume = 1, 0.5
    engine.buses["game"].gain = 0.5
    engine.play(steady(1)).gain = 0.5
    assert np.all(engine.render(300) == 0.125)


def test_muted_is_exact_zeros_and_keeps_the_master_volume():
    engine = Engine()
    engine.depth, engine.master_volume = 1, 0.7
    engine.music.play(tone(440, level=1))
    loud = rms(hear(engine, 1)[-4800:])
    engine.muted = True
    assert not hear(engine, 0.5)[1440:].any()
    engine.muted = False
    assert engine.master_volume == 0.7
    assert rms(hear(engine, 1.5)[-4800:]) == pytest.approx(loud, rel=0.1)


@pytest.mark.parametrize(
    "name", ["master_volume", "sfx_volume", "music_volume", "depth", "warp", "pressure"]
)
def test_shares_clamp_and_refuse_what_is_not_finite(name):
    engine = Engine()
    for value, kept in [(-3, 0), (7, 1), (1e30, 1), (0.35, 0.35)]:
        setattr(engine, name, value)
        assert getattr(engine, name) == kept
    for value in (np.nan, np.inf):
        with pytest.raises(ValueError, match=f"{name}.*finite"):
            setattr(engine, name, value)
    assert getattr(engine, name) == 0.35


def test_the_ceiling_leaves_a_quiet_mix_alone_and_keeps_any_step_below_one():
    quiet = np.linspace(-0.89, 0.89, 12_800, dtype="f4")
    engine = unity(mix=unity_mix(ceiling=True))
    engine.play(Clip.from_array(np.r_[quiet, np.repeat([20, -900, 0.5, 3], 3001)], RATE))
    out = engine.render(25_000)[:, 0]
    assert np.array_equal(out[: len(quiet)], quiet)
    assert 0.99 < abs(out).max() <= 1


@pytest.mark.parametrize(("depth", "trim", "send"), [(0, 1, 0), (0.5, 0.925, 0.1), (1, 0.85, 0.2)])
def test_depth_trims_the_music_and_sends_it_to_the_room(depth, trim, send):
    engine = unity(mix=unity_mix(wet=True, depth_trim=Mix.default().depth_trim))
    engine.depth = depth
    engine.play(impulse(), bus="music")
    out = hear(engine, 0.6)
    assert out[0, 0] == pytest.approx(trim)
    assert rms(out[1:]) == pytest.approx(trim * send * 10 ** (-58.736 / 20), rel=0.001, abs=1e-12)


@pytest.mark.parametrize("instruction_set", SETS)
@pytest.mark.parametrize("frames", [1, 129, 1792, 1793, 2817, 30_000])
def test_the_room_is_an_exact_convolution(instruction_set, frames):
    response, dry = noise(frames, 2, seed=1), noise(5000, 2)
    mix = room_only(Clip.from_array(response, RATE))
    engine = Engine(mix=mix, instruction_set=instruction_set)
    response = response * 10 ** (-58 / 20) * 44_100 / RATE / rms(response)
    expected = fftconvolve(dry, response, axes=0)
    for _ in range(2):  # the second time, it has been asleep
        engine.play(Clip.from_array(dry, RATE))
        out = engine.render(128 * 1001)
        out[:5000] -= dry
        assert rms(out[: len(expected)] - expected) < 1e-5 * rms(expected) + 3e-8
        assert not out[-1000:].any()


def test_the_generated_room_has_five_reflections_and_falls_60_db_in_half_a_second():
    engine = Engine(mix=room_only())
    engine.play(impulse())
    room = hear(engine, 0.7)
    room[0] = 0
    room /= room[:1920].max() / 0.8
    for channel in room.T:
        taps = np.flatnonzero(abs(channel[:1920]) > 0.01)
        assert channel[taps] == pytest.approx([0.8, -0.7, 0.6, -0.5, 0.4], abs=1e-4)
        assert list((taps / 48 - 5) // 7) == [0, 1, 2, 3, 4]
    time = np.arange(1920, 24_000)[:, np.newaxis] / RATE
    tail = room[1920:24_000] / (0.3 * 10 ** (-6 * time))
    assert 0.99 < abs(tail).max() < 1.01
    assert rms(tail[-5000:]) == pytest.approx(3**-0.5, rel=0.03)
    assert abs(np.corrcoef(tail.T)[0, 1]) < 0.03
    assert abs(room[28_800:]).max() < 1e-5


def test_a_room_at_another_rate_keeps_its_timing():
    echo = np.zeros(22_050)
    echo[11_025] = 1
    engine = Engine(mix=room_only(Clip.from_array(echo, 44_100)))
    engine.play(impulse())
    assert hear(engine, 0.5)[1:, 0].argmax() + 1 == 12_000


def test_the_chorus_is_two_delays_that_swing_against_each_other():
    mix = unity_mix(wet=True)
    mix.buses["limiter"].chorus_send = 1
    engine, frames = Engine(mix=mix), np.arange(2 * RATE)
    engine.play(tone(1000, 2))
    out = hear(engine, 2)
    dry, swing = 0.5 * np.sin(2 * np.pi * frames / 48), 96 * np.sin(np.pi * frames / RATE)
    for channel, delay in enumerate([336 + swing, 432 - swing]):
        expected = dry + np.interp(frames - delay, frames, dry)
        assert abs(out[:, channel] - expected).max() < 2e-4


def test_in_surround_the_wet_sends_fold_to_stereo_and_return_in_front():
    engine = Engine(channels=8, mix=room_only())
    engine.play(impulse(), position=(-2, 0, 0))
    out = hear(engine, 0.6)
    assert list(np.flatnonzero(out[0] > 1e-3)) == [6]
    assert list(np.flatnonzero(rms(out[1:], axis=0) > 1e-6)) == [0]


@pytest.mark.parametrize("silence", ["pause", "stop"])
def test_silencing_a_bus_leaves_its_siblings_samples_unchanged(silence):
    def ui_heard(with_game):
        engine = unity()  # with no ceiling, which both would share
        for hz in (300, 500, 700):
            if with_game:
                engine.play(tone(hz + 50), rate=1.1)
            engine.play(tone(hz), bus="ui", rate=0.9)
        engine.render(1000)
        getattr(engine.buses["game"], silence)()
        return engine.render(10_000)[1000:]

    assert np.array_equal(ui_heard(True), ui_heard(False))


def test_a_pause_menu_freezes_game_sounds_while_ui_and_music_go_on():
    engine = unity()
    placed = engine.play(tone(300, 3), position=(0, 0, 0))
    engine.play(tone(500, 3), bus="ui")
    engine.music.play(tone(700, 3))
    hear(engine, 0.2)
    engine.buses["game"].pause()
    queued = engine.play(tone(900, 3))
    out = hear(engine, 1)[4800:, 0]
    assert [level_at(out, hz) for hz in (300, 500, 700, 900)] == pytest.approx(
        [0, 0.5, 0.5, 0], abs=1e-3
    )
    assert engine.buses["air"].paused
    assert (placed.time, queued.time) == pytest.approx((0.2, 0), abs=0.011)
    engine.buses["game"].resume()
    hear(engine, 0.5)
    assert (placed.time, queued.time) == pytest.approx((0.7, 0.5), abs=0.011)


@pytest.mark.parametrize("added_while_playing", [False, True])
@pytest.mark.parametrize("level", [0.004, 0.5])
def test_a_bus_over_the_threshold_ducks_another_by_the_full_amount(added_while_playing, level):
    mix, duck = (
        unity_mix(),
        Duck("dialogue", "music", amount_db=10, attack=0.05, release=0.2, hold=0),
    )
    if not added_while_playing:
        mix.buses["dialogue"] = Strip()
        mix.ducks.append(duck)
    engine = Engine(mix=mix)
    engine.music.play(Clip.from_array(np.full((100, 2), [1.0, 0]), RATE))
    hear(engine, 0.2)
    if added_while_playing:
        engine.buses.add("dialogue")
        engine.buses.duck(duck)
    engine.play(Clip.from_array(np.full((24_000, 2), [0, level]), RATE), bus="dialogue")
    music = db(hear(engine, 1)[:, 0])
    at = [round(time * RATE) for time in (0.028, 0.06, 0.49, 0.603, 0.72)]
    assert music[at] == pytest.approx([-5, -10, -10, -5, 0], abs=0.2)


@pytest.mark.parametrize(("parent", "gain"), [("glue", 0.5), ("game", 0.5), ("music", 0.25)])
def test_an_added_bus_follows_one_slider_once_and_so_does_its_send(parent, gain):
    def heard(sfx, music):
        engine = unity(mix=unity_mix(wet=True, sfx_volume=sfx, music_volume=music, depth=0))
        engine.buses.add("extra", Strip(parent=parent, room_send=1))
        engine.play(impulse(), bus="extra")
        return hear(engine, 0.1)

    np.testing.assert_allclose(heard(0.5, 0.25), gain * heard(1, 1), atol=1e-8)


def test_a_meter_shows_the_peak_and_falls_60_db_a_second():
    engine = unity()
    engine.play(tone(1000, 0.2, level=0.25), bus="ui")
    hear(engine, 0.2)
    assert (engine.buses["ui"].level, engine.buses["game"].level) == (0.25, 0)
    hear(engine, 0.5)
    assert db(engine.buses["ui"].level / 0.25) == pytest.approx(-30, abs=0.2)


def test_a_bus_fades_over_the_time_asked():
    engine = unity()
    engine.play(steady(1), loop=True)
    engine.buses["game"].set(gain=0, fade=1)
    np.testing.assert_allclose(hear(engine, 1)[:, 0], 1 - np.arange(RATE) / RATE, atol=1e-4)


def busy_scene(sizes, **options):
    """Two stretches of 6,000 frames, each rendered in pieces of these sizes."""
    engine, out = Engine(max_voices=4, **options), []
    engine.resynthesizer, engine.pressure = 1, 0.5
    music = engine.music.play(Clip.from_array(noise(3000, 2), 44_100))
    for stretch in range(2):
        engine.warp = engine.pressure = stretch
        music.seek(0.01)
        for i in range(4):
            route = {"position": (i, 0, stretch), "hazard": i == 0, "touch": "grab" if i else None}
            clip = tone(300 * i + 200, 0.2, 1)
            engine.play(clip, rate=(0.5, 3), at=engine.time + i / 99, **route)
        edges = np.minimum(np.cumsum([0, *sizes, 6000]), 6000)
        out += [engine.render(size) for size in np.diff(edges)]
    return np.concatenate(out)


@quick
@given(st.lists(st.integers(0, 1500), max_size=30), st.sampled_from([1, 2, 6, 8]))
def test_the_same_calls_give_the_same_samples_however_renders_are_sized(sizes, channels):
    assert np.array_equal(busy_scene(sizes, channels=channels), busy_scene([], channels=channels))


def test_another_seed_gives_other_samples():
    assert rms(busy_scene([], seed=1) - busy_scene([])) > 0.01


@pytest.mark.parametrize("instruction_set", SETS[1:])
def test_each_instruction_set_matches_the_baseline(instruction_set):
    mix = Mix.default()
    mix.buses["resynth"].glitch_degrade = 0  # a quantiser turns the least rounding into a step
    baseline = busy_scene([], mix=mix, instruction_set="baseline")
    other = busy_scene([], mix=mix, instruction_set=instruction_set)
    assert Engine(instruction_set=instruction_set).stats.instruction_set == instruction_set
    assert db(rms(other - baseline) / rms(baseline)) < -90
