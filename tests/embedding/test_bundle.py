"""glstate.hpp and glstate.cpp by themselves, as an SDK vendors them."""

import re
import shutil

import pytest
from support.library_sizes import growths
from user_programs import HERE, MAIN, STRICT, guarded_source, loader_in_guide, run, saved

BARE = ["-std=c++17", "-fno-exceptions", "-fno-rtti", *STRICT]
HEADER = '#include "glstate.hpp"\n'


@pytest.fixture(autouse=True)
def vendored(build, in_empty_folder):
    for name in "glstate.hpp", "glstate.cpp":
        shutil.copy(build / "bundle" / name, ".")


def assert_does_as_the_library(build, *command, **variables):
    for api, least in ("gl", 300), ("es", 80):
        expected = run(build / "tests/embedding/every_value", api)
        assert expected.count(" -> ") > least
        assert run(*command, api, **variables).splitlines() == expected.splitlines()


def compile_every_value(compiler, *arguments):
    # The pattern shows a word that is read but was never written.
    run(compiler, *BARE, "-ftrivial-auto-var-init=pattern", "-DWITH_BUNDLE", "-I.",
        "-idirafter", "/usr/include", HERE / "every_value.cpp", "glstate.cpp", *arguments)


@pytest.mark.parametrize("compiler, level", [("g++", "-Os"), ("clang++-19", "-O1")])
def test_it_does_as_the_library(build, compiler, level):
    compile_every_value(compiler, level, "-lEGL", "-lOpenGL")
    assert_does_as_the_library(build, "./a.out")


@pytest.mark.parametrize("compiler, cpu, level", [("i686", "i386", "-O1"), ("aarch64", "aarch64", "-Os")])
def test_it_does_so_on_another_cpu(build, compiler, cpu, level):
    root = build / "mesa" / cpu
    if not (root / "packages").exists():
        pytest.skip(f"Mesa for {cpu} is not in the build folder: see scripts/test")
    folders = [f"{root}/{each}/{cpu}-linux-gnu" for each in ("usr/lib", "lib")]
    compile_every_value(f"{compiler}-linux-gnu-g++", level, f"{folders[0]}/libEGL.so.1", f"{folders[0]}/libOpenGL.so.0",
                        "-Wl,--allow-shlib-undefined")
    assert_does_as_the_library(build, f"qemu-{cpu}", "-L", root, "-E", f"LD_LIBRARY_PATH={':'.join(folders)}",
                               "./a.out", LP_NUM_THREADS="0")


def test_it_builds_for_32_bit_windows_with_the_guides_loader():
    saved("sdk.cpp", loader_in_guide("Windows") + """
        #include <GL/gl.h>
        #include <GL/glext.h>
        #include "glstate.cpp"
        using Functions = glstate::table::Functions;
        static_assert(std::is_same_v<decltype(Functions::Enable), decltype(&glEnable)>);
        static_assert(std::is_same_v<decltype(Functions::DebugMessageCallback), PFNGLDEBUGMESSAGECALLBACKPROC>);
        static_assert(!std::is_same_v<decltype(Functions::Enable), void (*)(GLenum)>);
        extern "C" __declspec(dllexport) bool draw() {
          const glstate::Context gl(load_gl);
          return glstate::Guard(gl).restore().empty() && glstate::Context(wglGetProcAddress).valid();
        }
    """)
    run("i686-w64-mingw32-g++-win32", *BARE, "-shared", "sdk.cpp", "-lopengl32", "-o", "sdk.dll")
    assert re.findall(r"(?m)^\t\[ *\d+\] (\S+)$", run("i686-w64-mingw32-objdump", "-p", "sdk.dll")) == ["draw"]


def test_it_includes_only_the_standard_library():
    headers = {name for file in ("glstate.hpp", "glstate.cpp") for name in re.findall(
        r'(?m)^\s*#\s*include\s*[<"](.*)[>"]', open(file).read())}
    assert {name for name in headers if not re.fullmatch("[a-z_]+", name)} == {"glstate.hpp"}


