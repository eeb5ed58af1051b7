"""glstate inside other people's programs: beside their GL headers, and with their flags."""

import re
import sys

import pytest
from user_programs import HERE, MAIN, ROOT, STRICT, examples_in_guide, guarded_source, loader_in_guide, run, saved


@pytest.fixture
def compile_with_glstate(build):
    def compile_(*arguments, compiler=("c++", "-std=c++17"), libraries=("-lOpenGL",)):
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


@pytest.mark.parametrize("language, compiler, libraries", [
    ("cpp", ["c++", "-std=c++20"], ["-lOpenGL"]),
    ("cpp", ["c++", "-std=c++17"], ["-lOpenGL"]),
    ("c", ["cc", "-std=c99"], ["-lOpenGL", "-lstdc++", "-lm"]),
])
def test_the_guides_examples_compile_and_hold(compile_with_glstate, language, compiler, libraries):
    examples = [each for each in examples_in_guide(language) if not each.startswith("// ")]
    lines = "".join(examples).splitlines()
    assert any(line.startswith("assert(") for line in lines)
    program = ["#include <assert.h>", "#include <stdio.h>", "#include <GL/gl.h>", '#include "host.h"',
               *(line for line in lines if line.startswith("#")), "int main(void) {", "open_context();",
               *(line for line in lines if not line.startswith("#")), "return glGetError() != 0;", "}\n"]
    source = saved(f"guide.{language}", "\n".join(program))
    compile_with_glstate(source, compiler=compiler, libraries=libraries)
    run("./a.out")


def test_the_guides_android_loader_copes_with_an_egl_that_gives_only_extensions(compile_with_glstate):
    source = saved("user.cpp", f"""
        #include <GLES2/gl2.h>
        #include <glstate/glstate.hpp>
        #include "host.h"
        auto only_extensions(const char* name) {{
          return std::string_view(name).back() < 'a' ? eglGetProcAddress(name) : nullptr;
        }}
        #define eglGetProcAddress only_extensions
        {loader_in_guide("Android")}
        int main() {{
          open_context_of(EGL_OPENGL_ES_API);
          if (glstate::Context(only_extensions).status().message() != "the loader returned null for glGetString")
            return 1;
          const glstate::Context gl(load_gl);
          {{
            const glstate::Guard guard(gl);
            glEnable(GL_BLEND);
          }}
          return !gl.status() ? 2 : glIsEnabled(GL_BLEND) ? 3 : 0;
        }}
    """)
    compile_with_glstate(source, libraries=["-lGLESv2", "-ldl"])
    run("./a.out")


def test_a_span_of_changes_still_makes_a_block(compile_with_glstate):
    compile_with_glstate(saved("user.cpp", """
        #include <glstate/glstate.hpp>
        #include <span>
        int main() {
          using glstate::StateBlock;
          const glstate::Change all[] = {{glstate::Id::blend, {}, true, false}, {glstate::Id::dither, {}, true, false}};
          const std::vector list(all, all + 2);
          return StateBlock::undoing(all).size() != 2 || StateBlock::undoing(std::span(all).first(1)).size() != 1 ||
                 StateBlock::undoing({all, 1}).size() != 1 || !StateBlock::undoing({}).empty() ||
                 StateBlock::undoing({list.begin(), list.end()}).size() != 2;
        }
    """), compiler=["c++", "-std=c++20"])
    run("./a.out")
