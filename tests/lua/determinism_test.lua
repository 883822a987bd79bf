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
