"""How one track gives way to the next, and what the game is told of the beat."""

import cProfile
import pstats

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from ssaudio import synth
from tests.bank.studio import largest_step
from tests.bank.test_music import BAR, BEAT, CUT, assert_same, steps
from tests.ecs.game import RATE, TICK, silent

A, TAIL, B, FILL, PICKUP = 0.1, 0.01, 0.2, 0.3, 0.04
BANK = """
[sounds]
a = { files = "a.wav", tempo = 240 }
ringing = { files = "ringing.wav", tempo = 240, tail_start = 2, max_instances = 1 }
b = { files = "b.wav", tempo = 240 }
fill = { files = "fill.wav", tempo = 240 }
ringing_fill = { files = "ringing.wav", tail_start = 2 }
upbeat = { files = "upbeat.wav", tempo = 240, first_beat = 0.25, sync = "bar" }
bridged = { files = "b.wav", tempo = 240, sync = "end", transition = { a = "fill" } }
"""


@pytest.fixture(params=["streamed", "preloaded"])
def music(studio, request):
    """Each part of each track is a steady level of its own."""
    studio.file("a.wav", steps((A, 2 * BAR)))
    studio.file("b.wav", steps((B, 2 * BAR)))
    studio.file("fill.wav", steps((FILL, BAR)))
    studio.file("ringing.wav", steps((A, 2 * BAR), (TAIL, BEAT)))
    studio.file("upbeat.wav", steps((PICKUP, BEAT), (B, 2 * BAR)))
    studio.load(BANK, preload=request.param == "preloaded")
    return studio.engine.music


@pytest.mark.parametrize(("loop", "asked", "ends"), [(True, 3, 4), (False, 1, 2)])
@pytest.mark.parametrize("old", ["a", "a.wav"])
def test_sync_end_waits_for_the_end_of_the_pass(studio, engine, music, old, loop, asked, ends):
    music.play(studio.folder / old if "." in old else old, loop=loop)
    before = engine.render(asked * BAR - 777)
    music.play("b", sync="end")
    assert_same([before, engine.render(2 * BAR + 777)], steps((A, ends * BAR), (B, BAR)))


