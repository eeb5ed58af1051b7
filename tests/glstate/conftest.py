import ctypes

import pytest
from claimed_context import FakeDriver, Registry


@pytest.fixture(scope="session")
def registry():
    return Registry()


@pytest.fixture(scope="session")
def driver(build, registry):
    return FakeDriver(registry, ctypes.CDLL(str(build / "tests/glstate/libglstate_exerciser.so")))
