find_package(GTest REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL OpenGL)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(headless_context STATIC support/headless_context.cpp)
target_include_directories(headless_context PUBLIC support)
target_link_libraries(headless_context PUBLIC OpenGL::EGL)

add_library(glstate_scene STATIC support/scene.cpp)
target_link_libraries(glstate_scene PUBLIC headless_context glstate glstate_internals GTest::gtest_main)
# The tests compile several times faster like this, and spend their time in the library and the driver.
target_compile_options(glstate_scene PUBLIC -O0 -g1)

foreach(name table restore data property)
  if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.cpp") # TEMP
    continue() # TEMP
  endif() # TEMP
  add_executable(glstate_${name}_test ${name}_test.cpp)
  target_link_libraries(glstate_${name}_test PRIVATE glstate_scene)
  add_dependencies(unit_tests glstate_${name}_test)
endforeach()

add_library(glstate_exerciser MODULE support/exerciser.cpp)
target_link_libraries(glstate_exerciser PRIVATE glstate glstate_internals)

# add_gl_test(TEST PROFILE-VERSION-DRIVER[-no_error] [NAME suffix] [VARIABLE=VALUE...])
function(add_gl_test test context)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAME" "")
  string(REGEX MATCH "^([a-z]+)-([0-9])([0-9])-([a-z]+)" parts ${context})
  set(profile ${CMAKE_MATCH_1})
  set(version ${CMAKE_MATCH_2}.${CMAKE_MATCH_3})
  set(variables TEST_GL_CONTEXT=${context} TEST_GL_PROFILE=${profile} GALLIUM_DRIVER=${CMAKE_MATCH_4}
                LIBGL_ALWAYS_SOFTWARE=1 MESA_SHADER_CACHE_DISABLE=true ${arg_UNPARSED_ARGUMENTS})
  if(profile STREQUAL "es")
    list(APPEND variables MESA_GLES_VERSION_OVERRIDE=${version})
  elseif(profile STREQUAL "compat" AND version VERSION_GREATER 3.0)
    list(APPEND variables MESA_GL_VERSION_OVERRIDE=${version}COMPAT)
  else()
    list(APPEND variables MESA_GL_VERSION_OVERRIDE=${version})
  endif()
  set(name glstate_${test}/${context}${arg_NAME})
  add_test(NAME ${name} COMMAND glstate_${test}_test)
  set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT "${variables}")
endfunction()

foreach(context core-45 core-33 compat-21 compat-30 compat-33 compat-45 es-20 es-30 es-31 es-32)
  add_gl_test(table ${context}-llvmpipe)
endforeach()
foreach(context core-33-softpipe compat-33-softpipe core-46-zink)
  add_gl_test(table ${context})
endforeach()
add_gl_test(table core-45-llvmpipe-no_error MESA_NO_ERROR=1)
# Mesa offers its newest extensions on its oldest versions, unless it is told not to.
add_gl_test(table compat-21-llvmpipe NAME -of_2006 MESA_EXTENSION_MAX_YEAR=2006)
add_gl_test(table es-20-llvmpipe NAME -of_2006 MESA_EXTENSION_MAX_YEAR=2006)
