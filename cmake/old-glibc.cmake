# Builds against glibc 2.17, with what scripts/package has put into the folder OLD_GLIBC: conda-forge's compiler
# and elfutils in `conda`, and Debian's headers and static libraries in `debian`.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES OLD_GLIBC)
set(CMAKE_C_COMPILER "${OLD_GLIBC}/conda/bin/x86_64-conda-linux-gnu-gcc")
set(CMAKE_CXX_COMPILER "${OLD_GLIBC}/conda/bin/x86_64-conda-linux-gnu-g++")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--as-needed")
# GCC 12.4 sees an overflow in fmt that is not there.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wno-stringop-overflow)

set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH "${OLD_GLIBC}/debian" "${OLD_GLIBC}/conda")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${OLD_GLIBC}/conda/lib/pkgconfig")
