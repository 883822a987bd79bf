local lope, animation, input = require "lope", require "lope.animation", require "lope.input"
local nav, ui = require "lope.nav", require "lope.ui"

input.add_action("talk", { "key:E", "pad:a" })

---Someone to talk to, who follows the player if they are asked.
---@class Friend: lope.NavigationBody3D
---@field follows boolean?
---@field agent lope.NavigationAgent3D
---@field prompt lope.Prompt
---@field box lope.Dialogue
---@overload fun(properties: table?): Friend
local Friend = nav.NavigationBody3D:extend("Friend")
Friend.radius = 0.4

local EARSHOT = 2.5 -- metres

function Friend:_ready()
  self:add_child(animation.Animator { jacket_color = "#3d8bff" })
  self.agent = self:add_child(nav.NavigationAgent3D { max_speed = 4.5, target_desired_distance = 1.8 })
  self.prompt = self:add_child(ui.Prompt { action = "talk", text = "Talk", anchor = lope.vec2(0.5, 0.8) })
  self.box = self:add_child(ui.Dialogue {})
end

---@async
function Friend:talk()
  self.follows = self.box:say("Shall I come along?", { speaker = "Friend", choices = { "Yes", "No" } }) == 1
  if not self.follows then self.agent:stop() end
end

function Friend:_physics_process()
  local player = lope.root:get_node("Player")
  if self.follows then self.agent.target_position = player.position end
  self.velocity = self.agent.velocity
  self:move_and_slide()
  self.prompt.visible = not self.box.visible and player.position:distance_to(self.position) < EARSHOT
  if self.prompt.visible and input.consume("talk") then self:talk() end
end

return Friend
