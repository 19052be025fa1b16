"""A loop's tail rings over its next pass. The reference is the file, laid over itself."""

import esper
import numpy as np
import pytest

from ssaudio import ecs
from tests.bank.studio import flat_engine, largest_step
from tests.ecs.game import RATE, silent

INTRO, PASS = 1201, 9601  # frames
END = INTRO + PASS
LOOP = f"loop_start = {INTRO / RATE}, tail_start = {END / RATE}"


def noise(frames, seed=0):
    return np.random.default_rng(seed).uniform(-0.1, 0.1, (frames, 2)).astype("f4")


def laid_over(samples, passes, frames):
    """What is heard of the passes with these numbers."""
    out = np.zeros((frames + (max(passes) + 1) * PASS + len(samples), 2))
    for n in passes:
        first = INTRO if n else 0
        out[n * PASS + first : n * PASS + len(samples)] += samples[first:]
    return out[:frames]


@pytest.fixture(params=["streamed", "preloaded"])
def load(studio, request):
    def load(samples, text=""):
        studio.file("s.wav", samples)
        stream = request.param == "streamed"
        text = text or "s = { files = 's.wav', OPTIONS }"
        options = f"{LOOP}, stream = {str(stream).lower()}"
        studio.load("[sounds]\n" + text.replace("OPTIONS", options), preload=not stream)
        return samples

    return load


@pytest.mark.parametrize("tail", [0, 1, 3000, PASS, 25_000])
@pytest.mark.parametrize("times", [None, 1, 3])
def test_each_pass_rings_over_the_next(engine, load, tail, times):
    samples = load(noise(END + tail))
    voice = engine.music.play("s", times=times)
    expected = laid_over(samples, range(times or 30), 25 * PASS)
    np.testing.assert_allclose(engine.render(len(expected)), expected, atol=1e-6)
    assert voice.playing == (times is None)


def test_a_counted_loop_ends_with_its_last_tail(engine, load):
    load(noise(END + 3000))
    voice = engine.music.play("s", times=2)
    engine.render(END + PASS + 3000 + 512)
    assert not voice.playing


@pytest.mark.parametrize("place", [2000, END + 500, END + 4 * PASS + 5000])
def test_a_seek_finds_the_tail_that_belongs_there(engine, load, place):
    samples = load(noise(END + 3000))
    engine.music.play("s")
    engine.render(128 * 170)
    engine.music.seek(place / RATE)
    expected = laid_over(samples, range(10), place + 3 * PASS)[place:]
    np.testing.assert_allclose(engine.render(3 * PASS)[2000:], expected[2000:], atol=1e-6)


def test_it_stays_in_step_as_warp_and_rate_move(studio, engine, load):
    samples = load(noise(END + 3000))
    studio.file("whole.wav", laid_over(samples, range(12), 12 * PASS))
    heard = []
    with flat_engine() as other:
        for each, sound in ((engine, "s"), (other, studio.folder / "whole.wav")):
            voice, blocks = each.music.play(sound, rate=0.9), []
            for step in range(20):
                each.warp, voice.rate = step % 3 / 2, 0.9 + step / 50
                blocks.append(each.render(4000))
            heard.append(np.concatenate(blocks))
    np.testing.assert_allclose(*heard, atol=1e-4)


@pytest.mark.parametrize("how", ["track", "emitter"])
def test_a_file_that_still_rings_at_its_tail_does_not_click(studio, engine, load, how):
    rise = np.r_[np.zeros(INTRO), np.linspace(0, 0.5, PASS), np.linspace(0.5, 0, 3000)]
    load(rise, "s = { files = 's.wav', fade = 0.05, OPTIONS }")
    if how == "track":
        engine.music.play("s")
    else:
        ecs.install(engine)
        esper.create_entity(ecs.Emitter("s"))
        esper.process()
    heard = studio.render(1)
    assert heard.max() > 0.49
    assert largest_step(heard) < 0.5 / 1000


@pytest.mark.parametrize("tail", [3000, 25_000])
@pytest.mark.parametrize("passes", [1, 2, 4])
@pytest.mark.parametrize("how", ["queue", "end", "switch"])
def test_each_pass_rings_once_over_what_follows(studio, engine, load, how, passes, tail):
    studio.file("next.wav", following := noise(END + tail - 1000, seed=1))
    samples = load(
        noise(END + tail),
        "rest = { synth = 'click', gain = 0 }\ns = { switch = 'p', sync = 'end', crossfade = 0, "
        "cases = { a = { files = 's.wav', OPTIONS }, b = { files = 'next.wav', OPTIONS } } }",
    )
    engine.music.play("s", sync="now")
    before = engine.render((passes - 1) * PASS + 3000)
    expected = laid_over(samples, range(passes), 8 * PASS)
    if how == "switch":
        engine.set_parameter("p", "b")
        expected += laid_over(following, range(passes, 9), 8 * PASS)
    else:
        engine.music.queue("rest") if how == "queue" else engine.music.play("rest", sync="end")
    heard = np.concatenate([before, engine.render(8 * PASS - len(before))])
    np.testing.assert_allclose(heard, expected, atol=1e-6)


