"""A bus's high-pass, EQ, distortion, echo and make-up gain, and the guards on the output."""

import re

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import signal
from scipy.io import wavfile

import ssaudio
from ssaudio import Band, Clip, Duck, Strip, synth
from tests.engine.test_walls import RATES, flat, gains, roughness, sine
from tests.programs import require, run

BANDS = [Band(60, 9, 0.7), Band(900, -18, 4), Band(3000, 6), Band(14000, -5, 2)]


def impulse_response(rate, seconds=1, **settings):
    engine = flat(rate)
    engine.buses.add("fx", Strip(**settings))
    engine.play(Clip.from_array(np.array([0.1]), rate), bus="fx")
    return 10 * engine.render(round(rate * seconds))[:, 0].astype(float)


def peaking(band, rate):
    """From Bristow-Johnson's cookbook."""
    a, w = 10 ** (band.gain_db / 40), 2 * np.pi * band.hz / rate
    alpha, middle = np.sin(w) / (2 * band.q), -2 * np.cos(w)
    return [1 + alpha * a, middle, 1 - alpha * a], [1 + alpha / a, middle, 1 - alpha / a]


def decibels(x):
    return 20 * np.log10(np.abs(x) + 1e-30)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(
    ("highpass", "eq"), [(20, []), (3000, []), (None, BANDS), (300, BANDS[1:])]
)
def test_the_filters_follow_their_formulas(rate, highpass, eq):
    hz = np.geomspace(30, 20000, 200)
    filters = [peaking(band, rate) for band in eq]
    filters += [signal.butter(2, highpass, "high", fs=rate)] if highpass else []
    expected = sum(decibels(signal.freqz(*each, hz, fs=rate)[1]) for each in filters)
    heard = signal.freqz(impulse_response(rate, highpass=highpass, eq=eq), 1, hz, fs=rate)[1]
    assert decibels(heard) == approx(expected, abs=0.1)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("time", [0.01, 0.3137, 2])
def test_an_echo_repeats_on_time_through_silence(rate, time):
    heard = impulse_response(rate, 3.5 * time, echo_time=time, echo_feedback=0.5, echo_mix=0.8)
    expected = np.zeros_like(heard)
    expected[:: round(rate * time)] = 1, 0.8, 0.4, 0.2
    assert np.abs(heard - expected).max() < 1e-6


def test_an_echo_that_was_turned_off_does_not_come_back():
    engine = flat()
    engine.buses["game"].set(echo_mix=1, echo_time=1)
    engine.play(sine(500)).stop_at(0.5)
    engine.render(24000)
    engine.buses["game"].set(echo_mix=0)
    engine.render(4800)
    engine.buses["game"].set(echo_mix=1)
    assert not engine.render(96000).any()


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("hz", [440, 3001, 7001])
def test_full_drive_gives_its_curves_harmonics_and_no_audible_aliases(rate, hz):
    engine = flat(rate)
    engine.buses["game"].set(drive=1)
    engine.play(sine(hz, rate), loop=True)
    heard = np.abs(np.fft.rfft(engine.render(2 * rate)[rate:, 0].astype(float)))[:18000] * 2 / rate
    x = 32 * 0.25 * np.sin(2 * np.pi * np.arange(4096) / 4096)
    curve = x / np.hypot(1, x)
    expected = np.abs(np.fft.rfft(0.25 * curve / curve.max())) / 2048
    odd = np.arange(1, 9000 // hz + 1, 2)
    assert decibels(heard[odd * hz]) == approx(decibels(expected[odd]), abs=0.2)
    assert decibels(np.delete(heard, np.s_[::hz]).max() / heard[hz]) < -60


@pytest.mark.parametrize(("makeup_db", "expected"), [(None, 0.6 * 15), (0, 0), (-3, -3)])
def test_make_up_gain_is_a_browsers_unless_it_is_given(makeup_db, expected):
    heard = impulse_response(48000, threshold_db=-18, knee_db=0, ratio=6, makeup_db=makeup_db)
    assert decibels(heard[0]) == approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("there", "back"),
    [
        ({"highpass": 800}, {"highpass": None}),
        ({"eq": BANDS}, {"eq": []}),
        ({"drive": 0.2}, {"drive": 0}),
        ({"echo_mix": 1, "echo_time": 0.0513}, {"echo_mix": 0}),
        ({"echo_mix": 0.5, "echo_time": 0.0113}, {"echo_time": 0.0777, "echo_feedback": 0.6}),
        ({"makeup_db": -9}, {"makeup_db": None}),
    ],
)
def test_every_effect_comes_and_goes_with_no_click(there, back):
    engine = flat()
    engine.play(sine(200), loop=True)
    blocks = [engine.render(5000)]
    for settings in (there, back) * 2:
        engine.buses["game"].set(**settings)
        blocks.append(engine.render(7777))
    assert roughness(np.concatenate(blocks)) < 0.002
    assert np.abs(blocks[1] - blocks[2]).max() > 0.01


