"""Threads, and the work that a large game spreads over ticks, change no result. Lint also runs this under ThreadSanitizer."""
import os
import re
import subprocess
import unittest

from common import LOPE, ROOT, SANITIZED, Case

LARGE = ROOT / "tests/lua/large/large.replay"
OTHER_BUILD = ROOT / "build/other/debug/lope"

LARGE_HEAP = """local holder = root:add_child(lope.Node { name = "Holder" })
holder.rows, holder.text, holder.paint = {}, ("long "):rep(9000), draw.Material { metallic = 0.5 }
for index = 1, 60000 do holder.rows[index] = { index, at = vec3(index, 0, 0), name = "row " .. index } end
while true do
  local row = holder.rows[math.random(#holder.rows)]
  row[1], row.at, holder.paint.metallic = math.random(), row.at * 2, math.random()
  lope.wait(1)
end
"""


class Threads(Case):
    def test_any_number_gives_the_replays_hash(self):
        self.assertIn(" check ", LARGE.read_text())
        for threads in (1, 2, 5)[SANITIZED:]:
            self.assertEqual(self.lope("run", LARGE, "--headless", "--fps", 20, "--threads", threads).stderr, "")

    @unittest.skipIf(SANITIZED, "it has no other build")
    def test_so_does_the_scalar_form(self):
        self.assertEqual(self.lope("run", LARGE, "--headless", "--time-limit", 99999, program=OTHER_BUILD).stderr, "")

    @unittest.skipIf(SANITIZED, "graphics drivers have threads of their own")
    def test_the_picture_is_the_same(self):
        for threads in (1, 3):
            self.lope("run", LARGE, "--headless", "--ticks", 5, "--threads", threads, "--screenshot", f"{threads}.png")
        self.assertEqual((self.folder / "1.png").read_bytes(), (self.folder / "3.png").read_bytes())

    def count_threads(self, game, threads):
        """Once it has played for a while. The game never ends."""
        self.write("mod/mod.json", '{"id": "tell"}')
        self.script('lope.wait(5) while true do print(("."):rep(999)) lope.wait(1) end', "mod/main.lua")
        command = [LOPE, "run", game, "--headless", "--mod", "mod", "--threads", str(threads), "--time-limit", "99999"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            try:
                self.assertEqual(process.stdout.read(1), b".")
                return len(os.listdir(f"/proc/{process.pid}/task"))
            finally:
                process.kill()

    def test_only_a_large_game_starts_any(self):
        small = ROOT / "scripts/demos/playground"
        alone = self.count_threads(small, 1)
        self.assertEqual(self.count_threads(small, 4), alone)
        self.assertEqual(self.count_threads(LARGE.parent, 4), alone + 3)

    def test_a_wrong_number_is_refused(self):
        self.assert_has(self.lope("run", LARGE, "--threads", 0, status=2).stderr, "--threads", "64")


class Checks(Case):
    def test_a_large_games_checks_come_late_but_in_their_places(self):
        self.script(LARGE_HEAP)
        self.write("in.replay", "lope-replay 1\ngame .\n" + "".join(f"{tick} key tap A\n" for tick in range(55, 130)) + "200 end\n")
        self.lope("run", "in.replay", "--headless", "--record", "out.replay", "--time-limit", 99999)
        record = (self.folder / "out.replay").read_text()
        self.assertEqual(re.findall(r"^(\d+) check", record, re.M), ["60", "120", "180", "200"])
        ticks = [int(tick) for tick in re.findall(r"^\d+", record, re.M)]
        self.assertEqual(ticks, sorted(ticks))
        self.assertEqual(self.lope("run", "out.replay", "--headless", "--time-limit", 99999).stderr, "")

    def test_globals_and_modules_are_in_the_hash(self):
        self.write("state.lua", "return { inner = {} }")
        for source in ("score = %d", "scores = { { %d } }", 'require("state").inner.score = %d'):
            hashes = []
            for score in (1, 2, 1):
                self.script(source % score)
                hashes.append(self.hash_of(".", "--headless", "--ticks", 1))
            self.assertNotEqual(hashes[0], hashes[1], source)
            self.assertEqual(hashes[0], hashes[2], source)

    def test_how_a_table_was_filled_is_not(self):
        hashes = set()
        for fill in ("for i = 1, 9 do t[i] = i end", "for i = 9, 1, -1 do t[i] = i end",
                     "for i = 1, 16 do t[i] = i end t.x = 1 t.x = nil for i = 10, 16 do t[i] = nil end local _ = #t"):
            self.script("t = {} " + fill)
            hashes.add(self.hash_of(".", "--headless", "--ticks", 1))
        self.assertEqual(len(hashes), 1)
