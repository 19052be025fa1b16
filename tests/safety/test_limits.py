"""Each limit is refused by name, before the memory that passing it would take is asked for."""

import io
import struct
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

import ssaudio
from ssaudio import Clip, Engine, LimitError, synth
from tests.engine.listening import unity
from tests.safety.process import needs_linux, usage

resource = pytest.importorskip("resource")
pytestmark = needs_linux


@contextmanager
def memory_to_spare(mib):
    usual = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (int((usage().mapped_mib + mib) * 2**20), usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)


def silence(frames, rate=48000):
    return Clip.from_array(np.broadcast_to(np.int16(0), frames), rate)


def wav_header(data_bytes, rate=48000):
    form = struct.pack("<IHHIIHH", 16, 1, 1, rate, 2 * rate, 2, 16)
    size = struct.Struct("<I").pack
    return b"RIFF" + size(36 + data_bytes) + b"WAVEfmt " + form + b"data" + size(data_bytes)


def mix_with(buses=0, room=None):
    mix = ssaudio.Mix.default()
    mix.buses |= {f"bus {number}": ssaudio.Strip() for number in range(len(mix.buses), buses)}
    mix.room = room
    return mix


def play(**options):
    with Engine() as engine:
        engine.play(silence(1), **options)


def load_at(rate):
    ssaudio.load(io.BytesIO(wav_header(2, rate) + bytes(2)))


LIMITS = {  # a call, the last value that it takes, and the first that it refuses
    "22,050": (Engine, 22050, 22049),
    "192,000": (Engine, 192000, 192001),
    "1,000": (load_at, 1000, 999),
    "384,000": (load_at, 384000, 384001),
    "1/16": (lambda rate: play(rate=rate), 1 / 16, 0.0624),
    "and 8": (lambda rate: play(rate=rate), 8, 8.001),
    "10 s": (lambda frames: Engine(mix=mix_with(room=silence(frames))), 480_000, 480_001),
    "4,096": (lambda voices: Engine(max_voices=voices), 4096, 4097),
    "64 buses": (lambda buses: Engine(mix=mix_with(buses)), 64, 65),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_can_be_reached_and_not_passed(limit):
    call, last, past = LIMITS[limit]
    with memory_to_spare(200):
        call(last)
    with memory_to_spare(200), pytest.raises(LimitError, match=limit):
        call(past)


@pytest.mark.parametrize("option", ["sample_rate", "max_voices"])
@pytest.mark.parametrize("value", [2**31, 2**32 + 4096, 10**30])
def test_a_vast_engine_is_refused(option, value):
    with memory_to_spare(10), pytest.raises(LimitError, match="limits"):
        Engine(**{option: value})


def test_the_voice_after_65536_is_refused_until_some_end():
    with memory_to_spare(200), Engine() as engine:
        clip = silence(1)
        with engine.batch():
            for _ in range(65536):
                engine.play(clip)
        with pytest.raises(LimitError, match="65,536"):
            engine.play(clip)
        engine.render(128)
        assert engine.play(clip).playing


def test_the_bus_after_64_is_refused_by_a_running_engine():
    with Engine(mix=mix_with(64)) as engine, pytest.raises(LimitError, match="64 buses"):
        engine.buses.add("one more")


def test_an_array_over_1_gib_is_refused():
    with memory_to_spare(10), pytest.raises(LimitError, match="1 GiB"):
        silence(2**28 + 1)


def test_a_file_over_1_gib_is_refused_as_a_clip_and_streams(tmp_path):
    path, data_bytes = tmp_path / "long.wav", 2**31
    with path.open("wb") as file:
        file.write(wav_header(data_bytes))
        file.truncate(file.tell() + data_bytes)  # sparse, so it takes no disk
    load_at(48000)  # which imports its library
    with Engine() as engine, memory_to_spare(10):
        with pytest.raises(LimitError, match="1,024 MiB"):
            engine.play(path, stream=False)
        voice = engine.play(path, start=6 * 3600)
        engine.render(48000)
        assert voice.time == 6 * 3600 + 1


def test_a_stream_reaches_the_end_of_a_file_over_4_gib(tmp_path):
    path, frames = tmp_path / "long.wav", 2**31 + 48000
    sizes = struct.pack("<4sI8xq12x", b"ds64", 28, 2 * frames)
    with path.open("wb") as file:
        file.write(b"RF64\xff\xff\xff\xffWAVE" + sizes + wav_header(0)[12:-4] + b"\xff" * 4)
        file.seek(2 * (frames - 1), io.SEEK_CUR)
        file.write(struct.pack("<h", 16384))
    engine = unity()
    engine.play(path, start=frames / 48000 - 1)
    assert np.flatnonzero(engine.render(50_000)[:, 0]).tolist() == [47_999]


def test_a_small_file_that_claims_to_be_huge_takes_little_memory():
    load_at(48000)  # which imports its library
    with memory_to_spare(10), pytest.warns(ssaudio.AudioWarning, match="claims"):
        assert ssaudio.load(wav_header(10**9) + bytes(1000)).frames == 500


def test_a_bank_over_4_mib_is_refused(tmp_path):
    with (tmp_path / "bank.toml").open("wb") as file:
        file.truncate(2**32)
    with Engine() as engine, memory_to_spare(10), pytest.raises(LimitError, match="4 MiB"):
        engine.load_bank(file.name)


def run_out_of_memory():
    samples = np.zeros(2**26, np.float32)
    with Engine() as engine:
        engine.play(synth.engine_hum(), loop=True)
        engines = []
        with memory_to_spare(10):
            with pytest.raises(MemoryError, match="out of memory"):
                Clip.from_array(samples, 48000)
            with pytest.raises(MemoryError, match="out of memory"):
                engines.extend(Engine() for _ in range(100))
            engines.clear()
            assert engine.render(4800).any()


def test_with_no_memory_left_a_call_fails_and_the_sound_goes_on(pytestconfig):
    """In a new process, whose heap holds nothing that earlier tests have freed."""
    program = f"import {__name__} as tests; tests.run_out_of_memory()"
    subprocess.run([sys.executable, "-c", program], cwd=pytestconfig.rootpath, check=True)
