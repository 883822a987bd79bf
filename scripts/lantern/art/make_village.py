"""Writes levels/village.glb. Nothing in it collides: the game bakes a navmesh from what is drawn."""
from math import cos, pi, sin

from kit import Level, Mesh, circle
from scenery import (AUTUMN, DARK_WOOD, LEAVES, PAVING, ROOF, STONE, WOOD, backdrop, house, island, lamp_post_mesh, lantern_mesh, path, tree)

level = Level()
island(level, 0, 0, 0, 19, is_solid=False)
path(level, 0, (0, 14), (0, -3.5))
path(level, 0, (-1, 2), (-8, 3), (-15, 1))
path(level, 0, (1, 2), (8, 3), (15, 1))

level.scenery.lathe((0, 0, -8), [(0, 4), (0.25, 4)], PAVING, 12)
level.scenery.lathe((0, 0, -8), [(0.25, 1.9), (1, 1.7), *((1 + row, 1.45 - 0.06 * row) for row in range(5)), (5.4, 1.9), (5.7, 1.9)], STONE, 8)
level.scenery.add(lantern_mesh(None), (0, 5.7, -8), scale=6)
level.put("GreatLantern", (0, 7, -8))

house(level, -8.5, 0, -6, 0.45)
house(level, 8.5, 0, -6.5, -0.45, 5.6, "#4f6f9e")
house(level, -5, 0, -13.5, 0.2, 4.4, "#7a5a9a")
house(level, 5.5, 0, -14, -0.2, 4.4)
for x, z, kind in ((-14.5, -6, "pine"), (-13, -10.5, AUTUMN), (-10, -13.5, "pine"), (0.5, -17, "pine"), (11, -13, "pine"), (14.5, -8, LEAVES),
                   (16, -4, AUTUMN), (-16.5, -3.5, LEAVES)):
    tree(level, x, 0, z, kind, is_solid=False)
for x, z in ((-3.4, -0.4), (3.2, -1), (-10, 0.6), (10, 0.6)):
    level.put("StreetLamp", (x, 0, z), lamp_post_mesh())

level.scenery.lathe((6, 0, 8), [(0, 1), (0.8, 1), (0.8, 0.75), (0.5, 0.75)], [STONE, PAVING, "#2f5f7f"], 9)  # the well
for side in (-1, 1):
    level.scenery.box((6 + 0.85 * side, 1.4, 8), (0.12, 1.6, 0.12), DARK_WOOD)
    level.scenery.box((6, 2.4, 8 + 0.42 * side), (2.3, 0.1, 1.1), ROOF, pitch=0.6 * side)
for x, z in ((-6, 8), (-6.9, 8.5), (-5.7, 9), (12, -3)):
    level.scenery.lathe((x, 0, z), [(0, 0.34), (0.3, 0.42), (0.6, 0.42), (0.9, 0.34)], [WOOD, DARK_WOOD, WOOD], 8)

for index, (x, _, z) in enumerate(circle((0, 0, 0), 18.2, 56)):  # the fence
    angle = 2 * pi * (index + 0.5) / 56
    level.scenery.box((x, 0.5, z), (0.16, 1, 0.16), DARK_WOOD, yaw=angle)
    for height in (0.42, 0.78):
        level.scenery.box((18.17 * cos(angle), height, -18.17 * sin(angle)), (0.06, 0.12, 2.05), WOOD, yaw=angle)

for x in range(-16, 17, 2):  # a hedge, so that nobody walks where the cameras cannot see
    level.scenery.blob((x, 0.45, -7.2), (1.35, 0.85, 0.7), "#4f7f45", rough=0.05)

arch = Mesh()
for side in (-1, 1):
    arch.box((1.5 * side, 1.6, 0), (0.6, 3.2, 0.7), STONE).box((0.8 * side, 3.45, 0), (2.1, 0.55, 0.8), PAVING, roll=-0.4 * side)
level.put("Gateway", (-15.5, 0, 0.8), arch, yaw=pi / 2 - 0.5, place="millwater", color="#ffb84d")
level.put("Gateway", (15.5, 0, 0.8), arch, yaw=-pi / 2 + 0.5, place="moon", color="#8f9bff")

level.put("Start", (0, 0, 7))
for name, position, yaw in (("Bramble", (-1.8, 0, -2.6), pi), ("Tansy", (-11.5, 0, 4.6), pi + 0.7), ("Pip", (4.4, 0, 6.6), pi - 0.5)):
    level.put(name, position, yaw=yaw, **{"class": "Villager"})
backdrop(level, [(0, z) for z in (-60, -35, -10, 15)])
for x, top, z in ((-16, 3, -52), (14, 9, -66)):
    island(level, x, top, z, 6, is_solid=False, is_planted=False)
    tree(level, x, top, z, AUTUMN, is_solid=False)
level.export("levels/village.glb")
