"""Fixtures for the command line's tests."""

import json
import os
import subprocess

import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with none of the caller's settings."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("GLSTATEWATCH_") or name == "NO_COLOR":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def executable(build):
    return build / "bin/glstatewatch"


@pytest.fixture
def cli(executable):
    def run(*arguments, env=None, **options):
        return subprocess.run([executable, *arguments], env={**os.environ, **(env or {})},
                              capture_output=True, encoding="utf-8", timeout=60, **options)
    return run


@pytest.fixture
def show(cli, tmp_path):
    """Prints a report that is given as data."""
    def run(report, *options, **settings):
        (tmp_path / "shown.json").write_text(json.dumps(report))
        done = cli("show", "shown.json", *options, **settings)
        assert done.returncode == 0, done.stderr
        return done.stdout
    return run
