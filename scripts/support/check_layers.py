"""Checks that each layer of interposer/ includes only those before it, and that only two know the system."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["report", "platform", "support", "process", "calls", "contexts", "findings", "runs", "parties",
          "recording", "regions", "analyses", "dispatch", "entry"]
MOST_UNITS = 12
# What differs by CPU or C library.
SYSTEM_HEADER = re.compile(r"""
    (dlfcn|elf|error|execinfo|features|link|malloc|ucontext|unwind|\w+intrin|arm_\w+)\.h
  | sys/(auxv|single_threaded|syscall)\.h | (asm|bits|gnu|linux)/.* | platform/(?!libraries/)\w+/.*""", re.VERBOSE)
# What ties code to glibc, to a CPU or to being preloaded, and needs none of those headers.
SYSTEM_WORD = re.compile(r"""
    \b(LD_[A-Z_]+ | dl(open|mopen|sym|vsym|close|error|addr)(?=\() | _dl_\w+ | __libc_\w+ | __GLIBC\w*
      | pthread_\w+_np | PTHREAD_\w+_NP | pthread_(cancel|setcancel\w+|testcancel) | on_exit | secure_getenv
      | program_invocation_\w*name | canonicalize_file_name | get_current_dir_name | strverscmp | qsort_r
      | __(x86_64|aarch64|i386|arm)__ | __builtin_ia32_\w+)\b
  | /proc/""", re.VERBOSE)
COMMENT_OR_STRING = re.compile(r'(//[^\n]*|/\*.*?\*/)|"(\\.|[^"\\\n])*"', re.DOTALL)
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
        if SYSTEM_HEADER.fullmatch(header) and not knows_the_system:
            yield f"{path.relative_to(root)}:{number}: {header} belongs behind platform/"


def system_words(root: Path, path: Path) -> Iterator[str]:
    code = COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], path.read_text())
    for number, line in enumerate(code.splitlines(), 1):
        if word := SYSTEM_WORD.search(line):
            yield f"{path.relative_to(root)}:{number}: {word[0]} belongs behind platform/"


def faults(root: Path) -> Iterator[str]:
    units = defaultdict(set)
    for path in sources_in(root / "interposer"):
        layer = path.relative_to(root / "interposer").parts[0]
        units[path.parent.relative_to(root)].add(path.stem)
        if layer in LAYERS:
            yield from forbidden_includes(root, path, LAYERS[:LAYERS.index(layer) + 1], layer in MAY_KNOW_THE_SYSTEM)
            if layer not in MAY_KNOW_THE_SYSTEM:
                yield from system_words(root, path)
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
