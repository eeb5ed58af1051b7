"""The example that scripts/demo shows has the two leaks that its comments promise."""

from interposer.harness.expected import assert_findings, state


def test_the_demos_overlay_leaks_its_blend_function_and_vertex_array(watcher, build):
    def leak(name, before, after):
        return state(name, before, after, region="liboverlay.so", count=60, used_by="glDrawArrays")

    assert_findings(watcher.preloaded([build / "tests/demo/game"], auto=1).errors, [
        leak("GL_BLEND_SRC_RGB", "GL_ONE", "GL_SRC_ALPHA"),
        leak("GL_BLEND_SRC_ALPHA", "GL_ONE", "GL_SRC_ALPHA"),
        leak("GL_BLEND_DST_RGB", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA"),
        leak("GL_BLEND_DST_ALPHA", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA"),
        leak("GL_VERTEX_ARRAY_BINDING", 1, 0)])


def test_only_the_demos_blend_function_changes_the_picture(watcher, build):
    outcome = watcher.run([build / "tests/demo/game"], "--auto")
    pixels = {one["state"]: one["proof"]["pixels"] for one in outcome.errors}
    assert pixels["GL_BLEND_DST_RGB"] > 0 == pixels["GL_VERTEX_ARRAY_BINDING"]
    assert outcome.stderr.startswith('error: "liboverlay.so" leaks the blend function')
