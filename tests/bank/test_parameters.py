import esper
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import ecs
from ssaudio.bank.load.schema import Curve
from tests.bank.studio import CENTRED, largest_step, tone_step
from tests.ecs.game import RATE, level, pitch, silent, through_suit


def follows(parameter, target="gain", points="[[0, 0], [1, 1]]", more="", name="a", hz=300):
    curve = f'{{ parameter = "{parameter}", target = "{target}", points = {points} {more} }}'
    return f"[sounds.{name}]\nfiles = '{hz}.wav'\nloop = true\ncurves = [{curve}]\n"


def ticked(studio):
    esper.process()
    return studio.hear()


@settings(derandomize=True, max_examples=100)
@given(st.dictionaries(st.integers(-99, 99), st.floats(0, 9), min_size=1), st.floats(-200, 200))
def test_a_curve_is_straight_between_its_points_and_level_beyond(points, x):
    xs, ys = zip(*sorted(points.items()), strict=True)
    assert Curve("p", "gain", xs, ys, False, 0).at(x) == approx(np.interp(x, xs, ys), abs=1e-9)


@pytest.mark.parametrize(
    ("target", "points", "hz", "gain"),
    [
        ("gain", "[[0, 0], [1, 1]]", 300, 0.5),
        ("gain_db", "[[0, -40], [1, 0]]", 300, 0.1),
        ("rate", "[[0, 1], [1, 4]]", 750, 1),
        ("pitch", "[[0, 0], [1, 24]]", 600, 1),
    ],
)
def test_a_global_value_reaches_a_sound_that_plays(studio, engine, target, points, hz, gain):
    studio.load(follows("throttle", target, points))
    engine.play("a")
    studio.render(0.1)
    engine.set_parameter("throttle", 0.5)
    assert studio.gain(hz) == approx(gain, rel=0.01)


def test_a_sound_starts_at_its_curves_value(studio, engine):
    engine.set_parameter("p", 0.1)
    studio.load("parameters.p = 1\n" + follows("p", more=", fade = 2"))
    engine.play("a")
    assert np.abs(studio.render(0.1)).max() == approx(0.025, rel=0.01)
    engine.set_parameter("p", None)
    assert engine.get_parameter("p") == 1


def test_a_curves_fade_needs_no_further_call(studio, engine):
    studio.load(follows("p", more=", fade = 1"))
    engine.play("a")
    studio.render(0.1)
    engine.set_parameter("p", 1)
    assert studio.gain(300, after=0.45) == approx(0.5, abs=0.01)
    assert studio.gain(300, after=0.5) == approx(1, abs=0.01)


def test_a_moving_curve_does_not_cut_the_games_fade_short(studio, engine):
    studio.load(follows("p", points="[[0, 1], [1, 0.99]]"))
    voice = engine.play("a")
    studio.render(0.1)
    voice.fade_to(0.2, 1)
    for step in range(45):
        engine.set_parameter("p", step % 2)
        studio.render(0.01)
    assert studio.gain(300, after=0) == approx(0.6, abs=0.05)


def test_a_voices_own_value_wins(studio, engine):
    studio.load(follows("p"))
    voice = engine.play("a", parameters={"p": 0.25})
    engine.set_parameter("p", 1)
    assert studio.gain(300) == approx(0.25, rel=0.01)
    voice.set_parameter("p", 0.5)
    assert studio.gain(300) == approx(0.5, rel=0.01)


def test_jumping_values_do_not_click(studio, engine):
    studio.load(follows("p"))
    engine.play("a")
    blocks = [engine.set_parameter("p", step % 2) or studio.render(0.037) for step in range(20)]
    assert largest_step(np.concatenate(blocks)) < 1.1 * tone_step(300)


@pytest.mark.parametrize("name", ["warp", "depth", "pressure"])
def test_the_scenes_values_are_parameters(studio, engine, name):
    setattr(engine, name, 0.75)
    studio.load(follows(name))
    engine.play("a")
    assert studio.gain(300) == approx(0.75, rel=0.01)
    setattr(engine, name, 0.25)
    assert studio.gain(300) == approx(0.25, rel=0.01)


