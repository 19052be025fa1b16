"""Each mistake raises an error that names its cause, and the sound goes on untouched."""

import io

import numpy as np
import pytest

from ssaudio import AudioError, Clip, Cone, Duck, Engine, Mix, Strip, load
from tests.engine.listening import RATE, noise, steady, unity

NAN = float("nan")
SOUND = steady()


def read_to_its_end(file):
    file.read()
    return file


MISTAKES = [
    (lambda e, v: e.play(SOUND, gain=NAN), ValueError, "gain.*nan"),
    (lambda e, v: e.play(SOUND, gain=-1), ValueError, "gain.*-1"),
    (lambda e, v: e.play(SOUND, gain="loud"), TypeError, "gain"),
    (lambda e, v: e.play(SOUND, rate=0), ValueError, "rate.*1/16 and 8"),
    (lambda e, v: e.play(SOUND, bus="sfx"), ValueError, "unknown bus 'sfx'.*'game'"),
    (lambda e, v: e.play(SOUND, bus="limiter"), ValueError, "limiter"),
    (lambda e, v: e.play(SOUND, position=(NAN, 0, 0)), ValueError, "position.*nan"),
    (lambda e, v: e.play(SOUND, position=(1, 2)), ValueError, r"\(x, y, z\)"),
    (
        lambda e, v: e.play(SOUND, min_distance=9, max_distance=3),
        ValueError,
        "min_distance=9, max_distance=3",
    ),
    (lambda e, v: e.play(SOUND, at=NAN), ValueError, "at=nan"),
    (lambda e, v: e.play(SOUND, priority=2**40), ValueError, "priority"),
    (lambda e, v: e.play(SOUND, max_instances=0), ValueError, "max_instances"),
    (lambda e, v: e.play(SOUND, on_end=3), TypeError, "on_end"),
    (lambda e, v: e.play(SOUND, touch="lick"), ValueError, "unknown touch"),
    (lambda e, v: e.play(SOUND, cone=Cone((1, 0, 0), 90, 10)), ValueError, "inner <= outer"),
    (lambda e, v: e.play("no such sound.wav"), FileNotFoundError, "no such sound.wav"),
    (lambda e, v: e.play(__file__), AudioError, "test_bad_input.py"),
    (lambda e, v: e.play(None), TypeError, "None"),
    (lambda e, v: e.play(read_to_its_end(io.BytesIO(b"RIFF"))), AudioError, r"seek\(0\)"),
    (lambda e, v: e.play(np.zeros(9)), TypeError, "Clip.from_array"),
    (lambda e, v: e.buses["sfx"], KeyError, "unknown bus 'sfx'"),
    (lambda e, v: e.buses["ui"].set(gain=NAN), ValueError, "gain of bus 'ui'.*nan"),
    (lambda e, v: e.buses["game"].set(gain=0, cutof=9), ValueError, "cutof.*cutoff"),
    (lambda e, v: e.buses["game"].stop(fade=-1), ValueError, "fade"),
    (lambda e, v: e.buses.add("ui"), ValueError, "name of its own"),
    (lambda e, v: e.buses.add("x", Strip(parent="limiter")), ValueError, "limiter"),
    (lambda e, v: e.buses.duck(Duck("ui", "ui")), ValueError, "two different buses"),
    (lambda e, v: e.move([v.id], [(NAN, 0, 0)]), ValueError, "position"),
    (lambda e, v: e.move([v.id], [1, 2, 3]), ValueError, r"\(n, 3\)"),
    (lambda e, v: e.set_listener((0, 0, 0), (0, 1, 0)), ValueError, "parallel"),
    (lambda e, v: e.render(-1), ValueError, "negative"),
    (lambda e, v: e.sounds.update(hit=[]), ValueError, "empty"),
    (lambda e, v: setattr(e, "music_cutoff", 0), ValueError, "cutoff"),
    (lambda e, v: setattr(e, "resynthesizer", 4), ValueError, "level"),
    (lambda e, v: setattr(e, "warp", None), TypeError, "warp"),
    (lambda e, v: setattr(v, "gain", np.inf), ValueError, "gain"),
    (lambda e, v: setattr(v, "rate", 9), ValueError, "rate"),
    (lambda e, v: v.seek(-1), ValueError, "time"),
    (lambda e, v: v.stop(fade=NAN), ValueError, "fade"),
    (lambda e, v: Clip.from_array([], RATE), ValueError, "empty"),
    (lambda e, v: Clip.from_array([0, NAN], RATE), ValueError, "NaN"),
    (lambda e, v: Clip.from_array(np.zeros((2, 999)), RATE), ValueError, r"\(frames, channels\)"),
    (lambda e, v: Clip.from_array(np.zeros((9, 2, 2)), RATE), ValueError, r"\(9, 2, 2\)"),
    (lambda e, v: Clip.from_array([1, 2, 3], RATE), TypeError, "int64"),
    (lambda e, v: Clip.from_array([0.5], 100), ValueError, "1,000"),
    (lambda e, v: load("no such file.ogg"), FileNotFoundError, "no such file.ogg"),
    (lambda e, v: Engine(channels=3), ValueError, "1, 2, 6 or 8"),
    (lambda e, v: Engine(sample_rate=-1), ValueError, "22,050"),
    (lambda e, v: Engine(mix=Mix.flat), TypeError, r"Mix.flat\(\)"),
]


