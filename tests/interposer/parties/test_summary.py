"""What --auto says, and stores, of the parties."""

import json
import re
import shlex
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[3]
BROKEN = ["scripted_game", "open 4x( clear draw hud( draw cull hint ) swap )"]
CALLED_BACK = ["scripted_game", "toolkit( open 4x( game( clear draw cull ) draw swap ) )"]
# It draws through ctypes, as PyOpenGL does.
PYTHON_GAME = """
import ctypes as c
egl, gl = c.CDLL("libEGL.so.1"), c.CDLL("libGL.so.1")
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = c.c_void_p
display = c.c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))
assert egl.eglInitialize(display, None, None)
assert egl.eglMakeCurrent(display, None, None, c.c_void_p(egl.eglCreateContext(display, None, None, None)))
gl.glClear(0)
"""


def failing(outcome):
    return {(one["kind"], one["state"]) for one in outcome.findings if one.get("proof", {}).get("pixels")}


@pytest.mark.parametrize("command", [BROKEN, CALLED_BACK], ids=["library", "function"])
def test_the_options_that_it_prints_give_the_same_verdict(watcher, command):
    found = watcher.run(command, "--auto")
    options = shlex.split(re.search("replace --auto with: (.*)", found.stderr)[1])
    pinned = watcher.run(command, *options)
    assert failing(pinned) == failing(found) == {("state", "GL_CULL_FACE")}
    assert sum(pinned.runs.values()) == sum(found.runs.values()) == 4


def test_the_report_stores_the_parties_and_is_judged_as_the_run_was(watcher):
    outcome = watcher.run(["scripted_game", BROKEN[1].replace(" cull", "")], "--auto", status=0)
    jsonschema.validate(outcome.report, json.loads((ROOT / "docs/report.schema.json").read_text()))
    host, guest = outcome.report["parties"]
    assert (host["name"], host["role"]) == ("scripted_game", "host")
    assert (guest["name"], guest["role"], guest["selection"]) == ("libhud.so", "guest", {"libraries": ["libhud.so"]})
    assert 'unused: "libhud.so" leaks' in outcome.stderr and "error:" not in outcome.stderr
    assert (watcher.verdict(outcome), watcher.verdict(outcome, "--fail-on", "error")) == (0, 1)


def test_names_and_ids_are_the_same_from_run_to_run(watcher):
    first, second = (watcher.run(BROKEN, "--auto") for _ in range(2))
    assert first.runs == second.runs == {"libhud.so": 4}
    assert [one["id"] for one in first.findings] == [one["id"] for one in second.findings] != []


def test_the_bare_preload_judges_by_what_is_visible(watcher):
    outcome = watcher.preloaded(BROKEN, status=9, auto=1, exitcode=9)
    assert outcome.stderr.count("GL_CULL_FACE false -> true") == 1
    assert "--library libhud.so --fail-on visible" in outcome.stderr
    assert all(line.startswith("glstatewatch") for line in outcome.stderr.splitlines())
    watcher.preloaded(["scripted_game", BROKEN[1].replace(" cull", "")], status=0, auto=1, exitcode=9)


def test_the_bare_preload_prints_nothing_that_it_withdraws(watcher):
    outcome = watcher.preloaded(["scripted_game", "open 4x( toolkit( clear cull draw ) swap )"], auto=1, exitcode=9)
    assert "GL_CULL_FACE" not in outcome.stderr and "no verdict" in outcome.stderr


def test_a_run_with_no_selection_says_what_auto_would_watch(watcher):
    outcome = watcher.run(BROKEN, status=2)
    assert "--auto would take scripted_game for the host, and watch libhud.so:" in outcome.stderr
    assert outcome.runs == {}
    assert "--auto would watch nothing" in watcher.run(["scripted_game", "open draw"], status=2).stderr


def test_an_interpreter_gets_no_verdict(watcher):
    outcome = watcher.run(["/usr/bin/python3", "-c", PYTHON_GAME], "--auto", status=2)
    assert "no verdict: the GL calls come from an interpreter" in outcome.stderr


def test_a_selection_that_takes_in_every_call_does_not_pass(watcher):
    script = "open 4x( hud( clear ) swap )"
    outcome = watcher.run(["scripted_game", script], "--library", "libhud.so", status=2)
    assert "the selection takes in every GL call" in outcome.stderr
    watcher.run(["scripted_game", script + " ask"], "--library", "libhud.so", status=0)


@pytest.mark.parametrize("rule", ["libhud.so", "=libhud.so", "hud=", "hud=()"])
def test_a_bad_rule_is_named(watcher, rule):
    outcome = watcher.run(BROKEN, "--auto", "--party", rule, status=2)
    assert "--party: expected NAME=GLOB" in outcome.stderr and rule in outcome.stderr
    assert f"GLSTATEWATCH_PARTY={rule} is ignored" in watcher.preloaded(BROKEN, auto=1, party=rule).stderr


def test_the_manual_has_the_built_in_table():
    source = (ROOT / "interposer/parties/known.cpp").read_text()
    table = source[source.index("kKnownCode[]"):source.index("};", source.index("kKnownCode[]"))]
    globs = {word for text in re.findall(r'"([^"]*[*.(][^"]*)"', table) for word in text.split()}
    assert len(globs) > 30
    assert globs <= set(re.findall("`([^`\n]+)`", (ROOT / "docs/parties.md").read_text()))
