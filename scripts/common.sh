# shellcheck shell=bash
# What the other scripts share: installing packages and building. All their talk goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "This needs root, and there is no sudo. Ask for it to be run: $*" >&2
    return 1
  fi
}

# Debian 12 has Boost 1.81 beside an older default. From 1.86, Process is a library of its own.
boost_packages() {
  local version
  version=$(LC_ALL=C apt-cache policy libboost-dev | sed -n 's/ *Candidate: //p')
  if dpkg --compare-versions "$version" ge 1.86; then
    echo libboost-dev libboost-process-dev
  elif dpkg --compare-versions "$version" ge 1.81; then
    echo libboost-dev
  else
    echo libboost1.81-dev
  fi
}

is_missing() {
  case $1 in
    boost) ! is_installed 'libboost1.[89]?-dev' ;;
    *:*) ! command -v "${1%%:*}" >/dev/null ;;
    *) ! is_installed "$1" ;;
  esac
}

# Each argument is a package, or COMMAND:PACKAGE where the command may come from elsewhere.
install() {
  local want missing=() packages=() boost
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. It needs the like of: ${*#*:}" >&2
    return
  fi
  for want in "$@"; do
    if is_missing "$want"; then missing+=("${want#*:}"); fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  for want in "${missing[@]}"; do
    if [[ $want == boost ]]; then
      read -ra boost < <(boost_packages)
      packages+=("${boost[@]}")
    else
      packages+=("$want")
    fi
  done
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2 </dev/null
}

install_for_build() {
  install g++:g++ cmake:cmake ninja:ninja-build pkg-config:pkgconf boost libtbb-dev libsqlite3-dev \
    libfmt-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libeigen3-dev libseccomp-dev \
    libsodium-dev libzstd-dev libarchive-dev libjs-chart.js "$@"
}

# configure FOLDER [OPTION...]
configure() {
  local folder=$1 generator=(-G Ninja) said
  shift
  # A folder that the user has configured keeps its generator.
  if [[ -f $folder/CMakeCache.txt ]]; then generator=(); fi
  said=$(cmake -S "$root" -B "$folder" "${generator[@]}" "$@" 2>&1) || {
    echo "$said" >&2
    return 1
  }
}

# build FOLDER [TARGET]
build() {
  cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}" </dev/null |
    { grep --line-buffered -v '^ninja: no work\|Re-checking globbed' || true; } >&2
}
