-- What the villagers say. Each gets a function that shows a line, waits for the player, and gives their choice.
local progress = require "progress"

---@alias lantern.Say async fun(text: string, choices: string[]?): integer?

local talks = {}

---@param words string
---@return string
local function gold(words) return "[color=#ffc65c]" .. words .. "[/color]" end

---@async
---@param say lantern.Say
function talks.Bramble(say)
  local state = progress.state
  if state.is_lit then return say("Look at it shine. Every ship in the sky can find its way home tonight.") end
  if state.flame then return say("The flame! Quickly, take it to the foot of the " .. gold("tower") .. ".") end
  if state.wick then
    say("That is our wick, and hardly chewed at all. Well done.")
    return say("The Snuffer keeps the flame on the Hollow Moon. I have opened the " .. gold("east gate") .. ".")
  end
  if state.has_quest then return say("The " .. gold("west gate") .. " is open. Mind the gaps.") end
  say("The great lantern is dark. The Snuffer came last night, and took its flame.")
  say("His glooms ran off with the " .. gold("wick") .. ", too. Without the light, our island will drift away.")
  local answer = say("You carry the last lantern in Emberwick. Will you go after them?", { "I will.", "Not yet." })
  if answer ~= 1 then return end
  progress.note { has_quest = true }
  say("They went to Millwater. Take the " .. gold("west gate") .. ", past Tansy.")
end

---@async
---@param say lantern.Say
function talks.Tansy(say)
  if progress.state.flame then return say("You beat the Snuffer? I owe Pip a cake.") end
  if progress.state.wick then return say("When the Snuffer slams the ground, " .. gold("jump the ring") .. ".") end
  say("A gloom's eyes turn " .. gold("red") .. " before it strikes. Hit it first, or dash away.")
  say("Light every lamp post that you pass. If you fall, you will wake at the last one.")
end

---@async
---@param say lantern.Say
function talks.Pip(say)
  local left = progress.FIREFLIES - progress.count_fireflies()
  if left == 0 then return say("You found every one! I will name the brightest after you.") end
  say(("My %s got out in the dark. Still missing: %d."):format(gold("fireflies"), left))
  say("Bring a friend! They only have to press a button on a second pad.")
end

return talks
