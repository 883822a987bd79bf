-- Makes one of everything, for test_docs.py to compare with the annotations.
local lope, physics, nav, level = require "lope", require "lope.physics", require "lope.nav", require "lope.level"
local compare, annotated = require "compare", require "annotated"
local vec3, root = lope.vec3, lope.root

local subjects = {} -- the name of an annotated class -> the values that must have its names between them

local function find_classes(owner)
  for key, value in pairs(owner) do
    if getmetatable(value) == "class" then
      subjects["lope." .. key] = subjects["lope." .. key] or { value }
    end
  end
end

for _, name in ipairs(annotated.modules) do
  local module = require(name)
  if getmetatable(module) == "class" then
    subjects["lope." .. module.class_name] = { module }
  else
    subjects[name] = { module }
    find_classes(module)
  end
end
local moves, creatures, ui = require "lope.moves", require "lope.creatures", require "lope.ui"
find_classes(moves.parts)

root:add_child(level.box { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })
local character = root:add_child(physics.CharacterBody3D { position = vec3(5, 2, 0) })
local rigid = root:add_child(physics.RigidBody3D { shape = physics.box(1), position = vec3(0, 0.6, 0) })
local creature = root:add_child(creatures.Creature:of(creatures.species.slim, { position = vec3(-5, 1, 0) }))

local ICON = "lope:assets/icon.png"

local NEEDED = { -- by a class's constructor
  ["lope.Controls"] = { rig = require("lope.camera").Orbit {} },
  ["lope.Track"] = { points = { vec3.ZERO, vec3.ONE } },
  ["lope.Load"] = { shape = physics.box(1) },
}

for name, values in pairs(subjects) do
  if getmetatable(values[1]) == "class" then
    local made, node = pcall(values[1], NEEDED[name])
    if made then values[2] = node else print("cannot be made", name, node) end
  end
end

for name, value in pairs {
  vec2 = lope.vec2(0, 0), vec3 = vec3(0, 0, 0), quat = lope.quat.IDENTITY, basis = lope.basis.IDENTITY,
  vec2_type = lope.vec2, vec3_type = vec3, quat_type = lope.quat, basis_type = lope.basis,
  transform = lope.transform.IDENTITY, transform_type = lope.transform,
  Signal = lope.signal(), Scheduled = lope.after(100, function() end), Shape = physics.box(1),
  Hit = physics.raycast(vec3(9, 1, 9), vec3(9, -1, 9)), Collision = character:move_and_collide(vec3(0, -5, 0)),
  NavigationQueries = nav.NavigationServer3D, Mover = moves.Mover.new(character),
  PolygonPathFinder = nav.PolygonPathFinder(),
  parts = moves.parts, ik = creatures.ik, species = creatures.species, Theme = ui.theme,
  Voice = require("lope.audio").play "jump", Tween = lope.tween({ x = 0 }, { x = 1 }, 9),
  Material = require("lope.draw").Material { shader = "lope:assets/shaders/water.glsl", albedo_texture = ICON,
    normal_texture = ICON, emission_texture = ICON, occlusion_texture = ICON, metallic_roughness_texture = ICON },
} do
  subjects["lope." .. name] = { value }
end
subjects["lope.Box"] = { heirs = { ui.Row {} } }
subjects["lope.Ship"] = { moves.Ship, heirs = { moves.Ship.Rigid {}, moves.Ship.Kinematic {} } }
subjects["lope.NavigationMesh3D"] = { nav.NavigationMesh3D, nav.NavigationMesh3D() }

root:add_child(lope.Node {
  _draw = function(_, canvas) subjects["lope.Canvas"] = { canvas } end,
  _input = function(_, event)
    subjects["lope.Event"] = subjects["lope.Event"] or {}
    table.insert(subjects["lope.Event"], event)
  end,
})
rigid.collided:connect(function(contact) subjects["lope.Contact"] = { contact } end)
local state = { enter = function() end, exit = function() end }
local machine = require("lope.states").StateMachine { states = { a = state, b = state }, initial = "a" }
root:add_child(machine)
local legs = creature:add_child(creatures.Legs {})
root:add_child(level.box { size = lope.vec3(9, 1, 9), position = lope.vec3(50, 0, 0) })
local car = root:add_child(moves.Car { position = lope.vec3(50, 1.2, 0) })
lope.wait(30)
machine:transition_to "b"
table.insert(subjects["lope.Legs"], legs)
subjects["lope.BlendSpace"] = { require("lope.animation").BlendSpace { Idle = 0 } }
local figure = character:add_child(require("lope.animation").Figure {})
table.insert(subjects["lope.Figure"], figure)
subjects["lope.Gait"], subjects["lope.Level"] = { figure:get_gait "Walk_Loop" },
  { level.load "lope:assets/character.glb" }
subjects["lope.CarWheel"] = { car.wheels[1] }
subjects["lope.Foot"] = { legs.feet[1] }
subjects["lope.State"] = { machine.state }
table.insert(subjects["lope.StateMachine"], machine)
subjects["lope.BakedRegion"] = { nav.bake_region(root:add_child(level.box { size = vec3(2), position = vec3(99) })) }
compare(subjects)
