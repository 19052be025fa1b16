"""Touch transfer, in a vacuum, so that whatever is heard has come through the suit."""

import itertools
import pickle

import esper
import numpy as np
import pytest

from ssaudio import ecs
from ssaudio.ecs import AudioMaterial, Emitter, Hands, Inside, Joint, Part, Position, Proximity
from tests.ecs.game import Game, level, silent, through_suit, tone


@pytest.fixture(autouse=True)
def outside():
    esper.create_entity(environment := ecs.Environment(pressure=0))
    return environment


@pytest.fixture
def hands(player):
    esper.add_component(player, hands := Hands())
    return hands


def part(x, *components, group=None):
    return esper.create_entity(Position(x, 0), Part(group), *components)


def chain(*parts):
    return [esper.create_entity(Joint(a, b)) for a, b in itertools.pairwise(parts)]


def felt(game, *tones):
    """Each tone's gain through the suit."""
    heard = game.hear(0.5)
    return [round(level(heard, hz) / through_suit(hz), 2) for hz in tones]


def walk(player, x):
    esper.component_for_entity(player, Position).x = x


def test_a_touched_source_is_unattenuated_unpanned_and_muffled(game, hands):
    hands.right = part(500, Emitter(tone(1600)))
    heard = game.hear()
    assert level(heard, 1600) == pytest.approx(through_suit(1600), rel=0.02)
    assert np.array_equal(heard[:, 0], heard[:, 1])
    hands.right = None
    assert silent(game.hear())


def test_touch_adds_to_the_air_and_shares_its_playhead(game, hands, outside):
    outside.pressure = 1
    source = part(8, Emitter(tone(200, 3)))
    assert level(game.hear(), 200, 0) < 0.01
    hands.left = source
    assert level(game.hear(), 200, 0) == pytest.approx(1, rel=0.02)
    assert game.audio.explain(source).routes == pytest.approx({"air": 0.25, "grab": 1})
    assert (game.engine.stats.voices, game.audio.voice(source).time) == (
        1,
        pytest.approx(1, abs=0.01),
    )


def test_letting_go_with_one_of_two_hands_changes_nothing(game, hands):
    pipe = hands.left = hands.right = part(9, Emitter(tone(200)))
    both = game.hear(0.8)
    assert game.audio.touches(pipe) == (2, 0)
    hands.left = None
    assert game.run(0.2) == pytest.approx(both, abs=1e-6)
    assert game.audio.touches(pipe).grab == 1


def test_proximity_touches_whatever_overlaps_a_sphere_of_one_metre():
    game = Game(units_per_meter=32)
    esper.create_entity(Position(), ecs.Listener(), proximity := Proximity())
    part(31, Emitter(tone(200)))
    part(33, Emitter(tone(300)))
    esper.create_entity(Position(0, 0, 90), wall := Part(radius=60), Emitter(tone(400)))
    assert felt(game, 200, 300, 400) == [1, 0, 1]
    proximity.radius, wall.radius = 40, 10
    assert felt(game, 200, 300, 400) == [1, 1, 0]


def test_a_part_that_drifts_up_to_the_player_is_touched(game, player):
    esper.add_component(player, Proximity())
    debris = part(5, Emitter(tone(200)))
    assert felt(game, 200) == [0]
    walk(debris, 0.5)
    assert felt(game, 200) == [1]
    esper.add_component(debris, Position(5, 0))
    assert felt(game, 200) == [0]


def test_grab_ducks_prox_and_a_source_that_is_both_is_heard_once(game, player, hands):
    esper.add_component(player, Proximity())
    hands.left = part(0.5, Emitter(tone(200)))
    part(-0.5, Emitter(tone(300)))
    assert felt(game, 200, 300) == [1, round(10 ** (-9 / 20), 2)]
    assert game.audio.touches(hands.left) == (1, 1)


def test_a_collision_ducks_what_is_held(game, hands):
    hands.left = part(9, Emitter(tone(200)), AudioMaterial(tone(400, 2), mass=10))
    game.audio.collisions.variation = 0
    game.audio.collide(hands.left, part(10))
    assert felt(game, 200, 400) == [round(10 ** (-12 / 20), 2), 1]


def test_touching_a_part_sounds_its_emitter_and_its_groups_and_no_other(game, hands):
    dish = esper.create_entity(Emitter(tone(200)))
    plate, antenna = (
        part(5, Emitter(tone(300)), group=dish),
        part(6, Emitter(tone(400)), group=dish),
    )
    chain(plate, antenna, hull := part(7, Emitter(tone(500))))
    hands.left = plate
    assert felt(game, 200, 300, 400, 500) == [1, 1, 0, 0]
    assert [game.audio.touches(e).grab for e in (dish, plate, antenna, hull)] == [1, 1, 0, 0]
    assert game.audio.touches(hull, hierarchy=True) == (1, 0)


