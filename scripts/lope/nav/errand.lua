-- Advises a tool what to press, so that a game's own player gets somewhere. runtime/tools/errand.c calls these,
-- and undoes all that they do.
local host = require "lope.host"
local lope, probe = require "lope", require "lope.probe"
local Crossing, Navigator = require "lope.nav.crossing", require "lope.nav.navigator"
local Rehearsal = require "lope.nav.rehearsal"
local input, level = require "lope.input", require "lope.level"
local regions = require "lope.nav.regions"

local errand = {}

local LAYER = 1 << 30 -- which no game's agents are likely to use
local ARM = 0.5 -- metres from its body to a goal that it cannot get into, such as a solid one
local PATIENCE = 90 -- seconds in which it must come a metre nearer

local navigator, goal, pressed ---@type lope.Navigator, any, table<string, number>
local last_gap, last_stride, least_left, stalled_for = 0, 0, 0, 0 -- metres, but for the last

---@param player any
local function check_player(player)
  if not player:is_a(host.physics.CharacterBody3D) then
    error(("a bot plays a CharacterBody3D, and '%s' is none"):format(player.name), 0)
  end
end

---@param player any
---@return boolean
local function slides_on_mesh(player) return player:is_a(host.nav.NavigationBody3D) end

---@param player any
---@param earlier string links that may still hold, or ""
---@return boolean
---@return string links
function errand.find_links(player, earlier)
  check_player(player)
  local mesh = regions.bake_mesh(lope.root, player, {})
  local rehearsal <close> = Rehearsal.open()
  rehearsal:cast(player)
  return true, regions.find_links(rehearsal, lope.root, mesh, { links = earlier ~= "" and earlier or nil })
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

---A body that slides on a navmesh has the game's own map.
---@param player any
---@param links string or "" for none
---@return boolean
function errand.prepare(player, links) return slides_on_mesh(player) or errand.add_map(player, links) end

---@return boolean
---@return string goals a line for each node that is tagged "goal": its place in that list, x, y, z and its name
function errand.list_goals()
  local lines = {}
  for index, node in ipairs(lope.get_tagged("goal") --[[@as any]]) do
    local at, name = node.global_position, node.name:gsub("%c", " ")
    if at then table.insert(lines, ("%d %.9g %.9g %.9g %s\n"):format(index, at.x, at.y, at.z, name)) end
  end
  return true, table.concat(lines)
end

---@return lope.vec3
local function locate_goal() return host.type(goal) == "vec3" and goal or goal.global_position end

---Metres from a body that stands at a point to the box round the goal's shapes.
---@param player any
---@param feet lope.vec3
---@return number gap
---@return lope.vec3 nearest point of that box
local function measure_gap(player, feet)
  local low, high = nil, nil
  if host.type(goal) == "node" then low, high = level.get_bounds(goal) end
  local half_height = Navigator.height_of(player) / 2
  local middle = feet + lope.vec3(0, half_height, 0)
  local nearest = low and high and middle:max(low):min(high) or locate_goal()
  local beside = math.max((nearest - middle):with_y(0):length() - player.radius, 0)
  return lope.vec2(beside, math.max(math.abs(nearest.y - middle.y) - half_height, 0)):length(), nearest
end

---@param player any
---@param feet lope.vec3
---@return boolean
local function can_touch(player, feet)
  local gap, nearest = measure_gap(player, feet)
  local head = feet + lope.vec3(0, Navigator.height_of(player), 0)
  local hit = host.physics.raycast(head, nearest, { mask = player.collision_mask, exclude = player })
  return gap < ARM and (not hit or hit.position:distance_to(nearest) < 0.1)
end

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
  navigator = Navigator.new(player, { target_desired_distance = 0.3, avoidance_enabled = false,
    navigation_layers = slides_on_mesh(player) and player.navigation_layers or LAYER })
  navigator:set_target(locate_goal())
  pressed, last_gap, least_left, stalled_for = {}, math.huge, math.huge, 0
  for _, action in ipairs(input.get_actions()) do -- so that it lets go of what is held
    pressed[action] = input.get_action_raw_strength(action)
    if pressed[action] > 0 then navigator.hands:hold(action) end
  end
  local nearest = navigator.agent:get_final_position()
  local offset = locate_goal() - nearest
  local highest = Navigator.height_of(player) + (tonumber(player.jump_height) or 0)
  local is_within_jump = offset.y < highest or Crossing.is_wet(nearest)
  if offset:with_y(0):length() < 0.3 + player.radius and offset.y > -1 and is_within_jump then return true end
  if can_touch(player, nearest) then return true end
  local why = ("no way leads there; the nearest place that can be reached is (%.1f, %.1f, %.1f), %.1f m away"):format(
    nearest.x, nearest.y, nearest.z, offset:length())
  if slides_on_mesh(player) then error(why, 0) end -- it has no moves to find links with
  return false, why
end

---The stick is in hundredths, and on foot it rests until it is a little off. That keeps a replay short.
---@return string changes a line for each action: its strength, and then its name
local function list_changes()
  local lines, slack = {}, navigator:is_on_link() and 0.005 or 0.025
  for _, action in ipairs(navigator.hands.actions) do
    local strength, before = math.floor(100 * navigator.hands.held[action] + 0.5) / 100, pressed[action] or 0
    if math.abs(strength - before) > slack or strength == 0 and before > 0 then
      pressed[action] = strength
      table.insert(lines, ("%s %s\n"):format(strength, action))
    end
  end
  return table.concat(lines)
end

---A goal that is collected, or that ends the scene, has been reached if the player's last stride touched it.
---@param what string
---@return string why it has failed, or ""
local function explain_vanishing(what)
  if last_gap <= last_stride then return "" end
  return ("the %s was freed while the two were still %.1f m apart"):format(what, last_gap)
end

---@return boolean goes_on
---@return string changes for the next tick; or, at the end, why it has failed or else ""
function errand.advise()
  local player, agent, dt = navigator.hands.body, navigator.agent, 1 / lope.tick_rate
  if not lope.is_instance_valid(player) then return false, explain_vanishing("player") end
  if host.type(goal) == "node" and not lope.is_instance_valid(goal) then return false, explain_vanishing("goal") end
  local target, at = locate_goal(), player.global_position
  last_gap, last_stride = measure_gap(player, at), 2 * dt * player.velocity:length() + 0.05
  if target:distance_to(navigator.target --[[@as lope.vec3]]) > 0.25 then navigator:set_target(target) end
  if not player:can_process() then return true, "" end
  navigator:think(dt)
  if navigator.has_arrived or navigator:has_given_up() and can_touch(player, at) then return false, "" end
  stalled_for = stalled_for + dt
  if agent:get_remaining_distance() < least_left - 1 then
    least_left, stalled_for = agent:get_remaining_distance(), 0
  end
  if stalled_for > PATIENCE then
    return false,
      ("it made no headway near (%.1f, %.1f, %.1f); something that is not part of the static level, such as "
      .. "a door or a hazard, may be in the way"):format(at:unpack())
  end
  if not navigator:has_given_up() then return true, list_changes() end
  return false, ("it got as far as (%.1f, %.1f, %.1f), and found no way on"):format(at:unpack())
end

return errand
