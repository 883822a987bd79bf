local lope, input, ui = require "lope", require "lope.input", require "lope.ui"
local look, progress = require "look", require "progress"
local vec2 = lope.vec2

---One player's screen, as their child. It also lets them use the nearest node that is tagged "usable".
---@class lantern.Hud: lope.Node
---@field dialogue lope.Dialogue
---@field private prompt lope.Prompt
---@field private tip lope.Label
---@field private banner lope.Label
---@overload fun(properties: table?): lantern.Hud
local Hud = lope.Node:extend("Hud")

local REACH, TIP_REACH = 2.4, 3.5 -- metres
local TOUCH_LABELS = { jump = "Jump", attack = "Swing", dash = "Dash", use = "Use", crouch = "Dive" }
local OUTLINED = { outline = 1.5, outline_color = look.INK }

function Hud:_ready()
  local fights = self:get_parent() --[[@as any]].hearts
  self.prompt = self:add_child(ui.Prompt { anchor = vec2(0.5, 0.86), font_size = 26, visible = false })
  self.tip = self:add_child(ui.Label { anchor = vec2(0.5, 0.86), font_size = 26, outline_size = 2, visible = false })
  self.banner = self:add_child(ui.Label { anchor = vec2(0.5, 0.2), font_size = 52, outline_size = 3,
    visible = false })
  self.dialogue = self:add_child(ui.Dialogue {})
  self:add_child(ui.TouchControls { labels = TOUCH_LABELS,
    buttons = fights and { "jump", "attack", "dash", "use", "crouch" } or { "use" } })
end

---@async
---@param text string
function Hud:announce(text)
  self.banner.text, self.banner.visible = text, true
  lope.wait(130)
  self.banner.visible = self.banner.text ~= text
end

---@private
---@param tag string
---@param reach number
---@return any
function Hud:find_nearest(tag, reach)
  local here, nearest = (self:get_parent() --[[@as lope.Node3D]]).global_position, nil
  for _, node in ipairs(lope.get_tagged(tag) --[[@as any]]) do
    local distance = node.global_position:distance_to(here)
    if distance < reach then nearest, reach = node, distance end
  end
  return nearest
end

function Hud:_process()
  local is_free = not self.dialogue.visible
  local usable = is_free and self:find_nearest("usable", REACH)
  local tip = is_free and not usable and self:find_nearest("tip", TIP_REACH)
  local action, text = usable and "use" or tip and tip.action or "", usable and usable.prompt or tip and tip.text or ""
  self.prompt.visible, self.tip.visible = action ~= "", action == "" and text ~= ""
  self.prompt.action, self.prompt.text, self.tip.text = action ~= "" and action or nil, text, text
  if usable and input.consume("use", 4) then lope.spawn(usable.use, usable, self:get_parent()) end
end

---@param canvas lope.Canvas
function Hud:_draw(canvas)
  local player = self:get_parent() --[[@as any]]
  local right = canvas:get_size().x - 110 -- a touch screen has its pause button there
  for heart = 1, player.max_hearts or 0 do
    canvas:text("♥", 38 * heart - 16, 10, heart <= player.hearts and "#ff6b6b" or "#6b5f8c", 46, "left", OUTLINED)
  end
  local caught = ("✦ %d / %d"):format(progress.count_fireflies(), progress.FIREFLIES)
  canvas:text(caught, right, 18, look.GOLD, 28, "right", OUTLINED)
  canvas:text(progress.describe_goal(), 24, player.hearts and 62 or 22, look.CREAM, 20, "left", OUTLINED)
end

return Hud
