import sys
from pathlib import Path

import esper
import numpy as np
import pytest
from scipy.io import wavfile

from tests.hosts.building import make_bundle, run, run_lua

PRELUDE = """
local ffi, ssaudio = require("ffi"), require("ssaudio")
local ssa, fields, check = ssaudio.load_world(arg[1], arg[2]), ssaudio.fields, ssaudio.check_world
local function report(result) print(tonumber(result), ffi.string(ssa.ssa_world_message())) end
local function create(output, options)
    local world = ffi.new("ssa_world *[1]")
    check(ssa.ssa_world_create(output or "SSA_WORLD_OFFLINE", nil, fields(options or {}), world))
    return world[0]
end
local function spawn(world, components)
    local entity = ffi.new("ssa_entity[1]")
    check(ssa.ssa_world_spawn(world, entity))
    for name, values in pairs(components) do
        check(ssa.ssa_world_set(world, entity[0], name, fields(values)))
    end
    return entity[0]
end
local function get(world, entity, component, name)
    local field = ffi.new("ssa_field")
    check(ssa.ssa_world_get(world, entity, component, name, field))
    return field
end
local function record(world, ticks)
    local out, file = ffi.new("float[1600]"), assert(io.open("heard.raw", "ab"))
    for _ = 1, ticks do
        check(ssa.ssa_world_tick(world))
        ssaudio.check(ssa.ssa_world_render(world, out, 800))
        file:write(ffi.string(out, 6400))
    end
    file:close()
end
"""
FACE_PRELUDE = """
local ssaudio = require("ssaudio_world")
local world = ssaudio.new(arg[1], { offline = true })
local ticks = 0
local function wait(count, on_event)
    local file = assert(io.open("heard.raw", "ab"))
    for _ = 1, count do
        world:tick()
        for event in world:events() do
            if on_event then on_event(event) end
        end
        file:write(world:render(800))
        ticks = ticks + 1
    end
    file:close()
end
"""


@pytest.fixture(autouse=True, scope="package")
def _linux():
    if sys.platform != "linux":
        pytest.skip("the hosts are built with Linux's tools")


@pytest.fixture(scope="package")
def world_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world") / "a földer"
    return Path(run(sys.executable, "-m", "ssaudio", "world", "--out", folder).strip())


@pytest.fixture(scope="package")
def bundle(tmp_path_factory):
    return make_bundle(tmp_path_factory.mktemp("bundle"))


@pytest.fixture
def scene():
    esper.switch_world("hosts")
    yield
    esper.switch_world("default")
    esper.delete_world("hosts")


@pytest.fixture
def face(lua):
    """The same as `lua`, with an offline `world` from ssaudio_world.lua."""
    return lambda script, env=None: lua(FACE_PRELUDE + script, env)


@pytest.fixture
def lua(world_library, tmp_path, monkeypatch):
    """Runs a script in a folder with some sounds, and gives the lines that it printed."""
    monkeypatch.chdir(tmp_path)
    for name, hz, seconds in ("music", 440, 8), ("hüm", 110, 1), ("clang", 700, 0.25):
        tone = 0.5 * np.sin(2 * np.pi * hz * np.arange(round(48000 * seconds)) / 48000)
        wavfile.write(f"{name}.wav", 48000, tone.astype(np.float32))

    def run(script, env=None, library=world_library):
        (tmp_path / "host.lua").write_text(PRELUDE + script, encoding="utf-8")
        return run_lua("host.lua", tmp_path, library, env=env).splitlines()

    return run
