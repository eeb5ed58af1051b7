"""A leak that first appears after many runs, when the watcher's caches are full and no audit helps it."""

import pytest

from interposer.harness.expected import assert_findings, finding, source_line, state
from interposer.harness.watcher import EARLIER_RUNS

FRAMES = EARLIER_RUNS + 10

# Name: the program, the markers around its SDK, the watcher's options, and the region that leaks.
WAYS = {
    "marker": ("shared_host", "sdk", {}, "sdk"),
    "nested markers": ("static_host", "frame ui sdk", {}, "sdk"),
    "library": ("shared_host", "", {"library": "libsdk_*"}, "sdk_draw_frame"),
    "function": ("static_host", "", {"function": "sdk_draw_frame"}, "sdk_draw_frame"),
    "function in library": ("shared_host", "", {"function": "sdk_draw_frame"}, "sdk_draw_frame"),
    "library in a marker": ("shared_host", "frame", {"library": "libsdk_*"}, "sdk_draw_frame"),
}


def late_leak(way, level):
    host, markers, options, region = WAYS[way]
    return f"{host}_{level} late_leak {EARLIER_RUNS} {markers}", options, region


@pytest.mark.parametrize("first_leak, last_leak, audited", [
    (0, 0, True), (EARLIER_RUNS, EARLIER_RUNS + 99, False)])
def test_the_later_runs_are_not_audited(watcher, first_leak, last_leak, audited):
    """Only an audit can see this plugin's leak. If one does, the tests of later runs need another count."""
    outcome = watcher.preloaded(
        f"shared_host_O0 plugin_with_deep_binding libplugin_O0.so {first_leak} {last_leak + 1}")
    assert (outcome.runs, bool(outcome.errors)) == ({"sdk": last_leak + 1}, audited)


@pytest.mark.also_sanitized
@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("way", WAYS)
def test_it_is_found_with_its_setter_and_its_reader(watcher, way, level):
    command, options, region = late_leak(way, level)
    outcome = watcher.preloaded(command, **options)
    assert outcome.stdout == f"depth function changed in frame {EARLIER_RUNS}\n"
    assert outcome.runs[region] == FRAMES
    assert_findings(outcome.errors, [
        state("GL_PACK_ALIGNMENT", 4, 1, region=region, count=FRAMES, set_by="glPixelStorei", used_by=None),
        state("GL_DEPTH_FUNC", "GL_LEQUAL", "GL_GREATER", region=region, count=1, first_frame=EARLIER_RUNS,
              set_by="glDepthFunc", used_by="glDrawArraysInstanced")])
    assert_findings(outcome.of_kind("inherited"), [
        finding("inherited", "GL_CULL_FACE", True, region=region, count=1, first_frame=EARLIER_RUNS,
                used_by="glDrawArrays")])


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("way", ["marker", "library", "function"])
def test_its_stack_is_not_that_of_earlier_calls_from_the_same_line(watcher, way, level):
    command, options, _ = late_leak(way, level)
    outcome = watcher.run(command, *(f"--{name}={value}" for name, value in options.items()))
    [leak] = [one for one in outcome.errors if one["state"] == "GL_DEPTH_FUNC"]
    assert leak["set_by"]["call"] == "glDepthFunc(GL_GREATER)"
    assert [source_line(frame).strip() for frame in leak["set_by"]["stack"][:3]] == [
        "glDepthFunc(function);", "set_depth_function(GL_GREATER);", "draw_rare_effect();"]


@pytest.mark.parametrize("option", ["restore", "isolate"])
@pytest.mark.parametrize("way", WAYS)
def test_it_is_healed_and_still_reported(watcher, way, option):
    command, options, region = late_leak(way, "O2")
    outcome = watcher.preloaded(command, **options, **{option: 1})
    assert (outcome.stdout, outcome.runs[region]) == ("", FRAMES)
    leaks = [one for one in outcome.errors if one["state"] == "GL_DEPTH_FUNC" and one["after"] == "GL_GREATER"]
    assert_findings(leaks, [state("GL_DEPTH_FUNC", region=region, first_frame=EARLIER_RUNS, restored=True)])
