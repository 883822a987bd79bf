-- Millwater or the Hollow Moon.
local lope, audio, camera = require "lope", require "lope.audio", require "lope.camera"
local draw, level, net = require "lope.draw", require "lope.level", require "lope.net"
local Hero, look, places, progress = require "hero", require "look", require "places", require "progress"
local Fight = require "things.fight"
local vec3 = lope.vec3

local LEVELS = { millwater = { title = "Millwater", sky = look.DUSK },
  moon = { title = "The Hollow Moon", sky = look.NIGHT } }

local name = ... ---@type string
places.arrive(name)
draw.set_environment(LEVELS[name].sky)
audio.play_music(name)

local classes = { Fight = Fight }
for _, module in ipairs { require "things.machines", (require "things.pickups") } do
  for key, class in pairs(module) do classes[key] = class end
end
local ground = lope.root:add_child(level.load("levels/" .. name .. ".glb", { classes = classes }))
for _, node in ipairs(ground:get_children()) do
  if node:is_a(Fight) then node:bake(ground) end
end

net.spawn_players(function(number)
  local function find_start()
    local post = progress.state.checkpoints[name] and ground:find_child(progress.state.checkpoints[name])
    local middle = post and post.global_position + post.basis * vec3(1.5, 0, 0) or ground:find_child("Start").position
    return middle + vec3(0, 0.1, 0.3 * (number - 1))
  end
  local hero = Hero { name = "Player", player_id = number, position = find_start(), find_start = find_start,
    rig = camera.Orbit { distance = 6.5, fov = math.rad(62) } }
  lope.root:add_child(hero)
  lope.spawn(hero.hud.announce, hero.hud, LEVELS[name].title)
  return hero
end)
