-- The node that one object of a level's file becomes.
local host = require "lope.host"
local lope, physics, draw = require "lope", require "lope.physics", require "lope.draw"
local spelling = require "lope.internal.spelling"
local vec3 = lope.vec3

local level_nodes = {}

local LIGHTS = { sun = draw.DirectionalLight3D, omni = draw.OmniLight3D, spot = draw.SpotLight3D }
local LADDER_REACH = 0.15 -- metres round a ladder in which a body touches it

---@param entry table
---@return any class
function level_nodes.class_of(entry)
  if entry.class then return entry.class end
  if entry.is_area then return physics.Area3D end
  if entry.rigid then return physics.RigidBody3D end
  if entry.collider then return entry.moves and physics.AnimatableBody3D or physics.StaticBody3D end
  if entry.navmesh then return host.nav.NavigationRegion3D end
  if entry.drawn then return draw.MeshInstance3D end
  return entry.light and LIGHTS[entry.light.kind] or entry.camera and host.camera.Camera3D or lope.Node3D
end

---An empty stands for the cube that Blender draws it as.
---@param entry table
---@return lope.Shape
local function shape_of_area(entry)
  if not entry.collider then return physics.box(2) end
  local hull = entry.suffix == "coltrigger" and host.hull_of(entry.collider)
  if hull then return hull end
  local low, high = entry.collider:get_bounds()
  local margin, corners = vec3(LADDER_REACH) / entry.scale:abs():max(vec3(0.001)), {}
  for corner = 0, 7 do
    corners[corner + 1] = low - margin + (high - low + margin * 2) * vec3(corner & 1, corner >> 1 & 1, corner >> 2)
  end
  return physics.convex(corners)
end

---By its property "class", its name, or that less a number at its end.
---@param entry table
---@param classes table<string, any>
---@return string?
local function key_for(entry, classes)
  local named = entry.extras and entry.extras.class
  for _, key in ipairs { named or false, entry.name, (entry.name:gsub("[%d%s._]+$", "")) } do
    if key and classes[key] then return key --[[@as string]] end
  end
end

---One table may serve many levels, so only a near miss earns a warning.
---@param entries table[]
---@param classes table<string, any>
---@param path string
local function choose_classes(entries, classes, path)
  local used, names = {}, {}
  for _, entry in ipairs(entries) do
    local key = entry and key_for(entry, classes)
    if key then
      entry.class, used[key] = classes[key], true
    elseif entry then
      local named = entry.extras and entry.extras.class
      local hint = type(named) == "string" and host.nearest_key(classes, named) or ""
      if hint ~= "" then host.warn(("%s: there is no class '%s' for '%s'%s"):format(path, named, entry.name, hint)) end
      names[entry.name:gsub("[%d%s._]+$", "")] = true
    end
  end
  for key in pairs(classes) do
    local meant = not used[key] and spelling.find_meant(key, names)
    if meant then host.warn(("%s has no object called '%s'; did you mean '%s'?"):format(path, key, meant)) end
  end
end

---@param entries table[]
---@param options lope.LevelOptions
---@param path string
function level_nodes.apply_options(entries, options, path)
  for _, entry in ipairs(entries) do
    if entry then
      entry.is_area = entry.suffix == "coltrigger" or entry.suffix == "colladder"
      entry.moves = entry.moves or entry.suffix == "colplatform" or entry.parent > 0 and entries[entry.parent].moves
      if entry.suffix == "colonly" and not entry.collider then entry.collider = physics.box(2) end
      if options.collision == false then entry.collider, entry.rigid, entry.is_area = nil, false, false end
      if entry.is_area then entry.collider = shape_of_area(entry) end
      if options.lights == false then entry.light = nil end
    end
  end
  if options.classes then choose_classes(entries, options.classes, path) end
end

---@param light table
---@return table properties
local function light_properties(light)
  local is_local, is_spot = light.kind ~= "sun" or nil, light.kind == "spot" or nil
  return { color = light.color, energy = light.energy, range = is_local and light.range, attenuation = is_local and 2,
    angle = is_spot and light.outer_angle, inner_angle = is_spot and math.min(light.inner_angle, light.outer_angle) }
end

---@param lens table
---@return table properties
local function camera_properties(lens)
  return { fov = lens.fov, near = lens.near, far = lens.far, only_when_chosen = true }
end

---@param entry table
---@return table properties
local function looks_of(entry)
  if entry.class then return {} end
  if entry.collider then
    return { shape = entry.collider, color = entry.drawn == entry.collider and "#ffffff" or nil }
  end
  if entry.navmesh then return { navigation_mesh = host.navmesh_from_shape(entry.navmesh) } end
  if entry.drawn then return { mesh = entry.drawn } end
  return entry.light and light_properties(entry.light) or entry.camera and camera_properties(entry.camera) or {}
end

---A game's body that has no shape takes the object's. Any other node leaves its collision to a child.
---@param node any
---@param entry table
---@return table? properties of that child
local function hand_over_shape(node, entry)
  local mesh = entry.collider or entry.drawn
  if node:is_a(physics.CollisionObject3D) then
    local takes_shape = node:is_a(physics.PhysicsBody3D) or node:is_a(physics.Area3D)
    local needs_inside = node:is_a(physics.Area3D) or node:is_a(physics.RigidBody3D)
    if not mesh and node:is_a(physics.Area3D) and not node.shape then node.shape = physics.box(2) end
    if mesh and takes_shape and not node.shape then node.shape = needs_inside and host.hull_of(mesh) or mesh end
  elseif entry.collider and not entry.is_area then
    return { name = "Body", shape = entry.collider }
  end
