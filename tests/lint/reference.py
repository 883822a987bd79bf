#!/usr/bin/env python3
"""Writes docs/api.md from the LuaLS annotations in scripts/. With --check, only compares.

It refuses a row that does not say what its name does. tests/system/test_docs.py compares the page with the running program.
"""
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
    "lope.moves": "lope/moves lope/moves/move lope/moves/ledge lope/moves/ledges lope/moves/vault lope/moves/wall_jump lope/moves/wall_run "
                  "lope/moves/ladder lope/moves/swim lope/moves/slide lope/moves/glide lope/moves/double_jump "
                  "lope/moves/ground_pound lope/moves/track lope/moves/rail lope/moves/zip_line lope/moves/knock_back "
                  "lope/moves/lock_on lope/moves/mover lope/moves/dash lope/moves/grapple lope/moves/portal lope/moves/shot "
                  "lope/moves/ship lope/moves/parts lope/moves/car lope/moves/cart",
    "lope.creatures": "lope/creatures lope/creatures/creature lope/creatures/controls lope/creatures/species lope/creatures/load "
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
ONLY_REQUIRE = {"lope/camera"}  # it lists other files' classes
HIDDEN = re.compile(r"@(private|protected|package)|@field (private|protected|package)")


@dataclass
class Class:
    parent: str = ""
    about: str = ""
    rows: dict = field(default_factory=dict)  # by name: its signature and its words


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


def sentence(words):
    words = words.strip()
    return words and words[0].upper() + words[1:] + "." * (not words.endswith("."))


def function_row(block, about, separator, name):
    parameters, results, notes = [], [], [about]
    for text in tagged(block, "param"):
        parameter, rest = text.lstrip("_").split(None, 1)
        kind, words = split_type(rest)
        parameters.append(f"{parameter}: {kind}")
        notes.append(words and f"`{parameter}`: {words}.")
    for text in tagged(block, "return"):
        kind, rest = split_type(text)
        result, _, words = rest.partition(" ")
        results.append(f"{result}: {kind}" if result else kind)
        notes.append(words and f"`{result}`: {words}.")
    arrow = " → " + ", ".join(results) if results else ""
    return f"{separator}{name}({', '.join(parameters)}){arrow}", " ".join(filter(None, notes))


def add_default(owner, key, value, about):
    signature, words = owner.rows.get(key, (f".{key}", ""))
    owner.rows[key] = f"{signature} = {value}", words or about


def read(path, classes):
    variables, block, exporter = {}, [], None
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
                if (not key[0].isupper() or key.isupper()) and not key.startswith("_"):
                    current.rows[key] = f".{key}: {kind}", sentence(words)
            if variable := re.match(r"local (\w+)", line):
                variables[variable[1]] = current
        elif not hidden and (found := re.match(r"function (\w+)([.:])([a-z]\w*)\(", line)) and found[1] in variables:
            variables[found[1]].rows[found[3]] = function_row(block, about, found[2], found[3])
        elif not hidden and (found := re.match(r"([A-Z]\w*)\.([a-z]\w*) = (.*?)( --.*|{)?$", line)) and found[1] in variables:
            exporter = variables[found[1]] if found[2] == "exports" else None
            if found[2] != "signals" and found[3] and not found[3].startswith("setmetatable"):
                add_default(variables[found[1]], found[2], found[3], about)
        elif exporter and (found := re.match(r"(\w+) = { default = ([^,]+)", line)):
            add_default(exporter, found[1], found[2], "")
        block = []


def inherits(classes, name, key):
    parent = classes[name].parent
    return parent in classes and (key in classes[parent].rows or inherits(classes, parent, key))


def section(classes, name, module):
    found = classes[name]
    if name != module:
        yield f"\n### {name.removeprefix('lope.').replace('_type', ' functions')}"
    changed = [key for key, (signature, words) in found.rows.items() if not words and " = " in signature and inherits(classes, name, key)]
    defaults = ", ".join(f"`{found.rows[key][0][1:]}`" for key in changed)
    if about := " ".join(filter(None, [found.parent and f"Extends `{found.parent[5:]}`.", found.about, defaults and f"It starts with {defaults}."])):
        yield f"\n{about}"
    rows = {key: row for key, row in found.rows.items() if key not in changed}
    if rows:
        yield "\n| Name | What it does |\n|---|---|"
    for key, (signature, words) in rows.items():
        if len(re.sub(r"`\w+`: .*", "", words).split()) < 3:
            unexplained.append(f"{name}.{key}")
        yield "| " + f"`{signature.replace('lope.', '')}`\0{words}".replace("|", "\\|").replace("\0", " | ") + " |"


def page():
    yield "# Lua reference\n\nAngles are in radians, lengths in metres and durations in ticks, unless a row says otherwise. A `?` marks"
    yield "what may be nil, and `= VALUE` gives a default. `./dev reference` writes this page from the annotations in `scripts/`.\n"
    yield " · ".join(f"[{module}](#{module.replace('.', '')})" for module in MODULES)
    classes, names = {}, {}
    for module, files in MODULES.items():
        before = set(classes)
        for file in files.split():
            read(ROOT / f"scripts/{file}.lua", classes)
        names[module] = sorted((name for name in classes if name not in before), key=lambda name: name != module)
    for module in MODULES:
        yield f"\n## `{module}`"
        for name in names[module]:
            yield from section(classes, name, module)


unexplained = []
listed = {*" ".join(MODULES.values()).split(), *ONLY_REQUIRE}
for path in [*ROOT.glob("scripts/lope/**/*.lua"), *ROOT.glob("scripts/types/*.lua")]:
    if "@class lope." in path.read_text() and str(path.relative_to(ROOT / "scripts").with_suffix("")) not in listed:
        sys.exit(f"{path.relative_to(ROOT)} has a class, but is under no module in tests/lint/reference.py")
text = "\n".join(page()) + "\n"
if unexplained:
    sys.exit("say in its annotation what each of these does: " + ", ".join(unexplained))
if "--check" not in sys.argv:
    TARGET.write_text(text)
elif TARGET.read_text() != text:
    sys.exit("docs/api.md is out of date: run ./dev reference")
