"""Usage: python3 -m generator {library,entry_points,bundle,shim,reference} OUTPUT, with glstate/ on PYTHONPATH."""

import argparse
from pathlib import Path

from . import bundle, entry_points, library, reference, shim
from .layout import Table
from .registry import Registry


def main() -> None:
    writers = {"library": library.write, "entry_points": entry_points.write, "bundle": bundle.write,
               "shim": shim.write, "reference": reference.write}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=writers)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    writers[arguments.part](Table(), Registry(), arguments.output)


main()
