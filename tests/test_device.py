"""What comes out of a real device, recorded from a private PulseAudio server."""

import ctypes
import gc
import signal
import subprocess
import sys
import textwrap
import threading
import time

import numpy as np
import pytest

import ssaudio
from ssaudio.wav import write_wav
from tests.pulse import Sink, wait_until

RATE = 48000
PITCH = 997  # No buffer holds a whole number of its cycles, so a lost one breaks the wave.


def sine(seconds=1, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * PITCH * np.arange(round(seconds * rate)) / rate)


def tone(seconds=1, rate=RATE):
    return ssaudio.Clip.from_array(sine(seconds, rate), rate)


def start(**options):
    return ssaudio.start(mix=ssaudio.Mix.flat(), **options)


def wait_for_sound(recording):
    wait_until(lambda: recording.listen(0.05).std() > 0.01)


def pitch(samples, rate=RATE):
    return np.abs(np.fft.rfft(samples, rate)).argmax()


def breaks(samples):
    """How many samples do not continue a steady sine at PITCH."""
    predicted = 2 * np.cos(2 * np.pi * PITCH / RATE) * samples[1:-1] - samples[:-2]
    return np.count_nonzero(np.abs(samples[2:] - predicted) > 1e-3 * np.abs(samples).max())


def hold_the_gil(seconds):
    ctypes.PyDLL(None).usleep(round(seconds * 1e6))


def device_threads():
    return [t for t in threading.enumerate() if t.name in ("ssaudio device", "ssaudio watchdog")]


@pytest.fixture(autouse=True)
def no_thread_outlives_its_engine():
    yield
    wait_until(lambda: not device_threads())


@pytest.mark.parametrize("streamed", [False, True], ids=["clip", "streamed"])
def test_no_dropout_while_python_holds_the_gil(pulse, tmp_path, streamed):
    """A busy machine can starve the server itself, so take the best of several tries.

    A mixer that needed the GIL would lose the whole of every one.
    """
    write_wav(tmp_path / "tone.wav", sine(60), RATE)
    with pulse.record() as recording, start() as engine:
        if streamed:
            engine.music.play(tmp_path / "tone.wav")
        else:
            engine.play(tone(), loop=True)
        wait_for_sound(recording)
        threads = device_threads()
        faults = []
        while len(faults) < 15 and 0 not in faults:
            recording.listen(0.3)
            first = len(recording.samples)
            hold_the_gil(2)
            recording.listen(0.3)
            heard = recording.samples[first:, 0]
            assert len(heard) > 2 * RATE
            assert np.mean(heard == 0) < 0.25
            faults.append(breaks(heard))
        assert 0 in faults
        assert device_threads() == threads, "the device was taken for dead"


