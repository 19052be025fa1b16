std = "luajit"
max_line_length = 100
files["bindings/love"] = { std = "+love" }
