import subprocess
import sys
from itertools import pairwise

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import ecs
from tests.bank.studio import CENTRED
from tests.ecs.game import RATE, level, pitch, silent

LAYERED = """
[sounds.pair]
loop = true
layers = [{ files = "300.wav" }, { files = "700.wav", gain_db = -6.0206 }]
"""


def which(studio, tones=(300, 500, 700, 1100)):
    gains = studio.gains(*tones, after=0.05)
    studio.engine.buses["game"].stop()
    return [hz for hz, gain in zip(tones, gains, strict=True) if gain > 0.01]


def test_gains_and_rates_multiply_with_the_callers(studio, engine):
    studio.load('[sounds.a]\nfiles = ["300.wav"]\ngain_db = -6.0206\npitch = 12')
    voice = engine.play("a", gain=0.5, rate=1.5)
    assert studio.gain(900) == approx(0.25, rel=0.01)
    assert (voice.gain, voice.rate) == (0.5, 1.5)


def test_ranges_are_drawn_anew_for_each_play(studio, engine):
    studio.load('[sounds.a]\nfiles = "500.wav"\ngain_db = [-12, -6]\npitch = [-2, 2]')
    decibels, semitones = [], []
    for _ in range(40):
        voice = engine.play("a")
        heard = studio.hear(0.02)
        voice.stop()
        semitones.append(12 * np.log2(pitch(heard) / 500))
        decibels.append(20 * np.log10(level(heard, pitch(heard)) / CENTRED))
    assert -12.1 < min(decibels) < -10.5 < -7.5 < max(decibels) < -5.9
    assert -2.05 < min(semitones) < -1 < 1 < max(semitones) < 2.05


@pytest.mark.parametrize("source", ['files = "?00.wav"', 'sounds = ["x", "y", {files="700.wav"}]'])
def test_every_take_comes_up_and_none_twice_running(studio, engine, source):
    studio.load(f'[sounds]\nx.files = "300.wav"\ny.files = "500.wav"\na.{source}')
    heard = [engine.play("a") and which(studio) for _ in range(30)]
    assert {hz for (hz,) in heard} == {300, 500, 700}
    assert all(a != b for a, b in pairwise(heard))


def test_one_voice_reaches_every_layer(studio, engine):
    studio.load(LAYERED)
    voice = engine.play("pair")
    assert studio.gains(300, 700) == approx([1, 0.5], rel=0.01)
    voice.gain, voice.rate = 0.5, 2
    assert studio.gains(600, 1400) == approx([0.5, 0.25], rel=0.01)
    voice.pause()
    assert silent(studio.hear())
    voice.resume()
    voice.position = (8, 0, 0)
    heard = studio.hear()
    assert [level(heard, hz, 1) for hz in (600, 1400)] == approx([0.125, 0.0625], rel=0.05)
    engine.move([99, voice.id], [(0, 0, 0), (-4, 0, 0)])
    heard = studio.hear()
    assert [level(heard, hz, 0) for hz in (600, 1400)] == approx([0.25, 0.125], rel=0.05)
    voice.stop()
    assert silent(studio.hear())
    assert not voice.playing


