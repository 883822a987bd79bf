-- Where a link might go: pairs of points on a navmesh that are near, in sight, and not already a short walk apart.
local host = require "lope.host"
local lope, physics = require "lope", require "lope.physics"
local vec3 = lope.vec3

local link_sites = {}

---A point on the edge of the mesh.
---@class (private) lope.Site
---@field at lope.vec3
---@field out lope.vec3 level
---@field x number the same, as are the next three
---@field z number
---@field out_x number
---@field out_z number
---@field island integer
---@field storey integer
---@field is_open boolean beyond it is a drop, and no wall

---@class (private) lope.Candidate
---@field from lope.vec3
---@field to lope.vec3
---@field from_island integer
---@field to_island integer
---@field rank number the lower is tried first
---@field is_suggested boolean? by a move, so that no jump's range limits it
---@field presses lope.Press[]? the only ones to try, in place of the stunts

---@class (private) lope.Survey
---@field mesh lope.NavigationMesh3D
---@field body any
---@field girth lope.Shape a little thinner and shorter than the body
---@field ray lope.QueryOptions
---@field max_drop number metres
---@field range fun(rise: number): number? metres between two sites that the best stunt spans
---@field candidates lope.Candidate[]

local SPACING = 0.9 -- metres between sites
local HOP = 3 -- metres across a wall or fence
local BUCKET = 4 -- metres
local LONGEST_PASSAGE = 100 -- metres
local KNEE = vec3(0, 0.4, 0)
local WALK, CRAWL = {}, { { action = "crouch" } }
local DROPS = { 0.75, 1.6, 3.2 } -- metres, beyond the body's radius, at which it looks for a floor below

---@param cell lope.vec3
---@return integer
local function key_of(cell)
  return (math.floor(cell.x) * 73856093) ~ (math.floor(cell.y) * 19349663) ~ (math.floor(cell.z) * 83492791)
end

---@param survey lope.Survey
---@return lope.Site[]
local function find_sites(survey)
  local sites, taken, radius = {}, {}, survey.body.radius
  for _, wall in ipairs(host.list_walls(survey.mesh)) do
    local along = (wall.to - wall.from):with_y(0)
    local out, count = vec3(along.z, 0, -along.x):normalized(), math.ceil(along:length() / SPACING)
    local quarter = math.floor(math.atan(out.z, out.x) / (math.pi / 2) + 0.5) % 4
    for step = 0, count > 1 and count + 1 or count do -- with both ends of a long one
      local _, at = host.find_island(survey.mesh, wall.from:lerp(wall.to, lope.clamp((step - 0.5) / count, 0.02, 0.98)),
        2)
      local is_end = step == 0 or step > count
      local key = at and (step > 0 or count > 1) and key_of(at / SPACING) * 8 + quarter + (is_end and 4 or 0)
      if key and not taken[key] then
        local knee = at + vec3(0, 0.3, 0)
        taken[key] = true
        local is_open = not physics.raycast(knee, knee + out * (radius + 0.35), survey.ray)
        sites[#sites + 1] = { at = at, out = out, island = wall.island, x = at.x, z = at.z, out_x = out.x,
          out_z = out.z, storey = math.floor(at.y / 1.5), is_open = is_open }
      end
    end
  end
  return sites
end

---@param survey lope.Survey
---@param from lope.vec3
---@param to lope.vec3
---@param from_island integer
---@param to_island integer
---@param presses lope.Press[]? that need no jump's range
local function propose(survey, from, to, from_island, to_island, presses)
  local rise, distance = to.y - from.y, (to - from):with_y(0):length()
  local is_under_water = rise > 0 and physics.get_density(from + vec3.UP) > 0
  if -rise > survey.max_drop or distance < 0.3 then return end
  local is_in_range = distance <= (survey.range(is_under_water and math.min(rise, 0) or rise) or 0)
  for _, move in ipairs(not is_in_range and survey.body.attached_moves or {}) do
    presses = presses or move:suggest_presses(from, to)
  end
  if not is_in_range and not presses then return end
  table.insert(survey.candidates, { from = from, to = to, from_island = from_island, to_island = to_island,
    rank = math.max(distance, 1.3) + math.abs(rise) / 20, presses = presses })
