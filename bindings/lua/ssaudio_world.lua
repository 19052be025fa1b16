-- ssaudio's entity systems for LuaJIT and LÖVE. Names are Python's; docs/lua.md lists them.
--
--     local world = require("ssaudio_world").new(folder, { units_per_meter = 32 })
--     local ship = world:spawn({ Position = {}, Listener = {}, WarpState = {} })
--     world.music:play("theme.ogg")
--
--     ship:move(x, y)                            -- once a frame
--     world:tick()
--     for event in world:events() do print(event.kind) end
--
-- A mistake raises an error. Keep ssaudio.lua and ssaudio_calls.lua beside this file.
local ffi = require("ffi")
local calls = require((...):match("(.-)[^./]*$") .. "ssaudio_calls")
local call, fail, out, id_of = calls.call, calls.fail, calls.out, calls.id_of
local field, fields, value = calls.field, calls.fields, calls.value

local EVENTS = { "end", "marker", "beat", "bar", "warp_enter", "warp_exit", "lost" }
local OBJECTS = {
    "volumes", "settings", "warp", "collisions", "sounds", "engine", "stats", "loudness",
}
local CONFIG = { sample_rate = true, channels = true, max_voices = true, seed = true }

local ssaudio = { none = calls.none } -- stands for None in a table, which cannot hold nil
local World, Object, Music, Bus, Entity, Voice = {}, {}, {}, {}, calls.Entity, calls.Voice
World.__index, Entity.__index = World, Entity
local C

-- The same voice is the same table, so that an event's can be compared with a play's.
local function voice_of(world, id)
    id = tonumber(id)
    local voice = world._voices[id] or setmetatable({ world = world, id = id }, Voice)
    world._voices[id] = voice
    return voice
end

-- Makes the fields of a class's tables the library's, through the calls named `get` and `set`.
local function forward_fields(class, key, get, set)
    function class:__index(name)
        if class[name] then return class[name] end
        local read = value(call(self.world, C[get], self[key], name, out.field).field)
        if name == "voice" then return read ~= 0 and voice_of(self.world, read) or nil end
        return read
    end
    function class:__newindex(name, new)
        call(self.world, C[set], self[key], field(self.world, name, new))
    end
    function class:set(values) call(self.world, C[set], self[key], fields(self.world, values)) end
end

forward_fields(Object, "name", "ssa_world_read", "ssa_world_write")
forward_fields(Music, "name", "ssa_world_read", "ssa_world_write")
forward_fields(Bus, "name", "ssa_world_get_bus", "ssa_world_set_bus")
forward_fields(Voice, "id", "ssa_world_get_voice", "ssa_world_set_voice")

-- ---- A world ----

-- `folder` is a bundle. Options are those of ssa_world_create, and sample_rate, channels,
-- max_voices and seed. With `offline` there is no device, and you call `render`.
function ssaudio.new(folder, options)
    local core, config
    C, core = calls.load(folder)
    local output, rest = C.SSA_WORLD_DEVICE, {}
    for name, given in pairs(options or {}) do
        if name == "offline" then
            output = given and C.SSA_WORLD_OFFLINE or output
        elseif CONFIG[name] then
            if type(given) ~= "number" then fail("%s must be a number", name) end
            config = config or core.ssa_default_config()
            config[name] = given
        else
            rest[name] = given
        end
    end
    local world = setmetatable({ _entities = {}, _live_channels = {} }, World)
    calls.create(world, output, config, fields(world, rest))
    world._voices = setmetatable({}, { __mode = "v" })
    for _, name in ipairs(OBJECTS) do
        world[name] = setmetatable({ world = world, name = name }, Object)
    end
    world.music = setmetatable({ world = world, name = "music" }, Music)
    world._channels = world.engine.channels
    return world
end

-- Replace it to show warnings your own way. `tick` and `close` call it.
function World.on_warning(message) io.stderr:write("ssaudio: ", message, "\n") end

local function give_warnings(world)
    while world._warnings[1] do world.on_warning(table.remove(world._warnings, 1)) end
end

function World:tick()
    call(self, C.ssa_world_tick)
    give_warnings(self)
end

function World:close()
    if not calls.open[self] then return end
    self:set_occlusion(nil)
    calls.destroy(self)
    self._entities = {}
    give_warnings(self)
end

local function next_event(world)
    local event = call(world, C.ssa_world_poll, out.event).event
    local kind = EVENTS[event.kind]
    if kind == "end" then
        return { kind = kind, voice = voice_of(world, event.voice) }
    elseif kind == "marker" then
        local text = ffi.string(event.text)
        return { kind = kind, voice = voice_of(world, event.voice), text = text, time = event.time }
    elseif kind == "warp_enter" or kind == "warp_exit" then
        return { kind = kind, entity = world._entities[event.entity] }
    end
    return kind and { kind = kind, number = event.number }
