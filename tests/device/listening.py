"""What the tests of devices play, and how they measure it."""

import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import pytest

import ssaudio
from tests.pulse import wait_until

RATE = 48000
PITCH = 997  # No buffer holds a whole number of its cycles, so a lost one breaks the wave.


def sine(seconds=1, rate=RATE, hertz=PITCH):
    """No sample of it is zero, so that none can be taken for a gap."""
    return 0.5 * np.sin(2 * np.pi * hertz * (np.arange(round(seconds * rate)) + 0.5) / rate)


def tone(seconds=1, rate=RATE, hertz=PITCH):
    return ssaudio.Clip.from_array(sine(seconds, rate, hertz), rate)


def start(**options):
    return ssaudio.start(mix=ssaudio.Mix.flat(), **options)


def wait_for_sound(recording):
    wait_until(lambda: recording.listen(0.05).std() > 0.01)


def pitch(samples, rate=RATE):
    return np.abs(np.fft.rfft(samples, rate)).argmax()


def fit(samples, rate, hertz):
    """The steady sine at that pitch that is nearest to the samples."""
    angles = 2 * np.pi * hertz * np.arange(len(samples)) / rate
    waves = np.c_[np.sin(angles), np.cos(angles)]
    return waves @ np.linalg.lstsq(waves, samples, rcond=None)[0]


def purity(samples, rate, hertz):
    """The dB by which a sine stands over all else."""
    wave = fit(samples, rate, hertz)
    return 20 * np.log10(wave.std() / (samples - wave).std())


def without_gaps(samples):
    """A server that is kept waiting plays zeros, and then goes on from where it was."""
    return samples[samples != 0]


def device_threads():
    names = ("ssaudio device", "ssaudio watchdog", "ssaudio survey")
    return [thread for thread in threading.enumerate() if thread.name in names]


def assert_keeps_time(engine):
    began, clock = time.monotonic(), engine.time
    voice = engine.play(tone(1))
    wait_until(lambda: not voice.playing)
    elapsed = time.monotonic() - began
    assert elapsed > 0.8
    assert engine.time - clock == pytest.approx(elapsed, abs=0.3)


def game(body):
    """A program that starts a tone, says so, and then runs `body`."""
    opening = f"""
        import os, sys, time, numpy, ssaudio
        engine = ssaudio.start(mix=ssaudio.Mix.flat())
        samples = 0.5 * numpy.sin(2 * numpy.pi * {PITCH} * numpy.arange({RATE}) / {RATE})
        engine.play(ssaudio.Clip.from_array(samples, {RATE}), loop=True)
    """
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(opening) + textwrap.dedent(body)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def ending(process):
    """Closes a program's input, and gives its status and stderr."""
    try:
        _, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    return process.returncode, errors
