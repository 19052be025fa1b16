"""A voice's life: starting, changing, ending, and yielding its place."""

import threading
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssaudio import Clip, Engine
from tests.engine.listening import (
    NO_CLICK,
    RATE,
    as_file,
    click_db,
    hear,
    level_at,
    noise,
    pitch,
    quick,
    sine,
    steady,
    tone,
    unity,
)


def heard_tones(engine, tones):
    out = hear(engine, 0.2)[4800:, 0]
    return {hz for hz in tones if level_at(out, hz) > 1e-4}


def test_gains_multiply_from_the_first_frame():
    engine = unity()
    engine.render(1280)
    engine.buses["air"].gain = 0.5
    engine.render(1280)
    engine.play(steady(1), gain=0.5, position=(8, 0, 0))
    np.testing.assert_allclose(engine.render(100), [[0, 0.5 * 0.25 * 0.5]] * 100, atol=1e-7)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "edges",
    [
        lambda voice: (voice.pause, voice.resume),
        lambda voice: (lambda: voice.seek(0.504), voice.stop),
        lambda voice: (lambda: voice.fade_to(0, 0), lambda: voice.fade_to(1, 0)),
        lambda voice: (lambda: voice.stop_at(0.01), voice.pause),
    ],
)
def test_every_edge_is_ramped_even_at_a_peak(tmp_path, edges, stream):
    engine = unity()
    voice = engine.play(as_file(tmp_path, np.roll(sine(187.5, 2), -64)), stream=stream)
    out = [engine.render(2560)]
    for edge in edges(voice):
        edge()
        out.append(engine.render(2560))
    assert abs(out[1] - out[0]).max() > 0.4
    assert click_db(np.concatenate(out)) < NO_CLICK


def test_a_paused_voice_keeps_its_place():
    engine, samples = unity(), noise(RATE)
    voice = engine.play(Clip.from_array(samples, RATE))
    engine.render(1280)
    voice.pause()
    assert not hear(engine, 1)[512:].any()
    assert (voice.playing, voice.paused) == (True, True)
    place = round(voice.time * RATE)
    voice.resume()
    assert np.array_equal(engine.render(1000)[512:, 0], samples[place + 512 : place + 1000, 0])


def test_of_pause_and_resume_between_two_renders_the_last_wins():
    engine = unity()
    voice = engine.play(steady(1))
    for _ in range(100_000):
        voice.pause()
        voice.resume()
    assert np.all(engine.render(500) == 1)


def test_a_voice_played_paused_starts_unfaded():
    engine = unity()
    voice = engine.play(steady(1), paused=True)
    assert not engine.render(1280).any()
    voice.resume()
    assert np.all(engine.render(500) == 1)


def test_fades_take_the_time_asked():
    engine, ramp = unity(), np.arange(RATE) / RATE
    voice = engine.play(steady(1), loop=True, fade=1)
    np.testing.assert_allclose(hear(engine, 1)[:, 0], np.sin(ramp * np.pi / 2), atol=1e-4)
    voice.fade_to(0.5, 1)
    np.testing.assert_allclose(hear(engine, 1)[:, 0], 1 - ramp / 2, atol=1e-4)
    voice.stop(fade=1)
    np.testing.assert_allclose(hear(engine, 1)[:, 0], np.cos(ramp * np.pi / 2) / 2, atol=1e-4)
    assert not voice.playing


def test_a_fade_can_follow_a_play_before_either_is_rendered():
    engine = unity()
    engine.play(steady(1), gain=0).fade_to(1, 1)
    np.testing.assert_allclose(hear(engine, 1)[:, 0], np.arange(RATE) / RATE, atol=1e-4)


@pytest.mark.parametrize("streamed_music", [False, True])
def test_ramping_the_rate_ends_at_the_new_pitch_with_no_click(tmp_path, streamed_music):
    engine, file = unity(), as_file(tmp_path, sine(1000, 3))
    voice = engine.music.play(file) if streamed_music else engine.play(file)
    out = []
    for rate in np.linspace(1, 0.8, 30):
        voice.rate = rate
        out.append(engine.render(800))
    assert click_db(np.concatenate(out)) < click_db(sine(1000)) + 1
    assert pitch(hear(engine, 0.5)[:, 0]) == pytest.approx(800, abs=0.01)


