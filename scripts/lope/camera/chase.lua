local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"

---A camera that swings round behind its target's -Z, for carts and ships.
---@class lope.Chase: lope.Rig
---@field arm lope.SpringArm3D its spring arm, whose `rotation` is the pitch and yaw
---@field private heading lope.quat?
---@overload fun(properties: table?): lope.Chase
local Chase = classes.built_in(require "lope.camera.rig", "Chase")

---The length of its arm, in metres.
Chase.distance = 6

---The angle that it looks up by at first, in radians. A negative one looks down.
Chase.pitch = -0.25

---How fast it swings round, per second.
Chase.turn_smoothing = 5

---Whether it pitches and rolls with its target, or keeps the horizon level.
Chase.follow_roll = false

---@private
function Chase:_init()
  self.arm = self:add_child(host.camera.SpringArm3D { name = "Arm", spring_length = self.distance,
    rotation = lope.vec3(self.pitch, 0, 0), self.camera })
end

---@private
---@param dt number
function Chase:update(dt)
  local jumped, target = self:follow(dt), self:get_target()
  if not target then return end
  local wanted = target.global_quaternion
  if not self.follow_roll then
    local up = target.up_direction or lope.vec3.UP
    local forward = (wanted * lope.vec3.FORWARD):slide(up)
    wanted = forward:length() > 0.01 and lope.quat.looking_at(forward, up) or self.heading or wanted
  end
  self.heading = wanted:slerp(self.heading or wanted, jumped and 0 or math.exp(-self.turn_smoothing * dt))
  self.quaternion = self.heading
end

return Chase
