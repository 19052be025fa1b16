"""Sound goes on unbroken whatever Python does.

A busy machine can keep the server or the audio thread from running. The server then plays zeros,
but loses nothing, and the kernel counts the wait. So every other sample must continue the wave, and
the zeros may last no longer than the wait.
"""

import ctypes
import os
import threading
from pathlib import Path

import numpy as np
import pytest

from ssaudio.wav import write_wav
from tests.device.listening import (
    PITCH,
    RATE,
    fit,
    sine,
    start,
    tone,
    wait_for_sound,
    without_gaps,
)


def hold_the_gil(seconds):
    ctypes.PyDLL(None).usleep(round(seconds * 1e6))


def seconds_kept_waiting(server):
    """How long the server and our C threads have been ready to run, with no core to run on."""
    ours = set(Path("/proc/self/task").iterdir())
    ours -= {Path(f"/proc/self/task/{thread.native_id}") for thread in threading.enumerate()}
    theirs = [
        task for each in server.processes for task in Path(f"/proc/{each.pid}/task").iterdir()
    ]
    queued = sum(int((task / "schedstat").read_text().split()[1]) for task in [*ours, *theirs])
    stolen = int(Path("/proc/stat").read_text().split()[8])  # by the host of a virtual machine
    return queued / 1e9 + stolen / os.sysconf("SC_CLK_TCK")


def own_faults(heard, waited):
    """What is wrong with a recording of a steady tone that a busy machine does not explain."""
    played = without_gaps(heard)
    wave = fit(played, RATE, PITCH)
    is_broken = np.abs(played - wave).max() > 1e-4 * wave.max()
    is_late = (len(heard) - len(played)) / RATE > waited
    return ["broken"] * int(is_broken) + ["late"] * is_late


@pytest.mark.parametrize("streamed", [False, True], ids=["clip", "streamed"])
def test_no_dropout_while_python_holds_the_gil(pulse, tmp_path, streamed):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    with pulse.record() as recording, start() as engine:
        if streamed:
            engine.music.play(tmp_path / "tone.wav")
        else:
            engine.play(tone(), loop=True)
        wait_for_sound(recording)
        waited = -seconds_kept_waiting(pulse)
        recording.listen(0.3)
        first = len(recording.samples)
        hold_the_gil(2)
        recording.listen(0.1)
        heard = recording.samples[first:, 0]
        waited += seconds_kept_waiting(pulse)
    assert len(heard) > RATE
    assert own_faults(heard, waited) == []


def test_a_click_or_a_loss_is_a_fault_however_busy_the_machine():
    wave = sine(2)
    clicked, blanked = wave.copy(), wave.copy()
    clicked[5000] += 0.001
    blanked[5000:5128] = 0
    for heard in (clicked, blanked, np.delete(wave, 5000)):
        assert own_faults(heard, waited=10) == ["broken"]


def test_a_gap_is_a_fault_unless_the_machine_was_busy_for_as_long():
    heard = np.insert(sine(2), 5000, np.zeros(RATE // 100))
    assert own_faults(heard, waited=0.005) == ["late"]
    assert own_faults(heard, waited=0.011) == []
