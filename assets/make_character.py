#!/usr/bin/env python3
"""Writes assets/character.glb: lope's hare, with its skeleton and its clips.

It is 1.8 m tall to the tips of its ears, faces +Z, and rests in a T-pose in which no bone is turned.
Its left is +X. Angles are in degrees, and a positive pitch tips what is upright forward.
"""
import json
import struct
from math import acos, atan2, cos, degrees, hypot, pi, radians, sin, sqrt
from pathlib import Path

# The skeleton.

HIP, KNEE, ANKLE, SHOULDER = 0.76, 0.42, 0.09, 1.11  # heights
STANCE = 0.1  # from the middle to each leg
BALL = 0.14  # from the ankle forward

BONES = {  # name: parent, place at rest
    "root": (None, (0, 0, 0)),
    "hips": ("root", (0, HIP, 0)),
    "spine": ("hips", (0, 0.86, 0)),
    "chest": ("spine", (0, 1.0, 0)),
    "neck": ("chest", (0, 1.16, 0)),
    "head": ("neck", (0, 1.22, 0)),
    "scarf": ("chest", (0, 1.18, -0.12)),
    "scarf_tip": ("scarf", (0, 1.04, -0.18)),
    "tail": ("hips", (0, 0.79, -0.13)),
}
SIDES = {"L": 1, "R": -1}
for side, sign in SIDES.items():
    for name, parent, (x, y, z) in (
            ("ear", "head", (0.085, 1.5, -0.02)), ("ear_tip", f"ear.{side}", (0.115, 1.65, -0.03)),
            ("upper_arm", "chest", (0.17, SHOULDER, 0)), ("forearm", f"upper_arm.{side}", (0.37, SHOULDER, 0)),
            ("hand", f"forearm.{side}", (0.55, SHOULDER, 0)),
            ("thigh", "hips", (STANCE, HIP, 0)), ("shin", f"thigh.{side}", (STANCE, KNEE, 0)),
            ("foot", f"shin.{side}", (STANCE, ANKLE, 0)), ("toe", f"foot.{side}", (STANCE, 0.02, BALL))):
        BONES[f"{name}.{side}"] = parent, (sign * x, y, z)
JOINTS = list(BONES)


def add(a, b, times=1):
    return tuple(p + q * times for p, q in zip(a, b))


def multiply(a, b):
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz)


def inverse(q):
    return -q[0], -q[1], -q[2], q[3]


def rotate(q, v):
    return multiply(multiply(q, (*v, 0)), inverse(q))[:3]


def about(axis, angle):
    half = radians(angle) / 2
    return (*(sin(half) * (axis == name) for name in "xyz"), cos(half))


def turn(pitch=0, yaw=0, roll=0):
    """Rolls first and yaws last."""
    return multiply(about("y", yaw), multiply(about("x", pitch), about("z", roll)))


# The meshes. They have no normals, so every face is shaded flat.

FUR, CREAM, PINK, INK, WHITE = "#e3b27c", "#fff3df", "#f59a9a", "#1d2233", "#ffffff"
NAVY, RED, GOLD, TRIM = "#34456e", "#e2483d", "#ffd23d", "#dddddd"


