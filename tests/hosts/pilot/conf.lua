-- Spacewalk's own conf.lua, with no screen. An error ends the run, where LÖVE would show it.
require("game_conf")
local configure = love.conf

function love.conf(t)
    configure(t)
    t.window, t.modules.window, t.modules.graphics = nil, false, false
end

function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message)), "\n")
    os.exit(1)
end
