-- The village, for the title, for play and for the ending. It has no bodies.
local lope, animation, draw = require "lope", require "lope.animation", require "lope.draw"
local level, physics, audio = require "lope.level", require "lope.physics", require "lope.audio"
local look, places, progress, talks = require "look", require "places", require "progress", require "talks"
local vec3 = lope.vec3

local HEIGHTS = { Bramble = 1.75, Tansy = 1.85, Pip = 1.15 } -- metres

---@class lantern.Villager: lope.Node3D
---@field figure lope.Animator
---@field prompt string
local Villager = lope.Node3D:extend("Villager")
Villager.tags = { "usable", "villager" }

function Villager:_ready()
  self.prompt = "Talk to " .. self.name
  self.figure = self:add_child(animation.Animator { path = "models/" .. self.name:lower() .. ".glb",
    height = HEIGHTS[self.name], turns = false, plants_feet = false })
  self.figure:add_animations("models/clips.glb")
end

---@async
---@param player any
function Villager:use(player)
  local toward = (player.global_position - self.global_position):with_y(0)
  if not toward:is_zero_approx() then lope.tween(self, { quaternion = lope.quat.looking_at(toward) }, 15) end
  self.figure:play("Talk_Loop", { blend = 0.2 })
  talks[self.name](function(text, choices)
    if not lope.is_instance_valid(player) then return nil end -- they have left the match
    return player.hud.dialogue:say(text, { speaker = self.name, choices = choices })
  end)
  self.figure:stop { blend = 0.3 }
end

---@class lantern.Gateway: lope.Node3D
---@field place "millwater"|"moon"
---@field color string
---@field prompt string
local Gateway = lope.Node3D:extend("Gateway")

function Gateway:_ready()
  self.prompt = self.place == "moon" and "Go to the Hollow Moon" or "Go to Millwater"
end

function Gateway:_process()
  local is_open = progress.state[self.place == "moon" and "wick" or "has_quest"]
  if not is_open or self:has_tag("usable") then return end
  self:add_tag("usable")
  self:add_child(lope.Node3D { position = vec3(0, 1.6, 0),
    draw.MeshInstance3D { mesh = physics.box(vec3(2.4, 3.2, 0.05)), cast_shadow = false,
      material_override = draw.Material { albedo_color = self.color .. "a0", emission = self.color } },
    draw.Particles3D { amount = 50, speed = 0.6, size = 0.14, emission_extents = vec3(1.2, 1.5, 0.5),
      color = self.color, energy = 3, additive = true },
    draw.OmniLight3D { color = self.color, energy = 3, range = 8, shadow_enabled = false } })
end

function Gateway:use()
  audio.play("portal")
  places.fade_to(self.place)
end

local StreetLamp = lope.Node3D:extend("StreetLamp")

function StreetLamp:_ready()
  self:add_child(lope.Node3D { position = vec3(0, 2.1, 0), draw.Fire { scale = vec3(0.4) },
    draw.OmniLight3D { color = look.GOLD, energy = 2, range = 9, shadow_enabled = false } })
end

local Chimney = lope.Node3D:extend("Chimney")

function Chimney:_ready() self:add_child(draw.Smoke { color = "#d9c9e060", end_color = "#d9c9e000" }) end

---@class lantern.GreatLantern: lope.Node3D
local GreatLantern = lope.Node3D:extend("GreatLantern")

function GreatLantern:light()
  self:add_child(draw.MeshInstance3D { mesh = physics.capsule(0.6, 1.7), material_override = look.glow(look.GOLD, 4),
    cast_shadow = false })
  self:add_child(draw.Particles3D { amount = 150, lifetime = 5, spread = 3, speed = 2.5, size = 0.15,
    color = look.GOLD, energy = 3, additive = true })
  self:add_child(draw.OmniLight3D { color = look.GOLD, energy = 9, range = 40, shadow_enabled = false })
end

local CLASSES = { Villager = Villager, Gateway = Gateway, StreetLamp = StreetLamp, Chimney = Chimney,
  GreatLantern = GreatLantern }

---Adds the village to the root. Night has fallen once the hero has the flame.
---@param is_lit boolean?
---@return lope.Level
return function(is_lit)
  draw.set_environment(progress.state.flame and look.NIGHT or look.DUSK)
  local village = lope.root:add_child(level.load("levels/village.glb", { collision = false, classes = CLASSES }))
  if is_lit then village:find_child("GreatLantern"):light() end
  return village
end
