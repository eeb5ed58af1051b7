"""Finds the functions that the library's code calls, and writes the table from which it loads them."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Iterator
from xml.etree.ElementTree import Element

from .layout import Table
from .library import asked_extensions
from .registry import Registry
from .source import Strings, save, view

SOURCES = Path(__file__).resolve().parents[2] / "glstate"

_COMPATIBILITY, _CORE, _ES = 1, 2, 4
# Extensions give these only beside a version or another extension, and the code does without them.
_OPTIONAL_IN_EXTENSIONS = """glDepthRangeIndexeddNV glFramebufferTexture3D glFramebufferTexture3DOES
    glFramebufferTextureLayer glGetInteger64v glVertexAttribI4uiv""".split()
_FOR_THE_SHIM = ("irregular_objects.cpp", "all_entry_points.cpp")
_STAND_IN = re.compile(r"adopt\(gl\.(\w+), gl\.(\w+)\)")


def sources_of(table: Table) -> list[Path]:
    return sorted(path for path in (SOURCES / "src").glob("*.?pp")
                  if not (table.is_for_bundle and path.name in _FOR_THE_SHIM))


def members_in(code: str) -> set[str]:
    """The functions and flags of the struct Functions that the code names."""
    return set(re.findall(r"(?:\bgl_?\.|offsetof\(Functions, )([A-Z]\w+)", code))


def _version(element: Element) -> int:
    return int(element.get("number", "2.0").replace(".", ""))


def _profiles(provider: Element, block: Element) -> int:
    """Those in which a block of a version or an extension applies."""
    apis = provider.get("supported", provider.get("api", "")).split("|")
    bits = (_COMPATIBILITY | _CORE) * ("gl" in apis) | _ES * ("gles2" in apis)
    by_api = {"": bits, "gl": _COMPATIBILITY | _CORE, "gles2": _ES}.get(block.get("api", ""), 0)
    return bits & by_api & {"compatibility": _COMPATIBILITY, "core": _CORE}.get(block.get("profile", ""), bits)


class EntryPoints:
    def __init__(self, table: Table, registry: Registry, table_data: str, folder: Path) -> None:
        self._registry = registry
        files = {path.name: path.read_text() for path in sources_of(table)}
        self._stand_ins = _STAND_IN.findall(files["quirks.cpp"])
        code = table_data + "".join(text for name, text in files.items() if name != "quirks.cpp")
        self._needed = members_in(code)
        self._members = members_in(code + _STAND_IN.sub(r"gl.\1", "".join(files.values())))
        self._asked = asked_extensions(table)
        # glad also knows the extensions that only have aliases.
        self._flags = set(re.findall(r"(?m)^ +int (\w+);", (folder / "glad/include/glad/gl.h").read_text()))
        self._aliases: dict[str, set[str]] = {}
        for command in registry.gl.iterfind("commands/command[alias]"):
            pair = command.findtext("proto/name", ""), command.findall("alias")[0].attrib["name"]
            family = {alias for name in pair for alias in self._aliases.get(name, {name})}
            self._aliases.update(dict.fromkeys(family, family))
        self._removed = {each.get("name") for each in registry.gl.iterfind("feature/remove/command")}
        self._removed.remove("glGetPointerv")  # Debug output gives it back.

    def _providers(self) -> dict[str, Element]:
        everything = [*self._registry.gl.iterfind("feature"), *self._registry.gl.iterfind("extensions/extension")]
        return {flag: each for each in everything if (flag := each.attrib["name"].removeprefix("GL_")) in self._flags}

    def _names(self, member: str) -> list[str]:
        """Its own, its aliases, and those that quirks.cpp takes for it."""
        names = ["gl" + each for each in [member, *(other for one, other in self._stand_ins if one == member)]]
        return list(dict.fromkeys(each for name in names for each in [name, *sorted(self._aliases.get(name, []))]))

    def _needs(self, member: str, name: str, flag: str, provider: Element, block: Element) -> int:
        is_version = provider.tag == "feature"
        if member not in self._needed or not (
                is_version or (flag in self._asked and {name, "gl" + member}.isdisjoint(_OPTIONAL_IN_EXTENSIONS))):
            return 0
        return _profiles(provider, block) & ~(_CORE * (name in self._removed))

    def _entries(self) -> Iterator[tuple[str, str, str, int]]:
        givers = defaultdict(list)
        for flag, provider in self._providers().items():
            for block in provider.iterfind("require"):
                for command in block.iterfind("command"):
                    givers[command.attrib["name"]].append((flag, provider, block))
        for member in sorted(each for each in self._members if "gl" + each in self._registry.functions):
            # Where the oldest version has the function, no other provider can add anything.
            settled = 0
            for name in self._names(member):
                needs: dict[str, int] = defaultdict(int)
                for flag, provider, block in givers[name]:
                    profiles = _profiles(provider, block)
                    if provider.tag == "feature" or profiles & ~settled:
                        needs[flag] |= self._needs(member, name, flag, provider, block)
                    if provider.tag == "feature" and _version(provider) <= 20:
                        settled |= profiles
                yield from ((member, name, flag, profiles) for flag, profiles in needs.items())

    def lines(self) -> list[str]:
        entries, names = list(self._entries()), Strings()
        wanted = self._members | {flag for _, _, flag, _ in entries}
        providers = {flag: each for flag, each in self._providers().items() if flag in wanted}
        numbers = {flag: number for number, flag in enumerate(providers)}

        def provider_data(flag: str, provider: Element) -> str:
            profiles = _profiles(provider, Element("require"))
            firsts = [_version(provider) * bool(profiles & each) for each in (_CORE, _ES)]
            name = names.offset("" if provider.tag == "feature" else flag)
            return f"{{offsetof(Functions, {flag}), {name}, {firsts[0]}, {firsts[1]}}}"

        return ['#include "entry_points.hpp"\n#include "gl.hpp"\n\nnamespace glstate::table {',
                view("Provider", "kProviders", [provider_data(*each) for each in providers.items()]),
                view("EntryPoint", "kEntryPoints", [
                    f"{{offsetof(Functions, {member}), {names.offset(name)}, {numbers[flag]}, {profiles}}}"
                    for member, name, flag, profiles in entries]),
                f"const char kEntryNames[] =\n{names.literal()};", "}"]


def write(table: Table, registry: Registry, folder: Path) -> None:
    """The folder holds what library.write wrote."""
    table_data = (folder / "internal/table_data.cpp").read_text()
    save(folder / "internal/entry_data.cpp", EntryPoints(table, registry, table_data, folder).lines())
