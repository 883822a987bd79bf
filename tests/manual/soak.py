#!/usr/bin/env python3
"""Plays an hour of each demo with random keys, and fails if memory is still growing in its second half."""
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOUR = 3600 * 60
KEYS = ["W", "A", "S", "D", "Space", "E", "X", "T", "C", "Left", "Up", "1", "2"]
ALLOWANCE = 2  # MB: the run's record of its events takes nearly one


def peak_megabytes(replay, ticks):
    game = subprocess.Popen([ROOT / "build/release/lope", "run", replay, "--headless", "--ticks", str(ticks)], stdout=subprocess.DEVNULL)
    peak = 0
    while game.poll() is None:  # its own usage would count the Python that it was forked from
        time.sleep(0.01)
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{game.pid}/status").read_text()))])
    return peak / 1024 if game.returncode == 0 else sys.exit(f"{replay} failed")


with tempfile.TemporaryDirectory() as folder:
    grown, chance = [], random.Random(1)
    for demo in sorted(path.parent for path in (ROOT / "scripts/demos").glob("*/main.lua") if re.search("|".join(sys.argv[1:]), path.parent.name)):
        replay = Path(folder, demo.name + ".replay")
        with open(replay, "w") as file:
            print(f"lope-replay 1\ngame {demo}", file=file)
            for tick in range(1, HOUR, 30):
                click = f"mouse tap left {chance.randrange(1280)} {chance.randrange(720)}"
                print(tick, click if tick % 600 == 1 else f"key {chance.choice(['down', 'up'])} {chance.choice(KEYS)}", file=file)
        half, whole = peak_megabytes(replay, HOUR // 2), peak_megabytes(replay, HOUR)
        print(f"{demo.name}: {half:.1f} MB after half an hour, {whole:.1f} MB after one", flush=True)
        grown += [demo.name] * (whole > half + ALLOWANCE)
sys.exit(f"still growing: {', '.join(grown)}" if grown else 0)
