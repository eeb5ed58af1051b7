import os
import resource
import subprocess

import pytest

from interposer.harness.emulated import EmulatedWatcher
from interposer.harness.sanitized import SanitizedWatcher
from interposer.harness.watcher import EARLIER_RUNS, Watcher


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """A small environment, so that the user's GPU, display and Mesa settings change nothing."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return {
        "PATH": os.environ["PATH"] + ":/usr/games",
        "HOME": str(tmp_path_factory.mktemp("home")),
        "LIBGL_ALWAYS_SOFTWARE": "1",
        # With no rasteriser threads a forked child can go on using its parent's context.
        "LP_NUM_THREADS": "0",
    }


@pytest.fixture
def watcher(build, tmp_path, environment, request):
    if sysroot := os.environ.get("TEST_AARCH64_SYSROOT"):
        if mark := request.node.get_closest_marker("not_emulated"):
            pytest.skip(mark.args[0])
        return EmulatedWatcher(build, tmp_path, dict(environment), sysroot)
    if shim := os.environ.get("TEST_SANITIZED_SHIM"):
        return SanitizedWatcher(build, tmp_path, dict(environment), os.path.abspath(shim))
    return Watcher(build, tmp_path, dict(environment))


@pytest.fixture(scope="session")
def x_server():
    """The name of a display served by Xvfb, which picks a free number."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()


@pytest.fixture
def display(watcher, x_server):
    """Gives the watcher's programs an X display."""
    watcher.environment["DISPLAY"] = x_server


@pytest.fixture(params=["touched", "full"])
def capture(request):
    return request.param


@pytest.fixture
def seasoned(watcher):
    """Programs first play many frames, so that the run under test takes the watcher's fast paths."""
    watcher.environment["EARLIER_RUNS"] = str(EARLIER_RUNS)
