"""The manual's examples run, and its links lead somewhere."""
import re

from common import ROOT, Case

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
            files = files_of(page) if page.stem != "tutorial" else []
            for name, text in files:
                self.write(f"{page.stem}/{name}", text)
            if files:
                self.assertEqual(self.lope("test", page.stem).stderr, "")
        self.assertTrue((self.folder / "mods/stomp/main.lua").exists())

    def test_the_example_game_json(self):
        self.write("game.json", blocks(ROOT / "docs/games.md", "json")[0])
        self.script('print(input.get_bindings("fire")[2])')
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1).stdout, "axis:righttrigger+\n")

    def test_every_name_that_a_script_can_reach_is_defined_for_editors(self):
        self.script("""local seen = {}
            local function list(owner, name)
              if type(owner) ~= "table" or seen[owner] or lope.is_instance_valid(owner) then return end
              seen[owner] = true
              for key, value in next, owner do
                if type(key) == "string" and key:find "^%%a" then print(name, key) end
                if type(key) == "string" and key:find "^%%u" then list(value, key) end
              end
            end
            for name in ("%s"):gmatch "%%S+" do list(require(name), name) end
            list(lope.vec3, "vec3") list(lope.vec2, "vec2") list(lope.quat, "quat") list(lope.basis, "basis")"""
                    % " ".join(re.findall(r"^## `(lope(?!.test).*)`", (ROOT / "docs/api.md").read_text(), re.M)))
        reached = [line.split("\t") for line in self.lope("run", ".", "--headless", "--ticks", 0).stdout.splitlines()]
        # Methods of values cannot be listed from Lua, but every function in C is in a table of names.
        reached += [(path.name, name) for path in (ROOT / "runtime/bindings").glob("*.c")
                    for name in re.findall(r'\{"([a-z]\w*)", \w+[,}]', path.read_text())]
        sources = "".join(path.read_text() for folder in ("types", "lope") for path in (ROOT / "scripts" / folder).rglob("*.lua"))
        defined = set(re.findall(r"(?:@field (?:private |protected )?|function [\w.]+[.:]|^\s*[\w.]+\.|, \w+\.)(\w+)", sources, re.M))
        defined |= set(re.findall(r"(\w+) =", sources)) | {"print", "warn", "require"}
        self.assertGreater(len(reached), 800)
        self.assertEqual([name for name in reached if name[1] not in defined], [])

    def test_the_tutorial(self):
        self.lope("new", "my-game")
        for name, text in files_of(ROOT / "docs/tutorial.md"):
            self.write(name, text)
        self.assertIn("3 passed", self.lope("test", ".").stdout)

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([\w/.]*)#?([\w-]*)\)", page.read_text()):
                headings = re.findall(r"^#+ (.*)", (page.parent / path if path else page).read_text(errors="replace"), re.M)
                self.assertIn(anchor, ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)])
