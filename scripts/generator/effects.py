"""Works out from the table what each function does to each setting."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Iterator

from table.schema import INDEX, At, Bits, Mark, On, Owner, Spread, on

from .layout import PlacedSetting, Table, getter
from .registry import Registry

NO_ARGUMENT, MATRIX_MODE = 255, 254
_PLAIN_GETTERS = "glGet(Boolean|Integer|Integer64|Float|Double|Pointer)v glIsEnabled"
_INDEXED_GETTERS = "glGet(Boolean|Integer|Integer64|Float|Double)i_v glGetPointer(i_|Indexed)vEXT glIsEnabledi"
_WHOLE = ("first", "all")
_CONSUMING = ("consume", "consume_always")


@dataclass(frozen=True, order=True)
class Test:
    argument: int = NO_ARGUMENT
    value: int = 0
    bits: bool = False


@dataclass(frozen=True, order=True)
class Effect:
    setting: int
    action: str
    rows: int
    tests: tuple[Test, ...] = ()
    index: str = "first"
    index_argument: int = NO_ARGUMENT
    index_base: int = 0
    count_argument: int = NO_ARGUMENT
    object: str = "bound"
    object_argument: int = NO_ARGUMENT
    unit_argument: int = NO_ARGUMENT


def _usual_index(placed: PlacedSetting, action: str, at: At) -> str:
    spread = placed.setting.domain.spread
    if spread is Spread.none or at is At.first:
        return "first"
    if at is At.all or action in _CONSUMING or spread in (Spread.fan_out, Spread.argument):
        return "all"
    return spread.name


def _effects(registry: Registry, placed: PlacedSetting, action: str, pattern: On, function: str,
             rows: int) -> list[Effect]:
    start = Effect(placed.number, action, rows, index=_usual_index(placed, action, pattern.at))
    if pattern.matrix_mode:
        start = replace(start, tests=(Test(MATRIX_MODE, registry.value(pattern.matrix_mode)),))
    if pattern.bound_to:
        start = replace(start, object="fixed_target", index_base=registry.value(pattern.bound_to))
    bases = {Mark.index: 0, Mark.unit: registry.value("GL_TEXTURE0"),
             Mark.attachment: registry.value("GL_COLOR_ATTACHMENT0")}
    effects = [start]
    for position, argument in enumerate(pattern.arguments[:len(registry.functions[function])]):
        if isinstance(argument, (str, Bits)):
            tokens = argument if isinstance(argument, str) else argument.token
            effects = [replace(each, tests=(*each.tests, Test(position, registry.value(token), tokens != argument)))
                       for each in effects for token in tokens.split()]
        elif argument in bases:
            effects = [replace(each, index="argument", index_argument=position, index_base=bases[argument])
                       for each in effects]
        elif argument is Mark.count:
            effects = [replace(each, count_argument=position) for each in effects]
        elif argument is Mark.target_unit:
            effects = [replace(each, unit_argument=position) for each in effects]
        elif argument in (Mark.object_name, Mark.target):
            effects = [replace(each, object=argument.name, object_argument=position) for each in effects]
    return effects


def _getters(placed: PlacedSetting) -> Iterator[tuple[On, int]]:
    """The calls by which a program saves each row, and that row as a bit."""
    setting = placed.setting
    for position, row in enumerate(setting.rows):
        get, tokens = row.saved_as or getter(setting, row, False), f"{row.token} {row.also}"
        arguments = [tokens if each is Mark.token else each for each in get.arguments]
        if get.arguments[:1] == (Mark.token,) and setting.owner not in (Owner.texture, Owner.buffer):
            yield on(_PLAIN_GETTERS, tokens), 1 << position
            if setting.domain.spread is not Spread.none:
                yield on(_INDEXED_GETTERS, tokens, INDEX), 1 << position
        elif get.function.startswith("gl"):
            yield on(get.function.replace("*", "(Iu?i|[ifd])"), *arguments), 1 << position


def _patterns(placed: PlacedSetting) -> Iterator[tuple[str, On, int]]:
    setting, every_row = placed.setting, (1 << len(placed.rows)) - 1
    for action, patterns in (("write", setting.set_by), ("write_some", setting.set_in_part_by),
                             ("disturb", setting.disturbed_by), ("save", setting.saved_by),
                             ("consume", setting.read_by), ("consume_always", setting.always_read_by),
                             ("direct", [*setting.edits_through, *setting.builds_on_itself])):
        yield from ((action, pattern, every_row) for pattern in patterns)
    if not setting.paired:
        yield from (("save", pattern, rows) for pattern, rows in _getters(placed))


def _selectors(table: Table) -> dict[str, int]:
    return {use: table.holding(token).number for use, token in (
        ("active_unit", "GL_ACTIVE_TEXTURE"), ("client_unit", "GL_CLIENT_ACTIVE_TEXTURE"),
        ("matrix_mode", "GL_MATRIX_MODE"), ("vertex_array", "GL_VERTEX_ARRAY_BINDING"))}


def effects_by_function(table: Table, registry: Registry) -> dict[str, set[Effect]]:
    found: dict[str, set[Effect]] = defaultdict(set)
    selectors = _selectors(table)
    for placed in table.settings:
        for action, pattern, rows in _patterns(placed):
            for function in registry.matching(pattern.functions):
                for effect in _effects(registry, placed, action, pattern, function, rows):
                    if action == "save" and placed.setting.owner is Owner.context and effect.index in _WHOLE:
                        effect = replace(effect, action="save_whole")
                    found[function].add(effect)
                    if action not in ("write", "direct"):
                        continue
                    # A call that is steered by a selector reads it.
                    if effect.index in selectors:
                        found[function].add(Effect(selectors[effect.index], "direct", 1, effect.tests))
                    if pattern.matrix_mode:
                        found[function].add(Effect(selectors["matrix_mode"], "direct", 1))
                    if placed.setting.owner is Owner.vertex_array and effect.object == "bound":
                        found[function].add(Effect(selectors["vertex_array"], "direct", 1, effect.tests))
    return found
