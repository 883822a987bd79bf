"""Models whose poses have closed forms, and real ones against another player's poses."""
import copy
import math
import os
import subprocess
import sys

from common import LOPE, SHARED, Case, Picture, needs_shared
from gltf_builder import Gltf

START = """local animation, quat = require "lope.animation", lope.quat
local function model() return root:add_child(animation.Model3D { path = "a.glb" }) end
local hero = model()
local function near(a, b, margin)
  local gap = type(a) == "number" and math.abs(a - b) or a:distance_to(b)
  if not (gap <= (margin or 1e-3)) then error(("%s is not %s"):format(a, b), 2) end
end
local function fails(words, ...) local _, why = pcall(...) assert(tostring(why):find(words, 1, true), why) end
local function at(bone) return hero:get_bone_position(bone) end
""".replace("\n", " ")


def humanoid(names, size=1, droop=0, facing=0):
    """Hips and limbs, in a unit of 1 / `size`. Arms hang by `droop` at rest. Wave raises the left one, and steps."""
    gltf, limbs = Gltf(), {}
    for side, sign in (("L", 1), ("R", -1)):
        for kind, parts, step, start in (("arm", names[1:4], (0.3 * sign * math.cos(droop), -0.3 * math.sin(droop), 0), (0.2 * sign, 0.5, 0)),
                                         ("leg", names[4:], (0, -0.5, 0), (0.1 * sign, 0, 0))):
            below = []
            for place, part in reversed(list(enumerate(parts))):
                name = part.format(side=side, word="Left" if sign > 0 else "Right")
                below = [gltf.node(name, top=False, children=below, translation=[size * n for n in (step if place else start)])]
            limbs[side + kind] = below[0]
    hips = gltf.node(names[0], top=False, children=list(limbs.values()), translation=[0, size, 0])
    gltf.node("Armature", children=[hips], rotation=turn("y", facing), scale=[1 / size if size > 9 else 1] * 3)
    gltf.clip("Wave", (limbs["Larm"], "rotation", [0, 1], [turn("z", 0), turn("z", 1)]), (hips, "translation", [0, 1], [(0, size, 0), (0, size, size)]))
    return gltf.binary()


BLENDER = "hips upper_arm.{side} forearm.{side} hand.{side} thigh.{side} shin.{side} foot.{side}".split()
MIXAMO = ["mixamorig:" + name for name in "Hips {word}Arm {word}ForeArm {word}Hand {word}UpLeg {word}Leg {word}Foot".split()]


def turn(axis, angle):
    return (*(math.sin(angle / 2) * (axis == name) for name in "xyz"), math.cos(angle / 2))


def figure():
    """root, with a leg, and an arm whose hand is a metre along X. Its Sail is skinned, and its Face morphs."""
    gltf = Gltf()
    hand = gltf.node("hand", top=False, translation=[1, 0, 0])
    arm, leg = gltf.node("arm", top=False, children=[hand]), gltf.node("leg", top=False)
    base = gltf.node("root", children=[arm, leg])
    square = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
    spare = [gltf.node("", top=False) for _ in range(300)]
    gltf.json["nodes"][leg]["children"] = spare
    weights = {"JOINTS_0": gltf.accessor([(0, 1, 2, 3)] * 4, "H"), "JOINTS_1": gltf.accessor([(4, 5, 6, 300)] * 4, "H"),
               "WEIGHTS_0": gltf.accessor([(0.1,) * 4] * 4), "WEIGHTS_1": gltf.accessor([(0.05, 0.025, 0.025, 0.5)] * 4)}
    gltf.node("Sail", mesh=gltf.mesh(gltf.accessor(square), attributes=weights), skin=gltf.add("skins", joints=[*spare, arm]), translation=[50, 0, 0])
    face = gltf.node("arm", mesh=gltf.mesh(gltf.accessor(square), targets=[{"POSITION": gltf.accessor([(0, -4, 0)] * 4)}]))
    gltf.json["meshes"][-1].update(weights=[0.5], extras={"targetNames": ["drop"]})
    gltf.clip("Swing", (arm, "rotation", [0, 1], [turn("z", 0), turn("z", 3)]))
    gltf.clip("Slow", (leg, "translation", [0, 2], [(0, 0, 0), (0, 0, 8)]), (arm, "translation", [0], [(0, 1, 0)]))
    gltf.clip("Quick_Loop", (leg, "translation", [0, 0.5], [(0, 0, 0), (4, 0, 0)]), (arm, "translation", [0], [(0, 3, 0)]))
    gltf.clip("Step", (leg, "translation", [0.25, 0.5, 1], [(1, 0, 0), (2, 0, 0), (3, 0, 0)], "STEP"))
    gltf.clip("Cubic", (leg, "translation", [0, 2], [(0, 0, 0)] * 3 + [(12, 0, 0), (8, 0, 0), (0, 0, 0)], "CUBICSPLINE"))
    arc = [step * math.pi / 60 for step in range(31)]
    times = [step / 40 for step in range(31)]
    gltf.clip("Arc", (base, "translation", times, [(2 - 2 * math.cos(a), 0, 2 * math.sin(a)) for a in arc]), (base, "rotation", times, [turn("y", a) for a in arc]))
    gltf.clip("Walk", (base, "translation", [0, 0.7], [(0, 0, 0), (0, 0, 1.4)]))
    gltf.clip("Lift", (arm, "translation", [0, 1], [(0, 0, 0), (-200, 0, 0)]), (face, "weights", [0, 1], [(0,), (1,)]))
    return gltf


