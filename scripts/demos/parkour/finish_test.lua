local test = require "lope.test"

test.case("the course can be finished", function()
  test.open("."):go_to("Finish"):expect("Player.position.z < -102")
end)
