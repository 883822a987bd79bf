-- What holds for every property of every built-in class, found by looking through the classes.
local test, stage = require "lope.test", require "stage"

local SCRIPT = [[
local host = require "lope.host"
other = add(physics.RigidBody3D { name = "Other" })
VALUES = { 0.25, 2, 3, true, false, "#f00", "floating", "always", "spherical", "remove", vec2(0.5, 0.25),
  vec3(0.5, 0.25, 1), "bone.obj", "Bone", "lope:assets/icon.png", draw.Material {}, "disabled", "add", "nearest",
  quat(0, 1, 0, 0), lope.basis(vec3(0, 1, 0), vec3(-1, 0, 0), vec3(0, 0, 1)), physics.box(2), other,
  lope.transform(lope.basis(), vec3.UP),
  { vec2(0, 0), vec2(1, 0), vec2(0, 1) }, floor_mesh(0, 0, 1, 1) }
PAIRS = {}
for module_name, module in pairs(host) do
  for name, class in pairs(type(module) == "table" and module or {}) do
    local ancestor = host.type(class) == "class" and class
    while ancestor do
      for key, member in pairs(ancestor) do
        if host.type(member) == "property" then PAIRS[#PAIRS + 1] = { module_name, name, key } end
      end
      ancestor = host.parent_class(ancestor)
    end
  end
end
function make(index)
  local parent = PAIRS[index][2] == "Bot" and add(require "lope.player" { character = false }) or root
  node, key = parent:add_child(host[PAIRS[index][1] ][PAIRS[index][2] ] {}), PAIRS[index][3]
  if key == "root_motion_bone" then node.path = "bone.obj" end
end
function change()
  local before = node[key]
  for _, value in ipairs(VALUES) do
    local is_taken = pcall(function() node[key] = value end) and rawget(node, key) == nil
    rawset(node, key, nil)
    if is_taken and node[key] ~= before then return end
  end
end
]]

test.case("a change to any property changes the hash", function()
  local game = stage.open(SCRIPT .. [[
add(camera.Camera3D {})
function try(index, changes) make(index) lope.defer(changes and change or function() end) end]])
  local all, start = game:read("PAIRS"), game:snapshot()
  assert(#all > 400)
  for index, pair in ipairs(all) do
    local name = pair[2] .. "." .. pair[3]
    local function hash_after(changes)
      return game:restore(start):send(('console "try(%d, %s)"'):format(index, changes)):wait(1):hash()
    end
    local is_read_only = name == "HoverBody3D.up_direction"
    assert((hash_after(false) == hash_after(true)) == is_read_only, name)
  end
  game:output() -- the values that were tried in vain
end)

test.case("a value of the wrong type is refused by the property's name, and changes nothing", function()
  local _, warnings = stage.play(SCRIPT .. [[
GIVES_WAY = { transform = 1, global_transform = 1, rotation_degrees = 1, global_rotation_degrees = 1,
  floor_max_angle = 1,
  monitoring = 1, monitorable = 1, disable_mode = 1 }
for index in ipairs(PAIRS) do
  make(index)
  local before = node[key]
  if GIVES_WAY[key] then
    node[key] = print
    equal(node[key], print)
    node[key] = nil
  else
    fails(function() node[key] = print end, key)
  end
  equal(node[key], before)
  node:queue_free()
end]]):output()
  test.equal(select(2, warnings:gsub("not a function; it is kept as a field of your own", "")), 8)
end)
