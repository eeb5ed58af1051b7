"""The shim shares a process with sanitizers, other preloads, overlays and tracers."""

import pytest

from interposer.harness.expected import assert_findings, enabled, state

MARKED_LEAKS = [enabled("GL_BLEND", region="pair", set_by="glEnable"),
                state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", region="scope", set_by="glDepthFunc")]
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
MANGOHUD = f"{LIBRARIES}/mangohud/libMangoHud_dlsym.so:{LIBRARIES}/mangohud/libMangoHud.so"

# Mesa itself leaks memory at exit.
NO_LEAK_CHECK = "detect_leaks=0"


def test_run_watches_a_program_built_with_asan(watcher):
    outcome = watcher.run("marked_with_asan leak core", env={"ASAN_OPTIONS": NO_LEAK_CHECK})
    assert_findings(outcome.errors, MARKED_LEAKS)
    assert "AddressSanitizer" not in outcome.stderr


def test_the_bare_preload_watches_a_program_built_with_asan(watcher):
    options = {"ASAN_OPTIONS": f"{NO_LEAK_CHECK}:verify_asan_link_order=0"}
    assert_findings(watcher.preloaded("marked_with_asan leak core", env=options).errors, MARKED_LEAKS)


def test_an_existing_preload_still_gets_its_calls(watcher):
    other = watcher.programs / "libother_preload.so"
    outcome = watcher.run("marked_c99 leak core", env={"LD_PRELOAD": other})
    assert outcome.stdout.count("other preload saw glDepthFunc(0x204)") == 1
    assert_findings(outcome.errors, MARKED_LEAKS)


@pytest.mark.parametrize("command", ["scenarios glx_frames", "sdl_loader leak"])
def test_mangohud_still_runs_behind_the_shim(watcher, display, command):
    """MangoHud reads its settings, and says so, only once one of its hooks has been called."""
    settings = watcher.scratch / "MangoHud.conf"
    settings.write_text("gpu_stats=0\ncpu_stats=0\n")
    variables = {"LD_PRELOAD": MANGOHUD, "MANGOHUD_DLSYM": "1", "MANGOHUD_CONFIGFILE": settings}
    assert str(settings) in watcher.alone(command, env=variables).stderr
    outcome = watcher.preloaded(command, env=variables)
    assert str(settings) in outcome.stderr
    assert "GL_BLEND" in [one["state"] for one in outcome.errors if one["set_by"]]


@pytest.mark.parametrize("tracer, command", [
    ("egltrace.so", "marked_c99 leak core"), ("glxtrace.so", "scenarios glx_frames"),
    ("glxtrace.so", "sdl_loader leak")])
def test_apitrace_still_records_behind_the_shim(watcher, display, tracer, command):
    trace = watcher.scratch / "calls.trace"
    outcome = watcher.preloaded(
        command, env={"LD_PRELOAD": f"{LIBRARIES}/apitrace/wrappers/{tracer}", "TRACE_FILE": trace})
    assert "GL_BLEND" in [one["state"] for one in outcome.errors if one["set_by"]]
    assert "glEnable(cap = GL_BLEND)" in watcher.alone(["apitrace", "dump", trace]).stdout
