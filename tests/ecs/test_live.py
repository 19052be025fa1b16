"""A game as it really runs: `install` opens the device, and the wall keeps time."""

import subprocess
import sys

import esper
import pytest

from ssaudio import ecs, synth
from tests.ecs.game import level
from tests.pulse import wait_until

GAME = """
import select, sys
import esper, numpy as np, pygame, ssaudio
from ssaudio import ecs

def sine(hz):
    return (8192 * np.sin(2 * np.pi * hz * np.arange(48000) / 48000)).astype(np.int16)

pygame.mixer.init(48000, -16, 1, allowedchanges=0)
pygame.mixer.Sound(sine(300)).play(loops=-1)
ecs.install(mix=ssaudio.Mix.flat())
esper.create_entity(ecs.Position(), ecs.Listener(), ecs.WarpState(), ecs.WarpPuddle(1))
esper.create_entity(ecs.MusicTrack(ssaudio.Clip.from_array(sine(1000), 48000)))
while not select.select([sys.stdin], [], [], 1 / 60)[0]:
    esper.process()
"""


def test_a_game_is_heard_warped_beside_pygames_mixer_and_exits_cleanly(pulse, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "pulseaudio")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        pulse.record() as recording,
        subprocess.Popen([sys.executable, "-c", GAME], **pipes) as game,
    ):

        def both_are_heard():
            heard = recording.listen(0.2)
            return level(heard, 300, 0) == pytest.approx(1, rel=0.05) and level(heard, 800) > 0.05

        wait_until(both_are_heard)
        _, errors = game.communicate(timeout=20)
    assert (game.returncode, errors) == (0, b"")


@pytest.mark.usefixtures("pulse")
def test_installing_in_every_scene_keeps_one_engine_and_its_track():
    track, audios, voices = synth.tone(440, 1), [], []
    for scene in ("menu", "level"):
        esper.switch_world(scene)
        audios.append(ecs.install(app="scenes"))
        esper.create_entity(ecs.MusicTrack(track))
        esper.process()
        voices.append(audios[-1].engine.music.voice)
    assert audios[0].engine is audios[1].engine
    assert voices[0] is voices[1]
    audios[1].close()
    assert not ecs.install(app="scenes").engine.closed
