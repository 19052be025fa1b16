"""Which device plays, and under what names."""

import sys

import pytest

import ssaudio
from ssaudio import ecs
from tests.device.listening import PITCH, pitch, start, tone, wait_for_sound
from tests.pulse import Sink, wait_until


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
        assert engine.sample_rate == 48000
    with pytest.raises(ValueError, match=r"several.*'Headphones', 'Phone'"):
        start(device="phone")
    with pytest.raises(ValueError, match=r"'Radio'.*'Speakers', 'Headphones', 'Phone'"):
        start(device="Radio")


def test_twins_have_names_of_their_own_and_neither_stands_in_for_the_other(server):
    server.start(b=Sink(description="USB"), a=Sink(description="USB"))
    assert {d.name: d.is_default for d in ssaudio.devices()} == {"USB": False, "USB (2)": True}
    with start(device="USB (2)"):
        wait_until(lambda: server.playing_on() == ["b"])
    with start(device="USB") as engine:
        wait_until(lambda: server.playing_on() == ["a"])
        server.unplug("a")
        wait_until(lambda: engine.device is None)
        gone_at = engine.time
        wait_until(lambda: engine.time > gone_at + 1.5)
        assert (engine.device, server.playing_on()) == (None, [])
        server.plug_in("a")
        wait_until(lambda: server.playing_on() == ["a"])


def test_the_engine_names_the_device_that_the_player_has_moved_it_to(server):
    server.start(Speakers=Sink(), Headphones=Sink(), Television=Sink(channels=6))
    with start() as engine:
        wait_until(lambda: engine.device == "Speakers")
        server.make_default("Headphones")
        wait_until(lambda: engine.device == "Headphones")
        stream = server.control("list", "short", "sink-inputs").split()[0]
        server.control("move-sink-input", stream, "Television")
        wait_until(lambda: "6ch" in server.control("list", "short", "sink-inputs"))
        wait_until(lambda: (engine.device, server.playing_on()) == ("Television", ["Television"]))


@pytest.mark.parametrize(
    ("script", "name"), [("void_runner.py", "void_runner"), ("Étoile/main.py", "Étoile")]
)
def test_the_systems_mixer_names_the_game_after_its_script(
    pulse, tmp_path, monkeypatch, script, name
):
    (tmp_path / script).parent.mkdir(exist_ok=True)
    (tmp_path / script).touch()
    monkeypatch.setattr(sys, "argv", [str(tmp_path / script)])
    with start():
        wait_until(pulse.playing_on)
        assert f'application.name = "{name}"' in pulse.control("list", "sink-inputs")


@pytest.mark.parametrize("buffer_ms", [0, -5, 1e9, float("nan")])
def test_a_senseless_buffer_is_refused(no_card, buffer_ms):
    with pytest.raises(ValueError, match="buffer_ms"):
        start(buffer_ms=buffer_ms)


def test_listing_leaves_alone_the_card_that_is_playing(alsa):
    """The card stays open, though its configuration is gone and it cannot be opened again."""
    alsa.install(44100)
    with start() as engine:
        wait_until(lambda: engine.device)
        alsa.config.unlink()
        alsa.config.write_text("pcm.other { type null }")
        assert ssaudio.devices() == [ssaudio.Device("default", 44100, 2, True)]
    assert ssaudio.devices() == []


def test_the_systems_mixer_takes_the_name_that_the_game_gives(pulse, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    audio = ecs.install(app="Void Runner")
    audio.update()
    with audio.engine, start(app="Launcher"):
        wait_until(lambda: len(pulse.playing_on()) == 2)
        listed = pulse.control("list", "sink-inputs")
        audio.close()
    assert 'application.name = "Void Runner"' in listed
    assert 'application.name = "Launcher"' in listed
    with pytest.raises(TypeError, match="app is the game's name"):
        start(app=3)
