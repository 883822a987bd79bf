-- Animation: planted feet, a level's own clips, a layer, a look, and a lantern in the hand.
local lope, input, level, ui = require "lope", require "lope.input", require "lope.level", require "lope.ui"
local animation, draw, physics = require "lope.animation", require "lope.draw", require "lope.physics"
local audio, net, Player = require "lope.audio", require "lope.net", require "lope.player"
local vec3, root = lope.vec3, lope.root

local way_back = ... -- a button, when the hub starts this

input.add_action("wave", { "key:E", "pad:x" })

draw.set_environment { sun_direction = vec3(-1, 0.22, 0.35), sun_color = "#ffab66", sun_energy = 0.9,
  sky_top = "#27356e", sky_horizon = "#f09a6c", ground = "#4a4050", ambient_color = "#a8a4e6", ambient_energy = 0.5 }

local hearth = root:add_child(level.box { name = "Hearth", size = vec3(0.9, 0.2, 0.9), position = vec3(3.5, 0.1, 0),
  color = "#55504c", draw.Smoke { position = vec3(0, 1, 0) },
  draw.Fire { position = vec3(0, 0.2, 0), size = 0.6, lifetime = 1, emission_extents = vec3(0.2, 0, 0.2) } })
hearth:add_child(draw.OmniLight3D { position = vec3(0, 0.8, 0), color = "#ff9540", _process = function(self)
  self.energy = 2.4 + 0.3 * math.sin(lope.tick() * 0.31) + 0.2 * math.sin(lope.tick() * 0.73)
end })

-- Its sails turn and its lift rises by the file's own clips.
root:add_child(level.load(way_back and "mill/mill.glb" or "mill.glb"))
root:add_child(level.stairs { count = 10, width = 3, position = vec3(0, 0, -3), color = "#6fa8dc" })
root:add_child(level.ramp { size = vec3(3, 2, 4), position = vec3(-3.2, 1, -4), color = "#8fce8a" })

---The right arm waves, whatever the rest is doing.
---@param model lope.Model3D
local function wave(model)
  model:set_layer(2, { mask = "upper_arm.R" })
  model:play("Wave", { layer = 2, blend = 0.15 })
end

---@param model lope.Model3D
local function lower_arm_after_waves(model)
  model.animation_finished:connect(function(clip)
    if clip == "Wave" then model:stop { layer = 2, blend = 0.2 } end
  end)
end

---@class Miller: lope.CharacterBody3D
---@field look lope.Animator
---@field attention number from 0 to 1
---@overload fun(properties: table): Miller
local Miller = physics.CharacterBody3D:extend("Miller")
Miller.attention = 0

function Miller:_init()
  self.look = self:add_child(animation.Animator { name = "MillerLook", jacket_color = "#f4f1e8" })
  lower_arm_after_waves(self.look)
end

function Miller:_physics_process()
  self.velocity = vec3.DOWN
  self:move_and_slide()
end

---@param dt number
function Miller:_process(dt)
  local visitor = lope.get_tagged("visitor")[1] --[[@as lope.Node3D?]]
  if not visitor then return end
  local is_near = visitor.position:distance_to(self.position) < 5
  if is_near and self.attention == 0 then wave(self.look) end
  self.attention = lope.move_toward(self.attention, is_near and 1 or 0, 3 * dt)
  self.look:set_look_at("head", visitor.position + vec3(0, 1.3, 0), { weight = self.attention, max_angle = 1.2 })
end

root:add_child(Miller { name = "Miller", position = vec3(1.8, 2, -8), rotation = vec3(0, math.pi, 0) })

net.spawn_players(function(number)
  local start = vec3(number - 1, 0, 3)
  local player = Player { name = "Player", player_id = number, position = start, speed = 3, tags = { "visitor" } }
  local look = player.character_model --[[@as lope.Animator]]
  lower_arm_after_waves(look)
  look.stepped:connect(function() audio.play("land", { volume = 0.08 }) end)
  look:add_child(animation.BoneAttachment3D { name = "Lantern", bone_name = "hand.L",
    draw.MeshInstance3D { mesh = physics.box(vec3(0.16, 0.11, 0.11)), position = vec3(0.17, 0, 0),
      material_override = draw.Material { emission = "#ffc860", emission_energy = 3 },
      draw.OmniLight3D { color = "#ffd9a0", energy = 0.8, range = 6, attenuation = 0.6, shadow_enabled = false } } })
  player:add_child(lope.Node { _process = function()
    if input.is_action_just_pressed("wave") then wave(look) end
    if player.position.y < -20 then player:teleport(start) end
  end })
  return player
end)

root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C crouch   E wave   F3 bones" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
