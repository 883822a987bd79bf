#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md that a compiler cannot.

    layers.py BUILD_DIR    a release build, for its libraries
"""
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = re.findall(r'"(\w+)"', re.search(r"FOLDERS = \{(.*?)\}", (ROOT / "premake5.lua").read_text(), re.S)[1]) + ["cli"]
SIMULATION = FOLDERS[:FOLDERS.index("host") + 1]
KNOWS_LUA = FOLDERS[FOLDERS.index("script"):]
TRANSCENDENTAL = re.compile(r"_*(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)"
                            r"[fl]?(_finite)?")


def include_faults():
    for path in sorted((ROOT / "runtime").rglob("*.[ch]")):
        folder = path.relative_to(ROOT / "runtime").parts[0]
        for number, line in enumerate(path.read_text().splitlines(), 1):
            place = f"{path.relative_to(ROOT)}:{number}"
            if own := re.match(r'#include "([^"/]*)', line):
                if own[1] not in FOLDERS[:FOLDERS.index(folder) + 1]:
                    yield f"{place}: {folder} may include only itself and the folders before it"
            elif re.match(r"#include <SDL", line) and folder not in ("audio", "platform"):
                yield f"{place}: only audio and platform may include SDL"
            elif re.match(r"#include <epoxy", line) and folder not in ("render", "platform"):
                yield f"{place}: only render and platform may include OpenGL"
            elif re.match(r"#include <(lua|lauxlib)", line) and folder not in KNOWS_LUA:
                yield f"{place}: {folder} may not know of Lua"


def symbol_faults(build):
    for folder in SIMULATION:
        listing = subprocess.run(["nm", "-A", build / f"liblope_{folder}.a"], capture_output=True, text=True, check=True)
        for line in listing.stdout.splitlines():
            place, kind, name = line.rsplit(None, 2)
            source = f"runtime/{folder}/{place.split(':')[1]}"
            if kind == "U" and TRANSCENDENTAL.fullmatch(name):
                yield f"{source}: calls {name}, whose bits differ between machines; use core/maths.h"
            elif kind in "bBC" and not {"physfs_started", "rescue"} & set(name.split(".")):  # once, and for each thread
                yield f"{source}: {name} is a mutable global, which two games would share"


faults = [*include_faults(), *symbol_faults(Path(sys.argv[1]))]
for fault in faults:
    print(fault)
sys.exit(1 if faults else 0)
