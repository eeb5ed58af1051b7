"""Measures what the watcher and the restore library cost, and prints Markdown tables.

Each figure sets a subject against a baseline. The two run alternately, so that a change in the
machine's speed falls on both, and the table holds the medians over all rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from library_sizes import print_sizes

Measurement = Callable[[], float]
Variables = dict[str, str]

# GALLIUM_NOOP leaves the driver's work on the CPU, and takes out the software rasterising.
MESA = {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_NOOP": "1"}
RASTERISING = {"GALLIUM_NOOP": "0"}
GL_THREAD = {"mesa_glthread": "true"}
NO_DRIVER_THREAD = {"GALLIUM_THREAD": "0"}
TRACER = ["apitrace", "trace", "--output", "calls.trace"]
LOAD_COLUMNS = ["Markers", "`--library`", "`--auto`, no proof", "`--auto`", "`apitrace trace`"]
FRAMES = 300
PROCESS_STARTS = 100


@dataclass
class Figure:
    name: str
    unit: str
    baseline: Measurement
    subject: Measurement
    as_difference: bool = False


class Runner:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.workloads = str(build / "tests/benchmarks/workloads")
        self.loads = str(build / "tests/benchmarks/loads")
        self.preload = {"LD_PRELOAD": str(build / "lib/libglstatewatch.so")}

    @staticmethod
    def execute(command: list[str], variables: Variables) -> "subprocess.CompletedProcess[str]":
        with tempfile.TemporaryDirectory() as scratch:
            done = subprocess.run(command, cwd=scratch, env={**os.environ, **MESA, **variables},
                                  capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
        return done

    def alone(self, case: str, variables: Variables) -> float:
        return float(self.execute([self.workloads, *case.split()], variables).stdout)

    def traced(self, case: str, variables: Variables) -> float:
        return float(self.execute([*TRACER, "--api", "egl", self.workloads, *case.split()], variables).stdout)

    def watched(self, case: str, variables: Variables, proof: str = "GL_BLEND") -> float:
        """A run counts only if the shim's output shows that it did its job."""
        done = self.execute([self.workloads, *case.split()], {**self.preload, **variables})
        if proof not in done.stderr:
            sys.exit(f"the watcher did not print {proof} for '{case}':\n{done.stderr[-2000:]}")
        return float(done.stdout)

    @staticmethod
    def start_up_milliseconds(variables: Variables) -> float:
        times = []
        for _ in range(PROCESS_STARTS):
            start = time.perf_counter()
            os.waitpid(os.posix_spawn("/bin/true", ["true"], variables), 0)
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times)


def frame_figures(runner: Runner) -> Iterator[Figure]:
    marked, unmarked = f"frames {FRAMES}", f"frames {FRAMES} unmarked"
    settings = [
        ("default options", marked, {}),
        ("`--capture touched`", marked, {"GLSTATEWATCH_CAPTURE": "touched"}),
        ("`--capture full`", marked, {"GLSTATEWATCH_CAPTURE": "full"}),
        ("`--restore`", marked, {"GLSTATEWATCH_RESTORE": "1"}),
        ("`--isolate`", marked, {"GLSTATEWATCH_ISOLATE": "1"}),
        ("`--library`", unmarked, {"GLSTATEWATCH_LIBRARY": "libbenchmark_overlay.so"}),
        ("`--function`", unmarked, {"GLSTATEWATCH_FUNCTION": "overlay_draw"}),
    ]
    alone = partial(runner.alone, marked, {})
    for name, case, variables in settings:
        yield Figure(f"Frame, {name}", "µs", alone, partial(runner.watched, case, variables))
    yield Figure("Frame, `apitrace trace` instead", "µs", alone, partial(runner.traced, marked, {}))
    threaded = partial(runner.alone, marked, GL_THREAD)
    yield Figure("Frame with `mesa_glthread=true`, default options", "µs", threaded,
                 partial(runner.watched, marked, GL_THREAD))
    yield Figure("Frame with `mesa_glthread=true`, `apitrace trace` instead", "µs", threaded,
                 partial(runner.traced, marked, GL_THREAD))


