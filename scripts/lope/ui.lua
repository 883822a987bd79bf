-- Menus and HUDs, drawn on the canvas and worked by mouse, keyboard, pad or finger.
local router = require "lope.ui.router"
local widgets, boxes = require "lope.ui.widgets", require "lope.ui.boxes"
local lope, pictures = require "lope", require "lope.ui.pictures"

---Menus and HUDs; see [Menus and text](menus.md).
---@class lope.ui
---@field theme lope.Theme the colours and sizes of every control; its fields are under [Theme](#theme)
---@field get_focus fun(player: integer?): lope.Control? gives the control that has a player's focus
local ui = {
  theme = require "lope.ui.theme",
  get_focus = router.get_focus,
  Control = require "lope.ui.control",
  Row = boxes.Row,
  Column = boxes.Column,
  Label = widgets.Label,
  Hint = widgets.Hint,
  Button = widgets.Button,
  CheckBox = widgets.CheckBox,
  Slider = widgets.Slider,
  LineEdit = require "lope.ui.line_edit",
  TextureRect = pictures.TextureRect,
  ProgressBar = pictures.ProgressBar,
  ScrollContainer = require "lope.ui.scroll_container",
  Prompt = require "lope.ui.prompt",
  Dialogue = require "lope.ui.dialogue",
  Fade = require "lope.ui.fade",
  Options = require "lope.ui.options_page",
  PauseMenu = require "lope.ui.pause_menu",
  TouchControls = require "lope.ui.touch_controls",
}

local shared_fade ---@type lope.Fade?

---Calls `lope.change_scene` behind a fade to black and back.
---@param scene string|function|lope.Node
---@param ... any
function ui.fade_to_scene(scene, ...)
  if not shared_fade or not lope.is_instance_valid(shared_fade) then shared_fade = lope.root:add_child(ui.Fade {}) end
  shared_fade:change_scene(scene, ...)
end

return ui
