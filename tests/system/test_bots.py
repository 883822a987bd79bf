"""Bots and moves on real levels, lope reach, and the bots of lope explore."""
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from common import ROOT, SANITIZED, SHARED, Case, Picture, needs_shared
from gltf_builder import Gltf

HERE = Path(__file__).parent
CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def course(gap):
    """A start, a ledge across a gap, a pit with no way out, and a tower."""
    gltf = Gltf()
    cube = gltf.mesh(gltf.accessor([CORNERS[side[i]] for side in SIDES for i in (0, 1, 2, 0, 2, 3)]), mode=4)
    for name, low, size in (("Start", (-3, -1, 0), (6, 1, 6)), ("Ledge", (-3, -1, -6 - gap), (6, 2, 6)),
                            ("Pit", (-3, -6, 6), (6, 1, 6)), ("Tower", (-20, -1, 0), (4, 9, 4))):
        gltf.node(name, mesh=cube, translation=low, scale=size)
    gltf.node("Spawn", translation=(0, 0, 3))
    for name, at in (("Flag", (0, 1, -3 - gap)), ("../Flag", (0, -5, 10))):
        gltf.node(name, translation=at, extras={"tags": "goal"})
    return gltf.binary()


class Reach(Case):
    def test_it_names_floors_and_writes_a_replay_to_each_goal(self):
        self.write("level.glb", course(3))
        report = self.lope("reach", "level.glb", "-o", "out").stdout
        self.assertRegex(report, r"cannot be reached \(grey\):\n  Tower, 10 m2.*\nFrom these there is no way back \(orange\):\n  Pit, 2\d m2")
        replays = sorted((self.folder / "out").glob("*.replay"))
        self.assertEqual([replay.name for replay in replays], ["Flag.replay", "___Flag.replay"])
        self.assertIn("2 passed", self.lope("test", "out").stdout)
        self.assertRegex(replays[0].read_text(), r"(?s)press jump.*expect .*vec3\(0.000, 1.000, -6.000\)")
        self.assertNotIn("console", replays[0].read_text())
        picture = Picture(self.folder / "out/map.png")
        red, green, blue = picture[picture.width - 60, 60]
        self.assertGreater(green, max(red, blue) + 20)

    def test_a_goal_that_is_lost_fails_and_loses_its_replay(self):
        self.write("level.glb", course(3))
        self.lope("reach", "level.glb")
        self.write("level.glb", course(9))
        self.assertIn("Flag, at (0.0, 1.0, -12.0), cannot be reached", self.lope("reach", "level.glb", status=1).stdout)
        self.assertFalse((self.folder / "reach/Flag.replay").exists())

    def test_a_goal_that_ends_the_scene(self):
        self.script("", "won.lua")
        self.script("""root:add_child(level.box { size = vec3(20, 1, 20), position = vec3(0, -0.5, 0) })
            root:add_child(physics.Area3D { name = "Flag", tags = { "goal" }, shape = physics.box(3), position = vec3(0, 1, -6),
              body_entered = function() lope.change_scene "won" end })
            root:add_child(require "lope.player" { name = "Player" })""")
        self.assertIn("Flag is reached", self.lope("reach", ".").stdout)
        self.assertIn("1 passed", self.lope("test", "reach").stdout)

    def test_its_links_serve_a_game(self):
        self.write("level.glb", course(3))
        self.lope("reach", "level.glb")
        for links in ("reach/links.json", "stored.json"):
            self.write("stored.json", b"\xef\xbb\xbf" + (self.folder / "reach/links.json").read_bytes().replace(b"\n", b"\r\n"))
            self.script(f"""local region = require("lope.nav").bake_region(root:add_child(level.load "level.glb"), {{ links = "{links}", progress = error }})
                print(region:get_child_count())""")
            run = self.lope("run", ".", "--headless", "--ticks", 1)
            self.assertEqual((int(run.stdout) > 2, run.stderr), (True, ""))

    def test_wrong_calls(self):
        self.assertIn("needs one level", self.lope("reach", status=2).stderr)
        self.assertIn("has no player", self.lope("reach", self.script(""), status=2).stderr)
        self.write("level.glb", course(3))
        self.write("reach/links.json", "mine")
        self.assertIn("will not write over", self.lope("reach", "level.glb", status=2).stderr)


class Explore(Case):
    def test_bots_take_it_over_many_jumps(self):
        self.script("""for index = 0, 11 do
              root:add_child(level.box { size = vec3(1.2, 1, 1.2), position = vec3(index % 3 * 2, index, -3.5 * index) })
            end
            local player = root:add_child(require "lope.player" { name = "Player", position = vec3(0, 0.5, 0), character = false })
            lope.every(1, function()
              if player.position.y < -2 then player:teleport(vec3(0, 0.5, 0)) end
              assert(player.position.y < 11.4 or not player:is_on_floor(), "the summit")
            end)""")
        self.assertIn("the summit", self.lope("explore", ".", "--ticks", 15000, status=1).stdout)
        self.assertIn("the summit", self.lope("test", "findings", status=1).stdout)


class Assets(Case):
    def test_the_clips_of_the_moves_are_what_their_script_makes(self):
        for script in (ROOT / "assets").glob("*.py"):
            shutil.copy(script, self.folder)
        subprocess.run([sys.executable, "-B", "make_moves.py"], cwd=self.folder, check=True)
        self.assertEqual((self.folder / "moves.glb").read_bytes(), (ROOT / "assets/moves.glb").read_bytes())


@needs_shared
class RealLevels(Case):
    def play(self, script, level, *args):
        shutil.copy(SHARED / "levels" / level, self.folder)
        return self.lope("run", shutil.copy(script, self.folder), "--headless", "--", level, *args).stdout

    @unittest.skipIf(SANITIZED, "too slow there")
    def test_bots_arrive(self):
        for level in ("zdm2.glb", "nav_test.obj"):
            self.assertGreaterEqual(int(self.play(HERE / "bot_trips.lua", level, 100)), 99)

    def test_random_play_with_every_move(self):
        states = set()
        for level in ("zdm2.glb", "nav_test.obj", "dungeon.obj", "living_room.glb")[SANITIZED * 3:]:
            states |= set(self.play(HERE / "random_play.lua", level, 4, 30).split())
        self.assertGreater(len(states), 8 if SANITIZED else 13)

    def test_a_default_character_walks_what_a_default_bake_promises(self):
        for level in ("zdm2.glb", "nav_test.obj", "dungeon.obj", "undulating.obj")[SANITIZED * 3:]:
            self.assertIn(" 0 failed", self.play(SHARED / "paths/trips.lua", level, 20 if SANITIZED else 100))
