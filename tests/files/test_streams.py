"""What a stream holds while it plays, and what it needs of Python and of its file."""

import os
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest

from ssaudio import AudioWarning
from tests.engine.listening import RATE, as_file, hear, noise, unity
from tests.files.making import COMMON, samples_of
from tests.pulse import wait_until
from tests.safety.process import needs_linux, usage

LONG = noise(6 * RATE, 2)  # too large a file to be read into memory


def test_a_thousand_streams_play_under_a_limit_of_256_descriptors(tmp_path):
    resource = pytest.importorskip("resource")
    engine, file = unity(max_voices=1000), as_file(tmp_path, LONG)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        for index in range(1000):
            os.link(file, link := tmp_path / f"{index}.wav")
            engine.play(link, stream=True, gain=1 / 1024, start=1)
        heard = hear(engine, 0.1)
        as_file(tmp_path, LONG[:9], name="the game's own.wav")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    np.testing.assert_allclose(heard[960:], LONG[RATE:][960:4800] * 1000 / 1024, 0, 1e-4)


@needs_linux
@pytest.mark.parametrize("options", [{"position": (999, 0, 0)}, {"priority": -1}])
def test_a_stream_out_of_earshot_has_no_file_open_and_returns_as_a_clip_does(tmp_path, options):
    file, heard = as_file(tmp_path, LONG), []
    for stream in (True, False):
        engine, before = unity(max_voices=1), usage().files
        rival = engine.play(as_file(tmp_path, LONG[:99], name="b.wav"), loop=True)
        voice = engine.play(file, stream=stream, loop=True, **options)
        hear(engine, 8)
        assert usage().files == before
        rival.stop()
        voice.position = None
        heard.append(hear(engine, 5))
        engine.close()
    assert heard[1].std() > 0.2
    assert np.array_equal(*heard)


def test_a_small_file_plays_on_whatever_becomes_of_it(tmp_path):
    engine, file = unity(), as_file(tmp_path, LONG[: 2 * RATE])
    engine.music.play(file)
    file.write_bytes(b"")
    assert np.array_equal(hear(engine, 2), LONG[: 2 * RATE])


@pytest.mark.parametrize("change", ["delete", "replace"])
def test_a_large_file_can_be_deleted_or_replaced_while_it_streams(tmp_path, change):
    engine, file = unity(), as_file(tmp_path, LONG)
    engine.music.play(file)
    hear(engine, 1)
    if change == "delete":
        file.unlink()
    else:
        as_file(tmp_path, -LONG, name="new.wav").replace(file)
    if sys.platform == "win32":  # where it could not have been, had the stream kept it open
        with pytest.warns(AudioWarning, match="changed or removed"):
            assert not hear(engine, 6)[-RATE:].any()
    else:
        assert np.array_equal(hear(engine, 6), np.roll(LONG, -RATE, axis=0))


def test_a_large_file_that_is_written_over_ends_with_a_warning_and_no_noise(tmp_path):
    engine, file = unity(), as_file(tmp_path, np.abs(LONG))
    voice = engine.music.play(file)
    hear(engine, 1)
    as_file(tmp_path, -np.abs(LONG[:-1]))
    with pytest.warns(AudioWarning, match="sound.wav was changed"):
        assert hear(engine, 6).min() == 0
    assert not voice.playing


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_leaves_a_stream_its_place_even_in_a_deleted_file(tmp_path):
    program = """
import ctypes, os, sys, ssaudio
from tests.engine.listening import hear, unity
engine = unity()
engine.music.play(sys.argv[1])
hear(engine, 1)
os.unlink(sys.argv[1])
if os.fork() == 0:
    hear(engine, 2)
    ctypes.CDLL(None).exit(0)
os.wait()
sys.stdout.buffer.write(hear(engine, 5))
"""
    output = subprocess.check_output([sys.executable, "-c", program, as_file(tmp_path, LONG)])
    assert np.array_equal(np.frombuffer(output, np.float32), LONG[RATE:].ravel())


def test_a_warning_that_is_raised_as_an_error_stops_no_other_work(tmp_path):
    engine, broken = unity(), LONG.copy()
    broken[RATE] = np.nan
    with engine, warnings.catch_warnings(action="error"):
        engine.play(as_file(tmp_path, broken, name="broken.wav"), stream=True, gain=0)
        engine.render(128)
        feeder = engine.launcher.feeder
        feeder.start()
        wait_until(lambda: all(stream.has_warned for stream in feeder.streams))
        engine.play(file := as_file(tmp_path, LONG))
        wait_until(lambda: hasattr(engine.sounds.open(file, None), "samples"))
        assert np.array_equal(hear(engine, 6), LONG)


def test_a_change_of_track_and_a_first_play_never_give_up_the_gil(files, monkeypatch):
    """Another thread that wants it would then run, as it is never made to take its turn."""
    monkeypatch.chdir(files["a.ogg"].parent)
    engine, turns, asked = unity(), [], threading.Lock()
    for name in ("a.wav", "a.flac"):  # each library is set up once, which lets go of the GIL
        samples_of(name)

    def take_a_turn():
        with asked:
            turns.append(1)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=take_a_turn)
    sys.setswitchinterval(1000)
    try:
        with asked:
            thread.start()
        for name in 5 * COMMON:
            engine.sounds.forget()
            engine.music.play(name, fade=1)
            engine.play(name).gain = 0.5
        assert not turns
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert turns


def test_soundfile_is_imported_only_when_a_file_needs_it():
    program = (
        "import sys, ssaudio; ssaudio.Engine().render(9); sys.exit('soundfile' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
