"""Fixtures for all the pytest suites."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build():
    """The CMake build folder under test."""
    return Path(os.environ.get("TEST_BUILD_DIR", "build")).resolve()
