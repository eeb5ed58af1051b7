# Each folder of unit tests adds its executables to this target, and labels its tests `unit`.
add_custom_target(unit_tests)

add_subdirectory(glstate)
add_subdirectory(interposer/report)
add_subdirectory(programs)
add_subdirectory(programs/proof)
add_subdirectory(drivers)
add_subdirectory(benchmarks)
add_subdirectory(demo)
