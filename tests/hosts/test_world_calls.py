"""The world's music, voices, events, settings and banks, through the Lua face."""

import json
from pathlib import Path

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from tests.hosts.building import assert_identical, pitch, read_floats, ticks

BANK = """
[sounds.calm]
files = "music.wav"
tempo = 150
beats_per_bar = 3

[sounds.fight]
synth = "engine_hum"
tempo = 240

[sounds.line]
files = "hüm.wav"
markers = [{ time = 0.11, text = "Sö." }, { time = 0.71, text = "Go." }]

[sounds.drive]
files = "hüm.wav"
loop = true
curves = [{ parameter = "throttle", target = "rate", points = [[0, 1], [1, 2]] }]

[sounds.never]
files = "clang.wav"
chance = 0

[snapshots.hush]
buses.game.gain_db = -12
"""
TELL = """
world:load_bank("bank.toml")
local function tell(event)
    print(ticks, event.kind, event.number or event.text or tostring(event.entity or event.voice))
end
"""


@pytest.fixture(autouse=True)
def _bank(tmp_path):
    (tmp_path / "bank.toml").write_text(BANK, encoding="utf-8")


def in_python(script, **options):
    """Plays a script, which yields how many ticks to wait, and returns the samples."""
    with ssaudio.Engine() as engine:
        audio = ecs.install(engine, **options)
        engine.load_bank("bank.toml")
        return np.concatenate([b for count in script(audio, engine) for b in ticks(audio, count)])


@pytest.mark.usefixtures("scene")
def test_the_music_is_pythons(face):
    printed = face("""
        world:load_bank("bank.toml")
        local music = world.music
        print(music.voice, music.beat)
        local calm = music:play("calm", { fade = 0.1 })
        wait(30)
        print(music.voice == calm, ("%.1f %.1f %.1f"):format(music.time, music.beat, music.bar))
        music:stinger("clang.wav", { gain = 0.5 })
        music:play("fight", { sync = "bar", transition = "clang.wav" })
        wait(90)
        music:pause()
        wait(10)
        music:resume()
        music:seek(3.75)
        wait(2)
        music:queue("hüm.wav", { rate = 2 })
        wait(30)
        music:stop(0.1)
        wait(10)
    """)
    assert printed == ["nil\tnil", "true\t0.5 1.3 0.4"]

    def script(_, engine):
        music = engine.music
        music.play("calm", fade=0.1)
        yield 30
        music.stinger("clang.wav", gain=0.5)
        music.play("fight", sync="bar", transition="clang.wav")
        yield 90
        music.pause()
        yield 10
        music.resume()
        music.seek(3.75)
        yield 2
        music.queue("hüm.wav", rate=2)
        yield 30
        music.stop(0.1)
        yield 10

    assert_identical(read_floats("heard.raw"), in_python(script))


