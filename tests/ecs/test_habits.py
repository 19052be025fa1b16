"""Any sequence of worlds, installs, stretches with no tick and readers that raise."""

from dataclasses import dataclass

import esper
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import ssaudio
from ssaudio import ecs
from tests.ecs.game import RATE, fresh_world, level, tone

NAMES = ["default", "level", "hud"]
WORLDS = st.sampled_from(NAMES)
TONES = range(300, 8000, 100)


@dataclass
class Body:
    freed: bool = False

    def read(self):
        if self.freed:
            raise ReferenceError("the body has been freed")
        return 0, 0


class Habits(RuleBasedStateMachine):
    """Each loop has a tone of its own, so its level says how many times it is playing."""

    def __init__(self):
        super().__init__()
        fresh_world()
        self.engine = ssaudio.Engine(RATE, mix=ssaudio.Mix.flat())
        self.attached = set()
        self.audio = self.install_here()
        self.audio.on_warp_enter = self.on_enter
        self.sliders, self.chosen = self.audio.volumes, {}
        self.loops = {name: {} for name in NAMES}  # the tone of each entity
        self.unused, self.gone, self.entries = list(TONES), [], 0
        esper.create_entity(Body(), ecs.Listener())
        self.tick(["default"], 1)

    def on_enter(self):
        self.entries += 1

    def install_here(self):
        self.attached.add(esper.current_world)
        return ecs.install(self.engine, position=(Body, Body.read), units_per_meter=1)

    @rule(world=WORLDS, again=st.booleans())
    def install(self, world, again):
        esper.switch_world(world)
        if again:
            assert self.install_here() is self.audio
        self.audio.attach()
        self.attached.add(world)

    @rule(world=WORLDS, kind=st.sampled_from([ecs.Emitter, ecs.Ambience]), freed=st.booleans())
    def add_a_loop(self, world, kind, freed):
        esper.switch_world(world)
        hz = self.unused.pop()
        self.loops[world][esper.create_entity(kind(tone(hz, 0.1), gain=0.05), Body(freed))] = hz

    @rule(world=WORLDS, freed=st.booleans())
    def free_or_mend_the_bodies(self, world, freed):
        esper.switch_world(world)
        for _, body in esper.get_component(Body):
            body.freed = freed

    @rule(world=WORLDS, immediate=st.booleans())
    def delete_a_loop(self, world, immediate):
        esper.switch_world(world)
        if self.loops[world]:
            esper.delete_entity(self.loops[world].popitem()[0], immediate)

    @rule(world=WORLDS, how=st.sampled_from(["clear", "delete"]))
    def end_a_world(self, world, how):
        esper.switch_world(world)
        if how == "clear":
            esper.clear_database()
        else:
            esper.switch_world("between")
            esper.delete_world(world)
            self.attached.discard(world)
        self.gone += self.loops[world].values()
        self.loops[world] = {}

    @rule(world=WORLDS)
    def remove_every_processor(self, world):
        esper.switch_world(world)
        esper._processors.clear()
        self.attached.discard(world)

    @rule(world=WORLDS)
    def bring_default_volumes(self, world):
        esper.switch_world(world)
        esper.create_entity(ecs.BusVolumes())

    @rule(name=st.sampled_from(["master", "sfx"]), to=st.sampled_from([0.5, 1]), kept=st.booleans())
    def move_a_slider(self, name, to, kept):
        setattr(self.sliders if kept else self.audio.volumes, name, to)
        self.chosen[name] = to

    @rule(world=WORLDS, loud=st.booleans())
    def play_in_a_menu(self, world, loud):
        esper.switch_world(world)
        self.audio.play(tone(100, 0.01), position=(0, 0) if loud else None)

    @rule(worlds=st.lists(WORLDS, unique=True), frames=st.integers(1, 8))
    def tick(self, worlds, frames):
        for _ in range(frames):
            for world in worlds:
                esper.switch_world(world)
                esper.process()
            self.engine.render(RATE // 20)

    @rule()
    def listen_with_no_tick(self):
        heard = self.engine.render(RATE // 4)[-RATE // 10 :]
        assert [hz for hz in self.gone if level(heard, hz) > 1e-4] == []

    @rule(worlds=st.sets(WORLDS, min_size=1))
    def listen(self, worlds):
        for world in (worlds := sorted(worlds)):
            self.install(world, again=False)
        self.tick(worlds, 10)
        heard = self.engine.render(RATE // 10)
        gain = 0.05 * self.chosen.get("master", 1) * self.chosen.get("sfx", 1)
        expected = dict.fromkeys(set(TONES) - set(self.unused), 0)
        for world in worlds:
            esper.switch_world(world)
            for entity, hz in self.loops[world].items():
                if esper.has_component(entity, ecs.Ambience):
                    expected[hz] = gain * 2**0.5
                elif esper.component_for_entity(entity, Body).freed:
                    del expected[hz]  # it stays where it was last read, if it ever was
                    assert level(heard, hz) < gain * 1.01
                else:
                    expected[hz] = gain
        assert {hz: level(heard, hz) for hz in expected} == pytest.approx(expected, abs=5e-4)

    @rule(world=WORLDS)
    def enter_a_warp(self, world):
        self.install(world, again=False)
        ship, before = esper.create_entity(ecs.WarpState(inside=True)), self.entries
        self.tick([world], 2)
        assert self.entries == before + 1
        esper.delete_entity(ship)
        self.tick([world], 1)

    @invariant()
    def no_volume_is_lost(self):
        for name, value in self.chosen.items():
            assert getattr(self.engine, f"{name}_volume") == getattr(self.sliders, name) == value

    def teardown(self):
        self.listen(NAMES)
        for world in NAMES:
            self.end_a_world(world, "delete")
        self.engine.render(RATE // 4)
        assert self.engine.stats.voices == 0
        self.engine.close()


Habits.TestCase.settings = settings(
    max_examples=150,
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
TestHabits = pytest.mark.filterwarnings("ignore::ssaudio.AudioWarning")(Habits.TestCase)