@pytest.mark.parametrize("file_rate", [48_000, 44_100])
def test_clicks_scheduled_from_an_uneven_loop_are_exactly_6000_frames_apart(file_rate):
    engine, rng, out = unity(), np.random.default_rng(0), []
    click, scheduled = Clip.from_array([1.0], file_rate), 0
    while engine.time < 8.3:
        while scheduled < 64 and 0.1 + scheduled * 0.125 < engine.time + 0.1:
            engine.play(click, at=0.1 + scheduled * 0.125)
            scheduled += 1
        out.append(engine.render(rng.integers(100, 3000)))
    onsets = np.flatnonzero(np.concatenate(out)[:, 0] > 0.5)
    assert list(onsets) == list(range(4800, 4800 + 64 * 6000, 6000))


def test_a_time_that_has_passed_plays_whole_and_at_once():
    engine, samples = unity(), noise(500)
    hear(engine, 1)
    engine.play(Clip.from_array(samples, RATE), at=0.5)
    assert np.array_equal(engine.render(500)[:, :1], samples)


def test_a_pause_puts_off_what_is_scheduled_on_the_bus():
    engine = unity()
    engine.play(steady(), at=0.5)
    engine.buses["game"].pause()
    hear(engine, 1)
    engine.buses["game"].resume()
    assert np.flatnonzero(hear(engine, 1)[:, 0])[0] == RATE // 2


@quick
@given(st.integers(0, 5000), st.floats(0.3, 3), st.floats(0, 1), st.integers(0, 8000))
def test_a_voice_started_on_another_is_locked_to_it(cue, rate, warp, late):
    engine, samples = unity(), noise(3000)[:, 0]
    engine.warp = warp
    timeline = np.tile(samples, 20)
    timeline[:cue] = 0
    options = {"bus": "music", "rate": rate}
    leader = engine.play(Clip.from_array(timeline, RATE), **options)
    engine.render(late)
    opposite = Clip.from_array(-timeline[cue:], RATE)
    engine.play(opposite, after=leader, after_time=cue / RATE, **options)
    engine.render(2000)  # one that joins late fades in
    engine.warp = 1 - warp
    assert abs(engine.render(4000)).max() < 1e-6


def test_on_end_runs_once_from_update_on_the_callers_thread():
    engine, ended = unity(), []

    def on_end(voice):
        ended.append((voice, threading.current_thread()))

    finishing = engine.play(steady(seconds=0.01), on_end=on_end)
    stopped = engine.play(steady(), on_end=on_end)
    never_started = engine.play(steady(), at=9, on_end=on_end)
    stopped.stop()
    never_started.stop()
    hear(engine, 0.1)
    assert ended == []
    engine.update()
    engine.update()
    here = threading.current_thread()
    assert ended == [(stopped, here), (never_started, here), (finishing, here)]


def test_on_end_may_stop_play_and_close():
    engine, done = unity(), []

    def on_end(voice):
        voice.stop()
        engine.play(steady())
        engine.close()
        done.append(voice.playing)

    engine.play(steady(seconds=0.01), on_end=on_end)
    hear(engine, 0.1)
    engine.update()
    assert done == [False]


def test_an_ended_voice_is_harmless_even_when_its_slot_has_a_new_one():
    engine = unity()
    old = engine.play(steady(seconds=0.01))
    engine.render(1280)
    new = engine.play(steady(1))
    old.gain, old.rate, old.position = 0, 2, (9, 9, 9)
    old.pause(), old.seek(0.5), old.stop()
    assert np.all(engine.render(1000) == 1)
    assert (old.playing, new.playing) == (False, True)