def proof_figures(runner: Runner) -> Iterator[Figure]:
    """The baseline is the watcher without --prove. The target is 1920x1080, with depth and stencil."""
    def pair(case: str, variables: Variables) -> tuple[Measurement, Measurement]:
        return (partial(runner.watched, case, variables),
                partial(runner.watched, case, {**variables, "GLSTATEWATCH_PROVE": "1"}))

    yield Figure("`--prove`, a frame once settled, no leak in place at the host's draws", "µs",
                 *pair(f"proved_frames {FRAMES} overwritten", {}))
    yield Figure("`--prove`, a frame once settled, every draw reads a harmless leak", "µs",
                 *pair(f"proved_frames {FRAMES} harmless", {}))
    yield Figure("`--prove`, a draw with one trial, rasterised", "ms", *pair("one_trial time", RASTERISING),
                 as_difference=True)
    yield Figure("`--prove`, peak memory with one trial", "KiB", *pair("one_trial peak", RASTERISING),
                 as_difference=True)
    yield Figure("`--prove`, memory after that trial", "KiB", *pair("one_trial after", RASTERISING),
                 as_difference=True)


def overhead_figures(runner: Runner) -> Iterator[Figure]:
    def watched(case: str) -> Measurement:
        return partial(runner.watched, case, {})

    yield Figure("A call outside regions", "ns", partial(runner.alone, "call_outside_regions", {}),
                 watched("call_outside_regions"), as_difference=True)
    yield Figure("An empty region", "ns", partial(runner.alone, "empty_region", {}),
                 partial(runner.watched, "empty_region", {}, "glstatewatch"), as_difference=True)
    yield Figure("Start-up of a process without GL", "ms", partial(runner.start_up_milliseconds, {}),
                 partial(runner.start_up_milliseconds, runner.preload), as_difference=True)
    yield Figure("A leaky region: one thread, then two", "ns", watched("regions_on_threads 1"),
                 watched("regions_on_threads 2"))
    yield Figure("Peak memory: 100,000 runs, then 1,000,000", "KiB", watched("memory_after_runs 100000"),
                 watched("memory_after_runs 1000000"))
    yield Figure("Distinct findings: 2,000, then 20,000", "ms", watched("distinct_findings 2000"),
                 watched("distinct_findings 20000"))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_comparison(name: str, unit: str, pairs: list[tuple[float, float]], as_difference: bool = False) -> None:
    """Prints one row from a (baseline, subject) pair for each round."""
    def amount(value: float) -> str:
        return f"{value:,.{0 if value >= 100 else 2}f} {unit}"

    if as_difference:
        results, form = [subject - baseline for baseline, subject in pairs], "{:+.2f} " + unit
    else:
        results, form = [subject / baseline for baseline, subject in pairs], "{:.2f}x"
    baselines, subjects = zip(*pairs)
    print_row(name, amount(statistics.median(baselines)), amount(statistics.median(subjects)),
              form.format(statistics.median(results)),
              f"{form.format(min(results))} to {form.format(max(results))}")


def compare_library(runner: Runner, rounds: int) -> None:
    """glstate_benchmark names its cases TASK/glstate and TASK/by_hand."""
    command = [str(runner.build / "tests/glstate/glstate_benchmark"), "--benchmark_format=json",
               f"--benchmark_repetitions={rounds}", "--benchmark_enable_random_interleaving=true",
               "--benchmark_min_time=0.1"]
    times: dict[str, list[float]] = defaultdict(list)
    for run in json.loads(runner.execute(command, {}).stdout)["benchmarks"]:
        if run["run_type"] == "iteration":
            times[run["name"]].append(run["cpu_time"])
    for task in sorted({name.rpartition("/")[0] for name in times}):
        pairs = list(zip(times[f"{task}/by_hand"], times[f"{task}/glstate"]))
        print_comparison(f"glstate against hand-written code: {task.replace('_', ' ')}", "ns", pairs)


