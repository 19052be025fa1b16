import pickle
import struct

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import Marker, ecs
from tests.ecs.game import RATE, TICK

LINE = """
[sounds.line]
files = "300.wav"
markers = [{ time = 0, text = "a" }, { time = 0.25, text = "b" }, { time = 0.75, text = "c" }]
"""
LATE = (TICK + 128) / RATE  # a tick, and a quantum


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def add_cues(path, cues):
    """Appends cue points as editors do: after the sound and its tags, with labels in a list."""
    points = [struct.pack("<II4sIII", n, at, b"data", 0, 0, at) for n, at in enumerate(cues, 1)]
    labels = [
        chunk(b"labl", struct.pack("<I", n) + text + b"\0")
        for n, text in enumerate(cues.values(), 1)
        if text
    ]
    data = path.read_bytes() + chunk(b"LIST", b"INFO" + chunk(b"ISFT", b"editor\0"))
    data += chunk(b"cue ", struct.pack("<I", len(points)) + b"".join(points))
    data += chunk(b"LIST", b"adtl" + b"".join(labels))
    path.write_bytes(b"RIFF" + struct.pack("<I", len(data) - 8) + data[8:])
    return path


class Log:
    def __init__(self, engine):
        self.engine, self.texts, self.times = engine, "", []

    def __call__(self, voice, marker):
        self.texts += marker.text
        self.times.append(self.engine.time)

    def run(self, seconds):
        for _ in range(round(seconds * RATE / TICK)):
            self.engine.render(TICK)
            self.engine.update()

    def assert_came(self, texts, times):
        assert self.texts == texts
        assert self.times == approx([time + LATE / 2 for time in times], abs=LATE / 2 + 1e-6)


@pytest.fixture
def log(studio):
    studio.load(LINE)
    return Log(studio.engine)


@pytest.mark.parametrize("rate", [0.5, 1, 3])
def test_markers_come_on_time_at_any_rate(engine, log, rate):
    engine.play("line", rate=rate, on_marker=log)
    log.run(2.1)
    log.assert_came("abc", [0, 0.25 / rate, 0.75 / rate])


def test_a_pause_holds_them(engine, log):
    voice = engine.play("line", on_marker=log, paused=True)
    log.run(0.5)
    assert log.texts == ""
    voice.resume()
    log.run(0.4)
    voice.pause()
    log.run(1)
    assert log.texts == "ab"
    left = 0.75 - voice.time
    voice.resume()
    log.run(1)
    assert log.times[2] == approx(1.9 + left + LATE / 2, abs=LATE / 2)


def test_a_seek_skips_them_or_brings_them_again(studio, engine, log):
    voice = engine.play("line", on_marker=log)
    studio.render(0.1)  # with no update
    voice.seek(0.5)
    log.run(0.3)
    voice.seek(0.25)
    log.run(0.1)
    log.assert_came("acb", [0.1, 0.35, 0.4])


def test_each_pass_of_a_loop_has_them(engine, log):
    engine.play("line", loop=True, loop_start=0.25, loop_end=0.5, on_marker=log)
    log.run(0.9)
    log.assert_came("abbb", [0, 0.25, 0.5, 0.75])


@pytest.mark.parametrize(
    ("options", "end", "texts"),
    [
        ({}, lambda voice: None, "abc."),
        ({"times": 2}, lambda voice: None, "abcabc."),
        ({"start": 0.3}, lambda voice: None, "c."),
        ({"loop": True}, lambda voice: voice.end_loop(), "abc."),
        ({"loop": True}, lambda voice: voice.stop_at(1.5), "abcab."),
        ({}, lambda voice: voice.stop(0.9), "a."),
        ({}, lambda voice: voice.seek(5), "a."),
    ],
)
def test_one_late_update_gives_just_those_that_played(studio, engine, log, options, end, texts):
    voice = engine.play("line", on_marker=log, on_end=lambda v: log(v, Marker(0, ".")), **options)
    studio.render(0.1)
    end(voice)
    studio.render(3)
    engine.update()
    assert log.texts == texts


def test_stopping_its_bus_ends_them(studio, engine, log):
    engine.play("line", on_marker=log)
    studio.render(0.1)
    engine.buses["game"].stop()
    studio.render(1)
    engine.update()
    assert log.texts == "a"


def test_a_layers_markers_follow_its_delay_and_its_rate(studio, engine, log):
    layers = '[{ files = "500.wav", rate = 0.5 }, { sounds = "line", delay = 0.3, rate = 2 }]'
    studio.load(f"{LINE}[sounds.radio]\nlayers = {layers}")
    engine.play("radio", on_marker=log)
    log.run(1)
    log.assert_came("abc", [0.3, 0.425, 0.675])


def test_a_layered_sounds_own_markers_count_from_its_start(studio, engine, log):
    layers = 'delay = 0.1\nlayers = [{ files = "300.wav" }, { files = "500.wav", delay = 0.5 }]'
    studio.load(LINE.replace('files = "300.wav"', layers))
    engine.play("line", on_marker=log)
    log.run(1)
    log.assert_came("abc", [0.1, 0.35, 0.85])


def test_they_follow_a_switch(studio, engine, log):
    other = '{ files = "500.wav", markers = { time = 0.6, text = "x" } }'
    studio.load(
        f'{LINE}[sounds.s]\nloop = true\nswitch = "p"\ncases = {{ a = "line", b = {other} }}'
    )
    engine.play("s", on_marker=log)
    log.run(0.4)
    engine.set_parameter("p", "b")
    log.run(1.3)
    log.assert_came("abxx", [0, 0.25, 0.6, 1.6])


@pytest.mark.parametrize("how", ["clip", "stream", "bank", "stems"])
def test_a_wavs_cue_points_are_markers(studio, engine, log, how):
    path = add_cues(studio.folder / "500.wav", {RATE // 2: b"y", RATE // 10: b"x"})
    studio.load("[sounds.bank]\nfiles = '500.wav'\n[sounds.stems]\nlayers = ['bank', 'bank']")
    engine.play({"clip": path, "stream": path}.get(how, how), stream=how == "stream", on_marker=log)
    log.run(0.6)
    log.assert_came("xy", [0.1, 0.5])


def test_labels_are_read_as_editors_write_them(studio):
    cues = {0: "Où ?".encode(), 480: "déjà".encode("cp1252"), 4800: b""}
    clip = ssaudio.load(add_cues(studio.folder / "500.wav", cues))
    assert clip.markers == (Marker(0, "Où ?"), Marker(0.01, "déjà"), Marker(0.1, ""))
    assert pickle.loads(pickle.dumps(clip)).markers == clip.markers


def test_cue_points_that_are_cut_off_leave_the_sound_whole(studio):
    studio.file("short.wav", np.full(100, 0.5))
    whole = len((studio.folder / "short.wav").read_bytes())
    data = add_cues(studio.folder / "short.wav", {10: b"one", 20: b"two"}).read_bytes()
    assert {ssaudio.load(data[:size]).frames for size in range(whole, len(data))} == {100}


def test_a_tick_delivers_them(studio, engine, log):
    ecs.install(engine).play("line", on_marker=log)
    studio.render(0.3)
    esper.process()
    assert log.texts == "ab"


def test_a_callback_that_raises_loses_no_other_marker(studio, engine, log):
    engine.play("line", on_marker=lambda voice, m: log(voice, m) if m.time else 1 / 0)
    studio.render(1.1)
    with pytest.raises(ZeroDivisionError):
        engine.update()
    engine.update()
    assert log.texts == "bc"
    with pytest.raises(TypeError, match="on_marker must be callable"):
        engine.play("line", on_marker="subtitle")
