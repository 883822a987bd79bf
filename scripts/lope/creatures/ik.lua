local lope = require "lope"

---@class lope.ik
local ik = {}

---Bends two bones from `root` so that they end at `target`, or as near to it as they reach.
---@param root lope.vec3
---@param target lope.vec3
---@param upper number the first bone's length
---@param lower number
---@param pole lope.vec3 the direction that the joint points in
---@return lope.vec3 joint
---@return lope.vec3 tip
function ik.two_bones(root, target, upper, lower, pole)
  local way = target - root
  local reach = lope.clamp(way:length(), math.max(math.abs(upper - lower), 1e-4), upper + lower)
  way = way:is_zero_approx() and lope.vec3.DOWN or way:normalized()
  local out = pole:slide(way)
  if out:length() < 1e-4 then out = way:cross(math.abs(way.x) < 0.9 and lope.vec3.RIGHT or lope.vec3.UP) end
  local along = (reach * reach + upper * upper - lower * lower) / (2 * reach)
  local aside = math.sqrt(math.max(upper * upper - along * along, 0))
  return root + way * along + out:normalized() * aside, root + way * reach
end

return ik
