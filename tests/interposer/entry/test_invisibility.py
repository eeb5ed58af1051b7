"""A watched program observes what it would observe alone."""

import pytest

from interposer.harness.expected import assert_findings, edit, enabled, state

# With MESA_DEBUG, Mesa prints every GL error, also one that the watcher would read and drop.
LOUD_MESA = {"MESA_DEBUG": "1"}

OBSERVERS = [
    "observe_errors", "observe_error_per_context", "observe_debug_log", "observe_between_begin_and_end",
    "observe_list_being_compiled", "observe_without_context", "observe_pack_buffer",
    "observe_high_unit_and_selectors", "observe_object_names", "observe_errno", "observe_dlerror",
    "observe_exception_from_debug_callback", "observe_pop_of_a_current_value"]

# Name: profile, Mesa's settings, and words that prove that the context is the one meant.
CONTEXTS = {
    "GL 2.1": ("compat", {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "2.1 Mesa"),
    "GL 3.0": ("compat", {"MESA_GL_VERSION_OVERRIDE": "3.0"}, "3.0 Mesa"),
    "GL 3.3 core": ("core", {"MESA_GL_VERSION_OVERRIDE": "3.3"}, "3.3 (Core"),
    "GL 4.1 core": ("core", {"MESA_GL_VERSION_OVERRIDE": "4.1"}, "4.1 (Core"),
    "GL 4.5 core": ("core", {}, "4.5 (Core"),
    "GL 4.5 compatibility": ("compat", {}, "4.5 (Compatibility"),
    "ES 2.0": ("es", {"MESA_GLES_VERSION_OVERRIDE": "2.0"}, "ES 2.0"),
    "ES 3.0": ("es", {"MESA_GLES_VERSION_OVERRIDE": "3.0"}, "ES 3.0"),
    "ES 3.1": ("es", {"MESA_GLES_VERSION_OVERRIDE": "3.1"}, "ES 3.1"),
    "ES 3.2": ("es", {}, "ES 3.2"),
    "softpipe": ("compat", {"GALLIUM_DRIVER": "softpipe"}, "softpipe"),
    "softpipe ES": ("es", {"GALLIUM_DRIVER": "softpipe"}, "softpipe"),
    "zink": ("core", {"GALLIUM_DRIVER": "zink"}, "zink"),
    "no error": ("core", {"MESA_NO_ERROR": "1"}, "4.5 (Core"),
    "threaded": ("compat", {"mesa_glthread": "true"}, "4.5 (Compatibility"),
}


def mesa_errors(outcome):
    return [line for line in outcome.stderr.splitlines() if line.startswith("Mesa: User error")]


@pytest.mark.parametrize("case", OBSERVERS)
def test_output_is_the_same_when_watched(watcher, case, capture):
    alone = watcher.alone(f"scenarios {case}")
    watched = watcher.preloaded(f"scenarios {case}", capture=capture)
    assert watched.stdout == alone.stdout != ""
    assert list(watched.runs) == ["sdk"]


def test_mesa_shows_errors_that_were_read_and_dropped(watcher):
    assert len(mesa_errors(watcher.alone("scenarios clean_error_read_by_the_sdk", env=LOUD_MESA))) == 1


@pytest.mark.parametrize("options", [{"capture": "full"}, {"capture": "touched"}, {"isolate": 1}], ids=str)
@pytest.mark.parametrize("context", CONTEXTS)
def test_the_watcher_raises_no_gl_error(watcher, context, options):
    profile, settings, words = CONTEXTS[context]
    outcome = watcher.preloaded(
        f"scenarios observe_any_context {profile}", env={**LOUD_MESA, **settings}, **options)
    assert words in str(outcome.report["processes"][0]["contexts"])
    assert mesa_errors(outcome) == []
    assert outcome.stdout.splitlines() == ["frame: errors 0 0, unit 0x84c0, texture 1"] * 3
    if "capture" in options:
        assert_findings(outcome.errors, [
            enabled("GL_BLEND", count=3), state("GL_TEXTURE_BINDING_2D", 1, 0, index=0, count=3),
            edit("texture", 1, "GL_TEXTURE_MAG_FILTER", "GL_LINEAR", "GL_NEAREST", count=3)])


@pytest.mark.parametrize("case, kinds", [
    ("observe_between_begin_and_end", []), ("observe_list_being_compiled", []),
    ("observe_without_context", ["no_context"])])
def test_an_unreadable_run_is_skipped_and_never_passes(watcher, case, kinds):
    outcome = watcher.preloaded(f"scenarios {case}")
    [region] = outcome.report["regions"]
    assert (region["runs"], region["skipped"], [one["kind"] for one in outcome.findings]) == (0, 3, kinds)
    [note] = outcome.notes
    assert outcome.stderr.count(note) == 1
    assert watcher.verdict(outcome) == (1 if kinds else 2)


def test_a_lost_context_is_no_leak_and_reaches_the_program(watcher, capture):
    outcome = watcher.preloaded("on_fake_driver context_lost_inside_a_region", capture=capture)
    assert outcome.errors == []
    assert outcome.runs["sdk"] >= 1


def test_errno_survives_a_report_that_cannot_be_written(watcher):
    outcome = watcher.preloaded("scenarios observe_errno", report="no/such/folder/report.json")
    assert outcome.stdout == watcher.alone("scenarios observe_errno").stdout


@pytest.mark.parametrize("status", [0, 3])
def test_exit_status_and_stdout_are_untouched(watcher, status):
    outcome = watcher.preloaded(f"scenarios end_after_one_region {status}", status=None)
    assert (outcome.status, outcome.stdout) == (status, "")
    assert_findings(outcome.errors, [enabled("GL_BLEND")])
