"""The manual's examples run, its names exist, and its links lead somewhere."""
import re
import shutil

import api
from common import ROOT, SHARED, Case, needs_shared
from gltf_builder import Gltf

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def files_of(page):
    return re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", page.read_text(), re.M | re.S)


class Docs(Case):
    def test_every_lua_example_runs(self):
        for page in PAGES:
            for source in blocks(page, "lua"):
                with self.subTest(page.name, first=source[:200]):
                    self.write("main.lua", source)
                    self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 90).stderr, "")

    def test_the_first_game_passes_its_replay_and_the_example_test(self):
        self.write("main.lua", blocks(PAGES[0], "lua")[0])
        self.write("stairs.replay", blocks(PAGES[0], "replay")[0])
        self.write("jump_test.lua", blocks(ROOT / "docs/replays.md", "test")[0])
        self.assertIn("2 passed", self.lope("test", ".").stdout)

    def test_examples_of_several_files_pass_their_replays(self):
        for page in PAGES:
            files = files_of(page) if page.stem not in ("tutorial", "picture", "recipes") else []
            for name, text in files:
                self.write(f"{page.stem}/{name}", text)
            if files:
                self.assertEqual(self.lope("test", page.stem).stderr, "")
        self.assertTrue((self.folder / "mods/stomp/main.lua").exists())

    @needs_shared
    def test_the_knight(self):
        hero, swimmer, layer, root_motion, ragdoll = blocks(ROOT / "docs/animation.md", "lua knight")
        shutil.copy(SHARED / "characters/knight.glb", self.folder)
        self.script(hero + """local animation, hero, Hero = require "lope.animation", knight, physics.CharacterBody3D:extend "Hero"
            lope.wait(130) print(hero:get_animation())
            """ + swimmer + layer + ragdoll + root_motion + """hero.root_motion_bone = "root"
            root:add_child(Hero { knight = hero }) lope.wait(9) print "done" """)
        self.write("a.replay", "lope-replay 1\ngame .\n110 press forward\n500 end\n")
        run = self.lope("run", "a.replay", "--headless")
        self.assertEqual((run.stdout, run.stderr), ("Running_A\ndone\n", ""))

    def test_the_recipes(self):
        for name, text in files_of(ROOT / "docs/recipes.md"):
            self.write(name, text)
        shutil.copy(SHARED / "characters/knight.glb" if SHARED.is_dir() else ROOT / "assets/character.glb", self.folder / "hero/hero.glb")
        castle = Gltf()
        castle.node("Floor-col", mesh=castle.mesh(castle.accessor([(-20, 0, 20), (20, 0, 20), (0, 0, -20)]), mode=4))
        castle.node("Spawn", translation=(0, 0, 5))
        castle.node("Coin", translation=(3, 1, -2))
        self.write("castle/castle.glb", castle.binary())
        run = self.lope("test", ".")
        self.assertIn("7 passed", run.stdout)
        self.assertNotIn("warning", run.stdout + run.stderr)
        fixed = self.folder / "bug/main.lua"
        fixed.write_text(fixed.read_text().partition("-- The fix.")[0])
        self.assertIn("expect failed", self.lope("test", "bug", status=1).stdout)

    def test_a_levels_own_clips(self):
        castle = Gltf()
        for name in ("Windmill", "GateOpen"):
            node = castle.node(name)
            times, places = castle.accessor([(0,), (1,)]), castle.accessor([(0, 0, 0), (0, 3, 0)])
            castle.json.setdefault("animations", []).append({"name": name, "samplers": [{"input": times, "output": places}],
                                                             "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}]})
        self.write("castle.glb", castle.binary())
        self.script(blocks(ROOT / "docs/animation.md", "lua castle")[0] + 'print(castle:find_child("GateOpen").position.y)')
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 90).stdout, "3.0\n")

    def test_no_kind_of_lua_example_is_left_out(self):
        kinds = {kind for page in PAGES for kind in re.findall(r"^```lua(?: (\w+))?", page.read_text(), re.M)}
        self.assertEqual(kinds, {"", "file", "knight", "castle", "level"})

    def test_the_example_shaders_compile(self):
        for name, text in files_of(ROOT / "docs/picture.md"):
            self.write(name, text + 'require("lope").root:add_child(require("lope.camera").Camera3D { position = lope.vec3(0, 0, 3) })' * name.endswith("lua"))
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1, "--screenshot", "a.png").stderr, "")

    def test_the_lift(self):
        self.write("castle.obj", "o Lift.001\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n")
        source = blocks(ROOT / "docs/levels.md", "lua level")[0].replace(".glb", ".obj")
        self.write("main.lua", source + 'lope.wait(120) print(lope.root:find_child("Lift.001").position)')
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 121).stdout, "vec3(0, 3, 0)\n")

    def test_the_example_game_json(self):
        self.write("game.json", blocks(ROOT / "docs/games.md", "json")[0])
        self.script('print(input.get_bindings("fire")[2])')
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1).stdout, "axis:righttrigger+\n")

    def test_the_tutorial(self):
        self.lope("new", "my-game")
        for name, text in files_of(ROOT / "docs/tutorial.md"):
            self.write(name, text)
        self.assertIn("3 passed", self.lope("test", ".").stdout)
        for dash, text in (("", "Jump from"), ("165 tap dash\n", "You win!")):  # only the dash reaches the island
            self.write("a.replay", "lope-replay 1\ngame my-game\n1 press forward\n101 release forward\n101 press right\n143 tap jump\n"
                       f'{dash}230 expect Hint.text:find("{text}")\n')
            self.lope("test", "a.replay")

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([\w/.-]*)#?([\w-]*)\)", page.read_text()):
                headings = re.findall(r"^#+ (.*)", (page.parent / path if path else page).read_text(errors="replace"), re.M)
                self.assertIn(anchor, ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)])


