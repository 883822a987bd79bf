local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"

---A camera that looks down on its target from a fixed angle, and leaves the mouse free.
---To look through roofs instead of ducking under them, set `arm.collision_mask` to 0.
---@class lope.Overhead: lope.Rig
---@field arm lope.SpringArm3D its spring arm, whose `rotation` is the pitch and yaw
---@overload fun(properties: table?): lope.Overhead
local Overhead = classes.built_in(require "lope.camera.rig", "Overhead")

---The length of its arm, in metres.
Overhead.distance = 16

---The direction that it starts with, in radians about its up.
Overhead.yaw = 0

---The angle that it looks up by at first, in radians. A negative one looks down.
Overhead.pitch = -1
Overhead.fov = math.rad(50)

---@private
function Overhead:_init()
  self.arm = self:add_child(host.camera.SpringArm3D { name = "Arm", spring_length = self.distance,
    rotation = lope.vec3(self.pitch, self.yaw, 0), self.camera })
end

return Overhead
