"""Writes levels/moon.glb: the second level, which runs toward -Z and then up."""
from math import cos, pi, sin

from kit import Level, Mesh
from scenery import COLD, ROSE, backdrop, block, checkpoint, crystals, fireflies, island, lever, path, platform, shrine, tip, tree

MOSS = "#4f8f95"
MASONRY = {"color": "#8d8fb8", "paving": "#b2b4d6"}
level = Level()


def wall(xs, ys, zs):
    block(level, xs, ys, zs, **MASONRY)


def first_portal():
    island(level, 0, 0, 0, 7, MOSS)
    level.put("Start", (0, 0, 3))
    path(level, 0, (0, 4), (0, -4))
    wall((-2.5, 2.5), (0, 4.6), (-4.5, -5.8))
    level.put("Portal", (0, 1.72, -4.49), size=(2.4, 3.4), label="landing", exits="yard", color="#6fe0ff")
    tip(level, (0, 0, -2), "Walk through")
    tree(level, -4.8, 0, -1, "toadstool")
    crystals(level, 4.2, 0, -2.5)
    fireflies(level, (0, 1, -6.5))


def portal_yard():
    """The well in the floor leads to the tower or to the ramp. Only a fall from the tower is fast enough to cross from the ramp."""
    island(level, 0, 0, -42, 15, MOSS)
    wall((-2.5, 2.5), (0, 4.6), (-28, -29.3))
    level.put("Portal", (0, 1.72, -29.31), yaw=pi, size=(2.4, 3.4), label="yard", exits="landing", color="#6fe0ff")
    path(level, 0, (0, -30.5), (0, -38), (-4, -42))
    checkpoint(level, 2.6, 0, -35, is_on_right=True)
    wall((-11, -4), (0, 0.2), (-38.5, -45.5))
    level.put("Portal", (-7.5, 0.21, -42), pitch=-pi / 2, size=(5, 5), label="well", exits="tower ramp", color="#ffb84d", tags="well")
    lever(level, (-1.8, 0, -45), "well", "Change where the well leads")
    tip(level, (-2.5, 0, -40), "The well leads to whichever portal is lit")

    for x in (-12.2, -3.8):  # the tower
        for z in (-37.3, -47.7):
            wall((x, x + 1), (0, 13.2), (z, z + 1))
    for xs, zs in (((-12.5, -8.8), (-34, -48)), ((-6.2, -2.5), (-34, -48)), ((-8.8, -6.2), (-34, -40.7)), ((-8.8, -6.2), (-43.3, -48))):
        wall(xs, (13.2, 14), zs)
    for xs, zs in (((-9.2, -8.8), (-40.3, -43.7)), ((-6.2, -5.8), (-40.3, -43.7)), ((-8.8, -6.2), (-40.3, -40.7)), ((-8.8, -6.2), (-43.3, -43.7))):
        wall(xs, (6.5, 13.2), zs)
    for xs, zs in (((-12.5, -12), (-35, -48)), ((-3, -2.5), (-35, -48)), ((-12, -3), (-47.5, -48))):
        wall(xs, (14, 15), zs)
    wall((-12.5, -2.5), (14, 20), (-34, -35))
    level.put("Portal", (-7.5, 16.52, -35.01), yaw=pi, size=(5, 5), label="tower", exits="well", color="#ffb84d")
    lever(level, (-4.4, 14, -41), "well", "Change where the well leads")
    tip(level, (-7.5, 14, -39), "What falls in fast flies out fast")

    wedge = [[(x, 0, -54.6), (x, 0, -50), (x, 4.6, -50)] for x in (2, 8)]  # the ramp
    level.scenery.loft(wedge, MASONRY["color"])
    level.solid.loft(wedge, MASONRY["color"])
    level.put("Portal", (5, 2.31, -52.31), yaw=pi, pitch=-pi / 4, size=(5, 5), label="ramp", exits="well", color="#ffb84d")
    for x, z in ((10, -36), (11.5, -44)):
        tree(level, x, 0, z, "toadstool")
    crystals(level, -3, 0, -53, ROSE, 1.4)
    crystals(level, 6, 0, -31)
    fireflies(level, (-10.8, 15, -46), (12, 1, -40), (5, 1, -48.8), (-7.5, 9, -42))


