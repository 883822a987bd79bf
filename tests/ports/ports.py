"""What the tests of the ports share. `./dev test ports` has built them."""
import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from common import ROOT, Case

PORTABLE = ROOT / "build/portable/lope"
EXE = ROOT / "build/windows/lope.exe"
NODE = ["node", ROOT / "build/web/lope.js"]


@functools.cache
def wine_environment():
    """A new Windows, which goes when the tests end."""
    prefix = tempfile.mkdtemp()
    env = {**os.environ, "WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "LC_ALL": "C.UTF-8"}
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 300}
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    atexit.register(subprocess.run, ["wineserver", "--kill"], **quiet)  # only that prefix's
    subprocess.run(["wineserver", "--persistent"], **quiet)
    subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
    return env


def windows_home():
    return next(path for path in (Path(wine_environment()["WINEPREFIX"]) / "drive_c/users").iterdir() if path.name != "Public")


class PortCase(Case):
    def call(self, command, status=0, env=None, cwd=None):
        """Its output goes through files, as wine's services would keep a pipe open."""
        with tempfile.TemporaryFile("w+", errors="replace") as out, tempfile.TemporaryFile("w+", errors="replace") as err:
            run = subprocess.run(list(map(str, command)), cwd=cwd or self.folder, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err, timeout=900)
            out.seek(0)
            err.seek(0)
            run.stdout, run.stderr = out.read(), err.read()
        self.assertEqual(run.returncode, status, "".join(line for line in (run.stdout + run.stderr).splitlines(True) if not line.startswith("ok ")))
        return run

    def wine(self, *args, program=EXE, env=None, **options):
        return self.call(["wine", program, *args], env={**wine_environment(), **(env or {})}, **options)

    def node(self, *args, **options):
        return self.call([*NODE, *args], **options)

    def portable(self, *args, **options):
        return self.call([PORTABLE, *args], **options)

    def start(self, command, env=None, **options):
        process = self.enterContext(subprocess.Popen(list(map(str, command)), env=env, cwd=self.folder, text=True, **{"stdout": subprocess.PIPE, **options}))
        self.addCleanup(process.kill)
        return process

    def until(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return result

    def assert_alike(self, first, second):
        """Two drivers differ at edges, and nowhere else."""
        self.assertEqual((first.width, first.height), (second.width, second.height))
        points = [(x, y) for x in range(0, first.width, 3) for y in range(0, first.height, 3)]
        self.assertGreater(len({first[point] for point in points}), 50)
        unlike = sum(max(abs(a - b) for a, b in zip(first[point], second[point])) > 24 for point in points)
        self.assertLess(unlike / len(points), 0.02)
