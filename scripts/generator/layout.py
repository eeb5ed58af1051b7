"""Numbers the table's settings and rows, and places each row in its setting's words."""

from dataclasses import dataclass

import table
from table.schema import TOKEN, Call, Owner, Row, Setting, Spread, Type, call, INDEX

WIDE = (Type.precise, Type.size, Type.pointer)
_OUTSIDE_SNAPSHOTS = (Owner.texture, Owner.sampler, Owner.buffer)
_GETTERS = {Type.real: "Float", Type.precise: "Double", Type.size: "Integer64"}


def is_public(setting: Setting) -> bool:
    """Whether snapshots hold it and glstate::Id names it."""
    return setting.owner not in _OUTSIDE_SNAPSHOTS and not setting.needs_hooks


def typed(function: str, row: Row) -> str:
    return function.replace("*", {Type.real: "f", Type.precise: "d"}.get(row.type, "i"))


def getter(setting: Setting, row: Row, indexed: bool) -> Call:
    """The call that reads a row. Of a setting that fans out, `indexed` chooses the form."""
    given = row.get or setting.get
    by_argument = indexed or setting.domain.spread is Spread.argument
    if given and indexed:
        return call(given.function + ("i" if given.function.startswith("gl") else "_at"), *given.arguments, INDEX)
    if given:
        return given
    if row.type is Type.pointer:
        return call("glGetPointerv", TOKEN)
    kind = _GETTERS.get(row.type, "Integer")
    return call(f"glGet{kind}i_v", TOKEN, INDEX) if by_argument else call(f"glGet{kind}v", TOKEN)


@dataclass(frozen=True)
class PlacedRow:
    row: Row
    number: int
    offset: int

    @property
    def width(self) -> int:
        return 2 if self.row.type in WIDE else 1

    @property
    def id(self) -> str:
        parts = [self.row.token, self.row.target, self.row.suffix]
        return "_".join(part.removeprefix("GL_").lower() for part in parts if part)


@dataclass(frozen=True)
class PlacedSetting:
    setting: Setting
    number: int
    rows: list[PlacedRow]
    words: int


class Table:
    """The bundle's lacks what only the shim uses. That comes last, so the numbers are the same."""

    def __init__(self, is_for_bundle: bool = False) -> None:
        self.is_for_bundle = is_for_bundle
        self.settings: list[PlacedSetting] = []
        self.rows: list[PlacedRow] = []
        for setting in sorted(table.settings(), key=lambda each: (not is_public(each), each.phase)):
            if is_for_bundle and not is_public(setting):
                break
            placed: list[PlacedRow] = []
            words = 0
            for row in setting.rows:
                words += words % 2 if row.type in WIDE else 0
                placed.append(PlacedRow(row, len(self.rows) + len(placed), words))
                words += row.count * placed[-1].width
            words += words % 2 if any(row.type in WIDE for row in setting.rows) else 0
            self.settings.append(PlacedSetting(setting, len(self.settings), placed, words))
            self.rows += placed
        self.public = [each for each in self.settings if is_public(each.setting)]
        self.groups = sorted({each.setting.group for each in self.public})

    def holding(self, token: str) -> PlacedSetting:
        """The first setting with a row for this token."""
        return next(each for each in self.settings if any(row.token == token for row in each.setting.rows))
