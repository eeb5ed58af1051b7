"""Nothing is lost or counted twice among threads and contexts.

scripts/test runs the cases on the fake driver again with the shim built under ThreadSanitizer.
"""

import pytest

from interposer.harness.expected import assert_findings, enabled


@pytest.fixture(params=["scenarios", "on_fake_driver"])
def program(request):
    return request.param


@pytest.mark.also_sanitized
def test_eight_threads_with_their_own_contexts(watcher, program):
    outcome = watcher.preloaded(f"{program} eight_threads")
    own = [f"thread {index}" for index in range(8)]
    assert outcome.runs == {"shared": 1600, "clean": 1600, **dict.fromkeys(own, 200)}
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="shared", count=1600)]
                    + [enabled("GL_BLEND", region=name, count=200) for name in own])
    assert outcome.report["processes"][0]["frames"] == 1600


@pytest.mark.also_sanitized
def test_a_context_that_moves_between_threads(watcher, program):
    outcome = watcher.preloaded(f"{program} context_moves_between_threads")
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=21)])


def test_a_thousand_contexts_made_and_destroyed(watcher, program):
    outcome = watcher.preloaded(f"{program} thousand_contexts", env={"GALLIUM_NOOP": "1"})
    assert_findings(outcome.errors, [enabled("GL_BLEND", count=1000)])


def test_a_region_covers_only_its_own_thread(watcher, program):
    outcome = watcher.preloaded(f"{program} other_thread_works_during_a_region")
    assert_findings(outcome.errors, [enabled("GL_BLEND", region="worker")])
    assert outcome.runs == {"sdk": 1, "worker": 1}


def test_pthread_exit_still_runs_destructors(watcher, program):
    outcome = watcher.preloaded(f"{program} thread_exit_runs_destructors")
    assert outcome.stdout == "destructor ran\n"
    assert_findings(outcome.errors, [enabled("GL_BLEND", set_by="glEnable")])
