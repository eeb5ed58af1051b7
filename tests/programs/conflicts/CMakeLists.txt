add_program(guest LIBRARY SHARED SOURCES guest.cpp)
add_program(pairs SOURCES pair.cpp contents.cpp planes.cpp values.cpp names.cpp sharing.cpp
            LINK guest ${on_mesa})
