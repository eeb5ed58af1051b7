"""A script outlives its frame and may leak. A run that differs from it in anything is still judged as it is."""

import pytest

from interposer.harness.expected import assert_findings, edit, finding, flattened, gl_error, state
from interposer.harness.watcher import EARLIER_RUNS

ONCE = {"count": 1, "first_frame": EARLIER_RUNS}


def play(watcher, case, *arguments):
    return watcher.preloaded(["scenarios", case, str(EARLIER_RUNS), *arguments])


def leak_counts(outcome):
    return {(one["state"], one["after"]): one["count"] for one in outcome.errors if one["state"].endswith("_RGB")}


def test_a_known_leak_that_leaves_the_default_once_is_a_finding_of_its_own(watcher):
    assert leak_counts(play(watcher, "leaks_another_value", "default")) == {
        ("GL_BLEND_SRC_RGB", "GL_SRC_ALPHA"): EARLIER_RUNS, ("GL_BLEND_SRC_RGB", "GL_ONE"): 1}


def test_a_known_leak_does_not_hide_another_of_the_same_call(watcher):
    assert leak_counts(play(watcher, "leaks_another_value", "other")) == {
        ("GL_BLEND_SRC_RGB", "GL_SRC_ALPHA"): EARLIER_RUNS + 1, ("GL_BLEND_DST_RGB", "GL_ONE"): 1}


@pytest.mark.also_sanitized
@pytest.mark.parametrize("case, way, name", [
    ("host_changes_a_premise", "sampler", "GL_TEXTURE_BINDING_2D"),
    ("host_changes_a_premise", "gate", "GL_BLEND_SRC_RGB"),
    ("host_changes_a_premise", "value", "GL_FRONT_FACE"),
    ("sdk_assigns_another_unit", "", "GL_TEXTURE_BINDING_2D")])
def test_a_value_is_inherited_in_the_one_run_that_reads_it(watcher, case, way, name):
    inherited = play(watcher, case, way).of_kind("inherited")
    assert [(one["count"], one["first_frame"]) for one in inherited if one["state"] == name] == [(1, EARLIER_RUNS)]


@pytest.mark.parametrize("earlier", ["always", "sometimes"])
@pytest.mark.parametrize("way, texture", [("own", None), ("hosts", 1), ("rejected", 2), ("default", 0)])
def test_a_run_that_edits_its_own_textures_is_blamed_for_the_one_edit_of_another(watcher, earlier, way, texture):
    edits = [] if texture is None else [
        edit("texture", texture, "GL_TEXTURE_MAG_FILTER", "GL_LINEAR", "GL_NEAREST", **ONCE)]
    errors = [gl_error("GL_INVALID_OPERATION", **ONCE)] if way == "rejected" else []
    assert_findings(play(watcher, "edits_after_a_bind", way, earlier).errors, edits + errors)


def test_a_sampler_that_another_context_has_set_is_noticed_in_the_next_run(watcher):
    inherited = play(watcher, "sharer_changes_a_premise").of_kind("inherited")
    assert [(one["count"], one["index"]) for one in inherited if one["state"] == "GL_TEXTURE_BINDING_2D"] == [(1, 1)]


@pytest.mark.parametrize("case, way, reader", [
    ("host_binds_a_deleted_texture", "alive", None), ("host_binds_a_deleted_texture", "deleted", "glDrawArrays"),
    ("host_binds_beside_a_leak", "2", None), ("host_binds_beside_a_leak", "1", "glDrawArrays")])
def test_only_a_write_that_reaches_a_leak_and_is_accepted_ends_it(watcher, case, way, reader):
    [leak] = play(watcher, case, way).of_kind("state")
    assert (leak["count"], flattened(leak)["used_by"]) == (EARLIER_RUNS + 1, reader)


@pytest.mark.also_sanitized
@pytest.mark.parametrize("way, expected", [
    ("nothing", []),
    ("matrix", [state("GL_MODELVIEW_STACK_DEPTH", 1, 2, set_by="glPushMatrix", **ONCE),
                finding("state", "GL_MODELVIEW_MATRIX", set_by="glTranslatef", **ONCE)]),
    ("attributes", [state("GL_ATTRIB_STACK_DEPTH", 0, 1, set_by="glPushAttrib", **ONCE),
                    state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", set_by="glDepthFunc", **ONCE)]),
    ("later", [finding("state", "GL_MODELVIEW_MATRIX", set_by="glScalef", **ONCE)])])
def test_a_run_that_pushes_is_blamed_for_what_it_forgets_once(watcher, way, expected):
    assert_findings(play(watcher, "forgets_after_a_push", way).errors, expected)


def test_a_leak_from_before_a_push_is_not_blamed_on_its_pop(watcher):
    assert_findings(play(watcher, "leaks_before_a_push").errors,
                    [state("GL_DEPTH_FUNC", "GL_LESS", "GL_ALWAYS", set_by="glDepthFunc", **ONCE)])


def test_a_pop_brings_the_colour_back_in_every_run(watcher):
    outcome = play(watcher, "pops_its_colour")
    assert (outcome.stdout, outcome.errors) == ("", [])
