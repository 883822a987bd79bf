#!/usr/bin/env python3
"""Writes models/*.glb: the villagers, the glooms, and the clips of a fight.

All share the skeleton of lope's hare, and its script's conventions. So they borrow the hare's clips for walking and jumping.
"""
import sys
from pathlib import Path

GAME = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(GAME.parents[1] / "assets"))

import make_character as hare
from make_character import CREAM, FUR, GOLD, HIP, INK, NAVY, PINK, RED, SIDES, TRIM, WHITE, File, Mesh, Pose, about, ease, mix, turn, wave


def build_body(fur, coat, scarf):
    body, jacket = Mesh(), Mesh()
    hare.build_trunk(body, jacket)
    for side, sign in SIDES.items():
        hare.build_limbs(body, jacket, side, sign)
    return {"Body": repaint(body, {FUR: fur, GOLD: scarf, NAVY: "#4a3f4f", RED: "#6b4a38"}), "Coat": repaint(jacket, {WHITE: coat, TRIM: scarf})}


def repaint(mesh, colors):
    places = list(mesh.vertices)
    painted = Mesh()
    for first in range(0, len(mesh.indices), 3):
        corners = [places[index] for index in mesh.indices[first:first + 3]]
        painted.face([(place, bones) for place, _, bones in corners], colors.get(corners[0][1], corners[0][1]))
    return painted


def cone(mesh, axis, base, tip, radius, bone, color):
    mesh.loft(axis, [(base, radius, radius, bone, color), (tip, 0.012, 0.012, bone, color)], 6)


def villager(fur, muzzle, coat, scarf):
    parts = build_body(fur, coat, scarf)
    body = parts["Body"]
    body.ball((0, 1.37, 0.01), (0.22, 0.19, 0.2), "head", fur, 10, 6)
    cone(body, "z", (0, 1.32, 0.13), (0, 1.3, 0.36), 0.105, "head", muzzle)
    body.ball((0, 1.305, 0.35), (0.03, 0.026, 0.026), "head", INK, 6, 3)
    for sign in SIDES.values():
        body.ball((sign * 0.095, 1.42, 0.185), (0.026, 0.036, 0.02), "head", INK)
    return parts, body


def badger():
    parts, body = villager("#e8e4dc", WHITE, "#5f7f5a", "#c9a24a")
    for sign in SIDES.values():
        body.ball((sign * 0.1, 1.43, 0.03), (0.062, 0.135, 0.165), "head", "#55505f")
        body.ball((sign * 0.17, 1.53, -0.03), (0.05, 0.05, 0.025), "head", "#55505f")
    body.ball((0, 0.92, 0.03), (0.21, 0.2, 0.18), "spine", "#5f7f5a")
    return parts


def fox():
    parts, body = villager("#e0793a", CREAM, "#3f6f9e", CREAM)
    for sign in SIDES.values():
        cone(body, "y", (sign * 0.12, 1.48, 0), (sign * 0.18, 1.72, 0), 0.075, "head", "#b3552b")
    body.ball((0, 0.74, -0.36), (0.11, 0.11, 0.27), "tail", "#e0793a")
    body.ball((0, 0.74, -0.6), (0.07, 0.07, 0.1), "tail", CREAM)
    return parts


def mouse():
    parts, body = villager("#b0a6ad", "#d9d0d0", "#e8c23d", RED)
    for sign in SIDES.values():
        body.ball((sign * 0.2, 1.56, -0.02), (0.13, 0.13, 0.025), "head", "#b0a6ad")
        body.ball((sign * 0.2, 1.56, 0), (0.085, 0.085, 0.018), "head", PINK)
    return parts


