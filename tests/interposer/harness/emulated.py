"""Runs a build for AArch64 under qemu, on a CPU that has branch protection and signs return addresses."""

import shutil
from pathlib import Path

import pytest

from interposer.harness.watcher import Watcher

EM_AARCH64 = 183
# The architected signing algorithm is several times slower to emulate.
CPU = "max,pauth-impdef=on"


def is_for_aarch64(program):
    with open(shutil.which(program), "rb") as file:
        header = file.read(20)
    return header.startswith(b"\x7fELF") and int.from_bytes(header[18:], "little") == EM_AARCH64


class EmulatedWatcher(Watcher):
    cpu = "aarch64"

    def __init__(self, build, scratch, environment, sysroot):
        super().__init__(build, scratch, environment)
        self.sysroot = Path(sysroot).resolve()
        self.emulator = ["qemu-aarch64", "-cpu", CPU, "-L", self.sysroot]

    def words(self, command):
        program, *arguments = super().words(command)
        packaged = self.sysroot / f"usr/bin/{program}.aarch64-linux-gnu"
        return [packaged if packaged.is_file() else program, *arguments]

    def emulated(self, command, *options):
        words = self.words(command)
        if not is_for_aarch64(words[0]):
            pytest.skip(f"this system's {words[0]} cannot load a shim for AArch64")
        return [*self.emulator, *options, *words]

    def start(self, command, folder, env):
        variables = dict(env)
        if preload := variables.pop("LD_PRELOAD", None):
            command = self.emulated(command, "-E", f"LD_PRELOAD={preload}")
        elif is_for_aarch64(self.words(command)[0]):
            command = self.emulated(command)
        return super().start(command, folder, variables)

    def run(self, command, *options, **settings):
        """The second emulator says that it cannot preload the shim itself, and passes the variable on."""
        return super().run(self.emulated(command), *options, **settings)
