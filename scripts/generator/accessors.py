"""The bodies of the thin functions that read and write one setting."""

from typing import Sequence

from table.schema import Argument, Call, Mark, Owner, Setting, Spread, Type

from .layout import PlacedRow, PlacedSetting, getter, typed
from .registry import Registry

_MARKS = {Mark.index: "place.index", Mark.object_name: "place.object", Mark.unit: "GL_TEXTURE0 + place.index",
          Mark.attachment: "GL_COLOR_ATTACHMENT0 + place.index"}
_STORED_AS = {Type.real: "GLfloat", Type.precise: "GLdouble", Type.size: "GLint64", Type.integer: "GLint"}


def _arguments(registry: Registry, arguments: Sequence[Argument], row: PlacedRow) -> list[str]:
    return [hex(registry.value(row.row.token if each is Mark.token else str(each)))
            if isinstance(each, str) or each is Mark.token else _MARKS[Mark(each)] for each in arguments]


def _irregular(placed: PlacedSetting, function: str, arguments: list[str]) -> str:
    place = ["place"] if placed.setting.owner in (Owner.texture, Owner.buffer) else []
    return f"irregular::{function}({', '.join(['driver', *place, *arguments])})"


def _scope(placed: PlacedSetting) -> str:
    return f"  const irregular::{placed.setting.within} scope(driver);\n" if placed.setting.within else ""


def reader(registry: Registry, placed: PlacedSetting, indexed: bool) -> str:
    lines = []
    gaps = placed.words != sum(row.row.count * row.width for row in placed.rows)
    for row in placed.rows:
        get = getter(placed.setting, row.row, indexed)
        function, out = typed(get.function, row.row), f"out + {row.offset}"
        arguments = _arguments(registry, get.arguments, row)
        if not function.startswith("gl"):
            line = _irregular(placed, function, [*arguments, out])
        elif len(registry.functions[function]) == len(arguments):
            line = f"out[{row.offset}] = driver.gl.{function[2:]}({', '.join(arguments)})"
        else:
            arguments.append(f"reinterpret_cast<{registry.functions[function][-1].type}>({out})")
            line = f"driver.gl.{function[2:]}({', '.join(arguments)})"
        always = len(placed.rows) == 1 or (row.row.since.gl == 10 and row.row.since.es and not row.row.limited
                                           and row.row.type is not Type.size)
        gaps = gaps or not always
        lines.append(f"  {'' if always else f'if (driver.has_row({row.number})) '}{line};\n")
    clear = f"  std::fill_n(out, {placed.words}, 0);\n" if gaps else "".join(
        f"  if constexpr (sizeof(void*) == sizeof(Word)) out[{row.offset + 1}] = 0;\n"
        for row in placed.rows if row.row.type is Type.pointer)
    return _scope(placed) + clear + "".join(lines)


def _write(registry: Registry, placed: PlacedSetting, write: Call) -> str:
    setting, first = placed.setting, placed.rows[0]
    function = typed(write.function, first.row)
    arguments = _arguments(registry, write.arguments, first)
    if not function.startswith("gl"):
        return f"  return {_irregular(placed, function, [*arguments, 'in'])};\n"
    components = [(row, f"in + {row.offset + component * row.width}")
                  for row in placed.rows for component in range(row.row.count)]
    for parameter, (row, word) in zip(registry.functions[function][len(arguments):], components):
        if row.row.type is Type.pointer:
            arguments.append(f"load<{parameter.type}>({word})")
        elif parameter.is_pointer:
            arguments.append(f"reinterpret_cast<{parameter.type}>({word})")
        else:
            arguments.append(f"static_cast<{parameter.type}>(load<{_STORED_AS.get(row.row.type, 'GLuint')}>({word}))")
    made = f"driver.gl.{function[2:]}({', '.join(arguments)});"
    if setting.in_eye_space:
        body = f"return irregular::in_eye_space(driver, [&] {{ {made} }});"
    elif setting.through_array_buffer:
        body = (f"return irregular::through_array_buffer(driver, in[{placed.rows[-1].offset}], "
                f"{arguments[-1]}, [&] {{ {made} }});")
    else:
        body = f"{made} return Problem::none;"
    return f"  if (driver.gl.{function[2:]} != nullptr) {{ {body} }}\n"


def can_send(setting: Setting) -> bool:
    """Whether one call that cannot fail writes all of it. The short functions of irregular.hpp count."""
    return (isinstance(setting.write, Call) and setting.owner is Owner.context and not setting.in_eye_space
            and setting.domain.spread in (Spread.none, Spread.fan_out)
            and setting.write.function.startswith(("gl", "set_enabled", "set_blend_equation")))


def writer(registry: Registry, placed: PlacedSetting, writes: Call | Sequence[Call]) -> str:
    choices = [writes] if isinstance(writes, Call) else writes
    body = "".join(_write(registry, placed, write) for write in choices)
    last = "  return Problem::no_setter;\n" if choices[-1].function.startswith("gl") else ""
    return body + last
