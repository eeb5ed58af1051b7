"""Calls that repeat take shortcuts. What goes wrong once among them is still found and blamed."""

from collections import Counter

import pytest

from interposer.harness.expected import assert_findings, edit, enabled, finding, function_of, gl_error, state
from interposer.harness.oracle import changes_printed, disagreements
from interposer.harness.watcher import EARLIER_RUNS

ONCE = {"count": 1, "first_frame": EARLIER_RUNS}


def play(watcher, case, *arguments):
    return watcher.preloaded(["scenarios", case, str(EARLIER_RUNS), *arguments])


def test_the_last_of_many_writes_is_blamed_with_its_own_arguments_and_stack(watcher):
    leaks = {one["state"]: one for one in watcher.run(f"scenarios last_of_many_writes {EARLIER_RUNS}").errors}
    assert {name: (one["count"], one["set_by"]["call"]) for name, one in leaks.items()} == {
        "GL_SCISSOR_BOX": (1, "glScissor(40, 2, 3, 4)"), "GL_BLEND_COLOR": (1, "glBlendColor(1, 0.25, 0.5, 0.75)")}
    callers = [frame.get("function", "") for frame in leaks["GL_BLEND_COLOR"]["set_by"]["stack"]]
    assert "tint_once_in_a_while" in callers[1]


@pytest.mark.parametrize("callers, last", [(3, 0), (3, 1), (3, 2), (20, 2), (20, 17)])
def test_of_a_helpers_callers_and_keys_the_one_that_leaks_is_blamed(watcher, callers, last):
    [leak] = watcher.run(f"scenarios binds_through_a_helper {EARLIER_RUNS} {callers} {last}").errors
    assert (leak["state"], leak["count"], leak["set_by"]["call"]) == (
        "GL_UNIFORM_BUFFER_BINDING", 1, "glBindBuffer(GL_UNIFORM_BUFFER, 2)")
    assert f"bind_from<{last}>" in leak["set_by"]["stack"][1]["function"]


@pytest.mark.parametrize("changer", ["nobody", "host", "busy_host", "list", "pop", "region"])
@pytest.mark.parametrize("way", ["back", "leaves"])
def test_a_value_that_is_first_written_inside_a_primitive_is_judged_by_what_it_was(watcher, changer, way):
    errors = play(watcher, "first_writes_inside_a_primitive", changer, way).errors
    leak = state("GL_CURRENT_TEXTURE_COORDS", [5, 0, 0, 1], [6, 0, 0, 1], index=2, set_by="glMultiTexCoord2f", **ONCE)
    assert_findings([one for one in errors if one["region"] == "sdk"], [leak] if way == "leaves" else [])


@pytest.mark.parametrize("way, texture", [("known", 2), ("new", 3), ("rejected", 1)])
def test_a_run_that_ends_inside_a_primitive_leaks_the_last_texture_that_gl_accepted(watcher, way, texture):
    errors = play(watcher, "binds_before_an_open_primitive", way).errors
    assert [(one["after"], one["count"]) for one in errors if one.get("state") == "GL_TEXTURE_BINDING_2D"] == [
        (texture, 1)]


def test_a_current_value_is_judged_although_an_inner_region_leaves_a_primitive_open(watcher):
    assert_findings(play(watcher, "inner_region_stays_inside_a_primitive").errors, [
        state("GL_CURRENT_NORMAL", [0, 0, 1], [1, 0, 0], set_by="glNormal3f", **ONCE),
        enabled("GL_BEGIN_END", region="inner", **ONCE)])


def test_the_last_of_many_colours_is_blamed(watcher):
    [leak] = play(watcher, "last_of_many_colours").errors
    assert (leak["count"], leak["after"]) == (1, [40, 0.25, 0.5, 0.75])
    assert leak["set_by"]["call"] == "glColor4f(40, 0.25, 0.5, 0.75)"


@pytest.mark.parametrize("way, culprit", [("open", "glPushAttrib(GL_CURRENT_BIT)"),
                                          ("after", "glColor4f(41, 0.25, 0.5, 0.75)")])
def test_a_colour_that_is_pushed_leaks_by_a_missing_pop_or_by_a_later_write(watcher, way, culprit):
    leaks = {one["state"]: one for one in play(watcher, "colours_under_a_push", way).errors}
    assert leaks.keys() == {"GL_CURRENT_COLOR", *(["GL_ATTRIB_STACK_DEPTH"] if way == "open" else [])}
    leak = leaks["GL_CURRENT_COLOR"]
    assert (leak["count"], leak["after"], leak["set_by"]["call"]) == (1, [41, 0.25, 0.5, 0.75], culprit)


