# What the library in the build tree does is the measure for the bundle, which the tests compile themselves.
add_executable(every_value every_value.cpp)
target_compile_options(every_value PRIVATE -O0 -g1)
target_link_libraries(every_value PRIVATE glstate EGL OpenGL)
add_dependencies(every_value glstate_bundle)
