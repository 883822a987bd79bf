local lope, animation, audio = require "lope", require "lope.animation", require "lope.audio"
local camera, draw, ui = require "lope.camera", require "lope.draw", require "lope.ui"
local look, places, progress = require "look", require "places", require "progress"
local vec2, vec3 = lope.vec2, lope.vec3

progress.note { flame = true, is_lit = true, place = "village" }
audio.stop_music()
local village = require "things.village"(false)
local hare = animation.Animator { turns = false, plants_feet = false }
hare:add_animations("models/clips.glb")
lope.root:add_child(lope.Node3D { position = vec3(0.3, 0, -1), rotation = vec3(0, math.pi, 0), hare })
local figures = { hare }
for index, villager in ipairs(lope.get_tagged("villager") --[[@as any]]) do
  villager.position = ({ vec3(-1.6, 0, -1.8), vec3(2.2, 0, -1.8), vec3(-2.8, 0, -0.8) })[index]
  villager.rotation = vec3(0, math.pi, 0)
  table.insert(figures, villager.figure)
end

local eye = lope.root:add_child(camera.Camera3D { position = vec3(0, 6.5, 1), fov = math.rad(50) })
lope.wait(70)
village:find_child("GreatLantern"):light()
audio.play("fanfare")
draw.burst(draw.Sparks { position = vec3(0, 7, -8), amount = 400, speed = 14, lifetime = 2, size = 0.12 })
for _, figure in ipairs(figures) do figure:play("Cheer_Loop", { blend = 0.3 }) end
lope.wait(50)
audio.play_music("village")
lope.tween(eye, { position = vec3(-3.5, 2.2, 10.5), rotation = vec3(0.12, 0, 0) }, 200, "in_out_sine"):wait()

local caught = ("You caught %d of Pip's %d fireflies."):format(progress.count_fireflies(), progress.FIREFLIES)
local stay = ui.Button { name = "Stay", text = "Stay a while", pressed = function() places.fade_to("village") end }
lope.root:add_child(ui.Column { name = "TheEnd", modal = true, anchor = vec2(0, 0.5), position = vec2(50, 0),
  padding = 26, separation = 14, background = ui.theme.panel,
  ui.Label { text = "The End", font_size = 60, color = look.GOLD },
  ui.Label { text = "The great lantern burns again, and Emberwick is safe. " .. caught, wrap_width = 330 },
  stay,
  ui.Button { name = "Title", text = "Title", pressed = function() places.fade_to("title") end } })
stay:grab_focus()
