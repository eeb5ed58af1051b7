"""Regions from --library and --function, with the SDK and its host built at -O0 and at -O2."""

import pytest

from interposer.harness.expected import assert_findings, enabled
from interposer.harness.watcher import EARLIER_RUNS

# Case: the function that names the region, and how many runs it has.
LEAKY = {
    "leak": ("sdk_leak", 3),
    "leak_by_only_call": ("sdk_leak_by_its_only_call", 3),
    "leak_in_helper": ("sdk_leak_in_helper", 3),
    "leak_in_method": ("ui::Overlay::draw", 3),
    "leak_by_exception": ("sdk_throw", 3),
    "host_switches_context_next": ("sdk_leak", 1),
    "process_ends_next": ("sdk_leak", 1),
    "thread_ends_next": ("sdk_leak", 1),
    "four_threads": ("sdk_leak", 12),
}

CLEAN = {
    "restore_last": "sdk_restore_last",
    "restore_in_second_library": "sdk_restore_in_second_library",
    "begin_draw_end": "sdk_begin",
    "callback_into_host": "sdk_call_back",
    "host_uploads_next": "sdk_restore_last",
    "host_has_a_large_frame_next": "sdk_restore_last",
    "host_swaps_next": "sdk_restore_last",
}


@pytest.fixture(params=["O0", "O2"])
def level(request):
    return request.param


@pytest.fixture(params=["library", "function", "function in library"])
def watch_sdk(request, watcher, level):
    host = "static_host" if request.param == "function" else "shared_host"
    by_function = {"function": "sdk_*,backend_*,ui::Overlay::draw"}
    selection = {"library": "libsdk_*"} if request.param == "library" else by_function
    return lambda case, **options: watcher.preloaded(f"{host}_{level} {case}", **selection, **options)


@pytest.fixture
def watch_plugin(watcher, level):
    def watch(case, library):
        return watcher.preloaded(f"shared_host_{level} {case}", library=library)
    return watch


@pytest.mark.parametrize("case", LEAKY)
def test_leak_is_found(watch_sdk, case):
    region, runs = LEAKY[case]
    outcome = watch_sdk(case)
    assert_findings(outcome.errors, [enabled("GL_BLEND", region=region, count=runs)])
    assert outcome.runs == {region: runs}


@pytest.mark.parametrize("case", CLEAN)
def test_host_work_is_not_charged_to_a_clean_sdk(watch_sdk, case):
    outcome = watch_sdk(case)
    assert_findings(outcome.errors, [])
    assert outcome.runs == {CLEAN[case]: 3}


@pytest.mark.parametrize("case", ["leak", "leak_by_only_call", "leak_in_helper", "leak_by_exception"])
def test_leak_is_counted_in_every_run_of_many(watch_sdk, seasoned, case):
    region, runs = LEAKY[case]
    assert_findings(watch_sdk(case).errors, [enabled("GL_BLEND", region=region, count=EARLIER_RUNS + runs)])


@pytest.mark.parametrize("case", [
    "restore_last", "restore_in_second_library", "begin_draw_end", "callback_into_host",
    "host_has_a_large_frame_next"])
def test_a_clean_sdk_stays_clean_over_many_runs(watch_sdk, seasoned, case):
    outcome = watch_sdk(case)
    assert (outcome.errors, outcome.runs) == ([], {CLEAN[case]: EARLIER_RUNS + 3})


@pytest.mark.parametrize("case", ["marker_around_the_call", "marker_inside_the_call"])
def test_a_leak_under_a_marker_too_is_reported_once(watch_sdk, case):
    assert [(one["state"], one["count"]) for one in watch_sdk(case).errors] == [("GL_BLEND", 3)]


@pytest.mark.parametrize("options, seen", [
    ({}, ["sdk=1 host=1", "sdk=1 host=0", "sdk=0 host=0"]),
    ({"restore": 1}, ["sdk=1 host=1", "sdk=1 host=1", "sdk=1 host=1"]),
    ({"isolate": 1}, ["sdk=0 host=1", "sdk=1 host=1", "sdk=0 host=1"])], ids=["watch", "restore", "isolate"])
def test_healing_comes_before_the_hosts_next_call(watch_sdk, options, seen):
    assert watch_sdk("print_depth_test_on_both_sides", **options).stdout.splitlines() == seen


