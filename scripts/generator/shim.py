"""Writes the shim's stubs, and the data that says what each function does."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from table.calls import COMPRESSED_UPLOADS, RENDERING, SPECIALS, UPLOADS, Special
from table.schema import Spread

from .effects import MATRIX_MODE, NO_ARGUMENT, Effect, Test, effects_by_function
from .layout import Table
from .library import group_numbers
from .registry import Parameter, Registry
from .source import Pool, Strings, array, flag, save
from .uses import Uses

_FORMS = {"GLenum": "token", "GLbitfield": "bits", "GLboolean": "boolean", "GLint": "int32", "GLsizei": "int32",
          "GLfixed": "int32", "GLuint": "uint32", "GLhandleARB": "uint32", "GLbyte": "int8", "GLubyte": "uint8",
          "GLshort": "int16", "GLushort": "uint16", "GLhalfNV": "uint16", "GLfloat": "float32",
          "GLclampf": "float32", "GLdouble": "float64", "GLclampd": "float64", "GLintptr": "int64",
          "GLsizeiptr": "int64", "GLint64": "int64", "int": "int32", "EGLint": "int32",
          "float": "float32", "double": "float64"}
_FEW_ARGUMENTS, _MOST_ARGUMENTS = 6, 24  # As in interposer/platform/call_frame.hpp.
_NOT_GL = ("egl", "glX", "glstatewatch")
_TRACKED = ("write", "write_some", "disturb", "save", "save_whole")


@dataclass(frozen=True)
class _Behaviour:
    """Functions that agree in all this share one entry in the tables, and one flag that arms them."""

    effects: frozenset[Effect]
    role: str
    object_type: str
    renders: bool
    pixels_argument: int
    floats: int
    is_gl: bool
    egl: bool
    few_arguments: bool
    sets_one_of_many: bool
    traits: str


def _sets_one_of_many(table: Table, effect: Effect) -> bool:
    fans_out = table.settings[effect.setting].setting.domain.spread is Spread.fan_out
    return fans_out and effect.action == "write" and effect.index == "argument"


def _form(parameter: Parameter) -> str:
    return "pointer" if parameter.is_pointer else _FORMS.get(parameter.type, "pointer")


def _floats(parameters: list[Parameter]) -> int:
    return sum(1 << position for position, each in enumerate(parameters) if _form(each).startswith("float"))


def _last_read(effects: set[Effect], pixels: int) -> int:
    read = [pixels, *(position for each in effects for position in (
        each.index_argument, each.count_argument, each.object_argument, each.unit_argument,
        *(test.argument for test in each.tests)))]
    return max((position for position in read if position < _MOST_ARGUMENTS), default=0)


def _behaviours(table: Table, registry: Registry, uses: Uses) -> dict[str, _Behaviour]:
    effects = effects_by_function(table, registry)
    specials = {name: special for special in SPECIALS for name in registry.matching(special.functions)}
    rendering, uploads = ({name for pattern in patterns for name in registry.matching(pattern.functions)}
                          for patterns in (RENDERING, UPLOADS + COMPRESSED_UPLOADS))

    def behaviour(name: str, parameters: list[Parameter]) -> _Behaviour:
        if len(parameters) > _MOST_ARGUMENTS:
            raise ValueError(f"{name} has more arguments than the shim can pass on")
        special = specials.get(name, Special("none", name))
        pixels = len(parameters) - 1 if name in uploads else NO_ARGUMENT
        floats = _floats(parameters[:_last_read(effects[name], pixels)])
        return _Behaviour(frozenset(effects[name]), special.role, special.object_type, name in rendering, pixels,
                          floats, not name.startswith(_NOT_GL), name in specials and name.startswith("egl"),
                          len(parameters) <= _FEW_ARGUMENTS and not _floats(parameters),
                          any(_sets_one_of_many(table, each) for each in effects[name]), uses.traits(name))

    return {name: behaviour(name, parameters) for name, parameters in sorted(registry.functions.items())}


def _key_argument(effects: list[Effect]) -> int:
    """The argument that best tells the effects apart, so that they can be searched by it."""
    values = defaultdict(set)
    for test in (test for effect in effects for test in effect.tests):
        if not test.bits and test.argument != MATRIX_MODE:
            values[test.argument].add(test.value)
    return max(sorted(values), key=lambda position: len(values[position]), default=NO_ARGUMENT)


def _tests(effect: Effect, key_argument: int) -> list[Test]:
    return [*sorted(effect.tests, key=lambda test: test.argument != key_argument), Test(), Test()][:2]


def _effect(effect: Effect, behaviour: int, key_argument: int = NO_ARGUMENT) -> str:
    tests = ", ".join(f"{{{test.value:#x}, {test.argument}, {flag(test.bits)}}}"
                      for test in _tests(effect, key_argument))
    return (f"{{{{{{{tests}}}}}, {effect.setting}, {behaviour}, {effect.rows:#x}, {effect.index_base:#x}, "
            f"Action::{effect.action}, IndexFrom::{effect.index}, {effect.index_argument}, {effect.count_argument}, "
            f"ObjectFrom::{effect.object}, {effect.object_argument}, {effect.unit_argument}}}")


def _behaviour(behaviour: _Behaviour, number: int, pool: Pool) -> str:
    tracked = sorted(effect for effect in behaviour.effects if effect.action in _TRACKED)
    key_argument = _key_argument(tracked)
    keyed = [each for each in tracked if any(test.argument == key_argument and not test.bits for test in each.tests)]
    unkeyed = [each for each in tracked if each not in keyed]
    keyed.sort(key=lambda each: _tests(each, key_argument)[0].value)
    consumed = sorted(effect for effect in behaviour.effects if effect.action.startswith("consume"))
    slices = ", ".join(pool.slice(_effect(each, number, key_argument) for each in effects)
                       for effects in (keyed, unkeyed, consumed))
    return (f"{{{slices}, {behaviour.floats:#x}, {key_argument}, {behaviour.pixels_argument}, Role::{behaviour.role}, "
            f"ObjectType::{behaviour.object_type}, {flag(behaviour.renders)}, {flag(behaviour.is_gl)}, "
            f"{flag(behaviour.egl)}, {flag(behaviour.few_arguments)}, {flag(behaviour.sets_one_of_many)}, "
            f"{behaviour.traits}}}")


def _parameter(parameter: Parameter, groups: dict[str, int]) -> str:
    form = _form(parameter)
    if form == "int32" and parameter.group == "InternalFormat":
        form = "token"
    return f"{{Form::{form}, {groups.get(parameter.group, 0)}}}"


def _stub_kind(behaviour: _Behaviour) -> str:
    return behaviour.role if behaviour.role in ("begin", "end") else "plain"


def write(table: Table, registry: Registry, folder: Path) -> None:
    contents = Uses(registry)
    functions = _behaviours(table, registry, contents)
    contents.write(list(functions), folder)
    numbers = {behaviour: number for number, behaviour in enumerate(dict.fromkeys(functions.values()))}
    effects, parameters, names, groups = Pool(), Pool(), Strings(), group_numbers(registry)
    behaviours = [_behaviour(behaviour, number, effects) for behaviour, number in numbers.items()]
    uses = defaultdict(list)
    for behaviour, number in numbers.items():
        for effect in sorted(behaviour.effects):
            uses[effect.setting].append(_effect(effect, number))
    by_setting = [effects.slice(uses[placed.number]) for placed in table.settings]
    entries = [
        f"{{{names.offset(name)}, " + parameters.slice(
            _parameter(parameter, groups) for parameter in registry.functions[name]) + "}"
        for name in functions]

    save(folder / "call_counts.h", ["#pragma once", f"#define GLSTATEWATCH_FUNCTIONS {len(functions)}",
                                    f"#define GLSTATEWATCH_BEHAVIOURS {len(numbers)}"])
    save(folder / "call_data.cpp", [
        '#include "calls/uses.hpp"\n\nnamespace glstatewatch {', array("Function", "kFunctions", entries),
        array("Behaviour", "kBehaviours", behaviours), array("Effect", "kEffects", effects.items),
        array("Slice", "kEffectsOfSetting", by_setting), array("Parameter", "kParameters", parameters.items),
        names.define("kFunctionNames"), "}"])
    save(folder / "stub_list.inc", (f"STUB {name}, {number}, {numbers[behaviour]}, {_stub_kind(behaviour)}, "
                                    f"{int(_floats(registry.functions[name]) != 0)}"
                                    for number, (name, behaviour) in enumerate(functions.items())))
