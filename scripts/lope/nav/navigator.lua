local host = require "lope.host"
local lope, physics = require "lope", require "lope.physics"
local Crossing, Hands = require "lope.nav.crossing", require "lope.nav.hands"
local vec3 = lope.vec3

---The mind of a bot: it follows an agent's path on foot, and crosses the links on it.
---@class (private) lope.Navigator
---@field hands lope.Hands
---@field agent lope.NavigationAgent3D
---@field target lope.vec3?
---@field has_arrived boolean
---@field misses integer links that it has failed to cross
---@field private body any
---@field private leap lope.Leap? of the link that it is at or on
---@field private crossing lope.Crossing?
---@field private seconds number since it came to the link, or last moved on
---@field private waited number seconds, at this link
---@field package way_back lope.vec3
---@field package backs_off_for number seconds
---@field private last_place lope.vec3
---@field private is_careful boolean it has missed a link, and so starts the next from rest
local Navigator = {}

local INSTANCE = { __index = Navigator }
local USUAL_PRESSES = { { action = "jump", at = 0, seconds = 0.4 } }
local LINING_UP = 3 -- seconds that it tries to get to a link's start
local WAITING = 4 -- seconds that it waits there for others to get out of the way
local BACKING_OFF = 0.15 -- seconds
local STUCK = 1 -- seconds with no headway, after which it hops
local USUAL_HEIGHT = 1.8 -- metres

---A `NavigationBody3D` has no height of its own.
---@param body any
---@return number metres
function Navigator.height_of(body) return tonumber(body.height) or USUAL_HEIGHT end

---@param body any a character in the tree
---@param settings table for its agent
---@return lope.Navigator
function Navigator.new(body, settings)
  settings.name, settings.path_desired_distance = "BotAgent", 0.5
  settings.avoidance_radius, settings.height = math.max(body.radius, 0.1), Navigator.height_of(body)
  local navigator = setmetatable({ body = body, hands = Hands.new(body), has_arrived = false, misses = 0, seconds = 0,
    last_place = body.global_position, is_careful = false, backs_off_for = 0 }, INSTANCE)
  function settings.link_reached(details) navigator:meet_link(details) end
  navigator.agent = body:add_child(host.nav.NavigationAgent3D(settings))
  return navigator
end

---@param target lope.vec3?
function Navigator:set_target(target)
  if target == self.target then return end
  self.target, self.has_arrived = target, false
  if target then self.agent.target_position = target else self.agent:stop() end
end

---Metres along a line to where the floor ends, if it does.
---@param from lope.vec3
---@param to lope.vec3
---@param body any
---@return number?
function Navigator.find_rim(from, to, body)
  local way, length, floor = (to - from):with_y(0):normalized(), (to - from):with_y(0):length(), from.y
  local options = { mask = body.collision_mask, exclude = body }
  for distance = 0.1, math.min(length, 3), 0.1 do
    local above = (from + way * distance):with_y(floor + 0.5)
    local hit = physics.raycast(above, above - vec3(0, 0.9, 0), options)
    if not hit then return distance end
    floor = hit.position.y
  end
end

---A link that was placed by hand is a drop if it goes steeply down, and otherwise a jump.
---@package
---@param details table
function Navigator:meet_link(details)
  if self.leap or not self.body.is_on_floor then return end
  local link, from, to = details.owner, details.link_entry_position, details.link_exit_position
  local is_drop = from.y - to.y > (to - from):with_y(0):length()
  self.seconds, self.waited = 0, 0
  self.leap = { from = from, to = to, run_up = link.run_up or Navigator.find_rim(from, to, self.body) or 0,
    presses = link.presses or is_drop and {} or USUAL_PRESSES }
end

---@private
---@param has_missed boolean
function Navigator:leave_link(has_missed)
  self.agent:leave_link(has_missed and self.agent:get_next_path_position() == self.leap.to)
  self.leap, self.crossing, self.seconds, self.is_careful = nil, nil, 0, has_missed
  if has_missed then self.misses = self.misses + 1 end
  if self.target then self.agent.target_position = self.target end
end

---Whether it is at the link's start, at rest or already running the right way.
---@private
---@return boolean
function Navigator:is_lined_up()
  local body, leap = self.body, self.leap --[[@as lope.Leap]]
  local offset, velocity = (body.global_position - leap.from):with_y(0), body.velocity:with_y(0)
  if not body:is_on_floor() then return Crossing.is_wet(body.global_position) and offset:length() < 0.5 end
  local is_patient = self.seconds < LINING_UP / 3
  if offset:length() < (is_patient and 0.03 or 0.15) and velocity:length() < 0.5 then return true end
  local way = (leap.to - leap.from):with_y(0):normalized()
  local is_easy = not leap.presses[1] or leap.run_up > 0.3 and not leap.presses[2]
  return is_easy and not self.is_careful and offset:length() < 0.3 and offset:slide(way):length() < 0.06
    and velocity:normalized():dot(way) > 0.93
end

