"""Usage, verdicts, suppressions and bad files."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from cli_samples import RULES, SAMPLE, assert_refused, leak, loaded, report_of, saved


def test_help_has_examples_and_version_a_number(cli):
    assert "glstatewatch run --library" in cli("--help").stdout
    assert "--frames 600" in cli("run", "--help").stdout
    assert cli("--version").stdout.split()[1].count(".") == 2


@pytest.mark.parametrize("arguments, cause", [
    ([], "expected a command"),
    (["shwo", "x.json"], "shwo"),
    (["show"], "REPORT"),
    (["show", "--colour", SAMPLE], "--colour"),
    (["show", "--format", "pdf", SAMPLE], "pdf"),
    (["check", "--fail-on", "all", SAMPLE], "all"),
    (["run"], "no program"),
    (["run", "--"], "no program"),
    (["run", "--libary", "x", "--", "true"], "--libary"),
    (["run", "--library", "", "--", "true"], "--library"),
    (["run", "--frames", "-1", "--", "true"], "--frames"),
    (["run", "--frames", "0", "--", "true"], "--frames"),
    (["run", "--timeout", "nan", "--", "true"], "--timeout"),
    (["run", "--timeout", "5s", "--", "true"], "5s"),
    (["run", "--capture", "some", "--", "true"], "some"),
    (["run", "--", "./no such\ngame"], "cannot start"),
    (["run", "--suppressions", "absent.json", "--", "true"], "absent.json: No such file"),
    (["check", "absent.json"], "absent.json: No such file"),
    (["check", "."], "Is a directory"),
])
def test_bad_usage(cli, arguments, cause):
    assert_refused(cli(*arguments), cause)


BAD_REPORTS = {
    "empty": b"",
    "not valid JSON": SAMPLE.read_bytes()[:900],
    "UTF-16": SAMPLE.read_text().encode("utf-16"),
    "not a glstatewatch report": b'{"name": "app", "version": "1.0.0"}',
    'no "findings"': b'{"version": 1}',
    "version 3 is newer": b'{"version": 3, "findings": 7}',
    "deeper than the limit of 64": b"[" * 1_000_000,
    'unknown kind "spill"': json.dumps(report_of(leak(kind="spill"))).encode(),
    'item 2: "count": expected a whole number': json.dumps(report_of(leak(), leak(count=-1))).encode(),
}


@pytest.mark.parametrize("cause", BAD_REPORTS)
@pytest.mark.parametrize("command", ["show", "check", "suppress", "fix"])
def test_bad_report(cli, command, cause):
    Path("bad.json").write_bytes(BAD_REPORTS[cause])
    assert_refused(cli(command, SAMPLE, "bad.json"), "bad.json: ", cause)


def test_a_huge_file_is_refused(cli):
    Path("huge.json").touch()
    os.truncate("huge.json", 2**30 + 1)
    assert_refused(cli("check", "huge.json"), "limit of 1024 MiB")


def test_output_that_cannot_be_written_is_an_error(executable):
    with open("/dev/full", "w") as full:
        done = subprocess.run([executable, "show", SAMPLE], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr


@pytest.mark.parametrize("report, fail_on, status", [
    (report_of(), "error", 0),
    (report_of(leak(), added_later=1), "error", 1),
    (report_of(leak()), "used", 0),
    (report_of(leak(live=True)), "used", 1),
    (report_of(leak(kind="latent")), "error", 0),
    (report_of(leak(kind="latent")), "warning", 1),
    (report_of(leak(suppressed=True)), "error", 0),
    (report_of(regions=[]), "error", 2),
    (report_of(regions=[{"name": "sdk", "runs": 0, "skipped": 3}]), "error", 2),
    (report_of(truncated=True), "error", 2),
])
def test_check_gives_the_verdict(cli, report, fail_on, status):
    done = cli("check", "--fail-on", fail_on, saved("report.json", report))
    assert done.returncode == status
    assert ["passed", "failed", "no verdict"][status] in done.stdout


def test_a_whole_number_may_have_a_point(cli):
    report = saved("report.json", report_of(leak(index=2.0), version=2.0))
    assert cli("check", "--suppressions", saved("rules.json", [{"index": 2.0}]), report).returncode == 0
    assert_refused(cli("check", saved("report.json", report_of(leak(index=2.5)))), "a whole number")


def test_reports_are_merged(cli):
    first, second = saved("a.json", report_of(leak(count=2))), saved("b.json", report_of(leak(count=3)))
    merged = json.loads(cli("show", "--format", "json", first, second).stdout)
    assert [finding["count"] for finding in merged["findings"]] == [5]
    assert merged["regions"] == [{"name": "sdk", "runs": 2}]


@pytest.mark.parametrize("prefix, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_version_1_suppressions(cli, prefix, newline):
    Path("rules.json").write_bytes((prefix + RULES.read_text().replace("\n", newline)).encode())
    done = cli("show", "--format", "json", "--suppressions", "rules.json", SAMPLE)
    left = [(f["kind"], f.get("state")) for f in json.loads(done.stdout)["findings"] if "suppressed" not in f]
    assert left == [("state", "GL_COLOR_CLEAR_VALUE"), ("object_deleted", None), ("object_leak", None),
                    ("context", None), ("unbalanced", None), ("inherited", "GL_DEPTH_TEST")]
    assert done.stderr == 'glstatewatch: unused suppression rule 7: {"region":"minimap"}\n'


@pytest.mark.parametrize("rules, cause", [
    ('[{"region": "a"}, {"regoin": "a"}]', 'rule 2: unknown field "regoin"'),
    ('[{"kind": "latnet"}]', 'unknown kind "latnet"'),
    ('[{"after": "GL_ONE"}]', '"after"'),
    ('[{"region": "a", "unless": "seen"}]', '"unless" can only be'),
    ('[{"unless": "used"}]', "no field to match"),
    ('[{"index": "0"}]', '"index"'),
    ('[{"state": ["GL_BLEND"]}]', '"state" must be a string'),
    ('[{"reason": "later"}]', "no field to match"),
    ('["overlay"]', "expected an object"),
    ('{"region": "a"}', "expected an array"),
    ('[\n{"region": "a"},\n]', "line 3"),
])
def test_bad_suppressions(cli, rules, cause):
    Path("rules.json").write_text(rules)
    assert_refused(cli("check", "--suppressions", "rules.json", SAMPLE), "rules.json: ", cause)


def test_a_baseline_lets_only_new_leaks_fail(cli):
    Path("accepted.json").write_text(cli("suppress", SAMPLE).stdout)
    rebuilt = loaded(SAMPLE)
    rebuilt["findings"][1]["set_by"]["stack"][0].update(offset=1, line=2, build_id="ffff")

    def check():
        return cli("check", "--fail-on", "warning", "--suppressions", "accepted.json",
                   saved("new.json", rebuilt))

    assert check().returncode == 0 and "unused" not in check().stdout
    rebuilt["findings"][3]["index"] = 5
    done = check()
    assert done.returncode == 1 and done.stdout.count("error:") == 1
    assert "GL_TEXTURE_BINDING_2D[5]" in done.stdout and "unused suppression rule" in done.stdout


def test_version_2_suppressions(cli):
    done = cli("show", "--format", "json", "--suppressions", RULES.with_name("suppressions-v2.json"), SAMPLE)
    assert [f["state"] for f in json.loads(done.stdout)["findings"] if "suppressed" in f] == [
        "GL_COLOR_CLEAR_VALUE", "GL_BLEND_DST_RGB"]
    assert "rule 1 does not accept a finding that is now used" in done.stderr and "unused" not in done.stderr


@pytest.mark.parametrize("unless", ["used", "visible"])
def test_a_baseline_notices_a_leak_that_starts_to_hurt(cli, unless):
    def check(**fields):
        return cli("check", "--suppressions", "accepted.json", saved("new.json", report_of(leak(**fields))))

    used = {"used_by": {"call": "glDrawArrays()"}}
    rules = cli("suppress", saved("harmless.json", report_of(leak()))).stdout
    Path("accepted.json").write_text(rules.replace('"used"', f'"{unless}"'))
    assert [check().returncode, check(live=True).returncode, check(**used).returncode] == [0, 0, 1]
    Path("accepted.json").write_text(cli("suppress", "new.json").stdout)
    assert check(**used).returncode == 0


@pytest.mark.parametrize("command", ["suppress", "fix"])
def test_an_empty_result_is_not_mistaken_for_a_clean_one(cli, command):
    assert "no region was watched" in cli(command, saved("report.json", report_of(regions=[]))).stderr
