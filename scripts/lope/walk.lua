-- What `lope run LEVEL.glb` runs: the stock player, on the level's main floor.
local lope, physics, level = require "lope", require "lope.physics", require "lope.level"
local ui, Player = require "lope.ui", require "lope.player"
local vec3 = lope.vec3

local GRID = 24 -- columns of rays along each side of the level
local BAND = 1 -- metres of height that count as one floor
local SIGHT = 8 -- metres of free space that are enough
local BODY = physics.capsule(0.45, 1.85)

---@class (private) lope.Place
---@field position lope.vec3
---@field worth number more where walls are in sight, so little on a roof; 0 outside the level

---The back of a surface can be seen only from outside the level, or from inside a wall.
---@param position lope.vec3
---@return number
local function worth_of(position)
  local eye, walls = position + vec3.UP, 0
  for turn = 0, 8 do
    local way = turn == 8 and vec3.UP or vec3(0, 0.15, -1):rotated(vec3.UP, turn * math.pi / 4)
    local hit = physics.raycast(eye, eye + way * 5 * SIGHT)
    if hit and hit.back_face then return 0 end
    walls = walls + (hit and 1 or 0)
  end
  return 0.05 + (walls / 9) ^ 2
end

---Every place on a grid of vertical lines where the player could stand.
---@param low lope.vec3
---@param high lope.vec3
---@return lope.Place[]
local function find_places(low, high)
  local places = {}
  for cell = 0, GRID * GRID - 1 do
    local from = low + (high - low) * vec3((cell % GRID + 0.5) / GRID, 1, (cell // GRID + 0.5) / GRID) + vec3.UP
    for _ = 1, 16 do
      local hit = physics.raycast(from, from:with_y(low.y - 1))
      if not hit then break end
      if hit.normal.y > 0.8 and #physics.intersect_shape(BODY, hit.position + vec3(0, 1.05, 0)) == 0 then
        places[#places + 1] = { position = hit.position, worth = hit.back_face and 0 or worth_of(hit.position) }
      end
      from = hit.position - vec3(0, 0.05, 0)
    end
  end
  return places
end

---The lowest floor that is nearly as good as any. In a level whose faces point any way, all count.
---@param places lope.Place[]
---@return lope.Place[]
local function main_floor(places)
  local floors, best = {}, 0
  for _, place in ipairs(places) do
    local band = math.floor(place.position.y / BAND + 0.5)
    local floor = floors[band] or { worth = 0 }
    floors[band], floor[#floor + 1], floor.worth = floor, place, floor.worth + place.worth + 1e-6
    best = math.max(best, floor.worth)
  end
  for _, floor in pairs(floors) do -- in the order of their heights
    if floor.worth >= 0.6 * best then return floor end
  end
  return {}
end

---@param position lope.vec3
---@return number room metres of walkable space around it, summed
---@return number yaw with a long view ahead, and room for the camera behind
local function survey(position)
  local views, eye = {}, position + vec3.UP
  for turn = 0, 7 do
    local direction = vec3.FORWARD:rotated(vec3.UP, turn * math.pi / 4)
    local hit = physics.raycast(eye, eye + direction * 3 * SIGHT)
    local view = 3 * SIGHT * (hit and hit.fraction or 1)
    local ahead = eye + direction * math.min(view * 0.9, SIGHT / 2)
    views[turn] = physics.raycast(ahead, ahead - vec3(0, 3, 0)) and view or 0 -- or else a drop
  end
  local room, best, yaw = 0, -1, 0
  for turn = 0, 7 do
    local score = views[turn] + 4 * math.min(views[(turn + 4) % 8], 5)
    room = room + math.min(views[turn], SIGHT)
    if score > best then best, yaw = score, turn * math.pi / 4 end
  end
  return room, yaw
end

---@param node any
---@return lope.Node3D?
local function find_marker(node)
  local name = node.name:lower():gsub("%A", "")
  if not node.shape and (name == "spawn" or name == "playerstart" or name == "playerspawn") then return node end
  for _, child in ipairs(node:get_children()) do
    local marker = find_marker(child)
    if marker then return marker end
  end
end

---@param low lope.vec3
---@param high lope.vec3
---@return lope.vec3 position
---@return number yaw
local function find_start(low, high)
  local centre = (low + high) / 2
  local start, facing, best = centre:with_y(high.y), 0, -math.huge
  for _, place in ipairs(main_floor(find_places(low, high))) do
    local position = place.position
    local room, yaw = survey(position)
    local score = room - SIGHT * position:distance_to(centre:with_y(position.y)) / (high - low):length()
    if place.worth == 0 then score = score - 100 * SIGHT end
    if score > best then start, facing, best = position, yaw, score end
  end
  if best == -math.huge then warn("found no floor with room to stand on; is the level in metres, with +Y up?") end
  return start, facing
end

---@param path string
---@param character string?
return function(path, character)
  local scene = lope.root:add_child(level.load(path))
  local low, high = level.get_bounds(scene)
  low, high = low or vec3.ZERO, high or vec3.ZERO
  local marker, start, yaw
  for _, child in ipairs(scene:get_children()) do marker = marker or find_marker(child) end
  if marker then
    start, yaw = marker.global_position, marker.global_rotation.y
  else
    start, yaw = find_start(low, high)
  end
  if physics.raycast(start + vec3.UP, start:with_y(high.y + 2)) then -- indoors, the sky has to do for the sun
    require("lope.draw").set_environment { ambient_energy = 1.4 }
  end
  require("lope.net").spawn_players(function(number)
    -- All start in one place, so they pass through each other.
    local player = Player { name = "Player", player_id = number, collision_layer = 2, position = start,
      rotation = vec3(0, yaw, 0), character = character }
    if lope.get_tagged("ladder")[1] then player:add_child(require "lope.moves.ladder" {}) end
    player:add_child(lope.Timer { wait_ticks = 10, autostart = true, timeout = function()
      if player.position.y > low.y - 30 then return end
      player:teleport(start)
      player.velocity = vec3.ZERO
    end })
    return player
  end)
  lope.root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C crouch   Esc menu" })
  lope.root:add_child(ui.PauseMenu {})
end
