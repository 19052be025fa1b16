-- world.c, through ssaudio_world.lua. After the two numbers come the core's folder and the library.
require("ssaudio").load_world(arg[3], arg[4])
local world = require("ssaudio_world").new(arg[3], { offline = true })
local now, count, rounds = require("clock"), tonumber(arg[1]), arg[2]

local hum, entities = {}, {}
for i = 1, 48000 do hum[i] = 0 end
world:load_samples("hum", hum, 48000)
world:spawn({ Listener = {}, Position = {} })
for i = 1, count do entities[i] = world:spawn({ Emitter = { sound = "hum" } }) end

for round = 0, rounds - 1 do
    local begin = now()
    for i, entity in ipairs(entities) do entity:move(i % 40, round % 2, math.floor(i / 40) % 40) end
    world:tick()
    local tick = now() - begin
    world:render(800)
    local voices, y = world.stats.voices, entities[count]:get("Position", "y")
    begin = now()
    for _, entity in ipairs(entities) do entity:set("Position", { y = 2 }) end
    print((now() - begin) / count, tick, voices, y)
end
