"""What has a thread of its own beside a host: a watched bank, a device and the inspector."""

import re
import subprocess
from base64 import b64decode

import numpy as np
import pytest

from tests.hosts.building import pitch, read_floats
from tests.inspector.reading import ask, frames_of
from tests.programs import require

WATCHING = """
ffi.cdef("int usleep(unsigned)")
local function save(hz)
    local file = assert(io.open("watched.toml", "w"))
    file:write('[sounds.fan]\\nsynth = "tone"\\nloop = true\\nrate = ', hz)
    file:close()
end
local function until_true(holds)
    for _ = 1, 3000 do
        if holds() then return end
        ffi.C.usleep(10000)
        world:tick()
    end
    error("it never came true")
end
save(1)
world:load_bank("watched.toml", { watch = true })
local fan = world:spawn({ Emitter = { sound = "fan" } })
wait(60)
"""


def test_a_watched_bank_follows_saves_outlives_a_broken_one_and_unloads(face):
    [warning, gone] = face(f"""{WATCHING}
        local warning
        world.on_warning = function(message) warning = message end
        save("0.5\\n[parameters]\\nsaved = 1")
        until_true(function() return world:get_parameter("saved") == 1 end)
        save("oops")
        until_true(function() return warning end)
        print((warning:gsub("\\n", " ")))
        wait(60)
        world:unload_bank("./watched.toml")
        wait(10)
        print(fan:explain())
    """)
    assert re.match("the last good bank plays on: .*watched.toml", warning)
    assert gone.startswith("silent")
    assert list(map(pitch, np.split(read_floats("heard.raw")[:96000], 2))) == [440, 220]


def test_a_batch_keeps_the_watcher_from_the_engine(face):
    assert face(f"""{WATCHING}
        world:batch(function()
            save("2\\n[parameters]\\nsaved = 1")
            ffi.C.usleep(800000)
            print(world:get_parameter("saved"))
        end)
        until_true(function() return world:get_parameter("saved") == 1 end)
        world:batch(function() world:close() end)
        print(ssaudio.new(arg[1], {{ offline = true }}):spawn())
    """) == ["0", "entity 1"]


def test_a_world_lists_devices_moves_to_one_and_suspends(face, pulse):
    script = """
        ffi.cdef("int usleep(unsigned)")
        world = ssaudio.new(arg[1], { buffer_ms = 100 })
        local name = world:devices()[1]
        world:start({ device = name, buffer_ms = 100 })
        print(world.engine.device == name, (pcall(world.render, world, 1)))
        world:suspend()
        local time = world.engine.time
        ffi.C.usleep(200000)
        print(world.engine.time == time)
        world:resume()
        for _ = 1, 1000 do
            if world.engine.time < time + 0.1 then ffi.C.usleep(10000) end
        end
        print(world.engine.time >= time + 0.1)
    """
    assert face(script, pulse.environment) == ["true\tfalse", "true", "true"]


@pytest.mark.proof
def test_a_bundles_inspector_serves_its_page_and_saves_the_hosts_world(bundle, tmp_path):
    (tmp_path / "bank.toml").write_text('[sounds.fan]\nsynth = "tone"\nloop = true')
    script = f"""
        package.path = "{bundle}/lua/?.lua"
        local world = require("ssaudio_world").new("{bundle}", {{ offline = true }})
        world:load_bank("bank.toml")
        world:spawn({{ Position = {{}}, Listener = {{}} }})
        world:spawn({{ Position = {{ x = 3 }}, Emitter = {{ sound = "fan" }} }})
        world:spawn({{ Position = {{ x = 5 }}, WarpPuddle = {{ radius = 2 }} }})
        local url = world:inspect()
        for _ = 1, 60 do world:tick() world:render(800) end
        print(url)
        io.flush()
        io.read()
        world:close_inspector()
        world:save_inspector("bug.html")
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([require("luajit"), "-e", script], cwd=tmp_path, env={}, **pipes) as host:
        announced, url = host.stdout.readline(), host.stdout.readline()
        assert announced.endswith(url)
        with ask(url.strip()) as response:
            status, page = response.status, response.read()
    assert (host.returncode, status, b"importmap" in page) == (0, 200, True)
    frames = frames_of(tmp_path / "bug.html")
    assert len(frames) > 8
    assert "fan" in str(frames)
    assert np.frombuffer(b64decode(frames[-1]["puddles"])).tolist() == [3, 5, 0, 2]
