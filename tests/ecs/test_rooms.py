"""Which room a sound rings in, and where an Ambience is heard."""

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Ambience, Compartment, Inside, Position
from tests.ecs.ship import Ship, door
from tests.engine.listening import NO_CLICK, click_db, db, rms

RINGS, DRY = -70, -120  # dBFS


def clap(ship, room, *at):
    return ship.audio.play(ship.burst(), esper.create_entity(Position(*at), Inside(room)))


def tail(ship, room, *at):
    """Returns from 0.15 to 0.45 s after a clap, with no tick."""
    clap(ship, room, *at)
    ship.render(0.15)
    return ship.render(0.3)


def fall_db(ship, seconds):
    """Returns how far a tail falls in that time."""
    early = rms(ship.run(0.1))
    ship.run(seconds - 0.1)
    return db(early / rms(ship.run(0.1)))


def ring(room, decay):
    esper.component_for_entity(room, Compartment).decay = decay


@pytest.mark.parametrize("walled", [False, True])
def test_the_listeners_own_room_rings_all_around_with_no_tick(ship, walled):
    [here] = ship.rooms(1, decay=2)
    if walled:
        door(here, None, 9, 0)
    left, right = db(rms(tail(ship, here, 5, 0), axis=0))
    assert left > RINGS
    assert left == pytest.approx(right, abs=1.5)


def test_a_sound_rings_in_the_room_that_it_is_in(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0)
    ring(here, 2)
    assert db(rms(tail(ship, there, 6, 0))) < DRY
    ring(here, None), ring(there, 2)
    assert db(rms(tail(ship, here, 2, 0))) < DRY
    assert db(rms(tail(ship, there, 6, 0))) > RINGS


def test_each_room_has_its_own_decay(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0)
    ring(here, 0.5), ring(there, 3)
    tail(ship, here, 1, 0)
    short = fall_db(ship, 0.2)
    ship.run(0.5)
    tail(ship, there, 6, 0)
    assert short > 4 * fall_db(ship, 0.2) > 0


def test_another_rooms_reverb_comes_through_its_door(ship):
    here, there = ship.rooms(2)
    ring(there, 0.5)
    gate = door(here, there, -4, 0)
    left, right = db(rms(tail(ship, there, 6, 6), axis=0))
    assert left > right + 40
    ship.run(1)
    ship.at.x = 4
    assert db(rms(tail(ship, there, 6, 6)[:, 0])) == pytest.approx(left - 6, abs=1)
    ship.run(1)
    gate.open = 0
    assert DRY < db(rms(tail(ship, there, 6, 6)[:, 0])) < left - 6 - 12


@pytest.mark.parametrize("walled", [False, True])
def test_a_tail_carries_on_when_the_listener_leaves(ship, walled):
    here, there = ship.rooms(2)
    ring(here, 10)
    if walled:
        door(here, there, 0, 0)
    clap(ship, here, -3, 0)
    inside = db(rms(ship.hear(0.5)))
    ship.inside.compartment = there
    assert db(rms(ship.run(0.1))) == pytest.approx(inside, abs=2)
    ship.at.x = 8
    left, right = db(rms(ship.hear(0.1), axis=0))
    assert right + 40 < left < inside - 10
    assert left > RINGS


def test_a_far_room_with_no_door_rings_from_where_its_sound_is(ship):
    _, there = ship.rooms(2)
    ring(there, 0.5)
    left, right = db(rms(tail(ship, there, 10, 0), axis=0))
    assert right > left + 40
    ship.run(1)
    assert db(rms(tail(ship, there, 40, 0)[:, 1])) == pytest.approx(right - 12, abs=1)


@pytest.mark.parametrize("who", ["listener", "source"])
def test_reverbs_do_not_jump_when_inside_changes_in_the_doorway(ship, who):
    """Two runs are compared, in one of which it changes."""

    def take(changes):
        esper.clear_database()
        twin = Ship(ship.rate)
        here, there = twin.rooms(2, decay=1)
        door(here, there, 0.3, 0.4)
        source = twin.hum(here, 0.5, 0, hz=200)
        twin.hum(there, 5, 0, hz=300)
        twin.run(0.5)
        if changes:
            mover = twin.player if who == "listener" else source
            esper.component_for_entity(mover, Inside).compartment = there
        return twin.run(0.02 if who == "source" else 0.3)

    stays, changes = take(False), take(True)
    assert db(rms(changes - stays) / rms(stays)) < -40
    assert click_db(changes) < NO_CLICK


@pytest.mark.parametrize("vented", [0, 1, 2])
def test_with_no_air_there_is_no_reverb(ship, vented):
    rooms = ship.rooms(3, decay=30)
    door(rooms[0], rooms[1], 3, 0), door(rooms[1], rooms[2], 6, 0)
    assert db(rms(tail(ship, rooms[2], 9, 0))) > RINGS
    esper.component_for_entity(rooms[vented], Compartment).pressure = 0
    assert db(rms(ship.hear(1.8))) < DRY
    assert db(rms(tail(ship, rooms[2], 9, 0))) < DRY


def test_reverbs_return_on_the_air_bus(ship):
    [here] = ship.rooms(1, decay=10)
    assert db(rms(tail(ship, here, 3, 0))) > RINGS
    ship.engine.buses["air"].set(gain=0)
    assert not ship.hear().any()


