"""Streams, loops, the queue and crossfades."""

import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssaudio import Mix, load
from ssaudio.native import ffi, lib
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
    tone,
    unity,
)


@pytest.fixture(params=["streamed", "in memory"], scope="module")
def track(request, tmp_path_factory):
    def make(samples, rate=RATE):
        file = as_file(tmp_path_factory.mktemp("track"), samples, rate)
        return file if request.param == "streamed" else load(file)

    return make


def test_an_intro_leads_into_a_loop_whose_passes_match_sample_for_sample(track):
    engine, samples = unity(), noise(4 * RATE, 2)
    engine.music.play(track(samples), loop_start=1, loop_end=3)
    expected = np.concatenate([samples[:RATE], np.tile(samples[RATE : 3 * RATE], (10, 1))])
    assert np.array_equal(hear(engine, 21), expected)
    assert engine.stats.underruns == 0


@pytest.mark.parametrize("frames", [1, 100, 11_999, 12_000, 12_001])
def test_a_short_track_loops_without_a_gap(track, frames):
    engine, samples = unity(), noise(frames, 2)
    engine.music.play(track(samples))
    assert np.array_equal(hear(engine, 5), np.resize(samples, (5 * RATE, 2)))


@quick
@given(st.integers(1, 9000), st.sampled_from([48_000, 44_100, 96_000]), st.sampled_from([0, 0.7]))
def test_one_sine_split_over_two_queued_files_has_no_join(track, split, file_rate, warp):
    whole, parts, samples = unity(), unity(), sine(997, 0.25, rate=file_rate)
    whole.warp = parts.warp = warp
    whole.music.play(track(samples, file_rate), loop=False)
    parts.music.play(track(samples[:split], file_rate), loop=False)
    parts.music.queue(track(samples[split:], file_rate))
    np.testing.assert_allclose(hear(parts, 0.4), hear(whole, 0.4), atol=2e-4 if warp else 2e-5)
    assert parts.stats.voices == 0


def test_a_queued_track_follows_the_pass_of_a_loop_that_is_playing(track):
    engine, first, second = unity(), noise(10_000, 2), noise(5000, 2, seed=1)
    engine.music.play(track(first))
    out = engine.render(23_000)
    queued = engine.music.queue(track(second), loop=True)
    out = np.concatenate([out, engine.render(17_000)])
    assert np.array_equal(out, np.concatenate([first, first, first, second, second]))
    assert engine.music.voice is queued


def test_the_queue_waits_for_a_paused_track_and_goes_with_stop(track):
    engine = unity()
    engine.music.play(track(sine(300, 0.2)), loop=False)
    engine.music.queue(track(sine(500)))
    engine.music.pause()
    assert not hear(engine, 0.5).any()
    engine.music.stop()
    assert not hear(engine, 0.5).any()
    assert engine.stats.voices == 0


