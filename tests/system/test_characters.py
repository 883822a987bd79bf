"""Characters that animate themselves, their planted feet, and levels with clips of their own."""
import json
import math
import shutil
import subprocess
import sys

from common import ROOT, SHARED, Case, Picture, needs_shared
from gltf_builder import Gltf

sys.path[:0] = str(ROOT / "assets"), str(ROOT / "tests/gauntlet")
import make_character  # noqa: E402

HARE = "lope:assets/character.glb"
REAL = {"knight.glb": "characters", "mannequin.gltf": "characters", "robot.glb": "characters", "character.glb": "art/platformer"}

# `watch` judges by bones and rays alone: a foot is down while it is within 2 cm of its height at rest.
START = """local animation, Player, quat = require "lope.animation", require "lope.player", lope.quat
local function near(a, b, margin)
  local gap = type(a) == "number" and math.abs(a - b) or a:distance_to(b)
  if not (gap <= (margin or 1e-3)) then error(("%s is not %s"):format(a, b), 2) end
end
local function fails(words, ...) local _, why = pcall(...) assert(tostring(why):find(words, 1, true), why) end
local function ground() return root:add_child(level.box { size = vec3(200, 1, 200), position = vec3(0, -0.5, 0) }) end
local function spawn(properties)
  local player = root:add_child(Player(properties))
  player.way = vec3.ZERO
  player.rig.get_move_direction = function() return player.way end
  return player, player.character_model
end
local function watch(model, ticks, label)
  local bones, rest, points, steps = model:get_humanoid_bones(), animation.Model3D { path = model.path }, {}, 0
  for _, role in ipairs { "left_foot", "right_foot", "left_toes", "right_toes" } do
    local height = bones[role] and (rest:get_bone_position(bones[role]).y - rest:get_bounds().y) * model.scale.x
    points[#points + 1] = height and { role = role, bone = bones[role], height = height }
  end
  for tick = 1, ticks do
    lope.wait(1)
    for _, point in ipairs(points) do
      local at, up = model:get_bone_position(point.bone), model.body.up_direction or vec3.UP
      local hit = physics.raycast(at + up * 0.4, at - up * 9, { mask = 1, exclude = model.body })
      local gap, place = (at - hit.position):dot(hit.normal) - point.height, hit.node:to_local(hit.position)
      local where = ("%s: %s on tick %d"):format(label or model.path, point.bone, tick)
      assert(gap > -0.02, where .. " is in the floor by " .. -gap)
      assert(gap < 0.02 or not model:is_foot_planted(point.role:match "%a+"), where .. " is planted in the air")
      if gap < 0.02 and not point.from and point.role:find "foot" then steps = steps + 1 end
      point.from = gap < 0.02 and (point.from or place) or nil
      assert(not point.from or point.from:distance_to(place) < 0.02, where .. " slides")
    end
  end
  return steps
end
""".replace("\n", " ")


class Scripted(Case):
    def play(self, source, *args, warnings=""):
        self.script(START + source + ' print "done" lope.quit()')
        run = self.lope("run", ".", "--headless", "--ticks", 100000, *args)
        self.assertEqual(run.stdout, "done\n")
        self.assertRegex(run.stderr, warnings or "^$")

    def bring_real_models(self):
        for name, folder in REAL.items():
            shutil.copy(SHARED / folder / name, self.folder)
        shutil.copy(SHARED / "characters/AnimationLibrary_Godot_Standard.bin", self.folder)
        shutil.copytree(SHARED / "art/platformer/Textures", self.folder / "Textures")


