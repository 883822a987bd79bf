"""Writes models/pole.glb: the hero's lantern, on a pole that runs along +Z from the hand."""
from math import pi

from kit import Level, Mesh
from scenery import DARK_WOOD, WARM, lantern_mesh

pole = Mesh().lathe((0, -0.2, 0), [(0, 0.02), (0.8, 0.025)], DARK_WOOD).add(lantern_mesh(WARM), (0, 0.6, 0), scale=0.5)
level = Level()
level.scenery.add(pole, pitch=pi / 2)
level.export("models/pole.glb")
