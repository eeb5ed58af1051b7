"""Writes docs/state.md."""

from pathlib import Path
from typing import Iterator

from table.schema import ALWAYS, Default, Mark, Owner, Since

from .layout import PlacedSetting, Table, is_public
from .registry import Registry

_INTRODUCTION = """# Tracked state

`cmake --build build --target state_reference` writes this page from `glstate/table/`.

Each heading is a `glstate::Group`. A `glstate::Id` is its token in lower case without `GL_`, followed by its
target if it has one: `Id::blend_src_rgb`, `Id::ambient_light0`. The few others are given in brackets.
"GL" covers both desktop profiles, and "compatibility" leaves out the core profile.

## Not tracked

- The contents of buffers, textures, renderbuffers and display lists, and the values of uniforms.
- Of a texture's images, all but level 0; of a cube map's, all but the positive X face. Renderbuffer storage,
  the buffer behind a buffer texture, and the state inside programs and program pipelines.
- Evaluators, selection and feedback buffers, accumulation, colour-index mode, pixel maps and the imaging subset.
- Double-precision attribute values, the type of an attribute's current value, and subroutine selections.
- Debug message filters, and the parameters and matrices of assembly programs.
- The matrices and attributes that lie below the top of a stack.
- Lights and clip planes past the eighth, and draw buffers past the sixteenth.
- The back face that `glActiveStencilFaceEXT` selects, which is apart from that of `glStencilFuncSeparate`.
- The state of extensions that this page does not name, and what ANGLE's `Robust` calls set.
"""


def _since(since: Since) -> str:
    versions = [f"{api} {version // 10}.{version % 10}" for api, version in (
        ("compatibility" if since.compatibility else "GL", since.gl), ("ES", since.es)) if version]
    return ", ".join(versions + since.extensions.split())


def _default(default: Default) -> str:
    if default is None or isinstance(default, Mark):
        return "varies" if default is None else "its index"
    values = [default] if isinstance(default, (str, int, float)) else default
    words = [each if isinstance(each, str) else "all ones" if each == 0xFFFFFFFF else f"{each:g}" for each in values]
    return "identity" if len(words) == 16 else words[0] if len(set(words)) == 1 else ", ".join(words)


def _lines(placed: PlacedSetting) -> Iterator[str]:
    setting = placed.setting
    where = [setting.domain.noun, "" if setting.owner is Owner.context else setting.owner.name.replace("_", " ")]
    for one in placed.rows:
        row = one.row
        state = f"`{row.token}`" + (f" of `{row.target}`" if row.target else "")
        state += f" (`{one.id}`)" if row.suffix else "" if is_public(setting) else " (no id)"
        since = _since(setting.since) + ("" if row.since == ALWAYS else f"; and {_since(row.since)}")
        default = _default(row.default) + ("" if row.default_es is None else f" (ES: {_default(row.default_es)})")
        effect = setting.effect if one is placed.rows[0] else "as above"
        yield f"| {state} | {', '.join(filter(None, where))} | {default} | {since} | {effect} |"


def write(table: Table, _: Registry, path: Path) -> None:
    lines = [_INTRODUCTION]
    for group in table.groups:
        lines += [f"## {group}", "", "| State | One for each | Default | Available | When it leaks |",
                  "|---|---|---|---|---|"]
        lines += [line for placed in table.settings if placed.setting.group == group for line in _lines(placed)]
        lines.append("")
    path.write_text("\n".join(lines))
