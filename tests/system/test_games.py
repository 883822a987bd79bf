"""The Last Lantern, the templates of lope new, and the replays that Lua tests keep."""
import struct
import unittest

from common import ROOT, SANITIZED, Case

LANTERN = ROOT / "scripts/lantern"
TEMPLATES = sorted(path.name for path in (ROOT / "scripts/templates").iterdir())


class Lantern(Case):
    def test_its_fight_and_menus_survive_rollback(self):
        self.assertIn("2 passed", self.lope("test", LANTERN / "tests/fight.replay", LANTERN / "tests/menus.replay", "--rewind").stdout)

    @unittest.skipIf(SANITIZED, "too slow")
    def test_its_own_tests(self):
        run = self.lope("test", LANTERN)
        self.assert_has(run.stdout, "a bot finishes the game", "finish.replay")
        self.assertNotIn("warning", run.stdout + run.stderr)

    def test_it_uses_only_the_public_modules(self):
        for path in LANTERN.rglob("*.lua"):
            self.assertNotRegex(path.read_text(), r"lope\.(host|internal|privileged|runner|probe)|\"lope\.\w+\.\w+\"", path)


class Templates(Case):
    def test_each_passes_its_test_and_plays_it_packed(self):
        self.assertEqual(len(TEMPLATES), 4)
        for name in TEMPLATES:
            with self.subTest(name):
                self.lope("new", name, "--template", name)
                self.assertEqual(self.lope("test", name).stdout.splitlines()[1:], ["1 passed, 0 failed"])
                self.lope("pack", name, "-o", "packed")
                args = ["--headless", "--hash", "--replay", next((self.folder / name).glob("*.replay"))]
                self.assertEqual(self.lope(*args, program=self.folder / "packed").stdout, self.lope("run", *args).stdout)

    def test_a_wrong_one_makes_nothing(self):
        self.assert_has(self.lope("new", "game", "--template", "racing", status=2).stderr, "racing", *TEMPLATES)
        self.assertFalse((self.folder / "game").exists())


class KeptReplays(Case):
    def setUp(self):
        super().setUp()
        self.script('root:add_child(level.box { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) }) root:add_child(require "lope.player" {})')

    def keep(self, ticks, *flags, **options):
        self.write("a_test.lua", f"""require("lope.test").open("."):press("forward"):wait({ticks})
            :expect("Player.position.z < -1 and #root:get_children() == 2"):keep_replay("a.replay")""")
        return self.lope("test", "a_test.lua", *flags, **options)

    def test_one_is_written_when_it_is_missing_and_on_update(self):
        self.keep(30)
        self.assertRegex((self.folder / "a.replay").read_text(), r"1 press forward\n30 expect Player.* == 2\n30 check \w{16}\n$")
        self.assertIn("1 passed", self.lope("test", "a.replay").stdout)
        self.keep(40)
        self.assertIn("30 check", (self.folder / "a.replay").read_text())
        self.keep(40, "--update")
        self.assertIn("40 check", (self.folder / "a.replay").read_text())

    def test_it_never_replaces_another_replay(self):
        mine = self.write("a.replay", "lope-replay 1\ngame .\n5 end\n")
        self.assertIn("will not write over", self.keep(30, "--update", status=1).stdout)
        self.assertEqual(mine.read_text(), "lope-replay 1\ngame .\n5 end\n")


class Capture(Case):
    def test_it_keeps_the_seconds_that_are_asked_for(self):
        self.script('root:add_child(lope.Node { _draw = function(_, canvas) canvas:rect(5 * lope.tick(), 0, 99, 99, "#f00") end })')
        self.lope("run", ".", "--headless", "--ticks", 200, "--capture", "a.gif", "--capture-seconds", 2, "--capture-fps", 5, "--capture-width", 64)
        delays = [struct.unpack("<H", part[1:3])[0] for part in (self.folder / "a.gif").read_bytes().split(b"\x21\xf9\x04")[1:]]
        self.assertEqual(sum(delays), 200)  # hundredths of a second
