"""Writes the panoramas in skies/, and icon.png."""
import bpy
import numpy as np

from kit import GAME

WIDTH = 2048
dice = np.random.default_rng(3)
LATTICE = dice.random((64, 64))


def rgb(color):
    return np.array([int(color[i:i + 2], 16) / 255 for i in (1, 3, 5)])


def smooth(low, high, value):
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def paint(picture, color, share):
    picture += (rgb(color) - picture) * share[..., None]


def noise(x, y):
    """Four octaves of value noise, from 0 to 1."""
    total = 0
    for octave in (1, 2, 4, 8):
        u, v = x * octave + 7 * octave, y * octave
        i, j = np.floor(u).astype(int), np.floor(v).astype(int)
        s, t = smooth(0, 1, u - i), smooth(0, 1, v - j)
        for di, dj, weight in ((0, 0, (1 - s) * (1 - t)), (1, 0, s * (1 - t)), (0, 1, (1 - s) * t), (1, 1, s * t)):
            total += LATTICE[(i + di) % 64, (j + dj) % 64] * weight / octave
    return total / 1.875


def save(pixels, path, kind):
    image = bpy.data.images.new(path, pixels.shape[1], pixels.shape[0], alpha=kind == "PNG")
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.filepath_raw, image.file_format = str(GAME / path), kind
    image.save()


def sky(name, stops, cloud, lit_cloud, disc, halo, toward, stars):
    """`stops` are colours by the sine of the height above the horizon. A sea of cloud lies below that."""
    up, around = np.meshgrid(np.linspace(-np.pi / 2, np.pi / 2, WIDTH // 2), np.linspace(-np.pi, np.pi, WIDTH), indexing="ij")
    x, y, z = np.cos(up) * np.sin(around), np.sin(up), -np.cos(up) * np.cos(around)
    picture = np.stack([np.interp(y, list(stops), [rgb(color)[part] for color in stops.values()]) for part in range(3)], -1)
    angle = np.arccos(np.clip(np.tensordot(np.array(toward) / np.linalg.norm(toward), [x, y, z], 1), -1, 1))
    paint(picture, halo, 0.75 * np.exp(-angle / 0.3))
    paint(picture, "#ffffff", (dice.random(y.shape) < stars * np.cos(up)) * dice.random(y.shape) * smooth(0.05, 0.5, y))
    paint(picture, disc, smooth(0.062, 0.056, angle))
    depth = 1.6 / (np.abs(y) + 0.12)
    puffs = noise(x * depth, z * depth)
    paint(picture, lit_cloud, 0.4 * smooth(0.58, 0.64, puffs) * smooth(0.03, 0.12, y) * smooth(0.5, 0.2, y))
    paint(picture, cloud, 0.7 * smooth(0.42, 0.45, puffs) * smooth(-0.02, -0.25, y))
    paint(picture, lit_cloud, 0.6 * smooth(0.55, 0.58, puffs) * smooth(-0.02, -0.25, y))
    save(np.dstack([picture, np.ones(y.shape)]), f"skies/{name}.jpg", "JPEG")


def icon():
    y, x = np.meshgrid(*[np.linspace(-1, 1, 256)] * 2, indexing="ij")
    picture = np.zeros((256, 256, 3)) + rgb("#2a2550")
    paint(picture, "#ff9a4d", 0.8 * np.exp(-3 * (x * x + y * y)))
    paint(picture, "#ffe9a8", 1.0 * ((abs(x) < 0.33 + 0.12 * y) & (abs(y + 0.1) < 0.4)))
    roof, foot = (y > 0.3) & (y < 0.68 - 0.72 * abs(x)), (abs(x) < 0.34) & (abs(y + 0.56) < 0.07)
    paint(picture, "#1a1730", 1.0 * (roof | foot | (abs(x) < 0.025) & (abs(y) < 0.5) | (abs(np.hypot(x, y - 0.72) - 0.1) < 0.03)))
    save(np.dstack([picture, smooth(1, 0.98, (x ** 6 + y ** 6) ** (1 / 6))]), "icon.png", "PNG")


sky("dusk", {-1: "#6f5f9e", -0.3: "#a87aa6", 0: "#ffc79a", 0.12: "#f59a8f", 0.35: "#8f7fbf", 1: "#3f4f94"},
    "#d9a0b4", "#ffd9c4", "#fffbe8", "#ffe0a0", (-0.6, 0.2, -0.75), 0)
sky("night", {-1: "#1a1a40", -0.3: "#2a2a5c", 0: "#6a5fa8", 0.12: "#3d3f85", 0.4: "#1d2157", 1: "#0d1030"},
    "#3d3d7a", "#6f6fb0", "#f0f4ff", "#7f8fd9", (0.45, 0.35, -0.8), 0.002)
icon()
