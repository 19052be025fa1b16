"""A voice's own low-pass, occlusion, spread and ways."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import signal

import ssaudio
from ssaudio.engine.ways import WAY, set_ways
from ssaudio.native import lib

RATES = [44100, 48000, 96000]
SETS = [
    name
    for name in ("baseline", "avx2", "avx512")
    if lib.ssa_cpu_has(getattr(lib, f"SSA_INSTRUCTIONS_{name.upper()}"))
]


def flat(rate=48000, **options):
    mix = ssaudio.Mix.flat()
    mix.rush_gain, mix.buses["resynth"].glitch = 0, 0
    return ssaudio.Engine(rate, mix=mix, **options)


def sine(hz, rate=48000):
    return ssaudio.Clip.from_array(0.25 * np.sin(2 * np.pi * hz * np.arange(rate) / rate), rate)


def gains(engine, after=0.3):
    """Of a `sine`, in each speaker."""
    engine.render(round(after * engine.sample_rate))
    return engine.render(engine.sample_rate // 10).std(axis=0) * 2**0.5 / 0.25


def butterworth(hz, cutoff, rate):
    return abs(signal.freqz(*signal.butter(2, cutoff, fs=rate), [hz], fs=rate)[1][0])


def give_way(engine, voice, **fields):
    way = np.zeros(1, WAY)
    for name, value in ({"gain": 1} | fields).items():
        way[name] = value
    set_ways(engine.control, np.array([voice.id]), way)


def roughness(samples, rate=48000):
    """What lies above 3 kHz, at its peak and as a share of a `sine`."""
    highs = signal.sosfilt(signal.butter(8, 3000, "high", fs=rate, output="sos"), samples, axis=0)
    return np.abs(highs[rate // 50 :]).max() / 0.25


@pytest.mark.parametrize("instruction_set", SETS)
@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("cutoff", [20, 600, 15000])
def test_a_voices_low_pass_is_a_butterworth_and_plays_out_its_tail(rate, cutoff, instruction_set):
    noise = np.random.default_rng(0).uniform(-0.2, 0.3, (3000, 2))
    engine = flat(rate, instruction_set=instruction_set)
    voice = engine.play(ssaudio.Clip.from_array(noise, rate), cutoff=cutoff)
    padded = np.pad(noise, [(0, rate // 2), (0, 0)])
    expected = signal.lfilter(*signal.butter(2, cutoff, fs=rate), padded, axis=0)
    assert np.abs(engine.render(len(padded)) - expected).max() < 2e-5
    assert not voice.playing


def test_an_open_low_pass_passes_samples_unchanged_again():
    engine, clip = flat(), sine(1000)
    voice = engine.play(clip, cutoff=500, occlusion=1)
    engine.render(12000)
    voice.cutoff, voice.occlusion = None, 0
    assert np.array_equal(engine.render(24000)[12000:, 0], clip.samples[24000:36000, 0])


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("occlusion", [0.25, 0.5, 1])
@pytest.mark.parametrize("hz", [100, 2000])
def test_occlusion_is_even_in_decibels_and_in_pitch(rate, occlusion, hz):
    engine = flat(rate)
    voice = engine.play(sine(hz, rate), occlusion=occlusion)
    cutoff, gain = 20000 * (600 / 20000) ** occlusion, 10 ** (-12 * occlusion / 20)
    assert gains(engine, after=0.02) == approx(
        [gain * butterworth(hz, cutoff, rate)] * 2, rel=0.002
    )
    assert (voice.status.bus_send, voice.status.cutoff) == approx((gain, cutoff), rel=1e-4)


@pytest.mark.parametrize("rate", RATES)
def test_a_wall_takes_a_tenth_of_a_second_to_come(rate):
    engine = flat(rate)
    voice = engine.play(ssaudio.Clip.from_array(np.full(rate, 0.5), rate))
    engine.render(1280)
    voice.occlusion = 1
    decibels = 20 * np.log10(engine.render(rate // 5)[:, 0] / 0.5)
    assert decibels[[rate // 40, rate // 20, rate // 9]] == approx([-3, -6, -12], abs=0.05)


@pytest.mark.parametrize(
    "change",
    [
        lambda voice: setattr(voice, "occlusion", 1 - voice.occlusion),
        lambda voice: setattr(voice, "cutoff", None if voice.cutoff else 800),
        lambda voice: setattr(voice, "spread", 1 - voice.spread),
        lambda voice: (setattr(voice, "cutoff", 900), voice.seek(0.3013)),
        lambda voice: (setattr(voice, "cutoff", 90), (voice.pause, voice.resume)[voice.paused]()),
    ],
)
@pytest.mark.parametrize("headphones", [False, True])
def test_no_change_clicks(change, headphones):
    engine = flat()
    engine.headphones = headphones
    voice, blocks = engine.play(sine(200), position=(2, 0, -1), loop=True), [engine.render(5000)]
    for _ in range(4):
        change(voice)
        blocks.append(engine.render(7777))
    voice.stop()
    assert roughness(np.concatenate([*blocks, engine.render(9600)])) < 0.001


def test_touch_and_resynthesis_pass_through_walls_but_not_a_voices_own_low_pass():
    def heard(**options):
        engine = flat()
        engine.pressure, engine.resynthesizer = 0, 3
        engine.play(sine(700), position=(4, 0, 0), **options)
        return gains(engine)

    for route in ({"hazard": True}, {"touch": "grab"}):
        assert heard(**route).max() > 0.3
        assert heard(**route, occlusion=1) == approx(heard(**route), abs=1e-4)
        assert heard(**route, cutoff=700) == approx(heard(**route) / 2**0.5, abs=1e-3)


@pytest.mark.parametrize("headphones", [False, True])
def test_full_spread_is_no_position_at_the_level_of_its_distance(headphones):
    engine, noise = flat(), np.random.default_rng(0).uniform(-0.3, 0.3, (1000, 2))
    engine.headphones = headphones
    engine.play(ssaudio.Clip.from_array(noise, 48000), position=(8, 0, 0), spread=1)
    assert engine.render(1000) == approx(noise / 4, abs=1e-6)


@pytest.mark.parametrize("rate", RATES)
def test_spread_on_headphones_leaves_no_notches(rate):
    engine = flat(rate)
    engine.headphones = True
    engine.play(ssaudio.Clip.from_array(np.array([0.5]), rate), position=(0, 0, -2), spread=0.5)
    response = np.abs(np.fft.rfft(2 * engine.render(rate // 10), axis=0))[:1600]
    assert response.min() > 0.5  # which is the share that has no position


def test_half_the_spread_is_half_way_there():
    engine = flat()
    engine.play(sine(500), position=(2, 0, 0), spread=0.5)
    assert gains(engine) == approx([0.5, 1], abs=0.002)


@pytest.mark.parametrize("position", [None, (3, 0, 0)])
def test_a_way_gives_the_direction_the_length_and_walls_that_add(position):
    engine = flat()
    with engine.batch():
        voice = engine.play(sine(30), position=position, occlusion=0.5)
        give_way(engine, voice, toward=(-1, 0, 0), length=10, gain=0.5, occlusion=1.5)
    expected = 2 / 10 * 0.5 * 10 ** (-24 / 20)
    assert gains(engine, after=0) == approx([expected, 0], rel=0.02, abs=1e-7)
    assert (voice.status.bus_send, voice.status.occlusion) == approx((expected, 2), rel=1e-4)


def test_a_hazard_with_no_way_is_resynthesized_from_its_true_distance():
    engine = flat()
    engine.pressure, engine.resynthesizer = 0.5, 3
    give_way(engine, engine.play(sine(300), position=(4, 0, 0), hazard=True), gain=0)
    other = flat()
    other.pressure, other.resynthesizer, other.buses["air"].gain = 0, 3, 0
    other.play(sine(300), position=(4, 0, 0), hazard=True)
    assert gains(engine) == approx(expected := gains(other), abs=1e-4)
    assert expected[1] > 0.1


@pytest.mark.parametrize(
    "option", [{"occlusion": -1}, {"spread": 2}, {"cutoff": 0}, {"cutoff": float("nan")}]
)
def test_a_bad_number_is_refused_by_name(option):
    engine, [(name, value)] = flat(), option.items()
    with pytest.raises(ValueError, match=name):
        engine.play(sine(500), **option)
    with pytest.raises(ValueError, match=name):
        setattr(engine.play(sine(500)), name, value)


@pytest.mark.parametrize(("listener", "source"), [(60, 0), (0, 60), (-60, 0), (40, -40), (30, 30)])
def test_doppler_tells_the_listeners_speed_from_the_sources(listener, source):
    """Each speed is towards the other."""
    engine, blocks = flat(), []
    voice = engine.play(sine(1000), position=(0, 0, -500), doppler=1, max_distance=1e4, loop=True)
    for tick in range(120):
        with engine.batch():
            engine.set_listener((0, 0, -listener * tick / 60))
            voice.position = (0, 0, -500 + source * tick / 60)
        blocks.append(engine.render(800))
    heard = np.concatenate(blocks[60:])[:, 0]
    hz = np.abs(np.fft.rfft(heard * np.hanning(48000), 480000)).argmax() / 10
    assert hz == approx(1000 * (343 + listener) / (343 - source), abs=0.5)
