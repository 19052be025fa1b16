"""Any sequence of things that a game can do."""

import math
import random

import esper
import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from scipy.sparse.csgraph import connected_components

import ssaudio
from ssaudio import ecs
from ssaudio.ecs import Joint, Part, Position
from ssaudio.ecs.ship.hierarchy import Structure
from tests.ecs.game import RATE, fresh_world, level, through_suit, tone


def joined_to(start):
    """By brute force: sweeps every joint until nothing more is found."""
    parts = dict(esper.get_component(Part))
    found, size = {start}, 0
    while size != len(found):
        size = len(found)
        for _, joint in esper.get_component(Joint):
            if {joint.a, joint.b} <= parts.keys() and {joint.a, joint.b} & found:
                found |= {joint.a, joint.b}
    return found


def largest_side(group):
    members = {entity for entity, part in esper.get_component(Part) if part.group == group}
    sides = [members & joined_to(member) for member in sorted(members)]
    return max(sides, key=len, default=set())


class Salvage:
    """A random ship, and random things to do to it."""

    def __init__(self, game, seed):
        self.game, self.random = game, random.Random(seed)
        self.at, self.hands = Position(), ecs.Hands()
        esper.create_entity(self.at, self.hands, ecs.Listener(), ecs.Proximity(1.5))
        esper.create_entity(ecs.Environment(pressure=0), ecs.Ambience(tone(200)))
        self.groups = [esper.create_entity(ecs.Emitter(tone(900), gain=0)) for _ in range(3)]
        self.parts, self.joints = [], []
        for action in [self.build] * 12 + [self.join] * 12:
            action()

    def place(self):
        return Position(*(self.random.uniform(0, 4) for _ in range(3)))

    def living(self, entities):
        return self.random.choice([e for e in entities if esper.entity_exists(e)] or [None])

    def build(self):
        part = Part(self.random.choice([None, *self.groups]), self.random.random())
        reactor = [ecs.Reactor()] * (self.random.random() < 0.15)
        self.parts.append(esper.create_entity(self.place(), part, *reactor))

    def join(self):
        self.joints.append(esper.create_entity(Joint(*self.random.choices(self.parts, k=2))))

    def rejoin(self):
        if joint := self.living(self.joints):
            esper.component_for_entity(joint, Joint).b = self.random.choice(self.parts)

    def regroup(self):
        if part := self.living(self.parts):
            esper.component_for_entity(part, Part).group = self.random.choice(self.groups)

    def grab(self):
        setattr(self.hands, self.random.choice(["left", "right"]), self.random.choice(self.parts))

    def walk(self):
        self.at.x, self.at.y, self.at.z = (self.random.uniform(0, 4) for _ in range(3))

    def drift(self):
        if (part := self.living(self.parts)) and esper.has_component(part, Position):
            esper.component_for_entity(part, Position).x = self.random.uniform(0, 4)
        if part := self.living(self.parts):
            esper.add_component(part, self.place())

    def lose_a_place(self):
        if (part := self.living(self.parts)) and esper.has_component(part, Position):
            esper.remove_component(part, Position)

    def cut(self):
        if joint := self.living(self.joints):
            esper.delete_entity(joint, immediate=self.random.random() < 0.5)

    def destroy(self):
        if part := self.living(self.parts):
            esper.delete_entity(part, immediate=self.random.random() < 0.5)

    def split(self):
        if part := self.living(self.parts):
            pieces = [esper.create_entity(self.place()) for _ in range(2)]
            self.game.audio.split(part, pieces)
            esper.delete_entity(part)
            self.parts += pieces

    def act(self):
        building = [self.build, self.join, self.join, self.rejoin, self.regroup]
        moving = [self.grab, self.grab, self.walk, self.drift, self.lose_a_place]
        self.random.choice([*building, *moving, self.cut, self.destroy, self.split])()

    def distance(self, part):
        at = esper.try_component(part, Position)
        return math.dist((at.x, at.y, at.z), (self.at.x, self.at.y, self.at.z)) if at else math.inf

    def touches(self, parts):
        def is_near(part):
            return self.distance(part) <= 1.5 + esper.component_for_entity(part, Part).radius

        return (self.hands.left in parts) + (self.hands.right in parts), sum(map(is_near, parts))


