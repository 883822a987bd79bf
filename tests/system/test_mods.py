"""Finding, ordering, isolating and switching off mods."""
import json
import re
import zipfile

from common import Case


class Mods(Case):
    def setUp(self):
        super().setUp()
        self.script("", "game/main.lua")

    def mod(self, name, source="", place="game/mods/", **manifest):
        self.write(f"{place}{name}/mod.json", json.dumps({"id": name, **manifest}))
        self.script('local mods = require "lope.mods" ' + source, f"{place}{name}/main.lua")

    def play(self, *args, ticks=3, **options):
        return self.lope("run", "game", "--headless", "--ticks", ticks, *args, **options)

    def test_the_order_is_dependencies_then_order_then_id(self):
        for name, manifest in [("a", {"dependencies": ["d"]}), ("b", {}), ("c", {}), ("d", {"order": 5}), ("e", {"order": -1})]:
            self.mod(name, f'print "{name}"', place="" if name in "bd" else "game/mods/", **manifest)
        for first, second in ("bd", "db"):
            self.assertEqual(self.play("--mod", first, "--mod", second).stdout.split(), list("ebcda"))

    def test_what_cannot_load_is_named(self):
        self.mod("b", version="1.9", dependencies=["c"])
        self.mod("c")
        for manifest, words in [({"dependencies": ["gone"]}, ["'a' needs the mod 'gone'"]),
                                ({"dependencies": {"b": "1.10"}}, ["'a' needs version 1.10", "1.9"]),
                                ({"dependencies": ["a"]}, ["cycle", "'a' needs 'a'"]), ({"id": "c"}, ["both have the id 'c'"]),
                                ({"ordre": 1}, ["mods/a/mod.json:1:", "did you mean 'order'"]), ({"format": 2}, ["newer lope"])]:
            self.mod("a", **manifest)
            self.assert_has(self.play(status=2).stderr, *words)
        self.mod("a", dependencies=["b"])
        self.mod("c", dependencies=["a"])
        self.assert_has(self.play(status=2).stderr, "cycle", "needs 'a'", "needs 'b'", "needs 'c'")

    def test_what_looks_like_a_mod_is_loaded_or_named(self):
        self.mod("linked", 'print "linked"', place="elsewhere/")
        self.mod("deep", 'print "deep"', place="game/mods/deep-1.0/")
        self.write("game/mods/upper/Mod.json", '{"id": "upper"}')
        self.write("game/mods/cap/mod.json", '{"id": "cap"}')
        self.write("game/mods/cap/Main.lua", "")
        self.write("game/mods/packed.7z", "")
        (self.folder / "game/mods/linked").symlink_to("../../elsewhere/linked")
        (self.folder / "game/mods/dangling").symlink_to("nowhere")
        run = self.play()
        self.assertEqual(run.stdout, "linked\n")
        self.assert_has(run.stderr, "deep-1.0 is not loaded: the mod is in its folder deep", "rename its Mod.json to mod.json",
                        "Main.lua is ignored; rename it to main.lua", "packed.7z is not loaded", "dangling is not loaded")

    def test_files_are_replaced_and_a_clash_names_both(self):
        self.script('print((require "greeting"))', "game/main.lua")
        self.write("game/greeting.lua", "return 'game'")
        for name in "ab":
            self.mod(name)
            self.write(f"game/mods/{name}/greeting.lua", f"return '{name}'")
        run = self.play()
        self.assertEqual(run.stdout, "b\n")
        self.assertIn("'a' and 'b' both replace greeting.lua", run.stderr)

    def test_a_zip_is_a_mod_and_its_entries_stay_inside_it(self):
        self.write("secret.lua", "print 'leaked'")
        for place, args in (("z.zip", ["--mod", "z.zip"]), ("game/mods/z.zip", [])):
            (self.folder / place).parent.mkdir(exist_ok=True)
            with zipfile.ZipFile(self.folder / place, "w") as file:
                file.writestr("mod.json", '{"id": "z"}')
                file.writestr("main.lua", 'print(1, (pcall(require, "link")), (pcall(require("lope").change_scene, "../secret.lua")))')
                link = zipfile.ZipInfo("link.lua")
                link.create_system, link.external_attr = 3, 0o120777 << 16
                file.writestr(link, "../secret.lua")
            self.assertEqual(self.play(*args).stdout, "1\tfalse\tfalse\n")

    def test_links_and_uris_do_not_lead_out_of_a_mod(self):
        self.mod("a", 'print(pcall(require, "link")) print(pcall(level.load, "out.gltf"))', place="")
        (self.folder / "a/link.lua").symlink_to(self.write("secret.lua", "print 'leaked'"))
        self.write("secret.bin", bytes(36))
        for uri in ("../secret.bin", "..%2Fsecret.bin", str(self.folder / "secret.bin"), f"file://{self.folder}/secret.bin"):
            self.write("a/out.gltf", json.dumps({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": uri, "byteLength": 36}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                "bufferViews": [{"buffer": 0, "byteLength": 36}]}))
            lines = self.play("--mod", "a").stdout.splitlines()
            self.assertEqual([line.split("\t")[0] for line in lines], ["false", "false"])
            self.assertIn("secret.bin", lines[1])

    def test_a_mod_changes_the_library_for_itself_alone(self):
        look = ('lope.after(2, function() print(mine, math.floor(1.5), ("a"):upper(), vec3(3, 4, 0):length(), '
                'physics.CharacterBody3D {}:is_on_floor(), input.get_axis ~= nil) end)')
        self.script(look, "game/main.lua")
        self.mod("a", """mine, math.floor, string.upper, input.get_axis = 1, nil, nil, nil
            require("lope.player").states.air, require("lope.player").exports.speed.default = nil, 1
            getmetatable("").__index = {}
            pcall(function() getmetatable(vec3.UP).__index = {} end)
            pcall(function() physics.CharacterBody3D.is_on_floor = function() return "mine" end end)
            pcall(function() getmetatable(root).add_child = nil end)
            print(mine, (pcall(require, "lope.host")))""")
        self.mod("b", look + ' assert(root:add_child(require "lope.player" {}).speed == 6)')
        self.assertEqual(self.play().stdout, "1\tfalse\n" + "nil\t1\tA\t5.0\tfalse\ttrue\n" * 2)

    def test_a_failing_mod_goes_off_and_the_game_and_its_replay_go_on(self):
        self.script("""function step() return 1 end
            root:add_child(lope.Node3D { name = "Box", _physics_process = function(self)
              self.position = self.position + vec3(step(), 0, 0)
              if lope.tick() >= 40 then print(self.position.x) end
            end })""", "game/main.lua")
        self.mod("needy", dependencies=["bad"])
        self.mod("good", 'lope.after(41, function() print(#mods.list()) end)')
        for fault in ('error "boom"', "while true do pcall(function() while true do end end) end",
                      "local function f() return 1 + f() end f()", '("a"):rep(40):find(("a*"):rep(40) .. "b")',
                      "local all = {} while true do all[#all + 1] = ('x'):rep(1 << 20) .. #all end"):
            with self.subTest(fault):
                self.mod("bad", f'mods.hook("step", function(step) if lope.tick() == 40 then print "undone"; {fault} end return 2 * step() end)')
                run = self.play("--time-limit", 300, "--record", "a.replay", "--hash", ticks=41)
                self.assertEqual(run.stdout.split()[:3], ["79.0", "1", "80.0"])
                self.assert_has(run.stderr, "the mod 'bad' is switched off", "mod:bad/main.lua:1:", "so is the mod 'needy'")
                self.assertIn("40 mod off bad", (self.folder / "a.replay").read_text())
                again = self.lope("run", "a.replay", "--headless", "--hash")
                self.assertEqual(again.stdout, run.stdout)

    def test_a_failing_mod_is_silenced_wherever_its_code_waits(self):
        for source in ("lope.after(2, fail)", "lope.every(2, fail)", "lope.after(2, function() lope.defer(fail) end)",
                       "lope.after(2, coroutine.wrap(fail))", "lope.after(2, function() lope.after(1, fail) end)"):
            self.mod("a", 'local function fail() print "clue" error "boom" end ' + source)
            run = self.play(ticks=9)
            self.assertEqual((run.stdout, run.stderr.count("boom")), ("", 1))
            self.assertIn("had printed:\nclue", run.stderr)

    def test_hooks_outlast_a_reload(self):
        self.script('local rules = require "rules" lope.every(1, function() print(rules.points()) end)', "game/main.lua")
        self.write("game/rules.lua", "return { points = function() return 1 end }")
        for name in "ab":
            self.mod(name, 'mods.hook(require "rules", "points", function(points) return 2 * points() end)')
        self.write("a.replay", 'lope-replay 1\ngame game\n2 reload rules.lua "return { lives = 3, points = function() return 5 end }"\n')
        self.assertEqual(self.lope("run", "a.replay", "--headless").stdout, "4\n20\n")

    def test_a_mod_that_fails_as_it_starts_leaves_nothing(self):
        self.script("lope.after(1, function() print(root:find_child('Junk')) end)", "game/main.lua")
        self.mod("a", 'root:add_child(lope.Node { name = "Junk" }) error "boom"')
        run = self.play()
        self.assertEqual(run.stdout, "nil\n")
        self.assert_has(run.stderr, "'a' is switched off", "boom")

    def test_a_replay_keeps_to_the_mods_that_it_was_made_with(self):
        self.mod("a", "print 'a'")
        self.mod("b", "print 'b'", place="")
        self.play("--mod", "b", "--record", "a.replay")
        self.mod("c", "print 'c'")
        self.assertEqual(self.lope("run", "a.replay", "--headless").stdout, "a\nb\n")

    CARELESS = {
        "tune": {"tunables.json": '{"Enemy": {"speed": 20}}'},
        "hook": {"main.lua": 'require("lope.mods").hook(require "rules", "points", function(points) points() end)'},
        "module": {"rules.lua": "local rules = {} function rules.points() return 2 end"},
        "level": {"level.obj": "v 1,5 0 0"},
        "defer": {"main.lua": 'local lope = require "lope" local function again() lope.defer(again) end lope.after(5, again)'},
        "spoiler": {"main.lua": 'require("lope").after(3, function() require("rules").bonus = nil end)'},
    }

    def make_game_of_rules(self):
        self.write("game/level.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
        self.write("game/rules.lua", "return { bonus = 1, points = function() return 1 end }")
        self.script("""local rules, Enemy = require "rules", lope.Node:extend("Enemy")
            root:add_child(level.load("level.obj"))
            Enemy.exports = { speed = { default = 3, min = 0, max = 10 } }
            lope.after(70, function() root:add_child(Enemy {}) print(rules.points() + rules.bonus) end)
            lope.after(80, function() print(#require("lope.mods").list()) end)""", "game/main.lua")
        for name in "abyz":  # one of these is always on the stack
            self.mod(name, 'if type(require "rules") == "table" then mods.hook(require "rules", "points", function(f) local n = f() return n end) end')

    def add_careless(self, name):
        for file, text in {"mod.json": json.dumps({"id": name}), **self.CARELESS[name]}.items():
            self.write(f"{name}/{file}", text)
        return "--mod", name

    def test_the_mod_whose_absence_cures_a_failure_goes_off(self):
        self.make_game_of_rules()
        for names in [[name] for name in self.CARELESS] + [["hook", "tune"]]:
            with self.subTest(names):
                run = self.play(*(word for name in names for word in self.add_careless(name)), "--record", "a.replay", "--hash", ticks=90)
                self.assertEqual(run.stdout.split()[:2], ["2", "4"])
                self.assertEqual(sorted(re.findall(r"the mod '(\w+)' is switched off", run.stderr)), names)
                self.assertEqual(self.lope("run", "a.replay", "--headless", "--hash").stdout, run.stdout)
                self.lope("test", "a.replay", "--rewind")

    def test_no_mod_is_blamed_for_a_fault_of_the_game(self):
        self.make_game_of_rules()
        self.write("game/rules.lua", "return { points = function() print 'once' error 'own' end }")
        run = self.play(ticks=90, status=1)
        self.assertEqual(run.stdout, "once\n")
        self.assertIn("error on tick 70: rules.lua:1: own", run.stderr)
        self.assertNotIn("switched off", run.stderr)

    def test_a_test_fails_when_a_mod_goes_off_unexpectedly(self):
        self.mod("a", "lope.after(2, error)", place="")
        self.write("a/a.replay", "lope-replay 1\ngame ../game\nmod .\n5 end\n")
        self.write("a/b.replay", "lope-replay 1\ngame ../game\nmod .\n2 mod off a\n5 end\n")
        self.write("a/c_test.lua", """local test = require "lope.test"
            test.case("blind", function() test.open("../game", { mods = { "." } }):wait(5) end)
            test.case("aware", function() assert(select(2, test.open("../game", { mods = { "." } }):wait(5):output()):find "off") end)""")
        run = self.lope("test", "a", status=1)
        self.assertEqual(re.findall(r"^(ok|FAIL)", run.stdout, re.M), ["FAIL", "ok", "FAIL", "ok"])
        self.assertEqual(run.stdout.count("the mod 'a' was switched off"), 2)

    def test_many_mods_start_on_a_large_heap_and_their_patches_are_undone(self):
        self.script("""DATA = {} for i = 1, 100000 do DATA[i] = { x = i, y = i, hp = 3 } end
            lope.after(2, function() print(#require("lope.mods").list(), require("rules").points(), require("m1_rules").points()) end)""",
                    "game/main.lua")
        self.write("game/rules.lua", "return { points = function() return 1 end }")
        for number in range(1, 51):
            self.mod(f"m{number}", order=number)
        self.mod("m1", 'require "rules" require "m1_rules"')
        self.write("game/mods/m1/m1_rules.lua", "return { points = function() return 2 end }")
        self.mod("m50", 'require("rules").points, require("m1_rules").points = function() end, function() end lope.after(1, error)', order=50)
        self.assertEqual(self.play("--time-limit", 500).stdout, "49\t1\t2\n")

    def test_a_change_to_a_class_of_lope_reaches_the_game_or_says_why_not(self):
        self.script('root:add_child(require "lope.player" {})', "game/main.lua")
        self.mod("a", """local Player = require "lope.player"
            mods.hook(Player, "move", function(move, ...) print "hooked" return move(...) end)
            function Player:jump() end
            mods.hook(input, "get_vector", print)""")
        run = self.play(ticks=1)
        self.assertEqual(run.stdout, "hooked\n")
        self.assert_has(run.stderr, "sets Player.jump in its own copy", "a hook on 'get_vector' changes nothing")
