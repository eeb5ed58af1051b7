# The program that scripts/demo watches. It uses nothing of ours.
cmake_minimum_required(VERSION 3.25)
project(leaky_overlay LANGUAGES CXX)

add_compile_options(-O0 -g)

add_library(overlay SHARED overlay.cpp)
target_link_libraries(overlay PUBLIC GLESv2)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE overlay EGL)
