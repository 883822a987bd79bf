"""Builds flat-shaded meshes, and puts them in a Blender scene.

Everything is given in the game's axes, with +Y up and -Z forward, and in metres.
"""
import random
from math import cos, pi, sin
from pathlib import Path

import bpy
from mathutils import Euler, Matrix, Vector

GAME = Path(__file__).resolve().parents[1]
TO_BLENDER = Matrix.Rotation(pi / 2, 4, "X")
SHADES = (0.9, 0.95, 1, 1.06)  # each face takes one, so that flat ground is not one colour
dice = random.Random(1)


class Glow(str):
    """A colour that shines."""


def linear(color):
    return [(int(color[i:i + 2], 16) / 255) ** 2.2 for i in (1, 3, 5)]


def pose(position=(0, 0, 0), yaw=0, pitch=0, roll=0, scale=1):
    scale = scale if isinstance(scale, tuple) else (scale,) * 3
    return Matrix.LocRotScale(Vector(position), Euler((pitch, yaw, roll), "ZXY"), Vector(scale))


def circle(centre, radius, sides, turn=0):
    x, y, z = centre
    return [(x + radius * cos(turn + 2 * pi * i / sides), y, z - radius * sin(turn + 2 * pi * i / sides)) for i in range(sides)]


class Mesh:
    def __init__(self):
        self.faces = []  # each is its corners, its colour and its shade
        self.data = None  # Blender's mesh, which all of its objects share

    def face(self, corners, color, shade=None):
        self.faces.append(([Vector(corner) for corner in corners], color, shade or dice.choice(SHADES)))
        return self

    def loft(self, rings, colors, capped=True):
        """Joins rings of points, from the lowest. There is one colour for all, or one for each band."""
        colors = [colors] * len(rings) if isinstance(colors, str) else colors
        for below, above, color in zip(rings, rings[1:], colors):
            for i in range(len(below)):
                self.face([below[i - 1], below[i], above[i], above[i - 1]], color)
        if capped:
            self.face(rings[0][::-1], colors[0])
            self.face(rings[-1], colors[len(rings) - 2])
        return self

    def lathe(self, foot, profile, colors, sides=6, turn=0):
        """A profile is a list of heights above the foot, with a radius for each."""
        x, y, z = foot
        return self.loft([circle((x, y + height, z), radius, sides, turn) for height, radius in profile], colors)

    def box(self, centre, size, color, **turns):
        place = pose(centre, scale=size, **turns)
        return self.loft([[place @ Vector((x, y, z)) for x, z in ((-.5, -.5), (-.5, .5), (.5, .5), (.5, -.5))] for y in (-.5, .5)], color)

    def blob(self, centre, radii, color, sides=6, rough=0.14):
        place = pose(centre, yaw=dice.uniform(0, 6), scale=radii)
        rings = [[place @ (Vector(point) * dice.uniform(1 - rough, 1 + rough)) for point in circle((0, y, 0), radius, sides, turn)]
                 for y, radius, turn in ((-0.9, 0.45, 0), (-0.35, 0.95, 0.3), (0.4, 0.9, 0.6), (0.92, 0.4, 0.9))]
        return self.loft(rings, color)

    def add(self, other, *args, **turns):
        place = pose(*args, **turns)
        self.faces += [([place @ corner for corner in corners], color, shade) for corners, color, shade in other.faces]
        return self


def material(color):
    name = color if isinstance(color, Glow) else "Painted"
    if name not in bpy.data.materials:
        made = bpy.data.materials.new(name)
        made.use_nodes = True
        inputs = made.node_tree.nodes["Principled BSDF"].inputs
        inputs["Roughness"].default_value = 1
        inputs["Base Color"].default_value = (1, 1, 1, 1)
        if isinstance(color, Glow):
            inputs["Emission"].default_value = (*linear(color), 1)
            inputs["Emission Strength"].default_value = 1
    return bpy.data.materials[name]


def blender_mesh(name, mesh):
    if mesh.data:
        return mesh.data
    numbers = {}  # faces share a vertex only where they share its colour
    polygons = [[numbers.setdefault(((TO_BLENDER @ corner).to_tuple(3), color, shade), len(numbers)) for corner in corners]
                for corners, color, shade in mesh.faces]
    data = mesh.data = bpy.data.meshes.new(name)
    data.from_pydata([place for place, _, _ in numbers], [], polygons)
    paint = data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    for (_, color, shade), number in numbers.items():
        paint.data[number].color = (*(min(part * shade, 1) for part in linear(color)), 1)
    for polygon, (_, color, _) in zip(data.polygons, mesh.faces):
        used = material(color)
        if used.name not in data.materials:
            data.materials.append(used)
        polygon.material_index = data.materials.find(used.name)
    data.validate()
    return data


class Level:
    """`scenery` is only drawn and `solid` only collides. All else is an object of its own."""

    def __init__(self):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scenery, self.solid = Mesh(), Mesh()

    def put(self, name, position=(0, 0, 0), mesh=None, yaw=0, pitch=0, roll=0, scale=1, **properties):
        """Its properties are Blender's custom properties, which the game's class of that name gets as fields."""
        made = bpy.data.objects.new(name, mesh and blender_mesh(name, mesh))
        made.matrix_basis = TO_BLENDER @ pose(position, yaw, pitch, roll, scale) @ TO_BLENDER.inverted()
        for key, value in properties.items():
            made[key] = [float(part) for part in value] if isinstance(value, tuple) else value
        bpy.context.scene.collection.objects.link(made)

    def export(self, path):
        if self.scenery.faces:
            self.put("Scenery", mesh=self.scenery)
        if self.solid.faces:
            self.solid.faces = [(corners, "#ffffff", 1) for corners, _, _ in self.solid.faces]
            self.put("Ground-colonly", mesh=self.solid)
        bpy.context.preferences.filepaths.save_version = 0
        bpy.ops.wm.save_as_mainfile(filepath=str(GAME / "art" / f"{Path(path).stem}.blend"))
        # With no normals, every face is shaded flat.
        bpy.ops.export_scene.gltf(filepath=str(GAME / path), export_extras=True, export_normals=False, export_texcoords=False)
