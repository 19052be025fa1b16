"""A long game, rendered offline."""

import random
from collections import deque

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs, synth
from tests.ecs.game import fresh_world
from tests.safety.process import growth, needs_linux, usage

RATE = 48000
TICKS_A_SECOND = 5


class Game:
    """Emitters and puddles come and go, shots are fired, and air is lost and regained."""

    def __init__(self, engine, track):
        self.engine, self.track, self.rng = engine, track, random.Random(0)
        self.audio = ecs.install(engine)
        self.environment = ecs.Environment()
        player = ecs.Listener(), ecs.WarpState(), ecs.Resynthesizer(2), self.environment
        esper.create_entity(ecs.Position(), *player)
        esper.create_entity(ecs.MusicTrack(track))
        self.things = deque()

    def play(self, minutes):
        for tick in range(minutes * 60 * TICKS_A_SECOND):
            place = ecs.Position(self.rng.uniform(-20, 20), self.rng.uniform(-20, 20))
            emitter = ecs.Emitter(synth.sparks(), rate=self.rng.uniform(0.5, 1.2))
            self.things.append(esper.create_entity(place, emitter, ecs.Hazard(), ecs.WarpPuddle(6)))
            self.audio.play(synth.click(), entity=self.things[0], max_instances=2, on_end=id)
            if len(self.things) > 5:
                esper.delete_entity(self.things.popleft())
            if tick % 50 == 0:
                self.environment.pressure = tick // 50 % 2
                self.engine.play(self.track, stream=True, start=0.9)
            esper.process()
            assert np.abs(self.engine.render(RATE // TICKS_A_SECOND)).max() <= 1


@pytest.fixture(autouse=True)
def own_world():
    fresh_world()
    yield
    fresh_world()


def phase_in_frames(engine, voice):
    """Of a 440 Hz voice, heard alone for two whole seconds, which is one turn of the chorus."""
    others = [engine.buses["game"], engine.buses["music"]]
    for bus, gain in [(others[0], 0), (others[1], 0), (voice, 0.1)]:
        bus.gain = gain
    engine.render(2 * RATE)
    tone = np.fft.rfft(engine.render(2 * RATE)[:, 0])[880]
    assert abs(tone) / RATE > 0.005
    for bus, gain in [(others[0], 1), (others[1], 1), (voice, 0)]:
        bus.gain = gain
    return np.angle(tone) / (2 * np.pi * 440) * RATE


@needs_linux
@pytest.mark.parametrize("minutes", [5, pytest.param(8 * 60, marks=pytest.mark.long)])
def test_memory_stays_flat_and_nothing_drifts(track, minutes):
    with ssaudio.Engine(RATE, max_voices=6) as engine:
        options = {"bus": "ui", "loop": True, "gain": 0, "priority": 1}
        clocks = [engine.play(track, stream=stream, **options) for stream in (False, True)]
        phases = [phase_in_frames(engine, voice) for voice in clocks]
        game = Game(engine, track)
        game.play(
            6
        )  # until the entities that are remembered have numbers that Python does not cache
        before, began = usage(), engine.time
        game.play(minutes)
        grown = growth(before)
        assert engine.time == began + 60 * minutes
        assert [voice.elapsed for voice in clocks] == pytest.approx([engine.time] * 2, abs=2 / RATE)
        drifts = np.subtract([phase_in_frames(engine, voice) for voice in clocks], phases)
        print(f"{grown}; drifts of {drifts} frames; {engine.stats}")
        assert np.abs(drifts).max() < 0.25
        assert grown.resident_mib < 4  # the core's ring of endings fills 1 MiB, slowly
        assert grown.python_blocks < 500
        assert grown.files == grown.threads == engine.stats.underruns == 0
        assert engine.stats.steals > 0
