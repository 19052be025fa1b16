"""libssaudio_world: linked from C and C++, and under dlopen from LuaJIT."""

import json
import re
import sys
import sysconfig
import venv
from dataclasses import is_dataclass

import esper
import numpy as np
import pytest
from scipy.io import wavfile

import ssaudio
from ssaudio import ecs
from ssaudio.cli import main
from ssaudio.hosts import build
from tests.hosts.building import (
    BINDINGS,
    HERE,
    assert_identical,
    exports,
    pitch,
    read_floats,
    run_c,
    ticks,
)


@pytest.mark.usefixtures("scene")
def test_the_fuel_pipes_in_c_are_pythons(world_library, tmp_path):
    printed = run_c(BINDINGS / "c" / "fuel_pipes.c", tmp_path, world_library)
    assert ["heard" in line for line in printed.splitlines()] == [True, False, False, True, False]

    noise, level, rush = 1, 0, []
    for _ in range(48000):
        noise = (noise * 1664525 + 1013904223) % 2**32
        level += (noise / 2**31 - 1 - level) / 8
        rush.append(level)
    with ssaudio.Engine() as engine:
        audio = ecs.install(engine)
        engine.sounds["rush"] = ssaudio.Clip.from_array(rush, 48000)
        air, hands, fuel = ecs.Compartment(), ecs.Hands(), ecs.Supply()
        cabin = esper.create_entity(air)
        esper.create_entity(ecs.Listener(), ecs.Position(), ecs.Inside(cabin), hands)
        tanks = {-2: esper.create_entity(fuel), 3: esper.create_entity(ecs.Supply())}
        port, starboard = (
            esper.create_entity(
                ecs.Part(), ecs.Position(x), ecs.Inside(cabin), ecs.Emitter("rush"), ecs.FedBy(tank)
            )
            for x, tank in tanks.items()
        )
        blocks = ticks(audio, 120)
        air.pressure = 0
        blocks += ticks(audio, 180)
        fuel.connected = False
        for hands.left, count in (port, 120), (starboard, 180), (None, 120):
            blocks += ticks(audio, count)
    assert_identical(wavfile.read(tmp_path / "fuel_pipes.wav")[1], np.concatenate(blocks))


@pytest.mark.usefixtures("scene", "lua")
def test_salvage_in_cpp_is_pythons_while_another_world_ticks(world_library, tmp_path):
    run_c(HERE / "salvage.cpp", tmp_path, world_library)

    mix, spawn = ssaudio.Mix.default(), esper.create_entity
    mix.pressure_time, mix.room = 0.25, ssaudio.Clip.from_array([0.5, 0, -0.25, 0.125], 44100)
    with ssaudio.Engine(44100, mix=mix, seed=3) as engine:
        audio = ecs.install(engine, units_per_meter=2)
        engine.sounds["hum"] = "hüm.wav"
        place, air = ecs.Position(), ecs.Environment()
        player = spawn(place, ecs.WarpState(), ecs.Listener(forward=(1, -1, 0)))
        spawn(ecs.Position(4), ecs.WarpPuddle(1))
        spawn(ecs.MusicTrack("music.wav", fade=0))
        spawn(ecs.Ambience("hum", gain=0.5))
        spawn(air)
        core = spawn(ecs.Position(9), ecs.Part(), ecs.Reactor())
        metal = ecs.AudioMaterial("clang.wav", "hum", mass=40)
        panel = spawn(ecs.Position(6), ecs.Part(), metal, ecs.Emitter("hum", rate=1.5))
        joint = spawn(ecs.Joint(core, panel))
        pieces = [spawn(ecs.Position(5)), spawn(ecs.Position(7))]

        def split():
            esper.add_component(pieces[0], ecs.AudioMaterial(mass=4))
            audio.split(panel, pieces, held=pieces[1])
            esper.delete_entity(panel, immediate=True)

        events = {
            10: lambda: audio.play("clang.wav", core),
            30: lambda: setattr(air, "pressure", 0),
            60: lambda: esper.add_component(player, ecs.Hands(left=panel)),
            90: lambda: audio.collide(panel, core),
            120: lambda: esper.delete_entity(joint, immediate=True),
            150: split,
            180: lambda: audio.collide(*pieces, intensity=0.5),
            210: lambda: engine.buses["music"].set(gain=2),
            240: lambda: esper.remove_component(player, ecs.Hands),
        }
        blocks = []
        for tick in range(300):
            place.x, place.y = tick / 32, 0.5
            events.get(tick, lambda: None)()
            blocks += ticks(audio, 1)
    assert_identical(read_floats(tmp_path / "scene.raw"), np.concatenate(blocks))