class Mesh:
    def __init__(self):
        self.vertices, self.indices = {}, []

    def face(self, corners, color):
        """Each corner is a place and its weights."""
        numbers = [self.vertices.setdefault((place, color, weights), len(self.vertices)) for place, weights in corners]
        for i in range(2, len(numbers)):
            self.indices += numbers[0], numbers[i - 1], numbers[i]

    def loft(self, axis, rings, sides=8):
        """A closed tube. A ring is a centre, its two radii, its bones, and the colour from it to the next."""
        first, second = {"x": ((0, 1, 0), (0, 0, 1)), "y": ((0, 0, 1), (1, 0, 0)), "z": ((1, 0, 0), (0, 1, 0))}[axis]
        along = "xyz".index(axis)
        winding = 1 if rings[-1][0][along] > rings[0][0][along] else -1
        angles = [winding * 2 * pi * (i + 0.5) / sides for i in range(sides)]
        flats = cos(pi / sides)  # so that a radius reaches the middle of a face
        loops = [[(add(add(centre, first, a * cos(angle) / flats), second, b * sin(angle) / flats), tuple(bones.split()))
                  for angle in angles] for centre, a, b, bones, _ in rings]
        for below, above, ring in zip(loops, loops[1:], rings):
            for i in range(sides):
                self.face([below[i - 1], below[i], above[i], above[i - 1]], ring[4])
        self.face(loops[0][::-1], rings[0][4])
        self.face(loops[-1], rings[-1][4])

    def ball(self, centre, radii, bone, color, sides=8, rows=4):
        angles = [pi * (row + 0.55) / (rows + 0.1) for row in range(rows)]
        self.loft("y", [(add(centre, (0, -radii[1] * cos(angle), 0)), radii[2] * sin(angle), radii[0] * sin(angle), bone, color)
                        for angle in angles], sides)


def build_head(body):
    body.loft("y", [((0, y, z), depth, width, "head", FUR) for y, z, depth, width in (
        (1.195, 0.02, 0.09, 0.1), (1.235, 0.025, 0.16, 0.185), (1.31, 0.02, 0.185, 0.215), (1.41, 0.01, 0.178, 0.19),
        (1.49, 0, 0.135, 0.145), (1.535, 0, 0.06, 0.07))], 10)
    body.ball((0, 1.285, 0.175), (0.105, 0.066, 0.075), "head", CREAM)
    body.ball((0, 1.328, 0.24), (0.028, 0.02, 0.02), "head", PINK, 6, 3)
    body.loft("y", [((0, y, 0.222), 0.008, 0.022, "head", WHITE) for y in (1.218, 1.25)], 4)  # teeth
    for side, sign in SIDES.items():
        body.ball((sign * 0.088, 1.392, 0.168), (0.03, 0.048, 0.024), "head", INK)
        body.ball((sign * 0.08, 1.41, 0.187), (0.011, 0.013, 0.008), "head", WHITE, 6, 3)
        ear, tip = f"ear.{side}", f"ear_tip.{side}"
        rings = ((0.08, 1.48, -0.02, 0.032, "head"), (0.1, 1.57, -0.025, 0.052, ear), (0.115, 1.65, -0.03, 0.06, f"{ear} {tip}"),
                 (0.13, 1.74, -0.03, 0.047, tip), (0.138, 1.8, -0.025, 0.015, tip))
        body.loft("y", [((sign * x, y, z), 0.45 * width, width, bones, FUR) for x, y, z, width, bones in rings], 6)
        body.loft("y", [((sign * x, min(y, 1.77), z + 0.33 * width), 0.2 * width, 0.55 * width, bones, PINK)
                        for x, y, z, width, bones in rings], 4)


def build_trunk(body, jacket):
    body.loft("y", [((0, y, 0), depth, width, "hips", NAVY) for y, depth, width in ((0.67, 0.07, 0.1), (0.73, 0.115, 0.17), (0.84, 0.115, 0.155))])
    body.ball((0, 0.77, -0.175), (0.075, 0.075, 0.075), "tail", CREAM)
    jacket.loft("y", [((0, 0.8, 0), 0.135, 0.18, "hips", TRIM), ((0, 0.84, 0), 0.135, 0.178, "hips spine", WHITE),
                      ((0, 0.94, 0.005), 0.135, 0.165, "spine", WHITE), ((0, 1.06, 0.005), 0.135, 0.175, "chest", WHITE),
                      ((0, 1.15, 0), 0.1, 0.165, "chest", WHITE), ((0, 1.18, 0), 0.06, 0.08, "chest", WHITE)])
    for y, bone in ((0.92, "spine"), (1.02, "chest")):
        body.ball((0, y, 0.14), (0.019, 0.019, 0.012), bone, CREAM, 6, 3)
    body.loft("y", [((0, y, 0.005), radius, radius * 1.1, "neck", GOLD) for y, radius in ((1.135, 0.1), (1.175, 0.135), (1.225, 0.11))])
    body.loft("y", [((0, 1.19, -0.125), 0.015, 0.03, "scarf", GOLD), ((0, 1.04, -0.18), 0.012, 0.055, "scarf scarf_tip", GOLD),
                    ((0, 0.93, -0.19), 0.008, 0.06, "scarf_tip", RED), ((0, 0.9, -0.19), 0.006, 0.06, "scarf_tip", RED)], 4)


