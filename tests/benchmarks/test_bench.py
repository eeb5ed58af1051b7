"""The benchmark still runs, and the watcher does its job in it. No time is judged here."""

import re
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/support/bench.py"


def test_a_load_is_measured_in_each_way(build):
    done = subprocess.run([sys.executable, SCRIPT, "--build", build, "--rounds", "1", "--only", "Load: Busy host"],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"(?m)^\| Busy host \| [\d,]+ µs( \| [\d.]+x){5} \|$", done.stdout)