@pytest.mark.parametrize("tail", [3000, 25_000])
@pytest.mark.parametrize("passes", [1, 3])
@pytest.mark.parametrize("how", ["end_loop", "stop_at", "times", "count and queue"])
def test_a_voice_that_ends_with_a_pass_lets_its_tail_ring(engine, load, how, passes, tail):
    samples = load(
        noise(END + tail), "s = { files = 's.wav', OPTIONS }\nrest = { synth = 'click' }"
    )
    voice = engine.music.play("s", times=passes if how == "count and queue" else None)
    before = engine.render((passes - 1) * PASS + 3000)
    if how == "end_loop":
        voice.end_loop()
    elif how == "stop_at":
        voice.stop_at((INTRO + passes * PASS) / RATE)
    elif how == "times":
        engine.music.play("s", times=1)
    else:
        following = engine.music.queue("rest", gain=0, loop=True)
    heard = [before, engine.render(INTRO + passes * PASS + 1000 - len(before))]
    assert voice.playing
    if how == "count and queue":
        assert engine.music.voice is following
        assert following.elapsed == pytest.approx(1000 / RATE, abs=128 / RATE)
    heard = np.concatenate([*heard, engine.render(tail)])
    np.testing.assert_allclose(heard, laid_over(samples, range(passes), len(heard)), atol=1e-6)
    assert not voice.playing


@pytest.mark.parametrize("rate", [1, 0.77, 1.5])
def test_the_last_tail_is_still_the_voices(studio, engine, load, rate):
    """It has the voice's place, gain and pauses, and the loop cannot come back in it."""
    samples = load(noise(END + 9000))
    studio.file("whole.wav", laid_over(samples, range(2), END + PASS + 9000))
    heard = []
    with flat_engine() as other:
        for each, sound in ((engine, "s"), (other, studio.folder / "whole.wav")):
            voice = each.play(sound, loop=sound == "s", rate=rate, position=(3, 0, 0))
            blocks = [each.render(round((END + 1000) / rate))]
            voice.end_loop()
            blocks.append(each.render(round(PASS / rate)))
            voice.position, voice.gain = (-3, 0, 0), 0.5
            voice.stop_at((END + PASS + 7000) / RATE)
            for step in (voice.pause, voice.resume):
                blocks.append(each.render(1000))
                step()
            heard.append(np.concatenate([*blocks, each.render(2 * PASS)]))
    np.testing.assert_allclose(*heard, atol=1e-4)


def test_a_stop_in_the_middle_of_a_pass_cuts_the_tail_too(engine, load):
    samples = load(noise(END + 3000))
    engine.music.play("s").stop_at((END + 1000) / RATE)
    heard = engine.render(2 * END)
    np.testing.assert_allclose(
        heard[: END + 1000], laid_over(samples, [0, 1], END + 1000), atol=1e-6
    )
    assert silent(heard[END + 1000 :])


def test_the_queue_follows_a_seek_and_the_beats_end_with_the_music(engine, load):
    text = "s = { files = 's.wav', tempo = 900, OPTIONS }\nrest = { synth = 'click' }"
    samples, beats = load(noise(END + 9000), text), []
    engine.music.play("s")
    engine.render(128 * 200)
    following = engine.music.queue("rest", gain=0, loop=True)
    engine.music.seek(4000 / RATE)
    engine.music.on_beat = beats.append
    heard = engine.render(END + 4000)
    engine.update()
    np.testing.assert_allclose(heard[2000:], samples[6000 : END + 8000], atol=1e-6)
    assert following.elapsed == pytest.approx(8000 / RATE, abs=128 / RATE)
    assert beats == [2, 3]


def test_a_track_that_is_queued_during_the_last_tail_does_not_bring_it_back(engine, load):
    samples = load(
        noise(END + 6000), "s = { files = 's.wav', OPTIONS }\nrest = { synth = 'click' }"
    )
    engine.music.play("s", times=2)
    before = engine.render(END + PASS + 1000)
    engine.music.queue("rest", gain=0)
    heard = np.concatenate([before, engine.render(3 * PASS)])
    np.testing.assert_allclose(heard, laid_over(samples, range(2), len(heard)), atol=1e-6)


@pytest.mark.parametrize("times", [1, 2, 3])
def test_a_track_that_is_played_again_during_its_last_tail_gets_all_its_passes(engine, load, times):
    samples = load(noise(END + 6000))
    engine.music.play("s", times=2)
    engine.render(10 * 128 + (END + PASS) // 128 * 128)
    engine.music.play("s", times=times, fade=0)
    heard = engine.render(5 * PASS)
    expected = laid_over(samples, range(times), len(heard))
    np.testing.assert_allclose(heard[1000:], expected[1000:], atol=1e-6)  # the old tail has faded


def test_a_curve_reaches_the_tail_and_a_marker_comes_once_a_pass(studio, engine, load):
    curve = "curves = [{ parameter = 'p', target = 'gain', points = [[0, 1], [1, 0]] }]"
    marker = "markers = [{ time = 0.1, text = 'm' }]"
    load(noise(END + 3000), f"s = {{ files = 's.wav', {curve}, {marker}, OPTIONS }}")
    markers = []
    engine.music.play("s", on_marker=lambda _, marker: markers.append(marker))
    engine.set_parameter("p", 1)
    assert silent(engine.render(4 * PASS)[PASS:])
    engine.update()
    assert len(markers) == 4
