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
    if watcher.cpu == "aarch64":
        status = 2  # A fiber that has ended leaves its return addresses as one that has yielded does.
    assert watcher.run(f"awkward selected_code_on_a_fiber {what}", *SELECTED, status=status).errors == []


def test_selected_code_is_found_far_up_the_stack(watcher):
    assert watcher.run("awkward deep_stack 1000", *SELECTED, status=0).runs == {"sdk_works_deep_down": 1}


def test_past_the_deepest_stack_there_is_no_verdict(watcher):
    outcome = watcher.run("awkward deep_stack 5000", *SELECTED, status=2)
    assert outcome.errors == [] and "4096 frames" in outcome.stderr


def test_selected_code_is_found_among_the_many_stacks_of_a_tree(watcher):
    outcome = watcher.run("awkward selected_code_in_a_tree", *SELECTED)
    assert outcome.runs == {"sdk_calls_leaf": 10}
    assert_findings(outcome.errors, [enabled("GL_CULL_FACE", region="sdk_calls_leaf", count=10)])


@pytest.mark.parametrize("leaf", [0b000001, 0b101100])
def test_a_leak_in_a_tree_has_the_stack_of_its_leaf(watcher, leaf):
    [leak] = watcher.run(f"awkward leak_in_a_tree {leaf}").errors
    turns = [source_line(frame).split()[-1] for frame in leak["set_by"]["stack"][:9]]
    assert [turn for turn in turns if turn in ("left", "right")] == [
        "right" if leaf >> level & 1 else "left" for level in range(6)]
