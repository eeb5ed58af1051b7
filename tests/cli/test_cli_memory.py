"""Large input in little memory."""

import resource
import subprocess

import pytest
from cli_samples import leak, report_of, saved

MIB = 2**20


def within(limit, *command):
    return subprocess.run(command, capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))


@pytest.fixture
def base(executable):
    """The address space that the command needs for the smallest report."""
    report = saved("empty.json", report_of())
    return next(size for size in range(4 * MIB, 512 * MIB, MIB)
                if within(size, executable, "check", report).returncode == 0)


def heavy_report(findings):
    return report_of(*(leak(index=index, hint="x" * 10_000) for index in range(findings)))


def test_a_merge_holds_one_report_and_the_result(executable, base):
    report = saved("report.json", heavy_report(20))
    done = within(base + 16 * MIB, executable, "check", *[report] * 200)  # 40 MB in all.
    assert done.returncode == 1 and "20 errors, 0 warnings in 200 runs" in done.stdout


@pytest.mark.parametrize("name", ["text", "json", "sarif", "junit", "html"])
def test_running_out_gives_a_message_and_never_part_of_the_output(executable, base, name):
    command = [executable, "show", "--format", name, saved("report.json", heavy_report(60))]
    whole = subprocess.run(command, capture_output=True, text=True).stdout
    results = [within(base + step * MIB // 2, *command) for step in [*range(8), 64]]
    assert {(done.returncode, done.stdout, done.stderr) for done in results} == {
        (2, "", "glstatewatch: out of memory\n"), (0, whole, "")}
