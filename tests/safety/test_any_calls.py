"""Whatever a game asks of an engine, in whatever order."""

import io
import math
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
import scipy.io.wavfile
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

import ssaudio
from ssaudio.engine.strip import PARAMS


def noise(*shape):
    return np.random.default_rng(shape).uniform(-1, 1, shape).astype(np.float32)


def as_file(samples, rate):
    scipy.io.wavfile.write(file := io.BytesIO(), rate, samples)
    return file.getvalue()


def numbers(low, high):
    """Mostly within the range, and now and then senseless."""
    wild = st.sampled_from([math.nan, math.inf, -1.0, 0.0, 1e-30, 1e30, 1000.0])
    return st.integers(0, 9).flatmap(lambda die: wild if die == 9 else st.floats(low, high))


SOUNDS = st.sampled_from(
    [
        ssaudio.Clip.from_array([1.0], 48000),
        ssaudio.Clip.from_array(noise(900), 8000),
        ssaudio.Clip.from_array(1000 * noise(9000, 2), 384000),
        as_file(noise(3), 8000),
        as_file(noise(5000, 2), 44100),
    ]
)
BUSES = st.sampled_from([*ssaudio.Mix.default().buses, "voice"])
TIMES, SHARES, GAINS, RATES = numbers(0, 0.2), numbers(0, 1), numbers(0, 4), numbers(1 / 16, 8)
PLACES = st.tuples(*[numbers(-30, 30)] * 3)
TOUCHES = st.sampled_from([None, "grab", "prox", "physics"])
OPTIONS = {
    **dict.fromkeys(["loop", "stream", "paused", "hazard"], st.booleans()),
    **dict.fromkeys(["at", "fade", "start", "loop_start", "loop_end"], TIMES),
    **dict.fromkeys(["doppler", "pressure", "min_distance"], SHARES),
    **dict.fromkeys(["priority", "max_instances"], st.integers(1, 3)),
    **{"bus": BUSES, "gain": GAINS, "rate": RATES, "position": PLACES, "touch": TOUCHES},
}


def some_of(choices):
    pairs = st.one_of(st.tuples(st.just(name), values) for name, values in choices.items())
    return st.lists(pairs, max_size=4).map(dict)


def calls(**methods):
    """The name of a method, and its arguments."""
    return st.one_of(st.tuples(st.just(name), st.tuples(*given)) for name, given in methods.items())


class Game(RuleBasedStateMachine):
    """A bad number may be refused with a ValueError. Nothing else may be raised."""

    engine = None

    @initialize(
        rate=st.sampled_from([22050, 48000, 192000]),
        channels=st.sampled_from([1, 2, 6, 8]),
        max_voices=st.sampled_from([1, 3, 256]),
        mix=st.sampled_from([ssaudio.Mix.default, ssaudio.Mix.flat]),
    )
    def open(self, rate, channels, max_voices, mix):
        self.engine = ssaudio.Engine(rate, channels, max_voices, mix())
        self.voices, self.endings = [], Counter()

    def start(self, play, sound, **options):
        with suppress(ValueError):
            self.voices.append(
                play(sound, on_end=lambda end: self.endings.update([end]), **options)
            )

    @rule(sound=SOUNDS, options=some_of(OPTIONS))
    def play(self, sound, options):
        self.start(self.engine.play, sound, **options)

    @precondition(lambda self: self.voices)
    @rule(sound=SOUNDS, options=some_of(OPTIONS), time=TIMES)
    def follow(self, sound, options, time):
        self.start(self.engine.play, sound, after=self.voices[-1], after_time=time, **options)

    @rule(sound=SOUNDS, how=st.sampled_from(["play", "queue"]), loop=st.booleans(), fade=TIMES)
    def play_music(self, sound, how, loop, fade):
        if how == "play" and self.engine.music.plays(sound):  # it plays on, as the same voice
            self.engine.music.play(sound, loop=loop)
        else:
            self.start(getattr(self.engine.music, how), sound, loop=loop, fade=fade)

    @rule(call=calls(stop=[TIMES], seek=[TIMES], pause=[], resume=[]))
    def change_music(self, call):
        with suppress(ValueError):
            getattr(self.engine.music, call[0])(*call[1])

    @precondition(lambda self: self.voices)
    @rule(
        age=st.integers(1, 5),
        call=calls(
            **dict.fromkeys(["pause", "resume", "end_loop"], ()),
            **dict.fromkeys(["seek", "stop", "set_pressure"], (TIMES,)),
            stop_at=[TIMES, TIMES],
            fade_to=[GAINS, TIMES],
            set_touch=[TOUCHES],
        ),
        values=some_of({"rate": RATES, "position": PLACES | st.none()}),
    )
    def change_voice(self, age, call, values):
        voice = self.voices[-age % len(self.voices)]
        with suppress(ValueError):
            getattr(voice, call[0])(*call[1])
            for name, value in values.items():
                setattr(voice, name, value)
        assert 0 <= voice.time <= voice.elapsed + 1e-9 < math.inf

    @rule(
        values=some_of(
            dict.fromkeys(["master_volume", "depth", "warp", "pressure"], SHARES)
            | {"muted": st.booleans(), "resynthesizer": st.integers(0, 4)}
            | {"music_cutoff": numbers(1, 30000)}
        ),
        listener=PLACES,
    )
    def change_scene(self, values, listener):
        with suppress(ValueError), self.engine.batch():
            for name, value in values.items():
                setattr(self.engine, name, value)
            self.engine.set_listener(listener)

    @rule(
        bus=BUSES,
        call=calls(pause=[], resume=[], stop=[TIMES]),
        values=some_of(dict.fromkeys([*PARAMS, "fade"], GAINS)),
    )
    def change_bus(self, bus, call, values):
        if bus not in self.engine.buses:
            self.engine.buses.add(bus)
        with suppress(ValueError):
            getattr(self.engine.buses[bus], call[0])(*call[1])
            self.engine.buses[bus].set(**values)

    @rule(frames=st.integers(0, 6000), update=st.booleans())
    def render(self, frames, update=True):
        assert np.all(np.abs(self.engine.render(frames)) <= 1)
        assert all(math.isfinite(bus.level) for bus in self.engine.buses.values())
        if update:
            self.engine.update()
            assert self.endings == Counter(voice for voice in self.voices if not voice.playing)

    def teardown(self):
        if self.engine is None:
            return
        with self.engine as engine:
            engine.buses["limiter"].stop()
            self.render(engine.sample_rate // 20)
            assert self.endings == Counter(self.voices)
            assert (engine.stats.voices, engine.stats.virtual, engine.stats.underruns) == (0, 0, 0)
            self.render(1)
            launcher = engine.launcher
            assert not any([launcher.feeder.streams, launcher.instances.playing])
            assert not engine.launcher.voices


@pytest.mark.parametrize("games", [40, pytest.param(1500, marks=pytest.mark.long)])
@pytest.mark.filterwarnings("ignore:the .*_send of bus .* does nothing")
def test_output_is_bounded_each_play_ends_once_and_nothing_is_left(games):
    quick_and_seeded = settings(
        max_examples=games,
        derandomize=True,
        phases=[Phase.generate],  # shrinking a game takes minutes
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Game, settings=quick_and_seeded)
