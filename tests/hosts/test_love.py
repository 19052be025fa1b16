"""Spacewalk, the LÖVE game: packed and shipped with a bundle, flown, and measured."""

import json
import shutil
import zipfile
from typing import NamedTuple

import numpy as np
import pytest
from scipy import signal

from ssaudio import synth
from tests.hosts.building import BINDINGS, HERE, read_floats
from tests.programs import require, run

pytestmark = pytest.mark.proof

GAME = BINDINGS / "love"
RATE, TICK = 48000, 800


class Flight(NamedTuple):
    mono: np.ndarray
    log: list  # of (frame, what happened)

    def at(self, stop):
        """A second and a third at a stop, once the air and the thruster have settled."""
        [arrival] = [frame for frame, what in self.log if what == stop]
        return self.mono[arrival + 120 * TICK : arrival + 200 * TICK]


@pytest.fixture(scope="module")
def shipped(bundle, tmp_path_factory):
    """A player's folder: the game as one file, the bank and the bundle."""
    folder = tmp_path_factory.mktemp("love") / "a gäme"
    folder.mkdir()
    (folder / "ssaudio").symlink_to(bundle)
    shutil.copy(GAME / "sounds.toml", folder)
    renamed = {"main.lua": "game.lua", "conf.lua": "game_conf.lua"}
    with zipfile.ZipFile(folder / "spacewalk.love", "w") as packed:
        for file in GAME.glob("*.lua"):
            packed.write(file, renamed.get(file.name, file.name))
        for file in (HERE / "pilot").iterdir():
            packed.write(file, file.name)
    return folder


def fly(folder, silenced):
    """Flies the pilot's route, for a player who has turned one volume down."""
    settings = folder / ".config/spacewalk/audio.json"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(json.dumps({f"ss_{silenced}_volume": 0}))
    printed = run(require("love"), folder / "spacewalk.love", cwd=folder, env={"HOME": str(folder)})
    log = [line.split("\t") for line in printed.splitlines()]
    mono = read_floats(folder / "heard.raw").mean(axis=1, dtype=float)
    return Flight(mono, [(int(tick) * TICK, what) for tick, what in log])


@pytest.fixture(scope="module")
def music(shipped):
    return fly(shipped, silenced="sfx")


@pytest.fixture(scope="module")
def effects(shipped):
    return fly(shipped, silenced="music")


def mono(clip):
    return clip.samples.mean(axis=1, dtype=float)


def band(samples, low, high):
    return signal.sosfiltfilt(signal.butter(6, (low, high), "band", fs=RATE, output="sos"), samples)


def decibels(samples):
    return 10 * np.log10(np.mean(samples**2) + 1e-30)


def likeness(piece, whole):
    """How like `piece` the likest stretch of `whole` is, from 0 to 1 in any phase; and where."""
    products = np.abs(signal.correlate(whole, signal.hilbert(piece), "valid", "fft"))
    energies = signal.fftconvolve(whole**2, np.ones(len(piece)), "valid").clip(1e-12)
    scores = products / np.sqrt(energies * (piece @ piece))
    return scores.max(), scores.argmax()


def theme(bass=1, drums=0.3):
    """The bank's music, by default as it is in air, twice over."""
    gains = {"pad": 1, "arpeggio": 1, "bass": bass, "drums": drums}
    return np.tile(sum(gains[name] * mono(clip) for name, clip in synth.stems().items()), 2)


def speed_of(heard, track):
    """The speed, in steps of 5%, at which the track is likest what was heard; and how like."""
    low, piece = (signal.resample_poly(x, 1, 24) for x in (track, heard))
    scores = {n / 20: likeness(signal.resample_poly(piece, n, 20), low) for n in range(12, 25)}
    speed = max(scores, key=scores.get)
    return speed, scores[speed][0], 24 * scores[speed][1]


def tilt(samples):
    return decibels(band(samples, 2000, 4000)) - decibels(band(samples, 100, 300))


@pytest.mark.parametrize(
    ("stop", "speed", "cutoff"), [("hangar", 1, 5000), ("puddle", 0.8, 400), ("after", 1, 5000)]
)
def test_the_music_slows_and_dulls_in_the_puddle_alone(music, stop, speed, cutoff):
    """Half of the music goes through a two-pole Butterworth, so the puddle takes 5 dB of highs."""
    heard, track = music.at(stop), theme()
    found, score, place = speed_of(heard, track)
    assert (found, score > 0.8) == (speed, True)
    source = signal.resample_poly(track[place:][: round(speed * len(heard))], 20, int(20 * speed))
    expected = source + signal.lfilter(*signal.butter(2, cutoff, fs=RATE), source)
    assert tilt(heard) == pytest.approx(tilt(expected), abs=1)


def test_a_win_changes_the_track(music):
    heard, bass = music.at("won"), np.tile(mono(synth.stems()["bass"]), 2)
    assert likeness(heard, theme(bass=0, drums=0))[0] > 0.8
    assert likeness(heard, bass)[0] < 0.3 < likeness(music.at("back"), bass)[0]


def test_the_air_goes_in_the_vacuum_and_comes_back(effects, music):
    levels = {s: decibels(effects.at(s)) for s in ("cabin", "hangar", "vacuum", "mines", "back")}
    assert min(levels["cabin"], levels["hangar"], levels["back"]) > -50
    assert levels["vacuum"] < -100
    assert levels["mines"] > -60, "the suit resynthesizes them"
    assert decibels(music.at("vacuum")) > decibels(music.at("hangar")) - 6


def test_each_room_has_its_own_machine_from_the_bank(effects):
    machines = [np.tile(mono(clip), 2) for clip in (synth.reactor(), synth.fuel_rush())]
    cabin, hangar = ([likeness(effects.at(s), m)[0] for m in machines] for s in ("cabin", "hangar"))
    assert cabin[0] > 0.6 > 0.3 > cabin[1]
    assert hangar[1] > 0.6 > 0.3 > hangar[0]


def test_the_cells_chime_up_the_scale_as_they_are_taken(effects):
    chimes = {step: mono(synth.chime(step))[:9600] for step in range(3, 9)}
    heard = []
    for frame in (frame for frame, what in effects.log if what == "cell"):
        after = effects.mono[frame - TICK : frame + 2 * TICK + 9600]
        scores = {step: likeness(chime, after)[0] for step, chime in chimes.items()}
        heard.append(max(scores, key=scores.get))
        assert max(scores.values()) > 0.6
    assert heard == [3, 4, 5, 6, 7, 8]


def test_a_wreck_is_heard_through_the_suit(effects):
    [frame] = [frame for frame, what in effects.log if what == "wreck"]
    blasts = [mono(synth.explosion(variant))[:9600] for variant in (0, 1)]
    assert decibels(effects.mono[frame - RATE : frame - TICK]) < -100
    assert max(likeness(blast, effects.mono[frame:])[0] for blast in blasts) > 0.6


def test_the_subtitles_come_with_the_banks_markers(effects):
    (first, _), (second, text) = [entry for entry in effects.log if entry[1].endswith(".")][:2]
    assert text.startswith("Your suit")
    assert (second - first) / RATE == pytest.approx(1.4, abs=1 / 60)