def build_limbs(body, jacket, side, sign):
    upper, forearm, hand, thigh, shin, foot, toe = (
        f"{name}.{side}" for name in ("upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"))
    jacket.loft("x", [((sign * x, SHOULDER, 0), radius, radius, bones, color) for x, radius, bones, color in (
        (0.12, 0.04, "chest", WHITE), (0.19, 0.062, upper, WHITE), (0.33, 0.054, upper, WHITE), (0.37, 0.052, f"{upper} {forearm}", WHITE),
        (0.41, 0.052, forearm, WHITE), (0.5, 0.055, forearm, TRIM), (0.535, 0.055, forearm, TRIM))], 6)
    body.ball((sign * 0.59, SHOULDER, 0), (0.075, 0.06, 0.066), hand, CREAM)
    body.ball((sign * 0.575, SHOULDER, 0.062), (0.028, 0.026, 0.032), hand, CREAM, 6, 3)
    x = sign * STANCE
    body.loft("y", [((x, y, 0), radius * 1.1, radius, bones, NAVY) for y, radius, bones in (
        (0.8, 0.06, "hips"), (0.7, 0.088, thigh), (0.5, 0.08, thigh))])
    body.loft("y", [((x, y, 0), radius, radius, bones, color) for y, radius, bones, color in (
        (0.53, 0.058, thigh, FUR), (0.46, 0.056, thigh, FUR), (KNEE, 0.054, f"{thigh} {shin}", FUR), (0.37, 0.052, shin, FUR),
        (0.21, 0.044, shin, CREAM), (0.2, 0.052, shin, CREAM), (0.09, 0.046, shin, CREAM))], 6)
    outline = ((-0.07, 0.045, 0.09, foot), (-0.04, 0.064, 0.135, foot), (0.05, 0.07, 0.125, foot),
               (BALL, 0.074, 0.09, f"{foot} {toe}"), (0.185, 0.064, 0.075, toe), (0.205, 0.04, 0.05, toe))
    body.loft("z", [((x, top / 2 + 0.004, z), width, top / 2 - 0.004, bones, WHITE if z >= BALL else RED) for z, width, top, bones in outline])
    body.loft("z", [((x, 0.014, z * 1.03), width + 0.003, 0.014, bones, WHITE) for z, width, _, bones in outline], 4)


def build_meshes():
    body, jacket = Mesh(), Mesh()  # the jacket is white, for a game to tint
    build_head(body)
    build_trunk(body, jacket)
    for side, sign in SIDES.items():
        build_limbs(body, jacket, side, sign)
    return {"Body": body, "Jacket": jacket}


# Poses. One is a turn for each bone, and the place of the hips.