def test_of_many_rooms_the_nearest_ring(ship):
    rooms = ship.rooms(40, decay=1)
    for i in range(39):
        door(rooms[i], rooms[i + 1], 2 * i + 2, 0)
    ship.inside.compartment, ship.at.x = rooms[-1], 80
    assert db(rms(tail(ship, rooms[-3], 75, 0))) > RINGS


def test_a_sound_that_faces_away_is_still_heard_in_its_room(ship):
    [here] = ship.rooms(1, decay=1)
    source = ship.hum(here, 5, 0, hz=500, direction=(1, 0), cone_outer_gain=0)
    assert db(rms(ship.hear())) > RINGS
    assert ship.audio.explain(source).heard
    ring(here, None)
    assert db(rms(ship.hear())) < DRY
    assert not ship.audio.explain(source).heard


@pytest.mark.parametrize("end", ["clear", "delete", "close", "leave"])
def test_the_end_of_a_scene_leaves_no_reverb(ship, end):
    esper.switch_world("level")
    ship.audio.attach()
    ship.board()
    [here] = ship.rooms(1, decay=30)
    assert db(rms(tail(ship, here, 3, 0))) > RINGS
    if end == "clear":
        esper.clear_database()
    elif end == "close":
        ship.audio.close()
    else:
        esper.switch_world("default")
        ship.run(0.3) if end == "leave" else esper.delete_world("level")
    ship.render(0.1)
    assert not ship.render(0.1).any()


def test_two_worlds_that_tick_keep_each_others_reverbs(ship):
    [here] = ship.rooms(1, decay=30)
    before = db(rms(tail(ship, here, 3, 0)))
    esper.switch_world("map")
    ship.audio.attach()
    esper.create_entity(), esper.create_entity(Compartment(decay=0.1))

    def tick_both(_):
        esper.switch_world("default")
        esper.process()
        esper.switch_world("map")

    assert db(rms(ship.run(0.3, tick_both))) == pytest.approx(before, abs=4)


@pytest.mark.parametrize("decay", [float("nan"), "long", -1, 99])
def test_a_bad_decay_gives_one_warning(decay):
    ship = Ship()
    [here] = ship.rooms(1, decay=decay)
    with pytest.warns(ssaudio.AudioWarning, match="decay must be") as warned:
        heard = db(rms(tail(ship, here, 3, 0)))
    assert len(warned) == 1
    ship.run(0.1)  # another warning would be an error
    assert (heard > RINGS) == (decay == 99)


def test_an_ambience_is_all_around_in_its_room_and_comes_through_its_door_elsewhere(ship):
    here, there = ship.rooms(2)
    gate = door(here, there, -8, 0)
    hum = esper.create_entity(Ambience(ship.tone()), Inside(there))
    assert ship.right() == pytest.approx(-1, abs=0.01)
    assert ship.db() == pytest.approx(ship.expected_db(8), abs=0.1)
    gate.open = 0
    assert ship.db() == pytest.approx(ship.expected_db(8, walls=1), abs=0.1)
    assert "muffled by 12 dB" in ship.audio.explain(hum)
    ship.inside.compartment = there
    assert ship.gains(ship.hear()) == pytest.approx([1, 1], abs=0.01)


def test_walking_into_an_ambience_is_smooth(ship):
    rooms = ship.rooms(2)
    door(*rooms, 5, 0.3)
    esper.create_entity(Ambience(ship.tone(200)), Inside(rooms[1]))

    def walk(progress):
        ship.at.x = 6 * progress
        ship.inside.compartment = rooms[ship.at.x > 5]

    ship.run(0.1)
    samples = ship.run(4, walk)
    assert click_db(samples) < NO_CLICK
    assert ship.steps_db(samples) < 0.5


def test_an_ambience_in_no_compartment_is_in_every_room(ship):
    [here] = ship.rooms(1)
    door(here, None, 8, 0, open=0)
    esper.create_entity(Ambience(ship.tone()))
    assert ship.gains(ship.hear()) == pytest.approx([1, 1], abs=0.01)


def test_an_ambience_needs_the_air_of_its_room(ship):
    _, there = ship.rooms(2)
    (air := esper.component_for_entity(there, Compartment)).pressure = 0
    hum = esper.create_entity(Ambience(ship.tone()), Inside(there))
    assert not ship.hear().any()
    assert ship.audio.explain(hum) == "silent: the source is in a vacuum"
    air.pressure = 1
    assert ship.gains(ship.hear(2)) == pytest.approx([1, 1], abs=0.01)


def test_a_reactors_ambience_is_felt_only_through_its_own_hierarchy(ship):
    esper.create_entity(ecs.Environment(pressure=0), Ambience(ship.tone(300)))
    mine, other = (
        esper.create_entity(Position(x), ecs.Part(), ecs.Reactor(), Ambience(ship.tone(hz)))
        for x, hz in ((1, 100), (500, 200))
    )
    esper.add_component(ship.player, ecs.Hands(left=mine))
    felt = [ship.gains(ship.hear(), hz)[0] for hz in (100, 200, 300)]
    assert felt == pytest.approx([1, 0, 1], abs=0.02)
    esper.create_entity(ecs.Joint(mine, other))
    assert np.mean(ship.gains(ship.hear(), 200)) == pytest.approx(1, abs=0.02)
