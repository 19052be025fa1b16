-- The station and what happens in it, in pixels. Nothing here draws or sounds.
local rules = {
    width = 1120,
    height = 640,
    cabin = { left = 50, top = 170, right = 300, bottom = 470 },
    hangar = { left = 300, top = 100, right = 740, bottom = 540 },
    hatch = { x = 300, y = 320, half = 50 },
    airlock = { x = 740, y = 320, half = 60 },
    reactor = { x = 110, y = 320, radius = 34 },
    pump = { x = 600, y = 515 },
    puddle = { x = 520, y = 220, radius = 92 },
    walls = { -- each is left, top, right, bottom
        { 50, 170, 300, 170 }, { 50, 470, 300, 470 }, { 50, 170, 50, 470 },
        { 300, 100, 300, 270 }, { 300, 370, 300, 540 },
        { 300, 100, 740, 100 }, { 300, 540, 740, 540 },
        { 740, 100, 740, 260 }, { 740, 380, 740, 540 },
    },
}

local CELLS = {
    { 240, 220 }, { 520, 220 }, { 380, 480 }, { 850, 110 }, { 1050, 320 }, { 850, 540 },
}
local RADIUS, THRUST, DRAG, BOUNCE, SECONDS_OF_OXYGEN = 15, 620, 2.2, 0.5, 15

local function clamp(x, low, high) return math.max(low, math.min(x, high)) end
local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end
local function new_ship() return { x = 200, y = 320, vx = 0, vy = 0, angle = 0, throttle = 0 } end

local function room_of(ship)
    for _, name in ipairs({ "cabin", "hangar" }) do
        local room = rules[name]
        if ship.x == clamp(ship.x, room.left, room.right)
            and ship.y == clamp(ship.y, room.top, room.bottom) then
            return name
        end
    end
end

local function place_mines(game)
    for i, mine in ipairs(game.mines) do
        mine.x = 960 + 60 * math.cos(0.9 * game.time + i * math.pi)
        mine.y = 320 + (i == 1 and -150 or 150) + 70 * math.sin(0.9 * game.time + i)
    end
end

function rules.new()
    local game = { ship = new_ship(), room = "cabin", cells = {}, mines = { {}, {} } }
    game.time, game.oxygen, game.hatch, game.carried = 0, 1, 0, 0
    for i, at in ipairs(CELLS) do game.cells[i] = { x = at[1], y = at[2] } end
    place_mines(game)
    return game
end

local function fly(ship, seconds, x, y, in_air)
    local push, drag = math.sqrt(x * x + y * y), math.exp(-DRAG * seconds * (in_air and 1 or 0.4))
    if push > 0 then
        local kick = THRUST * seconds / push
        ship.vx, ship.vy = ship.vx + kick * x, ship.vy + kick * y
        local turn = (math.atan2(y, x) - ship.angle + math.pi) % (2 * math.pi) - math.pi
        ship.angle = ship.angle + turn * math.min(12 * seconds, 1)
    end
    ship.throttle = clamp(ship.throttle + (push > 0 and 5 or -3) * seconds, 0, 1)
    ship.vx, ship.vy = clamp(ship.vx * drag, -280, 280), clamp(ship.vy * drag, -280, 280)
    ship.x = clamp(ship.x + ship.vx * seconds, RADIUS, rules.width - RADIUS)
    ship.y = clamp(ship.y + ship.vy * seconds, RADIUS, rules.height - RADIUS)
end

local function bounce(ship, happenings)
    for _, wall in ipairs(rules.walls) do
        local at = { x = clamp(ship.x, wall[1], wall[3]), y = clamp(ship.y, wall[2], wall[4]) }
        local gap = distance(ship, at)
        if gap > 0 and gap < RADIUS then
            local x, y = (ship.x - at.x) / gap, (ship.y - at.y) / gap
            local speed = math.max(-(ship.vx * x + ship.vy * y), 0)
            ship.x, ship.y = at.x + x * RADIUS, at.y + y * RADIUS
            local kick = (1 + BOUNCE) * speed
            ship.vx, ship.vy = ship.vx + kick * x, ship.vy + kick * y
            if speed > 40 then table.insert(happenings, { kind = "bump", speed = speed }) end
        end
    end
end

-- Moves the game on, with the ship pushed along (x, y). Returns a list of what has happened.
function rules.step(game, seconds, x, y)
    local ship, happenings = game.ship, {}
    local function tell(kind) table.insert(happenings, { kind = kind }) end
    game.time = game.time + seconds
    place_mines(game)
    fly(ship, seconds, x, y, game.room)
    bounce(ship, happenings)
    game.hatch = clamp(game.hatch + (distance(ship, rules.hatch) < 90 and 5 or -2) * seconds, 0, 1)

    local room = room_of(ship)
    if game.room and not room then tell("outside") end
    game.room = room
    game.oxygen = clamp(game.oxygen + (room and 0.5 or -1 / SECONDS_OF_OXYGEN) * seconds, 0, 1)

    for _, cell in ipairs(game.cells) do
        if not cell.taken and distance(ship, cell) < 2 * RADIUS then
            cell.taken, game.carried = game.time, game.carried + 1
            tell("cell")
        end
    end
    local struck = math.min(distance(ship, game.mines[1]), distance(ship, game.mines[2])) < 30
    if struck or game.oxygen == 0 then
        game.wreck = { x = ship.x, y = ship.y, time = game.time }
        game.ship, game.room, game.oxygen = new_ship(), "cabin", 1
        tell("wreck")
    elseif not game.won and game.carried == #game.cells and distance(ship, rules.reactor) < 70 then
        game.won = game.time
        tell("won")
    end
    return happenings
end

return rules
