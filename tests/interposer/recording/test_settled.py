"""A leak that happens once, after 100,000 runs that were all alike, is what the program's own getters see."""

import pytest

from interposer.harness.expected import function_of
from interposer.harness.oracle import changes_printed, disagreements

WAYS = {"marked": [], "unmarked": ["--function=settled_pass"]}


@pytest.mark.parametrize("profile, seed, way", [
    ("core", 1, "marked"), ("compat", 2, "marked"), ("compat", 3, "unmarked"), ("es", 4, "unmarked")])
def test_it_is_found_once_and_blamed(watcher, profile, seed, way):
    watcher.environment["GALLIUM_NOOP"] = "1"
    command = f"oracle settled {profile} {seed}"
    truth = watcher.alone(f"{command} reading")
    changes = changes_printed(truth.stdout)
    slips = [line.split()[1:] for line in truth.stderr.splitlines() if line.startswith("frame ")]
    culprits = {int(frame): (setter, caller) for frame, setter, caller in slips}
    assert len(culprits) >= 9 and {change.frame for change in changes} == culprits.keys()

    outcome = watcher.run(f"{command} {way}", "--capture=touched", *WAYS[way])
    assert outcome.runs["settled_pass"] > 100_000
    leaks = [one for one in outcome.errors if one["kind"] != "gl_error"]
    assert not sorted(disagreements(leaks, changes))
    for leak in leaks:
        setter, caller = culprits[leak["first_frame"]]
        assert function_of(leak["set_by"]) == setter
        callers = [frame.get("function", "") for frame in leak["set_by"]["stack"]]
        assert any(caller in name for name in callers[:3]), (caller, callers)
        assert caller != "put_back" or not any("set_once_more" in name for name in callers)
