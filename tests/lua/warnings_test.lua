-- What lope would ignore earns one warning, with its line and the right name. What is meant earns none.
local test, stage = require "lope.test", require "stage"

local START = [[Hero = physics.CharacterBody3D:extend("Hero") Hero.exports = { speed = 3 } Hero.signals = { "died" }
crate = add(physics.RigidBody3D { shape = physics.box(1), tags = { "wood" } })
]]

local function warnings_of(source)
  return (select(2, stage.open(START .. "for _ = 1, 3 do " .. source .. " end"):wait(2):output()))
end

for source, words in pairs {
  ["function Hero:_physics_proces() end"] = "'_physics_process'",
  ["function Hero:physics_process() end"] = "'_physics_process'",
  ["function Hero:_unhandledInput() end"] = "'_unhandled_input'",
  ["crate._redy = print"] = "'_ready'",
  ["Hero { _proccess = print }"] = "'_process'",
  ["function Hero:_notification() end"] = "as in Godot",
  ["Hero.raduis = 2"] = "'radius'",
  ["Hero { sped = 2 }"] = "'speed'",
  ["Hero { velocty = 1 }"] = "'velocity'",
  ["crate.postion = vec3.UP"] = "'position'",
  ["crate.globalPosition = vec3.UP"] = "'global_position'",
  ["crate.Visible = false"] = "'visible'",
  ["crate.body_enterd = print"] = "'body_entered'",
  ["crate.body_entered = function() end"] = "body_entered:connect",
  ["function Hero:died() end"] = "is a signal",
  ["lope.Timer {}.wait_time = 2"] = "wait_ticks",
  ["require('lope.ui').Label {}.font_szie = 2"] = "'font_size'",
  ["crate.tags = { 'red' } assert(lope.get_tagged('red')[1] == crate and not crate:has_tag 'wood')"] = "set_tags",
  ["crate.process_mode = 'disabled'"] = "disable_mode",
  ["Hero { max_slope = math.rad(45) }"] = "did you mean 45?",
  ["physics.HoverBody3D {}.max_slope = 0.7"] = "in degrees",
  ["crate.collided:connect(print, { one_shot = true })"] = "'once'",
  ["crate:rotate_y(1, 2)"] = "rotate_y takes 1 argument,",
  ["crate:add_tag('a', 'b')"] = "add_tag takes 1 argument,",
  ["lope.after(99, print, 'late')"] = "after takes 2 arguments",
  ["vec3(1, 2, 3, 4)"] = "vec3 takes 3 arguments",
  ["lope:tick()"] = "no method",
  ["crate:get_node('%Hero')"] = "find_child",
  ["require('lope.states').StateMachine { states = { a = { _enter = function() end } } }"] = "'enter'",
} do
  test.case(source, function()
    local warnings = warnings_of(source)
    assert(warnings:find("^warning: main.lua:3: [^\n]*\n$") and warnings:find(words, 1, true), warnings)
  end)
end

test.case("fields, methods and calls of a script's own earn none", function()
  test.equal(warnings_of [[
    crate.positions, crate.color2, crate.stale, crate.weight, crate.health = {}, "#fff", true, 3, 1
    function Hero:draw() end function Hero:_update() end function Hero:transform() return self end
    Hero.tags, Hero.max_slope = { "hero" }, 1
    local hero = add(Hero {})
    assert(hero:has_tag "hero" and Hero.transform(hero) == hero)
    crate.body_entered:connect(lope.tick) crate.body_entered:emit(1, 2)
    crate:rotate_y(1, nil) lope.wait(0)]], "")
end)

test.case("an expect that could never fail says so", function()
  local runner = require "lope.runner"
  local game = stage.open(START .. [[add(Hero { name = "Player" })]])
  for source, words in pairs { ["Player.is_on_floor"] = "Player:is_on_floor()",
    ["lope.is_paused and true"] = "lope.is_paused()",
    ["Player.helth ~= 0"] = "is nil", ["not Player.sped"] = "'speed'", ["not Playr"] = "'Player'",
    ["not Player.is_dead and Coin == nil"] = "", ["pcall(Player.is_on_floor, Player) and Player.show ~= nil"] = "",
    ["Player.name ~= 'no.such'"] = "" } do
    local holds, warning = runner.probe(game.number, "expect", source)
    assert(holds and (words == "" and warning == "" or words ~= "" and warning:find(words, 1, true)),
      source .. ": " .. warning)
  end
end)
