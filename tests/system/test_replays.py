"""Recording, judging and updating replays, and one hash however a replay is played."""
import re
import signal
import subprocess
import time

from common import LOPE, ROOT, SANITIZED, Case, needs_shared

OTHER_BUILD = ROOT / "build/other/debug/lope"
DEMO_REPLAYS = sorted((ROOT / "scripts/demos").glob("*/*.replay"))
LEVEL_REPLAYS = sorted((ROOT / "tests/levels").glob("*.replay"))

WALKER = """root:add_child(lope.Node3D:extend("Box") { items = { 1, 2 }, _physics_process = function(self)
  if input.is_action_pressed("forward") then self.position = self.position + vec3(math.random(), 0, -1) end
  if input.is_action_just_pressed("crouch") then error("boom") end
end })"""


class Replays(Case):
    def setUp(self):
        super().setUp()
        self.script(WALKER, "game/main.lua")

    def replay(self, lines):
        return self.write("game/tests/a.replay", "lope-replay 1\ngame ..  # relative to this file\n" + lines)

    def test_events_land_before_their_tick_and_expectations_after(self):
        self.replay('2 expect Box.position.z == 0\n3 press forward\n3 expect Box.position.z == -1 # moved\n'
                    '4 expect #Box.items == 2 and ("#"):len() == 1 # a comment with # in it\n')
        self.assertEqual(self.lope("test", "game").stdout.splitlines()[-1], "1 passed, 0 failed")

    def test_a_failed_expect_shows_file_line_tick_and_values(self):
        path = self.replay("1 press forward\n5 expect Box:is_inside_tree() and math.abs(Box.position.z) < 1\n6 expect Bx.name\n")
        self.assert_has(self.lope("run", path, "--headless", status=1).stderr, "a.replay:4: tick 5", "Box:is_inside_tree() = true",
                        "Box.position.z = -5", "a.replay:5: tick 6", "did you mean 'Box'")

    def test_a_malformed_replay_gets_its_line(self):
        for line, words in [("0 press jump", "from 1"), ("1 pres jump", "did you mean 'press'"), ("1 press jupm", "did you mean 'jump'"),
                            ("1 key down Esc", "Escape"), ("1 expect 1 +", "Lua expression"), ("1 press jump 2", "from 0 to 1"),
                            ("sed 1", "did you mean 'seed'"), ("1 check xyz", "hexadecimal"), ("1 player 9 tap jump", "1 to 8")]:
            with self.subTest(line):
                self.assert_has(self.lope("run", self.replay(line), "--headless", status=2).stderr, "a.replay:3:", words)
        self.assertIn("in order", self.lope("run", self.replay("5 tap jump\n4 end"), "--headless", status=2).stderr)
        self.assertIn("newer lope", self.lope("run", self.write("b.replay", "lope-replay 2"), "--headless", status=2).stderr)

    def test_a_recording_holds_the_seed_and_arguments_and_finds_where_a_run_parts(self):
        source = self.replay("100 press forward\n200 end\n")
        recorded = self.hash_of("game", "--headless", "--replay", source, "--seed", 9, "--record", "r.replay", "--", "a b")
        self.assert_has((self.folder / "r.replay").read_text(), "game game\n", "seed 9\n", 'args "a b"\n', "200 end\n")
        self.assertEqual(self.hash_of("r.replay", "--headless"), recorded)
        self.assertIn("between ticks 0 and 60", self.lope("run", "r.replay", "--headless", "--seed", 8, status=1).stderr)
        self.write("late.replay", (self.folder / "r.replay").read_text().replace("100 press", "101 press"))
        self.assertIn("between ticks 60 and 120", self.lope("run", "late.replay", "--headless", status=1).stderr)
        self.assertIn("overwrite", self.lope("run", "r.replay", "--headless", "--record", "r.replay", status=2).stderr)

    def test_under_another_simulation_a_check_warns_and_an_expect_binds(self):
        self.assertIn("warning", self.lope("run", self.replay("sim 0\n1 check 1\n"), "--headless").stderr)
        self.lope("run", self.replay("sim 0\n1 expect false\n"), "--headless", status=1)

    def test_update_changes_only_the_checks(self):
        path = self.replay("1   press forward\n2   check 0  # early\n9   check\n9   end\n")
        self.lope("test", path, status=1)
        self.lope("test", path, "--update")
        self.assertRegex(path.read_text(), r"^lope-replay 1\nsim \d+\ngame ..  # relative to this file\n1   press forward\n"
                                           r"2   check \w{16}  # early\n9   check \w{16}\n9   end\n$")
        self.lope("test", path)
        before = self.replay("1 check 0\n2 expect false\n").read_text()
        self.lope("test", path, "--update", status=1)
        self.assertEqual(path.read_text(), before)

    def test_a_script_error_leaves_a_replay_that_reproduces_it(self):
        first = self.lope("run", self.replay("7 tap crouch\n20 end"), "--headless", status=1).stderr
        self.assert_has(first, "tick 7: main.lua:3: boom", "stack traceback")
        again = self.lope("run", "game", "--headless", "--replay", re.search(r"lope run (\S+)", first)[1], status=1).stderr
        self.assertEqual(again, first)

    def test_a_game_that_quits_early_fails_what_was_left(self):
        self.script("lope.wait(2) lope.quit()", "game/main.lua")
        self.assertIn("never judged", self.lope("test", self.replay("5 expect true"), status=1).stdout)

    def test_an_interrupted_or_killed_recording_still_plays(self):
        for number in (signal.SIGINT, signal.SIGKILL):
            record = self.folder / f"{number}.replay"
            with subprocess.Popen([LOPE, "run", "game", "--headless", "--record", record], cwd=self.folder) as game:
                deadline = time.monotonic() + 60
                while not (record.exists() and "check" in record.read_text()) and time.monotonic() < deadline:
                    time.sleep(0.005)
                game.send_signal(number)
            self.assertEqual(record.read_text().endswith(" end\n"), number == signal.SIGINT)
            self.lope("test", record)


class OneHash(Case):
    def check(self, replays):
        for replay in replays:
            with self.subTest(replay.name):
                hashes = {self.hash_of(replay, "--headless", *rate) for rate in ([], *(["--fps", n] for n in (5, 30, 60, 144)))}
                if not SANITIZED:  # which checks the hashes in the replays instead
                    hashes.add(self.hash_of(replay, "--headless", program=OTHER_BUILD))
                self.assertEqual(len(hashes), 1)

    def test_the_demos(self):
        self.check(DEMO_REPLAYS)

    @needs_shared
    def test_real_levels(self):
        self.check(LEVEL_REPLAYS)
        self.lope("test", *LEVEL_REPLAYS, "--rewind")
