-- Stands in for Spacewalk's main.lua, which it loads as game.lua. It flies a route by the keys,
-- prints the tick of each stop and subtitle, and writes what the game plays to heard.raw.
local rules, sound = require("rules"), require("sound")
local ssaudio = require("ssaudio_world")

local ROUTE = { -- x, y, and for a stop its name
    { 200, 320, "cabin" }, { 240, 220 }, { 240, 320 }, { 400, 330 }, { 380, 480 },
    { 520, 420, "hangar" }, { 520, 220, "puddle" }, { 640, 420, "after" }, { 690, 320 },
    { 780, 320 }, { 780, 30, "vacuum" }, { 780, 190 }, { 835, 190, "mines" }, { 780, 320 },
    { 660, 320, "back" }, { 790, 320 }, { 840, 115 }, { 820, 320 }, { 1040, 320 }, { 820, 320 },
    { 840, 535 }, { 790, 320 }, { 400, 320 }, { 165, 320, "home" }, { 165, 320, "won" },
    { 780, 320 }, { 780, 30 },
}
local STOP_TICKS = 200

local world, game
local new_world, new_game, keys = ssaudio.new, rules.new, {}

function ssaudio.new(folder, options)
    options.offline = true
    world = new_world(folder, options)
    world.on_warning = error
    return world
end

function rules.new()
    game = new_game()
    return game
end

function love.keyboard.isDown(key) return keys[key] end

require("game")

local function steer(less, more, gap, speed)
    local shortfall = math.max(-200, math.min(3 * gap, 200)) - speed
    keys[less], keys[more] = shortfall < -12, shortfall > 12
end

function love.run()
    local heard, ticks, carried, subtitle = assert(io.open("heard.raw", "wb")), 0, 0, nil
    local function tick()
        love.update(1 / 60)
        if game.carried > carried then print(ticks, "cell") end
        local now = sound.readings().subtitle
        if now and now ~= subtitle then print(ticks, now) end
        heard:write(world:render(800))
        ticks, carried, subtitle = ticks + 1, game.carried, now
        assert(ticks < 7000 and (game.won or not game.wreck), "the flight has gone astray")
    end
    love.load()
    for _, goal in ipairs(ROUTE) do
        local ship = game.ship
        while math.abs(goal[1] - ship.x) + math.abs(goal[2] - ship.y) > (goal[3] and 6 or 20) do
            steer("left", "right", goal[1] - ship.x, ship.vx)
            steer("up", "down", goal[2] - ship.y, ship.vy)
            tick()
        end
        keys = {}
        if goal[3] then
            print(ticks, goal[3])
            for _ = 1, STOP_TICKS do tick() end
        end
    end
    while not game.wreck do tick() end -- for want of oxygen
    print(ticks - 1, "wreck")
    for _ = 1, 30 do tick() end
    heard:close()
    love.quit()
    return function() return 0 end
end
