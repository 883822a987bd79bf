"""What the tests of the `lope` program share."""
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
LOPE = os.environ.get("LOPE", str(ROOT / "build/release/lope"))
SANITIZED = bool(os.environ.get("LOPE_SANITIZED"))

# Graphics drivers never free some of their memory.
DRAWING = {"ASAN_OPTIONS": "exitcode=99:detect_leaks=0"}

# On one line, so that a script's line numbers stay right.
PRELUDE = ('local lope, input, physics, level, draw, camera = require "lope", require "lope.input", require "lope.physics", '
           'require "lope.level", require "lope.draw", require "lope.camera"; local vec3, root = lope.vec3, lope.root; ')

needs_shared = unittest.skipUnless(SHARED.is_dir(), "needs ../shared")


class Case(unittest.TestCase):
    """Each test works in a folder of its own."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def script(self, source, name="main.lua"):
        return self.write(name, PRELUDE + source)

    def lope(self, *args, status=0, env=None, program=LOPE):
        """Runs it. `status` is the one expected, or a tuple of them."""
        env = {**os.environ, **(DRAWING if {"--screenshot", "--capture"} & set(args) else {}), **(env or {})}
        run = subprocess.run([program, *map(str, args)], cwd=self.folder, env=env, capture_output=True, text=True,
                             errors="replace", timeout=120)
        self.assertIn(run.returncode, status if isinstance(status, tuple) else (status,), run.stdout + run.stderr)
        return run

    def hash_of(self, *args, **options):
        last = self.lope("run", "--hash", *args, **options).stdout.splitlines()[-1]
        self.assertRegex(last, "^hash [0-9a-f]{16}$")
        return last

    def assert_has(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)


def make_png(rows):
    """From rows of (r, g, b), or of (r, g, b, a)."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    data = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2 if len(rows[0][0]) == 3 else 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b""))


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


class Picture:
    """An RGB PNG, as lope writes. `picture[x, y]` is a pixel."""

    def __init__(self, path):
        data = Path(path).read_bytes()
        self.width, self.height = struct.unpack(">II", data[16:24])
        packed, at = b"", 8
        while at < len(data):
            length, kind = struct.unpack(">I4s", data[at:at + 8])
            packed += data[at + 8:at + 8 + length] * (kind == b"IDAT")
            at += length + 12
        raw, size = zlib.decompress(packed), 3 * self.width
        self.rows, above = [], bytes(size + 3)
        for y in range(self.height):
            kind, row = raw[y * (size + 1)], bytearray(3) + raw[y * (size + 1) + 1:(y + 1) * (size + 1)]
            for i in range(3, size + 3) if kind else ():
                left = row[i - 3]
                guess = (left if kind == 1 else above[i] if kind == 2 else (left + above[i]) // 2 if kind == 3
                         else paeth(left, above[i], above[i - 3]))
                row[i] = (row[i] + guess) & 255
            self.rows.append(above := row)

    def __getitem__(self, point):
        x, y = map(int, point)
        return tuple(self.rows[y][3 * x + 3:3 * x + 6])
