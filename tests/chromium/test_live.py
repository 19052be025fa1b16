"""The mix against Chromium itself, sample by sample and envelope by envelope."""

import numpy as np
import pytest

from ssaudio import Clip, Engine, synth
from tests.chromium import ours
from tests.chromium import web_audio_graph as graph
from tests.chromium.measure import MS, RATE, decibels, rms
from tests.programs import require

FRAMES = 6 * RATE
NULL_DB = -60
ROOM = Clip.from_array(graph.room_impulse_response(), RATE)

# Master, sfx and music volumes, and depth.
DEFAULT = (0.3, 0.8, 0.6, 0.5)
FULL = (1, 1, 1, 1)


@pytest.fixture(scope="module", autouse=True)
def browser():
    require("chromium")
    with graph.chromium():
        yield


def played(clips, every, gain):
    """The clips in turn, `every` so many seconds, as one stereo signal."""
    with Engine(RATE, mix=ours.bare_mix()) as engine:
        for count, at in enumerate(np.arange(0.05, FRAMES / RATE, every)):
            engine.play(clips[count % len(clips)], at=at, gain=gain)
        return engine.render(FRAMES)


def battle():
    """Loud enough to work every compressor."""
    shots = [synth.chime(0), synth.chime(3), synth.explosion(), synth.sheet_metal_impact()]
    return {
        "game": played(shots, every=0.19, gain=2),
        "ui": played([synth.click(), synth.stamp(), synth.reward()], every=0.7, gain=2),
        "music": played([synth.music()], every=60, gain=2),
    }


def noise_bursts():
    """Full-scale noise in every bus, at a new level every 125 ms."""
    rng = np.random.default_rng(0)
    levels = np.repeat(rng.choice([0.01, 0.1, 0.5, 1], (3, 48, 1)), FRAMES // 48, axis=1)
    return dict(
        zip(("game", "ui", "music"), levels * rng.uniform(-1, 1, (3, FRAMES, 2)), strict=True)
    )


def snap(seconds):
    """Noise that starts at full scale, and has died away within `seconds`."""
    frames = max(1, round(seconds * RATE))
    noise = np.random.default_rng(0).uniform(-1, 1, frames) * np.geomspace(1, 1e-3, frames)
    return Clip.from_array(noise / np.abs(noise).max(), RATE)


def both(make_mix, scene, volumes, wet=True, **options):
    """Our output and Chromium's, with the difference in delay removed."""
    master, sfx, music, depth = volumes
    mix = make_mix(
        master_volume=master, sfx_volume=sfx, music_volume=music, depth=depth, wet=wet, room=ROOM
    )
    options |= scene()
    theirs = graph.render(
        master=master, sfx=sfx, music_volume=music, depth=depth, wet=wet, **options
    )
    late = ours.CHROMIUM_LATENCY - ours.latency(mix)
    return ours.render(mix, **options)[: FRAMES - late], theirs[late:]


def residue_db(mine, theirs):
    return decibels(rms(mine - theirs) / rms(theirs))


def envelope_errors_db(mine, theirs):
    """The 95th percentile and the worst, over 50 ms windows that are above -50 dBFS."""
    window = 50 * MS
    whole = len(mine) // window * window
    mine, theirs = (rms(signal[:whole].reshape(-1, 2 * window), 1) for signal in (mine, theirs))
    heard = theirs > 10 ** (-50 / 20)
    assert heard.sum() >= 10
    errors = np.abs(decibels(mine[heard] / theirs[heard]))
    return np.percentile(errors, 95), errors.max()


@pytest.mark.parametrize("scene", [battle, noise_bursts])
@pytest.mark.parametrize("volumes", [DEFAULT, FULL], ids=["default", "full"])
def test_with_the_same_look_ahead_the_dry_and_wet_paths_null(scene, volumes):
    dry = np.array(both(ours.browser_mix, scene, volumes, wet=False))
    whole = np.array(both(ours.browser_mix, scene, volumes))
    assert residue_db(*dry) < NULL_DB
    assert residue_db(*whole) < NULL_DB
    assert residue_db(*(whole - dry)) < NULL_DB


@pytest.mark.parametrize("scene", [battle, noise_bursts])
def test_as_shipped_envelopes_agree(scene):
    typical, worst = envelope_errors_db(*both(ours.shipped_mix, scene, DEFAULT, cutoff=5000))
    assert typical < 1
    assert worst < 2.5


def test_as_shipped_envelopes_agree_through_warp():
    warp = [(1.0, 0.5), (2.0, 1.0), (4.0, 0.0)]
    renders = both(ours.shipped_mix, battle, DEFAULT, cutoff=5000, warp=warp)
    typical, worst = envelope_errors_db(*renders)
    assert typical < 1
    assert worst < 2.5


@pytest.mark.parametrize("bus", ["game", "ui"])
@pytest.mark.parametrize(
    ("click", "gain", "mix"),
    [
        pytest.param(synth.click(), 1, ours.shipped_mix, id="synth"),
        pytest.param(snap(0), 1, ours.shipped_mix, id="impulse"),
        pytest.param(snap(0.015), 1, ours.shipped_mix, id="snap"),
        # At 0 dBFS a click measures the look-ahead and little else, so it gets the browser's.
        pytest.param(synth.click(), 2.85, ours.browser_mix, id="synth at full scale"),
    ],
)
def test_isolated_clicks_agree_at_full_volume(bus, click, gain, mix):
    def scene():
        return {bus: played([click], every=0.413, gain=gain)}

    typical, worst = envelope_errors_db(*both(mix, scene, FULL))
    assert typical < 2.5
    assert worst < 3
