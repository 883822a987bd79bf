local lope, physics = require "lope", require "lope.physics"
local vec3 = lope.vec3

---A press during a crossing. Its times are seconds from the take-off.
---@class lope.Press
---@field action string the name of the action to hold
---@field at number? when the press starts, in seconds. Without it, it starts with the run-up
---@field seconds number? how long it is held. Without it, it is held to the end

---@class (private) lope.Leap
---@field from lope.vec3
---@field to lope.vec3
---@field run_up number metres from `from` to the take-off
---@field presses lope.Press[]
---@field seconds number? that it took when it was found

---One try at a link: run up, press, and steer for the far end. Links are found and followed by this same code.
---@class (private) lope.Crossing
---@field leap lope.Leap
---@field seconds number
---@field private hands lope.Hands
---@field private way lope.vec3
---@field private speed number
---@field private took_off_at number?
---@field private nearest number
---@field private nearest_at number
---@field private has_flown boolean?
local Crossing = {}

local INSTANCE = { __index = Crossing }
local USUAL_SPEED = 6 -- metres a second, for a body with no `speed`
local BRAKING = 0.7 -- the share of its acceleration that it counts on to stop
local WATER = 300 -- kilograms a cubic metre
local LONGEST = 60 -- seconds

---@param body any
---@return number
function Crossing.speed_of(body) return tonumber(body.speed) or USUAL_SPEED end

---@param point lope.vec3
---@return boolean
function Crossing.is_wet(point) return physics.get_density(point + vec3(0, 0.5, 0)) >= WATER end

---The push of the stick that stops a body at a point.
---@param offset lope.vec3 level
---@param speed number at a full push
---@param acceleration number
---@param least number? metres a second
---@return lope.vec3
function Crossing.arrive(offset, speed, acceleration, least)
  local distance = offset:length()
  local wanted = math.min(math.sqrt(2 * BRAKING * acceleration * distance), 10 * distance, speed)
  return offset:normalized() * lope.clamp(math.max(wanted, least or 0) / speed, 0.01, 1)
end

---@param leap lope.Leap
---@param hands lope.Hands
---@return lope.Crossing
function Crossing.new(leap, hands)
  local speed = Crossing.speed_of(hands.body)
  for _, press in ipairs(leap.presses) do
    if press.action == "sprint" then speed = tonumber(hands.body.sprint_speed) or speed end
  end
  return setmetatable({ leap = leap, hands = hands, speed = math.max(speed, 0.1), seconds = 0, nearest = math.huge,
    nearest_at = 0, way = (leap.to - leap.from):with_y(0):normalized() }, INSTANCE)
end

---@private
---@param feet lope.vec3
---@param dt number
function Crossing:press(feet, dt)
  local body, leap = self.hands.body, self.leap
  if not self.took_off_at then
    local ahead = (feet + body.velocity * dt - leap.from):dot(self.way)
    local is_held_up = self.seconds > 0.2 + leap.run_up / 2
    if ahead >= leap.run_up or leap.run_up == 0 or is_held_up or not body:is_on_floor() then
      self.took_off_at = self.seconds
    end
  end
  for _, press in ipairs(leap.presses) do
    local since = self.took_off_at and self.seconds - self.took_off_at - (press.at or 0) + 1e-6
    if not press.at or since and since >= 0 and since < (press.seconds or LONGEST) then
      self.hands:hold(press.action)
    end
  end
end

---@private
---@param offset lope.vec3
---@param is_on_floor boolean
---@return boolean
function Crossing:has_missed(offset, is_on_floor)
  local leap, distance = self.leap, offset:with_y(0):length() + math.abs(offset.y)
  if distance < self.nearest - 0.1 then self.nearest, self.nearest_at = distance, self.seconds end
  self.has_flown = self.has_flown or not is_on_floor
  local has_landed_wrong = is_on_floor and self.has_flown and math.abs(offset.y) > 0.6
  local patience = has_landed_wrong and 0.25 or is_on_floor and 0.6 or 1.5
  local has_fallen = offset.y > math.max(leap.to.y - leap.from.y, 0) + 2.5 and not Crossing.is_wet(leap.to - offset)
  return has_fallen or self.seconds - self.nearest_at > patience or self.seconds > LONGEST
end

---@param body any
---@param height number metres
---@return number seconds
local function time_to_fall(body, height)
  local gravity, rise = math.max(tonumber(body.gravity) or 20, 1), body.velocity.y
  return math.max((rise + math.sqrt(math.max(rise * rise + 2 * gravity * height, 0))) / gravity, 0.05)
end

---Whether there is floor where its skid would end.
---@param body any
---@return boolean
local function can_stop(body)
  local velocity = body.velocity:with_y(0)
  local skid = velocity * (velocity:length() / (2 * BRAKING * math.max(tonumber(body.acceleration) or 20, 1)))
  local ahead, reach = body.global_position + skid, vec3(0, 0.5 + skid:length(), 0)
  return physics.raycast(ahead + vec3(0, 0.5, 0), ahead - reach, { mask = body.collision_mask, exclude = body }) ~= nil
end

---Decides what to hold on this tick.
---@param dt number
---@return "arrived"|"missed"|nil
function Crossing:step(dt)
  local hands = self.hands
  local body = hands.body
  local feet, is_on_floor = body.global_position, body:is_on_floor()
  local offset = self.leap.to - feet
  local level, is_swimming = offset:with_y(0), not is_on_floor and body.active_move and Crossing.is_wet(feet)
  local is_down = is_on_floor and not body.active_move and math.abs(offset.y) < 0.4
  local near = math.min(0.45, 0.1 + self.leap.from:distance_to(self.leap.to) / 8) -- a short link must really be crossed
  if level:length() < near and (is_down and can_stop(body) or is_swimming and offset.y < 0.4) then return "arrived" end
  if self:has_missed(offset, is_on_floor) then return "missed" end
  self:press(feet, dt)
  local must_rise = is_swimming and offset.y > 0 and level:length() < 2 + offset.y
  if must_rise and self.seconds % 0.5 < 0.4 then hands:hold("jump") end
  local acceleration = tonumber(is_on_floor and body.acceleration or body.air_acceleration) or 20
  local is_below, is_at_rim = offset.y > 0.15, is_on_floor and offset.y < -0.4
  if is_below or is_at_rim then
    hands:steer(level:normalized())
  else
    local least = not is_on_floor and level:length() / time_to_fall(body, -offset.y) or nil
    hands:steer(Crossing.arrive(level, self.speed, acceleration, level:length() > 0.5 and least or nil))
  end
  self.seconds = self.seconds + dt
end

return Crossing
