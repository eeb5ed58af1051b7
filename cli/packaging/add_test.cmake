# glstatewatch_add_test(NAME name COMMAND program [args...]
#                       [OPTIONS run-options...] [SUPPRESSIONS file] [WORKING_DIRECTORY folder])
#
# Adds a test that passes when `glstatewatch run` does. The program may be a target. The report is
# <name>.glstatewatch.json in the current build folder.
function(glstatewatch_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SUPPRESSIONS;WORKING_DIRECTORY" "COMMAND;OPTIONS")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: glstatewatch_add_test(NAME name COMMAND program [args...] "
                        "[OPTIONS ...] [SUPPRESSIONS file] [WORKING_DIRECTORY folder])")
  endif()
  if(NOT TARGET glstatewatch::cli)
    message(FATAL_ERROR "glstatewatch_add_test needs a glstatewatch built with GLSTATEWATCH_TOOLS=ON")
  endif()

  # A subproject builds its tools only on demand.
  if(TARGET glstatewatch_cli)
    set_target_properties(glstatewatch_cli PROPERTIES EXCLUDE_FROM_ALL FALSE)
  endif()

  # Not list(POP_FRONT), which would split an argument that holds a semicolon.
  list(GET arg_COMMAND 0 program)
  if(TARGET "${program}")
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
    set(arg_COMMAND "$<TARGET_FILE:${program}>${arguments}")
  endif()
  if(DEFINED arg_SUPPRESSIONS)
    get_filename_component(suppressions "${arg_SUPPRESSIONS}" ABSOLUTE)
    list(APPEND arg_OPTIONS --suppressions "${suppressions}")
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  string(REGEX REPLACE "[/%]" "_" file_name "${arg_NAME}")

  # A full capture cannot miss a rare leak that no hook sees. OPTIONS come later, so they win.
  add_test(NAME "${arg_NAME}"
           COMMAND glstatewatch::cli run --capture full
                   --report "${CMAKE_CURRENT_BINARY_DIR}/${file_name}.glstatewatch.json"
                   --source-root "${CMAKE_SOURCE_DIR}" ${arg_OPTIONS} -- ${arg_COMMAND}
           WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
endfunction()
