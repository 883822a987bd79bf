"""lope.exe and the games that it packs, under wine."""
import os
import re
import shutil
import struct
import subprocess
import unittest

from common import LOPE, ROOT, Picture, make_png
from ports import EXE, PortCase, windows_home, wine_environment

COUNTER = 'local saves = require "lope.saves" saves.set("n", saves.get("n", 0) + 1) print(saves.get "n")'


def setUpModule():
    """Wine's services keep the display that they first saw."""
    server = unittest.enterModuleContext(subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"],
                                                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
    unittest.addModuleCleanup(server.terminate)
    os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()


class Wine(PortCase):
    def xdotool(self, *args):
        return subprocess.run(["xdotool", *map(str, args)], capture_output=True, text=True, timeout=60).stdout

    def open_window(self, command, title):
        log = self.enterContext(open(self.folder / "log", "w"))
        process = self.start(["wine", *command], wine_environment(), stdout=log, stderr=log)
        return process, self.find_window(title)

    def find_window(self, title, other=None):
        return self.until(lambda: set(self.xdotool("search", "--onlyvisible", "--name", title).split()) - {other}).pop()

    def test_a_game_is_made_tested_explored_and_packed_by_any_path(self):
        game = "Spiele\\Größe 游戏"
        (self.folder / "Spiele").mkdir()
        self.wine("new", game)
        shutil.copy(self.folder / "Spiele/Größe 游戏/stairs.replay", self.folder / "Spiele/Größe 游戏/zwölf.replay")
        whole = "Z:" + str(self.folder).replace("/", "\\") + "\\" + game + "\\"
        self.assert_has(self.wine("test", whole, "--jobs", 2).stdout, "zwölf.replay", "2 passed")
        self.wine("explore", game, "--ticks", 100)
        recorded = self.wine("run", whole, "--headless", "--ticks", 50, "--hash", "--record", "Spiele\\é.replay").stdout
        self.assertEqual(self.hash_of("Spiele/é.replay", "--headless") + "\n", recorded)
        self.wine("pack", game, "-o", "Spiele\\ü.exe")
        self.assertEqual(self.wine("--headless", "--ticks", 50, "--hash", program="Spiele/ü.exe").stdout, recorded)
        self.assertIn("for the web", self.wine("pack", game, "-o", "web.zip").stdout)

    def test_a_name_in_the_wrong_case_fails_as_it_would_on_linux(self):
        self.write("Enemy.lua", "return 1")
        self.script('require "enemy"')
        self.assertIn("enemy", self.wine("run", ".", "--headless", "--ticks", 1, status=1).stderr)

    def test_saves_are_in_the_users_folder(self):
        self.write("game/main.lua", COUNTER)
        self.write("game/game.json", '{"id": "counter"}')
        self.lope("pack", "game", "-o", "game.exe")
        self.assertEqual([self.wine("--headless", "--ticks", 1, program="game.exe").stdout for _ in range(3)], ["1\n", "2\n", "3\n"])
        self.assertTrue((windows_home() / "AppData/Roaming/lope/counter/saved.json").exists())

    def test_a_packed_game_has_its_icon_and_version_and_no_console(self):
        self.write("game/main.lua", "")
        self.write("game/a.png", make_png([[(10, 200, 30)] * 8] * 8))
        self.write("game/game.json", '{"title": "Größe", "version": "2.5.1", "icon": "a.png"}')
        self.lope("pack", "game", "-o", "game.exe")
        self.assertRegex(self.call(["x86_64-w64-mingw32-objdump", "-p", "game.exe"]).stdout, "Subsystem.*Windows GUI")
        self.assertRegex(self.call(["x86_64-w64-mingw32-objdump", "-p", EXE]).stdout, "Subsystem.*Windows CUI")
        program = (self.folder / "game.exe").read_bytes()
        for part in (bytes((30, 200, 10, 255)) * 256 * 256, "Größe\0".encode("utf-16-le"), "2.5.1\0".encode("utf-16-le"), struct.pack("<4H", 5, 2, 0, 1)):
            self.assertTrue(part in program, part[:16])
        self.assertRegex(self.wine("--version", program="game.exe").stdout, "^Größe 2.5.1, on lope")

    def test_a_packed_game_draws_what_linux_draws(self):
        game = ROOT / "scripts/demos/portals"
        self.lope("pack", game, "-o", "game.exe")
        args = ["--headless", "--replay", shutil.copy(next(game.glob("*.replay")), self.folder), "--ticks", 100, "--screenshot"]
        self.wine(*args, "windows.png", program="game.exe")
        self.lope("run", game, *args, "linux.png")
        self.assert_alike(Picture(self.folder / "windows.png"), Picture(self.folder / "linux.png"))

    def test_a_saved_file_is_reloaded_as_it_runs(self):
        source = 'local Talker = lope.Node:extend("Talker") function Talker:_process() if lope.tick() %% 20 == 0 then print "%s" end end root:add_child(Talker {})'
        self.script(source % "before", "game/main.lua")
        self.write("game/game.json", '{"title": "Edited", "window": {"width": 320, "height": 200}}')
        _, window = self.open_window([EXE, "run", "game"], "Edited")
        self.until(lambda: "before" in (self.folder / "log").read_text())
        self.assertIn("320x200", self.xdotool("getwindowgeometry", window))
        self.script(source % "afterwards", "game/main.lua")
        self.until(lambda: "afterwards" in (self.folder / "log").read_text())

    def test_a_failure_opens_a_message_box_and_leaves_a_replay_for_linux(self):
        self.script('print "ready" root:add_child(lope.Node { _input = function(_, event) assert(event.key ~= "B", "boom") end })', "game/main.lua")
        self.write("game/game.json", '{"title": "Fragile", "window": {"width": 320, "height": 200}}')
        self.lope("pack", "game", "-o", "game.exe")
        _, window = self.open_window(["game.exe"], "Fragile")
        self.xdotool("windowfocus", "--sync", window)
        self.until(lambda: self.xdotool("key", "b") or "boom" in (self.folder / "log").read_text())
        self.find_window("Fragile", other=window)
        replay = max(windows_home().rglob("error-*.replay"), key=os.path.getmtime)
        self.assertIn("main.lua:1: boom", self.lope("run", "game", "--replay", replay, "--headless", status=1).stderr)

    def test_a_match_against_a_linux_host_ends_on_its_hash(self):
        game = ROOT / "scripts/demos/mill"
        self.lope("pack", game, "-o", "game.exe")
        self.write("a.replay", "lope-replay 1\n1 press forward\n60 tap jump\n")
        args = ["--headless", "--hash", "--ticks", 240, "--replay", "a.replay"]
        wine_environment()
        host = self.start([LOPE, "run", game, "--host", 0, "--wait-for", 2, *args], stderr=subprocess.PIPE)
        address = next(found[0] for line in host.stderr if (found := re.search(r"127\.0\.0\.1:\d+", line)))
        joined = self.wine("--join", address, "--loss", 10, *args, program="game.exe").stdout
        self.assertRegex(joined, "^hash ")
        self.assertEqual(joined, host.communicate(timeout=90)[0])
