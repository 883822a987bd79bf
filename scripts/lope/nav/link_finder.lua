-- Finds links by having a character try them.
local host = require "lope.host"
local lope, Crossing, Navigator = require "lope", require "lope.nav.crossing", require "lope.nav.navigator"
local link_sites, repertoire = require "lope.nav.link_sites", require "lope.nav.repertoire"
local physics, vec3 = host.physics, lope.vec3

local link_finder = {}

---@class (private) lope.LinkSearch: lope.Survey
---@field rehearsal lope.Rehearsal
---@field stunts lope.Stunt[]
---@field extra_reach number metres
---@field found table<integer, table<integer, lope.Candidate[]>> by the islands of both ends
---@field nearby table<integer, lope.Candidate[]> by the cells that their starts are in or beside
---@field failures table<integer, integer> by the cells of both ends

local MAX_FAILURES = 2 -- between one pair of cells
local CELL = 2 -- metres
local NEARBY = 8 -- metres
local MAX_STUNTS_TRIED = 4

local SLIP = 0.1 -- metres. A bot never stands just where a link starts, so it must work from ahead and aside too

---@param search lope.LinkSearch
---@param stunt lope.Stunt
---@param rise number
---@param bonus number metres that a wall may add to a jump
---@return number? metres between two sites, which are inside their rims
local function span_of(search, stunt, rise, bonus)
  local range = repertoire.range(stunt, rise)
  return range and range + 2.5 * search.body.radius + (stunt.presses[1] and bonus or 0)
end

---@param search lope.LinkSearch
---@param candidate lope.Candidate
---@return boolean
local function is_beside_wall(search, candidate)
  local middle = candidate.from:lerp(candidate.to, 0.4) + vec3(0, search.body.height, 0)
  local side = (candidate.to - candidate.from):cross(vec3.UP):normalized() * (search.body.radius + 0.25)
  return (physics.raycast(middle, middle + side, search.ray)
    or physics.raycast(middle, middle - side, search.ray)) ~= nil
end

---Metres that it may take to walk between two points of an island; without limit if they are on other storeys.
---@param from lope.vec3
---@param to lope.vec3
---@return number
local function guess_walk(from, to) return math.abs(from.y - to.y) < 1.5 and from:distance_to(to) or math.huge end

---Whether one link, or two in a row, lead from a point to the candidate's end with so little walking.
---@param search lope.LinkSearch
---@param candidate lope.Candidate
---@param point lope.vec3
---@param island integer
---@param metres number
---@param may_change boolean
---@return boolean
local function is_served(search, candidate, point, island, metres, may_change)
  local onward = search.found[island]
  if not onward then return false end
  for _, link in ipairs(onward[candidate.to_island] or {}) do
    if guess_walk(point, link.from) + guess_walk(link.to, candidate.to) < metres then return true end
  end
  for _, link in ipairs(may_change and search.nearby[link_sites.key_of(point / NEARBY)] or {}) do
    local left = link.from_island == island and metres - guess_walk(point, link.from) or 0
    if left > 0 and is_served(search, candidate, link.to, link.to_island, left, false) then return true end
  end
  return false
end

---@param search lope.LinkSearch
---@param link lope.Candidate
local function note_link(search, link)
  local onward = search.found[link.from_island] or {}
  search.found[link.from_island], onward[link.to_island] = onward, onward[link.to_island] or {}
  table.insert(onward[link.to_island], link)
  for corner = 0, 7 do
    local key = link_sites.key_of(link.from / NEARBY + vec3(corner & 1, corner >> 1 & 1, corner >> 2) - vec3(0.5))
    search.nearby[key] = search.nearby[key] or {}
    table.insert(search.nearby[key], link)
  end
end

---@param search lope.LinkSearch
---@param point lope.vec3
---@param step lope.vec3
---@return lope.vec3 point as far along as the mesh allows
local function walk(search, point, step)
  local hit = search.mesh:raycast(point + step * 0.02, point + step)
  if hit then step = step * (hit.fraction / 2) end
  return select(2, host.find_island(search.mesh, point + step, 0.5)) or point
end

---@param search lope.LinkSearch
---@param leap lope.Leap
---@param stunt { presses: lope.Press[], grab: number }
---@return boolean
local function is_sure(search, leap, stunt)
  local body, lowest, last_y = search.body, leap.to.y - stunt.grab - 0.4, -math.huge
  local is_simple = #stunt.presses < 2 or stunt.presses[2].action == "sprint" and #stunt.presses == 2
  ---One jump that is on its way down, and too low, will not get there.
  ---@param feet lope.vec3
  ---@return boolean
  local function is_hopeless(feet)
    local is_falling = feet.y < last_y - 0.02
    last_y = feet.y
    return is_falling and feet.y < lowest and is_simple and not body.active_move and not body:is_on_floor()
      and not Crossing.is_wet(feet)
  end
  leap.seconds = search.rehearsal:try(leap, nil, is_hopeless)
  if not leap.seconds then return false end
  local way = (leap.to - leap.from):with_y(0):normalized()
  for side = 1, (stunt.presses[1] or leap.from:distance_to(leap.to) > 4) and -1 or 1, -2 do
    last_y = -math.huge
    if not search.rehearsal:try(leap, (way + way:cross(vec3.UP)) * (side * SLIP), is_hopeless) then return false end
  end
  return true
