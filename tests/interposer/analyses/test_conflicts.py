"""Each pair is run broken and cured. The driver's own result says which of the two it is."""

import pytest

from interposer.harness.expected import flattened, source_line

CONFLICTS = {"overwritten", "stale", "no_context", "bad_name", "unsynchronized"}
WAYS = {"markers": ("markers", {}), "group": ("group", {"group": "sdk"}),
        "library": ("none", {"library": "libguest.so"}), "function": ("none", {"function": "run_guest"})}
# No region's first runs, and no other spell, reach this far.
LATE = 100

# The kind, the state or type of object, the write and the read.
PAIRS = {
    "upload_lands_in_hosts_texture": ("overwritten", "texture", "glTexSubImage2D", "glDrawArrays"),
    "upload_beside_hosts_texel": ("overwritten", "texture", "glTexSubImage2D", "glDrawArrays"),
    "upload_that_gl_accepts": ("overwritten", "texture", "glTexSubImage2D", "glDrawArrays"),
    "copy_lands_in_hosts_texture": ("overwritten", "texture", "glCopyTexSubImage2D", "glDrawArrays"),
    "host_uploads_again_or_not": ("overwritten", "texture", "glTexSubImage2D", "glDrawArrays"),
    "vertex_range": ("overwritten", "buffer", "glBufferSubData", "glDrawArrays"),
    "mapped_for_writing": ("overwritten", "buffer", "glMapBufferRange", "glDrawArrays"),
    "uniform_block_range": ("overwritten", "buffer", "glBufferSubData", "glDrawArrays"),
    "indices_of_hosts_array": ("overwritten", "buffer", "glBufferSubData", "glDrawElements"),
    "uniform_that_host_set": ("overwritten", "program", "glUniform4f", "glDrawArrays"),
    "depth_cleared_beyond_inset": ("overwritten", "framebuffer", "glClear", "glDrawArrays"),
    "depth_of_framebuffer_cleared": ("overwritten", "framebuffer", "glClearBufferfi", "glDrawArrays"),
    "depth_blitted_over": ("overwritten", "framebuffer", "glBlitFramebuffer", "glDrawArrays"),
    "depth_cleared_too_early": ("overwritten", "framebuffer", "glClear", "glDrawArrays"),
    "stencil_bit_cleared": ("overwritten", "framebuffer", "glClear", "glDrawArrays"),
    "stencil_bit_drawn_over": ("overwritten", "framebuffer", "glDrawArrays", "glDrawArrays"),
    "host_uploads_into_sdks_texture": ("stale", "texture", "glTexSubImage2D", "glDrawArrays"),
    "cached_texture": ("stale", "GL_TEXTURE_BINDING_2D", "glBindTexture", "glDrawArrays"),
    "cached_program": ("stale", "GL_CURRENT_PROGRAM", "glUseProgram", "glDrawArrays"),
    "cached_unit": ("stale", "GL_ACTIVE_TEXTURE", "glActiveTexture", "glDrawArrays"),
    "cached_default": ("stale", "GL_SCISSOR_TEST", "glEnable", "glDrawArrays"),
    "cached_viewport": ("stale", "GL_VIEWPORT", "glViewport", "glDrawArrays"),
    "name_is_hosts_in_this_context": ("bad_name", "framebuffer", None, "glBindFramebuffer"),
}
OTHER_PAIRS = {
    "host_copies_by_name core": ("overwritten", "texture", "glTexSubImage2D", "glCopyImageSubData"),
    "attached_name_used_again compat": ("bad_name", "texture", "glDeleteTextures", "glReadPixels"),
    "attached_name_used_again es": ("bad_name", "texture", "glDeleteTextures", "glReadPixels"),
    "cached_array es": ("stale", "GL_VERTEX_ATTRIB_ARRAY_ENABLED", "glDisableVertexAttribArray", "glDrawArrays"),
    "own_name_taken_by_host es": ("bad_name", "texture", "glDeleteTextures", "glBindTexture"),
    "host_uses_what_sdk_deleted core": ("bad_name", "texture", "glDeleteTextures", "glBindTexture"),
}
NAMES = {
    "buffer": ("glDeleteBuffers", "glBindBuffer"), "texture": ("glDeleteTextures", "glBindTexture"),
    "renderbuffer": ("glDeleteRenderbuffers", "glBindRenderbuffer"), "program": ("glDeleteProgram", "glUseProgram"),
    "sampler": ("glDeleteSamplers", "glBindSamplers"), "query": ("glDeleteQueries", "glBeginQuery"),
    "vertex_array": ("glDeleteVertexArrays", "glBindVertexArray"),
    "framebuffer": ("glDeleteFramebuffers", "glBindFramebuffer"),
    "transform_feedback": ("glDeleteTransformFeedbacks", "glBindTransformFeedback"),
    "program_pipeline": ("glDeleteProgramPipelines", "glBindProgramPipeline"),
}


def play(watcher, case, version, way="markers", late=0, detail=""):
    marked, options = WAYS[way]
    return watcher.preloaded(f"pairs {case} {marked} {version} {late} {detail}", **options)


def conflicts(outcome):
    return [(one["kind"], one.get("state") or (one["object"] and one["object"][0]), one["set_by"], one["used_by"])
            for one in map(flattened, outcome.findings) if one["kind"] in CONFLICTS]


