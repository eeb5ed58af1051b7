"""From addresses to functions and lines."""

import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest
from cli_samples import PROGRAMS, leak, output_of, report_of

SOURCE = PROGRAMS / "call_sites.cpp"


def place(function, comment, **more):
    number = next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if comment in line)
    return {"function": function, "file": str(SOURCE), "line": number, **more}


EXPECTED = [[place("ui::draw", "in the plain function")],
            [place("ui::bind_font", "in the inlined function", inlined=True),
             place("ui::draw", "the inlined call")]]


def compile_sites(*flags):
    # By a relative path, which the debug information then holds.
    output_of("c++", "-g", "-fPIE", "-pie", "-fno-inline-functions", "-Wl,--build-id", *flags, SOURCE.name,
              "-o", Path("sites").resolve(), cwd=PROGRAMS)


def recorded(**more):
    build_id = re.findall(r"Build ID: (\w+)", output_of("readelf", "-n", "sites"))
    frame = {"module": "sites", "path": str(Path("sites").resolve()), "build_id": "".join(build_id), **more}
    calls = [{"call": "record()", "stack": [{**frame, "offset": int(offset)}]}
             for offset in output_of("./sites").split()]
    return report_of(*(leak(index=index, set_by=call) for index, call in enumerate(calls)))


def places(text):
    return [[{key: frame[key] for key in ("function", "file", "line", "inlined") if key in frame}
             for frame in finding["set_by"]["stack"]] for finding in json.loads(text)["findings"]]


@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-O2", "-gdwarf-4", "-gz"]], ids=" ".join)
def test_functions_lines_and_inlined_frames(show, flags):
    compile_sites(*flags)
    assert places(show(recorded(), "--format", "json")) == EXPECTED


@pytest.mark.parametrize("flags", [["-fuse-ld=bfd"], ["-fuse-ld=gold", "-gdwarf-4"], ["-gdwarf64"],
                                   ["-gz=zlib-gnu"]], ids=" ".join)
def test_the_lines_of_discarded_code_are_not_used(show, flags):
    compile_sites("-O2", "-ffunction-sections", "-Wl,--gc-sections", "-include", "discarded.inc", *flags)
    assert places(show(recorded(), "--format", "json")) == EXPECTED


@pytest.mark.parametrize("source, mapped", [("../src/sites.cpp", "=."), ("{}/src/sites.cpp", "=."),
                                            ("../src/sites.cpp", "/="), ("{}/src/sites.cpp", "/=")])
def test_a_prefix_map_gives_paths_from_the_root(show, tmp_path, source, mapped):
    for folder in [".git", "src", "build"]:
        Path(folder).mkdir()
    shutil.copy(SOURCE, "src/sites.cpp")
    output_of("c++", "-g", "-fPIE", "-pie", "-Wl,--build-id", f"-ffile-prefix-map={tmp_path}{mapped}",
              source.format(tmp_path), "-o", "../sites", cwd="build")
    assert {frame["file"] for stack in places(show(recorded(), "--format", "json")) for frame in stack} == {
        "src/sites.cpp"}


@pytest.mark.parametrize("separate", [False, True])
def test_zstd_gives_the_lines_or_a_note(show, separate):
    compile_sites("-O2", "-Wl,--compress-debug-sections=zstd")
    if separate:
        output_of("objcopy", "--only-keep-debug", "--compress-debug-sections=zstd", "sites", "sites.debug")
        output_of("objcopy", "--strip-all", "--add-gnu-debuglink", "sites.debug", "sites")
    text = show(recorded(), "--format", "json")
    notes = json.loads(text)["notes"]
    assert places(text) == EXPECTED or ["sites has no source lines" in n and "zstd" in n for n in notes] == [True]


def test_without_the_address_table_that_clang_leaves_out(show):
    compile_sites("-O2")
    output_of("objcopy", "--remove-section", ".debug_aranges", "sites")
    assert places(show(recorded(), "--format", "json")) == EXPECTED


def test_a_separate_debug_file(show):
    compile_sites("-O2")
    output_of("objcopy", "--only-keep-debug", "sites", "sites.debug")
    output_of("objcopy", "--strip-all", "--add-gnu-debuglink", "sites.debug", "sites")
    assert places(show(recorded(), "--format", "json")) == EXPECTED


def test_a_stripped_file_gives_its_exported_function_and_offset(show):
    compile_sites("-O2", "-s", "-rdynamic")
    assert re.search(r" ui::draw  sites\+0x[0-9a-f]+\n", show(recorded()))


def test_a_stripped_file_with_no_symbol_there_gives_module_and_offset(show):
    compile_sites("-O2", "-s")
    text = show({**recorded(symbol="_start", symbol_offset=64), "version": 1})
    assert "   sites+0x" in text and "_start" not in text


def test_a_rebuilt_file_gives_no_line(show):
    compile_sites("-O2")
    report = recorded()
    compile_sites("-O0")
    assert places(show(report, "--format", "json")) == [[{}], [{}]]
    assert "has been rebuilt" in show(report)


def test_without_a_build_id_the_file_must_be_older_than_the_report(show):
    compile_sites("-O2", "-Wl,--build-id=none")
    assert places(show(recorded(), "--format", "json")) == EXPECTED
    os.utime("sites", (time.time() + 60,) * 2)
    assert places(show(recorded(), "--format", "json")) == [[{}], [{}]]


def test_a_symbolised_report_reads_the_same_without_the_binary(show):
    compile_sites("-O2")
    stored = json.loads(show(recorded(), "--format", "json"))
    with_binary = show(stored)
    os.remove("sites")
    assert show(stored) == with_binary
    assert "| record();  // in the inlined function" in with_binary


def test_debuginfod_is_used_only_when_asked(show, tmp_path):
    compile_sites("-O2")
    report = recorded()
    served = tmp_path / "server/buildid" / report["findings"][0]["set_by"]["stack"][0]["build_id"]
    served.mkdir(parents=True)
    shutil.copy("sites", served / "debuginfo")
    output_of("strip", "sites")
    server = {"DEBUGINFOD_URLS": (tmp_path / "server").as_uri(),
              "DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache")}
    assert places(show(report, "--format", "json", env=server)) == [[{}], [{}]]
    assert places(show(report, "--format", "json", "--debuginfod", env=server)) == EXPECTED


def test_a_pipe_named_as_module_or_source_is_not_opened(show):
    os.mkfifo("pipe")
    stack = [{"file": "pipe", "line": 1}, {"module": "pipe", "path": "pipe", "offset": 16}]
    assert "pipe+0x10" in show(report_of(leak(set_by={"call": "record()", "stack": stack})), "--verbose")
