"""Any sequence of switches, reloads, edits and queued music, against a model of what is heard."""

import tempfile
import warnings
from pathlib import Path

import esper
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import ssaudio
from ssaudio import ecs
from tests.bank.studio import CENTRED, Studio, flat_engine
from tests.ecs.game import RATE, fresh_world, level, through_suit

TONES = {"a": (200, 300), "b": (400, 500), "track": (600, 700)}
QUEUED = 900
OWN_ROUTE = "{ files = 'HIGH', delay = 0.1, min_distance = 2.0001 }"
FADES = "curves = [{ parameter = 'rpm', target = 'gain', points = [[0, 1], [1, 0]] }]"

# Each version of a sound, with the gains of its two tones as a function of the parameters.
VERSIONS = {
    "files = 'LOW'": lambda state, rpm: (1, 0),
    "files = 'HIGH'\nstream = true\ngain_db = -6.0206": lambda state, rpm: (0, 0.5),
    f"layers = [{{ files = 'LOW', {FADES} }}, {OWN_ROUTE}]": lambda state, rpm: (1 - rpm, 1),
    f"files = 'LOW'\n{FADES}": lambda state, rpm: (1 - rpm, 0),
    "files = 'blip.wav'\nloop = false": lambda state, rpm: (0, 0),
    **dict.fromkeys(
        (
            f"""{timing}switch = 'state'
            cases.low.layers = [{{ files = 'blip.wav', loop = false }}, {{ files = 'LOW' }}]
            cases.high = {{ files = 'HIGH', {FADES} }}
            cases.off = {{ files = 'blip.wav', loop = false }}"""
            for timing in ("", "crossfade = 0.1\n", "tempo = 960\nsync = 'bar'\ncrossfade = 0\n")
        ),
        lambda state, rpm: (state == "low", (state == "high") * (1 - rpm)),
    ),
    "layers = ['NAME_inner']": lambda state, rpm: (
        1,
        0,
    ),  # which `swap_the_inner_tones` turns round
    None: lambda state, rpm: (0, 0),
}
NAMES, EMITTERS = st.sampled_from(list(TONES)), st.sampled_from(["a", "b"])
VALUES = st.tuples(st.just("state"), st.sampled_from(["low", "high", "off", None])) | st.tuples(
    st.just("rpm"), st.sampled_from([0, 0.5, 1, None])
)


