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


@pytest.fixture(params=["clip", "stream", "bank"])
def track(request, studio):
    path = studio.folder / "a.wav"
    studio.file(path.name, np.full(PASS, 0.25))
    studio.load("[sounds]\ntrack = { files = 'a.wav', tempo = 600 }")
    return {"clip": CLIP, "stream": path, "bank": "track"}[request.param]


def assert_heard(engine, before, *stretches):
    """Each stretch is a level, and the passes that it lasts. Silence follows them."""
    expected = np.concatenate([np.full(passes * PASS, level) for level, passes in stretches])
    heard = np.concatenate([before, engine.render(8 * PASS - len(before))])[:, 0]
    np.testing.assert_allclose(heard, np.r_[expected, np.zeros(8 * PASS)][: 8 * PASS], atol=1e-6)


@pytest.mark.parametrize("queued", [False, True])
@pytest.mark.parametrize("times", [1, 2, 4, None])
@pytest.mark.parametrize("first", [None, 2, 3])
def test_a_track_that_plays_on_counts_from_its_present_pass(engine, track, first, times, queued):
    beats = []
    engine.music.on_beat = beats.append
    engine.music.play(track, times=first)
    before = engine.render(PASS + 1000)
    engine.music.play(track, times=3)  # which the next call takes back
    engine.music.play(track, times=times)
    if queued:
        engine.music.queue(CLIP, gain=2)
    passes = 1 + (times or (7 if not queued else 2 if first else 1))
    assert_heard(engine, before, (0.25, passes), (0.5, queued))
    engine.update()
    assert len(beats) == (passes if track == "track" else 0)


def test_a_count_for_an_endless_track_keeps_its_voice(engine, track):
    voice = engine.music.play(track)
    assert engine.music.play(track, times=3) is voice
    engine.render(2 * PASS + 1000)
    assert engine.music.voice is voice


def test_a_bad_count_for_the_track_that_plays_is_refused(engine):
    engine.music.play(CLIP)
    with pytest.raises(ValueError, match="times must be"):
        engine.music.play(CLIP, times=0)
    assert passes_heard(engine) == 5


@pytest.mark.parametrize("how", ["play", "queue"])
def test_the_queue_waits_for_all_the_passes_of_a_count(engine, track, how):
    getattr(engine.music, how)(track, times=3)
    before = engine.render(1000)
    engine.music.queue(CLIP, gain=2, times=2)
    engine.music.queue(CLIP, gain=3)
    assert_heard(engine, before, (0.25, 3), (0.5, 2), (0.75, 1))


def test_the_queue_waits_for_a_banks_count_in_a_music_track(studio, engine):
    studio.file("a.wav", np.full(PASS, 0.25))
    studio.load("[sounds]\ncounted = { files = 'a.wav', times = 3 }")
    ecs.install(engine)
    engine.music_volume = engine.master_volume = 1
    esper.create_entity(ecs.MusicTrack("counted"))
    esper.process()
    before = engine.render(1000)
    engine.music.queue(CLIP, gain=2)
    assert_heard(engine, before, (0.25, 3), (0.5, 1))
