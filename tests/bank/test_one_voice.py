"""A sound of several layers acts as one voice, by whichever route it is played."""

import sys

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import ecs
from tests.ecs.game import RATE, level, pitch, silent, tone

BANK = """
[parameters]
mood = "calm"
[sounds.pair]
layers = [{ files = "short.wav" }, { files = "late.wav", delay = 0.3 }]
[sounds.track]
tempo = 120
switch = "mood"
cases = { calm.files = "calm.wav", tense.files = "tense.wav" }
[sounds.next]
files = "1100.wav"
[sounds.hum]
files = "300.wav"
loop = true
[sounds.motor]
switch = "state"
cases.on.layers = [{ files = "short.wav", loop = false }, { files = "300.wav", delay = 0.3 }]
cases.off = { files = "late.wav", loop = false }
"""
SHORT, LATE, CALM, TENSE = 1500, 2000, 400, 600
LOOPING = [ecs.Emitter, ecs.Ambience, ecs.MusicTrack]


@pytest.fixture
def bank(studio):
    for name, hz, seconds in [
        *(("short", SHORT, 0.2), ("late", LATE, 0.2)),
        *(("calm", CALM, 4), ("tense", TENSE, 4)),
    ]:
        studio.tone(f"{name}.wav", hz, seconds)
    return studio.load(BANK)


