"""The report survives forks, crashes and a full disk, and the program survives the watcher."""

import json
import random
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from interposer.harness.expected import assert_findings, enabled
from interposer.harness.watcher import Outcome

MANY_FINDINGS = "scenarios new_finding_in_every_frame"
UNCLEAN_ENDS = {"abort": -signal.SIGABRT, "segfault": -signal.SIGSEGV, "kill": -signal.SIGKILL, "_exit": 0}


def leak_in(region, count=1):
    return enabled("GL_BLEND", region=region, count=count)


@pytest.mark.parametrize("end", UNCLEAN_ENDS)
def test_findings_survive_an_unclean_end(watcher, end):
    outcome = watcher.preloaded(f"scenarios end_after_one_region {end}", status=UNCLEAN_ENDS[end])
    assert_findings(outcome.errors, [leak_in("sdk")])
    assert outcome.report["processes"][0]["complete"] is False


def test_the_first_region_survives_an_unclean_end(watcher):
    outcome = watcher.preloaded("scenarios end_after_one_region kill clean", status=-signal.SIGKILL)
    assert (outcome.runs, outcome.errors) == ({"sdk": 1}, [])


@pytest.mark.parametrize("seed", range(20))
def test_sigkill_at_a_random_moment_loses_no_ended_region(watcher, seed):
    folder = watcher.new_folder()
    command = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *watcher.words(f"{MANY_FINDINGS} 40000")]
    with watcher.start(command, folder, watcher.preload_variables()) as game:
        ended = [game.stdout.readline() for _ in range(random.Random(seed).randrange(1, 400))]
        game.kill()
        ended += game.stdout.readlines()
    assert game.returncode == -signal.SIGKILL
    regions = [one["region"] for one in Outcome(game.returncode, "", "", folder).errors]
    assert {f"region {int(number)}" for number in ended} <= set(regions)
    assert len(regions) == len(set(regions))


@pytest.mark.parametrize("case, expected", [
    ("fork_a_child_that_uses_gl", [leak_in("parent", 2), leak_in("child")]),
    ("fork_an_idle_child_inside_a_region", [leak_in("parent")]),
    ("fork_and_exec", [leak_in("parent", 2), leak_in("child")]),
    ("exec_without_fork", [leak_in("parent"), leak_in("child")])], ids=lambda value: str(value)[:40])
def test_forks_lose_nothing_and_count_nothing_twice(watcher, case, expected):
    assert_findings(watcher.run(f"scenarios {case}").errors, expected)


def test_a_launcher_script_with_two_programs_gives_one_report(watcher):
    game = shlex.quote(str(watcher.programs / "scenarios")) + " name_from_argument sdk"
    outcome = watcher.run(["sh", "-c", f"cd /; {game} & {game}; wait"])
    assert_findings(outcome.errors, [leak_in("sdk", 2)])
    assert (outcome.runs, len(outcome.report["processes"])) == ({"sdk": 2}, 2)


def test_parallel_runs_in_one_folder_keep_apart(watcher):
    folder = watcher.new_folder()
    names = ["a", "b", "c", "d"]
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(
            lambda name: watcher.preloaded(f"scenarios name_from_argument {name}", folder=folder), names))
    found = [[one["region"] for one in report["findings"]] for report in outcomes[0].reports]
    assert sorted(found) == [[name] for name in names]


def test_the_report_stays_put_when_the_program_changes_folder(watcher):
    elsewhere = watcher.new_folder()
    outcome = watcher.preloaded(["scenarios", "change_folder_between_leaks", elsewhere])
    assert_findings(outcome.errors, [leak_in("before"), leak_in("after")])
    assert list(elsewhere.iterdir()) == []


def test_the_report_never_lands_in_one_of_the_programs_files(watcher):
    outcome = watcher.preloaded("scenarios close_all_files_between_leaks")
    assert (outcome.folder / "save.txt").read_bytes() == b""
    assert_findings(outcome.errors, [leak_in("before"), leak_in("after")])


@pytest.mark.parametrize("room", [3000, 20000, 50000])
def test_a_full_disk_leaves_a_report_that_parses_and_cannot_pass(watcher, room):
    disk = {"LD_PRELOAD": watcher.programs / "libfull_disk.so", "FULL_DISK_BYTES": str(room),
            "MESA_SHADER_CACHE_DISABLE": "true"}
    outcome = watcher.preloaded(f"{MANY_FINDINGS} 100", env=disk)
    assert outcome.stdout.split()[-1] == "99"
    assert "No space left" in outcome.stderr
    assert len(outcome.errors) < 100
    accept_all = watcher.scratch / "accept_all.json"
    accept_all.write_text(json.dumps([{"region": "*"}]))
    assert watcher.verdict(outcome, "--suppressions", accept_all) != 0


def test_a_file_size_limit_does_not_kill_the_program(watcher):
    outcome = watcher.preloaded("scenarios findings_under_a_file_size_limit")
    assert outcome.stdout == "finished\n"
    assert 0 < len(outcome.errors) < 100


def test_a_closed_stderr_pipe_does_not_kill_the_program(watcher):
    folder = watcher.new_folder()
    with watcher.start(f"{MANY_FINDINGS} 2000", folder, watcher.preload_variables()) as game:
        game.stderr.close()
        last = game.stdout.readlines()[-1:]
    assert (game.returncode, last) == (0, ["1999\n"])
