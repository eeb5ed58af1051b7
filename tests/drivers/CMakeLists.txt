# One program for Mesa, ANGLE and the strict mock, which the tests choose through the environment.
add_executable(driver_cases extensions.cpp framebuffers.cpp host.cpp strictness.cpp)
target_link_libraries(driver_cases PRIVATE test_cases headless_context glstate glstate_internals)
target_compile_options(driver_cases PRIVATE -O0 -g1)
compile_in_batches(driver_cases 8)

add_library(strict_driver MODULE strict_driver.cpp)
target_link_libraries(strict_driver PRIVATE glstate_internals ${CMAKE_DL_LIBS})
target_compile_options(strict_driver PRIVATE -O0 -g1)
