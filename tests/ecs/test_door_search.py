"""The search for ways, against one that tries every way there is."""

import math
import random

import esper
import numpy as np
import pytest

from ssaudio.ecs import Compartment, Emitter, Inside, Position
from tests.ecs.ship import Ship, door, entity_of
from tests.engine.listening import db


class RandomShip:
    """Has eight rooms and the outside, joined anyhow. Nothing stands in a doorway."""

    def __init__(self, seed):
        self.ship, self.random = Ship(), random.Random(seed)
        self.rooms = self.ship.rooms(8)
        self.doors = []
        for room in self.rooms:
            self.build(room)
        for _ in range(self.random.randint(0, 6)):
            self.build()
        self.sources = [
            self.ship.hum(room, *self.place(z=-2), max_distance=math.inf)
            for room in [None, *self.rooms, *self.rooms]
        ]
        self.walk()

    def place(self, z):
        return self.random.uniform(0, 25), self.random.uniform(0, 25), z

    def room(self):
        return self.random.choice([None, *self.rooms])

    def opening(self):
        return self.random.choice([0, 1, self.random.random()])

    def build(self, room=None):
        ends = room or self.room(), self.room()
        self.doors.append(door(*ends, *self.place(z=0), open=self.opening()))

    def demolish(self):
        esper.delete_entity(entity_of(self.doors.pop(self.random.randrange(len(self.doors)))))

    def swing(self):
        self.random.choice(self.doors).open = self.opening()

    def shift(self):
        esper.add_component(entity_of(self.random.choice(self.doors)), Position(*self.place(z=0)))

    def walk(self):
        self.ship.at.x, self.ship.at.y, self.ship.at.z = self.place(z=2)

    def enter(self):
        self.ship.inside.compartment = self.room()

    def step_through(self):
        here = self.ship.inside.compartment
        beyond = [
            each.b if each.a == here else each.a for each in self.doors if here in (each.a, each.b)
        ]
        self.ship.inside.compartment = self.random.choice(beyond or [here])

    def replace(self):
        esper.delete_entity(self.sources.pop(self.random.randrange(len(self.sources))))
        self.sources.append(self.ship.hum(self.room(), *self.place(z=-2), max_distance=math.inf))

    def carry(self):
        esper.add_component(self.random.choice(self.sources), Inside(self.room()))

    def vent(self):
        air = esper.component_for_entity(self.random.choice(self.rooms), Compartment)
        air.pressure = self.random.choice([0, 1, 1])

    def act(self):
        often = [self.swing, self.walk, self.step_through, self.replace] * 2
        rarely = [self.build, self.demolish, self.shift, self.enter, self.carry, self.vent]
        self.random.choice(often + rarely)()

    def gain_by_brute_force(self, source):
        """Returns the gain of the best of all the ways that enter no room twice."""
        walled = {end for each in self.doors for end in (each.a, each.b)}
        places = {id(each): point(entity_of(each)) for each in self.doors}
        start, end = point(self.ship.player), point(source)
        here, there = (
            room if (room := esper.component_for_entity(e, Inside).compartment) in walled else None
            for e in (self.ship.player, source)
        )

        def best(room, at, length, walls, seen):
            if room == there:
                length += math.dist(at, end)
                walls += (1 - math.dist(start, end) / length) / 2
                return 2 / length * 10 ** (-12 * walls / 20)
            if room != here and not has_air(room):
                return 0
            gains = [0]
            for each in self.doors:
                beyond = each.b if each.a == room else each.a
                if room in (each.a, each.b) and beyond not in seen:
                    to = places[id(each)]
                    further = length + math.dist(at, to), walls + 1 - each.open
                    gains.append(best(beyond, to, *further, seen | {beyond}))
            return max(gains)

        own = esper.component_for_entity(source, Inside).compartment
        return has_air(own) * best(here, start, 0, 0, {here})


def point(entity):
    at = esper.component_for_entity(entity, Position)
    return at.x, at.y, at.z


def has_air(room):
    return room is None or esper.component_for_entity(room, Compartment).pressure > 0


@pytest.mark.parametrize("seed", range(20))
def test_ways_are_the_least_lossy_that_a_brute_force_search_finds(seed):
    game, shortfalls = RandomShip(seed), []
    for _ in range(40):
        game.act()
        esper.process()
        for source in game.sources:
            found, best = (
                game.ship.audio.voice(source).status.bus_send,
                game.gain_by_brute_force(source),
            )
            assert (found > 0) == (best > 0)
            if best:
                shortfalls.append(db(best / found))
    assert min(shortfalls) > -0.01, "no way is better than the best"
    assert max(shortfalls) < 1.5
    assert np.mean(np.array(shortfalls) < 0.1) > 0.95


@pytest.mark.parametrize("seed", range(5))
def test_explain_says_heard_exactly_when_a_random_ship_is(seed):
    game = RandomShip(seed)
    verdicts = set()
    for _ in range(15):
        for _ in range(4):
            game.act()
        emitters = [esper.component_for_entity(source, Emitter) for source in game.sources]
        chosen = game.random.randrange(len(emitters))
        for index, emitter in enumerate(emitters):
            emitter.gain = int(index == chosen)
        game.ship.run(0.01)
        heard = np.abs(game.ship.render(2)[-4800:]).max() > 1e-9
        assert game.ship.audio.explain(game.sources[chosen]).heard == heard
        verdicts.add(heard)
    assert True in verdicts
