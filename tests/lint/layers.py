#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md that a compiler cannot.

    layers.py BUILD_DIR    a release build, for its libraries
"""
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = re.findall(r'"(\w+)"', re.search(r"FOLDERS = \{(.*?)\}", (ROOT / "premake5.lua").read_text(), re.S)[1]) + ["page", "cli"]
SIMULATION = FOLDERS[:FOLDERS.index("host") + 1]
KNOWS_LUA = FOLDERS[FOLDERS.index("script"):]
SHARED_GLOBALS = {"interruption", "rescue"}  # the last is for each thread
TRANSCENDENTAL = re.compile(r"_*(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma)"
                            r"[fl]?(_finite)?")


# The <headers> that a folder other than os may include. ISO C's signal.h, locale.h, threads.h and time.h are left out:
# they are the system's business too.
ISO_C = """ctype.h errno.h fenv.h float.h inttypes.h limits.h math.h setjmp.h stdalign.h stdarg.h stdatomic.h stdbool.h
           stddef.h stdint.h stdio.h stdlib.h string.h""".split()
LIBRARIES = {  # a pattern, and the folders that may use it
    r"(emmintrin|immintrin|arm_neon)\.h|sanitizer/.*|xxhash\.h": ["core"],
    r"cglm/.*|cJSON\.h|stb_\w+\.h": FOLDERS,
    r"(zip|zlib|meshoptimizer)\.h|freetype/.*": ["assets"],
    r"vorbis/.*": ["audio"],
    r"utf8proc\.h": ["core", "assets"],
    r"sodium\.h": ["assets", "net"],
    r"(lua|lualib|lauxlib)\.h": KNOWS_LUA,
    r"GLES3/gl3\.h": ["render"],
    r"SDL\w*\.h": ["audio", "platform"],
    r"gif_lib\.h": ["tools"],
}


def fault_of_header(header, folder, is_interface):
    if header in ISO_C:
        return None
    for pattern, folders in LIBRARIES.items():
        if re.fullmatch(pattern, header):
            return None if folder in folders and folder != "os" else f"{folder} may not use <{header}>"
    if folder != "os":
        return f"<{header}> is neither ISO C nor a listed library; only os may call the system"
    return f"<{header}> would show the system's types outside os" if is_interface else None


def include_faults():
    for path in sorted((ROOT / "runtime").rglob("*")):
        if path.suffix not in (".c", ".h"):
            continue
        folder = path.relative_to(ROOT / "runtime").parts[0]
        for number, line in enumerate(path.read_text().splitlines(), 1):
            place = f"{path.relative_to(ROOT)}:{number}"
            if folder != "os" and re.search(r"\b(_WIN32|__EMSCRIPTEN__|__linux__|__APPLE__|qsort|fopen|tmpfile|memmem)\b(?!`)", line):
                yield f"{place}: this differs between systems; use os, or core/sort.h"
            if own := re.match(r'\s*#\s*include\s*"([^"/]*)', line):
                if own[1] not in FOLDERS[:FOLDERS.index(folder) + 1]:
                    yield f"{place}: {folder} may include only itself and the folders before it"
            elif other := re.match(r"\s*#\s*include\s*<(.*?)>", line):
                if fault := fault_of_header(other[1], folder, path.suffix == ".h" and path.parent.name == folder):
                    yield f"{place}: {fault}"


def symbol_faults(build):
    for folder in SIMULATION:
        listing = subprocess.run(["nm", "-A", build / f"liblope_{folder}.a"], capture_output=True, text=True, check=True)
        for line in listing.stdout.splitlines():
            place, kind, name = line.rsplit(None, 2)
            source = f"runtime/{folder}/{place.split(':')[1]}"
            if kind == "U" and TRANSCENDENTAL.fullmatch(name):
                yield f"{source}: calls {name}, whose bits differ between machines; use core/maths.h"
            elif kind in "bBC" and not SHARED_GLOBALS & set(name.split(".")):
                yield f"{source}: {name} is a mutable global, which two games would share"


faults = [*include_faults(), *symbol_faults(Path(sys.argv[1]))]
for fault in faults:
    print(fault)
sys.exit(1 if faults else 0)
