"""Sound goes on unbroken whatever Python does.

A busy machine can keep the server or the audio thread from running. The server then plays zeros,
but loses nothing, and the kernel counts the wait. So every other sample must continue the wave, and
a run of zeros may last no longer than the waits at that time.
"""

import ctypes

import numpy as np
import pytest

from ssaudio.wav import write_wav
from tests.device.listening import PITCH, RATE, fit, sine, start, tone, wait_for_sound, without_gaps
from tests.device.witness import witness

NEAR = RATE // 10


def hold_the_gil(seconds):
    ctypes.PyDLL(None).usleep(round(seconds * 1e6))


def waited_near(notes, first, last):
    frames, waited = np.transpose(notes)
    # While the recorder itself is kept waiting, many notes have one frame.
    before = frames[max(0, np.searchsorted(frames, first - NEAR, "right") - 1)]
    after = min(np.searchsorted(frames, last + NEAR), len(frames) - 1)
    return waited[after] - waited[np.searchsorted(frames, before)]


def own_faults(heard, notes, offset=0):
    """What a busy machine does not explain in a steady tone that was recorded from `offset` on."""
    played = without_gaps(heard)
    wave = fit(played, RATE, PITCH)
    faults = {"broken"} if np.abs(played - wave).max() > 1e-4 * wave.max() else set()
    gaps = offset + np.flatnonzero(np.diff(np.r_[False, heard == 0, False])).reshape(-1, 2)
    return faults | {"late" for a, b in gaps if (b - a) / RATE > waited_near(notes, a, b)}


@pytest.mark.parametrize("streamed", [False, True], ids=["clip", "streamed"])
def test_no_dropout_while_python_holds_the_gil(pulse, tmp_path, streamed):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    with pulse.record() as recording, start() as engine:
        if streamed:
            engine.music.play(tmp_path / "tone.wav")
        else:
            engine.play(tone(), loop=True)
        wait_for_sound(recording)
        with witness(pulse, recording) as notes:
            recording.listen(0.3)
            first = len(recording.samples)
            hold_the_gil(2)
            recording.listen(0.1)
            heard = recording.samples[first:, 0]
    assert len(heard) > RATE
    assert own_faults(heard, notes, first) == set()


def test_a_click_or_a_loss_is_a_fault_however_busy_the_machine():
    wave = sine(2)
    clicked, blanked = wave.copy(), wave.copy()
    clicked[5000] += 0.001
    blanked[5000:5128] = 0
    for heard in (clicked, blanked, np.delete(wave, 5000)):
        assert own_faults(heard, [(0, 0), (2 * RATE, 10)]) == {"broken"}


@pytest.mark.parametrize(
    ("when", "wait", "faults"), [(1, 0.011, set()), (1, 0.005, {"late"}), (0.5, 0.1, {"late"})]
)
def test_a_gap_is_a_fault_unless_the_machine_was_busy_then(when, wait, faults):
    heard = np.insert(sine(2), RATE, np.zeros(RATE // 100))
    notes = [(frame, wait * (frame > when * RATE)) for frame in range(0, 2 * RATE, 1000)]
    assert own_faults(heard, notes) == faults