@pytest.mark.parametrize("before, after", [
    ("GL/glew.h GL/glx.h", ""), ("", "epoxy/gl.h"), ("GLES3/gl32.h GLES2/gl2ext.h", ""), ("glad/gl.h", "")])
def test_it_shares_a_unity_build_with_gl_headers(build, before, after):
    includes = [f"#include <{name}>\n" for name in [*before.split(), "glstate.cpp", *after.split()]]
    source = saved("unity.cpp", "".join(includes) + "using namespace glstate;\nGLenum token = GL_BLEND;\n")
    run("c++", *BARE, "-fsyntax-only", "-I.", "-isystem", build / "glstate/glad/include", source)


def build_copy(name, *flags, for_cpp=()):
    """An SDK's objects, with functions `NAME_guarded` in C++ and `NAME_in_c`."""
    source = guarded_source("GL/gl.h", library=f"{HEADER}namespace glstate = GLSTATE_NAMESPACE;\n")
    flags = ["-c", "-fPIC", f"-I{HERE}", *flags]
    run("c++", *BARE, *flags, *for_cpp, "glstate.cpp", "-o", f"{name}_glstate.o")
    run("c++", *BARE, *flags, *for_cpp, saved(f"{name}.cpp", source.replace("guarded", f"{name}_guarded")))
    run("cc", "-std=c99", *STRICT, *flags, saved(f"{name}_c.c", f"""
        #include <GL/gl.h>
        #include <EGL/egl.h>
        {HEADER}
        int {name}_in_c(void) {{
          glstate_context* gl = glstate_context_create(eglGetProcAddress);
          glstate_selection* selection = glstate_selection_create();
          glstate_selection_add_group(selection, "blend");
          glstate_snapshot* before = glstate_capture_selection(gl, selection);
          glEnable(GL_BLEND);
          return glstate_restore(gl, before) != 0 || glIsEnabled(GL_BLEND);
        }}
    """))
    return [f"{name}_glstate.o", f"{name}.o", f"{name}_c.o"]


def test_two_different_copies_share_a_process_and_export_nothing():
    one = build_copy("one", "-DGLSTATE_NAMESPACE=first_copy", for_cpp=["-fvisibility-inlines-hidden"])
    # As in another release, the structs have other layouts.
    for file, old in ("glstate.hpp", "  const table::Driver* driver_;"), ("glstate.cpp", "  Functions gl{};"):
        text = open(file).read()
        assert old in text
        saved(file, text.replace(old, f"  public: char later[64]{{}};\n{old}"))
    other = build_copy("other", "-DGLSTATE_NAMESPACE=second_copy::gl", "-DGLSTATE_C_PREFIX=second_copy")

    calls = [f"{name}_{function}()" for name in ("one", "other") for function in ("guarded", "in_c")]
    game = saved("game.cpp", "".join(f'extern "C" int {call};\n' for call in calls)
                 + MAIN.replace("return guarded()", "return " + " || ".join(calls)))
    run("c++", game, *one, *other, "-lEGL", "-lOpenGL")
    run("./a.out")

    for name, objects in ("one", one), ("other", other):
        run("c++", "-shared", "-Wl,-z,defs", *objects, "-lEGL", "-lOpenGL", "-o", f"lib{name}.so")
        exported = run("nm", "--dynamic", "--defined-only", "--demangle", f"lib{name}.so")
        assert re.findall(r".*first_copy.*|.* u .*", exported) == []
        # Without that flag, GCC exports the standard library's inline functions, whatever types they are for.
        mangled = run("nm", "--dynamic", "--defined-only", "--just-symbols", f"lib{name}.so").split()
        assert [each for each in mangled if not re.match(r"_Z[A-Z]*(S[a-z]|9__gnu_cxx|nwmPv|dlPvS_)", each)] == [
            f"{name}_guarded", f"{name}_in_c"]
    run("c++", game, "./libone.so", "./libother.so")
    run("./a.out")


def test_a_program_pays_little_for_a_guard(build):
    sizes = growths(build)
    assert 20_000 < sizes["blend state"] <= 100_000
    assert sizes["all state"] <= 300_000
