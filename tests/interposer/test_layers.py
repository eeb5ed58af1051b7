"""The linter that keeps includes pointing one way."""

import subprocess
import sys

import pytest


@pytest.fixture
def lint(tmp_path, pytestconfig):
    def run(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        script = pytestconfig.rootpath / "scripts/support/check_layers.py"
        return subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    return run


def test_includes_of_earlier_layers_pass(lint):
    done = lint({"interposer/analyses/harm/harm.cpp": '#include "runs/run.hpp"\n#include "analyses/leaks.hpp"\n',
                 "interposer/platform/loader.cpp": "#include <link.h>\n", "cli/main.cpp": '#include "report/text.hpp"'})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name, header", [
    ("interposer/runs/run.hpp", '"analyses/leaks.hpp"'), ("interposer/runs/run.hpp", '"../analyses/leaks.hpp"'),
    ("interposer/process/modules.cpp", "<link.h>"), ("cli/main.cpp", '"support/options.hpp"'),
    ("glstate/src/rows.cpp", '"report/text.hpp"')])
def test_a_backward_include_is_named(lint, name, header):
    done = lint({name: f"// A file.\n#include {header}\n"})
    assert done.returncode == 1 and f"{name}:2:" in done.stderr and header[1:-1] in done.stderr


@pytest.mark.parametrize("line, word", [
    ("#include <execinfo.h>", "execinfo.h"), ('#include "platform/x86_64/frame_layout.hpp"', "platform/x86_64"),
    ('getenv("LD_PRELOAD");', "LD_PRELOAD"), ('open("//x", read("/proc/self/maps"));', "/proc/"),
    ("pthread_getattr_np(self, &out);", "pthread_getattr_np"), ("#ifdef __GLIBC__", "__GLIBC__")])
def test_only_platform_and_entry_may_know_the_system(lint, line, word):
    text = f"/* LD_PRELOAD,\n */ // and glibc's on_exit.\n{line}\n"
    assert lint({"interposer/platform/system.cpp": text, "interposer/entry/hook.cpp": text}).returncode == 0
    done = lint({"interposer/runs/run.cpp": text})
    [fault] = done.stderr.splitlines()
    assert done.returncode == 1 and fault.startswith("interposer/runs/run.cpp:3:") and word in fault


def test_a_crowded_folder_is_named(lint):
    done = lint({f"interposer/runs/unit{number}.cpp": "" for number in range(13)})
    assert done.returncode == 1 and "interposer/runs: holds 13 units" in done.stderr
