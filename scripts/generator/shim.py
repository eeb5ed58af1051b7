"""Writes the shim's stubs, and the data that says what each function does."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from table.calls import COMPRESSED_UPLOADS, RENDERING, SPECIALS, UPLOADS
from table.schema import Spread

from .effects import MATRIX_MODE, NO_SLOT, Effect, Test, effects_by_function, slots
from .layout import Table
from .library import group_numbers
from .registry import Parameter, Registry
from .source import Pool, Strings, array, flag, save

_FORMS = {"GLenum": "token", "GLbitfield": "bits", "GLboolean": "boolean", "GLint": "int32", "GLsizei": "int32",
          "GLfixed": "int32", "GLuint": "uint32", "GLhandleARB": "uint32", "GLbyte": "int8", "GLubyte": "uint8",
          "GLshort": "int16", "GLushort": "uint16", "GLhalfNV": "uint16", "GLfloat": "float32",
          "GLclampf": "float32", "GLdouble": "float64", "GLclampd": "float64", "GLintptr": "int64",
          "GLsizeiptr": "int64", "GLint64": "int64", "int": "int32", "EGLint": "int32"}
_NOT_GL = ("egl", "glX", "glstatewatch")
_TRACKED = ("write", "write_some", "disturb", "save", "save_whole")


@dataclass(frozen=True)
class _Behaviour:
    """Functions that agree in all this share one entry in the tables, and one flag that arms them."""

    effects: frozenset[Effect]
    role: str
    object_type: str
    renders: bool
    pixels_slot: int
    is_gl: bool
    egl: bool
    few_arguments: bool
    sets_one_of_many: bool


def _sets_one_of_many(table: Table, effect: Effect) -> bool:
    fans_out = table.settings[effect.setting].setting.domain.spread is Spread.fan_out
    return fans_out and effect.action == "write" and effect.index == "argument"


def _behaviours(table: Table, registry: Registry) -> dict[str, _Behaviour]:
    effects = effects_by_function(table, registry)
    specials = {name: special for special in SPECIALS for name in registry.matching(special.functions)}
    rendering, uploads = ({name for pattern in patterns for name in registry.matching(pattern.functions)}
                          for patterns in (RENDERING, UPLOADS + COMPRESSED_UPLOADS))
    return {name: _Behaviour(frozenset(effects[name]), specials[name].role if name in specials else "none",
                             specials[name].object_type if name in specials else "none", name in rendering,
                             slots(registry, name)[-1] if name in uploads else NO_SLOT,
                             not name.startswith(_NOT_GL), name in specials and name.startswith("egl"),
                             max(slots(registry, name), default=0) < 6,
                             any(_sets_one_of_many(table, each) for each in effects[name]))
            for name in sorted(registry.functions)}


def _key_slot(effects: list[Effect]) -> int:
    """The argument that best tells the effects apart, so that they can be searched by it."""
    values = defaultdict(set)
    for test in (test for effect in effects for test in effect.tests):
        if not test.bits and test.slot != MATRIX_MODE:
            values[test.slot].add(test.value)
    return max(sorted(values), key=lambda slot: len(values[slot]), default=NO_SLOT)


def _tests(effect: Effect, key_slot: int) -> list[Test]:
    return [*sorted(effect.tests, key=lambda test: test.slot != key_slot), Test(), Test()][:2]


def _effect(effect: Effect, behaviour: int, key_slot: int = NO_SLOT) -> str:
    tests = ", ".join(f"{{{test.value:#x}, {test.slot}, {flag(test.bits)}}}" for test in _tests(effect, key_slot))
    return (f"{{{{{{{tests}}}}}, {effect.setting}, {behaviour}, {effect.rows:#x}, {effect.index_base:#x}, "
            f"Action::{effect.action}, IndexFrom::{effect.index}, {effect.index_slot}, {effect.count_slot}, "
            f"ObjectFrom::{effect.object}, {effect.object_slot}, {effect.unit_slot}}}")


def _behaviour(behaviour: _Behaviour, number: int, pool: Pool) -> str:
    tracked = sorted(effect for effect in behaviour.effects if effect.action in _TRACKED)
    key_slot = _key_slot(tracked)
    keyed = [each for each in tracked if any(test.slot == key_slot and not test.bits for test in each.tests)]
    unkeyed = [each for each in tracked if each not in keyed]
    keyed.sort(key=lambda each: _tests(each, key_slot)[0].value)
    consumed = sorted(effect for effect in behaviour.effects if effect.action.startswith("consume"))
    slices = ", ".join(pool.slice(_effect(each, number, key_slot) for each in effects)
                       for effects in (keyed, unkeyed, consumed))
    return (f"{{{slices}, {key_slot}, {behaviour.pixels_slot}, Role::{behaviour.role}, "
            f"ObjectType::{behaviour.object_type}, {flag(behaviour.renders)}, {flag(behaviour.is_gl)}, "
            f"{flag(behaviour.egl)}, {flag(behaviour.few_arguments)}, {flag(behaviour.sets_one_of_many)}}}")


def _parameter(parameter: Parameter, slot: int, groups: dict[str, int]) -> str:
    form = "pointer" if parameter.is_pointer else _FORMS.get(parameter.type, "pointer")
    if form == "int32" and parameter.group == "InternalFormat":
        form = "token"
    return f"{{{slot}, Form::{form}, {groups.get(parameter.group, 0)}}}"


def _stub_kind(behaviour: _Behaviour) -> str:
    return behaviour.role if behaviour.role in ("begin", "end") else "plain"


def write(table: Table, registry: Registry, folder: Path) -> None:
    functions = _behaviours(table, registry)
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
            _parameter(parameter, slot, groups)
            for parameter, slot in zip(registry.functions[name], slots(registry, name))) + "}"
        for name in functions]

    save(folder / "call_counts.h", ["#pragma once", f"#define GLSTATEWATCH_FUNCTIONS {len(functions)}",
                                    f"#define GLSTATEWATCH_BEHAVIOURS {len(numbers)}"])
    save(folder / "call_data.cpp", [
        '#include "calls/catalog.hpp"\n\nnamespace glstatewatch {', array("Function", "kFunctions", entries),
        array("Behaviour", "kBehaviours", behaviours), array("Effect", "kEffects", effects.items),
        array("Slice", "kEffectsOfSetting", by_setting), array("Parameter", "kParameters", parameters.items),
        names.define("kFunctionNames"), "}"])
    save(folder / "stub_list.inc", (f"STUB {name}, {number}, {numbers[behaviour]}, {_stub_kind(behaviour)}"
                                    for number, (name, behaviour) in enumerate(functions.items())))
