"""The shim with no command line around it: its variables, its output and its verdict."""

import json
import re

import pytest

from interposer.harness.expected import assert_findings, enabled
from patience import once_ready

LEAKY = "scenarios end_after_one_region 0"
TWO_LEAKS = "scenarios unpack_layout_left_set"


def suppressed(outcome):
    return {one["state"] for one in outcome.errors if one.get("suppressed")}


@pytest.fixture
def rules(tmp_path):
    def save(content):
        path = tmp_path / "rules.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path
    return save


def test_each_finding_is_printed_once(watcher):
    outcome = watcher.preloaded("scenarios leak_starts_in_a_late_frame")
    assert outcome.stderr.count("GL_CULL_FACE_MODE") == 1
    assert "GL_FRONT" in outcome.stderr
    assert all(line.startswith("glstatewatch") for line in outcome.stderr.splitlines())


def test_a_clean_run_ends_with_a_summary(watcher):
    outcome = watcher.preloaded("scenarios clean_own_vertex_array")
    assert re.search(r"^glstatewatch.*\b1 region\b", outcome.stderr, re.MULTILINE)
    assert watcher.verdict(outcome) == 0


def test_report_path_takes_the_process_id(watcher):
    outcome = watcher.preloaded(LEAKY, report="glstatewatch-%p-mine.json")
    pid = outcome.report["processes"][0]["pid"]
    assert [path.name for path in outcome.folder.iterdir()] == [f"glstatewatch-{pid}-mine.json"]


def test_an_unwritable_report_is_named_and_the_program_goes_on(watcher):
    outcome = watcher.preloaded("marked_c99 leak core", report="no/such/folder/report.json")
    assert outcome.stdout == "finished\n"
    assert "no/such/folder/report.json" in outcome.stderr
    assert "GL_BLEND" in outcome.stderr


@pytest.mark.parametrize("option, value", [
    ("capture", "everything"), ("fail_on", "never"), ("frames", "many"), ("frames", "-3"),
    ("timeout", "soon"), ("exitcode", "x"), ("log", "shouting"), ("restore", "perhaps"), ("libary", "x")])
def test_a_bad_variable_is_named_and_watching_goes_on(watcher, option, value):
    outcome = watcher.preloaded(LEAKY, **{option: value})
    assert f"GLSTATEWATCH_{option.upper()}" in outcome.stderr
    assert_findings(outcome.errors, [enabled("GL_BLEND")])


def test_a_higher_log_level_says_more(watcher):
    usual, verbose = watcher.preloaded(LEAKY), watcher.preloaded(LEAKY, log="debug")
    assert len(verbose.stderr.splitlines()) > len(usual.stderr.splitlines())
    assert verbose.stdout == ""


@pytest.mark.parametrize("command, options, status", [
    (LEAKY, {}, 42),
    ("scenarios end_after_one_region 0 clean", {}, 0),
    ("scenarios end_after_one_region 3", {}, 3),
    ("scenarios inherits_depth_test", {}, 0),
    ("scenarios inherits_depth_test", {"fail_on": "warning"}, 42),
    ("scenarios leak_never_read", {"fail_on": "used"}, 0),
    ("scenarios scissor_read_by_blit", {"fail_on": "used"}, 42),
    ("true", {}, 0)], ids=str)
def test_exit_code_replaces_only_a_success(watcher, command, options, status):
    assert watcher.preloaded(command, status=None, exitcode=42, **options).status == status


def test_exit_code_loses_none_of_the_programs_output(watcher):
    """This program leaves its output in stdio's buffer for exit to flush."""
    outcome = watcher.preloaded("scenarios output_buffered_until_exit", status=42, exitcode=42)
    assert outcome.stdout == "from main\nfrom an exit handler\n"


def test_an_endless_program_is_stopped_after_its_frames(watcher):
    outcome = watcher.preloaded("scenarios endless_frames", frames=25)
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=25)])
    assert outcome.report["processes"][0]["frames"] == 25


def test_an_endless_program_is_stopped_when_its_time_is_up(watcher):
    outcome = once_ready(lambda seconds: watcher.preloaded("scenarios endless_frames", timeout=seconds),
                         lambda stopped: stopped.reports and stopped.report["processes"][0]["frames"] > 0)
    assert_findings(outcome.errors, [enabled("GL_BLEND")])
    assert outcome.report["processes"][0]["stopped"]


@pytest.mark.parametrize("rule, states", [
    ({"state": "GL_UNPACK_*"}, ["GL_UNPACK_ALIGNMENT", "GL_UNPACK_ROW_LENGTH"]),
    ({"region": "s?k", "module": "scenarios", "state": "*_ROW_LENGTH"}, ["GL_UNPACK_ROW_LENGTH"]),
    ({"region": "sdk", "module": "libother.so"}, []),
    ({"after": "default"}, [])], ids=str)
def test_suppressed_findings_stay_in_the_report_and_do_not_fail(watcher, rules, rule, states):
    outcome = watcher.preloaded(TWO_LEAKS, status=None, suppressions=rules([rule]), exitcode=42)
    assert (len(outcome.errors), suppressed(outcome)) == (2, set(states))
    assert outcome.status == (0 if len(states) == 2 else 42)


def test_a_rule_for_defaults_matches_state_left_at_its_initial_value(watcher, rules):
    outcome = watcher.preloaded(
        "scenarios vertex_array_restored_to_zero", suppressions=rules([{"after": "default"}]), exitcode=42)
    assert suppressed(outcome) == {"GL_VERTEX_ARRAY_BINDING"}


def test_suppressions_may_have_comments_a_byte_order_mark_and_crlf(watcher, rules):
    path = rules(b'\xef\xbb\xbf[\r\n// known\r\n{"state": "GL_BLEND"}\r\n]\r\n')
    assert suppressed(watcher.preloaded(LEAKY, suppressions=path, exitcode=42)) == {"GL_BLEND"}


def test_a_mistyped_rule_is_named_and_suppresses_nothing(watcher, rules):
    outcome = watcher.preloaded(LEAKY, status=42, suppressions=rules([{"stat": "GL_BLEND"}]), exitcode=42)
    assert '"stat"' in outcome.stderr
    assert suppressed(outcome) == set()


def test_an_unused_rule_is_listed(watcher, rules):
    outcome = watcher.preloaded(LEAKY, suppressions=rules([{"state": "GL_NEVER_LEAKED"}]))
    assert "GL_NEVER_LEAKED" in outcome.stderr