@pytest.mark.usefixtures("scene")
def test_voices_buses_walls_and_headphones_are_pythons(face):
    printed = face("""
        world = ssaudio.new(arg[1], { offline = true, units_per_meter = 2 })
        world:load_bank("bank.toml")
        world.volumes:set({ headphones = true, sfx = 0.5 })
        world:spawn({ Position = {}, Listener = {} })
        local air, ship = world:spawn({ Environment = {} }), world:spawn({ Position = { x = 6 } })
        world:set_occlusion(function(x1, _, _, x2, y2) return (x2 - x1 + y2) / 16 end)
        local first = world:play("clang.wav", { rate = { 0.5, 0.75 }, position = { x = 1, y = 2 } })
        local drive = ship:play("drive", {
            after = first, parameters = { throttle = 0.5 }, cone = { direction = { 0, 1 } },
        })
        wait(40)
        world:batch(function()
            drive:set({ rate = 1.5, cutoff = 900, hazard = true })
            drive:set_parameter("throttle", 1)
            drive:fade_to(0.25, 0.125)
            ship:move(3, 1)
        end)
        wait(20)
        print(drive.rate, drive.cutoff, drive.playing, first.playing, ship:voice() == drive)
        world:set_snapshot("hush", 1, 0)
        world:bus("game"):set({ gain = 0.5, rate = 0.75, fade = 0.125 })
        world:set_occlusion(nil)
        drive.cutoff = nil
        wait(20)
        print(world:bus("game").gain, drive:explain() == ship:explain())
        drive:pause()
        wait(5)
        drive:resume()
        drive:seek(0.5)
        drive:end_loop()
        world:replace_rush("clang.wav")
        air:set("Environment", { pressure = 0.5 })
        world:play("music.wav"):stop_at(0.125, 0.125)
        wait(30)
        world:play("music.wav")
        world:bus("game"):pause()
        wait(5)
        world:bus("game"):resume()
        wait(5)
        world:bus("game"):stop(0.125)
        wait(10)
    """)
    assert printed == ["1.5\t900\ttrue\tfalse\ttrue", "0.5\ttrue"]

    def script(audio, engine):
        audio.volumes.headphones, audio.volumes.sfx, game = True, 0.5, engine.buses["game"]
        esper.create_entity(ecs.Position(), ecs.Listener())
        esper.create_entity(air := ecs.Environment())
        ship = esper.create_entity(place := ecs.Position(6))
        audio.occlusion = lambda listener, source: (source.x - listener.x + source.y) / 16
        first = audio.play("clang.wav", rate=(0.5, 0.75), position=(1, 2))
        cone = ssaudio.Cone((0, 1))
        drive = audio.play("drive", ship, after=first, parameters={"throttle": 0.5}, cone=cone)
        yield 40
        with engine.batch():
            drive.rate, drive.cutoff, place.x, place.y = 1.5, 900, 3, 1
            drive.set_hazard(True)
            drive.set_parameter("throttle", 1)
            drive.fade_to(0.25, 0.125)
        yield 20
        engine.set_snapshot("hush", 1, fade=0)
        game.set(gain=0.5, fade=0.125)
        game.rate, audio.occlusion, drive.cutoff = 0.75, None, None
        yield 20
        drive.pause()
        yield 5
        drive.resume()
        drive.seek(0.5)
        drive.end_loop()
        engine.replace_rush("clang.wav")
        air.pressure = 0.5
        audio.play("music.wav").stop_at(0.125, 0.125)
        yield 30
        audio.play("music.wav")
        game.pause()
        yield 5
        game.resume()
        yield 5
        game.stop(0.125)
        yield 10

    assert_identical(read_floats("heard.raw"), in_python(script, units_per_meter=2))


def test_each_event_comes_in_the_first_tick_after_its_time(face):
    printed = face(f"""{TELL}
        local ship = world:spawn({{ Position = {{}}, Listener = {{}}, WarpState = {{}} }})
        world:spawn({{ Position = {{ x = 9 }}, WarpPuddle = {{ radius = 1 }} }})
        world.music:play("calm")
        print(world:play("line", {{ on_marker = true, on_end = true }}))
        world:play("line")
        wait(80, tell)
        world.music:stop()
        for _, x in ipairs({{ 9, 0, 9 }}) do
            ship:move(x, 0)
            wait(1, tell)
        end
        ship:delete()
        wait(1, tell)
    """)
    voice, *events = printed
    beats = [(1 + 24 * beat, "beat", beat) for beat in range(4)]  # 150 a minute, at 60 ticks
    expected = [(1, "bar", 0), (73, "bar", 1), *beats, (60, "end", voice)]
    expected += [(int(60 * t) + 1, "marker", text) for t, text in [(0.11, "Sö."), (0.71, "Go.")]]
    expected += [(80, "warp_enter", "entity 1"), (81, "warp_exit", "entity 1")]
    expected += [(82, "warp_enter", "entity 1"), (83, "warp_exit", "nil")]
    assert events == ["\t".join(map(str, event)) for event in sorted(expected)]


@pytest.mark.parametrize("stop", ["line:stop()", 'world:bus("game"):stop()', "line:seek(0.9)"])
def test_a_line_that_is_cut_short_reports_no_more_markers(face, stop):
    printed = face(f"""{TELL}
        local line = world:play("line", {{ on_marker = true, on_end = true }})
        for _ = 1, 300 do world:play("never") world:play("clang.wav"):stop() end
        wait(12, tell)
        {stop}
        wait(60, tell)
    """)
    assert [line.split("\t")[1] for line in printed] == ["marker", "end"]


def test_a_play_that_a_bank_keeps_silent_still_ends(face):
    assert face("""
        world:load_bank("bank.toml")
        local voice = world:play("never", { on_end = true })
        collectgarbage()
        wait(1, function(event) print(event.kind, event.voice == voice, voice.playing) end)
    """) == ["end\ttrue\tfalse"]


