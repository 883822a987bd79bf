-- What a stranger's script cannot do.
local test, stage = require "lope.test", require "stage"

stage.case("there is no OS, native code, bytecode or debug library", [[
for _, name in ipairs { "os", "io", "debug", "package", "dofile", "loadfile" } do
  equal(_G[name], nil) equal(load("return " .. name)(), nil)
  fails(function() require(name) end, "no such file")
end
equal(string.dump, nil) equal(("").dump, nil)
assert(select(2, load("\27Lua\x54\0", "x", "b")):find("binary chunk"))
fails(function() require "lope:lope.privileged.reload" end, "not a module's name")
assert(not pcall(require, "lope.privileged.reload"))
fails(function() lope.change_scene("lope:lope/init.lua") end, "a part of lope")
]])

stage.case("no path leaves the game's folder", [[
for _, path in ipairs { "../run.py", "scenes/../../run.py", "..\\run.py", "/etc/passwd", "C:/x", "lope:../x" } do
  for _, read in ipairs { level.load, lope.change_scene, nav.NavigationMesh3D.load,
    function(file) require("lope.audio").define("x", file) end } do
    fails(function() read(path) end, "the game's folder")
  end
end
]])

local RUNAWAYS = {
  ["a loop"] = "while true do end",
  ["a loop under pcall"] = "while true do pcall(function() while true do end end) end",
  ["a loop in a coroutine"] = "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
  ["a coroutine that yields for ever"] =
    "for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end",
  ["a loop in an xpcall handler"] = "xpcall(error, function() while true do end end)",
  ["a loop under xpcall and in its handler"] = "xpcall(function() while 1 do end end, function() while 1 do end end)",
  ["a loop in __close"] = "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = function() "
    .. "while true do end end }) while true do end end)()",
  ["a loop in a coroutine that is closed"] = "local co = coroutine.create(function() "
    .. "local _ <close> = setmetatable({}, { __close = function() while true do end end }) "
    .. "coroutine.yield() end) coroutine.resume(co) coroutine.close(co)",
  ["a loop in a comparison"] = "table.sort({ 1, 2 }, function() while true do end end)",
  ["a loop in an error's __tostring"] = "error(setmetatable({}, { __tostring = function() while true do end end }))",
  ["tail calls"] = "local function again() return again() end again()",
  ["a slow find"] = 'string.find(("a"):rep(9999), ("a*"):rep(20) .. "b")',
  ["a slow gsub"] = 'pcall(string.gsub, ("a"):rep(99), ("a?"):rep(99) .. ("a"):rep(99), "")',
  ["a slow gmatch"] = 'for _ in ("("):rep(1e7):gmatch("%b()") do end',
  ["an endless concat"] = 'table.concat(setmetatable({}, { __index = type }), "", 1, 1 << 60)',
}

for name, script in pairs(RUNAWAYS) do
  test.case("it ends, with its line: " .. name, function()
    local game = test.open(".", { time_limit = 0.05, script = "require('lope').wait(1)\n" .. script })
    test.fails(function() game:wait() end, "main.lua:2: this has run for 0.05 seconds")
  end)
end

for script, message in pairs {
  ["local function deeper() return 1 + deeper() end deeper()"] = "stack overflow",
  ["local function deeper() coroutine.wrap(deeper)() end deeper()"] = "overflow",
  ["local t = setmetatable({}, { __index = function(t, k) return t[k + 1] end }) print(t[1])"] = "overflow",
  ["local all = {} while true do all[#all + 1] = ('x'):rep(1 << 22) end"] = "all of their memory",
  ["local text = 'x' while true do text = text .. text end"] = "all of their memory",
  ["string.rep('x', 1 << 40)"] = "too large",
  ["table.move({}, 1, 1 << 60, 2)"] = "no list is as long",
  ["table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)"] = "no list is as long",
  ["table.remove(setmetatable({}, { __len = function() return 1 << 60 end }), 1)"] = "no list is as long",
  ["string.rep('', 1 << 62) error('at once')"] = "at once",
} do
  test.case("it is an error with its line: " .. script, function()
    local game = test.script("require('lope').wait(1)\n" .. script)
    test.fails(function() game:wait() end, "main.lua:2:", message)
  end)
end

test.case("an endless expect fails, and the game goes on", function()
  local game = test.open(".", { time_limit = 0.05, script = "x = 1" })
  test.fails(function() game:expect("(function() while true do end end)()") end, "has run for")
  game:wait(2):expect("x == 1")
end)

for seed = 1, 4 do
  test.case("no argument to any binding crashes the host: seed " .. seed, function()
    local game = test.open(".", { seed = seed, script = "require('scenes.fuzz')(60)" })
    assert(game:wait(40):read("calls") > 30000, game:read("calls"))
    game:output() -- most of those calls earn a warning
  end)
end

test.case("a class cannot be given another metatable", function()
  local script = [[require("lope.host").make_keys_weak(require("lope").Node)]]
  test.fails(function() test.script(script) end, "has a metatable")
end)
