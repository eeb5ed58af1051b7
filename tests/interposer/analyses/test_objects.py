"""Objects in great numbers, and objects that outlive what made them."""

import pytest

from interposer.harness.expected import ANY, assert_findings, deleted, edit, function_of, growing, label


def test_what_is_loaded_and_freed_again_is_no_leak(watcher):
    assert watcher.preloaded("awkward level_is_loaded and_freed").errors == []
    assert_findings(watcher.preloaded("awkward level_is_loaded and_the_context_dies").errors, [growing("buffer")])


def test_a_rebuilt_plugin_owns_what_its_earlier_self_made(watcher):
    assert watcher.run("awkward plugin_is_rebuilt", status=0).errors == []


def test_a_hundred_thousand_edits_and_deletes_in_one_run(watcher):
    """Anything quadratic here takes so long that the harness gives up."""
    assert_findings(watcher.preloaded("awkward edits_and_deletes_many").errors, [deleted("texture", ANY)])


@pytest.mark.parametrize("case, options, kilobytes", [
    ("plugin_is_reloaded_often", {}, 500), ("many_isolated_names", {"isolate": 1}, 150 * 4)], ids=["reloads", "names"])
def test_memory_stays_flat(watcher, case, options, kilobytes):
    assert int(watcher.preloaded(f"awkward {case}", capture="touched", **options).stdout) < kilobytes


def test_calls_that_another_hook_passes_on_are_seen_once(watcher):
    outcome = watcher.run("awkward texture_for_one_frame", status=0,
                          env={"LD_PRELOAD": watcher.programs / "libpassing_hook.so"})
    assert outcome.report["processes"][0]["frames"] == 10


def test_a_persistent_map_is_an_error_once_another_map_meets_it(watcher):
    met = watcher.preloaded("awkward keeps_a_persistent_map")
    assert met.stdout == "0\n"
    assert_findings(met.errors, [edit("buffer", 1, "GL_BUFFER_MAPPED", False, True, used_by="glMapNamedBufferRange")])
    unmapped = watcher.preloaded("awkward keeps_a_persistent_map unmapped")
    assert (unmapped.stdout, unmapped.errors) == ("1\n", [])


@pytest.mark.parametrize("position, used", [
    ("vec4(0,0,0,1)", ["GL_ALPHA_TEST"]), ("ftransform()", ["GL_ALPHA_TEST", "GL_MODELVIEW_MATRIX"]),
    ("gl_ModelViewMatrix[3]", ["GL_ALPHA_TEST", "GL_MODELVIEW_MATRIX"]),
    ("vec4(gl_Normal,1)", ["GL_ALPHA_TEST", "GL_CURRENT_NORMAL"])], ids=lambda value: str(value)[:20])
def test_shaders_use_only_the_fixed_function_state_that_they_can_read(watcher, position, used):
    errors = watcher.preloaded(f"awkward fixed_function_under_shaders {position}").errors
    assert len(errors) == 4
    assert sorted(label(one) for one in errors if function_of(one["used_by"])) == used


def test_an_error_that_isolation_causes_is_not_the_sdks(watcher):
    outcome = watcher.preloaded("awkward sdk_draws_with_the_hosts_array", isolate=1)
    [note] = outcome.notes
    assert "--isolate" in note and "GL_VERTEX_ARRAY_BINDING" in note
    assert (outcome.errors, outcome.stdout.splitlines()) == ([], ["black 0", "red 0"])


def test_restored_is_said_only_of_what_is_back(watcher):
    errors = watcher.preloaded("awkward deletes_the_bound_texture", restore=1).of_kind("state")
    assert {label(one): one.get("restored", False) for one in errors} == {
        "GL_BLEND": True, "GL_TEXTURE_BINDING_2D[0]": False}