def test_a_full_queue_drops_its_oldest_and_says_how_many(face):
    assert face("""
        local voices = {}
        for i = 1, 1100 do
            voices[i] = world:play("clang.wav", { on_end = true })
            voices[i]:stop()
            world:render(512)
            world:tick()
        end
        local events = {}
        for event in world:events() do table.insert(events, event) end
        print(#events, events[1].kind, events[1].number)
        print(events[2].voice == voices[77], events[1025].voice == voices[1100])
        print(world:events()(world))
    """) == ["1025\tlost\t76", "true\ttrue", "nil"]


def test_settings_are_stored_for_the_next_run(face, tmp_path):
    start = 'world = ssaudio.new(arg[1], { offline = true, app = "skiff", mix = "flat" })\n'
    home = {"HOME": str(tmp_path)}
    script = "world.volumes:set({ sfx = 0.25, headphones = true }) print(world.settings.path)"
    [path] = face(start + script, home)
    assert json.loads(Path(path).read_text()) == {"ss_sfx_volume": 0.25, "ss_headphones": True}
    script = 'print(world.volumes.headphones) world:play("music.wav") wait(30)'
    assert face(start + script, home) == ["true"]
    assert read_floats("heard.raw")[4800:].max() == pytest.approx(0.25 * 0.5, rel=0.01)


def test_every_field_that_the_header_lists_is_read_and_those_to_write_read_back(face):
    header = (Path(__file__).parents[2] / "bindings/world/ssaudio_world.h").read_text()
    table = header[header.index(' *   "volumes"') : header.index(" *\n * A volume")]
    script, count = [], 0
    for line in table.splitlines():
        name = line[5:19].strip(' "') or name  # noqa: F821
        script += [f"local _ = world.{name}.{field}" for field in line[60:].split()]
        for field in line[19:60].split():
            value = {"muted": "true", "headphones": "true", "resynthesizer": 2}.get(field, 0.375)
            value = {"cache_bytes": 4096, "music_cutoff": 700}.get(field, value)
            script.append(f"world.{name}.{field} = {value} print(world.{name}.{field} == {value})")
            count += 1
    assert count > 15
    assert face("\n".join(script)) == ["true"] * count


def test_meters_read_a_sine_as_the_formulas_do(face):
    before, levels, names, loudness, muted = face("""
        world = ssaudio.new(arg[1], { offline = true, mix = "flat" })
        print(world.loudness.integrated)
        world:measure_loudness()
        local voice, bus = world:spawn():play("music.wav", { rate = 997 / 440 }), world:bus("game")
        wait(120)
        world:measure_loudness(false)
        print(voice.level, bus.rms)
        print(voice.name, voice.entity)
        bus.muted = true
        wait(60)
        print(world.loudness.momentary, world.loudness.true_peak_db)
        print(bus.silenced, voice.output_gain)
    """)
    assert (before, names, muted) == ("nil", "music.wav\t1", "true\t0")
    assert list(map(float, levels.split())) == pytest.approx([0.5, 0.5 / 2**0.5], rel=0.02)
    assert list(map(float, loudness.split())) == pytest.approx([-6.02, -6.02], abs=0.1)


def test_sounds_come_from_bytes_samples_and_live_writes_and_go_again(face):
    printed = face("""
        local function sine(hz, frames)
            local samples = {}
            for i = 1, frames do samples[i] = 0.5 * math.sin(2 * math.pi * hz * i / 8000) end
            return samples
        end
        world:load_bytes("packed", io.open("hüm.wav", "rb"):read("*a"))
        world:load_samples("made", sine(300, 8000), 8000)
        world:open_live("chat", 8000, 1, 2)
        for _, name in ipairs({ "packed", "made" }) do
            world:preload(name)
            world:play(name)
            world:unload(name)
            wait(60)
        end
        print(world:write_live("chat", sine(500, 8000)), world:write_live("chat", {}))
        local chat = world:spawn({ Emitter = { sound = "chat" } })
        wait(30)
        print(chat:voice().playing)
        world:unload("chat")
        wait(90)
        print(chat:voice() == nil or not chat:voice().playing, (pcall(world.play, world, "made")))
    """)
    assert printed == ["8000\t8000", "true", "true\tfalse"]
    assert list(map(pitch, np.split(read_floats("heard.raw"), 4)[:3])) == [110, 300, 500]