class Pose:
    def __init__(self, place, pitch=0, yaw=0, roll=0):
        self.place = place
        self.turns = {"hips": turn(pitch, yaw, roll)}
        self.pitch, self.yaw, self.roll = pitch, yaw, roll

    def trunk(self, lean, twist=0, nod=0, look=0):
        """All are from the upright, whatever the hips do. The head stays level but for its nod."""
        for bone in ("spine", "chest"):
            self.turns[bone] = turn((lean - self.pitch) / 2, (twist - self.yaw) / 2, -self.roll / 2)
        for bone in ("neck", "head"):
            self.turns[bone] = turn((nod - lean) / 2, (look - twist) / 2)

    def arm(self, side, swing, bend, spread=12):
        """It hangs, and `swing` takes it forward."""
        sign = SIDES[side]
        self.turns[f"upper_arm.{side}"] = turn(-swing, 0, sign * (spread - 90))
        self.turns[f"forearm.{side}"] = about("y", -sign * bend)

    def leg(self, side, ankle, pitch=0, toe_bend=0, splay=6):
        """Reaches for the ankle's place, by the law of cosines. A positive pitch points the toes down."""
        sign, hips = SIDES[side], self.turns["hips"]
        upper, lower = HIP - KNEE, KNEE - ANKLE
        facing = about("y", sign * splay)
        socket = add(self.place, rotate(hips, (sign * STANCE, 0, 0)))
        x, y, z = rotate(inverse(facing), add(ankle, socket, -1))
        reach = min(sqrt(x * x + y * y + z * z), 0.998 * (upper + lower))
        ahead = degrees(acos((upper ** 2 + reach ** 2 - lower ** 2) / (2 * upper * reach)))
        knee = about("x", 180 - degrees(acos((upper ** 2 + lower ** 2 - reach ** 2) / (2 * upper * lower))))
        aim = multiply(about("x", degrees(atan2(-z, -y))), about("z", degrees(atan2(x, hypot(y, z)))))
        thigh = multiply(facing, multiply(aim, about("x", -ahead)))
        self.turns[f"thigh.{side}"] = multiply(inverse(hips), thigh)
        self.turns[f"shin.{side}"] = knee
        self.turns[f"foot.{side}"] = multiply(inverse(multiply(thigh, knee)), turn(pitch, sign * splay))
        self.turns[f"toe.{side}"] = about("x", -toe_bend)

    def trail(self, ears, flop, scarf, flutter=0, wag=0):
        """What hangs loose. The ears go back by `ears`, and the scarf streams out by `scarf`."""
        for side, sign in SIDES.items():
            self.turns[f"ear.{side}"] = turn(-ears - sign * 4, 0, -sign * 5)
            self.turns[f"ear_tip.{side}"] = turn(-flop + (14 if sign < 0 else 0))
        self.turns["scarf"], self.turns["scarf_tip"] = turn(scarf + flutter / 2), turn(-flutter)
        self.turns["tail"] = turn(0, wag)


def wave(phase, cycles=1, delay=0):
    return cos(2 * pi * (cycles * phase - delay))


def ease(t):
    t = min(max(t, 0), 1)
    return t * t * (3 - 2 * t)


def mix(a, b, t):
    return a + (b - a) * t


def stand(pose, width=0.125, stagger=0.03):
    for side, sign in SIDES.items():
        pose.leg(side, (sign * width, ANKLE, sign * stagger - 0.02), splay=10)


def idle(phase):
    breath, sway = wave(phase, 2), wave(phase, 1, 0.25)
    pose = Pose((0.012 * sway, HIP - 0.009 + 0.004 * breath, 0), roll=1.5 * sway)
    pose.trunk(2 - 1.5 * breath, nod=1.5 * wave(phase, 2, 0.15), look=7 * wave(phase, 1, 0.1))
    stand(pose)
    for side in SIDES:
        pose.arm(side, -3, 18 + 3 * wave(phase, 2, 0.1), 15 + 1.5 * breath)
    pose.trail(4 + 2 * wave(phase, 2, 0.25), 4 * wave(phase, 2, 0.4), 0, wag=14 * wave(phase, 4))
    return pose


