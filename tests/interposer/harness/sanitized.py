"""Runs the ordinary test programs under a shim that was built with ASan and UBSan."""

import re
import subprocess

from interposer.harness.watcher import Watcher


class SanitizedWatcher(Watcher):
    def __init__(self, build, scratch, environment, shim):
        super().__init__(build, scratch, environment)
        self.shim = shim
        libraries = subprocess.run(["ldd", shim], check=True, capture_output=True, text=True).stdout
        [self.runtime] = re.findall(r"asan\S* => (\S+)", libraries)

    def preload_variables(self, env=None, **options):
        variables = super().preload_variables(env, **options)
        return {
            **variables,
            # As a mere dependency, ASan would come after the C library, and so not replace malloc.
            "LD_PRELOAD": f"{variables['LD_PRELOAD']} {self.runtime}",
            # Mesa itself leaks memory at exit, and allocates so often that keeping each stack is slow.
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0:malloc_context_size=0",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            # ASan calls dlopen in the program's place, which loses the program's run path.
            "LD_LIBRARY_PATH": self.programs,
        }

    def preloaded(self, *arguments, **options):
        outcome = super().preloaded(*arguments, **options)
        assert not re.search("Sanitizer|runtime error:", outcome.stderr), outcome.stderr
        return outcome

    def run(self, command, *switches, status=1, env=None):
        """`glstatewatch run` would preload the ordinary shim, so this preloads and then checks."""
        outcome = self.preloaded(command, env=env, **{switch.removeprefix("--"): 1 for switch in switches})
        checked = self.alone([self.cli, "check", *outcome.folder.glob("glstatewatch*.json")], status=None)
        outcome.status, outcome.stderr = checked.status, checked.stdout + checked.stderr
        assert status in (None, outcome.status), outcome.stderr
        return outcome
