-- The picture. The lights keep the music's beat, and the gauges show what the mix is doing.
local rules = require("rules")

local g = love.graphics
local TURN = 2 * math.pi
local WHITE, CYAN, VIOLET = { 0.9, 0.95, 1 }, { 0.3, 0.85, 1 }, { 0.68, 0.42, 1 }
local AMBER, GREEN, RED = { 1, 0.72, 0.25 }, { 0.4, 1, 0.65 }, { 1, 0.3, 0.35 }
local NIGHT, FLOOR, STEEL = { 0.02, 0.025, 0.06 }, { 0.07, 0.1, 0.17 }, { 0.2, 0.27, 0.38 }
local HELP = "Arrows  fly      P  pause      R  restart      "
    .. "H  headphones      M  mute      - =  volume"

local halo, fonts, stars

local function prepare()
    local image = love.image.newImageData(128, 128)
    image:mapPixel(function(x, y)
        return 1, 1, 1, math.max(1 - math.sqrt((x - 63.5) ^ 2 + (y - 63.5) ^ 2) / 64, 0) ^ 2
    end)
    halo, stars = g.newImage(image), {}
    fonts = { small = g.newFont(12), medium = g.newFont(17), large = g.newFont(40) }
    local random = love.math.newRandomGenerator(7)
    for i = 1, 260 do
        stars[i] = { random:random(rules.width), random:random(rules.height), random:random() }
    end
end

local function ink(colour, alpha, width)
    g.setColor(colour[1], colour[2], colour[3], alpha or 1)
    g.setLineWidth(width or 1)
end

local function glow(x, y, radius, colour, alpha)
    g.setBlendMode("add")
    ink(colour, alpha)
    g.draw(halo, x, y, 0, radius / 64, radius / 64, 64, 64)
    g.setBlendMode("alpha")
end

local function text(words, font, x, y, width, align, colour, alpha)
    ink(colour, alpha)
    g.setFont(fonts[font])
    g.printf(words, x, y, width, align)
end

local function space(time)
    g.clear(NIGHT)
    glow(960, 150, 520, { 0.15, 0.2, 0.6 }, 0.5)
    glow(120, 620, 460, { 0.4, 0.12, 0.45 }, 0.4)
    for i, star in ipairs(stars) do
        ink(WHITE, star[3] * (0.6 + 0.3 * math.sin(time * 1.5 + i)))
        local x = (star[1] - time * 4 * star[3]) % rules.width
        g.circle("fill", x, star[2], 0.5 + star[3] ^ 4, 8)
    end
    glow(1130, 760, 420, CYAN, 0.8)
    ink({ 0.04, 0.1, 0.22 })
    g.circle("fill", 1130, 760, 240, 128)
    ink(CYAN, 0.5, 2)
    g.circle("line", 1130, 760, 240, 128)
end

local function floor(name)
    local room = rules[name]
    ink(FLOOR)
    g.rectangle("fill", room.left, room.top, room.right - room.left, room.bottom - room.top)
    ink(STEEL, 0.25)
    for x = room.right, room.left, -40 do g.line(x, room.top, x, room.bottom) end
    for y = 120, room.bottom, 40 do
        if y > room.top then g.line(room.left, y, room.right, y) end
    end
    text(name:upper(), "small", room.left + 16, room.bottom - 28, 200, "left", CYAN, 0.5)
end

local function puddle(time, warp)
    local x, y, radius = rules.puddle.x, rules.puddle.y, rules.puddle.radius
    glow(x, y, radius * 1.7, VIOLET, 0.5 - 0.15 * warp)
    for ring = 0, 5 do
        local size, points = ring == 0 and 1 or (ring / 5 + time * 0.12) % 1, {}
        for angle = 0, TURN - 0.01, TURN / 64 do
            local wave = math.sin(5 * angle + 1.7 * time + ring) + math.sin(3 * angle - time)
            local reach = radius * size * (1 + 0.025 * wave)
            table.insert(points, x + reach * math.cos(angle))
            table.insert(points, y + reach * math.sin(angle))
        end
        ink(VIOLET, ring == 0 and 0.9 or 0.6 * math.sin(math.pi * size), ring == 0 and 2 or 1.5)
        if size > 0.05 then g.polygon("line", points) end
    end
end

local function machines(game, pulse)
    local reactor, pump, colour = rules.reactor, rules.pump, game.won and GREEN or AMBER
    glow(reactor.x, reactor.y, 110 + 15 * pulse, colour, 0.5)
    ink(STEEL, 1, 5)
    g.circle("line", reactor.x, reactor.y, reactor.radius, 48)
    for i = 1, #game.cells do
        local angle = TURN * i / #game.cells + game.time * (game.won and 2 or 0.3)
        ink(i <= game.carried and GREEN or AMBER, i <= game.carried and 1 or 0.35, 4)
        g.arc("line", "open", reactor.x, reactor.y, reactor.radius - 10, angle, angle + 0.75, 8)
    end
    ink(colour)
    g.circle("fill", reactor.x, reactor.y, 10 + 2 * pulse, 32)
    ink(STEEL)
    g.rectangle("fill", pump.x - 110, pump.y - 6, 220, 12, 6)
    g.circle("fill", pump.x, pump.y, 15, 32)
    ink(CYAN, 0.8)
    for i = 0, 9 do
        g.circle("fill", pump.x - 100 + (i * 20 + game.time * 45) % 200, pump.y, 2, 8)
    end
