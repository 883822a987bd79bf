local theme = require "lope.ui.theme"

---@param english string
---@return string
return function(english) return theme.words[english] or english end
