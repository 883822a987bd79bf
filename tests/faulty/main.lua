-- A yard with three faults, for `lope explore` to find. With the argument "fixed", it has none.
local lope, input, level, physics = require "lope", require "lope.input", require "lope.level", require "lope.physics"
local vec3, root = lope.vec3, lope.root

local is_faulty = lope.args[1] ~= "fixed"

for _, action in ipairs { "dash", "use", "throw", "map", "swap", "taunt" } do input.add_action(action, {}) end

local function block(x1, y1, z1, x2, y2, z2)
  local low, high = vec3(x1, y1, z1), vec3(x2, y2, z2)
  root:add_child(level.box { size = high - low, position = (low + high) / 2 })
end

-- A pit in the floor, too deep to jump out of.
block(-25, -5, -25, 25, 0, 12) block(-25, -5, 16, 25, 0, 25)
block(-25, -5, 12, -18, 0, 16) block(-14, -5, 12, 25, 0, 16)
block(-18, -5, 12, -14, is_faulty and -4 or -1, 16)

-- Walls all round, and two across the yard. One has a gap that is lower than anyone who is not dashing.
block(-26, -5, -26, -25, 6, 26) block(25, -5, -26, 26, 6, 26) block(-25, -5, 25, 25, 6, 26)
block(-25, -5, -26, 17, 6, -25) block(18.5, -5, -26, 25, 6, -25) block(17, is_faulty and 1 or 0, -26, 18.5, 6, -25)
block(-12, 0, -9, 25, 6, -8) block(-25, 0, 6, 10, 6, 7)

local Player = physics.CharacterBody3D:extend("Player")
Player.dash_ticks = 0

function Player:_physics_process(dt)
  local move = input.get_vector("left", "right", "forward", "back")
  if self.dash_ticks < -20 and input.consume("dash") then self.dash_ticks = 12 end
  self.dash_ticks = self.dash_ticks - 1
  self:try_set_height(self.dash_ticks > 0 and 0.8 or 1.8)
  local rise, speed = self.velocity.y - 20 * dt, self.dash_ticks > 0 and 14 or 6
  if self:is_on_floor() and input.consume("jump", 6) then rise = 8 end
  self.velocity = vec3(move.x * speed, rise, move.y * speed)
  self:move_and_slide()
  if is_faulty and input.is_action_just_pressed("swap") and input.is_action_just_pressed("throw") then
    error("nothing is in hand")
  end
end

root:add_child(Player { name = "Player" })
