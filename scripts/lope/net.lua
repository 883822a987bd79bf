local host, lope = require "lope.host", require "lope"

---Who is playing, on this machine or another; see [Netplay](netplay.md).
---@class lope.net
---@field joined lope.Signal emitted with a player's number. Outside a match, player 1 joins as the game starts
---@field left lope.Signal emitted with the number of a player who has left
---@field received lope.Signal emitted with a message and the number of its player
local net = { joined = lope.signal(), left = lope.signal(), received = lope.signal() }

---@param name "joined"|"left"|"received"
---@param player integer?
---@param message any
function host.hooks.net(name, player, message)
  if name == "received" then return net.received:emit(message, player) end
  net[name]:emit(player)
end

---Whether the game is played over a network, or is the replay of one that was.
---@return boolean
function net.is_match() return host.is_match end

---The numbers of the players who are in, from the lowest.
---@return integer[]
function net.get_players() return host.players() end

---Makes a node for each player, now and as they join. It gets their `player_id`, goes under the root
---unless it has a parent, and is freed when they leave. This lasts for the scene, unless the nodes are `persistent`.
---@param make fun(player: integer): lope.Node?
function net.spawn_players(make)
  if type(make) ~= "function" then host.fail("write net.spawn_players(function(player) return Node {} end)") end
  local nodes, scene, outlives_scene = {}, host.scene, false
  local function spawn(player)
    if nodes[player] ~= nil or scene ~= host.scene and not outlives_scene then return end
    local node = make(player)
    nodes[player] = node or false
    if host.type(node) ~= "node" then return end
    ---@cast node lope.Node
    node.player_id = player
    if node.persistent then outlives_scene = true end
    if not node:get_parent() then lope.root:add_child(node) end
  end
  net.joined:connect(spawn)
  net.left:connect(function(player)
    if lope.is_instance_valid(nodes[player]) then nodes[player]:queue_free() end
    nodes[player] = nil
  end)
  for _, player in ipairs(host.players()) do spawn(player) end
end

---Has `received` emitted on every peer at the end of this tick, paused or not.
---@param message any
---@param player integer? by default whose node or event this is
function net.send(message, player)
  local sender = player or host.acting_player()
  host.call_as(lope.root, lope.defer, host.hooks.net, "received", sender > 0 and sender or nil, message)
end

---Takes a player out. In a match that ends their run alone, or everyone's if they are the host.
---@param player integer
function net.leave(player) host.dismiss(player) end

if lope.tick() == 0 and not host.is_match then lope.defer(host.hooks.net, "joined", 1) end

host.count_arguments(net, "spawn_players", "send", "leave")

return net
