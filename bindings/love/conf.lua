function love.conf(t)
    t.version = "11.4"
    t.window.title, t.window.width, t.window.height = "Spacewalk", 1120, 640
    t.window.msaa = 4
    t.modules.audio, t.modules.sound = false, false -- ssaudio opens the device
end
