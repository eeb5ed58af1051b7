"""Writes the glstate library's ids, table data and token names, and has glad write its loader."""

from pathlib import Path
from typing import Iterator

from table.schema import Range, Spread

from .layout import PlacedSetting, Table
from .loader import write_loader
from .registry import Registry, Token
from .source import Strings, save, view
from .table_data import TableData

# The hand-written code asks for these beside the table's.
_EXTENSIONS = """ARB_direct_state_access ARB_compatibility EXT_shader_pixel_local_storage NV_depth_buffer_float
    OVR_multiview_multisampled_render_to_texture QCOM_tiled_rendering""".split()
_SMALL = 0x100
_PAGE = 16000


def asked_extensions(table: Table) -> set[str]:
    """Those whose flags the library reads."""
    gates = [gate for each in table.settings for gate in (
        each.setting.since, each.setting.indexed_since, each.setting.domain.limit_since,
        *(row.since for row in each.setting.rows))]
    return {*_EXTENSIONS, *(name for gate in gates for name in gate.extensions.split())}


def group_numbers(registry: Registry) -> dict[str, int]:
    """Numbers the groups that name small values or bits. The others share 0."""
    groups = {group for token in registry.tokens.values() if token.value < _SMALL or token.is_bit
              for group in token.groups if group}
    return {group: number for number, group in enumerate(sorted(groups), 1)}


def _sets(name: str, words: int, sets: list[list[PlacedSetting]]) -> str:
    masks = [sum(1 << placed.number for placed in members) for members in sets]
    body = "".join("  {" + ", ".join(f"{mask >> 64 * word & (1 << 64) - 1:#x}U" for word in range(words)) + "},\n"
                   for mask in masks)
    return f"inline constexpr std::array<SettingBits, {len(sets)}> {name} = {{{{\n{body}}}}};"


def _ids(table: Table) -> Iterator[str]:
    rows = [(placed, row) for placed in table.public for row in placed.rows]
    words = -(-len(table.public) // 64)
    yield "#pragma once\n\n#include <array>\n#include <cstddef>\n#include <cstdint>\n\nnamespace glstate {\n"
    yield "enum class Id : std::uint16_t {\n" + "".join(f"  {row.id},\n" for _, row in rows) + "};"
    yield f"inline constexpr std::size_t kIdCount = {len(rows)};\n"
    yield "enum class Group : std::uint8_t {\n" + "".join(f"  {group},\n" for group in table.groups) + "};\n"
    yield f"namespace detail {{\ninline constexpr std::size_t kSettingCount = {len(table.public)};"
    yield f"using SettingBits = std::array<std::uint64_t, {words}>;"
    yield ("inline constexpr std::array<std::uint16_t, kIdCount> kSettingOfId = {"
           + ", ".join(str(placed.number) for placed, _ in rows) + "};")
    yield _sets("kSettingsOfGroup", words,
                [[each for each in table.public if each.setting.group == group] for group in table.groups])
    yield "// Per unit, per attribute, per binding point, and per draw buffer or viewport."
    yield _sets("kSettingsOfRange", words, [
        [each for each in table.public if kind in (each.setting.domain.range, each.setting.domain.spread)]
        for kind in (Range.units, Range.attributes, Range.binding_points, Spread.fan_out)])
    yield "}  // namespace detail\n}  // namespace glstate"


def _token_names(table: Table, registry: Registry) -> list[str]:
    rows = {one.row.token for one in table.rows} - {f"GL_CLIP_PLANE{number}" for number in range(8)}
    # GL_TEXTURE_BUFFER and GL_TEXTURE_BUFFER_BINDING are one number, which calls mostly take as the target.
    targets = {name.removesuffix("_BINDING") for name in rows if name.endswith("_BUFFER_BINDING")}
    core = set(registry.core_tokens)

    def preference(token: Token) -> tuple[bool, ...]:
        return (token.name not in targets, token.name not in rows, token.name not in core,
                not token.name.endswith(("KHR", "OES", "ARB")))

    pages, groups = [Strings()], group_numbers(registry)
    names: dict[tuple[int, int], str] = {}
    for token in sorted(registry.tokens.values(), key=preference):
        if not 0 <= token.value < 1 << 32:
            continue
        if token.value < _SMALL or token.is_bit:
            for group in filter(None, token.groups):
                names.setdefault((groups[group], token.value), token.name)
        elif token.name in core or token.name in rows or token.name.endswith(("KHR", "OES", "ARB", "EXT")):
            names.setdefault((0, token.value), token.name)
    items = []
    for (number, value), name in sorted(names.items()):
        if pages[-1].size > _PAGE:
            pages.append(Strings())
        items.append(f"{{{value:#x}, {pages[-1].offset(name)}, {len(pages) - 1}, {number}}}")
    return ['#include "token_names.hpp"\n\nnamespace glstate::table {', view("TokenName", "kTokenNames", items),
            *(f"static const char kTokenPage{number}[] =\n{page.literal()};" for number, page in enumerate(pages)),
            f"const char* const kTokenPages[] = {{{', '.join(f'kTokenPage{each}' for each in range(len(pages)))}}};",
            "}"]


def table_files(table: Table, registry: Registry) -> dict[str, list[str]]:
    """Those that differ between the whole table and the bundle's."""
    per_unit = sum(each.setting.domain.spread is Spread.active_unit for each in table.settings)
    return {"table_data.cpp": TableData(table, registry, group_numbers(registry)).lines(),
            "table_size.hpp": [
                "#pragma once\n#include <cstddef>\nnamespace glstate::table {",
                f"inline constexpr std::size_t kAllSettings = {len(table.settings)};",
                f"inline constexpr std::size_t kUnitSettings = {per_unit};",
                f"inline constexpr std::size_t kAllRows = {len(table.rows)};",
                f"inline constexpr std::size_t kMostWords = {max(each.words for each in table.settings)};", "}"]}


def write(table: Table, registry: Registry, folder: Path) -> None:
    save(folder / "include/glstate/ids.hpp", _ids(table))
    for name, lines in table_files(table, registry).items():
        save(folder / "internal" / name, lines)
    save(folder / "internal/token_data.cpp", _token_names(table, registry))
    write_loader(registry, ["GL_" + name for name in sorted(asked_extensions(table))], folder / "glad")