@pytest.mark.parametrize(("mistake", "error", "cause"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_is_named_and_the_sound_goes_on(mistake, error, cause):
    engine, samples = unity(), noise(2000, 2)
    voice = engine.play(Clip.from_array(samples, RATE))
    engine.render(1000)
    with pytest.raises(error, match=cause):
        mistake(engine, voice)
    assert np.array_equal(engine.render(1000), samples[1000:])
    assert engine.stats.voices <= 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda mix: setattr(mix, "warp_rate", NAN), "warp_rate"),
        (lambda mix: setattr(mix.buses["ui"], "ratio", 0), "ratio of bus 'ui'"),
        (lambda mix: setattr(mix.buses["ui"], "lookahead", 1), "lookahead"),
        (lambda mix: setattr(mix.buses["ui"], "parent", "limiter"), "only the glue"),
        (lambda mix: mix.buses.pop("ui"), "built-in buses"),
        (lambda mix: mix.buses.update(voice=Strip(parent="speech")), "unknown parent bus"),
        (lambda mix: mix.ducks.append(Duck("speech", "music")), "unknown bus 'speech'"),
    ],
)
def test_a_mistake_in_a_mix_is_named(change, cause):
    mix = Mix.default()
    change(mix)
    with pytest.raises(ValueError, match=cause):
        Engine(mix=mix)


@pytest.mark.parametrize(
    ("dtype", "samples"),
    [("i1", [-128, 64]), ("u1", [0, 192]), ("<i2", [-32768, 16384]), (">i4", [-(2**31), 2**30])],
)
def test_integer_samples_are_scaled(dtype, samples):
    engine = unity(channels=1)
    engine.play(Clip.from_array(np.array(samples, dtype), RATE))
    assert list(engine.render(2)[:, 0]) == [-1, 0.5]


def test_a_closed_engine_ignores_settings_and_refuses_to_play():
    with Engine() as engine:
        voice = engine.play(SOUND)
        engine.render(4800)
    engine.close()
    engine.master_volume = 1
    engine.buses["ui"].pause()
    voice.stop()
    assert (voice.playing, engine.time, engine.stats.voices) == (False, 0.1, 0)
    for call in (lambda: engine.play(SOUND), lambda: engine.render(1), engine.start):
        with pytest.raises(AudioError, match="closed"):
            call()


def test_a_mistyped_name_is_told_from_a_missing_file():
    engine = unity()
    engine.sounds["laser"] = SOUND
    for play in engine.play, engine.music.play:
        with pytest.raises(FileNotFoundError, match=r"no such name.*mean 'laser'.*'lazer'"):
            play("lazer")
