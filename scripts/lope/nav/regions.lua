-- Makes a region for a character: its mesh, and the links that its moves allow.
local host = require "lope.host"
local lope, level = require "lope", require "lope.level"
local Crossing, MoveLink, Rehearsal = require "lope.nav.crossing", require "lope.nav.move_link",
  require "lope.nav.rehearsal"
local link_file, link_finder = require "lope.nav.link_file", require "lope.nav.link_finder"
local repertoire = require "lope.nav.repertoire"

local regions = {}

local OF_THE_MESH = { agent_radius = true, agent_height = true, max_slope = true, max_climb = true, cell_size = true,
  cell_height = true, bounds = true }
local OWN = { character = true, links = true, actions = true, max_drop = true, progress = true,
  navigation_layers = true }
local LINING_UP = 2 -- metres' worth of time that a link costs, besides the crossing
local BEYOND = 16 -- metres past its bounds that a link may end
local LONG_JOB = 5000 -- candidates, from which it shows its progress

---@param options table
local function check_options(options)
  for key in pairs(options) do
    if not OWN[key] and not OF_THE_MESH[key] then
      local hint = host.nearest_key(OWN, tostring(key))
      hint = hint ~= "" and hint or host.nearest_key(OF_THE_MESH, tostring(key))
      host.fail(("bake_region has no option '%s'%s"):format(key, hint))
    end
  end
  for key, kind in pairs { links = "string", actions = "table", max_drop = "number", progress = "function" } do
    if options[key] ~= nil and type(options[key]) ~= kind then
      host.fail(("%s must be a %s, not a %s"):format(key, kind, host.type(options[key])))
    end
  end
end

---@param ground lope.Node
---@param body any
---@param options table
---@return lope.NavigationMesh3D
function regions.bake_mesh(ground, body, options)
  local settings = { agent_radius = body.radius, agent_height = body.standing_height or body.height,
    max_climb = body.step_height, max_slope = body.max_slope }
  for key in pairs(OF_THE_MESH) do settings[key] = options[key] or settings[key] end
  return host.nav.NavigationMesh3D():bake(ground, settings)
end

---It changes with the level, with the mesh's outline and with what the character can do.
---@param ground lope.Node
---@param mesh lope.NavigationMesh3D
---@param body any
---@param stunts lope.Stunt[]
---@return string
local function fingerprint_of(ground, mesh, body, stunts)
  local hash = host.hash_solids(ground)
  ---@param ... number
  local function add(...)
    for _, number in ipairs { ... } do hash = (hash ~ math.floor(100 * number + 0.5)) * 0x100000001b3 end
  end
  for _, wall in ipairs(host.list_walls(mesh)) do add(wall.from:unpack()) end
  for _, stunt in ipairs(stunts) do add(#stunt.presses, stunt.top, stunt.grab, stunt.ranges[0] or 0) end
  for _, move in ipairs(body.attached_moves or {}) do add(#move:suggest_links(), move.extra_reach) end
  return ("%016x"):format(hash)
end

---With `bounds` it looks beyond them too, and keeps the links that start inside. So regions are linked across a border.
---@param rehearsal lope.Rehearsal
---@param stunts lope.Stunt[]
---@param ground lope.Node
---@param mesh lope.NavigationMesh3D
---@param options table
---@return lope.Leap[]
local function search(rehearsal, stunts, ground, mesh, options)
  local searched = mesh
  if options.bounds then
    local low, high = options.bounds[1]:min(options.bounds[2]), options.bounds[1]:max(options.bounds[2])
    local margin = host.type(low) == "vec2" and lope.vec2(BEYOND) or lope.vec3(BEYOND)
    local wider = setmetatable({ bounds = { low - margin, high + margin } }, { __index = options })
    searched = regions.bake_mesh(ground, rehearsal.body, wider)
  end
  local leaps = link_finder.find(rehearsal, stunts, searched, options.max_drop or 30, function(share, total)
    if options.progress then options.progress(share) elseif total > LONG_JOB then host.tell_progress("links", share) end
  end)
  local own = {}
  for _, leap in ipairs(leaps) do
    if searched == mesh or mesh:is_point_on_mesh(leap.from) then table.insert(own, leap) end
  end
  return own
end

---@param rehearsal lope.Rehearsal
---@param ground lope.Node
---@param mesh lope.NavigationMesh3D
---@param options table
---@return string links as a file holds them
function regions.find_links(rehearsal, ground, mesh, options)
  local _, high = level.get_bounds(ground)
  local sky = lope.vec3(0, 256 * math.ceil((high and high.y or 0) / 256 + 0.5), 0)
  for _, action in ipairs(options.actions or {}) do host.get_deadzone(action) end -- which names a wrong one
  local stunts = repertoire.learn(rehearsal, sky, options.actions)
  local fingerprint = fingerprint_of(ground, mesh, rehearsal.body, stunts)
  if options.links then
    local is_text = options.links:find("^%s*{")
    local name, text = is_text and "the links" or options.links, is_text and options.links
      or host.read_text(options.links)
    if select(2, link_file.read(text, name)) == fingerprint then return text end
    host.warn(name .. ": the level or the character has changed, so the links are found afresh; save them again")
  end
  return link_file.write(search(rehearsal, stunts, ground, mesh, options), fingerprint)
end

---@param mesh lope.NavigationMesh3D
---@param links string?
---@param speed number metres a second on foot
---@param layers integer
---@return lope.BakedRegion
function regions.build(mesh, links, speed, layers)
  local region = host.nav.NavigationRegion3D { name = "Region", navigation_mesh = mesh, navigation_layers = layers,
    _ready = function(self) self.global_transform = self.transform end } -- a bake is in the world's space
  ---@cast region lope.BakedRegion
  region.links = links
  for _, leap in ipairs(links and link_file.read(links, "the links") or {}) do
    local detour = math.max(leap.seconds * speed - leap.from:distance_to(leap.to), 0)
    region:add_child(MoveLink { start_position = leap.from, end_position = leap.to, presses = leap.presses,
      run_up = leap.run_up, enter_cost = LINING_UP + detour, connection_radius = 0.2, navigation_layers = layers })
  end
  return region
end

---@param character any
---@return any body
local function make_character(character)
  if character == nil then return require "lope.player" { character = false } end
  local is_maker = host.type(character) == "class" or type(character) == "function"
  local body = is_maker and character() --[[@as any]]
  if host.type(body) ~= "node" or not body:is_a(host.physics.CharacterBody3D) or body:is_inside_tree() then
    host.fail("character is a class of CharacterBody3D, such as Hero, or a function that makes a new one")
  end
  return body
end

---@param ground lope.Node
---@param options table?
---@return lope.BakedRegion
function regions.bake(ground, options)
  if host.type(ground) ~= "node" or not ground:is_inside_tree() then
    host.fail("bake_region needs a level that is in the tree, as a character runs about on it; add it first")
  end
  if options ~= nil and host.type(options) ~= "table" then host.fail("the options of bake_region are a table") end
  options = options or {}
  check_options(options)
  local mesh, links, speed
  do
    local rehearsal <close> = Rehearsal.open()
    rehearsal:cast(make_character(options.character))
    mesh, speed = regions.bake_mesh(ground, rehearsal.body, options), Crossing.speed_of(rehearsal.body)
    links = regions.find_links(rehearsal, ground, mesh, options)
  end
  return regions.build(mesh, links, speed, options.navigation_layers or 1)
end

return regions
