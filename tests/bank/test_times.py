"""`times` sets a limit on whatever loops by default."""

import esper
import numpy as np
import pytest

from ssaudio import Clip, ecs
from tests.ecs.game import RATE

PASS = RATE // 10
CLIP = Clip.from_array(np.full(PASS, 0.25, "f4"), RATE)


def passes_heard(engine):
    return np.count_nonzero(np.abs(engine.render(5 * PASS)[:, 0]) > 0.05) / PASS


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize("sound", [CLIP, "plain", "looping", "counted"])
@pytest.mark.parametrize("how", ["play", "track", "queue", "emitter"])
def test_a_sound_plays_as_many_times_as_it_is_told(studio, engine, how, sound, times):
    studio.file("a.wav", np.full(PASS, 0.25))
    studio.load(
        "[sounds]\nplain = { files = 'a.wav' }\nlooping = { files = 'a.wav', loop = true }\n"
        f"counted = {{ files = 'a.wav', times = {times} }}"
    )
    options = {} if sound == "counted" else {"times": times}
    if how == "emitter":
        ecs.install(engine)
        esper.create_entity(ecs.Emitter(sound, **options))
        esper.process()
    else:
        play = {"play": engine.play, "track": engine.music.play, "queue": engine.music.queue}
        play[how](sound, **options)
    assert passes_heard(engine) == pytest.approx(times, abs=0.05)


@pytest.mark.parametrize("options", [{}, {"times": 1}])
def test_a_loop_with_the_default_count_is_endless(engine, options):
    assert engine.play(CLIP, loop=True, **options).loops
    assert passes_heard(engine) == 5
