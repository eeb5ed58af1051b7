include(add_test.cmake)
if(NOT GLSTATEWATCH_INSTALL)
  return()
endif()

# Always `lib`, never a multiarch folder: the command line finds the shim at ../lib.
install(TARGETS glstate glstatewatch_markers EXPORT glstatewatch ARCHIVE DESTINATION lib)
install(DIRECTORY
  "${PROJECT_SOURCE_DIR}/glstate/include/" "${PROJECT_BINARY_DIR}/glstate/include/"
  "${PROJECT_SOURCE_DIR}/interposer/include/" DESTINATION include)
if(GLSTATEWATCH_TOOLS)
  install(TARGETS glstatewatch_cli EXPORT glstatewatch RUNTIME DESTINATION bin)
  install(TARGETS glstatewatch LIBRARY DESTINATION lib)
  configure_file(glstatewatch.1.in glstatewatch.1 @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/glstatewatch.1" DESTINATION share/man/man1)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME glstatewatch)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/glstatewatch)
endif()
if(GLSTATEWATCH_CARRY)
  install(DIRECTORY "${GLSTATEWATCH_CARRY}/" DESTINATION .)
  set_target_properties(glstatewatch_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/glstatewatch")
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(glstatewatch-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT glstatewatch NAMESPACE glstatewatch:: FILE targets.cmake DESTINATION lib/cmake/glstatewatch)
install(FILES glstatewatch-config.cmake add_test.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/glstatewatch-config-version.cmake"
        DESTINATION lib/cmake/glstatewatch)

foreach(name glstate glstatewatch)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The glstatewatch maintainers")
  set(CPACK_PACKAGE_FILE_NAME "glstatewatch-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_PACKAGE_DESCRIPTION
      "A preloaded library and a command line that report which OpenGL state a region
of a program leaves changed, and a C++ library that puts it back.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  if(GLSTATEWATCH_CARRY)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.17)")
  else()
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${GLSTATEWATCH_TOOLS})
  endif()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libdebuginfod1)
  include(CPack)
endif()