@pytest.mark.parametrize("channels", [1, 2, 6, 8])
def test_each_channel_reaches_its_own_speaker(pulse, channels):
    """Sounds all round, each at its own pitch, give every speaker a spectrum of its own."""

    def play_all_round(engine):
        for step in range(12):
            samples = 0.1 * np.sin(2 * np.pi * 100 * (step + 3) * np.arange(RATE) / RATE)
            position = (2 * np.sin(step * np.pi / 6), 0, -2 * np.cos(step * np.pi / 6))
            engine.play(ssaudio.Clip.from_array(samples, RATE), loop=True, position=position)

    def levels(samples):
        blocks = samples.reshape(-1, RATE // 100, channels)
        return np.median(np.abs(np.fft.rfft(blocks, axis=1))[:, 3:15], axis=0)

    with ssaudio.Engine(channels=channels, mix=ssaudio.Mix.flat()) as engine:
        play_all_round(engine)
        expected = levels(engine.render(RATE))
    assert len(np.unique(expected.round(1), axis=1).T) == channels

    pulse.start(Speakers=Sink(channels=channels))
    with pulse.record() as recording, start(channels=channels) as engine:
        play_all_round(engine)
        wait_for_sound(recording)
        np.testing.assert_allclose(levels(recording.listen(1)), expected, atol=0.01)


def test_devices_are_listed_and_chosen_by_name_at_their_own_rate(pulse):
    pulse.start(Speakers=Sink(), Headphones=Sink(44100), Phone=Sink(16000, 1))
    assert ssaudio.devices() == [
        ssaudio.Device("Speakers", 48000, 2, True),
        ssaudio.Device("Headphones", 44100, 2, False),
        ssaudio.Device("Phone", 16000, 1, False),
    ]
    with pulse.record("Headphones") as chosen, pulse.record("Speakers") as other:
        with start(device="HEAD") as engine:
            assert engine.sample_rate == 44100
            engine.play(tone(), loop=True)
            wait_for_sound(chosen)
            assert pitch(chosen.listen(0.5)[:, 0], 44100) == pytest.approx(PITCH, abs=3)
        assert not other.samples.any()
    with start(device="Phone") as engine:
        assert engine.sample_rate == 22050
    with pytest.raises(ValueError, match=r"several.*'Headphones', 'Phone'"):
        start(device="phone")
    with pytest.raises(ValueError, match=r"'Radio'.*'Speakers', 'Headphones', 'Phone'"):
        start(device="Radio")


def test_an_engine_at_another_rate_keeps_its_pitch(pulse):
    with pulse.record() as recording, ssaudio.Engine(22050, mix=ssaudio.Mix.flat()) as engine:
        engine.start()
        engine.play(tone(), loop=True)
        wait_for_sound(recording)
        assert pitch(recording.listen(0.5)[:, 0]) == pytest.approx(PITCH, abs=3)


@pytest.mark.parametrize("buffer_ms", [0, -5, 1e9, float("nan")])
def test_a_senseless_buffer_is_refused(no_card, buffer_ms):
    with pytest.raises(ValueError, match="buffer_ms"):
        start(buffer_ms=buffer_ms)


def test_suspend_stops_the_clock_and_resume_plays_on(pulse):
    with pulse.record() as recording, start() as engine:
        engine.play(tone(), loop=True)
        wait_for_sound(recording)
        engine.suspend()
        engine.suspend()
        stopped_at = engine.time
        assert not recording.listen(1.3)[RATE // 2 :].any()
        assert engine.time == stopped_at
        engine.resume()
        engine.resume()
        wait_for_sound(recording)
        assert len(pulse.control("list", "short", "sink-inputs").splitlines()) == 1


def assert_keeps_time(engine):
    began, clock = time.monotonic(), engine.time
    voice = engine.play(tone(1))
    wait_until(lambda: not voice.playing)
    elapsed = time.monotonic() - began
    assert elapsed > 0.8
    assert engine.time - clock == pytest.approx(elapsed, abs=0.3)


def test_with_no_card_time_is_kept_and_a_later_card_is_taken(no_card, capfd):
    assert ssaudio.devices() == []
    with pytest.warns(ssaudio.AudioWarning, match="no sound device") as warned:
        engine = start()
    with engine:
        assert (len(warned), engine.sample_rate) == (1, 48000)
        engine.suspend()
        engine.resume()
        assert_keeps_time(engine)
        assert capfd.readouterr().err == ""
        engine.play(tone(), loop=True)
        no_card.start()
        with no_card.record() as recording:
            wait_for_sound(recording)


def test_sound_returns_with_no_backlog_when_the_server_does(pulse, capfd):
    with start() as engine:
        wait_until(lambda: engine.time > 0.5)
        pulse.kill()
        died_at = engine.time
        wait_until(lambda: engine.time > died_at + 0.2)
        assert_keeps_time(engine)
        pulse.start()
        with pulse.record() as recording:
            wait_until(lambda: pulse.control("list", "short", "sink-inputs"))
            recording.listen(0.3)
            assert not recording.samples.any()
            engine.play(tone(), loop=True)
            wait_for_sound(recording)
            # Two devices that shared the engine would run its clock at double speed.
            began, clock = time.monotonic(), engine.time
            assert pitch(recording.listen(1)[:, 0]) == pytest.approx(PITCH, abs=3)
            assert engine.time - clock < time.monotonic() - began + 0.3
    assert capfd.readouterr().err == ""


def test_a_named_device_is_waited_for(pulse):
    pulse.start(Speakers=Sink(), Headphones=Sink())
    with pulse.record("Speakers") as speakers, start(device="Headphones") as engine:
        engine.play(tone(), loop=True)
        wait_until(lambda: engine.time > 0.5)
        pulse.unplug("Headphones")
        unplugged_at = engine.time
        wait_until(lambda: engine.time > unplugged_at + 0.5)
        pulse.plug_in("Headphones")
        with pulse.record("Headphones") as headphones:
            wait_for_sound(headphones)
        assert not speakers.samples.any()


def test_time_is_kept_while_the_server_is_frozen(pulse):
    with pulse.record() as recording, start() as engine:
        wait_until(lambda: engine.time > 0.5)
        with pulse.frozen():
            frozen_at = engine.time
            wait_until(lambda: engine.time > frozen_at + 0.5)
        engine.play(tone(), loop=True)
        wait_for_sound(recording)


@pytest.mark.parametrize("fault", ["frozen", "killed"])
def test_close_returns_whatever_has_become_of_the_server(pulse, fault):
    engine = start()
    closing = threading.Thread(target=engine.close, daemon=True)
    with pulse.frozen():
        if fault == "killed":
            pulse.kill()
        closing.start()
        closing.join(10)
        assert not closing.is_alive()


def test_a_dropped_engine_gives_up_its_device(pulse):
    with pulse.record() as recording:
        engine = start()
        engine.play(tone(), loop=True)
        wait_for_sound(recording)
        del engine
        gc.collect()
        wait_until(lambda: not pulse.control("list", "short", "sink-inputs"))


def test_threads_may_suspend_resume_and_close_at_once(pulse):
    def toggle(output):
        for _ in range(10):
            output.suspend()
            output.resume()

    for delay in np.linspace(0, 0.05, 8):
        engine = start()
        threads = [threading.Thread(target=toggle, args=[engine]) for _ in range(3)]
        for thread in threads:
            thread.start()
        time.sleep(delay)
        engine.close()
        for thread in threads:
            thread.join()
        wait_until(lambda: not pulse.control("list", "short", "sink-inputs"))


def game(body):
    """A program that starts a tone, says so, and then runs `body`."""
    opening = f"""
        import os, sys, time, numpy, ssaudio
        engine = ssaudio.start(mix=ssaudio.Mix.flat())
        samples = 0.5 * numpy.sin(2 * numpy.pi * {PITCH} * numpy.arange({RATE}) / {RATE})
        engine.play(ssaudio.Clip.from_array(samples, {RATE}), loop=True)
    """
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(opening) + textwrap.dedent(body)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def ending(process):
    """Closes a program's input, and gives its status and stderr."""
    try:
        _, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    return process.returncode, errors


@pytest.mark.parametrize("streaming", [False, True])
def test_exit_in_mid_sound_is_clean(pulse, tmp_path, streaming):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    music = f"engine.music.play({str(tmp_path / 'tone.wav')!r})\n" * streaming
    with pulse.record() as recording, game(music + "sys.stdin.read()") as process:
        wait_for_sound(recording)
        assert ending(process) == (0, "")


def test_with_no_card_stderr_holds_only_the_warning(no_card):
    status, errors = ending(game("time.sleep(0.2)"))
    assert status == 0
    warning, *source_line = errors.splitlines()
    assert "AudioWarning: no sound device" in warning
    assert len(source_line) <= 1


def test_ctrl_c_ends_a_game_as_it_ends_any_program(pulse):
    with game("print(flush=True); time.sleep(60)") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        status, errors = ending(process)
    assert status == -signal.SIGINT
    assert errors.count("Traceback") == 1
    assert errors.endswith("KeyboardInterrupt\n")


def test_a_forked_child_ends_cleanly_and_the_parent_plays_on(pulse):
    body = """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        for calls in [[], [engine.close], [engine.suspend, engine.resume]]:
            if os.fork() == 0:
                for call in calls:
                    call()
                sys.exit(7)
            print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
        sys.stdin.read()
    """
    with pulse.record() as recording, game(body) as process:
        assert [process.stdout.readline() for _ in range(3)] == ["7\n"] * 3
        recording.listen(0.3)
        wait_for_sound(recording)
        assert ending(process) == (0, "")


def test_a_child_forked_in_the_middle_of_a_read_from_disk_can_exit(pulse, tmp_path):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    body = f"""
        import signal, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        engine.music.play({str(tmp_path / "tone.wav")!r})
        read, meeting = ssaudio.media.decoder.Decoder.read, threading.Barrier(2)

        def slow_read(decoder, frames):
            ssaudio.media.decoder.Decoder.read = read
            meeting.wait()
            meeting.wait()
            return read(decoder, frames)

        ssaudio.media.decoder.Decoder.read = slow_read
        meeting.wait()
        if os.fork() == 0:
            signal.alarm(10)
            sys.exit(7)
        meeting.wait()
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert ending(game(body)) == (7, "")


def test_it_plays_beside_pygame_mixer(pulse, monkeypatch):
    pytest.importorskip("pygame")
    monkeypatch.setenv("SDL_AUDIODRIVER", "pulseaudio")
    body = """
        import pygame
        pygame.mixer.init(48000, -16, 1, allowedchanges=0)
        hum = 3000 * numpy.sin(2 * numpy.pi * 300 * numpy.arange(48000) / 48000)
        pygame.mixer.Sound(buffer=hum.astype("int16")).play(loops=-1)
        sys.stdin.readline()
        pygame.mixer.quit()
        sys.stdin.read()
    """

    def sounding(recording):
        spectrum = np.abs(np.fft.rfft(recording.listen(0.1)[:, 0], RATE)) / (0.05 * RATE)
        return {hertz for hertz in (300, PITCH) if spectrum[hertz] > 0.02}

    with pulse.record() as recording, game(body) as process:
        wait_until(lambda: sounding(recording) == {300, PITCH})
        print(file=process.stdin, flush=True)
        wait_until(lambda: sounding(recording) == {PITCH})
        assert ending(process) == (0, "")
