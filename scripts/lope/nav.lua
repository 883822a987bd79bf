-- Navmeshes, paths and agents.
---@class lope.nav
local nav = require("lope.host").nav

nav.PolygonPathFinder = require "lope.nav.polygon_path_finder"

return nav