end

-- Gives a `for` each event that waits: a table with a `kind`, and the fields that go with that.
function World:events() return next_event, self end

-- What `action` does is heard together.
function World:batch(action)
    call(self, C.ssa_world_begin_batch)
    local worked, failure = pcall(action)
    if calls.open[self] then call(self, C.ssa_world_end_batch) end
    if not worked then error(failure, 0) end
end

-- Returns an offline world's next frames, as a string of interleaved 32-bit floats.
function World:render(frames)
    if not calls.open[self] then fail("the world is closed") end
    if type(frames) ~= "number" or frames < 0 or frames % 1 ~= 0 then
        fail("frames must be a whole number (got %s)", tostring(frames))
    end
    local samples = ffi.new("float[?]", frames * self._channels)
    if C.ssa_world_render(self._handle, samples, frames) ~= 0 then
        fail("only a world that is made with offline = true can be rendered")
    end
    return ffi.string(samples, ffi.sizeof(samples))
end

function World:measure_loudness(on) call(self, C.ssa_world_measure_loudness, on ~= false) end
function World:inspect() return ffi.string(call(self, C.ssa_world_inspect, out.text).text[0]) end
function World:save_inspector(path) call(self, C.ssa_world_save_inspector, path) end
function World:close_inspector() call(self, C.ssa_world_close_inspector) end

function World:devices()
    local devices, names = {}, ffi.string(call(self, C.ssa_world_devices, out.text).text[0])
    for name in names:gmatch("(.-)\n") do table.insert(devices, name) end
    return devices
end

function World:start(options) call(self, C.ssa_world_start, fields(self, options)) end
function World:suspend() call(self, C.ssa_world_set_suspended, true) end
function World:resume() call(self, C.ssa_world_set_suspended, false) end

-- `ask(x1, y1, z1, x2, y2, z2)` is given the listener and a source, and gives 0 to 1 or a boolean.
function World:set_occlusion(ask)
    local warned = false
    local callback = ask and ffi.cast("ssa_occlusion", function(_, a, b)
        self._asking = true
        local worked, answer = pcall(ask, a.x, a.y, a.z, b.x, b.y, b.z) -- Python is below us
        self._asking = false
        if worked then return tonumber(answer) or (answer and 1 or 0) end
        if not warned then table.insert(self._warnings, "occlusion: " .. tostring(answer)) end
        warned = true
        return 0
    end) or nil
    call(self, C.ssa_world_set_occlusion, callback, nil)
    if self._occlusion then self._occlusion:free() end
    self._occlusion = callback
end

-- ---- Sounds and banks ----