def gloom(hide, has_hat):
    """Its eyes are a part of their own, for the game to light."""
    body, eyes = Mesh(), Mesh()
    body.loft("y", [((0, y, 0), radius * 0.85, radius, bone, hide) for y, radius, bone in (
        (0.58, 0.3, "hips"), (0.8, 0.24, "hips"), (1, 0.27, "chest"), (1.18, 0.2, "chest"))])
    body.ball((0, 1.36, 0.03), (0.3, 0.24, 0.26), "head", hide, 8, 5)
    for side, sign in SIDES.items():
        eyes.ball((sign * 0.115, 1.38, 0.245), (0.07, 0.045, 0.035), "head", WHITE, 6, 3)
        cone(body, "y", (sign * 0.2, 1.48, 0), (sign * 0.33, 1.76, -0.03), 0.075, "head", "#e0d4ff")
        upper, forearm, hand, thigh, shin, foot = (f"{name}.{side}" for name in ("upper_arm", "forearm", "hand", "thigh", "shin", "foot"))
        body.loft("x", [((sign * x, hare.SHOULDER, 0), radius, radius, bones, hide) for x, radius, bones in (
            (0.15, 0.08, upper), (0.37, 0.055, f"{upper} {forearm}"), (0.55, 0.09, forearm))], 6)
        body.ball((sign * 0.62, hare.SHOULDER, 0), (0.12, 0.1, 0.12), hand, hide)
        for z in (-0.07, 0, 0.07):
            cone(body, "x", (sign * 0.68, hare.SHOULDER, z), (sign * 0.88, hare.SHOULDER - 0.04, 1.5 * z), 0.03, hand, "#e0d4ff")
        body.loft("y", [((sign * hare.STANCE, y, 0), radius, radius, bones, hide) for y, radius, bones in (
            (0.72, 0.09, thigh), (hare.KNEE, 0.06, f"{thigh} {shin}"), (0.08, 0.05, shin))], 6)
        body.ball((sign * hare.STANCE, 0.055, 0.06), (0.08, 0.06, 0.15), foot, hide)
    if has_hat:
        body.loft("y", [((0, y, 0), radius, radius, "head", "#c9973f") for y, radius in ((1.48, 0.4), (1.53, 0.27), (2, 0.03))])
        body.ball((0, 2.02, 0), (0.06, 0.06, 0.06), "head", "#c9973f")
    return {"Body": body, "Eyes": eyes}


def standing(lean=2, twist=0, nod=0):
    pose = Pose((0, HIP - 0.01, 0))
    pose.trunk(lean, twist, nod)
    hare.stand(pose)
    for side in SIDES:
        pose.arm(side, -3, 18, 15)
    pose.turns["hand.R"] = turn()
    return pose


def swing(t):
    """The right arm sweeps from behind to across the chest, with the pole in line with it."""
    sweep = ease((t - 0.18) / 0.42)
    pose = standing(10 * sweep, mix(-45, 45, sweep))
    pose.turns["upper_arm.R"] = turn(0, mix(-10, 120, sweep), mix(-5, 22, sweep))
    pose.turns["forearm.R"] = about("y", 10)
    pose.turns["hand.R"] = about("y", mix(-95, -65, sweep))
    pose.arm("L", mix(40, -35, sweep), 50, 30)
    return pose


def claw(t):
    """It holds its arm up for long enough to be seen, and then brings it down."""
    raised, struck = ease(t / 0.3), ease((t - 0.58) / 0.14)
    pose = standing(mix(-14 * raised, 32, struck), mix(-30 * raised, 30, struck))
    pose.arm("R", mix(185 * raised, 70, struck), mix(40, 5, struck), 14)
    pose.arm("L", 30, 50, 45)
    return pose


def slam(t):
    raised, struck = ease(t / 0.35), ease((t - 0.55) / 0.1)
    pose = standing(mix(-20 * raised, 62, struck))
    for side in SIDES:
        pose.arm(side, mix(190 * raised, 95, struck), mix(35, 5, struck), 10)
    return pose


def talk(phase):
    pose = standing(3, 6 * wave(phase), 6 * wave(phase, 3))
    for side, sign in SIDES.items():
        pose.arm(side, 15 + 10 * sign * wave(phase, 2), 70 + 18 * sign * wave(phase, 2, 0.2), 22)
    return pose


def cheer(phase):
    pose = standing(-5, 0, -14)
    pose.place = (0, HIP - 0.06 + 0.05 * wave(phase), 0)
    hare.stand(pose)
    for side in SIDES:
        pose.arm(side, 0, 12, 140 + 18 * wave(phase, 1, 0.1))
    return pose


def write(name, meshes, clips):
    file = File()
    file.json["asset"]["generator"] = "make_folk.py"
    for part, mesh in meshes.items():
        file.add_mesh(part, mesh)
    for clip, (seconds, pose_at) in clips.items():
        file.add_clip(clip, seconds, pose_at)
    file.add_scene()
    file.json = {key: value for key, value in file.json.items() if value != []}
    (GAME / "models" / f"{name}.glb").write_bytes(file.binary())


for name, meshes in {"bramble": badger(), "tansy": fox(), "pip": mouse(), "gloom": gloom("#7561b0", False), "snuffer": gloom("#62509c", True)}.items():
    write(name, meshes, {})
write("clips", {}, {"Swing": (0.36, swing), "Claw": (1, claw), "Slam": (1.6, slam), "Talk_Loop": (2.4, talk), "Cheer_Loop": (0.6, cheer)})
