std = "luajit"
max_line_length = 100
for _, folder in ipairs({ "bindings/love", "tests/hosts/pilot" }) do
    files[folder] = { std = "+love" }
end
files["tests/hosts/pilot"].globals = { "love.keyboard.isDown" }
exclude_files = { "bindings/love/ssaudio" }
