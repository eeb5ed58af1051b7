"""Checks that includes point one way: each layer of interposer/ may include only those before it."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["report", "platform", "support", "process", "calls", "contexts", "findings", "runs", "recording",
          "regions", "analyses", "dispatch", "entry"]
MOST_UNITS = 12
# What differs by CPU or C library.
SYSTEM_HEADERS = {"dlfcn.h", "elf.h", "link.h", "ucontext.h", "unwind.h"}
MAY_KNOW_THE_SYSTEM = {"platform", "entry"}

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^">]+)[">]')


def sources_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (".cpp", ".hpp", ".h", ".S"))


def forbidden_includes(root: Path, path: Path, allowed: list[str], knows_the_system: bool) -> Iterator[str]:
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not (include := INCLUDE.match(line)):
            continue
        header = include[1]
        layer = header.removeprefix("interposer/").partition("/")[0]
        if layer == ".." or (layer in [*LAYERS, "cli"] and layer not in allowed):
            yield f"{path.relative_to(root)}:{number}: includes {header}, which it must not know"
        if header in SYSTEM_HEADERS and not knows_the_system:
            yield f"{path.relative_to(root)}:{number}: {header} belongs behind platform/"


def faults(root: Path) -> Iterator[str]:
    units = defaultdict(set)
    for path in sources_in(root / "interposer"):
        layer = path.relative_to(root / "interposer").parts[0]
        units[path.parent.relative_to(root)].add(path.stem)
        if layer in LAYERS:
            yield from forbidden_includes(root, path, LAYERS[:LAYERS.index(layer) + 1], layer in MAY_KNOW_THE_SYSTEM)
        elif layer != "include":
            yield f"{path.relative_to(root)}: is in no layer"
    for path in sources_in(root / "cli"):
        yield from forbidden_includes(root, path, ["report", "cli"], True)
    for path in sources_in(root / "glstate"):
        yield from forbidden_includes(root, path, [], True)
    yield from (f"{folder}: holds {len(stems)} units; split it at {MOST_UNITS}"
                for folder, stems in units.items() if len(stems) > MOST_UNITS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the checkout")
    found = list(faults(parser.parse_args().root))
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
