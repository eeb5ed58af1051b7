pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)

add_program(dynamic_loader SOURCES dynamic.cpp LINK test_cases X11)
add_program(gl_plugin LIBRARY MODULE SOURCES gl_plugin.cpp LINK ${on_mesa})
add_program(second_in_chain LIBRARY SHARED SOURCES chain.cpp OPTIONS -DPOSITION=2)
add_program(first_in_chain LIBRARY MODULE SOURCES chain.cpp OPTIONS -DPOSITION=1
            LINK -Wl,--no-as-needed second_in_chain)

add_program(sdl_loader SOURCES sdl.cpp LINK test_cases PkgConfig::sdl2)
add_program(glfw_loader SOURCES glfw.cpp LINK test_cases glfw)
add_program(epoxy_loader SOURCES epoxy.cpp LINK test_scene epoxy EGL)
add_program(glew_loader SOURCES glew.cpp OPTIONS -DGLEW_NO_GLU LINK test_cases GLEW GL X11)
