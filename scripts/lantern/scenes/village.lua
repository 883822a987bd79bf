-- Emberwick: a navmesh is its only collision, and its cameras are fixed.
local lope, animation, audio = require "lope", require "lope.animation", require "lope.audio"
local camera, input, nav, net = require "lope.camera", require "lope.input", require "lope.nav", require "lope.net"
local Hud, places, progress = require "hud", require "places", require "progress"
local vec3 = lope.vec3

---@class lantern.Stroller: lope.NavigationBody3D
---@field rig lope.Zones
---@field hud lantern.Hud
---@overload fun(properties: table?): lantern.Stroller
local Stroller = nav.NavigationBody3D:extend("Stroller")
Stroller.speed = 5

function Stroller:_ready()
  local figure = self:add_child(animation.Animator { jacket_color = require("lope.ui").theme.players[self.player_id] })
  figure.stepped:connect(function() audio.play("step", { volume = 0.2 }) end)
  self.hud = self:add_child(Hud {})
  self.rig = self:add_child(camera.Zones { fov = math.rad(45), blend_ticks = 45,
    camera.Zone { position = vec3(0, 0, 15), size = vec3(40, 10, 10), eye = vec3(0, 9, 29) },
    camera.Zone { position = vec3(0, 0, 6), size = vec3(16, 10, 10), eye = vec3(0, 6, 21), focus = vec3(0, 2.3, 1) },
    camera.Zone { position = vec3(0, 0, -4), size = vec3(16, 10, 12), eye = vec3(1.2, 3.6, 9.5) },
    camera.Zone { position = vec3(-14, 0, 1), size = vec3(14, 10, 20), eye = vec3(-8, 4.6, 15) },
    camera.Zone { position = vec3(14, 0, 1), size = vec3(14, 10, 20), eye = vec3(9.5, 4.6, 15) } })
end

function Stroller:_physics_process()
  self.velocity = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back")) * self.speed
  self:move_and_slide()
end

places.arrive("village")
audio.play_music("village")
local village = require "things.village"(progress.state.is_lit)

local mesh = nav.NavigationMesh3D():bake(village:find_child("Scenery"), { bounds = { vec3(-20, 0, -6.6), vec3(20) } })
for _, node in ipairs(village:get_children()) do
  local is_in_the_way = node:has_tag("villager") or node.name:find("^Tree") or node.name:find("^StreetLamp")
  if is_in_the_way then mesh:add_obstacle({ node.global_position }, { margin = 0.65 }) end
  if node.name:find("^Gateway") then
    mesh:add_obstacle({ node:to_global(vec3(-1.5, 0, 0)), node:to_global(vec3(1.5, 0, 0)) }, { margin = 0.7 })
  end
end
lope.root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh })

if progress.state.flame and not progress.state.is_lit then
  local TowerFoot = lope.Node3D:extend("TowerFoot")
  lope.root:add_child(TowerFoot { tags = { "usable" }, position = vec3(0.6, 0, -5.4),
    prompt = "Light the great lantern", use = function() places.fade_to("ending") end })
end

net.spawn_players(function(number)
  return Stroller { name = "Player", position = village:find_child("Start").position + vec3(0.5 * (number - 1), 0, 0) }
end)
