-- Levels: from files, and from boxes.
local host = require "lope.host"
local lope, physics = require "lope", require "lope.physics"
local level_files = require "lope.internal.level_files"
local vec3 = lope.vec3

---@class lope.level
local level = {}

---The top of a level's nodes.
---@class lope.Level: lope.Node3D
---@field animation_player lope.AnimationPlayer? what plays its clips, if its file has any

---@class lope.LevelOptions
---@field autoplay boolean? whether its clips play at once, in a loop; true by default
---@field collision boolean? whether it gets bodies; true by default
---@field lights boolean? whether its lights become nodes; true by default
---@field classes table<string, any>? the class to make of an object, by its name or its property "class"

local OPTIONS = { autoplay = true, collision = true, lights = true, classes = true }

---@param classes any
local function check_classes(classes)
  local wanted = "classes is a table such as { Coin = Coin }, of classes that extend Node3D"
  if host.type(classes) ~= "table" then host.fail(wanted) end
  for name, class in pairs(classes) do
    if type(name) ~= "string" or host.type(class) ~= "class" or not class:is_a(lope.Node3D) then
      local what = host.type(class) == "class" and "does not extend Node3D" or "is a " .. host.type(class)
      host.fail(("%s; what is given for '%s' %s"):format(wanted, name, what))
    end
  end
end

---Reads a .glb, .gltf or .obj file into nodes. Loading a file again shares its meshes.
---@param path string
---@param options lope.LevelOptions?
---@return lope.Level
function level.load(path, options)
  if options ~= nil and type(options) ~= "table" then
    host.warn("level.load takes a path and a table of options; its second argument is ignored")
    options = nil
  end
  require("lope.internal.spelling").check_options("level.load", options or {}, OPTIONS)
  if options and options.classes then check_classes(options.classes) end
  return level_files.load(path, options or {})
end

---The corners of a box, in the world, around the shapes and meshes of a node and its descendants.
---@param node lope.Node
---@return lope.vec3? low nil if there are none
---@return lope.vec3? high
function level.get_bounds(node)
  local low, high
  ---@param part any
  local function include(part)
    local shape = part.shape or part.mesh
    if host.type(shape) == "shape" and part.to_global then
      local from, to = shape:get_bounds()
      for corner = 0, 7 do
        local point = part:to_global(from + (to - from) * vec3(corner & 1, corner >> 1 & 1, corner >> 2))
        low, high = point:min(low or point), point:max(high or point)
      end
    end
    for _, child in ipairs(part:get_children()) do include(child) end
  end
  include(node)
  return low, high
end

---@param properties table
---@param shape lope.Shape?
---@param own table<string, any> the builder's own properties, which the node does not get
---@return table
local function for_body(properties, shape, own)
  local rest = { shape = shape, color = shape and "#c8ccd2" }
  for key, value in pairs(properties) do
    if not own[key] then rest[key] = value end
  end
  return rest
end

---A solid, visible box: a `StaticBody3D` with a `size`, centred on its position.
---@param properties table
---@return lope.StaticBody3D
function level.box(properties)
  return physics.StaticBody3D(for_body(properties, physics.box(properties.size), { size = true }))
end

---A solid, visible wedge with a `size`, which rises toward -Z.
---@param properties table
---@return lope.StaticBody3D
function level.ramp(properties)
  return physics.StaticBody3D(for_body(properties, physics.ramp(properties.size), { size = true }))
end

---Steps that climb toward -Z from its position: `count`, `rise` and `run` for each, `width`, `color`.
---@param properties table
---@return lope.Node3D
function level.stairs(properties)
  local rise, run, width = properties.rise or 0.2, properties.run or 0.3, properties.width or 2
  local stairs = lope.Node3D(for_body(properties, nil, { count = 1, rise = 1, run = 1, width = 1, color = 1 }))
  for step = 1, properties.count or 8 do
    stairs:add_child(level.box { name = "Step", size = vec3(width, step * rise, run), color = properties.color,
      position = vec3(0, step * rise / 2, (0.5 - step) * run), tags = properties.tags })
  end
  return stairs
end

host.count_arguments(level, "load", "get_bounds", "box", "ramp", "stairs")

return level
