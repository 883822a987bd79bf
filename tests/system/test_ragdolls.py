"""Ragdolls, judged by their bones, which is what is drawn."""
import json

from common import needs_shared
from test_characters import HARE, REAL, Scripted

# `check` is given each tick. A knee or an elbow is judged in the frame that its upper bone has at rest.
JUDGE = """local function stairs()
  ground() root:add_child(level.stairs { count = 12, width = 30 })
  root:add_child(level.box { size = vec3(30, 2.4, 4), position = vec3(0, 1.2, -5.6) })
end
local function human(path, position)
  local model = animation.Model3D { path = path, position = position }
  local low, high = model:get_bounds()
  model.scale = vec3(1.8 / (high.y - low.y))
  return root:add_child(model)
end
local function judge(model)
  local bones, rest, limbs = model:get_humanoid_bones(), animation.Model3D { path = model.path }, {}
  for _, side in ipairs { "left_", "right_" } do for _, roles in ipairs { { "upper_leg", "lower_leg", "foot", -1 }, { "upper_arm", "lower_arm", "hand", 1 } } do
    local a, b, c = bones[side .. roles[1]], bones[side .. roles[2]], bones[side .. roles[3]]
    local along = b and (rest:get_bone_position(b) - rest:get_bone_position(a)):normalized()
    if b and c then limbs[#limbs + 1] = { a, b, c, way = rest:get_bone_quaternion(a):inverse() * (vec3.BACK * roles[4]):slide(along):normalized(),
      length = model:get_bone_position(a):distance_to(model:get_bone_position(b)) } end
  end end
  local function bend(limb)
    local a, b, c = model:get_bone_position(limb[1]), model:get_bone_position(limb[2]), model:get_bone_position(limb[3])
    return (c - b):normalized():dot((model:get_bone_quaternion(limb[1]) * limb.way):slide((b - a):normalized()):normalized()), a:distance_to(b)
  end
  for _, limb in ipairs(limbs) do limb.least = math.min(bend(limb), 0) - 0.1 end
  return function(label)
    local parts = {}
    for _, body in pairs(model.ragdoll.bodies) do parts[#parts + 1] = body end
    for _, limb in ipairs(limbs) do
      local bent, length = bend(limb)
      assert(bent > limb.least, ("%s: %s bends back by %.2f"):format(label, limb[2], bent))
      assert(math.abs(length - limb.length) < 0.02, label .. ": " .. limb[1] .. " stretches")
    end
    for role, joint in pairs(model.ragdoll.joints) do
      assert(joint:get_separation() < 0.02, ("%s: %s comes apart by %.3f"):format(label, role, joint:get_separation()))
      local at = model:get_bone_position(bones[role] or bones.hips)
      local floor = physics.raycast(at:with_y(9), at:with_y(-1), { exclude = parts })
      assert(at.y > floor.position.y, label .. ": " .. role .. " is in the floor")
    end
  end
end
""".replace("\n", " ")


class Ragdolls(Scripted):
    def tumble(self, paths):
        self.play(JUDGE + """stairs()
          for _, path in ipairs { %s } do for trial = 1, 12 do
            local model = human(path, vec3(0, 2.4, -3.8))
            model:rotate_y(trial)
            for _, clip in ipairs(trial %% 2 == 0 and model:get_animation_list() or {}) do
              if clip:lower():find "^walk" then model:play(clip, { loop = true }) end
            end
            lope.wait(3 + trial)
            local check, ragdoll, ticks = judge(model), model:start_ragdoll(), 0
            for _, body in pairs(ragdoll.bodies) do body.linear_velocity = vec3(0, 1, 1.5 + trial / 3) end
            repeat
              lope.wait(1) ticks = ticks + 1
              check(("%%s, trial %%d, tick %%d"):format(path, trial, ticks))
              assert(ticks < 300, path .. " is awake in trial " .. trial)
            until ragdoll:is_sleeping()
            model:queue_free()
          end end""" % ", ".join(map(json.dumps, paths)))

    def test_the_hare_tumbles_down_stairs_whole_and_sleeps(self):
        self.tumble([HARE])

    @needs_shared
    def test_so_do_real_models(self):
        self.bring_real_models()
        self.tumble(REAL)

    def test_it_keeps_the_pose_and_the_speed_that_it_had(self):
        self.play("""ground() local player, model = spawn {}
          player.way = vec3.RIGHT lope.wait(50)
          local before = {}
          for _, bone in ipairs(model:get_bone_names()) do before[bone] = model:get_bone_position(bone) end
          local ragdoll, momentum = model:start_ragdoll(), vec3.ZERO
          for bone, position in pairs(before) do near(model:get_bone_position(bone), position) end
          for _, body in pairs(ragdoll.bodies) do momentum = momentum + body.linear_velocity * body.mass end
          near(momentum / player.mass, vec3(6, 0, 0), 0.8)
          lope.wait(240)
          assert(ragdoll:is_sleeping() and model:get_bone_position("head").y < 0.4)
          near(player.position, ragdoll.bodies.hips.position:with_y(0), 0.05)""")

    def test_it_gets_up_where_it_lies_with_no_pop(self):
        self.play(JUDGE + """ground() local player, own = spawn {} local loose = human(own.path, vec3(9, 0, 0))
          for _, model in ipairs { own, loose } do
            lope.wait(20)
            local standing = model:get_bone_position("head").y
            model:start_ragdoll():apply_impulse(vec3(0, 150, 400))
            lope.wait(200)
            local head, hips = model:get_bone_position("head"), model:get_bone_position("hips")
            model:stop_ragdoll()
            for _ = 1, 60 do
              near(model:get_bone_position("head"), head, 0.12)
              head = model:get_bone_position("head")
              lope.wait(1)
            end
            near(head, hips:with_y(standing), 0.1) assert(hips.z > 2 and not model.ragdoll and not model:find_child("Ragdoll"))
          end
          player.way = vec3.LEFT lope.wait(30) assert(player.position.x < -2)""")

    def test_motors_make_a_stagger_and_follow_the_clips(self):
        self.play("""ground() local player, model = spawn {} lope.wait(30)
          local standing, furthest = model:get_bone_position("head"), 0
          local ragdoll = model:start_ragdoll { strength = 1 }
          lope.wait(30) near(model:get_bone_position("head"), standing, 0.06)
          ragdoll:apply_impulse(vec3(0, 0, 120))
          for _ = 1, 120 do lope.wait(1) furthest = math.max(furthest, model:get_bone_position("head"):distance_to(standing)) end
          assert(furthest > 0.1 and furthest < 0.6, furthest) near(model:get_bone_position("head"), standing, 0.06)
          player.way = vec3.RIGHT lope.wait(60)
          local least, most = 1, -1
          for _ = 1, 60 do
            lope.wait(1) near(model:get_bone_position("head") - player.position, standing, 0.4)
            local ahead = model:get_bone_position("foot.L").x - model:get_bone_position("foot.R").x
            least, most = math.min(least, ahead), math.max(most, ahead)
          end
          assert(least < -0.25 and most > 0.25, least .. " " .. most)""")

    def test_a_model_outside_the_tree_is_refused(self):
        self.play("""fails("add a model to the tree", function() animation.Model3D { path = "%s" }:start_ragdoll() end)""" % HARE)
