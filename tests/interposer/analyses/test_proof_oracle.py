"""Random leaks from the state table: each proof must agree with runs that really lack the leak."""

import os
from collections import Counter

import pytest

SEEDS = int(os.environ.get("TEST_PROOF_SEEDS", 42))


def pictures(outcome):
    return [line.split() for line in outcome.stdout.splitlines() if line.startswith("pixels")]


def difference(one, other):
    return sum(a != b for a, b in zip(one, other))


@pytest.mark.parametrize("profile", ["core", "compat", "es"])
def test_proofs_agree_with_the_real_pictures(watcher, profile):
    command = f"proof_oracle random_leaks {profile} 0 {SEEDS}"
    neither, first, second, both = (pictures(watcher.alone(f"{command} {leaks}")) for leaks in range(4))
    outcome = watcher.preloaded(f"{command} 3", prove=1)
    assert pictures(outcome) == both and len(both) == SEEDS

    seen = Counter()
    for seed in range(SEEDS):
        for name, alone, other in (("a", first, second), ("b", second, first)):
            real = difference(both[seed], other[seed]) or difference(alone[seed], neither[seed])
            findings = [one for one in outcome.errors if one["region"] == f"{seed}{name}"]
            proved = [one["proof"].get("pixels") for one in findings if "proof" in one]
            story = seed, name, real, [(one["state"], one.get("proof", {}).get("reason")) for one in findings], proved
            if real:
                assert any(pixels != 0 for pixels in proved), story
            if len(proved) == 1 and proved[0] is not None:
                assert proved[0] == real, story
                seen["visible" if real else "harmless"] += 1
    assert min(seen["visible"], seen["harmless"]) >= SEEDS // 10, seen
