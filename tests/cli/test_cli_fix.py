"""The code that `fix` prints."""

import re
from pathlib import Path

import pytest
from cli_samples import PROGRAMS, ROOT, SAMPLE, leak, loaded, output_of, report_of, saved


def code_of(text):
    return " ".join(" ".join(line for line in text.splitlines() if not line.startswith("//")).split())


def test_pasting_the_output_and_its_offers_makes_a_leaky_program_clean(cli, build):
    def compile_game(*flags):
        output_of("c++", "-std=c++20", "-Wall", "-Werror", *flags, f"-I{ROOT}/interposer/include",
                  f"-I{ROOT}/glstate/include", f"-I{build}/glstate/include", PROGRAMS / "game.cpp",
                  build / "lib/libglstate.a", "-lEGL", "-lOpenGL", "-o", "game")

    compile_game()
    assert cli("run", "--", "./game").returncode == 1
    assert {each["kind"] for each in loaded()["findings"]} == {"state", "object_state", "inherited", "latent"}
    Path("fix.hpp").write_text(re.sub("(?m)^//   ", "", cli("fix", "glstatewatch.json").stdout))

    compile_game("-I.", '-DFIX="fix.hpp"')
    done = cli("run", "--fail-on", "warning", "--capture", "full", "--", "./game")
    assert done.returncode == 0, Path("fix.hpp").read_text() + done.stderr


def test_the_guard_is_the_smallest(cli):
    by_libmpv = {"call": "glDrawArrays()", "stack": [{"module": "libmpv.so.2"}]}
    findings = [leak(state="GL_BLEND_SRC_RGB"), leak(state="GL_BLEND_DST_RGB"),
                leak(state="GL_DITHER", suppressed=True),
                leak(state="GL_DEPTH_TEST", kind="inherited", used_by=by_libmpv),
                *(leak(state="GL_TEXTURE_BINDING_2D", index=unit) for unit in (2, 3, 5))]
    guard, reset, _ = code_of(cli("fix", saved("report.json", report_of(*findings))).stdout).split(";")
    assert set(guard.removeprefix("glstate::Guard guard(gl, ").removesuffix(")").split(" | ")) == {
        "glstate::Id::blend_src_rgb", "glstate::Id::depth_test",
        "glstate::Selection(glstate::Id::texture_binding_2d).units(2, 4)"}
    assert reset == " glstate::reset_to_defaults(gl, glstate::Id::depth_test)"


@pytest.mark.parametrize("reader, guarded", [("libsdk.so", False), ("libother.so", True)])
def test_a_leak_that_its_own_sdk_draws_with_is_not_guarded(cli, reader, guarded):
    def call_from(module):
        return {"call": "glDrawArrays()", "stack": [{"module": module}]}

    report = report_of(leak(region="start", set_by=call_from("libsdk.so"), used_by=call_from(reader)),
                       leak(region="draw", kind="inherited", before=True, used_by=call_from(reader)))
    assert ("glstate::Id::blend" in code_of(cli("fix", saved("report.json", report)).stdout)) == guarded


def test_what_no_guard_can_mend_is_said_in_words(cli):
    text = cli("fix", SAMPLE).stdout
    unmendable = [line for line in text.splitlines() if line.startswith("// No guard can mend this")]
    for words in ["buffer 7 is deleted", "vertex array objects keep growing", "GL_INVALID_ENUM", "context"]:
        assert any(words in line for line in unmendable)
    assert text.count("glstate::Guard") == 2 and "menu" not in text


def test_a_clean_report_needs_no_code(cli):
    assert cli("fix", saved("report.json", report_of())).stdout == "// Nothing to fix.\n"
