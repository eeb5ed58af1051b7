"""Reports and small helpers for the command line's tests."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "tests/formats/report-v1.json"
SAMPLE_V2 = ROOT / "tests/formats/report-v2.json"
SAMPLE_PROOFS = ROOT / "tests/formats/report-v2-proofs.json"
RULES = ROOT / "tests/formats/suppressions-v1.json"
SAMPLE_ROOT = ["--source-root", "/home/dev/game"]
PROGRAMS = Path(__file__).resolve().parent / "programs"

HOSTILE = "<img src=x onerror=\"document.title='hit'\"></script>]]>&amp; |``` *[a](b) {{x}} @all \\"
CONTROLS = "\x1b[2J\x07\r\n\x00\x7f\x9b\u202e\uffff"


def leak(**fields):
    return {"region": "sdk", "kind": "state", "state": "GL_BLEND", "before": False, "after": True, **fields}


def report_of(*findings, **fields):
    names = dict.fromkeys(finding["region"] for finding in findings) or ["sdk"]
    regions = [{"name": name, "runs": 1} for name in names]
    return {"version": 2, "regions": regions, "findings": list(findings), **fields}


def hostile_report(text):
    """Has `text` wherever the watched program chooses the words."""
    frame = {"module": text, "offset": 1, "function": text, "file": text, "line": 1}
    call = {"call": text, "stack": [frame]}
    finding = leak(region=text, before=text, after_label=text, set_by=call, used_by=call, hint=text,
                   object={"type": text, "name": 1, "label": text},
                   proof={"reason": text, **call})
    process = {"pid": 1, "command": [text], "unfinished": True,
               "contexts": [{"version": text, "renderer": text}]}
    return report_of(finding, {**finding, "kind": "inherited"}, {**finding, "kind": "object_deleted"},
                     notes=[text], gaps=[text], processes=[process])


def saved(name, data):
    Path(name).write_text(json.dumps(data))
    return name


def loaded(name="glstatewatch.json"):
    return json.loads(Path(name).read_text())


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_refused(done, *causes):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert done.stderr.startswith("glstatewatch: ")
    for cause in causes:
        assert cause in done.stderr
