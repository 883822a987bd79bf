#!/usr/bin/env python3
"""Prints the figures of docs/performance.md. `./dev bench` builds what it runs.

    bench.py [SECTION...] [--rounds N]

Each round runs lope and then its peer, and a figure is the least of its rounds.
"""
import argparse
import math
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/gauntlet"))
from geometry import load_obj, to_obj  # noqa: E402

LEVELS = ROOT.parent / "shared/levels"
PATHS = ROOT.parent / "shared/paths"
PEERS = ROOT / "build/peers"
BUILD = ROOT / "build/release"
RELEASED = ROOT / "build/released"
TICKS = 300


def output_of(*command):
    return subprocess.run(list(map(str, command)), cwd=ROOT, capture_output=True, text=True, check=True).stdout


def best_of(rounds, **commands):
    """For each command, the numbers of the line that it prints in its quickest round."""
    results = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            results[name].append([float(number) for number in re.findall(r"\d+(?:\.\d+)?", output_of(*command))])
    return {name: min(rows) for name, rows in results.items()}


def table(heading, *columns):
    print(f"\n{heading}\n\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    return lambda *cells: print("| " + " | ".join(cells) + " |", flush=True)


def with_starts(level):
    starts = level.with_suffix(".starts")
    if not starts.exists():
        starts.write_text(output_of(sys.executable, "tests/gauntlet/make_starts.py", level))
    return level, starts


def hills(folder):
    """A level of our own, for a checkout that has no others."""
    def point(x, z):
        return x, 1.5 * math.sin(x / 5) * math.cos(z / 7) + 0.3 * math.sin(x + z), z
    cells = [(x, z) for x in range(-40, 40) for z in range(-40, 40)]
    (folder / "hills.obj").write_text(to_obj(
        corners for x, z in cells for corners in ([point(x, z), point(x, z + 1), point(x + 1, z)],
                                                  [point(x + 1, z), point(x, z + 1), point(x + 1, z + 1)])))
    return with_starts(folder / "hills.obj")


def obj_levels(folder):
    if not LEVELS.is_dir():
        return [hills(folder)]
    zdm2 = ROOT / "build/bench/zdm2.obj"  # kept, as finding its starts is slow
    if not zdm2.exists():
        zdm2.parent.mkdir(exist_ok=True)
        zdm2.write_text(output_of(BUILD / "character_bench", "obj", LEVELS / "zdm2.glb"))
    return [with_starts(level) for level in (LEVELS / "dungeon.obj", LEVELS / "nav_test.obj", LEVELS / "undulating.obj", zdm2)]


def character(folder, rounds):
    row = table(f"Characters: 1,000 walking in circles for {TICKS} ticks. Each pair is lope / Jolt.", "Level", "Jolt, ns a move",
                "lope from C", "lope from Lua", "Metres travelled", "% on floor")
    for level in obj_levels(folder):
        args = "bench", *level, TICKS
        best = best_of(rounds, c=[BUILD / "character_bench", *args], jolt=[PEERS / "jolt_character", *args],
                       lua=[sys.executable, "tests/gauntlet/lope_character.py", *args])
        c, lua, jolt = best["c"], best["lua"], best["jolt"]
        row(level[0].stem, f"{jolt[0]:.0f}", f"{c[0]:.0f} ({jolt[0] / c[0]:.1f}×)", f"{lua[0]:.0f} ({jolt[0] / lua[0]:.1f}×)",
            f"{c[1]:.1f} / {jolt[1]:.1f}", f"{c[2]:.1f} / {jolt[2]:.1f}")


def scaling(folder, rounds):
    level, starts = obj_levels(folder)[0]
    triangles = [triangle.corners for triangle in load_obj(level)]
    shifts = [(120 * (copy % 4), 120 * (copy // 4)) for copy in range(10)]
    (folder / "large.obj").write_text(to_obj([(x + dx, y, z + dz) for x, y, z in corners] for dx, dz in shifts for corners in triangles))
    places = [[float(number) for number in line.split()] for line in starts.read_text().splitlines()]
    (folder / "large.starts").write_text("".join(f"{x + shifts[i % 10][0]} {y} {z + shifts[i % 10][1]} {heading}\n"
                                                 for i, (x, y, z, heading) in enumerate(places)))
    best = best_of(rounds, small=[BUILD / "character_bench", "bench", level, starts, TICKS],
                   large=[BUILD / "character_bench", "bench", folder / "large.obj", folder / "large.starts", TICKS])
    row = table(f"The same crowd, spread over ten copies of {level.stem}.", "Triangles", "ns a move")
    row(f"{len(triangles):,}", f"{best['small'][0]:.0f}")
    row(f"{10 * len(triangles):,}", f"{best['large'][0]:.0f} ({best['large'][0] / best['small'][0]:.2f}×)")


def whole_run(rounds, *args, program=BUILD / "lope"):
    """Seconds on the clock and peak megabytes, from starting the program to its exit."""
    results = []
    for _ in range(rounds):
        begin = time.perf_counter()
        child = os.posix_spawn(program, ["lope", "run", *map(str, args), "--headless"], os.environ,
                               file_actions=[(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        _, status, usage = os.wait4(child, 0)
        assert status == 0
        results.append((time.perf_counter() - begin, usage.ru_maxrss / 1024))
    return min(results)


def host(folder, rounds):
    row = table("Whole runs, headless, with start-up.", "Run", "Result")
    replay = ROOT / "scripts/demos/playground/tour.replay"
    ticks = int(replay.read_text().splitlines()[-1].split()[0])
    seconds, _ = whole_run(3 * rounds, replay)
    row(f"The playground's replay, {ticks} ticks", f"{seconds * 1000:.0f} ms, {ticks / 60 / seconds:.0f}× real time")
    if (RELEASED / "build/release/lope").exists():
        before, _ = whole_run(3 * rounds, RELEASED / replay.relative_to(ROOT), program=RELEASED / "build/release/lope")
        row("The same in version 0.1.0, whose player is a capsule", f"{before * 1000:.0f} ms, {before / seconds:.2f}× as long")
    if LEVELS.is_dir():
        seconds, megabytes = whole_run(rounds, LEVELS / "zdm2.glb", "--ticks", 1)
        row("zdm2.glb to its first tick", f"{seconds:.2f} s, {megabytes:.0f} MB")
    for side in (501, 1001):
        with open(folder / "grid.obj", "w") as grid:  # line by line, as a child's peak memory starts at this process's
            grid.writelines(f"v {x} {x * z % 3 / 10} {z}\n" for x in range(side) for z in range(side))
            grid.writelines(f"f {at} {at + 1} {at + side + 1} {at + side}\n" for at in range(1, side * (side - 1)) if at % side)
        seconds, megabytes = whole_run(rounds, folder / "grid.obj", "--ticks", 1)
        row(f"An OBJ of {2 * (side - 1) ** 2:,} triangles, the same", f"{seconds:.2f} s, {megabytes:.0f} MB")


def growth(_, rounds):
    row = table("Calls that keep a collection, less start-up. Linear growth is 10×.", "Calls", "Usual count", "ms", "At ten times that")
    script = ROOT / "tests/bench/growth.lua"

    def milliseconds(*args):
        command = [BUILD / "lope", "run", script, "--headless", "--", *args]
        return 1000 * min(timeit.repeat(lambda: output_of(*command), number=1, repeat=rounds))
    start_up = milliseconds("none")
    for line in output_of(BUILD / "lope", "run", script, "--headless").splitlines():
        count, name = line.split("\t")
        usual, large = (max(milliseconds(name, int(count) * times) - start_up, 0.1) for times in (1, 10))
        row(name, f"{int(count):,}", f"{usual:.0f}", f"{large:.0f} ({large / usual:.0f}×)")


def rewind(_, rounds):
    row = table("A minute under the timeline, then a change five seconds back.", "Demo", "ms to draw the new trail", "MB in all")
    for replay in sorted((ROOT / "scripts/demos").glob("*/*.replay")):
        milliseconds, megabytes = best_of(rounds, lope=[BUILD / "rewind_bench", replay])["lope"]
        row(replay.parent.name, f"{milliseconds:.1f}", f"{megabytes:.0f}")


def net(_, rounds):
    row = table("Four play the tunnel fight at a ping of 100 ms.", "ms for a rewind of 10 ticks", "kB/s to a player", "kB/s from one")
    row(*(f"{number:g}" for number in best_of(rounds, lope=[BUILD / "net_bench"])["lope"]))


def drop_scene(folder, level, count, script="rigid.lua"):
    """The level with a fence round it, and bodies in five layers above it, 1.5 m apart."""
    triangles = [triangle.corners for triangle in load_obj(level)]
    low, high = ([pick(corner[axis] for corners in triangles for corner in corners) for axis in range(3)] for pick in (min, max))
    posts = [(low[0] + 3, low[2] + 3), (low[0] + 3, high[2] - 3), (high[0] - 3, high[2] - 3), (high[0] - 3, low[2] + 3)]
    for (x, z), (next_x, next_z) in zip(posts, posts[1:] + posts[:1]):
        a, b, c, d = (x, low[1], z), (x, high[1] + 20, z), (next_x, high[1] + 20, next_z), (next_x, low[1], next_z)
        triangles += [(a, b, c), (a, c, d)]
    side, chance = math.ceil(math.sqrt(count / 5)), random.Random(1)

    def across(axis, place):
        return round((low[axis] + high[axis]) / 2 + 1.5 * (place - side / 2) + chance.uniform(-0.2, 0.2), 3)
    drops = [(chance.randrange(4), across(0, i // 5 % side), round(high[1] + 1 + 1.5 * (i % 5), 3), across(2, i // 5 // side))
             for i in range(count)]
    game = folder / f"drop{count}"
    game.mkdir()
    (game / "level.obj").write_text(to_obj(triangles))
    (game / "drops.txt").write_text("".join("%d %s %s %s\n" % drop for drop in drops))
    (game / "drops.lua").write_text("return {\n" + "".join("{ %d, %s, %s, %s },\n" % drop for drop in drops) + "}")
    shutil.copy(ROOT / "tests/bench" / script, game / "main.lua")
    return game


def time_ticks(game, ticks, threads, *args, extra="nothing"):
    """Milliseconds of the mean tick, the worst and the median, and then the numbers that the game prints."""
    return best_of(1, lope=[BUILD / "tick_bench", game, ticks, threads, extra, *args])["lope"]


def time_drop(game, ticks, *args):
    """Milliseconds of a tick on one thread, and the count that the game prints."""
    mean, _, _, count = time_ticks(game, ticks + 1, 1, ticks + 1, *args)
    return [mean, int(count)]


def rigid(folder, rounds):
    level, ticks = LEVELS / "undulating.obj" if LEVELS.is_dir() else hills(folder)[0], 2 * TICKS
    row = table(f"Rigid bodies dropped on {level.stem}: ms for the mean tick of {ticks} and the worst, and bodies lost.",
                "Bodies", "Threads", "lope", "Jolt", "Bullet")
    for count in (1000, 10000):
        game = drop_scene(folder, level, count)
        for threads in (1, 2):
            results = {"lope": [], "jolt": [], "bullet": []}
            for _ in range(rounds if count == 1000 else 1):  # minutes each
                mean, worst, _, lost = time_ticks(game, ticks, threads, ticks)
                results["lope"].append([mean, worst, lost])
                for peer in ("jolt", "bullet") if (count, threads) == (1000, 1) else ("jolt",):
                    results[peer].append(best_of(1, peer=[PEERS / f"{peer}_rigid", game / "level.obj", game / "drops.txt", ticks, threads])["peer"])
            ours = min(results["lope"])[0]
            cells = ["{:.2f}{}, {:.0f} at worst, {:.0f} lost".format(mean, f" ({mean / ours:.1f}× as long)" * (name != "lope"), worst, lost)
                     for name, runs in results.items() for mean, worst, lost in sorted(runs)[:1]]
            row(f"{count:,}", str(threads), *cells, *[""] * (3 - len(cells)))


def hitches(folder, rounds):
    (folder / "empty").mkdir()
    (folder / "empty/mod.json").write_text('{"id": "empty"}')
    (folder / "empty/main.lua").write_text("")
    row = table("A large game over 1,200 ticks, on one thread.", "Case", "Mean tick, ms", "Worst tick, ms")
    for title, extra, *args in (("Recording, with 50 MB of small tables on a node", "recording", "tables"),
                                ("Recording, with 50 MB in one list", "recording", "numbers"),
                                ("Recording, with 50,000 nodes", "recording", "nodes"),
                                ("The 50 MB of tables, and 100 kB of garbage a tick", "nothing", "tables", "garbage"),
                                ("The same with an empty mod", folder / "empty", "tables", "garbage"),
                                ("A snapshot of 50,000 idle nodes, after each tick", "snapshots", "nodes")):
        runs = [time_ticks("tests/bench/hitches.lua", 1200, 1, *args, extra=extra) for _ in range(rounds)]
        row(title, f"{min(run[0] for run in runs):.2f}", f"{min(run[1] for run in runs):.1f}")


def ragdolls(folder, rounds):
    game, ticks = folder / "ragdolls", 2 * TICKS
    game.mkdir()
    shutil.copy(ROOT / "tests/bench/ragdolls.lua", game / "main.lua")
    shutil.copy(ROOT / "assets/character.glb", game)
    row = table(f"Ragdolls dropped in a heap: ms a tick over {ticks} ticks, and the gaps at their joints in mm, at most and on average.",
                "Ragdolls", "lope", "Gaps", "Jolt", "Gaps")
    for count in (100, 1000):
        command = [BUILD / "lope", "run", game, "--headless", "--ticks", ticks + 1, "--", ticks, count]
        (game / "dolls.txt").write_text(output_of(*command, "describe"))
        gaps, ours, theirs = best_of(1, gaps=[*command, "gaps"])["gaps"], [], []
        for _ in range(rounds if count == 100 else 1):
            ours.append(time_drop(game, ticks, count, "time")[0])
            theirs.append(best_of(1, jolt=[PEERS / "jolt_ragdolls", game / "dolls.txt", ticks])["jolt"])
        jolt, *jolt_gaps = min(theirs)
        row(f"{count:,}", f"{min(ours):.2f}", "%.1f, %.2f" % tuple(gaps), f"{jolt:.2f} ({jolt / min(ours):.2f}× as long)", "%.1f, %.2f" % tuple(jolt_gaps))


def hover(folder, rounds):
    level, starts = obj_levels(folder)[2 if LEVELS.is_dir() else 0]
    game = drop_scene(folder, level, 5000, "hover.lua")
    row = table(f"1,000 walk in circles on {level.stem}.", "Walker", "ms a tick", "Of a 60 Hz tick", "Of Jolt's character", "On the floor")
    for title, kind in (("`HoverBody3D`", "plain"), ("`Creature`", "creature")):
        ours, standing = min(time_drop(game, 2 * TICKS, kind) for _ in range(rounds))
        jolt = best_of(rounds, jolt=[PEERS / "jolt_character", "bench", level, starts, TICKS])["jolt"][0] / 1000
        row(title, f"{ours:.2f}", f"{ours * 6:.0f}%", f"{ours / jolt:.2f}×", f"{standing / 10:.0f}%")


def animation(folder, rounds):
    model, clips = ROOT.parent / "shared/characters/mannequin.gltf", ("Walk_Loop", "Jog_Fwd_Loop")
    if not model.exists():
        model, clips = ROOT / "assets/character.glb", ("Walk_Loop", "Run_Loop")
    game = folder / "animation"
    shutil.copytree(model.parent, game)
    shutil.copy(ROOT / "tests/bench/animation.lua", game / "main.lua")

    def from_lua(count, mode):
        seconds = []
        for ticks in (1, TICKS + 1):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            output_of(BUILD / "lope", "run", game, "--headless", "--threads", 1, "--ticks", ticks, "--", model.name, *clips, count, mode)
            seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        return (seconds[1] - seconds[0]) * 1e6 / TICKS / count

    best = best_of(rounds, c=[BUILD / "animation_bench", model, *clips], three=["node", ROOT / "build/tools/three/three_poses.mjs", model, *clips])
    (c, snapshot, plain), (three,) = best["c"], best["three"]
    row = table(f"Two clips blended on {model.name}.", "Work", "µs a character and tick", "three.js takes")
    row("three.js, every bone placed", f"{three:.0f}", "")
    row("lope from C, every bone placed", f"{c:.2f}", f"{three / c:.0f}× as long")
    for title, count, mode in (("1,000 from Lua, a bone of each read", 1000, "read"), ("The same with 10,000", 10000, "read"),
                               ("10,000 that nobody draws or asks about", 10000, "unseen"),
                               ("200 running as `Animator`s, with planted feet", 200, "walk")):
        each = min(from_lua(count, mode) for _ in range(rounds))
        row(title, f"{each:.2f}", f"{three / each:.0f}× as long" if mode == "read" else "")
    print(f"\nOne that nobody asks about adds {snapshot:.0f} bytes to a snapshot, and an empty Node3D {plain:.0f}.")


def drawing(_, rounds):
    row = table("The CPU's share of a frame, with the sun's shadows.", "In view", "ms", "Draw calls", "three.js, ms", "Its draw calls")
    for title, counts in (("10,000 props", (10000, 0, 0, 0, 0)), ("100 props", (100, 0, 0, 0, 0)),
                          ("100 props, with 100,000 more out of view", (100, 100000, 0, 0, 0)), ("200 animated characters", (0, 0, 200, 0, 0)),
                          ("10,000 props, 200 characters and 32 lights", (10000, 0, 200, 32, 0)),
                          ("10,000 particles, from 100 nodes", (0, 0, 0, 0, 10000)), ("100,000, from 1,000", (0, 0, 0, 0, 100000))):
        props, unseen, characters, lights, particles = counts
        commands = {"lope": [BUILD / "draw_bench", "tests/bench/draw.lua", *counts]}
        if not characters and not particles:
            commands["three"] = ["node", ROOT / "build/tools/three/three_props.mjs", props, unseen, lights]
        best = best_of(rounds, **commands)
        (ours, calls, _), three = best["lope"], best.get("three")
        row(title, f"{ours:.2f}", f"{calls:,.0f}", f"{three[0]:.2f} ({three[0] / ours:.1f}× as long)" if three else "", f"{three[1]:,.0f}" if three else "")


def numbers_after(label, text):
    """The first number after the label on each line that has it."""
    return [float(number) for number in re.findall(rf"{label}\D*(\d+(?:\.\d+)?)", text)]


def paths(_, rounds):
    if not PATHS.is_dir():
        return
    row = table("Paths on flat maps.", "Map", "Detour, µs a path", "lope", "To prepare", "Detour's paths over 1% too long")
    for name in ("arena", "aurora"):
        files, ours, theirs = (PATHS / f"{name}.obj", PATHS / f"{name}.queries"), [], ""
        for _ in range(rounds):
            ours.append(best_of(1, lope=[BUILD / "navigation_bench", "paths", *files])["lope"])
            theirs += output_of(PEERS / "detour_paths", *files) + output_of(PEERS / "detour_paths", *files, "--merge")
        (each, seconds, megabytes), detour = map(min, zip(*ours)), min(numbers_after("failed,", theirs))
        row(name, f"{detour:.1f}", f"{each:.1f} ({detour / each:.1f}×)", f"{seconds:.2f} s, {megabytes:.0f} MB",
            f"{min(numbers_after('too long:', theirs)):.0f}%")


def baked(folder, rounds):
    row = table("Baked levels. A crowd is 1,000 agents, and its time is for one tick.", "Level", "Detour, µs a path", "lope",
                "µs a carve", "DetourCrowd, ms", "lope", "With a script on each", "On two threads", "With scripts, on two")
    for level, _ in obj_levels(folder)[:3]:
        ours, theirs = [], ""
        for _ in range(rounds):
            ours.append(best_of(1, lope=[BUILD / "navigation_bench", "baked", level])["lope"])
            theirs += output_of(PEERS / "recast_bake", level)
        path, carve, *crowds = map(min, zip(*ours))
        detour, cheapest = min(numbers_after("  path", theirs)), min(numbers_after(r"crowd of .* m:", theirs))
        row(level.stem, f"{detour:.1f}", f"{path:.1f} ({detour / path:.1f}×)", f"{carve:.0f}", f"{cheapest:.1f}",
            *(f"{crowd:.2f} ({cheapest / crowd:.1f}×)" for crowd in crowds))


def seconds_of(rounds, *args):
    return min(timeit.repeat(lambda: output_of(BUILD / "lope", *args), number=1, repeat=rounds))


def edits(_, rounds):
    row = table("A change to a navmesh and the next path, in µs.", "Change", "On a small map", "On a large one")
    for title, work, sizes, times in (("A carve, among 100 and 1,000 others", "carve", (100, 1000), 5000),
                                      ("A link, among 400 and 10,000 blocks", "link", (20, 100), 20000),
                                      ("A raft that moves, beside those", "raft", (20, 100), 20000),
                                      ("A square of 10 m baked again, in 30 m and 1 km of level", "bake", (30, 1000), 500)):
        def each(size):
            runs = [seconds_of(rounds, "run", "tests/bench/navmesh_edits.lua", "--headless", "--", work, size, count) for count in (0, times)]
            return (runs[1] - runs[0]) * 1e6 / times
        row(title, *(f"{each(size):.0f}" for size in sizes))


def bakes(folder, rounds):
    row = table("Whole runs, with loading.", "Level", "lope bake, s", "lope reach, s")
    for level in [LEVELS / name for name in ("dungeon.obj", "nav_test.obj", "undulating.obj", "zdm2.glb")] * LEVELS.is_dir():
        row(level.stem, f"{seconds_of(rounds, 'bake', level, '-o', folder / 'a.navmesh'):.2f}", f"{seconds_of(rounds, 'reach', level, '-o', folder / 'reach'):.1f}")


def circle(*_):
    row = table("100 agents of 1 m swap across a circle of 50 m.", "Crowd", "Result")
    row("lope", output_of(BUILD / "navigation_bench", "circle").strip())
    for setting, result in re.findall(r"circle swap, (.*): (.*)", output_of(PEERS / "recast_bake", "--plane")):
        row(f"DetourCrowd, {setting}", result)


SECTIONS = {section.__name__: section for section in (host, hitches, growth, rewind, net, character, scaling, rigid, ragdolls, hover, animation, drawing, paths, baked, edits, bakes, circle)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS), help=", ".join(SECTIONS))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sections:
            SECTIONS[name](Path(scratch), options.rounds)
