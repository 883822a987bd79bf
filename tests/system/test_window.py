"""A real window on a display of the test's own, worked by xdotool."""
import json
import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from common import DRAWING, LOPE, ROOT, SANITIZED, Case, Picture, make_png

BARE_PLAYER = Path(LOPE).with_name("bare_player")
PLAYGROUND = ROOT / "scripts/demos/playground"

JUMPER = """local RISE = 6
root:add_child(level.box { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })
root:add_child(camera.Camera3D { position = vec3(3, 2, 7) })
local Player = physics.CharacterBody3D:extend("Player")
Player.exports = { speed = { default = 4, min = 0, max = 10, step = 1 } }
function Player:_physics_process(dt)
  local rise = self.velocity.y - 20 * dt
  if self:is_on_floor() and input.consume("jump") then rise = RISE end
  self.velocity = vec3(self.speed * input.get_action_strength("right"), rise, 0)
  self:move_and_slide()
end
root:add_child(Player { name = "Player" })
"""


class Window(Case):
    def setUp(self):
        super().setUp()
        server = self.start(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"], os.environ,
                            stderr=subprocess.DEVNULL)
        self.env = {**os.environ, **DRAWING, "DISPLAY": ":" + server.stdout.readline().strip()}

    def start(self, command, env, **options):
        process = self.enterContext(subprocess.Popen(command, env=env, cwd=self.folder, text=True, **{"stdout": subprocess.PIPE, **options}))
        self.addCleanup(process.terminate)
        return process

    def xdotool(self, *args):
        return subprocess.run(["xdotool", *map(str, args)], env=self.env, capture_output=True, text=True, timeout=60).stdout

    def until(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
        return result

    def find_window(self):
        window = self.until(lambda: self.xdotool("search", "--onlyvisible", "--name", ".").split())[0]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def test_a_played_game_replays_headless_to_the_same_hash(self):
        record = self.folder / "played.replay"
        game = self.start([LOPE, "run", PLAYGROUND, "--record", record, "--hash"], self.env)

        def do(action, line, checks=0):
            """Waits until the game has had the event, and then some seconds of its own time."""
            seen = len(record.read_text())
            self.xdotool(*action.split())
            self.until(lambda: record.read_text()[seen:].partition(line)[2].count("check") >= checks and line in record.read_text()[seen:])

        window = self.find_window()
        do(f"windowsize {window} 400 300", "aspect 1.33", 1)
        do("keydown w", "key down W", 2)
        do("key space", "key up Space")
        do("mousemove_relative -- 90 10", "mouse move", 1)
        do("key Escape", "key up Escape")
        do("keyup w", "key up W")
        do("key Up", "key up Up")
        self.xdotool("key", "Return")
        played = game.communicate(timeout=90)[0]
        self.assertEqual(game.returncode, 0)
        lines = record.read_text().splitlines()
        last = lines[-1].split()[0]
        lines.insert(-1, f'{last} expect Player.position.z < 4 and audio.get_play_count("jump") == 1 and Arm.rotation.y ~= 0')
        record.write_text("\n".join(lines))
        self.assertEqual(self.hash_of(record, "--headless"), played.strip())

    def test_a_replay_has_one_hash_in_a_window_at_any_frame_rate(self):
        args = [PLAYGROUND / "tour.replay", "--ticks", 100]
        expected = self.hash_of(*args, "--headless")
        for fps in (5, 30, 60, 144):
            self.assertEqual(self.hash_of(*args, "--fps", fps, env=self.env), expected)

    def start_logged(self, *args):
        log = self.enterContext(open(self.folder / "log", "w"))
        game = self.start([LOPE, "run", *args], self.env, stdout=log, stderr=log)
        return game, self.find_window()

    def logged(self, pattern):
        return self.until(lambda: re.search(pattern, (self.folder / "log").read_text()))

    def ask(self, name, source):
        """Through the console."""
        def answer():  # what is typed in the frame that opens it comes as no text
            self.xdotool("key", "F1", "sleep", 0.5, "type", f'print("{name}", {source})')
            self.xdotool("key", "Return", "F1", "sleep", 0.5)
            return re.search(rf"{name}\t(.*)\n", (self.folder / "log").read_text())
        return self.until(answer)[1]

    def test_an_edit_while_rewound_draws_the_new_arc_beside_the_old(self):
        self.script(JUMPER)
        self.write("a.replay", "lope-replay 1\ngame .\n1 press right\n30 tap jump\n110 end\n")
        game, _ = self.start_logged("a.replay", "--paused", "--screenshot", "a.png")
        self.xdotool("key", "End", "Right", "Right", "Left")
        self.script(JUMPER + "this is not Lua")
        self.logged("main.lua:13:")
        self.write("main.lua", JUMPER.encode("utf-16-le"))
        self.logged("main.lua:1: .*save it as UTF-8")
        self.script(JUMPER.replace("RISE = 6", "RISE = 10"))
        self.logged("Reloaded main.lua")
        game.terminate()
        game.wait(60)
        picture = Picture(self.folder / "a.png")

        def rows_of(is_trail):
            return [y for y in range(100, 640) for x in range(300, 1100, 2) if is_trail(*picture[x, y])]

        old, new = rows_of(lambda r, g, b: r < 90 and g > 180 and b > 240), rows_of(lambda r, g, b: g < 110 and min(r, b) > 190)
        self.assertAlmostEqual((max(new) - min(new)) / (max(new) - min(old)), 10 ** 2 / 6 ** 2, delta=0.25)

    def test_tuning_rewinding_and_editing_a_live_game_is_all_in_its_recording(self):
        floor = "v -9 {0} -9\nv -9 {0} 9\nv 9 {0} 9\nv 9 {0} -9\nf 1 2 3 4\n"
        self.write("floor.obj", floor.format(0))
        source = JUMPER.replace("level.box { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) }", 'level.load "floor.obj"')
        self.script(source)
        (_, window), record = self.start_logged(".", "--record", "a.replay"), self.folder / "a.replay"
        self.until(lambda: "120 check" in record.read_text())
        self.xdotool("key", "F2", "Home", "F2", "F3", "sleep", 0.5)
        for x, y in ((1255, 108), (950, 84)):  # the slider, and the button that saves
            self.xdotool("mousemove", "--window", window, x, y, "sleep", 0.3, "click", 1)
        self.logged("Saved tunables.json")
        self.assertEqual(json.loads((self.folder / "tunables.json").read_text()), {"format": 1, "Player": {"speed": 9}})
        (self.folder / "tunables.json").unlink()
        self.script(source.replace("rise = RISE", "rise = 2 * RISE"))
        self.logged("Reloaded main.lua")
        self.xdotool("key", "F3", "space")
        self.assertEqual(self.ask("speed", "Player.speed"), "9")
        self.write("floor.obj", floor.format(-1))
        self.logged("Reloaded floor.obj")
        self.assertEqual(self.ask("floor", "physics.raycast(vec3(3, 5, 3), vec3(3, -5, 3)).position.y"), "-1.0")
        self.check_recording_so_far(record)

    def check_recording_so_far(self, record):
        seen = len(record.read_text())
        self.until(lambda: "check" in record.read_text()[seen:])
        shutil.copy(record, self.folder / "b.replay")
        self.lope("test", "b.replay")

    def test_saving_a_level_keeps_the_nodes_that_the_game_holds(self):
        thing = "o {0}\nv 0 {1} 0\nv 1 {1} 0\nv 0 9 0\nf -3 -2 -1\n"
        self.write("level.obj", thing.format("Coin", 1) + thing.format("Gone", 1))
        self.script("""local world = root:add_child(level.load "level.obj")
            COIN = world:find_child("Coin") COIN.worth = 5
            lope.every(1, function() COIN:rotate_y(0.05) end)""")
        self.start_logged(".", "--record", "a.replay")
        self.until(lambda: "60 check" in (self.folder / "a.replay").read_text())
        self.write("level.obj", thing.format("New", 1) + thing.format("Coin", 2))
        self.logged("Reloaded level.obj")
        self.assertEqual(self.ask("kept", 'root:find_child("Coin").worth, root:find_child("New") ~= nil, root:find_child("Gone")'), "5\ttrue\tnil")
        self.check_recording_so_far(self.folder / "a.replay")

    def test_keys_have_the_labels_of_the_layout_and_text_needs_a_field(self):
        subprocess.run(["setxkbmap", "fr"], env=self.env, check=True)
        self.script("""local field = root:add_child(require("lope.ui").LineEdit {})
            root:add_child(lope.Node { _input = function(_, event)
              if event.key == "W" and event.pressed then print("key", event.label, input.get_label "key:A", field:has_focus()) end
              if event.text then print("text", event.text, field:has_focus()) end
              if event.key == "F9" then field:grab_focus() lope.after(5, function() print "focused" end) end end })
            lope.wait(2) print "ready" """)
        self.start_logged(".")
        self.logged("ready")
        self.xdotool("key", 25, "F9")
        self.logged("key\tZ\tQ\tfalse\n(?s:.*)focused")
        self.until(lambda: self.xdotool("key", 25) or "text\tz\ttrue" in (self.folder / "log").read_text())
        self.assertNotIn("text\tz\tfalse", (self.folder / "log").read_text())

    def test_a_packed_game_has_the_tools_only_when_asked(self):
        self.script("""root:add_child(lope.Node { _input = function(_, event) print("got", event.key) end }) print("started")""", "game/main.lua")
        for options, keys, expected in (([], ["F1", "F2", "F3", "F5"], r"(?s)F1.*F2.*F3.*F5"), (["--tools"], ["F5"], "(?s)started.*started")):
            self.lope("pack", "game", "-o", "game.bin", *options)
            log = self.enterContext(open(self.folder / "log", "w"))
            game = self.start([self.folder / "game.bin"], self.env, stdout=log, stderr=log)
            self.find_window()
            self.logged("started")
            self.xdotool("key", *keys)
            self.logged(expected)
            game.terminate()
            game.wait(60)
            self.assertEqual((self.folder / "log").read_text().count("started"), 1 + len(options))

    def test_a_game_plays_with_no_tools_linked(self):
        self.script(JUMPER + """root:add_child(lope.Node { _input = function(_, event) print("got", event.key) end })
            print("started")
            while root:find_child("Player").velocity.y < 5 do lope.wait(1) end
            error("jumped")""")
        log = self.enterContext(open(self.folder / "log", "w"))
        game = self.start([BARE_PLAYER, ".", "a.png"], self.env, stdout=log, stderr=log)
        self.find_window()
        self.logged("started")
        self.xdotool("key", "F1", "F2", "F5")
        self.logged(r"(?s)F1.*F2.*F5")
        self.until(lambda: self.xdotool("key", "space") or "jumped" in (self.folder / "log").read_text())
        self.assertIsNone(game.poll())
        self.xdotool("key", "Escape")
        self.assertEqual(game.wait(60), 1)
        self.assertEqual((self.folder / "log").read_text().count("started"), 1)
        self.assertLess(max(Picture(self.folder / "a.png")[640, 600]), 60)  # the error screen

    def megabytes(self, process, field):
        return int(re.search(field + r":\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024

    @unittest.skipIf(SANITIZED, "ASan holds on to freed memory")
    def test_f5_takes_no_more_memory(self):
        """Mesa's software driver keeps the GPU's memory in the process's own."""
        self.write("a.png", make_png([[(255, 0, 0)] * 2048] * 2048))
        self.script('root:add_child(lope.Node { _draw = function(_, canvas) canvas:image("a.png", 0, 0) end }) lope.wait(40) print("ready")')
        game, _ = self.start_logged(".")
        sizes = []
        for starts in range(1, 8):
            self.logged(f"(?s)(ready.*){{{starts}}}")
            sizes.append(self.megabytes(game, "VmRSS"))
            self.xdotool("key", "F5")
        self.assertLess(min(sizes[-2:]), max(sizes[:3]) + 30, sizes)

    @unittest.skipIf(SANITIZED, "ASan holds on to freed memory")
    def test_snapshots_of_a_large_heap_keep_to_their_cap(self):
        self.script('''DATA = {} for i = 1, tonumber(lope.args[1]) do DATA[i] = ("x"):rep(1000) end
            lope.wait(150) print("ready", lope.args[1])''')
        peaks = []
        for kilobytes in (0, 200_000):
            game, _ = self.start_logged(".", "--", str(kilobytes))
            self.logged(f"ready.{kilobytes}")
            peaks.append(self.megabytes(game, "VmHWM"))
            game.terminate()
            game.wait(60)
        self.assertLess(peaks[1] - peaks[0], 250 + 96)  # a block of 1,033 bytes takes 1,280

    def test_f5_starts_over(self):
        self.script('print("started")')
        self.start_logged(".")
        self.logged("started")
        self.xdotool("key", "F5")
        self.logged("started\nstarted")

    def test_a_script_error_stays_on_screen_until_it_is_closed(self):
        self.script('lope.wait(2) error("boom")')
        game = self.start([LOPE, "run", "."], self.env, stderr=subprocess.PIPE)
        self.assertIn("main.lua:1: boom", game.stderr.readline())
        self.find_window()
        self.assertIsNone(game.poll())
        self.xdotool("key", "Escape")
        self.assertEqual(game.wait(60), 1)
        self.lope("run", ".", "--screenshot", "a.png", env=self.env, status=1)
        picture = Picture(self.folder / "a.png")
        self.assertLess(max(picture[640, 600]), 60)
        self.assertGreater(sum(min(picture[x, y]) > 200 for x in range(40, 400) for y in range(100, 180)), 500)
