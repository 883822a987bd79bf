"""What a game no longer needs is freed: a run ten times as long takes no more memory."""
import os
import unittest
import wave

from common import LOPE, SANITIZED, Case, make_png

CHUNKS = """local indices, last = {}
for z = 0, 15 do for x = 0, 15 do local a = z * 17 + x + 1
  for _, k in ipairs { a, a + 17, a + 1, a + 1, a + 17, a + 18 } do indices[#indices + 1] = k end end end
lope.every(1, function()
  local points = {}
  for z = 0, 16 do for x = 0, 16 do points[#points + 1] = vec3(x, math.random(), z) end end
  if last then last:queue_free() end
  last = root:add_child(physics.StaticBody3D { shape = physics.triangles(points, indices), color = "#585" })
end)"""

DEBRIS = """lope.every(1, function()
  local points = {}
  for i = 1, 8 do points[i] = vec3(math.random(), math.random(), math.random()) end
  local body = root:add_child(physics.RigidBody3D { shape = physics.convex(points), position = vec3(lope.tick() % 5 * 3, 0, 0) })
  lope.after(3, function() body:queue_free() end)
end)"""


def grid_obj(side, height):
    return "".join(f"v {x} {height} {z}\n" for x in range(side) for z in range(side)) + "".join(
        f"f {at} {at + 1} {at + side + 1} {at + side}\n" for at in range(1, side * (side - 1)) if at % side)


@unittest.skipIf(SANITIZED, "ASan holds on to freed memory")
class Memory(Case):
    def peak_megabytes(self, *args):
        """By way of GNU time, as a child of this process would start with its memory."""
        run = self.lope("-f", "%M", LOPE, "run", ".", "--headless", *args, program="/usr/bin/time")
        return int(run.stderr.split()[-1]) / 1024

    def assert_flat(self, ticks, *args, slack=4):
        short, long = (self.peak_megabytes("--ticks", count, *args) for count in (ticks // 10, ticks))
        self.assertLess(long, short + slack)

    def copies(self, pattern, content, count):
        first = self.write(pattern.format(0), content) if content else self.folder / pattern.format(0)
        for number in range(1, count + 1):
            os.link(first, self.folder / pattern.format(number))

    def test_an_endless_runner(self):
        self.script(CHUNKS)
        self.assert_flat(12_000)

    def test_debris(self):
        self.script(DEBRIS)
        self.assert_flat(100_000)

    def test_levels_and_their_navmeshes(self):
        self.copies("{}.obj", grid_obj(100, 0), 300)
        self.script("""while true do
            local name = (lope.tick() + 1) .. ".obj"
            local part = root:add_child(level.load(name))
            part:add_child(require("lope.nav").NavigationRegion3D { navigation_mesh = require("lope.nav").NavigationMesh3D.load(name) })
            lope.wait(1)
            part:queue_free()
          end""")
        self.assert_flat(290, slack=20)

    def test_sounds(self):
        with wave.open(str(self.folder / "0.wav"), "wb") as file:
            file.setparams((1, 2, 48000, 0, "NONE", ""))
            file.writeframes(bytes(2 << 20))
        self.copies("{}.wav", None, 400)
        self.script('lope.every(1, function() require("lope.audio").play(lope.tick() .. ".wav") end)')
        self.assert_flat(400)

    def test_a_cycle_of_sounds_keeps_only_its_share(self):
        self.write("0.wav", b"RIFF....WAVE" + bytes(4 << 20))
        self.copies("{}.wav", None, 100)
        self.script('lope.every(1, function() require("lope.audio").play(lope.tick() % 100 .. ".wav") end)')
        self.assertLess(self.peak_megabytes("--ticks", 500), 20 + 32 + 128)

    def test_pictures_on_the_gpu(self):
        """Mesa's software driver keeps them in the process's own memory."""
        self.copies("{}.png", make_png([[(255, 0, 0)] * 1024] * 1024), 200)
        self.script('root:add_child(lope.Node { _draw = function(_, canvas) canvas:image(lope.tick() .. ".png", 0, 0, 9, 9) end })')
        self.assert_flat(200, "--capture", "a.gif", slack=100)

    def test_memory_freed_at_one_size_is_used_at_another(self):
        self.script("""for round = 1, 12 do
            local size = math.floor(300 * 1.25 ^ round)
            DATA = {}
            for i = 1, 50 * 2 ^ 20 // size do DATA[i] = ("x"):rep(size) end
            DATA = nil
            lope.wait(1)
          end""")
        self.assertLess(self.peak_megabytes("--ticks", 12), 200)

    def test_a_mod_that_fails_in_a_game_too_large_for_keyframes_is_switched_off(self):
        self.script("""DATA = {} for i = 1, 110 do DATA[i] = ("x"):rep(1000000) end
            print("started")
            lope.every(50, function() print(lope.tick()) end)""")
        self.write("mods/late/mod.json", '{"id": "late"}')
        self.write("mods/late/main.lua", 'require("lope").after(70, function() error("boom") end)')
        run = self.lope("run", ".", "--headless", "--ticks", 100)
        self.assert_has(run.stderr, "the mod 'late' is switched off", "boom")
        self.assertEqual(run.stdout.split(), ["started", "50", "100"])
        self.assertLess(self.peak_megabytes("--ticks", 100), 110 + 96)
