local lope, classes = require "lope", require "lope.internal.class"
local Zone = require "lope.camera.zone"

---Fixed cameras: shows the view of whichever of its `Zone` children the target is in.
---@class lope.Zones: lope.Rig
---@field zone lope.Zone? the zone whose view it shows. Outside all of them, the last one stays
---@field zone_changed lope.Signal emitted with the new zone
---@field private mount lope.Node3D
---@field private blend { position: lope.vec3, quaternion: lope.quat, fov: number, done: integer, ticks: integer }?
---@field private held { view: lope.basis, move: lope.vec2 }? what the stick meant before the last change
---@field private last_move lope.vec2?
---@overload fun(properties: table?): lope.Zones
local Zones = classes.built_in(require "lope.camera.rig", "Zones")
Zones.signals = { "zone_changed" }

---The ticks that a change of view takes, for zones that do not say. With 0 it cuts.
Zones.blend_ticks = 30

local NEW_INTENT = math.rad(50) -- a stick that turns this far is no longer "held"

---@private
function Zones:_init()
  self.mount = self:add_child(lope.Node3D { name = "Mount", top_level = true, self.camera })
end

---@private
---@param point lope.vec3
---@return lope.Zone?
function Zones:choose(point)
  local current = lope.is_instance_valid(self.zone) and self.zone or nil
  local best, first = current and current:has_point(point) and current or nil, nil
  for _, child in ipairs(self:get_children()) do
    if child:is_a(Zone) then
      first = first or child
      if child:has_point(point) and (not best or child.priority > best.priority) then best = child end
    end
  end
  return best or current or first
end

---@private
---@param zone lope.Zone
---@param jumped boolean
function Zones:change_to(zone, jumped)
  local mount, ticks = self.mount, zone.blend_ticks or self.blend_ticks
  self.blend = nil
  if self.zone and not jumped and ticks > 0 then
    self.blend = { position = mount.position, quaternion = mount.quaternion, fov = self.camera.fov, done = 0,
      ticks = ticks }
  else
    mount:teleport()
  end
  if self.last_move and not self.held then self.held = { view = mount.basis, move = self.last_move } end
  self.zone = zone
  self.zone_changed:emit(zone)
end

---@private
function Zones:update()
  local target = self:get_target()
  local zone = target and self:choose(target.global_position)
  if not target or not zone then return end
  local jumped = self:has_jumped(target)
  if zone ~= self.zone then self:change_to(zone, jumped) end
  local up = target.up_direction or lope.vec3.UP
  local sight = (zone.focus or target.global_position + up * (self.height or 1)) - zone.eye
  local position, fov, blend = zone.eye, zone.fov or self.fov, self.blend
  local quaternion = sight:is_zero_approx() and self.mount.quaternion or lope.quat.looking_at(sight, up)
  if blend then
    blend.done = blend.done + 1
    local share = lope.smoothstep(0, blend.ticks, blend.done)
    position, fov = blend.position:lerp(position, share), lope.lerp(blend.fov, fov, share)
    quaternion = blend.quaternion:slerp(quaternion, share)
    if blend.done >= blend.ticks then self.blend = nil end
  end
  self.mount.position, self.mount.quaternion, self.camera.fov = position, quaternion, fov
end

---As for any rig, but a direction that is held keeps its meaning across a change of camera,
---until it is let go or turned well away.
---@param move lope.vec2
---@return lope.vec3
function Zones:get_move_direction(move)
  self.last_move = not move:is_zero_approx() and move or nil
  if self.held and (not self.last_move or math.abs(move:angle_to(self.held.move)) > NEW_INTENT) then self.held = nil end
  return self:peek_move_direction(move)
end

---@protected
---@param move lope.vec2
---@return lope.vec3
function Zones:peek_move_direction(move)
  return self:direction_in(self.held and self.held.view or self.mount.basis, move)
end

return Zones
