-- What `lope run LEVEL.glb` runs: the stock player, on the level's main floor.
local lope, physics, level = require "lope", require "lope.physics", require "lope.level"
local ui, Player = require "lope.ui", require "lope.player"
local vec3 = lope.vec3

local GRID = 24 -- columns of rays along each side of the level
local BAND = 1 -- metres of height that count as one floor
local SIGHT = 8 -- metres of free space that are enough
local BODY = physics.capsule(0.45, 1.85)

---Every place on a grid of vertical lines where the player could stand.
---@param low lope.vec3
---@param high lope.vec3
---@return lope.vec3[]
local function find_places(low, high)
  local places = {}
  for cell = 0, GRID * GRID - 1 do
    local from = low + (high - low) * vec3((cell % GRID + 0.5) / GRID, 1, (cell // GRID + 0.5) / GRID) + vec3.UP
    for _ = 1, 16 do
      local hit = physics.raycast(from, from:with_y(low.y - 1))
      if not hit then break end
      if hit.normal.y > 0.8 and #physics.intersect_shape(BODY, hit.position + vec3(0, 1.05, 0)) == 0 then
        places[#places + 1] = hit.position
      end
      from = hit.position - vec3(0, 0.05, 0)
    end
  end
  return places
end

---The lowest floor that is nearly as large as any: a roof is as large as the room below it.
---@param places lope.vec3[]
---@return lope.vec3[]
local function main_floor(places)
  local floors, largest = {}, 0
  for _, place in ipairs(places) do
    local band = math.floor(place.y / BAND + 0.5)
    floors[band] = floors[band] or {}
    table.insert(floors[band], place)
    largest = math.max(largest, #floors[band])
  end
  for _, floor in pairs(floors) do -- in the order of their heights
    if #floor >= 0.3 * largest then return floor end
  end
  return places
end

---@param place lope.vec3
---@return number room metres of walkable space around it, summed
---@return number yaw of the longest view
local function survey(place)
  local room, best, yaw, eye = 0, -1, 0, place + vec3.UP
  for turn = 0, 7 do
    local direction = vec3.FORWARD:rotated(vec3.UP, turn * math.pi / 4)
    local hit = physics.raycast(eye, eye + direction * 4 * SIGHT)
    local view = 4 * SIGHT * (hit and hit.fraction or 1)
    local ahead = eye + direction * math.min(view * 0.9, SIGHT / 2)
    if not physics.raycast(ahead, ahead - vec3(0, 3, 0)) then view = 0 end -- a drop
    room = room + math.min(view, SIGHT)
    if view > best then best, yaw = view, turn * math.pi / 4 end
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
    local room, yaw = survey(place)
    local score = room - SIGHT * place:distance_to(centre:with_y(place.y)) / (high - low):length()
    if score > best then start, facing, best = place, yaw, score end
  end
  if best == -math.huge then warn("found no floor with room to stand on; is the level in metres, with +Y up?") end
  return start, facing
end

---@param path string
return function(path)
  local scene = lope.root:add_child(level.load(path))
  local low, high = level.get_bounds(scene)
  low, high = low or vec3.ZERO, high or vec3.ZERO
  local marker, start, yaw = nil, nil, nil
  for _, child in ipairs(scene:get_children()) do marker = marker or find_marker(child) end
  if marker then start, yaw = marker.global_position, marker.global_rotation.y else start, yaw = find_start(low, high) end
  local player = lope.root:add_child(Player { name = "Player", position = start, rotation = vec3(0, yaw, 0) })
  lope.root:add_child(ui.Hint { text = "WASD move   Space jump   Shift sprint   C crouch   Esc menu" })
  lope.root:add_child(ui.PauseMenu {})
  lope.every(10, function()
    if player.position.y > low.y - 30 then return end
    player:teleport(start)
    player.velocity = vec3.ZERO
  end)
end
