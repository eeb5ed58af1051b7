set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_program(benchmark_overlay LIBRARY SHARED SOURCES overlay.cpp OPTIONS -O2 LINK GL)
add_program(workloads SOURCES workloads.cpp OPTIONS -O2 LINK benchmark_overlay test_scene EGL GL)

find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
add_program(benchmark_layers LIBRARY SHARED SOURCES layers.cpp OPTIONS -O2 LINK GL)
add_program(benchmark_panels LIBRARY SHARED SOURCES panels.cpp LINK imgui_backends PkgConfig::imgui)
add_program(loads SOURCES loads.cpp OPTIONS -O2 LINK benchmark_layers benchmark_panels mpv test_scene EGL GL)
target_include_directories(loads PRIVATE ../programs/sdks)
