"""What the three levels are built of: the palette, islands, masonry, plants and lamps."""
from functools import cache
from math import cos, hypot, pi, sin

from kit import Glow, Mesh, circle, dice

GRASS, PATH, EARTH, ROCK, DEEP_ROCK = "#7fa650", "#d1b384", "#8a5f45", "#7b6a80", "#5a4f6e"
STONE, PAVING, WOOD, DARK_WOOD, IRON = "#b3a398", "#cdbfae", "#a8754a", "#5f4033", "#3a3748"
PLASTER, ROOF, PINE, LEAVES, AUTUMN, CLOUD = "#f0dfc0", "#b9503f", "#3f7a5c", "#6d9c46", "#e0893a", "#ffe3dc"
WARM, COLD, ROSE = Glow("#ffb84d"), Glow("#6fe0ff"), Glow("#e58cff")


def island(level, x, top, z, radius, grass=GRASS, is_solid=True, is_planted=True):
    """A flat top, with an upright rim to hang from and a root of rock."""
    sides = int(7 + radius * 1.1)
    rim = circle((x, top, z), radius / cos(pi / sides), sides, dice.uniform(0, 6))

    def ring(drop, share, rough):
        return [(x + (px - x) * (share + dice.uniform(-rough, rough)), top - drop * dice.uniform(1 - rough, 1 + rough),
                 z + (pz - z) * (share + dice.uniform(-rough, rough))) for px, _, pz in rim]
    root = [ring(2.5 + 1.3 * radius, 0.06, 0.04), ring(2.2 + 0.8 * radius, 0.45, 0.1), ring(2 + 0.3 * radius, 0.8, 0.08), ring(1.5, 1, 0)]
    turf = [(px, top - dice.uniform(0.25, 0.6), pz) for px, _, pz in rim]
    level.scenery.loft([*root, turf, rim], [DEEP_ROCK, ROCK, ROCK, EARTH, grass], capped=False)
    level.scenery.face(root[0][::-1], DEEP_ROCK)
    outer = rim
    for share in (0.68, 0.34):
        inner = ring(0, share, 0.07)
        for i in range(sides):
            level.scenery.face([outer[i - 1], outer[i], inner[i]], grass).face([outer[i - 1], inner[i], inner[i - 1]], grass)
        outer = inner
    level.scenery.face(outer, grass)
    if is_solid:
        level.solid.loft([*root, rim], ROCK)
    for _ in range(int(0.5 * radius ** 2) * is_planted):
        tuft(level.scenery, spot_near(x, top, z, 0, radius - 0.3), grass)


def spot_near(x, y, z, least, most):
    angle, distance = dice.uniform(0, 2 * pi), dice.uniform(least ** 2, most ** 2) ** 0.5
    return x + distance * cos(angle), y, z + distance * sin(angle)


def tuft(mesh, foot, color):
    """Three blades, and now and then a flower."""
    x, y, z = foot
    for dx, _, dz in circle((0, 0, 0), 0.12, 3, dice.uniform(0, 6)):
        mesh.face([(x - dz / 2, y, z + dx / 2), (x + dz / 2, y, z - dx / 2), (x + dx, y + dice.uniform(0.18, 0.3), z + dz)], color, 1.35)
    if dice.random() < 0.3:
        mesh.face(circle((x, y + 0.26, z), 0.08, 5), dice.choice(("#fff3df", "#ffd23d", "#f59a9a") if color == GRASS else (COLD, ROSE)))


def block(level, xs, ys, zs, color=STONE, paving=PAVING):
    """Masonry between two corners. Each stone is a face of its own."""
    low, high = zip(*map(sorted, (xs, ys, zs)))
    size = [b - a for a, b in zip(low, high)]
    level.solid.box([(a + b) / 2 for a, b in zip(low, high)], tuple(size), color)
    for axis, (across, along) in enumerate(((2, 1), (0, 2), (0, 1))):
        columns, rows = max(round(size[across] / 1.7), 1), max(round(size[along] / (1.7 if axis == 1 else 0.9)), 1)
        for side in (low, high):
            for row in range(rows):
                joints = [0, *((column + row % 2 / 2) / columns for column in range(1 - row % 2, columns)), 1]
                for left, right in zip(joints, joints[1:]):
                    corners = []
                    for u, v in ((left, row / rows), (right, row / rows), (right, (row + 1) / rows), (left, (row + 1) / rows)):
                        corner = list(side)
                        corner[across], corner[along] = low[across] + u * size[across], low[along] + v * size[along]
                        corners.append(corner)
                    level.scenery.face(corners, paving if axis == 1 and side is high else color, dice.choice((0.74, 0.85, 0.93, 1, 1.08)))


