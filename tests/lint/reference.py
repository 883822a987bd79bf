#!/usr/bin/env python3
"""Writes docs/api.md from the LuaLS annotations in scripts/. With --check, only compares."""
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / "docs/api.md"

# Each module, and the files that describe it.
MODULES = {
    "lope": "types/lope lope/init lope/internal/class lope/internal/tags lope/internal/scenes lope/internal/schedule "
            "lope/internal/tween lope/internal/signal types/values",
    "lope.input": "types/input",
    "lope.physics": "types/physics lope/physics types/rigid types/joints types/hover",
    "lope.nav": "types/nav lope/nav lope/nav/bot lope/nav/move_link lope/nav/crossing lope/nav/polygon_path_finder",
    "lope.camera": "types/camera lope/camera/rig lope/camera/orbit lope/camera/first_person lope/camera/chase "
                   "lope/camera/overhead lope/camera/zones lope/camera/zone",
    "lope.animation": "types/animation lope/animation lope/animation/blend_space lope/animation/figure "
                      "lope/animation/animator lope/animation/ragdoll lope/animation/level_player lope/internal/level_clips",
    "lope.level": "lope/level",
    "lope.states": "lope/states",
    "lope.player": "lope/player",
    "lope.moves": "lope/moves/move lope/moves/ledge lope/moves/ledges lope/moves/vault lope/moves/wall_jump lope/moves/wall_run "
                  "lope/moves/ladder lope/moves/swim lope/moves/slide lope/moves/glide lope/moves/double_jump "
                  "lope/moves/ground_pound lope/moves/track lope/moves/rail lope/moves/zip_line lope/moves/knock_back "
                  "lope/moves/lock_on lope/moves/mover lope/moves/dash lope/moves/grapple lope/moves/portal lope/moves/shot "
                  "lope/moves/ship lope/moves/parts lope/moves/car lope/moves/cart",
    "lope.creatures": "lope/creatures/creature lope/creatures/controls lope/creatures/species lope/creatures/load "
                      "lope/creatures/legs lope/creatures/ik",
    "lope.draw": "types/draw lope/draw",
    "lope.audio": "lope/audio",
    "lope.ui": "lope/ui/control lope/ui/boxes lope/ui/widgets lope/ui/line_edit lope/ui/pictures lope/ui/scroll_container "
               "lope/ui/prompt lope/ui/dialogue lope/ui/fade lope/ui/options_page lope/ui/pause_menu lope/ui/touch_controls lope/ui/theme lope/ui",
    "lope.geometry": "types/geometry",
    "lope.net": "lope/net",
    "lope.mods": "lope/internal/modding",
    "lope.saves": "lope/internal/store",
    "lope.test": "lope/test",
}
ONLY_REQUIRE = {"lope/moves", "lope/camera", "lope/creatures"}  # they list other files' classes
HIDDEN = re.compile(r"@(private|protected|package)|@field (private|protected|package)")


@dataclass
class Class:
    parent: str = ""
    about: str = ""
    rows: list = field(default_factory=list)


def split_type(text):
    """A type and the words after it. A type ends at a space that is outside brackets."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "({<") - (character in ")}>")
        if character == " " and not depth and text[index - 1] not in ":,":
            return text[:index], text[index + 1:]
    return text, ""


def tagged(block, tag):
    return [line.split(None, 1)[1] for line in block if line.startswith(f"@{tag} ") and not HIDDEN.match(line)]


def function_row(block, about, separator, name):
    parameters, notes = [], [about]
    for text in tagged(block, "param"):
        parameter, rest = text.split(None, 1)
        kind, words = split_type(rest)
        parameters.append(f"{parameter.lstrip('_')}: {kind}")
        notes.append(words and f"`{parameter}`: {words}.")
    results = [split_type(text) for text in tagged(block, "return")]
    notes += [f"Returns {words}." for _, words in results if " " in words]
    arrow = " → " + ", ".join(f"{kind} {words}".strip() if " " not in words else kind for kind, words in results) if results else ""
    return f"{separator}{name}({', '.join(parameters)}){arrow}", " ".join(filter(None, notes))


def read(path, classes):
    variables, block = {}, []
    for line in map(str.lstrip, path.read_text().splitlines() + [""]):
        if line.startswith("---"):
            block.append(line[3:])
            continue
        about = " ".join(text for text in block if not text.startswith("@"))
        hidden = any(re.match(r"@(private|protected|class \(private)", text) for text in block)
        if (declared := tagged(block, "class")) and not hidden:
            name, _, parent = declared[0].partition(": ")
            current = classes.setdefault(name, Class())
            current.parent, current.about = current.parent or parent, current.about or about
            for text in tagged(block, "field"):
                key, rest = text.split(None, 1)
                kind, words = split_type(rest)
                if not key[0].isupper() or key.isupper():
                    current.rows.append((f".{key}: {kind}", words))
            if variable := re.match(r"local (\w+)", line):
                variables[variable[1]] = current
        elif not hidden and (found := re.match(r"function (\w+)([.:])([a-z]\w*)\(", line)) and found[1] in variables:
            variables[found[1]].rows.append(function_row(block, about, found[2], found[3]))
        elif not hidden and (found := re.match(r"([A-Z]\w*)\.([a-z]\w*) = (.*?)( --.*|{)?$", line)) and found[1] in variables:
            if found[2] != "signals" and found[3] and not found[3].startswith("setmetatable"):
                variables[found[1]].rows.append((f".{found[2]} = {found[3]}", about))
        block = []


def page():
    yield "# Lua reference\n\n`./dev reference` writes this page from the annotations in `scripts/`. Angles are radians,"
    yield "lengths metres, and durations ticks. A `?` marks what may be nil."
    for module, files in MODULES.items():
        classes = {}
        for file in files.split():
            read(ROOT / f"scripts/{file}.lua", classes)
        yield f"\n## `{module}`"
        for name, found in classes.items():
            if name != module:
                yield f"\n### {name.removeprefix('lope.').replace('_type', ' functions')}"
            if about := " ".join(filter(None, [found.parent and f"Extends `{found.parent[5:]}`.", found.about])):
                yield f"\n{about}"
            if found.rows:
                yield "\n| Name | Notes |\n|---|---|"
            for signature, words in found.rows:
                yield "| " + f"`{signature.replace('lope.', '')}`\0{words}".replace("|", "\\|").replace("\0", " | ").rstrip() + " |"


listed = {*" ".join(MODULES.values()).split(), *ONLY_REQUIRE}
for path in [*ROOT.glob("scripts/lope/**/*.lua"), *ROOT.glob("scripts/types/*.lua")]:
    if "@class lope." in path.read_text() and str(path.relative_to(ROOT / "scripts").with_suffix("")) not in listed:
        sys.exit(f"{path.relative_to(ROOT)} has a class, but is under no module in tests/lint/reference.py")
text = "\n".join(page()) + "\n"
if "--check" not in sys.argv:
    TARGET.write_text(text)
elif TARGET.read_text() != text:
    sys.exit("docs/api.md is out of date: run ./dev reference")
