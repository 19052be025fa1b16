import json
import subprocess
import sys
import threading

import esper
import pytest

from ssaudio import AudioWarning
from ssaudio.ecs import BusVolumes, settings
from tests.ecs.game import Game, fresh_world, level, tone


@pytest.fixture
def file():
    path = settings.settings_path("game")
    path.parent.mkdir()
    return path


def launch(**options):
    fresh_world()
    return Game(app="game", **options)


def loudness(game):
    game.audio.play(tone(500, 0.5))
    return level(game.hear(), 500, 0)


def test_volumes_are_heard_and_unmuting_restores_the_master(game):
    esper.create_entity(volumes := BusVolumes(master=0.5, sfx=0.4))
    assert game.audio.volumes is volumes
    assert loudness(game) == pytest.approx(0.2, rel=0.01)
    volumes.muted = True
    assert loudness(game) == 0
    volumes.muted = False
    assert loudness(game) == pytest.approx(0.2, rel=0.01)


def test_volumes_work_with_no_component_and_stay_when_it_goes(game):
    game.audio.volumes.master = 0.5
    assert loudness(game) == pytest.approx(0.5, rel=0.01)
    entity = esper.create_entity(volumes := BusVolumes(master=1, sfx=0.5))
    game.run(0.01)
    esper.delete_entity(entity)
    game.run(0.01)
    volumes.sfx = 1
    assert loudness(game) == pytest.approx(0.25, rel=0.01)
    assert game.audio.volumes == BusVolumes(master=0.5, sfx=0.5, music=1)


def test_a_volume_stepped_past_its_end_comes_straight_back(game):
    for step in (0.5, 0.5, -0.25):
        game.audio.volumes.sfx += step
    assert loudness(game) == pytest.approx(0.75, rel=0.01)


def test_unchanged_volumes_leave_the_engine_alone(game):
    esper.create_entity(volumes := BusVolumes())
    game.run(0.01)
    game.engine.master_volume = 0.9
    volumes.sfx = 0.5
    assert loudness(game) == pytest.approx(0.45, rel=0.01)


def test_only_an_assigned_field_is_stored_and_it_beats_the_games_default(file):
    game = launch()
    esper.create_entity(volumes := BusVolumes(master=0.9, sfx=0.7))
    volumes.sfx = 0.7
    game.run(0.01)
    volumes.music = 7
    game.audio.close()
    assert json.loads(file.read_text()) == {"ss_sfx_volume": 0.7, "ss_music_volume": 1}

    game = launch()
    esper.create_entity(volumes := BusVolumes(master=0.5, sfx=0.1))
    assert loudness(game) == pytest.approx(0.35, rel=0.01)
    assert volumes == BusVolumes(master=0.5, sfx=0.7, music=1)


def test_a_stored_mute_holds_from_the_first_frame(file):
    file.write_text('{"ss_sound_muted": true}')
    game = launch()
    game.engine.play(tone(500))
    assert not game.engine.render(4800).any()
    assert game.audio.volumes.muted


def test_without_an_app_nothing_is_stored(game, tmp_path):
    game.audio.volumes.music = 0.1
    game.audio.close()
    assert not list(tmp_path.iterdir())


def test_a_slider_never_waits_for_the_disk(file, monkeypatch):
    game = launch()
    writing, let_go = threading.Event(), threading.Event()
    writers = []

    def slow_disk(_):
        writers.append(threading.current_thread())
        writing.set()
        assert let_go.wait(30)

    monkeypatch.setattr("os.fsync", slow_disk)
    game.audio.volumes.music = 0
    assert writing.wait(30)
    for step in range(1, 101):
        game.audio.volumes.music = step / 200
        game.run(0.01)
    assert not file.exists()  # the first write is still under way, and appears whole or not at all
    assert threading.current_thread() not in writers
    let_go.set()
    game.audio.close()
    assert json.loads(file.read_text()) == {"ss_music_volume": 0.5}
    assert list(file.parent.iterdir()) == [file]


def test_the_last_change_is_on_disk_by_exit(file):
    program = f"""
import pathlib, platformdirs, ssaudio, ssaudio.ecs
platformdirs.user_config_path = lambda *_, **__: pathlib.Path({str(file.parent)!r})
ssaudio.ecs.install(ssaudio.Engine(), app="game").volumes.muted = True
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert not done.stderr
    assert json.loads(file.read_text()) == {"ss_sound_muted": True}


def test_other_keys_survive_even_if_written_while_the_game_runs(file):
    file.write_text('{"name": "old"}')
    game = launch()
    file.write_text('{"name": "Zoë", "keys": [1, 2]}', encoding="utf-8")
    game.audio.volumes.sfx = 0.5
    game.audio.close()
    assert json.loads(file.read_text()) == {"name": "Zoë", "keys": [1, 2], "ss_sfx_volume": 0.5}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_is_read(file, encoding):
    file.write_bytes('{\r\n"ss_sfx_volume": "0.5",\r\n"ss_sound_muted": "0"}\r\n'.encode(encoding))
    assert loudness(launch()) == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize(
    "content", [b"", b'{"ss_sfx_volume": 0.', b"[1]", b"\xff\x00\xfe", b'{"ss_sfx_volume": NaN}']
)
def test_a_damaged_file_warns_gives_the_defaults_and_is_kept_aside(file, content):
    earlier = file.with_name("audio.json.damaged")
    earlier.write_text("from before")
    file.write_bytes(content)
    with pytest.warns(AudioWarning, match="damaged"):
        game = launch()
    assert loudness(game) == pytest.approx(1, rel=0.01)
    assert file.with_name("audio.json.damaged1").read_bytes() == content
    assert earlier.read_text() == "from before"
    launch()  # and no second warning


def test_one_bad_value_does_not_lose_the_others(file):
    file.write_text('{"ss_sfx_volume": "loud", "ss_master_volume": 0.5, "name": "x"}')
    with pytest.warns(AudioWarning, match="ss_sfx_volume cannot be 'loud'"):
        assert loudness(launch()) == pytest.approx(0.5, rel=0.01)
    assert json.loads(file.read_text()) == {"ss_master_volume": 0.5, "name": "x"}


def test_an_unwritable_folder_warns_once_and_the_game_goes_on(file):
    game = launch()
    file.parent.rmdir()
    file.parent.write_text("a file where the folder should be")
    with pytest.warns(AudioWarning, match="cannot save") as caught:  # noqa: PT031
        for volume in (0.25, 0.5):
            game.audio.volumes.sfx = volume
            game.audio.settings.flush()
    assert len(caught) == 1
    assert loudness(game) == pytest.approx(0.5, rel=0.01)
    file.parent.unlink()
    game.audio.close()
    assert json.loads(file.read_text()) == {"ss_sfx_volume": 0.5}
