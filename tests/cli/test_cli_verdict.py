"""What keeps a run from passing, in every output."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cli_samples import leak, loaded, report_of, saved

UNFINISHED = {"pid": 7, "command": ["game"], "frames": 0, "complete": False, "unfinished": True, "contexts": []}

OBSTACLES = {
    "exited with status 3": {"ending": {"status": 3}},
    "signal 6 (SIGABRT)": {"ending": {"status": 0, "signal": 6}},
    "a stack was too deep": {"gaps": ["a stack was too deep"]},
    "process 7 (game) is unfinished": {"processes": [UNFINISHED]},
    "truncated": {"truncated": True},
}

# Stands in for a GL process, by writing the report `part` where the shim would.
REPORT = 'sed "s/123456789/$$/" part > "${GLSTATEWATCH_REPORT%/*}/$$.json"'


def stand_in(complete, **fields):
    saved("part", report_of(processes=[{**UNFINISHED, "pid": 123456789, "complete": complete}], **fields))


@pytest.mark.parametrize("findings, status", [([], 2), ([leak(region="other")], 1)], ids=["clean", "leaky"])
@pytest.mark.parametrize("cause", OBSTACLES)
def test_no_output_is_green_and_each_names_the_cause(cli, show, cause, findings, status):
    report = report_of(*findings, regions=[{"name": "sdk", "runs": 1}], **OBSTACLES[cause])
    done = cli("check", saved("report.json", report))
    assert done.returncode == status and cause in done.stdout and "passed" not in done.stdout
    assert cause in ElementTree.fromstring(show(report, "--format", "junit")).findtext(".//error")
    invocation, = json.loads(show(report, "--format", "sarif"))["runs"][0]["invocations"]
    notification, = invocation["toolExecutionNotifications"]
    assert invocation["executionSuccessful"] is False
    assert notification["level"] == "error" and cause in notification["message"]["text"]
    for name in ["markdown", "html"]:
        text = show(report, "--format", name).split("</style>")[-1]
        assert cause in text and "passed" not in text
    Path("again.json").write_text(show(report, "--format", "json"))
    assert cli("check", "again.json").returncode == status
    for command in ["suppress", "fix"]:
        assert cause in cli(command, "report.json").stderr


@pytest.mark.parametrize("change", [{"complete": True}, {"stopped": True}, {"unfinished": False}], ids=str)
def test_a_process_that_finished_was_stopped_or_began_no_region_is_no_obstacle(cli, change):
    report = report_of(processes=[{**UNFINISHED, **change}], ending={"status": 0})
    assert cli("check", saved("report.json", report)).returncode == 0


@pytest.mark.parametrize("cause", OBSTACLES)
def test_merging_keeps_an_obstacle(cli, cause):
    good = saved("good.json", report_of(ending={"status": 0}))
    done = cli("check", good, saved("bad.json", report_of(**OBSTACLES[cause])), good)
    assert done.returncode == 2 and cause in done.stdout


def test_many_obstacles_are_counted(show):
    lines = show(report_of(gaps=[f"gap {number}" for number in range(50)])).splitlines()
    assert lines[-2:] == ["no verdict: gap 19", "no verdict: 30 more like these are in the report"]


@pytest.mark.parametrize("end, status, ending", [
    ("true", 0, {"status": 0}),
    ("exit 3", 3, {"status": 3}),
    ("kill -9 $$", 137, {"status": 0, "signal": 9}),
])
def test_run_stores_the_programs_own_ending(cli, end, status, ending):
    stand_in(complete=True, ending={"status": 5})
    done = cli("run", "--", "sh", "-c", f"{REPORT}; {end}")
    assert (done.returncode, loaded()["ending"]) == (status, ending)
    assert ("passed" in done.stderr) == (status == 0)
    assert cli("check", "glstatewatch.json").returncode == (2 if status else 0)


def test_a_report_that_was_not_kept_up_is_no_pass(cli):
    stand_in(complete=False)
    done = cli("run", "--", "sh", "-c", REPORT)
    assert done.returncode == 2 and "is unfinished" in done.stderr


def test_a_timeout_does_not_excuse_a_process_that_had_died(cli):
    stand_in(complete=False)
    # `sleep` never waits for the child that it inherits.
    done = cli("run", "--timeout", "3", "--", "sh", "-c", f"sh -c 'sleep 0.1; {REPORT}' & exec sleep 100")
    assert done.returncode == 2 and "stopped" not in loaded()["processes"][0]


@pytest.mark.parametrize("findings, status", [([], 2), ([leak()], 1)], ids=["clean", "leaky"])
def test_a_merged_report_that_cannot_be_saved(cli, findings, status):
    saved("part", report_of(*findings))
    Path("out").mkdir()
    done = cli("run", "--report", "out/report.json", "--", "sh", "-c", f"{REPORT}; rm -r out")
    assert done.returncode == status and "cannot write the report" in done.stderr and "passed" not in done.stderr
