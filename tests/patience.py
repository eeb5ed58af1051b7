"""For tests of a time limit, which a slow machine could use up before the program has got anywhere."""

import pytest


def said_ready(result):
    return "ready" in result.stdout.split()


def once_ready(run_with_limit, was_ready=said_ready):
    """Calls with ever more seconds until the program got ready in time, and returns that result to be judged."""
    for seconds in ("0.5", "2", "8", "32"):
        result = run_with_limit(seconds)
        if was_ready(result):
            return result
    pytest.fail(f"the program never got ready:\n{result.stderr}")
