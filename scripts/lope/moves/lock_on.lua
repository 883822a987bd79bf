local lope, input, physics = require "lope", require "lope.input", require "lope.physics"
local classes, Move = require "lope.internal.class", require "lope.moves.move"

---Keeps the player and its camera facing a node that is tagged "target". Other moves go on meanwhile.
---Its action takes the one nearest to the middle of the view, then the next, and at last lets go.
---@class lope.LockOn: lope.Move
---@field target any the node that it is locked on to, or nil
---@field target_changed lope.Signal emitted with the new target, or with nil
---@field private hidden_for number
---@field private passed table<any, true> targets that it has had since it locked on
---@overload fun(properties: table?): lope.LockOn
local LockOn = classes.built_in(Move, "LockOn", { "target" })
LockOn.signals = { "target_changed" }

---The action that chooses the next target.
LockOn.action = "lock_on"

---The tag of the nodes that it can lock on to.
LockOn.tag = "target"

---How far away a target may be, in metres.
LockOn.range = 20

---How fast the camera turns to the target, per second.
LockOn.turn_rate = 8

local PATIENCE = 1 -- seconds for which a target may be out of sight
local SHOULDER = 0.2 -- radians by which the camera looks past the player

---@private
function LockOn:prepare()
  self.hidden_for, self.passed = 0, {}
  input.add_action(self.action, { "key:Q", "mouse:middle", "pad:rightstick" })
end

---@private
---@param node any
---@return boolean
function LockOn:sees(node)
  local player = self.player
  local eye, aim = player.global_position + player.up_direction * (0.8 * player.height), node.global_position
  local hit = physics.raycast(eye, aim + player.up_direction * 0.3, player.collision_mask)
  return eye:distance_to(aim) < self.range
    and (not hit or hit.node == node or hit.node:is_ancestor_of(node) or node:is_ancestor_of(hit.node))
end

---Locks on to a node.
---@param target any nil lets go
function LockOn:set_target(target)
  self.target, self.hidden_for = target, 0
  if target then self.passed[target] = true else self.passed, self.player.aim = {}, nil end
  self.target_changed:emit(target)
end

---@private
---@return any
function LockOn:choose_target()
  local player, best, least = self.player, nil, math.huge
  local view = player.rig:get_move_direction(lope.vec2(0, -1))
  for _, node in ipairs(lope.get_tagged(self.tag)) do
    local way = node.global_position and (node.global_position - player.global_position):slide(player.up_direction)
    local cost = way and way:angle_to(view) + way:length() / self.range
    if cost and cost < least and not self.passed[node] and node ~= player and self:sees(node) then
      best, least = node, cost
    end
  end
  return best
end

---@private
---@param dt number
function LockOn:observe(dt)
  local player = self.player
  if self.enabled and input.consume(self.action, 0) then self:set_target(self:choose_target()) end
  if not self.target then return end
  local is_there = self.enabled and lope.is_instance_valid(self.target) and self.target:is_inside_tree()
  self.hidden_for = is_there and self:sees(self.target) and 0 or self.hidden_for + dt
  if not is_there or self.hidden_for > PATIENCE then return self:set_target(nil) end
  local rig = player.rig --[[@as any]]
  local way, pivot = self.target.global_position - player.global_position, rig.head or rig.arm
  player.aim = way
  if not pivot or way:slide(player.up_direction):length() < 0.5 then return end
  way = rig.global_quaternion:inverse() * way:normalized()
  local share, angles = 1 - math.exp(-self.turn_rate * dt), pivot.rotation
  local yaw = math.atan(-way.x, -way.z) + (rig.head and 0 or SHOULDER)
  local pitch = lope.clamp(math.asin(lope.clamp(way.y, -1, 1)) - (rig.head and 0 or 0.25), pivot.min_pitch,
    pivot.max_pitch)
  pivot.rotation = lope.vec3(lope.lerp(angles.x, pitch, share), lope.lerp_angle(angles.y, yaw, share), 0)
  -- so that forward is at the target
  player.wish = player.wish:rotated(player.up_direction, rig.head and 0 or -SHOULDER)
end

return LockOn