end

---What the node cannot be by itself, it gets as a child.
---@param node any
---@param entry table
local function add_parts(node, entry)
  local body = entry.class and hand_over_shape(node, entry)
  if body then node:add_child((entry.moves and physics.AnimatableBody3D or physics.StaticBody3D)(body)) end
  if entry.drawn and (entry.class or entry.collider and entry.drawn ~= entry.collider) then
    node:add_child(draw.MeshInstance3D { name = "Mesh", mesh = entry.drawn })
  end
  if entry.light and not node:is_a(draw.Light3D) then
    node:add_child(LIGHTS[entry.light.kind](light_properties(entry.light))).name = "Light"
  end
  if entry.camera and not node:is_a(host.camera.Camera3D) then
    node:add_child(host.camera.Camera3D(camera_properties(entry.camera))).name = "Camera"
  end
end

---@param extras table?
---@return table<string, true>
local function tags_of(extras)
  local tags, given = {}, extras and extras.tags
  for _, text in ipairs(type(given) == "table" and given or { given }) do
    for tag in tostring(text):gmatch("[^,%s]+") do tags[tag] = true end
  end
  return tags
end

---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do
    if not is_same(item, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---One that would hide a property or a method is only in `node.extras`.
---@param node table
---@param extras table?
---@param old table? those that it was given before; what is the same in both stays as the game has left it
local function apply_extras(node, extras, old)
  node.extras, extras, old = extras, extras or {}, old or {}
  local tags, old_tags = tags_of(extras), tags_of(old)
  for tag in pairs(old_tags) do
    if not tags[tag] then node:remove_tag(tag) end
  end
  for tag in pairs(tags) do
    if not old_tags[tag] then node:add_tag(tag) end
  end
  for _, given in ipairs { old, extras } do
    for key in pairs(given) do
      local is_free = getmetatable(node)[key] == nil and key ~= "extras" and key:sub(1, 1) ~= "_"
      if is_free and not is_same(old[key], extras[key]) then node[key] = extras[key] end
    end
  end
end

---@param value any
---@return any value a list of two or three numbers as a vector
local function as_vector(value)
  if type(value) ~= "table" or #value < 2 or #value > 3 then return value end
  for _, item in ipairs(value) do
    if type(item) ~= "number" then return value end
  end
  return (#value == 2 and lope.vec2 or vec3)(table.unpack(value))
end

---A game's class gets them as it is made, so that its `_init` sees them.
---@param entry table
---@return table properties
local function properties_from_extras(entry)
  local properties = {}
  for key, value in pairs(entry.class and entry.extras or {}) do
    local optional = rawget(entry.class, "_optional") -- one of lope's own classes takes only what it knows
    local is_taken = not optional or optional[key] or entry.class[key] ~= nil
    if is_taken and key ~= "class" and key ~= "tags" and key:sub(1, 1) ~= "_" then
      properties[key] = as_vector(value)
    end
  end
  return properties
end

---@param entry table
---@return lope.Node3D
function level_nodes.make(entry)
  local properties = entry.class and properties_from_extras(entry) or looks_of(entry)
  properties.name, properties.position = entry.name, entry.position
  properties.quaternion, properties.scale = entry.quaternion, entry.scale
  local node = level_nodes.class_of(entry)(properties)
  add_parts(node, entry)
  if entry.suffix == "colladder" and entry.is_area then node:add_tag("ladder") end
  if entry.extras then apply_extras(node, entry.extras, entry.class and entry.extras) end
  for tag in pairs(entry.class and tags_of(entry.extras) or {}) do node:add_tag(tag) end
  return node
end

---@param node any
---@param entry table
---@param old table
local function update_parts(node, entry, old)
  local is_apart = entry.drawn and (entry.class or entry.collider and entry.drawn ~= entry.collider)
  local was_apart = old.drawn and (old.class or old.collider and old.drawn ~= old.collider)
  local shown, body = was_apart and node:get_node("Mesh"), entry.class and old.collider and node:get_node("Body")
  if shown then
    shown.mesh = is_apart and entry.drawn or nil
  elseif is_apart then
    node:add_child(draw.MeshInstance3D { name = "Mesh", mesh = entry.drawn })
  end
  if body then body.shape = entry.collider end
end

---Sets only what the edit has changed, so that a door that the game has opened stays open.
---@param node any
---@param entry table
---@param old table
function level_nodes.update(node, entry, old)
  for _, key in ipairs { "position", "quaternion", "scale" } do
    if entry[key] ~= old[key] then node[key] = entry[key] end
  end
  local looks, old_looks = looks_of(entry), looks_of(old)
  if looks.color ~= old_looks.color then node.color = looks.color end
  looks.color = nil
  for key, value in pairs(looks) do
    if value ~= old_looks[key] then node[key] = value end
  end
  update_parts(node, entry, old)
  if entry.extras or old.extras then apply_extras(node, entry.extras, old.extras) end
  for key, value in pairs(properties_from_extras(entry)) do
    if not is_same(entry.extras[key], (old.extras or {})[key]) then node[key] = value end
  end
end

return level_nodes