end

local function walls(game, pulse)
    for _, wall in ipairs(rules.walls) do
        ink(STEEL)
        local left, top, right, bottom = unpack(wall)
        g.rectangle("fill", left - 5, top - 5, right - left + 10, bottom - top + 10, 4)
    end
    ink(CYAN, 0.35 + 0.6 * pulse, 1.5)
    for _, wall in ipairs(rules.walls) do g.line(wall) end
    local hatch, lock = rules.hatch, rules.airlock
    ink(AMBER, 0.9, 5)
    for side = -1, 1, 2 do
        local edge = hatch.y + side * hatch.half
        g.line(hatch.x, edge, hatch.x, edge - side * (hatch.half - 1) * (1 - 0.9 * game.hatch))
    end
    for y = lock.y - lock.half + 10, lock.y + lock.half - 10, 10 do
        local shimmer = math.sin(y / 14 + game.time * 5)
        glow(lock.x + 2 * shimmer, y, 24, CYAN, 0.3 + 0.12 * shimmer)
    end
    text("VACUUM", "small", lock.x + 22, lock.y + lock.half + 8, 200, "left", RED, 0.7)
end

local function burst(at, age, radius, colour)
    if age > 0.6 then return end
    glow(at.x, at.y, radius, colour, 1 - age / 0.6)
    ink(colour, 1 - age / 0.6, 2)
    g.circle("line", at.x, at.y, 8 + radius * age, 48)
end

local function things(game, pulse)
    for i, cell in ipairs(game.cells) do
        if cell.taken then
            burst(cell, game.time - cell.taken, 80, GREEN)
        else
            local x, y = cell.x, cell.y + 3 * math.sin(2 * game.time + i)
            glow(x, y, 36 + 10 * pulse, GREEN, 0.6)
            ink(GREEN)
            g.polygon("fill", x, y - 11, x + 7, y, x, y + 11, x - 7, y)
        end
    end
    for _, mine in ipairs(game.mines) do
        glow(mine.x, mine.y, 60, RED, 0.45 + 0.2 * love.math.random())
        ink(RED, 1, 2)
        g.circle("line", mine.x, mine.y, 10, 24)
        g.circle("fill", mine.x, mine.y, 4, 16)
        for spike = 1, 8 do
            local angle = spike * TURN / 8 + game.time
            local x, y = math.cos(angle), math.sin(angle)
            g.line(mine.x + 10 * x, mine.y + 10 * y, mine.x + 17 * x, mine.y + 17 * y)
        end
    end
    if game.wreck then burst(game.wreck, game.time - game.wreck.time, 220, AMBER) end
end

local function draw_ship(ship)
    g.push()
    g.translate(ship.x, ship.y)
    g.rotate(ship.angle)
    glow(0, 0, 50, CYAN, 0.3)
    glow(-18, 0, 44, AMBER, ship.throttle)
    ink(AMBER, ship.throttle)
    g.polygon("fill", -7, -5, -7, 5, -12 - ship.throttle * love.math.random(16, 24), 0)
    ink(WHITE)
    g.polygon("fill", -6, 0, -12, -11, 17, 0, -12, 11)
    ink(CYAN)
    g.ellipse("fill", 3, 0, 5, 2.5)
    g.pop()
end

local function gauge(column, label, share, colour)
    local x = 50 + 140 * column
    text(label, "small", x, 28, 130, "left", WHITE, 0.7)
    ink(STEEL, 0.6)
    g.rectangle("fill", x, 48, 120, 5, 2)
    ink(colour)
    if share > 0.02 then g.rectangle("fill", x, 48, 120 * share, 5, 2) end
end

local function panel(game, heard, paused)
    local cells = ("CELLS  %d / %d"):format(game.carried, #game.cells)
    gauge(0, cells, game.carried / #game.cells, GREEN)
    gauge(1, "OXYGEN", game.oxygen, game.oxygen < 0.35 and RED or CYAN)
    gauge(2, "PRESSURE", heard.pressure, CYAN)
    gauge(3, "WARP", heard.warp, VIOLET)
    gauge(4, heard.headphones and "HEADPHONES" or "SPEAKERS", heard.volume, WHITE)
    local goal = game.carried < #game.cells and "Gather the power cells." or "Back to the reactor."
    text(heard.subtitle or not game.won and goal or "", "medium", 50, 566, 690, "left", WHITE)
    text(HELP, "small", 50, 600, 800, "left", WHITE, 0.45)
    local banner = paused and "Paused" or game.won and ("Power restored in %.1f s"):format(game.won)
    if banner then
        ink(NIGHT, 0.75)
        g.rectangle("fill", 0, 275, rules.width, 90)
        text(banner, "large", 0, 296, rules.width, "center", WHITE)
    end
end

return function(game, heard, paused)
    if not halo then prepare() end
    local pulse = (1 - heard.beat % 1) ^ 3
    space(game.time)
    floor("cabin")
    floor("hangar")
    puddle(game.time, heard.warp)
    machines(game, pulse)
    walls(game, pulse)
    things(game, pulse)
    draw_ship(game.ship)
    glow(game.ship.x, game.ship.y, 900, VIOLET, 0.14 * heard.warp)
    panel(game, heard, paused)
end
