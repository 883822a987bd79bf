-- Navmeshes, paths and agents.
---@class lope.nav
local nav = require("lope.host").nav

nav.PolygonPathFinder = require "lope.nav.polygon_path_finder"
nav.Bot = require "lope.nav.bot"
nav.MoveLink = require "lope.nav.move_link"

---@class lope.RegionOptions: lope.BakeOptions
---@field character any a class such as `Hero`, or a function that makes one; by default the stock player
---@field links string? links that were found before: the name of a file, or the text itself
---@field actions string[]? buttons to try besides `jump` and `sprint`; by default, all that the character polls
---@field max_drop number? the longest fall that a link may have; 30 m by default
---@field progress fun(share: number)? called with the share of the search that is done, up to 1
---@field navigation_layers integer? the layers of the region and its links, as bits; 1 by default

---What `nav.bake_region` gives. It has a `MoveLink` child for each link.
---@class lope.BakedRegion: lope.NavigationRegion3D
---@field links string? its links as text, to keep for `options.links`

---Bakes a mesh to a character's size, and finds links by having it try its own moves. The level must be in the tree.
---@param level lope.Node
---@param options lope.RegionOptions?
---@return lope.BakedRegion
function nav.bake_region(level, options) return require("lope.nav.regions").bake(level, options) end

require("lope.host").count_arguments(nav, "bake_region")

return nav
