-- Advises a tool what to press, so that a game's own player gets somewhere. runtime/tools/errand.c calls these,
-- and undoes all that they do.
local host = require "lope.host"
local lope, probe = require "lope", require "lope.probe"
local Crossing, Pilot, Rehearsal = require "lope.nav.crossing", require "lope.nav.pilot", require "lope.nav.rehearsal"
local regions = require "lope.nav.regions"

local errand = {}

local LAYER = 1 << 30 -- which no game's agents are likely to use
local NEAR = 3 -- metres from a goal within which its vanishing, or the player's, counts as arriving

local pilot, goal, was_near, pressed ---@type lope.Pilot, any, boolean, table<string, number>

---@param player any
local function check_player(player)
  if not player:is_a(host.physics.CharacterBody3D) then
    error(("a bot plays a CharacterBody3D, and '%s' is none"):format(player.name), 0)
  end
end

---@param player any
---@return boolean
---@return string links
function errand.find_links(player)
  check_player(player)
  local mesh = regions.bake_mesh(lope.root, player, {})
  local rehearsal <close> = Rehearsal.open()
  rehearsal:cast(player)
  return true, regions.find_links(rehearsal, lope.root, mesh, {})
end

---@param player any
---@param links string or "" for none
---@return boolean
function errand.add_map(player, links)
  check_player(player)
  local mesh = regions.bake_mesh(lope.root, player, {})
  lope.root:add_child(regions.build(mesh, links ~= "" and links or nil, Crossing.speed_of(player), LAYER))
  return true
end

---@return boolean
---@return string goals a line for each node that is tagged "goal": x, y and z, and then its name
function errand.list_goals()
  local lines = {}
  for _, node in ipairs(lope.get_tagged("goal") --[[@as any]]) do
    local at = node.global_position
    if at then table.insert(lines, ("%.9g %.9g %.9g %s\n"):format(at.x, at.y, at.z, (node.name:gsub("%c", " ")))) end
  end
  return true, table.concat(lines)
end

---@return lope.vec3
local function locate_goal() return host.type(goal) == "vec3" and goal or goal.global_position end

---@param player any
---@param source string a node's name, or an expression that gives a node or a point
---@return boolean is_reachable
---@return string? why not
function errand.begin(player, source)
  local chunk = load("return " .. source, "=goal", "t", probe.scope_for(source))
  goal = lope.root:find_child(source) or chunk and chunk()
  if host.type(goal) ~= "vec3" and not (lope.is_instance_valid(goal) and goal.global_position) then
    error(goal == nil and probe.explain_absence(source) or source .. " is neither a 3D node nor a point", 0)
  end
  pilot = Pilot.new(player, { target_desired_distance = 0.3, navigation_layers = LAYER, avoidance_enabled = false })
  pilot:set_target(locate_goal())
  was_near, pressed = false, {}
  local nearest = pilot.agent:get_final_position()
  local offset = locate_goal() - nearest
  local is_within_jump = offset.y < player.height + (tonumber(player.jump_height) or 0) or Crossing.is_wet(nearest)
  if offset:with_y(0):length() < 0.3 + player.radius and offset.y > -1 and is_within_jump then return true end
  return false, ("no way leads there; the nearest place that can be reached is (%.1f, %.1f, %.1f), %.1f m away"):format(
    nearest.x, nearest.y, nearest.z, offset:length())
end

---The stick is in hundredths, and on foot it rests until it is a little off. That keeps a replay short.
---@return string changes a line for each action: its strength, and then its name
local function list_changes()
  local lines, slack = {}, pilot:is_on_link() and 0.005 or 0.025
  for _, action in ipairs(pilot.hands.actions) do
    local strength, before = math.floor(100 * pilot.hands.held[action] + 0.5) / 100, pressed[action] or 0
    if math.abs(strength - before) > slack or strength == 0 and before > 0 then
      pressed[action] = strength
      table.insert(lines, ("%s %s\n"):format(strength, action))
    end
  end
  return table.concat(lines)
end

---@return boolean goes_on
---@return string changes for the next tick; or, at the end, why it has failed or else ""
function errand.advise()
  local player = pilot.hands.body
  if not lope.is_instance_valid(player) then return false, was_near and "" or "the player was freed on the way" end
  if host.type(goal) == "node" and not lope.is_instance_valid(goal) then
    return false, was_near and "" or "the goal was freed before the player got there"
  end
  local target, at = locate_goal(), player.global_position
  was_near = at:distance_to(target) < NEAR
  if target:distance_to(pilot.target --[[@as lope.vec3]]) > 0.25 then pilot:set_target(target) end
  if not player:can_process() then return true, "" end
  pilot:think(1 / lope.tick_rate)
  if pilot.has_arrived then return false, "" end
  if not pilot:has_given_up() then return true, list_changes() end
  return false, ("it got as far as (%.1f, %.1f, %.1f), and found no way on"):format(at:unpack())
end

return errand
