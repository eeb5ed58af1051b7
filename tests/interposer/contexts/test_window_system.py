"""Contexts and surfaces that a region destroys, lends or leaves, and those of a second EGL."""

import pytest

from interposer.harness.expected import ANY, assert_findings, deleted, edit, enabled, switched

LETS_GO = {"function": "sdk_lets_go"}


@pytest.mark.parametrize("what", ["display", "surface", "context"])
def test_destroying_one_of_the_hosts_is_an_error(watcher, what):
    [found] = watcher.preloaded(f"awkward destroys {what}", status=None).of_kind("object_deleted")
    assert_findings([found], [deleted("egl_" + what, ANY)])


@pytest.mark.parametrize("case", ["destroys nothing", "destroy_is_rejected"])
def test_its_own_and_a_rejected_destroy_are_not(watcher, case):
    assert watcher.run(f"awkward {case}", status=0).findings == []


@pytest.mark.parametrize("what, call", [("api", "eglBindAPI"), ("interval", "eglSwapInterval"), ("nothing", None)])
def test_window_system_state_is_named_as_not_tracked(watcher, what, call):
    notes = watcher.preloaded(f"awkward sets_window_system_state {what}").notes
    assert [call in note and "not tracked" in note for note in notes] == ([True] if call else [])


def test_a_name_in_another_context_is_another_object(watcher):
    assert_findings(watcher.preloaded("awkward same_name_in_a_second_context").errors, [
        edit("vertex_array", 1, "GL_VERTEX_ATTRIB_ARRAY_ENABLED", False, True, index=3)])


@pytest.mark.also_sanitized
def test_what_a_worker_leaks_in_a_lent_context_is_found_and_blamed(watcher, capture):
    outcome = watcher.preloaded("awkward worker_leaks", capture=capture)
    assert_findings(outcome.errors, [
        enabled("GL_BLEND", set_by="glEnable"),
        edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3, set_by="glTexParameteri")])
    assert outcome.runs == {"sdk": 1}


def test_lender_and_worker_may_undo_each_others_changes(watcher, capture):
    assert watcher.run("awkward worker_puts_back", "--capture", capture, status=0).errors == []


def test_a_region_that_takes_the_hosts_context_is_watched(watcher):
    assert_findings(watcher.preloaded("awkward region_takes_the_hosts_context").errors, [enabled("GL_BLEND")])


@pytest.mark.parametrize("released", ["at_once", "never"])
def test_each_egl_has_a_current_context_of_its_own(watcher, build, released):
    angle = build / "angle"
    if not angle.exists():
        pytest.skip("ANGLE is not in the build folder: see scripts/fetch-angle")
    libraries = watcher.new_folder()
    for library in angle.glob("libXNVCtrl*"):
        (libraries / library.name).symlink_to(library)
    outcome = watcher.preloaded(["awkward", "second_egl", angle / "libEGL.so", released],
                                env={"LD_LIBRARY_PATH": str(libraries), "ANGLE_DEFAULT_PLATFORM": "swiftshader"})
    assert outcome.stdout == "current=1\n"
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="later")])


@pytest.mark.parametrize("then, is_error", [
    ("then_ends", False), ("then_destroys", False), ("then_draws", True), ("then_goes_on", True)])
def test_selected_code_may_let_go_of_a_context_that_the_host_is_done_with(watcher, then, is_error):
    errors = watcher.preloaded(f"awkward selected_code_lets_go {then}", **LETS_GO).errors
    assert_findings(errors, [{**switched("contexts"), "region": "sdk_lets_go"}] if is_error else [])


@pytest.mark.parametrize("then, current", [("then_ends", 0), ("then_destroys", 0), ("then_draws", 1)])
def test_restore_brings_a_context_back_only_for_a_host_that_needs_it(watcher, then, current):
    outcome = watcher.preloaded(f"awkward selected_code_lets_go {then}", restore=1, **LETS_GO)
    assert outcome.stdout == f"current={current}\n"


@pytest.mark.parametrize("option", ["restore", "isolate"])
@pytest.mark.parametrize("case, output", [
    ("region_hands_the_context_on", ""), ("region_forgets_the_context", "blend=0 current=1\n"),
    ("region_destroys_and_leaves_the_context", "own=1 error=0x3000\n")])
def test_a_repair_takes_no_context_that_is_gone_or_handed_on(watcher, option, case, output):
    assert watcher.preloaded(f"awkward {case}", **{option: 1}).stdout == output