def far_isle():
    island(level, 5, 0, -84, 12, MOSS)
    checkpoint(level, 8, 0, -74.5, is_on_right=True)
    level.put("Fight", (5, 0, -86.5), size=(24, 8, 18), glooms=3)
    path(level, 0, (5, -84), (5, -95))
    for x, z in ((-4.5, -88), (14.5, -87)):
        tree(level, x, 0, z, "toadstool")
    crystals(level, -3, 0, -78, COLD, 1.3)
    crystals(level, 13.5, 0, -78, ROSE)
    fireflies(level, (-5.5, 1, -83))


def road(profile):
    """A ribbon 6 m wide through points of y and z, each with the direction of its up."""
    rings = [[(5 + x, y - depth * up_y, z - depth * up_z) for x, depth in ((-3, 0), (-2.7, 0), (-0.9, 0), (0.9, 0), (2.7, 0), (3, 0), (3, 1.6), (-3, 1.6))]
             for y, z, up_y, up_z in profile]
    level.solid.loft([[ring[0], *ring[5:]] for ring in rings], MOSS)
    for below, above in zip(rings, rings[1:]):
        for i, color in enumerate((MASONRY["color"], ROSE, *[MASONRY["paving"]] * 3, ROSE, MASONRY["color"], MASONRY["color"])):
            level.scenery.face([below[i - 1], below[i], above[i], above[i - 1]], color)
    level.scenery.face(rings[0], MASONRY["color"]).face(rings[-1], MASONRY["color"])


def gravity_road():
    """It bends up into a wall with two gaps, and over the top of that."""
    platform(level, (2, 8), 0, (-95.5, -100), **MASONRY)
    checkpoint(level, 7.4, 0, -99, is_on_right=True)
    tip(level, (5, 0, -98), "On this road, down is wherever your feet are")
    angles = [pi / 2 * step / 14 for step in range(15)]
    road([(10 - 10 * cos(a), -100 - 10 * sin(a), cos(a), sin(a)) for a in angles] + [(y, -110, 0, 1) for y in (11.5, 13, 14.5)])
    road([(y, -110, 0, 1) for y in (17, 18.5, 20, 21.5)])
    road([(y, -110, 0, 1) for y in (24, 25.5, 27)] + [(28.5 + 8 * sin(a), -118 + 8 * cos(a), sin(a), cos(a)) for a in angles])
    level.put("Gravity", (5, 10, -100), roll=pi / 2, low=(-11.5, -4.5, -11.5), high=(0, 4.5, 0), pull=-1)
    level.put("Gravity", (5, 10, -110), pitch=pi / 2, low=(-4.5, -2.5, -18.5), high=(4.5, 6, 0), pull=0)
    level.put("Gravity", (5, 28.5, -118), roll=pi / 2, low=(0, -4.5, 0), high=(14, 4.5, 14), pull=1)
    fireflies(level, (5, 3.6, -106.4), (5, 15.7, -107.8), (5, 22.7, -107.8), (3, 34.9, -111.6))


def summit():
    platform(level, (2, 8), 36.5, (-118, -125), **MASONRY)
    checkpoint(level, 7, 36.5, -121, is_on_right=True)
    island(level, 5, 36.5, -138.5, 14, MOSS)
    level.scenery.add(Mesh().lathe((0, 0, 0), [(0, 6), (0.02, 6)], MASONRY["paving"], 14), (5, 36.5, -138.5))
    for index in range(1, 8):
        x, z = 5 + 12.3 * sin(index * pi / 4), -138.5 + 12.3 * cos(index * pi / 4)
        crystals(level, x, 36.5, z, (COLD, ROSE)[index % 2], 2)
    level.put("Fight", (5, 36.5, -139.5), size=(28, 8, 26), glooms=1, has_snuffer=True, tags="last")
    shrine(level, 5, 36.5, -147.5, "flame")
    fireflies(level, (-5, 37.5, -143))


for part in (first_portal, portal_yard, far_isle, gravity_road, summit):
    part()
backdrop(level, [(0, z) for z in range(10, -200, -28)], MOSS, ("toadstool",), "#9a9ad0")
level.export("levels/moon.glb")
