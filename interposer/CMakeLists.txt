add_library(glstatewatch_markers INTERFACE)
add_library(glstatewatch::markers ALIAS glstatewatch_markers)
set_target_properties(glstatewatch_markers PROPERTIES EXPORT_NAME markers)
target_include_directories(glstatewatch_markers INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
if(NOT GLSTATEWATCH_TOOLS)
  return()
endif()

add_subdirectory(report)

set(cpu ${CMAKE_SYSTEM_PROCESSOR})
if(NOT LINUX OR NOT cpu MATCHES "^(x86_64|aarch64)$" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "The shim is for Linux on x86-64 and AArch64. "
                      "-DGLSTATEWATCH_TOOLS=OFF builds the glstate library alone.")
endif()
enable_language(ASM)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

set(generated call_counts.h call_data.cpp stub_list.inc use_data.cpp)
list(TRANSFORM generated PREPEND "${CMAKE_CURRENT_BINARY_DIR}/generated/")
add_custom_command(OUTPUT ${generated} COMMAND ${generator} shim "${CMAKE_CURRENT_BINARY_DIR}/generated"
                   DEPENDS ${generator_sources} COMMENT "Generating the shim's stubs" VERBATIM)
add_custom_target(glstatewatch_generated DEPENDS ${generated})
set_source_files_properties(platform/${cpu}/stubs.S PROPERTIES OBJECT_DEPENDS "${generated}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^report/|^platform/.*/")
file(GLOB system_sources CONFIGURE_DEPENDS platform/${cpu}/*.cpp platform/glibc/*.cpp platform/libraries/*.cpp)
add_library(glstatewatch SHARED platform/${cpu}/stubs.S ${sources} ${system_sources} ${generated})
add_dependencies(glstatewatch glstatewatch_generated)
set_target_properties(glstatewatch PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/entry/exports.map")
# A hook passes through many small files.
set_target_properties(glstatewatch PROPERTIES
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ON INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ON)
target_include_directories(glstatewatch PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(glstatewatch PRIVATE glstatewatch_report glstate_internals Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(glstatewatch PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ftls-model=initial-exec;-fno-plt>")

if(cpu STREQUAL aarch64)
  foreach(part glstate glstatewatch_report glstatewatch)
    target_compile_options(${part} PRIVATE -mbranch-protection=standard)
  endforeach()
endif()

compile_in_batches(glstatewatch 64)
set_source_files_properties(${generated} support/heap.cpp platform/glibc/thread_destructors.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# spdlog's headers alone: its shared library would share a registry with the program's.
set_source_files_properties(support/log.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPDLOG_FMT_EXTERNAL;SPDLOG_NO_TLS;SPDLOG_NO_THREAD_ID;SPDLOG_DISABLE_DEFAULT_LOGGER")
target_include_directories(glstatewatch SYSTEM PRIVATE
  "$<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>")
# Sanitizers call dlsym before they can check anything.
set_source_files_properties(entry/loader_hooks.cpp platform/definitions.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin;-fno-lto")

# A game may bundle an older libstdc++, and must see none of the shim's C++ symbols.
target_link_options(glstatewatch PRIVATE -static-libstdc++ -static-libgcc
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/entry/exports.map"
  "LINKER:--exclude-libs,ALL,--gc-sections,-z,defs,-z,now,-z,nodelete")
