"""--prove, against the pixels that really differ between a run with the leak and one without."""

import pytest

PROFILES = ["core", "compat", "es"]


def pixels_in(outcome):
    [line] = [line for line in outcome.stdout.splitlines() if line.startswith("pixels")]
    return line.split()


class Proved:
    """Runs a case under --fail-on visible, and checks that it sees all that it sees unwatched."""

    def __init__(self, watcher, case, env=None):
        self.watcher, self.command, self.env = watcher, f"proof_cases {case}", env or {}
        self.alone = watcher.alone(self.command, env=env)
        self.outcome = watcher.run(self.command, "--fail-on", "visible", status=None, env=env)
        assert self.outcome.stdout == self.alone.stdout, self.outcome.stderr
        self.status = self.outcome.status
        self.proofs = {one["state"]: one["proof"] for one in self.outcome.findings if "proof" in one}

    def real_difference(self):
        cured = self.watcher.alone(self.command, env={**self.env, "CURED": "1"})
        return sum(one != other for one, other in zip(pixels_in(self.alone), pixels_in(cured)))

    def assert_explains_the_picture(self, state):
        proof = self.proofs[state]
        assert proof.get("pixels") == self.real_difference() > 0, proof.get("reason")
        assert (proof["of"], self.status) == (4096, 1)

    def assert_unproven(self, state, reason):
        assert "pixels" not in self.proofs[state] and reason in self.proofs[state]["reason"]
        assert self.status == 1


EVERYWHERE = ["arrays", "elements", "range", "instanced", "indirect", "clear", "clear_buffer", "clear_stencil", "blit"]
CALLS = ([("es", call) for call in EVERYWHERE]
         + [("core", call) for call in EVERYWHERE + ["multi", "clear_named", "blit_named"]]
         + [("compat", call) for call in ["arrays", "rectangle", "immediate", "copy_pixels"]])


@pytest.mark.parametrize("profile, call", CALLS)
def test_every_family_of_call_is_repeated(watcher, profile, call):
    Proved(watcher, f"scissored {profile} {call}").assert_explains_the_picture("GL_SCISSOR_TEST")


@pytest.mark.parametrize("case, state", [
    ("client_pointer compat sound", "GL_VERTEX_ARRAY_POINTER"),
    *((f"{case} {profile} replaced", state) for profile in PROFILES for case, state in [
        ("attribute_switch", "GL_VERTEX_ATTRIB_ARRAY_ENABLED"),
        ("vertex_array", "GL_VERTEX_ARRAY_BINDING"),
        ("texture_filter", "GL_TEXTURE_MAG_FILTER"),
        ("texture_binding", "GL_TEXTURE_BINDING_2D"),
        ("current_colour" if profile == "compat" else "awkward_state",
         "GL_CURRENT_COLOR" if profile == "compat" else "GL_SCISSOR_TEST")])])
def test_bindings_and_object_state_are_healed(watcher, case, state):
    Proved(watcher, case).assert_explains_the_picture(state)


@pytest.mark.parametrize("profile", ["core", "es"])
def test_a_leaked_framebuffer_is_judged_by_the_one_that_missed_the_draw(watcher, profile):
    proved = Proved(watcher, f"framebuffer_binding {profile}")
    assert 0 < proved.proofs["GL_DRAW_FRAMEBUFFER_BINDING"]["pixels"] <= proved.real_difference()
    assert proved.proofs["GL_VIEWPORT"]["pixels"] > 0


@pytest.mark.parametrize("profile", ["core", "es"])
@pytest.mark.parametrize("target, state", [
    *((f"{name} 0 mask", "GL_COLOR_WRITEMASK")
      for name in ["srgb", "rgb565", "rgb10", "half", "packed_float", "float", "signed", "unsigned"]),
    ("rgba8 0 buffers", "GL_DRAW_BUFFER1"),
    ("rgba8 0 attachment", "GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME")])
def test_every_kind_of_target_is_copied(watcher, profile, target, state):
    proved = Proved(watcher, f"target {profile} {target}")
    proved.assert_explains_the_picture(state)
    assert proved.proofs["GL_CULL_FACE"]["pixels"] == 0


@pytest.mark.parametrize("leak, state", [("mask", "GL_COLOR_WRITEMASK"), ("coverage", "GL_SAMPLE_COVERAGE")])
def test_samples_are_copied(watcher, leak, state):
    Proved(watcher, f"target core half 4 {leak}").assert_explains_the_picture(state)


def test_es_decides_on_a_multisampled_target_all_that_is_not_about_samples(watcher):
    assert Proved(watcher, "target es rgba8 4 mask").proofs["GL_COLOR_WRITEMASK"]["pixels"] > 0
    Proved(watcher, "target es rgba8 4 coverage").assert_unproven("GL_SAMPLE_COVERAGE", "samples")


def test_leaks_that_hide_each_other_are_both_visible(watcher):
    proofs = Proved(watcher, "hidden_by_each_other core").proofs
    assert {state: proof["pixels"] for state, proof in proofs.items()} == {
        "GL_RASTERIZER_DISCARD": 4096, "GL_COLOR_WRITEMASK": 4096, "GL_DITHER": 0}


