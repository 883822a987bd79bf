local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Jumps again in the air.
---@class lope.DoubleJump: lope.Move
---@field jumps_left integer the air jumps that are left until the next floor
---@overload fun(properties: table?): lope.DoubleJump
local DoubleJump = classes.built_in(Move, "DoubleJump")
DoubleJump.priority, DoubleJump.animation = 15, "flip"

---The number of air jumps between two floors.
DoubleJump.jumps = 1

---The height of an air jump, as a share of the player's `jump_height`.
DoubleJump.height = 1

local FLIP_SECONDS = 0.3

---@private
function DoubleJump:_init() self.jumps_left = self.jumps end

---@private
function DoubleJump:observe()
  if self.player:is_supported() then self.jumps_left = self.jumps end
end

---@private
function DoubleJump:can_start()
  local player = self.player
  return self.jumps_left > 0 and not player:is_on_floor() and not player:has_coyote_time() and player:wants_jump()
end

---@private
function DoubleJump:enter()
  local player = self.player
  local up = player.up_direction
  self.jumps_left = self.jumps_left - 1
  player.velocity = player.velocity:slide(up) + up * (player:get_jump_speed() * math.sqrt(self.height))
  player:announce_jump()
end

---@private
---@param dt number
function DoubleJump:step(dt)
  local player = self.player
  if self.seconds > dt and self:can_start() then return self:start() end
  player:fly(dt, player.velocity:dot(player.up_direction))
  if self.seconds > FLIP_SECONDS or player:is_on_floor() then self:finish() end
end

return DoubleJump
