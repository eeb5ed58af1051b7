"""glstate inside other people's programs: beside their GL headers, with their flags, in their builds."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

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


def run(*command):
    variables = {**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def saved(name, text):
    Path(name).write_text(text)
    return name


def guarded_source(header, load=""):
    return f"#include <{header}>\n{LIBRARY}{GUARDED.replace('LOAD', load)}"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def compile_with_glstate(build):
    def compile_(*arguments, compiler=("c++", "-std=c++20"), libraries=("-lOpenGL",)):
        run(*compiler, *STRICT, f"-I{ROOT}/glstate/include", f"-I{build}/glstate/include", f"-I{HERE}",
            *arguments, build / "lib/libglstate.a", *libraries, "-lEGL")
    return compile_


@pytest.mark.parametrize("header, load, libraries", [
    ("GL/gl.h", "", ["-lOpenGL"]),
    ("GLES3/gl32.h", "", ["-lGLESv2"]),
    ("epoxy/gl.h", "", ["-lepoxy"]),
    ("GL/glew.h", "", ["-lGLEW", "-lOpenGL"]),
    ("GL/glx.h", "(void)glstate::Context(glXGetProcAddress)", ["-lGL"]),  # With Xlib's None, Bool and Status.
])
def test_beside_a_gl_header(compile_with_glstate, header, load, libraries):
    compile_with_glstate(saved("user.cpp", guarded_source(header, load) + MAIN), libraries=libraries)
    run("./a.out")


@pytest.mark.parametrize("options, load", [
    ([], "gladLoadGL(eglGetProcAddress)"),
    (["--mx"], "GladGLContext own; gladLoadGLContext(&own, eglGetProcAddress);"
               "auto glIsEnabled = own.IsEnabled"),
], ids=["global", "per_context"])
def test_beside_the_users_own_glad(compile_with_glstate, options, load):
    run(sys.executable, "-m", "glad", "--quiet", "--reproducible", "--api", "gl:core=3.3", "--extensions", "",
        "--out-path", "own", "c", *options)
    run("cc", "-c", "-Iown/include", "own/src/gl.c")
    source = saved("user.cpp", guarded_source("glad/gl.h", load) + MAIN)
    compile_with_glstate("-isystem", "own/include", source, "gl.o", libraries=[])
    run("./a.out")


def test_every_symbol_has_the_librarys_name(build):
    lines = run("nm", "--defined-only", "--extern-only", build / "lib/libglstate.a").splitlines()
    strong = [line.split()[2] for line in lines if re.match(r"\w+ [BCDRT] ", line)]
    assert len(strong) > 50
    assert [name for name in strong if "glstate" not in name] == []


def test_in_a_shared_library_that_exports_none_of_it(compile_with_glstate):
    compile_with_glstate(saved("sdk.cpp", guarded_source("GL/gl.h")), "-shared", "-fPIC", "-Wl,-z,defs",
                         "-fvisibility-inlines-hidden", "-o", "libsdk.so")
    run("c++", saved("game.cpp", MAIN), "./libsdk.so")
    run("./a.out")
    exported = run("nm", "--dynamic", "--defined-only", "--demangle", "libsdk.so")
    assert re.findall(r"(?m)^\w+ [BDRT] (.*)", exported) == ["guarded"]


def test_from_source_in_a_unity_build_without_the_tools_or_exceptions():
    saved("user.cpp", guarded_source("GL/gl.h") + MAIN)
    saved("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX)
        set(GLSTATEWATCH_TOOLS OFF)
        add_subdirectory("{ROOT}" glstatewatch)
        add_executable(user user.cpp)
        target_include_directories(user PRIVATE "{HERE}")
        target_link_libraries(user PRIVATE glstatewatch::glstate EGL OpenGL)
    """)
    run("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti",
        "-DGLSTATEWATCH_WERROR=ON", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
    assert not re.search("spdlog|nlohmann|CLI11|GTest", Path("build/CMakeCache.txt").read_text())
    run("cmake", "--build", "build", "--parallel", "2")
    run("build/user")


@pytest.mark.parametrize("language, compiler, libraries", [
    ("cpp", ["c++", "-std=c++20"], ["-lOpenGL"]),
    ("c", ["cc", "-std=c99"], ["-lOpenGL", "-lstdc++", "-lm"]),
])
def test_the_guides_examples_compile_and_hold(compile_with_glstate, language, compiler, libraries):
    examples = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/library.md").read_text())
    lines = "".join(examples).splitlines()
    assert any(line.startswith("assert(") for line in lines)
    program = ["#include <assert.h>", "#include <stdio.h>", "#include <GL/gl.h>", '#include "host.h"',
               *(line for line in lines if line.startswith("#")), "int main(void) {", "open_context();",
               *(line for line in lines if not line.startswith("#")), "return glGetError() != 0;", "}\n"]
    source = saved(f"guide.{language}", "\n".join(program))
    compile_with_glstate(source, compiler=compiler, libraries=libraries)
    run("./a.out")
