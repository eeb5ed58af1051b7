"""`run` as a launcher. Shell commands stand in for GL programs, by writing a report where the shim would."""

import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest
from cli_samples import assert_refused, leak, loaded, output_of, report_of, saved
from patience import once_ready


@pytest.fixture(autouse=True)
def stand_in(scratch):
    """`./game clean|leaky [COMMAND]` reports, and then becomes COMMAND."""
    process = [{"pid": 123456789, "command": ["game"], "frames": 0, "complete": False, "contexts": []}]
    saved("clean", report_of(processes=process))
    saved("leaky", report_of(leak(), processes=process))
    Path("game").write_text('#!/bin/sh\nsed "s/123456789/$$/" "$1" > "${GLSTATEWATCH_REPORT%/*}/$$.json"\n'
                            'shift\nexec "$@"\n')
    Path("game").chmod(0o755)


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize("script, status, words", [
    ("./game clean", 0, "passed"),
    ("./game leaky", 1, "GL_BLEND"),
    ("true", 2, "no process made a GL context current"),
    ("./game leaky; exit 7", 7, "exited with status 7"),
    ("./game clean; kill -9 $$", 137, "signal 9"),
    ('./game clean; : > "$GLSTATEWATCH_REPORT.lost"', 2, "could not write its report"),
    ('./game clean; echo { > "$GLSTATEWATCH_REPORT"', 2, "could not be read"),
    ('./game clean; echo { > "$GLSTATEWATCH_REPORT.1-2.tmp"', 0, "passed"),
    ('./game clean; rm -r "${GLSTATEWATCH_REPORT%/*}"', 2, "is gone"),
])
def test_status(cli, script, status, words):
    done = cli("run", "--", "sh", "-c", script)
    assert (done.returncode, done.stdout) == (status, "") and words in done.stderr
    assert loaded()["version"] == 2


@pytest.mark.parametrize("separator", [["--"], []])
def test_the_program_keeps_its_arguments_input_and_output(cli, separator):
    words = ["--help", "[a,b]", "", "--", "show"]
    done = cli("run", "--restore", *separator, "sh", "-c", 'cat; printf "<%s>" "$@"', "sh", *words,
               input="typed")
    assert done.stdout == "typed" + "".join(f"<{word}>" for word in words)


def test_options_reach_the_shim(cli, build, tmp_path):
    done = cli("run", "--library", "a,b", "--library", "[cd]", "--function=f", "--group", "g",
               "--frames", "3", "--capture", "full", "--restore", "--isolate", "--fail-on", "used",
               "--suppressions", saved("rules.json", []), "--", "env", "-0",
               env={"LD_PRELOAD": "libm.so.6", "ASAN_OPTIONS": "detect_leaks=0",
                    "GLSTATEWATCH_EXITCODE": "9", "GLSTATEWATCH_TIMEOUT": "9"})
    variables = dict(entry.split("=", 1) for entry in done.stdout.split("\0")[:-1])
    assert variables["LD_PRELOAD"] == f"{build}/lib/libglstatewatch.so:libm.so.6"
    assert variables["ASAN_OPTIONS"] == "verify_asan_link_order=0:detect_leaks=0"
    settings = {name.split("_", 1)[1]: value for name, value in variables.items()
                if name.startswith("GLSTATEWATCH_")}
    assert not Path(settings.pop("REPORT")).parent.exists()
    assert settings == {"LIBRARY": r"a\,b,[cd]", "FUNCTION": "f", "GROUP": "g", "FRAMES": "3",
                        "CAPTURE": "full", "RESTORE": "1", "ISOLATE": "1", "FAIL_ON": "used", "LOG": "error",
                        "SUPPRESSIONS": str(tmp_path / "rules.json")}


def test_suppressions_apply_to_the_saved_report(cli):
    rules = saved("rules.json", [{"state": "GL_BLEND"}, {"state": "GL_DITHER"}])
    done = cli("run", "--suppressions", rules, "--", "./game", "leaky")
    assert done.returncode == 0 and "unused suppression rule 2" in done.stderr
    assert loaded()["findings"][0]["suppressed"]


@pytest.mark.parametrize("path", ["absent/report.json", "."])
def test_an_unwritable_report_is_refused_before_the_program_starts(cli, path):
    assert_refused(cli("run", "--report", path, "--", "touch", "started"), f"cannot write the report {path}")
    assert not Path("started").exists()


def test_a_report_that_cannot_be_saved_is_no_pass(cli):
    Path("out").mkdir()
    done = cli("run", "--report", "out/report.json", "--", "./game", "clean", "rm", "-r", "out")
    assert done.returncode == 2 and "cannot write the report" in done.stderr


def test_an_older_report_does_not_pass_for_an_unfinished_run(cli, executable):
    saved("glstatewatch.json", report_of())
    assert "has not finished" in cli("run", "--", executable, "check", "glstatewatch.json").stdout