# Tables that a script writes and lope only reads, so there is none to look at.
WRITTEN_BY_SCRIPTS = {"Export", "QueryOptions", "BakeOptions", "Environment", "CueOptions", "TestOptions", "PlayOptions", "LayerSettings",
                      "TextOptions", "LevelOptions", "LineOptions", "RegionOptions", "Press"}

# Plain fields that only play or a script sets.
NIL_AT_FIRST = {"lope.Node": {"exports"}, "lope.Grapple": {"length"}, "lope.Zones": {"zone"}, "lope.Bot": {"agent"},
                "lope.Player": {"character", "active_move", "aim", "bot"}, "lope.Move": {"facing", "player"}, "lope.Rail": {"track"},
                "lope.Level": {"animation_player"}, "lope.Car": {"driver"}, "lope.Model3D": {"ragdoll"}}

EVENTS = "1 key down A\n1 mouse down left\n1 mouse move 1 1 5 5\n1 pad axis leftx 1\n1 press jump\n1 text a\n1 touch tap 1 5 5\n"


def lua_list(words):
    return "{" + ", ".join(f'"{word}"' for word in sorted(words)) + "}"


class Names(Case):
    """Each name in scripts/types, scripts/lope and the manual is looked up on its own class in a running game."""

    def running_names(self, classes):
        shutil.copytree(ROOT / "tests/system/api_game", self.folder, dirs_exist_ok=True)
        modules = re.findall(r"^## `(lope(?!.test).*)`", (ROOT / "docs/api.md").read_text(), re.M)
        words = {word for path in (ROOT / "runtime").rglob("*.c") for word in re.findall(r'"([a-zA-Z]\w*)"', path.read_text())}
        rows = ", ".join(f'["{name}"] = {lua_list(api.names_of(classes, name))}' for name in classes)
        self.write("annotated.lua", f"return {{ modules = {lua_list(modules)}, words = {lua_list(words)}, classes = {{ {rows} }} }}")
        self.write("a.replay", f"lope-replay 1\ngame .\n{EVENTS}40 end\n")
        printed = self.lope("run", "a.replay", "--headless", "--time-limit", 100000).stdout
        printed += self.lope("test", "runner_test.lua").stdout
        running = {}
        for kind, name, key in re.findall(r"^(class|has|cannot be made)\t(\S+)\t?(.*)", printed, re.M):
            self.assertNotEqual(kind, "cannot be made", (name, key))
            running.setdefault(name, set()).update([key] if key else [])
        return running

    def differences(self, sources):
        classes = api.read_classes(sources)
        running = self.running_names(classes)
        self.assertGreater(sum(map(len, running.values())), 800)
        found = [f"{name} is not annotated" for name in running if name not in classes]
        for name, own in classes.items():
            if name in running:
                found += [f"{name} has no {key}" for key in own.names - own.hidden - running[name] - NIL_AT_FIRST.get(name, set())]
                found += [f"{name} has {key}, which is not annotated" for key in running[name] - api.names_of(classes, name)]
            elif not own.is_private and name.removeprefix("lope.") not in WRITTEN_BY_SCRIPTS:
                found.append(f"api_game has no {name} to look at")
        return sorted(found)

    def test_annotations_and_classes_agree(self):
        self.maxDiff = None
        self.assertEqual(self.differences(api.annotated_sources()), [])

    def test_the_reference_has_a_row_for_each_name_of_the_running_program(self):
        classes, rows = api.read_classes(api.annotated_sources()), api.read_reference((ROOT / "docs/api.md").read_text())
        self.maxDiff = None
        self.assertEqual(sorted(f"{name}.{key}" for name, keys in self.running_names(classes).items() if not classes[name].is_private
                                for key in keys - api.names_of(rows, name) - api.hidden_names_of(classes, name)
                                if key[0].islower()), [])

    def test_the_defaults_of_the_reference_are_those_of_a_new_node(self):
        lines, module, name = [], "", ""
        for line in (ROOT / "docs/api.md").read_text().splitlines():
            if heading := re.match(r"## `(.*)`|### (.*)", line):
                module, name = heading[1] or module, heading[2]
            if stated := re.match(r"\| `\.(\w+).*; (true|false|nil|[\d.]+|\"\w+\")( (?!degrees)[\w ]+)? by default", line):
                lines.append(f'check("{module}", "{name}", "{stated[1]}", {stated[2]})')
        self.write("main.lua", """local function check(module, name, key, stated)
              local class = module ~= "lope.test" and require(module)[name]
              if getmetatable(class) ~= "class" and name ~= "Material" then return end
              local value = class {}[key]
              if getmetatable(value) == getmetatable(require("lope").vec3.ONE) or name .. key == "Materialuv_scale" then value = value.x end
              print(name, key, value == stated or tonumber(value) and math.abs(value - stated) < 1e-6 or tostring(value))
            end """ + "\n".join(lines))
        results = self.lope("run", ".", "--headless", "--ticks", 1).stdout.splitlines()
        self.assertGreater(len(results), 150)
        self.assertEqual([line for line in results if not line.endswith("\ttrue")], [])

    def test_a_name_on_the_wrong_class_is_found(self):
        moved = [source.replace("function Node3D:look_at(", "function Node:look_at(")
                 .replace("---@field step_height ", "---@field fov ") for source in api.annotated_sources()]
        found = self.differences(moved)
        for line in ("lope.Node has no look_at", "lope.CharacterBody3D has no fov",
                     "lope.CharacterBody3D has step_height, which is not annotated"):
            self.assertIn(line, found)

    def test_the_manual_puts_each_name_on_its_class(self):
        classes = api.read_classes(api.annotated_sources())
        self.maxDiff = None
        self.assertEqual([(page.name, name) for page in PAGES for name in api.wrong_names_in(page.read_text(), classes)], [])
        wrong = "`Area3D:move_and_slide()`, `input.raycast` and `lope.draw.fov`, but `Area3D:look_at` and `physics.raycast`"
        self.assertEqual(list(api.wrong_names_in(wrong, classes)), ["Area3D:move_and_slide", "input.raycast", "lope.draw.fov"])
