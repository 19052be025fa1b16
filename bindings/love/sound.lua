-- All of the game's audio. It says what goes on, and sounds.toml says how that sounds.
local rules = require("rules")

-- The bundle and the bank must be real files: in the game's folder or, once that is packed into a
-- .love file or a program, beside that.
local source = love.filesystem.getSource()
local is_packed = love.filesystem.isFused() or source:match("%.love$")
local home = is_packed and love.filesystem.getSourceBaseDirectory() or source
package.path = home .. "/ssaudio/lua/?.lua;" .. package.path
local ssaudio = require("ssaudio_world")

local sound = {}
local world, ship, hatch, track, rooms, mines, subtitle

local function at(place) return { x = place.x, y = place.y } end

function sound.load()
    world = ssaudio.new(home .. "/ssaudio", { app = "spacewalk", units_per_meter = 40 })
    world:load_bank(home .. "/sounds.toml", { preload = true, watch = not is_packed })
end

function sound.start(game)
    world:clear()
    world:spawn({ Environment = { pressure = 0 } })
    track = world:spawn({ MusicTrack = { sound = "theme", cutoff = 5000 } })
    rooms = {
        cabin = world:spawn({ Compartment = { decay = 0.4 } }),
        hangar = world:spawn({ Compartment = { decay = 1.8 } }),
    }
    hatch = world:spawn({
        Position = at(rules.hatch),
        Door = { a = rooms.cabin, b = rooms.hangar },
    })
    world:spawn({ Position = at(rules.airlock), Door = { a = rooms.hangar, b = ssaudio.none } })
    world:spawn({ Position = at(rules.puddle), WarpPuddle = { radius = rules.puddle.radius } })
    for name, room in pairs({ reactor = rooms.cabin, pump = rooms.hangar }) do
        local inside = { compartment = room }
        world:spawn({ Position = at(rules[name]), Inside = inside, Emitter = { sound = name } })
    end
    mines = {}
    for i in ipairs(game.mines) do
        mines[i] = world:spawn({ Emitter = { sound = "mine" }, Hazard = {} })
    end
    ship = world:spawn({
        Listener = {},
        WarpState = {},
        Resynthesizer = { level = 1 },
        Emitter = { sound = "thruster" },
    })
end

local reactions = {
    cell = function() ship:play("cell") end,
    wreck = function() ship:play("wreck") end,
    outside = function() world:play("radio", { on_marker = true, on_end = true }) end,
    bump = function(bump) ship:play("bump", { gain = math.min(bump.speed / 250, 1) }) end,
    won = function()
        world.music:stinger("fanfare")
        track:set("MusicTrack", { sound = "home" })
    end,
}

function sound.update(game, happenings)
    ship:move(game.ship.x, game.ship.y)
    ship:set("Inside", { compartment = rooms[game.room] or ssaudio.none })
    ship:set("Parameters", { throttle = game.ship.throttle })
    hatch:set("Door", { open = game.hatch })
    for i, mine in ipairs(game.mines) do mines[i]:move(mine.x, mine.y) end
    world:set_parameter("oxygen", game.oxygen)
    for _, happening in ipairs(happenings) do reactions[happening.kind](happening) end

    world:tick()
    for event in world:events() do
        if event.kind == "marker" then
            subtitle = event.text
        elseif event.kind == "end" then
            subtitle = nil
        elseif event.kind == "warp_enter" then
            world.music:stinger("shimmer")
        end
    end
end

-- What the picture follows.
function sound.readings()
    return {
        subtitle = subtitle,
        beat = world.music.beat or 0,
        warp = world.engine.warp,
        pressure = world.engine.pressure,
        volume = world.volumes.muted and 0 or world.volumes.master,
        headphones = world.volumes.headphones,
    }
end

function sound.set_paused(paused)
    world:bus("game").paused = paused
    world:set_snapshot("paused", paused)
end

-- The player's settings are stored as they change.
function sound.toggle(name) world.volumes[name] = not world.volumes[name] end
function sound.change_volume(step) world.volumes.master = world.volumes.master + step end
function sound.inspect() world:inspect() end -- which prints an address
function sound.close() world:close() end

return sound
