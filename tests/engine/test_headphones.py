"""Voices heard through a head. tests/head compares the head itself with its measurements."""

import numpy as np
import pytest
from scipy.signal import fftconvolve
from scipy.signal.windows import blackmanharris

from ssaudio import Clip
from ssaudio.native import lib
from tests.engine.headphones import RATES, all_around, on_headphones, responses
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    SETS,
    as_file,
    click_db,
    db,
    hear,
    noise,
    rms,
    tone,
    unity,
    unity_mix,
)

LEFT_AND_UP, BEHIND = np.array([-0.8, 0.36, -0.48]), np.array([0.28, 0, 0.96])
each_rate = pytest.mark.parametrize("rate", RATES)
each_set = pytest.mark.parametrize("instruction_set", SETS)


def at(direction):
    return {"position": 2 * direction, "rolloff": 0}


def through_head(samples, direction, rate=RATE):
    """What mono samples should become."""
    pair = responses([direction], sample_rate=rate)[0].T
    return fftconvolve(samples.astype(float), pair, axes=0)[: len(samples)]


def assert_close(heard, expected):
    assert rms(expected) > 0.01
    assert abs(heard - expected).max() < 1e-4


def hiss(rate=RATE, seed=0):
    return Clip.from_array(noise(rate, seed=seed), rate)


@each_rate
@each_set
def test_each_voice_is_convolved_with_its_own_pair(rate, instruction_set):
    engine, expected = on_headphones(sample_rate=rate, instruction_set=instruction_set), 0
    for seed, direction in enumerate(all_around(19)):
        samples = noise(3000 + 37 * seed, seed=seed)
        engine.play(Clip.from_array(samples, rate), **at(direction))
        expected += through_head(
            np.pad(samples, [(0, 5000 - len(samples)), (0, 0)]), direction, rate
        )
    assert_close(engine.render(5000), expected)
    assert not engine.render(1000).any()


