"""Compilers, emulators and binutils for these tests."""

import re
import subprocess
from pathlib import Path

from interposer.harness.emulated import CPU

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(__file__).resolve().parent / "programs"
SUPPORT = ROOT / "tests/programs/support"
OLDEST_GLIBC = (2, 17)
EMULATORS = {"i686": ["qemu-i386"], "aarch64": ["qemu-aarch64", "-cpu", CPU]}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def launcher(cpu, preload=""):
    """What goes before a program for that CPU."""
    if cpu == "x86_64":
        return ["env", f"LD_PRELOAD={preload}"]
    return [*EMULATORS[cpu], "-L", f"/usr/{cpu}-linux-gnu", "-E", f"LD_PRELOAD={preload}"]


def versioned_symbols(file, *options):
    """Each as its type, its name, the version's name and the version's numbers."""
    found = re.findall(r"(?m)(\w) (\w+)@+([A-Z]+)_([\d.]+)$", output_of("nm", "--dynamic", *options, file))
    return [(kind, name, family, tuple(map(int, number.split(".")))) for kind, name, family, number in found]
