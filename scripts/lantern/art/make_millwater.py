"""Writes levels/millwater.glb: the first level, which runs toward -Z. A jump clears about 4.5 m, and a dash adds 4."""
from math import pi

from kit import Level, Mesh
from scenery import (AUTUMN, DARK_WOOD, IRON, LEAVES, PLASTER, ROOF, STONE, WARM, WOOD, backdrop, block, boulder, checkpoint, fireflies, footing,
                     island, lever, path, platform, shrine, tip, tree)

level = Level()


def stepping_stones():
    island(level, 0, 0, 0, 7)
    level.put("Start", (0, 0, 2.5))
    path(level, 0, (0, 4), (0, -6.5))
    for x, z, kind in ((-4.5, -2, AUTUMN), (4.8, -1, "pine"), (-4, 3.5, "pine")):
        tree(level, x, 0, z, kind)
    boulder(level, 3, 0, -4)
    tip(level, (0, 0, -4.5), "Jump", "jump")
    for x, top, z in ((0, 0.3, -11.3), (3.5, 0.9, -17.2), (0, 1.6, -23.2), (10, 1.4, -18.5)):
        island(level, x, top, z, 2.2)
    fireflies(level, (0, 1.3, -11.3), (10, 2.4, -18.5))


def ruin():
    island(level, 0, 1.6, -39, 11.2)
    path(level, 1.6, (0, -29), (0, -36))
    for x, z, kind in ((-6.5, -33, LEAVES), (7, -34, AUTUMN), (-8.5, -41, "pine"), (8.5, -42, "pine")):
        tree(level, x, 1.6, z, kind)
    tip(level, (0, 1.6, -34), "Jump at a ledge, and keep pushing to climb it", "jump")
    block(level, (-5, 5), (1.6, 4.4), (-36.5, -44))
    for x, height in ((-4.3, 2.6), (4.3, 1.2)):
        block(level, (x - 0.5, x + 0.5), (4.4, 4.4 + height), (-37, -38))
    checkpoint(level, -2.5, 4.4, -40.5)
    block(level, (-2.5, 2.5), (1.6, 11.4), (-44, -49))
    ladder = Mesh()
    for side in (-1, 1):
        ladder.box((0.4 * side, 3.5, 0), (0.09, 7, 0.1), DARK_WOOD)
    for rung in range(1, 20):
        ladder.box((0, 0.35 * rung, 0), (0.8, 0.06, 0.06), WOOD)
    level.put("Ladder-colladder", (0, 4.4, -43.92), ladder)
    fireflies(level, (-4.3, 7.9, -37.5), (5, 2.6, -46.5))


def zip_line():
    for y, z in ((11.4, -45.6), (2, -81)):
        for side in (-1, 1):
            level.scenery.box((2.1 * side, y + 1.6, z), (0.22, 3.2, 0.22), DARK_WOOD)
        level.scenery.box((0, y + 3.05, z), (4.8, 0.2, 0.2), DARK_WOOD)
    level.put("ZipLine", (0, 14.35, -45.6), span=(0, -9.4, -33.4))
    level.scenery.box((0, 4.98, -80), (0.04, 0.04, 2), PLASTER)
    tip(level, (0, 11.4, -47), "Jump up to the rope", "jump")
    fireflies(level, (0, 8.7, -62.5))


def meadow():
    island(level, 0, 2, -84, 10)
    path(level, 2, (0, -78), (0, -93))
    for x, z, kind in ((-7.5, -80, AUTUMN), (7.5, -81, LEAVES), (-7, -89, "pine"), (7.4, -88, "pine")):
        tree(level, x, 2, z, kind)
    checkpoint(level, 3.4, 2, -77.5, is_on_right=True)
    tip(level, (0, 2, -79.5), "Swing your lantern at the glooms", "attack")
    level.put("Fight", (0, 2, -88), size=(20, 8, 12), glooms=2)
    fireflies(level, (-8, 3, -84.5))


def pond():
    """A wall stands across it, and the way on is underneath."""
    block(level, (-6.5, 6.5), (-3, 2), (-93.6, -95.5))
    block(level, (-6.5, 6.5), (-3, 2), (-116, -118))
    for side in (-1, 1):
        block(level, (5 * side, 6.5 * side), (-3, 2), (-95.5, -116))
    block(level, (-6.5, 6.5), (-4, -3), (-93.6, -118))
    footing(level, (-6.5, 6.5), -4, (-93.6, -118))
    for step in range(16):
        for edge, way in ((-95.5, -1), (-116, 1)):
            block(level, (-1.6, 1.6), (-3, 1.7 - 0.3 * step), (edge + way * 0.45 * step, edge + way * 0.45 * (step + 1)))
    block(level, (-5, 5), (-0.6, 2), (-105, -106.5))
    block(level, (-12, 12), (2, 8.5), (-105, -106.5))
    for x in range(-11, 12, 3):
        block(level, (x - 0.3, x + 1.3), (8.5, 9.4), (-105, -106.5))
    level.put("Pond", (0, -0.75, -105.75), size=(10, 4.5, 20.5))
    tip(level, (0, 0.5, -101.5), "Hold to dive", "crouch")
    fireflies(level, (0, -1.8, -105.7), (3.8, -2.2, -98))