end

---Down from an edge to the floors below, and up from those.
---@param survey lope.Survey
---@param site lope.Site
local function propose_drops(survey, site)
  for _, distance in ipairs(DROPS) do
    local above = site.at + site.out * (survey.body.radius + distance) + vec3(0, 0.3, 0)
    local hit = physics.raycast(above, above - vec3(0, survey.max_drop + 1, 0), survey.ray)
    local island, below = nil, nil
    if hit then island, below = host.find_island(survey.mesh, hit.position, 0.5) end
    if island and below then
      propose(survey, site.at, below, site.island, island)
      propose(survey, below, site.at, island, site.island)
    end
  end
end

---Beyond the reach of the search for facing sites, as a glide goes.
---@param survey lope.Survey
---@param site lope.Site
---@param reach number metres
local function propose_flights(survey, site, reach)
  for distance = reach + 4, survey.range(-survey.max_drop) or 0, 3 do
    local above = site.at + site.out * distance
    local hit = physics.raycast(above, above - vec3(0, survey.max_drop, 0), survey.ray)
    local island, below = nil, nil
    if hit then island, below = host.find_island(survey.mesh, hit.position, 1) end
    if island and below then return propose(survey, site.at, below, site.island, island) end
  end
end

---Straight on over water, or over floor that has no mesh because it is too narrow or too low, to where there is some.
---@param survey lope.Survey
---@param site lope.Site
---@param start lope.vec3
---@return boolean is_found
local function propose_passage(survey, site, start)
  local at, presses, step = start, WALK, site.out * (survey.body.radius + 0.35)
  for count = 1, LONGEST_PASSAGE / step:length() do
    at = at + step
    local floor = physics.raycast(at + KNEE, at - KNEE, survey.ray)
    if not floor and physics.get_density(at - vec3.UP) == 0 or floor and floor.normal.y < 0.9 then return false end
    at = floor and floor.position or at
    if physics.raycast(at + KNEE - step, at + KNEE, survey.ray) then return false end
    if floor and physics.raycast(at + KNEE, at + vec3(0, survey.body.height, 0), survey.ray) then presses = CRAWL end
    local island, to = host.find_island(survey.mesh, at, 0.3)
    if island and count > 1 then propose(survey, start, to, site.island, island, presses) end
    if island then return count > 1 end
  end
  return false
end

---@param survey lope.Survey
---@param site lope.Site
local function propose_passages(survey, site)
  local side = site.out:cross(vec3.UP) * (SPACING / 3)
  for _, start in ipairs { site.at, site.at + side, site.at - side } do
    if propose_passage(survey, site, start) then return end
  end
end

---Keeps the nearest site that faces this one, for each island, storey and third of the view.
---It works on plain numbers, as it sees millions of pairs.
---@param site lope.Site
---@param others lope.Site[]
---@param limit number metres
---@param nearest table<integer, { site: lope.Site, length: number }>
local function note_nearest(site, others, limit, nearest)
  local x, z, out_x, out_z = site.x, site.z, site.out_x, site.out_z
  for index = 1, #others do
    local other = others[index]
    local dx, dz = other.x - x, other.z - z
    local ahead, squared = dx * out_x + dz * out_z, dx * dx + dz * dz
    local length = ahead > 0 and squared < limit * limit and math.sqrt(squared)
    if length and ahead > 0.5 * length and dx * other.out_x + dz * other.out_z < -0.3 * length then
      local third = ahead > 0.94 * length and 0 or dx * out_z > dz * out_x and 1 or 2
      local key = (other.island << 20 | other.storey & 0xfffff) << 2 | third
      if not nearest[key] or length < nearest[key].length then nearest[key] = { site = other, length = length } end
    end
  end
