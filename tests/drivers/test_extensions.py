"""State that comes with an extension or has a rare setter, and repairs that GL makes hard."""

import pytest

COMPATIBILITY = "mesa compat 4.5"


@pytest.mark.parametrize("context, leak, state, setter", [
    ("mesa es 2.0", "pack_subimage", "GL_PACK_ROW_LENGTH", "glPixelStorei"),
    ("mesa es 2.0", "wrap_r", "GL_TEXTURE_WRAP_R", "glTexParameteri"),
    ("mesa es 2.0", "max_level", "GL_TEXTURE_MAX_LEVEL", "glTexParameteri"),
    ("mesa es 2.0", "read_buffer", "GL_READ_BUFFER", "glReadBufferNV"),
    ("mesa es 2.0", "occlusion", "GL_CURRENT_QUERY", "glBeginQueryEXT"),
    ("mesa es 3.0", "pipeline", "GL_PROGRAM_PIPELINE_BINDING", "glBindProgramPipelineEXT"),
    ("angle es 3.0", "pipeline", "GL_PROGRAM_PIPELINE_BINDING", "glBindProgramPipelineEXT"),
    ("mesa es 3.0", "border", "GL_TEXTURE_BORDER_COLOR", "glTexParameterfv"),
    ("mesa es 3.1", "bounding_box", "GL_PRIMITIVE_BOUNDING_BOX", "glPrimitiveBoundingBoxEXT"),
    ("mesa es 3.1", "primitives", "GL_CURRENT_QUERY", "glBeginQuery"),
    ("angle es 2.0", "border", "GL_TEXTURE_BORDER_COLOR", "glTexParameterfv"),
    ("angle es 2.0", "reverse_rows", "GL_PACK_REVERSE_ROW_ORDER_ANGLE", "glPixelStorei"),
    ("angle es 3.1", "wireframe", "GL_POLYGON_MODE", "glPolygonModeANGLE"),
    (COMPATIBILITY, "pack_invert", "GL_PACK_INVERT_MESA", "glPixelStorei"),
    (COMPATIBILITY, "flip_y", "GL_FRAMEBUFFER_FLIP_Y_MESA", "glFramebufferParameteri"),
    (COMPATIBILITY, "two_side", "GL_STENCIL_TEST_TWO_SIDE_EXT", "glEnable"),
    (COMPATIBILITY, "stencil_face", "GL_ACTIVE_STENCIL_FACE_EXT", "glActiveStencilFaceEXT"),
    (COMPATIBILITY, "stencil_ati", "GL_STENCIL_BACK_FUNC", "glStencilFuncSeparateATI"),
    (COMPATIBILITY, "default_store", "GL_UNPACK_ALIGNMENT", "glClientAttribDefaultEXT"),
    (COMPATIBILITY, "default_arrays", "GL_VERTEX_ATTRIB_ARRAY_ENABLED", "glClientAttribDefaultEXT"),
    (COMPATIBILITY, "restart", "GL_PRIMITIVE_RESTART", "glEnableClientState"),
    ("mesa compat 3.0", "restart", "GL_PRIMITIVE_RESTART_NV", "glEnableClientState"),
])
def test_a_leak_is_found_blamed_and_restored(cases, earlier_runs, context, leak, state, setter):
    outcome = cases.restored(context, f"leak {leak}")
    assert outcome.stdout == ""
    found = [(each["state"], each["set_by"]["call"].split("(")[0], each["restored"]) for each in outcome.errors]
    # Mesa resets this one array to a size that is not its default.
    assert [each for each in found if each[0] != "GL_SECONDARY_COLOR_ARRAY_SIZE"] == [(state, setter, True)]


def test_binding_a_pbuffer_replaces_the_hosts_image(cases, earlier_runs):
    found = {each["state"]: each["set_by"]["call"] for each in cases.watched(COMPATIBILITY, "leak pbuffer").errors}
    assert found.get("GL_TEXTURE_WIDTH", "").startswith("eglBindTexImage(")


@pytest.mark.parametrize("switch, latent", [(0x8E51, ["GL_SAMPLE_MASK"]), (0x8F9D, ["GL_PRIMITIVE_RESTART"]),
                                            (0x8D69, ["GL_PRIMITIVE_RESTART_FIXED_INDEX"]), (0x0B71, [])])
def test_a_push_does_not_save_what_is_in_no_attribute_group(cases, switch, latent):
    assert [each["state"] for each in cases.watched(COMPATIBILITY, f"under_push {switch}").findings] == latent


@pytest.mark.parametrize("before, after, errors, mapped", [
    ("none", "persistent", [], 1),
    ("none", "plain", ["GL_BUFFER_MAPPED"], 0),
    ("persistent", "none", ["GL_BUFFER_MAPPED"], 0),
    ("persistent", "plain", ["GL_MAP_PERSISTENT_BIT"], 1),
])
def test_only_a_new_persistent_mapping_may_stay(cases, before, after, errors, mapped):
    outcome = cases.restored("mesa core 4.5", f"mapping {before} {after}")
    assert ([each["state"] for each in outcome.errors], outcome.stdout) == (errors, f"mapped {mapped}\n")


OLD_CONTEXTS = ["mesa es 3.0", "mesa compat 3.0", "angle es 3.1"]


@pytest.mark.parametrize("context", OLD_CONTEXTS)
@pytest.mark.parametrize("kind", ["2d", "array"])
def test_a_texture_is_attached_again_where_gl_does_not_tell_its_target(cases, context, kind):
    assert cases.guarded(context, f"detach {kind} bound") == "texture 1\n"
    assert cases.guarded(context, f"detach {kind} unbound").endswith("no safe way to set it to that value\ndetached\n")
    assert cases.restored(context, f"detach {kind} unbound").stdout == "texture 1\n"


def test_no_target_is_guessed_in_a_context_without_errors(cases):
    outcome = cases.restored("mesa es 3.0", "detach array unbound", MESA_NO_ERROR="1")
    assert outcome.stdout == "detached\n"
    assert [each.get("restored", False) for each in outcome.errors] == [False]


@pytest.mark.parametrize("context", ["mesa core 4.5", COMPATIBILITY, "mesa es 3.0", "angle es 3.0"])
def test_the_watcher_finds_nothing_in_the_librarys_own_trials_and_reads(cases, context):
    outcome = cases.watched(context, "current_value 7", GUARD="full")
    assert (outcome.stdout, outcome.findings) == ("array 0, value 0\n", [])
