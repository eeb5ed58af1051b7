# The GL programs that tests/interposer runs under the watcher. All land in this folder of the build tree.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(CMAKE_BUILD_RPATH "$ORIGIN")
# Whatever the build type, tests of blame need source lines and calls that stay where they were written.
add_compile_options(-O0 -g)

add_library(test_cases STATIC support/cases.cpp)
target_include_directories(test_cases PUBLIC support)
target_link_libraries(test_cases PUBLIC glstatewatch::markers Threads::Threads ${CMAKE_DL_LIBS})

# Each user chooses which EGL and GL libraries to link.
add_library(test_scene STATIC support/headless.cpp support/scene.cpp)
target_link_libraries(test_scene PUBLIC test_cases)

function(add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LIBRARY" "SOURCES;LINK;OPTIONS")
  if(arg_LIBRARY)
    add_library(${name} ${arg_LIBRARY} ${arg_SOURCES})
  else()
    add_executable(${name} ${arg_SOURCES})
  endif()
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests/programs/support")
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
endfunction()

set(on_mesa test_scene EGL GL)

add_program(scenarios LINK ${on_mesa} X11 SOURCES
  scenarios/blame.cpp scenarios/compatibility.cpp scenarios/context_state.cpp scenarios/earlier_runs.cpp
  scenarios/current_values.cpp scenarios/helpers.cpp scenarios/legacy_loops.cpp
  scenarios/errors_and_contexts.cpp scenarios/glx_contexts.cpp scenarios/harm.cpp scenarios/healing.cpp
  scenarios/invisibility.cpp scenarios/loops.cpp scenarios/object_lifetime.cpp scenarios/object_state.cpp
  scenarios/processes.cpp scenarios/random_calls.cpp scenarios/regions.cpp scenarios/scripts.cpp
  scenarios/small_runs.cpp scenarios/threads.cpp)

add_program(oracle LINK ${on_mesa} SOURCES oracle/calls.cpp oracle/frames.cpp oracle/loops.cpp oracle/readings.cpp
            oracle/settled.cpp oracle/widgets.cpp)

# -Bsymbolic keeps the driver's own function addresses from resolving to the shim's hooks.
add_program(fake_driver LIBRARY SHARED SOURCES fake_driver/driver.cpp LINK -Wl,-Bsymbolic)
add_program(on_fake_driver SOURCES scenarios/threads.cpp fake_driver/lost_context.cpp
            LINK test_scene fake_driver)

add_program(other_preload LIBRARY MODULE SOURCES neighbours/other_preload.cpp)
add_program(full_disk LIBRARY MODULE SOURCES neighbours/full_disk.cpp)

add_program(owned_sdk LIBRARY SHARED SOURCES ownership/sdk.cpp LINK GL)
add_program(owning_engine LIBRARY SHARED SOURCES ownership/engine.cpp ownership/sdk.cpp LINK ${on_mesa})
add_program(sdk_as_library SOURCES ownership/launcher.cpp ownership/engine.cpp LINK owned_sdk ${on_mesa})
add_program(sdk_in_executable SOURCES ownership/launcher.cpp ownership/engine.cpp ownership/sdk.cpp
            LINK ${on_mesa})
add_program(sdk_in_engine_library SOURCES ownership/launcher.cpp LINK test_cases owning_engine)

add_subdirectory(conflicts)
add_subdirectory(hazards)
add_subdirectory(loaders)
add_subdirectory(markers)
add_subdirectory(parties)
add_subdirectory(unmarked)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(sdks)
  add_subdirectory(toolkits)
endif()