def test_a_child_that_has_used_gl_is_waited_for_however_long_it_takes(executable):
    os.mkfifo("reported")
    script = "exec 3<&0; ./game clean sh -c 'echo > reported; read go; exec ./game leaky' <&3 & read up < reported"
    with subprocess.Popen([executable, "run", "--linger", "0", "--", "sh", "-c", script],
                          stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert "waiting for its child" in process.stderr.readline()
        # It would have left long before this, if it were going to.
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=0.3)
        process.communicate("go\n", timeout=30)
    assert process.returncode == 1 and len(loaded()["findings"]) == 1


def test_children_may_begin_to_use_gl_after_their_launcher_has_ended(cli):
    script = "(while kill -0 $$; do sleep 0.05; done; ./game clean; ./game leaky) >&- 2>&- &"
    done = cli("run", "--linger", "1000", "--", "sh", "-c", script)
    assert done.returncode == 1
    assert len(loaded()["processes"]) == 2 and loaded()["regions"] == [{"name": "sdk", "runs": 2}]


def test_a_daemon_does_not_hang_the_run(cli):
    script = "sleep 100 >&- 2>&- & until grep -qx sleep /proc/$!/comm; do :; done; echo $!; ./game clean"
    done = cli("run", "--linger", "0.2", "--", "sh", "-c", script)
    os.kill(int(done.stdout), signal.SIGKILL)
    assert done.returncode == 0 and "(sleep) outlived the program" in done.stderr


@pytest.mark.parametrize("prelude", ["", "trap '' TERM;"])
def test_timeout_stops_the_whole_tree_and_is_no_failure(cli, prelude):
    script = prelude + "setsid ./game clean sh -c 'echo ready; exec sleep 100'; exit 5"
    done = once_ready(lambda seconds: cli("run", "--timeout", seconds, "--", "sh", "-c", script))
    process, = loaded()["processes"]
    assert done.returncode == 0 and process["stopped"] and not is_running(process["pid"])


@pytest.mark.parametrize("script, status", [
    ("./game leaky sh -c 'echo ready; exec sleep 100'; true", 143),
    ("trap 'exit 42' TERM; ./game leaky sh -c 'echo ready; exec sleep 100' & wait", 42),
])
def test_signals_are_forwarded_and_the_report_is_kept(executable, script, status):
    with subprocess.Popen([executable, "run", "--", "sh", "-c", script], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
        assert process.wait(timeout=30) == status
    assert len(loaded()["findings"]) == 1 and not is_running(loaded()["processes"][0]["pid"])


def test_the_program_reads_the_terminal_and_gets_ctrl_c(executable):
    keyboard, terminal = pty.openpty()
    script = 'read line; ./game leaky sh -c "echo got $line; exec sleep 100"'
    command = ["env", "--default-signal", "setsid", "--ctty", executable, "run", "--", "sh", "-c", script]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=subprocess.DEVNULL) as process:
        os.write(keyboard, b"hello\n")
        screen = b""
        while b"got hello" not in screen and select.select([keyboard], [], [], 30)[0]:
            screen += os.read(keyboard, 4096)
        os.write(keyboard, b"\x03")
        assert process.wait(timeout=30) == 130
    os.close(keyboard)
    os.close(terminal)
    assert b"got hello" in screen and len(loaded()["findings"]) == 1


@pytest.mark.parametrize("report, files", [("same.json", 1), ("run.%p.json", 6)])
def test_parallel_runs_in_one_folder_keep_apart(executable, report, files):
    until_told = ["sh", "-c", "echo ready; cat"]
    runs = [subprocess.Popen([executable, "run", "--report", report, "--", "./game", kind, *until_told],
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            for kind in ["clean", "leaky"] * 3]
    assert [run.stdout.readline() for run in runs] == [b"ready\n"] * 6
    for run in runs:
        run.stdin.close()
        run.stdout.close()
    assert [run.wait(timeout=30) for run in runs] == [0, 1] * 3
    assert [len(loaded(path)["processes"]) for path in Path().glob("*.json*")] == [1] * files


def test_a_static_program_is_explained(cli):
    output_of("cc", "-static", "-xc", "-", "-o", "static", input="int main(void) { return 0; }")
    done = cli("run", "--", "static", env={"PATH": os.getcwd()})
    assert done.returncode == 2 and "never loaded: static is statically linked" in done.stderr


def test_a_32_bit_program_is_explained(cli):
    output_of("cc", "-m32", "-static", "-nostdlib", "-xassembler", "-", "-o", "old",
              input=".globl _start\n_start: movl $1, %eax\nxorl %ebx, %ebx\nint $0x80\n")
    done = cli("run", "--", "./old")
    if "Exec format error" in done.stderr:
        pytest.skip("this kernel runs no 32-bit programs")
    assert "never loaded: ./old is a 32-bit program" in done.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_setuid_program_is_explained(cli):
    output_of("install", "-o", "65534", "-m", "4755", "/bin/true", "privileged")
    assert "never loaded: ./privileged is setuid" in cli("run", "--", "./privileged").stderr
