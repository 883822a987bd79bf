local test = require "lope.test"

-- Whether a block of the town is between the player's head and the camera, or around the camera.
local BLOCKED = [[(function()
  local view = camera.get_current()
  local eye = view.global_position
  local head = view == Orbit.camera and Orbit.global_position or eye
  for _, block in ipairs(Streets:get_children()) do
    local low, high = block.mesh:get_bounds()
    local first, last = 0, block == Gate and -1 or 1
    for _, axis in ipairs { "x", "y", "z" } do
      local start, run = head[axis] - block.position[axis], eye[axis] - head[axis]
      local enter, leave = (low[axis] - 0.09 - start) / run, (high[axis] + 0.09 - start) / run
      first, last = math.max(first, math.min(enter, leave)), math.min(last, math.max(enter, leave))
    end
    if first <= last then return true end
  end
end)()]]

test.case("on a random walk through the town, no camera is in a wall or looks through one", function()
  local game = test.open("../../scripts/demos/town"):wait(1)
  for _ = 1, 60 do
    game:axis("leftx", math.random() * 2 - 1):axis("lefty", math.random() * 1.6 - 1)
    game:axis("rightx", math.random() * 2 - 1):axis("righty", math.random() * 2 - 1)
    for _ = 1, 8 do game:wait(7):expect("not " .. BLOCKED) end
  end
  game:expect("#nav.NavigationServer3D:get_problems() == 0")
end)
