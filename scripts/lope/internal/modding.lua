-- The functions of lope.mods. Each mod has its own, which note how to undo what it does.
local host, lope = require "lope.host", require "lope"
local classes, tunables = require "lope.internal.class", require "lope.internal.tunables"

local modding = { list = {}, is_starting = false }

-- For each table, by name: the outermost hook, and how to change the function under the innermost.
local hooked = require("lope.internal.node_map").new()

---A reload may put a new function where a hook was. Call the result afterwards, to hook that one.
---@return function
function modding.guard_hooks()
  local guarded = {}
  for target, chains in pairs(hooked.entries) do
    for name, chain in pairs(chains) do
      if rawget(target, name) == chain.outer then guarded[#guarded + 1] = { target, name, chain } end
    end
  end
  return function()
    for _, each in ipairs(guarded) do
      local target, name, chain = table.unpack(each)
      local new = rawget(target, name)
      if new ~= chain.outer and type(new) == "function" then
        chain.replace(new)
        rawset(target, name, chain.outer)
      end
    end
  end
end

---@param undo function[]? each may return a function, to be called once the mod's code is gone
---@param views table<any, any>? the mod's copies of lope's modules, by the real ones
---@return lope.mods
function modding.open(undo, views)
  undo = undo or {}

  ---For mods, and for games too; see [Mods](mods.md).
  ---@class lope.mods
  local mods = {}

  ---The mods that are on, in the order that they load.
  ---@return { id: string, version: string }[]
  function mods.list()
    local found = {}
    for _, mod in ipairs(modding.list) do
      if mod.is_on then found[#found + 1] = { id = mod.id, version = mod.version } end
    end
    return found
  end

  ---Wraps a function of a node, a class or one of the game's modules; given only a name, one of the game's globals.
  ---@param target any
  ---@param name any
  ---@param wrapper fun(original: function, ...): any
  ---@overload fun(name: string, wrapper: function)
  function mods.hook(target, name, wrapper)
    if type(target) == "string" then return mods.hook(_G, target, name) end
    if type(target) ~= "table" or type(wrapper) ~= "function" then
      host.fail("write mods.hook(target, name, function(original, ...) end)")
    end
    if target == _G and host.standard_names[name] then
      host.fail(("'%s' is a part of Lua, and not the game's to hook"):format(name))
    end
    target = classes.get_original(target)
    for real, view in next, views or {} do
      if view == target and real ~= view then
        host.warn(("a mod has its own copy of this module, so a hook on '%s' changes nothing for the game"):format(
          name))
      end
    end
    local original, is_on = target[name], true
    if type(original) ~= "function" then
      host.fail(("there is no function '%s' to hook%s"):format(name, host.nearest_key(target, tostring(name))))
    end
    target[name] = function(...)
      if is_on then return wrapper(original, ...) end
      return original(...)
    end
    local chains = hooked.entries[target] or {}
    local under = chains[name]
    hooked:set(target, chains)
    chains[name] = { outer = target[name],
      replace = under and under.outer == original and under.replace or function(new) original = new end }
    undo[#undo + 1] = function() is_on = false end
  end

  ---Calls a function with each node of this name or class: now, and at the end of the tick that makes one.
  ---@param name string
  ---@param callback fun(node: any)
  function mods.on_node(name, callback)
    if type(name) ~= "string" or type(callback) ~= "function" then host.fail("write mods.on_node(name, function)") end
    local owner = host.owner()
    local function consider(node)
      if lope.is_instance_valid(node) and tunables.answers_to(node, name) then callback(node) end
    end
    table.insert(tunables.watchers, function(node)
      if host.is_alive(owner) then host.call_as(owner, lope.defer, consider, node) end
    end)
    for _, node in ipairs(host.all_nodes()) do consider(node) end
    tunables.expect_name(name, "mods.on_node")
  end

  ---Adds or replaces a state in the machine of each such node.
  ---@param name string of the nodes, or of their class
  ---@param state_name string
  ---@param state table
  function mods.add_state(name, state_name, state)
    mods.on_node(name, function(node)
      for _, machine in ipairs { node, table.unpack(node:get_children()) } do
        if machine:is_a(require("lope.states").StateMachine) then
          local before = machine.states[state_name]
          machine:add_state(state_name, state)
          undo[#undo + 1] = function()
            return function()
              if not lope.is_instance_valid(machine) then return end
              if before then machine:add_state(state_name, before) end
              if machine.state_name == state_name then
                machine:transition_to(before and state_name or machine.initial)
              end
            end
          end
        end
      end
    end)
  end

  ---Sets exports of each node of this name or class, now and to come.
  ---@param name string
  ---@param values table<string, any>
  function mods.tune(name, values)
    if type(name) ~= "string" or type(values) ~= "table" then host.fail("write mods.tune(name, { export = value })") end
    for field, value in pairs(values) do tunables.set(name, field, value, undo) end
    tunables.expect_name(name, "mods.tune")
  end

  host.count_arguments(mods, "on_node", "add_state", "tune")
  return mods
end

return modding
