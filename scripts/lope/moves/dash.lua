local lope, input = require "lope", require "lope.input"
local classes, Move, Mover = require "lope.internal.class", require "lope.moves.move", require "lope.moves.mover"

---A burst of the same speed and length whatever came before. As a stock player's child it needs no more.
---For any other body give it a `mover` and `get_direction`, and call `update` on every tick.
---@class lope.Dash: lope.Move
---@field mover lope.Mover what it moves its body through
---@field private has_air_dash boolean
---@field get_direction fun(): lope.vec3 gives the direction to dash in. It is asked once, after the freeze
---@field private state "frozen"|"dashing"?
---@field private direction lope.vec3
---@field private ticks_left integer of the dash, and then of the cooldown
---@overload fun(properties: table): lope.Dash
local Dash = classes.built_in(Move, "Dash", { "mover", "get_direction" })
Dash.priority, Dash.animation, Dash.announces_start = 38, "dash", false
Dash.takes_mover = true

---The action that starts it.
Dash.action = "dash"

---How fast it goes, in metres a second.
Dash.speed = 20

---How many ticks it lasts.
Dash.ticks = 12

---The speed that the body is left with, in metres a second.
Dash.end_speed = 6

---The ticks for which the world holds still first, so that a late change of direction still counts.
Dash.freeze_ticks = 4

---A press this many ticks too early still counts.
Dash.buffer_ticks = 6

---The ticks after a dash before the next may start.
Dash.cooldown_ticks = 15

---@private
function Dash:_init() self.ticks_left = 0 end

---Whether it is in its freeze frames or dashing.
---@return boolean
function Dash:is_active() return self.state ~= nil end

---@private
function Dash:prepare()
  local player = self.player
  input.add_action(self.action, { "key:X", "pad:rightshoulder" })
  self.mover, self.has_air_dash = Mover.new(player), true
  self.get_direction = self.get_direction or function()
    return player.wish:is_zero_approx() and player.model.global_quaternion * lope.vec3.FORWARD or player.wish
  end
end

---@private
function Dash:observe()
  self.has_air_dash = self.has_air_dash or self.player:is_supported()
  if not self.state then self.ticks_left = math.max(self.ticks_left - 1, 0) end
end

---@private
function Dash:can_start()
  return self.has_air_dash and self.ticks_left == 0 and input.is_buffered(self.action, self.buffer_ticks)
end

---@private
function Dash:step()
  self.has_air_dash = false
  if not self:update() then return self:leap(self.player.velocity) end
  self.facing = self.direction
end

---@private
function Dash:exit()
  if self.state then self.state, self.ticks_left = nil, self.cooldown_ticks end
end

---Starts or continues a dash. Call it on every tick, for a body that is not a stock player.
---@return boolean moved it has made this tick's move, so the owner must not
function Dash:update()
  self.ticks_left = math.max(self.ticks_left - 1, 0)
  if not self.state then
    if self.ticks_left > 0 or not input.consume(self.action, self.buffer_ticks) then return false end
    self.state = "frozen"
    self.mover:hold(lope.vec3.ZERO)
    if self.freeze_ticks > 0 then lope.freeze(self.freeze_ticks) end
    return true
  end
  if self.state == "frozen" then -- nothing runs in a freeze, so this is the tick after it
    self.state, self.ticks_left, self.direction = "dashing", self.ticks, self.get_direction():normalized()
    self.mover:set_velocity(self.direction * self.speed)
    self.started:emit(self.direction)
  end
  -- A portal may have turned it; a wall only slows it.
  local velocity = self.mover:get_velocity()
  if velocity:length() > 0.999 * self.speed then self.direction = velocity:normalized() end
  if self.ticks_left > 0 then
    self.mover:hold(self.direction * self.speed)
    return true
  end
  self.state, self.ticks_left = nil, self.cooldown_ticks
  self.mover:set_velocity(velocity:limit_length(self.end_speed))
  return false
end

return Dash
