"""Level files: what they become, and what a broken one says."""
import json
import random
import re
import struct
import subprocess
import unittest
from pathlib import Path

from common import SHARED, Case, needs_shared
from gltf_builder import SQUARE, Gltf

ELL = "v 0 0 0\nv 0 0 4\nv 1 0 4\nv 1 0 1\nv 4 0 1\nv 4 0 0\nf 3 4 5 6 1 2\n"
ASSIMP = Path("/usr/share/assimp/models")

IN_BLENDER = """import bpy, os
bpy.ops.wm.read_factory_settings(use_empty=True)
for index, name in enumerate(["A-col", "B-colonly", "C-convcol", "D-convcolonly", "E-rigid", "F-navmesh", "G-noimp", "Plain", "A-col"]):
    mesh = bpy.data.meshes.new("Bowl")
    mesh.from_pydata([(0, 0, 0), (-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)], [], [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 1)])
    thing = bpy.data.objects.new(name, mesh)
    thing.location = (3 * index, 2, 0)
    bpy.context.collection.objects.link(thing)
import numpy
numpy.bool = bool  # Debian 12's exporter is older than its numpy
bpy.ops.export_scene.gltf(filepath="a.glb")
bpy.ops.export_scene.gltf(filepath=os.path.abspath("a.gltf"), export_format="GLTF_SEPARATE")
bpy.ops.wm.obj_export(filepath="a.obj")
"""


class LevelCase(Case):
    def triangles(self, path):
        [count] = re.findall(r"^triangles: (\d+)$", self.lope("inspect", path).stdout, re.M)
        return int(count)

    def ask(self, name, expression):
        """`hit(x, z)` is the name and height of what lies under a point, and `node(name)` a node."""
        self.script(f"""root:add_child(level.load "{name}")
            local function node(name) return root:find_child(name) end
            local function hit(x, z)
              local found = physics.raycast(vec3(x, 50, z), vec3(x, -50, z))
              return found and ("%s@%g"):format(found.node.name, math.floor(found.position.y * 1000 + 0.5) / 1000)
            end
            print({expression})""")
        return self.lope("run", ".", "--headless", "--ticks", 0).stdout.rstrip("\n").split("\t")