@pytest.mark.usefixtures("lua")
def test_the_audio_thread_needs_no_python_and_its_streams_are_fed(world_library, tmp_path):
    assert run_c(HERE / "audio_thread.c", tmp_path, world_library, "-pthread", "-ldl") == "0\n"
    heard = read_floats(tmp_path / "heard.raw")
    assert pitch(heard[:48000]) == pitch(heard[-48000:]) == 440


def test_a_world_plays_by_itself_through_a_device(lua, pulse):
    script = """
        local world = create("SSA_WORLD_DEVICE", { buffer_ms = 100 })
        spawn(world, { MusicTrack = { sound = "music.wav", fade = 0 } })
        check(ssa.ssa_world_tick(world))
        print(ssa.ssa_world_render(world, ffi.new("float[2]"), 1) == "SSA_ERROR_NULL")
        ffi.cdef("int usleep(unsigned)")
        while ssaudio.core.ssa_frames_rendered(ssa.ssa_world_engine(world)) < 48000 do
            ffi.C.usleep(10000)
        end
    """  # and it exits in mid-sound
    with pulse.record() as recording:
        assert lua(script, pulse.environment) == ["true"]
        assert pitch(recording.samples) == pytest.approx(440, abs=2)


@pytest.mark.usefixtures("scene")
def test_a_door_and_a_reverb_in_lua_are_pythons(lua, tmp_path):
    [printed] = lua("""
        local world = create()
        local hangar = spawn(world, { Compartment = { decay = 2 } })
        local door = spawn(world, { Position = { x = -3 } })
        local to_outside = fields({ a = hangar, b = 0, open = 0 })
        for i = 0, 2 do
            if ffi.string(to_outside[i].name) == "b" then to_outside[i].kind = 0 end
        end
        check(ssa.ssa_world_set(world, door, "Door", to_outside))
        spawn(world, { Position = {}, Listener = {} })
        local clang = spawn(world, { Position = { x = 5 }, Inside = { compartment = hangar } })
        check(ssa.ssa_world_play(world, "clang.wav", clang, nil, nil))
        record(world, 6)
        local text = ffi.new("const char *[1]")
        check(ssa.ssa_world_explain(world, clang, text))
        print(ffi.string(text[0]))
        check(ssa.ssa_world_set(world, door, "Door", fields({ open = 1 })))
        record(world, 84)
    """)
    assert "by door 2; it is muffled" in printed
    with ssaudio.Engine() as engine:
        audio, spawn = ecs.install(engine), esper.create_entity
        hangar = spawn(ecs.Compartment(decay=2))
        spawn(ecs.Position(-3), door := ecs.Door(hangar, None, open=0))
        spawn(ecs.Position(), ecs.Listener())
        audio.play("clang.wav", spawn(ecs.Position(5), ecs.Inside(hangar)))
        blocks = ticks(audio, 6)
        door.open = 1
        blocks += ticks(audio, 84)
    assert_identical(read_floats(tmp_path / "heard.raw"), np.concatenate(blocks))
    assert np.abs(blocks[-1]).max() > 1e-5, "only the hangar rings so long"


def test_every_component_is_reached_by_its_name(lua):
    names = {name for name in ecs.__all__ if is_dataclass(getattr(ecs, name))}
    needs = dict.fromkeys(("Emitter", "Ambience", "MusicTrack"), "sound = 'clang.wav'")
    needs |= {"WarpPuddle": "radius = 1", "Inside": "compartment = 1", "FedBy": "supply = 1"}
    needs |= dict.fromkeys(("Joint", "Door"), "a = 1, b = 1")
    components = ", ".join(f"{name} = {{ {needs.get(name, '')} }}" for name in names)
    script = f"""
        local world = create()
        local entity = spawn(world, {{ {components} }})
        print(tonumber(ssa.ssa_world_tick(world)), get(world, entity, "Supply", "connected").x)
    """
    assert len(names) > 20
    assert lua(script) == ["0\t1"]


def test_fields_read_back_as_they_were_set_or_as_systems_wrote_them(lua):
    assert lua("""
        local world = create()
        local part = spawn(world, { Part = {}, Position = {}, WarpPuddle = { radius = 2.5 },
                                    Emitter = { sound = "hüm.wav", direction = { 1, 2, 3 } } })
        local player = spawn(world, { Position = {}, Listener = {}, WarpState = {},
                                      Hands = { left = part, right = part } })
        record(world, 1)
        print(ffi.string(get(world, part, "Emitter", "sound").text))
        print(get(world, part, "Emitter", "direction").z)
        print(get(world, part, "WarpPuddle", "radius").x)
        print(get(world, part, "Emitter", "bus").kind == ssa.SSA_FIELD_NONE)
        print(get(world, player, "WarpState", "inside").x, get(world, part, "Touches", "grab").x)
    """) == ["hüm.wav", "3", "2.5", "true", "1\t2"]