def test_a_retriggered_sound_overlaps_its_own_tails():
    engine, shot, levels = unity(), steady(0.05), []
    for _ in range(12):
        engine.play(shot)
        levels.append(hear(engine, 0.1)[2400, 0])
    assert levels == pytest.approx(0.05 * np.minimum(np.arange(1, 13), 10))


def test_past_max_instances_the_oldest_fades():
    engine, shot = unity(), steady(0.1)
    other = engine.play(steady(0.01), max_instances=2)
    voices = [engine.play(shot, max_instances=2) for _ in range(2)]
    before = hear(engine, 0.1)
    voices.append(engine.play(shot, max_instances=2, gain=0.5, fade=0.02))
    after = hear(engine, 0.1)
    assert [voice.playing for voice in [other, *voices]] == [True, False, True, True]
    assert after[-1, 0] == pytest.approx(0.16)
    assert click_db(np.concatenate([before, after])) < NO_CLICK


def test_ranges_and_lists_draw_from_the_seed():
    def draws(seed):
        engine = unity(seed=seed)
        engine.sounds["hit"] = [steady(level, 0.001) for level in (0.25, 0.5, 1)]
        heard = []
        for _ in range(40):
            voice = engine.play("hit", gain=(0.5, 0.9))
            assert 0.5 <= voice.gain <= 0.9
            heard.append((round(engine.render(128)[0, 0] / voice.gain, 3), voice.gain))
        return heard

    picks = [pick for pick, _ in draws(1)]
    assert set(picks) == {0.25, 0.5, 1}
    assert np.all(np.diff(picks))
    assert draws(1) == draws(1) != draws(2)


def test_a_file_is_decoded_once(tmp_path):
    engine, file = unity(), as_file(tmp_path, sine(440))
    engine.play(file)
    file.unlink()
    engine.play(str(file))
    assert level_at(hear(engine, 0.1)[:, 0], 440) == pytest.approx(1)


def test_a_batch_is_heard_together_and_not_before_it_ends():
    engine = unity()
    with engine.batch():
        engine.play(steady(0.25))
        assert not engine.render(128).any()
        engine.play(steady(0.5))
    assert np.all(engine.render(128) == 0.75)


def test_a_voice_keeps_its_clip_alive():
    engine, clip = unity(), steady(1)
    engine.play(clip)
    gone = weakref.ref(clip)
    del clip
    assert gone() is None
    assert np.all(hear(engine, 1) == 1)


def test_one_shots_do_not_pile_up_without_update():
    engine, shot = Engine(), steady(seconds=0.02)
    for _ in range(100):
        ids = [engine.play(shot).id for _ in range(100)]
        engine.render(1280)
    assert (engine.stats.voices, engine.stats.virtual) == (0, 0)
    assert max(id % 65_536 for id in ids) < 100  # the same slots, over and over


def test_one_play_past_the_limit_is_usable_and_the_least_important_yields():
    engine = unity(max_voices=3)
    voices = {
        hz: engine.play(tone(hz, level=0.1), loop=True, gain=gain, priority=priority)
        for hz, gain, priority in [(200, 0.1, 1), (300, 0.5, 0), (400, 1, 0)]
    }
    before = hear(engine, 0.2)
    voices[500] = engine.play(tone(500, level=0.1), loop=True, gain=0.8)
    assert click_db(np.concatenate([before, hear(engine, 0.2)])) < NO_CLICK + 10
    assert heard_tones(engine, voices) == {200, 400, 500}
    assert (engine.stats.voices, engine.stats.virtual, engine.stats.steals) == (4, 1, 1)
    assert voices[300].playing
    assert voices[300].status.virtual


def test_a_virtual_voice_keeps_time_and_fades_back_in_where_it_would_be():
    engine, samples = unity(max_voices=1), noise(RATE)
    engine.play(Clip.from_array(samples, RATE))
    engine.play(steady(1, 0.5), priority=1)
    out = hear(engine, 1)[:, :1]
    assert np.all(out[:24_000] == 1)
    assert np.array_equal(out[26_000:], samples[26_000:])
    assert 0 < np.count_nonzero((out != samples)[24_000:] & (out != 0)[24_000:]) < 500


