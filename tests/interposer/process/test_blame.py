"""Each finding names the GL call that caused it, and where that call is."""

import re
import shutil

import pytest

from interposer.harness.expected import assert_findings, function_of, label, source_line, state
from interposer.harness.scenarios import COMPATIBILITY, CONTEXT_STATE, OBJECT_STATE

SETTERS = {
    "set_by_aliases": {
        "GL_ACTIVE_TEXTURE": "glActiveTextureARB(GL_TEXTURE3)",
        "GL_BLEND_COLOR": "glBlendColorEXT(0.5, 0, 0, 1)",
        "GL_CURRENT_PROGRAM": "glUseProgramObjectARB(1)"},
    "set_by_es_alias": {"GL_VERTEX_ARRAY_BINDING": "glBindVertexArrayOES(1)"},
    "set_by_indexed_and_vector_forms": {
        "GL_BLEND[2]": "glEnablei(GL_BLEND, 2)",
        "GL_SCISSOR_BOX[5]": "glScissorArrayv(5, 1, ",
        "GL_FOG_DENSITY": "glFogfv(GL_FOG_DENSITY, "},
    "set_by_direct_state_access": {
        "GL_TEXTURE_BINDING_3D[6]": "glBindTextureUnit(6, 1)",
        "GL_TEXTURE_BINDING_2D[2]": "glBindMultiTextureEXT(GL_TEXTURE2, GL_TEXTURE_2D, 9)",
        "GL_PROJECTION_MATRIX": "glMatrixTranslatefEXT(GL_PROJECTION, 1, 0, 0)"},
    "set_by_multi_bind": {
        "GL_TEXTURE_BINDING_2D[4]": "glBindTextures(4, 2, ",
        "GL_TEXTURE_BINDING_2D[5]": "glBindTextures(4, 2, ",
        "GL_SAMPLER_BINDING[7]": "glBindSamplers(7, 1, ",
        "GL_UNIFORM_BUFFER_BINDING[3]": "glBindBuffersBase(GL_UNIFORM_BUFFER, 3, 1, "},
    "set_by_delete": {
        "GL_ARRAY_BUFFER_BINDING": "glDeleteBuffers(1, ", "object_deleted": "glDeleteBuffers(1, "},
    "set_by_pop_attrib": {"GL_DEPTH_FUNC": "glPopAttrib()", "GL_ATTRIB_STACK_DEPTH": "glPopAttrib()"},
    "set_by_call_list": {"GL_BLEND": "glEnable(GL_BLEND)", "GL_FOG": "glCallList(1)"},
    "set_by_last_setter": {"GL_DEPTH_FUNC": "glDepthFunc(GL_GREATER)"},
    "set_by_valid_call_before_a_rejected_one": {"GL_DEPTH_FUNC": "glDepthFunc(GL_GREATER)"},
    "set_by_call_on_that_unit": {
        "GL_TEXTURE_BINDING_2D[1]": "glBindTexture(GL_TEXTURE_2D, 1)",
        "GL_TEXTURE_BINDING_2D[0]": "glBindTexture(GL_TEXTURE_2D, 2)"},
    "filter_set_before_own_texture_is_bound": {
        "GL_TEXTURE_MIN_FILTER": "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)"},
    "vertex_array_lost_every_frame": {"object_leak": "glGenVertexArrays(1, "},
    "context_left_released": {"context": "eglMakeCurrent("},
    "error_raised_in_every_frame": {"GL_ERROR": "glLineWidth(-1)"},
}

LEAKY = [case for case, findings in {**CONTEXT_STATE, **COMPATIBILITY, **OBJECT_STATE}.items() if findings]


def assert_setters(outcome, wanted):
    calls = {label(one): (one.get("set_by") or {}).get("call", "") for one in outcome.errors}
    assert {key: call[:len(wanted.get(key, call))] for key, call in calls.items()} == wanted


def stack_of(outcome):
    [finding] = outcome.errors
    return finding["set_by"]["stack"]


@pytest.mark.parametrize("case", SETTERS)
def test_setter_is_spelled_out(watcher, case, capture):
    assert_setters(watcher.preloaded(f"scenarios {case}", capture=capture), SETTERS[case])


