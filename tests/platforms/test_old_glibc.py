"""What scripts/package has built needs nothing newer than glibc 2.17, and works on that glibc."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from interposer.harness.expected import assert_findings, enabled, source_line
from platforms.tools import OLDEST_GLIBC, PROGRAMS, ROOT, SUPPORT, output_of

pytestmark = pytest.mark.skipif("TEST_PACKAGES" not in os.environ, reason="scripts/package runs these")

PARTS_OF_GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "ld-linux-x86-64.so.2"}


def package(pattern):
    [file] = Path(os.environ["TEST_PACKAGES"]).glob(pattern)
    return file


def unpacked(pattern, folder):
    if pattern == "*.deb":
        output_of("dpkg-deb", "--extract", package(pattern), folder)
        return folder / "usr"
    output_of("tar", "-xf", package(pattern), "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture(scope="module")
def toolchain():
    return Path(os.environ["TEST_OLD_TOOLCHAIN"])


@pytest.fixture(scope="module")
def programs(toolchain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name in ["EGL", "GL", "GLES2", "KHR"]:
        (folder / name).symlink_to(Path("/usr/include", name))
    compiler = [toolchain / "bin/x86_64-conda-linux-gnu-g++", "-std=c++20", "-g", "-static-libstdc++", "-static-libgcc",
                "-I.", f"-I{SUPPORT}", f"-I{ROOT}/interposer/include"]
    output_of(*compiler, "-shared", "-fPIC", "-Wl,-Bsymbolic", ROOT / "tests/programs/fake_driver/driver.cpp",
              "-o", "libdriver.so", cwd=folder)
    output_of(*compiler, PROGRAMS / "old_host.cpp", ROOT / "tests/programs/scenarios/threads.cpp",
              SUPPORT / "cases.cpp", SUPPORT / "headless.cpp", "-L.", "-ldriver", "-ldl", "-pthread",
              "-Wl,-rpath,$ORIGIN", "-o", "host", cwd=folder)
    return folder


@pytest.fixture(params=["old glibc", "this glibc"])
def watch(request, toolchain, programs, tmp_path):
    """For the old glibc, the command line and the host are given its loader in place of the system's."""
    cli = unpacked("*.tar.gz", tmp_path) / "bin/glstatewatch"
    host = shutil.copytree(programs, tmp_path / "programs", symlinks=True) / "host"
    variables = {}
    if request.param == "old glibc":
        libraries = toolchain / "x86_64-conda-linux-gnu/sysroot/lib64"
        variables["LD_LIBRARY_PATH"] = libraries
        for program in [cli, host]:
            output_of("patchelf", "--set-interpreter", libraries / "ld-2.17.so", program)
        assert output_of(host, "libc_version", env=variables) == "2.17\n"
        loaded = re.findall(r"=> (\S+)", output_of(cli, env={**variables, "LD_TRACE_LOADED_OBJECTS": "1"}))
        assert {Path(file).resolve().parent for file in loaded} == {libraries, tmp_path / "lib/glstatewatch"}

    def run(case, *options):
        done = subprocess.run([cli, "run", *options, "--", host, case], cwd=tmp_path, env=variables,
                              capture_output=True, text=True, timeout=60)
        assert done.returncode == 1 and "no verdict" not in done.stderr, done.stderr
        findings = json.loads((tmp_path / "glstatewatch.json").read_text())["findings"]
        return [finding for finding in findings if finding["severity"] == "error"]
    return run


@pytest.mark.parametrize("pattern", ["*.tar.gz", "*.deb"])
def test_nothing_newer_is_needed(pattern, tmp_path):
    prefix = unpacked(pattern, tmp_path)
    carried = list((prefix / "lib/glstatewatch").iterdir())
    shim = prefix / "lib/libglstatewatch.so"
    for file in [prefix / "bin/glstatewatch", shim, *carried]:
        listing = output_of("readelf", "--wide", "--dynamic", "--version-info", file)
        provided = PARTS_OF_GLIBC | (set() if file == shim else {library.name for library in carried})
        assert set(re.findall(r"\(NEEDED\).*\[(.*)\]", listing)) <= provided, file
        versions = re.findall(r"Name: GLIBC_(\S+)", listing)
        assert max(tuple(map(int, version.split("."))) for version in versions) <= OLDEST_GLIBC, file
        for run_path in re.findall(r"\(R\w*PATH\).*\[(.*)\]", listing):
            assert all(folder.startswith("$ORIGIN") for folder in run_path.split(":")), file


def test_the_deb_depends_on_glibc_alone():
    assert output_of("dpkg-deb", "--field", package("*.deb"), "Depends") == "libc6 (>= 2.17)\n"


def test_a_leak_has_its_source_line(watch):
    [leak] = watch("leak_through_dlsym")
    assert leak["state"] == "GL_BLEND" and "enable(GL_BLEND);" in source_line(leak["set_by"]["stack"][0])


def test_threads(watch):
    assert_findings(watch("eight_threads"), [enabled("GL_BLEND", region="shared", count=1600)]
                    + [enabled("GL_BLEND", region=f"thread {index}", count=200) for index in range(8)])


@pytest.mark.parametrize("case", ["process_ends_after_sdk", "thread_ends_after_sdk"])
def test_a_run_that_is_open_at_the_end_is_judged(watch, case):
    assert_findings(watch(case, "--function", "sdk_leak"), [enabled("GL_BLEND", region="sdk_leak")])