class Feet(Scripted):
    def walk_the_stairs(self, models):
        subprocess.run([sys.executable, ROOT / "tests/gauntlet/make_cases.py", self.folder], check=True, capture_output=True)
        self.play("""for _, case in ipairs { "floor_huge_triangle", "stairs_up_diagonal", "stairs_down_diagonal" } do
          local stage = root:add_child(level.load(case .. ".obj"))
          for _, path in ipairs { %s } do for _, speed in ipairs { 0.6, 1.5, 3, 6, 9.5 } do for _, turn in ipairs { 0, 0.25 } do
            local way = vec3.RIGHT:rotated(vec3.UP, turn)
            local player, model = spawn { character = path, speed = speed, position = vec3(-1, 0, 0), quaternion = quat.looking_at(way) }
            local label = table.concat({ case, path, speed, turn }, " ")
            watch(model, 10, label)
            player.way = way
            local steps = watch(model, math.floor(60 * 7 / speed), label)
            player.way = vec3.ZERO
            watch(model, 45, label)
            assert(steps >= 4 and player.position.x > 5, label .. " took " .. steps)
            assert(model:is_foot_planted "left" and model:is_foot_planted "right", label)
            player:queue_free()
          end end end
          stage:queue_free() lope.wait(1)
        end""" % ", ".join(map(json.dumps, models)))

    def test_the_hare_neither_slides_nor_sinks_on_the_gauntlets_stairs(self):
        self.walk_the_stairs([HARE])

    @needs_shared
    def test_nor_do_real_models(self):
        self.bring_real_models()
        self.walk_the_stairs(["knight.glb", "mannequin.gltf", "robot.glb"])

    def test_at_other_tick_rates_and_through_turns(self):
        for rate in (30, 60, 144):
            self.write("game.json", '{"tick_rate": %d}' % rate)
            self.play("""ground() local player, model = spawn {}
              for _ = 1, 40 do
                player.way = vec3.RIGHT:rotated(vec3.UP, math.random() * 7) * ({ 0, 0.2, 0.5, 1 })[math.random(4)]
                watch(model, math.random(lope.tick_rate // 10, lope.tick_rate))
              end""")

    def test_the_hips_follow_and_the_sole_lies_on_a_slope(self):
        self.play("""ground() local player, model = spawn {} lope.wait(30)
          local standing = model:get_bone_position("hips").y
          root:add_child(level.box { size = vec3(2, 0.2, 2), position = vec3(11, 0.1, 0) })
          player:teleport(vec3(10, 0.2, 0)) lope.wait(60)
          near(model:get_bone_position("foot.R").y - model:get_bone_position("foot.L").y, 0.2)
          near(model:get_bone_position("hips").y, standing, 0.03)
          root:add_child(level.ramp { size = vec3(4, 2, 4), position = vec3(-10, 1, 0) })
          player:teleport(vec3(-10, 1.1, 0)) lope.wait(30) watch(model, 30)
          near(model:get_bone_quaternion("foot.L") * vec3.UP, vec3(0, 2, 1):normalized())""")

    def test_on_a_moving_floor_and_under_any_gravity(self):
        self.play("""local deck = physics.AnimatableBody3D { shape = physics.box(vec3(60, 1, 60)), position = vec3(0, -0.5, 0) }
          function deck:_physics_process(dt) self.position = self.position + vec3(2, 1, 0) * dt self:rotate_y(0.4 * dt) end
          root:add_child(deck)
          local player, model = spawn { position = vec3(3, 0.1, 0) } lope.wait(30)
          watch(model, 120) assert(model.state == "idle")
          player.way = vec3.FORWARD assert(watch(model, 120) > 5)
          player:queue_free() deck:queue_free()
          root:add_child(physics.StaticBody3D { shape = physics.sphere(12) })
          root:add_child(physics.PhysicsVolume3D { gravity = 9.8, gravity_mode = "spherical", gravity_radius = 12 })
          player, model = spawn { position = vec3(0, 12, 0) } lope.wait(30)
          player.rig.get_move_direction = function() return player.up_direction:cross(vec3.RIGHT) end
          assert(watch(model, 400) > 18 and player.position.y < -10)""")

    def test_under_a_hover_creature(self):
        self.play("""ground() root:add_child(level.stairs { count = 10, width = 6, position = vec3(0, 0, -4) })
          root:add_child(level.box { size = vec3(6, 2, 40), position = vec3(0, 1, -27) })
          local creatures, model = require "lope.creatures", animation.Animator {}
          local body = root:add_child(creatures.Creature:of(creatures.species.slim, { position = vec3(0, 1.15, 0), model }))
          lope.wait(30) watch(model, 30)
          body.wish = vec3.FORWARD * 0.6 assert(watch(model, 240) > 8 and body.position.y > 3)
          body.wish, body.crouches = vec3.ZERO, true watch(model, 90) assert(model.state == "crouch")""")

    def test_the_rate_follows_the_speed(self):
        self.play("""ground() local player, model = spawn { speed = 5.5 } player.way = vec3.RIGHT lope.wait(30)
          near(model:get_gait("Run_Loop").speed, 5.2, 0.15) near(model:get_gait("Walk_Loop").speed, 1.35, 0.04)
          assert(not model:get_gait "Idle_Loop" and model.state == "run")
          local heard = 0 model.stepped:connect(function() heard = heard + 1 end)
          near(watch(model, 600), 5.5 * 10 / (5.2 * 0.6 / 2), 2) near(heard, 36, 1)
          player.speed, player.way = 6.6, vec3.LEFT lope.wait(30) near(watch(model, 600), 6.6 * 10 / (5.2 * 0.6 / 2), 2)""")

    def test_feet_let_go_when_they_are_not_planted_on_each_tick(self):
        self.play("""ground() local player, model = spawn {} lope.wait(30)
          local twin = root:add_child(animation.Model3D { path = model.path, transform = model.global_transform })
          model:set_process(false) lope.wait(2)
          for _, each in ipairs { model, twin } do each:play("Jump", { speed = 0 }) end
          near(model:get_bone_position "foot.L", twin:get_bone_position "foot.L")
          fails("set_legs", twin.plant_feet, twin, vec3.ZERO) fails("'hips'", twin.set_legs, twin, {})""")


