"""The game's own occlusion, an Emitter's shaping, and headphones."""

import json
from collections import Counter

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Emitter, Position
from tests.ecs.ship import Ship, door
from tests.engine.listening import db


def near(decibels):
    return pytest.approx(decibels, abs=0.1)


def test_the_games_occlusion_muffles_what_is_behind_its_wall(ship):
    ship.audio.occlusion = lambda listener, source: listener.x < 3 < source.x
    behind = ship.hum(None, 6, 0)
    ship.hum(None, -6, 0, hz=200)
    assert ship.db() == near(ship.expected_db(6, walls=1))
    assert ship.db(200) == near(ship.expected_db(6))
    assert ship.audio.explain(behind).endswith("it is muffled by 12 dB, and above 600 Hz")
    ship.at.x = 4
    assert ship.db() == near(ship.expected_db(2))
    ship.at.x = 0
    assert ship.db() == near(ship.expected_db(6, walls=1))
    ship.audio.occlusion = None
    assert ship.db() == near(ship.expected_db(6))


@pytest.mark.parametrize("how", ["play", "emitter"])
def test_it_is_asked_as_a_sound_starts(ship, how):
    ship.audio.occlusion = lambda *_: 1
    if how == "play":
        ship.audio.play(ship.tone(), position=(6, 0))
    else:
        ship.hum(None, 6, 0)
        esper.process()
    assert db(np.abs(ship.render(0.2)).max() / 0.25) == near(ship.expected_db(6, walls=1))


def test_it_is_asked_for_32_audible_sources_a_tick_in_turn_and_in_the_games_units():
    ship, asked = Ship(units_per_meter=10), []
    ship.at.y = 7
    ship.audio.occlusion = lambda listener, source: asked.append((listener, source[0])) or 0
    for x in range(80):
        ship.hum(None, x, 0)
        ship.hum(None, 2000 + x, 0)
    ship.hum(None, 500, 0, paused=True)
    esper.create_entity(ecs.Ambience(ship.tone()))
    ship.run(0.01)
    assert len(asked) == 161
    asked.clear()
    for tick in range(1, 6):
        ship.run(0.01)
        assert len(asked) == 32 * tick
    assert Counter(asked) == {((0, 7, 0), x): 2 for x in range(80)}


def test_doors_the_function_and_an_emitters_own_occlusion_add(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0, open=0.5)
    ship.audio.occlusion = lambda *_: 0.25
    ship.hum(there, 6, 0, occlusion=1)
    assert ship.db() == near(ship.expected_db(6, walls=1.75))


def test_touch_passes_through_the_games_walls(ship):
    ship.audio.occlusion = lambda *_: 1
    ship.hum(None, 90, 0, touch="grab")
    assert ship.gains(ship.hear())[0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "function",
    [
        lambda *_: None,
        lambda *_: "wall",
        lambda *_: float("nan"),
        lambda _, source: source.x,
        lambda _, source: {}[source],
        lambda: 1,
    ],
)
def test_a_function_that_fails_gives_one_warning_and_muffles_nothing(function):
    ship = Ship()
    ship.audio.occlusion = function
    ship.hum(None, 6, 0), ship.hum(None, 8, 0, hz=200)
    with pytest.warns(ssaudio.AudioWarning, match="audio.occlusion") as warned:
        assert ship.db() == near(ship.expected_db(6))
    assert len(warned) == 1


def test_occlusion_must_be_a_function():
    with pytest.raises(TypeError, match="function of two positions"):
        Ship().audio.occlusion = 0.5


def test_an_emitters_occlusion_cutoff_and_spread_can_be_given_and_edited(ship):
    source = ship.hum(None, 4, 0, hz=1000, occlusion=0.5)
    emitter = esper.component_for_entity(source, Emitter)
    assert ship.db(1000) == near(ship.expected_db(4, walls=0.5, hz=1000))
    voice = ship.audio.voice(source)
    emitter.occlusion, emitter.cutoff = None, 1000
    assert ship.db(1000) == near(ship.expected_db(4) - 3)
    emitter.cutoff, emitter.spread = None, 1
    assert ship.gains(ship.hear(), 1000) == pytest.approx([0.5, 0.5], abs=0.01)
    assert ship.audio.voice(source) is voice


def test_headphones_are_heard_stored_and_restored(tmp_path):
    def far_ear(ship):
        esper.create_entity(Position(4, 0), Emitter(ship.tone(300)))
        return ship.gains(ship.hear(), 300)[0]

    ship = Ship(app="game")
    assert far_ear(ship) < 1e-3
    ship.audio.volumes.headphones = True
    assert ship.gains(ship.hear(), 300)[0] > 0.1
    ship.audio.close()
    assert json.loads((tmp_path / "game/audio.json").read_text()) == {"ss_headphones": True}
    esper.clear_database()
    ship = Ship(app="game")
    esper.create_entity(volumes := ecs.BusVolumes(headphones=False))
    assert far_ear(ship) > 0.1
    assert volumes.headphones is True


def test_a_new_bus_volumes_leaves_the_engines_headphones_alone():
    ship = Ship()
    ship.engine.headphones = True
    esper.create_entity(volumes := ecs.BusVolumes(sfx=0.5))
    ship.run(0.01)
    assert (ship.engine.headphones, volumes.headphones) == (True, True)