@pytest.mark.parametrize("plugin", ["plugin", "stripped"])
def test_plugin_entered_by_pointer(watch_plugin, level, plugin):
    outcome = watch_plugin(f"plugin_by_pointer lib{plugin}_{level}.so", f"lib{plugin}_*")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="plugin_leak", count=3)])


@pytest.mark.parametrize("plugin", ["plugin", "stripped"])
def test_plugin_whose_restoring_call_is_last(watch_plugin, level, plugin):
    outcome = watch_plugin(f"plugin_restores_last lib{plugin}_{level}.so", f"lib{plugin}_*")
    assert (outcome.errors, outcome.runs) == ([], {"plugin_restore_last": 3})


@pytest.mark.also_sanitized
@pytest.mark.parametrize("way", ["alike", "deeper"])
def test_a_tail_call_is_the_plugins_after_calls_that_the_stubs_let_pass(watch_plugin, seasoned, level, way):
    outcome = watch_plugin(f"plugin_entered_twice libplugin_{level}.so {way}", "libplugin_*")
    assert (outcome.errors, outcome.runs) == ([], {"plugin_start_busy_frame": EARLIER_RUNS + 3})


def test_the_hosts_call_of_a_function_that_passes_for_the_plugin_ends_its_run(watch_plugin, seasoned, level):
    outcome = watch_plugin(f"plugin_entered_twice libplugin_{level}.so interrupted", "libplugin_*")
    assert outcome.runs == {"plugin_start_busy_frame": EARLIER_RUNS + 3, "plugin_finish_busy_frame": EARLIER_RUNS + 3}


def test_plugin_entered_by_virtual_call(watch_plugin, level):
    outcome = watch_plugin(f"plugin_by_virtual_call libplugin_{level}.so", "libplugin_*")
    [region] = outcome.runs
    assert region.endswith("Button::paint")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region=region, count=3)])


def test_a_region_with_no_symbol_is_named_after_its_library(watch_plugin, level):
    library = f"libstripped_{level}.so"
    outcome = watch_plugin(f"plugin_by_virtual_call {library}", library)
    assert_findings(outcome.errors, [enabled("GL_BLEND", region=library, count=3)])


@pytest.mark.also_sanitized
def test_plugin_unloaded_and_loaded_again(watch_plugin, level):
    outcome = watch_plugin(f"plugin_reloaded libplugin_{level}.so libstripped_{level}.so", "libplugin_*")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="plugin_leak", count=6)])


def test_a_function_is_found_in_a_stripped_library_by_its_export(watcher, level):
    command = f"shared_host_{level} plugin_by_pointer libstripped_{level}.so"
    outcome = watcher.run(command, "--function", "plugin_leak")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="plugin_leak", count=3)])


@pytest.mark.parametrize("command, option, pattern, nearest", [
    ("shared_host_O2 leak", "library", "libsdk_02.so", "libsdk_O2.so"),
    ("static_host_O2 leak_in_helper", "function", "sdk_leak_in_helpr", "sdk_leak_in_helper")])
def test_a_pattern_that_matched_nothing_is_named_with_the_nearest(watcher, command, option, pattern, nearest):
    outcome = watcher.preloaded(command, **{option: pattern})
    [note] = [note for note in outcome.notes if pattern in note]
    assert nearest in note and note in outcome.stderr
    assert watcher.verdict(outcome) == 2


def test_code_that_cannot_be_unwound_is_named(watcher):
    library = "libno_unwind_tables.so"
    outcome = watcher.preloaded(f"shared_host_O2 plugin_by_pointer {library}", library=library)
    assert [note for note in outcome.notes if library in note and "has no unwind tables" in note]


def test_with_nothing_marked_the_summary_says_how_to_watch_each_caller(watcher):
    outcome = watcher.preloaded("shared_host_O0 leak")
    calls = {caller["module"]: caller["calls"] for caller in outcome.report["callers"]}
    assert calls["libsdk_O0.so"] == 6 and calls["shared_host_O0"] >= 9
    advice = [line for line in outcome.stderr.splitlines() if "libsdk_O0.so" in line]
    assert any("--library" in line or "GLSTATEWATCH_LIBRARY" in line for line in advice)
