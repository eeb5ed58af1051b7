"""Small runs that repeat follow a script. Their findings are still those of ordinary runs."""

from collections import Counter

import pytest

from interposer.harness.expected import assert_findings, flattened, gl_error, state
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


def counts(outcome, kind, *states):
    counted = Counter()
    for one in outcome.of_kind(kind):
        if one["state"] in states and one["region"] != "frame":
            counted[one["region"], one["state"]] += one["count"]
    return counted


def inherited_count(outcome, name):
    return counts(outcome, "inherited", name).total()


def test_an_unsaved_bind_is_latent_on_the_unit_and_with_the_value_that_each_run_finds(watcher):
    outcome = watcher.preloaded("scenarios small_runs_that_save_nothing")
    counted = {f"{one['index']} {one['after']} {one['count']}" for one in outcome.of_kind("latent")}
    assert counted == set(outcome.stdout.splitlines())
    assert not outcome.errors


@pytest.mark.parametrize("way", ["enables", "host_enables", "host_writes_back", "other_program", "other_sdk"])
def test_one_late_small_run_is_the_first_to_read_a_live_leak(watcher, way):
    for reads in (0, 1):
        outcome = watcher.preloaded(f"scenarios small_runs_beside_a_leak {way} {reads}")
        leaks = [flattened(one) for one in outcome.of_kind("state")]
        assert {leak["used_by"] for leak in leaks} == {"glDrawArrays" if reads else None}


def test_small_runs_that_rely_on_their_own_value_find_it_stale_when_the_host_has_changed_it(watcher):
    outcome = watcher.preloaded("scenarios small_runs_with_a_cache")
    assert counts(outcome, "stale", "GL_VIEWPORT").total() == int(outcome.stdout) > 0


def test_what_a_small_run_samples_depends_on_the_unit_that_the_host_has_selected(watcher):
    outcome = watcher.preloaded("scenarios small_runs_on_the_hosts_unit")
    assert inherited_count(outcome, "GL_TEXTURE_BINDING_2D") == int(outcome.stdout) > 0


def test_small_runs_inherit_what_a_pop_in_the_run_around_them_brings_back(watcher):
    outcome = watcher.preloaded("scenarios small_runs_around_a_pop")
    assert inherited_count(outcome, "GL_CULL_FACE") == int(outcome.stdout) > 0


@pytest.mark.also_sanitized
@pytest.mark.parametrize("profile, seed, way, kinds, prove", [
    ("core", 1, "marked", "12 tidy", 0), ("compat", 2, "marked", "12 tidy", 0), ("es", 3, "marked", "3 tidy", 0),
    ("core", 4, "unmarked", "1 tidy", 0), ("compat", 5, "unmarked", "2 tidy", 0), ("es", 6, "unmarked", "1 tidy", 0),
    ("core", 7, "nested", "12 tidy", 0), ("compat", 8, "nested", "3 tidy", 0), ("core", 9, "unmarked", "1 tidy", 1),
    ("core", 10, "marked", "12 careless", 0), ("compat", 11, "nested", "6 careless", 0),
    ("es", 12, "unmarked", "2 careless", 1)])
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
    assert counts(outcome, "inherited", "GL_CULL_FACE", "GL_BLEND_SRC_RGB") == inherited
    latent = Counter(tuple(line.split("\t")[1:]) for line in truth.stderr.splitlines() if line.startswith("latent\t"))
    assert counts(outcome, "latent", "GL_DEPTH_FUNC", "GL_FRONT_FACE", "GL_LINE_WIDTH") == latent
