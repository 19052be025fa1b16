"""The ways that sounds take through doors."""

import math

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Compartment, Door, Inside, Position
from tests.ecs.ship import LOW, Ship, bend, door, entity_of
from tests.engine.listening import NO_CLICK, click_db, db


def near(decibels):
    return pytest.approx(decibels, abs=0.1)


def test_compartments_that_no_door_names_have_no_walls(ship):
    _, there = ship.rooms(2)
    ship.hum(there, 8, 0)
    ship.hum(None, -4, 0, hz=300)
    before = ship.hear()
    door(esper.create_entity(Compartment()), None, 0, 30, open=0)
    assert np.abs(ship.hear() - before).max() < 1e-6
    assert ship.db() == near(ship.expected_db(8))


def test_a_walled_compartment_has_all_the_others_for_its_outside(ship):
    here, shed = ship.rooms(2)
    door(here, None, 4, 0, open=0)
    ship.hum(shed, 8, 0)
    ship.hum(None, 10, 0, hz=200)
    assert ship.db() == near(ship.expected_db(8, walls=1))
    assert ship.db(200) == near(ship.expected_db(10, walls=1, hz=200))
    ship.inside.compartment = shed
    ship.hum(here, 6, 0, hz=300)
    assert ship.db(300) == near(ship.expected_db(6, walls=1, hz=300))
    assert ship.db(200) == near(ship.expected_db(10))


def test_a_sound_comes_from_the_nearest_door_at_the_length_of_its_whole_way(ship):
    here, hall, there = ship.rooms(3)
    way = (3, -4), (0, -12), (-10, -12)
    first, second = door(here, hall, *way[0]), door(hall, there, *way[1])
    source = ship.hum(there, *way[2])
    assert ship.right() == pytest.approx(3 / 5, abs=0.01)
    assert ship.db() == near(ship.expected_db(*bend(*way)))
    assert ship.audio.explain(source) == (
        "heard through air at -23 dB; -23 dB at the output; "
        f"its way is 23.5 m long, by doors {entity_of(second)} and {entity_of(first)}; "
        f"it is muffled by 2 dB, and above {20_000 * 0.03 ** bend(*way)[1]:.0f} Hz"
    )
    assert ship.audio.explain(source).doors == [entity_of(second), entity_of(first)]


def test_a_sharper_bend_takes_more_but_less_than_a_wall(ship):
    here, there = ship.rooms(2)
    door(here, there, 5, 0)
    for hz, at in {100: (10, 0), 200: (5, 5), 300: (1, 3)}.items():
        ship.hum(there, *at, hz=hz)
    straight, square, back = (ship.db(hz) for hz in (100, 200, 300))
    assert straight == near(ship.expected_db(10))
    assert straight - 6 < back < square - 1 < straight - 2


@pytest.mark.parametrize("opens", [[0.75], [0.5], [0], [0.5, 0.5], [0, 0], [0, 1, 0, 0]])
def test_each_door_adds_what_it_is_shut_by(ship, opens):
    rooms = ship.rooms(len(opens) + 1)
    for i, share in enumerate(opens):
        door(rooms[i], rooms[i + 1], 2 + 2 * i, 0, open=share)
    ship.hum(rooms[-1], 12, 0)
    ship.hum(rooms[-1], 12, 0, hz=2000)
    walls = len(opens) - sum(opens)
    assert ship.db() == near(ship.expected_db(12, walls))
    assert ship.db(2000) == pytest.approx(ship.expected_db(12, walls, 2000), abs=0.5)


@pytest.mark.parametrize(("detour", "goes_round"), [(3, True), (30, False)])
def test_a_thin_wall_wins_over_an_open_door_that_is_far_enough(ship, detour, goes_round):
    here, hall, there = ship.rooms(3)
    door(here, hall, 3, 0, open=0)
    door(here, hall, -detour, 0)
    door(hall, there, 5, 0)
    ship.hum(there, 8, 0)
    open_way = ship.expected_db(*bend((-detour, 0), (5, 0), (8, 0)))
    thin_wall = ship.expected_db(8, walls=1)
    assert (open_way > thin_wall) == goes_round
    assert ship.db() == near(max(open_way, thin_wall))


def test_shutting_a_door_sends_the_sound_round_by_another(ship):
    here, there = ship.rooms(2)
    right, _ = door(here, there, 3, -4), door(here, there, -8, -6)
    ship.hum(there, 0, -10)
    assert ship.right() == pytest.approx(0.6, abs=0.01)
    right.open = 0
    assert ship.right() == pytest.approx(-0.8, abs=0.01)
    esper.component_for_entity(entity_of(right), Position).x = 0
    right.open = 1
    assert ship.right() == pytest.approx(0, abs=0.01)


