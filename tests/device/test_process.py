"""A device among threads, signals, forks and other libraries."""

import gc
import signal
import threading
import time

import numpy as np
import pytest

from ssaudio.wav import write_wav
from tests.device.listening import PITCH, RATE, ending, game, sine, start, tone, wait_for_sound
from tests.pulse import wait_until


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


@pytest.mark.parametrize("streaming", [False, True])
def test_exit_in_mid_sound_is_clean(pulse, tmp_path, streaming):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    music = f"engine.music.play({str(tmp_path / 'tone.wav')!r})\n" * streaming
    with pulse.record() as recording, game(music + "sys.stdin.read()") as process:
        wait_for_sound(recording)
        assert ending(process) == (0, "")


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


def test_a_child_forked_while_streams_are_being_filled_can_exit(pulse, tmp_path):
    write_wav(tmp_path / "tone.wav", sine(20), RATE)
    body = f"""
        import signal, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        for _ in range(5):
            for _ in range(40):
                engine.play({str(tmp_path / "tone.wav")!r}, stream=True, gain=0.01, rate=8)
            time.sleep(0.02)
            if os.fork() == 0:
                signal.alarm(10)
                sys.exit(7)
            assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
    """
    assert ending(game(body)) == (0, "")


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


def test_a_forked_child_is_told_why_it_has_no_device(pulse):
    body = """
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        if os.fork() == 0:
            assert ssaudio.devices() == []
            with ssaudio.start() as own:
                while own.time < 0.2:
                    time.sleep(0.01)
            sys.exit(7)
        sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    status, errors = ending(game(body))
    assert (status, errors.count('"spawn" method')) == (7, 2)
