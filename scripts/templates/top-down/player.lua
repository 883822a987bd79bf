-- Save this file while the game runs, and the change shows at once.
local animation, camera = require "lope.animation", require "lope.camera"
local input, nav = require "lope.input", require "lope.nav"

---@class top_down.Walker: lope.NavigationBody3D
---@field speed number
---@field rig lope.Overhead
---@field agent lope.NavigationAgent3D
---@overload fun(properties: table?): top_down.Walker
local Player = nav.NavigationBody3D:extend("Walker")
Player.exports = { speed = { default = 5, min = 0, max = 20, step = 0.1 } }
Player.radius = 0.4

function Player:_ready()
  self:add_child(animation.Animator {})
  self.rig = self:add_child(camera.Overhead {})
  self.agent = self:add_child(nav.NavigationAgent3D { target_desired_distance = 0.1 })
end

---A click or a tap sends it to that spot of the ground.
---@param event lope.Event
function Player:_unhandled_input(event)
  local is_click = event.binding == "mouse:left" or event.kind == "screen_touch"
  if not is_click or not event.pressed then return end
  local eye, ray = self.rig.camera.global_position, self.rig.camera:project_ray_normal(event.position)
  if ray.y < 0 then self.agent.target_position = eye - ray * (eye.y / ray.y) end
end

function Player:_physics_process()
  local way = self.rig:get_move_direction(input.get_vector("left", "right", "forward", "back"))
  if not way:is_zero_approx() then self.agent:stop() end
  self.agent.max_speed = self.speed
  self.velocity = self.agent:is_navigation_finished() and way * self.speed or self.agent.velocity
  self:move_and_slide()
end

return Player
