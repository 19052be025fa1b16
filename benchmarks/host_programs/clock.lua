-- Gives the function that reads the clock, in seconds.
local ffi = require("ffi")

ffi.cdef("int clock_gettime(int clock, long *time)")
local time, MONOTONIC = ffi.new("long[2]"), ffi.os == "OSX" and 6 or 1
return function()
    ffi.C.clock_gettime(MONOTONIC, time)
    return tonumber(time[0]) + tonumber(time[1]) * 1e-9
end
