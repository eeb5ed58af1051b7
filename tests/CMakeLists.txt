# Each folder of unit tests adds its executables to this target, and labels its tests `unit`.
add_custom_target(unit_tests)

add_subdirectory(programs)
add_subdirectory(programs/proof)
if(CMAKE_CROSSCOMPILING)
  return()  # scripts/test-aarch64 unpacks the libraries of those programs alone.
endif()

add_subdirectory(glstate)
add_subdirectory(embedding)
add_subdirectory(interposer/report)
add_subdirectory(drivers)
add_subdirectory(benchmarks)
add_subdirectory(demo)
add_subdirectory(platforms)