def test_with_no_way_a_sound_is_silent_until_a_door_is_built(ship):
    here, there, closet = ship.rooms(3)
    door(there, closet, 9, 0)
    source = ship.hum(there, 6, 0)
    assert not ship.run(0.2).any()
    assert ship.audio.explain(source) == (
        "silent: no way through the doors leads from it to the listener"
    )
    built = door(here, there, 3, 0)
    assert ship.db() == near(ship.expected_db(6))
    esper.delete_entity(entity_of(built))
    assert not ship.hear().any()


def test_taking_every_door_away_leaves_no_way_behind(ship):
    here, there = ship.rooms(2)
    shut = door(here, there, -3, 0, open=0)
    ship.hum(there, 6, 0)
    assert ship.right() == pytest.approx(-1, abs=0.01)
    esper.remove_component(entity_of(shut), Door)
    assert (ship.right(), ship.db()) == (pytest.approx(1, abs=0.01), near(ship.expected_db(6)))


def test_a_way_through_a_vacuum_carries_nothing_and_a_door_lets_no_air_out(ship):
    here, lock, there = ship.rooms(3)
    door(here, lock, 3, 0), door(lock, there, 6, 0)
    source, air = ship.hum(there, 9, 0), esper.component_for_entity(lock, Compartment)
    air.pressure = 0
    assert not ship.hear().any()
    assert ship.audio.explain(source).startswith("silent: its way crosses a vacuum")
    assert ship.engine.pressure == 1
    air.pressure = 1 / 3
    assert ship.db() == near(ship.expected_db(9) + db(0.5))
    air.pressure = 0
    door(here, there, 4, 0, open=0)
    assert ship.db() == near(ship.expected_db(9, walls=1))


def test_a_way_over_the_outside_needs_its_air(ship):
    here, there = ship.rooms(2)
    door(here, None, 3, 0), door(None, there, 6, 0)
    ship.hum(there, 9, 0)
    assert ship.db() == near(ship.expected_db(9))
    esper.create_entity(ecs.Environment(pressure=0))
    assert not ship.hear().any()


def test_touch_and_resynthesis_pass_where_there_is_no_way(ship):
    _, there = ship.rooms(2)
    door(there, esper.create_entity(Compartment()), 20, 0)
    source = ship.hum(there, 4, 0)
    esper.add_component(source, ecs.Part())
    esper.add_component(ship.player, hands := ecs.Hands(left=source))
    assert ship.db() == near(db(math.sqrt(2)))
    hands.left = None
    esper.component_for_entity(there, Compartment).pressure = 0
    esper.add_component(source, ecs.Hazard())
    esper.add_component(ship.player, ecs.Resynthesizer(3))
    assert np.abs(ship.hear(2)).max() > 0.03
    assert ship.audio.explain(source).routes.keys() == {"resynth"}


def test_opening_a_door_is_smooth(ship):
    here, there = ship.rooms(2)
    swinging = door(here, there, 3, -3, open=0)
    ship.hum(there, 8, 0, hz=200)
    shut = ship.db(200)
    samples = ship.run(1, lambda progress: setattr(swinging, "open", progress))
    assert click_db(samples) < NO_CLICK
    assert ship.steps_db(samples) < 0.2
    assert ship.db(200) - shut == pytest.approx(12, abs=0.2)
    swinging.open = 0
    assert click_db(ship.run(0.3)) < NO_CLICK


@pytest.mark.parametrize("opening", [1, 0.6])
@pytest.mark.parametrize("aside", [0, 0.6])
@pytest.mark.parametrize("room", range(4))
def test_walking_through_a_door_is_smooth(ship, room, aside, opening):
    """The source is in the room that is left, the one that is entered, or one beyond either."""
    rooms = ship.rooms(4)
    door(rooms[0], rooms[1], 0, 0, open=opening)
    door(rooms[0], rooms[2], -5, 3), door(rooms[1], rooms[3], 5, -3)
    ship.hum(rooms[room], *[(2, 5), (-2, -5), (-9, 9), (9, 2)][room], hz=200)
    ship.at.x, ship.at.y = aside, 2

    def walk(progress):
        ship.at.y = 2 - 4 * progress
        ship.inside.compartment = rooms[ship.at.y < 0]

    ship.run(0.1)
    samples = ship.run(2.5, walk)
    assert click_db(samples) < NO_CLICK
    assert ship.steps_db(samples) < 0.5


