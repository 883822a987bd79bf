local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local classes, Move = require "lope.internal.class", require "lope.moves.move"
local ledges = require "lope.moves.ledges"

---Swims in a `PhysicsVolume3D` that is dense enough. `crouch` dives and `jump` rises, or leaps from the surface.
---Toward a low bank it climbs out.
---@class lope.Swim: lope.Move
---@field is_under_water boolean whether the player's head is under the surface
---@field private grip lope.Grip?
---@field private climbed_at number
---@overload fun(properties: table?): lope.Swim
local Swim = classes.built_in(Move, "Swim")
Swim.priority, Swim.supports = 60, true

---How fast the player swims, in metres a second.
Swim.speed = 3.5

---How fast the player gains speed, in metres a second squared.
Swim.acceleration = 10

---The thinnest fluid that counts as water, in kilograms a cubic metre.
Swim.min_density = 300

---Metres above the surface of the highest bank that it climbs.
Swim.climb_height = 1

local AFLOAT, WADING = 0.62, 0.5 -- shares of its height that are under water
local DRIFT_UP = 0.8 -- metres a second

---@private
function Swim:_init() self.is_under_water = false end

---@private
---@param share number of its height
---@return boolean
function Swim:is_wet_at(share)
  local player = self.player
  local point = player.global_position + player.up_direction * (share * player.standing_height)
  return physics.get_density(point) >= self.min_density
end

---The share of its height that is under water.
---@private
---@return number
function Swim:find_depth()
  if self:is_wet_at(1) then return 1 end
  local wet, dry = 0, 1
  for _ = 1, 8 do
    if self:is_wet_at((wet + dry) / 2) then wet = (wet + dry) / 2 else dry = (wet + dry) / 2 end
  end
  return wet
end

---@private
function Swim:can_start() return self:is_wet_at(AFLOAT + 0.03) end

---@private
function Swim:enter() self.grip, self.crouches = nil, false end

---@private
function Swim:exit() self.is_under_water = false end

---@private
---@param depth number
function Swim:look_for_bank(depth)
  local player = self.player
  if depth == 1 or not player:is_on_wall() or player.wish:length() < 0.3 then return end
  local surface = depth * player.standing_height
  local grip = ledges.find(player, player.global_position, player.wish:normalized(), 0.2, surface + self.climb_height)
  local fit = grip and ledges.find_room(player, grip)
  if fit then
    self.grip, self.climbed_at, self.crouches, self.animation = grip, self.seconds, fit == "crouching", "climb"
  end
end

---@private
---@param dt number
function Swim:step(dt)
  local player = self.player
  if self.grip then
    if ledges.climb(player, self.grip, 4, dt) or self.seconds - self.climbed_at > 1.5 then self:finish() end
    return
  end
  local up, depth = player.up_direction, self:find_depth()
  self.is_under_water, self.animation = depth == 1, player.wish:length() > 0.1 and "swim" or "tread"
  if depth < (player:is_on_floor() and AFLOAT - 0.04 or WADING) then return self:leap(player.velocity) end
  if depth < 0.8 and player:wants_jump() then
    player:announce_jump()
    return self:leap(player.velocity:slide(up) + up * (0.85 * player:get_jump_speed()), 0.2)
  end
  local fastest_rise = input.is_action_pressed("jump") and self.speed or DRIFT_UP
  local rise = lope.clamp((depth - AFLOAT) * 12, -self.speed, fastest_rise)
  if input.is_action_pressed("crouch") then rise = -self.speed end
  local flow = physics.get_flow(player.global_position + up * (WADING * player.height))
  if player:is_on_floor() then flow = flow - player:get_platform_velocity() end
  if player:is_on_floor() and rise > 0 then player.velocity = player.velocity:slide(up) + up * rise end -- it pushes off
  local wanted = player.wish * self.speed + up * rise + flow
  local drag = 4 * math.max((player.velocity - wanted):length() - self.speed, 0) -- it stops a plunge
  player.velocity, player.drift = player.velocity:move_toward(wanted, (self.acceleration + drag) * dt), lope.vec3.ZERO
  player:move_and_slide()
  self:look_for_bank(depth)
end

return Swim