def test_distance_follows_the_voice_and_the_listener(studio, engine):
    studio.load(follows("distance", "rate", "[[0, 1], [10, 2]]"))
    voice = engine.play("a", position=(0, 0, -5))
    assert pitch(studio.hear()) == approx(450, abs=1)
    voice.position = (0, 0, -10)
    assert pitch(studio.hear()) == approx(600, abs=1)
    engine.move([voice.id], [(2, 0, 0)])
    assert pitch(studio.hear()) == approx(360, abs=1)
    engine.set_listener((-6, 0, 0))
    assert pitch(studio.hear()) == approx(540, abs=1)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("p", "fast", TypeError),
        ("p", np.nan, ValueError),
        ("p", [1], TypeError),
        ("warp", 1, ValueError),
    ],
)
def test_a_bad_value_is_refused_by_name(studio, engine, name, value, error):
    studio.load(follows("p"))
    with pytest.raises(error, match=name):
        engine.set_parameter(name, value)
    with pytest.raises(error, match=name):
        engine.play("a").set_parameter(name, value)


def test_an_entitys_own_value_wins_for_as_long_as_it_has_one(studio, engine):
    studio.load(follows("p") + follows("p", name="b", hz=700))
    ecs.install(engine)
    engine.set_parameter("p", 0.5)
    own = ecs.Parameters(p=0.25)
    ship = esper.create_entity(ecs.Emitter("a"), own)
    other = esper.create_entity(ecs.Emitter("b"))

    def gains():
        esper.process()
        return studio.gains(300, 700)

    assert gains() == approx([0.25, 0.5], rel=0.01)
    own["p"] = 0.75
    engine.set_parameter("p", 1)
    assert gains() == approx([0.75, 1], rel=0.01)
    esper.remove_component(ship, ecs.Parameters)
    esper.add_component(other, ecs.Parameters(p=0.1))
    assert gains() == approx([1, 0.1], rel=0.01)


def test_an_entitys_switch_holds_for_a_play_between_ticks(studio, engine):
    studio.load(
        "[sounds.step]\nswitch = 'on'\ncases = { a.files = '300.wav', b.files = '700.wav' }"
    )
    audio = ecs.install(engine)
    audio.play("step", entity=esper.create_entity(ecs.Parameters(on="b")))
    assert studio.gains(300, 700) == approx([0, 1], abs=0.01)


@pytest.mark.parametrize("value", ["fast", np.nan, np.zeros(2)])
def test_one_entitys_bad_value_is_reported_and_the_rest_play_on(studio, engine, value):
    studio.load(follows("p") + follows("p", name="b", hz=700))
    ecs.install(engine)
    bad, good = ecs.Parameters(p=1), ecs.Parameters(p=1)
    esper.create_entity(ecs.Emitter("a"), bad)
    esper.create_entity(ecs.Emitter("b"), good)
    esper.process()
    bad["p"], good["p"] = value, 0.5
    with pytest.warns(ssaudio.AudioWarning, match="'p'"):
        esper.process()
    assert studio.gain(700) == approx(0.5, rel=0.01)


def test_the_ecs_keeps_warp_and_distance_current(studio, engine):
    studio.load(follows("distance", "rate", "[[0, 1], [10, 2]]") + follows("warp", name="b"))
    audio = ecs.install(engine, units_per_meter=10)
    warp, at = ecs.WarpState(), ecs.Position(50, 0)
    esper.create_entity(ecs.Position(), ecs.Listener(), warp)
    esper.create_entity(at, ecs.Emitter("a"))
    audio.play("b")
    assert pitch(ticked(studio)) == approx(450, abs=1)
    at.x, warp.intensity = 100, 0.5
    heard = ticked(studio)
    assert level(heard, 600) == approx(0.2, rel=0.02)
    assert level(heard, 300) == approx(0.5 * CENTRED, rel=0.02)


def test_a_collisions_mass_and_intensity_reshape_its_sound(studio, engine):
    studio.load("""
        [sounds.clang]
        files = "300.wav"
        curves = [
            { parameter = "mass", target = "pitch", points = [[0, 0], [640, 24]] },
            { parameter = "intensity", target = "gain", points = [[0, 0], [1, 1]] },
        ]""")
    audio = ecs.install(engine)
    audio.collisions.variation = 0
    engine.set_parameter("intensity", 1)
    crate = esper.create_entity(ecs.AudioMaterial(tag="clang", mass=640))
    audio.collide(crate, esper.create_entity(), intensity=0.5)
    assert studio.gain(300 * 0.5 * 4) == approx(0.5 * 0.5, rel=0.01)


