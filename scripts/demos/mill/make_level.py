#!/usr/bin/env python3
"""Writes mill.glb: boxes, with a clip that turns the sails and one that works the lift."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "assets"))
from make_character import File, Mesh, about  # noqa: E402

file, nodes = File(), []


def add(name, place, boxes, color):
    """Each box is its lowest corner and its highest."""
    mesh = Mesh()
    for (x0, y0, z0), (x1, y1, z1) in boxes:
        mesh.loft("y", [(((x0 + x1) / 2, y, (z0 + z1) / 2), (z1 - z0) / 2, (x1 - x0) / 2, "", color) for y in (y0, y1)], 4)
    nodes.append({"name": name, "translation": place, "mesh": file.add_mesh(name, mesh)})
    return len(nodes) - 1


add("Ground", (0, 0, 0), [((-30, -1, -30), (30, 0, 30))], "#b9d39a")
add("Terrace", (0, 0, 0), [((-5, 0, -15), (4, 2, -6))], "#c8ccd2")
add("Tower", (0, 2, -12.5), [((-2, 0, -2), (2, 4, 2)), ((-1.5, 4, -1.5), (1.5, 8, 1.5))], "#f4e6c8")
add("Gallery", (0, 6, -12.5), [((-4, -0.2, -2.5), (4, 0, 1.5))], "#b07a4a")
sails = add("Sails", (0, 8.6, -10.2), [((-3.6, -0.7, 0), (0, 0, 0.1)), ((0, 0, 0), (3.6, 0.7, 0.1)), ((-0.7, 0, 0), (0, 3.6, 0.1)),
                                       ((0, -3.6, 0), (0.7, 0, 0.1)), ((-0.25, -0.25, -0.8), (0.25, 0.25, 0.3))], "#e0857a")
lift = add("Lift", (5.3, 2, -12.5), [((-1.25, -0.2, -1.25), (1.25, 0, 1.25))], "#e8c98a")

file.add_animation("Turn", [0, 2, 4, 6, 8], [(sails, "rotation", [about("z", -90 * quarter) for quarter in range(5)])])
file.add_animation("Lift", [0, 2, 5, 7, 10], [(lift, "translation", [(5.3, y, -12.5) for y in (2, 2, 6, 6, 2)])])
file.json.update(nodes=nodes, scenes=[{"nodes": list(range(len(nodes)))}])
Path(__file__).with_name("mill.glb").write_bytes(file.binary())
