-- Moves values to others over a number of ticks.
local host, environments = require "lope.host", require "lope.internal.environments"

---@class lope
local lope = host.core

---@param share number
---@return number
local function bounce_out(share)
  for _, arc in ipairs { { 1, 0, 0 }, { 2, 1.5, 0.75 }, { 2.5, 2.25, 0.9375 }, { 2.75, 2.625, 0.984375 } } do
    if share * 2.75 <= arc[1] then return (share * 2.75 - arc[2]) ^ 2 + arc[3] end
  end
  return 1
end

---@type table<string, fun(share: number): number> each starts slowly
local CURVES = {
  sine = function(share) return 1 - math.cos(share * math.pi / 2) end,
  quad = function(share) return share * share end,
  cubic = function(share) return share * share * share end,
  expo = function(share) return (2 ^ (10 * share) - 1) / 1023 end,
  back = function(share) return share * share * (2.70158 * share - 1.70158) end,
  elastic = function(share) return (2 ^ (10 * share) - 1) / 1023 * math.cos((1 - share) * math.pi * 20 / 3) end,
  bounce = function(share) return 1 - bounce_out(1 - share) end,
}

local EASINGS = { linear = function(share) return share end } ---@type table<string, fun(share: number): number>
for name, curve in pairs(CURVES) do
  EASINGS["in_" .. name] = curve
  EASINGS["out_" .. name] = function(share) return 1 - curve(1 - share) end
  EASINGS["in_out_" .. name] = function(share)
    return share < 0.5 and curve(2 * share) / 2 or 1 - curve(2 - 2 * share) / 2
  end
end

---@param easing any
---@return fun(share: number): number
local function find_easing(easing)
  local found = type(easing) == "function" and easing or EASINGS[easing or "linear"]
  if not found then
    local hint = host.nearest_key(EASINGS, tostring(easing))
    host.fail(("there is no easing '%s'%s"):format(easing, hint ~= "" and hint or "; try 'out_quad' or 'in_out_sine'"))
  end
  return found
end

---Where a curve is, a share of the way from 0 to 1.
---@param share number
---@param easing string "linear"; or "in_", "out_" or "in_out_", then sine, quad, cubic, expo, back, elastic or bounce
---@return number
function lope.ease(share, easing) return find_easing(easing)(lope.clamp(share, 0, 1)) end

