"""Rooms, doors and tones at any sample rate, and what is to be heard of them."""

import math

import esper
import numpy as np

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Compartment, Door, Emitter, Inside, Position
from tests.engine.listening import butterworth, db, level_at, rms, tone, unity_mix

RATES = (44_100, 48_000, 96_000)
LEVEL = 0.25
LOW = 100  # Hz; walls take little more from this than their 12 dB


class Ship:
    """Has a listener at the origin, whose pan is exact. A tick is 10 ms."""

    def __init__(self, rate=48_000, **options):
        self.rate = rate
        self.engine = ssaudio.Engine(rate, mix=unity_mix(rush_gain=0))
        self.audio = ecs.install(self.engine, **{"units_per_meter": 1, **options})
        self.board()

    def board(self):
        self.at, self.inside, self.listener = Position(), Inside(None), ecs.Listener(pan_width=0)
        self.player = esper.create_entity(self.at, self.inside, self.listener)

    def rooms(self, count, **fields):
        """Makes compartments, and puts the listener in the first."""
        rooms = [esper.create_entity(Compartment(**fields)) for _ in range(count)]
        self.inside.compartment = rooms[0]
        return rooms

    def tone(self, hz=LOW, seconds=1):
        return tone(hz, seconds, LEVEL, self.rate)

    def burst(self):
        noise = np.random.default_rng(0).uniform(-0.5, 0.5, self.rate // 20)
        return ssaudio.Clip.from_array(noise, self.rate)

    def hum(self, room, *at, hz=LOW, **fields):
        return esper.create_entity(Position(*at), Inside(room), Emitter(self.tone(hz), **fields))

    def render(self, seconds):
        return self.engine.render(round(seconds * self.rate))

    def run(self, seconds, each_tick=lambda progress: None):
        blocks, count = [], round(100 * seconds)
        for tick in range(count):
            each_tick((tick + 1) / count)
            esper.process()
            blocks.append(self.render(0.01))
        return np.concatenate(blocks)

    def hear(self, after=0.4):
        self.run(after)
        return self.run(0.1)

    def gains(self, samples, hz=LOW):
        """Returns the gain of a tone in each speaker."""
        return np.array([level_at(channel, hz, self.rate) for channel in samples.T]) / LEVEL

    def db(self, hz=LOW, after=0.4):
        return db(np.linalg.norm(self.gains(self.hear(after), hz)))

    def right(self, hz=LOW):
        """Returns the sine of the angle to the right that a tone comes from."""
        left, right = self.gains(self.hear(), hz) ** 2
        return (right - left) / (right + left)

    def expected_db(self, length, walls=0, hz=LOW):
        cutoff = 600 / math.sqrt(walls) if walls > 1 else 20_000 * (600 / 20_000) ** walls
        dulled = abs(butterworth(hz, cutoff, self.rate)) if walls else 1
        return db(2 / max(length, 2) * dulled) - 12 * walls

    def steps_db(self, samples):
        """Returns the largest change in either speaker from 10 ms to the next, against both."""
        levels = rms(samples.reshape(-1, self.rate // 100, 2), axis=1)
        both = np.linalg.norm(levels, axis=1, keepdims=True)
        return db(1 + np.abs(np.diff(levels, axis=0) / both[1:]).max())


def door(a, b, *at, open=1):
    """Makes a door, and returns its component."""
    esper.create_entity(Position(*at), made := Door(a, b, open))
    return made


def entity_of(component):
    return next(e for e, each in esper.get_component(type(component)) if each is component)


def bend(*points):
    """Returns the length of a way from the origin, and the occlusion of its bends."""
    length = sum(map(math.dist, [(0,) * len(points[0]), *points], points))
    return length, (1 - math.hypot(*points[-1]) / length) / 2
