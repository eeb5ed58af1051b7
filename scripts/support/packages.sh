# shellcheck shell=bash
# shellcheck disable=SC2034  # The scripts that source this file use the lists.
# The Debian 12 packages that each script needs.

build_tools=(cmake ninja-build pkg-config python3-glad)

# Libraries that can be compiled in, so that they need nothing of the system that runs the result.
source_packages=(
  libcli11-dev libfmt-dev libkainjow-mustache-dev libpugixml-dev libspdlog-dev libstb-dev libutfcpp-dev
  nlohmann-json3-dev
)

build_packages=(g++ "${build_tools[@]}" "${source_packages[@]}" libdw-dev)

# Mesa's software driver, which needs no GPU and no display.
demo_packages=("${build_packages[@]}" libegl-dev libegl-mesa0 libgl1-mesa-dri libgles-dev)

# What it takes to compile the tests.
test_build_packages=(
  "${demo_packages[@]}"
  libbenchmark-dev libgmock-dev libgtest-dev librapidcheck-dev
  libepoxy-dev libgl-dev libglew-dev libglfw3-dev libopengl-dev libsdl2-dev libx11-dev
  fonts-dejavu-core libftgl-dev libimgui-dev libmpv-dev libsfml-dev qtdeclarative5-dev
)

test_packages=(
  "${test_build_packages[@]}"
  python3-jsonschema python3-pytest python3-pytest-xdist python3-selenium
  apitrace bash-completion chromium chromium-driver dpkg-dev file gdb git groff-base libdebuginfod1
  mangohud mesa-utils mesa-vulkan-drivers qml-module-qtquick2 xvfb
  clang-19 libclang-rt-19-dev g++-aarch64-linux-gnu g++-i686-linux-gnu g++-mingw-w64-i686-win32 qemu-user
)

# For the CPUs on which the bundle is run. They are unpacked into the build folder.
mesa_packages=(libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0 libstdc++6)

lint_packages=("${test_build_packages[@]}" clang-format-19 clang-tidy-19 flake8 g++-aarch64-linux-gnu git mypy
  shellcheck)

bench_packages=("${test_build_packages[@]}" apitrace)

package_packages=("${build_tools[@]}" binutils jq libegl-dev libgles-dev patchelf python3-pytest)

aarch64_packages=(
  "${build_tools[@]}" binutils g++-aarch64-linux-gnu python3-pytest python3-pytest-xdist qemu-user xvfb
)

# For arm64. They are unpacked into the build folder, and never installed.
aarch64_sysroot_packages=(
  "${source_packages[@]}" libc6-dev libdw-dev libstdc++6
  libegl-dev libegl-mesa0 libgl1-mesa-dri libgles-dev mesa-utils-bin
  libepoxy-dev libgl-dev libglew-dev libglfw3-dev libopengl-dev libsdl2-dev libx11-dev
)
