-- The town itself: what is drawn, where one can walk, and what stops the camera. None of it is a body.
local lope, draw, nav, physics = require "lope", require "lope.draw", require "lope.nav", require "lope.physics"
local vec2, vec3 = lope.vec2, lope.vec3

local ELBOW = 0.35 -- metres between a wall and the middle of whoever walks along it
local UPSTAIRS = 3.2

---@class Streets
---@field mesh lope.NavigationMesh3D
---@field solid lope.Shape every wall and floor, as triangles
---@field boundary lope.vec2[]
---@field gate lope.MeshInstance3D
---@field gateway lope.vec2[]

---@param x1 number
---@param z1 number
---@param x2 number
---@param z2 number
---@param y number?
---@return lope.vec3[]
local function rectangle(x1, z1, x2, z2, y)
  return { vec3(x1, y or 0, z1), vec3(x2, y or 0, z1), vec3(x2, y or 0, z2), vec3(x1, y or 0, z2) }
end

-- Corners of a unit box, as bits for x, y and z.
local BOX = { 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2,
  1, 3, 7, 1, 7, 5, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6 }

---@param parent lope.Node
---@return Streets
return function(parent)
  local mesh, triangles = nav.NavigationMesh3D(), {}

  ---@param low lope.vec3
  ---@param high lope.vec3
  ---@param color string
  local function block(low, high, color)
    for _, bits in ipairs(BOX) do
      triangles[#triangles + 1] = low + (high - low) * vec3(bits & 1, bits >> 1 & 1, bits >> 2)
    end
    parent:add_child(draw.MeshInstance3D { mesh = physics.box(high - low), position = (low + high) / 2, color = color })
  end

  ---A block that is also in the way, on its own storey.
  ---@param low lope.vec3
  ---@param high lope.vec3
  ---@param color string
  local function wall(low, high, color)
    block(low, high, color)
    mesh:add_obstacle(rectangle(low.x, low.z, high.x, high.z),
      { margin = ELBOW, min_y = low.y - 0.5, max_y = high.y - 0.5 })
  end

  ---@param x number
  ---@param z number
  ---@param size lope.vec3
  ---@param color string
  local function house(x, z, size, color)
    wall(vec3(x - size.x / 2, 0, z - size.z / 2), vec3(x + size.x / 2, size.y, z + size.z / 2), color)
    for tier = 0, 2 do
      local half = vec3(size.x / 2 + 0.3, 0, (size.z / 2 + 0.3) * (1 - tier / 3))
      block(vec3(x, size.y + 0.5 * tier, z) - half, vec3(x, size.y + 0.5 * tier + 0.5, z) + half, "#b5563f")
    end
  end

  -- The square, with the garden to the east.
  block(vec3(-60, -1, -60), vec3(60, -0.02, 60), "#8fbf7a")
  block(vec3(-18, -1, -16), vec3(14, 0, 14), "#d8cbb0")
  mesh:add_polygon(rectangle(-18, -3, 26, 14))
  mesh:add_polygon { vec2(-18, -16), vec2(26, -16), vec2(26, -3), vec2(8 + ELBOW, -3), vec2(8 + ELBOW, -9 - ELBOW),
    vec2(5 - ELBOW, -9 - ELBOW), vec2(5 - ELBOW, -3), vec2(-18, -3) } -- with a notch for the stairs
  for _, side in ipairs { { -19, -17, 27, -16 }, { -19, 14, 27, 15 }, { -19, -16, -18, 14 }, { 26, -16, 27, 14 },
    { 14, -16, 15, -1.5 }, { 14, 1.5, 15, 14 } } do
    wall(vec3(side[1], 0, side[2]), vec3(side[3], 2.6, side[4]), "#a9a59c")
  end
  house(-13.5, -3, vec3(6, 3.5, 5), "#f2e3c4")
  house(-13, 8, vec3(7, 3, 6), "#c9dbe8")
  house(8.5, 9, vec3(6, 3.2, 5), "#f0cfc0")
  wall(vec3(-1.2, 0, 0.8), vec3(1.2, 0.8, 3.2), "#7fa6c9")
  for _, tree in ipairs { vec2(19, -8), vec2(23, -4), vec2(19, 7), vec2(23, 10) } do
    wall(vec3(tree.x - 0.2, 0, tree.y - 0.2), vec3(tree.x + 0.2, 2.6, tree.y + 0.2), "#8a6a48")
    block(vec3(tree.x - 1.3, 2.6, tree.y - 1.3), vec3(tree.x + 1.3, 4.6, tree.y + 1.3), "#4f9a5f")
  end

  -- The market hall, and stairs to its roof.
  block(vec3(-8, UPSTAIRS - 0.3, -16), vec3(8, UPSTAIRS, -9), "#c9a36b")
  mesh:add_polygon(rectangle(-8 + ELBOW, -16 + ELBOW, 8 - ELBOW, -9, UPSTAIRS))
  for x = -7.7, 7.8, 3.85 do wall(vec3(x - 0.2, 0, -9.5), vec3(x + 0.2, UPSTAIRS - 0.3, -9.1), "#8a6a48") end
  wall(vec3(-8, UPSTAIRS, -9.15), vec3(4.9, UPSTAIRS + 0.9, -9), "#8a6a48")
  wall(vec3(-5, 0, -14.5), vec3(-1, 1, -13.5), "#d9843b")
  for step = 1, 16 do
    block(vec3(5, (step - 1) * UPSTAIRS / 16, -9), vec3(8, step * UPSTAIRS / 16, -3 - 6 * (step - 0.5) / 16), "#b9925c")
  end
  mesh:add_polygon { vec3(5 + ELBOW, 0, -3), vec3(8 - ELBOW, 0, -3), vec3(8 - ELBOW, UPSTAIRS, -9),
    vec3(5 + ELBOW, UPSTAIRS, -9) }

  local gate = parent:add_child(draw.MeshInstance3D { name = "Gate", mesh = physics.box(vec3(0.3, 2.2, 3)),
    position = vec3(14.5, 1.1, 0), color = "#7a4f2c" })
  return { mesh = mesh, solid = physics.triangles(triangles), gate = gate,
    gateway = { vec2(14.5, -1.5), vec2(14.5, 1.5) },
    boundary = { vec2(-24, -22), vec2(32, -22), vec2(32, 20), vec2(-24, 20) } }
end
