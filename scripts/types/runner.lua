---@meta lope.runner
-- What C gives to "lope.test". It is not for tests, and may change.

---@class (private) lope.runner
local runner = {}

---@param path string
---@param options table
---@return integer game
function runner.open(path, options) end

---@param game integer
---@param line string
function runner.send(game, line) end

---@param game integer
---@param ticks integer
---@return string? failure
function runner.advance(game, ticks) end

---@param game integer
---@param name "expect"|"read"
---@param source string
---@return boolean verdict
---@return string answer
function runner.probe(game, name, source) end

---Plays a bot's way to a goal.
---@param game integer
---@param goal string
---@param player string?
---@param player_id integer
---@param max_ticks integer
---@return string? failure
function runner.go_to(game, goal, player, player_id, max_ticks) end

---@param game integer
---@param reads_warnings boolean?
---@return table
function runner.observe(game, reads_warnings) end

---@param game integer
---@return string
function runner.hash(game) end

---@param game integer
---@return integer snapshot
function runner.save(game) end

---@param game integer
---@param snapshot integer
function runner.restore(game, snapshot) end

---@param game integer
---@return string where
function runner.leave_replay(game) end

---@param game integer
---@param expression string
function runner.note_expect(game, expression) end

---@param game integer
---@param name string
function runner.keep_replay(game, name) end

---@param name string
---@param failure string?
function runner.end_case(name, failure) end

---@param message string
function runner.fail(message) end

---@param message string
function runner.warn(message) end

return runner