@pytest.mark.parametrize("case", SETTERS)
def test_setter_is_spelled_out_in_a_later_run(watcher, seasoned, case):
    # The earlier runs use up the name of the first vertex array.
    wanted = {key: call.replace("ArrayOES(1)", "ArrayOES(2)") for key, call in SETTERS[case].items()}
    assert_setters(watcher.preloaded(f"scenarios {case}"), wanted)


@pytest.mark.parametrize("case", LEAKY)
def test_source_line_holds_the_call(watcher, case):
    for finding in watcher.run(f"scenarios {case}").errors:
        setter = finding["set_by"]
        assert function_of(setter) + "(" in source_line(setter["stack"][0]), label(finding)


def test_a_leak_between_audits_is_found_and_blamed(watcher):
    outcome = watcher.preloaded("scenarios leak_starts_in_a_late_frame")
    assert_findings(outcome.errors, [
        state("GL_CULL_FACE_MODE", "GL_BACK", "GL_FRONT", count=3, first_frame=377, set_by="glCullFace")])


def test_an_inlined_function_has_a_frame_of_its_own(watcher):
    inlined, caller = stack_of(watcher.run("scenarios set_by_inlined_helper"))[:2]
    assert "inlined_helper" in inlined["function"] and "glEnable(GL_BLEND)" in source_line(inlined)
    assert "set_by_inlined_helper" in caller["function"] and "inlined_helper();" in source_line(caller)


def test_the_shim_records_module_build_id_and_symbol(watcher):
    outcome = watcher.preloaded("shared_host_O0 plugin_inside_a_marker libplugin_O0.so")
    plugin, host = stack_of(outcome)[:2]
    notes = watcher.alone(["readelf", "--notes", watcher.programs / "libplugin_O0.so"]).stdout
    assert plugin["build_id"] == re.search(r"Build ID: (\w+)", notes)[1]
    assert (plugin["module"], host["module"]) == ("libplugin_O0.so", "shared_host_O0")
    assert "libplugin_O0.so" in outcome.stderr and "plugin_leak" in outcome.stderr


def test_a_library_unloaded_before_the_region_ends_is_still_named(watcher):
    frame = stack_of(watcher.run("shared_host_O2 plugin_unloaded_inside_a_marker libplugin_O2.so"))[0]
    assert (frame["module"], frame["function"]) == ("libplugin_O2.so", "plugin_leak")
    assert "glEnable(GL_BLEND)" in source_line(frame)


def test_a_stripped_library_gives_its_exported_symbol_and_no_line(watcher):
    outcome = watcher.run("shared_host_O2 plugin_inside_a_marker libstripped_O2.so")
    frame = stack_of(outcome)[0]
    assert (frame["module"], frame["symbol"]) == ("libstripped_O2.so", "plugin_leak")
    assert "line" not in frame
    assert "plugin_leak" in outcome.stdout + outcome.stderr


def test_a_tail_call_is_blamed_on_the_function_that_made_it(watcher):
    frame = stack_of(watcher.run("shared_host_O2 marker_around_the_call"))[0]
    assert (frame["module"], frame["function"]) == ("libsdk_O2.so", "sdk_leak")


def test_a_rebuilt_library_gives_no_line_rather_than_a_wrong_one(watcher, tmp_path):
    plugin = tmp_path / "libplugin.so"
    shutil.copy(watcher.programs / "libplugin_O0.so", plugin)
    outcome = watcher.preloaded(["shared_host_O0", "plugin_inside_a_marker", plugin])

    def shown():
        return watcher.alone([watcher.cli, "show", *outcome.folder.iterdir()]).stdout

    assert "plugin.cpp:" in shown()
    shutil.copy(watcher.programs / "libplugin_O2.so", plugin)
    assert "plugin.cpp:" not in shown()


def test_gdb_stops_once_for_each_new_finding(watcher):
    commands = [
        "set debuginfod enabled off", "set startup-with-shell off", "set breakpoint pending on",
        f"set environment LD_PRELOAD {watcher.shim}", "break glstatewatch_on_finding", "run",
        "backtrace", "continue", "info breakpoints"]
    arguments = [word for command in commands for word in ("-ex", command)]
    program = watcher.words("scenarios leak_starts_in_a_late_frame")
    output = watcher.alone(["gdb", "-batch", "-nx", *arguments, "--args", *program]).stdout
    assert re.search(r"#\d+ .*\bleak_starts_in_a_late_frame", output), output
    assert "exited normally" in output and "already hit 1 time" in output
