-- Menus and HUDs, drawn on the canvas and worked by mouse, keyboard, pad or finger.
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
  TouchControls = require "lope.ui.touch_controls",
}

return ui
