"""Works out from the table which names and contents each function uses."""

from collections import defaultdict
from pathlib import Path

from table.contents import FLUSHES, HARMLESS_WITHOUT_CONTEXT, INERT, NAMES, NOT_NAMING, OTHER_NAMES, USES, Use

from .effects import NO_ARGUMENT
from .registry import Registry
from .source import Pool, array, save

_AXES = 3
_FLOATS = ("GLfloat", "GLdouble", "GLclampf", "GLclampd")


class Uses:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._parameters = {
            command.findtext("proto/name", ""): [each.findtext("name", "") for each in command.iterfind("param")]
            for command in registry.gl.iterfind("commands/command")}
        self._contents: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, dict[int, str]] = defaultdict(dict)
        self._traits: dict[str, set[str]] = defaultdict(set)
        for use in sorted(USES, key=lambda each: each.verb != "read"):
            for function in registry.matching(use.functions):
                self._add_use(function, use)
        self._add_names()
        for trait, functions in (("kFlushes", FLUSHES), ("kHarmlessWithoutContext", HARMLESS_WITHOUT_CONTEXT),
                                 ("kInert", INERT)):
            for function in registry.matching(functions):
                self._traits[function].add(trait)

    def traits(self, function: str) -> str:
        """A C++ expression, in the constants of calls/uses.hpp."""
        return " | ".join(sorted(self._traits[function])) or "0"

    def write(self, functions: list[str], folder: Path) -> None:
        contents, names = Pool(), Pool()
        slices = [f"{{{contents.slice(self._contents[each])}, {names.slice(self._names[each].values())}}}"
                  for each in functions]
        save(folder / "use_data.cpp", [
            '#include "calls/uses.hpp"\n\nnamespace glstatewatch {', array("UsesOfFunction", "kUsesOfFunction", slices),
            array("Use", "kUses", contents.items), array("NameUse", "kNameUses", names.items), "}"])

    def _position(self, function: str, candidates: str) -> int:
        """An argument after a float is left out, since the shim finds arguments among the integers."""
        names, parameters = self._parameters[function], self._registry.functions[function]
        position = next((names.index(each) for each in candidates.split() if each in names), NO_ARGUMENT)
        return NO_ARGUMENT if any(each.type in _FLOATS for each in parameters[:position]) else position

    def _add_use(self, function: str, use: Use) -> None:
        def positions(lists: tuple[str, ...], count: int) -> str:
            return ", ".join(str(self._position(function, each)) for each in (*lists, *[""] * count)[:count])

        single = (use.name, use.target, use.unit, use.level, use.data, use.mode)
        self._contents[function].append(
            f"{{Verb::{use.verb}, Store::{use.store}, {self._registry.value(use.bound_to):#x}, "
            f"{positions(single, len(single))}, {{{positions(use.offsets, _AXES)}}}, "
            f"{{{positions(use.sizes, _AXES)}}}}}")
        self._traits[function].add("kUsesContents")
        if use.verb not in ("read", "draw"):
            self._traits[function].add("kSetsUniforms" if use.store == "uniforms" else "kReplacesContents")

    def _add_name(self, function: str, parameter: str, kind: str) -> None:
        position = self._position(function, parameter)
        if position == NO_ARGUMENT:
            return
        many = self._registry.functions[function][position].is_pointer
        count = self._position(function, "count") if many else NO_ARGUMENT
        self._names[function][position] = f"{{ObjectType::{kind}, {position}, {count}}}"
        self._traits[function].add("kTakesNames")

    def _add_names(self) -> None:
        kinds = {parameter: kind for kind, parameters in NAMES.items() for parameter in parameters.split()}
        exempt = set(self._registry.matching(NOT_NAMING))
        for function, names in self._parameters.items():
            for name, parameter in zip(names, self._registry.functions[function]):
                if name in kinds and parameter.type in ("GLuint", "GLsync") and function not in exempt:
                    self._add_name(function, name, kinds[name])
        for functions, name, kind in OTHER_NAMES:
            for function in self._registry.matching(functions):
                self._add_name(function, name, kind)
