"""Writes the glstate library's ids, table data and token names, and has glad write its loader."""

import struct
from pathlib import Path
from typing import Iterator

from table.schema import Default, Mark, Range, Row, Since, Spread, Type

from . import accessors
from .layout import PlacedRow, PlacedSetting, Table, getter, typed
from .loader import write_loader
from .registry import Registry, Token
from .source import Pool, Strings, array, flag, save

# The hand-written code asks for these beside the table's.
_EXTENSIONS = """ARB_direct_state_access ARB_compatibility EXT_shader_pixel_local_storage NV_depth_buffer_float
    OVR_multiview_multisampled_render_to_texture QCOM_tiled_rendering""".split()
_FORMATS = {Type.real: "f", Type.precise: "d", Type.size: "q", Type.pointer: "q", Type.integer: "i"}
_SMALL = 0x100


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


class _Data:
    def __init__(self, table: Table, registry: Registry) -> None:
        self.table, self.registry = table, registry
        self.numbers, self.defaults, self.strings = Pool(), Pool(), Strings()
        self.groups = group_numbers(registry)
        self.extensions = set(_EXTENSIONS)
        self.functions: list[str] = []

    def text(self, text: str) -> str:
        return f"{{{self.strings.offset(text)}}}"

    def since(self, since: Since) -> str:
        self.extensions.update(since.extensions.split())
        flags = self.numbers.slice(f"offsetof(GladGLContext, {name})" for name in since.extensions.split())
        return f"{{{since.gl}, {since.es}, {flag(since.compatibility)}, {flags}}}"

    def default(self, row: Row, default: Default) -> str:
        if default is None or isinstance(default, Mark):
            return "kNoDefault" if default is None else "kDefaultIsIndex"
        values = [default] if isinstance(default, (str, int, float)) else default
        numbers = [self.registry.value(each) if isinstance(each, str) else each for each in values]
        packed = struct.pack(f"={row.count}{_FORMATS.get(row.type, 'I')}", *numbers)
        return str(self.defaults.start(hex(word) for word, in struct.iter_unpack("=I", packed)))

    def needs(self, placed: PlacedSetting, row: Row, indexed: bool) -> str:
        """Where glad keeps the row's getter. Irregular getters see to their own needs."""
        function = typed(getter(placed.setting, row, indexed).function, row)
        return f"offsetof(GladGLContext, {function[2:] if function.startswith('gl') else 'GetIntegerv'})"

    def row(self, placed: PlacedSetting, one: PlacedRow) -> str:
        row = one.row
        limit, number = row.limited or ("0", 0)
        token = self.registry.tokens.get(row.token)
        folds = [other.number for name in row.folds_into.split() for other in self.table.rows
                 if other.row.token == name and other.row.target == row.target]
        fields = [self.text(row.token), self.text(row.target), self.text(one.id), token.value if token else 0,
                  placed.number, one.offset, row.count, f"Type::{row.type.name}",
                  f"ObjectType::{row.refers_to or 'none'}", self.groups[row.names] if row.names else 0,
                  row.stream, self.since(row.since), self.registry.value(limit), number,
                  self.needs(placed, row, False), self.default(row, row.default),
                  self.default(row, row.default if row.default_es is None else row.default_es),
                  hex(row.default_bits), self.numbers.slice(folds)]
        return "{" + ", ".join(map(str, fields)) + "}"

    def accessors(self, placed: PlacedSetting) -> list[str]:
        setting, names = placed.setting, []
        for indexed, writes in ((False, setting.write), (True, setting.write_index)):
            read, write = (f"{verb}_{placed.number}{'_at' * indexed}" for verb in ("read", "write"))
            exists = not indexed or setting.domain.spread is Spread.fan_out
            if exists:
                self.functions.append(accessors.reader(self.registry, placed, read, indexed))
            if writes:
                self.functions.append(accessors.writer(self.registry, placed, write, writes))
            names += [read if exists else "nullptr", write if writes else "nullptr"]
        return [*names, f"send<{names[1]}>" if accessors.can_send(setting) else "nullptr"]

    def setting(self, placed: PlacedSetting) -> str:
        setting, domain = placed.setting, placed.setting.domain
        bits = {client: sum({self.registry.value(f"GL_{bit}_BIT") for bit in setting.pushed_by.split()
                             if bit.startswith("CLIENT") == client}) for client in (False, True)}
        switches = [self.table.holding(token).number for token in setting.enabled_by.split()]
        fields = [*self.accessors(placed), self.text(setting.title), self.text(setting.effect),
                  placed.rows[0].number, len(placed.rows), placed.words, f"Owner::{setting.owner.name}",
                  f"Phase::{setting.phase.name}", f"Spread::{domain.spread.name}", f"Range::{domain.range.name}",
                  self.registry.value(domain.limit or "0"), self.since(setting.since),
                  self.since(domain.limit_since), self.since(setting.indexed_since),
                  self.needs(placed, setting.rows[0], domain.spread is Spread.fan_out),
                  f"Condition::{setting.condition.name}", self.numbers.slice(switches), bits[False], bits[True],
                  *map(flag, (setting.paired, setting.inheritable, setting.between_begin_end,
                              setting.needs_hooks, setting.legacy_lacks_first,
                              any(row.refers_to for row in setting.rows)))]
        return "{" + ", ".join(map(str, fields)) + "}"

    def lines(self) -> list[str]:
        rows = [self.row(placed, row) for placed in self.table.settings for row in placed.rows]
        settings = [self.setting(placed) for placed in self.table.settings]
        return ['#include "irregular.hpp"\n\nnamespace glstate::table {', *self.functions,
                array("Row", "kRows", rows), array("Setting", "kSettings", settings),
                array("std::uint16_t", "kNumbers", self.numbers.items),
                array("Word", "kDefaults", self.defaults.items), self.strings.define("kStrings"), "}"]