def test_an_edit_of_the_hosts_vertex_array_is_found_after_many_of_the_sdks_own(watcher):
    assert_findings(play(watcher, "edits_of_an_own_vertex_array").errors, [
        edit("vertex_array", 1, "GL_VERTEX_ATTRIB_ARRAY_ENABLED", False, True, index=1,
             set_by="glEnableVertexAttribArray", **ONCE)])


def test_a_unit_that_is_rejected_leaves_the_last_one_active(watcher):
    assert_findings(play(watcher, "binds_on_two_units").errors, [
        state("GL_TEXTURE_BINDING_2D", 0, 1, index=1, set_by="glBindTexture", **ONCE),
        gl_error("GL_INVALID_ENUM", **ONCE)])


def test_a_bind_that_is_rejected_does_not_hide_an_edit_of_the_hosts_texture(watcher):
    assert_findings(play(watcher, "edit_after_a_rejected_bind").errors, [
        edit("texture", 1, "GL_TEXTURE_MAG_FILTER", "GL_LINEAR", "GL_NEAREST", **ONCE),
        gl_error("GL_INVALID_OPERATION", **ONCE)])


@pytest.mark.parametrize("way, texture", [("hosts", 1), ("default", 0), ("deleted", 0)])
@pytest.mark.parametrize("profile", ["core", "es"])
def test_an_edit_of_another_texture_is_found_after_many_of_the_sdks_own(watcher, profile, way, texture):
    assert_findings(play(watcher, "edits_of_own_textures", profile, way).errors, [
        edit("texture", texture, "GL_TEXTURE_MAG_FILTER", "GL_LINEAR", "GL_NEAREST", **ONCE)])


def test_new_storage_for_the_hosts_buffer_is_found_after_much_for_the_sdks_own(watcher):
    assert_findings(play(watcher, "refills_own_buffers").errors, [
        edit("buffer", 1, "GL_BUFFER_MAPPED", True, False, set_by="glBufferData", **ONCE)])


@pytest.mark.also_sanitized
@pytest.mark.parametrize("texture, leaks", [(1, False), (2, True)])
def test_a_run_that_ends_inside_a_primitive_is_judged_by_its_last_bind(watcher, texture, leaks):
    bind = state("GL_TEXTURE_BINDING_2D", 1, 2, index=0, set_by="glBindTexture", **ONCE)
    assert_findings(play(watcher, "ends_inside_a_primitive", str(texture)).errors,
                    [enabled("GL_BEGIN_END", set_by="glBegin", **ONCE), *([bind] if leaks else [])])


@pytest.mark.also_sanitized
def test_the_deletion_of_a_streamed_buffer_is_blamed_for_the_binding_that_it_clears(watcher):
    assert_findings(play(watcher, "streams_buffers").errors,
                    [state("GL_ARRAY_BUFFER_BINDING", 1, 0, set_by="glDeleteBuffers", **ONCE)])


def test_state_is_inherited_when_a_gate_that_goes_on_and_off_is_first_on_in_a_draw(watcher):
    inherited = play(watcher, "inherits_behind_a_toggled_gate").of_kind("inherited")
    assert_findings([one for one in inherited if one["state"] == "GL_BLEND_SRC_RGB"],
                    [finding("inherited", "GL_BLEND_SRC_RGB", "GL_SRC_ALPHA", **ONCE)])


@pytest.mark.also_sanitized
@pytest.mark.parametrize("case", ["loops", "short_runs"])
@pytest.mark.parametrize("profile, seed, way", [
    ("core", 1, "marked"), ("compat", 2, "marked"), ("compat", 3, "unmarked"), ("es", 4, "unmarked"),
    ("core", 5, "marked sharing")])
def test_random_loops_are_what_the_programs_own_getters_see(watcher, case, profile, seed, way):
    watcher.environment["GALLIUM_NOOP"] = "1"
    command = f"oracle {case} {profile} {seed}"
    truth = watcher.alone(f"{command} reading")
    changes = changes_printed(truth.stdout)
    inherited = Counter(line for line in truth.stderr.splitlines() if line.startswith("inherited "))
    assert len(changes) > 1000 and len(inherited) == 4

    selection = {"function": "play_loop"} if way == "unmarked" else {}
    outcome = watcher.preloaded(f"{command} {way}", capture="touched", log="off", **selection)
    leaks = [one for one in outcome.errors if one["kind"] in ("state", "object_state")]
    assert not sorted(disagreements(leaks, changes))
    assert all(leak["set_by"] for leak in leaks)
    counted = Counter()
    for one in outcome.of_kind("inherited"):
        if one["state"] in ("GL_BLEND_SRC_RGB", "GL_TEXTURE_BINDING_2D"):
            counted[f"inherited {one['state']} {one.get('index')}"] += one["count"]
    assert counted == inherited


