-- The same as main.lua, for what only a test can reach.
local test = require "lope.test"

test.case("names", function()
  require "compare" { ["lope.test"] = { test }, ["lope.TestGame"] = { test.script "" } }
end)