def span(samples, hz):
    """When a tone is first and last heard, to 10 ms."""
    heard = [level(block, hz) > 0.3 for block in samples.reshape(-1, RATE // 100, 2)]
    return approx(
        (heard.index(True) / 100, (len(heard) - heard[::-1].index(True)) / 100), abs=0.011
    )


def run(studio, seconds):
    return np.concatenate(
        [esper.process() or studio.render(0.02) for _ in range(round(50 * seconds))]
    )


def test_a_switch_leaves_the_queue_where_it_was(studio, engine, bank):
    engine.music.play("track")
    engine.music.queue("next")
    studio.render(1)
    engine.set_parameter("mood", "tense")
    heard = studio.render(5)
    assert (span(heard, TENSE), span(heard, 1100)) == ((0.01, 3), (3, 4))


def test_a_switch_leaves_a_change_on_its_bar(studio, engine, bank):
    engine.music.play("track")
    studio.render(0.25)
    engine.music.play("next", sync="bar", loop=False)
    studio.render(0.25)
    engine.set_parameter("mood", "tense")
    heard = studio.render(3)
    assert (span(heard, TENSE), span(heard, 1100)) == ((0.01, 1.5), (1.5, 2.5))


def test_a_queued_layer_keeps_its_delay(studio, engine, bank):
    engine.music.play(tone(300), loop=False)
    engine.music.queue("pair")
    engine.music.queue("next")
    heard = studio.render(3)
    assert [span(heard, hz) for hz in (SHORT, LATE, 1100)] == [(1, 1.2), (1.3, 1.5), (1.5, 2.5)]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("how", ["start", "seek"])
def test_a_start_or_a_seek_is_on_the_whole_sounds_timeline(studio, engine, bank, how, stream):
    voice = engine.play("pair", stream=stream, start=0.1 * (how == "start"))
    if how == "seek":
        studio.render(0.4)
        voice.seek(0.1)
        studio.render(0.01)
    heard, lost = studio.render(1), 0.01 * (how == "seek")
    assert (span(heard, SHORT), span(heard, LATE)) == ((0, 0.1 - lost), (0.2 - lost, 0.4 - lost))


@pytest.mark.parametrize("rate", [0.5, 2])
def test_a_delay_is_in_real_seconds_at_any_rate(studio, engine, bank, rate):
    studio.load(BANK.replace("[sounds.pair]", f"[sounds.pair]\nrate = {rate}"))
    engine.play("pair", rate=rate)
    heard = np.flatnonzero(np.abs(studio.render(2)[:, 0]) > 0.01) / RATE
    assert heard[-1] == approx(0.3 + 0.2 / rate**2, abs=0.003)


@pytest.mark.parametrize("sound", ["hum", tone(300), "bus"])
@pytest.mark.parametrize("frames_between", [0, 256])
def test_a_fade_starts_from_the_gain_that_was_just_set(studio, engine, bank, sound, frames_between):
    voice, bus = engine.play("hum" if sound == "bus" else sound, loop=True), engine.buses["game"]
    studio.render(0.5)
    (bus if sound == "bus" else voice).gain = 0
    engine.render(frames_between)
    bus.set(gain=1, fade=2) if sound == "bus" else voice.fade_to(1, 2)
    assert studio.gain(300, after=0.1) == approx(0.075, abs=0.003)
    assert studio.gain(300, after=2) == approx(1, abs=0.003)


@pytest.mark.parametrize("kind", LOOPING)
@pytest.mark.parametrize("at_first", ["on", "off"])
def test_a_loop_comes_back_after_a_case_with_none(studio, engine, bank, kind, at_first):
    audio = ecs.install(engine)
    motor = esper.create_entity(kind("motor"), own := ecs.Parameters(state=at_first))
    run(studio, 0.5)
    own["state"] = "off"
    assert silent(run(studio, 1)[-4800:])
    assert audio.explain(motor).startswith("silent: its sound has played out")
    own["state"] = "on"
    heard = run(studio, 2)
    assert (span(heard, SHORT), span(heard, 300)) == ((0, 0.2), (0.3, 2))


def test_a_played_voice_still_ends_with_a_case_that_has_no_loop(studio, engine, bank):
    voice = engine.play("motor", loop=True, parameters={"state": "on"})
    studio.render(0.5)
    voice.set_parameter("state", "off")
    assert span(studio.render(0.5), LATE) == (0, 0.2)
    assert not voice.playing


@pytest.mark.parametrize("kind", LOOPING)
def test_a_loop_comes_back_with_its_bank(studio, engine, bank, kind):
    audio = ecs.install(engine)
    hum = esper.create_entity(kind("hum"))
    run(studio, 0.1)
    bank.unload()
    assert silent(run(studio, 0.3)[-4800:])
    assert audio.explain(hum) == "silent: its bank has been unloaded"
    studio.load(BANK)
    esper.process()
    assert studio.gain(300) == approx(1, rel=0.01)


@pytest.mark.parametrize("kind", LOOPING)
def test_a_loop_falls_back_to_an_earlier_banks_sound(studio, engine, bank, kind):
    (studio.folder / "level.toml").write_text("[sounds.hum]\nfiles = '700.wav'")
    level_bank = engine.load_bank(studio.folder / "level.toml")
    ecs.install(engine)
    esper.create_entity(kind("hum"))
    run(studio, 0.1)
    level_bank.unload()
    esper.process()
    assert studio.gains(300, 700) == approx([1, 0], abs=0.01)


def test_a_loop_that_the_game_has_stopped_stays_stopped(studio, engine, bank):
    ecs.install(engine)
    esper.create_entity(ecs.Emitter("motor"), own := ecs.Parameters(state="on"))
    run(studio, 0.1)
    engine.buses["game"].stop()
    bank.reload()
    own["state"] = "off"
    assert silent(run(studio, 0.5)[4800:])


def test_explain_hears_every_layer(studio, engine):
    studio.load("""
        [sounds.engine]
        loop = true
        [[sounds.engine.layers]]
        files = "300.wav"
        curves = [{ parameter = "rpm", target = "gain", points = [[0, 1], [1, 0]] }]
        [[sounds.engine.layers]]
        files = "500.wav"
        bus = "ui"
        curves = [{ parameter = "load", target = "gain", points = [[0, 0.5], [1, 0]] }]
    """)
    audio = ecs.install(engine)
    motor = esper.create_entity(ecs.Emitter("engine"), own := ecs.Parameters())
    for values, routes in [
        ({}, {"air": 1, "ui": 0.5}),
        ({"rpm": 1}, {"ui": 0.5}),
        ({"load": 1}, {}),
    ]:
        own |= values
        esper.process()
        assert audio.explain(motor).routes == routes
        assert studio.gains(300, 500) == approx([routes.get(k, 0) for k in ("air", "ui")], abs=0.01)
    assert "a curve" in audio.explain(motor)


@pytest.mark.parametrize(
    ("given", "distance", "falloff"),
    [
        ({"max_distance": 1.5}, 1.2, 1),
        ({"min_distance": 150}, 200, 0.75),
        ({"min_distance": 60}, 101, 0),
        ({"min_distance": 1, "rolloff": 2}, 2, 0.25),
    ],
)
def test_one_falloff_by_every_route(studio, engine, given, distance, falloff):
    keys = "".join(f"{name} = {value}\n" for name, value in given.items())
    studio.load(f"[sounds.bare]\nfiles = '300.wav'\n[sounds.set]\nfiles = '300.wav'\n{keys}")
    audio = ecs.install(engine, units_per_meter=1)
    esper.create_entity(ecs.Position(), ecs.Listener())
    emitter = esper.create_entity(ecs.Position(distance), ecs.Emitter(tone(300), **given))
    esper.process()
    at = {"position": (distance, 0, 0)}
    voices = [engine.play("set", **at), audio.voice(emitter)]
    for sound in (tone(300), "bare"):
        voices += [engine.play(sound, **at, **given), audio.play(sound, **at, **given)]
        voices.append(engine.play(sound, **at))
        voices[-1].set_falloff(**given)
    assert [voice.status.falloff for voice in voices] == approx([falloff] * len(voices))


def test_a_cap_or_a_cooldown_within_a_sound_holds_for_those_layers_alone(studio, engine):
    studio.load("""
        sounds.capped = { files = "300.wav", max_instances = 2 }
        sounds.skipped = { files = "500.wav", max_instances = 1, when_full = "skip" }
        sounds.cooled = { files = "700.wav", cooldown = 0.5 }
        sounds.all.layers = ["capped", "skipped", "cooled", { files = "1100.wav" }]
    """)
    for gain in (0.1, 0.15, 0.3):
        engine.play("all", gain=gain)
    assert studio.gains(300, 500, 700, 1100) == approx([0.45, 0.1, 0.1, 0.55], abs=0.005)
    assert not any(engine.play(name, gain=0.3).playing for name in ("skipped", "cooled"))
    studio.render(1)
    engine.play("all")
    assert studio.gains(300, 500, 700, 1100) == approx([1, 1, 1, 1], abs=0.005)


def test_a_layer_has_its_own_pan_and_count_unless_the_game_gives_one(studio, engine, bank):
    studio.load("""
        [sounds.a]
        layers = [{ files = "short.wav", pan = -1, times = 3 }, { files = "late.wav", pan = 0.5 }]
    """)
    voice = engine.play("a")
    heard = studio.render(1)
    assert (span(heard, SHORT), span(heard, LATE), voice.playing) == ((0, 0.6), (0, 0.2), False)
    sides = [level(heard[:9600], hz, side) for hz in (SHORT, LATE) for side in (0, 1)]
    assert sides == approx([1, 0, 0.5, 1], abs=0.01)
    engine.play("a", times=2).pan = 1
    heard = studio.render(1)
    assert (span(heard, SHORT), span(heard, LATE)) == ((0, 0.4), (0, 0.4))
    assert silent(heard[:, 0])


def test_a_two_layer_play_takes_few_python_calls(studio, engine, bank):
    bank.preload()
    calls = []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
    try:
        engine.play("pair", position=(1, 2, 3))
    finally:
        sys.setprofile(None)
    assert 0 < len(calls) <= 40


GEARS = """
[sounds.gears]
loop = true
switch = "gear"
cases = { a.files = "300.wav", b.files = "500.wav", c.files = "700.wav" }
"""


@pytest.mark.parametrize("fault", ["damaged", "too short for the loop", "damaged layer"])
def test_a_case_that_cannot_play_is_warned_of_and_leaves_no_layer_behind(studio, engine, fault):
    layered = 'b.layers = [{ files = "500.wav", loop = false }, { files = "500.wav" }]'
    studio.load(GEARS.replace('b.files = "500.wav"', layered) if "layer" in fault else GEARS)
    voices = [engine.play("gears", gain=0.5, loop_end=0.8) for _ in range(2)]
    studio.tone("500.wav", 500, 0.5)
    if "damaged" in fault:
        (studio.folder / "500.wav").write_bytes(b"junk")
    with pytest.warns(ssaudio.AudioWarning, match="a layer of 'gears' cannot play"):
        engine.set_parameter("gear", "b")
    assert silent(studio.hear())
    assert all(voice.playing and voice.silence for voice in voices)
    engine.set_parameter("gear", "c")
    assert studio.gains(300, 700) == approx([0, 1], abs=0.003)


def test_a_reload_leaves_a_switch_waiting_for_its_bar(studio, engine):
    text = GEARS + "tempo = 240\nsync = 'bar'"
    studio.load(text)
    engine.music.play("gears")
    studio.render(0.2)
    engine.set_parameter("gear", "b")
    studio.render(0.1)
    studio.load(text.replace("500.wav", "1100.wav"))
    assert studio.gains(300, 500, 1100, after=0.5) == approx([1, 0, 0], abs=0.003)
    assert studio.gains(300, 500, 1100, after=0.2) == approx([0, 0, 1], abs=0.003)


@pytest.mark.parametrize("when_full", ["steal", "skip"])
def test_a_switch_keeps_to_the_cap_of_its_case(studio, engine, when_full):
    capped = f'b = {{ files = "500.wav", max_instances = 1, when_full = "{when_full}" }}'
    studio.load(GEARS.replace('b.files = "500.wav"', capped))
    for _ in range(3):
        engine.play("gears")
    for _ in range(2):
        engine.set_parameter("gear", "a")
        studio.hear()
        engine.set_parameter("gear", "b")
        assert studio.gains(300, 500) == approx([0, 1], abs=0.003)


def test_a_loop_can_switch_back_while_a_case_with_none_plays_out(studio, engine):
    studio.load(GEARS.replace('b.files = "500.wav"', 'b = { files = "500.wav", loop = false }'))
    engine.play("gears")
    for gear, gains in [("a", [1, 0]), ("b", [0, 1]), ("a", [1, 0])]:
        engine.set_parameter("gear", gear)
        assert studio.gains(300, 500) == approx(gains, abs=0.003)


def test_new_loop_points_keep_a_tracks_parameters_and_do_not_end_it(studio, engine):
    studio.load(GEARS)
    ended = []
    engine.music.play("gears", on_end=ended.append).set_parameter("gear", "b")
    studio.hear()
    voice = engine.music.play("gears", loop_end=0.8)
    assert studio.gains(300, 500) == approx([0, 1], abs=0.003)
    engine.update()
    assert ended == []
    engine.music.stop()
    studio.hear()
    engine.update()
    assert ended == [voice]


def test_an_emitter_on_a_new_bus_keeps_its_take_and_repeats_no_intro(studio, engine):
    studio.load("""[sounds.motor]
        layers = [{ files = "300.wav", pitch = [-9, 9] }, { files = "1100.wav", loop = false }]""")
    ecs.install(engine)
    esper.create_entity(emitter := ecs.Emitter("motor"))
    before = run(studio, 2.5)[-RATE // 2 :]
    emitter.bus = "ui"
    after = run(studio, 0.4)
    assert pitch(after) == approx(pitch(before), rel=0.01)
    assert level(after, 1100) < 0.01


@pytest.mark.parametrize(("edit", "end"), [({"bus": "ui"}, 3), ({"times": 2}, 4)])
def test_an_edit_keeps_an_emitters_count_unless_it_is_to_that(studio, engine, edit, end):
    ecs.install(engine)
    esper.create_entity(emitter := ecs.Emitter(tone(300), times=3))
    run(studio, 2.5)
    setattr(emitter, *edit.popitem())
    assert span(run(studio, 3), 300) == (0, end - 2.5)