@pytest.mark.parametrize(
    "settings", [{"eq": BANDS * 2}, {"eq": [Band(5, 0)]}, {"echo_time": 3}, {"drive": 2}]
)
def test_a_bad_effect_is_refused_by_name(settings):
    engine, [name] = flat(), settings
    with pytest.raises(ValueError, match=name):
        engine.buses.add("fx", Strip(**settings))
    with pytest.raises(ValueError, match=name):
        engine.buses["ui"].set(**settings)
    assert "fx" not in engine.buses


@pytest.mark.parametrize("hz", [30, 1000, 5000])
def test_the_ceiling_turns_an_overload_down_and_then_lets_go(hz):
    engine = flat()
    voice = engine.play(sine(hz), gain=16, loop=True)
    heard = engine.render(96000)[:, 0]
    spectrum = np.abs(np.fft.rfft(heard[48000:]))
    assert np.linalg.norm(np.delete(spectrum, hz)) < 0.01 * spectrum[hz]
    assert 0.96 < np.abs(heard[48000:]).max() <= np.abs(heard).max() <= 1
    voice.gain = 1
    assert np.array_equal(engine.render(96000)[-4800:, 0], sine(hz).samples[-4800:, 0])


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("limit", [-1, -6])
def test_the_true_peak_keeps_to_its_limit_by_ffmpegs_meter(rate, limit, tmp_path):
    mix = ssaudio.Mix.flat()
    mix.true_peak_db = limit
    engine = ssaudio.Engine(rate, mix=mix)
    engine.music.play(synth.music(), gain=3)
    for index, sound in enumerate([synth.sparks(), synth.explosion(), synth.click()] * 2):
        engine.play(sound, gain=4, at=0.3 * index, rate=1 + index / 10)
    wavfile.write(tmp_path / "hot.wav", rate, engine.render(2 * rate))
    meter = "ebur128=peak=true:metadata=1,ametadata=print:file=-"
    printed = run(require("ffmpeg"), "-i", tmp_path / "hot.wav", "-af", meter, "-f", "null", "-")
    peak = max(map(float, re.findall(r"true_peaks?_ch\d=([\d.]+)", printed)))
    assert decibels(peak) == approx(limit, abs=0.2)


def test_under_its_true_peak_limit_a_sound_is_only_late():
    mix = ssaudio.Mix.flat()
    mix.true_peak_db = -1
    engine, noise = ssaudio.Engine(mix=mix), np.random.default_rng(0).uniform(-0.3, 0.3, 1024)
    engine.play(Clip.from_array(noise, 48000))
    expected = np.pad(noise.astype(np.float32), (engine.latency_frames, 1000))
    assert np.array_equal(engine.render(len(expected))[:, 0], expected)


