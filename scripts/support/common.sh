# shellcheck shell=bash
# shellcheck disable=SC2034  # The scripts that source this file use its variables.
# Shared by the scripts, which source it from the root of the checkout.

# shellcheck source=scripts/support/packages.sh
source scripts/support/packages.sh

# Debian's Python modules are there only for Debian's interpreter, which may not be first on the PATH.
python=/usr/bin/python3
build=${BUILD_DIR:-build}
jobs=${JOBS:-$(nproc)}

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS" >&2
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  step "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  # Dear ImGui's backends are packaged as documentation, which slim images leave out.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o 'Dpkg::Options::=--path-include=/usr/share/doc/libimgui-dev/*' "${missing[@]}" >/dev/null
}

# configure SOURCE FOLDER [CMAKE OPTION...]. A folder that is already set up keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -S "$1" -B "$2" "${@:3}" >&2
}

# compile FOLDER [TARGET...]
compile() {
  cmake --build "$1" --parallel "$jobs" ${2:+--target} "${@:2}" >&2
}