class Reading(LevelCase):
    def test_buffers_embedded_outside_and_binary(self):
        gltf = Gltf()
        gltf.node("Floor", mesh=gltf.mesh())
        self.write("maps/the data.bin", gltf.data)
        for name, content in [("a.gltf", gltf.text()), ("maps/b.gltf", gltf.text("the%20data.bin")), ("c.GLB", gltf.binary())]:
            self.assertEqual(self.triangles(self.write(name, content)), 2)
            self.assertEqual(self.ask(name, "hit(0.9, 0.9), hit(1.1, 0.9)"), ["Floor@0", "nil"])

    def test_lists_strips_fans_sparse_and_interleaved(self):
        gltf = Gltf()
        interleaved = gltf.view(b"".join(struct.pack("<5f", 9, 9, *point) for point in SQUARE), byteStride=20)
        raised = {"count": 4, "indices": {"bufferView": gltf.packed([(0, 1, 2, 3)], "H"), "componentType": 5123},
                  "values": {"bufferView": gltf.packed([(x, 2, z) for x, _, z in SQUARE])}}
        meshes = [gltf.mesh(mode=4, indices=gltf.accessor([(i,) for i in (0, 1, 2, 2, 1, 3)], letter)) for letter in "BHI"]
        meshes += [gltf.mesh(gltf.accessor([SQUARE[i] for i in (0, 1, 3, 2)]), mode=6),
                   gltf.mesh(gltf.accessor(SQUARE, bufferView=interleaved, byteOffset=8)),
                   gltf.mesh(gltf.accessor(SQUARE, sparse=raised))]
        for index, mesh in enumerate(meshes):
            gltf.node(f"n{index}", mesh=mesh, translation=[2 * index, 0, 0])
        gltf.node("lines", mesh=gltf.mesh(mode=1))
        self.assertEqual(self.triangles(self.write("a.glb", gltf.binary())), 12)
        for x, z in ((0.1, 0.2), (0.9, 0.8), (0.1, 0.8), (0.9, 0.2)):
            self.assertEqual(self.ask("a.glb", ", ".join(f"hit({2 * i + x}, {z})" for i in range(6))),
                             ["n0@0", "n1@0", "n2@0", "n3@0", "n4@0", "n5@2"])

    def test_transforms_mirrors_empties_and_extras(self):
        gltf = Gltf()
        child = gltf.node("Child", False, mesh=gltf.mesh(), matrix=[-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1])
        spawn = gltf.node("Spawn", False, translation=[-1, 3, 0.5], extras={"team": "red", "lives": 3, "name": "x", "tags": "a, b"})
        gltf.node("Turned", children=[child, spawn], rotation=[0, 0.5 ** 0.5, 0, 0.5 ** 0.5], translation=[10, 0, 0])
        self.write("a.gltf", gltf.text())
        self.assertEqual(self.ask("a.gltf", 'hit(10.5, 1.9), hit(10.5, -0.1), node("Spawn").team, node("Spawn").lives, '
                                            'node("Spawn").extras.name, node("Spawn"):has_tag("b"), '
                                            'physics.raycast(vec3(10.5, 9, 1), vec3(10.5, 0, 1)).back_face'),
                         ["Child@3", "nil", "red", "3", "x", "true", "false"])
        self.assert_has(self.lope("inspect", "a.gltf").stdout, "Spawn: empty, at (10.5, 3, 1)", "mirrored", '"team":"red"')
        self.write("a.replay", "lope-replay 1\ngame a.gltf\n9 expect Player.position:distance_to(Spawn.global_position) < 0.01\n")
        self.lope("test", "a.replay")

    def test_suffixes_decide_what_is_drawn_and_what_collides(self):
        gltf = Gltf()
        bowl = gltf.mesh(gltf.accessor([(0.5, 0, 0.5), (0, 1, 0), (0, 1, 1), (1, 1, 1), (1, 1, 0), (0, 1, 0)]), mode=6)
        names = ["A-col", "B_ColOnly.001", "C-CONVCOL", "D-convcolonly", "E-navmesh", "F-noimp", "Protocol"]
        for index, name in enumerate(names):
            gltf.node(name, mesh=bowl, translation=[2 * index, 0, 0])
        self.write("a.glb", gltf.binary())
        self.assertEqual(self.ask("a.glb", ", ".join(f"hit({2 * i + 0.5}, 0.5)" for i in range(7))),
                         ["A@0", "B.001@0", "C@1", "D@1", "nil", "nil", "nil"])
        drawn = ", ".join(f'(node("{n}").color or node("{n}"):find_child("Mesh")) ~= nil' for n in ("A", "B.001", "C", "D", "E", "Protocol"))
        self.assertEqual(self.ask("a.glb", drawn + ', node("F")'), ["true", "false", "true", "false", "false", "true", "nil"])

    def test_the_rigid_suffix_makes_a_body_that_falls_on_the_rest(self):
        self.write("a.obj", "o Floor\nv -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\no Rock-rigid\nv 0 3 0\nv 1 3 0\nv 0 3 1\nv 0 4 0\n"
                            "f 4 5 6\nf 4 7 5\nf 4 6 7\nf 5 7 6\n")
        self.assertIn("a rigid body", self.lope("inspect", "a.obj").stdout)
        self.script('root:add_child(level.load("a.obj"))')
        self.write("a.replay", "lope-replay 1\ngame .\n150 expect Rock.sleeping and math.abs(Rock:get_center_of_mass().y - 0.25) < 0.01\n")
        self.lope("test", "a.replay")

    def test_obj_with_a_concave_face_and_objects(self):
        self.write("a.obj", "o Ell\n" + ELL + "o Lid-noimp\nv 0 5 0\nv 0 5 9\nv 9 5 0\nf -3 -2 -1\n")
        self.assertEqual(self.ask("a.obj", "hit(0.5, 3), hit(3, 0.5), hit(1.5, 1.5)"), ["Ell@0", "Ell@0", "nil"])

    @needs_shared
    def test_real_levels(self):
        self.assertEqual(self.triangles(SHARED / "levels/zdm2.glb"), 58772)
        faces = [line.split() for line in (SHARED / "levels/dungeon.obj").read_text().splitlines() if line.startswith("f ")]
        self.assertEqual(self.triangles(SHARED / "levels/dungeon.obj"), sum(len(face) - 3 for face in faces))