def assert_pair(watcher, case, expected, shows=True, **how):
    broken, cured = (play(watcher, case, version, **how) for version in ("broken", "cured"))
    assert (broken.stdout, cured.stdout) == (("wrong\n", "right\n") if shows else ("", ""))
    assert conflicts(broken) == [expected]
    assert conflicts(cured) == []


@pytest.mark.parametrize("profile, way", [("core", "markers"), ("es", "library")])
@pytest.mark.parametrize("case", PAIRS)
def test_pair(watcher, case, profile, way):
    assert_pair(watcher, f"{case} {profile}", PAIRS[case], way=way)


@pytest.mark.parametrize("case", OTHER_PAIRS)
def test_pair_of_one_profile(watcher, case):
    assert_pair(watcher, case, OTHER_PAIRS[case])


@pytest.mark.parametrize("way", ["group", "function"])
@pytest.mark.parametrize("case", ["uniform_that_host_set", "cached_texture"])
def test_other_ways_to_mark(watcher, case, way):
    assert_pair(watcher, f"{case} compat", PAIRS[case], way=way)


@pytest.mark.parametrize("case", ["upload_lands_in_hosts_texture", "vertex_range", "uniform_that_host_set",
                                  "depth_of_framebuffer_cleared", "cached_texture", "cached_program"])
def test_conflict_that_begins_late(watcher, case):
    assert_pair(watcher, f"{case} core", PAIRS[case], late=LATE)


@pytest.mark.parametrize("late, setter", [(LATE, None), (249, "glEnable")])
def test_the_periodic_spell_names_a_write_that_fell_between_spells(watcher, late, setter):
    outcome = play(watcher, "cached_default_after_a_slip core", "broken", late=late)
    assert outcome.stdout == "wrong\n"
    assert conflicts(outcome) == [("stale", "GL_SCISSOR_TEST", setter, "glDrawArrays")]


def test_one_late_write_into_a_late_texture(watcher):
    assert_pair(watcher, "texture_made_late core", PAIRS["upload_lands_in_hosts_texture"], late=LATE)


@pytest.mark.parametrize("kind", NAMES)
def test_name_of_each_type(watcher, kind):
    delete, use = NAMES[kind]
    assert_pair(watcher, "deleted_by_host core", ("bad_name", kind, delete, use), detail=kind)
    assert_pair(watcher, "made_in_another_context core", ("bad_name", kind, None, use), detail=kind)


def test_name_deleted_late(watcher):
    assert_pair(watcher, "deleted_by_host core", ("bad_name", "texture", *NAMES["texture"]), late=LATE,
                detail="texture")


@pytest.mark.parametrize("cure, way", [("flush", "markers"), ("fence", "library"), ("finish", "group"),
                                       ("switch", "markers")])
@pytest.mark.parametrize("writer", ["sdk", "host"])
def test_shared_texture(watcher, writer, cure, way):
    assert_pair(watcher, f"{writer}_writes_shared_texture core",
                ("unsynchronized", "texture", "glTexSubImage2D", "glDrawArrays"), False, way=way, detail=cure)


@pytest.mark.parametrize("way", ["markers", "library", "function"])
def test_call_without_context(watcher, way):
    assert_pair(watcher, "thread_without_context core", ("no_context", None, "glGenTextures", None), False, way=way)


def test_what_an_sdk_tidied_up_is_not_relied_on(watcher):
    outcome = play(watcher, "tidied_up_then_handed core", "cured")
    assert (outcome.stdout, conflicts(outcome)) == ("right\n", [])


@pytest.mark.parametrize("way", WAYS)
def test_own_value_is_no_harm(watcher, way):
    outcome = play(watcher, "cached_texture core", "cured", way, LATE)
    assert [(one["state"], one.get("used_by")) for one in outcome.errors] == [("GL_TEXTURE_BINDING_2D", None)]
    assert inherited(outcome) == []
    assert watcher.verdict(outcome, "--fail-on", "used") == 0


def inherited(outcome):
    """Beside the host's vertex array, with which every SDK here draws."""
    return [(one["state"], one["set_by"], one["used_by"]) for one in map(flattened, outcome.of_kind("inherited"))
            if one["state"] != "GL_VERTEX_ARRAY_BINDING"]


def test_inherited_names_the_hosts_call(watcher):
    assert inherited(play(watcher, "depth_test_inherited core", "broken")) == [
        ("GL_DEPTH_TEST", "glEnable", "glDrawArrays")]


def test_framebuffer_inherited_inside_a_swap(watcher):
    broken, cured = (play(watcher, "overlay_in_swap core", version) for version in ("broken", "cured"))
    assert (broken.stdout, cured.stdout) == ("wrong\n", "right\n")
    assert inherited(broken) == [("GL_DRAW_FRAMEBUFFER_BINDING", "glBindFramebuffer", "glDrawArrays")]
    assert inherited(cured) == []


def test_calls_in_an_own_context_are_runs(watcher):
    outcome = play(watcher, "sdk_in_its_own_context core", "cured", "library")
    assert (outcome.runs, outcome.findings) == ({"run_guest": 5}, [])
    assert watcher.verdict(outcome) == 0


def test_both_calls_have_source_lines_and_fail_as_used(watcher):
    outcome = watcher.run("pairs vertex_range core markers broken", "--fail-on", "used")
    [found] = outcome.of_kind("overwritten")
    assert "glBufferSubData(" in source_line(found["set_by"]["stack"][0])
    assert "glDrawArrays(" in source_line(found["used_by"]["stack"][0])
    assert "overwrites what the host put in its buffer 1" in outcome.stderr
