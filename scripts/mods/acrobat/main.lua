-- A second jump in the air, and a run along walls, for any game with the stock player.
local input, mods = require "lope.input", require "lope.mods"

local WALL_RUN_TICKS, WALL_RUN_GRAVITY, LEAST_SPEED, KICK_SPEED = 70, 4, 3, 6

local WallRun = {}

function WallRun:enter() self.normal = self.owner:get_wall_normal() end

---@param dt number
function WallRun:_physics_process(dt)
  local player, up = self.owner, self.owner.up_direction
  if player:wants_jump() then
    player.velocity = player.velocity + self.normal * KICK_SPEED
    return player:jump(dt)
  end
  local along = player.velocity:slide(up):slide(self.normal):normalized() * player.speed
  local rise = math.min(player.velocity:dot(up), 2) - WALL_RUN_GRAVITY * dt
  player.velocity = along + up * rise - self.normal
  player:move_and_slide()
  if not player:is_on_wall_only() or player.wish:is_zero_approx() or self.ticks > WALL_RUN_TICKS then
    self:transition_to("air", true)
  end
end

mods.add_state("Player", "wall_run", WallRun)

mods.on_node("Player", function(player)
  if not player.fly then return end -- a player of the game's own
  local may_jump, may_run = true, true
  player.landed:connect(function() may_jump, may_run = true, true end)

  mods.hook(player, "fly", function(fly, self, dt, rise)
    fly(self, dt, rise)
    local machine = self.machine
    if machine.state_name ~= "air" or machine.state.ticks < 2 or self:is_on_floor() then return end
    if may_run and self:is_on_wall_only() and self.velocity:slide(self.up_direction):length() > LEAST_SPEED then
      may_jump, may_run = true, false
      machine:transition_to("wall_run")
    elseif may_jump and input.consume("jump") then
      may_jump = false
      local speed = math.sqrt(2 * self.gravity * self.jump_height)
      self.velocity = self.velocity:slide(self.up_direction) + self.up_direction * speed
      self.jumped:emit()
    end
  end)
end)
