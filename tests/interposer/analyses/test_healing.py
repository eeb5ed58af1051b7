"""--restore puts leaked state back, and --isolate gives the SDK state of its own."""

import pytest

from interposer.harness.expected import assert_findings, enabled, label

HEALED = {
    "heal_bindings": "generic=2 point=1 start=64 blend=01 unit=3 texture=0 error=0",
    "heal_host_objects": "level=1000 lod=1000 elements=1 attribute=0 read=0 error=0",
    "heal_stacks_and_queries": "query=0 attributes=0 matrices=1 x=3 modelview=1 error=0",
    "heal_without_reviving_a_name": "alive=0 blend=0 error=0",
    "heal_with_an_error_pending": "blend=0 error=0x501",
    "heal_in_every_frame": "leaked=0",
}


@pytest.mark.parametrize("options, colours", [
    ([], "sdk=black host=black"), (["--restore"], "sdk=black host=green"),
    (["--isolate"], "sdk=red host=green")], ids=str)
def test_picture(watcher, options, colours):
    assert colours in watcher.run("scenarios picture", *options).stdout.splitlines()


@pytest.mark.parametrize("option", ["restore", "isolate"])
@pytest.mark.parametrize("case", HEALED)
def test_the_host_finds_its_state_again(watcher, case, option, capture):
    outcome = watcher.preloaded(f"scenarios {case}", capture=capture, **{option: 1})
    assert outcome.stdout.strip() == HEALED[case]


@pytest.mark.also_sanitized
@pytest.mark.parametrize("option", ["restore", "isolate"])
@pytest.mark.parametrize("case", HEALED)
def test_the_host_finds_its_state_again_after_a_later_run(watcher, seasoned, case, option):
    assert watcher.preloaded(f"scenarios {case}", **{option: 1}).stdout.strip() == HEALED[case]


@pytest.mark.parametrize("case", HEALED)
def test_restored_leaks_are_still_reported(watcher, case):
    unhealed = watcher.preloaded(f"scenarios {case}")
    healed = watcher.preloaded(f"scenarios {case}", restore=1)
    assert unhealed.stdout.strip() != HEALED[case]
    assert sorted(map(label, healed.errors)) == sorted(map(label, unhealed.errors)) != []


def test_a_restored_leak_says_so_and_is_counted_in_every_run(watcher):
    outcome = watcher.preloaded("scenarios heal_in_every_frame", restore=1)
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=300, restored=True)])


def test_each_isolated_region_starts_from_defaults_then_from_what_it_left(watcher, capture):
    outcome = watcher.preloaded("scenarios two_sdks_with_state_of_their_own", isolate=1, capture=capture)
    assert outcome.stdout.splitlines() == [
        "first: depth=0 width=1 x=1 target=1",
        "second: depth=0 width=1 x=1 target=1",
        "host: depth=1 width=2 x=1 target=1",
        "first: depth=0 width=3 x=2 target=2",
        "second: depth=0 width=4 x=2 target=2",
        "host: depth=1 width=2 x=2 target=2"]


def test_sdl_renderer_goes_blank_under_a_plain_restore(watcher, display):
    assert watcher.preloaded("sdl_loader renderer", restore=1).stdout.split() == ["red"] + ["black"] * 3


def test_sdl_renderer_draws_every_frame_when_isolated(watcher, display):
    assert watcher.preloaded("sdl_loader renderer", isolate=1).stdout.split() == ["red"] * 4


def test_isolation_spares_objects_that_unbinding_would_destroy(watcher):
    assert watcher.preloaded("scenarios host_uses_deleted_objects", isolate=1).stdout == "program=1 texture=1\n"


def test_an_isolated_sdks_inner_region_shares_its_state(watcher):
    outcome = watcher.preloaded("scenarios isolated_sdk_nests_regions", isolate=1,
                                function="sdk_with_a_region_of_its_own")
    assert outcome.stdout == "inner=3 outer=4 host=2\n"