---@param color string
---@return integer[]? channels
local function read_color(color)
  local digits = color:match("^#(%x+)$") or ""
  if #digits == 3 then digits = digits:gsub(".", "%0%0") end
  if #digits == 6 then digits = digits .. "ff" end
  if #digits ~= 8 then return nil end
  local channels = {}
  for pair in digits:gmatch("..") do channels[#channels + 1] = tonumber(pair, 16) end
  return channels
end

---@param from any
---@param to any
---@return (fun(share: number): any)? blend nil if there is no way from one to the other
local function find_blend(from, to)
  local kind = host.type(from)
  if kind ~= host.type(to) then return nil end
  if kind == "quat" then return function(share) return from:slerp(to, share) end end
  if kind == "number" or kind == "vec2" or kind == "vec3" then
    return function(share) return from + (to - from) * share end
  end
  local first, last = kind == "string" and read_color(from), kind == "string" and read_color(to)
  if not first or not last then return nil end
  return function(share)
    local color = "#"
    for index, start in ipairs(first) do
      color = color .. ("%02x"):format(math.floor(lope.clamp(lope.lerp(start, last[index], share), 0, 255) + 0.5))
    end
    return color
  end
end

---What `lope.tween` gives.
---@class lope.Tween
---@field active boolean true until it has finished or been cancelled
---@field finished lope.Signal emitted when it has reached its goals, or has been cancelled
---@field package _blends table<string, function> for the properties that no later tween has taken
local Tween = {}
local TWEEN = { __index = Tween }

---Stops it, and leaves the values where they are.
function Tween:cancel()
  if not self.active then return end
  self.active = false
  self.finished:emit()
end

---Sleeps until it is no longer active.
---@async
function Tween:wait()
  if self.active then self.finished:wait() end
end

local latest = host.make_keys_weak {} ---@type table<any, table<string, lope.Tween>> by target and property

---@param target any
---@param name string
---@return boolean
local function is_uniform(target, name)
  return host.type(target) == "material" and target[name] == nil and target.shader ~= nil
end

---@param target any
---@param name string
---@param value any
local function write(target, name, value)
  if is_uniform(target, name) then return target:set_shader_parameter(name, value) end
  target[name] = value
  if environments[target] then host.draw.set_environment { [name] = value } end
end

---@param target any
---@param name string
---@param goal any
---@return any
local function read(target, name, goal)
  if is_uniform(target, name) then return target:get_shader_parameter(name) or type(goal) == "number" and 0 or nil end
  if name == "color" and target._is_control then return target.color or require("lope.ui.theme").text end
  return target[name]
end

---A field may take only whole numbers, or none past its ends, where an easing overshoots.
---@param target any
---@param name string
---@param blend fun(share: number): any
---@param share number
local function write_between(target, name, blend, share)
  if pcall(write, target, name, blend(share)) then return end
  local value = blend(lope.clamp(share, 0, 1))
  if pcall(write, target, name, value) then return end
  write(target, name, type(value) == "number" and math.floor(value + 0.5) or value)
end

---@async
---@param tween lope.Tween
---@param target any
---@param goals table
---@param ticks integer
---@param easing fun(share: number): number
local function run(tween, target, goals, ticks, easing)
  for tick = math.min(ticks, 1), ticks do
    if tick > 0 then host.wait_early() end -- so that a wait of as many ticks finds the goals reached
    if not tween.active then return end
    local share = tick < ticks and easing(tick / ticks)
    for name, blend in pairs(tween._blends) do
      if share then write_between(target, name, blend, share) else write(target, name, goals[name]) end
    end
  end
  tween:cancel()
end

---Moves fields of a node, a material, a sound or a table to goals: numbers, vectors, rotations or "#rrggbb" colours.
---A node's tween counts the ticks on which that runs, and ends with it. A later tween takes a field over.
---@param target any
---@param goals table<string, any>
---@param ticks integer
---@param easing string|function|nil as for `lope.ease`
---@return lope.Tween
function lope.tween(target, goals, ticks, easing)
  local kind = host.type(target)
  if kind ~= "node" and kind ~= "table" and kind ~= "material" or type(goals) ~= "table" then
    host.fail("write lope.tween(target, { field = goal }, ticks, easing)")
  end
  if type(ticks) ~= "number" or ticks < 0 or ticks % 1 ~= 0 then
    host.fail(("a tween needs a whole number of ticks, not %s"):format(ticks))
  end
  local tween = setmetatable({ active = true, finished = lope.signal(), _blends = {} }, TWEEN)
  local curve, ends = find_easing(easing), {}
  for name, goal in pairs(goals) do
    local start = read(target, name, goal)
    tween._blends[name], ends[name] = find_blend(start, goal), goal
    if not tween._blends[name] then
      local names = kind == "node" and getmetatable(target) or target
      local hint = start == nil and kind ~= "material" and host.nearest_key(names, name)
      if tostring(name):find(".", 1, true) then hint = "; give a whole vector as the goal" end
      host.fail(("'%s' cannot be tweened from %s to %s%s"):format(name, start, goal, hint or ""))
    end
    if type(goal) == "number" then -- so that one that is out of range is an error at the caller's line
      write(target, name, goal)
      write(target, name, start)
    end
  end
  latest[target] = latest[target] or {}
  for name in pairs(goals) do
    local earlier = latest[target][name]
    latest[target][name] = tween
    if earlier then earlier._blends[name] = nil end
    if earlier and not next(earlier._blends) then earlier:cancel() end
  end
  host.call_as(kind == "node" and target or host.owner(), run, tween, target, ends, ticks, curve)
  return tween
end

host.count_arguments(lope, "tween", "ease")
