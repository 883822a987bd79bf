"""Past each limit of docs/limits.md comes a quick, clear refusal, under a cap on memory and processor time."""
import json
import os
import resource
import subprocess
import unittest
import zipfile

from common import LOPE, SANITIZED, Case
from gltf_builder import Gltf


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (3 << 29, 3 << 29))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@unittest.skipIf(SANITIZED, "ASan needs far more address space")
class Limits(Case):
    def capped(self, *args, status):
        run = subprocess.run([LOPE, *args], cwd=self.folder, capture_output=True, text=True, preexec_fn=cap, timeout=120)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stderr

    def play(self, source, status=1):
        self.script(source)
        return self.capped("run", ".", "--headless", "--ticks", "1", "--time-limit", "60000", status=status)

    def test_file_size(self):
        for name, size, args in (("a.glb", 3 << 30, ["inspect"]), ("a.replay", 3 << 30, ["run"]), ("a.lua", 65 << 20, ["run", "--headless"])):
            os.truncate(self.write(name, ""), size)
            self.assertIn("larger than the limit", self.capped(*args, name, status=(1 if name == "a.lua" else 2)))

    def test_zip_expansion(self):
        self.script("", "game/main.lua")
        self.write("game/mods/readme", "")
        with zipfile.ZipFile(self.folder / "game/mods/bomb.zip", "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr("main.lua", ""), file.writestr("mod.json", b" " * (40 << 20)), file.writestr("game.json", b" " * (40 << 20))
        for game in ("game", "game/mods/bomb.zip"):
            self.assertIn("unpacks to 40 MB", self.capped("run", game, "--headless", status=2))

    def test_triangles_and_nodes_of_a_level(self):
        gltf = Gltf()
        gltf.node("a", mesh=gltf.mesh(gltf.add("accessors", componentType=5126, count=2_000_000_000, type="VEC3")))
        self.write("a.glb", gltf.binary())
        self.assertRegex(self.capped("inspect", "a.glb", status=2), "may have|limit|must be")
        self.write("a.obj", "v 0 0 0\n" + "o a\nf 1 1 1\n" * 100_001)
        self.assertIn("100000 objects", self.capped("inspect", "a.obj", status=2))

    def test_nesting(self):
        self.write("a.gltf", json.dumps({"asset": {"version": "2.0"}, "nodes": [{"children": [i + 1]} for i in range(300)] + [{}]}))
        self.assertIn("nested 200 deep", self.capped("inspect", "a.gltf", status=2))
        self.write("b.gltf", "[" * 100_000)
        self.assertIn("nested 1000 deep", self.capped("inspect", "b.gltf", status=2))
        self.assertIn("256", self.play("local at = root while true do at = at:add_child(lope.Node {}) end"))

    def test_nodes_and_bodies(self):
        self.assertIn("250000", self.play("while true do root:add_child(lope.Node {}) end"))
        self.assert_has(self.play("local ball = physics.sphere(0.1) for i = 1, 1e9 do physics.RigidBody3D { shape = ball } "
                                  "if i == 1e5 then warn 'enough' end end"), "enough", "all of their memory")

    def test_voxels(self):
        self.write("a.obj", "v 0 0 0\nv 0 0 9000\nv 9000 0 0\nv 0 5 0\nv 0 5 9000\nv 9000 5 0\nf 1 2 3\nf 4 5 6\n")
        self.assertIn("too many cells", self.capped("bake", "a.obj", "-o", "a.navmesh", status=2))

    def test_lua_memory(self):
        self.assert_has(self.play("local all = {} while true do all[#all + 1] = ('x'):rep(1 << 20) .. #all end"), "main.lua:1:", "memory")

    def test_replay_length(self):
        self.write("a.replay", "lope-replay 1\n" + "1 join\n" * 20_000_001)
        self.assertIn("20000000 lines", self.capped("run", "a.replay", status=2))

    def test_two_million_triangles_load_with_progress(self):
        side = 1001
        self.write("a.obj", "".join(f"v {x} 0 {z}\n" for x in range(side) for z in range(side)) + "".join(
            f"f {at} {at + 1} {at + side + 1} {at + side}\n" for at in range(1, side * (side - 1)) if at % side))
        log = self.play('root:add_child(level.load "a.obj") assert(physics.raycast(vec3(999.5, 1, 999.5), vec3(999.5, -1, 999.5)))', 0)
        shares = [int(line.split()[-1][:-1]) for line in log.splitlines()]
        self.assertEqual((shares[0], shares[-1], shares), (0, 100, sorted(shares)))
        self.assertGreater(len(shares), 4)
