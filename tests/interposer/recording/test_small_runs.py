"""Small runs that repeat follow a script. Their findings are still those of ordinary runs."""

from collections import Counter

import pytest

from interposer.harness.expected import assert_findings, gl_error, state
from interposer.harness.oracle import changes_printed, disagreements


def test_an_error_in_one_of_many_small_runs_is_found_and_reaches_the_program(watcher):
    outcome = watcher.preloaded("scenarios small_runs 3000 error")
    assert (outcome.stdout, outcome.runs) == ("error 0x500\n", {"sdk": 3001})
    assert_findings(outcome.errors, [gl_error("GL_INVALID_ENUM", count=1),
                                     state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", count=1)])
    assert [one["set_by"]["call"] for one in outcome.of_kind("state")] == ["glDepthFunc(GL_GREATER)"]


def test_an_error_of_the_hosts_between_small_runs_stays_the_hosts(watcher):
    outcome = watcher.preloaded("scenarios small_runs 3000 earlier")
    assert (outcome.stdout, outcome.runs, outcome.findings) == ("error 0x502\n", {"sdk": 3001}, [])


@pytest.mark.also_sanitized
def test_an_exit_in_one_of_many_small_runs_is_reported_as_in_a_first(watcher):
    first, late = (watcher.preloaded(f"scenarios small_runs {runs} exit") for runs in (0, 3000))
    assert [one["kind"] for one in late.findings] == [one["kind"] for one in first.findings] == ["unbalanced"]
    assert late.report.get("gaps") == first.report.get("gaps")


@pytest.mark.also_sanitized
def test_a_thread_follows_no_script_of_one_that_has_ended(watcher):
    outcome = watcher.preloaded("scenarios small_runs_on_one_thread_after_another")
    assert outcome.runs == {"icon": int(outcome.stdout)}
    assert [one["count"] for one in outcome.of_kind("state")] == [1]


def inherited_count(outcome, name):
    return sum(one["count"] for one in outcome.of_kind("inherited") if one["state"] == name)


def test_what_a_small_run_samples_depends_on_the_unit_that_the_host_has_selected(watcher):
    outcome = watcher.preloaded("scenarios small_runs_on_the_hosts_unit")
    assert inherited_count(outcome, "GL_TEXTURE_BINDING_2D") == int(outcome.stdout) > 0


def test_small_runs_inherit_what_a_pop_in_the_run_around_them_brings_back(watcher):
    outcome = watcher.preloaded("scenarios small_runs_around_a_pop")
    assert inherited_count(outcome, "GL_CULL_FACE") == int(outcome.stdout) > 0


@pytest.mark.also_sanitized
@pytest.mark.parametrize("profile, seed, way, kinds, prove", [
    ("core", 1, "marked", 12, 0), ("compat", 2, "marked", 12, 0), ("es", 3, "marked", 3, 0),
    ("core", 4, "unmarked", 1, 0), ("compat", 5, "unmarked", 2, 0), ("es", 6, "unmarked", 1, 0),
    ("core", 7, "nested", 12, 0), ("compat", 8, "nested", 3, 0), ("core", 9, "unmarked", 1, 1)])
def test_small_runs_that_stray_are_what_the_programs_own_getters_see(watcher, profile, seed, way, kinds, prove):
    watcher.environment["GALLIUM_NOOP"] = "1"
    command = f"oracle widgets {profile} {seed} {way} {kinds}"
    truth = watcher.alone(f"{command} reading")
    changes = changes_printed(truth.stdout)
    runs = [line.split("\t")[1:] for line in truth.stderr.splitlines() if line.startswith("run\t")]
    inherited = Counter((region, name) for region, *names in runs for name in names if name)
    assert len(changes) > 50 and inherited

    selection = {"function": "draw_widget"} if way == "unmarked" else {}
    outcome = watcher.preloaded(command, capture="touched", prove=prove, **selection)
    assert outcome.runs == Counter(region for region, *_ in runs) + Counter(frame=60 * (way == "nested"))
    leaks = [one for one in outcome.of_kind("state") if one["region"] != "frame"]
    assert not sorted(disagreements(leaks, changes))
    for leak in leaks:
        assert leak["set_by"]["call"].endswith(f"{leak['after']})")
    counted = Counter()
    for one in outcome.of_kind("inherited"):
        if one["state"] in ("GL_CULL_FACE", "GL_BLEND_SRC_RGB"):
            counted[one["region"], one["state"]] += one["count"]
    assert counted == inherited