@pytest.mark.parametrize("parent", ["glue", "game", "air", "music", "machines"])
@pytest.mark.parametrize("others", [0, 0.5])
def test_dialogue_follows_its_own_slider_wherever_it_hangs(parent, others):
    engine = flat()
    engine.buses.add("machines", Strip(parent="air", gain=0.5))
    engine.buses.add("lines", Strip(parent=parent, slider="dialogue"))
    engine.buses.add("radio", Strip(parent="lines"))
    engine.buses.add("fans", Strip(parent="machines"))
    engine.sfx_volume, engine.music_volume, engine.dialogue_volume = others, others, 0.8
    spoken = 0.8 * (0.5 if parent == "machines" else 1)
    expected = dict.fromkeys(("game", "air", "music", "ui"), others)
    expected |= {"lines": spoken, "radio": spoken, "machines": others / 2, "fans": others / 2}
    for bus, gain in expected.items():
        voice = engine.play(sine(500), bus=bus)
        assert (gains(engine, 0.05)[0], engine.buses[bus].reach) == approx((gain, gain), abs=1e-3)
        voice.stop()


@pytest.mark.parametrize(
    ("gain", "fader", "slider", "ducks"),
    [
        (1, 1, 1, True),
        (1, 1, 0, True),
        (0.01, 1, 1, False),
        (1, 0.01, 1, False),
        (0.02, 1, 1, True),
    ],
)
def test_a_duck_goes_by_what_is_heard_before_the_players_sliders(gain, fader, slider, ducks):
    engine = flat()
    engine.buses.duck(Duck("air", "music", 12))
    engine.buses["game"].gain, engine.sfx_volume = fader, slider
    engine.play(sine(500), bus="air", gain=gain)
    engine.render(4800)
    assert decibels(engine.buses["music"].ducked) == approx(-12 * ducks, abs=0.01)


def test_a_duck_holds_through_a_pause_in_a_line():
    engine = flat()
    engine.buses.duck(Duck("ui", "music", 12))
    engine.play(sine(500), bus="ui", gain=0.1).stop_at(0.2)
    depths = [(engine.render(4800), decibels(engine.buses["music"].ducked))[1] for _ in range(8)]
    assert depths == approx([-12] * 5 + [-12 * 0.6, -12 * 0.2, 0], abs=0.25)


@pytest.mark.parametrize("route", [{"touch": "grab"}, {"hazard": True}])
def test_every_route_obeys_the_fader_of_a_games_own_bus(route):
    engine = flat()
    engine.pressure, engine.resynthesizer = 0, 3
    engine.buses.add("machines", Strip(parent="air"))
    engine.buses.add("fans", Strip(parent="machines"))
    voice = engine.play(sine(200), bus="fans", position=(0, 0, -1), loop=True, **route)
    before = gains(engine)
    engine.buses["machines"].gain = 0.1
    assert gains(engine) == approx(before * 0.1, rel=0.01)
    assert before.min() > 0.5
    assert voice.status.touch_send + voice.status.resynth_send == approx(0.1)


def test_the_rush_is_the_same_at_any_frame_rate_and_stops_for_a_pause():
    levels = []
    for fps in (30, 60, 120):
        engine, blocks = ssaudio.Engine(mix=ssaudio.Mix.flat()), []
        for frame in range(2 * fps):
            engine.pressure = 1 - frame / fps / 3
            blocks.append(engine.render(48000 // fps))
        power = np.concatenate(blocks)[24000:, 0] ** 2
        within_a_frame = power.reshape(-1, 8, 48000 // fps // 8).mean(axis=(0, 2))
        assert within_a_frame.max() < 1.6 * within_a_frame.min()
        levels.append(10 * np.log10(power.mean()))
    assert levels == approx([levels[1]] * 3, abs=0.5)
    engine.pressure = 1
    engine.render(4800)
    engine.buses["game"].pause()
    assert not engine.render(9600)[4800:].any()
