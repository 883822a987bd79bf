-- Calls every function, method, operator and property that C provides, with values of every kind.
local lope, host, physics, nav = require "lope", require "lope.host", require "lope.physics", require "lope.nav"
local vec2, vec3, quat = lope.vec2, lope.vec3, lope.quat

local NUMBERS = { 0, -0.0, 1, -1, 2, 3, 0.5, 0.1, 8, 60, 1e-30, 1e-6, 999999, 1e9, -1e9, 1e38, 1e308, math.huge,
  -math.huge, 0 / 0, math.maxinteger, math.mininteger, 1 << 31, 1 << 32 }
local STRINGS = { "", "jump", "key:A", "#fff", "x", "../x", "%s%n", "\0", "\xff\xfe", ("long"):rep(600), "always",
  "spherical", "floating", "lope:assets/sounds/jump.wav" }

-- These would end the run or its script, which is their job.
local LEFT_OUT = { quit = true, wait = true, change_scene = true, set_paused = true, freeze = true, invariant = true,
  after = true, every = true, defer = true, begin_scene = true, dismiss = true }

local classes, functions, nodes, objects = {}, {}, {}, {}

local function pick(list) return list[math.random(#list)] end
local function number() return math.random(3) == 1 and pick(NUMBERS) or math.random() * 6 - 2 end
local function vector() return vec3(number(), number(), number()) end

local function points()
  local list, make = {}, math.random(4) == 1 and function() return vec2(number(), number()) end or vector
  for index = 1, math.random(0, 6) do list[index] = make() end
  return list
end

local MAKERS = { number, number, number, vector, vector, vector, points, function() end,
  function() return vec2(number(), number()) end, function() return quat(number(), number(), number(), number()) end,
  function() return lope.basis(vector(), vector(), vector()) end, function() return pick(STRINGS) end,
  function() return math.random(2) == 1 end, function() return pick(nodes) end, function() return pick(nodes) end,
  function() return pick(objects) end, function() return pick(objects) end, function() return pick(classes) end,
  function() return function() end end, function() return coroutine.create(function() end) end,
  function() return { 1, 2, 3, mask = number(), exclude = pick(nodes), shape = pick(objects) } end,
  function() return { math.random(4), math.random(4), math.random(4) } end,
  function() return setmetatable({}, { __index = error, __len = function() return 1 << 40 end }) end }

local function any() return (select(2, pcall(pick(MAKERS)))) end

local function call(callback, ...)
  _G.calls = _G.calls + 1
  local succeeded, result = pcall(callback, ...)
  local kind = succeeded and host.type(result)
  if kind == "shape" or kind == "NavigationMesh3D" then objects[math.random(9, 40)] = result end
end

local function gather(module, depth)
  for name, value in pairs(module) do
    if host.type(value) == "class" then
      classes[#classes + 1] = value
    elseif type(value) == "function" and not LEFT_OUT[name] then
      functions[#functions + 1] = value
    elseif host.type(value) == "table" and depth > 0 and name ~= "hooks" then
      gather(value, depth - 1)
    end
  end
end

local function poke(node)
  local class = getmetatable(node)
  while class do
    for name, member in pairs(class) do
      if host.type(member) == "property" and name ~= "process_mode" then
        call(function() node[name] = any() end)
        call(function() return node[name] end)
      elseif type(member) == "function" and not name:find("^_") and (name ~= "queue_free" or math.random(9) == 1) then
        call(member, math.random(9) == 1 and any() or node, any(), any(), any())
      end
    end
    class = host.parent_class(class)
  end
end

local function poke_object(object, names)
  for name in names:gmatch("%S+") do
    call(function() return object[name](object, any(), any(), any(), any(), any()) end)
  end
end

local OPERATORS = { function(a, b) return a + b end, function(a, b) return a - b end, function(a, b) return a * b end,
  function(a, b) return a / b end, function(a, b) return a == b end, function(a) return -a end, tostring,
  function(a, b) return a[b] end }

return function(ticks)
  _G.calls = 0
  gather(host, 2)
  local mesh = nav.NavigationMesh3D()
  mesh:add_polygon { vec3(-4, 0, -4), vec3(4, 0, -4), vec3(4, 0, 4), vec3(-4, 0, 4) }
  for index = 1, 40 do objects[index] = pick { physics.box(1), physics.sphere(1), physics.capsule(0.3, 2), mesh } end
  nodes[1] = lope.Node {}
  host.free(nodes[1])
  local driver = lope.root:add_child(lope.Node { process_mode = "always" })
  function driver._draw(_, canvas) poke_object(canvas, "rect circle line text image get_size") end
  function driver._process()
    if lope.tick() > ticks then return end
    for _, class in ipairs(classes) do
      local made, node = pcall(class, {})
      if made and node:is_a(nav.Bot) then node = require "lope.player" { character = false, node } end
      if made then nodes[math.random(2, math.min(#nodes + 1, 80))] = lope.root:add_child(node) end
    end
    for _ = 1, 12 do poke(pick(nodes)) end
    for _, callback in ipairs(functions) do
      for _ = 1, 3 do call(callback, table.unpack({ any(), any(), any(), any() }, 1, math.random(0, 4))) end
      call(callback, vector(), vector(), vector(), vector(), vector())
    end
    for _ = 1, 100 do call(pick(OPERATORS), any(), any()) end
    for _ = 1, 9 do poke_object(pick(objects), "get_bounds get_coverage get_volume") end
    for name in pairs(nav.NavigationMesh3D) do poke_object(mesh, name) end
  end
end