end

---@param search lope.LinkSearch
---@param candidate lope.Candidate
---@return lope.Leap? leap
---@return integer? tries that have failed
local function try_stunts(search, candidate)
  local offset = candidate.to - candidate.from
  local way, distance = offset:with_y(0):normalized(), offset:with_y(0):length()
  local to, tries = walk(search, candidate.to, way * 0.2), 0
  if candidate.presses then
    local leap = { from = candidate.from, to = to, presses = candidate.presses, run_up = 0 }
    if is_sure(search, leap, { presses = candidate.presses, grab = math.huge }) then return leap end
    return nil, 1
  end
  local is_free = candidate.is_suggested or physics.get_density(candidate.from + vec3.UP) > 0
  local bonus = search.extra_reach > 0 and is_beside_wall(search, candidate) and search.extra_reach or 0
  for _, stunt in ipairs(search.stunts) do
    if tries < MAX_STUNTS_TRIED and (is_free or distance <= (span_of(search, stunt, offset.y, bonus) or 0)) then
      tries = tries + 1
      local from = walk(search, candidate.from, way * (distance > 4 and -1.2 or -0.5))
      local rim = Navigator.find_rim(from, to, search.body)
      local leap = { from = from, to = to, presses = stunt.presses, run_up = stunt.presses[1] and rim or 0 }
      if is_sure(search, leap, stunt) then return leap end
      leap.run_up = leap.run_up > 0 and 0 or 0.5
      local may_jump_otherwise = stunt.presses[1] and (offset.y > 0 or is_free) and distance < 3
      if may_jump_otherwise and is_sure(search, leap, stunt) then return leap end
    end
  end
  return nil, tries
end

---@param search lope.LinkSearch
---@param candidate lope.Candidate
---@param jump_height number
---@return lope.Leap?
local function consider(search, candidate, jump_height)
  local islands = candidate.from_island << 24 | candidate.to_island
  local cells = link_sites.key_of(candidate.from / CELL) * 31 + link_sites.key_of(candidate.to / CELL) ~ islands
  if candidate.presses then cells = ~cells end -- the stunts' failures say nothing of it
  if not candidate.is_suggested then
    -- The longest way round that a link is not worth saving.
    local metres = (candidate.from_island == candidate.to_island and 12 or 3) + 2 * candidate.rank
    if (search.failures[cells] or 0) >= MAX_FAILURES then return nil end
    if is_served(search, candidate, candidate.from, candidate.from_island, metres, candidate.rank > 2) then
      return nil
    end
    if not candidate.presses and not link_sites.is_in_sight(search, candidate, jump_height) then return nil end
  end
  if link_sites.is_short_walk(search, candidate) then return nil end
  local leap, tries = try_stunts(search, candidate)
  if not leap then
    search.failures[cells] = (search.failures[cells] or 0) + math.min(tries or 0, 1)
    return nil
  end
  note_link(search, candidate)
  return leap
end

---@param rehearsal lope.Rehearsal
---@param stunts lope.Stunt[]
---@param mesh lope.NavigationMesh3D
---@param max_drop number
---@param progress fun(share: number, total: integer)
---@return lope.Leap[]
function link_finder.find(rehearsal, stunts, mesh, max_drop, progress)
  local body, leaps, top, ranges = rehearsal.body, {}, 0, {}
  local search = { rehearsal = rehearsal, stunts = stunts, mesh = mesh, body = body, max_drop = max_drop, found = {},
    nearby = {}, failures = {}, candidates = {}, extra_reach = 0, ray = { mask = body.collision_mask, exclude = body },
    girth = physics.capsule(0.75 * body.radius, math.max(0.7 * body.height, 1.5 * body.radius)) }
  for _, move in ipairs(body.attached_moves or {}) do search.extra_reach = search.extra_reach + move.extra_reach end
  for _, stunt in ipairs(stunts) do top = math.max(top, stunt.top + stunt.grab) end
  function search.range(rise)
    local step = math.floor(10 * math.max(rise, -20))
    if ranges[step] == nil then
      local best = 0
      for _, stunt in ipairs(stunts) do
        best = math.max(best, span_of(search, stunt, step / 10, search.extra_reach) or 0)
      end
      ranges[step] = best
    end
    return ranges[step]
  end
  local candidates = link_sites.propose(search)
  for index, candidate in ipairs(candidates) do
    leaps[#leaps + 1] = consider(search, candidate, top)
    if index * 10 // #candidates > (index - 1) * 10 // #candidates then progress(index / #candidates, #candidates) end
  end
  return leaps
end

return link_finder
