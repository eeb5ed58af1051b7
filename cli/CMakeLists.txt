set(GLSTATEWATCH_CARRY "" CACHE PATH "Libraries and licences to install with the command line; see scripts/package")

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS format/page.mustache)
file(READ format/page.mustache page_template)
configure_file(format/page_template.hpp.in generated/page_template.hpp @ONLY)

add_executable(glstatewatch_cli
  commands.cpp
  console.cpp
  main.cpp
  out_of_memory.cpp
  source_root.cpp
  format/guard_plan.cpp
  format/guards.cpp
  format/html.cpp
  format/junit.cpp
  format/markdown.cpp
  format/sarif.cpp
  format/source_lines.cpp
  format/text.cpp
  format/view.cpp
  run/environment.cpp
  run/preload_obstacle.cpp
  run/process_tree.cpp
  run/run.cpp
  run/supervisor.cpp
  run/work_folder.cpp
  symbols/debug_info.cpp
  symbols/line_table.cpp
  symbols/sections.cpp
  symbols/symbolizer.cpp)
compile_in_batches(glstatewatch_cli 32)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(glstatewatch::cli ALIAS glstatewatch_cli)
set_target_properties(glstatewatch_cli PROPERTIES
  OUTPUT_NAME glstatewatch EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
target_include_directories(glstatewatch_cli PRIVATE "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_include_directories(glstatewatch_cli SYSTEM PRIVATE "${MUSTACHE_INCLUDE_DIR}")
target_compile_definitions(glstatewatch_cli PRIVATE GLSTATEWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(glstatewatch_cli PRIVATE
  glstatewatch_report CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::libdw
  "$<IF:$<BOOL:${GLSTATEWATCH_CARRY}>,pugixml::static,pugixml::pugixml>")
add_dependencies(glstatewatch_cli glstatewatch)
