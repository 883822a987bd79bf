local lope, input, audio = require "lope", require "lope.input", require "lope.audio"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Stops in the air at `crouch`, and then drops straight down.
---@class lope.GroundPound: lope.Move
---@field pounded lope.Signal emitted with the body that it has landed on
---@field private landed_at number?
---@overload fun(properties: table?): lope.GroundPound
local GroundPound = classes.built_in(Move, "GroundPound")
GroundPound.signals = { "pounded" }
GroundPound.priority = 35

---The action that starts it.
GroundPound.action = "crouch"

---How fast the player drops, in metres a second.
GroundPound.speed = 24

---The seconds for which the player hangs before the drop.
GroundPound.wind_up = 0.2

---The seconds for which the player cannot move after it.
GroundPound.recovery = 0.2

---@private
function GroundPound:can_start() return not self.player:is_on_floor() and input.consume(self.action, 0) end

---@private
function GroundPound:enter() self.landed_at, self.animation = nil, "pound" end

---@private
function GroundPound:step()
  local player = self.player
  local drops = self.seconds > self.wind_up and not self.landed_at
  local fall = player.up_direction * (drops and -self.speed or 0)
  player.velocity = fall + (player:is_on_floor() and lope.vec3.ZERO or player.drift)
  player:move_and_slide()
  if drops and player:is_on_floor() then
    self.landed_at, self.animation = self.seconds, "land"
    audio.play("land", { position = player.global_position })
    if player.rig.shake then player.rig:shake(0.5) end
    self.pounded:emit(player:get_floor_node())
  end
  local is_deflected = drops and not self.landed_at and player.velocity:dot(player.up_direction) > -0.9 * self.speed
  if is_deflected or self:was_teleported() or self.landed_at and self.seconds > self.landed_at + self.recovery then
    self:finish()
  end
end

return GroundPound
