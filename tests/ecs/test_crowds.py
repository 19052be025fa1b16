"""Which hits are started, when one sound has more than it has voices for."""

import random

import esper
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ssaudio import ecs
from tests.bank.studio import Studio
from tests.ecs.game import Game, fresh_world, level, through_suit, tone
from tests.ecs.ship import door
from tests.engine.listening import db, rms

CROWDED_OUT = "silent: louder hits of its sound had its voices"


@pytest.fixture
def studio(game, player, tmp_path):
    game.audio.collisions.variation = 0
    return Studio(tmp_path, game.engine)


def hit(game, x, intensity=1, *components, sound="hit", mass=10):
    body = esper.create_entity(ecs.Position(x), ecs.AudioMaterial(sound, mass=mass), *components)
    [voice] = game.audio.collide(body, esper.create_entity(), intensity)
    return voice


def crowd(game, x=2, intensity=1, count=8):
    voices = [hit(game, x, intensity) for _ in range(count)]
    game.run(0.02)
    return voices


def test_a_crash_with_more_hits_than_voices_sounds_as_if_all_had_started():
    heard, started = [], []
    for collides in (True, False):
        fresh_world()
        game, draw = Game(max_voices=32), random.Random(0)
        game.audio.collisions.variation = 0
        esper.create_entity(ecs.Position(), ecs.Listener())
        for _ in range(1000):
            x, gain, mass = draw.uniform(-90, 90), draw.uniform(0.01, 0.1), draw.uniform(5, 20)
            if collides:
                hit(game, x, gain, sound=tone(500), mass=mass)
            else:
                rate = (10 / mass) ** (1 / 6)
                game.audio.play(tone(500), position=(x, 0), gain=gain, rate=rate)
        started.append(len(game.engine.voices))
        heard.append(game.run(0.8))
    assert started[0] < 200 < 1000 == started[1]
    assert db(rms(heard[0] - heard[1]) / rms(heard[1])) < -80


@pytest.mark.parametrize("cap", [1, 2, 8])
def test_a_full_cap_starts_no_softer_hit_but_does_a_louder(game, studio, cap):
    studio.load(f"sounds.hit = {{ files = '500.wav', max_instances = {cap} }}")
    crowd(game, 4)
    softer = hit(game, 8)
    assert (softer.playing, softer.name, softer.rate) == (False, "hit", 1)
    assert game.audio.explain(softer) == CROWDED_OUT
    assert hit(game, 3.9).playing


def test_a_bouncing_ball_with_a_cap_of_one_is_heard_at_every_bounce(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 1 }")
    for bounce in range(6):
        hit(game, 2, intensity := 0.5**bounce)
        assert level(game.run(0.1)[-2400:], 500) == pytest.approx(intensity, rel=0.01)


def test_a_steady_rain_turns_over_the_loudest_and_keeps_its_cap_full(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    draw, started = random.Random(0), []

    def rain():
        started.extend(x for _ in range(20) if hit(game, x := draw.uniform(2, 80)).playing)

    game.run(0.5, rain)
    started.clear()
    game.run(1, rain)
    assert 8 < len(started) < 200  # of 2,000
    assert np.median(started) < 6
    assert sum(not voice.status.stopping for voice in game.engine.voices) == 8


@pytest.mark.parametrize("change", ["they end", "the listener leaves", "the fader falls"])
def test_a_crowd_that_is_no_longer_heard_keeps_nothing_out(game, studio, player, change):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    voices, x = crowd(game), 40
    assert not hit(game, x).playing
    if change == "they end":
        for voice in voices:
            voice.stop()
    elif change == "the listener leaves":
        esper.component_for_entity(player, ecs.Position).x, x = 1000, 1040
    else:
        game.engine.sfx_volume, x = 0.1, 1
    game.run(0.02)
    assert hit(game, x).playing


@pytest.mark.parametrize("change", ["the fader falls", "the listener steps back"])
@pytest.mark.parametrize("renders", [True, False])
def test_a_crowd_that_is_turned_down_a_little_lets_in_a_hit_as_hard_as_its_own(
    game, studio, player, change, renders
):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 32 }")
    for _ in range(64):
        hit(game, 4, 0.9)
    assert not hit(game, 4, 0.5).playing
    if change == "the fader falls":
        game.engine.sfx_volume = 0.4
    else:
        esper.component_for_entity(player, ecs.Position).x = -6
    if renders:
        game.run(0.02)
    assert [hit(game, 4, intensity).playing for intensity in (0.5, 1)] == [False, True]


