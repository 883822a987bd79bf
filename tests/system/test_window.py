"""A real window on a display of the test's own, worked by xdotool."""
import os
import subprocess
import time

from common import DRAWING, LOPE, ROOT, Case, Picture

PLAYGROUND = ROOT / "scripts/demos/playground"


class Window(Case):
    def setUp(self):
        super().setUp()
        server = self.start(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"], os.environ,
                            stderr=subprocess.DEVNULL)
        self.env = {**os.environ, **DRAWING, "DISPLAY": ":" + server.stdout.readline().strip()}

    def start(self, command, env, **options):
        process = self.enterContext(subprocess.Popen(command, env=env, cwd=self.folder, stdout=subprocess.PIPE, text=True, **options))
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
        window = self.until(lambda: self.xdotool("search", "--onlyvisible", "--name", "lope").split())[0]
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
