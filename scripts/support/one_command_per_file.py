"""Copies a compilation database, so that clang-tidy reads a file once however often it is built."""

import argparse
import json
import re
from pathlib import Path

DATABASE = "compile_commands.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder that holds the database")
    parser.add_argument("destination", type=Path, help="the folder for the copy")
    arguments = parser.parse_args()
    commands = json.loads((arguments.source / DATABASE).read_text())
    first_of_each = {command["file"]: command for command in reversed(commands)}
    for command in first_of_each.values():
        # clang cannot read a header that g++ has precompiled.
        command["command"] = re.sub(r" -Winvalid-pch -include \S+", "", command["command"])
    arguments.destination.mkdir(parents=True, exist_ok=True)
    (arguments.destination / DATABASE).write_text(json.dumps(list(first_of_each.values())))


if __name__ == "__main__":
    main()
