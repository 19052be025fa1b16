-- The warp flight, to warp_flight.wav.
--
--     luajit warp_flight.lua "$(ssaudio config --libdir)"
local ffi = require("ffi")
local ssaudio = require("ssaudio")
local ssa, check = ssaudio.load(assert(arg[1], "give ssaudio's folder")), ssaudio.check

local RATE, TICKS_A_SECOND, SECONDS = 48000, 60, 6

local function make_music()
    local hz, note, samples = { 220, 261.63, 329.63, 440 }, RATE / 4, ffi.new("float[?]", RATE)
    for i = 0, RATE - 1 do
        local saw = 2 * (i * hz[math.floor(i / note) + 1] / RATE % 1) - 1
        samples[i] = saw * (note - i % note) / note
    end
    local created = ffi.new("ssa_clip *[1]")
    check(ssa.ssa_clip_create(samples, RATE, 1, RATE, created))
    return ffi.gc(created[0], ssa.ssa_clip_release)
end

local config, created = ssa.ssa_default_config(), ffi.new("ssa_engine *[1]")
config.sample_rate = RATE
check(ssa.ssa_engine_create(config, created))
local engine = created[0]
check(ssa.ssa_set_music_cutoff(engine, ssa.SSA_GAMEPLAY_CUTOFF))

local params = ssa.ssa_default_play_params()
params.bus, params.loop = ssa.SSA_BUS_MUSIC, true
check(ssa.ssa_play(engine, make_music(), params, nil))

local tick_frames, out = RATE / TICKS_A_SECOND, ffi.new("float[?]", 2 * SECONDS * RATE)
for tick = 0, SECONDS * TICKS_A_SECOND - 1 do
    local from_middle = math.abs(tick / TICKS_A_SECOND - 3)
    check(ssa.ssa_set_warp(engine, 4 * (1.25 - from_middle))) -- clamps to 0..1
    check(ssa.ssa_commit(engine))
    check(ssa.ssa_render(engine, out + 2 * tick * tick_frames, tick_frames))
end
ssa.ssa_engine_destroy(engine)

local function words(...)
    return ffi.string(ffi.new("uint32_t[?]", select("#", ...), { ... }), 4 * select("#", ...))
end
local size, file = ffi.sizeof(out), assert(io.open("warp_flight.wav", "wb"))
local format = words(16, 0x20003, RATE, 8 * RATE, 0x200008) -- stereo floats
assert(file:write("RIFF", words(36 + size), "WAVEfmt ", format, "data", words(size)))
assert(file:write(ffi.string(out, size)))
assert(file:close())
