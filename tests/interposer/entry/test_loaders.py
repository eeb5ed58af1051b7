"""The shim sees GL calls however a program gets them, and leaves the dynamic loader as it is."""

from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import pytest

from generator.supplement import gl_xml
from interposer.harness.expected import assert_findings, enabled, state

ROUTES = [
    "dynamic_loader egl_by_dlsym",
    "dynamic_loader egl_by_default_scope",
    "dynamic_loader egl_by_get_proc_address",
    "dynamic_loader glx_by_dlsym libGL.so.1",
    "dynamic_loader glx_by_dlsym libGL.so",
    "dynamic_loader glx_by_get_proc_address glXGetProcAddress",
    "dynamic_loader glx_by_get_proc_address glXGetProcAddressARB",
    "dynamic_loader local_plugin",
    "sdl_loader leak",
    "glfw_loader leak glx",
    "glfw_loader leak egl",
    "epoxy_loader leak core",
    "epoxy_loader leak es",
    "glew_loader leak",
]


def registered_functions():
    registries = [ElementTree.fromstring((files("glad") / f"files/{api}.xml").read_bytes()) for api in ("glx", "egl")]
    return {name.text for registry in [gl_xml(), *registries]
            for name in registry.iterfind("commands/command/proto/name")}


def frames(outcome):
    return max(process["frames"] for process in outcome.report["processes"])


@pytest.mark.also_sanitized
@pytest.mark.parametrize("command", ROUTES)
def test_route(watcher, display, command):
    """With touched capture, only a call that reached a hook can give a finding."""
    outcome = watcher.preloaded(command, capture="touched")
    assert_findings(outcome.errors, [
        enabled("GL_BLEND", set_by="glEnable"), state("GL_ACTIVE_TEXTURE", "GL_TEXTURE0", "GL_TEXTURE2")])
    # GLFW swaps once by itself, to clear a new window.
    assert frames(outcome) == (2 if command.startswith("glfw") else 1)


@pytest.mark.parametrize("command", [
    "marked_c99 leak compat", "marked_on_libopengl leak core", "marked_on_libgles leak es"])
def test_linked_library(watcher, command):
    outcome = watcher.preloaded(command, capture="touched")
    assert_findings(outcome.errors, [
        enabled("GL_BLEND", region="pair"), state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", region="scope")])
    assert frames(outcome) == 1


def test_gl_can_be_unloaded_and_loaded_again(watcher):
    outcome = watcher.preloaded("dynamic_loader unload_and_reload", capture="touched")
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=3), state("GL_ACTIVE_TEXTURE", count=3)])


@pytest.mark.parametrize("case, line", [
    ("look_up_without_gl", "glEnable: found 0, error 1"),
    ("look_up_in_wrong_library", "desktop call in ES: 0"),
    ("look_up_relative_to_caller", "next: 2\ndefault: 1")])
def test_look_ups_give_the_same_answers(watcher, case, line):
    alone = watcher.alone(f"dynamic_loader {case}")
    assert line in alone.stdout
    assert watcher.preloaded(f"dynamic_loader {case}").stdout == alone.stdout


def test_a_process_without_gl_gains_only_the_shim(watcher):
    def libraries(outcome):
        return {Path(line).name for line in outcome.stdout.split()}

    command = "dynamic_loader list_loaded_libraries"
    watched = watcher.preloaded(command)
    gained = libraries(watched) - libraries(watcher.alone(command))
    assert gained - {"libm.so.6"} == {"libglstatewatch.so"}
    assert (watched.stderr, list(watched.folder.iterdir())) == ("", [])


def test_only_hooks_and_markers_are_exported(watcher):
    listing = watcher.alone(["nm", "--dynamic", "--defined-only", "--format=just-symbols", watcher.shim])
    symbols = {line.split("@")[0] for line in listing.stdout.split()}
    assert {"glEnable", "eglMakeCurrent", "glXSwapBuffers"} <= symbols
    assert symbols - registered_functions() - {"dlvsym"} == {
        "glstatewatch_begin", "glstatewatch_end", "glstatewatch_on_finding", "dlsym", "dlclose", "_exit", "_Exit"}


def test_a_deep_bound_plugin_is_found_by_the_first_audit(watcher):
    outcome = watcher.preloaded("shared_host_O0 plugin_with_deep_binding libplugin_O0.so 0 50")
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=50, set_by=None)])


def test_a_deep_bound_plugin_is_found_by_a_later_audit(watcher):
    outcome = watcher.preloaded("shared_host_O0 plugin_with_deep_binding libplugin_O0.so 200 10000")
    assert_findings(outcome.errors, [enabled("GL_BLEND", set_by=None)])


def test_full_capture_finds_a_single_unhooked_leak(watcher):
    command = "shared_host_O0 plugin_with_deep_binding libplugin_O0.so 76 77"
    assert_findings(watcher.preloaded(command, capture="full").errors, [enabled("GL_BLEND", count=1)])


@pytest.mark.parametrize("command", ["glxgears", "es2gears_x11"])
def test_an_unmodified_program_is_followed(watcher, display, command):
    outcome = watcher.run(command, "--frames", "20", status=2)
    assert frames(outcome) >= 20
    assert sum(caller["calls"] for caller in outcome.report["callers"]) >= 100


@pytest.mark.also_sanitized
@pytest.mark.parametrize("program", ["glxgears", "es2gears_x11"])
def test_an_unmodified_program_is_stopped_by_the_bare_preload(watcher, display, program):
    assert frames(watcher.preloaded(program, frames=20)) == 20
