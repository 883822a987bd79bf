local test, stage = require "lope.test", require "stage"
local case = stage.case

case("pairs and next have one order", [[
local first, second = {}, function() end
local t = { b = 1, a = 1, [2] = 1, [-1.5] = 1, [true] = 1, [second] = 1, [first] = 1 }
local expected = { -1.5, 2, "a", "b", true, first, second }
local place = 0
for key in pairs(t) do place = place + 1; equal(key, expected[place]) end
equal(place, 7)
for i, key in ipairs(expected) do equal(next(t, expected[i - 1]), key) end
local big, count = {}, 0
for i = 1, 50000 do big["k" .. i] = i end
for key in next, big do big[key], count = nil, count + 1 end
equal(count, 50000)
]])

case("sorting is stable", [[
local items = {}
for i = 1, 500 do items[i] = { rank = math.random(5), place = i } end
table.sort(items, function(a, b) return a.rank < b.rank end)
for i = 2, #items do
  local a, b = items[i - 1], items[i]
  assert(a.rank < b.rank or a.rank == b.rank and a.place < b.place)
end
]])

case("nothing reaches the clock, the system or the collector", [[
assert(not (os or io or debug or package or dofile or loadfile or string.dump))
fails(function() return collectgarbage("count") end, "differs between runs")
fails(function() setmetatable({}, { __gc = print }) end, "__gc")
assert(not load("\27Lua", "x", "b"))
fails(function() return require "../secret" end, "game's folder")
fails(function() return level.load("../x.obj") end, "outside the game's folder")
fails(function() return require "lope.phisics" end, "did you mean 'physics'")
]])

case("weak entries go only at fixed ticks", [[
local weak = setmetatable({}, { __mode = "v" })
weak[1] = {}
for _ = 1, 200000 do local _ = {} end
lope.wait(60)
assert(weak[1])
lope.wait(1)
assert(not weak[1])
]])

test.case("two runs print the same addresses and random numbers, and a seed changes the numbers", function()
  local script = [[print({}, print, ("%p"):format({}), coroutine.create(print)) print(math.random(1 << 40))]]
  local function output(seed) return (test.open(".", { script = script, seed = seed }):output()) end
  test.equal(output(1), output(1))
  assert(output(1) ~= output(2))
end)

test.case("each part of the state is in the hash", function()
  local scene = [[n = add(Walker { name = "N", nest = { list = { 1, vec3(1, 2, 3) } } }) ]]
  local seen = {}
  for _, change in ipairs { "", "n.position = vec3(0, 1e-6, 0)", "n.velocity = vec3.UP", "n.nest.list[1] = 1.0",
    "n.nest.list[2] = vec3(1, 2, 4)", "n.nest.loop = n.nest", "n.name = 'M'", "math.random()", "n.radius = 0.5",
    "lope.set_paused(true)", "lope.freeze(1)", "lope.freeze(1, n)", "n.collision_mask = 3", "n:add_tag('x')",
    "lope.after(5, print)", "lope.after(6, print)", "input.set_bindings('jump', {})", "root.score = 1",
    "physics.set_gravity(vec3.UP)", "n.player_id = 2", "n:set_process(false)", "add(lope.Node {})" } do
    local hash = stage.open(scene .. change):hash()
    assert(not seen[hash], ("'%s' hashes like '%s'"):format(change, seen[hash]))
    seen[hash] = change
  end
  assert(stage.open(scene):press("jump"):wait():hash() ~= stage.open(scene):wait():hash())
end)

local BUSY = [[
ground()
local walker = add(Walker { name = "W", walk = vec3(1, 0, 0), count = 0 })
lope.spawn(function()
  local kept = {}
  while true do
    lope.wait(math.random(7))
    kept[{}] = add(lope.Node3D { position = vec3(math.random()) })
    if math.random() < 0.4 then kept[next(kept)]:queue_free(); kept[next(kept)] = nil end
    walker.count, walker.jump, walker.last = walker.count + 1, 5, tostring({})
  end
end)
]]

test.case("a snapshot from any tick runs on to the same hash, with a coroutine asleep across it", function()
  local game, snapshots = stage.open(BUSY), {}
  for tick = 0, 69 do snapshots[tick] = game:snapshot(); game:wait() end
  local hash = game:wait(30):hash()
  game:expect("W.count > 10 and W.position.x > 1.5")
  for tick = 69, 0, -1 do
    test.equal(game:restore(snapshots[tick]):tick(), tick)
    test.equal(game:wait(100 - tick):hash(), hash)
  end
end)

test.case("reading leaves no trace", function()
  local plain, watched = stage.open(BUSY), stage.open(BUSY)
  for _ = 1, 70 do
    watched:wait():expect("math.random() and {} and add(lope.Node {}) and print('x') == nil"):hash()
  end
  test.equal(watched:hash(), plain:wait(70):hash())
  test.equal(watched:output(), "")
end)

