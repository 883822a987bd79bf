local lope, input = require "lope", require "lope.input"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Grinds along a `Track` that is tagged "rail", once the player lands on it. `jump` leaves it.
---@class lope.Rail: lope.Move
---@field track lope.Track? the track that the player is on
---@field private distance number
---@field private speed number along the track, or against it
---@field private last_track lope.Track?
---@overload fun(properties: table?): lope.Rail
local Rail = classes.built_in(Move, "Rail")
Rail.priority, Rail.supports, Rail.animation = 50, true, "grind"

---The tag of the tracks that it rides.
Rail.tag = "rail"

---Where the track is, as a share of the player's height above its feet.
Rail.hold_height = 0

---Metres from there within which it takes hold.
Rail.reach = 0.45

---The slowest that it goes, in metres a second.
Rail.min_speed = 5

---The fastest that it goes, in metres a second.
Rail.max_speed = 25

---@private
---@return lope.vec3
function Rail:get_hold()
  local player = self.player
  return player.global_position + player.up_direction * (self.hold_height * player.standing_height)
end

---@private
function Rail:can_start()
  local player = self.player
  if player:is_on_floor() or self.hold_height == 0 and player.velocity:dot(player.up_direction) > 0 then return nil end
  local hold, reach = self:get_hold(), self.reach + player.velocity:length() / lope.tick_rate / 2
  local left = self.last_track -- it must be clear of the one that it has left before it takes that again
  if left and not (lope.is_instance_valid(left) and left:find_nearest(hold, reach)) then self.last_track = nil end
  for _, track in ipairs(lope.get_tagged(self.tag) --[[@as any]]) do
    local distance = track ~= self.last_track and track.find_nearest and track:find_nearest(hold, reach)
    if distance then return { track = track, distance = distance } end
  end
end

---From the floor at each end to the floor past the other.
---@private
function Rail:suggest_links()
  local trips = {}
  ---@param track lope.Track
  ---@param distance number
  ---@return lope.vec3
  local function floor_under(track, distance)
    local point = track:sample(distance)
    local hit = self:raycast(point, point - lope.vec3(0, 6, 0))
    return hit and hit.position or point
  end
  local lead = self.hold_height == 0 and 2.5 or 0.5 -- metres before the track at which it jumps
  for _, track in ipairs(lope.get_tagged(self.tag) --[[@as any]]) do
    if track.sample then
      table.insert(trips, { from = floor_under(track, -lead), to = floor_under(track, track.length + 2) })
      table.insert(trips, { from = floor_under(track, track.length + lead), to = floor_under(track, -2) })
    end
  end
  return trips
end

---@private
function Rail:enter(found)
  local player = self.player
  local _, way = found.track:sample(found.distance)
  local speed = player.velocity:slide(player.up_direction):dot(way) + player.wish:dot(way)
  local fall = -way:dot(player.up_direction)
  if math.abs(speed) < 1 or self.hold_height > 0 and math.abs(fall) > 0.05 then
    speed = fall * math.max(math.abs(speed), 1)
  end
  self.track, self.distance = found.track, found.distance
  self.speed = (speed < 0 and -1 or 1) * math.max(math.abs(speed), self.min_speed)
end

---@private
function Rail:exit() self.last_track, self.track = self.track, nil end

---@private
---@param dt number
function Rail:step(dt)
  local player, track = self.player, self.track
  if not track or not lope.is_instance_valid(track) or self:was_teleported() then
    return self:leap(player.velocity)
  end
  local up, point, way = player.up_direction, track:sample(self.distance + self.speed * dt)
  local sense = lope.sign(self.speed)
  local speed = self.speed * sense - player.gravity / 2 * way:dot(up) * sense * dt
  self.distance, self.speed = self.distance + self.speed * dt, sense * lope.clamp(speed, self.min_speed, self.max_speed)
  self.facing = way * sense
  local carried = self:measure_carry(track, dt)
  local velocity = way * self.speed + carried
  player.drift = carried:slide(up)
  if player:wants_jump() then
    player:announce_jump()
    return self:leap(velocity + player.wish:slide(way) * 3 + up * player:get_jump_speed())
  end
  local lag = point + up * 0.05 - self:get_hold()
  local is_blocked = lag:length() > 1 + math.abs(self.speed) * dt
  if self.distance < 0 or self.distance > track.length or is_blocked or input.consume("crouch", 0) then
    return self:leap(is_blocked and carried or velocity)
  end
  player.velocity = lag / dt
  player:move_and_slide()
end

return Rail
