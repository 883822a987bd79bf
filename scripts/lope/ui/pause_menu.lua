local lope, input, classes = require "lope", require "lope.input", require "lope.internal.class"
local Control, Rebinding = require "lope.ui.control", require "lope.ui.rebinding"
local net = require "lope.net"
local boxes, widgets, theme = require "lope.ui.boxes", require "lope.ui.widgets", require "lope.ui.theme"
local translate = require "lope.ui.translate"

---Opens on the action "pause": Resume, Controls, your own `items`, and Quit.
---@class lope.PauseMenu: lope.Control
---@field items lope.Control[]? controls of your own, which go above Quit
---@field opened lope.Signal emitted when it opens
---@field closed lope.Signal emitted when it closes
---@field private panel lope.Column
---@field private main lope.Column
---@field private page lope.Control? that shows in place of the buttons
---@field private before { paused: boolean, captured: boolean, seat: integer }
---@overload fun(properties: table?): lope.PauseMenu
local PauseMenu = classes.built_in(Control, "PauseMenu", { "items" })
PauseMenu.signals = { "opened", "closed" }
PauseMenu.process_mode, PauseMenu.visible = "always", false
PauseMenu.modal, PauseMenu.expand, PauseMenu.background = true, true, theme.backdrop
local STOCK_BACKDROP = theme.backdrop

---The words at its top.
PauseMenu.title = "Paused"

---False leaves the game running behind the menu, though without this player's input.
PauseMenu.pauses = true

---True gives it the whole `Options` page in place of Controls.
PauseMenu.has_options = false

---@private
function PauseMenu:_init()
  require("lope.internal.actions").add_stock("^pause$")
  input.is_action_pressed("pause") -- an action that has been asked about gets a button on a touch screen
  if self.background == STOCK_BACKDROP then self.background = theme.backdrop end
  local page = self.has_options and "Options" or "Controls"
  self.main = boxes.Column { min_size = lope.vec2(320, 0),
    widgets.Button { name = "Resume", text = translate("Resume"), pressed = function() self:close() end },
    widgets.Button { name = page, text = translate(page), pressed = function() self:show_page() end },
    table.unpack(self.items or {}) }
  self.main:add_child(widgets.Button { name = "Quit", text = translate("Quit"), pressed = function()
    if net.is_match() then net.leave(self.before.seat) else lope.quit() end
  end })
  self.panel = self:add_child(boxes.Column { anchor = lope.vec2(0.5), padding = 24, separation = 16,
    background = theme.panel,
    widgets.Label { text = translate(self.title), font_size = 38, align = "center" }, self.main })
end

---@private
function PauseMenu:show_main()
  if self.page then
    self.panel:remove_child(self.page)
    self.page:queue_free()
  end
  self.page, self.main.visible = nil, true
  self.panel:get_child(1).text = translate(self.title)
  self.main:get_controls()[1]:grab_focus()
end

---@private
function PauseMenu:show_page()
  local Page = self.has_options and require "lope.ui.options_page" or Rebinding
  self.main.visible = false
  self.panel:get_child(1).text = translate(self.has_options and "Options" or "Controls")
  self.page = self.panel:add_child(Page { seat = self.before.seat, player_id = self.player_id,
    closed = function() self:show_main() end })
end

---In a match each player gets a menu, which stops nothing and has no `items`.
---@private
---@param player integer
---@return lope.PauseMenu
function PauseMenu:copy_for(player)
  local copy = lope.root:add_child(PauseMenu { player_id = player, title = self.title, pauses = false,
    has_options = self.has_options })
  copy.closed:connect(function() copy:queue_free() end, { owner = copy })
  net.left:connect(function(gone)
    if gone == player then copy:close() end
  end, { owner = copy })
  return copy
end

---Opens it, as the action `pause` does.
---@param player integer? whose controls it shows
function PauseMenu:open(player)
  if self.visible then return end
  local seat = player or self.player_id or 1
  if net.is_match() and not self.player_id then return self:copy_for(seat):open() end
  self.before = { paused = lope.is_paused(), captured = input.is_mouse_captured(seat), seat = seat }
  self.visible = true
  if self.pauses then lope.set_paused(true) end
  input.set_mouse_captured(false, self.player_id)
  self:show_main()
  self.opened:emit()
end

---Closes it, and resumes the game.
function PauseMenu:close()
  if not self.visible then return end
  self:show_main()
  self.visible = false
  if self.pauses then lope.set_paused(self.before.paused) end
  input.set_mouse_captured(self.before.captured, self.player_id)
  self.closed:emit()
end

---@private
---@param event lope.Event
function PauseMenu:_unhandled_input(event)
  if not event:is_action_pressed("pause") then return end
  input.set_as_handled()
  self:open(event.player_id)
end

---@private
---@param event lope.Event
function PauseMenu:_gui_input(event)
  if not event:is_action_pressed("pause") and not event:is_action_pressed("ui_cancel") then return end
  input.set_as_handled()
  if self.page then self:show_main() else self:close() end
end

return PauseMenu