STATES = """ground()
  for _, path in ipairs { %s } do
    local player, model = spawn { character = path }
    local low, high = model:get_bounds()
    local bones, seen = model:get_humanoid_bones(), {}
    local function expect(state, ticks)
      lope.wait(ticks)
      local before, moved = {}, 0
      for _, bone in ipairs(model:get_bone_names()) do before[bone] = model.global_quaternion:inverse() * model:get_bone_quaternion(bone) end
      lope.wait(3)
      for bone, turn in pairs(before) do moved = moved + turn:angle_to(model.global_quaternion:inverse() * model:get_bone_quaternion(bone)) end
      assert(model.state:find(state) and model:get_animation() == model.clips[model.state] and moved > 0, path .. " " .. state .. " " .. model.state)
      seen[model:get_animation()] = true
    end
    near((high.y - low.y) * model.scale.y, 1.8) near(model:to_global(low).y, 0)
    assert(model:get_bone_position(bones.left_upper_leg).x < model:get_bone_position(bones.right_upper_leg).x, path .. " faces back")
    expect("idle", 10) player.way = vec3.FORWARD * 0.15 expect("walk", 30)
    player.way, player.speed = vec3.FORWARD, 6 expect(path == "character.glb" and "." or "run", 30)
    player.way, player.standing_height = vec3.ZERO, 1.81 player.is_crouching = function() return true end expect("^crouch$", 30)
    player.way = vec3.FORWARD expect("crouch_walk", 30)
    player.way, player.is_crouching = vec3.ZERO, nil lope.wait(30)
    player:jump(1 / 60) expect("jump", 3) expect("fall", 20) player.landed:wait() expect("land", 3) expect("idle", 60)
    local count = 0 for _ in pairs(seen) do count = count + 1 end
    assert(count >= 7, path) player:queue_free()
  end"""


