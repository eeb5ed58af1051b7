"""Reading only what hooks saw touched finds all that reading everything finds."""

import json

import pytest

from shim.expected import flattened

COMPARED = ["region", "kind", "state", "target", "index", "object", "before", "after", "after_is_default",
            "count", "set_by", "used_by"]


def findings(watcher, command, empty_runs, capture):
    outcome = watcher.preloaded(f"{command} {empty_runs}", capture=capture)
    if empty_runs:
        # Outside audited runs, the call behind an error is learned only when it is raised again.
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
