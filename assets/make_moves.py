#!/usr/bin/env python3
"""Writes assets/moves.glb: the clips of `lope.moves`, on the skeleton of make_character.py, whose conventions they keep.

They are apart so that a character which has no such moves does not pay for borrowing them.
"""
from math import pi, sin
from pathlib import Path

from make_character import ANKLE, HIP, SIDES, File, Pose, about, add, ease, mix, multiply, rotate, wave


def hang(phase, shimmy=0):
    sway = wave(phase)
    pose = Pose((0.03 * shimmy * sway, HIP, 0.13), -4, roll=(1.5 + 4 * shimmy) * sway)
    pose.trunk(6, nod=-18)
    for side, sign in SIDES.items():
        pose.arm(side, 150, 12, 14 + 12 * shimmy * sign * sway)
        pose.leg(side, (sign * 0.11, 0.17 + 0.04 * sign + 0.04 * shimmy * sign * sway, 0.16 + 0.05 * sign), 30)
    pose.trail(30, 10, 0)
    return pose


def climb_up(t):
    pull, stand = ease(t / 0.55), ease((t - 0.6) / 0.4)
    pose = Pose((0, HIP - 0.1 * sin(pi * t), 0.13 * (1 - pull)), 22 * sin(pi * t))
    pose.trunk(6 + 38 * sin(pi * t), nod=-10 * (1 - pull))
    for side, sign in SIDES.items():
        pose.arm(side, mix(mix(150, 25, pull), 0, stand), 15 + 85 * sin(pi * pull), 22)
        knee = sin(pi * ease((t - (0.25 if sign > 0 else 0.45)) / 0.55))
        pose.leg(side, (sign * 0.12, mix(0.17, ANKLE, stand) + 0.28 * knee, 0.22 * knee), 25 * (1 - stand))
    pose.trail(30, 20 * sin(2 * pi * t), 15)
    return pose


def vault(t):
    tuck = sin(pi * min(t * 1.1 + 0.1, 1))
    pose = Pose((0, HIP - 0.12 * tuck, 0), 12, 20 * tuck, 28 * tuck)
    pose.trunk(28 * tuck, 10 * tuck)
    pose.arm("R", 35, 8, 25)
    pose.arm("L", 10, 35, 20 + 70 * tuck)
    for side, sign in SIDES.items():
        pose.leg(side, (sign * 0.1 + 0.3 * tuck, 0.15 + 0.3 * tuck, 0.2 * tuck), 25)
    pose.trail(55, 20, 60)
    return pose


def wall_slide(phase):
    pose = Pose((0, HIP, 0.08), -6)
    pose.trunk(4, 14, 8, 35)
    pose.arm("L", 135 + 2 * wave(phase, 2), 25, 20)
    pose.arm("R", 55, 60, 35)
    pose.leg("L", (0.11, 0.42, 0.26), -25)
    pose.leg("R", (-0.11, 0.16, 0.18), 10)
    pose.trail(0, 6 * wave(phase, 2), 100, 15 * wave(phase, 3))
    return pose


def ladder(phase):
    pose = Pose((0.02 * wave(phase), HIP, 0.02), 2)
    pose.trunk(8, nod=-15)
    for side, sign in SIDES.items():
        high = sign * wave(phase)
        pose.arm(side, 105 + 35 * high, 45 - 30 * high, 12)
        pose.leg(side, (sign * 0.1, 0.3 - 0.16 * high, 0.2), 0)
    pose.trail(22, 5 * wave(phase, 2), 0)
    return pose


def upright_legs(pose, height, reach, pitch=0):
    """Legs as they would be under upright hips, for a body that lies or turns over."""
    level = Pose((0, HIP, 0))
    for side, sign in SIDES.items():
        level.leg(side, (sign * 0.11, height(sign), reach(sign)), pitch)
    pose.turns.update({bone: turn for bone, turn in level.turns.items() if bone != "hips"})


def swim(phase):
    stroke = wave(phase)
    pose = Pose((0, 1.02 + 0.015 * stroke, -0.25), 68)
    pose.trunk(56, nod=12)
    for side in SIDES:
        pose.arm(side, 150 + 15 * stroke, 25 + 45 * max(wave(phase, 1, 0.65), 0), 38 - 32 * wave(phase, 1, -0.08))
    upright_legs(pose, lambda _: 0.13, lambda sign: 0.17 * sign * wave(phase, 2) - 0.04, 55)
    pose.trail(60, 10 * stroke, 30, 10 * stroke)
    return pose


def tread(phase):
    pose = Pose((0, HIP + 0.05 + 0.02 * wave(phase, 2), 0), 8)
    pose.trunk(8, nod=-8)
    for side, sign in SIDES.items():
        pose.arm(side, 28 + 22 * wave(phase, 2), 30, 62)
        pose.leg(side, (sign * 0.14, 0.32 + 0.09 * sign * wave(phase), 0.12 * sign * wave(phase, 1, 0.25)), 35)
    pose.trail(20, 8 * wave(phase, 2, 0.2), 60)
    return pose