def step(phase, stride, duty, front, lift, kick, push):
    """A foot's height, place ahead, pitch and toe bend. It lands at phase 0, and is down for `duty` of the cycle."""
    def rolled(z, pitch):  # about the ball of the foot
        _, y, back = rotate(about("x", pitch), (0, ANKLE - 0.02, -BALL))
        return y + 0.02, z + BALL + back

    if phase < duty:
        pitch = push * ease((phase / duty - 0.7) / 0.45) / ease(0.3 / 0.45)
        return *rolled(front - stride * phase, pitch), pitch, pitch
    t = (phase - duty) / (1 - duty)
    height, back = rolled(front - stride * duty, push)
    follow_through = min(stride * (1 - duty), 1.1) * (t * (1 - t) ** 2 - t * t * (1 - t))
    z = mix(back, front, ease(t)) - follow_through
    arc = sin(pi * t ** (1 - kick / 2))  # a runner's heel comes up early
    pitch = mix(push + 60 * kick * sin(pi * min(2 * t, 1)), -14, ease((t - 0.15) / 0.7)) * (1 - ease((t - 0.88) / 0.12))
    return mix(height, ANKLE, ease(t)) + lift * arc, z, pitch, push * (1 - ease(4 * t))


def gait(speed, seconds, duty, front, height, bob, lean, lift, kick, swing, bend, ears, back=0, nod=0):
    """A walk is highest over the planted foot, and a run is lowest there: its `bob` is negative."""
    def pose_at(phase):
        stride, over_foot = wave(phase), wave(phase, 2, duty)
        side_to_side = wave(phase, 1, duty / 2)
        pose = Pose((0.012 * side_to_side, height + bob * over_foot, -back), 0.6 * lean, -7 * stride, 2.5 * side_to_side)
        pose.trunk(lean + 1.5 * wave(phase, 2, duty + 0.1), 0.22 * swing * stride, nod + 2 * wave(phase, 2, duty + 0.2))
        for side, sign in SIDES.items():
            y, z, pitch, toes = step((phase + (sign < 0) / 2) % 1, speed * seconds, duty, front, lift, kick, 28 + 14 * kick)
            pose.leg(side, (sign * (0.095 + back / 3), y, z), pitch, toes, 4)
            forward = -sign * wave(phase, 1, -0.08 * kick)
            pose.arm(side, swing * forward + 0.4 * lean - 14 * kick, bend + 16 * forward, 15)
        bounce = 4 + 130 * abs(bob)
        pose.trail(ears + bounce * wave(phase, 2, duty + 0.15), 1.5 * bounce * wave(phase, 2, duty + 0.35),
                   min(11 * speed, 62), 3 * speed ** 0.8 * wave(phase, 3), 16 * stride)
        return pose
    return seconds, pose_at


def crouch(phase):
    breath = wave(phase)
    pose = Pose((0, 0.34 + 0.006 * breath, -0.17), 34)
    pose.trunk(62 - 1.5 * breath, nod=6, look=9 * wave(phase, 1, 0.2))
    stand(pose, 0.16, 0.05)
    for side, sign in SIDES.items():
        pose.arm(side, 42 + 6 * sign, 62 + 3 * breath, 24)
    pose.trail(72 + 2 * breath, 16, 0, wag=12 * wave(phase, 3))
    return pose


def stoop(phase):
    """A crouch for models with short legs to borrow: the deep one would put their faces in the floor."""
    breath = wave(phase)
    pose = Pose((0, 0.5 + 0.008 * breath, -0.12), 10)
    pose.trunk(22 - 1.5 * breath, nod=10, look=9 * wave(phase, 1, 0.2))
    stand(pose, 0.14, 0)
    for side in SIDES:
        pose.arm(side, 35, 60 + 3 * breath, 42)
    pose.trail(40, 16, 0)
    return pose


def airborne(pose, rising, flail=0):
    """One knee is up and the other leg trails. `rising` goes from 1, at the take-off, to 0."""
    pose.leg("L", (0.11, mix(0.26, 0.42, rising) + 0.04 * flail, mix(0.15, 0.16, rising) + 0.05 * flail), 22)
    pose.leg("R", (-0.11, mix(0.2, 0.14, rising) - 0.04 * flail, mix(-0.13, -0.2, rising) - 0.05 * flail), mix(35, 58, rising))
    pose.arm("L", mix(0, -42, rising) + 12 * flail, mix(28, 40, rising), mix(88, 32, rising) + 7 * flail)
    pose.arm("R", mix(14, 105, rising) - 12 * flail, mix(28, 45, rising), mix(88, 40, rising) - 7 * flail)