@each_rate
def test_ahead_behind_above_and_below_all_differ(rate):
    heard = responses([(0, 0, -1), (0, 0, 1), (0, 1, 0), (0, -1, 0)], sample_rate=rate)
    levels = db(abs(np.fft.rfft(heard[:, 0], rate // 50))[:, 20:320])
    assert min(rms(a - b) for i, a in enumerate(levels) for b in levels[:i]) > 2


@each_rate
@each_set
def test_it_adds_no_block_delay(rate, instruction_set):
    heard = responses(all_around(50), sample_rate=rate, instruction_set=instruction_set)
    nearer = abs(heard).max(axis=1)
    onsets = (nearer > 0.3 * nearer.max(axis=1, keepdims=True)).argmax(axis=1)
    assert onsets.max() < lib.SSA_QUANTUM / 4  # a sinc needs a few frames
    assert on_headphones(sample_rate=rate).latency_frames == unity(sample_rate=rate).latency_frames


def test_the_head_turns_with_the_listener():
    engine = on_headphones()
    engine.set_listener((5, 5, 5), forward=(0, 1, 0), up=(1, 0, 0))  # whose right is -z
    x, y, z = 2 * LEFT_AND_UP
    engine.play(hiss(), position=(5 + y, 5 - z, 5 - x), rolloff=0)
    assert_close(engine.render(RATE), through_head(noise(RATE), LEFT_AND_UP))


@pytest.mark.parametrize(
    "options", [{"bus": "music"}, {"bus": "ui"}, {"bus": "air"}, {"pan": -0.5}], ids=str
)
def test_what_has_no_position_is_left_as_it_is(options):
    engines = on_headphones(), unity()
    for engine in engines:
        engine.play(Clip.from_array(noise(5000, 2), RATE), **options)
    heard, expected = (engine.render(5000) for engine in engines)
    assert expected.any()
    assert np.array_equal(heard, expected)


def test_touch_is_left_as_it_is():
    engines = [make(mix=unity_mix(rush_gain=0)) for make in (on_headphones, unity)]
    for engine in engines:
        engine.pressure = 0
        engine.play(hiss(), touch="grab", **at(LEFT_AND_UP))
    assert_close(*(hear(engine, 0.3) for engine in engines))


@pytest.mark.parametrize("channels", [1, 6, 8])
def test_only_stereo_has_a_head(channels):
    engines = on_headphones(channels=channels), unity(channels=channels)
    for engine in engines:
        engine.play(hiss(), **at(LEFT_AND_UP))
    assert_close(*(hear(engine, 0.1) for engine in engines))


@each_rate
def test_a_resynthesised_hazard_is_heard_through_the_head(rate):
    engine = on_headphones(sample_rate=rate, mix=unity_mix(rush_gain=0, resynth_severity=(0, 0, 0)))
    engine.pressure, engine.resynthesizer = 0, 3
    engine.play(hiss(rate), hazard=True, **at(BEHIND))
    assert_close(engine.render(rate), through_head(noise(rate), BEHIND, rate))
    engine.play(hiss(rate), hazard=True, **at(BEHIND))
    engine.buses["resynth"].set(gain=0)
    assert abs(hear(engine, 0.5)[-1000:]).max() < 1e-6


@each_rate
@each_set
@pytest.mark.parametrize("direction", [(1, 0, 0), LEFT_AND_UP, BEHIND], ids=str)
def test_it_switches_both_ways_with_no_click(rate, instruction_set, direction):
    engine, heard = unity(sample_rate=rate, instruction_set=instruction_set), []
    engine.play(tone(200, rate=rate), loop=True, **at(np.array(direction)))
    for seconds in [0.1, 0.1013, 0.1, 0.003, 0.007, 0.1]:  # some turn back midway
        heard.append(hear(engine, seconds))
        engine.headphones = not engine.headphones
    assert click_db(np.concatenate(heard)[rate // 20 :]) < NO_CLICK
    assert abs(rms(heard[0][-1000:], 0) - rms(heard[1][-1000:], 0)).max() > 0.02


@each_rate
@pytest.mark.parametrize("highest", [500, 4000, 20_000])
@pytest.mark.parametrize("layout", ["sphere", "ring"])
def test_a_crowd_all_around_stays_as_loud(rate, highest, layout):
    engine, directions = unity(sample_rate=rate), all_around(60)
    if layout == "ring":
        directions[:, 1] = 0
    for seed, direction in enumerate(directions):
        spectrum = np.fft.rfft(noise(rate // 2, seed=seed)[:, 0])[: highest // 2]
        clip = Clip.from_array(np.fft.irfft(spectrum, rate // 2), rate)
        engine.play(clip, loop=True, **at(direction / np.linalg.norm(direction)))
    before = rms(hear(engine, 0.5))
    engine.headphones = True
    during, after = rms(hear(engine, 0.5)), rms(hear(engine, 0.5))
    assert abs(db(np.array([during, after]) / before)).max() < 1.5


def circling_noise_db(rate, ticks_a_second, **options):
    """The power over 100 Hz from a 2 kHz tone that circles once a second, against the rest."""
    engine, heard = on_headphones(sample_rate=rate, **options), []
    voice = engine.play(tone(2000, rate=rate), loop=True, position=(0, 0, -2))
    while engine.time < 2.5:
        angle = 2 * np.pi * engine.time
        voice.position = 2 * np.sin(angle), 0, -2 * np.cos(angle)
        heard.append(engine.render(round(rate / ticks_a_second)))
    turns = np.concatenate(heard)[-2 * rate :]
    power = (abs(np.fft.rfft(turns.T * blackmanharris(len(turns)))) ** 2).sum(axis=0)
    far = abs(np.fft.rfftfreq(len(turns), 1 / rate) - 2000) > 100
    return 10 * np.log10(power[far].sum() / power[~far].sum())


@each_rate
@each_set
@pytest.mark.parametrize("ticks_a_second", [60, 144])
def test_a_circling_tone_stays_clean(rate, instruction_set, ticks_a_second):
    assert circling_noise_db(rate, ticks_a_second, instruction_set=instruction_set) < -42


@each_rate
@pytest.mark.parametrize("make", [on_headphones, unity])
@pytest.mark.parametrize("way", ["spread", "coming inside"])
def test_a_voice_blends_towards_no_position(rate, make, way):
    def heard(amount):
        engine = make(sample_rate=rate)
        spread, distance = (amount, 4) if way == "spread" else (0, 4 * (1 - amount))
        engine.play(hiss(rate), position=(distance, 0, 0), min_distance=4, spread=spread)
        return hear(engine, 0.2)

    steps = [heard(amount) for amount in (0, 0.25, 0.5, 0.75, 1)]
    left, right = rms(np.array(steps), axis=1).T
    assert (np.diff(left / right) > 0).all()
    assert np.array_equal(*steps[-1].T)
    # All around is as with no position. On the listener is as if panned to the centre.
    source = noise(rate)[: len(steps[-1]), 0] * (1 if way == "spread" else 0.5**0.5)
    ours, plain = (abs(np.fft.rfft(x))[:4000].reshape(20, -1) for x in (steps[-1][:, 0], source))
    assert abs(db(rms(ours, 1) / rms(plain, 1))).max() < 0.1


@each_rate
@pytest.mark.parametrize("spread", [0.25, 0.5, 0.9])
def test_a_stereo_sound_widens_with_its_spread_and_is_not_combed(rate, spread):
    """Each ear hears a blend of the channels, coloured only as a mono sound there would be."""

    def heard(samples):
        engine = on_headphones(sample_rate=rate)
        voice = engine.play(Clip.from_array(samples, rate), spread=spread, **at(LEFT_AND_UP))
        before = engine.render(1000)
        voice.position = BEHIND * 2
        return np.concatenate([before, engine.render(3000)])

    stereo = np.random.default_rng(0).uniform(-0.1, 0.1, (4000, 2))
    width = spread / (spread + (1 - spread) * 0.5**0.5)
    for ear in (0, 1):
        blend = stereo[:, ear] * (1 + width) / 2 + stereo[:, 1 - ear] * (1 - width) / 2
        np.testing.assert_allclose(heard(stereo)[:, ear], heard(blend)[:, ear], atol=1e-6)


def wandering(rate, instruction_set, heard):
    """Of 12 voices that meet, part, stop and start as the listener turns, plays those `heard`."""
    engine = on_headphones(sample_rate=rate, instruction_set=instruction_set)
    draw, places = np.random.default_rng(0), [LEFT_AND_UP, BEHIND, -BEHIND]
    voices, parts = {}, []
    for tick in range(60):
        if tick < 20 or tick > 40:
            engine.set_listener((0, 0, 0), forward=(np.sin(tick / 20), 0, -np.cos(tick / 20)))
        for seed in range(12):
            position, chance = places[draw.integers(3)] * draw.uniform(2, 9), draw.random()
            if seed not in heard or chance > (0.3 if tick == 0 else 0.06):
                continue
            if seed not in voices:
                bus = "game" if seed % 4 else "air"
                voices[seed] = engine.play(hiss(rate, seed), bus=bus, loop=True, position=position)
            elif chance < 0.015:
                voices.pop(seed).stop()
            else:
                voices[seed].position = position
        parts.append(engine.render(rate // 60))
    return np.concatenate(parts)


@each_rate
@each_set
def test_voices_from_one_direction_sound_as_each_does_alone(rate, instruction_set):
    together = wandering(rate, instruction_set, range(12))
    alone = sum(wandering(rate, instruction_set, [seed]) for seed in range(12))
    assert rms(alone) > 0.01
    assert db(abs(together - alone).max() / abs(alone).max()) < -60


@each_rate
def test_voices_from_one_direction_keep_their_own_buses(rate):
    engine = on_headphones(sample_rate=rate)
    engine.buses["ui"].set(gain=0)
    for seed, bus in enumerate(["ui", "game", "game", "ui", "game"]):
        engine.play(hiss(rate, seed), bus=bus, **at(BEHIND))
    expected = through_head(sum(noise(rate, seed=seed) for seed in (1, 2, 4)), BEHIND, rate)
    assert_close(engine.render(rate)[rate // 10 :], expected[rate // 10 :])


@each_rate
def test_a_voice_that_creeps_round_gets_there(rate):
    engine = on_headphones(sample_rate=rate)
    voice = engine.play(hiss(rate), loop=True, position=(0, 0, -2), rolloff=0)
    for angle in np.linspace(0, 0.02, rate // 128 - 30):  # no one step would turn the head
        voice.position = 2 * np.sin(angle), 0, -2 * np.cos(angle)
        engine.render(128)
    heard = engine.render(rate - (rate // 128 - 30) * 128)[-1000:]
    expected = through_head(noise(rate), np.array(voice.position) / 2, rate)[-1000:]
    assert db(rms(heard - expected) / rms(expected)) < -31  # one step of an ear's delay, 1/64 frame


@each_rate
def test_the_size_of_a_render_changes_nothing(rate):
    heard = []
    for sizes in ([3000], [1, 127, 128, 1000, 1744]):
        engine = on_headphones(sample_rate=rate)
        voice = engine.play(hiss(), **at(BEHIND))
        engine.render(500)
        voice.position = LEFT_AND_UP * 3
        heard.append(np.concatenate([engine.render(size) for size in sizes]))
    assert np.array_equal(*heard)


@each_rate
@pytest.mark.parametrize("stream", [False, True])
def test_seeks_pauses_and_stops_sound_as_on_speakers_through_the_head(tmp_path, rate, stream):
    path, heard = as_file(tmp_path, noise(2 * rate), rate), []
    for engine in (on_headphones(sample_rate=rate), unity(sample_rate=rate, channels=1)):
        voice = engine.play(path, stream=stream, **at(LEFT_AND_UP))
        parts = [hear(engine, 0.1)]
        for step in (lambda v=voice: v.seek(1), voice.pause, voice.resume, voice.stop):
            step()
            parts.append(hear(engine, 0.1))
        heard.append(np.concatenate(parts))
    assert_close(heard[0], through_head(heard[1], LEFT_AND_UP, rate))


@each_rate
def test_a_voice_that_moved_while_paused_comes_back_at_its_new_place(rate):
    heard = []
    for first in (LEFT_AND_UP, BEHIND):
        engine = on_headphones(sample_rate=rate)
        voice = engine.play(hiss(rate), **at(first))
        hear(engine, 0.1)
        voice.pause()
        hear(engine, 0.1)
        voice.position = 2 * BEHIND
        hear(engine, 0.2)
        voice.resume()
        heard.append(hear(engine, 0.1))
    assert_close(*heard)


@each_rate
def test_past_max_voices_those_that_are_heard_all_have_the_head(rate):
    engine, directions = on_headphones(sample_rate=rate, max_voices=4), all_around(12)
    voices = [
        engine.play(hiss(rate, seed), priority=-seed, **at(direction))
        for seed, direction in enumerate(directions)
    ]
    alone = [through_head(noise(rate, seed=i), d, rate) for i, d in enumerate(directions)]
    third = rate // 3
    for first in (0, 4, 8):
        span = slice(first // 4 * third, (first // 4 + 1) * third)
        assert_close(engine.render(third)[-2000:], sum(alone[first : first + 4])[span][-2000:])
        for voice in voices[first : first + 4]:
            voice.stop()


@each_rate
def test_losing_and_regaining_a_place_makes_no_click(rate):
    engine = on_headphones(sample_rate=rate, max_voices=1)
    engine.play(tone(200, rate=rate), loop=True, **at(LEFT_AND_UP))
    heard = [hear(engine, 0.1013)]
    thief = engine.play(tone(150, rate=rate), priority=9, fade=0.01, **at(BEHIND))
    heard.append(hear(engine, 0.1))
    thief.stop()
    heard.append(hear(engine, 0.2))
    assert engine.stats.steals == 1
    assert click_db(np.concatenate(heard)[rate // 20 :]) < NO_CLICK


@each_rate
def test_every_layer_of_a_banks_sound_is_heard_from_its_place(tmp_path, rate):
    first, second = noise(rate // 2), noise(rate // 10, seed=1)
    as_file(tmp_path, first, rate, "first.wav")
    as_file(tmp_path, second, rate, "second.wav")
    (tmp_path / "bank.toml").write_text("""
        [sounds.three]
        layers = [
            { files = "first.wav" },
            { files = "second.wav", delay = 0.2 },
            { files = "second.wav", bus = "game" },
        ]""")
    engine = on_headphones(sample_rate=rate)
    engine.load_bank(tmp_path / "bank.toml")
    engine.play("three", **at(BEHIND))
    together = first.copy()
    together[: rate // 10] += second
    together[rate // 5 : rate // 5 + rate // 10] += second
    assert_close(engine.render(len(first)), through_head(together, BEHIND, rate))