class Characters(Scripted):
    def test_the_hare_is_what_its_script_makes(self):
        made = make_character.make()
        self.assertEqual(made, (ROOT / "assets/character.glb").read_bytes())
        self.assertLess(len(made), 300_000)

    def test_the_stock_player_animates_every_state(self):
        self.play(STATES % json.dumps(HARE))

    @needs_shared
    def test_so_do_real_models_with_no_work(self):
        self.bring_real_models()
        self.play(STATES % ", ".join(map(json.dumps, REAL)) + """
          local _, knight = spawn { character = "knight.glb" }
          assert(knight.clips.run == "Running_A" and knight.clips.fall == "Jump_Idle" and knight.clips.crouch:find "^lope_")
          local _, robot = spawn { character = animation.Animator { path = "robot.glb", clips = { idle = "Robot_Dance" } } }
          assert(robot.clips.walk == "Robot_Walking" and robot:get_animation() == "Robot_Dance")""")

    def test_clips_are_found_by_their_usual_names(self):
        self.play("""local find = require("lope.animation.clip_set").find
          for state, names in pairs { run = { "Armature|Run", "RunCycle", "run_01", "Jog_Fwd_Loop", "Running" },
                                      fall = { "Jump_Loop", "Falling Idle" }, crouch_walk = { "Crouched Walking" } } do
            for _, name in ipairs(names) do assert(find({ "Sword_Run", "Run_Backward", name, "Death" })[state] == name, name) end
          end""")

    def test_a_clip_that_travels_is_played_in_place(self):
        walk = make_character.CLIPS["Walk_Loop"]

        def travelling(phase):
            pose = walk[1](phase)
            pose.place = make_character.add(pose.place, (0, 0, 1.08 * phase))
            return pose
        file = make_character.File()
        for name, mesh in make_character.build_meshes().items():
            file.add_mesh(name, mesh)
        file.add_clip("Walk", walk[0], travelling)
        file.add_scene()
        self.write("a.glb", file.binary())
        self.play("""ground() local player, model = spawn { character = "a.glb", speed = 1.4 } player.way = vec3.RIGHT lope.wait(20)
          for _ = 1, 20 do watch(model, 5) near(model:get_bone_position("hips"):with_y(0), player.position, 0.05) end
          assert(model:get_animation() == "Walk")""")

    def test_a_games_own_clip_runs_to_its_end_and_a_freeze_holds_the_pose(self):
        self.play("""ground() local player, model = spawn {} lope.wait(5)
          model:play "Wave" lope.wait(80) assert(model:get_animation() == "Wave") lope.wait(10) assert(model:get_animation() == "Idle_Loop")
          player.way = vec3.RIGHT lope.wait(37) lope.freeze(10, player) lope.wait(1)
          local foot = model:get_bone_position "foot.L" lope.wait(7) near(model:get_bone_position "foot.L", foot, 0)
          watch(model, 60)""")

    def test_a_teleport_or_a_portal_leaves_no_foot_behind(self):
        self.play("""ground() local player, model = spawn {} lope.wait(5)
          local function stays_together(ticks)
            for _ = 1, ticks do
              lope.wait(1)
              for _, bone in ipairs { "foot.L", "foot.R" } do near(model:get_bone_position(bone), player.position, 0.85) end
            end
          end
          for _, jump in ipairs { function() player:teleport(vec3(30, 0, 0)) end, function() player.position = vec3.ZERO end } do
            jump() stays_together(3) assert(model.state == "idle" and model:is_foot_planted "left") watch(model, 20)
          end
          local Portal = require("lope.moves").Portal
          local entry = root:add_child(Portal { position = vec3(0, 1.1, -4), size = lope.vec2(2, 2.2) })
          entry:link(root:add_child(Portal { position = vec3(40, 1.1, 0), rotation = vec3(0, math.pi / 2, 0), size = lope.vec2(2, 2.2) }))
          entry.carried:connect(function() player.way = vec3.RIGHT end)
          player.way = vec3.FORWARD
          while player.position.x < 30 do stays_together(1) end
          near(model.global_basis.z:normalized(), vec3.RIGHT, 0.01)
          for _ = 1, 20 do stays_together(1) assert(model.state == "run") end""")

    def test_a_games_own_meshes_under_the_model_go_on_working(self):
        self.play("""ground() local player, model = spawn {}
          local box = player.model:add_child(draw.MeshInstance3D { mesh = physics.box(vec3(1)), position = vec3(0, 1, -1) })
          player.is_crouching, player._physics_process = function() return true end, function(self) self.height = 0.9 end
          lope.wait(60) near(box.global_position, vec3(0, 0.5, -1), 0.01) near(model.global_basis.y:length(), 1)
          for _, child in ipairs(player.model:get_children()) do if child ~= box then child:queue_free() end end
          player._physics_process, player.way = nil, vec3.RIGHT lope.wait(60)
          near(box.global_position - player.position, vec3(1, 1, 0), 0.01)
          assert(not select(2, spawn { character = false }) and select(2, spawn { character = { lives = 3 } }))""", warnings="this table is none")

    def test_what_cannot_be_a_character_says_why(self):
        gltf = Gltf()
        gltf.node("Blob", mesh=gltf.mesh(gltf.accessor([(0, 0, 0), (1, 0, 0), (0, 1, 0)])))
        self.write("blob.glb", gltf.binary())
        self.play("""ground() spawn { character = "blob.glb" } spawn { character = "knight", position = vec3(3, 0, 0) } lope.wait(5)
          fails("did you mean 'Wave'", animation.Animator, { clips = { idle = "wave" } }) fails("hero.glb", Player, { character = "hero.glb" })""",
                  warnings="(?s)blob.glb has no clip for idle, walk.*'knight' is none")

    def test_a_misspelt_state_is_named(self):
        self.play("""ground() spawn { character = animation.Animator { clips = { runn = "Wave" } } }
          local Own = animation.Animator:extend("Own") function Own:choose_state() return "fly" end
          spawn { character = Own { clips = { flyy = "Wave" } } } lope.wait(3)""",
                  warnings="(?s)'runn', which is no state; did you mean 'run'.*state 'fly'; did you mean 'flyy'")

    def test_it_needs_no_body_and_a_state_may_play_once(self):
        self.play("""local Own = animation.Animator:extend("Own") Own.once = { bow = true }
          function Own:choose_state() return lope.tick() > 5 and "bow" or animation.Animator.choose_state(self) end
          local model = root:add_child(Own { clips = { bow = "Land" } }) lope.wait(300)
          near(model:get_animation_position(), model:get_animation_length "Land")
          model.height = 0.9 lope.wait(1) near(select(2, model:get_bounds()).y * model.scale.y, 0.9, 0.01)""")

    def test_a_model_with_one_clip_walks_with_it_the_way_that_it_is_turned(self):
        gltf = Gltf()
        blob = gltf.node("Blob", mesh=gltf.mesh(gltf.accessor([(0, 0, 0), (1, 0, 0), (0, 1, 0)])))
        gltf.clip("Take 001", (blob, "translation", [0, 1, 2], [(0, 0, 0), (0, 1, 0), (0, 0, 0)]))
        self.write("blob.glb", gltf.binary())
        self.play("""local body = root:add_child(lope.Node3D {})
          local model = body:add_child(animation.Animator { path = "blob.glb", rotation = vec3(0, -math.pi / 2, 0) })
          for _ = 1, 90 do body.position = body.position + vec3(0.02, 0, 0) lope.wait(1) end
          near(model.global_basis.x:normalized(), vec3(1, 0, 0)) assert(model:get_animation() == "Take 001")
          lope.wait(3) local at = model:get_animation_position() lope.wait(9) assert(at > 0 and at == model:get_animation_position())""",
                  warnings="no clip for idle")

    def test_feet_stay_on_a_ledge_and_make_no_sound_as_they_appear_or_slide(self):
        self.play("""ground() root:add_child(level.box { size = vec3(4, 1, 4), position = vec3(0, 0.5, 0) })
          local player, model = spawn { position = vec3(0, 1, -2.2) }
          local steps = 0 model.stepped:connect(function() steps = steps + 1 end)
          lope.wait(1) assert(steps == 0) lope.wait(40) assert(player.position.y > 0.9)
          for _, side in ipairs { "left_foot", "right_foot" } do assert(model:get_bone_position(model:get_humanoid_bones()[side]).z > -2) end
          player.way = vec3(0, 0, -1) lope.wait(90) model:play "Wave" lope.wait(5) steps = 0 lope.wait(30) assert(steps == 0)""")

    def test_a_camera_inside_it_does_not_see_it(self):
        pictures = []
        for character in ("false", "animation.Animator { cast_shadow = false }", "animation.Animator { cast_shadow = false, position = vec3(0, 0, -0.7) }"):
            self.script(START + f"ground() spawn {{ character = {character}, rig = camera.FirstPerson {{ pitch = -1.4 }} }}")
            self.lope("run", ".", "--headless", "--ticks", 9, "--screenshot", "a.png")
            pictures.append(Picture(self.folder / "a.png").rows)
        self.assertEqual(pictures[0], pictures[1])
        self.assertNotEqual(pictures[0], pictures[2])

    def test_the_command_takes_a_character_from_any_folder_and_a_replay_keeps_it(self):
        self.write("levels/a.obj", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n")
        self.write("my cast/hero.glb", make_character.make())
        recorded = self.hash_of("levels/a.obj", "--character", "my cast/hero.glb", "--headless", "--ticks", 30, "--record", "a.replay")
        self.assertEqual(self.hash_of("a.replay", "--headless"), recorded)
        self.assertNotEqual(self.hash_of("levels/a.obj", "--headless", "--ticks", 30), recorded)
        self.script("")
        for args, words in ((("levels/a.obj", "--character", "none.glb"), "none.glb"), (("levels/a.obj", "--character", "a.fbx"), "export it"),
                            ((".", "--character", "my cast/hero.glb"), "goes with a level")):
            self.assert_has(self.lope("run", *args, "--headless", status=2).stderr, words)


def lift_level(top=4):
    """A lift with a rail on it, a turning bar, a door with two clips, a conveyor that jumps back, and a flag."""
    gltf = Gltf()
    slab = gltf.mesh(gltf.accessor([(-2, 0, -2), (-2, 0, 2), (2, 0, -2), (2, 0, 2)]))
    lift = gltf.node("Lift", children=[gltf.node("Deck", top=False, mesh=slab)])
    bar, door, belt = (gltf.node(name, mesh=slab, translation=[x, 0, 0]) for name, x in (("Bar", 10), ("Door", 20), ("Belt", 30)))
    gltf.node("Floor", mesh=slab, translation=[-10, 0, 0])
    pole = gltf.node("Pole")
    weights = {"JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 4, "H"), "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 4)}
    red = gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1]})
    gltf.node("Flag", mesh=gltf.mesh(gltf.accessor([(-1, 49, 0), (1, 49, 0), (-1, 51, 0), (1, 51, 0)]), attributes=weights, material=red),
              skin=gltf.add("skins", joints=[pole]))
    gltf.clip("Rise", (lift, "translation", [0, 2, 4], [(0, 0, 0), (2, top, 0), (0, 0, 0)]))
    gltf.clip("Spin", (bar, "rotation", [0, 1], [(0, 0, 0, 1), (0, math.sqrt(0.5), 0, math.sqrt(0.5))]))
    gltf.clip("Open", (door, "translation", [0, 1], [(20, 0, 0), (20, 3, 0)]))
    gltf.clip("Close", (door, "translation", [0, 1], [(20, 3, 0), (20, 0, 0)]))
    gltf.clip("Run", (belt, "translation", [0, 1], [(30, 0, 0), (30, 0, 0.5)]))
    gltf.clip("Hoist", (pole, "translation", [0, 1], [(0, 0, 0), (6, 0, 0)]))
    return gltf.binary()