def footing(level, xs, y, zs):
    """The rock under a floating block."""
    (x0, x1), (z0, z1) = sorted(xs), sorted(zs)
    x, z, depth = (x0 + x1) / 2, (z0 + z1) / 2, 0.9 * min(x1 - x0, z1 - z0)
    rings = [[(x + (px - x) * share * dice.uniform(1 - rough, 1), y - drop * dice.uniform(1 - rough, 1), z + (pz - z) * share * dice.uniform(1 - rough, 1))
              for px, pz in ((x0, z0), (x0, z), (x0, z1), (x, z1), (x1, z1), (x1, z), (x1, z0), (x, z0))]
             for drop, share, rough in ((depth, 0.15, 0.3), (0.45 * depth, 0.75, 0.3), (0, 1, 0))]
    level.scenery.loft(rings, [DEEP_ROCK, ROCK])


def platform(level, xs, top, zs, **colors):
    block(level, xs, (top - 1.8, top), zs, **colors)
    footing(level, xs, top - 1.8, zs)


def path(level, y, *points):
    """Flat stones along a line of x and z."""
    for (x0, z0), (x1, z1) in zip(points, points[1:]):
        count = max(round(hypot(x1 - x0, z1 - z0) / 1.05), 1)
        for i in range(count):
            centre = spot_near(x0 + (x1 - x0) * i / count, y + 0.015, z0 + (z1 - z0) * i / count, 0, 0.16)
            level.scenery.face(circle(centre, dice.uniform(0.34, 0.46), dice.choice((5, 6)), dice.uniform(0, 6)), PATH)


@cache
def tree_mesh(kind):
    mesh = Mesh().lathe((0, 0, 0), [(0, 0.32), (0.4, 0.21), (2.6, 0.15)], DARK_WOOD)
    if kind == "pine":
        for tier in range(4):
            mesh.lathe((0, 1.9 + 0.85 * tier, 0), [(0, 1.5 - 0.3 * tier), (1.5, 0.05)], PINE, 7, tier)
    elif kind == "toadstool":
        mesh = Mesh().lathe((0, 0, 0), [(0, 0.4), (0.6, 0.24), (2.7, 0.2)], "#d9d4ee")
        mesh.lathe((0, 2.5, 0), [(0, 0.3), (0.05, 1.5), (0.55, 1.25), (1, 0.5)], [ROSE, "#6b55b5", "#7d66c9"], 9)
    else:
        for centre, radius in (((0, 3.5, 0), 1.45), ((0.95, 2.8, 0.3), 0.95), ((-0.8, 2.9, -0.45), 1.05)):
            mesh.blob(centre, (radius, 0.85 * radius, radius), kind, 7)
    return mesh


def tree(level, x, y, z, kind="pine", is_solid=True):
    scale = dice.uniform(0.9, 1.25)
    level.put("Tree", (x, y, z), tree_mesh(kind), yaw=dice.uniform(0, 6), scale=scale)
    if is_solid:
        level.solid.lathe((x, y, z), [(0, 0.25), (4 * scale, 0.05)], WOOD, 4)


def boulder(level, x, y, z, size=0.7):
    level.scenery.blob((x, y + 0.3 * size, z), (size, 0.75 * size, size), "#9a8f9c")
    level.solid.lathe((x, y, z), [(0, 0.85 * size), (size, 0.5 * size)], ROCK)


def crystals(level, x, y, z, color=COLD, size=1):
    for index in range(4):
        spike = Mesh().lathe((0, 0, 0), [(-0.2, 0.16), (0.9, 0.22), (1.3, 0.01)], color, 5)
        level.scenery.add(spike, (x, y, z), yaw=2.1 * index, pitch=0.55 * bool(index), scale=size * (0.65 if index else 1.1))
    level.solid.lathe((x, y, z), [(0, 0.4 * size), (1.3 * size, 0.05)], ROCK, 4)


def lantern_mesh(glass):
    """It stands on its origin, and is 0.6 m tall."""
    mesh = Mesh().lathe((0, 0, 0), [(0, 0.13), (0.06, 0.17)], IRON, 4, pi / 4)
    mesh.lathe((0, 0, 0), [(0.4, 0.29), (0.55, 0.06), (0.6, 0.04)], IRON, 4, pi / 4)
    for (x, _, z) in circle((0, 0, 0), 0.19, 4, pi / 4):
        mesh.box((x, 0.23, z), (0.03, 0.36, 0.03), IRON)
    return mesh.lathe((0, 0, 0), [(0.06, 0.13), (0.4, 0.18)], glass, 4, pi / 4) if glass else mesh


@cache
def lamp_post_mesh():
    mesh = Mesh().lathe((0, 0, 0), [(0, 0.3), (0.25, 0.26), (0.3, 0.09), (1.9, 0.07)], [STONE, STONE, DARK_WOOD])
    return mesh.add(lantern_mesh(None), (0, 1.9, 0), scale=1.3)


