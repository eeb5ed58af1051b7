"""What a parent CMake project gets. tests/cli/test_cli_packages.py builds and runs the tools in one."""

import re
from pathlib import Path

from user_programs import HERE, MAIN, ROOT, guarded_source, run, saved

TOOLS = {"bin/glstatewatch", "lib/libglstatewatch.so"}


def configure(*options, before="", after=""):
    saved("user.cpp", guarded_source("GL/gl.h") + MAIN)
    saved("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX)
        enable_testing()
        add_custom_target(bundle)
        {before}
        add_subdirectory("{ROOT}" sub)
        add_executable(user user.cpp)
        target_include_directories(user PRIVATE "{HERE}")
        target_link_libraries(user PRIVATE glstatewatch::glstate glstatewatch::markers EGL OpenGL)
        {after}
    """)
    run("cmake", "-B", "build", "-G", "Ninja", *options)


def tools_built():
    commands = run("ninja", "-C", "build", "-t", "commands", "all")
    assert "libglstate.a" in commands
    return TOOLS & set(re.findall(r" -o sub/(\S+)", commands))


def test_in_a_unity_build_without_the_tools_or_exceptions():
    configure("-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti", "-DGLSTATEWATCH_WERROR=ON", "-DCMAKE_UNITY_BUILD=ON",
              "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0", before="set(GLSTATEWATCH_TOOLS OFF)")
    assert not re.search("spdlog|nlohmann|CLI11|GTest", Path("build/CMakeCache.txt").read_text())
    run("cmake", "--build", "build", "--parallel", "2")
    run("build/user")


def test_the_tools_are_built_only_for_a_project_that_uses_them():
    configure(after="# add_test(NAME old COMMAND glstatewatch::cli)")
    assert tools_built() == set()
    assert "glstatewatch_report" not in run("ninja", "-C", "build", "-t", "commands", "all")
    Path("tests").mkdir()
    for use in ["glstatewatch_add_test(NAME leaks COMMAND user)",
                "add_test(NAME leaks COMMAND glstatewatch::cli run $<TARGET_FILE:user>)",
                "add_test(NAME leaks COMMAND env LD_PRELOAD=$<TARGET_FILE:glstatewatch> $<TARGET_FILE:user>)",
                "add_test(NAME leaks COMMAND ${CMAKE_BINARY_DIR}/sub/bin/glstatewatch run $<TARGET_FILE:user>)"]:
        saved("tests/CMakeLists.txt", use)
        configure(after="add_subdirectory(tests)")
        assert tools_built() == TOOLS, use
    for option in "GLSTATEWATCH_TOOLS", "GLSTATEWATCH_INSTALL":
        configure(before=f"set({option} ON)")
        assert tools_built() == TOOLS, option


def test_the_library_needs_none_of_the_tools_packages():
    files = [file for folder in ("cli", "interposer") for file in (ROOT / folder).rglob("CMakeLists.txt")]
    packages = {name for file in files for name in re.findall(r"find_package\((\w+)", file.read_text())}
    assert "spdlog" in packages
    for package in sorted(packages - {"utf8cpp"}):  # That one is looked for by its header.
        configure("-UCMAKE_DISABLE_FIND_PACKAGE_*", f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON")
        assert tools_built() == set(), package
