"""Each port gives what Linux gives, to the bit."""
import re
import shutil

from common import ROOT, SHARED
from ports import PortCase

TESTS = ["tests/lua", "scripts/demos", "scripts/mods", "scripts/templates", "tests/formats", *["tests/levels"] * SHARED.is_dir()]

# What C libraries and 32-bit machines do in their own ways.
CORNERS = r"""
local nan, values = 0 / 0, { 0.1, 1 / 3, 1e15, 1e16, 1e100, 5e-324, -0.0, 2^53, 0.5, 2.5, 1e-5, 123456.789, 1 / 0, -1 / 0, 0 / 0, -(0 / 0) }
for _, value in ipairs(values) do print(value, ("%g %e %.3f %a %.2a %10.0f %.17g %q %+G"):format(value, value, value, value, value, value, value, value, value)) end
for _, text in ipairs { "0x1p-1074", "0x.8p1", "1e400", "2.2250738585072011e-308", "9007199254740993", "0x7fffffffffffffffff", "1e", "inf", "nan" } do print(tonumber(text)) end
print(("%d %x %5s %c %i"):format(math.mininteger, -1, "a", 65, 1 << 40), math.fmod(1e300, 7), 5.5 % -2, 2^0.5, 10^-300, math.exp(1), math.log(7, 2), nan ~= nan)
for _, format in ipairs { "l", "L", "T", "j", "n", "i", "!bj", "!bd" } do print(format, string.packsize(format)) end
print(string.pack("s", "a"):byte(1, -1))
for _, call in ipairs { { string.rep, "x", 1 << 40 }, { string.rep, "ab", 1 << 31 }, { string.sub, "abc", 1 << 32, (1 << 32) + 2 }, { string.byte, "abc", (1 << 32) + 1 },
  { string.find, "abc", "b", (1 << 32) + 1 }, { string.sub, "abc", 2, (1 << 32) + 2 }, { table.unpack, {}, 1, 1 << 32 }, { utf8.len, "abc", (1 << 32) + 1 }, { string.unpack, "b", "abc", (1 << 32) + 1 },
  { string.match, "abc", ".", (1 << 32) + 1 }, { utf8.codepoint, "abc", (1 << 32) + 1 }, { string.gmatch("abc", ".", (1 << 32) + 1) }, { select, (1 << 32) + 1, 1, 2 } } do
  print(pcall(table.unpack(call)))
end
local mixed, sorted = { [1.5] = 1, [true] = 2, [{}] = 3, z = 4, [1 << 40] = 5, [print] = 6, a = 7, [-1] = 8 }, {}
for _, value in pairs(mixed) do print(value) end
for i = 1, 300 do sorted[i] = { key = math.random(9), id = i } end
table.sort(sorted, function(a, b) return a.key < b.key end)
print(sorted[1].id, sorted[150].id, sorted[300].id, "a" < "B", "\u{e9}" < "z", ("\xe9"):upper():byte(), ("\xa0"):find "%s", tostring {}, #{ 1, nil, 3, nil, 5, nil })
local function depth(n) local ok, deepest = pcall(depth, n + 1) return ok and deepest or n end
local function plain(n) return 1 + plain(n + 1) end
print(depth(1), pcall(plain, 1))
print(pcall(string.gsub, ("a"):rep(300000), ("a?"):rep(300) .. "b", ""))
"""


class Hashes(PortCase):
    def test_every_replay_and_lua_test(self):
        """The replays hold Linux's hashes."""
        def passed(run):
            return sorted(re.findall("^ok +(.*)", run.stdout, re.M))
        expected = passed(self.portable("test", *TESTS, cwd=ROOT))
        self.assertGreater(len(expected), 400)
        for port in (self.wine, self.node):
            with self.subTest(port.__name__):
                self.assertEqual(passed(port("test", *TESTS, cwd=ROOT)), expected)

    def test_one_replay_finishes_the_packed_game_everywhere(self):
        """Its last lines expect the ending, and check the hash."""
        game = ROOT / "scripts/lantern"
        for name in ("lantern.bin", "lantern.exe", "lantern.zip"):
            self.lope("pack", game, "-o", name)
        shutil.unpack_archive(self.folder / "lantern.zip", self.folder / "page")
        args = ["--headless", "--hash", "--replay", shutil.copy(game / "tests/finish.replay", self.folder)]
        expected = "hash " + (game / "tests/finish.replay").read_text().split()[-1]
        for run in (self.call(["./lantern.bin", *args]), self.wine(*args, program="lantern.exe"), self.node("run", "page/game.zip", *args)):
            self.assertEqual(run.stdout.strip(), expected)

    def test_the_corners_of_lua(self):
        self.script(CORNERS)
        args = ["run", ".", "--headless", "--ticks", 1, "--hash"]
        expected = self.lope(*args).stdout.splitlines()
        self.assertIn("0.1\t0.1 1.000000e-01 0.100 0x1.999999999999ap-4", expected[0])
        self.maxDiff = None
        for port in (self.portable, self.wine, self.node):
            with self.subTest(port.__name__):
                self.assertEqual(port(*args).stdout.splitlines(), expected)

    def test_a_bake_has_the_same_bytes(self):
        levels = [ROOT / "scripts/templates/platformer/level.obj", ROOT / "scripts/demos/mill/mill.glb", *sorted(SHARED.glob("levels/*.glb"))[:9]]
        for level in levels:
            shutil.copy(level, self.folder)
            self.lope("bake", level.name, "-o", "linux.navmesh")
            for port in (self.portable, self.wine, self.node):
                with self.subTest(port.__name__, level=level.name):
                    port("bake", level.name, "-o", "port.navmesh")
                    self.assertTrue((self.folder / "port.navmesh").read_bytes() == (self.folder / "linux.navmesh").read_bytes())

    def test_a_stuck_script_is_stopped_and_a_greedy_one_too(self):
        for source, words in (("lope.wait(2) while true do pcall(function() while true do end end) end", "main.lua:1"),
                              ("local all = {} for i = 1, 1e9 do all[i] = ('x'):rep(1 << 20) .. i end", "memory")):
            self.script(source)
            for port in (self.portable, self.wine, self.node):
                with self.subTest(port.__name__):
                    self.assertIn(words, port("run", ".", "--headless", "--ticks", 9, "--time-limit", 300 if "pcall" in source else 60000, status=1).stderr)
