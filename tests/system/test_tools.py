"""explore, plot, --capture, and the options of `lope test`."""
import csv
import re
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from common import LOPE, ROOT, SANITIZED, Case, Picture

FAULTY = ROOT / "tests/faulty"
TOUR = ROOT / "scripts/demos/playground/tour.replay"
FLOOR = "root:add_child(level.box { size = vec3(400, 1, 400), position = vec3(0, -0.5, 0) }) "
PLAYER = 'local player = root:add_child(require "lope.player" { name = "Player" }) '


class Headless(Case):
    def start(self, source, *args):
        """Returns once the game has played a minute of its own time."""
        self.script(source + ' lope.wait(3600) warn("played")')
        game = self.enterContext(subprocess.Popen([LOPE, "run", ".", "--headless", *args], cwd=self.folder,
                                                  stderr=subprocess.PIPE, text=True))
        self.addCleanup(game.kill)
        self.assertIn("played", game.stderr.readline())
        return game

    @unittest.skipIf(SANITIZED, "ASan takes memory of its own")
    def test_it_keeps_no_keyframes(self):
        def peak_megabytes(kept):
            game = self.start(f'KEPT = string.rep("x", {kept} << 20)')
            status = Path(f"/proc/{game.pid}/status").read_text()
            game.kill()
            return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

        # Making the string takes twice its size. Each keyframe would take that again.
        self.assertLess(peak_megabytes(16) - peak_megabytes(0), 3 * 16)

    def test_it_watches_no_files(self):
        game = self.start("", "--record", "a.replay")
        self.script("-- edited")
        time.sleep(0.5)  # a window would have looked five times
        game.terminate()
        self.assertEqual(game.communicate(timeout=60)[1], "")
        self.assertNotIn("reload", (self.folder / "a.replay").read_text())