---Whether another character is between it and the link's end, or stands just there. It sends other bots that are
---waiting for their turn to the back.
---@private
---@return boolean
function Navigator:is_way_taken()
  local body, leap = self.body, self.leap --[[@as lope.Leap]]
  local span = leap.to - leap.from
  local size = vec3(2 * body.radius - 0.1, math.abs(span.y) + 2 * body.height, span:with_y(0):length() + body.radius)
  local way = span:with_y(0):normalized()
  local middle = leap.from + span / 2 + way * (1.5 * body.radius) + vec3(0, body.height, 0)
  local options = { mask = body.collision_mask, exclude = body, rotation = lope.quat(vec3.UP, math.atan(way.x, way.z)) }
  local is_taken = false
  for _, other in ipairs(physics.intersect_shape(physics.box(size), middle, options)) do
    is_taken = is_taken or other:is_a(physics.CharacterBody3D)
    local waiter = other:is_a(physics.CharacterBody3D) and other.bot and other.bot.navigator
    local offset = (other.global_position - leap.from):with_y(0)
    if waiter and not waiter.leap and offset:length() < leap.run_up + 2 * body.radius then
      waiter.way_back, waiter.backs_off_for = (offset:slide(way):normalized() / 2 - way):normalized(), BACKING_OFF
    end
  end
  return is_taken
end

---@private
---@param dt number
function Navigator:take_link(dt)
  local body, leap = self.body, self.leap --[[@as lope.Leap]]
  if not self.crossing and self:is_lined_up() then
    if self.waited < WAITING and self:is_way_taken() then
      self.waited, self.seconds = self.waited + dt, self.seconds - dt
    else
      self.crossing = Crossing.new(leap, self.hands)
    end
  end
  if self.crossing then
    local outcome = self.crossing:step(dt)
    if outcome then self:leave_link(outcome == "missed") end
    if outcome == "arrived" then self.hands:steer((leap.to - body.global_position):with_y(0)) end
    return
  end
  local offset = (leap.from - body.global_position):with_y(0)
  if self.seconds > LINING_UP or offset:length() > 3 then return self:leave_link(true) end
  self.hands:steer(Crossing.arrive(offset, self.agent.max_speed, tonumber(body.acceleration) or 20))
end

---Whether it swims against something that the way along the bottom goes under.
---@private
---@param wish lope.vec3
---@return boolean
function Navigator:must_dive(wish)
  local body = self.body
  if not body.active_move or not body:is_on_wall() or not Crossing.is_wet(body.global_position) then return false end
  local bottom = self.agent.global_position + vec3(0, 0.05, 0)
  local is_deeper = bottom.y < body.global_position.y - body.step_height
  return is_deeper and not body:test_move(bottom, wish:normalized() * body.radius)
end

---@private
function Navigator:walk()
  local body, agent = self.body, self.agent
  local feet, wish = body.global_position, agent.velocity:with_y(0) / agent.max_speed
  if wish:is_zero_approx() or feet:distance_to(self.last_place) > 0.3 then self.last_place, self.seconds = feet, 0 end
  if self.seconds % (2 * STUCK) > STUCK and self.seconds % STUCK < 0.4 then self.hands:hold("jump") end
  local hangs = body.active_move and self.seconds > 2 * STUCK and not Crossing.is_wet(feet)
  if hangs and self.seconds % STUCK > 0.5 then self.hands:hold("crouch") end -- which lets go
  if self:must_dive(wish) then
    self.hands:hold("crouch")
    self.seconds = 0 -- or it would take itself to be stuck, and hop
  end
  if not agent:is_navigation_finished() and agent:get_remaining_distance() < 2 then -- or it would run past the end
    local offset = (agent:get_final_position() - feet):with_y(0)
    wish = wish:limit_length(Crossing.arrive(offset, agent.max_speed, tonumber(body.acceleration) or 20):length())
  end
  self.hands:steer(wish)
end

---At the end of its path it still jumps for a target overhead, or dives for one under water.
---@private
---@param target lope.vec3
function Navigator:reach_for(target)
  local body, slack = self.body, self.agent.target_desired_distance + 0.05
  local offset = target - body.global_position
  if offset:with_y(0):length() > slack + body.radius then
    if self.agent:is_target_reached() then self.agent.target_position = target end
    return
  end
  self.has_arrived = offset.y > -1 and offset.y < Navigator.height_of(body) + 0.1
  if self.has_arrived then return end
  self.hands:steer(offset:with_y(0))
  if self.seconds % 1 < 0.9 then self.hands:hold(offset.y > 0 and "jump" or "crouch") end
end

---A swimmer follows the mesh on the bottom, however far down that is.
---@private
function Navigator:sound_depth()
  local body, agent = self.body, self.agent
  local feet = body.global_position
  local bottom = body.active_move and not self.leap and Crossing.is_wet(feet)
    and physics.raycast(feet, feet - vec3(0, 100, 0), { mask = body.collision_mask, exclude = body })
  if bottom then
    agent.global_position = bottom.position
  elseif agent.position ~= vec3.ZERO then
    agent.position = vec3.ZERO
  end
end

---Decides what its hands hold on this tick.
---@param dt number
function Navigator:think(dt)
  local agent = self.agent
  self.hands:release_all()
  self.seconds = self.seconds + dt
  agent.max_speed = math.max(Crossing.speed_of(self.body), 0.1)
  self:sound_depth()
  if self.leap and self.body:was_teleported(1) then self:leave_link(false) end
  if self.leap then return self:take_link(dt) end
  self.backs_off_for = math.max(self.backs_off_for - dt, 0)
  if self.backs_off_for > 0 then return self.hands:steer(self.way_back) end
  if self.target and not self.has_arrived and agent:is_navigation_finished() then return self:reach_for(self.target) end
  self:walk()
end

---@return boolean
function Navigator:is_on_link() return self.leap ~= nil end

---Whether it has come as near as it can, and that is not near enough.
---@return boolean
function Navigator:has_given_up()
  return not self.has_arrived and not self.leap and self.agent:is_navigation_finished() and self.seconds > 3
end

return Navigator
