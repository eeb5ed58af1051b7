"""Markers, debug groups, nesting, merging of repeats, and bad input."""

import os

import pytest

from interposer.harness.expected import assert_findings, deleted, edit, enabled, finding, gl_error, state
from interposer.harness.watcher import EARLIER_RUNS

DEPTH_MASK_OFF = ("GL_DEPTH_WRITEMASK", True, False)

NESTED = {
    "nested_regions_each_leak": [
        enabled("GL_BLEND", region="inner"), enabled("GL_CULL_FACE", region="outer"),
        state(*DEPTH_MASK_OFF, region="outer")],
    "outer_region_repairs_inner_leak": [enabled("GL_BLEND", region="inner")],
    "outer_region_overwrites_inner_leak": [
        state("GL_DEPTH_FUNC", "GL_LESS", "GL_NEVER", region="inner"),
        state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", region="outer")],
    "inner_region_restores_outer_leak": [state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", region="outer")],
    "inner_region_harms_objects_and_errs": [
        edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3, region="inner"),
        deleted("buffer", 1, region="inner"), gl_error("GL_INVALID_VALUE", region="inner")],
}


@pytest.mark.parametrize("program", [
    "marked_c99", "marked_c99_no_pie", "marked_cxx_no_pie", "marked_in_library"])
def test_markers_need_nothing_linked(watcher, program):
    alone = watcher.alone(f"{program} leak core")
    assert (alone.stdout, alone.stderr, alone.reports) == ("finished\n", "", [])
    assert_findings(watcher.preloaded(f"{program} leak core").errors, [
        enabled("GL_BLEND", region="pair"), state("GL_DEPTH_FUNC", "GL_LESS", "GL_GREATER", region="scope")])


def test_markers_can_be_compiled_out(watcher):
    outcome = watcher.preloaded("markers_disabled leak core")
    assert (outcome.runs, outcome.findings) == ({}, [])


@pytest.mark.parametrize("case", ["plain_c_symbols", "scope_left_by_exception"])
def test_other_ways_to_begin_and_end(watcher, case):
    assert_findings(watcher.preloaded(f"scenarios {case}").errors, [enabled("GL_BLEND")])


@pytest.mark.parametrize("case", NESTED)
def test_a_leak_belongs_to_the_innermost_region(watcher, case, capture):
    assert_findings(watcher.preloaded(f"scenarios {case}", capture=capture).errors, NESTED[case])


@pytest.mark.also_sanitized
@pytest.mark.parametrize("case", NESTED)
def test_a_leak_in_a_later_run_belongs_to_the_innermost_region(watcher, seasoned, case):
    outcome = watcher.preloaded(f"scenarios {case}", env={"EARLIER_REGIONS": "outer middle inner"})
    assert_findings(outcome.errors, NESTED[case])
    assert outcome.runs["outer"] == outcome.runs["inner"] == EARLIER_RUNS + 1


def test_a_region_is_known_by_its_text_not_its_address(watcher):
    assert watcher.preloaded("scenarios name_buffer_reused").runs == {"pass a": 1, "pass b": 1}


def test_repeats_merge_unless_a_suppression_could_tell_them_apart(watcher):
    outcome = watcher.preloaded("scenarios repeats_with_different_values")
    assert_findings(outcome.errors, [
        state("GL_LINE_WIDTH", 1, 2, count=6, first_frame=2, after_is_default=False),
        state("GL_LINE_WIDTH", 2, 1, count=2, first_frame=8, after_is_default=True)])
    assert len({one["id"] for one in outcome.errors}) == 2
    assert outcome.runs == {"sdk": 10}


def test_ids_survive_a_rebuild(watcher):
    """One program is built twice, with and without optimisation."""
    ids = []
    for level in ("O0", "O2"):
        program = watcher.new_folder() / "game"
        program.write_bytes((watcher.programs / f"static_host_{level}").read_bytes())
        program.chmod(0o755)
        ids.append([one["id"] for one in watcher.preloaded([program, "marker_around_the_call"]).errors])
    assert ids[0] == ids[1] != []


@pytest.mark.also_sanitized
def test_a_matching_debug_group_is_a_region(watcher, capture):
    outcome = watcher.preloaded("scenarios debug_groups", group="ui/*", capture=capture)
    assert outcome.runs == {"ui/hud": 1}
    assert_findings(outcome.errors, [
        enabled("GL_BLEND", region="ui/hud"), state(*DEPTH_MASK_OFF, region="ui/hud")])


def test_debug_groups_nest(watcher):
    outcome = watcher.run("scenarios debug_groups", "--group", "text", "--group", "scene")
    assert_findings(outcome.errors, [
        enabled("GL_BLEND", region="text"), enabled("GL_CULL_FACE", region="scene"),
        enabled("GL_DEPTH_TEST", region="scene"), state(*DEPTH_MASK_OFF, region="scene")])


def test_a_matching_group_marker_is_a_region(watcher):
    outcome = watcher.preloaded("scenarios group_markers", group="other,ui/*")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="ui/hud")])


def test_debug_groups_are_no_regions_unless_asked_for(watcher):
    assert watcher.preloaded("scenarios debug_groups").runs == {}


def test_a_null_name_still_makes_a_region(watcher):
    outcome = watcher.preloaded("scenarios null_name")
    [name] = outcome.runs
    assert_findings(outcome.errors, [enabled("GL_BLEND", region=name)])


@pytest.mark.also_sanitized
def test_huge_names_are_cut_and_stay_distinct(watcher):
    outcome = watcher.preloaded("scenarios huge_names_that_differ_at_the_end")
    assert len(outcome.errors) == len(outcome.runs) == 2
    assert all(name.startswith("x" * 100) and len(name) < 2000 for name in outcome.runs)


@pytest.mark.parametrize("name", [b"", b"\xff\xfe\xc3(", b'"\\\n\x1b[2J', "поверх %s {}".encode()])
def test_odd_names_give_valid_json_and_plain_text(watcher, name):
    outcome = watcher.preloaded(["scenarios", "name_from_argument", os.fsdecode(name)])
    [region] = outcome.runs
    assert_findings(outcome.errors, [enabled("GL_BLEND", region=region)])
    assert "GL_BLEND" in outcome.stderr and "\x1b" not in outcome.stderr
    assert all(line.startswith("glstatewatch") for line in outcome.stderr.splitlines())


def test_an_end_with_no_begin_is_a_finding(watcher):
    outcome = watcher.preloaded("scenarios end_without_begin")
    assert sorted(one["kind"] for one in outcome.errors) == ["state", "unbalanced"]


def test_a_region_left_open_is_a_finding(watcher):
    assert_findings(watcher.preloaded("scenarios begin_without_end").errors, [finding("unbalanced")])


@pytest.mark.parametrize("kind", ["clean", "leaky"])
def test_a_group_may_end_inside_a_marker(watcher, capture, kind):
    outcome = watcher.preloaded(f"awkward group_ends_inside_a_marker {kind}", group="group", capture=capture)
    assert_findings(outcome.errors, [enabled("GL_CULL_FACE", region="outer")] if kind == "leaky" else [])
    assert outcome.runs == {"group": 1, "outer": 1, "inner": 1}
