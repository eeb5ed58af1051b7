"""Which leaks were read, what a region inherited, and what it would leak in another host."""

import pytest

from interposer.harness.expected import assert_findings, enabled, finding, function_of, label, source_line
from patience import once_ready

READERS = {
    "one_leak_drawn_with_and_one_overwritten": {"GL_BLEND": "glDrawArrays", "GL_DEPTH_FUNC": None},
    "row_length_read_by_upload_not_draw": {"GL_UNPACK_ROW_LENGTH": "glTexImage2D", "GL_BLEND_SRC_RGB": None},
    "blend_factor_read_once_blending_is_on": {"GL_BLEND_SRC_RGB": "glDrawArraysInstanced"},
    "active_unit_read_by_next_bind": {"GL_ACTIVE_TEXTURE": "glBindTexture"},
    "texture_left_on_unit_two 2": {"GL_TEXTURE_BINDING_2D[2]": "glDrawArrays"},
    "texture_left_on_unit_two 1": {"GL_TEXTURE_BINDING_2D[2]": None},
    "clear_and_read_back_read_their_own_state": {
        "GL_COLOR_CLEAR_VALUE": "glClear", "GL_PACK_ALIGNMENT": "glReadPixels", "GL_CULL_FACE": None},
    "scissor_read_by_blit": {"GL_SCISSOR_TEST": "glBlitFramebuffer", "GL_BLEND": None},
    "storage_buffer_read_by_dispatch": {
        "GL_SHADER_STORAGE_BUFFER_BINDING[1]": "glDispatchCompute", "GL_BLEND": None},
    "buffer_binding_read_by_edit": {
        "GL_ARRAY_BUFFER_BINDING": "glBufferData", "GL_COPY_READ_BUFFER_BINDING": None},
    "rejected_call_does_not_overwrite_a_leak": {"GL_DEPTH_FUNC": "glDrawArrays"},
    "leak_first_read_in_a_late_frame": {"GL_BLEND": "glDrawArrays"},
    "leak_never_read": {"GL_BLEND": None},
    "leak_read_inside_an_enclosing_region": {"GL_BLEND": "glDrawArrays"},
    "idle_leak_read_by_a_display_list": {"GL_BLEND_SRC_RGB": "glCallList"},
    "leak_read_after_the_host_switches_back": {"GL_BLEND": "glDrawArrays", "context": None},
    "leak_set_again_while_an_error_is_pending": {"GL_BLEND": None},
}


def inherited(name, value, reader, **fields):
    return finding("inherited", name, value, severity="warning", used_by=reader, **fields)


def latent(name, value, **fields):
    return finding("latent", name, value, value, severity="warning", **fields)


INHERITED = {
    "inherits_depth_test": [inherited("GL_DEPTH_TEST", True, "glDrawArrays")],
    "inherits_polygon_mode": [inherited("GL_POLYGON_MODE", "GL_LINE", "glDrawArrays")],
    "inherits_sampler": [inherited("GL_SAMPLER_BINDING", 1, "glDrawArrays", index=1)],
    "inherits_unpack_buffer": [inherited("GL_PIXEL_UNPACK_BUFFER_BINDING", 1, "glTexImage2D")],
    "inherits_colour_mask_in_clear": [inherited("GL_COLOR_WRITEMASK", [True, True, True, False], "glClear")],
    "inherits_pack_state_in_read_back": [inherited("GL_PACK_ROW_LENGTH", 8, "glReadPixels")],
    "inherits_primitive_restart": [inherited("GL_PRIMITIVE_RESTART", True, "glDrawElements")],
    "inherits_in_a_late_frame": [inherited("GL_SCISSOR_TEST", True, "glClear")],
    "inherits_mask_of_second_draw_buffer": [
        inherited("GL_COLOR_WRITEMASK", [False, True, True, True], "glClear", index=1)],
    "inherits_only_target_and_unread_state": [],
    "inherits_nothing_it_sets_itself": [],
}

LATENT = {
    "latent_array_reset_to_zero": [latent("GL_VERTEX_ARRAY_BINDING", 0, set_by="glBindVertexArray")],
    "latent_binding_saved_on_wrong_unit": [latent("GL_TEXTURE_BINDING_2D", 0, index=1)],
    "latent_read_only_after_it_was_set": [latent("GL_CULL_FACE", False)],
    "latent_outside_pushed_mask": [latent("GL_DEPTH_FUNC", "GL_LESS")],
    "latent_none_when_saved_by_getters": [],
    "clean_pushed_and_popped": [],
}


@pytest.fixture(params=["auto", "touched", "full", "seasoned"])
def capture(request):
    if request.param != "seasoned":
        return request.param
    request.getfixturevalue("seasoned")
    return "auto"


@pytest.mark.parametrize("case", READERS)
def test_first_reader_of_each_leak(watcher, case, capture):
    outcome = watcher.preloaded(f"scenarios {case}", capture=capture)
    assert {label(one): function_of(one.get("used_by")) for one in outcome.errors} == READERS[case]


@pytest.mark.parametrize("case", INHERITED)
def test_inherited(watcher, case, capture):
    outcome = watcher.preloaded(f"scenarios {case}", capture=capture)
    assert_findings(outcome.of_kind("inherited"), INHERITED[case])
    assert outcome.errors == []


@pytest.mark.parametrize("case", LATENT)
def test_latent(watcher, case, capture):
    outcome = watcher.preloaded(f"scenarios {case}", capture=capture)
    assert_findings(outcome.of_kind("latent"), LATENT[case])
    assert outcome.errors == []


def test_the_reader_has_a_source_line(watcher):
    [leak] = watcher.run("scenarios active_unit_read_by_next_bind").errors
    assert leak["used_by"]["call"] == "glBindTexture(GL_TEXTURE_2D, 0)"
    assert "glBindTexture(" in source_line(leak["used_by"]["stack"][0])


@pytest.mark.parametrize("case, status", [
    ("leak_never_read", 0), ("leak_never_read dies", 1), ("scissor_read_by_blit", 1)])
def test_fail_on_used_passes_only_leaks_known_to_be_unread(watcher, case, status):
    assert watcher.run(f"scenarios {case}", "--fail-on", "used", status=None).status == status


def test_a_leak_still_live_in_a_stopped_program_counts_as_used(watcher):
    outcome = watcher.run("scenarios unread_leak_in_an_endless_program", "--fail-on", "used", "--frames", "5")
    assert_findings(outcome.errors, [enabled("GL_BLEND", used_by=None, live=True)])


def test_a_leak_stays_live_when_the_timeout_leads_to_a_clean_exit(watcher):
    command = "scenarios unread_leak_in_a_program_that_exits_when_asked"
    outcome = once_ready(
        lambda seconds: watcher.run(command, "--fail-on", "used", "--timeout", seconds, status=None))
    assert_findings(outcome.errors, [enabled("GL_BLEND", used_by=None, live=True)])
    assert outcome.status == 1 and outcome.report["processes"][0]["complete"]


def test_state_that_the_host_sets_late_is_inherited_from_then_on(watcher):
    outcome = watcher.preloaded("scenarios host_sets_state_only_in_late_runs")
    assert {one["state"]: one["count"] for one in outcome.of_kind("inherited")} == {
        "GL_CURRENT_PROGRAM": 60, "GL_VERTEX_ARRAY_BINDING": 60, "GL_CULL_FACE": 40, "GL_CULL_FACE_MODE": 20}
