# A user's project. It takes glstatewatch from a git URL if given one, else from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(glstatewatch GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(glstatewatch)
else()
  find_package(glstatewatch 0.1 REQUIRED)
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(game ../game.cpp)
target_compile_options(game PRIVATE -g)
target_link_libraries(game PRIVATE glstatewatch::glstate glstatewatch::markers OpenGL::OpenGL OpenGL::EGL)

enable_testing()
glstatewatch_add_test(NAME leaky COMMAND game)
glstatewatch_add_test(NAME guarded COMMAND game "guarded; really")
glstatewatch_add_test(NAME strict COMMAND game "guarded; really" OPTIONS --fail-on warning)
glstatewatch_add_test(NAME accepted COMMAND game SUPPRESSIONS accepted.json)
