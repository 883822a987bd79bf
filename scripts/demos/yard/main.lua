-- A yard of things on joints, some dummies, and a car to drive into them.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local physics, animation, moves = require "lope.physics", require "lope.animation", require "lope.moves"
local Player = require "lope.player"
local vec3, quat, root = lope.vec3, lope.quat, lope.root

local way_back = ... -- a button, when the hub starts this

local WOOD, STONE = "#b9925c", "#8d96a8"
local UPRIGHT = vec3(-math.pi / 2, 0, 0) -- turns a hinge's Z to point up

input.add_action("faint", { "key:R", "pad:y" })

---@param name string
---@param size lope.vec3
---@param position lope.vec3
---@param mass number
---@return lope.RigidBody3D
local function plank(name, size, position, mass)
  return root:add_child(physics.RigidBody3D { name = name, shape = physics.box(size), position = position, mass = mass,
    color = WOOD, linear_damp = 0.3 })
end

local function add_door()
  for side = -1, 1, 2 do
    root:add_child(level.box { size = vec3(2, 2.6, 0.3), position = vec3(-8 + side * 1.8, 1.3, -3), color = STONE })
  end
  root:add_child(physics.HingeJoint3D { name = "DoorHinge", position = vec3(-8.7, 1, -3), rotation = UPRIGHT,
    node_a = plank("Door", vec3(1.4, 2.3, 0.08), vec3(-8, 1.2, -3), 20), spring_stiffness = 30, spring_damping = 25 })
end

local function add_see_saw()
  local board = plank("SeeSaw", vec3(6, 0.1, 1.2), vec3(-16, 0.6, -3), 30)
  root:add_child(physics.HingeJoint3D { node_a = board, position = board.position })
  plank("Load", vec3(0.5), vec3(-18.5, 0.9, -3), 20)
end

---A lift goes up to the near tower, and a bridge hangs from there to the far one.
local function add_towers()
  for _, z in ipairs { -13, -24 } do
    root:add_child(level.box { size = vec3(3, 3, 3), position = vec3(-8, 1.5, z), color = STONE })
  end
  root:add_child(physics.SliderJoint3D { name = "Winch", rotation = vec3(0, 0, math.pi / 2),
    position = vec3(-8, 0.1, -10.2), node_a = plank("Lift", vec3(2.5, 0.2, 2.5), vec3(-8, 0.1, -10.2), 100),
    lower_limit = 0, upper_limit = 2.8, max_motor_force = 6000,
    _physics_process = function(self) self.motor_speed = lope.tick() // (4 * lope.tick_rate) % 2 == 1 and 1 or -1 end })
  local function along(step) return vec3(-8, 2.96 - 0.4 * math.sin(math.pi * step / 16), -14.5 - step / 2) end
  local before
  for step = 0, 16 do
    local slat = step < 16 and plank("Slat", vec3(1.6, 0.08, 0.44), (along(step) + along(step + 1)) / 2, 8) or nil
    if slat then slat.quaternion = quat.looking_at(along(step + 1) - along(step)) end
    for side = -0.75, 0.75, 1.5 do
      root:add_child(physics.PinJoint3D { node_a = slat or before, node_b = slat and before,
        position = along(step) + vec3(side, 0, 0), friction_torque = 1 })
    end
    before = slat
  end
end

---It goes limp when the car comes at it, and gets up again a little later.
---@param position lope.vec3
local function add_dummy(position)
  local dummy = root:add_child(animation.Model3D { name = "Dummy", path = "lope:assets/character.glb",
    position = position })
  dummy:play("Idle_Loop", { loop = true })
  dummy:add_child(physics.Area3D { shape = physics.sphere(1.2), body_entered = function(body)
    if not body:is_a(moves.Car) or dummy.ragdoll or body.linear_velocity:length() < 1 then return end
    dummy:start_ragdoll()
    lope.wait(6 * lope.tick_rate)
    dummy:stop_ragdoll()
  end })
end

root:add_child(level.box { size = vec3(300, 1, 300), position = vec3(0, -0.5, 0) })
root:add_child(level.ramp { size = vec3(20, 1.6, 9), position = vec3(3, 0.8, -62), color = "#6fa8dc" })
add_door()
add_see_saw()
add_towers()
for place = -1, 1 do add_dummy(vec3(3 + 0.9 * place, 0, -20 - 2 * place)) end
for row = 0, 2 do
  for place = 0, 3 - row do
    root:add_child(physics.RigidBody3D { name = "Barrel", shape = physics.cylinder(0.4, 1), mass = 15,
      position = vec3(1.7 + 0.85 * (place + row / 2), 0.5 + row, -36), rolling_resistance = 0.04, color = "#3f9b6b" })
  end
end

root:add_child(moves.Car { name = "Car", position = vec3(3, 0.7, -2) })
local player = root:add_child(Player { name = "Player", position = vec3(0, 0, 2) })
root:add_child(lope.Node { name = "Fainting", _unhandled_input = function(_, event)
  local model = player.character_model
  if not event:is_action_pressed("faint") or not model or not player.visible then return end
  if model.ragdoll then model:stop_ragdoll() else model:start_ragdoll() end
end })
root:add_child(ui.Hint { text = "WASD move   E get in or out   Space jump or handbrake   R faint or get up" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
