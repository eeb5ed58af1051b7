"""What `show` prints."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from cli_samples import (CONTROLS, HOSTILE, ROOT, SAMPLE, SAMPLE_ROOT, SAMPLE_V2, hostile_report, leak,
                         loaded, output_of, report_of, saved)

FORMATS = ["text", "json", "sarif", "junit", "markdown", "html"]


@pytest.fixture
def sample(show):
    return lambda *options: show(loaded(SAMPLE), *SAMPLE_ROOT, *options)


def test_text_leads_with_the_used_leak_grouped_by_setter(sample):
    lines = sample().split("\n\n")[0].splitlines()
    assert lines[:-1] == [
        'error: "overlay" leaks the blend function (600 of 600 runs, from frame 0)',
        "  GL_BLEND_SRC_RGB   GL_ONE  -> GL_SRC_ALPHA",
        "  GL_BLEND_DST_RGB   GL_ZERO -> GL_ONE_MINUS_SRC_ALPHA",
        "  set by   glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)",
        "           Overlay::draw  src/overlay.cpp:88",
        "  used by  glDrawElements(GL_TRIANGLES, 36, GL_UNSIGNED_SHORT, 0)",
        "           Scene::draw_glass  src/scene.cpp:212"]
    assert re.fullmatch("  effect   .*blend.*", lines[-1])


def test_text_shows_labels_hints_and_notes(sample):
    text = sample()
    for words in ['4 "shadow map" -> 9 "font atlas"', "hint     If the SDK made", "note: 2 runs of",
                  "[0, 0, 0, 1] -> [1, 0.5, 0, inf]", "   liboverlay.so+0x1388"]:
        assert words in text


def test_only_a_symbol_that_holds_the_address_is_named(sample, show):
    assert "overlay_reset" not in sample() and "overlay_flash" in sample()
    text = show(loaded(SAMPLE_V2), "--verbose")
    assert "Overlay::draw+0x20  liboverlay.so+0x1267" in text and "_start" not in text


def test_a_pending_error_has_an_effect_of_its_own(show):
    text = show(report_of(leak(kind="gl_error", state="GL_ERROR", before="GL_NO_ERROR", after="GL_INVALID_ENUM")))
    assert "effect   the host's next glGetError returns this error" in text and "no later call" not in text


def test_warnings_are_folded_unless_asked_for_or_failing(sample):
    folded = sample()
    assert 'warning: "video" inherits 1 value from the host: GL_DEPTH_TEST = true\n' in folded
    for detail in ["glDrawArrays(GL_TRIANGLES, 0, 6)", "GL_CURRENT_QUERY", "src/main.cpp:31"]:
        assert detail not in folded and detail in sample("--verbose")
    assert "glDrawArrays(GL_TRIANGLES, 0, 6)" in sample("--fail-on", "warning")


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal(executable, no_color, coloured):
    reader, terminal = pty.openpty()
    subprocess.run([executable, "show", saved("report.json", report_of(leak()))], stdout=terminal, check=True,
                   env={"TERM": "xterm", "NO_COLOR": no_color})
    text = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"error:" in text and (b"\x1b[" in text) == coloured


def test_json_keeps_the_whole_version_1_sample(sample):
    expected = {**loaded(SAMPLE), "version": 2}
    expected["findings"][6]["set_by"]["stack"][0]["symbol_is_nearest"] = True
    assert json.loads(sample("--format", "json")) == expected


def test_json_keeps_the_whole_version_2_sample(show):
    assert json.loads(show(loaded(SAMPLE_V2), "--format", "json")) == loaded(SAMPLE_V2)


def test_the_schema_knows_every_field(sample):
    schema = loaded(ROOT / "docs/report.schema.json")
    jsonschema.Draft202012Validator.check_schema(schema)
    for part in [schema, *schema["$defs"].values()]:
        part["additionalProperties"] = False
    report = json.loads(sample("--format", "json"))
    for each in [report, loaded(SAMPLE), loaded(SAMPLE_V2)]:
        jsonschema.validate(each, schema)
    report["findings"][0]["kind"] = "spill"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(report, schema)


def test_sarif(sample):
    log = json.loads(sample("--format", "sarif", "--verbose"))
    run, = log["runs"]
    assert log["version"] == "2.1.0" and run["invocations"][0]["executionSuccessful"]
    results = {result["partialFingerprints"]["glstatewatchId/v1"]: result for result in run["results"]}
    findings = loaded(SAMPLE)["findings"]
    assert len(results) == len(findings)
    for finding in findings:
        result = results[finding["id"]]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] == finding["kind"]
        assert (result["level"], "suppressions" in result) == (finding["severity"], "suppressed" in finding)
    # The innermost frame of this one is outside the repository.
    assert results[findings[3]["id"]]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/overlay.cpp", "uriBaseId": "SRCROOT"}, "region": {"startLine": 91}}


def test_sarif_paths_are_relative_to_the_checkout(cli, tmp_path):
    output_of("git", "init", "-q")
    Path("build").mkdir()
    frame = {"file": str(tmp_path / "my src/a#.cpp"), "line": 3}
    saved("build/report.json", report_of(leak(set_by={"call": "glEnable()", "stack": [frame]})))
    log = json.loads(cli("show", "--format=sarif", "report.json", cwd="build").stdout)
    result, = log["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20src/a%23.cpp"


def test_junit_has_a_case_per_region(sample):
    suite = ElementTree.fromstring(sample("--format", "junit")).find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("skipped")) == ("3", "1", "0")
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    assert "src/overlay.cpp:88" in cases["overlay"].findtext("failure")
    assert [child.tag for child in cases["video"]] == ["system-out"] and len(cases["menu"]) == 0
    strict = ElementTree.fromstring(sample("--format", "junit", "--fail-on", "warning"))
    assert strict.attrib == {"name": "glstatewatch", "tests": "3", "failures": "2", "errors": "0"}


def test_no_verdict_looks_like_no_pass_in_any_format(show):
    unwatched = report_of(regions=[])
    assert ElementTree.fromstring(show(unwatched, "--format", "junit")).get("errors") == "1"
    run, = json.loads(show(unwatched, "--format", "sarif"))["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    for name in ["text", "markdown", "html"]:
        assert "no verdict" in show(unwatched, "--format", name)


def test_markdown(sample):
    text = sample("--format", "markdown")
    assert text.startswith("## glstatewatch: failed\n")
    assert "| <code>overlay</code> | **failed** | 600 | 10 | 0 | 1 |" in text
    assert text.index("GL_BLEND_SRC_RGB") < text.index("<details>") < text.index("GL_DEPTH_TEST")


def test_markdown_fits_a_pull_request_comment(show):
    report = report_of(*(leak(region=f"region {number}") for number in range(2000)))
    text = show(report, "--format", "markdown")
    assert len(text) < 65536 and "more; `--verbose` prints all" in text
    assert show(report, "--format", "markdown", "--verbose").count("error:") == 2000


@pytest.mark.parametrize("command", [["show", "-v", "--format", name] for name in FORMATS]
                         + [["check"], ["suppress"], ["fix"]], ids=" ".join)
def test_control_characters_never_come_out(executable, command):
    report = saved("report.json", hostile_report("name" + CONTROLS + "end"))
    text = subprocess.run([executable, *command, report], capture_output=True).stdout.decode()
    assert "name" in text and "\nend" not in text
    assert text.replace("\n", "").isprintable()


def test_markup_stays_text(show):
    report = hostile_report(HOSTILE)
    case = ElementTree.fromstring(show(report, "--format", "junit")).find(".//testcase")
    assert case.get("name") == HOSTILE
    result = json.loads(show(report, "--format", "sarif"))["runs"][0]["results"][0]
    assert result["properties"]["region"] == HOSTILE and "[a](b)" not in result["message"]["text"]

    outside_fences = re.sub(r"(?ms)^(`{3,})text\n.*?^\1$", "", show(report, "--format", "markdown"))
    unescaped = re.sub(r"\\.", "", outside_fences)
    assert not re.search(r"<img|</script|`|\]\(|@all", unescaped)
    assert {line.count("|") for line in unescaped.splitlines() if line.startswith("|")} == {7}
