local host = require "lope.host"
local lope, classes = require "lope", require "lope.internal.class"
local Navigator = require "lope.nav.navigator"

---Plays its parent in place of a person, by pressing its actions. It takes no player's slot and needs no camera.
---@class lope.Bot: lope.Controller
---@field target_position lope.vec3? the point in the world to go to. With nil, the default, it stands still
---@field agent lope.NavigationAgent3D? the agent that finds its path, once it is in the tree
---@field target_reached lope.Signal emitted when it has arrived
---@field private navigator lope.Navigator?
---@field private held table<string, boolean>
---@field private seconds_with_target number
---@overload fun(properties: table?): lope.Bot
local Bot = classes.built_in(host.input.Controller, "Bot", { "target_position" })
Bot.signals = { "target_reached" }
Bot.process_priority = -100 -- before whatever reads its presses

---How near the target it stops, in metres. This and the next two are read when it enters the tree.
Bot.target_desired_distance = 0.5

---The layers of the regions and links that it may use, as bits.
Bot.navigation_layers = 1

---Whether it steers round other bots and agents.
Bot.avoidance_enabled = true

---@private
function Bot:_init() self.held, self.seconds_with_target = {}, 0 end

---Whether it has got to the present `target_position`.
---@return boolean
function Bot:is_target_reached()
  return self.navigator ~= nil and self.navigator.has_arrived and self.navigator.target == self.target_position
end

---Whether its map has a way there.
---@return boolean
function Bot:is_target_reachable()
  if not self.navigator or not self.target_position then return false end
  self:follow_target()
  return self.navigator.agent:is_target_reachable()
end

---Holds one more action down, such as "sprint" or "fire", until `release`.
---@param action string
function Bot:press(action)
  host.get_deadzone(action) -- which names a wrong action here, and not on a later tick
  self.held[action] = true
end

---Lets go of an action that `press` holds.
---@param action string
function Bot:release(action) self.held[action] = nil end

---@private
function Bot:follow_target()
  local target = self.target_position
  if target ~= nil and host.type(target) ~= "vec3" then
    host.fail(("a Bot's target_position is a vec3 or nil, not a %s"):format(host.type(target)))
  end
  self.navigator:set_target(target)
end

---A game has a second in which to add its region.
---@private
---@param dt number
function Bot:check_map(dt)
  if not self.target_position or self.seconds_with_target > 1 then return end
  self.seconds_with_target = self.seconds_with_target + dt
  if self.seconds_with_target <= 1 then return end
  if host.nav.NavigationServer3D:get_closest_point(self.target_position, nil, self.navigation_layers) then return end
  host.warn("a Bot has a target but no navmesh; add the region that nav.bake_region gives to the tree")
end

---@private
function Bot:_enter_tree()
  local body = self:get_parent() --[[@as any]]
  if not body:is_a(host.physics.CharacterBody3D) then
    host.fail(("a Bot plays a CharacterBody3D, such as the stock player, and '%s' is none"):format(body.name))
  end
  body.bot = self
  self.navigator = Navigator.new(body, { target_desired_distance = self.target_desired_distance,
    navigation_layers = self.navigation_layers, avoidance_enabled = self.avoidance_enabled })
  self.agent = self.navigator.agent
end

---@private
function Bot:_exit_tree()
  local body = self.navigator and self.navigator.hands.body
  if lope.is_instance_valid(self.agent) then self.agent:queue_free() end
  self.navigator, self.agent = nil, nil
  if not lope.is_instance_valid(body) then return end
  body.bot = nil
  if lope.is_instance_valid(body.rig) then body.rig.process_mode = "inherit" end
end

---@private
---@param dt number
function Bot:_physics_process(dt)
  local navigator = self.navigator --[[@as lope.Navigator]]
  local rig = navigator.hands.body.rig
  if rig and rig.process_mode ~= "disabled" then rig.process_mode = "disabled" end -- nobody looks through it
  self:follow_target()
  self:check_map(dt)
  local had_arrived = navigator.has_arrived
  navigator:think(dt)
  if next(self.held) and not navigator:is_on_link() then
    for action in pairs(self.held) do navigator.hands:hold(action) end
  end
  navigator.hands:apply(self)
  if navigator.has_arrived and not had_arrived then self.target_reached:emit() end
end

return Bot
