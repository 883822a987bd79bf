local host = require "lope.host"
local lope, input = require "lope", require "lope.input"
local vec2, vec3 = lope.vec2, lope.vec3

---What a bot holds down on this tick. It knows a character only as a person does: by which way the stick sends it.
---@class (private) lope.Hands
---@field body any
---@field held table<string, number> strengths by action; one that has been let go stays, with 0
---@field actions string[] those that it has ever held
---@field private applied table<string, number> what the controller has
---@field private deadzone number
local Hands = {}

local INSTANCE = { __index = Hands }
local STICK = { "left", "right", "forward", "back" }
local RIGHT, BACK = vec2(1, 0), vec2(0, 1)

---@param body any
---@return lope.Hands
function Hands.new(body)
  local deadzone, held = 0, {}
  for _, action in ipairs(STICK) do
    held[action] = 0
    if not input.has_action(action) then
      host.fail("a bot steers with the actions left, right, forward and back, and this game has no '" .. action .. "'")
    end
    deadzone = deadzone + host.get_deadzone(action) / #STICK
  end
  return setmetatable({ body = body, held = held, actions = { table.unpack(STICK) }, applied = {},
    deadzone = deadzone }, INSTANCE)
end

---@param action string
---@return boolean
function Hands.is_stick(action)
  return action == "left" or action == "right" or action == "forward" or action == "back"
end

function Hands:release_all()
  local held, actions = self.held, self.actions
  for index = 1, #actions do held[actions[index]] = 0 end
end

---@param action string one that the game lacks is passed over
function Hands:hold(action)
  if not self.held[action] then
    if not input.has_action(action) then return end
    table.insert(self.actions, action)
  end
  self.held[action] = 1
end

---A body with no `rig` is taken to move along the world's axes, with forward as -Z.
---@param wish lope.vec3 level; its length is the share of the body's speed
function Hands:steer(wish)
  local rig, held, length = self.body.rig, self.held, wish:length()
  if length < 1e-4 then return end
  local right, back = vec3.RIGHT, vec3.BACK
  local ask = rig and (rig.peek_move_direction or rig.get_move_direction)
  if ask then right, back = ask(rig, RIGHT), ask(rig, BACK) end
  local scale = (self.deadzone + (1 - self.deadzone) * math.min(length, 1)) / length
  local x, y = lope.clamp(wish:dot(right) * scale, -1, 1), lope.clamp(wish:dot(back) * scale, -1, 1)
  held[x < 0 and "left" or "right"] = math.abs(x)
  held[y < 0 and "forward" or "back"] = math.abs(y)
end

---@param node any
---@param callback string
---@param event table
local function deliver(node, callback, event)
  for index = node:get_child_count(), 1, -1 do deliver(node:get_child(index), callback, event) end
  if node[callback] and node:can_process() and not input.is_handled() then
    host.call_as(node, node[callback], node, event)
  end
end

---Passes it all on to the body. A button that has changed is an event too.
---@param controller lope.Controller
function Hands:apply(controller)
  controller:step()
  local actions, applied = self.actions, self.applied
  for index = 1, #actions do
    local action = actions[index]
    local strength = self.held[action]
    local event = strength ~= applied[action] and controller:set_action(action, strength)
    applied[action] = strength
    if event and index > #STICK then
      deliver(self.body, "_input", event)
      deliver(self.body, "_unhandled_input", event)
    end
  end
end

return Hands
