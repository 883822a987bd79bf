"""glTF's materials and lights, by pixels against values that are worked out from its specification."""
import ctypes
import math
import struct

from common import Case, Picture, make_png
from gltf_builder import Gltf

# From (0, 0, 10) with a 90 degree lens: 36 pixels to the metre at z = 0. Only what a test adds gives light.
STAGE = """root:add_child(camera.Camera3D { position = vec3(0, 0, 10), fov = math.pi / 2 })
draw.set_environment { fog_density = 0, sun_energy = 0, ambient_energy = 0, tonemap = "linear", glow_strength = 0,
  sky_top = "#00f", sky_horizon = "#00f", ground = "#00f" } """
SKY = (0, 0, 1)
UNLIT = {"KHR_materials_unlit": {}}
CORNERS, UVS = [(-1, 1, 0), (-1, -1, 0), (1, 1, 0), (1, -1, 0)], [(0, 0), (0, 1), (1, 0), (1, 1)]
RED, GREEN, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (255, 255, 255), (0, 0, 0)


def encode(light):
    light = min(light, 1)
    return 255 * (12.92 * light if light <= 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055)


def decode(byte):
    return byte / 255 / 12.92 if byte <= 10 else ((byte / 255 + 0.055) / 1.055) ** 2.4


def unit(vector):
    return [part / math.hypot(*vector) for part in vector]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def brdf(base, metallic, roughness, normal, view, light):
    """Appendix B, times the cosine."""
    half, alpha = unit([v + to for v, to in zip(view, light)]), roughness ** 2
    nl, nv, nh = dot(normal, light), dot(normal, view), dot(normal, half)
    distribution = alpha ** 2 / (math.pi * (nh ** 2 * (alpha ** 2 - 1) + 1) ** 2)
    visibility = 1 / (nl + math.sqrt(alpha ** 2 + (1 - alpha ** 2) * nl ** 2)) / (nv + math.sqrt(alpha ** 2 + (1 - alpha ** 2) * nv ** 2))
    edge = (1 - dot(view, half)) ** 5

    def channel(color):
        fresnel = 0.04 + 0.96 * edge
        dielectric = (1 - fresnel) * color / math.pi + fresnel * distribution * visibility
        return nl * (dielectric * (1 - metallic) + metallic * (color + (1 - color) * edge) * distribution * visibility)
    return [channel(color) for color in base]


class Stage(Case):
    def setUp(self):
        super().setUp()
        self.gltf = Gltf()

    def texture(self, rows, sampler=None, **reference):
        image = self.gltf.add("images", bufferView=self.gltf.view(make_png(rows)), mimeType="image/png")
        sampler = self.gltf.add("samplers", **{"magFilter": 9728, **(sampler or {})})
        return {"index": self.gltf.add("textures", source=image, sampler=sampler), **reference}

    def square(self, x, y, pbr=None, attributes=None, node=None, z=0, **material):
        """Two metres wide, facing the camera."""
        gltf = self.gltf
        attributes = {name: gltf.accessor(rows) for name, rows in {"TEXCOORD_0": UVS, **(attributes or {})}.items()}
        mesh = gltf.mesh(gltf.accessor(CORNERS), attributes=attributes, material=gltf.add("materials", pbrMetallicRoughness=pbr or {}, **material))
        gltf.node("Square", mesh=mesh, translation=[x, y, z], **(node or {}))

    def light(self, at, node=None, **light):
        lights = self.gltf.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})["KHR_lights_punctual"]["lights"]
        lights.append(light)
        self.gltf.node("Lamp", translation=at, extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **(node or {}))

    def shoot(self, source="", *args, ticks=1, status=0):
        self.write("a.glb", self.gltf.binary())
        self.script(STAGE + ('root:add_child(level.load "a.glb") ' if "nodes" in self.gltf.json else "") + source)
        self.stderr = self.lope("run", ".", "--headless", "--ticks", ticks, "--screenshot", "a.png", *args, status=status).stderr
        self.picture = Picture(self.folder / "a.png")

    def pixel(self, x, y, z=0):
        return self.picture[640 + 360 * x / (10 - z), 360 - 360 * y / (10 - z)]

    def expect(self, x, y, light, z=0, within=2.5):
        found, wanted = self.pixel(x, y, z), [round(encode(channel)) for channel in light]
        self.assertLess(max(abs(a - b) for a, b in zip(found, wanted)), within, f"at ({x}, {y}): {found}, and not {wanted}")