@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.parametrize("how", ["end", "bar", "queue"])
def test_a_tail_rings_on_over_the_next_track(engine, music, how, loop):
    music.play("ringing", loop=loop)
    bars = 4 if loop else 2
    before = engine.render(bars * BAR - BEAT)
    voice = music.queue("b") if how == "queue" else music.play("b", sync=how)
    blocks = [before, engine.render(BEAT + BEAT // 2)]
    assert (music.voice, music.beat) == (voice, approx(0.5, abs=0.02))
    blocks.append(engine.render(BEAT + BEAT // 2))
    second_pass = [(A + TAIL, BEAT), (A, 2 * BAR - BEAT)] if loop else []
    assert_same(blocks, steps((A, 2 * BAR), *second_pass, (B + TAIL, BEAT), (B, BEAT)))


@pytest.mark.parametrize("how", ["play", "queue"])
def test_no_tail_rings_once_the_change_is_called_off_or_stopped(studio, engine, music, how):
    music.play("ringing")
    music.play("b", sync="end")
    music.play("ringing")
    only_its_own = steps((A, 2 * BAR), (A + TAIL, BEAT), (A, BAR - BEAT))
    assert_same([engine.render(3 * BAR)], only_its_own)
    music.queue("b") if how == "queue" else music.play("b", sync="end")
    music.stop()
    assert silent(studio.render(1.5)[CUT:])
    assert engine.stats.voices == 0


def test_a_queued_track_that_is_stopped_takes_its_tail_with_it(engine, music):
    music.play("a")
    voice = music.queue("ringing", loop=True)
    music.queue("b").stop()
    voice.stop()
    assert_same([engine.render(3 * BAR)], steps((A, 2 * BAR), (0, BAR)))


def test_a_transition_plays_between_two_tracks(engine, music):
    music.play("a")
    voice = music.play("bridged")
    blocks = [engine.render(2 * BAR + BEAT)]
    assert music.play("bridged") is voice
    assert music.beat == approx(1, abs=0.02)
    blocks.append(engine.render(2 * BAR - BEAT))
    assert_same(blocks, steps((A, 2 * BAR), (FILL, BAR), (B, BAR)))


def test_a_transition_is_only_for_the_track_that_it_names(engine, music):
    music.play("fill")
    music.play("bridged")
    assert_same([engine.render(2 * BAR)], steps((FILL, BAR), (B, BAR)))


def test_a_transitions_own_tail_rings_on(engine, music):
    music.play("fill")
    music.play("b", sync="end", transition="ringing_fill")
    expected = steps((FILL, BAR), (A, 2 * BAR), (B + TAIL, BEAT), (B, BEAT))
    assert_same([engine.render(len(expected))], expected)


def test_a_transition_is_called_off_paused_and_stopped_with_its_track(studio, engine, music):
    music.play("a")
    music.play("bridged")
    music.play("a")
    assert_same([engine.render(3 * BAR)], steps((A, 3 * BAR)))
    music.play("bridged")
    assert studio.hear(1.1)[0, 0] == approx(FILL)
    music.pause()
    assert silent(studio.hear(1))
    music.resume()
    assert studio.hear()[0, 0] == approx(FILL)
    music.stop()
    assert silent(studio.render(1.5)[CUT:])


def test_a_track_that_cannot_play_leaves_no_transition(studio, engine, music):
    music.play("a")
    with pytest.raises(FileNotFoundError):
        music.play(studio.folder / "none.wav", sync="bar", transition="fill")
    assert_same([engine.render(2 * BAR)], steps((A, 2 * BAR)))


@pytest.mark.parametrize(("asked", "line"), [(BEAT, BAR), (BAR - BEAT, 2 * BAR)])
def test_the_incoming_downbeat_is_on_the_bar(engine, music, asked, line):
    music.play("a")
    before = engine.render(asked)
    music.play("upbeat")
    heard = np.concatenate([before, engine.render(line + BEAT - asked)])
    assert_same([heard[: line + 1]], steps((A, line - BEAT), (A + PICKUP, BEAT), (A + B, 1)))
    assert_same([heard[line + CUT :]], steps((B, BEAT - CUT)))


def test_it_is_on_the_bar_at_other_rates(engine, music):
    music.play("a", rate=0.5)
    music.play("upbeat", rate=2)
    assert np.argmax(engine.render(3 * BAR)[:, 0] > A + (PICKUP + B) / 2) == approx(2 * BAR, abs=1)


@pytest.mark.parametrize("how", ["track", "switch"])
@pytest.mark.parametrize("tempo", [240, 200])
def test_a_cut_does_not_click(studio, engine, how, tempo):
    studio.file("crest.wav", 0.5 * np.cos(2 * np.pi * 20 * np.arange(2 * RATE) / RATE))
    studio.file("rest.wav", np.zeros(2 * RATE))
    cut = f"tempo = {tempo}\nsync = 'bar'\ncrossfade = 0\n"
    studio.load(
        f"[sounds.rest]\nfiles = 'rest.wav'\n{cut}[sounds.s]\nswitch = 'p'\n{cut}"
        "cases = { crest = { files = 'crest.wav' }, rest = { files = 'rest.wav' } }"
    )
    engine.music.play("s")
    studio.render(0.5)
    engine.music.play("rest") if how == "track" else engine.set_parameter("p", "rest")
    heard = studio.render(1)
    assert silent(heard[-BEAT:])
    assert largest_step(heard) < 0.5 / 100  # 40 dB below the step of a bare cut
    if how == "switch":  # and back, into the middle of the sound
        engine.set_parameter("p", "crest")
        heard = studio.render(1.2)
        assert heard.max() > 0.49
        assert largest_step(heard) < 0.5 / 100


def listen(engine, seconds):
    for _ in range(round(seconds * RATE / TICK)):
        engine.render(TICK)
        engine.update()


def test_beats_and_bars_come_once_each_across_a_loop_and_a_change(engine, music):
    beats, bars = [], []
    music.play("a")
    music.on_beat = lambda beat: beats.append((beat, engine.time))
    music.on_bar(bars.append)
    listen(engine, 2.4)
    music.play("upbeat", fade=1)
    listen(engine, 1.2)
    assert [beat for beat, _ in beats] == [*range(8), *range(4), *range(3)]
    assert [time for _, time in beats] == approx(np.arange(15) / 4 + 0.006, abs=0.006)
    assert bars == [0, 1, 0, 0]


def test_beats_skip_with_a_seek_wait_in_a_pause_and_end_before_a_tail(studio, engine, music):
    beats = []
    music.on_beat = beats.append
    music.play("ringing", loop=False)
    listen(engine, 0.3)
    music.seek(1.4)
    music.pause()
    listen(engine, 0.5)
    assert beats == [0, 1]
    music.resume()
    studio.render(2)
    engine.update()
    assert beats == [0, 1, 6, 7]


def test_queueing_takes_no_more_calls_as_the_queue_grows(engine):
    def calls():
        with cProfile.Profile() as profile:
            engine.music.queue(clip)
        return pstats.Stats(profile).total_calls

    clip = synth.click()
    counts = [calls() for _ in range(200)]
    assert counts[-1] == counts[5]


@pytest.mark.parametrize("how", ["track", "switch"])
def test_a_pause_holds_a_banks_crossfade(studio, engine, how):
    studio.file("left.wav", np.full((BAR, 2), [A, 0]))
    studio.file("right.wav", np.full((BAR, 2), [0, A]))
    studio.load(
        "[sounds.right]\nfiles = 'right.wav'\n[sounds.s]\nswitch = 'p'\ncrossfade = 2\n"
        "cases = { left = { files = 'left.wav' }, right = { files = 'right.wav' } }",
        preload=True,
    )
    engine.music.play("s")
    studio.render(0.2)
    engine.music.play("right", fade=2) if how == "track" else engine.set_parameter("p", "right")
    studio.render(0.5)
    engine.music.pause()
    assert silent(studio.render(3)[CUT:])
    engine.music.resume()
    assert studio.render(0.5)[-1] == approx([A * 0.5**0.5] * 2, rel=0.02)


@pytest.mark.parametrize("how", ["queue", "end"])
@pytest.mark.parametrize("loop", [True, False])
@pytest.mark.parametrize("old", ["a", "a.wav", "ringing"])
def test_a_downbeat_is_on_the_end_of_the_track_before(studio, engine, music, old, loop, how):
    music.play(studio.folder / old if "." in old else old, loop=loop)
    before = engine.render(777)
    music.queue("upbeat") if how == "queue" else music.play("upbeat", sync="end")
    tail = TAIL if old == "ringing" else 0
    expected = steps((A, 2 * BAR - BEAT), (A + PICKUP, BEAT), (B + tail, BEAT), (B, BEAT))
    assert_same([before, engine.render(len(expected) - 777)], expected)


def test_a_queued_pickup_follows_a_seek_a_pause_and_a_gap_in_the_queue(engine, music):
    music.play("a")
    engine.render(3 * BAR)
    skipped = music.queue("upbeat")
    music.queue("upbeat")
    skipped.stop()
    music.seek(0.8)
    assert engine.render(BAR)[-1, 0] == approx(A + PICKUP)
    music.pause()
    assert silent(engine.render(BAR)[CUT:])
    music.resume()
    heard = engine.render(BAR)[CUT:, 0]
    assert set(heard.round(3)) == {np.float32(A + PICKUP), np.float32(B)}  # they meet on one frame


def test_a_track_that_loops_on_after_all_does_not_overlap_itself(engine, music):
    music.play("upbeat", loop=False)
    music.play("upbeat")
    expected = steps(*[(PICKUP, BEAT), (B, 2 * BAR)] * 2)
    assert_same([engine.render(len(expected))], expected)