@pytest.mark.parametrize("seed", range(12))
def test_touch_counts_equal_those_of_a_brute_force_search(game, seed):
    ship, touches = Salvage(game, seed), game.audio.touches
    for turn in range(100):
        for _ in range(ship.random.choice([1, 2, 3, 12])):
            ship.act()
        game.run(0.01)
        for part in ship.parts:
            exists = esper.entity_exists(part)
            assert touches(part) == ship.touches({part} if exists else set())
            assert touches(part, hierarchy=True) == ship.touches(joined_to(part) if exists else ())
        for group in ship.groups:
            side = largest_side(group)
            assert touches(group) == ship.touches(side)
            if (nearest := min(map(ship.distance, side), default=math.inf)) < math.inf:
                assert game.audio.voice(group).status.distance == pytest.approx(nearest, abs=1e-4)
        if turn % 10 == 0:
            reactors = [joined_to(entity) for entity, _ in esper.get_component(ecs.Reactor)]
            felt = any(any(ship.touches(parts)) for parts in reactors)
            heard = level(game.engine.render(RATE)[-4800:], 200) / through_suit(200)
            assert heard == pytest.approx(int(felt), abs=0.01)


@pytest.mark.parametrize("seed", range(30))
def test_hierarchies_equal_the_components_of_the_graph_after_any_edits(seed):
    draw, structure, size = random.Random(seed), Structure(), 40
    joints = {}
    for _ in range(40):
        for _ in range(draw.choice([1, 5, 60])):
            part, joint, roll = draw.randrange(size), draw.randrange(60), draw.random()
            if roll < 0.3:
                structure.add_part(part, None)
            elif roll < 0.35 and part in structure.parts:
                structure.remove_part(part)
            elif roll < 0.85:
                joints[joint] = part, draw.randrange(size)
                structure.join(joint, *joints[joint])
            elif joints.pop(joint, None):
                structure.cut(joint)
        structure.settle()
        graph = np.zeros((size, size))
        for a, b in joints.values():
            graph[a, b] = a in structure.parts and b in structure.parts
        _, labels = connected_components(graph, directed=False)
        for part in structure.parts:
            assert structure.hierarchy(part) == set(np.flatnonzero(labels == labels[part]))


NUMBERS = st.floats(0, 2) | st.sampled_from([-1, 50, 1e30, 1e300, math.nan, math.inf])
ENTITIES = st.integers(1, 8)
SOUNDS = st.sampled_from([tone(500, 0.05), tone(3000, 0.02), "missing.wav"])
COMPONENTS = st.one_of(
    st.builds(Position, NUMBERS, NUMBERS),
    st.builds(ecs.Emitter, SOUNDS, st.booleans(), st.floats(0, 50), doppler=st.floats(0, 2)),
    st.builds(ecs.Emitter, SOUNDS, bus=st.sampled_from([None, "ui", "music"])),
    st.builds(ecs.Listener, st.none() | st.tuples(NUMBERS, NUMBERS)),
    st.builds(ecs.Ambience, SOUNDS),
    st.builds(ecs.MusicTrack, SOUNDS, st.booleans(), st.floats(0, 0.2), st.none() | NUMBERS),
    st.builds(ecs.BusVolumes, NUMBERS, NUMBERS, NUMBERS),
    st.builds(ecs.Environment, NUMBERS, NUMBERS),
    st.builds(ecs.WarpState, NUMBERS, st.booleans()),
    st.builds(ecs.AudioMaterial, SOUNDS, SOUNDS, mass=NUMBERS),
    st.builds(Part, st.none() | ENTITIES, NUMBERS),
    st.builds(ecs.Resynthesizer, st.integers(-1, 4)),
    st.builds(ecs.Supply, st.booleans()),
    st.builds(ecs.Emitter, SOUNDS, occlusion=NUMBERS, cutoff=NUMBERS, spread=NUMBERS),
    st.builds(ecs.Compartment, NUMBERS, NUMBERS),
    st.builds(ecs.Door, st.none() | ENTITIES, ENTITIES, NUMBERS),
    *(st.builds(kind, NUMBERS) for kind in (ecs.WarpPuddle, ecs.Compartment, ecs.Proximity)),
    *(st.builds(kind, ENTITIES) for kind in (ecs.Inside, ecs.FedBy)),
    *(st.builds(kind, ENTITIES, ENTITIES) for kind in (Joint, ecs.Hands)),
    *(st.builds(kind) for kind in (ecs.Hazard, ecs.Reactor)),
)


def identities(components):
    return {entity: id(component) for entity, component in dict(components).items()}


