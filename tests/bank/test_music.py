import esper
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from ssaudio import ecs
from ssaudio.engine.tempo import Tempo
from tests.ecs.game import RATE, silent

BEAT, BAR = RATE // 4, RATE
CUT = 512  # frames: 8 ms, from the next quantum
BANK = """
[sounds.calm]
files = "calm.wav"
tempo = 240
sync = "bar"
[sounds.fight]
layers = [{ files = "half.wav" }, { files = "half.wav" }]
tempo = 240
sync = "bar"
[sounds.boss]
files = "boss.wav"
sync = "bar"
[sounds.hit]
files = "hit.wav"
sync = "beat"
[sounds.ticks]
files = "ticks.wav"
tempo = 240
"""
CALM, FIGHT, BOSS = 0.125, 0.25, 0.375


@pytest.fixture(params=["streamed", "preloaded"])
def music(studio, request):
    """Each track is a steady level of its own, so any one sample says what is playing."""
    for name, value in {"calm": CALM, "half": FIGHT / 2, "boss": BOSS}.items():
        studio.file(f"{name}.wav", np.full(2 * BAR, value))
    pulse = 0.5 * np.hanning(201)
    studio.file("hit.wav", np.c_[0 * pulse, pulse])
    studio.file(
        "ticks.wav", np.tile(np.pad(np.c_[pulse, 0 * pulse], ((0, BEAT - 201), (0, 0))), (4, 1))
    )
    studio.load(BANK, preload=request.param == "preloaded")
    return studio.engine.music


def steps(*parts):
    return np.concatenate([np.full(frames, value) for value, frames in parts])


def assert_same(blocks, expected):
    np.testing.assert_allclose(np.concatenate(blocks)[:, 0], expected, atol=1e-6)


def assert_cut(blocks, before, line, after):
    """The new level joins on the very sample, and the old one is gone a moment later."""
    heard = np.concatenate(blocks)[:, 0]
    assert len(heard) > line + CUT
    np.testing.assert_allclose(heard[:line], before, atol=1e-6)
    np.testing.assert_allclose(heard[line], before + after, atol=1e-6)
    np.testing.assert_allclose(heard[line + CUT :], after, atol=1e-6)


@pytest.mark.parametrize(
    ("asked", "sync", "changes"),
    [(5000, None, BAR), (2 * BAR + 77, None, 3 * BAR), (BAR + 30001, "beat", BAR + 3 * BEAT)],
)
def test_a_change_falls_on_the_very_sample(engine, music, asked, sync, changes):
    music.play("calm")
    before = engine.render(asked)
    music.play("fight", sync=sync)
    assert_cut([before, engine.render(changes - asked + BAR)], CALM, changes, FIGHT)


@pytest.mark.parametrize(("then", "heard"), [("calm", CALM), ("boss", BOSS), ("fight", FIGHT)])
def test_the_game_can_change_its_mind_before_the_bar(engine, music, then, heard):
    music.play("calm")
    blocks = [engine.render(BEAT)]
    music.play("fight")
    blocks.append(engine.render(BEAT))
    music.play(then)
    blocks.append(engine.render(2 * BEAT + 2 * BAR))
    if then == "calm":
        assert_same(blocks, steps((CALM, 3 * BAR)))
    else:
        assert_cut(blocks, CALM, BAR, heard)


def test_pause_and_stop_reach_a_track_that_is_about_to_hand_over(studio, music):
    music.play("calm")
    studio.render(0.3)
    music.play("fight")
    music.pause()
    assert silent(studio.hear(2))
    music.resume()
    assert studio.hear(0.1)[0, 0] == approx(CALM)
    music.stop()
    assert silent(studio.render(2)[BEAT:])


def test_a_music_track_changes_on_the_bar_with_the_banks_crossfade(studio, engine, music):
    studio.load(BANK.replace("[sounds.fight]", "[sounds.fight]\ncrossfade = 0"))
    ecs.install(engine)
    esper.create_entity(track := ecs.MusicTrack("calm"))
    esper.process()
    blocks = [engine.render(BEAT)]
    track.sound = "fight"
    esper.process()
    assert_cut([*blocks, engine.render(BAR)], CALM, BAR, FIGHT)


def test_a_queued_track_follows_all_the_layers(engine, music):
    music.play("fight")
    music.queue("boss")
    assert_same([engine.render(3 * BAR)], steps((FIGHT, 2 * BAR), (BOSS, BAR)))


@pytest.mark.parametrize("how", ["stinger", "play"])
def test_a_stinger_lands_on_the_next_beat(engine, music, how):
    music.play("ticks")
    before = engine.render(BAR + 1234)
    (music.stinger if how == "stinger" else engine.play)("hit")
    assert np.concatenate([before, engine.render(BAR)])[:, 1].argmax() == BAR + BEAT + 100