def test_a_group_takes_the_position_and_compartment_of_its_nearest_part(game, player):
    aired, vented = (esper.create_entity(ecs.Compartment(p)) for p in (1, 0))
    esper.add_component(player, Inside(aired))
    pipe = esper.create_entity(Emitter(tone(500)))
    rooms = {4: aired, 20: aired, 40: vented}
    chain(*(part(x, Inside(room), group=pipe) for x, room in rooms.items()))
    assert level(game.run(0.2), 500, 1) == pytest.approx(2 / 4, rel=0.01)
    walk(player, 25)
    assert level(game.hear(), 500, 0) == pytest.approx(2 / 5, rel=0.01)
    walk(player, 36)
    assert silent(game.hear(1.7))
    esper.add_component(pipe, Inside(aired))
    esper.add_component(pipe, Position(46, 0))
    assert level(game.hear(1.7), 500, 1) == pytest.approx(2 / 10, rel=0.01)


def test_a_group_cut_apart_keeps_its_sound_on_its_largest_side(game, hands):
    pipe = esper.create_entity(Emitter(tone(200)))
    parts = [part(x, group=pipe) for x in (5, 6, 7)]
    joints = chain(*parts)
    hands.left = parts[0]
    assert felt(game, 200) == [1]
    esper.delete_entity(joints[0])
    assert felt(game, 200) == [0]
    assert game.audio.voice(pipe).position == (6, 0, 0)
    hands.left = parts[2]
    assert felt(game, 200) == [1]


def test_a_groups_parts_hold_together_only_by_their_joints(game, hands):
    group = esper.create_entity()
    hands.left, other = part(5, group=group), part(6, ecs.Reactor(), group=group)
    esper.create_entity(ecs.Ambience(tone(200)))
    assert felt(game, 200) == [0]
    chain(hands.left, other)
    assert felt(game, 200) == [1]


def test_ambience_comes_through_a_reactors_hierarchy_until_it_is_cut_away(game, player, hands):
    esper.create_entity(ecs.Ambience(tone(200)))
    parts = [part(5), part(6), part(7), part(8, ecs.Reactor())]
    joints = chain(*parts) + chain(parts[0], parts[2])
    assert felt(game, 200) == [0]
    hands.left = parts[0]
    esper.delete_entity(joints[1])
    assert felt(game, 200) == [1]
    esper.delete_entity(joints[3])
    assert felt(game, 200) == [0]
    esper.add_component(player, Proximity())
    hands.left = None
    walk(player, 7)
    assert felt(game, 200) == [1]
    esper.remove_component(parts[3], ecs.Reactor)
    assert felt(game, 200) == [0]


def test_a_collision_comes_through_the_hierarchy_of_either_body(game, hands):
    game.audio.collisions.variation = 0
    hull, wall = part(5), part(50, AudioMaterial(tone(200, 0.8), mass=10))
    crate = esper.create_entity(Position(51, 0), AudioMaterial(tone(300, 0.8), mass=10))
    chain(hull, wall)
    for hands.left, expected in [(part(9), [0, 0]), (hull, [1, 1])]:
        game.run(0.2)
        game.audio.collide(crate, wall)
        assert felt(game, 200, 300) == expected


def test_destruction_removes_touches_and_stale_names_are_harmless(game, hands):
    esper.create_entity(ecs.Ambience(tone(200)))
    handle, middle, reactor = part(5), part(6), part(7, ecs.Reactor())
    chain(handle, middle, reactor)
    hands.left, hands.right = handle, middle
    assert felt(game, 200) == [1]
    esper.delete_entity(middle)
    assert felt(game, 200) == [0]
    assert game.audio.touches(middle) == (0, 0)
    assert game.audio.touches(handle, hierarchy=True) == (1, 0)


def test_disconnecting_a_supply_stops_what_it_feeds_and_reconnecting_restarts_it(game, hands):
    tanks = [esper.create_entity(ecs.Supply()) for _ in range(2)]
    hands.left = part(5, Emitter(tone(200, 5)), ecs.FedBy(tanks[0]))
    hands.right = part(6, Emitter(tone(300)), ecs.FedBy(tanks[1]))
    assert felt(game, 200, 300) == [1, 1]
    esper.component_for_entity(tanks[0], ecs.Supply).connected = False
    assert felt(game, 200, 300) == [0, 1]
    assert game.audio.explain(hands.left) == "silent: its supply is off"
    esper.component_for_entity(tanks[0], ecs.Supply).connected = True
    esper.delete_entity(tanks[1])
    assert felt(game, 200, 300) == [1, 0]
    assert game.audio.voice(hands.left).time == pytest.approx(0.7, abs=0.01)


def test_any_other_sound_can_opt_in_to_touch(game, hands):
    door = part(5)
    game.audio.play(tone(200, 3), entity=door, touch=True)
    game.audio.play(tone(300, 3), entity=door)
    assert felt(game, 200, 300) == [0, 0]
    hands.left = door
    assert felt(game, 200, 300) == [1, 0]
    hands.left = None
    game.audio.play(tone(400), position=(9, 9), touch="grab")
    esper.create_entity(Position(9, 9), Emitter(tone(500), touch="grab"))
    assert felt(game, 200, 400, 500) == [0, 1, 1]


