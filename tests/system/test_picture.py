"""Screenshots, judged by pixels whose colour follows from the scene."""
import subprocess

from common import ROOT, Case, Picture, make_png
from gltf_builder import SQUARE, Gltf

# Straight down from 10 m with a 90 degree lens: 36 pixels to the metre at y = 0.
FROM_ABOVE = """root:add_child(camera.Camera3D { position = vec3(0, 10, 0), rotation = vec3(-math.pi / 2, 0, 0), fov = math.pi / 2 })
draw.set_environment { sun_direction = vec3(1, 1, 0), fog_density = 0 } """


def at(x, z, y=0):
    return 640 + 360 * x / (10 - y), 360 + 360 * z / (10 - y)


def strongest(pixel):
    return "rgb"[pixel.index(max(pixel))] if max(pixel) > 1.5 * sorted(pixel)[1] else "grey"


class Pictures(Case):
    def shoot(self, source):
        self.script(source)
        self.lope("run", ".", "--headless", "--ticks", 1, "--screenshot", "a.png")
        return Picture(self.folder / "a.png")

    def test_shadow_grid_and_smooth_edges(self):
        picture = self.shoot(FROM_ABOVE + """root:add_child(level.box { size = vec3(40, 2, 40), position = vec3(0, -1, 0) })
            root:add_child(level.box { size = vec3(2, 0.1, 2), position = vec3(0, 5, 0), rotation = vec3(0, 0.1, 0), color = "#f00" })""")
        self.assertEqual((picture.width, picture.height, strongest(picture[at(0, 0)])), (1280, 720, "r"))
        lit, shaded = sum(picture[at(4.5, 0.5)]), sum(picture[at(-4.5, 0.5)])
        self.assertLess(shaded, 0.8 * lit)
        self.assertLess(sum(picture[at(5, 0.5)]), 0.97 * lit)
        blended = [picture[x, y] for x in range(695, 730) for y in range(320, 400) if 30 < picture[x, y][1] < picture[x, y][0] - 20]
        self.assertGreater(len(blended), 20)

    def test_materials_and_textures(self):
        image = make_png([[(255, 0, 0)] * 4 + [(0, 255, 0)] * 4] * 4 + [[(0, 0, 255)] * 8] * 4)
        gltf = Gltf()
        texture = gltf.add("textures", source=gltf.add("images", bufferView=gltf.view(image), mimeType="image/png"))
        for x, look in ((0, {"baseColorTexture": {"index": texture}}), (-5, {"baseColorFactor": [0, 1, 0, 1]})):
            mesh = gltf.mesh(attributes={"TEXCOORD_0": gltf.accessor([(u, v) for u, _, v in SQUARE])},
                             material=gltf.add("materials", pbrMetallicRoughness=look))
            gltf.node("n", mesh=mesh, scale=[4, 4, 4], translation=[x, 0, 0])
        self.write("a.glb", gltf.binary())
        self.write("tex/a b.png", image)
        self.write("a.mtl", "newmtl m\nmap_Kd tex\\a b.png\nnewmtl n\nKd 0 0 1\n")
        self.write("a.obj", "mtllib a.mtl\nv 0 0 -5\nv 0 0 -1\nv 4 0 -1\nv 4 0 -5\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\n"
                            "usemtl m\nf 1/1 2/2 3/3 4/4\nusemtl n\nv -5 0 -5\nf 1 5 2\n")
        picture = self.shoot(FROM_ABOVE + 'root:add_child(level.load "a.glb") root:add_child(level.load "a.obj")')
        points = [(1, 1), (3, 1), (2, 3), (-3, 2), (1, -4), (3, -4), (2, -2), (-1, -4)]
        self.assertEqual("".join(strongest(picture[at(*point)]) for point in points), "rgbgrgbb")

    def test_sky_fog_canvas_and_debug_marks(self):
        self.write("a.png.png", make_png([[(0, 255, 0)]]))
        picture = self.shoot("""root:add_child(camera.Camera3D {})
            draw.set_environment { fog_density = 0.02, sky_top = "#00f", sky_horizon = "#888", ground = "#888" }
            root:add_child(level.box { size = 0.5, position = vec3(-1, 0, -3), color = "#f00" })
            root:add_child(level.box { size = 50, position = vec3(100, 0, -300), color = "#f00" })
            root:add_child(lope.Node { _draw = function(_, canvas)
              canvas:rect(10, 10, 50, 50, "#123456")
              canvas:image("a.png.png", 100, 10, 50, 50)
              canvas:text("█", 200, 10, "#f00", 60)
              draw.line(vec3(-9, -1, -5), vec3(9, -1, -5), "#0f0")
              draw.text("█", vec3(0, 0, -5), "#0f0", 40)
            end })""")
        self.assertEqual(picture[30, 30], (0x12, 0x34, 0x56))
        points = [(640, 5), (470, 360), (810, 360), (120, 30), (215, 40), (640, 360)]
        self.assertEqual([strongest(picture[point]) for point in points], ["b", "r", "grey", "g", "r", "g"])
        self.assertTrue(any(picture[900, y][1] > picture[900, y][0] + 50 for y in range(460, 467)))

    def test_a_gate_shows_what_is_in_front_of_its_exit(self):
        picture = self.shoot(FROM_ABOVE + """local function slab(size, x, y, z, color)
              root:add_child(level.box { size = vec3(size, 0.1, size), position = vec3(x, y - 0.05, z), color = color }) end
            slab(40, 0, 0, 0, "#f00") slab(40, 100, -5, 0, "#0f0") slab(1.5, 101.5, -2, 0, "#00f") slab(40, 100, 1, 0, "#888")
            local exit = root:add_child(lope.Node3D { position = vec3(100, 0, 0), rotation = vec3(math.pi / 2, 0, math.pi) })
            root:add_child(physics.Gate3D { size = lope.vec2(6, 6), rotation = vec3(-math.pi / 2, 0, 0), exit = exit })""")
        self.assertEqual([strongest(picture[point]) for point in (at(4, 0), at(-1.5, 0, -2), at(1.5, 0, -2))], ["r", "g", "b"])

    def test_an_ogg_cue_decodes_and_a_damaged_one_is_a_warning(self):
        (self.folder / "sounds").mkdir()
        subprocess.run(["oggenc", "-Q", "-o", self.folder / "sounds/hop.ogg", ROOT / "assets/sounds/jump.wav"], check=True)
        self.write("sounds/bad.ogg", b"OggS" + bytes(40))
        self.script('local audio = require "lope.audio" audio.play("hop") audio.play("bad")')
        warnings = self.lope("run", ".", "--ticks", 1, "--screenshot", "a.png", env={"SDL_VIDEODRIVER": "offscreen"}).stderr
        self.assertRegex(warnings, r"^warning: sounds/bad.ogg: cannot be played: .*\n$")
