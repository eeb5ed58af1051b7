"""Drivers that hold to the letter of the specification, or fall short of what they announce."""

import pytest

STRICT = "strict core 4.5"
REJECTED = {"a float": "0x8C37", "a switch": "0x8C36", "a limit": "0x8E59"}


@pytest.mark.parametrize("token", REJECTED.values(), ids=REJECTED)
def test_the_watcher_asks_once_for_what_is_rejected_and_hides_the_error(cases, earlier_runs, token):
    outcome = cases.watched(STRICT, "sample_shading", STRICT_REJECTS=token, GLSTATEWATCH_CAPTURE="full")
    assert (outcome.stdout, outcome.errors) == ("", [])
    # A limit is also asked for when the table is laid out.
    assert outcome.stderr.count("strict driver: rejected") == (2 if token == REJECTED["a limit"] else 1)


@pytest.mark.parametrize("token", REJECTED.values(), ids=REJECTED)
@pytest.mark.parametrize("pending", ["none", "value", "operation"])
def test_a_guard_leaves_no_error_of_its_own_and_loses_none_of_the_programs(cases, token, pending):
    unguarded = cases.alone(STRICT, f"sample_shading {pending}").stdout
    assert ("error" in unguarded) == (pending != "none")
    outcome = cases.alone(STRICT, f"sample_shading {pending}", STRICT_REJECTS=token, GUARD="full")
    assert "strict driver: rejected" in outcome.stderr
    assert outcome.stdout == unguarded


def test_a_rejected_texture_parameter_is_not_read_again(cases):
    outcome = cases.watched("strict es 3.0", "leak max_level", STRICT_REJECTS="0x813D")
    assert (outcome.stdout, outcome.errors, outcome.stderr.count("strict driver: rejected")) == ("", [], 1)


@pytest.mark.parametrize("variables", [{}, {"STRICT_VERTEX_ARRAYS": "1"}], ids=["lenient", "strict"])
def test_current_values_are_watched_with_no_vertex_array_bound(cases, earlier_runs, variables):
    outcome = cases.watched(STRICT, "current_value 0", **variables)
    assert (outcome.stdout, outcome.errors) == ("array 0, value 0\n", [])
    outcome = cases.restored(STRICT, "current_value 7", **variables)
    assert outcome.stdout == "array 0, value 0\n"
    assert [(each["state"], each["after"]) for each in outcome.of_kind("state")] == [
        ("GL_CURRENT_VERTEX_ATTRIB", [7, 0, 0, 1])]
    assert cases.guarded(STRICT, "current_value 7", **variables) == "array 0, value 0\n"


@pytest.mark.parametrize("extension", ["EXT_shader_pixel_local_storage", "QCOM_tiled_rendering",
                                       "EXT_multisampled_render_to_texture"])
def test_no_read_binds_a_framebuffer_during_a_pass(cases, extension):
    context, announced = "strict es 3.0", {"MESA_EXTENSION_OVERRIDE": "+GL_" + extension}
    assert "the pass is broken" in cases.guarded(context, "stencil_in_a_pass"), "the case no longer needs a bind"
    assert cases.guarded(context, "stencil_in_a_pass", **announced) == ""
    outcome = cases.watched(context, "stencil_in_a_pass", **announced)
    assert (outcome.stdout, outcome.errors) == ("", [])


@pytest.mark.parametrize("setters", ["all", "plain"])
def test_depths_outside_0_to_1_come_back(cases, setters):
    variables = {"STRICT_DEPTHS": setters, "MESA_EXTENSION_OVERRIDE": "+GL_NV_depth_buffer_float"}
    assert cases.alone(STRICT, "unclamped_depths", **variables).stdout == "clear 0.5, range 0 0.5\n"
    assert cases.restored(STRICT, "unclamped_depths", **variables).stdout == "clear -1, range -1 1\n"
    assert cases.guarded(STRICT, "unclamped_depths", **variables) == "clear -1, range -1 1\n"
