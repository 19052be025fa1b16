"""A call or an event runs as many lines of Python in a large world as in a small one."""

import itertools
import sys

import esper
import pytest

from ssaudio import ecs
from ssaudio.ecs import Emitter, Inside, Joint, Part, Position
from tests.bank.studio import Studio
from tests.ecs.game import Game, fresh_world, tone
from tests.ecs.ship import door

HUM = tone(500)
BANK = """
[sounds.fan]
files = '300.wav'
curves = [{ parameter = 'rpm', target = 'rate', points = [[0, 1], [1, 2]] }]
[sounds.pump]
files = '500.wav'
"""


class Yard:
    """A row of rooms. Each has a door, a supply, and a machine of two Parts that sounds."""

    def __init__(self, size, folder):
        fresh_world()
        self.game = game = Game()
        self.audio, self.studio = game.audio, Studio(folder, game.engine)
        self.bank = self.studio.load(BANK, preload=True)
        self.airs = [ecs.Compartment(decay=1) for _ in range(size)]
        self.supplies = [ecs.Supply() for _ in range(size)]
        self.rooms = rooms = list(map(esper.create_entity, self.airs, self.supplies))
        self.parts, self.joints, self.emitters = [], [], []
        for n, room in enumerate(rooms):
            door(room, rooms[n - 1] if n else None, 8 * n - 4, 0)
            self.emitters.append(Emitter("fan" if n else "pump"))
            group = esper.create_entity(self.emitters[-1], ecs.FedBy(room), ecs.Parameters(rpm=1))
            self.parts += [
                esper.create_entity(Position(8 * n + x, 1), Part(group), Inside(room))
                for x in (0, 1)
            ]
            esper.create_entity(Position(8 * n, 2), Inside(room), Emitter(HUM))
            self.audio.play(tone(700, 5), self.parts[-1], position=(8 * n, 3))
        self.joints = [esper.create_entity(Joint(*two)) for two in itertools.pairwise(self.parts)]
        esper.create_entity(Position(), Inside(rooms[0]), ecs.Listener(), ecs.Proximity())
        game.run(0.02)

    def shoot(self):
        bullet = esper.create_entity(Position())
        esper.process()
        esper.delete_entity(bullet)

    def add_and_delete_an_emitter(self):
        drone = esper.create_entity(Position(), Inside(self.rooms[1]), Emitter(HUM))
        esper.process()
        esper.delete_entity(drone)

    def edit_an_emitter(self):
        self.emitters[1].occlusion = 0.5

    def leak(self):
        self.airs[1].pressure = 0.5

    def cut_a_supply(self):
        self.supplies[1].connected = False

    def cut_near_the_end(self):
        esper.delete_entity(self.joints[2])

    def add_a_part(self):
        esper.create_entity(Position(), Part(esper.create_entity()))

    def split(self):
        self.audio.split(self.parts[2], [esper.create_entity(Position(x, 1)) for x in (8, 9)])
        esper.delete_entity(self.parts[2])

    def play_on_a_deleted_entity(self):
        esper.delete_entity(self.parts[0])
        self.audio.play(HUM, self.parts[0])

    def explain(self):
        self.audio.explain(self.parts[3])


def lines_run(*calls):
    lines = 0

    def count(frame, event, _):
        nonlocal lines
        lines += event == "line"
        return count

    sys.settrace(count)
    try:
        for call in calls:
            call()
    finally:
        sys.settrace(None)
    return lines


@pytest.mark.parametrize("event", [name for name in vars(Yard) if not name.startswith("_")])
def test_an_event_costs_no_more_in_a_larger_world(event, tmp_path):
    def cost(size):
        yard = Yard(size, tmp_path)
        ticks = 1 + (event in ("shoot", "add_and_delete_an_emitter"))
        quiet = lines_run(*[esper.process] * ticks)
        return lines_run(getattr(yard, event), esper.process) - quiet

    assert cost(400) - cost(70) < 100  # a line for each room would be 330


def test_a_reload_costs_nothing_for_the_voices_that_it_leaves_alone(tmp_path):
    def cost(size):
        yard = Yard(size, tmp_path)
        yard.studio.write(BANK + "gain_db = -6")
        return lines_run(yard.bank.reload)

    assert cost(400) - cost(70) < 100


def test_a_split_costs_no_more_after_many_in_one_frame(tmp_path):
    yard = Yard(200, tmp_path)

    def split(part):
        yard.audio.split(part, [esper.create_entity(Position()) for _ in range(2)])

    costs = [lines_run(lambda part=part: split(part)) for part in yard.parts[1::2]]
    assert costs[-2] == costs[2]


def test_a_track_costs_no_more_at_the_end_of_a_long_queue(game):
    costs = [lines_run(lambda: game.engine.music.queue(HUM)) for _ in range(300)]
    assert costs[-1] == costs[5]