def test_place_air_touch_and_hazard_reach_every_layer(studio, engine):
    studio.load("[sounds.a]\nlayers = [{ files = '300.wav' }, { files = '700.wav' }]")
    ecs.install(engine)
    hands, at, room = ecs.Hands(), ecs.Position(0, -4), ecs.Compartment()
    player = esper.create_entity(ecs.Position(), ecs.Listener(), hands)
    part = esper.create_entity(
        at, ecs.Part(), ecs.Emitter("a"), ecs.Inside(esper.create_entity(room))
    )

    def levels():
        esper.process()
        heard = studio.hear(0.3)
        return [level(heard, hz) for hz in (300, 700)]

    assert levels() == approx([0.5, 0.5], rel=0.02)
    at.y = -8
    assert levels() == approx([0.25, 0.25], rel=0.02)
    room.pressure = 0
    esper.process()
    assert silent(studio.hear(2))
    hands.left = part
    assert levels() == approx([through_suit(300), through_suit(700)], rel=0.02)
    hands.left = None
    esper.add_component(player, ecs.Resynthesizer(3))
    esper.add_component(part, ecs.Hazard())
    engine.buses["resynth"].set(glitch=0)
    assert levels() == approx([0.25, 0.25], rel=0.02)
    esper.delete_entity(part)
    esper.process()
    engine.render(RATE // 4)
    assert engine.stats.voices == 0


SWITCHED = """
[sounds.a]
switch = "s"
loop = true
cases.low = { files = "300.wav" }
cases.high = { files = "700.wav" }
cases.off = { files = "500.wav", loop = false }
"""


def test_a_case_that_does_not_loop_plays_from_its_start(studio, engine):
    studio.load(SWITCHED)
    engine.play("a")
    studio.render(3)
    engine.set_parameter("s", "off")
    assert studio.gains(300, 500, after=0.8) == approx([0, 1], abs=0.01)


def test_a_case_that_does_not_loop_waits_for_its_bar(studio, engine):
    studio.load(SWITCHED + "tempo = 120\nsync = 'bar'")
    engine.music.play("a")
    studio.render(3)
    engine.set_parameter("s", "off")
    assert studio.gains(300, 500, after=0.8) == approx([1, 0], abs=0.01)
    assert studio.gains(300, 500, after=0.9) == approx([0, 1], abs=0.01)


def test_a_switch_does_not_cut_a_fade_in_short(studio, engine):
    studio.load(SWITCHED)
    engine.play("a", fade=4)
    studio.render(0.2)
    engine.set_parameter("s", "high")
    assert np.hypot(*studio.gains(300, 700)) < 0.2
    assert studio.gains(300, 700, after=3.7) == approx([0, 1], abs=0.01)


def test_a_seek_settles_a_switch_that_waits_for_its_bar(studio, engine):
    studio.load(SWITCHED + "tempo = 30\nsync = 'bar'")
    engine.music.play("a")
    studio.render(0.2)
    engine.set_parameter("s", "high")
    studio.render(0.2)
    engine.music.seek(0.1)
    assert studio.gains(300, 700) == approx([0, 1], abs=0.01)


@pytest.mark.parametrize("stream", ["true", "false"])
@pytest.mark.parametrize("reloaded", [False, True])
def test_a_seek_to_before_a_motor_was_switched_on_does_not_silence_it(
    studio, engine, stream, reloaded
):
    rising = np.linspace(0, 0.5, 48_000, dtype="f4")[:, np.newaxis].repeat(2, 1)
    studio.file("rising.wav", rising)
    text = f"""[sounds.a]
        switch = 's'
        cases.off = {{ files = '300.wav', loop = false }}
        cases.on = {{ files = 'rising.wav', stream = {stream} }}"""
    studio.load(text)
    audio = ecs.install(engine)
    esper.create_entity(ecs.MusicTrack("a"), own := ecs.Parameters(s="off"))
    for state in "off", "on":
        own["s"] = state
        audio.update()
        engine.render(96_000)
    if reloaded:
        studio.load(text + "\ngain = 1")
    engine.music.seek(0.25)
    np.testing.assert_allclose(engine.render(24_000)[4800:], rising[16_800:36_000], atol=1e-4)
    assert engine.music.voice.time == approx(0.75, abs=0.003)


def test_a_music_track_follows_its_entitys_parameters(studio, engine):
    studio.load(follows("combat"))
    ecs.install(engine)
    engine.set_parameter("combat", 0.25)
    esper.create_entity(ecs.MusicTrack("a"), own := ecs.Parameters(combat=1))
    esper.process()
    assert studio.gain(300, after=0) == approx(1, abs=0.01)
    own["combat"] = 0.5
    esper.process()
    assert studio.gain(300) == approx(0.5, abs=0.01)
    esper.create_entity(ecs.MusicTrack("a"))  # the track plays on, as another's
    own["combat"] = 0.75
    esper.process()
    assert studio.gain(300) == approx(0.25, abs=0.01)