BANK = """
[sounds.drive]
files = ["hüm.wav"]
loop = true
curves = [{ parameter = "throttle", target = "rate", points = [[0, 1], [1, 2]] }]

[sounds.hit]
files = ["clang.wav"]

[snapshots.hush]
buses.game.gain_db = -60
"""


def test_a_banks_sounds_follow_parameters_and_snapshots(lua, tmp_path):
    (tmp_path / "bank.toml").write_text(BANK, encoding="utf-8")
    assert lua("""
        local world = create()
        check(ssa.ssa_world_load_bank(world, "bank.toml", true))
        local ship = spawn(world, { Emitter = { sound = "drive" } })
        record(world, 60)
        check(ssa.ssa_world_set_parameter(world, ssa.ssa_number("throttle", 1)))
        record(world, 60)
        check(ssa.ssa_world_set(world, ship, "Parameters", fields { throttle = 0.5 }))
        print(get(world, ship, "Parameters", "throttle").x)
        record(world, 60)
        local taken_back = ffi.new("ssa_field[2]", { ssa.ssa_none("throttle"), {} })
        check(ssa.ssa_world_set(world, ship, "Parameters", taken_back))
        record(world, 60)
        check(ssa.ssa_world_remove(world, ship, "Emitter"))
        check(ssa.ssa_world_play(world, "hit", 0, fields { loop = true }, nil))
        record(world, 60)
        check(ssa.ssa_world_set_snapshot(world, "hush", fields { fade = 0 }))
        record(world, 120)
    """) == ["0.5"]
    seconds = np.split(read_floats("heard.raw"), 7)
    assert list(map(pitch, seconds[:5])) == pytest.approx([110, 220, 165, 220, 700], abs=1)
    assert np.abs(seconds[6]).max() < np.abs(seconds[4]).max() / 500


@pytest.mark.parametrize("sound", ["both", "clang.wav"])
def test_a_stop_reaches_every_layer(lua, tmp_path, sound):
    layered = BANK + "[sounds.both]\nlayers = ['drive', 'hit']"
    (tmp_path / "bank.toml").write_text(layered, encoding="utf-8")
    lua(f"""
        local world, voice = create(), ffi.new("ssa_voice[1]")
        check(ssa.ssa_world_load_bank(world, "bank.toml", true))
        check(ssa.ssa_world_play(world, "{sound}", 0, fields {{ loop = true }}, voice))
        record(world, 60)
        check(ssa.ssa_world_stop(world, voice[0], 0.1))
        record(world, 240)
        check(ssa.ssa_world_stop(world, voice[0], 0))
    """)
    first, *_, last = np.split(read_floats("heard.raw"), 5)
    assert np.abs(last).max() < np.abs(first).max() / 1000


def test_the_cores_calls_reach_every_layer(lua, tmp_path):
    layers = "layers = [{ files = 'hüm.wav' }, { files = 'clang.wav' }]"
    (tmp_path / "bank.toml").write_text(f"[sounds.both]\nloop = true\n{layers}", encoding="utf-8")
    lua("""
        local world, voice = create(), ffi.new("ssa_voice[1]")
        check(ssa.ssa_world_load_bank(world, "bank.toml", true))
        check(ssa.ssa_world_play(world, "both", 0, nil, voice))
        record(world, 60)
        ssaudio.check(ssa.ssa_voice_set_rate(ssa.ssa_world_engine(world), voice[0], 2))
        record(world, 120)
    """)
    before, _, after = (np.abs(np.fft.rfft(x[:, 0])) for x in np.split(read_floats("heard.raw"), 3))
    assert (sorted(before.argsort()[-2:]), sorted(after.argsort()[-2:])) == (
        [110, 700],
        [220, 1400],
    )


