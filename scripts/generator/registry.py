"""What gl.xml, glx.xml and egl.xml say about functions and tokens."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from xml.etree import ElementTree

from .supplement import gl_xml

_SUFFIXES = "ARB EXT OES KHR NV ANGLE APPLE AMD ATI MESA INGR SGIS IMG QCOM".split()
# The forms that take fixed-point numbers, bytes or floats, where the model takes another type.
_RETYPED = re.compile(r"(gl\w+?)(?:x(v?)(?:OES|IMG)?|b(v?)OES|f(?:OES|IMG)?)")


@dataclass(frozen=True)
class Parameter:
    type: str
    group: str

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type or "[" in self.type


@dataclass(frozen=True)
class Token:
    name: str
    value: int
    groups: tuple[str, ...]
    is_bit: bool


def _parse(name: str) -> ElementTree.Element:
    return ElementTree.fromstring((files("glad") / "files" / name).read_bytes())


def _parameter(element: ElementTree.Element) -> Parameter:
    text = (element.text or "") + "".join(
        ("" if child.tag == "name" else child.text or "") + (child.tail or "") for child in element)
    return Parameter(text.strip(), element.get("group", ""))


class Registry:
    def __init__(self) -> None:
        gl = self.gl = gl_xml()
        self.functions: dict[str, list[Parameter]] = {}
        self.results: dict[str, str] = {}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        for command in gl.iterfind("commands/command"):
            name = command.findtext("proto/name", "")
            self.functions[name] = [_parameter(each) for each in command.iterfind("param")]
            self.results[name] = _parameter(command.findall("proto")[0]).type
            for alias in command.iterfind("alias"):
                self._aliases[alias.attrib["name"]].add(name)
        # The registry leaves out aliases that differ from their model in some small way.
        for name, parameters in self.functions.items():
            for variant in (name + suffix for suffix in _SUFFIXES):
                if len(self.functions.get(variant, [*parameters, None])) == len(parameters):
                    self._aliases[name].add(variant)
            if retyped := _RETYPED.fullmatch(name):
                stem, vector = retyped[1], retyped[2] or retyped[3] or ""
                for model in (f"{stem}f{vector}", stem):
                    if model != name and len(self.functions.get(model, [*parameters, None])) == len(parameters):
                        self._aliases[model].add(name)
        for api in ("glx.xml", "egl.xml"):
            for command in _parse(api).iterfind("commands/command"):
                self.functions[command.findtext("proto/name", "")] = [
                    _parameter(each) for each in command.iterfind("param")]
        self.functions["glstatewatch_begin"] = [Parameter("const char *", "")]
        self.functions["glstatewatch_end"] = []

        self.tokens = {
            enum.attrib["name"]: Token(enum.attrib["name"], int(enum.attrib["value"], 0),
                                       tuple(enum.get("group", "").split(",")), block.get("type") == "bitmask")
            for block in gl.iterfind("enums") for enum in block.iterfind("enum")}
        self.core_tokens = [enum.attrib["name"] for feature in gl.iterfind("feature")
                            if feature.get("api") in ("gl", "gles2") for enum in feature.iterfind("require/enum")]
        self.matching = cache(self._matching)

    def value(self, token: str) -> int:
        return int(token) if token.isdigit() else self.tokens[token].value

    def _matching(self, patterns: str) -> list[str]:
        """The functions that match, with their aliases. A pattern that matches nothing is a mistake."""
        found: set[str] = set()
        for pattern in patterns.split():
            names = [pattern] if pattern in self.functions else [
                *filter(re.compile(pattern).fullmatch, self.functions)]
            if not names:
                raise ValueError(f"no function matches {pattern}")
            while names:
                name = names.pop()
                if name not in found:
                    found.add(name)
                    names.extend(self._aliases[name])
        return sorted(found)
