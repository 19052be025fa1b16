"""Pressure, compartments and resynthesis."""

import esper
import numpy as np
import pytest

from ssaudio import ecs
from ssaudio.ecs import Compartment, Emitter, Environment, Hazard, Inside, Position, Resynthesizer
from tests.ecs.game import LEVEL, RATE, Game, level, silent, tone

VENTING = 1.7


@pytest.fixture
def vacuum():
    esper.create_entity(environment := Environment(pressure=0))
    return environment


def hazard(x, hz=500):
    return esper.create_entity(Position(x, 0), Emitter(tone(hz)), Hazard())


def rms(samples):
    return float(np.sqrt((samples**2).sum(axis=1).mean() * 2) / LEVEL)


def test_emitters_ambiences_and_collisions_are_silent_in_vacuum(game, player, vacuum):
    body = esper.create_entity(Position(1, 0), Emitter(tone(500)), ecs.AudioMaterial(tone(700)))
    esper.create_entity(ecs.Ambience(tone(900)), Emitter(tone(1100)))
    assert game.audio.collide(body, player)
    game.audio.play(tone(1300), entity=body)
    game.audio.play(tone(1500), position=(1, 1))
    assert silent(game.run(0.3))


def test_music_ui_and_the_players_own_sounds_need_no_air(game, player, vacuum):
    esper.create_entity(ecs.MusicTrack(tone(300)))
    esper.create_entity(Position(1, 0), Emitter(tone(500), bus="ui"))
    esper.add_component(player, Emitter(tone(700), gain=0.25))
    game.audio.play(tone(900), entity=player, gain=0.25)
    game.audio.play(tone(1100), gain=0.25)
    heard = game.hear()
    assert level(heard, 300) > 0.5
    assert level(heard, 500) == pytest.approx(1, rel=0.01)
    assert [level(heard, hz, 0) for hz in (700, 900, 1100)] == pytest.approx([0.25] * 3, rel=0.01)


def test_the_players_own_one_shot_needs_no_air_at_a_point_or_at_death(game, player, vacuum):
    game.audio.play(tone(500), entity=player, position=(4, 0))
    esper.delete_entity(player)
    game.audio.play(tone(700), entity=player)
    heard = game.run(0.2)
    assert (level(heard, 500, 1), level(heard, 700, 1)) == pytest.approx((0.5, 1), rel=0.01)


def test_an_emitter_becomes_airborne_when_the_listener_leaves_its_entity(game, player, vacuum):
    esper.add_component(player, Emitter(tone(500)))
    assert game.level(500) > 1
    esper.create_entity(Position(), esper.remove_component(player, ecs.Listener))
    assert silent(game.hear())


@pytest.mark.parametrize(("here", "there"), [(1, 1), (1, 0), (0, 1), (0, 0)])
def test_airborne_sound_needs_pressure_at_both_ends(game, player, vacuum, here, there):
    esper.add_component(player, Inside(esper.create_entity(Compartment(here))))
    room = esper.create_entity(Compartment(there))
    esper.create_entity(Position(4, 0), Emitter(tone(500)), Inside(room))
    assert game.level(500) == pytest.approx(0.5 * here * there, abs=0.005)


def test_the_environments_pressure_holds_for_whatever_is_in_no_compartment(game, player, vacuum):
    room = esper.create_entity(Compartment())
    esper.add_component(player, Inside(room))
    source = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    assert silent(game.hear())
    esper.add_component(source, inside := Inside(room))
    assert game.level(500, VENTING) == pytest.approx(0.5, rel=0.01)
    inside.compartment = None
    assert silent(game.hear(VENTING))
    vacuum.pressure = 1
    assert game.level(500, VENTING) == pytest.approx(0.5, rel=0.01)


def test_a_deleted_compartment_opens_to_the_outside(game, player, vacuum):
    room = esper.create_entity(Compartment())
    esper.add_component(player, Inside(room))
    esper.create_entity(ecs.Ambience(tone(500)))
    assert game.level(500) > 1
    esper.delete_entity(room)
    assert silent(game.hear(VENTING))


def test_an_ambience_needs_only_the_listeners_pressure(game, player, vacuum):
    esper.add_component(player, Inside(esper.create_entity(Compartment())))
    esper.create_entity(Position(500, 0), ambience := ecs.Ambience(tone(500)))
    assert level(game.hear(), 500, 0) == pytest.approx(1, rel=0.01)
    ambience.gain = 0.5
    assert level(game.hear(), 500, 1) == pytest.approx(0.5, rel=0.01)


