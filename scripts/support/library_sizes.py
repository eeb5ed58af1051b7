"""How much a guard from the bundle adds to a stripped program."""

import subprocess
import tempfile
from pathlib import Path

COMPILE = ["c++", "-std=c++17", "-Os", "-ffunction-sections", "-fdata-sections"]
GUARDS = {"blend state": "glstate::Group::blend", "all state": "glstate::Selection::everything()"}
PROGRAM = """#include <EGL/egl.h>
#include "glstate.hpp"
int main() {{ {} return eglGetError(); }}
"""


def growths(build: Path) -> dict[str, int]:
    """In bytes, by what the guard covers."""
    bundle = build / "bundle"
    with tempfile.TemporaryDirectory() as folder:
        def size_with(body: str, *objects: str) -> int:
            Path(folder, "main.cpp").write_text(PROGRAM.format(body))
            subprocess.run([*COMPILE, f"-I{bundle}", "main.cpp", *objects, "-Wl,--gc-sections", "-s", "-lEGL"],
                           cwd=folder, check=True)
            return Path(folder, "a.out").stat().st_size

        subprocess.run([*COMPILE, "-c", bundle / "glstate.cpp"], cwd=folder, check=True)
        bare = size_with("")
        return {name: size_with(f"glstate::Context gl(eglGetProcAddress); glstate::Guard guard(gl, {selection});",
                                "glstate.o") - bare for name, selection in GUARDS.items()}


def print_sizes(build: Path) -> None:
    subprocess.run(["cmake", "--build", build, "--target", "bundle"], stdout=subprocess.DEVNULL, check=True)
    print("\n| A program with a guard of | Grows by |\n|---|--:|")
    for name, growth in growths(build).items():
        print(f"| {name} | {growth / 1000:.1f} KB |")
