"""Navmeshes from files: lope bake, MeshInfo.json and its Blender add-on, and maps with known paths."""
import json
import math
import subprocess
import sys
import unittest

from common import LOPE, ROOT, SANITIZED, SHARED, Case, Picture, needs_shared

ROOM = "v 0 0 0\nv 0 0 12\nv 20 0 12\nv 20 0 0\nf 1 2 3 4\n"
SQUARE = {"vertices": [[0, 1, 0], [4, 1, 0], [4, 1, 4], [0, 1, 4]], "indices": [0, 1, 2, 0, 2, 3],
          "connections": [0, 1, 1, 2, 2, 3, 3, 0], "faces": [[0, 1, 2], [0, 2, 3]]}

IN_BLENDER = """
import bpy, sys
bpy.ops.preferences.addon_install(filepath=sys.argv[-2])
bpy.ops.preferences.addon_enable(module="lope_mesh_info")
assert bpy.types.LOPE_PT_mesh_info.bl_region_type == "UI"
mesh = bpy.data.meshes.new("Half")
mesh.from_pydata([(0, 0, 0), (4, 0, 0), (4, 5, 0), (3, 5, 0), (3, 1, 0), (0, 1, 0)], [], [range(6)])
floor = bpy.data.objects.new("Hof süd", mesh)
bpy.context.collection.objects.link(floor)
floor.location = (10, 20, 3)
floor.modifiers.new("Mirror", "MIRROR")
bpy.ops.object.select_all(action="DESELECT")
floor.select_set(True)
bpy.context.scene.lope_mesh_info_path = sys.argv[-1]
assert bpy.ops.lope.export_mesh_info() == {"FINISHED"}
bpy.ops.preferences.addon_disable(module="lope_mesh_info")
"""