def test_a_crossfade_keeps_its_power(track):
    engine = unity()
    old = engine.music.play(track(np.full((100, 2), [1, 0], "f4")))
    hear(engine, 0.2)
    engine.music.play(track(np.full((100, 2), [0, 1], "f4")), fade=1)
    out = hear(engine, 1)
    np.testing.assert_allclose((out**2).sum(axis=1), 1, atol=1e-4)
    assert out[RATE // 2] == pytest.approx([0.5**0.5] * 2, abs=1e-3)
    assert not old.playing


@pytest.mark.parametrize("before", [0, 0.2])
@pytest.mark.parametrize("how", ["music", "bus", "play again"])
def test_a_pause_holds_a_crossfade(track, how, before):
    engine, new = unity(), track(np.full((100, 2), [0, 1], "f4"))
    old = engine.music.play(track(np.full((100, 2), [1, 0], "f4")))
    hear(engine, 0.2)
    engine.music.play(new, fade=4)
    hear(engine, before)
    paused = engine.buses["music"] if how == "bus" else engine.music
    paused.pause()
    assert not hear(engine, 5)[960:].any()
    engine.music.play(new) if how == "play again" else paused.resume()
    out = hear(engine, 4)[960:]
    angle = np.minimum((before + 0.02 + np.arange(len(out)) / RATE) / 4, 1) * np.pi / 2
    np.testing.assert_allclose(out, np.c_[np.cos(angle), np.sin(angle)], atol=0.006)
    assert not old.playing


@pytest.mark.parametrize("how", ["music", "bus"])
def test_a_stop_ends_a_crossfade_that_is_paused(track, how):
    engine = unity()
    engine.music.play(track(sine(200)))
    hear(engine, 0.2)
    engine.music.play(tone(300), fade=4)
    hear(engine, 0.2)
    paused = engine.buses["music"] if how == "bus" else engine.music
    paused.pause()
    paused.stop(fade=4)
    hear(engine, 0.1)
    assert engine.stats.voices == 0


def test_the_track_that_is_playing_plays_on(track):
    engine, samples = unity(), noise(RATE, 2)
    sound = track(samples)
    voice = engine.music.play(sound)
    engine.render(1000)
    assert engine.music.play(sound, fade=1) is voice
    assert np.array_equal(engine.render(1000), samples[1000:2000])


def test_asking_for_the_same_track_again_can_end_its_loop_and_renew_it(track):
    engine, samples = unity(), noise(10_000, 2)
    sound = track(samples)
    engine.music.play(sound, loop=False)
    engine.music.play(sound, loop=True)
    assert np.array_equal(engine.render(25_000), np.resize(samples, (25_000, 2)))
    engine.music.play(sound, loop=False)
    assert np.array_equal(engine.render(6000), np.pad(samples[5000:], ((0, 1000), (0, 0))))


def test_a_track_that_cannot_be_opened_leaves_the_music_playing(tmp_path):
    engine = unity()
    engine.music.play(tone(440))
    with pytest.raises(FileNotFoundError, match="absent"):
        engine.music.play(tmp_path / "absent.ogg")
    assert level_at(hear(engine, 0.1)[:, 0], 440) == pytest.approx(0.5)


@quick
@given(st.lists(st.lists(st.integers(0, 6 * RATE - 1), min_size=1, max_size=4), max_size=4))
def test_seeks_are_exact_and_time_stays_true(track, bursts):
    engine, samples = unity(), noise(6 * RATE, 2)
    voice = engine.music.play(track(samples))
    for burst in bursts:
        for frame in burst:
            voice.seek(frame / RATE)
            assert voice.time == pytest.approx(frame / RATE)
        out = engine.render(2560)
        now = round(voice.time * RATE)
        assert np.array_equal(out[-1000:], samples.take(range(now - 1000, now), 0, mode="wrap"))
        late = (burst[-1] + 2560 - now) % len(samples)
        assert late == 0 or (len(burst) > 1 and late <= 512)  # a full ring must be emptied first
    assert engine.stats.underruns == 0


def test_a_seek_past_the_end_ends_the_track_and_one_from_near_the_end_saves_it(track):
    engine = unity()
    voice = engine.music.play(track(sine(440, 2)), loop=False)
    hear(engine, 1.9)
    for _ in range(3):
        voice.seek(0)
    hear(engine, 1)
    assert voice.time == pytest.approx(1, abs=512 / RATE + 1e-9)
    voice.seek(99)
    hear(engine, 0.05)
    assert not voice.playing


def test_time_stays_true_across_warp_pauses_and_loops(track):
    mix = Mix.flat()
    mix.master_volume, mix.music_volume, mix.warp_filter_mix = 1, 1, 0
    engine, clock = unity(mix=mix), np.arange(3 * 44_100, dtype="f4") / 44_100 / 4
    voice = engine.music.play(track(clock, 44_100), loop_start=1)
    for step in range(30):
        engine.warp = step % 3 / 2
        voice.pause()
        engine.render(128 * (step % 7))
        voice.resume()
        assert engine.render(128 * 101)[-1, 0] * 4 == pytest.approx(engine.music.time, abs=1e-4)


def test_a_click_track_does_not_drift_in_ten_minutes(track):
    engine, second = unity(channels=1), np.zeros(44_100, "f4")
    second[22_050] = 1
    voice = engine.music.play(track(second, 44_100))
    for _ in range(10):
        last_minute = hear(engine, 60)
    assert last_minute[-RATE:, 0].argmax() == RATE // 2
    assert voice.elapsed == pytest.approx(600, abs=1.5 / 44_100)


def test_a_stream_that_has_ended_lets_go_of_its_file(tmp_path):
    engine = unity()
    engine.music.play(as_file(tmp_path, sine(440, 0.1)), loop=False)
    hear(engine, 0.3)
    assert not engine.launcher.feeder.streams


def test_a_starved_stream_leaves_a_faded_counted_gap_and_then_its_normal_pitch():
    engine, made, samples = unity(), ffi.new("ssa_stream **"), sine(200)
    params = ffi.new("ssa_play_params *", lib.ssa_default_play_params())
    assert lib.ssa_stream_create(RATE, 1, RATE, made) == lib.SSA_OK
    with engine.batch():
        lib.ssa_play_stream(engine.control.engine, made[0], params, ffi.NULL)
    out = []
    for piece in (samples[:4860], samples[4860:]):
        lib.ssa_stream_write(made[0], ffi.from_buffer("float[]", piece), len(piece))
        out.append(hear(engine, 0.4))
    lib.ssa_stream_release(made[0])
    assert not out[0][4860:].any()
    assert engine.stats.underruns == 1
    assert click_db(np.concatenate(out)) < NO_CLICK
    assert pitch(out[1][1000:, 0]) == pytest.approx(200, abs=0.01)


@pytest.mark.parametrize("region", [(2, 1), (0, 9), (9, None), (-1, None), (np.nan, None)])
def test_a_loop_outside_its_track_is_refused(track, region):
    with pytest.raises(ValueError, match=r"loop|time"):
        unity().music.play(track(sine(440, 3)), loop_start=region[0], loop_end=region[1])


def test_a_name_and_bytes_can_be_music(tmp_path):
    file = as_file(tmp_path, sine(440))
    for sound in ("theme", file.read_bytes()):
        engine = unity()
        engine.sounds["theme"] = file
        engine.music.play(sound)
        assert level_at(hear(engine, 0.1)[:, 0], 440) == pytest.approx(0.5)


@pytest.mark.parametrize(
    "leave",
    [
        lambda music: music.play(tone(300), fade=3),
        lambda music: music.stop(fade=3),
        lambda music: music.voice.stop(fade=3),
    ],
)
@pytest.mark.parametrize(
    "silence",
    [
        lambda music: music.stop(),
        lambda music: music.pause(),
        lambda music: music.play(tone(500, level=0)),
    ],
)
def test_stop_pause_and_a_cut_reach_a_track_that_is_still_fading(leave, silence):
    engine = unity()
    engine.music.play(tone(200))
    hear(engine, 0.1)
    leave(engine.music)
    before = hear(engine, 0.5)
    silence(engine.music)
    after = hear(engine, 0.1)
    assert level_at(before[:, 0], 200) > 0.4
    assert not after[960:].any()
    assert click_db(np.concatenate([before, after])) < NO_CLICK


@pytest.mark.parametrize("frames_before", [0, 1000])
def test_the_queue_closes_up_when_tracks_in_its_middle_are_stopped(track, frames_before):
    first, last = noise(9000, 2), noise(5000, 2, seed=1)
    engine = unity()
    engine.music.play(track(first), loop=False)
    middle = [engine.music.queue(tone(200)) for _ in range(2)]
    kept = engine.music.queue(track(last))
    out = [engine.render(frames_before)]
    for voice in middle:
        voice.stop()
    out.append(engine.render(1000))
    for _ in middle:
        engine.play(tone(200), gain=0)  # into their slots
    kept.set_priority(1)
    out.append(engine.render(13_000 - frames_before))
    assert np.array_equal(np.concatenate(out), np.concatenate([first, last]))


def test_a_pause_just_before_a_join_holds_the_queue(track):
    engine = unity()
    engine.music.play(track(noise(1400)), loop=False)
    engine.music.queue(track(sine(200)))
    engine.render(1280)
    engine.music.pause()
    assert not hear(engine, 0.1)[480:].any()
    engine.music.resume()
    assert level_at(hear(engine, 0.2)[4800:, 0], 200) == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("seeks", [1, 2])
def test_a_seek_in_the_last_pass_of_a_loop_neither_clicks_nor_ends_it(track, seeks):
    engine = unity()
    engine.music.play(track(sine(200, 0.5)))
    out = [engine.render(62_460)]
    engine.music.queue(tone(200, level=0))
    for _ in range(seeks - 1):
        engine.music.seek(1.3)
        out.append(engine.render(128))
    engine.music.seek(0.1)
    out.append(hear(engine, 0.3))
    assert click_db(np.concatenate(out)[100:]) < NO_CLICK
    assert level_at(out[-1][4800:, 0], 200) == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(("place", "frames_left"), [(0.25, 60_000), (1.25, 12_000)])
def test_a_planned_stop_keeps_its_place_across_a_seek(track, place, frames_left):
    engine = unity()
    voice = engine.music.play(track(noise(2 * RATE)))
    voice.stop_at(1.5)
    engine.render(38_400)
    voice.seek(place)
    assert np.flatnonzero(hear(engine, 2)[:, 0])[-1] + 1 == frames_left


@pytest.mark.parametrize("warp", [0.11, 0.37, 0.9])
def test_after_a_warp_samples_pass_unchanged_again(track, warp):
    samples = noise(RATE, 2)
    engine = unity()
    engine.music.play(track(samples))
    engine.warp = warp
    engine.render(1280)
    engine.warp = 0
    engine.render(25_600)
    place = round(1280 * (1 - 0.2 * warp)) + 25_600
    assert np.array_equal(engine.render(4800), samples[place : place + 4800])


def test_a_seek_sounds_the_same_however_the_renders_before_it_were_sized(track):
    sound = track(noise(44_100 * 2), 44_100)
    endings = set()
    for sizes in [12_200], [12_100, 100]:
        engine = unity()
        voice = engine.music.play(sound)
        for size in sizes:
            engine.render(size)
        voice.seek(1)
        endings.add(engine.render(1000).tobytes())
    assert len(endings) == 1


def test_asking_for_a_paused_track_resumes_it(track):
    engine, sound = unity(), track(sine(440))
    engine.music.play(sound)
    engine.music.pause()
    engine.music.play(sound)
    assert level_at(hear(engine, 0.1)[:, 0], 440) == pytest.approx(0.5)


@pytest.mark.skipif(sys.platform != "linux", reason="counts descriptors in /proc")
def test_a_long_playlist_keeps_few_files_open_and_plays_whole(tmp_path):
    engine, samples = unity(sample_rate=22_050), noise(4 * 22_050, 2)
    file, descriptors = as_file(tmp_path, samples, 22_050), Path("/proc/self/fd")
    before = len(list(descriptors.iterdir()))
    for _ in range(60):
        engine.music.queue(file)
    assert len(list(descriptors.iterdir())) - before < 40
    assert np.array_equal(hear(engine, 240), np.tile(samples, (60, 1)))
