set(c99 -std=c99 -pedantic)
configure_file(marked.c marked.cpp COPYONLY)
include_directories(.)

add_program(marker_host LIBRARY OBJECT SOURCES host.cpp LINK test_scene)
set(host marker_host test_scene EGL)

add_program(marked_c99 SOURCES marked.c OPTIONS ${c99} LINK ${host} GL)
add_program(marked_on_libopengl SOURCES marked.c LINK ${host} OpenGL)
add_program(marked_on_libgles SOURCES marked.c LINK ${host} GLESv2)
add_program(marked_c99_no_pie SOURCES marked.c OPTIONS ${c99} -O2 -fno-pie LINK ${host} GL -no-pie)
add_program(marked_cxx_no_pie SOURCES "${CMAKE_CURRENT_BINARY_DIR}/marked.cpp" OPTIONS -O2 -fno-pie
            LINK ${host} GL -no-pie)
set_target_properties(marked_c99_no_pie marked_cxx_no_pie PROPERTIES POSITION_INDEPENDENT_CODE OFF)

add_program(marked LIBRARY SHARED SOURCES marked.c LINK glstatewatch::markers GL -Wl,-z,defs)
add_program(marked_in_library LINK ${host} marked)

add_program(markers_disabled SOURCES marked.c OPTIONS -DGLSTATEWATCH_DISABLE LINK ${host} GL)
add_program(marked_with_asan SOURCES marked.c OPTIONS -fsanitize=address LINK ${host} GL -fsanitize=address)
