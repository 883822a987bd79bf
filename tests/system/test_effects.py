"""What scripts add to the picture: materials, lights, shaders, particles, sprites, water and text."""
import math
import shutil

from common import Picture, make_png
from test_materials import BLACK, GREEN, RED, WHITE, Stage, decode

HELPERS = """local function wall(x, y, z, size, fields) return root:add_child(draw.MeshInstance3D { mesh = physics.box(vec3(size, size, 0.002)),
  position = vec3(x, y, z - 0.001), material_override = draw.Material(fields) }) end local function add(node) return root:add_child(node) end """
BLUE = (0, 0, 255)
RELEASED_BLUE = (97, 145, 185)  # what 0.1.0 draws
FONTS = {"gothic.ttf": "truetype/vlgothic/VL-Gothic-Regular.ttf", "nanum.ttf": "truetype/nanum/NanumGothic.ttf", "bold.otf": "opentype/cantarell/Cantarell-Bold.otf"}


class Scripted(Stage):
    def shoot(self, source="", *args, **options):
        super().shoot(HELPERS + source, *args, **options)


class Light(Scripted):
    def test_sixty_four_lights_each_light_their_own_spot(self):
        self.shoot("""wall(0, 0, 0, 40, { specular = 0 })
            for i = 0, 63 do add(draw.OmniLight3D { position = vec3(i % 8 * 2 - 7, i // 8 * 2 - 7, 0.5), range = 1, energy = (i + 1) / 200 }) end""")
        for i in range(64):
            self.expect(i % 8 * 2 - 7, i // 8 * 2 - 7, [(i + 1) / 200 / 0.5 * (1 - 0.5 ** 4)] * 3, within=3)
        self.expect(0, 0, (0, 0, 0))

    def test_shadows_fall_every_way_but_not_from_a_lights_own_lamp(self):
        self.shoot("""wall(0, 0, 0, 40, { specular = 0 })
            add(draw.MeshInstance3D { mesh = physics.sphere(0.3), position = vec3(0, 0, 2), draw.OmniLight3D { energy = 3, range = 20 } })
            for _, at in ipairs { vec3(3, 0, 1), vec3(-3, 0, 1), vec3(0, 3, 1), vec3(0, -3, 1), vec3(0.7, 0.7, 1) } do
              add(draw.MeshInstance3D { mesh = physics.box(0.3), position = at }) end""")
        for x, y in ((6, 0), (-6, 0), (0, 6), (0, -6), (1.4, 1.4)):
            self.expect(x, y, (0, 0, 0))
        for x, y in ((4, 4), (-1.4, 1.4), (-8, 3), (2, 0.01), (-2, -2)):
            away = math.hypot(x, y, 2)
            self.expect(x, y, [3 / away * (1 - (away / 20) ** 4) * 2 / away] * 3)

    def test_a_material_changes_on_all_that_have_it_and_on_one_part_of_a_model(self):
        self.write("a.png.png", make_png([[RED, GREEN]]))
        self.shoot("""local first = wall(-6, 0, 0, 2, { unshaded = true })
            local shared = first.material_override
            add(level.box { size = vec3(2, 2, 0.01), position = vec3(-3, 0, 0), color = "#fff", material_override = shared })
            wall(3, 0, 0, 2).material_override = shared:duplicate()
            local hare = add(require("lope.animation").Model3D { path = "lope:assets/character.glb", scale = vec3(5), position = vec3(0, -4, 0) })
            for _, part in ipairs(hare:get_part_names()) do
              local own = hare:get_part_material(part) own.unshaded, own.albedo_color = true, "#f00" hare:set_part_material(part, own) end
            first, hare = nil collectgarbage() lope.wait(40) shared.albedo_texture, shared.texture_filter = "a.png.png", "nearest" """, ticks=41)
        self.assertEqual([self.pixel(x, 0) for x in (-6.75, -6.25, -5.75, -3.75, -3.25, 3)], [RED, GREEN, RED, RED, GREEN, WHITE])
        self.assertEqual(self.pixel(0, 0.3)[1:], (0, 0))

    def test_glow_fog_exposure_and_a_sky_picture(self):
        self.write("sky.png", make_png([[RED] * 32 + [GREEN] * 32] * 16 + [[BLACK] * 64] * 16))
        self.shoot("""draw.set_environment { sky = "sky.png", glow_strength = 1 }
            wall(-6, -5, 0, 1, { emission = "#00f", emission_energy = 20 }) wall(10, -5, 0, 1, { emission = "#00f" })""")
        self.assertEqual([self.pixel(-9, 8)[:2], self.pixel(9, 8)[:2]], [(255, 0), (0, 255)])
        self.assertTrue(self.pixel(-5, -5)[2] > 60 and self.pixel(11, -5)[2] < 10)
        self.shoot("""draw.set_environment { fog_color = "#f00", fog_density = 0.1, exposure = 0.5 } wall(0, 0, 0, 2, { emission = "#0f0" })""")
        self.expect(0, 0, (0.5 * (1 - math.exp(-1)), 0.5 * math.exp(-1), 0))

    def test_the_default_tones_keep_a_released_games_colours_and_unlit_ones(self):
        self.script("""root:add_child(camera.Camera3D { position = vec3(0, 10, 0), rotation = vec3(-math.pi / 2, 0, 0), fov = math.pi / 2 })
            root:add_child(level.box { size = vec3(8, 2, 8), position = vec3(0, -1, 0), color = "#6fa8dc" }) draw.set_environment { fog_density = 0 }
            root:add_child(draw.Sprite3D { position = vec3(8, 0, 0), color = "#ff8040" })""")
        self.lope("run", ".", "--headless", "--ticks", 1, "--screenshot", "a.png")
        picture = Picture(self.folder / "a.png")
        self.assertLess(math.dist(picture[658, 378], RELEASED_BLUE), 6)
        self.assertEqual(picture[928, 360], (255, 128, 64))

    def test_lights_sprites_and_particles_show_through_a_gate(self):
        self.shoot("""wall(0, 0, 0, 30, { unshaded = true, albedo_color = "#000" }) wall(100, 0, -5, 30, { specular = 0 })
            add(physics.Gate3D { size = lope.vec2(12, 12), exit = add(lope.Node3D { position = vec3(100, 0, 0), rotation = vec3(0, math.pi, 0) }) })
            add(draw.OmniLight3D { position = vec3(100, 0, -4), color = "#f00", range = 2, energy = 0.5 })
            add(draw.Sprite3D { position = vec3(104, 0, -2), color = "#0f0" })
            for _, at in ipairs { vec3(96, 0, -2), vec3(100, 3, 2) } do
              add(draw.Particles3D { position = at, speed = 0, size = 2, color = "#00f", end_color = "#00f" }) end""", ticks=30)
        self.expect(0, 0, (0.5 * (1 - 0.5 ** 4), 0, 0))
        self.assertEqual([self.pixel(4, 0, -2), self.pixel(-4, 0, -2), self.pixel(0, 3, 2)], [GREEN, BLUE, BLACK])


class Shaders(Scripted):
    def test_a_surface_has_its_own_uniforms_moves_its_vertices_and_is_reloaded(self):
        self.write("a.glsl", "\ufeff// größe\r\nuniform vec3 color; uniform float lift; uniform sampler2D picture;\r\n"
                             "void vertex(inout Vertex v) { v.position.y += lift; }\r\n"
                             "void surface(inout Surface s) { if (fwidth(s.uv.x) < 0.0) discard; s.emission = color * texture(picture, s.uv).rgb; }")
        self.write("grey.png", make_png([[(128, 128, 128)]]))
        scene = """wall(-3, 0, 0, 1, { shader = "a.glsl", parameters = { color = "#f00", lift = 1 } })
            wall(3, 0, 0, 1, { shader = "a.glsl", parameters = { color = vec3(0, 1, 0), picture = "grey.png" } })"""
        self.shoot(scene)
        self.assertEqual([self.pixel(-3, 1), self.pixel(-3, 0), self.pixel(3, 0)], [RED, BLUE, (0, 128, 0)])
        self.write("a.replay", 'lope-replay 1\n2 reload a.glsl "uniform vec3 color; void surface(inout Surface s) { s.emission = 1.0 - color; }"\n')
        self.shoot(scene, "--replay", "a.replay", ticks=2)
        self.assertEqual(self.pixel(-3, 0), (0, 255, 255))

    def test_the_screens_pass_has_the_picture_and_its_depth_but_not_the_canvas(self):
        self.write("a.glsl", "uniform float reach;\nvec3 screen(vec2 uv) { return vec3(scene_color(uv).gr, scene_distance(uv) / reach); }")
        self.shoot("""wall(0, 0, 0, 30, { unshaded = true, albedo_color = "#800000" }) draw.set_screen_material(draw.Material { shader = "a.glsl", parameters = { reach = 25 } })
            add(lope.Node { _draw = function(_, canvas) canvas:rect(0, 0, 20, 20, "#f00") end })""")
        self.assertLess(math.dist(self.pixel(7.5, 0), (0, 128, 255 * 12.5 / 25)), 2)
        self.assertEqual(self.picture[9, 9], RED)

    def test_a_mistake_is_an_error_with_its_file_and_line(self):
        use = 'wall(0, 0, 0, 2, { shader = "fx/a.glsl", parameters = { speed = 2 } })'
        for text, words in (("uniform float speed;\n\nvoid surface(inout Surface s) {\n  s.alpha = sped;\n}", "fx/a.glsl:4: `sped'"),
                            ("uniform float speed;\nvoid surface(inout Surface s) { s.alpha = speed * 2; }", "fx/a.glsl:2: "),
                            ("\nuniform vec2 speed;\nvoid surface(inout Surface s) { s.emission.xy = speed; }", "fx/a.glsl:2: the uniform 'speed'")):
            self.write("fx/a.glsl", text)
            self.shoot(use, status=2)
            self.assertIn(words, self.stderr)
        self.write("fx/a.glsl", "void main() {}")
        self.shoot(use, status=1)
        self.assertIn("needs 'void surface", self.stderr)
        self.write("fx/a.glsl", "// speed\nvoid surface(inout Surface s) {}")
        self.shoot(use)
        self.assertIn("has no uniform 'speed'", self.stderr)


class Effects(Scripted):
    DOT = 'randomness = 0, spread = 0, size = 0.5, color = "#f00", end_color = "#f00"'

    def test_a_particle_flies_by_the_closed_form_and_a_stream_is_left_behind(self):
        self.shoot(f"""add(draw.Particles3D {{ {self.DOT}, one_shot = true, amount = 1, lifetime = 2, position = vec3(-9, 0, 0), direction = vec3(0, 1, 0),
              rotation = vec3(0, 0, -math.pi / 2), speed = 8, damping = 1, gravity = vec3(0, 10, 0) }})
            add(draw.Particles3D {{ {self.DOT}, amount = 4, lifetime = 0.8, speed = 0, _process = function(self) self.position = vec3(lope.tick() / 6, -5, 0) end }})""", ticks=59)
        flight = 1 - math.exp(-59 / 60)
        self.assertEqual(self.pixel(-9 + 8 * flight, 10 * (59 / 60 - flight)), RED)
        self.assertEqual([x for x in range(12) if self.pixel(x, -5) == RED], [2, 4, 6, 8])

    def test_a_burst_is_the_same_after_a_rewind_stops_in_a_pause_and_frees_itself(self):
        source = """lope.wait(3) local sparks = draw.burst(draw.Sparks { amount = 10000 }) lope.wait(10) lope.set_paused(true)"""
        self.shoot(source, ticks=14)
        first = self.picture.rows
        self.shoot(source, ticks=50)
        self.assertTrue(first == self.picture.rows and self.pixel(0, 0.3)[0] > 200)
        self.script('draw.burst(draw.Sparks { name = "Hit", amount = 10000 }) root:add_child(draw.Fire { name = "Torch" })')
        self.write("a.replay", "lope-replay 1\ngame .\n9 expect Hit:get_particle_count() == 10000\n"
                               "60 expect root:get_child_count() == 1 and math.abs(Torch:get_particle_count() - Torch.amount) <= 2\n")
        self.lope("test", "a.replay", "--rewind")

    def test_a_trail_follows_its_node_and_not_a_teleport(self):
        self.shoot("""local trail = add(draw.Trail3D { size = 0.6, lifetime = 0.5, color = "#f00", end_color = "#f00", position = vec3(-9, 0, 0) })
            lope.every(1, function() if lope.tick() == 40 then trail:teleport(vec3(3, 0, 0)) end trail.position = trail.position + vec3(0.2, 0, 0) end)""", ticks=50)
        self.assertEqual([x + 0.5 for x in range(-9, 9) if self.pixel(x + 0.5, 0) == RED], [-4.5, -3.5, -2.5, -1.5, 3.5, 4.5])

    def test_a_sprite_faces_the_eye_and_shows_its_frame(self):
        self.write("sheet.png", make_png([[RED] * 4 + [GREEN, GREEN, (0, 0, 0), (0, 0, 0)], [WHITE] * 8]))
        sprite = 'add(draw.Sprite3D { texture = "sheet.png", hframes = 2, vframes = 2, frame = 2, texture_filter = "nearest", rotation = vec3(0, 1.57, 0), %s })'
        self.shoot(sprite % "" + sprite % "flip_h = true, position = vec3(0, 3, 0)" + sprite % 'billboard = "disabled", position = vec3(0, -3, 0)')
        self.assertEqual([self.pixel(x, y) for y in (0, 3, -3) for x in (-1.8, 1.8)], [GREEN, BLACK, BLACK, GREEN, BLUE, BLUE])

    def test_a_blob_is_on_the_floor_under_a_character_along_its_up(self):
        self.shoot("""draw.set_environment { ambient_energy = 1 }
            add(level.box { size = vec3(30, 30, 1), position = vec3(0, 0, -0.5), color = "#fff", material_override = draw.Material { specular = 0 } })
            add(physics.CharacterBody3D { position = vec3(3, 0, 3), up_direction = vec3.BACK, draw.BlobShadow {} })""")
        self.expect(3, 0, [decode(byte) * (1 - 0.6 * 0.9) for byte in self.pixel(4, 0)])

    def test_water_hides_more_the_deeper_it_is_from_above_and_from_inside(self):
        scene = """for x = -1, 1 do wall(4 * x, 0, -1 - 2 * (x + 1), 3, { unshaded = true }) end
            add(draw.Water { size = vec3(30, 30, 20), position = vec3(0, 0, %d), color = "#0080ff", clarity = 9, waves = 0, foam = 0 })"""
        for middle, surface in ((-10, 0), (3, 10)):
            self.shoot(scene % middle)
            self.expect(0, 0, [math.exp(-(3 + surface) / 9 * (3 - 1.8 * hue)) for hue in (0, decode(128), 1)], within=4)
            self.assertGreater(self.pixel(-4, 0, -1)[0], self.pixel(4, 0, -5)[0] + 5)


class Text(Scripted):
    def setUp(self):
        super().setUp()
        for name, path in FONTS.items():
            shutil.copy("/usr/share/fonts/" + path, self.folder / name)

    def draw(self, calls, before=""):
        self.shoot(before + " add(lope.Node { _draw = function(_, canvas) " + calls + " end })")

    def ink(self, left, top, width, height, color=WHITE):
        return [(x - left, y - top) for y in range(top, top + height) for x in range(left, left + width) if self.picture[x, y] == color]

    def test_fonts_fall_back_so_that_no_letter_is_a_box(self):
        calls = 'for i, letter in ipairs { "日", "本", "한", "국", "a" } do canvas:text(letter, 100 * i, 0, "#fff", 60) end canvas:text("a", 600, 0, "#fff", 60, nil, { font = "bold.otf" })'
        self.draw(calls)
        self.assertEqual(self.ink(100, 0, 70, 60), self.ink(300, 0, 70, 60))
        self.assertIn("draw.set_fonts", self.stderr)
        self.draw(calls, 'draw.set_fonts("gothic.ttf", "nanum.ttf")')
        shapes = {tuple(self.ink(100 * i, 0, 70, 60)) for i in range(1, 7)}
        self.assertTrue(len(shapes) == 6 and all(shapes) and self.stderr == "")

    def test_spans_outlines_wrapping_and_typing(self):
        self.draw("""canvas:text("[color=#f00]█[/color]█ █", 100, 100, "#fff", 40, "left", { markup = true, width = 70, outline = 4, outline_color = "#0f0" })
            canvas:text("███", 400, 100, "#fff", 40, "right", { visible_characters = 1 })""")
        self.assertEqual([self.picture[point] for point in ((112, 120), (140, 120), (112, 160), (140, 170), (97, 120), (333, 120), (385, 120))],
                         [RED, WHITE, WHITE, BLUE, GREEN, WHITE, BLUE])

    def test_lines_break_between_words_and_ideographs_but_not_before_a_full_stop(self):
        self.script("""draw.set_fonts "gothic.ttf" local unit = draw.measure_text("日", 20).x
            for _, text in ipairs { "日本語日本語", "日本語。日本", "aa bbbbb c", "aaaaaaaaaaaaa", "a\\n", "" } do
              local size = draw.measure_text(text, 20, { width = 3 * unit }) print(("%.1f %d"):format(size.x / unit, size.y // 20)) end""")
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1).stdout.splitlines(), ["3.0 2", "3.0 3", "2.5 3", "3.0 3", "0.5 2", "0.0 1"])

    def test_a_damaged_font_is_an_error_or_draws_and_never_crashes(self):
        whole = (self.folder / "bold.otf").read_bytes()
        self.write("cut.otf", whole[:300])
        self.script('draw.set_fonts "cut.otf"')
        self.assert_has(self.lope("run", ".", "--headless", "--ticks", 1, status=1).stderr, "main.lua:1", "cut.otf", "damaged")
        for seed in range(40):
            self.write(f"{seed}.otf", bytes(byte ^ 0x5a * (at % (97 + 31 * seed) == seed and at > 4) for at, byte in enumerate(whole)))
        self.draw('for i = 0, 39 do pcall(canvas.text, canvas, "Sphinx of black quartz", 0, 0, nil, 40, nil, { font = i .. ".otf", outline = i % 2 }) end canvas:rect(0, 0, 9, 9)')
        self.assertEqual(self.picture[4, 4], WHITE)

    def test_atlases_nine_patches_bars_and_clipped_lists(self):
        self.write("frame.png", make_png([[RED, GREEN, RED], [GREEN, WHITE, GREEN], [RED, GREEN, RED]]))
        self.shoot("""local ui, vec2 = require "lope.ui", lope.vec2
            add(ui.Control { min_size = vec2(200, 100), background = { texture = "frame.png", margin = 1, scale = 10 } })
            add(ui.TextureRect { position = vec2(300, 0), min_size = vec2(50), texture = "frame.png", region = { 1, 0, 1, 1 } })
            add(ui.ProgressBar { position = vec2(400, 0), value = 1, max_value = 4, fill_style = "#f00", track_style = "#000" })
            add(ui.ScrollContainer { position = vec2(0, 200), min_size = vec2(100), scroll_vertical = 50, ui.Column { separation = 0,
              ui.Control { min_size = vec2(80), background = "#f00" }, ui.Control { min_size = vec2(80, 200), background = "#0f0" } } })""")
        points = [(5, 5), (195, 95), (100, 5), (12, 12), (301, 1), (348, 48), (445, 9), (455, 9), (40, 190), (40, 220), (40, 240), (40, 310)]
        self.assertEqual([self.picture[point] for point in points], [RED, RED, GREEN, WHITE, GREEN, GREEN, RED, BLACK, BLUE, RED, GREEN, BLUE])