def windmill(x, y, z):
    profile = [(0, 2.6), (1.2, 2.5), (4, 2.15), (7.5, 1.8)]
    level.scenery.lathe((x, y, z), profile, [STONE, PLASTER, PLASTER], 8, pi / 8)
    level.solid.lathe((x, y, z), [*profile, (10, 0.05)], STONE, 8, pi / 8)
    level.scenery.lathe((x, y, z), [(7.5, 2.2), (8.6, 1.5), (10, 0.05)], ROOF, 8, pi / 8)
    level.scenery.box((x, y + 1.1, z + 2.3), (1.1, 2.2, 0.25), WOOD).box((x, y + 4.4, z + 1.95), (0.7, 0.9, 0.12), WARM)
    sail = Mesh().box((0, 2.3, 0), (0.16, 4.6, 0.16), DARK_WOOD)
    for row in range(5):
        sail.box((0.62, 1.5 + 0.7 * row, 0), (1.1, 0.62, 0.04), "#fff3df")
    sails = Mesh().blob((0, 0, -0.2), (0.4, 0.4, 0.5), DARK_WOOD)
    for quarter in range(4):
        sails.add(sail, roll=quarter * pi / 2)
    level.put("Sails", (x, y + 7.4, z + 2.6), sails)


def mill_yard():
    island(level, 0, 2, -129.6, 12)
    path(level, 2, (0, -119), (0, -141))
    checkpoint(level, 2.6, 2, -120.2, is_on_right=True)
    for side in (-1, 1):  # a wall with two swinging doors
        block(level, (1.75 * side, 10 * side), (2, 6.4), (-123, -124))
        leaf = Mesh()
        for plank in range(4):
            leaf.box((0.41 * plank - 0.615, 0, 0), (0.39, 2.7, 0.1), WOOD)
        for height in (-0.8, 0.8):
            leaf.box((0, height, 0), (1.62, 0.14, 0.14), IRON)
        level.put("Door", (0.85 * side, 3.45, -123.5), leaf, hinge=(0.82 * side, 0, 0))
    block(level, (-1.75, 1.75), (5, 6.4), (-123, -124))
    windmill(-7, 2, -133.5)
    tree(level, 8.5, 2, -128, AUTUMN)
    boulder(level, 6, 2, -137, 0.9)
    level.put("Fight", (0, 2, -133), size=(22, 8, 16), glooms=3)
    lever(level, (2.8, 2, -139), "drawbridge", "Lower the bridge")
    platform(level, (-2, 2), 2, (-141.2, -142.5))
    deck = Mesh()
    for plank in range(22):
        deck.box((0, 0, 0.6 * plank - 6.3), (3, 0.2, 0.56), WOOD)
    for side in (-1, 1):
        deck.box((1.2 * side, -0.06, 0), (0.2, 0.28, 13.2), DARK_WOOD)
    level.put("Drawbridge", (0, 1.9, -149.2), deck, hinge=(0, 0, -6.6), tags="drawbridge")
    fireflies(level, (-9.5, 3, -127), (0, 3.2, -149))


def gaps():
    platform(level, (-3.5, 3.5), 2, (-156, -165))
    for side in (-1, 1):
        block(level, (2 * side, 3.2 * side), (2, 7), (-156, -157.2))
    checkpoint(level, -2.2, 2, -159.5)
    tip(level, (1, 2, -162.5), "Jump beside the wall and keep running", "jump")
    block(level, (2.6, 3.5), (2, 7.4), (-161, -165))
    block(level, (2.6, 3.5), (-0.7, 7.4), (-165, -173.5))
    level.scenery.box((2.6, 3.6, -168.5), (0.06, 0.12, 9.6), WARM)
    platform(level, (-3.5, 3.5), 1.4, (-173.5, -182))
    checkpoint(level, -2.2, 1.4, -177)
    tip(level, (0, 1.4, -180), "Jump, then dash in the air", "dash")
    fireflies(level, (2, 4, -169), (0, 3.6, -185.5))


def shrine_isles():
    """Glooms jump between these."""
    island(level, 0, 1.4, -194.8, 6)
    for x, top, z, radius in ((-8, 1.9, -203.5, 4), (8, 1.9, -203.5, 4), (0, 2.4, -213, 6.5)):
        island(level, x, top, z, radius)
    checkpoint(level, -2.8, 1.4, -190.8)
    for x, top, z, kind in ((-10.5, 1.9, -203.5, AUTUMN), (10.5, 1.9, -203.5, LEAVES), (-4, 2.4, -217, "pine"), (4, 2.4, -217, "pine")):
        tree(level, x, top, z, kind)
    level.put("Fight", (0, 2, -207), size=(26, 8, 26), glooms=4, has_gaps=True, tags="last")
    shrine(level, 0, 2.4, -215, "wick")
    fireflies(level, (8, 2.9, -203.5))


for part in (stepping_stones, ruin, zip_line, meadow, pond, mill_yard, gaps, shrine_isles):
    part()
backdrop(level, [(0, z) for z in range(10, -270, -28)])
level.export("levels/millwater.glb")
