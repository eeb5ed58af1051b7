"""What the command line makes of proofs."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
from cli_samples import ROOT, SAMPLE_PROOFS, assert_refused, leak, loaded, report_of, saved

DRAW = {"call": "glDrawArrays(GL_TRIANGLES, 0, 3)", "stack": []}
VISIBLE, HARMLESS, UNPROVEN = {"pixels": 3072, "of": 4096}, {"pixels": 0, "of": 4096}, {"reason": "why"}
RANKED = ["GL_DEPTH_TEST", "GL_SCISSOR_TEST", "GL_UNPACK_ROW_LENGTH", "GL_DITHER"]


def used(proof=None, **fields):
    return leak(used_by=DRAW, **({"proof": proof} if proof else {}), **fields)


@pytest.mark.parametrize("finding, status", [
    (used(VISIBLE), 1), (used(UNPROVEN), 1), (used(), 1), (leak(live=True), 1), (used(HARMLESS), 0), (leak(), 0),
    (used({**UNPROVEN, "meant": True}), 0), (used(VISIBLE, suppressed=True), 0),
    (used(VISIBLE, kind="inherited"), 1), (used({**VISIBLE, "meant": True}, kind="inherited"), 0),
    (used(UNPROVEN, kind="inherited"), 0), (leak(kind="gl_error"), 1), (leak(kind="latent"), 0)])
def test_what_fails_under_visible(cli, finding, status):
    done = cli("check", "--fail-on", "visible", saved("report.json", report_of(finding)))
    assert done.returncode == status
    assert ("judged as by --fail-on used" in done.stdout) == ("proof" not in finding)


@pytest.mark.parametrize("other, pixels", [(HARMLESS, 0), (VISIBLE, 3072), (UNPROVEN, None), (None, None)])
def test_a_merge_is_harmless_only_if_all_its_parts_are(cli, other, pixels):
    parts = [saved("one.json", report_of(used(HARMLESS))), saved("other.json", report_of(used(other)))]
    for order in (parts, parts[::-1]):
        [finding] = json.loads(cli("show", "--format", "json", *order).stdout)["findings"]
        assert finding["proof"].get("pixels") == pixels


@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit", "markdown", "html"])
def test_every_format_ranks_by_evidence(show, form):
    text = show(loaded(SAMPLE_PROOFS), "--format", form, "--fail-on", "visible")
    assert list(dict.fromkeys(re.findall("|".join(RANKED), text))) == RANKED
    if form != "json":
        assert "changes 3,072 of 4,096 pixels (75%) of this draw" in text
    if form not in ("json", "sarif"):
        assert "1 value changed no pixel: GL_DITHER" in text


def test_what_is_let_pass_does_not_bury_what_fails(show):
    report = report_of(used({**VISIBLE, "meant": True}, kind="inherited"), used(UNPROVEN, state="GL_DITHER"))
    assert show(report).startswith("warning:") and show(report, "--fail-on", "visible").startswith("error:")


def test_the_sample_is_valid_and_is_read_whole(show):
    sample = loaded(SAMPLE_PROOFS)
    jsonschema.validate(sample, loaded(ROOT / "docs/report.schema.json"))
    assert sorted(json.loads(show(sample, "--format", "json"))["findings"], key=lambda one: one["id"]) == sorted(
        sample["findings"], key=lambda one: one["id"])


def test_more_pixels_than_there_are_is_refused(cli):
    assert_refused(cli("show", saved("bad.json", report_of(used({"pixels": 1})))), '"proof"', '"of"')


@pytest.mark.parametrize("today", [used(HARMLESS), used(UNPROVEN), used(HARMLESS, kind="inherited")])
def test_a_baseline_notices_a_finding_that_becomes_visible(cli, today):
    Path("rules.json").write_text(cli("suppress", saved("today.json", report_of(today))).stdout)
    assert [rule["unless"] for rule in loaded("rules.json")] == ["visible"]
    assert cli("check", "--suppressions", "rules.json", "today.json").returncode == 0
    later = saved("later.json", report_of({**today, "proof": VISIBLE}))
    done = cli("check", "--fail-on", "visible", "--suppressions", "rules.json", later)
    assert done.returncode == 1 and "is now visible" in done.stdout
    assert "unless" not in cli("suppress", later).stdout


def test_fix_limits_itself_to_what_is_visible_and_names_the_rest(cli):
    code, left_out = cli("fix", "--visible", SAMPLE_PROOFS).stdout.split("// Left out")
    assert re.findall(r"^glstate::Guard.*Id::(\w+)", code, re.M) == ["scissor_test"]
    assert "Id::dither" not in code and "Id::dither" in cli("fix", SAMPLE_PROOFS).stdout
    assert "GL_DITHER (changes no pixel" in left_out and "GL_UNPACK_ROW_LENGTH (unproven" in left_out
    assert_refused(cli("fix", "--visible", saved("plain.json", report_of(used()))), "--prove")
