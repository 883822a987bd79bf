"""The character controller before the judges of tests/gauntlet, through Lua and with default settings."""
import shlex
import subprocess
import sys

from common import ROOT, SHARED, Case, needs_shared

GAUNTLET = ROOT / "tests/gauntlet"
DRIVER = shlex.join([sys.executable, str(GAUNTLET / "lope_character.py"), "trace"]) + " {flat}"


class Gauntlet(Case):
    def passes(self, count, program, *args):
        run = subprocess.run([sys.executable, GAUNTLET / program, *map(str, args)], capture_output=True, text=True)
        failures = [line for line in run.stdout.splitlines() if not line.startswith("pass ")]
        self.assertEqual(failures, [f"{count} passed, 0 failed"], run.stderr[-2000:])

    def judge(self, *args, driver=DRIVER):
        subprocess.run([sys.executable, GAUNTLET / "make_cases.py", self.folder], check=True, capture_output=True)
        self.passes(45, "judge.py", self.folder, "--run", driver, *args)

    def test_as_they_are(self):
        self.judge()

    def test_turned(self):
        for degrees in (17, 211.3):
            self.judge("--turn", degrees)

    def test_tilted(self):
        self.judge(driver=DRIVER + " --tilt")

    @needs_shared
    def test_random_walks_in_real_levels(self):
        for level in ("dungeon", "nav_test", "undulating"):
            self.passes(12, "soak.py", SHARED / f"levels/{level}.obj", SHARED / f"levels/{level}.starts", "--run", DRIVER, "--walks", 12)