def pieces(masses):
    return [esper.create_entity(Position(x, 0), AudioMaterial(mass=m)) for x, m in masses.items()]


def split(game, whole, pieces, **options):
    game.audio.split(whole, pieces, **options)
    esper.delete_entity(whole)


def test_the_heaviest_piece_takes_the_emitter_with_no_break(game, hands):
    hands.left = part(5, Emitter(tone(200, 5)), AudioMaterial(mass=10))
    before = game.hear(0.8)
    light, heavy = pieces({4: 2, 6: 8})
    split(game, hands.left, [light, heavy], held=heavy)
    assert game.run(0.2) == pytest.approx(before, abs=1e-6)
    assert game.audio.voice(heavy).time == pytest.approx(1.2, abs=0.01)


def test_splitting_moves_touches_to_the_piece_nearest_the_listener(game, hands):
    hands.left = hands.right = part(5, Emitter(tone(200)), AudioMaterial(mass=10))
    assert felt(game, 200) == [1]
    light, heavy = pieces({4: 2, 6: 8})
    split(game, hands.left, [heavy, light])
    assert felt(game, 200) == [0]
    assert [game.audio.touches(piece).grab for piece in (light, heavy)] == [2, 0]


def test_each_joint_goes_to_its_nearest_piece_and_the_reactor_to_the_heaviest(game, hands):
    esper.create_entity(ecs.Ambience(tone(200)))
    bow, core, stern = part(2), part(5, ecs.Reactor(), AudioMaterial(mass=10)), part(8)
    chain(bow, core, stern)
    split(game, core, pieces({4: 2, 6: 8}))
    for hands.left, expected in [(bow, [0]), (stern, [1])]:
        assert felt(game, 200) == expected


def test_pieces_inherit_group_compartment_material_and_original_mass(game):
    group, room = esper.create_entity(), esper.create_entity(ecs.Compartment())
    material = AudioMaterial("terminal", "metal", threshold_percent=40, mass=10, original_mass=50)
    weighed, bare = *pieces({4: 3}), esper.create_entity(Position(6, 0))
    split(game, part(5, material, Inside(room), group=group), [weighed, bare])
    for piece, mass in [(weighed, 3), (bare, 7)]:
        expected = AudioMaterial("terminal", "metal", 40, mass, 50), Part(group), Inside(room)
        assert tuple(esper.try_components(piece, AudioMaterial, Part, Inside)) == expected


def test_a_bad_split_is_refused_and_changes_nothing(game):
    whole, piece = part(5, Emitter(tone(200))), part(6)
    for arguments, cause in [
        (([],), "one or more"),
        (([piece, whole],), "other than"),
        (([piece, 999],), "do not exist"),
        (([piece], whole), "held"),
    ]:
        with pytest.raises(ValueError, match=cause):
            game.audio.split(whole, *arguments)
    assert esper.has_component(whole, Emitter)


def test_a_groups_last_sound_stays_in_its_compartment(game, player):
    cabin, group = esper.create_entity(ecs.Compartment()), esper.create_entity()
    esper.add_component(player, Inside(cabin))
    piece = part(4, Inside(cabin), group=group)
    game.run(0.1)
    game.audio.play(tone(500, 3), entity=group)
    esper.delete_entity(piece)
    esper.delete_entity(group)
    assert game.level(500, after=2) == pytest.approx(0.5, rel=0.01)


def test_a_sound_on_a_group_made_since_the_last_tick_has_its_place(game, player, outside):
    outside.pressure = 1
    game.run(0.1)
    part(20, group=(group := esper.create_entity()))
    game.audio.play(tone(500), entity=group)
    assert game.level(500) == pytest.approx(0.1, rel=0.01)


def test_pieces_inherit_the_parameters_that_a_banks_sounds_go_by(game, player):
    whole = part(1, ecs.Parameters(surface="metal"))
    pieces = [part(1), part(2, ecs.Parameters(surface="glass"))]
    game.audio.split(whole, pieces)
    surfaces = [esper.component_for_entity(piece, ecs.Parameters)["surface"] for piece in pieces]
    assert surfaces == ["metal", "glass"]


def test_a_part_that_is_replaced_is_seen_among_bullets_and_esper_stays_whole(game, player):
    esper.add_component(player, Proximity())
    pipe, other = part(4, Emitter(tone(500))), part(50)
    bullets = []
    assert silent(game.run(0.1, lambda: bullets.append(esper.create_entity(Position()))))
    esper.add_component(pipe, Part(radius=3.5))
    esper.delete_entity(bullets[0])
    assert game.level(500) == pytest.approx(through_suit(500), rel=0.02)
    assert sorted(entity for entity, _ in esper.get_component(Part)) == [pipe, other]
    assert type(pickle.loads(pickle.dumps(esper._components))[Part]) is set
