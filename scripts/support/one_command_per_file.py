"""Copies a compilation database, so that clang-tidy reads a file once however often it is built.

Takes the sources on standard input and prints what clang-tidy must read to see them all: a source that is compiled
in a batch is replaced by that batch. Each name is followed by a null.
"""

import argparse
import json
import re
import sys
from pathlib import Path

DATABASE = "compile_commands.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that holds the database")
    parser.add_argument("destination", type=Path, help="the folder for the copy")
    arguments = parser.parse_args()
    commands = json.loads((arguments.source / DATABASE).read_text())
    first_of_each = {command["file"]: command for command in reversed(commands)}
    arguments.destination.mkdir(parents=True, exist_ok=True)
    (arguments.destination / DATABASE).write_text(json.dumps(list(first_of_each.values())))

    batches = [Path(name) for name in first_of_each if Path(name).parent.name == "Unity"]
    batched = {Path(name).resolve() for batch in batches for name in re.findall(r'#include "(.*)"', batch.read_text())}
    sources = [Path(name) for name in sys.stdin.read().split("\0") if name]
    for file in batches + [source for source in sources if source.resolve() not in batched]:
        print(file, end="\0")


if __name__ == "__main__":
    main()
