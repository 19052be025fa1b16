-- Spacewalk: gather the power cells, and bring them to the reactor. All of its audio is in
-- sound.lua and sounds.toml. From the repository's root:
--
--     ssaudio world --bundle bindings/love/ssaudio && love bindings/love
local draw, rules, sound = require("draw"), require("rules"), require("sound")

local LONGEST_STEP = 1 / 20 -- or a stall would carry the ship through a wall

local game, paused

local function restart()
    game = rules.new()
    sound.start(game)
end

local function axis(less, more)
    local down = love.keyboard.isDown
    return (down(unpack(more)) and 1 or 0) - (down(unpack(less)) and 1 or 0)
end

function love.load()
    sound.load()
    restart()
end

function love.update(seconds)
    local happenings = {}
    if not paused then
        local x, y = axis({ "left", "a" }, { "right", "d" }), axis({ "up", "w" }, { "down", "s" })
        happenings = rules.step(game, math.min(seconds, LONGEST_STEP), x, y)
    end
    sound.update(game, happenings)
end

function love.keypressed(key)
    if key == "escape" then
        love.event.quit()
    elseif key == "p" then
        paused = not paused
        sound.set_paused(paused)
    elseif key == "r" then
        restart()
    elseif key == "i" then
        sound.inspect()
    elseif key == "m" or key == "h" then
        sound.toggle(key == "m" and "muted" or "headphones")
    elseif key == "-" or key == "=" then
        sound.change_volume(key == "-" and -0.1 or 0.1)
    end
end

function love.draw() draw(game, sound.readings(), paused) end
function love.quit() sound.close() end
