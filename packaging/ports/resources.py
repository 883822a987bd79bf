#!/usr/bin/env python3
"""resources.py FOLDER: writes FOLDER/resources.o, with lope.exe's icons and version.

Their sizes are fixed, as `lope pack` writes a game's own over them: see runtime/cli/pack_windows.c.
"""
import re
import struct
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "assets"))
import make_icon  # noqa: E402

SIDES, STRING_UNITS = (16, 32, 48, 256), 128
MARKS = {"FileDescription": "N", "ProductName": "N", "FileVersion": "V", "ProductVersion": "V"}


def bitmap(side):
    pixels = bytes(value for row in make_icon.draw(side)[::-1] for r, g, b, a in row for value in (b, g, r, a))
    mask = bytes((side + 31) // 32 * 4 * side)
    return struct.pack("<IiiHHIIiiII", 40, side, 2 * side, 1, 32, 0, 0, 0, 0, 0, 0) + pixels + mask


def icon():
    bitmaps = [bitmap(side) for side in SIDES]
    entries = [struct.pack("<BBBBHHII", side % 256, side % 256, 0, 0, 1, 32, len(bitmaps[index]), 6 + 16 * len(SIDES) + sum(map(len, bitmaps[:index])))
               for index, side in enumerate(SIDES)]
    return b"".join([struct.pack("<HHH", 0, 1, len(SIDES)), *entries, *bitmaps])


def script(version):
    numbers = version.replace(".", ",") + ",0"
    values = "".join(f'VALUE "{key}", "{mark * (STRING_UNITS - 1)}"\n' for key, mark in MARKS.items())
    return (f'1 ICON "lope.ico"\n1 VERSIONINFO FILEVERSION {numbers} PRODUCTVERSION {numbers} FILEOS 0x40004 FILETYPE 1 {{\n'
            f'BLOCK "StringFileInfo" {{ BLOCK "040904b0" {{\n{values}}} }}\n'
            'BLOCK "VarFileInfo" { VALUE "Translation", 0x409, 1200 }\n}\n')


folder = Path(sys.argv[1])
number = re.search(r'LOPE_VERSION "(.*?)"', (ROOT / "runtime/host/lope.h").read_text())[1]
(folder / "lope.ico").write_bytes(icon())
(folder / "lope.rc").write_text(script(number))
subprocess.run(["x86_64-w64-mingw32-windres", "--preprocessor=cat", "lope.rc", "marked.o"], cwd=folder, check=True)
# The compiler gives a string no more room than it needs, so it is given marks, and the texts take their places.
compiled = (folder / "marked.o").read_bytes()
for mark, text in (("N", "lope"), ("V", number)):
    compiled = compiled.replace((mark * (STRING_UNITS - 1)).encode("utf-16-le"), text.ljust(STRING_UNITS - 1, "\0").encode("utf-16-le"))
(folder / "resources.o").write_bytes(compiled)