class AnyGame(RuleBasedStateMachine):
    """Bad components may warn. Nothing may raise, overload the output or leave a voice behind."""

    def __init__(self):
        super().__init__()
        fresh_world()
        self.engine = ssaudio.Engine(max_voices=4)
        self.audio = ecs.install(self.engine)

    def pick(self, index):
        entities = list(filter(esper.entity_exists, esper._entities))
        return entities[index % len(entities)] if entities else esper.create_entity()

    @rule(components=st.lists(COMPONENTS, min_size=2, max_size=8))
    def create(self, components):
        esper.create_entity(*components)

    @rule(a=ENTITIES, b=ENTITIES, x=NUMBERS, open=NUMBERS, decay=st.none() | NUMBERS)
    def build_a_door(self, a, b, x, open, decay):
        rooms = self.pick(a), self.pick(b)
        for room in rooms:
            esper.add_component(room, ecs.Compartment(decay=decay))
            esper.create_entity(Position(x, room), ecs.Inside(room), ecs.Emitter(tone(500, 0.05)))
        esper.create_entity(Position(x, 0), ecs.Door(*rooms, open))

    @rule(index=ENTITIES, x=NUMBERS, height=NUMBERS)
    def enter(self, index, x, height):
        esper.create_entity(Position(x), ecs.Listener(height=height), ecs.Inside(self.pick(index)))

    @rule(answer=st.none() | NUMBERS)
    def raise_walls(self, answer):
        self.audio.occlusion = None if answer is None else lambda *_: answer

    @rule(index=ENTITIES, component=COMPONENTS)
    def add_or_replace(self, index, component):
        esper.add_component(self.pick(index), component)

    @rule(model=COMPONENTS)
    def edit(self, model):
        for _, component in esper.get_component(type(model)):
            for name in model.__match_args__:
                setattr(component, name, getattr(model, name))

    @rule(index=ENTITIES, which=ENTITIES, to=st.none() | ENTITIES)
    def remove_or_move(self, index, which, to):
        entity = self.pick(index)
        if components := esper.components_for_entity(entity):
            component = esper.remove_component(entity, type(components[which % len(components)]))
            if to is not None:
                esper.add_component(self.pick(to), component)

    @rule(index=ENTITIES, immediate=st.booleans())
    def delete(self, index, immediate):
        esper.delete_entity(self.pick(index), immediate)

    @rule(world=st.sampled_from(["default", "menu", None]))
    def change_scene(self, world):
        esper.switch_world(world) if world else esper.clear_database()
        self.audio.attach()

    @rule(a=ENTITIES, b=ENTITIES, touch=st.booleans())
    def play_and_collide(self, a, b, touch):
        self.audio.play(tone(700, 0.05), entity=self.pick(a), touch=touch)
        self.audio.collide(self.pick(a), self.pick(b))

    @rule(index=ENTITIES)
    def split(self, index):
        if esper.has_component(part := self.pick(index), Part):
            self.audio.split(part, [esper.create_entity(Position(x, 0)) for x in (0, 1)])
            esper.delete_entity(part)

    @rule(index=ENTITIES)
    def explain(self, index):
        assert self.audio.explain(self.pick(index)).startswith(("silent: ", "heard through "))

    @rule(frames=st.integers(1, 2000))
    def tick(self, frames):
        esper.process()
        self.check_books(self.audio._stages.current())
        assert np.abs(self.engine.render(frames)).max() <= 1

    def check_books(self, stage):
        """What was kept up to date, change by change, is what a look at the whole world gives."""
        for watch in stage.world.watches:
            if hasattr(watch, "components") and not watch.has_news():
                assert identities(watch.components) == identities(esper.get_component(watch.kind))
        sources, ways = stage.sources, stage.ways
        for source in sources.by_voice.values():
            if source.airborne and source.compartment is not None:
                assert source in sources._by_compartment.under(source.compartment)
                air = sources.pressures.get(source.compartment, sources.pressures[None])
                assert source.pressure == air
        if ways.in_use:
            assert set(ways._listed) == {s for s in sources.by_voice.values() if s.airborne}
            for source, label in zip(sources.tracker.keys, sources.tracker.labels, strict=True):
                assert ways._table[0, label] == source.voice.id
        for entity, emitter in esper.get_component(ecs.Emitter):
            voice, at = self.audio.voice(entity), esper.try_component(entity, Position)
            source = stage.with_voices[0].playing[entity].source
            if source and voice.playing:
                assert voice.gain == emitter.gain
                if (
                    source.follows
                    and at
                    and stage.shared.listener_pose
                    and abs(at.x) + abs(at.y) < 1e3
                ):
                    assert voice.position == pytest.approx((at.x, 0, at.y), abs=1e-4)

    def teardown(self):
        for world in ("menu", "default"):
            esper.switch_world(world)
            esper.clear_database()
            self.audio.update()
        self.engine.render(RATE // 2)
        assert self.engine.stats.voices == 0
        assert not self.engine.ecs_state.reverbs


AnyGame.TestCase.settings = settings(
    max_examples=100,
    stateful_step_count=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
TestAnyGame = pytest.mark.filterwarnings("ignore::ssaudio.AudioWarning")(AnyGame.TestCase)
