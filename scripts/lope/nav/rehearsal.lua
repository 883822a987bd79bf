local host = require "lope.host"
local lope, physics = require "lope", require "lope.physics"
local Crossing, Hands = require "lope.nav.crossing", require "lope.nav.hands"
local vec3 = lope.vec3

---Runs a character's own scripts over and over within one tick, among the level's static bodies alone.
---Closing it puts the world back, and frees every node that has been made since it began.
---@class (private) lope.Rehearsal
---@field body any
---@field controller lope.Controller
---@field private hands lope.Hands
---@field private scripts any[] the body's nodes that have a `_physics_process`, in the order in which they run
---@field package known table<any, true> the nodes from before
---@field package layers table<any, integer> of the bodies that are out of the way meanwhile
local Rehearsal = {}

local INSTANCE = { __index = Rehearsal }
local SETTLING = 1.5 -- seconds that it may take to come to rest

---@param self lope.Rehearsal
function INSTANCE.__close(self)
  host.is_rehearsing = nil
  for node, layer in pairs(self.layers) do
    if lope.is_instance_valid(node) then node.collision_layer = layer end
  end
  for _, node in ipairs(host.all_nodes()) do
    if not self.known[node] and lope.is_instance_valid(node) and node:is_inside_tree() then host.free(node) end
  end
end

---@return lope.Rehearsal
function Rehearsal.open()
  local known, layers = {}, {}
  for _, node in ipairs(host.all_nodes()) do
    known[node] = true
    local is_loose = node:is_a(physics.RigidBody3D) or node:is_a(physics.CharacterBody3D)
    if is_loose or node:is_a(physics.AnimatableBody3D) then
      layers[node], node.collision_layer = node.collision_layer, 0
    end
  end
  host.is_rehearsing = true
  return setmetatable({ known = known, layers = layers }, INSTANCE)
end

---@param node any
---@param scripts any[]
local function list_scripts(node, scripts)
  local place = #scripts + 1
  while place > 1 and scripts[place - 1].process_priority > node.process_priority do place = place - 1 end
  if node._physics_process then table.insert(scripts, place, node) end
  for _, child in ipairs(node:get_children()) do
    if not child:is_a(host.input.Controller) and not child.get_bone_names then list_scripts(child, scripts) end
  end
end

---@param body any
function Rehearsal:cast(body)
  self.body, self.controller, self.scripts = body, body:add_child(host.input.Controller {}), {}
  body.collision_layer = 0
  if not body:is_inside_tree() then lope.root:add_child(body) end
  self.hands = Hands.new(body)
  list_scripts(body, self.scripts)
end

---@private
function Rehearsal:tick()
  self.hands:apply(self.controller)
  for _, node in ipairs(self.scripts) do
    if lope.is_instance_valid(node) then host.call_as(node, node._physics_process, node, 1 / lope.tick_rate) end
  end
end

---Stands the body at a point, with nothing held and no move under way.
---@private
---@param point lope.vec3
---@param rest number seconds, for cooldowns to end
function Rehearsal:reset(point, rest)
  local body = self.body
  if body.active_move then body.active_move:finish() end
  for _, move in ipairs(body.attached_moves or {}) do move.cooldown = 0 end
  self.hands:release_all()
  for _ = 1, lope.tick_rate do self.controller:step() end -- so that no press is still buffered
  body.global_position, body.velocity = point + vec3(0, 0.02, 0), vec3.ZERO
  body:move_and_collide(vec3(0, -0.3, 0))
  for tick = 1, SETTLING * lope.tick_rate do
    self:tick()
    if tick > 1 + rest * lope.tick_rate and (body:is_on_floor() or Crossing.is_wet(body.global_position)) then break end
  end
end

---@param leap lope.Leap
---@param offset lope.vec3? from its start, at which the body begins
---@param watch (fun(feet: lope.vec3): boolean?)? called after each tick; true ends the try
---@return number? seconds if it has got across
function Rehearsal:try(leap, offset, watch)
  local rest = 0
  for _, press in ipairs(leap.presses) do
    if press.action ~= "jump" and press.action ~= "sprint" then rest = 1 end
  end
  self:reset(leap.from + (offset or vec3.ZERO), rest)
  local crossing = Crossing.new(leap, self.hands)
  while true do
    self.hands:release_all()
    local outcome = crossing:step(1 / lope.tick_rate)
    if outcome then return outcome == "arrived" and crossing.seconds or nil end
    self:tick()
    if watch and watch(self.body.global_position) then return nil end
  end
end

return Rehearsal