def load_ratios(runner: Runner, name: str, library: str, rounds: int) -> tuple[float, list[float]]:
    """The microseconds of an unwatched frame, and what each of LOAD_COLUMNS multiplies them by."""
    marked = [runner.loads, "frame", name]
    # Dear ImGui's loader goes through GLX, and crashes under the tracer for EGL.
    tracer = [*TRACER, "--api", "gl" if "ImGui" in name else "egl"]

    def time_of(command: list[str]) -> float:
        return float(runner.execute(command, NO_DRIVER_THREAD).stdout)

    def watched(command: list[str], **variables: str) -> float:
        """A run counts only if the shim found a region in each frame."""
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "report.json")
            done = runner.execute(command, {**NO_DRIVER_THREAD, **runner.preload, **variables,
                                            "GLSTATEWATCH_REPORT": str(report)})
            found = json.loads(report.read_text())
        if sum(region["runs"] for region in found["regions"]) < found["processes"][0]["frames"]:
            sys.exit(f"the watcher missed regions of '{name}' with {variables}:\n{done.stderr[-2000:]}")
        return float(done.stdout)

    times = [(time_of(marked), watched(marked), watched([*marked, "unmarked"], GLSTATEWATCH_LIBRARY=library),
              watched([*marked, "unmarked"], GLSTATEWATCH_AUTO="1", GLSTATEWATCH_FAIL_ON="error"),
              watched([*marked, "unmarked"], GLSTATEWATCH_AUTO="1"), time_of([*tracer, *marked]))
             for _ in range(rounds)]
    return (statistics.median(alone for alone, *_ in times),
            [statistics.median(one[column] / one[0] for one in times) for column in range(1, len(times[0]))])


def compare_loads(runner: Runner, rounds: int, only: str) -> None:
    loads = [line.split("\t") for line in runner.execute([runner.loads, "list"], {}).stdout.splitlines()]
    chosen = [(name, library) for name, library in loads if only in f"Load: {name}"]
    if not chosen:
        return
    print_row("Load", "Unwatched frame", *LOAD_COLUMNS)
    print_row("---", "--:", *("--:" for _ in LOAD_COLUMNS))
    rows = []
    for name, library in chosen:
        alone, ratios = load_ratios(runner, name, library, rounds)
        print_row(name, f"{alone:,.0f} µs", *(f"{ratio:.2f}x" for ratio in ratios))
        rows.append(ratios)
    print_row("**Geometric mean**", "", *(f"**{statistics.geometric_mean(column):.2f}x**" for column in zip(*rows)))
    print_row("**Worst**", "", *(f"**{max(column):.2f}x**" for column in zip(*rows)))
    print()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the CMake build folder")
    parser.add_argument("--rounds", type=int, default=9, help="pairs of runs for each figure (default 9)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the figures whose name holds TEXT")
    arguments = parser.parse_args()
    runner = Runner(arguments.build.resolve())
    compare_loads(runner, arguments.rounds, arguments.only)
    print_row("Figure", "Baseline", "Measured", "Result", "Range over rounds")
    print_row("---", "--:", "--:", "--:", "--:")
    for figure in [*frame_figures(runner), *proof_figures(runner), *overhead_figures(runner)]:
        if arguments.only in figure.name:
            pairs = [(figure.baseline(), figure.subject()) for _ in range(arguments.rounds)]
            print_comparison(figure.name, figure.unit, pairs, figure.as_difference)
    if arguments.only in "glstate":
        compare_library(runner, arguments.rounds)
        print_sizes(arguments.build.resolve())


if __name__ == "__main__":
    main()