def jump(t):
    rising = 1 - 0.7 * ease((t - 0.35) / 0.65)
    pose = Pose((0, HIP, 0), 2, -8 * rising)
    pose.trunk(3, 10 * rising, -10 * rising)
    airborne(pose, rising)
    pose.trail(mix(20, 62, sin(pi * min(t + 0.2, 1))), 30 * sin(pi * t), 8)
    return pose


def fall(phase):
    pose = Pose((0, HIP, 0), 4)
    pose.trunk(8, nod=12)
    airborne(pose, 0, wave(phase))
    pose.trail(8 + 4 * wave(phase, 2), 10 * wave(phase, 2, 0.25), 115, 20 * wave(phase, 3))
    return pose


def land(t):
    def dip(delay):
        return ease((t - delay + 0.08) / 0.26) * (1 - ease((t - delay - 0.18) / (0.82 - delay)))
    down = dip(0)
    pose = Pose((0, HIP - 0.009 - 0.23 * down, -0.08 * down), 16 * down)
    pose.trunk(2 + 28 * dip(0.04), nod=14 * dip(0.1))
    stand(pose)
    for side in SIDES:
        pose.arm(side, -3 + 32 * dip(0.08), 18 + 30 * dip(0.08), 15 + 28 * (1 - ease(t / 0.7)))
    pose.trail(4 - 34 * dip(0.12), -40 * dip(0.2), 50 * (1 - ease(2.5 * t)))
    return pose


def greet(t):
    """Raises the right hand, and waves it."""
    pose, raised = idle(0), ease(t / 0.2) * ease((1 - t) / 0.2)
    pose.turns["upper_arm.R"] = turn(3 - 20 * raised, 0, mix(75, -28, raised))
    pose.turns["forearm.R"] = turn(0, 18, -raised * (38 + 24 * wave(t, 4)))
    return pose


CLIPS = {  # name: seconds, and the pose at each share of them
    "Idle_Loop": (3.2, idle),
    "Walk_Loop": gait(1.35, 0.8, duty=0.6, front=0.26, height=0.722, bob=0.018, lean=3, lift=0.06, kick=0, swing=24, bend=24, ears=8),
    "Run_Loop": gait(5.2, 0.6, duty=0.22, front=0.25, height=0.735, bob=-0.045, lean=14, lift=0.27, kick=0.7, swing=50, bend=82, ears=36),
    "Sprint_Loop": gait(9, 0.48, duty=0.17, front=0.26, height=0.715, bob=-0.035, lean=27, lift=0.33, kick=0.9, swing=68, bend=85, ears=62, nod=4),
    "Crouch_Idle_Loop": (2.4, crouch),
    "Crouch_Walk_Loop": gait(1.9, 0.7, duty=0.54, front=0.25, height=0.43, bob=0.012, lean=68, lift=0.06, kick=0, swing=20, bend=70, ears=74,
                             back=0.12, nod=8),
    "Stoop_Idle_Loop": (2.4, stoop),
    "Stoop_Walk_Loop": gait(1.9, 0.7, duty=0.54, front=0.28, height=0.55, bob=0.015, lean=24, lift=0.08, kick=0, swing=20, bend=85, ears=40,
                            back=0.06, nod=10),
    "Jump": (0.4, jump),
    "Fall_Loop": (0.6, fall),
    "Land": (0.45, land),
    "Wave": (1.4, greet),
}
FRAMES = 32


# The file.