class Materials(Stage):
    def test_colours_multiply_and_alpha_follows_its_mode(self):
        half = {"COLOR_0": [(1, 0.4, 1, 0.6)] * 4}
        texel = self.texture([[(128, 200, 255, 102)]])
        self.square(-9, 3, {"baseColorFactor": [0.5, 1, 0.25, 0], "baseColorTexture": texel}, half, extensions=UNLIT)
        self.square(-6, 3, {"baseColorFactor": [1, 0, 0, 0.5], "baseColorTexture": self.texture([[(255, 255, 255, 102)]])}, half, extensions=UNLIT, alphaMode="BLEND")
        for x, cutoff in ((-3, 0.39), (0, 0.41)):
            self.square(x, 3, {"baseColorTexture": texel}, extensions=UNLIT, alphaMode="MASK", alphaCutoff=cutoff)
        self.square(3, 3, {}, half, extensions=UNLIT, alphaMode="MASK", alphaCutoff=0.7)
        self.square(6, 3, emissiveFactor=[0.2, 0.1, 0], emissiveTexture=texel, extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 4}})
        self.square(9, 3, extensions={**UNLIT, "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.8, 0.1, 0, 1]}})
        for z, color in ((1, [1, 0, 0, 0.5]), (-1, [0, 1, 0, 0.5]), (0, [0, 0, 0, 0.5])):
            self.square(0, -1, {"baseColorFactor": color}, z=z, extensions=UNLIT, alphaMode="BLEND")
        self.shoot()
        self.expect(-9, 3, (0.5 * decode(128), 0.4 * decode(200), 0.25))
        self.expect(-6, 3, (0.12, 0, 0.88))
        self.expect(-3, 3, (decode(128), decode(200), 1))
        self.expect(0, 3, SKY)
        self.expect(3, 3, SKY)
        self.expect(6, 3, (0.8 * decode(128), 0.4 * decode(200), 0))
        self.expect(9, 3, (0.8, 0.1, 0))
        self.expect(0, -1, (0.5, 0.125, 0.125))
        self.assertEqual(self.stderr, "")

    def test_sides_samplers_and_coordinates(self):
        turned, stripes = {"rotation": [0, 1, 0, 0]}, [[RED, GREEN]]
        self.square(-9, 3, node=turned, extensions=UNLIT)
        self.square(-6, 3, node=turned, extensions=UNLIT, doubleSided=True)
        self.square(-3, 3, node={"scale": [-1, 1, 1]}, extensions=UNLIT)
        twice = {"TEXCOORD_0": [(2 * u, v) for u, v in UVS]}
        for x, wrap in ((0, 10497), (3, 33071), (6, 33648)):
            self.square(x, 3, {"baseColorTexture": self.texture(stripes, {"wrapS": wrap})}, twice, extensions=UNLIT)
        self.square(9, 3, {"baseColorTexture": self.texture(stripes, {"magFilter": 9729})}, extensions=UNLIT)
        quarters, second = [[RED, GREEN], [WHITE, BLACK]], {"TEXCOORD_1": [(v, u) for u, v in UVS]}
        self.square(-3, -3, {"baseColorTexture": self.texture(quarters, texCoord=1)}, second, extensions=UNLIT)
        quarter_turn = {"KHR_texture_transform": {"offset": [0, 1], "rotation": math.pi / 2}}
        self.square(0, -3, {"baseColorTexture": self.texture(quarters, extensions=quarter_turn)}, extensions=UNLIT)
        self.square(3, -3, {"baseColorTexture": self.texture(stripes)}, second, emissiveFactor=[1, 1, 1],
                    emissiveTexture=self.texture(quarters, texCoord=1, extensions={"KHR_texture_transform": {"offset": [0.5, 0]}}))
        self.shoot()
        self.assertEqual([self.pixel(x, 3) for x in (-9, -6, -3)], [(0, 0, 255), WHITE, WHITE])
        self.assertEqual([self.pixel(x + across, 3) for x in (0, 3, 6) for across in (0.25, 0.75)], [RED, GREEN, GREEN, GREEN, GREEN, RED])
        self.expect(9, 3, (0.5, 0.5, 0), within=6)
        self.assertEqual([[self.pixel(x + across, -3 + up) for up in (0.5, -0.5) for across in (-0.5, 0.5)] for x in (-3, 0, 3)],
                         [[RED, WHITE, GREEN, BLACK], [WHITE, RED, BLACK, GREEN], [GREEN, BLACK, RED, WHITE]])

    def test_the_brdf_with_its_maps_under_each_kind_of_light(self):
        base, lamp = [0.9, 0.5, 0.2], (1, 2, 5)
        cases = [(x, y, metallic, roughness) for y, metallic in ((3, 0), (0, 1)) for x, roughness in ((-3, 1), (0, 0.6), (3, 0.4))]
        for x, y, metallic, roughness in cases:
            self.square(x, y, {"baseColorFactor": [*base, 1], "metallicFactor": metallic, "roughnessFactor": roughness})
        self.square(-3, -3, {"baseColorFactor": [*base, 1], "metallicRoughnessTexture": self.texture([[(9, 153, 102)]])})
        leaning = (170, 200, 220)
        for x, scale in ((0, [1, 1, 1]), (3, [-1, 1, 1])):
            self.square(x, -3, {"baseColorFactor": [*base, 1], "metallicFactor": 0}, node={"scale": scale}, normalTexture=self.texture([[leaning]], scale=0.5))
        lean = unit([(2 * byte / 255 - 1) * scale for byte, scale in zip(leaning, (0.5, 0.5, 1))])
        cases = [(*case, (0, 0, 1)) for case in [*cases, (-3, -3, 0.4, 0.6)]] + [(0, -3, 0, 1, lean), (3, -3, 0, 1, (-lean[0], *lean[1:]))]
        for light in ({"type": "point", "intensity": 30, "range": 12}, {"type": "directional", "intensity": 1.5},
                      {"type": "spot", "intensity": 30, "range": 12, "spot": {"innerConeAngle": 0.3, "outerConeAngle": 1}}):
            self.light(lamp, color=[1, 1, 0.5], **light)
            self.shoot()
            for x, y, metallic, roughness, normal in cases:
                away = math.dist(lamp, (x, y, 0))
                toward, arriving = unit((lamp[0] - x, lamp[1] - y, lamp[2])), 30 * (1 - (away / 12) ** 4) / away ** 2
                if light["type"] == "spot":
                    arriving *= min(max((toward[2] - math.cos(1)) / (math.cos(0.3) - math.cos(1)), 0), 1) ** 2
                if light["type"] == "directional":
                    toward, arriving = (0, 0, 1), 1.5
                reflected = brdf(base, metallic, roughness, normal, unit((-x, -y, 10)), toward)
                self.expect(x, y, [arriving * part * tint for part, tint in zip(reflected, (1, 1, 0.5))], within=4)
            self.gltf.json["scenes"][0]["nodes"].pop()

    def test_occlusion_dims_only_the_sky_and_the_grid_is_only_on_what_has_no_material(self):
        matte = {"metallicFactor": 0}
        self.square(-3, 0, matte)
        self.square(0, 0, matte, occlusionTexture=self.texture([[(51, 0, 0)]], strength=0.5))
        self.gltf.node("Bare", mesh=self.gltf.mesh(self.gltf.accessor(CORNERS)), translation=[3, 0, 0])
        self.shoot("draw.set_environment { ambient_energy = 1 }")
        self.expect(0, 0, [0.6 * decode(byte) for byte in self.pixel(-3, 0)])
        spreads = [max(row) - min(row) for middle in (-3, 3) for row in [[self.pixel(middle + step / 36, 0.5)[0] for step in range(-20, 20)]]]
        self.assertTrue(spreads[0] <= 1 and spreads[1] > 5, spreads)

    def test_a_file_from_blender_has_blenders_exposure(self):
        self.square(0, 0, {"metallicFactor": 0}, extensions={"KHR_materials_specular": {"specularFactor": 0}})
        self.light((0, 0, 3), type="point", intensity=100 * 683 / (4 * math.pi), range=100)
        self.shoot()
        self.expect(0, 0, [100 / (4 * math.pi ** 2 * 9)] * 3)


class Objects(Stage):
    def load(self, source, options="{}", ticks=1):
        self.write("a.glb", self.gltf.binary())
        self.script(f'{source[0]} local top = root:add_child(level.load("a.glb", {options})) {source[1]}')
        run = self.lope("run", ".", "--headless", "--ticks", ticks)
        return run.stdout.splitlines(), run.stderr

    def test_instances_are_drawn_and_collide(self):
        poses = {"TRANSLATION": self.gltf.accessor([(-4, 0, 0), (4, 0, 0)]), "SCALE": self.gltf.accessor([(1, 1, 1), (1, 3, 1)]),
                 "ROTATION": self.gltf.accessor([(0, 0, 0, 1), (0, 0, 0.5 ** 0.5, 0.5 ** 0.5)])}
        self.square(0, 2, node={"extensions": {"EXT_mesh_gpu_instancing": {"attributes": poses}}}, extensions=UNLIT)
        self.shoot("assert(physics.raycast(vec3(6.5, 2, 1), vec3(6.5, 2, -1)).node.name == 'Square.2')")
        self.assertEqual([self.pixel(x, 2) == WHITE for x in (-4, 0, 6.5, 7.5)], [True, False, True, False])

    def test_meshopt_compression_gives_the_same_mesh_and_damage_is_an_error(self):
        library, size = ctypes.CDLL("libmeshoptimizer.so"), ctypes.c_size_t

        def view(encode_name, data, count, stride, mode):
            packed = ctypes.create_string_buffer(4096)
            length = getattr(library, encode_name)(packed, size(4096), data, size(count), size(stride))
            index = self.gltf.view(packed.raw[:length])
            own = self.gltf.json["bufferViews"][index]
            own.update(byteOffset=0, byteLength=count * stride,
                       extensions={"EXT_meshopt_compression": {**own, "count": count, "byteStride": stride, "mode": mode}})
            return index
        points = view("meshopt_encodeVertexBuffer", struct.pack("<12f", *(3 * part for corner in CORNERS for part in corner)), 4, 12, "ATTRIBUTES")
        corners = view("meshopt_encodeIndexBuffer", struct.pack("<6I", 0, 1, 2, 2, 1, 3), 6, 2, "TRIANGLES")
        self.gltf.node("Wall", mesh=self.gltf.mesh(self.gltf.accessor(CORNERS, bufferView=points), 4, indices=self.gltf.accessor([(0,)] * 6, "H", bufferView=corners)))
        self.gltf.json["extensionsRequired"] = ["EXT_meshopt_compression"]
        self.write("a.glb", self.gltf.binary())
        self.assert_has(self.lope("inspect", "a.glb").stdout, "triangles: 2", "(-3, -3, 0) to (3, 3, 0)")
        packing = self.gltf.json["bufferViews"][points]["extensions"]["EXT_meshopt_compression"]
        for change, words in (({"byteLength": 40}, "damaged"), ({"byteStride": 6}, "do not fit"), ({"byteStride": 12, "count": 40000000}, "more than")):
            packing.update(change)
            self.write("a.glb", self.gltf.binary())
            self.assert_has(self.lope("inspect", "a.glb", status=2).stderr, "EXT_meshopt_compression", words)

    def test_a_skin_stands_where_its_joints_put_it(self):
        self.square(50, 0, attributes={"WEIGHTS_0": [(1, 0, 0, 0)] * 4}, node={"skin": 0}, extensions=UNLIT)
        self.gltf.json["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"] = self.gltf.accessor([(0, 0, 0, 0)] * 4, "B")
        self.gltf.add("skins", joints=[self.gltf.node("Joint", translation=[4, 0, 0])])
        self.shoot("assert(physics.raycast(vec3(4, 0, 1), vec3(4, 0, -1)))")
        self.assertEqual(self.pixel(4, 0), WHITE)

    def test_what_is_left_out_is_named(self):
        self.square(0, 0, {"baseColorTexture": {"index": self.gltf.add("textures", extensions={"EXT_texture_webp": {}})}},
                    extensions={"KHR_materials_clearcoat": {}})
        self.gltf.node("Wire", mesh=self.gltf.mesh(mode=1), camera=self.gltf.add("cameras", type="orthographic", orthographic={}))
        self.gltf.add("scenes", nodes=[])
        self.assert_has(self.load(("", ""))[1], "KHR_materials_clearcoat", "EXT_texture_webp", "textures[0]", "points and lines", "camera 'Wire'", "2 scenes")

    def test_a_files_camera_is_used_only_when_chosen(self):
        self.gltf.node("Shot", camera=self.gltf.add("cameras", type="perspective", perspective={"yfov": 0.5, "znear": 0.2}))
        self.assertEqual(self.load(("", """root:add_child(camera.Camera3D { name = "Own" }) print(camera.get_current().name)
            top:find_child("Shot"):make_current() print(camera.get_current().fov)"""))[0], ["Own", "0.5"])

    def test_suffixes_count_as_in_godot(self):
        names = ["A-col2", "B-col_001", "C-col 1", "D$col", "E$colonly_x", "F_COL.003", "G-color", "H-col2x"]
        for name in names:
            self.gltf.node(name, mesh=self.gltf.mesh())
        self.assertEqual(self.load(("", 'for _, node in ipairs(top:get_children()) do print(node.name .. (node.shape and "+" or "")) end'))[0],
                         ["A2+", "B_001+", "C 1+", "D+", "E_x+", "F.003+", "G-color", "H-col2x"])

    def test_platforms_triggers_and_ladders(self):
        self.gltf.node("Lift-colplatform", mesh=self.gltf.mesh(), translation=[-2, 0, -2], scale=[4, 1, 4])
        self.gltf.node("Zone-coltrigger", translation=[4, 1, 0])
        self.square(3, 1, z=-0.4)
        self.gltf.json["nodes"][-1]["name"] = "Rungs-colladder"
        printed, _ = self.load(("", """local lift, player = top:find_child "Lift", root:add_child(require "lope.player" {})
            lope.wait(5) for _ = 1, 60 do lift.position = lift.position + vec3(0.05, 0, 0) lope.wait(1) end lope.wait(2)
            print(("%.1f"):format(player.position.x), top:find_child("Zone"):overlaps_body(player), lope.get_tagged("ladder")[1]:overlaps_body(player))"""), ticks=70)
        self.assertEqual(printed, ["3.0\ttrue\ttrue"])

    def test_without_collision_and_with_a_games_classes(self):
        self.square(0, 0, node={"extras": {"drift": [1, 2, 3], "size": [4, 5], "names": ["a", "b"], "tags": "gold"}})
        self.gltf.json["nodes"][0]["name"] = "Coin.001"
        self.square(5, 0, node={"extras": {"class": "Prop"}})
        ray = "print(physics.raycast(vec3(5, 0, 1), vec3(5, 0, -1)) ~= nil)"
        self.assertEqual(self.load(("", ray), "{ collision = false }")[0], ["false"])
        printed, warnings = self.load(("""local Coin, Prop = physics.Area3D:extend "Coin", lope.Node3D:extend "Prop" Coin.shape = physics.sphere(1)
            function Coin:_init() print(self.name, self.drift == vec3(1, 2, 3), self.size == lope.vec2(4, 5), self.names[2]) end""",
                                       'print(lope.get_tagged("gold")[1]:get_node("Mesh").mesh ~= nil, top:get_child(2):is_a(Prop))' + ray), "{ classes = { Coin = Coin, Prop = Prop } }")
        self.assertEqual((printed, warnings), (["Coin.001\ttrue\ttrue\tb", "true\ttrue", "true"], ""))
        self.assertIn("did you mean 'Square'", self.load(("", ""), "{ classes = { Sqare = lope.Node3D } }")[1])
