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

set(generated include/glstate/ids.hpp internal/table_size.hpp table_data.cpp token_data.cpp
              glad/include/glad/gl.h glad/src/gl.c)
list(TRANSFORM generated PREPEND "${CMAKE_CURRENT_BINARY_DIR}/")
add_custom_command(OUTPUT ${generated} COMMAND ${generator} library "${CMAKE_CURRENT_BINARY_DIR}"
                   DEPENDS ${generator_sources} COMMENT "Generating the state table and glad" VERBATIM)
add_custom_target(state_reference COMMAND ${generator} reference "${PROJECT_SOURCE_DIR}/docs/state.md" VERBATIM)

add_library(glstate STATIC ${generated}
  src/access.cpp src/c_api.cpp src/defaults.cpp src/driver.cpp src/guard.cpp src/irregular_framebuffers.cpp
  src/irregular_legacy.cpp src/irregular_objects.cpp src/irregular_paired.cpp src/irregular_pipeline.cpp
  src/irregular_raster.cpp src/irregular_vertices.cpp src/names.cpp src/quirks.cpp src/rows.cpp src/snapshot.cpp
  src/spans.cpp src/state_block.cpp src/trials.cpp src/value.cpp)
compile_in_batches(glstate 32)
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(glstatewatch::glstate ALIAS glstate)
set_target_properties(glstate PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(glstate PUBLIC cxx_std_20)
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