def test_as_pressure_goes_the_highs_go_first_and_it_reverses_midway(game, player):
    esper.add_component(player, Inside(esper.create_entity(room := Compartment())))
    for hz in (150, 6000):
        esper.create_entity(Position(), Emitter(tone(hz)))
    game.run(0.1)
    room.pressure = 0
    midway = game.hear(0.6)
    assert 0.2 < level(midway, 150) < 0.9
    assert level(midway, 6000) < level(midway, 150) / 4
    room.pressure = 1
    assert game.level(6000, after=0.9) == pytest.approx(1, rel=0.01)


def test_a_change_of_pressure_brings_a_rush_that_the_game_can_replace(game, player, vacuum):
    game.engine.replace_rush(tone(700))
    assert silent(game.hear())
    for vacuum.pressure in (1, 0):
        assert game.level(700) > 0.5
        assert silent(game.hear(VENTING))


def test_one_shots_in_flight_follow_a_change_of_pressure(game, player):
    room = esper.create_entity(compartment := Compartment())
    body = esper.create_entity(
        Position(4, 0), Inside(room), ecs.AudioMaterial(tone(700, 9), mass=10)
    )
    game.audio.collisions.variation = 0
    game.audio.play(tone(500, 9), entity=body)
    game.audio.collide(body, player)
    esper.delete_entity(body)
    for compartment.pressure in (1, 0, 1):
        heard = game.hear(VENTING)
        expected = [0.5 * compartment.pressure] * 2
        assert [level(heard, hz) for hz in (500, 700)] == pytest.approx(expected, abs=0.005)


def test_with_no_resynthesizer_a_hazard_is_silent_in_vacuum(game, player, vacuum):
    source = hazard(3)
    assert silent(game.hear())
    assert "no resynthesizer" in game.audio.explain(source)


def test_only_hazards_are_resynthesized(game, player, vacuum):
    esper.add_component(player, Resynthesizer(3))
    source = esper.create_entity(Position(4, 0), Emitter(tone(500)))
    assert silent(game.hear())
    esper.add_component(source, Hazard())
    assert rms(game.hear()) > 0.2
    esper.remove_component(source, Hazard)
    assert silent(game.hear(0.5))


@pytest.mark.parametrize(("upgrade", "metres"), [(1, 10), (2, 20), (3, 40)])
def test_each_level_has_a_range_with_a_soft_edge(vacuum, upgrade, metres):
    def heard_at(share):
        game = Game(units_per_meter=32)
        game.engine.buses["resynth"].set(glitch=0)  # which would blur the level
        source = hazard(32 * metres * share)
        samples = game.hear()
        explanation = game.audio.explain(source)
        esper.delete_entity(source)
        return rms(samples) * share, explanation

    esper.create_entity(Position(), ecs.Listener(), Resynthesizer(upgrade))
    (near, _), (far, _), (edge, _), (beyond, why) = map(heard_at, (0.5, 0.89, 0.95, 1.01))
    assert (near, far) == pytest.approx((2 / metres, 2 / metres), rel=0.001)
    assert edge == pytest.approx(near / 2, rel=0.001)  # half way through the last tenth
    assert beyond == 0
    assert f"beyond the resynthesizer's range of {metres} m" in why


def test_in_air_a_hazard_is_clean_and_the_range_plays_no_part(game, player):
    esper.add_component(player, Resynthesizer(1))
    for x in (5, 50):
        source = hazard(x)
        heard = game.hear()
        assert (level(heard, 500), rms(heard)) == pytest.approx((2 / x, 2 / x), rel=0.002)
        esper.delete_entity(source)


def test_a_hazard_in_a_vented_compartment_is_resynthesized_for_a_listener_in_air(game, player):
    esper.add_component(player, Resynthesizer())
    source = hazard(4)
    esper.add_component(source, Inside(esper.create_entity(Compartment(0))))
    assert rms(game.hear()) > 0.2
    assert game.audio.explain(source).routes == {"resynth": pytest.approx(0.5)}


def test_a_new_level_reaches_hazards_that_are_playing_at_once(game, player, vacuum):
    esper.add_component(player, device := Resynthesizer(1))
    hazard(15)
    assert silent(game.hear())
    device.level = 2
    assert rms(game.run(0.05)[RATE // 40 :]) > 0.04
    esper.remove_component(player, Resynthesizer)
    assert silent(game.hear(0.5))


def test_severity_falls_with_the_level_but_never_to_clean(player, vacuum):
    hazard(2)
    dirt = []
    for upgrade in (1, 2, 3):
        esper.add_component(player, Resynthesizer(upgrade))
        heard = Game().run(3)
        dirt.append(1 - (level(heard, 500) / rms(heard)) ** 2)
    assert dirt[0] > dirt[1] > dirt[2] > 0.001
