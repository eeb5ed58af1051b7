# The tests compile these themselves, for several CPUs and C libraries. The target only tells clang-tidy their flags.
add_library(platform_test_programs OBJECT EXCLUDE_FROM_ALL
  programs/marker_printer.c programs/markers.c programs/old_host.cpp programs/stubs.cpp)
target_include_directories(platform_test_programs PRIVATE programs "${PROJECT_SOURCE_DIR}/interposer")
target_link_libraries(platform_test_programs PRIVATE test_cases)
