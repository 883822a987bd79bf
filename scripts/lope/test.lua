-- For `*_test.lua` files. They run outside the games that they play: a test sends events, lets
-- ticks pass, and reads what it likes without leaving a trace.
local runner, lope = require "lope.runner", require "lope"

---@class lope.test
local test = {}

---A game that a test is playing. Events wait for the next tick. Most methods return the game.
---@class lope.TestGame
---@field private number integer
---@field private player_id integer
local Game = {}
Game.__index = Game

local last_from_files ---@type integer? the game whose replay a failure leaves

---Runs a case now. A failure ends the case, and the file goes on.
---@param name string
---@param body function
function test.case(name, body)
  last_from_files = nil
  local passed, failure = pcall(body)
  local replay = not passed and last_from_files and "\n" .. runner.leave_replay(last_from_files) or ""
  runner.end_case(name, not passed and tostring(failure) .. replay or nil)
end

---@class lope.TestOptions
---@field seed integer? the seed of `math.random`; 0 by default
---@field args string[]? what the game gets as `lope.args`
---@field mods string[]? the folders or zips of mods to add, relative to the test's file
---@field saved string? the text of a file of saved data; a test never touches the user's own
---@field time_limit number? seconds after which a tick is taken to be stuck
---@field script string? text to run in place of main.lua
---@field config string? text to read in place of game.json

---Starts a game, which lasts until the end of the case.
---@param path string a folder, zip, script or level, relative to the test's file
---@param options lope.TestOptions?
---@return lope.TestGame
function test.open(path, options)
  local number = runner.open(path, options or {})
  if not options or not options.script and not options.config then last_from_files = number end
  return setmetatable({ number = number, player_id = 1 }, Game):wait(0)
end

---Starts a game from the text of its main.lua. Its other files are those beside the test.
---@param script string
---@param config string? the text of its game.json
---@return lope.TestGame
function test.script(script, config) return test.open(".", { script = script, config = config }) end

---Sends any event, written as in a replay: `game:send("focus lost")`.
---@param line string
---@return lope.TestGame
function Game:send(line)
  runner.send(self.number, self.player_id == 1 and line or ("player %d %s"):format(self.player_id, line))
  return self
end

---The same game, with its events coming from another player.
---@param player_id integer
---@return lope.TestGame
function Game:player(player_id) return setmetatable({ number = self.number, player_id = player_id }, Game) end

---Holds an action down.
---@param action string
---@param strength number?
---@return lope.TestGame
function Game:press(action, strength) return self:send(("press %q %s"):format(action, strength or "")) end

---Lets an action go.
---@param action string
---@return lope.TestGame
function Game:release(action) return self:send(("release %q"):format(action)) end

---Presses and releases an action inside one tick.
---@param action string
---@return lope.TestGame
function Game:tap(action) return self:send(("tap %q"):format(action)) end

---Sends an event of a key, such as "Space".
---@param name string
---@param way "down"|"up"|"tap"|"repeat"? "tap" by default
---@return lope.TestGame
function Game:key(name, way) return self:send(("key %s %q"):format(way or "tap", name)) end

---Sends an event of a pad's button, such as "a".
---@param button string
---@param way "down"|"up"|"tap"? "tap" by default
---@return lope.TestGame
function Game:pad(button, way) return self:send(("pad %s %s"):format(way or "tap", button)) end

---Moves a pad's axis, such as "leftx".
---@param axis string
---@param value number from -1 to 1
---@return lope.TestGame
function Game:axis(axis, value) return self:send(("pad axis %s %s"):format(axis, value)) end

---@param text string
---@return string
local function quoted(text) return '"' .. text:gsub('["\\]', "\\%0"):gsub("\n", "\\n") .. '"' end

---Types text into the control that has the focus.
---@param text string
---@return lope.TestGame
function Game:type(text) return self:send("text " .. quoted(text)) end

---Acts as if a script had been saved with this text.
---@param path string
---@param text string
---@return lope.TestGame
function Game:reload(path, text) return self:send(("reload %s %s"):format(quoted(path), quoted(text))) end

---Acts as if this had been typed in the console.
---@param source string
---@return lope.TestGame
function Game:console(source) return self:send("console " .. quoted(source)) end

---Moves the pointer to a point on the screen, and clicks there.
---@param point lope.vec2
---@return lope.TestGame
function Game:click(point) return self:send(("mouse to %s %s"):format(point:unpack())):send("mouse tap left") end

---Runs ticks. A script error in the game fails the case.
---@param ticks integer? 1 by default
---@return lope.TestGame
function Game:wait(ticks)
  local failure = runner.advance(self.number, ticks or 1)
  if failure then runner.fail(("tick %d: the game failed: %s"):format(self:tick(), failure)) end
  return self
end