def test_a_layered_sound_ends_once_with_its_last_layer(studio, engine):
    studio.tone("short.wav", 300, 0.1)
    studio.load('[sounds.a]\nlayers = [{files = "short.wav"}, {files = "700.wav", delay = 0.5}]')
    ended = []
    voice = engine.play("a", on_end=ended.append, position=(0, 0, -2))
    heard = studio.render(1.4)
    engine.update()
    assert silent(heard[round(0.11 * RATE) : RATE // 2])
    assert not silent(heard[RATE // 2 : RATE // 2 + 3])
    engine.move([voice.id], [(0, 0, -4)])
    assert (voice.playing, voice.position, ended) == (True, (0, 0, -4), [])
    studio.render(0.2)
    engine.update()
    assert (voice.playing, ended) == (False, [voice])


def test_a_layer_that_says_no_loop_plays_once(studio, engine):
    studio.load('[sounds.a]\nlayers = [{files = "300.wav", loop = false}, {files = "700.wav"}]')
    engine.play("a", loop=True)
    assert studio.gains(300, 700, after=1.1) == approx([0, 1], abs=0.01)


@pytest.mark.parametrize("stream", ["true", "false"])
def test_loop_points_hold(studio, engine, stream):
    ramp = np.arange(4800) / 9600
    studio.file("ramp.wav", ramp)
    studio.load(
        f"[sounds.a]\nfiles = 'ramp.wav'\nloop = true\nstream = {stream}\n"
        "loop_start = 0.025\nloop_end = 0.075"
    )
    engine.play("a")
    expected = np.concatenate([ramp[:1200], np.tile(ramp[1200:3600], 3)])
    assert engine.render(len(expected))[:, 0] == approx(expected, abs=1e-6)


def test_the_caller_overrides_only_what_it_gives(studio, engine):
    studio.load(
        "[sounds.a]\nfiles = '300.wav'\nloop = true\nbus = 'ui'\nmin_distance = 4\nrolloff = 2"
    )
    usual = engine.play("a", position=(0, 0, -8))
    assert (usual.status.bus, usual.status.falloff, usual.loop) == ("ui", 0.25, (0, 1))
    given = engine.play("a", position=(0, 0, -8), loop=False, bus="air", min_distance=2, rolloff=1)
    assert (given.status.bus, given.status.falloff, given.loop) == ("air", 0.25, None)
    given.set_falloff(rolloff=1)
    assert given.status.falloff == 0.5


def test_priority_keeps_a_quiet_sound_in_a_full_mix(studio):
    with ssaudio.Engine(max_voices=1, mix=studio.engine.mix) as studio.engine:
        studio.load("[sounds.a]\nfiles = '300.wav'\ngain_db = -20\npriority = 1")
        studio.engine.play("a")
        studio.engine.play(studio.folder / "700.wav")
        assert studio.gains(300, 700) == approx([0.1, 0], abs=0.002)


@pytest.mark.parametrize(
    ("cap", "options"), [("max_instances = 2", {}), ("", {"max_instances": 2})]
)
def test_the_cap_counts_plays_and_stops_all_layers_of_the_oldest(studio, engine, cap, options):
    studio.load(LAYERED + cap)
    voices = [engine.play("pair", loop=False, **options) for _ in range(5)]
    assert studio.gains(300, 700) == approx([2, 1], rel=0.01)
    assert [voice.playing for voice in voices] == [False] * 3 + [True] * 2


def test_a_play_in_the_cooldown_is_silent_and_harmless(studio, engine):
    studio.load("[sounds.a]\nfiles = '300.wav'\ncooldown = 0.3\n[sounds.b]\nsounds = 'a'")
    ended = []
    first = engine.play("a", max_instances=1)
    second = engine.play("a", on_end=ended.append, max_instances=1)
    engine.play("b")
    second.gain, second.position = 2, (1, 2, 3)
    engine.move([second.id], [(0, 0, 0)])
    second.seek(0.1)
    second.stop()
    engine.update()
    assert studio.gain(300) == approx(1, rel=0.01)
    assert (first.playing, second.playing, second.time, ended) == (True, False, 0, [second])
    studio.render(0.1)
    assert engine.play("a").playing


SWITCH = """
[parameters]
surface = "grass"
[sounds.step]
switch = "surface"
cases.metal = { files = "300.wav" }
cases.grass = { files = "500.wav" }
cases.3 = { files = "700.wav" }
"""


def test_a_switch_chooses_by_name(studio, engine):
    studio.load(SWITCH + 'cases.default = { files = "1100.wav" }')
    for value, hz in [(None, 500), ("metal", 300), (3, 700), ("ice", 1100)]:
        engine.set_parameter("surface", value)
        engine.play("step")
        assert which(studio) == [hz]
    engine.play("step", parameters={"surface": "metal"})
    assert which(studio) == [300]


def test_a_value_with_no_case_is_reported(studio, engine):
    studio.load(SWITCH)
    with pytest.warns(ssaudio.AudioWarning, match="sounds.step has no case for surface = 'ice'"):
        engine.play("step", parameters={"surface": "ice"})


def test_a_loop_follows_its_switch_and_a_one_shot_does_not(studio, engine):
    studio.load(SWITCH)
    loop = engine.play("step", loop=True, gain=0.5)
    engine.play("step", gain=0.25)
    studio.render(0.1)
    engine.set_parameter("surface", "metal")
    assert studio.gains(300, 500) == approx([0.5, 0.25], rel=0.01)
    assert loop.elapsed == approx(0.3, abs=0.005)


def test_a_name_works_in_a_list_as_music_and_as_the_rush(studio, engine):
    studio.load("[sounds.a]\nfiles = '300.wav'\ngain_db = -6.0206")
    engine.sounds["any"] = ["a"]
    engine.play("any")
    assert studio.gain(300) == approx(0.5, rel=0.01)
    assert engine.music.play("a").status.bus == "music"
    engine.replace_rush("a")


def test_preloading_leaves_nothing_to_read(studio, engine):
    studio.load(LAYERED, preload=True)
    for path in studio.folder.glob("*.wav"):
        path.unlink()
    engine.music.play("pair")
    assert studio.gains(300, 700) == approx([1, 0.5], rel=0.01)


def test_a_failed_play_leaves_no_layer_behind(studio, engine):
    studio.load(LAYERED)
    (studio.folder / "700.wav").write_text("not audio")
    with pytest.raises(ssaudio.DecodeError, match=r"700\.wav"):
        engine.play("pair")
    studio.tone("700.wav", 700)
    with pytest.raises(ValueError, match="gain"):
        engine.play("pair", gain=float("nan"))
    assert silent(studio.render(0.1))
    assert engine.stats.voices == 0


def test_a_later_bank_wins_until_it_is_unloaded(studio, engine):
    studio.load("[sounds.a]\nfiles = '300.wav'")
    (studio.folder / "level.toml").write_text("[sounds.a]\nfiles = '500.wav'\nloop = true")
    level_bank = engine.load_bank(studio.folder / "level.toml")
    engine.play("a")
    assert studio.gains(300, 500) == approx([0, 1], abs=0.01)
    level_bank.unload()
    engine.play("a")
    assert studio.gains(300, 500) == approx([1, 0], abs=0.01)


def test_a_game_without_a_bank_never_imports_one():
    program = (
        "import sys, ssaudio; from ssaudio import ecs, synth\n"
        "audio = ecs.install(ssaudio.Engine()); audio.play(synth.click()); audio.update()\n"
        "assert not {'ssaudio.bank', 'tomllib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_emitter_with_its_priority_taken_back_has_the_banks_again(studio):
    with ssaudio.Engine(max_voices=1, mix=studio.engine.mix) as studio.engine:
        studio.load("[sounds.a]\nfiles = '300.wav'\ngain_db = -20\npriority = 1")
        ecs.install(studio.engine)
        esper.create_entity(emitter := ecs.Emitter("a", priority=-1, bus="game"))
        studio.engine.play(studio.folder / "700.wav", loop=True)
        esper.process()
        assert studio.gains(300, 700) == approx([0, 1], abs=0.01)
        emitter.priority = None
        esper.process()
        assert studio.gains(300, 700) == approx([0.1, 0], abs=0.002)


def test_after_refuses_anything_but_a_voice(studio, engine):
    studio.load(LAYERED)
    with pytest.raises(TypeError, match="after must be a Voice"):
        engine.play("pair", after=engine.play("pair").id)
