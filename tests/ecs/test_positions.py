import math
from dataclasses import dataclass

import esper
import pygame
import pytest

from ssaudio import AudioWarning
from ssaudio.ecs import Emitter, Listener, Position
from tests.ecs.game import LEFT, RATE, RIGHT, Game, level, pitch, side, tone


def test_an_emitter_falls_with_distance_in_the_games_units():
    game = Game(units_per_meter=32)
    esper.create_entity(Position(100, 100), Listener())
    esper.create_entity(Position(100 + 8 * 32, 100), Emitter(tone(500)))
    esper.create_entity(Position(100, 100 + 8 * 32), Emitter(tone(700), min_distance=4 * 32))
    heard = game.hear()
    assert level(heard, 500) == pytest.approx(2 / 8, rel=0.01)
    assert level(heard, 700) == pytest.approx(4 / 8, rel=0.01)
    assert (side(heard, 500), side(heard, 700)) == ("right", "centre")


def test_each_emitter_has_its_own_range():
    game = Game(units_per_meter=32)
    esper.create_entity(Position(), Listener())
    esper.create_entity(Position(500, 0), Emitter(tone(500), max_distance=2000))
    esper.create_entity(Position(500, 0), Emitter(tone(700), max_distance=200))
    esper.create_entity(Position(10, 0), Emitter(tone(900), max_distance=50))
    heard = game.hear()
    assert level(heard, 500) == pytest.approx(64 / 500, rel=0.01)
    assert level(heard, 700) < 1e-5
    assert level(heard, 900) == pytest.approx(1, rel=0.01)


@dataclass
class Flat:
    x: float
    y: float


@dataclass
class Body:
    at: tuple


@pytest.mark.parametrize(
    ("position", "make", "move"),
    [
        (Position, Position, lambda p, x: setattr(p, "x", x)),
        (Flat, Flat, lambda p, x: setattr(p, "x", x)),
        (pygame.Vector2, pygame.Vector2, lambda p, x: p.update(x, 0)),
        (
            pygame.Rect,
            lambda x, y: pygame.Rect(x - 20 - x, y - 20 - x, 40 + 2 * x, 40 + 2 * x),
            lambda p, x: setattr(p, "centerx", x),
        ),
        ((Body, lambda b: b.at), lambda *at: Body(at), lambda p, x: setattr(p, "at", (x, 0))),
    ],
)
def test_the_games_own_position_is_followed_when_mutated_or_replaced(position, make, move):
    game = Game(position=position)
    esper.create_entity(make(0, 0), Listener())
    source = esper.create_entity(place := make(4, 0), Emitter(tone(500)))
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(0.5, rel=0.01),
    )
    move(place, -8)
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "left",
        pytest.approx(0.25, rel=0.01),
    )
    esper.add_component(source, twin := make(-8, 0))
    game.run(0.01)
    move(twin, 10)
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(0.2, rel=0.01),
    )


@pytest.mark.parametrize(("y_down", "top"), [(True, -5), (False, 5)])
def test_the_top_of_the_screen_is_ahead_and_the_listener_turns(y_down, top):
    game = Game(y_down=y_down)
    esper.create_entity(Position(), listener := Listener())
    source = esper.create_entity(Position(0, top), Emitter(tone(500)))
    assert side(game.hear()) == "centre"
    assert game.audio.voice(source).position == (0, 0, -5)
    listener.forward = pygame.Vector2(1, 0)
    assert side(game.hear()) == "left"
    listener.forward.x = -1
    assert side(game.hear()) == "right"


@pytest.mark.parametrize(("y_down", "ahead"), [(False, -1), (True, 1)])
def test_a_3d_game_of_either_handedness_gives_its_own_forward_and_up(y_down, ahead):
    game = Game(y_down=y_down)
    esper.create_entity(Position(), Listener(forward=(0, 0, ahead), up=(0, 1, 0)))
    esper.create_entity(Position(2, 3, 6), Emitter(tone(500)))
    assert (side(heard := game.hear()), level(heard, 500)) == (
        "right",
        pytest.approx(2 / 7, rel=0.01),
    )


def test_a_listener_can_ride_a_camera_above_the_game(game):
    esper.create_entity(Position(), Listener(height=4))
    esper.create_entity(Position(3, 0), Emitter(tone(500)))
    assert game.level(500) == pytest.approx(2 / 5, rel=0.01)


def test_sounds_are_unpositioned_until_there_is_a_listener_and_a_removed_one_stays(game):
    esper.create_entity(Position(30, 0), Emitter(tone(500)))
    game.audio.play(tone(700, 3), position=(24, 0))
    heard = game.hear()
    assert [level(heard, hz, LEFT) for hz in (500, 700)] == pytest.approx([1, 1], rel=0.01)
    listener = esper.create_entity(Position(20, 0), Listener())
    for state in ("present", "removed"):
        if state == "removed":
            esper.remove_component(listener, Listener)
        heard = game.hear()
        assert [level(heard, hz) for hz in (500, 700)] == pytest.approx([0.2, 0.5], rel=0.01)


def test_an_emitter_can_gain_and_lose_its_position(game, player):
    source = esper.create_entity(Emitter(tone(500)))
    assert level(game.hear(), 500, LEFT) == pytest.approx(1, rel=0.01)
    esper.add_component(source, Position(10, 0))
    assert game.level(500) == pytest.approx(0.2, rel=0.01)
    esper.remove_component(source, Position)
    assert game.level(500) == pytest.approx(0.2, rel=0.01)


def test_a_cone_turns_with_its_direction(game, player):
    direction = pygame.Vector2(0, 1)
    cone = {"cone_inner": 40, "cone_outer": 90, "cone_outer_gain": 0.1}
    esper.create_entity(Position(0, -4), Emitter(tone(500), direction=direction, **cone))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)
    direction.rotate_ip(180)
    assert game.level(500) == pytest.approx(0.05, rel=0.01)


def test_doppler_comes_from_movement_even_with_no_falloff():
    game = Game(units_per_meter=10)
    esper.create_entity(Position(), Listener())
    esper.create_entity(at := Position(-900, 0), Emitter(tone(1000), doppler=1, rolloff=0))
    heard = game.run(1.5, lambda: setattr(at, "x", at.x + 3))[RATE:]
    assert pitch(heard) == pytest.approx(
        1000 / (1 - 30 / game.engine.mix.speed_of_sound), rel=0.003
    )
    assert level(heard, pitch(heard), LEFT) > 10 * level(heard, pitch(heard), RIGHT)


def test_a_position_that_goes_bad_holds_still_until_it_is_mended(game, player):
    esper.create_entity(at := Position(4, 0), Emitter(tone(500)))
    game.run(0.1)
    at.x = math.inf
    with pytest.warns(AudioWarning):
        assert game.level(500) == pytest.approx(0.5, rel=0.01)
    at.x = 8
    assert game.level(500) == pytest.approx(0.25, rel=0.01)


def test_a_listener_with_no_position_is_at_the_origin_in_any_scene(game):
    esper.create_entity(Position(500, 0), Listener())
    game.run(0.1)
    esper.clear_database()
    esper.create_entity(Listener())
    esper.create_entity(Position(4, 0), Emitter(tone(500)))
    assert game.level(500) == pytest.approx(0.5, rel=0.01)
