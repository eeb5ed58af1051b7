"""The stubs and the stack code of each CPU by themselves. AArch64 runs under qemu, with branch protection."""

import re
import resource
import signal
import subprocess

from interposer.harness.emulated import CPU
from platforms.tools import PROGRAMS, ROOT, SUPPORT, launcher, output_of

ONLY_PROTECTED = ["jump_past_the_landing_pad", "return_addresses_are_signed"]
CASES = [case for case in re.findall(r"(?m)^CASE\((\w+)\)", (PROGRAMS / "stubs.cpp").read_text())
         if case not in ONLY_PROTECTED]


def built(cpu, folder, *flags):
    """All is in a library without Debian's start files, whose lack of a note would switch protection off."""
    platform = ROOT / "interposer/platform"
    sources = [platform / f"{name}.cpp" for name in ["arming", "loader", "own_stack", "unwinding", f"{cpu}/call_sites"]]
    sources += [PROGRAMS / "stubs.cpp", SUPPORT / "cases.cpp"]
    (folder / "all.cpp").write_text("".join(f'#include "{source}"\n' for source in sources))
    (folder / "exports").write_text("{ global: main; stub_*; exported_caller; calls_then_jumps; local: *; };")
    compiler = f"{cpu}-linux-gnu-g++"
    output_of(compiler, "-std=c++20", "-O1", "-foptimize-sibling-calls", "-fPIC", "-ffunction-sections", *flags,
              f"-I{platform.parent}", f"-I{PROGRAMS}", f"-I{SUPPORT}", "all.cpp", platform / cpu / "stubs.S",
              "-shared", "-nostartfiles", "-o", "libstubs.so",
              "-Wl,--gc-sections,--version-script=exports,--section-start=.far=0x20000000", cwd=folder)
    output_of(compiler, folder / "libstubs.so", "-o", folder / "stubs")
    return [*launcher(cpu), folder / "stubs"]


def test_x86_64(tmp_path):
    program = built("x86_64", tmp_path)
    for case in CASES:
        output_of(*program, case)


def test_aarch64(tmp_path):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    program = built("aarch64", tmp_path, "-mbranch-protection=standard", "-mno-outline-atomics")
    assert "AArch64 feature: BTI, PAC" in output_of("readelf", "--notes", tmp_path / "libstubs.so")
    for case in CASES:
        output_of(*["cortex-a53" if word == CPU else word for word in program], case)
        # The veneers of binutils 2.40 jump to PLT entries that have no landing pad.
        if case != "far_callees":
            output_of(*program, case)
    output_of(*program, "return_addresses_are_signed")
    output_of(*program, "jump_past_the_landing_pad", "0")
    stray = subprocess.run([*program, "jump_past_the_landing_pad", "4"], capture_output=True, cwd=tmp_path)
    assert stray.returncode == -signal.SIGILL
