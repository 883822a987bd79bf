"""The manual's examples run, and its links lead somewhere."""
import re

from common import ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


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
            files = re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", page.read_text(), re.M | re.S)
            for name, text in files:
                self.write(f"{page.stem}/{name}", text)
            if files:
                self.assertEqual(self.lope("test", page.stem).stderr, "")
        self.assertTrue((self.folder / "mods/stomp/main.lua").exists())

    def test_the_example_game_json(self):
        self.write("game.json", blocks(ROOT / "docs/games.md", "json")[0])
        self.script('print(input.get_bindings("fire")[2])')
        self.assertEqual(self.lope("run", ".", "--headless", "--ticks", 1).stdout, "axis:righttrigger+\n")

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([\w/.]*)#?([\w-]*)\)", page.read_text()):
                headings = re.findall(r"^#+ (.*)", (page.parent / path if path else page).read_text(), re.M)
                self.assertIn(anchor, ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)])