class Broken(LevelCase):
    def refused(self, name, content, *words):
        self.write(name, content)
        self.script(f'level.load "{name}"')
        for args in (["inspect", name], ["run", name, "--headless", "--ticks", 1], ["run", ".", "--headless", "--ticks", 1]):
            self.assert_has(self.lope(*args, status=2).stderr, name, *words)

    def test_obj(self):
        self.refused("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "a.obj:3")
        self.refused("a.obj", "v 0 0 0\nv 1 nan 0\n", "a.obj:2")
        self.refused("a.obj", "", "empty")

    def test_gltf(self):
        for change, words in [(lambda j: j["accessors"][0].update(count=99), "accessors[0]"),
                              (lambda j: j["nodes"][0].update(mesh=7), "nodes[0]"),
                              (lambda j: j["nodes"][0].update(children=[0]), "nodes[0]"),
                              (lambda j: j["bufferViews"][0].update(byteOffset=1 << 40), "bufferViews[0]"),
                              (lambda j: j.update(extensionsRequired=["KHR_draco_mesh_compression"]), "KHR_draco")]:
            gltf = Gltf()
            gltf.node("Floor", mesh=gltf.mesh())
            whole = gltf.binary()
            change(gltf.json)
            self.refused("a.gltf", gltf.text(), words)
        self.refused("a.glb", whole[:-9])
        self.refused("a.gltf", '{\n"asset": }', "a.gltf:2")

    def test_damage_never_crashes(self):
        gltf = Gltf()
        mesh = gltf.mesh(mode=4, indices=gltf.accessor([(i,) for i in (0, 1, 2, 2, 1, 3)], "H"),
                         attributes={"NORMAL": gltf.accessor([(0, 1, 0)] * 4)})
        gltf.node("A-convcol", mesh=mesh, children=[gltf.node("B-col", False, mesh=mesh, scale=[1, 2, 3])])
        rng = random.Random(1)
        for name, whole in [("a.glb", gltf.binary()), ("a.obj", ELL.encode())] * 60:
            damaged = bytearray(whole)
            for _ in range(rng.randint(1, 3)):
                place = rng.choice([i for i, byte in enumerate(damaged) if byte < 58 and byte not in b' ",'])
                damaged[place] = rng.choice(b"0123456789-e\xff\x7f\0")
            self.lope("run", self.write(name, bytes(damaged)), "--headless", "--ticks", 3, status=(0, 2))


class OtherPeoplesFiles(LevelCase):
    def test_blenders_exports_with_every_suffix(self):
        self.write("export.py", IN_BLENDER)
        run = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", "export.py"],
                             cwd=self.folder, text=True, capture_output=True, timeout=120, env={"HOME": self.folder, "PATH": "/usr/bin:/bin"})
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        hits = ", ".join(f"hit({3 * index + 0.25}, -2)" for index in range(9))
        for name in ("a.glb", "a.gltf", "a.obj"):
            self.assertEqual(self.ask(name, hits + ', node("E").class_name, node("F").class_name, node("G")'),
                             "A@0.25 B@0.25 C@1 D@1 E@1 nil nil nil A.001@0.25 RigidBody3D NavigationRegion3D nil".split())

    @unittest.skipUnless(ASSIMP.is_dir(), "needs assimp-testmodels")
    def test_assimps_models(self):
        """The count is worked out here from the file: the corners of its faces, or of the primitives in its scene."""
        broken = "number_formats|^invalid|^glTF/|Infinites|Incorrect|OutOfRange|MissingBin|Recursive|SchemaFail|NoScene|wrongTypes"
        extensions = {"draco": "KHR_draco_mesh_compression", "BoxTextured-glTF-techniqueWebGL": "KHR_technique_webgl"}
        paths = [path for path in ASSIMP.rglob("*") if path.suffix in (".obj", ".gltf", ".glb")]
        self.assertGreater(len(paths), 60)
        for path in paths:
            with self.subTest(path):
                if re.search(broken, str(path.relative_to(ASSIMP))) or path.parent.name in extensions:
                    self.assert_has(self.lope("inspect", path, status=2).stderr, path.name, extensions.get(path.parent.name, ""))
                else:
                    self.assertEqual(self.triangles(path), (count_obj if path.suffix == ".obj" else count_gltf)(path.read_bytes()))


def count_obj(data):
    text = data.decode("utf-16" if data[:2] in (b"\xfe\xff", b"\xff\xfe") else "latin-1").replace("\r", "").replace("\\\n", " ")
    return sum(len(words) - 3 for words in map(str.split, text.splitlines()) if words[:1] == ["f"])


def count_gltf(data):
    gltf = json.loads(data[20:20 + struct.unpack("<I", data[12:16])[0]] if data[:4] == b"glTF" else data)

    def count(node):
        total = sum(count(gltf["nodes"][child]) for child in node.get("children", []))
        for primitive in gltf["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
            corners = gltf["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]["count"]
            total += {4: corners // 3, 5: corners - 2, 6: corners - 2}.get(primitive.get("mode", 4), 0)
        return total
    return count({"children": gltf["scenes"][gltf.get("scene", 0)].get("nodes", [])})
