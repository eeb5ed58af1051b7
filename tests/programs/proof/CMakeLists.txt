# The programs that the tests of --prove watch. They land beside the others.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/programs")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/programs")
add_compile_options(-O0 -g)

add_program(proof_cases SOURCES late_harm.cpp readers.cpp targets.cpp LINK test_scene EGL GL)
add_program(proof_oracle SOURCES random_leaks.cpp table_leaks.cpp LINK glstate glstate_internals test_scene EGL GL)
add_program(frame_hashes LIBRARY MODULE SOURCES frame_hashes.cpp LINK EGL GL ${CMAKE_DL_LIBS})
