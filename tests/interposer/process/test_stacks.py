"""Fibers, and stacks that are small or deep."""

import pytest

from interposer.harness.expected import assert_findings, enabled, source_line

SELECTED = ("--function", "sdk_*")


@pytest.mark.parametrize("options", [[], ["--capture", "full"], ["--isolate"]], ids=str)
def test_a_leak_on_a_fiber_of_8_kib_is_found_and_blamed(watcher, options):
    [leak] = watcher.run("awkward on_a_small_fiber", *options).errors
    assert leak["count"] == 20 and "glEnable(GL_BLEND)" in source_line(leak["set_by"]["stack"][0])


def test_no_stack_is_read_that_is_gone(watcher):
    assert_findings(watcher.preloaded("awkward fiber_stack_shrinks").errors, [enabled("GL_BLEND", count=2)])


@pytest.mark.parametrize("meanwhile, status", [("nobody", 0), ("host", 2), ("thread", 2)])
def test_a_fiber_that_yields_in_a_region_gives_no_false_error(watcher, meanwhile, status):
    outcome = watcher.run(f"awkward fiber_yields {meanwhile}", status=status)
    assert outcome.errors == [] and ("yielded" in outcome.stderr) == (status == 2)


@pytest.mark.parametrize("what, status", [("returns", 0), ("yields", 2)])
def test_selected_code_on_a_fiber(watcher, what, status):
    assert watcher.run(f"awkward selected_code_on_a_fiber {what}", *SELECTED, status=status).errors == []


def test_selected_code_is_found_far_up_the_stack(watcher):
    assert watcher.run("awkward deep_stack 1000", *SELECTED, status=0).runs == {"sdk_works_deep_down": 1}


def test_past_the_deepest_stack_there_is_no_verdict(watcher):
    outcome = watcher.run("awkward deep_stack 5000", *SELECTED, status=2)
    assert outcome.errors == [] and "4096 frames" in outcome.stderr
