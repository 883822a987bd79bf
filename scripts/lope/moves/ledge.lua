local input = require "lope.input"
local classes, Move = require "lope.internal.class", require "lope.moves.move"
local ledges = require "lope.moves.ledges"

---Grabs a ledge that the player pushes toward. On from there climbs it, sideways shimmies, and back or `crouch` lets
---go.
---@class lope.Ledge: lope.Move
---@field is_climbing boolean whether the player is climbing up, and no longer hanging
---@field private grip lope.Grip
---@field private climbed_at number
---@overload fun(properties: table?): lope.Ledge
local Ledge = classes.built_in(Move, "Ledge")
Ledge.priority, Ledge.supports = 40, true

---Metres above its head that the player's hands reach.
Ledge.reach = 0.4

---How fast the player moves along the ledge, in metres a second.
Ledge.shimmy_speed = 1.6

---How fast the player climbs up, in metres a second.
Ledge.climb_speed = 4.5

---Seconds for which it hangs before it climbs.
Ledge.hang_time = 0.15

local HANG = 0.82 -- of its height, from its feet to the ledge
local SNAP_SPEED = 6 -- metres a second at which it settles into the hang

---@private
function Ledge:_init() self.is_climbing = false end

---@private
function Ledge:can_start()
  local player = self.player
  local up, feet, is_on_floor = player.up_direction, player.global_position, player:is_on_floor()
  if player.wish:length() < 0.3 or is_on_floor and not player:is_on_wall() then return nil end
  if not is_on_floor and player.velocity:dot(up) > 2 then return nil end -- it may yet clear the ledge
  local grip = ledges.find(player, feet, player.wish:normalized(), is_on_floor and player.step_height or 0.12,
    player.standing_height + self.reach)
  local spot, inward = nil, nil
  if grip then spot, inward = ledges.locate(player, grip) end
  if not grip or not spot then return nil end
  local foot = spot - inward * 0.1
  if self:raycast(foot, foot - up * (player.step_height + 0.02)) then return nil end -- a stair
  local is_low = is_on_floor or (spot - feet):dot(up) < 0.6 * HANG * player.standing_height
  if is_low and not ledges.find_room(player, grip) then return nil end
  return { grip = grip, is_low = is_low }
end

---@private
function Ledge:enter(found)
  self.grip, self.is_climbing, self.crouches, self.animation, self.animation_rate = found.grip, false, false, "hang", 1
  if found.is_low then self:try_to_climb() end
end

---@private
function Ledge:try_to_climb()
  local fit = ledges.find_room(self.player, self.grip)
  if not fit then return end
  self.is_climbing, self.climbed_at, self.crouches, self.animation = true, self.seconds, fit == "crouching", "climb"
end

---Along the ledge, round a bend, or onto the next wall of an inside corner.
---@private
---@param feet lope.vec3 where it hangs
---@param inward lope.vec3
---@param step lope.vec3
function Ledge:shimmy(feet, inward, step)
  local player, along = self.player, step:normalized()
  local low, high = HANG * player.standing_height - 0.4, HANG * player.standing_height + 0.4
  local is_blocked = player:test_move(feet, along * 0.05)
  local grip = ledges.find(player, is_blocked and feet or feet + step, is_blocked and along or inward, low, high)
  if grip and (is_blocked or ledges.find(player, feet + along * 0.15, inward, low, high)) then self.grip = grip end
end

---@private
---@param dt number
function Ledge:step(dt)
  local player = self.player
  local up, spot, inward, carried = player.up_direction, ledges.locate(player, self.grip)
  if not spot then return self:leap(player.velocity) end
  self.facing = inward
  if self.is_climbing then
    local is_over = ledges.climb(player, self.grip, self.climb_speed, dt)
    if is_over or self.seconds - self.climbed_at > 0.5 + 4 / self.climb_speed then self:finish(0.2) end
    return
  end
  local feet = spot - inward * (player.radius + 0.02) - up * (HANG * player.standing_height)
  local push, sideways, jumps = player.wish:dot(inward), player.wish:slide(inward), player:wants_jump()
  if push < -0.5 or input.consume("crouch", 0) or feet:distance_to(player.global_position) > 1.2 then
    player.drift = carried:slide(up)
    return self:leap(carried + (jumps and up * player:get_jump_speed() - inward * 4 or -inward), 0.35)
  end
  if jumps or push > 0.5 and self.seconds > self.hang_time then self:try_to_climb() end
  local shimmies = not self.is_climbing and sideways:length() > 0.3
  self.animation = self.is_climbing and "climb" or shimmies and "shimmy" or "hang"
  player.velocity = ((feet - player.global_position) / dt):limit_length(SNAP_SPEED + carried:length())
  player:move_and_slide()
  if shimmies then self:shimmy(feet, inward, sideways * (self.shimmy_speed * dt)) end
  if player:is_on_floor() and not self.is_climbing and push < 0.3 then self:finish(0.2) end
end

return Ledge
