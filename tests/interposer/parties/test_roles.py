"""--auto on scripted programs; tests/programs/parties/member.hpp has their language. Each draw reads its pixel back."""

import pytest

SETTLED = 200


def play(watcher, script, *options, status):
    return watcher.run(["scripted_game", script], "--auto", *options, status=status)


def roles(outcome):
    return {party["name"]: party["role"] for party in outcome.report["parties"]}


def visible(outcome):
    return {(one["region"], one["kind"], one["state"]) for one in outcome.findings
            if one.get("proof", {}).get("pixels")}


def assert_blames(outcome, region):
    assert "lost" in outcome.stdout
    assert (region, "state", "GL_CULL_FACE") in visible(outcome)
    assert outcome.stderr.startswith(f'error: "{region}" leaks face culling')


# Each has one mistake, in `cull`.
LEAKS = {
    "in every frame": ("open 4x( clear draw hud( draw cull ) swap )", "libhud.so"),
    "in the first frame only": ("open 4x( uncull clear hud( draw at0( cull ) ) draw swap )", "libhud.so"),
    "in set-up": ("open hud( cull ) 4x( clear draw at2( hud( draw ) ) swap )", "libhud.so"),
    "once, late": (f"open {SETTLED}x( uncull clear hud( draw at190( cull ) ) draw swap )", "libhud.so"),
    "at the end of an intro": ("open texture 3x( video( draw at2( cull ) ) swap ) draw swap", "libvideo.so"),
    "by the second of two guests": ("open 4x( uncull clear hud( draw ) video( draw cull ) draw swap )", "libvideo.so"),
    "that hurts another guest": ("open 4x( uncull clear hud( draw cull ) video( draw ) swap )", "libhud.so"),
    "by a guest's guest": ("open 4x( uncull clear hud( video( draw cull ) draw ) swap )", "libvideo.so"),
    "in a callback": ("toolkit( open 4x( game( clear draw cull ) draw swap ) )", "scripted_game"),
    "by a plug-in of the toolkit": ("toolkit( open 4x( clear plug( draw cull ) draw swap ) )", "libplug.so"),
    "under a back end": ("toolkit( backend( open ) 4x( game( clear cull ) draw backend( swap ) ) )", "scripted_game"),
    "under an idle launcher": ("open 4x( toolkit( uncull clear hud( draw at0( cull ) ) draw ) swap )", "libhud.so"),
    "under a bare window": ("toolkit( open 4x( game( clear hud( draw cull ) draw ) swap ) )", "libhud.so"),
    "by the window's toolkit": ("toolkit( open ) 4x( clear draw toolkit( draw cull swap ) )", "libtoolkit.so"),
    "after a probe": ("hud( open ask close ) open 4x( clear draw hud( draw cull ) swap )", "libhud.so"),
    "after a context of its own": ("hud( open texture ) open 4x( clear draw hud( draw cull ) swap )", "libhud.so"),
    "by a family": ("open 4x( clear draw orbit_scene( orbit_core( draw cull ) ) swap )", "liborbit_*"),
    "by one that puts a program back": ("open program keep 4x( clear hud( borrow ) swap ) use hud( draw cull ) draw",
                                        "libhud.so"),
}


@pytest.mark.also_sanitized
@pytest.mark.parametrize("script, guest", LEAKS.values(), ids=LEAKS)
def test_a_leak_is_blamed_on_its_guest_and_the_mended_program_passes(watcher, script, guest):
    broken = play(watcher, script, status=1)
    assert_blames(broken, guest)
    assert roles(broken)[guest] == "guest"
    mended = play(watcher, script.replace(" cull", ""), status=None)
    assert "lost" not in mended.stdout
    assert mended.status in (0, 2) and visible(mended) == set()


# Each would fail if its libraries were taken for guests, since one sets what another draws with.
ONE_PARTY = {
    "the executable": "open 4x( clear cull draw swap )",
    "a family": "orbit_scene( orbit_core( open ) 4x( clear cull orbit_core( draw ) uncull draw swap ) )",
    "a helper that sets state": "open 4x( clear hud( cull ) draw hud( uncull ) draw swap )",
    "a helper that makes programs": "open hud( program ) use 4x( clear hud( draw cull ) draw uncull swap )",
    "a library that uses the host's programs": "open program 4x( clear hud( use draw cull ) draw uncull swap )",
    "a launcher and its engine": "open 4x( toolkit( clear cull draw ) swap )",
    "a program in a bare window": "toolkit( open 4x( game( clear cull draw ) swap ) )",
    "a program that asks its window to set state": "toolkit( open ) 4x( clear toolkit( cull ) draw uncull swap )",
    "a library that only calls back": "open 4x( clear hud( game( cull ) ) draw uncull swap )",
    "a player and its renderer": "open texture 4x( video( clear texture draw ) swap )",
}