class Explore(Case):
    def findings(self, game, *args):
        """The kinds, once each replay has been seen to be short and to fail."""
        self.lope("explore", game, "-o", "found", *args, status=1)
        self.assertGreater(Picture(self.folder / "found/map.png").width, 0)
        replays = list((self.folder / "found").glob("*.replay"))
        for replay in replays:
            self.assertLessEqual(len(re.findall(r"^\d+ +(?!expect|end)\w", replay.read_text(), re.M)), 20)
            self.assertNotRegex(self.lope("test", replay, status=1).stdout, "has no|attempt to")
        return {replay.stem.split("-")[0] for replay in replays}

    @unittest.skipIf(SANITIZED, "too slow there")
    def test_it_finds_the_three_planted_faults(self):
        self.assertEqual(self.findings(FAULTY, "--ticks", 4000000, "--seed", 1), {"error", "fall", "trap"})

    def test_it_finds_nothing_once_they_are_fixed(self):
        self.lope("explore", FAULTY, "--ticks", 20000 if SANITIZED else 400000, "--", "fixed")

    def test_a_mistyped_node_is_no_all_clear(self):
        run = self.lope("explore", self.script(FLOOR + PLAYER), "--ticks", 500, "--node", "Playr", status=2)
        self.assert_has(run.stderr, "no 3D node called 'Playr'")

    def test_an_interrupted_search_keeps_what_it_has(self):
        command = [LOPE, "explore", self.script(FLOOR + PLAYER), "--seconds", "4"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as search:
            search.stderr.readline()  # its first progress
            search.send_signal(signal.SIGINT)
            self.assert_has(search.communicate(timeout=60)[0], "0 found")
        self.assertGreater(Picture(self.folder / "findings/map.png").width, 0)

    def test_an_invariant(self):
        self.script(FLOOR + PLAYER + 'lope.invariant("stays near", function() return player.position.x < 6 end)')
        self.assertEqual(self.findings(".", "--ticks", 8000), {"error"})
        self.assertIn("stays near", self.lope("test", "found", status=1).stdout)

    def test_it_works_menus_and_follows_the_player_into_later_scenes(self):
        self.script("""local ui = require "lope.ui"
            root:add_child(ui.Column { anchor = lope.vec2(0.5), ui.Button { text = "Options" }, ui.Button { text = "Quit", pressed = function() lope.quit() end },
              ui.Button { text = "New game", pressed = function() lope.change_scene "first" end } })""")
        self.script(FLOOR + PLAYER + 'lope.every(1, function() if player.position.x > 5 then lope.change_scene "second" end end)', "first.lua")
        self.script(FLOOR + PLAYER + 'lope.invariant("the far side", function() return player.position.z < 12 end)', "second.lua")
        self.assertEqual(self.findings(".", "--ticks", 60000), {"error"})
        self.assertIn("the far side", self.lope("test", "found", status=1).stdout)

    def test_ending_inside_the_level(self):
        self.script(FLOOR + """root:add_child(level.box { size = vec3(4, 4, 4), position = vec3(9, 2, 0) })
            root:add_child(physics.CharacterBody3D { name = "Player", _physics_process = function(self)
              if input.is_action_just_pressed("jump") then self.position = vec3(9, 1, 0) end end })""")
        self.assertIn("inside", self.findings(".", "--ticks", 5000))


class Pictures(Case):
    def test_the_table_has_the_jump_that_was_asked_for(self):
        self.script(FLOOR + PLAYER)
        self.write("a.replay", "lope-replay 1\ngame .\n1 press right\n20 tap jump\n90 end\n")
        self.lope("plot", "a.replay", "-o", "a.csv")
        with open(self.folder / "a.csv") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual(rows[-1]["tick"], "90")
        self.assertAlmostEqual(max(float(row["y"]) for row in rows), 1.4, delta=0.01)
        self.assertAlmostEqual(float(rows[-1]["speed"]), 6, delta=0.01)
        self.assertEqual({row["state"] for row in rows[5:]}, {"move", "air"})

    def test_a_scripts_text_stays_text(self):
        self.script("""root:add_child(lope.Node3D { name = "Player" }).state = '=1+1,"</text><b>'""")
        self.write("@a.replay", "lope-replay 1\ngame .\n9 end\n")
        for name in ("a.csv", "a.svg"):
            self.lope("plot", "@a.replay", "-o", name)
        with open(self.folder / "a.csv") as file:
            self.assertEqual(list(csv.reader(file))[1][-2:], ["'=1+1,\"</text><b>", "'@a.replay"])
        self.assertIn('=1+1,"</text><b>', list(ElementTree.parse(self.folder / "a.svg").getroot().itertext()))

    def test_two_runs_on_one_plot(self):
        self.script(FLOOR + PLAYER)
        for name in ("left", "right"):
            self.write(f"<{name}&.replay", f"lope-replay 1\ngame .\n1 press {name}\n30 end\n")
        self.lope("plot", "<left&.replay", "<right&.replay", "-o", "a.svg")
        self.assert_has(" ".join(ElementTree.parse(self.folder / "a.svg").getroot().itertext()), "<left&", "<right&", "move")

    def test_a_capture_loops_at_the_size_and_rate_given(self):
        self.lope("run", TOUR, "--headless", "--ticks", 60, "--capture", "a.gif", "--capture-width", 160, "--capture-fps", 10)
        data = (self.folder / "a.gif").read_bytes()
        self.assertEqual((data[:6], *struct.unpack("<HH", data[6:10])), (b"GIF89a", 160, 90))
        self.assertIn(b"NETSCAPE2.0\3\1\0\0", data)
        delays = [struct.unpack("<H", delay)[0] for delay in re.findall(rb"\x21\xf9\x04.(..).\0\x2c", data, re.S)]
        self.assertAlmostEqual(sum(delays), 100, delta=10)
        self.assertEqual(min(delays), 10)


class TestOptions(Case):
    def test_a_stuck_test_fails_with_its_line(self):
        self.write("a_test.lua", "\nwhile true do end")
        self.assertIn("a_test.lua:2:", self.lope("test", ".", status=1).stdout)

    def test_jobs_shards_and_junit(self):
        self.script("")
        for number in range(7):
            self.write(f"{number}.replay", f'lope-replay 1\ngame .\n1 expect {number} ~= 3 and "<&>"\n')
        alone = self.lope("test", ".", status=1).stdout
        together = self.lope("test", ".", "--jobs", 3, "--junit", "out.xml", status=1).stdout
        self.assertEqual(sorted(together.splitlines()), sorted(alone.splitlines()))
        cases = ElementTree.parse(self.folder / "out.xml").findall(".//testcase")
        self.assertEqual([case.find("failure") is not None for case in cases], [number == 3 for number in range(7)])
        self.assertIn('"<&>"', cases[3].find("failure").text)
        shares = "".join(self.lope("test", ".", "--shard", f"{index}/3", status=(0, 1)).stdout for index in (1, 2, 3))
        self.assertEqual(sorted(re.findall(r"^(?:ok|FAIL) .*?(\d)\.replay", shares, re.M)), list("0123456"))
        self.assertIn("--shard", self.lope("test", ".", "--shard", "4/3", status=2).stderr)
