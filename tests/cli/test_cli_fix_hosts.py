"""The output of `fix`, compiled into hosts: it mends what it can, and breaks nothing."""

import re
from pathlib import Path

import pytest
from cli_samples import PROGRAMS, ROOT, loaded, output_of


class Host:
    def __init__(self, cli, build, *arguments):
        self.cli, self.build = cli, build
        self.command = [build / "tests/interposer/report/fix_hosts", *arguments]
        self.variables = {}

    def watch(self, *options):
        """Returns the status and the pictures of all frames."""
        done = self.cli("run", *options, "--", *self.command, env=self.variables)
        assert done.returncode in (0, 1), done.stderr
        return done.returncode, set(done.stdout.splitlines())

    def fix(self):
        return self.cli("fix", "glstatewatch.json").stdout

    def paste(self, code):
        print(code)
        Path("fix.hpp").write_text(code)
        output_of("c++", "-std=c++20", "-Wall", "-Werror", "-shared", "-fPIC", "-I.", '-DFIX="fix.hpp"',
                  f"-I{ROOT}/interposer/include", f"-I{ROOT}/glstate/include", f"-I{self.build}/glstate/include",
                  PROGRAMS / "fix_plugin.cpp", self.build / "lib/libglstate.a", "-lEGL", "-o", "fix.so")
        self.variables = {"FIX_PLUGIN": "./fix.so"}


@pytest.fixture
def host(cli, build):
    return lambda *arguments: Host(cli, build, *arguments)


def leaks():
    return {finding["state"] for finding in loaded()["findings"] if finding["severity"] == "error"}


@pytest.mark.parametrize("case, is_broken", [
    ("mpv", True), ("imgui_gl2", True), ("imgui_gl3", False), ("ftgl", True), ("leaks_its_texture", True),
    ("leaks_only_bindings", True)])
def test_the_fix_gives_the_right_picture_and_a_clean_run(host, case, is_broken):
    program = host(case)
    status, pictures = program.watch()
    assert (status == 1, pictures != {"red green"}) == (is_broken, is_broken)
    program.paste(program.fix())
    assert program.watch("--capture", "full") == (0, {"red green"})


@pytest.mark.parametrize("case, picture, left", [
    ("given_program_texture_and_array", "red red", []),
    ("given_matrices", "red black", []),
    ("given_blending", "yellow red", []),
    ("given_scissor", "black red", []),
    ("result_is_a_program", "red red", ["GL_CURRENT_PROGRAM"]),
    ("result_is_a_texture", "red red", ["GL_TEXTURE_BINDING_2D"]),
    ("caches_its_program", "red red", ["GL_CURRENT_PROGRAM"]),
    ("caches_a_default", "red red", ["GL_DEPTH_TEST"]),
])
def test_a_program_that_worked_still_works(host, case, picture, left):
    program = host(case)
    assert program.watch() == (1, {picture})
    code = program.fix()
    program.paste(code)
    assert program.watch() == (1 if left else 0, {picture})
    assert leaks() == set(left) and all(f"// - {state}" in code for state in left)


def test_a_reset_that_may_not_be_wanted_is_only_offered(host):
    program = host("given_depth_test")
    assert program.watch() == (1, {"black black"})
    code = program.fix()
    program.paste(code)
    assert program.watch() == (0, {"black black"})
    program.paste(re.sub("(?m)^//   ", "", code))
    assert program.watch() == (0, {"red red"})


@pytest.mark.parametrize("case, library, region", [
    ("mpv", "libmpv.so*", "mpv_render_context_render"), ("ftgl", "libftgl.so*", "FTFont::Render")])
def test_a_fix_around_a_library_is_confirmed_as_the_output_says(host, case, library, region):
    program = host(case, "unmarked")
    assert program.watch("--library", library)[0] == 1
    introduction, *parts = program.fix().split("\n\n")
    part, = (each for each in parts if each.startswith(f'// Region "{region}"'))
    marker, = re.findall(r"GLSTATEWATCH_SCOPE\(.*?\);", introduction)
    assert "run without --library" in introduction
    program.paste(f"{marker}\n{part}\n")
    assert program.watch() == (0, {"red green"})
