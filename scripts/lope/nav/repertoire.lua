-- Finds out what a character can do, by trying presses off the edge of a floor in the sky.
local host = require "lope.host"
local lope, physics = require "lope", require "lope.physics"
local Hands = require "lope.nav.hands"
local vec3 = lope.vec3

local repertoire = {}

---A set of presses, and how far it takes the character.
---@class (private) lope.Stunt
---@field presses lope.Press[]
---@field ranges table<integer, number> metres from the take-off, by steps of height above it, where it gets so high
---@field top number metres
---@field apex number seconds to that
---@field grab number metres above its feet of a ledge that it still gets onto

local STEPS = 5 -- in a metre
local DEEPEST = -12 * STEPS -- a longer fall gains it no more distance that is used
local FURTHEST = 40 -- metres
local RUN_UP = 1 -- metres
local MAX_JUMPS = 4
local GAIN = 0.5 -- metres by which a stunt must beat the simpler ones

---@param stunt lope.Stunt
---@param rise number metres from the take-off up to the landing
---@return number? metres
function repertoire.range(stunt, rise)
  return rise <= stunt.top + stunt.grab and stunt.ranges[math.max(math.floor(STEPS * (rise - stunt.grab)), DEEPEST)]
    or nil
end

---@param rehearsal lope.Rehearsal
---@param rim lope.vec3
---@param presses lope.Press[]
---@return lope.Stunt
local function measure(rehearsal, rim, presses)
  local stunt, airborne = { presses = presses, ranges = {}, top = 0, apex = 0, grab = 0 }, 0
  local leap = { from = rim + vec3(0, 0, RUN_UP), to = rim + vec3(0, -50, -1000), run_up = RUN_UP, presses = presses }
  rehearsal:try(leap, nil, function(feet)
    local rise, distance = feet.y - rim.y, rim.z - feet.z
    if not rehearsal.body:is_on_floor() then airborne = airborne + 1 / lope.tick_rate end
    if rise > stunt.top + 0.005 then stunt.top, stunt.apex = rise, airborne end
    for step = DEEPEST, math.floor(STEPS * math.min(rise + 0.01, FURTHEST)) do stunt.ranges[step] = distance end
    return STEPS * rise < DEEPEST or distance > FURTHEST
  end)
  return stunt
end

---@param stunt lope.Stunt
---@param simpler lope.Stunt[]
---@return boolean
local function is_better(stunt, simpler)
  for step, range in pairs(stunt.ranges) do
    local best = -math.huge
    for _, other in ipairs(simpler) do best = math.max(best, other.ranges[step] or -math.huge) end
    if range > best + GAIN then return true end
  end
  return false
end

---@param presses lope.Press[]
---@param press lope.Press
---@return lope.Press[]
local function with(presses, press)
  local longer = table.move(presses, 1, #presses, 1, {})
  longer[#longer + 1] = press
  return longer
end

---The highest wall that it gets onto, less the height that its feet get to by themselves.
---@param rehearsal lope.Rehearsal
---@param rim lope.vec3
---@param stunt lope.Stunt
---@return number
local function measure_grab(rehearsal, rim, stunt)
  local wall = lope.root:add_child(physics.StaticBody3D { shape = physics.box(vec3(10, 100, 10)),
    collision_layer = rehearsal.body.collision_mask })
  local low, high = 0, 2 * rehearsal.body.height
  for _ = 1, 6 do
    local height = stunt.top + (low + high) / 2
    wall.position = rim + vec3(0, height - 50, -5)
    local leap = { from = rim + vec3(0, 0, RUN_UP), to = rim + vec3(0, height, -1), run_up = 0,
      presses = stunt.presses }
    if rehearsal:try(leap) then low = (low + high) / 2 else high = (low + high) / 2 end
  end
  host.free(wall)
  return high
end

---@param rehearsal lope.Rehearsal
---@return string[] actions the buttons that the character has asked about, besides `jump` and `sprint`
local function list_buttons(rehearsal)
  local buttons = {}
  for _, action in ipairs(rehearsal.controller:get_polled_actions()) do
    local is_known = Hands.is_stick(action) or action == "jump" or action == "sprint" or action == "pause"
    if not is_known and not action:find("^look_") and not action:find("^ui_") then table.insert(buttons, action) end
  end
  return buttons
end

---@param rehearsal lope.Rehearsal
---@param rim lope.vec3 a point with nothing near it
---@param buttons string[]? actions to try besides `jump` and `sprint`
---@return lope.Stunt[] stunts the simplest first
function repertoire.learn(rehearsal, rim, buttons)
  local floor = lope.root:add_child(physics.StaticBody3D { shape = physics.box(vec3(10, 1, 10)),
    position = rim + vec3(0, -0.5, 5), collision_layer = rehearsal.body.collision_mask })
  local stunts = { measure(rehearsal, rim, {}) }
  ---@param presses lope.Press[]
  ---@return lope.Stunt? kept
  local function consider(presses)
    local stunt = measure(rehearsal, rim, presses)
    if not is_better(stunt, stunts) then return nil end
    stunts[#stunts + 1] = stunt
    return stunt
  end
  local rise = measure(rehearsal, rim, { { action = "jump", at = 0 } }).apex
  local highest, sprint = stunts[1], { action = "sprint" }
  for _ = 1, MAX_JUMPS do
    local jump = { action = "jump", at = highest.apex, seconds = math.max(rise - 2.5 / lope.tick_rate, 0.05) }
    local stunt = consider(with(highest.presses, jump))
    if not stunt then break end
    highest = stunt
    consider(with(highest.presses, sprint))
  end
  consider(with(highest.presses, { action = "jump", at = highest.apex + rise / 2 })) -- a glide
  for _, action in ipairs(buttons or list_buttons(rehearsal)) do
    consider { { action = action, at = 0, seconds = 0.3 } }
    for _, seconds in ipairs { 0.1, 3 } do
      local stunt = consider(with(highest.presses, { action = action, at = highest.apex, seconds = seconds }))
      if stunt then consider(with(stunt.presses, sprint)) end
    end
  end
  local grab = measure_grab(rehearsal, rim, highest)
  for _, stunt in ipairs(stunts) do stunt.grab = grab end
  host.free(floor)
  return stunts
end

return repertoire
