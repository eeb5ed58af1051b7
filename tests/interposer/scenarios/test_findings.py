"""Each fault gives exactly its findings, and each clean look-alike gives none."""

import json
from unittest.mock import ANY

import jsonschema
import pytest

from interposer.harness.expected import after_earlier_runs, assert_findings, deleted, edit, growing, state
from interposer.harness.scenarios import ON_EGL, ON_GLX
from interposer.harness.watcher import EARLIER_RUNS

OBJECT_TYPES = [
    "buffer", "texture", "renderbuffer", "sampler", "vertex_array", "framebuffer", "query",
    "transform_feedback", "program_pipeline", "program", "shader", "display_list", "sync"]
ARRANGEMENTS = ["sdk_as_library", "sdk_in_executable", "sdk_in_engine_library"]


@pytest.mark.parametrize("case", ON_EGL)
def test_scenario(watcher, case, capture):
    outcome = watcher.preloaded(f"scenarios {case}", capture=capture)
    assert_findings(outcome.errors, ON_EGL[case])
    assert list(outcome.runs) == ["sdk"]


@pytest.mark.also_sanitized
@pytest.mark.parametrize("case", ON_EGL)
def test_scenario_in_a_later_run(watcher, seasoned, case):
    outcome = watcher.preloaded(f"scenarios {case}")
    assert_findings(outcome.errors, after_earlier_runs(ON_EGL[case]))
    assert outcome.runs["sdk"] > EARLIER_RUNS
    assert [one for one in outcome.findings if one["first_frame"] < EARLIER_RUNS] == []


@pytest.mark.also_sanitized
@pytest.mark.parametrize("case", ON_GLX)
def test_glx_scenario(watcher, display, case):
    outcome = watcher.preloaded(f"scenarios {case}")
    assert_findings(outcome.errors, ON_GLX[case])
    assert list(outcome.runs) == ["sdk"]


def test_every_texture_unit_is_covered(watcher, capture):
    outcome = watcher.preloaded("scenarios texture_left_on_last_unit", capture=capture)
    assert_findings(outcome.errors, [state("GL_TEXTURE_BINDING_2D", 0, 1, index=int(outcome.stdout))])


def test_a_stencil_reference_left_at_zero_beside_another_framebuffer(watcher, capture):
    outcome = watcher.preloaded("scenarios stencil_reference_zeroed_as_the_framebuffer_changes", capture=capture)
    assert_findings(outcome.errors, [state("GL_STENCIL_REF", 5, 0), state("GL_DRAW_FRAMEBUFFER_BINDING", 1, 0)])


@pytest.mark.also_sanitized
def test_deleting_each_type_of_host_object(watcher):
    outcome = watcher.preloaded("scenarios each_host_object_deleted")
    names = {kind: int(name) for kind, name in map(str.split, outcome.stdout.splitlines())}
    names["sync"] = ANY
    assert_findings(outcome.errors, [deleted(kind, names[kind], region=kind) for kind in OBJECT_TYPES])


@pytest.mark.also_sanitized
def test_leaking_each_type_of_object(watcher):
    outcome = watcher.preloaded("scenarios each_object_type_leaked")
    assert_findings(outcome.errors, [growing(kind, region=kind) for kind in OBJECT_TYPES])


def test_replacing_each_type_of_object_is_no_leak(watcher):
    outcome = watcher.preloaded("scenarios each_object_type_replaced_every_run")
    assert outcome.errors == []
    assert outcome.runs == dict.fromkeys(OBJECT_TYPES, 200)


@pytest.mark.also_sanitized
def test_labels_stand_beside_names(watcher):
    outcome = watcher.preloaded("scenarios labelled_objects")
    assert_findings(outcome.errors, [
        edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3),
        state("GL_TEXTURE_BINDING_2D", 1, 2, index=0, before_label="terrain", after_label="atlas")])
    assert outcome.of_kind("object_state")[0]["object"]["label"] == "terrain"
    assert "terrain" in outcome.stderr


@pytest.mark.parametrize("program", ARRANGEMENTS)
def test_objects_made_in_a_region_are_the_sdks_own(watcher, program, capture):
    outcome = watcher.preloaded(f"{program} marked_set_up", capture=capture)
    assert outcome.errors == []
    assert outcome.runs == {"set-up": 1, "sdk": 5}


@pytest.mark.parametrize("program", ARRANGEMENTS)
def test_the_engines_objects_stay_the_hosts(watcher, program, capture):
    outcome = watcher.preloaded(f"{program} engine_texture_edited", capture=capture)
    assert_findings(outcome.errors, [edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3, count=1)])


def test_a_library_owns_what_it_made_outside_regions(watcher, capture):
    outcome = watcher.preloaded("sdk_as_library unmarked_set_up", capture=capture)
    assert outcome.errors == []
    assert outcome.runs == {"sdk": 5}


@pytest.mark.parametrize("program", ["sdk_in_executable", "sdk_in_engine_library"])
def test_a_static_sdk_is_told_to_mark_its_set_up(watcher, program):
    outcome = watcher.preloaded(f"{program} unmarked_set_up")
    assert_findings(outcome.errors, [
        edit("texture", 2, "GL_TEXTURE_BASE_LEVEL", 0, 1), deleted("texture", 2)])
    assert "mark" in outcome.of_kind("object_state")[0]["hint"].lower()


def test_report_describes_the_process(watcher):
    outcome = watcher.preloaded("scenarios leak_starts_in_a_late_frame")
    [process] = outcome.report["processes"]
    assert (outcome.folder / f"glstatewatch.{process['pid']}.json").exists()
    assert process["command"] == [str(watcher.programs / "scenarios"), "leak_starts_in_a_late_frame"]
    assert (process["frames"], process["complete"]) == (500, True)
    [context] = process["contexts"]
    assert "Core Profile" in context["version"] and "llvmpipe" in context["renderer"]


@pytest.mark.parametrize("case", [
    "random_calls compat 1", "labelled_objects", "each_host_object_deleted", "vertex_array_lost_every_frame",
    "context_left_released", "end_without_begin", "inherits_depth_test", "debug_callback_replaced"])
def test_report_follows_the_schema(watcher, pytestconfig, case):
    schema = json.loads((pytestconfig.rootpath / "docs/report.schema.json").read_text())
    outcome = watcher.preloaded(f"scenarios {case}")
    assert outcome.findings
    jsonschema.validate(outcome.report, schema)
