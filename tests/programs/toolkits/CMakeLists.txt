pkg_check_modules(qt_quick REQUIRED IMPORTED_TARGET Qt5Quick)
pkg_check_modules(sfml REQUIRED IMPORTED_TARGET sfml-graphics)

add_program(qt_quick_host SOURCES qt_quick.cpp LINK PkgConfig::qt_quick mpv GL
            OPTIONS -fPIC "-DSCENE_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/scene.qml\"")
add_program(sfml_host SOURCES sfml.cpp LINK PkgConfig::sfml GL)
add_program(wireframe_game SOURCES wireframe_game.cpp LINK glfw GL)
