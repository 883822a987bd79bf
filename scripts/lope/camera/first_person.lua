local lope, classes = require "lope", require "lope.internal.class"

---A camera in its target's head. It captures the mouse.
---Its properties are read when it is made; later, change `head`.
---@class lope.FirstPerson: lope.Rig
---@field head lope.Node3D the node that holds the camera, whose `rotation` is the pitch and yaw
---@overload fun(properties: table?): lope.FirstPerson
local FirstPerson = classes.built_in(require "lope.camera.rig", "FirstPerson")

---The direction that it starts with, in radians about its up.
FirstPerson.yaw = 0

---The angle that it looks up by at first, in radians. A negative one looks down.
FirstPerson.pitch = 0

---The radians that it turns for each mouse count.
FirstPerson.sensitivity = 0.0025

---The radians a second that it turns with a stick or keys.
FirstPerson.turn_speed = 2.8

---@private
function FirstPerson:_init()
  self.head = self:add_child(lope.Node3D { name = "Head", rotation = lope.vec3(self.pitch, self.yaw, 0), self.camera })
  self:let_player_turn(self.head, self.sensitivity, self.turn_speed)
end

return FirstPerson
