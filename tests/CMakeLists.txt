# Each folder of unit tests adds its executables to this target, and labels its tests `unit`.
add_custom_target(unit_tests)

foreach(folder glstate report)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()

add_subdirectory(programs)
add_subdirectory(benchmarks)
add_subdirectory(../examples/leaky_overlay leaky_overlay)
