set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_program(benchmark_overlay LIBRARY SHARED SOURCES overlay.cpp OPTIONS -O2 LINK GL)
add_program(workloads SOURCES workloads.cpp OPTIONS -O2 LINK benchmark_overlay test_scene EGL GL)
