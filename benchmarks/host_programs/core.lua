-- core.c, from LuaJIT. The third argument is the library's folder.
local ffi, ssaudio = require("ffi"), require("ssaudio")
local ssa, check, count, rounds = ssaudio.load(arg[3]), ssaudio.check, tonumber(arg[1]), arg[2]
local now = require("clock")

local voices, positions = ffi.new("ssa_voice[?]", count), ffi.new("ssa_vec3[?]", count)
local engines, clips = ffi.new("ssa_engine *[1]"), ffi.new("ssa_clip *[1]")
local stats, last = ffi.new("ssa_stats"), ffi.new("ssa_voice_status")
local out = ffi.new("float[1600]")
check(ssa.ssa_engine_create(ssa.ssa_default_config(), engines))
check(ssa.ssa_clip_create(ffi.new("float[48000]"), 48000, 1, 48000, clips))
local engine, params = engines[0], ssa.ssa_default_play_params()
params.loop, params.positioned = true, true
for i = 0, count - 1 do
    check(ssa.ssa_play(engine, clips[0], params, voices + i))
end

for round = 0, rounds - 1 do
    for i = 0, count - 1 do
        positions[i].x, positions[i].y, positions[i].z = i % 40, round % 2, math.floor(i / 40) % 40
    end
    local begin = now()
    check(ssa.ssa_move(engine, voices, positions, count))
    check(ssa.ssa_commit(engine))
    local tick = now() - begin
    check(ssa.ssa_render(engine, out, 800))
    check(ssa.ssa_get_stats(engine, stats))
    check(ssa.ssa_get_voice(engine, voices[count - 1], last))
    begin = now()
    for i = 0, count - 1 do
        check(ssa.ssa_voice_set_position(engine, voices[i], positions + i))
    end
    print((now() - begin) / count, tick, stats.voices, last.position.y)
end