function World:load(name, path) call(self, C.ssa_world_load, name, path) end
function World:load_bytes(name, bytes) call(self, C.ssa_world_load_bytes, name, bytes, #bytes) end
function World:preload(sound) call(self, C.ssa_world_preload, sound) end
function World:unload(name) call(self, C.ssa_world_unload, name) end
function World:replace_rush(sound) call(self, C.ssa_world_replace_rush, sound) end

function World:load_samples(name, samples, sample_rate, channels)
    local array, frames = calls.floats(samples, channels or 1)
    call(self, C.ssa_world_load_samples, name, array, frames, channels or 1, sample_rate)
end

function World:open_live(name, sample_rate, channels, seconds)
    call(self, C.ssa_world_open_live, name, channels or 1, sample_rate, seconds or 1)
    self._live_channels[name] = channels
end

-- Returns the frames that are yet to play.
function World:write_live(name, samples)
    local array, frames = calls.floats(samples, self._live_channels[name] or 1)
    return call(self, C.ssa_world_write_live, name, array, frames, out.count).count[0]
end

-- Options: preload, watch.
function World:load_bank(path, options)
    options = options or {}
    for name in pairs(options) do
        if name ~= "preload" and name ~= "watch" then fail("load_bank has no option %s", name) end
    end
    local action = options.watch and C.ssa_world_watch_bank or C.ssa_world_load_bank
    call(self, action, path, options.preload or false)
end

function World:unload_bank(path) call(self, C.ssa_world_unload_bank, path) end

function World:set_parameter(name, new)
    call(self, C.ssa_world_set_parameter, field(self, name, new)[0])
end

function World:get_parameter(name)
    return value(call(self, C.ssa_world_get_parameter, name, out.field).field)
end

function World:set_snapshot(name, amount, fade)
    call(self, C.ssa_world_set_snapshot, name, fields(self, { amount = amount, fade = fade }))
end

-- ---- Voices, music and buses ----

local function play(world, sound, entity, options)
    call(world, C.ssa_world_play, sound, entity, fields(world, options), out.voice)
    return voice_of(world, out.voice[0])
end

function World:play(sound, options) return play(self, sound, 0, options) end

function Voice:stop(fade) call(self.world, C.ssa_world_stop, self.id, fade or 0) end
function Voice:seek(time) call(self.world, C.ssa_world_seek, self.id, time) end
function Voice:end_loop() call(self.world, C.ssa_world_end_loop, self.id) end
function Voice:pause() self.paused = true end
function Voice:resume() self.paused = false end
function Voice:set_parameter(name, new) self["parameters." .. name] = new end
function Voice:__tostring() return ("voice %.0f"):format(self.id) end

function Voice:stop_at(time, fade)
    call(self.world, C.ssa_world_stop_at, self.id, time, fade or 0)
end

function Voice:fade_to(gain, seconds)
    call(self.world, C.ssa_world_fade_to, self.id, gain, seconds)
end

function Voice:explain()
    return ffi.string(call(self.world, C.ssa_world_explain_voice, self.id, out.text).text[0])
end

local function music_play(action)
    return function(self, sound, options)
        call(self.world, C[action], sound, fields(self.world, options), out.voice)
        return voice_of(self.world, out.voice[0])
    end
end

Music.play = music_play("ssa_world_play_music")
Music.queue = music_play("ssa_world_queue_music")
Music.stinger = music_play("ssa_world_play_stinger")

function Music:stop(fade) call(self.world, C.ssa_world_stop_music, fade or 0) end
function Music:pause() call(self.world, C.ssa_world_set_music_paused, true) end
function Music:resume() call(self.world, C.ssa_world_set_music_paused, false) end
function Music:seek(time) call(self.world, C.ssa_world_seek_music, time) end

function World:bus(name)
    call(self, C.ssa_world_get_bus, name, "rate", out.field) -- which checks the name
    return setmetatable({ world = self, name = name }, Bus)
end

function Bus:stop(fade) call(self.world, C.ssa_world_stop_bus, self.name, fade or 0) end
function Bus:pause() self.paused = true end
function Bus:resume() self.paused = false end

-- ---- Entities ----

-- `components` is such as { Position = { x = 2 }, Part = {} }.
function World:spawn(components)
    local id = call(self, C.ssa_world_spawn, out.entity).entity[0]
    local entity = setmetatable({ world = self, id = id }, Entity)
    self._entities[id] = entity
    for name, values in pairs(components or {}) do
        local worked, failure = pcall(entity.set, entity, name, values)
        if not worked then
            entity:delete()
            fail("%s", failure)
        end
    end
    return entity
end

-- Returns the entity that has this `id`, which is what `get` gives for one, or nil.
function World:entity(id) return self._entities[id] end

function World:clear()
    call(self, C.ssa_world_clear)
    self._entities = {}
end

function World:collide(a, b, options)
    call(self, C.ssa_world_collide, id_of(self, a), id_of(self, b), fields(self, options))
end

function Entity:delete()
    call(self.world, C.ssa_world_delete, self.id)
    self.world._entities[self.id] = nil
end

-- Sets its Position, far faster than `set` does.
function Entity:move(x, y, z)
    if not self.world._entities[self.id] then fail("there is no entity %d", self.id) end
    if type(x) ~= "number" or type(y) ~= "number" or type(z or 0) ~= "number" then
        fail("move takes two or three numbers")
    end
    calls.move(self.world, self.id, x, y, z or 0)
end

function Entity:set(component, values)
    call(self.world, C.ssa_world_set, self.id, component, fields(self.world, values))
end

function Entity:get(component, name)
    return value(call(self.world, C.ssa_world_get, self.id, component, name, out.field).field)
end

function Entity:has(component)
    return call(self.world, C.ssa_world_has, self.id, component, out.flag).flag[0]
end

function Entity:remove(component) call(self.world, C.ssa_world_remove, self.id, component) end
function Entity:play(sound, options) return play(self.world, sound, self.id, options) end
function Entity:__tostring() return "entity " .. self.id end

function Entity:voice()
    local id = call(self.world, C.ssa_world_voice_of, self.id, out.voice).voice[0]
    return id ~= 0 and voice_of(self.world, id) or nil
end

function Entity:explain()
    return ffi.string(call(self.world, C.ssa_world_explain, self.id, out.text).text[0])
end

function Entity:split(pieces, held)
    local world, ids = self.world, ffi.new("ssa_entity[?]", #pieces)
    for i, piece in ipairs(pieces) do ids[i - 1] = id_of(world, piece) end
    call(world, C.ssa_world_split, self.id, ids, #pieces, held and id_of(world, held) or 0)
end

return ssaudio
