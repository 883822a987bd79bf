#!/usr/bin/env python3
"""Writes assets/icon.png: the hare's face, as ellipses."""
import struct
import zlib
from math import cos, sin
from pathlib import Path

FUR, CREAM, PINK, INK, WHITE, BACK = (227, 178, 124), (255, 243, 223), (245, 154, 154), (29, 34, 51), (255, 255, 255), (52, 69, 110)

# From the front to the back: the centre and the radii, in a square from -1 to 1, a tilt, and a colour. Each is mirrored.
ELLIPSES = [(0.19, 0.2, 0.03, 0.035, 0, WHITE), (0.21, 0.25, 0.075, 0.115, 0, INK), (0, 0.44, 0.075, 0.055, 0, PINK),
            (0.1, 0.54, 0.15, 0.11, 0, CREAM), (0, 0.66, 0.06, 0.08, 0, WHITE), (0, 0.35, 0.52, 0.44, 0, FUR),
            (0.26, -0.38, 0.07, 0.36, 0.2, PINK), (0.26, -0.38, 0.16, 0.48, 0.2, FUR)]


def color_at(x, y):
    for centre_x, centre_y, width, height, tilt, color in ELLIPSES:
        right, down = abs(x) - centre_x, y - centre_y
        if ((right * cos(tilt) + down * sin(tilt)) / width) ** 2 + ((down * cos(tilt) - right * sin(tilt)) / height) ** 2 < 1:
            return color
    return BACK if x ** 6 + y ** 6 < 1 else None


def draw(side):
    """Rows of RGBA, from the top."""
    def pixel(column, row):
        places = [(2 * (column + right) / side - 1, 2 * (row + down) / side - 1) for right, down in ((0.375, 0.125), (0.875, 0.375), (0.625, 0.875), (0.125, 0.625))]
        colors = [color for color in (color_at(*place) for place in places) if color]
        return [sum(channel) // len(colors) for channel in zip(*colors)] + [255 * len(colors) // 4] if colors else [0] * 4
    return [[pixel(column, row) for column in range(side)] for row in range(side)]


def make_png(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    data = b"".join(b"\0" + bytes(value for pixel in row for value in pixel) for row in draw(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data, 9)) + chunk(b"IEND", b"")


if __name__ == "__main__":
    Path(__file__).with_name("icon.png").write_bytes(make_png(256))