class LevelClips(Scripted):
    def setUp(self):
        super().setUp()
        self.write("a.glb", lift_level())

    def test_all_play_at_once_and_carry_their_riders(self):
        self.play("""local stage = root:add_child(level.load "a.glb")
          local rider, turner, traveller = spawn { position = vec3(1, 0, 0) }, spawn { position = vec3(11, 0, 0) }, spawn { position = vec3(30, 0, -1) }
          assert(stage:find_child("Deck"):is_a(physics.AnimatableBody3D) and not stage:find_child("Floor"):is_a(physics.AnimatableBody3D))
          assert(stage.animation_player:is_playing "Open" and not stage.animation_player:is_playing "Close")
          lope.wait(2) local offset = rider.position - stage:find_child("Lift").position
          for _ = 1, 239 do lope.wait(1) near(rider.position - stage:find_child("Lift").position, offset, 0.005) end
          near(turner.position, vec3(11, 0, 0), 0.06) near(traveller.position.z, 1, 0.03)""")

    def test_a_script_plays_them(self):
        self.play("""local stage = root:add_child(level.load("a.glb", { autoplay = false }))
          local player, door, ends = stage.animation_player, stage:find_child "Door", {}
          player.animation_finished:connect(function(name) ends[#ends + 1] = name .. lope.tick() end)
          lope.wait(10) assert(not player:is_playing()) near(door.position.y, 0)
          player:play "Open" lope.wait(30) near(door.position.y, 1.5)
          player:play("Open", { speed = -2 }) lope.wait(30) near(door.position.y, 0)
          player:play "Open" player:play "Close" assert(not player:is_playing "Open") lope.wait(70)
          assert(table.concat(ends, " ") == "Open54 Close129", table.concat(ends, " "))
          player:seek("Open", 0.25) near(door.position.y, 0.75) door:queue_free() player:play "Open" lope.wait(5)
          fails("did you mean 'Open'", player.play, player, "open") level.load("a.glb", { autoply = false })""",
                  warnings="did you mean 'autoplay'")

    def test_a_skin_is_drawn_bent(self):
        self.script('root:add_child(level.load "a.glb") root:add_child(camera.Camera3D { position = vec3(3, 50, 8) })')
        self.lope("run", ".", "--headless", "--ticks", 30, "--screenshot", "a.png")
        picture = Picture(self.folder / "a.png")
        is_red = [picture[x, picture.height / 2][0] > 2 * picture[x, picture.height / 2][2] for x in (picture.width / 2, picture.width / 2 - 190)]
        self.assertEqual(is_red, [True, False])

    def test_one_under_a_body_blocks_neither_that_nor_its_camera(self):
        self.play("""ground() local player = spawn {}
          player:add_child(level.load "a.glb") player:add_child(level.box { size = vec3(3, 6, 0.2), position = vec3(0, 0, 2) })
          lope.wait(100) near(player.position, vec3.ZERO, 0.01) near(player.rig.arm:get_length(), player.rig.arm.spring_length)""")

    def test_it_rewinds(self):
        self.script('root:add_child(level.load "a.glb") root:add_child(require "lope.player" { name = "Player" })')
        self.write("a.replay", "lope-replay 1\ngame .\n60 tap jump\n120 expect math.abs(Player.position.y - 4) < 0.01\n")
        self.lope("test", ".", "--rewind")
