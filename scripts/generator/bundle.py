"""Joins the library into glstate.hpp and glstate.cpp, which need nothing else."""

import re
from pathlib import Path
from string import Template
from typing import Callable, Iterable

from .entry_points import SOURCES, EntryPoints, members_in, sources_of
from .layout import Table
from .library import table_files
from .registry import Registry

_INCLUDE = re.compile(r'(?m)^#include (["<])(.*)[">]\n')
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//.*|/\*(?s:.*?)\*/)""")


def _template(name: str) -> Template:
    return Template((SOURCES / "bundle" / name).read_text())


def _in_code(text: str, change: Callable[[str], str]) -> str:
    parts = _STRING_OR_COMMENT.split(text)
    return "".join(part if number % 2 else change(part) for number, part in enumerate(parts))


class _Joiner:
    """Puts each header in place of its first #include, and collects the standard ones."""

    def __init__(self, folders: list[Path], generated: dict[str, str]) -> None:
        self._folders, self._generated = folders, generated
        self._seen = {"gl.hpp", "glstate/glstate.h"}
        self._standard: set[str] = set()

    def join(self, names: Iterable[str]) -> dict[str, str]:
        code = _in_code("".join(map(self._text_of, names)),
                        lambda part: re.sub(r"(?<=namespace )glstate\b|\bglstate(?=::)", "GLSTATE_NAMESPACE", part))
        includes = "\n".join(f"#include <{name}>" for name in sorted(self._standard))
        self._standard.clear()
        return {"includes": includes, "code": re.sub(r"\n{3,}", "\n\n", code)}

    def _text_of(self, name: str) -> str:
        if name in self._seen:
            return ""
        self._seen.add(name)
        text = self._generated.get(name) or next(
            folder / name for folder in self._folders if (folder / name).exists()).read_text()
        includes = _INCLUDE.findall(text)
        self._standard.update(header for bracket, header in includes if bracket == "<")
        earlier = "".join(self._text_of(header) for bracket, header in includes if bracket == '"')
        return earlier + "\n" + _INCLUDE.sub("", text).replace("#pragma once\n", "")


def _member(registry: Registry, name: str) -> str:
    if "gl" + name not in registry.functions:
        return f"  int {name};"
    parameters = ", ".join(each.type for each in registry.functions["gl" + name])
    return f"  {registry.results['gl' + name]}(GLSTATE_GL_CALL* {name})({parameters});"


def _without_gl_headers(registry: Registry, code: str) -> str:
    """A GL header may come first in a unity build, so no name here is one of its macros."""
    tokens: set[str] = set()

    def constant(token: re.Match[str]) -> str:
        tokens.add(token[0])
        return "k" + token[0]

    code = _in_code(code, lambda part: re.sub(r"\bGL_\w+", constant, part))
    return _template("gl.hpp.in").substitute(
        tokens="\n".join(f"constexpr int k{token} = {registry.value(token):#x};" for token in sorted(tokens)),
        members="\n".join(_member(registry, name) for name in sorted(members_in(code)))) + code


def write(_: Table, registry: Registry, folder: Path) -> None:
    """Reads what library.write wrote into the folder, and writes into ../bundle."""
    table = Table(is_for_bundle=True)
    generated = {name: "\n".join(lines) + "\n" for name, lines in table_files(table, registry).items()}
    entry_points = EntryPoints(table, registry, generated["table_data.cpp"], folder)
    generated["entry_data.cpp"] = "\n".join(entry_points.lines()) + "\n"
    joiner = _Joiner([SOURCES / "include", SOURCES / "src", folder / "include", folder / "internal"], generated)
    c_api = (SOURCES / "include/glstate/glstate.h").read_text()
    c_names = "\n".join(f"#define glstate_{name} GLSTATE_C_NAME(_{name})"
                        for name in dict.fromkeys(re.findall(r"\bglstate_(\w+)", c_api)))
    header = _template("glstate.hpp.in").substitute(joiner.join(["glstate/glstate.hpp"]), c_api=c_api, c_names=c_names)
    sources = [path.name for path in sources_of(table) if path.suffix == ".cpp"]
    parts = joiner.join([*sources, *generated, "token_data.cpp"])
    source = _template("glstate.cpp.in").substitute(parts, code=_without_gl_headers(registry, parts["code"]))
    bundle = folder.parent / "bundle"
    bundle.mkdir(exist_ok=True)
    (bundle / "glstate.hpp").write_text(header)
    (bundle / "glstate.cpp").write_text(source)