@pytest.mark.parametrize("height", [0, 6])
@pytest.mark.parametrize("who", ["listener", "source", "source, a room away"])
def test_nothing_changes_when_inside_does_in_the_doorway(ship, who, height):
    here, hall, there = ship.rooms(3)
    door(here, hall, 4, 0, open=0.7), door(hall, there, 9, -4, open=0.7)
    ship.listener.height = height
    if who == "listener":
        ship.at.x, ship.at.y, inside, beyond = 4.2, 0.5, ship.inside, hall
        for hz, room, at in (100, here, (1, 5)), (200, hall, (6, 6)), (300, there, (3, -9)):
            ship.hum(room, *at, hz=hz)
    else:
        room, at, beyond = (here, (4.2, 0.5), hall) if who == "source" else (hall, (9.5, -4), there)
        inside = esper.component_for_entity(ship.hum(room, *at), Inside)
    before = ship.hear()
    inside.compartment = beyond
    assert np.abs(ship.run(0.1) - before).max() < 1e-3 * np.abs(before).max()


def test_a_shut_door_is_a_wall_even_with_an_ear_against_it(ship):
    here, there = ship.rooms(2)
    door(here, there, 0.2, 0, open=0)
    ship.hum(there, 4, 0)
    assert ship.db() == near(ship.expected_db(4, walls=1))


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.parametrize("how", ["play", "collide"])
def test_a_one_shot_takes_its_way_from_its_first_frame_with_no_tick(ship, how, ticked):
    here, there = ship.rooms(2)
    shut = door(here, there, -3, 0)
    if ticked:
        ship.run(0.05)
    shut.open = 0
    material = ecs.AudioMaterial(ship.tone(), mass=10)
    body = esper.create_entity(Position(3, 0), Inside(there), material)
    ship.audio.collisions.variation = 0
    if how == "play":
        ship.audio.play(ship.tone(), body)
    else:
        ship.audio.collide(body, ship.player)
    samples = ship.render(0.2)
    expected = ship.expected_db(*np.add(bend((-3, 0), (3, 0)), (0, 1)))
    assert db(np.abs(samples).max() / 0.25) == near(expected)
    assert np.abs(samples[:, 1]).max() < 1e-4


def test_a_one_shot_follows_the_doors_after_its_entity_has_gone(ship):
    here, there = ship.rooms(2)
    shut = door(here, there, 3, 0, open=0)
    body = esper.create_entity(Position(6, 0), Inside(there))
    ship.audio.play(ship.tone(seconds=2), body)
    ship.audio.play(ship.tone(200, seconds=2), body, position=(8, 0))
    esper.delete_entity(body)
    assert ship.db() == near(ship.expected_db(6, walls=1))
    shut.open = 1
    assert (ship.db(), ship.db(200)) == (near(ship.expected_db(6)), near(ship.expected_db(8)))


def test_the_suit_the_music_and_the_ui_pass_no_doors(ship):
    [here] = ship.rooms(1, decay=1)
    door(here, None, 3, 0, open=0)
    ship.audio.play(ship.tone(100, 2), ship.player)
    ship.audio.play(ship.tone(200, 2), bus="ui")
    esper.create_entity(ecs.MusicTrack(ship.tone(300), fade=0))
    samples = ship.hear()
    assert [ship.gains(samples, hz)[0] for hz in (100, 200, 300)] == pytest.approx([1] * 3, 0.01)


def test_a_group_is_in_the_room_of_its_nearest_part(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0, open=0)
    group = esper.create_entity(ecs.Emitter(ship.tone()))
    beyond = esper.create_entity(Position(6, 0), Inside(there), ecs.Part(group))
    within = esper.create_entity(rover := Position(-9, 0), Inside(here), ecs.Part(group))
    esper.create_entity(ecs.Joint(beyond, within))
    assert ship.db() == near(ship.expected_db(6, walls=1))
    rover.x = -4
    assert ship.db() == near(ship.expected_db(4))


def test_a_sound_with_a_bad_position_is_not_heard_at_the_door(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0)
    source = ship.hum(there, math.nan, 0)
    with pytest.warns(ssaudio.AudioWarning, match="must be finite"):
        assert not ship.hear().any()
    esper.add_component(source, Position(6, 0))
    assert ship.db() == near(ship.expected_db(6))


@pytest.mark.parametrize("y_down", [True, False])
def test_doors_are_in_the_games_units_and_in_three_dimensions(y_down):
    ship = Ship(units_per_meter=32, y_down=y_down)
    here, there = ship.rooms(2)
    way = (2, 3, 6), (-4, 3, 10)
    door(here, there, *np.multiply(way[0], 32))
    ship.hum(there, *np.multiply(way[1], 32))
    assert ship.db() == near(ship.expected_db(*bend(*way)))
    assert ship.right() == pytest.approx(2 / 7, abs=0.01)
    ship.listener.forward = (1, 0)
    assert ship.right() == pytest.approx(3 / 7 if y_down else -3 / 7, abs=0.01)


