"""The table as C++ data, in the layout of glstate/src/table.hpp."""

import struct
from typing import Iterator

from table.schema import Default, Mark, Row, Since, Spread, Type

from . import accessors
from .layout import PlacedRow, PlacedSetting, Table, getter, typed
from .registry import Registry
from .sharing import SharedFunctions
from .source import Pool, Strings, flag, view

_FORMATS = {Type.real: "f", Type.precise: "d", Type.size: "q", Type.pointer: "q", Type.integer: "i"}
_PARAMETERS = "[[maybe_unused]] const Driver& driver, [[maybe_unused]] Place place, {}, [[maybe_unused]] Word token"
_MOST_DEFAULTS = 0xFE


def _braced(*fields: object) -> str:
    return "{" + ", ".join(map(str, fields)) + "}"


class TableData:
    def __init__(self, table: Table, registry: Registry, groups: dict[str, int]) -> None:
        self.table, self.registry, self.groups = table, registry, groups
        self.numbers, self.defaults, self.strings = Pool(), Pool(), Strings()
        self.offers, self.gates, self.indexings = Pool(), Pool(), Pool()
        self.readers = SharedFunctions([body for each in table.settings for body in self.reads(each) if body])
        self.writers = SharedFunctions([body for each in table.settings for body in self.writes(each) if body])

    def text(self, text: str) -> str:
        return f"{{{self.strings.offset(text)}}}"

    def since(self, since: Since) -> str:
        flags = self.numbers.slice(f"offsetof(Functions, {name})" for name in since.extensions.split())
        offer = self.offers.start([f"{{{since.gl}, {since.es}, {flags}}}"])
        return f"{{{offer}, {flag(since.compatibility)}}}"

    def default(self, row: Row, default: Default) -> str:
        if default is None or isinstance(default, Mark):
            return "kNoDefault" if default is None else "kDefaultIsIndex"
        values = [default] if isinstance(default, (str, int, float)) else default
        numbers = [self.registry.value(each) if isinstance(each, str) else each for each in values]
        packed = struct.pack(f"={row.count}{_FORMATS.get(row.type, 'I')}", *numbers)
        start = self.defaults.start(hex(word) for word, in struct.iter_unpack("=I", packed))
        if start >= _MOST_DEFAULTS:
            raise ValueError("there are more defaults than Row::default_gl can number")
        return str(start)

    def needs(self, placed: PlacedSetting, row: Row, indexed: bool) -> str:
        """Where Functions keeps the row's getter. Irregular getters see to their own needs."""
        function = typed(getter(placed.setting, row, indexed).function, row)
        return f"offsetof(Functions, {function[2:] if function.startswith('gl') else 'GetIntegerv'})"

    def row(self, placed: PlacedSetting, one: PlacedRow) -> str:
        row = one.row
        limit, number = row.limited or ("0", 0)
        token = self.registry.tokens.get(row.token)
        folds = [other.number for name in row.folds_into.split() for other in self.table.rows
                 if other.row.token == name and other.row.target == row.target]
        fields = [self.text(row.token), self.text(row.target), self.text(one.id), token.value if token else 0,
                  placed.number, one.offset, row.count, f"Type::{row.type.name}",
                  f"ObjectType::{row.refers_to or 'none'}", self.groups[row.names] if row.names else 0,
                  self.gates.start([_braced(self.since(row.since), self.registry.value(limit), number)]),
                  self.needs(placed, row, False), self.default(row, row.default),
                  self.default(row, row.default if row.default_es is None else row.default_es),
                  self.numbers.slice(folds), row.stream, flag(row.low_byte_is_default)]
        return _braced(*fields)

    def reads(self, placed: PlacedSetting) -> list[str]:
        """The bodies of the plain and the indexed form. One that is lacking is empty."""
        fans_out = placed.setting.domain.spread is Spread.fan_out
        return [accessors.reader(self.registry, placed, False),
                accessors.reader(self.registry, placed, True) if fans_out else ""]

    def writes(self, placed: PlacedSetting) -> list[str]:
        return [accessors.writer(self.registry, placed, calls) if calls else ""
                for calls in (placed.setting.write, placed.setting.write_index)]

    def for_the_shim(self, placed: PlacedSetting) -> list[object]:
        setting = placed.setting
        bits = {client: sum({self.registry.value(f"GL_{bit}_BIT") for bit in setting.pushed_by.split()
                             if bit.startswith("CLIENT") == client}) for client in (False, True)}
        switches = [self.table.holding(token).number for token in setting.enabled_by.split()]
        return [f"Condition::{setting.condition.name}", bits[True], self.numbers.slice(switches),
                self.text(setting.title), self.text(setting.effect), bits[False]]

    def setting(self, placed: PlacedSetting) -> str:
        setting, domain = placed.setting, placed.setting.domain
        read, read_index = map(self.readers.accessor, self.reads(placed))
        write, write_index = map(self.writers.accessor, self.writes(placed))
        indexing = _braced(read_index, write_index, self.since(domain.limit_since), self.since(setting.indexed_since),
                           self.needs(placed, setting.rows[0], domain.spread is Spread.fan_out))
        return _braced(read, write, placed.rows[0].number, len(placed.rows), placed.words,
                       f"Owner::{setting.owner.name}", f"Phase::{setting.phase.name}",
                       f"Spread::{domain.spread.name}", f"Range::{domain.range.name}",
                       self.registry.value(domain.limit or "0"), self.since(setting.since),
                       self.indexings.start([indexing]),
                       *map(flag, (accessors.can_send(setting), setting.paired, setting.inheritable,
                                   setting.between_begin_end, setting.needs_hooks, setting.legacy_lacks_first,
                                   any(row.refers_to for row in setting.rows))),
                       *([] if self.table.is_for_bundle else self.for_the_shim(placed)))

    def senders(self) -> Iterator[str]:
        """They have their writers' numbers."""
        able = {self.writers.number(self.writes(each)[0]) for each in self.table.settings
                if accessors.can_send(each.setting)}
        yield "#ifndef GLSTATE_SMALL\nvoid (*const kSenders[])(const Driver&, const Word*, Word) = {"
        yield from (f"  send<write_{number}>," if number in able else "  nullptr," for number in range(max(able) + 1))
        yield "};\n#endif"

    def lines(self) -> list[str]:
        rows = [self.row(placed, row) for placed in self.table.settings for row in placed.rows]
        settings = [self.setting(placed) for placed in self.table.settings]
        groups = [self.text(group) for group in self.table.groups]
        return ['#include "irregular.hpp"\n\nnamespace glstate::table {',
                *_functions(self.readers, "kReaders", "void", "read", "Word*", "out"),
                *_functions(self.writers, "kWriters", "Problem", "write", "const Word*", "in"),
                *self.senders(),
                view("Row", "kRows", rows), view("Setting", "kSettings", settings),
                view("Gate", "kGates", self.gates.items), view("Indexing", "kIndexings", self.indexings.items),
                view("Offer", "kOffers", self.offers.items), view("Text", "kGroupNames", groups),
                view("std::uint16_t", "kNumbers", self.numbers.items), view("Word", "kDefaults", self.defaults.items),
                f"const char kStrings[] =\n{self.strings.literal()};", "}"]


def _functions(shared: SharedFunctions, name: str, result: str, verb: str, kind: str, words: str) -> Iterator[str]:
    parameters, numbers = _PARAMETERS.format(f"{kind} {words}"), shared.numbers.values()
    for body, number in shared.numbers.items():
        yield f"static {result} {verb}_{number}({parameters}) {{\n{body}}}"
    yield f"#ifdef GLSTATE_SMALL\n{result} run({parameters}, unsigned number) {{\n  switch (number) {{\n    default:"
    yield from (f"    case {number}: return {verb}_{number}(driver, place, {words}, token);" for number in numbers)
    yield f"  }}\n}}\n#else\n{result} (*const {name}[])(const Driver&, Place, {kind}, Word) = {{\n  nullptr,"
    yield "".join(f"  {verb}_{number},\n" for number in numbers) + "};\n#endif"
