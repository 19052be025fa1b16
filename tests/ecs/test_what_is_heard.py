"""Collisions and components, when there are many of one sound."""

import esper
import numpy as np
import pytest

from ssaudio import Clip, ecs
from tests.bank.studio import Studio
from tests.ecs.game import RATE, level, tone
from tests.engine.listening import NO_CLICK, click_db, db, noise, rms

pytestmark = pytest.mark.usefixtures("player")

IN_PHASE = 0.04  # whole ticks, quanta and periods of 500 Hz, so that two plays add


@pytest.fixture
def studio(game, tmp_path):
    game.audio.collisions.variation = 0
    studio = Studio(tmp_path, game.engine)
    studio.file("noise.wav", noise(RATE) / 10)
    return studio


def body(x, sound):
    return esper.create_entity(ecs.Position(x), ecs.AudioMaterial(family=sound, mass=10))


@pytest.mark.parametrize("far", [80, 1.5])
def test_debris_out_of_range_or_behind_walls_leaves_a_near_crash_alone(game, studio, far):
    studio.load("sounds.hit = { files = '500.wav', max_instances = 2, max_distance = 20 }")
    game.audio.occlusion = lambda _, source: source[0] == 1.5
    wall = esper.create_entity()
    game.audio.collide(body(1, "hit"), wall)
    game.run(IN_PHASE)
    [crash] = game.audio.collide(body(1, "hit"), wall)
    for _ in range(4):
        game.audio.collide(body(far, "hit"), wall, 0.5)
    assert game.level(500) == pytest.approx(2, abs=0.01)
    assert crash.playing


@pytest.mark.parametrize(
    ("first", "then", "heard"),
    [
        ((0.25, None), (1, None), 1.25),
        ((0.3, None), (1, None), 0.3),
        ((1, (500, 0)), (1, (1, 0)), 1),
    ],
)
def test_a_pairs_cooldown_lets_through_a_hit_12_db_louder(game, studio, first, then, heard):
    pair = body(1, tone(500)), esper.create_entity()
    game.audio.collide(*pair, *first)
    game.run(IN_PHASE)
    for _ in range(2):
        game.audio.collide(*pair, *then)
    assert game.level(500) == pytest.approx(heard, abs=0.01)


def test_capped_emitters_are_heard_again_when_there_is_room(game, studio):
    studio.load("sounds.fan = { files = '500.wav', loop = true, max_instances = 1 }")
    fans = [esper.create_entity(ecs.Position(x), ecs.Emitter("fan")) for x in (2, 8, 4)]
    assert game.level(500) == pytest.approx(1, abs=0.01)
    assert "virtual" in game.audio.explain(fans[1])
    esper.delete_entity(fans[0])
    assert game.level(500) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("sound", "rise"),
    [
        ("{ files = 'noise.wav' }", 9),
        ("{ files = 'noise.wav', stream = true }", 9),
        ("{ layers = [{ files = 'noise.wav' }, { files = 'noise.wav' }] }", 9),
        ("{ files = 'noise.wav', loop = true, loop_start = 0.1 }", 18),
        ("{ files = 'noise.wav', tempo = 120 }", 18),
        (None, 9),
    ],
)
def test_loops_that_start_in_one_tick_start_apart_unless_their_start_matters(
    game, studio, sound, rise
):
    if sound:
        studio.load(f"sounds.fan = {sound}")
    else:
        game.engine.sounds["fan"] = studio.folder / "noise.wav"
    levels = []
    for count in (1, 8):
        fans = [esper.create_entity(ecs.Position(5), ecs.Emitter("fan")) for _ in range(count)]
        levels.append(rms(game.hear(0.05)))
        assert game.audio.voice(fans[0]).elapsed == pytest.approx(0.25, abs=0.005)
        for fan in fans:
            esper.delete_entity(fan)
        game.run(0.5)
    assert db(levels[1] / levels[0]) == pytest.approx(rise, abs=0.5)


@pytest.mark.parametrize("kind", [ecs.Emitter, ecs.Ambience])
@pytest.mark.parametrize("sound", ["clip", "banked", "streamed"])
def test_a_looping_component_that_starts_at_a_crest_makes_no_click(game, studio, kind, sound):
    crest = 0.25 * np.cos(2 * np.pi * 100 * np.arange(RATE) / RATE)
    studio.file("crest.wav", crest)
    studio.load(
        "sounds.banked.files = 'crest.wav'\nsounds.streamed = {sounds='banked', stream=true}"
    )
    game.engine.sounds["clip"] = Clip.from_array(crest, RATE)
    before = game.run(0.02)
    esper.create_entity(ecs.Position(1), kind(sound))
    after = game.run(0.1)
    assert level(after, 100) > 0.9
    assert click_db(np.concatenate([before, after])) < NO_CLICK


def test_a_component_that_plays_once_keeps_its_attack(game, studio):
    studio.file("flat.wav", np.full(RATE, 0.25))
    studio.load("sounds.once = { files = 'flat.wav', loop = false }")
    esper.create_entity(ecs.Position(2), ecs.Emitter("once"))
    assert game.run(0.01)[:, 1] == pytest.approx(0.25)


@pytest.mark.parametrize("others", [0, 2000])
def test_a_split_finds_joints_that_are_old_or_new_or_moved_since_the_tick(game, others):
    part, hull, other = (esper.create_entity(ecs.Position(), ecs.Part()) for _ in range(3))
    old, moved, away, cut = (ecs.Joint(end, hull) for end in (part, other, part, part))
    entities = [esper.create_entity(joint) for joint in (old, moved, away, cut)]
    game.run(0.01)
    moved.a, away.a = part, other
    esper.delete_entity(entities[3], immediate=True)
    esper.create_entity(new := ecs.Joint(part, hull))
    for _ in range(others):
        esper.create_entity(ecs.Joint(other, hull))
    for _ in range(2):
        piece = esper.create_entity(ecs.Position())
        game.audio.split(part, [piece])
        assert [joint.a for joint in (old, moved, new, away)] == [piece, piece, piece, other]
        esper.delete_entity(part)
        part = piece
