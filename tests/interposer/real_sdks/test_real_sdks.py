"""libmpv, Dear ImGui and FTGL, with markers and without."""

import pytest

from interposer.harness.expected import assert_findings, labels, state

MPV_LEAKS = {
    "GL_ACTIVE_TEXTURE", "GL_VIEWPORT", "GL_BLEND", "GL_SCISSOR_BOX", "GL_SCISSOR_TEST",
    "GL_COLOR_CLEAR_VALUE", "GL_UNPACK_ALIGNMENT", "GL_VERTEX_ARRAY_BINDING", "GL_ARRAY_BUFFER_BINDING",
    "GL_CURRENT_PROGRAM", "GL_TEXTURE_BINDING_2D[0]", "GL_TEXTURE_BINDING_2D[1]",
    "GL_UNIFORM_BUFFER_BINDING", "GL_UNIFORM_BUFFER_BINDING[0]"}

IMGUI_GL2_LEAKS = {
    "GL_VERTEX_ARRAY", "GL_NORMAL_ARRAY", "GL_VERTEX_ARRAY_SIZE", "GL_VERTEX_ARRAY_STRIDE",
    "GL_VERTEX_ARRAY_POINTER", "GL_COLOR_ARRAY_TYPE", "GL_COLOR_ARRAY_STRIDE", "GL_COLOR_ARRAY_POINTER",
    "GL_TEXTURE_COORD_ARRAY_SIZE[0]", "GL_TEXTURE_COORD_ARRAY_STRIDE[0]", "GL_TEXTURE_COORD_ARRAY_POINTER[0]"}

IMGUI_GL3_RESTORES = {
    "GL_ACTIVE_TEXTURE", "GL_ARRAY_BUFFER_BINDING", "GL_BLEND_DST_ALPHA", "GL_BLEND_DST_RGB",
    "GL_BLEND_SRC_RGB", "GL_CULL_FACE", "GL_CURRENT_PROGRAM", "GL_DEPTH_TEST", "GL_SAMPLER_BINDING",
    "GL_SCISSOR_BOX", "GL_TEXTURE_BINDING_2D", "GL_VERTEX_ARRAY_BINDING", "GL_VIEWPORT"}

FTGL_LEAKS = {"GL_TEXTURE_BINDING_2D[0]", "GL_CURRENT_TEXTURE_COORDS[0]", "GL_TEXTURE_ENV_MODE[0]"}


@pytest.fixture(params=["marked", "unmarked"])
def watch_sdk(request, watcher):
    """Returns the outcome, and the errors of the region in which the SDK draws."""
    def watch(command, entry, **selection):
        marked = request.param == "marked"
        outcome = watcher.preloaded(f"{command} {request.param}", **({} if marked else selection))
        assert sum(outcome.runs.values()) >= 5
        region = "sdk" if marked else entry
        assert outcome.runs[region] >= 4
        return outcome, [one for one in outcome.errors if one["region"] == region]
    return watch


def states(findings):
    return {one["state"] for one in findings}


@pytest.mark.also_sanitized
def test_libmpv_leaks_fourteen_values(watch_sdk):
    outcome, errors = watch_sdk("mpv_host bare", "mpv_render_context_render", library="libmpv.so*")
    assert labels(errors) == MPV_LEAKS
    assert "GL_UNPACK_ROW_LENGTH" in states(outcome.of_kind("latent"))


@pytest.mark.also_sanitized
def test_imgui_gl3_backend_is_clean(watch_sdk):
    entry = "ImGui_ImplOpenGL3_RenderDrawData"
    outcome, _ = watch_sdk("imgui_host gl3", entry, function=entry)
    assert outcome.errors == []
    assert states(outcome.of_kind("latent")) & IMGUI_GL3_RESTORES == set()


@pytest.mark.also_sanitized
def test_imgui_gl2_backend_leaks_its_client_arrays(watch_sdk):
    entry = "ImGui_ImplOpenGL2_RenderDrawData"
    outcome, errors = watch_sdk("imgui_host gl2", entry, function=entry)
    assert labels(errors) == IMGUI_GL2_LEAKS
    assert {"GL_COLOR_ARRAY", "GL_TEXTURE_COORD_ARRAY"} <= states(outcome.of_kind("latent"))


@pytest.mark.also_sanitized
def test_ftgl_leaks_its_texture_state(watch_sdk):
    _, errors = watch_sdk("ftgl_host texture_font", "FTFont::Render", library="libftgl.so*")
    assert labels(errors) == FTGL_LEAKS


def test_libmpv_under_a_full_guard_is_clean(watcher):
    outcome = watcher.run("mpv_host under_full_guard", status=0)
    assert (outcome.errors, outcome.runs) == ([], {"sdk": 5})


def test_a_hand_written_guard_is_caught_on_its_vertex_array(watcher):
    errors = watcher.preloaded("mpv_host under_hand_written_guard").errors
    assert labels(errors) == MPV_LEAKS - {
        "GL_BLEND", "GL_SCISSOR_TEST", "GL_SCISSOR_BOX", "GL_ARRAY_BUFFER_BINDING"}
    [array] = [one for one in errors if one["state"] == "GL_VERTEX_ARRAY_BINDING"]
    assert_findings([array], [state("GL_VERTEX_ARRAY_BINDING", 1, 0)])


def test_the_report_explains_libmpvs_black_video(watcher):
    outcome = watcher.preloaded("mpv_host under_depth_test_and_culling")
    assert outcome.stdout == "black\n"
    assert {"GL_DEPTH_TEST", "GL_CULL_FACE"} <= states(outcome.of_kind("inherited"))


@pytest.mark.parametrize("marking, selection", [("marked", {}), ("unmarked", {"library": "libmpv.so*"})])
def test_libmpv_draws_its_picture_when_isolated(watcher, marking, selection):
    outcome = watcher.preloaded(f"mpv_host under_depth_test_and_culling {marking}", isolate=1, **selection)
    assert outcome.stdout == "red\n"


@pytest.mark.parametrize("command, guest, leaks", [
    ("mpv_host bare", "libmpv.so.2", MPV_LEAKS), ("imgui_host gl2", "Dear ImGui", IMGUI_GL2_LEAKS),
    ("imgui_host gl3", "Dear ImGui", set()), ("ftgl_host texture_font", "libftgl.so.2", FTGL_LEAKS)])
def test_auto_finds_what_naming_the_sdk_finds(watcher, command, guest, leaks):
    outcome = watcher.preloaded(f"{command} unmarked", auto=1)
    assert list(outcome.runs) == [guest]
    assert labels(outcome.errors) >= leaks and bool(outcome.errors) == bool(leaks)
