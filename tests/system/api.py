"""The classes that the annotations in scripts/ describe, and the names that the manual gives them."""
import re
from dataclasses import dataclass, field

from common import ROOT

FILE_ENDINGS = {"lua", "json", "obj", "glb", "replay", "h", "pc", "mtl"}


@dataclass
class Class:
    parent: str = ""
    is_private: bool = False
    names: set = field(default_factory=set)
    hidden: set = field(default_factory=set)  # private, protected or package


def annotated_sources():
    return [path.read_text() for folder in ("types", "lope") for path in sorted((ROOT / "scripts" / folder).rglob("*.lua"))]


def keys_of_table(text):
    """Of the constructor that the text starts with."""
    depth, keys = 0, set()
    for token in re.finditer(r'--.*|"[^"\n]*"|[{}]|(\w+) =(?!=)', text):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            break
        if depth == 1 and token[1]:
            keys.add(token[1])
    return keys


def read_source(source, classes):
    for found in re.finditer(r"---@class (\(private\) )?([\w.]+)(?:: ([\w.]+))?.*\n((?: *---.*\n)*)(.*)", source):
        private, name, parent, block, declaration = found.groups()
        own = classes.setdefault(name, Class())
        own.parent, own.is_private = parent or own.parent, own.is_private or bool(private)
        for scope, key in re.findall(r"@field (private |protected |package )?(\w+)", block):
            own.names.add(key)
            if scope:
                own.hidden.add(key)
        if table := re.match(r" *(?:local \w+ =|return) (?=\{)", declaration):
            own.names |= keys_of_table(source[found.start(5) + table.end():])
        if variable := re.match(r" *local (\w+)", declaration):
            own.names |= set(re.findall(rf"^ *function {variable[1]}[.:](\w+)\(", source, re.M))
            own.hidden |= set(re.findall(rf"---@(?:private|protected|package)\n(?: *---.*\n)* *(?:function )?{variable[1]}[.:](\w+)", source))
            for targets in re.findall(rf"^ *((?:{variable[1]}\.\w+(?:, )?)+) = ", source, re.M):
                own.names |= set(re.findall(r"\.(\w+)", targets))
            if exports := re.search(rf"^{variable[1]}\.exports = (?=\{{)", source, re.M):
                own.names |= keys_of_table(source[exports.end():])


def read_classes(sources):
    classes = {}
    for source in sources:
        read_source(source, classes)
    return classes


def names_of(classes, name):
    """With those that it inherits. A type of value, such as vec3, shares one table with its values."""
    if name not in classes:
        return set()
    stem = name.removesuffix("_type")
    twins = [classes[each].names for each in (stem, stem + "_type") if each in classes]
    return names_of(classes, classes[name].parent).union(*twins)


def hidden_names_of(classes, name):
    return classes[name].hidden | hidden_names_of(classes, classes[name].parent) if name in classes else set()


def read_reference(page):
    """The classes of docs/api.md, with the names of their rows."""
    classes = {}
    for heading, text in re.findall(r"^###? `?(.*?)`?\n((?:(?!#).*\n)*)", page, re.M):
        name = heading if heading.startswith("lope") else "lope." + heading.replace(" functions", "_type")
        parent = re.search(r"^Extends `(\w+)`", text, re.M)
        classes[name] = Class(parent=parent and f"lope.{parent[1]}", names=set(re.findall(r"^\| `[.:](\w+)", text, re.M)))
    return classes


def wrong_names_in(text, classes):
    """Each `Class.name`, `Class:method` and `module.name` that is not of that class or module."""
    own_classes = set(re.findall(r"local (\w+) = \S+:extend", text))
    prose = re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)
    for span in re.findall(r"`([^`]+)`", prose.replace('`"lope:', '`"')):  # a text that starts so is a key or a path
        for path in re.findall(r"(?<![\w./:-])\w+(?:[.:]\w+)+", span):
            owner, name = re.split("[.:]", path)[:2]
            if owner == "lope" and f"lope.{name}" in classes and path.count(".") > 1:
                owner, name = re.split("[.:]", path)[1:3]
            known = owner if owner == "lope" else f"lope.{owner}"
            if known not in classes or owner in own_classes or name in FILE_ENDINGS:
                continue
            is_module = owner == "lope" and (f"lope.{name}" in classes or (ROOT / f"scripts/lope/{name}.lua").exists())
            if name not in names_of(classes, known) and not is_module:
                yield path
