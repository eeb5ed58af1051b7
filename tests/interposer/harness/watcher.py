"""Runs a test program alone, under the bare preload or under `glstatewatch run`."""

import json
import os
import platform
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

HANG_SECONDS = 120
# None of the hundred runs after this many is audited, which test_late_runs.py checks.
EARLIER_RUNS = 140


@dataclass
class Outcome:
    status: int
    stdout: str = field(repr=False)
    stderr: str = field(repr=False)
    folder: Path = field(repr=False)

    @cached_property
    def reports(self):
        return [json.loads(path.read_bytes()) for path in sorted(self.folder.glob("glstatewatch*.json"))]

    @property
    def report(self):
        reports = self.reports
        assert len(reports) == 1, self.stderr
        return reports[0]

    @property
    def findings(self):
        return self.report["findings"]

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]

    @property
    def runs(self):
        return {region["name"]: region["runs"] for region in self.report["regions"]}

    @property
    def notes(self):
        return self.report.get("notes", [])

    def of_kind(self, kind):
        return [finding for finding in self.findings if finding["kind"] == kind]


class Watcher:
    """Each run gets an empty working folder. A `status` of None accepts any exit status."""

    cpu = platform.machine()

    def __init__(self, build, scratch, environment):
        self.programs = build / "tests/programs"
        self.shim = build / "lib/libglstatewatch.so"
        self.cli = build / "bin/glstatewatch"
        self.scratch = scratch
        self.environment = environment

    def words(self, command):
        """Splits a command, and finds its program among the test programs or else on the PATH."""
        program, *arguments = command.split() if isinstance(command, str) else command
        built = self.programs / program
        return [built if built.is_file() else program, *arguments]

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def start(self, command, folder, env):
        return subprocess.Popen(
            self.words(command), cwd=folder, env={**self.environment, **env}, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            text=True, errors="replace")

    def alone(self, command, status=0, env=None, folder=None):
        folder = folder or self.new_folder()
        with self.start(command, folder, env or {}) as process:
            try:
                stdout, stderr = process.communicate(timeout=HANG_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        assert status in (None, process.returncode), f"exit {process.returncode}:\n{stderr[-12000:]}"
        return Outcome(process.returncode, stdout, stderr, folder)

    def preload_variables(self, env=None, **options):
        """Puts the shim before any other preload. `capture="full"` sets GLSTATEWATCH_CAPTURE."""
        variables = {f"GLSTATEWATCH_{name.upper()}": str(value) for name, value in options.items()}
        variables.update(env or {})
        variables["LD_PRELOAD"] = f"{self.shim} {variables.get('LD_PRELOAD', '')}".strip()
        return variables

    def preloaded(self, command, status=0, env=None, folder=None, **options):
        return self.alone(command, status, self.preload_variables(env, **options), folder)

    def run(self, command, *options, status=1, env=None):
        return self.alone([self.cli, "run", *options, "--", *self.words(command)], status, env)

    def verdict(self, outcome, *options):
        """The exit status of `glstatewatch check` on the reports that a run left."""
        reports = sorted(outcome.folder.glob("glstatewatch*.json"))
        assert reports
        return self.alone([self.cli, "check", *options, *reports], status=None).status
