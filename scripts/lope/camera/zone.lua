local lope, classes = require "lope", require "lope.internal.class"

---A box with a fixed camera, as a child of `Zones`. It needs no physics.
---@class lope.Zone: lope.Node3D
---@field focus lope.vec3? the point in the world to look at; by default, the target
---@field fov number? its field of view in radians; by default the rig's
---@field blend_ticks integer? the ticks that a change to this view takes; by default the rig's. With 0 it cuts
---@overload fun(properties: table?): lope.Zone
local Zone = classes.built_in(lope.Node3D, "Zone", { "focus", "fov", "blend_ticks" })

---The size of its box in metres, centred on its position.
Zone.size = lope.vec3(10)

---Where the camera stands, in the world.
Zone.eye = lope.vec3(0, 6, 8)

---Where zones overlap the higher wins; between equals, the current one stays.
Zone.priority = 0

---Whether a point is inside its box.
---@param point lope.vec3 in the world
---@return boolean
function Zone:has_point(point)
  local room = self.size / 2 - self:to_local(point):abs()
  return math.min(room:unpack()) >= 0
end

return Zone
