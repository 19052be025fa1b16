"""What real games do, and our examples do not."""

import difflib
import json
import pickle
import subprocess
import sys
import warnings
from dataclasses import dataclass

import esper
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import ssaudio
from ssaudio import AudioWarning, ecs
from ssaudio.wav import write_wav
from tests.ecs.game import LEFT, RATE, RIGHT, Game, level, side, silent, tone
from tests.programs import run


def decibels_apart(samples, hz=500):
    return 20 * np.log10(level(samples, hz, RIGHT) / level(samples, hz, LEFT))


@pytest.mark.parametrize("bus", ["game", "music", "ui"])
def test_the_flat_mix_plays_a_file_at_its_own_level(bus):
    engine = ssaudio.Engine(mix=ssaudio.Mix.flat())
    ecs.install(engine).play(tone(9000), bus=bus)
    esper.create_entity(ecs.BusVolumes())
    esper.process()
    assert level(engine.render(RATE // 2), 9000, LEFT) == approx(1, abs=0.002)


@pytest.mark.parametrize(("pixels", "width"), [(64, None), (320, None), (64, 32), (-200, 400)])
def test_the_2d_pan_opens_gradually(pixels, width):
    game = Game(units_per_meter=32)
    esper.create_entity(ecs.Position(320, 240), ecs.Listener(pan_width=width))
    esper.create_entity(ecs.Position(320 + pixels, 240), ecs.Emitter(tone(500)))
    sine = pixels / np.hypot(pixels, width or 5 * 32)
    assert decibels_apart(game.hear()) == approx(20 * np.log10((1 + sine) / (1 - sine)), abs=0.05)


def test_the_balance_is_the_same_far_from_the_origin(game):
    esper.create_entity(ears := ecs.Position(), ecs.Listener())
    esper.create_entity(at := ecs.Position(2.3, -1.1), ecs.Emitter(tone(500)))
    near = decibels_apart(game.hear())
    for position in (ears, at):
        position.x, position.y = position.x + 1e7, position.y + 1e7
    assert decibels_apart(game.hear()) == approx(near, abs=0.001)


def test_pixels_taken_for_metres_get_one_warning():
    game = Game(units_per_meter=None)
    esper.create_entity(ecs.Position(320, 240), ecs.Listener())
    enemy = esper.create_entity(ecs.Position(470, 240))
    with pytest.warns(AudioWarning, match="units_per_meter") as warned:
        [game.audio.play(tone(500), entity=enemy) for _ in range(3)]
    assert len(warned) == 1


def test_a_second_listener_gets_one_warning(game, player):
    esper.create_entity(ecs.Position(500, 0), ecs.Listener())
    with pytest.warns(AudioWarning, match="Listener") as warned:
        game.run(0.1)
    assert len(warned) == 1


def test_a_count_given_as_loop_is_refused(game):
    with pytest.raises(ValueError, match="give times"):
        game.audio.play(tone(500), loop=2)
    esper.create_entity(ecs.Emitter(tone(500), loop=2))
    with pytest.warns(AudioWarning, match="give times"):
        game.run(0.01)


def test_a_misspelt_name_is_not_silently_assigned(game):
    voice = game.audio.play(tone(500))
    for thing in (game.engine, game.audio, game.engine.buses["ui"], game.engine.music, voice):
        with pytest.raises(AttributeError, match="volum"):
            thing.volum = 0
    with pytest.warns(AudioWarning, match="Emitter.volume has no effect"):
        ecs.Emitter("hum").volume = 0


def test_a_misspelt_sound_is_looked_into_only_once(game, monkeypatch):
    searches, real = [], difflib.SequenceMatcher.set_seq2
    monkeypatch.setattr(
        difflib.SequenceMatcher, "set_seq2", lambda it, b: (searches.append(b), real(it, b))
    )
    game.engine.sounds["impact"] = tone(500)
    bodies = [esper.create_entity(ecs.AudioMaterial("impakt")) for _ in range(6)]
    with pytest.warns(AudioWarning, match="impact"):
        [game.audio.collide(bodies[0], body) for body in bodies[1:]]
    assert searches.count("impakt") == 1


def test_a_reader_that_raises_spoils_neither_the_rest_nor_later_scenes():
    game = Game(position=(dict, lambda body: body["at"]))
    with warnings.catch_warnings(record=True, action="always") as warned:
        for _ in range(2):
            esper.clear_database()
            esper.create_entity({"at": (0, 0)}, ecs.Listener())
            esper.create_entity({}, ecs.Emitter(tone(300)))
            esper.create_entity({"at": (0, 0)}, ecs.Emitter(tone(500)))
            heard = game.hear()
            assert (level(heard, 300), level(heard, 500)) == approx((0, 1), abs=0.01)
    assert ["KeyError" in str(warning.message) for warning in warned] == [True]


def test_the_edits_of_a_subclass_with_slots_apply(game):
    @dataclass(slots=True)
    class Hum(ecs.Emitter):
        extra: int = 0

    esper.add_component(esper.create_entity(), hum := Hum(tone(500)), ecs.Emitter)
    assert game.level(500) > 0.9
    hum.gain = 0
    assert silent(game.hear())


def test_new_loop_points_apply_to_a_track_that_is_playing(game):
    esper.create_entity(track := ecs.MusicTrack(tone(500, 2), loop_end=1))
    game.run(0.1)
    track.loop_end = 2
    game.run(1.4)
    assert (game.engine.music.voice.loop, game.engine.music.time) == ((0, 2), approx(1.5, abs=0.02))


def test_a_track_can_be_removed_after_a_change_of_directory(game, tmp_path, monkeypatch):
    write_wav(tmp_path / "theme.wav", tone(500).samples, RATE)
    monkeypatch.chdir(tmp_path)
    track = esper.create_entity(ecs.MusicTrack("theme.wav", fade=0))
    assert game.level(500) > 0.9
    monkeypatch.chdir(tmp_path.parent)
    esper.delete_entity(track)
    assert silent(game.hear())


def test_a_cut_groups_sound_follows_a_change_of_mass(game, player):
    group = esper.create_entity(ecs.Emitter(tone(500)))
    esper.create_entity(ecs.Position(-5, 0), ecs.Part(group), left := ecs.AudioMaterial(mass=10))
    esper.create_entity(ecs.Position(5, 0), ecs.Part(group), ecs.AudioMaterial(mass=5))
    assert side(game.hear()) == "left"
    left.mass = 1
    assert side(game.hear()) == "right"


def test_a_play_takes_the_games_own_position(game, player):
    game.audio.play(tone(500), position=ecs.Position(5, 0))
    assert side(game.hear()) == "right"


def test_the_wav_module_needs_no_import_of_its_own():
    assert "write_wav" in run(sys.executable, "-c", "import ssaudio; print(ssaudio.wav.write_wav)")


def test_clips_and_handles_come_back_from_a_saved_game(game):
    saved = pickle.dumps((ecs.Emitter(tone(300), bus="ui"), game.audio.sound(tone(500), gain=0.5)))
    emitter, handle = pickle.loads(saved)
    esper.create_entity(emitter)
    handle.play()
    heard = game.hear()
    assert (level(heard, 300, LEFT), level(heard, 500, LEFT)) == approx((1, 0.5), abs=0.01)


def test_installs_before_the_first_tick_share_one_engine(monkeypatch):
    monkeypatch.setattr("ssaudio.ecs.audio.native_rate", lambda _: RATE)
    menu = ecs.install()
    esper.switch_world("level")
    assert ecs.install() is menu
    menu.close()


def test_a_hud_world_restarts_no_loop(game):
    hum, voices = esper.create_entity(ecs.Emitter(tone(500))), set()
    for _ in range(60):
        esper.switch_world("hud")
        game.audio.attach()
        game.run(0.01)
        esper.switch_world("default")
        game.run(0.01)
        voices.add(game.audio.voice(hum))
    assert len(voices) == 1


def test_a_world_that_others_tick_without_fades_after_a_quarter_of_a_second(game):
    esper.create_entity(ecs.Emitter(tone(500)))
    game.run(0.1)
    esper.switch_world("menu")
    game.audio.attach()
    assert level(game.run(0.24), 500) > 0.9
    assert silent(game.hear(after=0.08))


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the settings by XDG_CONFIG_HOME")
@pytest.mark.parametrize(
    ("stored", "end", "after"),
    [
        ({}, "while not a.settings.path.read_text().count('0.1'): time.sleep(0.001)", 0.1),
        ({"ss_music_volume": 0.2, "ss_sound_muted": None}, "", 0.2),
    ],
    ids=["killed with no exit handler", "full disk"],
)
def test_no_setting_is_lost_and_no_draft_is_left(tmp_path, monkeypatch, stored, end, after):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (file := tmp_path / "game/audio.json").parent.mkdir()
    file.write_text(json.dumps(stored))
    program = f"""import os, resource, time, ssaudio.ecs
{"" if end else "resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"}
a = ssaudio.ecs.install(ssaudio.Engine(), app="game")
a.volumes.music = 0.1
{end}
{"os.kill(os.getpid(), 9)" if end else ""}"""
    subprocess.run([sys.executable, "-B", "-c", program], timeout=60, capture_output=True)
    assert json.loads(file.read_text())["ss_music_volume"] == after
    assert list(file.parent.iterdir()) == [file]
