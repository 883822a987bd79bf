local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"

---A third-person camera that the player turns around its target. It captures the mouse.
---Its properties are read when it is made; later, change `arm`.
---@class lope.Orbit: lope.Rig
---@field arm lope.SpringArm3D its `rotation` is the pitch and yaw
---@overload fun(properties: table?): lope.Orbit
local Orbit = classes.built_in(require "lope.camera.rig", "Orbit")
Orbit.distance = 5
Orbit.yaw = 0
Orbit.pitch = -0.3

---Radians for each mouse count.
Orbit.sensitivity = 0.0025

---Radians a second, with a stick or keys.
Orbit.turn_speed = 2.8

---@private
function Orbit:_init()
  self.arm = self:add_child(host.camera.SpringArm3D { name = "Arm", spring_length = self.distance,
    rotation = lope.vec3(self.pitch, self.yaw, 0), min_pitch = -1.4, max_pitch = 0.9, self.camera })
  self:let_player_turn(self.arm, self.sensitivity, self.turn_speed)
end

return Orbit
