"""Fixtures for all the pytest suites."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("interposer.harness")


@pytest.fixture(scope="session")
def build():
    """The CMake build folder under test."""
    return Path(os.environ.get("TEST_BUILD_DIR", "build")).resolve()


def holds_a_set(value):
    if isinstance(value, dict):
        return any(map(holds_a_set, value.values()))
    if isinstance(value, (list, tuple)):
        return any(map(holds_a_set, value))
    return isinstance(value, (set, frozenset))


def pytest_collection_modifyitems(items):
    """Parallel workers must collect the same tests, and a set's order differs from one process to the next."""
    for item in items:
        for mark in item.iter_markers("parametrize"):
            values = mark.args[1]
            if isinstance(values, (set, frozenset)) or (callable(mark.kwargs.get("ids")) and holds_a_set(values)):
                raise pytest.UsageError(f"{item.originalname} takes its order or its ids from a set; use a list")
