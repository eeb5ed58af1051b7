"""Helpers for writing C++ data."""

from pathlib import Path
from typing import Iterable


def save(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("/* Generated from glstate/table. */\n" + "\n".join(lines) + "\n")


def _data(element: str, name: str, items: Iterable[object]) -> str:
    body = "".join(f"  {item},\n" for item in items)
    return f"static constexpr {element} {name}Data[] = {{\n{body}}};\n"


def array(element: str, name: str, items: Iterable[object]) -> str:
    """Defines `name`, a span that a hand-written header declares."""
    return _data(element, name, items) + f"constinit const std::span<const {element}> {name} = {name}Data;"


def view(element: str, name: str, items: Iterable[object]) -> str:
    """The same for the library, which is C++17."""
    return _data(element, name, items) + f"constexpr detail::View<const {element}> {name} = {name}Data;"


def flag(value: object) -> str:
    return "true" if value else "false"


class Pool:
    """Lists of C++ values stored end to end, each once."""

    def __init__(self) -> None:
        self.items: list[object] = []
        self._starts: dict[tuple[object, ...], int] = {}

    def start(self, items: Iterable[object]) -> int:
        key = tuple(items)
        if key not in self._starts:
            self._starts[key] = len(self.items)
            self.items += key
        return self._starts[key]

    def slice(self, items: Iterable[object]) -> str:
        key = tuple(items)
        return f"{{{self.start(key)}, {len(key)}}}"


class Strings:
    """Strings found by offset, which costs the loader no relocations."""

    def __init__(self) -> None:
        self._offsets: dict[str, int] = {}
        self.size = 0

    def offset(self, text: str) -> int:
        if text not in self._offsets:
            self._offsets[text] = self.size
            self.size += len(text) + 1
        return self._offsets[text]

    def literal(self) -> str:
        return "\n".join(f'  "{text}\\0"' for text in self._offsets)

    def define(self, name: str) -> str:
        return f"constinit const char* const {name} =\n{self.literal()};"