def checkpoint(level, x, y, z, is_on_right=False):
    """A hero comes back beside it, on the side of its +X."""
    level.put("Checkpoint", (x, y, z), lamp_post_mesh(), yaw=pi * is_on_right)


def fireflies(level, *places):
    for place in places:
        level.put("Firefly", place)


def tip(level, position, text, action=""):
    level.put("Tip", position, text=text, action=action)


def lever(level, position, signal, text):
    """Pulling it calls `work` on whatever has its `signal` as a tag."""
    level.scenery.lathe(position, [(0, 0.5), (0.45, 0.42), (0.55, 0.2)], STONE)
    handle = Mesh().lathe((0, 0, 0), [(0, 0.05), (0.9, 0.04)], IRON).blob((0, 1, 0), (0.15, 0.15, 0.15), WARM, rough=0)
    x, y, z = position
    level.put("Lever", (x, y + 0.4, z), handle, signal=signal, prompt=text)


def shrine(level, x, y, z, prize):
    """The prize is free once the fight with the tag `last` is won."""
    profile = [(0, 1.5), (0.25, 1.5), (0.25, 0.55), (0.9, 0.4), (1.05, 0.6)]
    level.scenery.lathe((x, y, z), profile, PAVING, 8)
    level.solid.lathe((x, y, z), profile, PAVING, 8)
    level.put("Prize", (x, y + 1.55, z), kind=prize)


@cache
def cloud_mesh(color):
    mesh = Mesh()
    for x, z, radius in ((0, 0, 1), (1.2, 0.2, 0.75), (-1.15, -0.1, 0.7), (0.4, 0.8, 0.6), (2, 0, 0.45)):
        mesh.blob((x, 0, z), (radius, 0.55 * radius, radius), color, 7, 0.06)
    return mesh


def backdrop(level, line, grass=GRASS, trees=("pine", AUTUMN, LEAVES), cloud=CLOUD):
    """Islands and clouds, far to each side of points of x and z."""
    for x, z in line:
        for side in (-1, 1):
            far, top, near, radius = x + side * dice.uniform(42, 70), dice.uniform(-12, 14), z + dice.uniform(-9, 9), dice.uniform(3, 7)
            island(level, far, top, near, radius, grass, is_solid=False, is_planted=False)
            for _ in range(int(radius / 2)):
                tree(level, *spot_near(far, top, near, 0, radius - 1), dice.choice(trees), is_solid=False)
            level.put("Cloud", (x + side * dice.uniform(14, 45), dice.uniform(-24, -14), z + dice.uniform(-12, 12)), cloud_mesh(cloud),
                      yaw=dice.uniform(0, 6), scale=dice.uniform(3, 6))


def house(level, x, y, z, yaw, width=5, roof=ROOF):
    """Its door faces +Z before it is turned."""
    half, mesh = width / 2, Mesh()
    mesh.box((0, 0.3, 0), (width + 0.2, 0.6, 4.2), STONE).box((0, 1.8, 0), (width, 2.4, 4), PLASTER)
    mesh.loft([[(-half, 3, depth), (half, 3, depth), (0, 5.2, depth)] for depth in (-2, 2)], PLASTER)
    for side in (-1, 1):
        for row in range(4):
            share = (row + 0.5) / 4 * 1.2
            mesh.box((side * half * share, 5.35 - 2.2 * share, 0), (0.34 * hypot(half, 2.2), 0.16, 4.9), roof, roll=-side * (2.2 / half) ** 0.6 * 0.68)
        for depth in (-2, 2):
            mesh.box((side * half, 1.8, depth), (0.24, 2.4, 0.24), DARK_WOOD)
        mesh.box((side * half * 0.6, 1.9, 2), (0.95, 0.95, 0.1), DARK_WOOD).box((side * half * 0.6, 1.9, 2), (0.72, 0.72, 0.16), WARM)
        mesh.box((side * half, 1.9, 0), (0.1, 0.95, 1.2), DARK_WOOD).box((side * half, 1.9, 0), (0.16, 0.72, 0.95), WARM)
    mesh.box((0, 3, 2), (width, 0.2, 0.2), DARK_WOOD).box((0, 1.1, 2.05), (1.1, 2.2, 0.2), WOOD).box((0, 3.85, 2), (0.5, 0.5, 0.12), WARM, roll=pi / 4)
    mesh.box((half / 2, 4.9, -0.8), (0.6, 1.8, 0.6), STONE)
    level.scenery.add(mesh, (x, y, z), yaw=yaw)
    level.put("Chimney", (x + half / 2 * cos(yaw) - 0.8 * sin(yaw), y + 5.9, z - half / 2 * sin(yaw) - 0.8 * cos(yaw)))
