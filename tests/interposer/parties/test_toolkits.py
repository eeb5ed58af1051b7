"""--auto on Qt Quick and SFML. Each host prints what its last frame shows."""

import pytest


def causes(outcome):
    return {one["state"] for one in outcome.findings
            if one.get("proof", {}).get("pixels") and not one["proof"].get("meant")}


def guests(outcome):
    return {party["name"] for party in outcome.report["parties"] if party["role"] == "guest"}


@pytest.mark.parametrize("mode, picture, status, guest, cause", [
    ("alone", "square shown, underlay shown", 2, set(), set()),
    ("careless", "square missing, underlay shown", 1, {"qt_quick_host"}, {"GL_POLYGON_MODE"}),
    ("mended", "square shown, underlay shown", 0, {"qt_quick_host"}, set()),
    ("video", "square shown, underlay missing", 1, {"libmpv.so.2"}, {"GL_DEPTH_TEST"}),
    ("video_mended", "square shown, underlay shown", 0, {"qt_quick_host", "libmpv.so.2"}, set())])
def test_qt_quick(watcher, display, mode, picture, status, guest, cause):
    outcome = watcher.run(f"qt_quick_host {mode}", "--auto", status=status)
    assert outcome.stdout.strip() == picture
    assert (guests(outcome), causes(outcome)) == (guest, cause)


@pytest.mark.parametrize("clearer, guest", [("game", "libsfml-*"), ("sfml", "sfml_host")])
def test_sfml_and_raw_gl_break_each_other_unless_the_state_is_pushed(watcher, display, clearer, guest):
    broken = watcher.run(f"sfml_host careless {clearer}", "--auto")
    assert broken.stdout.strip() == "square missing, badge missing"
    assert guests(broken) == {guest}
    assert {"GL_PROJECTION_MATRIX", "GL_COLOR_ARRAY"} <= causes(broken)

    mended = watcher.run(f"sfml_host mended {clearer}", "--auto", status=0)
    assert mended.stdout.strip() == "square shown, badge shown"


def test_sfml_as_a_mere_window_is_no_party(watcher, display):
    assert watcher.run("sfml_host alone game", "--auto", status=2).stdout.startswith("square shown")