case("a table's length is a border, and depends only on what it holds", [[
equal(#{ 1, nil, 3 }, 3)
equal(#{ nil, "failure" }, 2)
equal(select("#", table.unpack { nil, nil, 3, nil, nil, nil, nil, nil, nil, nil, nil, 12 }), 12)
equal(#{ 1, 2, 3, [100] = 1 }, 3)
equal(#{ [math.maxinteger] = 1 }, 0)
for trial = 1, 2000 do
  local size, density = math.random(70), math.random()
  local keys, forward, shuffled = {}, {}, {}
  for key = 1, size do
    if math.random() < density then keys[#keys + 1], forward[key] = key, key end
  end
  for key = size, 1, -1 do
    shuffled[key], shuffled["k" .. key], shuffled[{}] = key, trial % 2 == 0 or nil, trial % 3 == 0 or nil
  end
  for key = 1, size do shuffled[key] = forward[key] end
  local length, longest_hole = #forward, 0
  equal(#shuffled, length)
  equal(rawlen(shuffled), length)
  equal(select("#", table.unpack(shuffled)), length)
  assert((length == 0 or forward[length]) and not forward[length + 1])
  for place, key in ipairs(keys) do longest_hole = math.max(longest_hole, key - (keys[place - 1] or 0) - 1) end
  if longest_hole <= 8 then equal(length, keys[#keys] or 0) end
  table.insert(shuffled, "new")
  equal(shuffled[length + 1], "new")
end
local powers = {}
for bit = 1, 63 do powers[(1 << bit) - 1] = true end
equal(#powers, math.maxinteger)
]])

case("next gives the least later key, however the table changes between calls", [[
local pool = {}
for i = 1, 60 do pool[i] = ({ i, i + 0.5, "k" .. i, {} })[i % 4 + 1] end
local t = {}
for step = 1, 20000 do
  local key, value = pool[math.random(#pool)], math.random() < (step // 2000 % 2 == 0 and 0.8 or 0.2) and step or nil
  if step % 3 == 0 then rawset(t, key, value) else t[math.type(key) and key + 0.0 or key] = value end
  local order = {}
  for each in pairs(t) do order[#order + 1] = each end
  local place = math.random(0, #order)
  local found, item = next(t, order[place])
  assert(found == order[place + 1] and math.type(found or 0) == math.type(order[place + 1] or 0))
  equal(item, found and t[found])
  if step % 500 == 0 then lope.wait(4) end
end
]])

case("a weak table stays whole between those ticks, however it got its mode", [[
local late, changed, raw = {}, { __mode = false }, {}
local tables = { setmetatable({}, late), setmetatable({}, changed), setmetatable({}, raw) }
late.__mode, changed.__mode = "v", "v"
rawset(raw, "__" .. "mode", "v")
local undone = setmetatable({ {} }, { __mode = "v" })
equal(getmetatable(undone).__mode, "v")
getmetatable(undone).__mode = nil
for _, weak in ipairs(tables) do weak[1] = {} end
for _ = 1, 200000 do local _ = {} end
lope.wait(60)
for _, weak in ipairs(tables) do assert(weak[1]) end
lope.wait(1)
for _, weak in ipairs(tables) do assert(not weak[1]) end
assert(undone[1])
]])

case("a NaN has no sign", [[
for _, nan in ipairs { 0 / 0, -(0 / 0) } do
  equal(tostring(nan) .. nan .. table.concat { nan }, "nannannan")
  equal(("%s %f %g %e %a %5.1f"):format(nan, nan, nan, nan, nan, nan), "nan nan nan nan nan   nan")
  equal(string.pack(">d", nan), "\x7f\xf8\0\0\0\0\0\0")
  equal(string.pack(">f", nan), "\x7f\xc0\0\0")
  for _, misuse in ipairs { lope.wait, physics.sphere, physics.box,
    function() add(lope.Node3D { position = vec3(nan) }) end,
    function() error(nan) end } do
    assert(not tostring(select(2, pcall(misuse, nan))):find("-nan", 1, true))
  end
end
]])

test.case("the order of keys in game.json changes nothing", function()
  local script = [[require("lope").root:add_child(require("lope.ui").PauseMenu {})]]
  local function hash(config)
    return test.open(".", { script = script, config = config }):tap("pause"):wait()
      :key("Down"):key("Return"):wait():hash()
  end
  test.equal(hash [[{"tick_rate": 30, "actions": {"jump": ["key:J"],
    "fire": {"deadzone": 0.5, "bindings": ["key:F"]}}}]],
    hash [[{"actions": {"fire": {"bindings": ["key:F"], "deadzone": 0.5}, "jump": ["key:J"]}, "tick_rate": 30}]])
end)
