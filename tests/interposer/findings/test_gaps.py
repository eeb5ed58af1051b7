"""What could not be watched, judged or written never passes, and no ending hangs the program."""

import pytest

from interposer.harness.expected import assert_findings, enabled

SELECTED = ("--function", "sdk_*")


@pytest.mark.parametrize("end, leaky, clean", [
    ("_exit", 1, 0), ("quick_exit", 1, 0), ("other_thread", 1, 0), ("other_thread_in_region", 1, 2)])
def test_a_pending_run_is_judged_or_there_is_no_verdict(watcher, end, leaky, clean):
    watcher.run(f"awkward ends_with_a_run_pending {end} leaky", *SELECTED, status=leaky)
    outcome = watcher.run(f"awkward ends_with_a_run_pending {end} clean", *SELECTED, status=clean)
    assert ("was not judged" in outcome.stderr) == (clean == 2)


def test_a_gap_fails_a_bare_preload_that_asks_for_an_exit_code(watcher):
    watcher.preloaded("awkward ends_with_a_run_pending other_thread_in_region clean", status=42, exitcode=42)


@pytest.mark.parametrize("end, verdict", [("0", 0), ("_exit", 0), ("3", 2), ("abort", 2), ("kill", 2)])
def test_the_report_of_a_bare_preload_says_how_the_program_ended(watcher, end, verdict):
    assert watcher.verdict(watcher.preloaded(f"scenarios end_after_one_region {end} clean", status=None)) == verdict


@pytest.mark.parametrize("microseconds", range(1000, 30000, 2300))
def test_exit_in_a_signal_handler_leaves_a_report_that_fails(watcher, microseconds):
    outcome = watcher.preloaded(f"awkward exits_in_a_signal_handler {microseconds}")
    assert {one["kind"] for one in outcome.errors} == {"state"}


def test_a_jump_out_of_the_debug_callback_does_not_end_the_watch(watcher):
    assert_findings(watcher.preloaded("awkward jumps_out_of_a_call").errors, [enabled("GL_BLEND", set_by="glEnable")])


def test_a_report_that_can_no_longer_be_written_does_not_pass(watcher):
    assert "Too many open files" in watcher.run("awkward runs_out_of_descriptors", status=2).stderr
    watcher.preloaded("awkward runs_out_of_descriptors", status=42, exitcode=42)


@pytest.mark.parametrize("calls, status", [("colour", 2), ("vertex", 0)])
def test_a_skipped_run_is_a_gap_if_it_may_have_changed_state(watcher, calls, status):
    watcher.run(f"awkward region_inside_a_primitive {calls}", status=status)


def test_a_lost_context_is_a_gap(watcher):
    assert "could not be read" in watcher.run("on_fake_driver context_lost_inside_a_region", status=2).stderr


def test_leaks_that_are_too_many_to_follow_count_as_used(watcher):
    found = {one["state"]: one for one in watcher.run("awkward leaks_into_many_textures", "--fail-on", "used").errors}
    assert found["GL_BLEND"]["used_by"] and found["GL_TEXTURE_MAX_LEVEL"]["live"]


def test_state_without_a_row_is_named(watcher):
    [note] = watcher.preloaded("awkward sets_state_without_a_row").notes
    assert "GL_MAP1_VERTEX_3 with glEnable" in note


def test_advice_for_selected_code_that_made_no_region_does_not_go_round_in_circles(watcher):
    outcome = watcher.run("shared_host_O0 leak", "--function", "main", status=2)
    assert "--function main" not in outcome.stderr and "--library" not in outcome.stderr
    assert all(caller["selected"] for caller in outcome.report["callers"])