def test_a_crowd_on_a_ship_under_way_keeps_its_ways():
    """All but the least lossy take turns, and each must have its own within 0.1 s."""
    ship = Ship()
    here, there = ship.rooms(2)
    shut = door(here, there, 0, -3, open=0)
    for _ in range(200):
        ship.hum(there, 0, -5, hz=300, gain=1e-3)
    ship.hum(there, 0, -40)

    def fly(_):
        for _, at in esper.get_component(Position):
            at.x += 2

    ship.run(0.3, fly)
    shut.open = 1
    ship.run(0.2, fly)
    gains = ship.gains(ship.run(0.2, fly))
    assert db(gains) == near([ship.expected_db(40) + db(0.5**0.5)] * 2)


@pytest.mark.parametrize(
    ("fault", "cause", "walls"),
    [
        (lambda made: esper.remove_component(entity_of(made), Position), "no position", None),
        (lambda made: esper.add_component(entity_of(made), Position(math.inf)), "finite", None),
        (lambda made: setattr(made, "b", 999), "b names no Compartment", 0),
        (lambda made: esper.delete_entity(made.b), "b names no Compartment", 0),
        (lambda made: setattr(made, "b", "galley"), "b must be an entity", 0),
        (lambda made: setattr(made, "open", math.nan), "open must be a finite number", 0),
    ],
)
def test_a_faulty_door_gives_one_warning(fault, cause, walls):
    ship = Ship()
    here, there = ship.rooms(2)
    fault(made := door(here, there, 3, 0))
    ship.hum(there, 6, 0)
    with pytest.warns(ssaudio.AudioWarning, match=cause) as warned:
        ship.run(0.1)
    assert len(warned) == 1
    made.open = made.open
    door(here, here, 0, 9)
    heard = ship.db()  # another warning would be an error
    assert heard < -120 if walls is None else heard == near(ship.expected_db(6, walls))


def test_a_world_with_no_listener_is_heard_from_outside_its_compartments(ship):
    here, _ = ship.rooms(2)
    door(here, None, -3, 0)
    esper.switch_world("station")
    ship.audio.attach()
    _, vault = (esper.create_entity(Compartment()) for _ in range(2))
    assert vault == here, "the listener is Inside an entity of that number, in its own world"
    door(vault, None, 3, 0, open=0)
    ship.hum(vault, 6, 0)

    def tick_both(_):
        esper.switch_world("default")
        esper.process()
        esper.switch_world("station")

    ship.run(0.5, tick_both)
    heard = np.linalg.norm(ship.gains(ship.run(0.1, tick_both), LOW))
    assert db(heard) == near(ship.expected_db(6, walls=1))


def test_a_sound_that_outlasts_its_scene_stays_muffled_and_the_next_scene_is_clear(ship):
    here, there = ship.rooms(2)
    door(here, there, 3, 0, open=0)
    ship.audio.play(ship.tone(seconds=2), esper.create_entity(Position(6, 0), Inside(there)))
    ship.run(0.1)
    esper.clear_database()
    ship.board()
    ship.hum(ship.rooms(2)[1], 6, 0, hz=200)
    assert ship.db() == near(ship.expected_db(6, walls=1))
    assert ship.db(200) == near(ship.expected_db(6))


def test_one_shots_in_a_batch_have_their_ways_before_a_cap_weighs_them(ship):
    cabin, hold = ship.rooms(2)
    for y in (2, 3):
        door(cabin, hold, 5, y, open=0)
    near, behind = (esper.create_entity(Position(0, 8), Inside(room)) for room in (cabin, hold))
    clip = ship.tone()
    with ship.engine.batch():
        ship.audio.play(ship.tone(900), near)
        clear, muffled = (ship.audio.play(clip, e, max_instances=1) for e in (near, behind))
    assert (clear.playing, muffled.playing) == (True, False)
    assert ship.db() == pytest.approx(ship.expected_db(8), abs=0.1)


def test_a_slow_leak_reaches_every_way_of_a_crowd(ship):
    cabin, lock, hold = ship.rooms(3)
    door(cabin, lock, 4, 0)
    door(lock, hold, 8, 0)
    crowd = [ship.hum(hold, 12, 0) for _ in range(200)]
    air = esper.component_for_entity(lock, Compartment)
    ship.run(0.5, lambda progress: setattr(air, "pressure", 1 - progress / 2))
    ship.run(0.08)
    gains = [ship.audio.voice(entity).status.bus_send for entity in crowd]
    assert gains == pytest.approx([2 / 12 * math.sin(math.pi / 4)] * 200, rel=1e-3)


def test_a_new_sound_that_fills_its_room_has_its_way_from_its_first_tick(ship):
    cabin, hold = ship.rooms(2)
    door(cabin, hold, 8, 0, open=0)
    ship.run(0.02)
    hum = esper.create_entity(ecs.Ambience(ship.tone()), Inside(hold))
    esper.process()
    status = ship.audio.voice(hum).status
    assert (status.distance, status.occlusion) == pytest.approx((8, 1))
