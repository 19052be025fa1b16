"""What a play of a file decodes, and what it keeps."""

import os

import numpy as np
import pytest

from ssaudio import Clip, DecodeError
from ssaudio.media.stream import Stream
from tests.engine.listening import RATE, as_file, hear, noise, unity

MIB = 1 << 20


def source_of(engine, sound):
    return engine.sounds.open(sound, stream=None)


def test_a_long_file_streams_by_itself_and_is_not_kept(tmp_path):
    engine, samples = unity(), noise(30 * RATE, 2)
    engine.play(file := as_file(tmp_path, samples))
    assert np.array_equal(hear(engine, 30), samples)
    assert isinstance(source_of(engine, file), Stream)
    assert isinstance(engine.sounds.open(file, stream=False), Clip)


def test_a_file_of_some_seconds_streams_once_and_is_a_clip_from_then_on(tmp_path):
    engine, samples = unity(), noise(10 * RATE, 2)
    file = as_file(tmp_path, samples)
    assert isinstance(source_of(engine, file), Stream)
    for _ in range(2):
        engine.play(file)
        assert np.array_equal(hear(engine, 10), samples)
        assert isinstance(source_of(engine, file), Clip)


def test_a_long_file_in_a_bank_streams_by_itself(tmp_path):
    engine, samples = unity(), noise(30 * RATE, 2)
    as_file(tmp_path, samples)
    (tmp_path / "bank.toml").write_text("[sounds.a]\nfiles = 'sound.wav'")
    engine.load_bank(tmp_path / "bank.toml")
    engine.play("a")
    assert np.array_equal(hear(engine, 1), samples[:RATE])
    assert len(engine.launcher.feeder.streams) == 1


@pytest.mark.parametrize("frames", [1000, 30 * RATE])
def test_a_file_that_is_saved_again_plays_its_new_sound(tmp_path, frames):
    engine = unity()
    for seed in range(3):
        voice = engine.play(as_file(tmp_path, samples := noise(frames, 2, seed)))
        assert np.array_equal(engine.render(1024)[:1000], samples[:1000])
        voice.stop()
        engine.render(1024)


def test_two_saves_within_one_tick_of_the_file_systems_clock_are_told_apart(tmp_path, monkeypatch):
    engine, moment = unity(), 1_700_000_000 * 10**9
    monkeypatch.setattr("time.time_ns", lambda: moment)
    for seed in range(2):
        os.utime(file := as_file(tmp_path, samples := noise(99, 2, seed)), ns=(moment, moment))
        assert np.array_equal(engine.sounds.clip(file).samples, samples)
        assert engine.sounds.clip(file) is engine.sounds.clip(file)


def test_a_damaged_file_plays_once_it_is_mended(tmp_path):
    engine, file = unity(), tmp_path / "sound.wav"
    file.write_bytes(b"RIFF")
    for _ in range(2):
        with pytest.raises(DecodeError):
            engine.play(file)
    assert engine.play(as_file(tmp_path, noise(99))).playing


def test_a_long_file_that_has_gone_is_missing(tmp_path):
    engine, file = unity(), as_file(tmp_path, noise(30 * RATE, 2))
    engine.play(file)
    file.unlink()
    with pytest.raises(FileNotFoundError):
        engine.play(file)


def test_bytes_are_decoded_once(tmp_path):
    engine = unity()
    short, long = (as_file(tmp_path, noise(frames)).read_bytes() for frames in (99, MIB))
    assert source_of(engine, short) is source_of(engine, bytearray(short))
    assert engine.sounds.clip(long) is source_of(engine, long)


def test_the_cache_keeps_what_was_last_played_up_to_its_size(tmp_path):
    engine = unity()
    engine.sounds.cache_bytes = round(3.5 * MIB)
    files = [as_file(tmp_path, noise(MIB // 4), name=f"{i}.wav") for i in range(5)]
    clips = {}
    for index in (0, 1, 2, 0, 3, 4):
        clips[index] = engine.sounds.clip(files[index])
    kept = [index for index in (0, 3, 4, 1, 2) if source_of(engine, files[index]) is clips[index]]
    assert kept == [0, 3, 4]


def test_with_no_cache_a_file_still_plays(tmp_path):
    engine, file = unity(), as_file(tmp_path, samples := noise(999, 2))
    first = engine.sounds.clip(file)
    engine.sounds.cache_bytes = 0
    assert engine.sounds.clip(file) is not first
    engine.play(file)
    assert np.array_equal(engine.render(999), samples)
    with pytest.raises(ValueError, match="bytes"):
        engine.sounds.cache_bytes = -1