def test_a_virtual_one_shot_ends_on_time_and_is_never_heard_late():
    engine = unity(max_voices=1)
    engine.play(steady(0.5, 0.2), priority=1)
    short = engine.play(steady(1, 0.1))
    assert hear(engine, 0.5).max() == 0.5
    assert not short.playing


def test_music_is_never_dropped():
    engine = unity(max_voices=2)
    for hz in (200, 300, 400):
        engine.play(tone(hz), bus="music", gain=0.01, priority=-9)
    engine.play(tone(500), priority=9)
    assert heard_tones(engine, (200, 300, 400, 500)) == {200, 300, 400}


def test_paused_and_silent_voices_take_no_place():
    engine = unity(max_voices=1)
    engine.play(tone(200), priority=9).pause()
    engine.play(tone(300), priority=9, position=(500, 0, 0))
    engine.play(tone(400), gain=0.1)
    assert heard_tones(engine, (200, 300, 400)) == {400}


def test_of_10000_voices_the_256_nearest_are_mixed_as_the_listener_moves():
    engine, hum = unity(), steady(0.001)
    places = np.random.default_rng(0).uniform(-200, 200, (10_000, 3)) * [1, 0, 1]
    voices = [engine.play(hum, loop=True, position=place) for place in places]
    for listener in ([0, 0, 0], [150, 0, -150]):
        engine.set_listener(listener)
        hear(engine, 0.1)
        nearest = np.linalg.norm(places - listener, axis=1).argsort()[:256]
        assert {i for i, voice in enumerate(voices) if not voice.status.virtual} == set(nearest)
        assert engine.stats.mixed == 256


def test_a_gain_set_during_a_pause_holds_from_the_first_frame_after_it():
    engine = unity()
    voice = engine.play(steady())
    hear(engine, 0.1)
    engine.buses["game"].pause()
    hear(engine, 0.1)
    voice.gain = 0.1
    engine.buses["game"].resume()
    assert hear(engine, 0.1).max() == pytest.approx(0.05)


@pytest.mark.parametrize("whole_bus", [False, True])
@pytest.mark.parametrize("frames", [1280, 1664])
def test_a_voice_that_resumes_with_no_place_left_is_not_heard(whole_bus, frames):
    engine = unity(max_voices=1)
    voice = engine.play(steady())
    held = engine.buses["game"] if whole_bus else voice
    hear(engine, 0.1)
    held.pause()
    hear(engine, 0.1)
    engine.play(steady(0.01), bus="ui", priority=1)
    engine.render(frames)
    held.resume()
    assert hear(engine, 0.1).max() == pytest.approx(0.01)


def test_a_stopped_voice_gives_up_its_place_under_max_instances():
    engine, sound = unity(), steady()
    engine.play(sound, gain=0.5, max_instances=2)
    replaced = engine.play(sound, max_instances=2)
    hear(engine, 0.1)
    replaced.stop()
    engine.play(sound, gain=0.25, max_instances=2)
    assert hear(engine, 0.1)[-1, 0] == pytest.approx(0.5 * (0.5 + 0.25))


def test_a_fade_out_asked_for_with_the_play_is_heard():
    engine = unity()
    engine.play(steady()).stop(fade=0.4)
    engine.play(steady()).stop()
    engine.play(steady(), at=0.1).stop(fade=0.4)
    quarter_turn = np.minimum(np.arange(RATE // 2) / (0.4 * RATE), 1) * np.pi / 2
    assert hear(engine, 0.5)[:, 0] == pytest.approx(0.5 * np.cos(quarter_turn), abs=1e-3)
    assert engine.stats.voices == 0


def test_a_pause_a_seek_and_a_move_at_once_do_not_click():
    engine = unity()
    voice = engine.play(steady(), position=(-2, 0, 0))
    before = hear(engine, 0.1)
    voice.pause()
    voice.seek(0)
    voice.position = (2, 0, 0)
    assert click_db(np.concatenate([before, hear(engine, 0.1)])) < NO_CLICK
