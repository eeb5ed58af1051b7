# The first python3 on the PATH may be one without the distribution's modules.
function(glstate_python_has_glad result python)
  execute_process(COMMAND "${python}" -c "import glad.generator.c" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(GLSTATE_PYTHON NAMES python3 VALIDATOR glstate_python_has_glad DOC "A Python that has glad 2")
if(NOT GLSTATE_PYTHON)
  message(FATAL_ERROR "No python3 with glad 2 was found. On Debian: apt-get install python3-glad")
endif()

file(GLOB generator_sources CONFIGURE_DEPENDS table/*.py "${PROJECT_SOURCE_DIR}/scripts/generator/*.py")
set(generator "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts:${CMAKE_CURRENT_SOURCE_DIR}"
              "${GLSTATE_PYTHON}" -B -m generator)
set(generator "${generator}" PARENT_SCOPE)
set(generator_sources "${generator_sources}" PARENT_SCOPE)

set(generated include/glstate/ids.hpp internal/table_size.hpp internal/table_data.cpp internal/token_data.cpp
              glad/include/glad/gl.h glad/src/gl.c)
list(TRANSFORM generated PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
add_custom_command(OUTPUT ${generated} COMMAND ${generator} library "${CMAKE_CURRENT_BINARY_DIR}"
                   DEPENDS ${generator_sources} COMMENT "Generating the state table and glad" VERBATIM)

# These two read the library's code, and are apart so that a change to it leaves the generated headers alone.
file(GLOB code CONFIGURE_DEPENDS src/* include/glstate/* bundle/*)
set(entry_data "${CMAKE_CURRENT_BINARY_DIR}/internal/entry_data.cpp")
add_custom_command(OUTPUT "${entry_data}" COMMAND ${generator} entry_points "${CMAKE_CURRENT_BINARY_DIR}"
                   DEPENDS ${generated} ${code} COMMENT "Generating the library's entry points" VERBATIM)
list(APPEND generated "${entry_data}")
add_custom_target(glstate_generated DEPENDS ${generated})

set(bundle "${PROJECT_BINARY_DIR}/bundle/glstate.hpp" "${PROJECT_BINARY_DIR}/bundle/glstate.cpp")
add_custom_command(OUTPUT ${bundle} COMMAND ${generator} bundle "${CMAKE_CURRENT_BINARY_DIR}"
                   DEPENDS ${generated} ${code} COMMENT "Joining glstate.hpp and glstate.cpp" VERBATIM)
add_custom_target(glstate_bundle DEPENDS ${bundle})
add_dependencies(glstate_bundle glstate_generated)
if(PROJECT_IS_TOP_LEVEL)  # A parent project may have a target of this name.
  add_custom_target(bundle)
  add_dependencies(bundle glstate_bundle)
endif()
if(GLSTATEWATCH_INSTALL)
  set_target_properties(glstate_bundle PROPERTIES EXCLUDE_FROM_ALL FALSE)
  install(FILES ${bundle} DESTINATION share/glstate)
endif()

add_custom_target(state_reference COMMAND ${generator} reference "${PROJECT_SOURCE_DIR}/docs/state.md" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(glstate STATIC ${generated} ${sources})
compile_in_batches(glstate 32)
add_dependencies(glstate glstate_generated)
set_source_files_properties(${generated} src/all_entry_points.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(glstatewatch::glstate ALIAS glstate)
set_target_properties(glstate PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  CXX_STANDARD 17 C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(glstate PUBLIC cxx_std_17)
target_compile_options(glstate PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(glstate PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:include>")
# glad's loader is thousands of straight lines that run once for each context.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/glad/src/gl.c" PROPERTIES COMPILE_OPTIONS "-O0;-g0;-w")

# The table and glad, for the shim and the tests. glad's few symbols are renamed, so a user's own cannot clash.
add_library(glstate_internals INTERFACE)
target_include_directories(glstate_internals INTERFACE src "${CMAKE_CURRENT_BINARY_DIR}/internal")
target_include_directories(glstate_internals SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/glad/include")
foreach(symbol gladLoadGLContext gladLoadGLContextUserPtr gladLoadGLES2Context gladLoadGLES2ContextUserPtr
               GladGLContext)
  string(REGEX REPLACE "^.lad" "glstate_" private_symbol ${symbol})
  target_compile_definitions(glstate_internals INTERFACE ${symbol}=${private_symbol})
endforeach()
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
  set_property(TARGET glstate APPEND PROPERTY ${property} "$<TARGET_PROPERTY:glstate_internals,INTERFACE_${property}>")
endforeach()
target_include_directories(glstate SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/glad/include")
