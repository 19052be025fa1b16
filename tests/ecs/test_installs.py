"""Games that call `install` in every scene, on one engine."""

import esper
import pytest

from ssaudio import ecs
from ssaudio.ecs import Emitter, Environment, Listener, MusicTrack, Position
from tests.ecs.game import level, silent, tone


def enter(game, scene):
    esper.switch_world(scene)
    return ecs.install(game.engine)


def test_a_sound_before_a_scenes_first_tick_leaves_its_vacuum_in_place(game, player):
    esper.create_entity(Environment(pressure=0))
    game.run(0.1)
    audio = enter(game, "next")
    cabin = esper.create_entity(ecs.Compartment())
    ship = esper.create_entity(Position(), Listener(), Environment(pressure=0))
    esper.create_entity(Position(1, 0), Emitter(tone(500)), ecs.Inside(cabin))
    audio.play(tone(700, 0.05), entity=ship)
    assert silent(game.hear(2))


def test_each_scenes_track_comes_back_with_it(game):
    esper.create_entity(MusicTrack(tone(500), fade=0.1))
    full = game.level(500)
    enter(game, "next")
    esper.create_entity(MusicTrack(tone(700), fade=0.1))
    assert game.level(700) == pytest.approx(full, rel=0.01)
    esper.switch_world("default")
    heard = game.hear()
    assert (level(heard, 500), level(heard, 700)) == pytest.approx((full, 0), abs=0.01)


def test_clearing_a_world_ends_its_track_even_if_it_is_installed_again(game):
    esper.create_entity(MusicTrack(tone(500), fade=0.1))
    game.run(0.1)
    esper.clear_database()
    ecs.install(game.engine)
    assert silent(game.hear())


def test_an_earlier_scenes_audio_works_on_the_current_scene(game):
    game.run(0.1)
    enter(game, "next")
    esper.create_entity(Position(), Listener(pan_width=0), MusicTrack(tone(700)))
    enemy = esper.create_entity(at := Position(-2, 0))
    game.run(0.1)
    game.audio.play(tone(500), entity=enemy)
    game.audio.volumes.music = 0
    at.x = 4
    heard = game.hear()
    assert (level(heard, 500, 1), level(heard, 700)) == pytest.approx((0.5, 0), abs=0.01)
