"""Cones and hazards that are heard through doors."""

import math

import esper
import numpy as np
import pytest

from ssaudio import ecs
from ssaudio.ecs import Compartment, Inside, Position
from tests.ecs.ship import bend, door
from tests.ecs.test_doors import near


@pytest.mark.parametrize(("direction", "gain"), [((-5, 10), 1), ((-1, 0), 0.25)])
def test_a_cone_is_heard_as_it_points_at_its_door(ship, direction, gain):
    here, there = ship.rooms(2)
    door(here, there, 5, 10)
    source = ship.hum(there, 10, 0, direction=direction, cone_inner=30, cone_outer=90)
    expected = ship.expected_db(*bend((5, 10), (10, 0))) + 20 * math.log10(gain)
    assert ship.db() == near(expected)
    assert 20 * math.log10(ship.audio.explain(source).output_gain) == pytest.approx(
        expected, abs=0.5
    )


def test_a_cone_does_not_jump_as_its_source_goes_through_a_door(ship):
    here, there = ship.rooms(2)
    door(here, there, 8, 8)
    source = ship.hum(there, 8, 8.01, direction=(0, -1), cone_inner=30, cone_outer=120)
    beyond = ship.db()
    esper.component_for_entity(source, Position).y = 7.99
    esper.component_for_entity(source, Inside).compartment = here
    assert ship.db() == pytest.approx(beyond, abs=0.2)


@pytest.mark.parametrize("pressure", [0, 0.5])
def test_a_hazard_beyond_thin_air_is_resynthesized_as_one_within_it_is(ship, pressure):
    here, between, there = ship.rooms(3)
    door(here, between, 2, 0), door(between, there, 4, 0)
    source = ship.hum(there, 6, 0, hz=400)
    esper.add_component(source, ecs.Hazard())
    esper.add_component(ship.player, ecs.Resynthesizer(3))
    ship.engine.buses["resynth"].set(glitch=0)
    ship.engine.buses["air"].muted = True
    assert np.abs(ship.hear()).max() < 1e-6
    for thin in (between, there):
        for room in (between, there):
            esper.component_for_entity(room, Compartment).pressure = pressure if room == thin else 1
        ship.run(2)
        assert ship.db(400) == near(ship.expected_db(6, hz=400) + 20 * math.log10(1 - pressure))
        assert ship.audio.explain(source).routes == pytest.approx({"resynth": (1 - pressure) / 3})
