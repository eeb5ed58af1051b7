"""Overlays that draw inside the swap call."""

import pytest

FRAMES = 160
GAME = ["scripted_game", f"open {FRAMES}x( clear draw uncull swap )"]
MANGOHUD = "/usr/lib/x86_64-linux-gnu/mangohud"


def proved(outcome):
    return {(one["region"], one["state"]) for one in outcome.errors if one.get("proof", {}).get("pixels")}


@pytest.mark.parametrize("bypasses", [False, True], ids=["hooked calls", "bypassing calls"])
@pytest.mark.parametrize("first", ["shim", "overlay"])
@pytest.mark.parametrize("leak_in", [0, 150, -1])
def test_an_overlay_is_watched_in_either_order(watcher, first, bypasses, leak_in):
    preloads = [str(watcher.shim), str(watcher.programs / "libswap_hook.so")]
    variables = {"LD_PRELOAD": ":".join(preloads if first == "shim" else reversed(preloads)), "LEAK_IN": str(leak_in),
                 "GLSTATEWATCH_AUTO": "1", **({"BYPASS": "1"} if bypasses else {})}
    outcome = watcher.alone(GAME, env=variables)
    assert outcome.stdout.split() == ["lost" if frame == leak_in + 1 > 0 else "drawn" for frame in range(FRAMES)]
    assert outcome.runs == {"libswap_hook.so": FRAMES}
    assert proved(outcome) == ({("libswap_hook.so", "GL_CULL_FACE")} if leak_in >= 0 else set())
    assert [bool(one.get("set_by")) for one in outcome.errors] == [not bypasses] * (leak_in >= 0)


def test_library_selects_an_overlay_that_a_launcher_puts_first(watcher):
    launcher = f'LD_PRELOAD={watcher.programs}/libswap_hook.so:$LD_PRELOAD exec "$@"'
    outcome = watcher.run(["sh", "-c", launcher, "launcher", *watcher.words(GAME)], "--library", "libswap_hook.so",
                          "--prove", env={"LEAK_IN": "3", "BYPASS": "1"})
    assert proved(outcome) == {("eglSwapBuffers", "GL_CULL_FACE")}


def test_the_restarted_program_keeps_its_name_and_arguments(watcher):
    script = watcher.scratch / "named"
    script.write_text('#!/bin/sh\nprintf "[%s]" "$0" "$@" "$LD_PRELOAD"\n')
    script.chmod(0o755)
    overlay = watcher.programs / "libswap_hook.so"
    variables = {"LD_PRELOAD": f"{overlay} {watcher.shim}", "GLSTATEWATCH_AUTO": "1"}
    assert watcher.alone([script, "", "a b"], env=variables).stdout == f"[{script}][][a b][{watcher.shim}:{overlay}]"
    assert watcher.alone("cat /proc/self/comm", env=variables).stdout == "cat\n"


@pytest.fixture
def mangohud(watcher, display):
    settings = watcher.scratch / "MangoHud.conf"
    settings.write_text("gpu_stats=0\ncpu_stats=0\n")
    watcher.environment["MANGOHUD_CONFIGFILE"] = str(settings)
    return watcher.programs / "wireframe_game"


def test_mangohud_is_blamed_through_its_launcher(watcher, mangohud):
    outcome = watcher.run(["mangohud", "--dlsym", mangohud], "--auto")
    assert outcome.stdout == "filled\n"
    assert proved(outcome) == {("libMangoHud.so", "GL_POLYGON_MODE")}


def test_mangohud_is_blamed_when_it_is_preloaded_first(watcher, mangohud):
    outcome = watcher.alone([mangohud], env={
        "LD_PRELOAD": f"{MANGOHUD}/libMangoHud_dlsym.so:{MANGOHUD}/libMangoHud.so:{watcher.shim}",
        "MANGOHUD_DLSYM": "1", "GLSTATEWATCH_AUTO": "1"})
    assert outcome.stdout == "filled\n"
    assert proved(outcome) == {("libMangoHud.so", "GL_POLYGON_MODE")}


def test_an_overlay_that_the_program_passes_by_stays_idle_and_is_named(watcher, mangohud):
    outcome = watcher.run(["mangohud", mangohud], "--auto", status=2)
    assert outcome.stdout == watcher.alone(["mangohud", mangohud]).stdout == "outlined\n"
    assert any(note.startswith("libMangoHud.so hooks glXSwapBuffers, but") for note in outcome.notes)
