-- Menus and HUDs, drawn on the canvas and worked by mouse, keyboard or pad.
local router = require "lope.ui.router"
local widgets, boxes = require "lope.ui.widgets", require "lope.ui.boxes"

---@class lope.ui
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
  PauseMenu = require "lope.ui.pause_menu",
}

return ui
