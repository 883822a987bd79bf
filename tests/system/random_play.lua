-- Players with every move press at random. None may end inside the level, or stay in a move with nothing held.
local lope, input, level = require "lope", require "lope.input", require "lope.level"
local physics, moves, nav = require "lope.physics", require "lope.moves", require "lope.nav"
local vec3, root = lope.vec3, lope.root

local path, count, seconds = lope.args[1], tonumber(lope.args[2]), tonumber(lope.args[3])
local ground = root:add_child(level.load(path))
local mesh, low, high = nav.NavigationMesh3D():bake(ground), level.get_bounds(ground)

local function anywhere()
  return mesh:get_closest_point(low + (high - low) * vec3(math.random(), math.random(), math.random()))
end

for _ = 1, 6 do
  local from = anywhere()
  local to = from + vec3(math.random(-9, 9), 0, math.random(2, 9))
  root:add_child(physics.PhysicsVolume3D { shape = physics.box(vec3(6, 5, 6)), position = anywhere(), density = 1000 })
  root:add_child(physics.Area3D { shape = physics.box(vec3(2, 8, 2)), position = anywhere(), tags = { "ladder" } })
  root:add_child(moves.Track { points = { from + vec3.UP, to + vec3.UP }, tags = { "rail" } })
  root:add_child(moves.Track { points = { from + vec3(0, 3, 0), to + vec3(2, 2, 0) }, tags = { "zip_line" } })
end

local MOVES = { "Ledge", "Vault", "WallJump", "WallRun", "Ladder", "Swim", "Slide", "Glide", "DoubleJump",
  "GroundPound",
  "Rail", "ZipLine", "Dash", "KnockBack" }
local RESTFUL = { idle = true, Swim = true, Ladder = true, Ledge = true, air = true }
local CHANCES = { forward = 0.5, back = 0.3, left = 0.4, right = 0.4, jump = 0.5, sprint = 0.4, crouch = 0.1,
  dash = 0.05 }
local seen = {}

local function play(player, pad, knock)
  local core = physics.capsule(0.3, 0.8)
  for tick = 1, seconds * 60 do
    pad:step()
    for action, chance in pairs(tick % 12 == 1 and CHANCES or {}) do
      if action == "jump" or math.random() < 0.4 then pad:set_action(action, math.random() < chance and 1 or 0) end
    end
    if math.random() < 0.001 then knock:hit(vec3(math.random(-20, 20), 5, math.random(-20, 20))) end
    if player.position.y < low.y - 5 then player:teleport(anywhere() + vec3(0, 0.1, 0)) end
    lope.wait(1)
    seen[player.machine.state_name] = true
    local is_inside = physics.intersect_shape(core, player.position + vec3(0, 0.5, 0), { mask = 1 })[1]
    assert(not is_inside, ("inside the level at %s, in %s"):format(player.position, player.machine.state_name))
  end
  for action in pairs(CHANCES) do pad:set_action(action, 0) end
  for _ = 1, 360 do
    pad:step()
    lope.wait(1)
  end
  local move = player.active_move
  assert(RESTFUL[player.machine.state_name], ("stuck at %s, in %s"):format(player.position, player.machine.state_name))
  assert(not (move and move.is_climbing), ("stuck climbing at %s"):format(player.position))
  count = count - 1
end

for _ = 1, count do
  local pad = input.Controller {}
  local player = require "lope.player" { position = anywhere() + vec3(0, 0.1, 0), collision_layer = 2,
    character = false,
    jump_cut = 0.5, corner_correction = 0.3, pad }
  for _, name in ipairs(MOVES) do player:add_child(moves[name] { name = name }) end
  root:add_child(player)
  lope.defer(function() play(player, pad, player:find_child("KnockBack")) end)
end

repeat lope.wait(1) until count == 0
for state in pairs(seen) do print(state) end
lope.quit(0)
