find_package(GTest REQUIRED)

add_executable(report_test files_test.cpp findings_test.cpp flat_index_test.cpp)
target_link_libraries(report_test PRIVATE glstatewatch_report GTest::gmock GTest::gtest_main)
target_compile_definitions(report_test PRIVATE FORMATS_DIR="${PROJECT_SOURCE_DIR}/tests/formats")
target_compile_options(report_test PRIVATE -O0 -g1)
compile_in_batches(report_test 8)
add_dependencies(unit_tests report_test)
add_test(NAME report COMMAND report_test)
set_tests_properties(report PROPERTIES LABELS unit)

# Always compiled, so that it cannot rot. docs/report.md says how to run it.
add_library(report_fuzzer_entry OBJECT readers_fuzzer.cpp)
target_link_libraries(report_fuzzer_entry PUBLIC glstatewatch_report)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(report_fuzzer EXCLUDE_FROM_ALL)
  target_link_libraries(report_fuzzer PRIVATE report_fuzzer_entry)
  target_link_options(report_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# The command line's tests compile these themselves. The target only tells clang-tidy their flags.
add_library(cli_test_programs OBJECT EXCLUDE_FROM_ALL
  ../../cli/programs/call_sites.cpp ../../cli/programs/fix_plugin.cpp ../../cli/programs/game.cpp)
target_link_libraries(cli_test_programs PRIVATE glstate glstatewatch_markers)

# The hosts in which the output of `fix` is tried.
find_package(PkgConfig REQUIRED)
pkg_check_modules(fix_sdks REQUIRED IMPORTED_TARGET ftgl imgui mpv)
find_file(TEST_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)
add_executable(fix_hosts ../../cli/programs/fix_made_up_sdks.cpp ../../cli/programs/fix_real_sdks.cpp)
target_include_directories(fix_hosts PRIVATE ../../programs/sdks)
target_compile_options(fix_hosts PRIVATE -O0 "-DFONT_FILE=\"${TEST_FONT}\"")
target_link_libraries(fix_hosts PRIVATE test_scene imgui_backends PkgConfig::fix_sdks EGL GL)
