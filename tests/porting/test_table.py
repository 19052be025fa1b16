"""Plays each row of the guide's pygame.mixer table both ways, and compares level and timing."""

import re
from pathlib import Path
from types import SimpleNamespace

import esper
import numpy as np
import pytest
from scipy.io import wavfile
from scipy.ndimage import maximum_filter1d, minimum_filter1d

import ssaudio
from ssaudio import ecs
from tests.porting.sdl import BLOCK, RATE, record, steps_of
from tests.programs import require, run

GUIDE = (Path(__file__).parents[2] / "docs/guide.md").read_text(encoding="utf-8")
TABLE = dict(
    re.findall(r"(?m)^\| `(.*)` \| `(.*)` \|$", GUIDE.split("## From")[1].split("\n## ")[0])
)
LOAD, PLAY, LOOP = (
    'sound = mixer.Sound("hit.wav")',
    "channel = sound.play()",
    "channel = sound.play(loops=-1)",
)
TRACK, TRACK_LOOP = (f'mixer.music.load("theme.flac"); mixer.music.play({n})' for n in ("", -1))
BUSY, MUSIC_BUSY = "channel.get_busy()", "mixer.music.get_busy()"
QUESTIONS = {BUSY, MUSIC_BUSY, "sound.get_length()", "mixer.music.get_pos() / 1000"}

LOUDEST = 8000 / 32768 / 2**0.5

# A number waits for so many blocks. The files last 48 and 96.
SCENES = [
    ["sound.get_length()", PLAY, 40, BUSY, 12, BUSY],
    [PLAY, 16, PLAY, 20, "sound.stop()"],
    ["channel = sound.play(loops=2)", 160],
    [LOOP, 160, "channel.stop()", 4, BUSY],
    ["channel = sound.play(fade_ms=200)"],
    ["channel = sound.play(maxtime=200)"],
    [LOOP, 20, "sound.set_volume(0.5)", 20, "channel.set_volume(0.5)", 20, "sound.stop()", 8, PLAY],
    [LOOP, 20, "channel.set_volume(0.5)", 20, "sound.set_volume(0.5)"],
    [LOOP, 20, "channel.set_volume(1, 0.25)"],
    [LOOP, 8, LOOP, 20, "sound.fadeout(200)"],
    [LOOP, 8, LOOP, 20, "channel.fadeout(200)"],
    [PLAY, 14, "channel.pause()", 20, BUSY, "channel.unpause()"],
    [PLAY, 14, "channel.queue(sound)", 60, BUSY],
    ["sound.play().set_endevent(ENDED)", 40, "ended", 12, "ended"],
    [TRACK, PLAY, 14, "mixer.pause()", 20, "mixer.unpause()"],
    [TRACK, LOOP, 20, "mixer.stop()", 20, PLAY],
    [TRACK, LOOP, 20, "mixer.fadeout(200)"],
    [TRACK, 30, TRACK, 30, "mixer.music.get_pos() / 1000", MUSIC_BUSY, 80, MUSIC_BUSY],
    [TRACK_LOOP, 210, "mixer.music.get_pos() / 1000", "mixer.music.stop()", 4, MUSIC_BUSY],
    [TRACK, 20, "mixer.music.play(2)", 210],
    [TRACK, 20, "mixer.music.play(start=0.3)", 40, "mixer.music.play(fade_ms=200)"],
    [TRACK, 20, 'mixer.music.queue("hit.wav")', 140],
    [TRACK, LOOP, 20, "mixer.music.pause()", 20, MUSIC_BUSY, "mixer.music.unpause()"],
    [TRACK_LOOP, 20, "mixer.music.fadeout(200)"],
    [TRACK, 60, "mixer.music.set_pos(0.3)"],
    [TRACK, LOOP, 20, "mixer.music.set_volume(0.5)"],
]


def script(scene, words):
    lines = []
    for step in [LOAD, *scene, 60]:
        if isinstance(step, int):
            lines.append(f"yield from range({step})")
        elif step == "ended":
            lines.append("results.append(len(event.get(ENDED)))")
        else:
            lines.append(f"results.append({words(step)})" if step in QUESTIONS else words(step))
    return "ENDED = 40000\ndef steps():\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each file is a tone that steps through levels, so that its loudness tells its place."""
    folder = tmp_path_factory.mktemp("sounds")
    for name, cycles, steps in [("hit", 8, [4, 2, 3, 1]), ("theme", 20, [1, 3, 2, 4, 1, 4, 2, 3])]:
        envelope = np.repeat(steps, 12 * BLOCK) * 2000
        mono = envelope * np.sin(2 * np.pi * cycles * np.arange(len(envelope)) / BLOCK)
        wavfile.write(folder / f"{name}.wav", RATE, np.c_[mono, mono * 0.8].astype(np.int16))
    run(require("ffmpeg"), "-i", "theme.wav", "theme.flac", cwd=folder)  # SDL cannot seek a WAV
    return folder


@pytest.fixture(scope="module")
def from_pygame(folder):
    return record([script(scene, str) for scene in SCENES], folder)


def levels(samples):
    return samples.reshape(-1, BLOCK, 2).std(axis=1)


def allowance(scene, blocks):
    """How far the two may be apart at each block, as a share of the loudest."""
    shares, now = np.full(blocks, 0.01), 0
    for step in scene:
        if isinstance(step, int):
            now += step
        elif "fade" in step:  # equal-power against linear: the peak of sin(x * pi / 2) - x
            shares[now : now + 19] += 0.21 + 1 / 19  # and pygame's fade goes in 19 steps
        elif now and "music.play" in step:  # we fade the old track over 5 ms, where pygame clicks
            shares[now] += 0.25
        elif "music.queue" in step:  # pygame leaves a block of silence between the two
            shares[96] = 1
    return shares


def test_every_row_is_played():
    assert {"mixer.init()", LOAD, *(step for scene in SCENES for step in scene)} >= set(TABLE)


@pytest.mark.parametrize("ticks", [True, False], ids=["ticking", "not ticking"])
@pytest.mark.parametrize("number", range(len(SCENES)))
def test_a_row_does_what_pygame_does(folder, from_pygame, monkeypatch, number, ticks):
    monkeypatch.chdir(folder)
    posted = []
    event = SimpleNamespace(Event=int, post=posted.append, get=lambda _: posted)
    exec(TABLE["mixer.init()"], names := {"ecs": ecs, "Mix": ssaudio.Mix})
    names |= {"ssaudio": ssaudio, "event": event}
    steps, results = steps_of(script(SCENES[number], TABLE.get), names)
    blocks = []
    with names["audio"].engine as engine:
        for _ in steps:
            if ticks:
                esper.process()
            elif "ended" in SCENES[number]:
                engine.update()
            blocks.append(engine.render(BLOCK))

    samples, expected = from_pygame[number]
    ours, theirs = levels(np.concatenate(blocks)), levels(samples)
    assert results == pytest.approx(expected, abs=2 * BLOCK / RATE)
    assert theirs.max() > 0.1
    # Within 21 ms, as we glide where pygame steps; and within 0.1 dB.
    for one, other in [(ours, theirs), (theirs, ours)]:
        low, high = (f(other, 5, axis=0) for f in (minimum_filter1d, maximum_filter1d))
        apart = np.maximum(low / 1.012 - one, one - high * 1.012).max(axis=1)
        too_far = np.flatnonzero(apart > LOUDEST * allowance(SCENES[number], len(apart)))
        assert too_far.tolist() == [], SCENES[number]
