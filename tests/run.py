#!/usr/bin/env python3
"""Runs lope's tests, which `./dev test` has built, and ends with `N passed, N failed`.

    run.py [GROUP...] [--build DIR] [--sanitized] [--ports]

The groups are unit (C), lua (*_test.lua and the demos' replays), and each tests/system/test_GROUP.py.
With --ports they are each tests/ports/test_GROUP.py.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEM, PORTS = (sorted(path.stem.removeprefix("test_") for path in (ROOT / "tests" / folder).glob("test_*.py")) for folder in ("system", "ports"))


def plan(group, build):
    """The group's command, and patterns that match once for each test of each outcome."""
    if group == "unit":
        return [build / "unit_tests"], r"^\[ +OK \]", r"^\[ +FAILED +\] \w+\n\[(?: RUN|=)", r"^\[ +SKIPPED \] \w+\n\[(?: RUN|=)"
    if group == "lua":
        return [build / "lope", "test", "tests/lua", "scripts/demos", "scripts/mods", "scripts/templates", "tests/formats", "--rewind"], r"^ok ", r"^FAIL ", r"^skip "
    command = [sys.executable, "-m", "unittest", "discover", "-v", "-s", "tests/ports" if group in PORTS else "tests/system", "-p", f"test_{group}.py"]
    return command, r"\.\.\. ok$", r"^(?:FAIL|ERROR): ", r"\.\.\. skipped "


def run_group(group, build):
    command, *patterns = plan(group, build)
    run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    passed, failed, skipped = (len(re.findall(pattern, run.stdout, re.M)) for pattern in patterns)
    if run.returncode or not passed + skipped:
        failed = max(failed, 1)
        print("".join(line for line in run.stdout.splitlines(True) if not re.match(r"ok |\[ +(RUN|OK) |.* \.\.\. ok$", line)))
    print(f"{group}: {passed} ok" + f", {failed} FAILED" * bool(failed) + f", {skipped} skipped" * bool(skipped), flush=True)
    return Counter(passed=passed, failed=failed, skipped=skipped)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*")
    parser.add_argument("--ports", action="store_true", help="test the builds for Windows, the web and any Linux")
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    parser.add_argument("--sanitized", action="store_true", help="the build has ASan and UBSan")
    args = parser.parse_args()
    known = PORTS if args.ports else ["unit", "lua", *SYSTEM]
    if unknown := set(args.groups) - set(known):
        parser.error(f"no group {', '.join(unknown)}; there are {', '.join(known)}")
    build = args.build.resolve()
    with tempfile.TemporaryDirectory() as state, ThreadPoolExecutor(os.cpu_count()) as pool:
        os.environ.update(LOPE=str(build / "lope"), XDG_STATE_HOME=state, XDG_DATA_HOME=state,
                          SDL_AUDIODRIVER="dummy", PYTHONDONTWRITEBYTECODE="1", PYTHONPATH=str(ROOT / "tests/system"),
                          LOPE_SANITIZED="1" * args.sanitized, ASAN_OPTIONS="exitcode=99", UBSAN_OPTIONS="exitcode=99",
                          TSAN_OPTIONS="exitcode=99")
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
            os.environ.pop(name, None)
        total = sum(pool.map(lambda group: run_group(group, build), args.groups or known), Counter())
    if total["skipped"]:
        print(f"{total['skipped']} skipped: they need ../shared, or a build without sanitizers")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] else 0


sys.exit(main())