def test_the_fader_changes_no_rank_even_if_the_whole_crowd_has_turned_over(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    crowd(game, 4, 0.8)
    assert all(hit(game, 4, 0.9).playing for _ in range(8))
    game.engine.sfx_volume = 0.4
    game.run(0.02)
    assert [hit(game, 4, intensity).playing for intensity in (0.5, 1)] == [False, True]


def test_a_crowd_whose_bus_has_just_been_stopped_keeps_nothing_out(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    crowd(game)
    assert not hit(game, 6).playing
    game.engine.buses["game"].stop()
    assert hit(game, 6).playing


def test_a_crowd_on_a_silent_bus_is_left_out_only_until_that_is_turned_up(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    game.engine.sfx_volume = 0
    crowd(game)
    assert game.audio.explain(hit(game, 2)).endswith("in a vacuum or on a silent bus")
    game.engine.sfx_volume = 1
    assert hit(game, 2).playing


@pytest.mark.parametrize("how", ["it strikes the player", "it is grabbed"])
def test_in_a_vacuum_the_first_frame_of_a_touch_is_felt_through_a_crowd(game, studio, player, how):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    esper.create_entity(ecs.Environment(pressure=0))
    esper.add_component(player, ecs.Proximity())
    esper.add_component(player, hands := ecs.Hands())
    rock = esper.create_entity(at := ecs.Position(3), ecs.Part(), ecs.AudioMaterial("hit", mass=10))
    game.run(2)
    crowd(game, 30)
    assert not hit(game, 3).playing
    if how == "it is grabbed":
        hands.left, other = rock, esper.create_entity()
    else:
        at.x, other = 0.5, player
    game.audio.collide(rock, other)
    assert level(game.hear(0.1), 500) == pytest.approx(through_suit(500), rel=0.03)


def test_softer_hits_get_in_as_the_crowd_thins(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    voices = crowd(game)
    assert not hit(game, 6).playing
    for voice in voices[:3]:
        voice.stop()
    game.run(0.02)
    assert [hit(game, x).playing for x in (16, 6)] == [False, True]


def test_near_hits_that_a_curve_or_a_wall_makes_faint_leave_room_for_a_far_crash(game, studio):
    curve = "{ parameter = 'intensity', target = 'gain', points = [[0.5, 0.01], [1, 1]] }"
    studio.load(f"sounds.hit = {{ files = '500.wav', max_instances = 4, curves = [{curve}] }}")
    crowd(game, 2, 0.5)
    assert hit(game, 40).playing
    game.audio.occlusion = lambda _, source: source.x < 3
    crowd(game, 2)
    assert hit(game, 6).playing


@pytest.mark.parametrize(
    "rare",
    [
        "gain_db = [20, 40]",
        "min_distance = 80",
        "rolloff = 0",
        "bus = 'loud'",
        "priority = 1",
        "hazard = true",
        "curves = [{ parameter = 'mass', target = 'gain_db', points = [[0, 0], [9, 40]] }]",
    ],
)
def test_a_rare_case_that_may_outrank_the_crowd_is_left_to_the_cap(game, studio, rare):
    studio.load(f"""
        buses.loud = {{ parent = "game", gain_db = 20 }}
        [sounds.hit]
        max_instances = 4
        switch = "mass"
        cases.1 = {{ files = "500.wav" }}
        cases.20 = {{ files = "700.wav", {rare} }}
    """)
    crowd(game)
    assert game.audio.explain(hit(game, 10, mass=20)) != CROWDED_OUT


def test_a_felt_hit_is_not_ranked_by_its_distance(game, studio, player):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 2 }")
    beam = esper.create_entity(ecs.Position(90), ecs.Part(), ecs.AudioMaterial("hit", mass=10))
    esper.add_component(player, ecs.Hands(left=beam))
    for voice in crowd(game):
        voice.pause()
    game.audio.collide(beam, esper.create_entity())
    assert level(game.hear(0.1), 500) == pytest.approx(through_suit(500), rel=0.03)


def test_an_edit_to_the_cap_is_heeded_at_once(game, studio):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 2 }")
    crowd(game)
    assert not hit(game, 40).playing
    studio.load("sounds.hit.files = '500.wav'")
    assert hit(game, 40).playing


def two_rooms(game, player, door_at, open):
    cabin, hold = (esper.create_entity(ecs.Compartment()) for _ in range(2))
    esper.add_component(player, ecs.Inside(cabin))
    door(cabin, hold, door_at, 0, open=open)
    game.run(0.02)
    return cabin, hold


def test_a_sound_that_does_not_fall_off_loses_nothing_by_a_long_way(game, studio, player):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 1, rolloff = 0 }")
    cabin, hold = two_rooms(game, player, 20, open=1)
    hit(game, 2, 0.5, ecs.Inside(cabin))
    game.run(0.02)
    assert [hit(game, 25, n, ecs.Inside(hold)).playing for n in (0.2, 0.6)] == [False, True]


def test_a_hit_in_the_room_that_the_listener_has_just_entered_is_behind_no_door(
    game, studio, player
):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 1 }")
    cabin, hold = two_rooms(game, player, 5, open=0)
    hit(game, 2, 0.5, ecs.Inside(cabin))
    game.run(0.02)
    esper.component_for_entity(player, ecs.Inside).compartment = hold
    assert hit(game, 2, 1, ecs.Inside(hold)).playing


