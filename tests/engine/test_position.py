"""Distance, direction, cones and doppler, in every layout."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssaudio import Clip, Cone
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    click_db,
    hear,
    pitch,
    pitches,
    quick,
    rms,
    steady,
    tone,
    unity,
)

places = st.tuples(*[st.floats(-40, 40, width=32)] * 3)
layouts = st.sampled_from([1, 2, 6, 8])


def gains(channels=2, listener=None, **options):
    engine = unity(channels=channels)
    if listener:
        engine.set_listener(*listener)
    engine.play(steady(1), **options)
    return engine.render(1)[0]


def at_bearing(degrees):
    return 2 * np.sin(np.radians(degrees)), 0, -2 * np.cos(np.radians(degrees))


def fly(engine, voice, path, ticks):
    """Moves the voice at each tick, and gives what is heard."""
    out = []
    for frames in ticks:
        voice.position = path(engine.time)
        out.append(engine.render(frames))
    return np.concatenate(out)


@pytest.mark.parametrize(
    ("channels", "mono", "stereo"),
    [(1, [1], [0.375]), (2, [1, 1], [0.5, 0.25]), (6, [1, 1, 0, 0, 0, 0], [0.5, 0.25, 0, 0, 0, 0])],
)
def test_without_a_position_sound_stays_in_front_as_it_is(channels, mono, stereo):
    assert list(gains(channels)) == mono
    engine = unity(channels=channels)
    engine.play(Clip.from_array([[0.5, 0.25]], RATE))
    assert list(engine.render(1)[0]) == stereo


@quick
@given(places, layouts)
def test_power_is_constant_and_falls_with_distance(place, channels):
    heard = gains(channels, position=place)
    assert np.linalg.norm(heard) == pytest.approx(2 / max(np.linalg.norm(place), 2), rel=1e-5)
    assert channels < 6 or heard[3] == 0


@pytest.mark.parametrize("degrees", [-90, -30, 0, 45, 90])
def test_stereo_pans_by_the_sine_and_cosine_law(degrees):
    angle = np.radians(degrees + 90) / 2
    for bearing in (degrees, 180 - degrees):
        expected = [np.cos(angle), np.sin(angle)]
        assert gains(position=at_bearing(bearing)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("channels", "bearings"),
    [(6, [-30, 30, 0, None, -110, 110]), (8, [-30, 30, 0, None, -150, 150, -90, 90])],
)
def test_a_source_at_a_speaker_comes_from_it_alone(channels, bearings):
    for speaker, degrees in enumerate(bearings):
        if degrees is not None:
            heard = gains(channels, position=at_bearing(degrees))
            assert heard == pytest.approx(np.eye(channels)[speaker], abs=1e-5)


@pytest.mark.parametrize("channels", [2, 6, 8])
@pytest.mark.parametrize("path", [lambda t: (8 * t - 4, 0, 0), lambda t: at_bearing(360 * t)])
def test_passing_through_or_around_the_listener_is_smooth(channels, path):
    engine = unity(channels=channels)
    voice = engine.play(steady(1), loop=True, position=path(0))
    out = fly(engine, voice, path, [800] * 60)
    assert abs(np.diff(out, axis=0)).max() < 1e-3


def test_inside_min_distance_the_pan_narrows_to_the_centre():
    assert gains(position=(0, 0, 0)) == pytest.approx([0.5**0.5] * 2)
    assert gains(position=(1, 0, 0)) == pytest.approx([0.25**0.5, 0.75**0.5])


def test_sound_fades_smoothly_to_silence_at_max_distance():
    levels = np.array([gains(1, position=(d, 0, 0))[0] for d in np.linspace(88, 101, 27)])
    assert levels[0] == pytest.approx(2 / 88)
    assert np.all(levels[-3:] == 0)
    assert -0.002 < np.diff(levels).min() <= np.diff(levels).max() <= 0


def test_each_voice_has_its_own_range():
    assert gains(1, position=(15, 0, 0), max_distance=60) == pytest.approx(2 / 15)
    assert gains(1, position=(15, 0, 0), max_distance=6) == 0
    assert gains(1, position=(1, 0, 0), max_distance=1.5) == 1


def test_a_stereo_clip_with_a_position_is_one_point():
    engine = unity()
    engine.play(Clip.from_array([[1.0, 0.5]], RATE), position=(2, 0, 0))
    assert list(engine.render(1)[0]) == [0, 0.75]


@pytest.mark.parametrize(
    ("listener", "expected"),
    [
        (((0, 0, 0), (0, 0, 1)), [1, 0]),
        (((0, 0, 0), (5, 0, 0)), [0.5**0.5] * 2),
        (((0, 0, 0), (0, 0, -1), (0, -1, 0)), [1, 0]),
        (((6, 0, 0),), [0.5, 0]),
    ],
)
def test_the_listener_moves_and_turns(listener, expected):
    assert gains(listener=listener, position=(2, 0, 0)) == pytest.approx(expected)


def test_move_places_many_voices_and_a_jump_does_not_click():
    engine = unity()
    voices = [engine.play(tone(200, level=0.25), position=(-2, 0, 0)) for _ in range(2)]
    before = engine.render(1280)
    engine.move([voice.id for voice in voices], [(2, 0, 0), (4, 0, 0)])
    after = engine.render(4800)
    assert after[2400:].max(axis=0) == pytest.approx([0, 0.375])
    assert click_db(np.concatenate([before, after])) < NO_CLICK
    assert voices[1].position == (4, 0, 0)


def test_a_position_can_be_given_and_taken_away():
    engine = unity()
    voice = engine.play(steady(1))
    voice.position = (2, 0, 0)
    assert hear(engine, 0.1)[-1] == pytest.approx([0, 1])
    voice.position = None
    assert hear(engine, 0.1)[-1] == pytest.approx([1, 1])


@pytest.mark.parametrize(("degrees", "gain"), [(0, 1), (29, 1), (60, 0.6), (91, 0.2), (180, 0.2)])
def test_a_cone_is_quieter_off_its_axis(degrees, gain):
    cone = Cone(at_bearing(180 + degrees), inner=60, outer=180, outer_gain=0.2)
    assert gains(1, position=(0, 0, -2), cone=cone) == pytest.approx(gain, abs=1e-5)


@pytest.mark.parametrize(("doppler", "rate"), [(0, 1), (1, 1), (1, 8)])
@pytest.mark.parametrize("speed", [-30, 0.5, 30])
def test_doppler_is_opt_in_and_multiplies_the_rate_steadily(doppler, rate, speed):
    engine = unity(channels=1)
    options = {"loop": True, "rate": rate, "doppler": doppler, "rolloff": 0, "max_distance": np.inf}
    voice = engine.play(tone(250), position=(200, 0, 0), **options)
    ticks = np.random.default_rng(0).integers(700, 900, 120)
    heard = pitches(fly(engine, voice, lambda t: (200 + speed * t, 0, 0), ticks)[-RATE:, 0])
    expected = 250 * rate * 343 / (343 + doppler * speed)
    assert heard.mean() == pytest.approx(expected, rel=2e-4)
    assert abs(heard / expected - 1).max() < 0.006


def test_with_no_falloff_a_pass_still_pans_and_shifts():
    engine = unity()
    voice = engine.play(tone(1000), loop=True, position=(-40, 0, -2), rolloff=0, doppler=1)
    out = fly(engine, voice, lambda t: (20 * t - 40, 0, -2), [800] * 240)
    coming, going = out[RATE // 2 : RATE], out[-RATE // 2 :]
    assert rms(coming, axis=0) == pytest.approx([0.354, 0], abs=0.02)
    assert rms(going, axis=0) == pytest.approx([0, 0.354], abs=0.02)
    assert pitch(coming[:, 0]) == pytest.approx(1000 * 343 / 323, abs=1)
    assert pitch(going[:, 1]) == pytest.approx(1000 * 343 / 363, abs=1)


@pytest.mark.parametrize("speed", [0, 5])
@pytest.mark.parametrize("jump", [1, 60])
def test_a_teleport_makes_no_chirp(speed, jump):
    engine = unity(channels=1)
    voice = engine.play(tone(1000), loop=True, position=(5, 0, 0), rolloff=0, doppler=1)
    out = fly(engine, voice, lambda t: (5 + speed * t + jump * (t > 1.5), 0, 0), [768] * 125)
    assert np.ptp(pitches(out[RATE:, 0])) < 1
