-- Cameras, spring arms and the stock rigs.
---@class lope.camera
local camera = require("lope.host").camera

camera.Rig = require "lope.camera.rig"
camera.Orbit = require "lope.camera.orbit"
camera.FirstPerson = require "lope.camera.first_person"
camera.Chase = require "lope.camera.chase"
camera.Overhead = require "lope.camera.overhead"
camera.Zone = require "lope.camera.zone"
camera.Zones = require "lope.camera.zones"

return camera