class Navigation(Case):
    def play(self, source, status=0):
        self.script('local nav, vec2 = require "lope.nav", lope.vec2; local load = nav.NavigationMesh3D.load; ' + source)
        return self.lope("run", ".", "--headless", "--ticks", 1, status=status)

    def numbers(self, source):
        return [float(word) for word in self.play(source).stdout.split()]

    def test_a_link_that_ends_off_the_mesh_is_named_once_and_one_under_a_carve_is_not(self):
        run = self.play("""local mesh = nav.NavigationMesh3D()
          mesh:add_polygon { vec2(0, 0), vec2(20, 0), vec2(20, 20), vec2(0, 20) }
          mesh:add_obstacle { vec2(5, 5), vec2(15, 5), vec2(15, 15), vec2(5, 15) }
          local region = root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh })
          for _, far in ipairs { vec3(10, 0, 10), vec3(20.5, 0, 3), vec3(22, 0, 3) } do
            root:add_child(nav.NavigationLink3D { start_position = vec3(1, 0, 1), end_position = far })
          end
          for x = 0, 3 do
            region.position = vec3(-x, 0, 0)
            nav.NavigationServer3D.find_path(vec3(1, 0, 1), vec3(2, 0, 2))
          end""")
        self.assertEqual(run.stderr.count("warning"), 1, run.stderr)
        self.assert_has(run.stderr, "a link ends at (22, 0, 3), over 1 m from the mesh", "connection_radius")

    def test_a_baked_file_is_the_mesh_that_a_script_bakes(self):
        self.write("room.obj", ROOM)
        run = self.lope("bake", "room.obj", "-o", "room.navmesh", "--png", "room.png", "--agent-radius", 1.2)
        self.assert_has(run.stdout, "room.navmesh: ", "1 island")
        loaded, baked, x = self.numbers("""local mesh = load("room.navmesh")
            print(mesh:get_area(), nav.NavigationMesh3D():bake(level.load("room.obj"), { agent_radius = 1.2 }):get_area(),
                  mesh:get_closest_point(vec3(0, 0, 6)).x)""")
        self.assertEqual(loaded, baked)
        self.assertTrue(1.2 <= x <= 1.51, x)
        picture = Picture(self.folder / "room.png")
        self.assertGreater(picture.width, 1.5 * picture.height)
        self.assertNotEqual(picture[picture.width / 3, picture.height / 2], picture[2, 2])

    def test_wrong_bakes(self):
        self.write("room.obj", ROOM)
        (self.folder / "link").symlink_to("room.obj")
        for args, words in [((), "needs a level and a file"), (("-o", "room.obj"), "room.obj: lope will not write over"),
                            (("-o", "link"), "link: lope will not write over"), (("-o", "a", "--png", "a"), "two different files"),
                            (("-o", "x", "--cell-size", 0), "--cell-size needs a number from 0.005"),
                            (("-o", "x", "--agent-radius", 30), "nothing is wide, high and flat enough"),
                            (("-o", "no/such/x"), "no/such/x")]:
            self.assertIn(words, self.lope("bake", "room.obj", *args, status=2).stderr)
        (self.folder / "link").unlink()
        self.assertEqual([path.name for path in self.folder.iterdir()], ["room.obj"])

    def test_a_damaged_or_newer_baked_file_is_refused(self):
        whole = (ROOT / "tests/formats/v1/navigation/steps.navmesh").read_bytes()
        flipped = [whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1:] for at in range(12, len(whole), 97)]
        for data in [whole[:7], whole[:30], whole[:-1], whole + b"x", whole.replace(b"\n", b"\r\n"), *flipped]:
            self.write("a.navmesh", data)
            self.assertIn("a.navmesh: this navmesh is damaged", self.play('load("a.navmesh")', status=2).stderr)
        self.write("a.navmesh", whole[:8] + b"\2" + whole[9:])
        self.assertIn("format 2, and this lope reads up to 1; update lope", self.play('load("a.navmesh")', status=2).stderr)

    def test_a_level_with_the_navmesh_suffix(self):
        self.write("room.obj", "o Floor\n" + ROOM + "o Walk-navmesh\nv 1 0 1\nv 1 0 3\nv 4 0 3\nv 4 0 1\nf 5 6 7 8\n")
        self.assertEqual(self.numbers("""local room = level.load("room.obj")
            room.position = vec3(0, 7, 0)
            root:add_child(room)
            print(load("room.obj"):get_area(), load("room.obj", "Floor"):get_area(), nav.NavigationServer3D.get_area(),
                  nav.NavigationServer3D.get_closest_point(vec3.ZERO).y)"""), [6, 240, 6, 7])

    def test_mesh_info_as_people_save_it(self):
        text = json.dumps({"A": SQUARE, "B": {"vertices": [[4, 1, 0], [6, 1, 0], [4, 1, 4]], "indices": [0, 1, 2]}}, indent=1)
        for data in [text.encode(), text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode("utf-16")]:
            self.write("MeshInfo.json", data)
            self.assertEqual(self.numbers("""local info = nav.read_mesh_info("MeshInfo.json").A
                local finder = nav.PolygonPathFinder():setup(info.vertices, info.connections)
                print(load("MeshInfo.json"):get_area(), load("MeshInfo.json", "B"):get_area(), finder:get_bounds().size.y)"""),
                [20, 4, 4])

    def test_a_wrong_mesh_info_gets_its_line_and_cause(self):
        for change, words in [({"faces": [[0, 1, 4]]}, "names vertex 4, but there are 4, counted from 0"),
                              ({"faces": [[0, 1]]}, "faces[0] must be"), ({"faces": 3}, '"faces" must be a list'),
                              ({"connections": [0, 1, 2]}, "holds pairs, but has 3"), ({"version": 2}, "update lope"),
                              ({"vertices": [[0, 0, "x"]]}, "vertices[0] must be [x, y, z]")]:
            self.write("m.json", '{\n"Yard": ' + json.dumps({**SQUARE, **change}) + "}")
            self.assert_has(self.play('load("m.json")', status=2).stderr, "m.json:2: in 'Yard'", words)
        self.assertIn("did you mean 'Yard'", self.play('load("m.json", "Yart")', status=2).stderr)

    def test_the_blender_add_on(self):
        self.write("export.py", IN_BLENDER)
        run = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", "export.py",
                              "--", ROOT / "blender/lope_mesh_info.py", self.folder / "MeshInfo.json"], cwd=self.folder, text=True,
                             capture_output=True, timeout=120, env={"HOME": self.folder, "PATH": "/usr/bin:/bin"})
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        self.assertEqual(list(json.loads((self.folder / "MeshInfo.json").read_text())), ["Hof süd"])
        area, corners, x, y, z, turns = self.numbers("""local mesh, info = load("MeshInfo.json"), nav.read_mesh_info("MeshInfo.json")["Hof süd"]
            local path = mesh:find_path(vec3(6.5, 3, -24), vec3(13.5, 3, -24))
            local finder = nav.PolygonPathFinder():setup(info.vertices, info.connections)
            print(mesh:get_area(), #path, path[2].x, path[2].y, path[2].z, #finder:find_path(vec2(6.5, -24), vec2(13.5, -24)))""")
        self.assertEqual((area, corners, x, y, z, turns), (16, 4, 7, 3, -21, 4))

    @needs_shared
    def test_every_query_of_arena_and_aurora_is_the_shortest(self):
        for name in ("arena", "aurora"):
            run = subprocess.run([sys.executable, SHARED / "paths/lope_paths.py", SHARED / f"paths/{name}.obj",
                                  SHARED / f"paths/{name}.queries"], capture_output=True, text=True, env={"LOPE": LOPE})
            self.assertIn(" passed, 0 failed", run.stdout, run.stderr)

    @unittest.skipIf(SANITIZED, "slow, and the unit tests cover this search under the sanitizers")
    def test_a_forest_too_open_to_list_every_view(self):
        (length,) = self.numbers("""local mesh = nav.NavigationMesh3D()
            for x = 0, 299, 3 do for z = 0, 299, 3 do
              mesh:add_polygon { vec2(x + 0.25, z), vec2(x + 3, z), vec2(x + 3, z + 3), vec2(x, z + 3), vec2(x, z + 0.25),
                                 vec2(x + 0.25, z + 0.25) }
            end end
            local path, length = mesh:find_path(vec3(1, 0, 3.1), vec3(298, 0, 3.1)), 0
            for i = 2, #path do length = length + path[i]:distance_to(path[i - 1]) end
            print(length)""")
        self.assertAlmostEqual(length, math.hypot(2, 0.1) + 294.25 + math.hypot(0.75, 0.1), 3)