class Animation(Case):
    def setUp(self):
        super().setUp()
        self.write("a.glb", figure().binary())

    def play(self, source, *args):
        self.script(START + source + ' print "done" lope.quit()')
        run = self.lope("run", ".", "--headless", "--ticks", 3000, *args)
        self.assertEqual((run.stdout, run.stderr), ("done\n", ""))

    def test_each_kind_of_key_follows_its_formula(self):
        self.play("""for i = 0, 100 do local t = i / 100
            hero:play "Swing" hero:seek(t) near(at "hand", vec3(math.cos(3 * t), math.sin(3 * t), 0))
            near(hero:get_bone_quaternion("hand") * vec3.RIGHT, at "hand") near(at "leg", vec3.ZERO)
            hero:play "Step" hero:seek(t) near(at("leg").x, t < 0.5 and 1 or t < 1 and 2 or 3, 0)
            hero:play "Cubic" hero:seek(2 * t) near(at("leg").x, (2 * t) ^ 3)
            hero:play "Lift" hero:seek(t) near(hero:get_blend_shape_value "drop", t)
          end
          hero:stop() hero.position, hero.scale = vec3(0, 5, 0), vec3(2)
          near(at "hand", vec3(2, 5, 0)) near(hero:get_blend_shape_value "drop", 0.5)""")

    def test_names(self):
        self.play("""assert(hero:get_bone_parent "hand" == "arm" and hero:has_bone "node_4" and hero:has_bone "node_305")
          assert(#hero:get_bone_names() == 306 and table.concat(hero:get_part_names(), " ") == "Sail arm")
          assert(hero:get_animation_list()[2] == "Slow" and hero:get_animation_length "Walk" == 0.7)
          fails("did you mean 'Swing'", hero.play, hero, "swing") fails("did you mean 'hand'", at, "hnad")
          fails("did you mean 'Sail'", hero.set_part_visible, hero, "sail", false) fails("'loop'", hero.play, hero, "Slow", { lop = true })
          fails("at least one", hero.set_layer, hero, 2, { mask = {} })""")

    def test_time_runs_either_way_and_stops_in_a_pause_or_freeze(self):
        self.play("""local ends = {} hero.animation_finished:connect(function(name) ends[#ends + 1] = name .. lope.tick() end)
          hero:play "Walk" lope.wait(50) near(at("root").z, 1.4)
          hero:play("Walk", { speed = -2 }) lope.wait(6) near(at("root").z, 1) lope.wait(30)
          assert(table.concat(ends, " ") == "Walk42 Walk71" and not hero:is_playing(), table.concat(ends, " "))
          hero:play "Quick_Loop" lope.wait(45) near(at("leg").x, 2)
          lope.freeze(9, hero) lope.wait(9) near(at("leg").x, 2)
          hero.process_mode = "disabled" lope.wait(9) near(at("leg").x, 2)
          hero.speed_scale = -1 hero:play "Walk" near(at("root").z, 1.4)""")

    def test_a_blend_keeps_its_clips_in_step(self):
        self.play("""hero:blend { Slow = 1, Quick_Loop = 3 } near(at("arm").y, 2.5)
          for tick = 1, 120 do
            local space = animation.BlendSpace { Slow = 0, Quick_Loop = 2 }
            local share = tick / 121
            hero:blend(space:get_weights(2 * share)) near(at("arm").y, 1 + 2 * share)
            near(at("leg").x / 4 / share, at("leg").z / 8 / (1 - share))
            lope.wait(1)
          end
          local plane = animation.BlendSpace { A = lope.vec2(0), B = lope.vec2(1, 0), C = lope.vec2(0, 1), D = lope.vec2(-1, 0) }
          assert(plane:get_weights(lope.vec2(0, 1)).C == 1 and plane:get_weights(lope.vec2(9, 0)).B == 1)
          near(plane:get_weights(lope.vec2(0.25, 0)).B, 0.25)""")

    def test_a_fade_may_be_interrupted_on_any_tick(self):
        self.play("""hero:play "Slow" hero:play("Quick_Loop", { blend = 0.5 }) lope.wait(15) near(at("arm").y, 2) lope.wait(15) near(at("arm").y, 3)
          for _ = 1, 900 do
            local before, options, pick = at("arm").y, { blend = 0.25, loop = true }, math.random(7)
            if pick < 4 then hero:play(({ "Slow", "Quick_Loop", "Step" })[pick], options) end
            if pick == 4 then hero:blend({ Slow = math.random() + 0.01, Quick_Loop = math.random() }, options) end
            near(at("arm").y, before, 0.03) lope.wait(1) near(at("arm").y, before, 2 * 3 / 15)
          end""")

    def test_layers(self):
        self.play("""hero:play "Slow" hero:seek(1) hero:set_layer(2, { mask = "arm", weight = 0.5 })
          hero:play("Quick_Loop", { layer = 2 }) hero:seek(0.25, 2) near(at "arm", vec3(0, 2, 0)) near(at "leg", vec3(0, 0, 4))
          hero:set_layer(2, { mask = false, additive = true, weight = 1 }) near(at "arm", vec3(0, 1, 0)) near(at "leg", vec3(2, 0, 4))
          hero:set_layer(2, { additive = "Slow" }) near(at "arm", vec3(0, 3, 0))
          hero:stop { layer = 2 } hero:set_layer(3, { additive = true })
          hero:play "Swing" hero:seek(0.25) hero:play("Swing", { layer = 3 }) hero:seek(0.5, 3)
          near(at "hand", vec3(math.cos(2.25), math.sin(2.25), 0))""")

    def test_a_marker_fires_once_a_loop_at_any_speed_and_tick_rate(self):
        for rate in (7, 60, 240):
            self.write("game.json", '{"tick_rate": %d}' % rate)
            self.play("""for _, speed in ipairs { 0.5, 1, 3.5, 50, -0.5, -1, -50 } do
                local own, heard = model(), {}
                for name, time in pairs { a = 0, b = 0.2, c = 0.5 } do own:add_marker("Quick_Loop", name, time) end
                own.marker_reached:connect(function(name) heard[#heard + 1] = name end)
                own:play("Quick_Loop", { speed = speed }) lope.wait(%d) own:queue_free()
                local loop = speed > 0 and "abc" or "cba"
                assert(table.concat(heard) == loop:rep(math.abs(2 * speed)) .. loop:sub(1, 1), speed .. table.concat(heard))
              end""" % rate)

    def test_root_motion_loses_nothing(self):
        self.play("""hero.root_motion_bone = "root"
          local function follow(ticks) for _ = 1, ticks do
            lope.wait(1) hero:translate_object_local(hero:get_root_motion_position())
            hero.quaternion = hero.quaternion * hero:get_root_motion_rotation()
            near(at "root", hero.position) near(at "hand", hero:to_global(vec3.RIGHT))
          end end
          hero:play("Arc", { loop = true, speed = 1.25 }) follow(72) near(hero.position, vec3(4, 0, 0)) near(hero.basis.z, vec3.FORWARD)
          hero:play("Arc", { loop = true, speed = -45 }) follow(2) near(hero.position, vec3.ZERO) near(hero.basis.z, vec3.BACK)
          hero:play("Walk", { loop = true }) follow(100) hero:blend({ Walk = 1 }, { blend = 0.4 }) follow(200)
          near(hero.position, vec3(0, 0, 10), 0.01)""")

    def test_an_area_on_a_bone_follows_on_the_same_tick(self):
        self.play("""local area = physics.Area3D { shape = physics.sphere(0.1) }
          hero:add_child(animation.BoneAttachment3D { bone_name = "hand", area }) near(area.global_position, vec3.RIGHT)
          root:add_child(physics.RigidBody3D { shape = physics.sphere(0.05), position = vec3.UP, gravity_scale = 0 })
          local met area.body_entered:connect(function() met = lope.tick() end)
          hero:play("Swing", { speed = 4 })
          for _ = 1, 12 do lope.wait(1) near(area.global_position, at "hand") end
          assert(met == 8, met) hero:seek(0) near(area.global_position, vec3.RIGHT)""")
        self.script(START + 'hero:add_child(animation.BoneAttachment3D { bone_name = "Hand" })')
        self.assertIn("did you mean 'hand'", self.lope("run", ".", "--headless", "--ticks", 1, status=1).stderr)
        self.write("b.glb", humanoid(MIXAMO))
        self.script(START + 'hero:add_child(animation.BoneAttachment3D { name = "Sword", bone_name = "hand" }) lope.wait(2) hero.path = "b.glb"')
        self.assert_has(self.lope("run", ".", "--headless", "--ticks", 3, status=1).stderr, "'Sword'", "b.glb has no such bone")

    def test_ik_reaches_what_it_can_and_keeps_the_lengths(self):
        self.write("a.glb", humanoid(MIXAMO, 100, facing=1))
        self.play("""local bones = hero:get_humanoid_bones()
          local hip, knee, foot = bones.left_upper_leg, bones.left_lower_leg, bones.left_foot
          hero.position, hero.rotation = vec3(5, 1, 0), vec3(0.3, 2, 1) hero:set_bone_offset(bones.hips, vec3(0, -0.25, 0))
          near(at(bones.hips), hero:to_global(vec3.UP) - vec3(0, 0.25, 0))
          local level = hero:get_bone_quaternion(foot)
          local function anywhere() return vec3(math.random(), math.random(), math.random()) * 2 - vec3(1) end
          for _ = 1, 300 do
            local way, pole = anywhere(), anywhere()
            hero:set_ik(foot, at(hip) + way, { pole = pole })
            near(at(foot), at(hip) + way:limit_length(1)) near(at(knee):distance_to(at(hip)), 0.5) near(at(knee):distance_to(at(foot)), 0.5)
            near(hero:get_bone_quaternion(foot) * vec3.UP, level * vec3.UP)
            assert((at(knee) - at(hip)):slide(way:normalized()):dot(pole) > -1e-3)
          end
          hero:set_ik(foot, nil) near(at(foot):distance_to(at(hip)), 1)
          local hand = bones.left_hand
          local ahead, rest = hero.basis.z, hero:get_bone_quaternion(hand)
          local function facing() return hero:get_bone_quaternion(hand) * (rest:inverse() * ahead) end
          hero:set_look_at(hand, at(hand) + hero.basis.x + ahead) near(facing(), (hero.basis.x + ahead):normalized())
          hero:set_look_at(hand, at(hand) + hero.basis.x, { max_angle = 0.6, weight = 0.5 }) near(facing():angle_to(ahead), 0.3)
          fails("needs two bones", hero.set_ik, hero, bones.hips, vec3.ZERO)""")

    def test_clips_go_between_other_names_units_sizes_and_rest_poses(self):
        self.write("source.glb", humanoid(BLENDER))
        for size, metres, droop, facing in ((100, 1, 0, 0), (2, 2, 0.8, math.pi)):
            self.write("a.glb", humanoid(MIXAMO, size, droop, facing))
            self.play("""local metres, facing = %r, quat.from_axis_angle(vec3.UP, %r)
              hero:add_animations("source.glb", { prefix = "b/" }) hero:play "b/Wave" lope.wait(30)
              near(at "mixamorig:LeftHand", facing * vec3(0.2 + 0.6 * math.cos(0.5), 1.5 + 0.6 * math.sin(0.5), 0.5) * metres)
              near(at "mixamorig:RightHand", facing * vec3(-0.8, 1.5, 0.5) * metres) near(at("mixamorig:LeftFoot").y, 0)
              lope.wait(200) hero:seek(0) near(at("mixamorig:Hips").z, 0)""" % (metres, facing))
        self.write("a.glb", figure().binary())
        self.play("""hero:play "Slow" hero:set_layer(2, { additive = "Walk" }) hero:play("Step", { layer = 2 })
          hero:add_animations("a.glb", { prefix = "own " }) near(at "arm", vec3.UP) near(at("leg").x, 1)
          hero:stop { layer = 2 } hero:play "own Cubic" hero:seek(1) near(at("leg").x, 1)
          fails("pair their bones", hero.add_animations, hero, "source.glb")
          hero:add_animations("source.glb", { bones = { arm = "upper_arm.L" } }) hero:play "Wave" hero:seek(1)
          near(at "hand", vec3(math.cos(1), math.sin(1), 0))""")

    def test_it_rewinds_and_is_in_the_hash(self):
        self.script(START + """hero.name, hero.root_motion_bone = "Hero", "root" hero:add_marker("Arc", "m", 0.3)
          hero:add_child(animation.BoneAttachment3D { name = "Tip", bone_name = "hand" })
          hero.marker_reached:connect(function() hero.count = (hero.count or 0) + 1 end)
          hero:play("Arc", { loop = true, speed = tonumber(lope.args[1]) or 1 })
          lope.every(1, function() if input.is_action_just_pressed "jump" then hero:play("Swing", { blend = 0.2 }) end end)""")
        self.write("a.replay", "lope-replay 1\ngame .\n70 tap jump\n100 expect Hero.count == 2 and Tip.position:distance_to(vec3(0.07, 1, 0)) < 0.01\n")
        self.lope("test", "a.replay", "--rewind")
        self.assertNotEqual(*(self.hash_of(".", "--headless", "--ticks", 3, "--", speed) for speed in (1, 2)))

    def test_the_picture_has_the_skin_and_the_morph_wherever_they_go(self):
        def coloured(source):
            self.script(START + """hero:set_part_color("Sail", "#f00") hero:set_part_color("arm", "#0f0") hero:play("Lift", { speed = 0 })
              local eye = root:add_child(camera.Camera3D { position = vec3(0, 0, 10), fov = 2 * math.atan(0.5) }) """ + source)
            self.lope("run", ".", "--headless", "--ticks", 2, "--screenshot", "a.png")
            picture = Picture(self.folder / "a.png")
            cells = {(x, y): picture[640 + 72 * (x + 0.5), 360 - 72 * (y + 0.5)] for x in range(-3, 3) for y in range(-5, 2)}
            return [[cell for cell, pixel in cells.items() if pixel[channel] > 2 * pixel[2] + 20] for channel in (0, 1)]
        self.assertEqual(coloured("hero:seek(0.01) hero:set_blend_shape_value('drop', 0.75)"), [[(-1, 0)], [(0, -3)]])
        self.assertEqual(coloured("hero:seek(1) eye.position = vec3(-98, 0, 10)"), [[(-2, 0)], []])
        self.assertEqual(coloured("hero:seek(1) hero:set_part_visible('Sail', false)"), [[], [(0, -4)]])

    def test_a_level_has_its_default_weights_and_never_blocks_its_own_body(self):
        self.play("""local body = root:add_child(require "lope.player" { position = vec3(0.5, -2, 0.1), gravity = 0, level.load "a.glb" })
          body:get_node("a").global_position = vec3.ZERO
          near(physics.raycast(vec3(0.7, -1.5, -5), vec3(0.7, -1.5, 0.05), { exclude = { body } }).position.z, 0)
          local crate = root:add_child(physics.RigidBody3D { shape = physics.box(1), position = vec3(9), gravity_scale = 0, level.box { size = vec3(0.8) } })
          lope.wait(30) near(body.position, vec3(0.5, -2, 0.1)) near(crate.position, vec3(9))""")

    def test_a_broken_rig_names_its_place_and_is_still_a_level(self):
        whole = figure()
        falling, endless = whole.accessor([(1,), (0,)]), whole.accessor([(0,), (math.inf,)])
        for change, words in [(lambda json: json["skins"][0]["joints"].pop(), "nodes[304]: its mesh uses joint 300, but its skin has 300"),
                              (lambda json: json["skins"][0].update(joints=[999]), "skins[0]: joints[0]: it uses nodes[999]"),
                              (lambda json: json["skins"][0].update(inverseBindMatrices=0), "only 1 inverseBindMatrices"),
                              (lambda json: json["meshes"][0]["primitives"][0]["attributes"].pop("WEIGHTS_1"), "meshes[0]: primitives[0]: each JOINTS"),
                              (lambda json: json["animations"][1]["samplers"][0].update(input=falling), "animations[1]: channels[0]: samplers[0]: input: key 1"),
                              (lambda json: json["animations"][0]["samplers"][0].update(input=endless), "element 1 is not a finite"),
                              (lambda json: json["animations"][0]["samplers"][0].update(output=falling), "need 8 numbers")]:
            with self.subTest(words):
                broken = copy.deepcopy(whole)
                change(broken.json)
                self.write("a.glb", broken.binary())
                self.script('level.load "a.glb" print "loaded" ' + START)
                run = self.lope("run", ".", "--headless", "--ticks", 1, status=(1, 2))
                self.assert_has(run.stdout + run.stderr, "loaded", "a.glb: ", words)
                self.assertIn(words, self.lope("inspect", "a.glb").stdout)

    def test_inspect(self):
        self.assert_has(self.lope("inspect", "a.glb").stdout, "301 joints", "clips: 8", "Walk: 0.7 s", "morph targets drop", "the bone node_305")

    @needs_shared
    def test_the_mannequins_clips_point_the_limbs_of_the_knight_and_the_robot_alike(self):
        for name in ("mannequin.gltf", "AnimationLibrary_Godot_Standard.bin", "knight.glb", "robot.glb"):
            self.write(name, (SHARED / "characters" / name).read_bytes())
        self.play("""local function way(own, from, to)
            local bones = own:get_humanoid_bones()
            return own:get_bone_position(bones[from]):direction_to(own:get_bone_position(bones[to]))
          end
          hero.path = "mannequin.gltf"
          for _, path in ipairs { "knight.glb", "robot.glb" } do
            local other = animation.Model3D { path = path } other:add_animations "mannequin.gltf"
            for _, clip in ipairs { "Jog_Fwd_Loop", "Punch_Cross", "Crouch_Fwd_Loop" } do
              hero:play(clip) other:play(clip) hero:seek(0.3) other:seek(0.3)
              for from, to in pairs { left_upper_arm = "left_lower_arm", right_lower_arm = "right_hand", left_lower_leg = "left_foot" } do
                near(way(other, from, to), way(hero, from, to), 0.02)
              end
            end
          end""")

    @needs_shared
    def test_real_models_have_the_poses_that_three_js_gives(self):
        folder = SHARED / "characters"
        for poses in sorted(folder.glob("*.poses")):
            with self.subTest(poses.stem):
                model = next(folder.glob(poses.stem + ".gl*"))
                run = subprocess.run([sys.executable, folder / "lope_poses.py", "check", model, poses], capture_output=True, text=True,
                                     env={**os.environ, "LOPE": LOPE})
                self.assertRegex(run.stdout, r"^[1-9]\d* passed, 0 failed")