@pytest.mark.parametrize("case, state, reason", [
    ("in_a_query core", "GL_SCISSOR_TEST", "query"),
    ("conditionally core", "GL_SCISSOR_TEST", "conditional"),
    ("captured es", "GL_SCISSOR_TEST", "feedback"),
    ("side_effect core storage", "GL_SCISSOR_TEST", "storage buffer"),
    ("side_effect core atomic", "GL_SCISSOR_TEST", "atomic counter"),
    ("side_effect core image", "GL_SCISSOR_TEST", "image"),
    ("scissored compat list", "GL_SCISSOR_TEST", "display list"),
    ("doomed_program core", "GL_CURRENT_PROGRAM", "made current again"),
    ("client_pointer compat null", "GL_VERTEX_ARRAY_POINTER", "memory"),
    ("upload core", "GL_UNPACK_ROW_LENGTH", "glTexImage2D is no draw")])
def test_what_cannot_be_repeated_safely_is_unproven(watcher, case, state, reason):
    Proved(watcher, case).assert_unproven(state, reason)


def test_a_new_reader_is_tried_however_late_it_comes(watcher):
    Proved(watcher, "late_new_reader core").assert_explains_the_picture("GL_CULL_FACE")


@pytest.mark.parametrize("case, state", [("late_first_reader", "GL_BLEND_SRC_RGB"),
                                         ("late_other_program", "GL_CULL_FACE")])
def test_one_draw_among_thousands_from_its_line_is_tried_if_it_reads_anew(watcher, case, state):
    Proved(watcher, f"{case} core").assert_explains_the_picture(state)


@pytest.mark.parametrize("way", ["once", "often"])
def test_small_runs_that_follow_a_script_are_still_tried(watcher, way):
    proved = Proved(watcher, f"late_clipped_dot core {way}")
    [found] = [one for one in proved.outcome.findings if one["state"] == "GL_SCISSOR_TEST"]
    assert (found["proof"]["pixels"], found["count"], proved.status) == (1, 16_000, 1)


def test_a_leak_ends_when_the_host_sets_the_value_itself(watcher):
    proved = Proved(watcher, "set_again_by_the_host core")
    assert (proved.proofs["GL_CULL_FACE"]["pixels"], proved.status) == (0, 0)


@pytest.mark.parametrize("host_draws, status", [("before", 1), ("after", 1), ("never", 0)])
def test_an_inherited_value_fails_if_the_host_draws_with_it(watcher, host_draws, status):
    proved = Proved(watcher, f"inherited_mask core {host_draws}")
    assert (proved.proofs["GL_COLOR_WRITEMASK"]["pixels"], proved.status) == (4096, status)
    assert "changes 4,096 of 4,096 pixels (100%) of this draw" in proved.outcome.stderr


@pytest.mark.parametrize("case, state", [("program_left_for_the_host core", "GL_CURRENT_PROGRAM"),
                                         ("texture_binding core first", "GL_TEXTURE_BINDING_2D")])
def test_what_an_sdk_leaves_as_its_result_passes(watcher, case, state):
    proved = Proved(watcher, case)
    assert (proved.proofs[state]["meant"], proved.status) == (True, 0)


def test_trials_become_rare_and_nothing_is_drawn_unasked(watcher):
    def scratch_framebuffers(case, **options):
        lines = watcher.preloaded(f"proof_cases many_frames core {case}", **options).stdout.splitlines()
        half, whole = (int(line.split()[1]) for line in lines if line.startswith("name"))
        return half - 1, whole - half - 1

    assert scratch_framebuffers("visible") == (0, 0)
    assert scratch_framebuffers("visible", prove=1) == (2, 0)
    early, late = scratch_framebuffers("harmless", prove=1)
    assert 0 < late <= 6 and early < 1200


def test_a_baseline_holds_under_the_bare_preload_until_the_leak_shows(watcher, tmp_path):
    rules = tmp_path / "rules.json"
    rules.write_text('[{"state": "GL_CULL_FACE", "unless": "visible"}]')
    options = {"prove": 1, "suppressions": rules, "exitcode": 9}
    assert "GL_CULL_FACE" not in watcher.preloaded("proof_cases set_again_by_the_host core", **options).stderr
    watcher.preloaded("proof_cases late_new_reader core", status=9, **options)


def test_libmpvs_black_video_is_put_down_to_the_depth_test(watcher):
    outcome = watcher.run("mpv_host under_depth_test_and_culling", "--prove")
    assert outcome.stdout == "black\n"
    pixels = {one["state"]: one["proof"].get("pixels") for one in outcome.findings if "proof" in one}
    assert pixels["GL_DEPTH_TEST"] > 0 and not pixels.get("GL_DITHER")


@pytest.mark.parametrize("host", ["mpv_host bare", "ftgl_host texture_font"])
def test_the_frames_of_real_sdks_stay_as_they_are(watcher, host):
    hashing = {"LD_PRELOAD": str(watcher.programs / "libframe_hashes.so")}
    frames = watcher.alone(host, env=hashing).stdout.splitlines()
    assert len(frames) == 5 and frames[-1] != "frame 0"
    outcome = watcher.preloaded(host, env=hashing, prove=1)
    assert outcome.stdout.splitlines() == frames
    assert any("pixels" in one.get("proof", {}) for one in outcome.findings)
