local test, stage = require "lope.test", require "stage"
local vec3 = require("lope").vec3

local function open(scenery, config)
  return stage.open((scenery or "ground()") .. ' add(require "lope.player" { name = "Player" })', config):wait(5)
end

test.case("it accelerates and slows down through its states", function()
  local game = open():expect("States.state_name == 'idle'"):press("forward"):wait(4)
  test.near(game:expect("States.state_name == 'move'"):read("Player.velocity"), vec3(0, 0, -3))
  test.near(game:wait(20):read("Player.velocity"), vec3(0, 0, -6))
  test.near(game:release("forward"):wait(3):read("Player.velocity"), vec3(0, 0, -3))
  game:wait(4):expect("States.state_name == 'idle'")
end)

test.case("it moves as the camera sees it", function()
  local game = open():send(("mouse move %s 0"):format(math.pi / 2 / 0.0025)):wait():press("forward"):wait(30)
  test.near(game:read("Player.velocity"), vec3(6, 0, 0))
end)

test.case("a jump is as high as it says at any tick rate", function()
  for _, rate in ipairs { 30, 60, 240 } do
    local game, top = open(nil, ('{"tick_rate": %d}'):format(rate)):tap("jump"), 0
    for _ = 1, rate // 2 do top = math.max(top, game:wait():read("Player.position.y")) end
    test.near(top, 1.4, 0.005)
  end
end)

local function jumps(game) return game:read("audio.get_play_count('jump')") end

test.case("a press up to six ticks early jumps on landing", function()
  local landed = open():tap("jump"):wait(2):wait_until("Player:is_on_floor()"):tick()
  for early, expected in pairs { [6] = 2, [7] = 1 } do
    local game = open():tap("jump")
    test.equal(jumps(game:wait(landed - early - game:tick()):tap("jump"):wait(20)), expected)
  end
end)

test.case("a press up to six ticks after the edge still jumps", function()
  for late, expected in pairs { [6] = 1, [7] = 0 } do
    local game = open("box(vec3(-9, -9, -2), vec3(9, 0, 9))"):press("forward"):wait_until("not Player:is_on_floor()")
    test.equal(jumps(game:wait(late - 1):tap("jump"):wait(2):tap("jump"):wait(5)), expected)
  end
end)

test.case("the hub starts each demo, and the menu leads back", function()
  local game = test.open("../../scripts/demos")
  for index, landmark in ipairs { "Terrace", "Turntable", "Rival", "Sails", "Planet" } do
    for _ = 2, index do game:key("Down") end
    game:key("Return"):wait(10):expect(landmark .. " and Player:is_on_floor() and input.is_mouse_captured()")
    game:key("Escape"):wait():click(game:read("Demos:get_center()")):wait(2)
    game:expect("Hub and not Player and not lope.is_paused() and not input.is_mouse_captured()")
    test.equal(game:read("draw.get_environment().sky_top"), "#467ecc")
  end
end)
