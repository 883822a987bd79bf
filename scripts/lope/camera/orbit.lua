local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"

---A third-person camera that the player turns around its target. It captures the mouse.
---Its properties are read when it is made; later, change `arm`.
---@class lope.Orbit: lope.Rig
---@field arm lope.SpringArm3D its spring arm, whose `rotation` is the pitch and yaw
---@overload fun(properties: table?): lope.Orbit
local Orbit = classes.built_in(require "lope.camera.rig", "Orbit")

---The length of its arm, in metres.
Orbit.distance = 5

---The direction that it starts with, in radians about its up.
Orbit.yaw = 0

---The angle that it looks up by at first, in radians. A negative one looks down.
Orbit.pitch = -0.3

---The radians that it turns for each mouse count.
Orbit.sensitivity = 0.0025

---The radians a second that it turns with a stick or keys.
Orbit.turn_speed = 2.8

---@private
function Orbit:_init()
  self.arm = self:add_child(host.camera.SpringArm3D { name = "Arm", spring_length = self.distance,
    rotation = lope.vec3(self.pitch, self.yaw, 0), min_pitch = -1.4, max_pitch = 0.9, self.camera })
  self:let_player_turn(self.arm, self.sensitivity, self.turn_speed)
end

return Orbit