def slide(phase):
    pose = Pose((0, 0.2, -0.08), -48, -12)
    pose.trunk(-34, 8, 6)
    pose.leg("L", (0.12, ANKLE + 0.02, 0.55), -40)
    pose.leg("R", (-0.14, ANKLE, 0.22), 0)
    pose.arm("L", 25, 50, 45)
    pose.arm("R", -55, 10, 35)
    pose.trail(70 + 4 * wave(phase, 2), 14 * wave(phase, 2), 80, 18 * wave(phase, 3))
    return pose


def glide(phase):
    pose = Pose((0, HIP + 0.1, -0.12), 42, roll=3 * wave(phase))
    pose.trunk(36, nod=0)
    for side, sign in SIDES.items():
        pose.arm(side, 5, 8, 92 + 5 * sign * wave(phase))
    upright_legs(pose, lambda sign: 0.17 + 0.03 * sign, lambda sign: 0.04 * sign * wave(phase) - 0.12, 50)
    pose.trail(58, 12 * wave(phase, 2), 60, 22 * wave(phase, 3))
    return pose


def tucked(angle, tuck):
    """Curled up, and turned forward about its middle."""
    pose = Pose((0, HIP, 0))
    pose.trunk(45 * tuck, nod=65 * tuck)
    for side in SIDES:
        pose.arm(side, 45 * tuck, 25 + 60 * tuck, 55 - 35 * tuck)
    upright_legs(pose, lambda _: mix(0.2, 0.58, tuck), lambda _: 0.2 * tuck, 30)
    pose.turns["hips"] = multiply(about("x", angle), pose.turns["hips"])
    pose.place = add((0, 0.92, 0.05), rotate(about("x", angle), (0, HIP - 0.92, -0.05)))
    pose.trail(60, 25, 40)
    return pose


def grind(phase):
    pose = Pose((0, 0.6, -0.02), 12, 55, 4 * wave(phase))
    pose.trunk(18, 35, 4)
    pose.leg("L", (0.02, ANKLE, -0.22), splay=55)
    pose.leg("R", (-0.02, ANKLE, 0.22), splay=-45)
    for side, sign in SIDES.items():
        pose.arm(side, 5, 20, 72 + 10 * sign * wave(phase))
    pose.trail(55, 12 * wave(phase, 2), 65, 20 * wave(phase, 3))
    return pose


def dash(phase):
    pose = Pose((0, HIP - 0.06, -0.05), 32)
    pose.trunk(46, nod=6)
    pose.leg("L", (0.1, 0.36, 0.14), 30)
    pose.leg("R", (-0.1, 0.3, -0.52), 70)
    for side in SIDES:
        pose.arm(side, -35, 12, 24)
    pose.trail(75, 8 * wave(phase, 2), 60, 20 * wave(phase, 3))
    return pose


def hurt(t):
    blow = ease(t / 0.15) * (1 - 0.6 * ease((t - 0.4) / 0.6))
    pose = Pose((0, HIP - 0.08 * blow, -0.1 * blow), -12 * blow)
    pose.trunk(-20 * blow, 12 * blow, 18 * blow)
    for side, sign in SIDES.items():
        pose.arm(side, 55 * blow, 40, 15 + 25 * blow)
        pose.leg(side, (sign * 0.13, ANKLE + 0.1 * blow * (sign > 0), 0.14 * blow * sign), 0)
    pose.trail(-30 * blow, -35 * blow, 0)
    return pose


CLIPS = {
    "Hang_Loop": (2.4, hang),
    "Shimmy_Loop": (0.6, lambda phase: hang(phase, 1)),
    "Climb_Up": (0.45, climb_up),
    "Vault": (0.35, vault),
    "Wall_Slide_Loop": (0.6, wall_slide),
    "Ladder_Loop": (0.5, ladder),
    "Swim_Loop": (1.1, swim),
    "Tread_Loop": (1.6, tread),
    "Slide_Loop": (0.5, slide),
    "Glide_Loop": (1.2, glide),
    "Flip": (0.32, lambda t: tucked(360 * t, sin(pi * t) ** 0.5 if 0 < t < 1 else 0)),
    "Pound": (0.22, lambda t: tucked(360 * ease(t), 1 - 0.35 * ease(t))),
    "Grind_Loop": (0.9, grind),
    "Dash_Loop": (0.3, dash),
    "Hurt": (0.45, hurt),
}


def make():
    file = File()
    for name, clip in CLIPS.items():
        file.add_clip(name, *clip)
    file.add_scene()
    del file.json["meshes"], file.json["materials"]
    return file.binary()


if __name__ == "__main__":
    Path(__file__).with_name("moves.glb").write_bytes(make())
