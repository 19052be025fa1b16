"""Hosts of libssaudio give the samples that Python gives."""

import shlex

import numpy as np
from scipy.io import wavfile

import ssaudio
from ssaudio.cli import main
from ssaudio.hosts.build import FOLDER
from tests.hosts.building import (
    BINDINGS,
    HERE,
    assert_identical,
    read_floats,
    run,
    run_c,
    run_csharp,
    run_lua,
)
from tests.hosts.flight import assert_flew, music
from tests.programs import require


def test_the_flight_in_c_is_pythons(tmp_path):
    run_c(BINDINGS / "c" / "warp_flight.c", tmp_path)
    assert_flew(tmp_path)


def test_the_flight_in_lua_is_pythons(tmp_path):
    run_lua(BINDINGS / "lua" / "warp_flight.lua", tmp_path)
    assert_flew(tmp_path)


def test_the_flight_in_csharp_is_pythons(tmp_path):
    run_csharp(BINDINGS.glob("csharp/*.cs"), tmp_path)
    assert_flew(tmp_path)


def test_the_live_flight_slows_the_music_by_a_fifth_and_recovers(tmp_path):
    sdl = shlex.split(run(require("sdl2-config"), "--cflags", "--libs"))
    to_disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard.raw"}
    run_c(BINDINGS / "c" / "warp_flight_sdl.c", tmp_path, *sdl, env=to_disk)
    left = read_floats(tmp_path / "heard.raw")[:, 0]
    left = left[np.flatnonzero(left)[0] :]

    def level(hz, start):
        piece = left[round(start * 48000) :][:60000]
        return abs(piece @ np.exp(-2j * np.pi * hz / 48000 * np.arange(len(piece))))

    for start, heard, unheard in (0, 220, 176), (2.4, 176, 220), (4.6, 220, 176):
        assert level(heard, start) > 5 * level(unheard, start)


def test_csharp_passes_every_shape_of_argument(tmp_path):
    printed = run_csharp([HERE / "Marshalling.cs", BINDINGS / "csharp" / "Ssaudio.cs"], tmp_path)
    *lines, error = printed.splitlines()
    assert lines == ["music False True", "11 11", "5 True False True", "False", "1 True"]
    assert "NaN" in error


def test_a_whole_scene_in_c_is_pythons_and_leaves_a_second_engine_alone(tmp_path):
    ended, level = run_c(HERE / "core_scene.c", tmp_path).split()
    assert_flew(tmp_path)

    mix = ssaudio.Mix.default()
    mix.pressure_time, mix.buses["game"].cutoff = 0.5, 6000
    mix.buses["radio"] = ssaudio.Strip()
    mix.ducks.append(ssaudio.Duck("radio", "music"))
    saw = (np.arange(4 * 48000) % 256 - 128) / 512
    wavfile.write(tmp_path / "music.wav", 48000, saw.astype(np.float32))
    changes = {30: ("depth", 1), 60: ("warp", 0.5), 90: ("pressure", 0)}
    changes |= {150: ("resynthesizer", 2), 240: ("master_volume", 0.75)}
    with ssaudio.Engine(44100, channels=6, mix=mix, seed=7) as engine:
        engine.music.play(tmp_path / "music.wav", loop=False)
        hazard = engine.play(music(), loop=True, position=(0, 0, 0), hazard=True, rate=1.25)
        engine.play(music(), bus="radio", at=0.5)
        blocks = []
        for tick in range(360):
            hazard.position = tick / 32 - 5, 0, 2
            if tick in changes:
                setattr(engine, *changes[tick])
            if tick == 210:
                hazard.set_touch("grab")
            blocks.append(engine.render(800))
        assert float(level) == engine.buses["grab"].level > 0
    assert_identical(read_floats(tmp_path / "scene.raw", 6), np.concatenate(blocks))
    assert ended == "2"


def test_config_names_the_librarys_folder_and_refuses_to_print_nothing(capsys):
    assert main(["config", "--libdir"]) == 0
    assert capsys.readouterr().out == f"{FOLDER}\n"
    assert main(["config"]) == 1
    assert "--cflags" in capsys.readouterr().err