@pytest.mark.parametrize(("was", "now"), [(0, 1), (0.5, 0.5)])
def test_a_door_that_has_just_opened_or_that_a_body_stands_in_takes_nothing(
    game, studio, player, was, now
):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 8 }")
    cabin, hold = two_rooms(game, player, 5, open=was)
    for _ in range(8):
        hit(game, -5, 0.9, ecs.Inside(cabin))
    game.run(0.02)
    [(_, hatch)] = esper.get_component(ecs.Door)
    hatch.open = now
    assert [hit(game, 5.2, n, ecs.Inside(hold)).playing for n in (0.5, 1)] == [False, True]


def test_hits_behind_a_door_count_for_what_comes_through_even_within_one_batch(
    game, studio, player
):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 4 }")
    cabin, hold = two_rooms(game, player, 1, open=0)
    with game.engine.batch():
        for _ in range(40):
            hit(game, 3, 1, ecs.Inside(hold))
        assert game.audio.explain(hit(game, 4, 1, ecs.Inside(hold))) == CROWDED_OUT
        clear = hit(game, 8, 1, ecs.Inside(cabin))
    assert clear.playing


def test_a_hit_that_loses_its_draw_does_not_take_the_door_from_the_rest(game, studio, player):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 4, chance = 0.7 }")
    cabin, hold = two_rooms(game, player, 1, open=0)
    for _ in range(20):
        with game.engine.batch():
            for _ in range(60):
                hit(game, 3, 1, ecs.Inside(hold))
            assert game.audio.explain(hit(game, 4, 0.5, ecs.Inside(hold))) == CROWDED_OUT
            assert game.audio.explain(hit(game, 8, 1, ecs.Inside(cabin))) != CROWDED_OUT
        game.run(1.1)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32), rolloff=st.sampled_from([0.5, 1, 2]), cap=st.integers(1, 12))
def test_among_doors_no_hit_is_left_out_that_would_be_among_the_loudest(
    tmp_path_factory, seed, rolloff, cap
):
    fresh_world()
    game, draw = Game(), random.Random(seed)
    Studio(tmp_path_factory.mktemp("bank"), game.engine).load(f"""
        sounds.free = {{ files = "500.wav", rolloff = {rolloff}, min_distance = 3 }}
        sounds.hit = {{ sounds = "free", max_instances = {cap} }}
    """)
    airs = [ecs.Compartment(draw.choice([1, 1, 0.3])) for _ in range(6)]
    rooms = [esper.create_entity(air) for air in airs]
    for _ in range(10):  # some are on the line of the hits, which may stand in them
        place = draw.uniform(-20, 20), draw.choice([0, draw.uniform(0, 9)])
        door(*draw.sample(rooms, 2), *place, open=draw.choice([0, 0.4, 0.5, 1]))
    esper.create_entity(ecs.Position(), ecs.Listener(), ecs.Inside(rooms[0]))
    game.run(0.02)
    gains, skipped = [], 0
    for _ in range(100):
        x, intensity, inside = draw.uniform(-30, 30), draw.random(), ecs.Inside(draw.choice(rooms))
        voice = hit(game, x, intensity, inside)
        free = game.audio.play("free", voice.entity, gain=intensity)
        gain = free.status.bus_send
        if game.audio.explain(voice) == CROWDED_OUT:
            skipped += 1
            assert gain <= sorted(gains)[-cap] * 1.001
        gains.append(gain)
    assume(skipped)
