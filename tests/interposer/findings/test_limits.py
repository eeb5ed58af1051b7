"""Within the stated limits nothing is lost. Past one the user is told, and the run cannot pass."""

import pytest

MAX_REGIONS = 50_000
MAX_NESTING = 256
MAX_FINDINGS = 100_000


def assert_truncated_at(outcome, limit):
    assert outcome.report["truncated"] is True
    [note] = [note for note in outcome.notes if str(limit) in note.replace(",", "")]
    assert outcome.stderr.count(note) == 1


@pytest.mark.parametrize("case, limit", [
    ("many_distinct_regions", MAX_REGIONS), ("deeply_nested_regions", MAX_NESTING)])
def test_a_leak_right_at_the_limit_is_found(watcher, case, limit):
    outcome = watcher.preloaded(f"scenarios {case} {limit} leaky", capture="touched")
    assert [one["state"] for one in outcome.errors] == ["GL_BLEND"]
    assert sum(outcome.runs.values()) == limit
    assert not outcome.report.get("truncated")


@pytest.mark.parametrize("case, limit", [
    ("many_distinct_regions", MAX_REGIONS), ("deeply_nested_regions", MAX_NESTING)])
def test_a_clean_run_past_the_limit_does_not_pass(watcher, case, limit):
    outcome = watcher.preloaded(f"scenarios {case} {limit + 10}", capture="touched")
    assert outcome.errors == []
    assert_truncated_at(outcome, limit)
    assert watcher.verdict(outcome) != 0


def test_findings_past_the_limit_are_dropped_and_said_to_be(watcher):
    regions = MAX_FINDINGS // 100 + 2
    outcome = watcher.preloaded(f"scenarios hundreds_of_findings {regions}", capture="touched")
    assert len(outcome.findings) == MAX_FINDINGS
    assert_truncated_at(outcome, MAX_FINDINGS)
