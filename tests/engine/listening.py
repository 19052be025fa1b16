"""Signals to play, and ways to measure what comes out."""

import numpy as np
from hypothesis import settings
from scipy.io import wavfile
from scipy.signal import hilbert

from ssaudio import Clip, Engine, Mix
from ssaudio.engine.engine import INSTRUCTION_SETS
from ssaudio.native import lib

RATE = 48_000
SETS = [name for name, id in INSTRUCTION_SETS.items() if name and lib.ssa_cpu_has(id)]
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def unity_mix(**changes):
    """A mix through which samples pass unchanged."""
    mix = Mix.flat()
    mix.master_volume = mix.sfx_volume = mix.music_volume = 1
    mix.ceiling = False
    for name, value in changes.items():
        setattr(mix, name, value)
    return mix


def unity(**options):
    return Engine(**{"mix": unity_mix(), **options})


def sine(hz, seconds=1.0, level=0.5, rate=RATE):
    return (level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype("f4")


def tone(hz, seconds=1.0, level=0.5, rate=RATE):
    return Clip.from_array(sine(hz, seconds, level, rate), rate)


def steady(level=0.5, seconds=1.0):
    """A constant, so that the output is the gain itself."""
    return Clip.from_array(np.full(round(seconds * RATE), level, "f4"), RATE)


def noise(frames, channels=1, seed=0):
    return np.random.default_rng(seed).uniform(-0.5, 0.5, (frames, channels)).astype("f4")


def as_file(folder, samples, rate=RATE, name="sound.wav"):
    wavfile.write(folder / name, rate, samples)
    return folder / name


def hear(engine, seconds):
    return engine.render(round(seconds * engine.sample_rate))


def db(ratio):
    return 20 * np.log10(np.maximum(ratio, 1e-20))


def rms(samples, axis=None):
    return np.sqrt(np.mean(np.square(samples, dtype=float), axis=axis))


def fit_tone(samples, hz, rate=RATE):
    """The amplitude of the sine of `hz` that fits best, and the RMS of all that is left."""
    angle = 2 * np.pi * hz * np.arange(len(samples)) / rate
    basis = np.stack([np.sin(angle), np.cos(angle)], axis=1)
    weights = np.linalg.lstsq(basis, samples.astype(float), rcond=None)[0]
    return np.hypot(*weights), rms(samples - basis @ weights)


def level_at(samples, hz, rate=RATE):
    return fit_tone(samples, hz, rate)[0]


def pitches(samples, rate=RATE):
    """The frequency of a lone tone at each frame, away from the ends."""
    phase = np.unwrap(np.angle(hilbert(samples * np.hanning(len(samples)))))
    margin = len(samples) // 8
    return np.diff(phase)[margin:-margin] * rate / (2 * np.pi)


def pitch(samples, rate=RATE):
    return pitches(samples, rate).mean()


def butterworth(hz, cutoff, rate=RATE):
    """The complex response of a two-pole Butterworth low-pass under the bilinear transform."""
    s = 1j * np.tan(np.pi * hz / rate) / np.tan(np.pi * cutoff / rate)
    return 1 / (s * s + np.sqrt(2) * s + 1)


def click_db(samples):
    """The sharpest bend in a signal, against its peak. A cut at a sine's peak is about 0 dB, and a
    200 Hz sine's own curve is -63 dB."""
    return db(np.abs(np.diff(samples, 2, axis=0)).max() / np.abs(samples).max())


NO_CLICK = -40
