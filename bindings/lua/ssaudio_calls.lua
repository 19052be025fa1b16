-- How ssaudio_world.lua calls the library: Lua's values in and out, and errors for results.
local ffi = require("ffi")
local binding = require((...):match("(.-)[^./]*$") .. "ssaudio")

local MOST_FIELDS, MOST_MOVES = 256, 4096

local calls = {
    Entity = {}, -- the metatables of what a field takes in place of a number
    Voice = {},
    none = setmetatable({}, { __tostring = function() return "none" end }),
    out = {}, -- room for what a call gives
    open = {}, -- the worlds: one plays until it is closed, whether or not the game keeps it
}
local Entity, Voice, out, open = calls.Entity, calls.Voice, calls.out, calls.open
local C, list

-- Returns the world library, and the core.
function calls.load(folder)
    if not C then
        C = binding.load_world(folder)
        list = ffi.new("ssa_field[?]", MOST_FIELDS + 1)
        out.field, out.event = ffi.new("ssa_field"), ffi.new("ssa_event")
        out.voice, out.entity = ffi.new("ssa_voice[1]"), ffi.new("ssa_entity[1]")
        out.text, out.flag = ffi.new("const char *[1]"), ffi.new("bool[1]")
        out.count = ffi.new("uint32_t[1]")
    end
    return C, binding.core
end

local function is_ours(frame)
    local file = frame and frame.source:match("ssaudio_(%l+)%.lua$")
    return file == "calls" or file == "world"
end

-- Raises an error that points at the game's line.
local function fail(message, ...)
    local level = 1
    while is_ours(debug.getinfo(level, "S")) do level = level + 1 end
    error(message:format(...), level)
end
calls.fail = fail

local function check(world, result)
    if result == 0 then return end
    local message = ffi.string(C.ssa_world_message())
    if result < 0 then fail("%s", message) end
    table.insert(world._warnings, message)
end

-- ---- Worlds ----

function calls.create(world, output, config, options)
    local created = ffi.new("ssa_world *[1]")
    world._warnings, world._moves = {}, 0
    check(world, tonumber(C.ssa_world_create(output, config, options, created)))
    world._handle, open[world] = ffi.gc(created[0], C.ssa_world_destroy), true
    world._moved = ffi.new("ssa_entity[?]", MOST_MOVES)
    world._points = ffi.new("ssa_point[?]", MOST_MOVES)
end

function calls.destroy(world)
    open[world] = nil
    C.ssa_world_destroy(ffi.gc(world._handle, nil))
end

local function send_moves(world)
    local count = world._moves
    world._moves = 0
    calls.call(world, C.ssa_world_move_points, world._moved, world._points, count)
end

-- Calls a function of the library with the world. Returns `out`.
function calls.call(world, action, ...)
    if not open[world] then fail("the world is closed") end
    if world._asking then fail("an occlusion function cannot use the world") end
    if world._moves > 0 then send_moves(world) end
    check(world, tonumber(action(world._handle, ...)))
    return out
end
jit.off(calls.call) -- C cannot call back into Lua from compiled code, as occlusion needs

-- Keeps a move, to be sent with the others before the next call.
function calls.move(world, id, x, y, z)
    if world._moves == MOST_MOVES then send_moves(world) end
    local point = world._points[world._moves]
    point.x, point.y, point.z = x, y, z
    world._moved[world._moves], world._moves = id, world._moves + 1
end

-- ---- Values ----

function calls.id_of(world, entity)
    if getmetatable(entity) ~= Entity then fail("%s is not an entity", tostring(entity)) end
    if entity.world ~= world then fail("%s is of another world", tostring(entity)) end
    return entity.id
end

local listed = 0
calls.names, calls.values = {}, {} -- keep alive the strings that the list points to

local function add_field(world, name, value)
    if type(name) ~= "string" then fail("a field's name is a string, not %s", tostring(name)) end
    if listed == MOST_FIELDS then fail("a call takes up to %d fields", MOST_FIELDS) end
    local field, kind, class = list[listed], type(value), getmetatable(value)
    if kind == "number" then
        field.kind, field.x = C.SSA_FIELD_NUMBER, value
    elseif kind == "string" then
        field.kind, field.text = C.SSA_FIELD_TEXT, value
    elseif kind == "boolean" then
        field.kind, field.x = C.SSA_FIELD_FLAG, value and 1 or 0
    elseif value == nil or value == calls.none then
        field.kind = C.SSA_FIELD_NONE
    elseif class == Entity then
        field.kind, field.x = C.SSA_FIELD_NUMBER, calls.id_of(world, value)
    elseif class == Voice then
        if value.world ~= world then fail("%s is of another world", tostring(value)) end
        field.kind, field.x = C.SSA_FIELD_NUMBER, value.id
    elseif kind == "table" and (name == "parameters" or name == "cone") then
        for part, inner in pairs(value) do add_field(world, name .. "." .. part, inner) end
        return
    elseif kind == "table" then
        local x, y, z = value.x or value[1], value.y or value[2], value.z or value[3]
        if type(x) ~= "number" or type(y) ~= "number" or type(z or 0) ~= "number" then
            fail("the table in %s must hold two or three numbers", name)
        end
        field.kind = z and C.SSA_FIELD_VECTOR or C.SSA_FIELD_PAIR
        field.x, field.y, field.z = x, y, z or 0
    else
        fail("%s cannot be a %s", name, kind)
    end
    field.name, listed = name, listed + 1
    calls.names[listed], calls.values[listed] = name, kind == "string" and value
end

-- Each of these two returns a list of ssa_field, which lasts until the next.
function calls.field(world, name, value)
    listed = 0
    add_field(world, name, value)
    list[listed].name = nil
    return list
end

function calls.fields(world, values)
    if values == nil then return nil end
    if type(values) ~= "table" or getmetatable(values) == Entity then
        fail("fields are a table, not %s", tostring(values))
    end
    listed = 0
    for name, value in pairs(values) do add_field(world, name, value) end
    list[listed].name = nil
    return list
end

function calls.value(field)
    if field.kind == C.SSA_FIELD_NUMBER then return field.x end
    if field.kind == C.SSA_FIELD_FLAG then return field.x ~= 0 end
    if field.kind == C.SSA_FIELD_TEXT then return ffi.string(field.text) end
    if field.kind == C.SSA_FIELD_PAIR then return { field.x, field.y } end
    if field.kind == C.SSA_FIELD_VECTOR then return { field.x, field.y, field.z } end
    return nil
end

-- Returns a table's interleaved samples as an array, and how many frames they are.
function calls.floats(samples, channels)
    if #samples % channels ~= 0 then fail("the samples do not fill %d channels", channels) end
    local array = ffi.new("float[?]", #samples)
    for i = 1, #samples do array[i - 1] = samples[i] end
    return array, #samples / channels
end

return calls
