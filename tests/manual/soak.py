#!/usr/bin/env python3
"""Plays an hour of each demo with random keys, and fails if memory is still growing in its second half."""
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOUR = 3600 * 60
KEYS = ["W", "A", "S", "D", "Space", "E", "X", "T", "C", "Left", "Up", "1", "2"]
ALLOWANCE = 4  # MB: the run's own record of events takes up to 2


def peak_megabytes(replay, ticks):
    game = subprocess.Popen([ROOT / "build/release/lope", "run", replay, "--headless", "--ticks", str(ticks)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(game.pid, 0)
    return usage.ru_maxrss / 1024 if status == 0 else sys.exit(f"{replay} failed")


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
