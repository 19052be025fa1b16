"""A device or a sound server that is missing, dies, freezes or sleeps."""

import threading
import time
import warnings
from contextlib import ExitStack

import pytest

import ssaudio
from tests.device.listening import (
    PITCH,
    assert_keeps_time,
    device_threads,
    ending,
    game,
    pitch,
    start,
    tone,
    wait_for_sound,
)
from tests.pulse import Sink, wait_until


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


def test_with_no_card_stderr_holds_only_the_warning(no_card):
    status, errors = ending(game("time.sleep(0.2)"))
    assert status == 0
    warning, *source_line = errors.splitlines()
    assert "AudioWarning: no sound device" in warning
    assert len(source_line) <= 1


def test_sound_returns_with_no_backlog_when_the_server_does(server, capfd):
    server.start()
    with start() as engine:
        wait_until(lambda: engine.time > 0.5)
        server.kill()
        died_at = engine.time
        wait_until(lambda: engine.time > died_at + 0.2)
        assert_keeps_time(engine)
        server.start()
        with server.record() as recording:
            wait_until(lambda: server.control("list", "short", "sink-inputs"))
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


def test_no_call_waits_for_a_server_that_is_frozen_from_the_start(pulse):
    """Each would take the 30 s after which the server's library gives up."""
    with pulse.record() as recording, ExitStack() as stack:
        with pulse.frozen():
            with pytest.warns(ssaudio.AudioWarning, match="does not answer"):
                assert ssaudio.devices() == []
            with pytest.raises(ValueError, match="does not answer"):
                start(device="Speakers")
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                engine = stack.enter_context(start())
                engine.play(tone(), loop=True)
                wait_until(lambda: warned and engine.time > 0.5)
            assert "does not answer" in str(warned[0].message)
            engine.suspend()
            engine.resume()
            assert engine.device is None
            assert [thread.name for thread in device_threads()].count("ssaudio survey") == 3
        wait_for_sound(recording)


def test_sounds_do_not_pile_up_on_a_suspended_sink(pulse):
    with pulse.record() as recording, start() as engine:
        wait_until(lambda: engine.time > 0.3)
        pulse.control("suspend-sink", "Speakers", "1")
        wait_until(lambda: engine.device is None)
        for _ in range(5):  # long enough for the device to be opened anew
            assert_keeps_time(engine)
        pulse.control("suspend-sink", "Speakers", "0")
        wait_until(lambda: engine.device == "Speakers")
        recording.listen(0.2)
        assert not recording.samples.any()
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
