# Steps that the scripts share. Sourcing this file moves to the top of the checkout.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. The equivalents of these packages must be present: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" true; then
    echo "That needs root or sudo. docs/install.md has other ways: conda, Spack, modules." >&2
    exit 1
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs what the program needs, and the named packages as well.
install_dependencies() {
  install_packages g++ cmake ninja-build libopenmpi-dev openmpi-bin libhdf5-openmpi-dev \
    libboost-program-options-dev libtomlplusplus-dev libfmt-dev librandom123-dev zlib1g-dev \
    libeigen3-dev "$@"
}

# Makes .venv satisfy the named requirements file.
install_python_packages() {
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --requirement "$1"
}

# Configures build/ with the given CMake options and those in $CMAKE_ARGS.
configure() {
  local options
  read -ra options <<<"${CMAKE_ARGS:-}"
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-$(command -v ninja >/dev/null && echo Ninja)} \
    cmake -S . -B build --log-level=NOTICE "${options[@]}" "$@"
}

# Builds the named target.
compile() {
  cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" --target "$1"
}

# Installs what the tests need, and configures build/ with them.
configure_tests() {
  install_dependencies libgtest-dev libgmock-dev python3-venv git make dpkg-dev file lammps
  install_python_packages tests/requirements.txt
  configure -DSESTON_TESTS=ON
}

# The number of usable cores. Left to itself, nproc would answer with OMP_NUM_THREADS.
cores() { env -u OMP_NUM_THREADS nproc; }