class BankGame(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        fresh_world()
        self.folder = tempfile.TemporaryDirectory()
        self.engine = flat_engine(pressure_time=0.05)
        self.studio = Studio(Path(self.folder.name), self.engine)
        for hz in (*sum(TONES.values(), ()), QUEUED):
            self.studio.tone(f"{hz}.wav", hz, 0.2)
        self.studio.tone("blip.wav", 3000, 0.05)
        self.versions = dict.fromkeys(TONES, list(VERSIONS)[5])
        self.swapped, self.usual_state = False, "low"
        self.bank = self.load()
        self.audio = ecs.install(self.engine, units_per_meter=1)
        self.hands, self.air = ecs.Hands(), ecs.Compartment()
        esper.create_entity(ecs.Position(), ecs.Listener(), self.hands)
        self.entities = {name: esper.create_entity(ecs.Parameters()) for name in TONES}
        for name in TONES:
            self.replace_component(name)
        for name in "ab":
            for component in (
                ecs.Position(0, -4),
                ecs.Part(),
                ecs.Inside(esper.create_entity(self.air)),
            ):
                esper.add_component(self.entities[name], component)
        self.shared, self.queued = {}, False

    def of(self, name, kind):
        return esper.try_component(self.entities[name], kind)

    def load(self):
        text = f"[parameters]\nstate = '{self.usual_state}'\n"
        text += "[snapshots.dim]\nfade = 0\nbuses.glue.gain_db = 0\n"
        for name, version in self.versions.items():
            low, high = TONES[name]
            text += f"[sounds.{name}_inner]\nfiles = '{high if self.swapped else low}.wav'\n"
            if version:
                version = version.replace("NAME", name)
                sound = version.replace("LOW", f"{low}.wav").replace("HIGH", f"{high}.wav")
                text += (
                    f"[sounds.{name}]\nbus = '{'music' if name == 'track' else 'air'}'\n{sound}\n"
                )
        return self.studio.load(text)

    @rule(name=NAMES, version=st.sampled_from(list(VERSIONS)))
    def save_the_bank(self, name, version):
        self.versions[name] = version
        self.bank = self.load()

    @rule(usual_state=st.sampled_from(["low", "high"]))
    def swap_the_inner_tones(self, usual_state):
        self.swapped, self.usual_state = not self.swapped, usual_state
        self.bank = self.load()

    @rule()
    def unload_the_bank(self):
        self.bank.unload()

    @rule(pair=VALUES, name=st.none() | NAMES)
    def set_a_parameter(self, pair, name):
        key, value = pair
        values = self.of(name, ecs.Parameters) if name else self.shared
        values.pop(key, None)
        values.update({} if value is None else {key: value})
        if not name:
            self.engine.set_parameter(key, value)

    @rule(name=NAMES)
    def replace_component(self, name):
        component = ecs.MusicTrack(name, fade=0.05) if name == "track" else ecs.Emitter(name)
        esper.add_component(self.entities[name], component)
        if name == "track" and "track" in self.engine.sounds and self.versions["track"]:
            esper.process()  # a track that can start drops the queue
            self.queued = False

    @rule(
        name=EMITTERS,
        edit=st.sampled_from(
            [
                *(("gain", value) for value in (0, 0.5, 1)),
                *((field, value) for field in ("paused", "stream") for value in (True, False)),
                *(("max_distance", value) for value in (3, None)),
            ]
        ),
    )
    def edit_an_emitter(self, name, edit):
        setattr(self.of(name, ecs.Emitter), *edit)

    @rule(name=EMITTERS, y=st.sampled_from([-4, -8, -200]), held=st.booleans())
    def move_and_grab(self, name, y, held):
        self.of(name, ecs.Position).y = y
        self.hands.left = self.entities[name] if held else None

    @rule(pressure=st.sampled_from([0, 1]))
    def vent(self, pressure):
        self.air.pressure = pressure

    @rule(bus=st.sampled_from(["air", "music"]), paused=st.booleans())
    def pause_a_bus(self, bus, paused):
        (self.engine.buses[bus].pause if paused else self.engine.buses[bus].resume)()

    @rule(name=NAMES, time=st.floats(0, 3))
    def seek(self, name, time):
        if (voice := self.audio.voice(self.entities[name])) and not (
            self.queued and name == "track"
        ):
            voice.seek(time)

    @rule()
    def queue_music(self):
        esper.process()
        self.engine.music.queue(self.studio.folder / f"{QUEUED}.wav", loop=True)
        self.queued = True

    @rule(frames=st.integers(1, 4000))
    def tick(self, frames):
        esper.process()
        self.engine.render(frames)

    def expected(self, name):
        """The levels of an entity's two tones."""
        values = {"state": self.usual_state, "rpm": 0} | self.shared | self.of(name, ecs.Parameters)
        gains = np.array(VERSIONS[self.versions[name]](**values), float) * self.bank.loaded
        if self.swapped and "inner" in (self.versions[name] or ""):
            gains = gains[::-1]
        if name == "track":
            return gains * CENTRED * (not self.engine.buses["music"].paused)
        emitter, distance = self.of(name, ecs.Emitter), -self.of(name, ecs.Position).y
        gains *= emitter.gain * (not emitter.paused and not self.engine.buses["air"].paused)
        in_air = 2 / distance * (distance < (emitter.max_distance or 100)) * self.air.pressure
        if self.hands.left != self.entities[name]:
            return gains * in_air
        return None if in_air else gains * [through_suit(hz) for hz in TONES[name]]

    @rule()
    def listen(self):
        for _ in range(3):
            self.tick(RATE // 4)
        heard = self.engine.render(RATE // 10)
        for name, entity in self.entities.items():
            levels = [level(heard, hz) for hz in TONES[name]]
            why = self.audio.explain(entity)
            assert why not in ("silent: ", "silent: there is no listener")
            if name == "track" and self.queued:
                continue
            assert why.heard == (max(levels) > 0.005), why
            awaits_a_bar = "sync" in (self.versions[name] or "") and "waiting" in why
            if awaits_a_bar and self.engine.buses["music"].paused:
                continue
            if (expected := self.expected(name)) is not None:
                assert levels == pytest.approx(expected, abs=0.005), why
        if not self.engine.buses["music"].paused:
            music = [level(heard, hz) for hz in (*TONES["track"], QUEUED)]
            assert min(max(music[:2]), music[2]) < 0.005  # one track at a time
            assert self.queued or music[2] < 0.005

    def teardown(self):
        self.listen()
        held = [v for v in self.engine.voices if v.status and v.status.stopping]  # by a paused bus
        esper.clear_database()
        self.tick(1)
        self.engine.music.stop()
        self.tick(RATE // 4)
        assert set(self.engine.voices) <= set(held)
        for bus in self.engine.buses.values():
            bus.resume()
        self.tick(RATE // 4)
        assert self.engine.stats.voices == 0
        self.engine.update()
        assert not self.engine.launcher.voices
        self.engine.close()
        self.folder.cleanup()


def test_a_track_that_was_given_again_behind_a_queue_comes_back_with_its_bank():
    game = BankGame()
    game.queue_music()
    game.save_the_bank("track", "files = 'blip.wav'\nloop = false")
    game.replace_component("track")
    game.unload_the_bank()
    game.save_the_bank("track", "files = 'LOW'")
    game.listen()
    assert game.audio.explain(game.entities["track"]).heard
    game.teardown()


def test_a_track_whose_loop_another_voice_has_carried_on_comes_back_with_its_bank():
    game = BankGame()
    game.queue_music()
    game.replace_component("track")
    game.listen()
    game.unload_the_bank()
    game.save_the_bank("track", "files = 'LOW'")
    game.listen()
    assert game.audio.explain(game.entities["track"]).heard
    game.teardown()


def test_a_track_that_was_given_again_behind_a_queue_follows_its_entitys_parameters():
    game = BankGame()
    game.save_the_bank("track", f"files = 'LOW'\n{FADES}")
    game.queue_music()
    game.replace_component("track")
    game.set_a_parameter(("rpm", 1), "track")
    game.listen()
    assert not game.audio.explain(game.entities["track"]).heard
    game.teardown()


@pytest.mark.parametrize("games", [150, pytest.param(3000, marks=pytest.mark.long)])
def test_each_loop_is_heard_as_its_bank_says_and_explain_agrees(games):
    quick_and_seeded = settings(
        max_examples=games,
        stateful_step_count=25,
        derandomize=True,
        database=None,
        phases=[Phase.generate],  # shrinking a game takes minutes
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    with warnings.catch_warnings(action="ignore", category=ssaudio.AudioWarning):
        run_state_machine_as_test(BankGame, settings=quick_and_seeded)