def test_the_last_of_many_writes_to_several_settings_is_blamed_for_each(watcher):
    leaks = {one["state"]: one["set_by"]["call"] for one in play(watcher, "writes_to_both_faces").errors}
    assert leaks == {"GL_STENCIL_FAIL": "glStencilOpSeparate(GL_FRONT, GL_DECR, GL_KEEP, GL_KEEP)",
                     "GL_STENCIL_BACK_FAIL": "glStencilOp(GL_INCR, GL_KEEP, GL_KEEP)"}


def test_a_missing_pop_among_many_is_found(watcher):
    assert_findings(play(watcher, "pushes_many_matrices").errors, [
        state("GL_MODELVIEW_STACK_DEPTH", 1, 2, set_by="glPushMatrix", **ONCE),
        finding("state", "GL_MODELVIEW_MATRIX", set_by="glTranslatef", **ONCE)])


def test_a_leak_that_a_later_run_sets_and_puts_back_is_still_followed(watcher):
    [leak] = play(watcher, "covers_a_leak").of_kind("state")
    assert (leak["state"], leak["used_by"]["call"]) == ("GL_DEPTH_FUNC", "glDrawArrays(GL_LINES, 0, 2)")


@pytest.mark.parametrize("earlier_runs", [0, EARLIER_RUNS])
@pytest.mark.parametrize("turn", [0, 1, 20])
def test_a_matrix_leak_is_not_blamed_on_the_balanced_pushes_and_pops_after_it(watcher, earlier_runs, turn):
    [leak] = watcher.preloaded(f"scenarios moves_between_pushes {earlier_runs} {turn}").errors
    assert (leak["state"], leak["set_by"]["call"]) == ("GL_MODELVIEW_MATRIX", "glTranslatef(1, 2, 3)")


def test_of_many_lists_the_one_that_leaks_is_named(watcher):
    [leak] = play(watcher, "calls_one_careless_list").errors
    assert (leak["state"], leak["set_by"]["call"]) == ("GL_LINE_WIDTH", "glCallList(2)")


def test_a_pop_is_blamed_for_a_material_that_no_call_has_set(watcher):
    blamed = {(one["state"], function_of(one["set_by"])) for one in play(watcher, "pops_colour_material").errors}
    assert blamed == {("GL_CURRENT_COLOR", "glColor3f"), ("GL_AMBIENT", "glPopAttrib"), ("GL_DIFFUSE", "glPopAttrib")}


@pytest.mark.parametrize("way", ["binds", "assigns"])
def test_a_texture_is_inherited_once_a_list_no_longer_hides_it(watcher, way):
    inherited = play(watcher, "samples_after_lists", way).of_kind("inherited")
    assert [one["count"] for one in inherited if one["state"] == "GL_TEXTURE_BINDING_2D"] == [1]


@pytest.mark.parametrize("way, function", [("one", "glBindTextureUnit"), ("many", "glBindTextures")])
def test_a_bind_that_names_no_target_leaks_at_its_textures_own(watcher, way, function):
    assert_findings(play(watcher, "binds_by_unit", way).errors,
                    [state("GL_TEXTURE_BINDING_CUBE_MAP", 0, 2, index=3, set_by=function, **ONCE)])


def test_a_material_leaks_with_the_colour_that_it_follows(watcher):
    leaks = {(one["state"], one["count"], function_of(one["set_by"]))
             for one in play(watcher, "colours_a_material").errors}
    assert leaks == {("GL_CURRENT_COLOR", 1, "glColor4f"), ("GL_EMISSION", 1, "glColor4f")}


@pytest.mark.parametrize("case, name", [("draws_from_many_vertex_arrays", "GL_VERTEX_ATTRIB_ARRAY_ENABLED"),
                                        ("clears_again_and_again", "GL_DEPTH_CLEAR_VALUE")])
def test_one_call_among_many_inherits_what_the_others_do_not(watcher, case, name):
    inherited = play(watcher, case).of_kind("inherited")
    assert [(one["count"], one["first_frame"]) for one in inherited if one["state"] == name] == [(1, EARLIER_RUNS)]


def test_a_bind_of_what_is_bound_already_is_not_blamed(watcher):
    leaks = {one["state"]: one["set_by"]["call"] for one in play(watcher, "binds_the_same_again").errors}
    assert leaks == {"GL_READ_FRAMEBUFFER_BINDING": "glBindFramebuffer(GL_READ_FRAMEBUFFER, 1)",
                     "GL_DRAW_FRAMEBUFFER_BINDING": "glBindFramebuffer(GL_FRAMEBUFFER, 1)"}


def test_the_hosts_deletion_of_a_texture_that_was_kept_from_a_stream_is_found(watcher):
    [conflict] = play(watcher, "keeps_one_of_a_stream").of_kind("bad_name")
    assert function_of(conflict["set_by"]) == "glDeleteTextures"
