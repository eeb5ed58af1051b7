# shellcheck shell=bash
# Unpacks another CPU's Debian packages into a folder. It needs no root, and leaves the system's packages alone.

# unpack_sysroot FOLDER ARCHITECTURE PACKAGE... does nothing if the folder already holds these packages.
unpack_sysroot() {
  local root architecture=$2 packages=("${@:3}") package link
  root=$(realpath --canonicalize-missing "$1")
  [[ -e $root/packages && $(<"$root/packages") == "${packages[*]}" ]] && return
  step "Unpacking Debian's $architecture packages into $1"

  local state=$root.apt
  rm -rf "$root" "$state"
  mkdir -p "$root" "$state"/{lists,archives}/partial
  touch "$state/status"
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o "APT::Sandbox::User=$(id --user --name)")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${packages[@]}"
  for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  rm -rf "$state"

  # An absolute link would lead out of the folder.
  find "$root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln --symbolic --force --no-dereference --relative "$root$(readlink "$link")" "$link"
  done
  echo "${packages[*]}" > "$root/packages"
}
