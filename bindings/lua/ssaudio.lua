-- ssaudio for LuaJIT. The declarations are read from the C header, so they are never out of date.
--
--     local ssa = require("ssaudio").load(folder)    -- the folder of `ssaudio config --libdir`
local ffi = require("ffi")

local ssaudio = {}

local function library_in(folder, name)
    local pattern = ({ Windows = "%s.dll", OSX = "lib%s.dylib" })[ffi.os] or "lib%s.so"
    return folder .. "/" .. pattern:format(name)
end

local function declare(header)
    local file = assert(io.open(header))
    local text = file:read("*a")
    file:close()
    -- The FFI reads C, but no preprocessor lines.
    text = text:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("SSA_API ", "")
    ffi.cdef(text)
end

-- Gives every function and constant of ssaudio.h, under its C name.
function ssaudio.load(folder)
    if not ssaudio.core then
        declare(folder .. "/include/ssaudio.h")
        ssaudio.core = ffi.load(library_in(folder, "ssaudio"))
    end
    return ssaudio.core
end

-- Raises the message of a result that is not SSA_OK.
function ssaudio.check(result)
    if result ~= ssaudio.core.SSA_OK then
        error(ffi.string(ssaudio.core.ssa_result_message(result)), 2)
    end
end

-- The same for ssaudio_world.h. `library` is the path that `ssaudio world` prints, which a bundle's
-- folder does not need. ssaudio_world.lua has the same calls as tables and methods.
function ssaudio.load_world(folder, library)
    if not ssaudio.world then
        ssaudio.load(folder)
        declare(folder .. "/include/ssaudio_world.h")
        ssaudio.world = ffi.load(library or library_in(folder, "ssaudio_world"))
    end
    return ssaudio.world
end

-- Prints a warning, and raises an error.
function ssaudio.check_world(result)
    local world = ssaudio.world
    if result == world.SSA_WORLD_WARNING then
        io.stderr:write(ffi.string(world.ssa_world_message()), "\n")
    elseif result ~= world.SSA_WORLD_OK then
        error(ffi.string(world.ssa_world_message()), 2)
    end
end

local sources = setmetatable({}, { __mode = "k" }) -- keeps alive the strings that fields point to

-- A list of ssa_field, from a table such as { sound = "a.wav", loop = true, direction = {0, 1} }.
function ssaudio.fields(values)
    local world, list = ssaudio.world, {}
    local makers = { number = "ssa_number", string = "ssa_text", boolean = "ssa_flag" }
    for name, value in pairs(values) do
        if type(value) == "table" then
            list[#list + 1] = world.ssa_vector(name, value[1], value[2], value[3] or 0)
        else
            list[#list + 1] = world[makers[type(value)]](name, value)
        end
    end
    list[#list + 1] = world.ssa_none(nil)
    local fields = ffi.new("ssa_field[?]", #list, list)
    sources[fields] = values
    return fields
end

return ssaudio
