"""The mix against figures that were measured in Chromium. These tests need no browser."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ssaudio import Clip, Mix
from tests.chromium import ours
from tests.chromium.measure import MS, QUIET, RATE, decibels, impulse, rms, sine, steady_level
from tests.chromium.web_audio_graph import COMPRESSORS, room_impulse_response

FIGURES = json.loads(Path(__file__).with_name("chromium.json").read_text())
SMALL_SIGNAL_DB = 0.1
STEADY_DB = 0.5
each_compressor = pytest.mark.parametrize("name", COMPRESSORS)


def compress(name, signal, lookahead=None):
    """`signal` through one compressor of the default mix, and nothing else."""
    strip = Mix.default().buses[name]
    settings = ("threshold_db", "knee_db", "ratio", "attack", "release")
    mix = ours.bare_mix()
    mix.buses["ui"] = replace(
        mix.buses["ui"],
        lookahead=strip.lookahead if lookahead is None else lookahead,
        **{setting: getattr(strip, setting) for setting in settings},
    )
    return ours.render(mix, ui=signal)[:, 0]


@each_compressor
def test_a_compressor_has_the_same_make_up_gain_and_delay(name):
    expected = FIGURES["compressors"]["by_name"][name]
    click = compress(name, impulse(QUIET, 20 * MS), ours.CHROMIUM_LOOKAHEAD)
    assert click.argmax() == expected["delay_frames"]
    gain_db = decibels(click.max() / QUIET)
    assert gain_db == pytest.approx(expected["makeup_gain_db"], abs=SMALL_SIGNAL_DB)


@each_compressor
def test_a_compressor_settles_at_the_same_levels(name):
    figures = FIGURES["compressors"]
    levels = [steady_level(compress(name, sine(level, RATE))) for level in figures["input_dbfs"]]
    assert levels == pytest.approx(figures["by_name"][name]["steady_output_dbfs"], abs=STEADY_DB)


@each_compressor
@pytest.mark.parametrize(("step", "step_ms"), [("step_up", 1000), ("step_down", 2000)])
def test_a_compressor_follows_a_step_in_the_same_way(name, step, step_ms):
    figures = FIGURES["compressors"]["by_name"][name]
    steps = sine(np.repeat([-40, 6, -40, -40], RATE), 4 * RATE)
    output = compress(name, steps, ours.CHROMIUM_LOOKAHEAD)[figures["delay_frames"] :]
    before, after = (rms(signal[: 3 * RATE].reshape(-1, MS), 1) for signal in (steps, output))
    expected = figures[step]
    times = np.arange(expected["time_ms"][-1] + 1)
    gain_db = decibels((after / before)[step_ms - expected["step_at_ms"] + times])
    curve = np.interp(times, expected["time_ms"], expected["gain_db"])
    assert gain_db == pytest.approx(curve, abs=SMALL_SIGNAL_DB)


@pytest.mark.parametrize("path", FIGURES["small_signal_response"]["gain_db"])
def test_small_signals_have_the_same_frequency_response(path):
    figures = FIGURES["small_signal_response"]
    bus, _, cutoff = path.partition("_cutoff_")
    click = {bus: impulse(QUIET, 200 * MS)}
    left = ours.render(ours.shipped_mix(wet=False), cutoff=int(cutoff or 1000), **click)[:, 0]
    transform = np.exp(-2j * np.pi * np.outer(figures["frequency_hz"], np.arange(len(left))) / RATE)
    gain_db = decibels(np.abs(transform @ left) / QUIET)
    assert gain_db == pytest.approx(figures["gain_db"][path], abs=SMALL_SIGNAL_DB)


@pytest.mark.parametrize("bus", ["game", "ui", "music"])
@pytest.mark.parametrize("master", [0.3, 1.0])
def test_loud_signals_settle_at_the_same_levels(bus, master):
    figures = FIGURES["loud_levels"]
    mix = ours.shipped_mix(wet=False, master_volume=master)
    tones = (sine(level, RATE) for level in figures["input_dbfs"])
    levels = [steady_level(ours.render(mix, **{bus: tone})) for tone in tones]
    assert levels == pytest.approx(figures["output_dbfs"][f"master_{master}"][bus], abs=STEADY_DB)


@pytest.mark.parametrize("supplied", [False, True], ids=["generated", "supplied"])
def test_the_room_is_normalised_in_the_same_way(supplied):
    figures = FIGURES["convolver"]
    room = Clip.from_array(room_impulse_response(), RATE) if supplied else None
    mix = ours.shipped_mix(master_volume=1, room=room)
    for strip in mix.buses.values():
        strip.chorus_send = 0
    click = impulse(QUIET, RATE)
    dry = ours.render(replace(mix, wet=False), ui=click)
    wet = (ours.render(mix, ui=click) - dry)[ours.latency(mix) :] / (0.1 * dry.max())
    level_db = decibels(rms(wet[: figures["impulse_response_frames"]]))
    assert level_db == pytest.approx(figures["normalised_rms_db"], abs=SMALL_SIGNAL_DB)


@pytest.mark.parametrize("base", [1000, 5000])
def test_warp_moves_the_cutoff_along_the_same_curve(base):
    """A tone with its channels a quarter turn apart shows the filter's gain at every frame."""
    probe_hz = 12_000
    turn = np.exp(2j * np.pi * probe_hz * np.arange(2 * RATE) / RATE)
    mix = ours.changed(ours.bare_mix(), warp_rate=1, warp_filter_mix=1)
    mix.buses["music"].filter_mix = 1
    enter, leave = 0.2, 0.8  # each on a whole quantum, where changes land
    tone = np.stack([turn.real, turn.imag], axis=1)
    output = ours.render(mix, music=0.5 * tone, cutoff=base, warp=[(enter, 1), (leave, 0)])

    phasor = (output[:, 0] + 1j * output[:, 1]) / (0.5 * turn)
    gain = np.abs(np.convolve(phasor, np.ones(4) / 4, "same"))
    offsets = np.arange(0, 500, 10) * MS
    gain = gain[np.concatenate([round(step * RATE) + offsets for step in (enter, leave)])]
    warped = np.tan(np.pi * probe_hz / RATE) / (gain**-2 - 1) ** 0.25  # Butterworth, inverted
    cutoff = RATE / np.pi * np.arctan(warped)
    assert cutoff == pytest.approx(FIGURES["warp_cutoff"]["cutoff_hz"][f"base_{base}"], rel=0.01)