end

---@param sites lope.Site[]
---@param only_open boolean
---@return table<integer, lope.Site[]>
local function fill_buckets(sites, only_open)
  local buckets = {}
  for _, site in ipairs(sites) do
    local key = math.floor(site.x / BUCKET) << 32 ~ math.floor(site.z / BUCKET)
    buckets[key] = buckets[key] or {}
    if site.is_open or not only_open then table.insert(buckets[key], site) end
  end
  return buckets
end

---@param site lope.Site
---@param buckets table<integer, lope.Site[]>
---@param limit number metres
---@param nearest table
local function search_buckets(site, buckets, limit, nearest)
  for x = math.floor((site.x - limit) / BUCKET), math.floor((site.x + limit) / BUCKET) do
    for z = math.floor((site.z - limit) / BUCKET), math.floor((site.z + limit) / BUCKET) do
      local others = buckets[x << 32 ~ z]
      local ahead = ((x + 0.5) * BUCKET - site.x) * site.out_x + ((z + 0.5) * BUCKET - site.z) * site.out_z
      if others and ahead > -0.71 * BUCKET then note_nearest(site, others, limit, nearest) end
    end
  end
end

---@param survey lope.Survey
local function propose_suggestions(survey)
  for _, move in ipairs(survey.body.attached_moves or {}) do
    for _, trip in ipairs(move:suggest_links()) do
      local from_island, from = host.find_island(survey.mesh, trip.from, 1.5)
      local to_island, to = host.find_island(survey.mesh, trip.to, 2)
      if from_island and to_island then
        table.insert(survey.candidates, { from = from, to = to, from_island = from_island, to_island = to_island,
          rank = 0, is_suggested = true })
      end
    end
  end
end

---@param survey lope.Survey
---@return lope.Candidate[] candidates the shortest first
function link_sites.propose(survey)
  local sites = find_sites(survey)
  local all, open, reach = fill_buckets(sites, false), fill_buckets(sites, true), survey.range(-3) or 0
  for _, site in ipairs(sites) do
    local nearest = {}
    search_buckets(site, all, HOP, nearest)
    if site.is_open then
      search_buckets(site, open, reach, nearest)
      propose_drops(survey, site)
      propose_flights(survey, site, reach)
      propose_passages(survey, site)
    end
    for _, found in pairs(nearest) do propose(survey, site.at, found.site.at, site.island, found.site.island) end
  end
  propose_suggestions(survey)
  table.sort(survey.candidates, function(a, b) return a.rank < b.rank end)
  return survey.candidates
end

---Whether there is room to go up from one end, across and down to the other, low or at a jump's height.
---@param survey lope.Survey
---@param candidate lope.Candidate
---@param jump_height number
---@return boolean
function link_sites.is_in_sight(survey, candidate, jump_height)
  local from, to, hips = candidate.from, candidate.to, survey.body.height / 2
  for _, y in ipairs { math.max(from.y, to.y) + hips, math.max(from.y + jump_height, to.y) + hips } do
    local start, finish = from:with_y(y), to:with_y(y)
    if not physics.raycast(start, finish, survey.ray) and not physics.shapecast(survey.girth, start, finish, survey.ray)
      and not physics.shapecast(survey.girth, finish, to:with_y(to.y + hips), survey.ray)
      and not physics.raycast(from:with_y(from.y + 0.3), start, survey.ray) then return true end
  end
  return false
end

---@param survey lope.Survey
---@param candidate lope.Candidate
---@return boolean
function link_sites.is_short_walk(survey, candidate)
  if candidate.from_island ~= candidate.to_island then return false end
  local path, length = survey.mesh:find_path(candidate.from, candidate.to), 0
  for index = 2, #path do length = length + path[index]:distance_to(path[index - 1]) end
  return length < 2 * candidate.from:distance_to(candidate.to) + 6
end

link_sites.key_of = key_of

return link_sites