@pytest.mark.parametrize("how", ["stinger", "play"])
def test_it_is_still_on_the_beat_under_a_changing_warp(engine, music, how):
    engine.buses["music"].set(cutoff=20000)
    music.play("ticks")
    engine.render(BEAT // 2)
    getattr(music, how)("hit", sync="bar", loop=False)
    blocks = []
    for step in range(130):
        engine.warp = min(1, step / 60)
        blocks.append(engine.render(480))
    heard = np.concatenate(blocks)
    hit = heard[:, 1].argmax()
    assert hit > BAR - BEAT // 2 + 4800
    loud = np.flatnonzero(heard[: hit - 500, 0] > 0.9 * heard[hit - 2 * BEAT : hit + 500, 0].max())
    if how == "stinger":
        assert heard[hit - 500 : hit + 500, 0].argmax() - 500 == approx(0, abs=1)
    else:  # the track has given way, one slowed beat after its last tick
        last_tick = loud[-1] - 300 + heard[loud[-1] - 300 : loud[-1] + 300, 0].argmax()
        assert hit - last_tick == approx(BEAT / 0.8, abs=2)


@pytest.mark.parametrize("stream", ["true", "false"])
def test_stems_stay_locked_while_a_parameter_fades_them(studio, engine, stream):
    noise = np.random.default_rng(0).uniform(-0.2, 0.2, 30011)
    studio.file("noise.wav", noise)
    studio.file("inverse.wav", -noise)
    studio.load(
        f"""
        [sounds.theme]
        stream = {stream}
        [[sounds.theme.layers]]
        files = "noise.wav"
        [[sounds.theme.layers]]
        files = "inverse.wav"
        curves = [{{ parameter = "combat", target = "gain", points = [[0, 0], [1, 1]], fade=0.5 }}]
    """,
        preload=True,
    )
    engine.music.play("theme")
    for warp in (0, 0.3, 1, 0.6):
        engine.warp = warp
        engine.set_parameter("combat", 0)
        assert np.abs(studio.hear(0.7)).max() > 0.05
        engine.set_parameter("combat", 1)
        assert np.abs(studio.hear(0.7)).max() < 1e-5  # they cancel only if not a sample apart


def test_a_switch_in_a_track_waits_for_the_bar(studio, engine, music):
    studio.load(
        BANK + "[sounds.score]\nswitch = 'mood'\ntempo = 240\nsync = 'bar'\ncrossfade = 0\n"
        "cases = { calm = 'calm', fight = 'fight', boss = 'boss' }"
    )
    voice, blocks = music.play("score"), []
    for mood in ("boss", "fight"):
        blocks.append(engine.render(BEAT))
        engine.set_parameter("mood", mood)
    blocks.append(engine.render(2 * BEAT + BAR))
    heard = np.concatenate(blocks)[:, 0]
    assert_same([blocks[0], blocks[1], blocks[2][: 2 * BEAT]], steps((CALM, BAR)))
    assert heard[BAR + 1] > CALM
    np.testing.assert_allclose(heard[BAR + CUT :], FIGHT, atol=1e-6)
    assert music.voice is voice


def test_the_beat_is_that_of_the_track_that_is_heard(studio, engine, music):
    assert music.beat is None
    music.play("calm")
    studio.render(1.375)
    assert (music.beat, music.bar) == approx((5.5, 1.375), abs=0.02)
    music.play("fight")
    engine.warp = 1
    studio.render(0.5)
    assert music.beat == approx(5.5 + 2 * 0.8, abs=0.02)
    studio.render(0.5)
    assert music.beat == approx(5.5 + 4 * 0.8 - 8, abs=0.02)


def test_with_no_tempo_to_wait_for_a_change_is_at_once(studio, music):
    music.play("boss")
    studio.render(0.1)
    music.play("calm")
    assert studio.hear()[0, 0] == approx(CALM)


@settings(derandomize=True, max_examples=200)
@given(st.floats(40, 240), st.integers(0, 3), st.integers(1, 8), st.floats(0, 36000))
def test_bar_lines_do_not_drift_from_a_loop_that_is_cut_to_whole_frames(tempo, intro, bars, now):
    bar = 240 / tempo
    start, end = (round(count * bar * RATE) / RATE for count in (intro, intro + bars))
    time = now if now < end else start + (now - start) % (end - start)
    line = now + Tempo(tempo).next_line("bar", time, (start, end))
    in_sound = line if line < end else start + (line - start) % (end - start)
    assert -1 / RATE <= line - now <= bar + 1 / RATE
    assert abs(in_sound - round(in_sound / bar) * bar) <= 1 / RATE


@pytest.mark.parametrize(("given", "gain"), [({}, 1), ({"loop": False}, 0)])
def test_a_queued_track_loops_if_its_bank_says_so(studio, engine, given, gain):
    studio.load("[sounds.intro]\nfiles = '300.wav'\n[sounds.body]\nfiles = '700.wav'\nloop = true")
    engine.music.play("intro", loop=False)
    engine.music.queue("body", **given)
    assert studio.gain(700, after=2.5) == approx(gain, abs=0.01)