@pytest.mark.parametrize("script", ONE_PARTY.values(), ids=ONE_PARTY)
def test_one_party_gets_no_verdict(watcher, script):
    outcome = play(watcher, script, status=2)
    assert "no verdict: all GL calls come from one party" in outcome.stderr
    assert "guest" not in roles(outcome).values()
    assert outcome.findings == [] and outcome.runs == {}


INNOCENT = {
    "a value that is not read": "open 4x( clear draw hud( draw hint ) swap )",
    "a guest that prepares for its own guest":
        "toolkit( open 4x( game( cull video( draw ) uncull ) clear draw swap ) )",
    "a callback that uses the toolkit's helpers":
        "toolkit( open 4x( game( clear toolkit( cull ) draw toolkit( uncull ) ) draw swap ) )",
    "work that is split by a call of the host's":
        "toolkit( open cull ) 4x( toolkit( clear ) uncull toolkit( ask ) draw cull toolkit( draw swap ) )",
    "state that the host asks its toolkit for":
        "toolkit( open ) 4x( clear toolkit( cull ) draw uncull toolkit( draw swap ) )",
    "a host that pushes, and sets the same value":
        "open 4x( uncull clear hud( draw cull ) push cull draw pop swap )",
    "a host that pushes over a leak that stays":
        "open 4x( hud( draw cull ) push cull draw pop swap )",
    "a clear that the guest clears over":
        "toolkit( open 4x( clear game( clear_to_red clear draw ) swap ) )",
}


@pytest.mark.parametrize("script", INNOCENT.values(), ids=INNOCENT)
def test_what_breaks_no_picture_passes(watcher, script):
    assert min(play(watcher, script, status=0).runs.values()) >= 4


def test_a_leak_is_back_after_the_hosts_pop(watcher):
    outcome = play(watcher, "open 4x( uncull clear hud( draw cull ) push uncull draw pop draw swap )", status=1)
    assert outcome.stdout.split()[:3] == ["drawn", "drawn", "lost"]
    assert_blames(outcome, "libhud.so")


def test_a_clear_that_is_shown_counts(watcher):
    outcome = play(watcher, "open 4x( clear hud( clear_to_red draw ) swap )", status=1)
    assert visible(outcome) == {("libhud.so", "state", "GL_COLOR_CLEAR_VALUE")}


def test_a_stale_matrix_is_proved_against_the_one_that_the_guest_loaded(watcher):
    outcome = play(watcher, "open hud( look_here ) 4x( clear hud( draw ) look_away swap )", status=1)
    assert outcome.stdout.split() == ["drawn", "lost", "lost", "lost"]
    [stale] = outcome.of_kind("stale")
    assert (stale["state"], stale["proof"]["pixels"]) == ("GL_PROJECTION_MATRIX", 64 * 64)


def test_the_objects_of_a_party_that_becomes_the_host_are_the_hosts(watcher):
    outcome = play(watcher, "open toolkit( texture ) 4x( toolkit( clear draw ) at2( hud( delete_texture ) ) swap )",
                   status=1)
    assert roles(outcome) == {"scripted_game": "host", "libtoolkit.so": "host", "libhud.so": "guest"}
    assert [(one["region"], one["kind"]) for one in outcome.errors] == [("libhud.so", "object_deleted")]


def test_restore_heals_the_guest_and_spares_an_engine_that_is_not_yet_known(watcher):
    script = "open toolkit( look_away ) ask 3x( toolkit( clear draw ) swap )"
    assert play(watcher, script, "--restore", status=2).stdout == watcher.alone(["scripted_game", script]).stdout
    assert "lost" not in play(watcher, LEAKS["in every frame"][0], "--restore", status=0).stdout


def test_a_stop_does_not_fail_a_leak_that_whole_frames_have_not_read(watcher):
    script = "open 100000x( clear draw hud( draw hint ) swap )"
    play(watcher, script, "--frames", "5", status=0)
    play(watcher, script, "--frames", "1", status=1)
    play(watcher, script, "--frames", "5", "--fail-on", "used", status=1)


@pytest.mark.parametrize("rule, script, status, guests", [
    ("helper=libhud*", LEAKS["in every frame"][0], 2, set()),
    ("host=libhud*", LEAKS["in every frame"][0], 2, set()),
    ("setter=libhud*", ONE_PARTY["a helper that sets state"], 1, {"setter"}),
    ("scene=liborbit_scene*", "orbit_core( open ) 4x( orbit_scene( draw cull ) orbit_core( draw swap ) )", 1,
     {"scene"}),
    ("inner=called_back()", "open 4x( clear draw game( draw cull ) swap )", 1, {"inner"}),
    ("host=scripted_game", "toolkit( open ) 4x( ask toolkit( clear draw cull ) draw )", 1, {"libtoolkit.so"})])
def test_a_rule_overrides_the_evidence(watcher, rule, script, status, guests):
    assert set(play(watcher, script, "--party", rule, status=status).runs) == guests
