-- What the tests of rigid bodies share.
local stage = require "stage"

local HELPERS = ([[
G = 9.81
function rigid(shape, position, properties)
  properties = properties or {}
  properties.shape, properties.position = shape, position
  return add(physics.RigidBody3D(properties))
end
function energy(body)
  return body.mass * body.linear_velocity:length_squared() / 2
    + body:get_angular_momentum():dot(body.angular_velocity) / 2
end
function grid(size, height)
  local points = {}
  for x = -10, 39, size do for z = -3, 2, size do
    for _, corner in ipairs { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 0, 0 }, { 1, 1 }, { 1, 0 } } do
      local at = vec3(x + corner[1] * size, 0, z + corner[2] * size)
      points[#points + 1] = at:with_y(height and height(at) or 0)
    end
  end end
  return add(physics.StaticBody3D { shape = physics.triangles(points) })
end
SHAPES = { physics.box(0.6), physics.sphere(0.3), physics.capsule(0.3, 1.2), physics.cylinder(0.3, 0.6),
  physics.compound { { shape = physics.box(vec3(1, 0.6, 0.3)) }, { shape = physics.box(vec3(0.3, 0.6, 1)) } } };
]]):gsub("\n", " ")

return {
  HELPERS = HELPERS,
  case = function(name, script, config) stage.case(name, HELPERS .. script, config) end,
}
