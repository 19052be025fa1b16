"""Runs each scripted example as a user would, and listens for its story in the WAV."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import wavfile

from ssaudio.wav import write_wav

EXAMPLES = Path(__file__).parents[1] / "examples"
RATE = 48_000
SILENT_DB = -80
HEARD_DB = -50


def run(name, *arguments, folder):
    command = [sys.executable, "-W", "error", EXAMPLES / f"{name}.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


class Take:
    """One offline run: its sound, and the times of the events that it printed."""

    def __init__(self, name, folder, *arguments):
        done = run(name, "--out", "take.wav", *arguments, folder=folder)
        assert (done.returncode, done.stderr) == (0, "")
        self.folder = folder
        self.samples = wavfile.read(folder / "take.wav")[1] / 32768
        self.events = re.findall(r"^ *([\d.]+) s  (.+)$", done.stdout, re.MULTILINE)

    def times(self, event):
        return [float(at) for at, name in self.events if name == event]

    def after(self, event, start, end):
        """The samples from `start` to `end` seconds after the first such event."""
        at = self.times(event)[0]
        return self.samples[round((at + start) * RATE) : round((at + end) * RATE)]


def level_db(samples, low=0, high=RATE):
    hz, power = spectrum(samples)
    return 10 * np.log10(power[(low <= hz) & (hz < high)].sum() + 1e-20)


def spectrum(samples):
    window = np.hanning(len(samples))[:, np.newaxis]
    power = np.abs(np.fft.rfft(samples * window, axis=0)) ** 2
    scale = 2 / len(samples) / np.sum(window**2)
    return np.fft.rfftfreq(len(samples), 1 / RATE), scale * power.mean(axis=1)


def strongest_hz(samples):
    hz, power = spectrum(samples)
    return hz[power.argmax()]


@pytest.fixture(scope="module")
def flight(tmp_path_factory):
    return Take("warp_flight", tmp_path_factory.mktemp("flight"), "--plot", "take.png")


@pytest.fixture(scope="module")
def probed_flight(tmp_path_factory):
    """The flight over steady tones of 1 and 3 kHz, which show what happens to the music."""
    folder = tmp_path_factory.mktemp("probed")
    turn = 2 * np.pi * np.arange(RATE) / RATE
    write_wav(folder / "tones.wav", 0.1 * np.sin(1000 * turn) + 0.03 * np.sin(3000 * turn), RATE)
    return Take("warp_flight", folder, "--music", "tones.wav")


@pytest.fixture(scope="module")
def pipes(tmp_path_factory):
    return Take("fuel_pipes", tmp_path_factory.mktemp("pipes"))


@pytest.fixture(scope="module")
def shift(tmp_path_factory):
    return Take("salvage_shift", tmp_path_factory.mktemp("shift"))


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    return Take("ship_walk", tmp_path_factory.mktemp("walk"), "--plot", "take.png")


def test_the_flight_crosses_three_puddles_as_two(flight):
    assert flight.times("Into a puddle") == pytest.approx([2.5, 11.5], abs=0.05)
    assert flight.times("Out") == pytest.approx([6.5, 15.75], abs=0.05)


def test_the_flight_has_music_until_it_ends_and_draws_its_plot(flight):
    assert all(level_db(flight.after("Cruise", at, at + 1)) > HEARD_DB for at in range(26))
    assert level_db(flight.after("Music ends", 1.7, 2)) < SILENT_DB
    assert (flight.folder / "take.png").read_bytes().startswith(b"\x89PNG")


def test_a_puddle_lowers_and_muffles_the_music(probed_flight):
    clear, warped, clear_again = (
        probed_flight.after(event, 1, 2) for event in ("Cruise", "Into a puddle", "Out")
    )
    pitches = [strongest_hz(part) for part in (clear, warped, clear_again)]
    assert pitches == pytest.approx([1000, 800, 1000], abs=2)
    assert level_db(warped) < level_db(clear) - 4


def test_shots_and_the_reward_sound_over_the_music(probed_flight):
    def beside_the_tones(event):
        return level_db(probed_flight.after(event, 0, 1), 1100, 2900)

    assert beside_the_tones("Out") < HEARD_DB
    assert beside_the_tones("Fire") > HEARD_DB
    assert beside_the_tones("Reward screen") > HEARD_DB


def test_the_reward_screen_dulls_the_music_and_deep_space_makes_it_quieter(probed_flight):
    def treble(event, at):
        return level_db(probed_flight.after(event, at, at + 0.5), 2980, 3020)

    assert treble("Reward screen", 1.4) < treble("Cruise", 1.5) - 3
    assert treble("Into deep space", 0.4) > treble("Reward screen", 1.4) + 3
    assert treble("Into deep space", 4) < treble("Cruise", 1.5) - 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--music", "missing.ogg", "--out", "take.wav"], "missing.ogg"),
        (["--music", "notes.txt", "--out", "take.wav"], "notes.txt"),
        (["--music", "notes.txt", "--out", "notes.txt"], "overwrite"),
        (["--out", "nowhere/take.wav"], "nowhere"),
    ],
)
def test_a_bad_file_stops_the_flight_with_one_line(tmp_path, arguments, cause):
    (tmp_path / "notes.txt").write_text("Not a sound.")
    done = run("warp_flight", *arguments, folder=tmp_path)
    assert done.returncode == 1
    [message] = done.stderr.splitlines()
    assert cause in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Not a sound."]


def test_with_no_sound_card_the_flight_goes_to_a_file_and_says_where(no_card, tmp_path):
    done = run("warp_flight", folder=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    written = tmp_path / "warp_flight.wav"
    assert str(written) in done.stdout
    assert level_db(wavfile.read(written)[1] / 32768) > HEARD_DB


def test_with_a_sound_card_the_flight_plays_live_until_ctrl_c(pulse, tmp_path):
    terminal, its_end = os.openpty()
    command = [sys.executable, EXAMPLES / "warp_flight.py"]
    with (
        pulse.record() as recording,
        subprocess.Popen(command, cwd=tmp_path, stdout=its_end) as demo,
    ):
        os.close(its_end)
        shown = b""
        while b"warp 1.00" not in shown:
            shown += os.read(terminal, 4096)
        heard = recording.listen(0.5)
        demo.send_signal(signal.SIGINT)
    os.close(terminal)
    assert demo.returncode == 130
    assert b"[####" in shown
    assert level_db(heard) > HEARD_DB
    assert not list(tmp_path.iterdir())


def test_venting_silences_both_pipes(pipes):
    rush = pipes.after("Two pipes rush", 1, 3)
    assert level_db(rush) > HEARD_DB
    assert abs(np.corrcoef(rush.T)[0, 1]) < 0.8, "a different pipe is on each side"
    assert level_db(pipes.after("Vent the ship", 0.3, 1)) > HEARD_DB
    assert level_db(pipes.after("Vent the ship", 2.5, 5)) < SILENT_DB


def test_only_touch_tells_a_full_pipe_from_an_empty_one(pipes):
    full = pipes.after("Hold starboard: full", 0.3, 2)
    assert level_db(full) > HEARD_DB
    assert np.corrcoef(full.T)[0, 1] > 0.95, "touch is not panned"
    for empty in ("Hold port: empty", "Hold port: still empty", "Hold starboard: empty"):
        assert level_db(pipes.after(empty, 0, 2)) < SILENT_DB


def test_each_resynthesizer_hears_the_hazards_for_longer(shift):
    def seconds_heard(level):
        tenths = np.split(shift.after(f"Resynthesizer {level}", 0, 5), 50)
        return sum(level_db(tenth) > -60 for tenth in tenths) / 10

    assert not shift.after("Hazards, unheard", 0, 2.5).any()
    # At 18 m/s past hazards that are 4 m apart and 5 m aside, with ranges of 10, 20 and 40 m.
    expected = [(2 * np.sqrt(reach**2 - 5**2) + 4) / 18 for reach in (10, 20, 40)]
    assert [seconds_heard(level) for level in (1, 2, 3)] == pytest.approx(expected, abs=0.4)


def test_the_reactor_throbs_through_the_hull_until_the_cut(shift):
    assert level_db(shift.after("Hold the hull", -0.3, 0)) < SILENT_DB
    held = shift.after("Hold the hull", 1, 3)
    assert level_db(held) > HEARD_DB
    assert strongest_hz(held) == pytest.approx(110, abs=2)
    assert level_db(shift.after("Cut from the reactor", 1, 2)) < SILENT_DB


def test_a_sliced_terminal_comes_to_ring_as_sheet_metal(shift):
    for kg in (40, 20, 10):
        assert level_db(shift.after(f"{kg} kg terminal", 0, 0.1)) > HEARD_DB
        assert level_db(shift.after(f"{kg} kg terminal", 0.7, 0.9)) < -70
    for kg in (5, 2.5):
        ring = shift.after(f"{kg} kg sheet metal", 0.5, 0.9)
        assert level_db(ring) > -55
        # Each collision is detuned by up to 2%, and the spectrum's bins are 1% apart.
        assert strongest_hz(ring) == pytest.approx(220 * (10 / kg) ** (1 / 6), rel=0.025)


def test_the_walk_begins_with_a_pump_in_the_left_ear_and_draws_its_map(walk):
    left, right = np.hsplit(walk.after("A pump to the left", 0.3, 1.5), 2)
    assert level_db(left, 2000) > level_db(right, 2000) + 3
    assert (walk.folder / "take.png").read_bytes().startswith(b"\x89PNG")


def test_each_door_on_the_walk_takes_the_highs_while_it_is_shut(walk):
    for event, is_open, is_shut in [
        ("Shut the door", -1, 1.5),
        ("Open the hangar", 2, 0.2),
        ("Seal the airlock", -0.8, 1.5),
    ]:
        clear, muffled = (walk.after(event, at, at + 0.8) for at in (is_open, is_shut))
        assert level_db(clear, 2000) > level_db(muffled, 2000) + 20
        assert level_db(muffled) > SILENT_DB


def test_the_sparks_are_heard_and_the_clang_rings_on_in_the_hangar(walk):
    assert level_db(walk.after("Sparks above", 0.5, 2), 2000) > HEARD_DB
    before, ring = (walk.after("A clang behind", at, at + 0.3) for at in (-0.3, 0.8))
    assert level_db(ring, 1000, 1100) > level_db(before, 1000, 1100) + 6


def test_the_airlock_is_silent_until_it_fills_again(walk):
    assert level_db(walk.after("Vent it", 2.5, 3.5)) < SILENT_DB
    assert level_db(walk.after("Fill it, and open", 3.5, 4.5)) > HEARD_DB


def test_the_radio_line_has_its_subtitles_and_ducks_the_music(tmp_path):
    take = Take("radio_line", tmp_path)
    first, second = '"Salvage One, this is the tower."', '"You are clear to dock."'
    assert take.times(first) + take.times(second) == pytest.approx([4.15, 5.7], abs=0.04)
    # The radio has nothing as low as the bass.
    before, under, after = (
        level_db(take.after("Music", start, start + 2), high=150) for start in (2, 4.5, 10)
    )
    assert min(before, after) - under > 8