FAILURES = [
    ('set(world, e, "Emiter", nil)', -1, "unknown component 'Emiter'.*'Emitter'"),
    ('set(world, e, "Emitter", fields { gain = 0, gian = 1 })', -1, "'gian'.*'gain'"),
    ('set(world, e, "Joint", fields { a = 1 })', -1, "a new Joint needs the field 'b'"),
    ('set(world, 99, "Part", nil)', -1, "there is no entity 99"),
    ('set(world, e, "Part", ffi.new("ssa_field[2]", {{ name = "x", kind = 9 }, {}}))', -1, "kind"),
    ("set(world, e, nil, nil)", -1, "ssa_world_set was given a null pointer"),
    ('get(world, e, "Hands", "left", ffi.new("ssa_field"))', -1, "has no Hands"),
    ("delete(world, 0)", -1, "there is no entity 0"),
    ('move(world, ffi.new("ssa_entity[2]", e, 99), ffi.new("ssa_vec3[2]"), 2)', -1, "entity 99"),
    ('split(world, e, ffi.new("ssa_entity[1]", 99), 1, 0)', -1, "there is no entity 99"),
    ("collide(world, e, e, fields { intensity = 0 / 0 })", -1, "intensity"),
    ('play(world, "clang.wav", 0, fields { volume = 1 }, nil)', -1, "volume"),
    ('play(world, "clang.wav", 0, fields { rate = 99 }, nil)', -3, "limits"),
    ('load(world, "a", "missing.wav")', -2, "missing.wav"),
    ('load(world, "a", "host.lua")', -2, "host.lua"),
    ('load_samples(world, "a", ffi.new("float[1]", 0 / 0), 1, 1, 48000)', -1, "finite"),
    ('load_samples(world, "a", ffi.new("float[1]"), 0, 1, 48000)', -1, "empty"),
    ('load_bank(world, "host.lua", false)', -2, "host.lua"),
    ('set_parameter(world, ssa.ssa_number("a", 1 / 0))', -1, "finite"),
    ("tick(nil)", -1, "null pointer"),
    ("tick(gone)", -1, "destroyed"),
    ('create(2, nil, fields { units = 2 }, ffi.new("ssa_world *[1]"))', -1, "units_per_meter"),
    ('create(7, nil, nil, ffi.new("ssa_world *[1]"))', -1, "unknown output 7"),
    ('create(2, ffi.new("ssa_config"), nil, ffi.new("ssa_world *[1]"))', -3, "sample rate"),
]


def test_an_exception_becomes_a_result_and_a_message_and_the_world_plays_on(lua):
    calls = "\n".join(f"report(ssa.ssa_world_{call})" for call, _, _ in FAILURES)
    lines = lua(f"""
        local world, gone = create(), create()
        ssa.ssa_world_destroy(gone)
        local e = spawn(world, {{ Emitter = {{ sound = "hüm.wav" }} }})
        {calls}
        record(world, 60)
    """)
    for line, (call, result, message) in zip(lines, FAILURES, strict=True):
        assert re.match(f"{result}\t.*{message}", line), call
    assert pitch(read_floats("heard.raw")) == 110


def test_a_bad_component_is_one_warning_from_the_tick(lua):
    first, second = lua("""
        local world = create()
        spawn(world, { Emitter = { sound = "missing.wav" } })
        report(ssa.ssa_world_tick(world))
        print(tonumber(ssa.ssa_world_tick(world)))
    """)
    assert re.match("1\tthe Emitter of entity 1: .*missing.wav", first)
    assert second == "0"


def test_volumes_are_saved_even_if_the_host_exits_at_once(lua, tmp_path):
    script = """
        local world = create(nil, { app = "salvage" })
        local volumes = spawn(world, { BusVolumes = {} })
        check(ssa.ssa_world_tick(world))
        check(ssa.ssa_world_set(world, volumes, "BusVolumes", fields { music = 0.25 }))
    """
    lua(script, {"HOME": str(tmp_path)})
    [stored] = tmp_path.glob(".config/salvage/*.json")
    assert json.loads(stored.read_text()) == {"ss_music_volume": 0.25}


def test_another_pythons_variables_are_ignored(lua, tmp_path):
    (tmp_path / "numpy.py").write_text("raise ImportError")
    elsewhere = {"PYTHONHOME": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    assert lua("print(spawn(create(), {}))", elsewhere) == ["1"]


def test_a_python_that_has_lost_ssaudio_is_an_error_and_the_host_survives(
    lua, tmp_path, monkeypatch
):
    venv.create(tmp_path / "empty")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "empty" / "bin" / "python"))
    script = 'report(ssa.ssa_world_create(2, nil, nil, ffi.new("ssa_world *[1]")))\n' * 2
    first, second = lua(script, library=build.world_library(tmp_path))
    assert first == second
    assert re.match("-4\t.*empty/bin/python cannot run ssaudio: .*", first)


def test_the_command_says_so_when_python_has_no_shared_library(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sysconfig.get_config_vars(), "LIBDIR", str(tmp_path))
    assert main(["world", "--out", str(tmp_path)]) == 1
    assert "no shared library" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_the_library_exports_the_headers_functions_and_nothing_else(world_library):
    header = (build.FOLDER / "include" / "ssaudio_world.h").read_text()
    assert exports(world_library, "--dynamic") == set(re.findall(r"(?m)^\w.*?(ssa_\w+)\(", header))
