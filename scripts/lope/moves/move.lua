local host = require "lope.host"
local lope, physics, classes = require "lope", require "lope.physics", require "lope.internal.class"

---A way to move that plugs into a stock player, as its child. Extend it, and override `can_start` and `step`.
---While it is active it is a state of the player's machine, under its `state_name`.
---@class lope.Move: lope.Node
---@field player lope.Player the player that it is a child of
---@field seconds number the time since it last started
---@field facing lope.vec3? the way that the player faces meanwhile; by default, as it steers
---@field animation string? the state that the player's `Animator` shows meanwhile
---@field state_name string its name as a state of the player's machine; by default its class's name
---@field started lope.Signal emitted when it starts
---@field ended lope.Signal emitted when it ends, for any reason
---@field protected mover lope.Mover?
---@field private own_mover lope.Mover?
---@field private carrier any
---@field private carrier_pose any
---@field package cooldown number seconds
---@overload fun(properties: table?): lope.Move
local Move = classes.built_in(lope.Node, "Move", { "state_name", "animation" })
Move.signals = { "started", "ended" }

---Whether it may start.
Move.enabled = true

---It may interrupt a move with a lower one. Those with a higher one are asked first.
Move.priority = 0

---Whether the player is as low as in a crouch meanwhile.
Move.crouches = false

---Whether it gives back what a floor does, such as a double jump.
Move.supports = false

---The speed at which its clip plays.
Move.animation_rate = 1

---Metres that it may add to a jump along a wall. `nav.bake_region` then tries longer ones there.
Move.extra_reach = 0

---Whether it can also move another kind of body, through a `mover` that its owner gives it.
Move.takes_mover = false

---Whether `started` is emitted for it. Set it to false for a move that emits that by itself.
Move.announces_start = true

local HOOKS = { prepare = "prepare", observe = "observe", canstart = "can_start", enter = "enter", step = "step",
  exit = "exit" }

---@private
function Move:_init() self.seconds, self.cooldown = 0, 0 end

---Called once it has its `player`. Add its actions here.
function Move:prepare() end

---Called on every tick, whether it is active or not.
---@param _dt number
function Move:observe(_dt) end

---Asked on each tick on which it could start.
---@return any found anything but nil or false starts it, and is passed to `enter`
function Move:can_start() return false end

---Called as it starts, with what `can_start` has found.
---@param _found any
function Move:enter(_found) end

---Moves the player for one tick, in place of walking or falling. By default it flies on for a tick, and finishes.
---@param dt number
function Move:step(dt)
  self.player:fly(dt, self.player.velocity:dot(self.player.up_direction))
  self:finish()
end

---Called as it ends, for any reason.
function Move:exit() end

---Whether it has control of the player.
---@return boolean
function Move:is_active() return self.player ~= nil and self.player.active_move == self end

---Hands the player back to walking or falling.
---@param cooldown number? seconds before it may start again
function Move:finish(cooldown)
  local player = self.player
  if not player or player.active_move ~= self then return end
  self.cooldown = cooldown or 0
  player.machine:transition_to(player:is_on_floor() and player:ground_state() or "air", true)
end

---Finishes with a velocity, and makes this tick's move with it.
---@param velocity lope.vec3
---@param cooldown number?
function Move:leap(velocity, cooldown)
  self.player.velocity = velocity
  self.player:move_and_slide()
  self:finish(cooldown)
end

---The velocity of a node where the player is, so that a move can ride on it. Call it once in each `step`.
---@param node any
---@param dt number
---@return lope.vec3
function Move:measure_carry(node, dt)
  local position, last = self.player.global_position, self.carrier_pose
  local is_known = last and node == self.carrier
  self.carrier, self.carrier_pose = node, node.global_transform
  if not is_known then return self.player.drift end
  if last == self.carrier_pose then return lope.vec3.ZERO end
  return (node:to_global(last:affine_inverse() * position) - position) / dt
end

