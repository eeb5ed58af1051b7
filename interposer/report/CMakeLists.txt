find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(utf8cpp REQUIRED)

add_library(glstatewatch_report STATIC
  files.cpp
  fmt_library.cpp
  json/input.cpp
  json/read.cpp
  json/write.cpp
  kinds.cpp
  merge.cpp
  model.cpp
  parties/lines.cpp
  parties/rule.cpp
  report_file.cpp
  state_info.cpp
  summary/advice.cpp
  summary/summary.cpp
  suppressions.cpp
  text.cpp
  verdict.cpp
  wording.cpp)
compile_in_batches(glstatewatch_report 32)
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH interposer_dir)
target_include_directories(glstatewatch_report PUBLIC "${interposer_dir}")
target_link_libraries(glstatewatch_report
  PUBLIC glstate PRIVATE glstate_internals nlohmann_json::nlohmann_json utf8cpp)
# Only fmt's headers are taken; see fmt_library.cpp. A fixed separator keeps it from using a locale.
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(glstatewatch_report SYSTEM PUBLIC ${fmt_headers})
target_compile_definitions(glstatewatch_report PUBLIC "FMT_STATIC_THOUSANDS_SEPARATOR=','" PRIVATE JSON_NO_IO)
set_target_properties(glstatewatch_report PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
