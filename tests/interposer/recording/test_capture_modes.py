"""Each way to capture finds exactly what the program's own getters find, and what the other ways find."""

import json

import pytest

from interposer.harness.expected import flattened
from interposer.harness.oracle import changes_printed, disagreements
from interposer.harness.watcher import EARLIER_RUNS

COMPARED = ["region", "kind", "state", "target", "index", "object", "before", "after", "after_is_default",
            "count", "set_by", "used_by"]


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize("profile", ["core", "compat", "es"])
def test_findings_are_what_plain_getters_see(watcher, seasoned, profile, seed):
    # Otherwise llvmpipe compiles a shader for each mix of state that is drawn with.
    watcher.environment["GALLIUM_NOOP"] = "1"
    command = f"oracle frames {profile} {seed}"
    changes = changes_printed(watcher.alone(f"{command} reading").stdout)
    assert len(changes) > 1000 and min(change.frame for change in changes) >= EARLIER_RUNS
    for capture in ("auto", "touched", "full"):
        outcome = watcher.preloaded(command, capture=capture, log="off")
        # Random calls also draw with state of theirs that the host has changed since. That is no leak.
        leaks = [one for one in outcome.errors if one["kind"] != "stale"]
        assert {one["kind"] for one in leaks} == {"state", "object_state"}
        problems = sorted(disagreements(leaks, changes))
        assert not problems, "\n".join([f"with {capture} capture:", *problems])
        # A full capture would hide a hook's miss, but for the setter.
        assert [one["state"] for one in leaks if not one.get("set_by")] == []


def findings(watcher, command, empty_runs, capture):
    outcome = watcher.preloaded(f"{command} {empty_runs}", capture=capture)
    if empty_runs:
        # After the first runs, the call behind an error is learned only when it is raised again.
        for one in outcome.of_kind("gl_error"):
            one.pop("set_by", None)
    return {json.dumps([flattened(one).get(key) for key in COMPARED]) for one in outcome.findings}


@pytest.mark.parametrize("seed", range(1, 13))
@pytest.mark.parametrize("profile", ["core", "compat", "es"])
def test_touched_and_full_agree_on_random_calls(watcher, profile, seed):
    empty_runs = 0 if seed % 2 else 9
    command = f"scenarios random_calls {profile} {seed}"
    full = findings(watcher, command, empty_runs, "full")
    touched = findings(watcher, command, empty_runs, "touched")
    assert len(full) > 200
    differences = [f"only full: {one}" for one in sorted(full - touched)]
    differences += [f"only touched: {one}" for one in sorted(touched - full)]
    assert not differences, "\n".join(differences)


@pytest.mark.parametrize("profile", ["core", "compat", "es"])
def test_random_calls_raise_the_same_errors_when_watched(watcher, profile, capture):
    """The program prints each debug message, and each result of glGetError."""
    command = f"scenarios random_calls {profile} 99"
    alone = watcher.alone(command).stdout.splitlines()
    assert len(alone) > 100
    assert watcher.preloaded(command, capture=capture).stdout.splitlines() == alone


@pytest.mark.also_sanitized
def test_random_calls_are_watched_to_their_end(watcher):
    """One seed on the profile with the most calls, since a sanitized shim is slow to record findings."""
    outcome = watcher.preloaded("scenarios random_calls compat 2 9", capture="touched")
    assert len(outcome.findings) > 200 and outcome.runs["run 149"] == 10
    assert outcome.report["processes"][0]["complete"] and not outcome.report.get("truncated")