def _token_names(table: Table, registry: Registry) -> list[str]:
    rows = {one.row.token for one in table.rows} - {f"GL_CLIP_PLANE{number}" for number in range(8)}
    # GL_TEXTURE_BUFFER and GL_TEXTURE_BUFFER_BINDING are one number, which calls mostly take as the target.
    targets = {name.removesuffix("_BINDING") for name in rows if name.endswith("_BUFFER_BINDING")}
    core = set(registry.core_tokens)

    def preference(token: Token) -> tuple[bool, ...]:
        return (token.name not in targets, token.name not in rows, token.name not in core,
                not token.name.endswith(("KHR", "OES", "ARB")))

    strings, groups = Strings(), group_numbers(registry)
    names: dict[tuple[int, int], str] = {}
    for token in sorted(registry.tokens.values(), key=preference):
        if not 0 <= token.value < 1 << 32:
            continue
        if token.value < _SMALL or token.is_bit:
            for group in filter(None, token.groups):
                names.setdefault((groups[group], token.value), token.name)
        elif token.name in core or token.name in rows or token.name.endswith(("KHR", "OES", "ARB", "EXT")):
            names.setdefault((0, token.value), token.name)
    items = [f"{{{group}, {value:#x}, {strings.offset(name)}}}" for (group, value), name in sorted(names.items())]
    return ['#include "token_names.hpp"\n\nnamespace glstate::table {', array("TokenName", "kTokenNames", items),
            strings.define("kTokenStrings"), "}"]


def write(table: Table, registry: Registry, folder: Path) -> None:
    data = _Data(table, registry)
    save(folder / "include/glstate/ids.hpp", _ids(table))
    save(folder / "table_data.cpp", data.lines())
    save(folder / "token_data.cpp", _token_names(table, registry))
    save(folder / "internal/table_size.hpp", [
        "#pragma once\n#include <cstddef>\nnamespace glstate::table {",
        f"inline constexpr std::size_t kAllSettings = {len(table.settings)};",
        "inline constexpr std::size_t kUnitSettings = "
        f"{sum(each.setting.domain.spread is Spread.active_unit for each in table.settings)};",
        f"inline constexpr std::size_t kAllRows = {len(table.rows)};",
        f"inline constexpr std::size_t kMostWords = {max(each.words for each in table.settings)};", "}"])
    write_loader(registry, ["GL_" + name for name in sorted(data.extensions)], folder / "glad")
