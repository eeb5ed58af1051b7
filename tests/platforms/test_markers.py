"""glstatewatch.h reaches a preloaded library on each CPU, however the program is compiled."""

import pytest

from platforms.tools import PROGRAMS, ROOT, launcher, output_of

STRICT = ["-O2", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror", f"-I{ROOT}/interposer/include"]
LANGUAGES = [["-std=c99"], ["-x", "c++", "-std=c++11", "-fno-exceptions"]]
FIXED = ["-fno-pie", "-no-pie"]


def outputs(folder, cpu, flags):
    """Alone and with the preload."""
    compiler = f"{cpu}-linux-gnu-gcc"
    output_of(compiler, "-shared", "-fPIC", PROGRAMS / "marker_printer.c", "-o", folder / "printer.so")
    output_of(compiler, *STRICT, *flags, PROGRAMS / "markers.c", "-o", folder / "marked")
    return [output_of(*launcher(cpu, preload), folder / "marked") for preload in ["", folder / "printer.so"]]


@pytest.mark.parametrize("language", LANGUAGES, ids=["C", "C++"])
@pytest.mark.parametrize("cpu, flags", [
    *((cpu, flags) for cpu in ["x86_64", "i686", "aarch64"] for flags in [["-fPIE", "-pie"], FIXED]),
    ("i686", [*FIXED, "-masm=intel"]),
    # The way of the CPUs that the header does not know.
    ("i686", [*FIXED, "-U__i386__"])], ids=str)
def test_markers_reach_the_preload(tmp_path, cpu, flags, language):
    assert outputs(tmp_path, cpu, [*language, *flags]) == [
        "enabled 1, names 4\n", "scope(pair() ) scope(pair() ) enabled 1, names 4\n"]


@pytest.mark.parametrize("flag", ["-U__linux__", "-DGLSTATEWATCH_DISABLE"])
def test_elsewhere_they_do_nothing_and_say_so(tmp_path, flag):
    assert outputs(tmp_path, "x86_64", [flag]) == ["enabled 0, names 0\n"] * 2
