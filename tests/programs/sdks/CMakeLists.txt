pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(ftgl REQUIRED IMPORTED_TARGET ftgl)
find_path(IMGUI_BACKEND_HEADERS imgui_impl_opengl3.h PATH_SUFFIXES imgui/backends REQUIRED)
find_path(IMGUI_BACKEND_SOURCES imgui_impl_opengl3.cpp REQUIRED
          PATHS /usr/share/doc/libimgui-dev/examples/backends)
find_file(TEST_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)

add_program(imgui_backends LIBRARY STATIC OPTIONS -O2 -w LINK PkgConfig::imgui SOURCES
            "${IMGUI_BACKEND_SOURCES}/imgui_impl_opengl2.cpp" "${IMGUI_BACKEND_SOURCES}/imgui_impl_opengl3.cpp")
target_include_directories(imgui_backends SYSTEM PUBLIC "${IMGUI_BACKEND_HEADERS}")

add_program(imgui_host SOURCES imgui.cpp LINK imgui_backends PkgConfig::imgui ${on_mesa})
add_program(ftgl_host SOURCES ftgl.cpp OPTIONS "-DFONT_FILE=\"${TEST_FONT}\"" LINK PkgConfig::ftgl ${on_mesa})
add_program(mpv_host SOURCES mpv.cpp LINK glstate mpv ${on_mesa})
