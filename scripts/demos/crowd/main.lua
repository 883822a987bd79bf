-- Click on a floor, and a crowd finds its way there. The navmesh is baked from the level as it starts.
local lope, input, nav, ui = require "lope", require "lope.input", require "lope.nav", require "lope.ui"
local camera, draw, level = require "lope.camera", require "lope.draw", require "lope.level"
local physics = require "lope.physics"
local vec3, root, server = lope.vec3, lope.root, nav.NavigationServer3D

local way_back = ... -- a button, when the hub starts this

local COUNT, RADIUS = 80, 0.35
local CAMP = vec3(-21, 0, 3) -- where the first walker starts

input.add_action("order", { "mouse:left" })
input.add_action("place_crate", { "mouse:right" })
input.add_action("show_navmesh", { "key:N" })

---@param x number
---@param z number
---@param size lope.vec3
---@param color string?
---@return lope.StaticBody3D
local function block(x, z, size, color)
  return level.box { size = size, position = vec3(x, size.y / 2, z), color = color or "#7d8794" }
end

draw.set_environment { ground = "#6f8fa8", fog_density = 0 }

local yard = root:add_child(lope.Node3D { name = "Yard",
  level.box { size = vec3(48, 1, 34), position = vec3(0, -0.5, 0) },
  block(-5, -11, vec3(1, 2.5, 12)), block(-5, 5.5, vec3(1, 2.5, 11)), block(-13, -4, vec3(2, 2.5, 2)),
  block(5, 4, vec3(8, 2.5, 1)), block(15, 10, vec3(2, 2.5, 2)),
  block(16, -11, vec3(16, 2, 12), "#8fce8a"),
  level.ramp { size = vec3(6, 2, 6), position = vec3(18, 1, -2), color = "#8fce8a" },
})
local mesh = nav.NavigationMesh3D():bake(yard, { agent_radius = RADIUS })
root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh })

---@class Walker: lope.Node3D
---@field agent lope.NavigationAgent3D
---@overload fun(properties: table): Walker
local Walker = lope.Node3D:extend("Walker")

---@param dt number
function Walker:_physics_process(dt) self.position = self.position + self.agent.velocity * dt end

local body = physics.capsule(RADIUS, 1.5)
for index = 0, COUNT - 1 do
  local agent = nav.NavigationAgent3D { max_speed = 5 + index % 3 * 0.5, avoidance_radius = RADIUS }
  root:add_child(Walker { position = CAMP + vec3(index % 10, 0, index // 10) * 1.2, tags = { "walker" },
    agent = agent, agent,
    draw.MeshInstance3D { mesh = body, position = vec3(0, 0.75, 0), color = { 1, 0.35 + index % 7 * 0.07, 0.2 } } })
end

local view = root:add_child(camera.Camera3D { position = vec3(0, 33, 29), rotation = vec3(-0.9, 0, 0), fov = 0.85 })

---@class Commander: lope.Node
---@field clicked "floor"|"wall"|"nothing"|nil
---@field mark lope.vec3?
---@field shows_navmesh boolean
---@overload fun(properties: table): Commander
local Commander = lope.Node:extend("Commander")

---The level says what is under the pointer, and the navmesh whether one can walk there.
---@param pointer lope.vec2
---@return lope.vec3? place
function Commander:pick(pointer)
  local from = view:project_ray_origin(pointer)
  local hit = physics.raycast(from, from + view:project_ray_normal(pointer) * 200)
  local place = hit and hit.normal.y > 0.7 and server:get_closest_point(hit.position, 0.6) or nil
  if place and #server:find_path(CAMP, place) == 0 then place = nil end
  self.clicked, self.mark = place and "floor" or hit and "wall" or "nothing", hit and hit.position
  return place
end

---@param place lope.vec3
local function place_crate(place)
  yard:add_child(level.box { name = "Crate", size = vec3(2, 1.2, 2), position = place + vec3(0, 0.6, 0),
    color = "#b9925c" })
  mesh:add_obstacle({ place + vec3(-1, 0, -1), place + vec3(1, 0, -1), place + vec3(1, 0, 1), place + vec3(-1, 0, 1) },
    { margin = RADIUS, min_y = place.y - 1, max_y = place.y + 1 })
end

---@param event lope.Event
function Commander:_unhandled_input(event)
  if event:is_action_pressed("show_navmesh") then self.shows_navmesh = not self.shows_navmesh end
  local orders, builds = event:is_action_pressed("order"), event:is_action_pressed("place_crate")
  local place = (orders or builds) and event.position and self:pick(event.position)
  if not place then return end
  if builds then return place_crate(place) end
  for _, walker in ipairs(lope.get_tagged("walker")) do
    (walker --[[@as Walker]]).agent.target_position = place
  end
end

---@return integer
function Commander.count_walking()
  local count = 0
  for _, walker in ipairs(lope.get_tagged("walker")) do
    if not (walker --[[@as Walker]]).agent:is_navigation_finished() then count = count + 1 end
  end
  return count
end

---@param canvas lope.Canvas
function Commander:_draw(canvas) canvas:text(("%d walking"):format(self.count_walking()), 24, 18) end

function Commander:_process()
  if self.shows_navmesh then server:draw() end
  if not self.mark then return end
  local color = self.clicked == "floor" and "#1f9d47" or "#e0312f"
  draw.line(self.mark, self.mark + vec3(0, 3, 0), color)
  draw.text(self.clicked, self.mark + vec3(0, 3.6, 0), color, 22)
end

root:add_child(Commander { name = "Commander", shows_navmesh = true })
root:add_child(ui.Hint { text = "Left click go there   Right click place a crate   N navmesh   Esc menu" })
root:add_child(ui.PauseMenu { has_options = true, items = { way_back } })
