local lope = require "lope"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Throws the player when the game calls `hit`. It cannot steer until it has recovered.
---@class lope.KnockBack: lope.Move
---@field private stun number
---@overload fun(properties: table?): lope.KnockBack
local KnockBack = classes.built_in(Move, "KnockBack")
KnockBack.priority, KnockBack.animation = 100, "hurt"

---How fast the player slows down on the floor, in metres a second squared.
KnockBack.friction = 25

---Throws the player with a velocity.
---@param velocity lope.vec3
---@param seconds number? for which it is stunned; 0.4 by default
function KnockBack:hit(velocity, seconds)
  if not self.enabled then return end
  self:start(seconds or 0.4)
  self.player.velocity, self.facing = velocity, -velocity
end

---@private
function KnockBack:enter(seconds) self.stun = seconds end

---@private
---@param dt number
function KnockBack:step(dt)
  local player = self.player
  if player:is_on_floor() and player.velocity:dot(player.up_direction) <= 0 then
    player.velocity = player.velocity:move_toward(lope.vec3.ZERO, self.friction * dt)
  end
  player:coast(dt)
  if self.seconds >= self.stun then self:finish() end
end

return KnockBack