---Fails the case unless a Lua expression holds in the game, where nodes go by name.
---@param expression string
---@return lope.TestGame
function Game:expect(expression)
  local holds, why = runner.probe(self.number, "expect", expression)
  if not holds then runner.fail(("tick %d: %s"):format(self:tick(), why)) end
  if why ~= "" then runner.warn(why) end
  runner.note_expect(self.number, expression)
  return self
end

---Saves the game so far as a replay, with the expectations that have held and a `check` at its end.
---It writes the file if that is missing, or under `lope test --update`.
---@param name string a path that ends with ".replay", relative to the test's file
---@return lope.TestGame
function Game:keep_replay(name)
  runner.keep_replay(self.number, name)
  return self
end

---Runs ticks until an expression holds, and fails the case if it never does.
---@param expression string
---@param max_ticks integer? 600 by default
---@return lope.TestGame
function Game:wait_until(expression, max_ticks)
  for _ = 1, max_ticks or 600 do
    if runner.probe(self.number, "expect", expression) then break end
    self:wait()
  end
  return self:expect(expression)
end

---Has a bot press the player's actions until it is at a goal, and fails the case if it cannot get there.
---@param goal string|lope.vec3 a node's name, an expression that gives a node or a point, or a point
---@param options { player: string?, max_ticks: integer? }? the player's name, if it is not found; 36,000 ticks
---@return lope.TestGame
function Game:go_to(goal, options)
  options = options or {}
  for key in pairs(options) do
    if key ~= "player" and key ~= "max_ticks" then
      runner.fail(("go_to takes player and max_ticks, not '%s'"):format(key))
    end
  end
  self:wait()
  local why = runner.go_to(self.number, tostring(goal), options.player, self.player_id, options.max_ticks or 36000)
  self:wait(0)
  if why then runner.fail(("tick %d: the player did not get to %s: %s"):format(self:tick(), goal, why)) end
  return self
end

---Copies of the values of an expression in the game. A node comes back as its name.
---@param expression string
---@return any ...
function Game:read(expression)
  local ran, answer = runner.probe(self.number, "read", expression)
  if not ran then runner.fail(("tick %d: %s"):format(self:tick(), answer)) end
  local values = { vec2 = lope.vec2, vec3 = lope.vec3, quat = lope.quat, basis = lope.basis,
    transform = lope.transform, inf = 1 / 0, nan = 0 / 0 }
  return assert(load("return " .. answer, "=answer", "t", values))()
end

---The last tick that was run.
---@return integer
function Game:tick() return runner.observe(self.number).tick end

---All that the game has printed, all its warnings, and its answers to reloads and to the console.
---The warnings so far are then the case's to judge: they are not shown, and a failed mod does not fail the case.
---@return string output
---@return string warnings
---@return string answers
function Game:output()
  local seen = runner.observe(self.number, true)
  return seen.output, seen.warnings, seen.notes
end

---The strings that the last tick drew, on the screens of all players.
---@return string[]
function Game:drawn_text() return runner.observe(self.number).drawn_text end

---The status that the game has quit with.
---@return integer? status nil unless the game has quit
function Game:exit_status() return runner.observe(self.number).exit_status end

---The hash of the game's state, as hexadecimal text.
---@return string
function Game:hash() return runner.hash(self.number) end

---Saves the game's state, for `restore`.
---@return integer snapshot for `restore`
function Game:snapshot() return runner.save(self.number) end

---Puts the game back as it was at a snapshot.
---@param snapshot integer
---@return lope.TestGame
function Game:restore(snapshot)
  runner.restore(self.number, snapshot)
  return self
end

---@param value any
---@return string
local function show(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = (key == #parts + 1 and "" or show(key) .. " = ") .. show(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---@param a any
---@param b any
---@return boolean
local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, item in pairs(a) do
    if not same(item, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

---Fails the case unless two values are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
function test.equal(actual, expected)
  if not same(actual, expected) then runner.fail(("expected %s, got %s"):format(show(expected), show(actual))) end
end

---Fails the case unless two values are within a tolerance of each other.
---@param actual any a number or a vector
---@param expected any
---@param tolerance number? 0.0001 by default
function test.near(actual, expected, tolerance)
  tolerance = tolerance or 1e-4
  local near = type(actual) == type(expected)
    and (type(actual) == "number" and math.abs(actual - expected) or actual:distance_to(expected)) <= tolerance
  if not near then runner.fail(("expected %s to within %s, got %s"):format(show(expected), tolerance, show(actual))) end
end

---Fails the case unless the function raises an error that holds each of these texts.
---@param body function
---@param ... string
function test.fails(body, ...)
  local passed, failure = pcall(body)
  if passed then runner.fail("expected an error, and there was none") end
  for _, text in ipairs { ... } do
    if not tostring(failure):find(text, 1, true) then
      runner.fail(("expected an error with %s, got: %s"):format(show(text), failure))
    end
  end
end

return test