---Whether the player has just been put somewhere else, as by a portal.
---@return boolean
function Move:was_teleported() return not host.is_rehearsing and self.player:was_teleported(1) end

---Trips that this move makes possible, and that no jump suggests. `nav.bake_region` tries each one.
---@return { from: lope.vec3, to: lope.vec3 }[]
function Move:suggest_links() return {} end

---What to press for a trip that is beyond any jump, if this move might make it.
---@param _from lope.vec3
---@param _to lope.vec3
---@return lope.Press[]?
function Move:suggest_presses(_from, _to) return nil end

---The nearest surface between two points that the player would collide with.
---@param from lope.vec3
---@param to lope.vec3
---@return lope.Hit?
function Move:raycast(from, to)
  return physics.raycast(from, to, { mask = self.player.collision_mask, exclude = self.player })
end

---Starts it now, whatever else the player is doing.
---@param found any for `enter`
function Move:start(found) self.player.machine:transition_to(self.state_name, found) end

---@private
---@return table
function Move:make_state()
  local player, state = self.player, {}
  function state.enter(_, found)
    player.active_move, self.seconds = self, 0
    self:enter(found)
    if self.announces_start then self.started:emit() end
  end
  function state._physics_process(_, dt)
    self.seconds = self.seconds + dt
    self:step(dt)
  end
  function state.exit()
    player.active_move, self.facing, self.carrier = nil, nil, nil
    self:exit()
    self.ended:emit()
  end
  return state
end

---Whether its owner has given it a `mover`, and so drives it.
---@private
---@return boolean
function Move:is_driven() return self.takes_mover and self.mover ~= self.own_mover end

---A setting has the type of its default, and a method that is nearly a hook's name is a slip.
---@private
function Move:check_settings()
  local class = getmetatable(self)
  for key, value in pairs(self) do
    local wanted = type(key) == "string" and type(class[key])
    if (wanted == "number" or wanted == "boolean") and type(value) ~= wanted then
      host.fail(("%s.%s must be a %s, not a %s"):format(self.class_name, key, wanted, host.type(value)))
    end
  end
  for key, value in pairs(class) do
    local hook = type(value) == "function" and HOOKS[tostring(key):lower():gsub("_", "")]
    if hook and hook ~= key and self[hook] == Move[hook] then
      host.warn(("%s:%s is never called; did you mean '%s'?"):format(self.class_name, key, hook))
    end
  end
end

---@protected
function Move:_enter_tree()
  local player = self:get_parent() --[[@as any]]
  if self.takes_mover and not player.attached_moves or self:is_driven() then return end
  if not player.attached_moves then
    return host.fail(("a %s must be a child of a stock player, and '%s' is none"):format(self.class_name, player.name))
  end
  self:check_settings()
  self.player, self.state_name = player, self.state_name or self.class_name
  local place = 1
  for index, other in ipairs(player.attached_moves) do
    if other.state_name == self.state_name then
      host.fail(("'%s' has a %s already; give this one another state_name"):format(player.name, self.state_name))
    end
    if other.priority >= self.priority then place = index + 1 end
  end
  table.insert(player.attached_moves, place, self)
  player.machine:add_state(self.state_name, self:make_state())
  self:prepare()
  self.own_mover = self.mover
end

---@private
function Move:_exit_tree()
  if not self.player or not lope.is_instance_valid(self.player) then return end
  if lope.is_instance_valid(self.player.machine) then self:finish() end
  for index, other in ipairs(self.player.attached_moves) do
    if other == self then table.remove(self.player.attached_moves, index) end
  end
end

---The player calls this on every tick.
---@private
---@param dt number
---@param may_start boolean
---@return boolean has_started
function Move:poll(dt, may_start)
  if self:is_driven() then return false end
  self.cooldown = math.max(self.cooldown - dt, 0)
  self:observe(dt)
  if not self.enabled then self:finish() end
  local found = may_start and self.enabled and self.cooldown == 0 and self:can_start()
  if found then self:start(found) end
  return found and true or false
end

return Move