class File:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0", "generator": "lope's make_character.py"}, "scene": 0,
                     "bufferViews": [], "accessors": [], "meshes": [], "animations": [],
                     "materials": [{"name": "Painted", "pbrMetallicRoughness": {"metallicFactor": 0}}]}

    def accessor(self, rows, letter="f", normalized=False, bounded=False):
        if letter == "f":  # rounded, so that every system's sine gives the same file
            rows = [[round(number * 65536) / 65536 for number in row] for row in rows]
        data = b"".join(struct.pack(f"<{len(row)}{letter}", *row) for row in rows)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        accessor = {"bufferView": len(self.json["accessors"]), "componentType": {"f": 5126, "B": 5121, "H": 5123}[letter],
                    "count": len(rows), "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]}
        if normalized:
            accessor["normalized"] = True
        if bounded:
            accessor.update(min=list(map(min, zip(*rows))), max=list(map(max, zip(*rows))))
        self.json["accessors"].append(accessor)
        return accessor["bufferView"]

    def add_mesh(self, name, mesh):
        def linear(color):
            return [round(255 * (int(color[i:i + 2], 16) / 255) ** 2.2) for i in (1, 3, 5)] + [255]
        places, colors, bones = zip(*mesh.vertices)
        attributes = {"POSITION": self.accessor(places, bounded=True), "COLOR_0": self.accessor(list(map(linear, colors)), "B", normalized=True)}
        if any(bones):
            weights = [(255, 0, 0, 0) if len(each) == 1 else (128, 127, 0, 0) for each in bones]
            attributes.update(JOINTS_0=self.accessor([(*map(JOINTS.index, each), 0, 0, 0)[:4] for each in bones], "B"),
                              WEIGHTS_0=self.accessor(weights, "B", normalized=True))
        indices = self.accessor([(index,) for index in mesh.indices], "H")
        self.json["meshes"].append({"name": name, "primitives": [{"attributes": attributes, "indices": indices, "material": 0}]})
        return len(self.json["meshes"]) - 1

    def add_animation(self, name, times, tracks):
        """Each track is a node, a path, and a value for each time."""
        times = self.accessor([(time,) for time in times], bounded=True)
        self.json["animations"].append({
            "name": name,
            "samplers": [{"input": times, "output": self.accessor(values)} for _, _, values in tracks],
            "channels": [{"sampler": index, "target": {"node": node, "path": path}} for index, (node, path, _) in enumerate(tracks)]})

    def add_clip(self, name, seconds, pose_at):
        poses = [pose_at(frame / FRAMES) for frame in range(FRAMES + 1)]
        tracks = [(JOINTS.index("hips"), "translation", [pose.place for pose in poses])]
        tracks += [(JOINTS.index(bone), "rotation", [pose.turns[bone] for pose in poses]) for bone in poses[0].turns]
        self.add_animation(name, [seconds * frame / FRAMES for frame in range(FRAMES + 1)], tracks)

    def add_scene(self):
        nodes = [{"name": name, "translation": [round(number, 5) for number in add(place, BONES[parent or name][1], -1)]}
                 for name, (parent, place) in BONES.items()]
        for index, (parent, _) in enumerate(BONES.values()):
            if parent:
                nodes[JOINTS.index(parent)].setdefault("children", []).append(index)
        nodes += [{"name": mesh["name"], "mesh": index, "skin": 0} for index, mesh in enumerate(self.json["meshes"])]
        binds = self.accessor([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in BONES.values()])
        self.json.update(nodes=nodes, scenes=[{"nodes": [0, *range(len(JOINTS), len(nodes))]}],
                         skins=[{"joints": list(range(len(JOINTS))), "inverseBindMatrices": binds}])

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def make():
    file = File()
    for name, mesh in build_meshes().items():
        file.add_mesh(name, mesh)
    for name, clip in CLIPS.items():
        file.add_clip(name, *clip)
    file.add_scene()
    return file.binary()


if __name__ == "__main__":
    Path(__file__).with_name("character.glb").write_bytes(make())
