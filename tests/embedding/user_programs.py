"""A small program that uses glstate, and how to run the tools that build it."""

import os
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror"]

# Uses the templates too, since a macro can break them only once they are used.
GUARDED = """
#include "host.h"
extern "C" int guarded() {
  open_context();
  LOAD;
  const glstate::Context gl(eglGetProcAddress);
  {
    const glstate::Guard guard(gl, glstate::Group::blend | glstate::Id::depth_func);
    if (!glstate::set(gl, glstate::Id::blend, GL_TRUE) || !glIsEnabled(GL_BLEND)) return 1;
  }
  return glIsEnabled(GL_BLEND) ? 2 : 0;
}
"""
MAIN = 'extern "C" int guarded();\nint main() { return guarded(); }\n'
LIBRARY = "#include <glstate/glstate.hpp>\n#include <glstate/glstate.h>\n"


def run(*command, **variables):
    variables = {**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1", **variables}
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def saved(name, text):
    Path(name).write_text(text)
    return name


def guarded_source(header, load="", library=LIBRARY):
    return f"#include <{header}>\n{library}{GUARDED.replace('LOAD', load)}"


def examples_in_guide(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/library.md").read_text())


def loader_in_guide(platform):
    """The example that defines `load_gl`."""
    example, = [each for each in examples_in_guide("cpp") if each.startswith(f"// {platform}")]
    return example
