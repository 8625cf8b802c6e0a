# shellcheck shell=bash
# The other scripts share these functions, which install packages and build. They print only to stderr.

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

is_missing() {
  case $1 in
    *:*) ! command -v "${1%%:*}" >/dev/null ;;
    *) ! is_installed "$1" ;;
  esac
}

update_package_lists() {
  [[ -n ${lists_are_fresh-} ]] || as_root apt-get update -qq >&2
  lists_are_fresh=yes
}

apt_options=()

# Each argument is a package, or COMMAND:PACKAGE where the command may come from elsewhere.
install() {
  local want missing=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. It needs the like of: ${*#*:}" >&2
    return
  fi
  for want in "$@"; do
    if is_missing "$want"; then missing+=("${want#*:}"); fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${apt_options[@]}" "${missing[@]}" >&2 </dev/null || {
    echo "The packages were not installed. These scripts never remove one to make room for another." >&2
    echo "To see what is in the way, and decide: sudo apt-get install ${missing[*]}" >&2
    return 1
  }
}

# Installs servers that only the tests start. Their system services stay off.
install_without_services() {
  local want path=$root/scripts/no-services:/usr/sbin:/usr/bin:/sbin:/bin
  local apt_options=(-o "DPkg::Path=$path")
  for want in "$@"; do
    if ! command -v apt-get >/dev/null || is_installed "$want"; then continue; fi
    # If root cannot run the stand-ins, as on some network file systems, dpkg would use the real tools.
    as_root env PATH="$path" stand_in.sh || {
      echo "$want is not installed, since root cannot run the files in $root/scripts/no-services." >&2
      return 1
    }
    # This package has a service for runit too, which stays off if it has a hidden link.
    if [[ $want == openssh-server ]]; then
      as_root mkdir -p /etc/runit/runsvdir/default
      as_root ln -sfn /etc/sv/ssh /etc/runit/runsvdir/default/.ssh
    fi
  done
  install "$@"
}

oldest_boost=1.81
# From this version on, Boost.Process is a library and not only headers.
boost_with_libraries=1.86
# scripts/targets.cmake looks for Boost here too.
unpacked_boost=$root/build/boost

is_at_least() { dpkg --compare-versions "$1" ge "$2"; }

# The packages of Boost's headers exclude each other, so there is at most one version.
installed_boost() {
  { dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' 'libboost1.*-dev' 2>/dev/null || true; } |
    sed -n 's/^libboost\(1\.[0-9]*\)-dev installed$/\1/p' | sed -n 1p
}

default_boost() {
  LC_ALL=C apt-cache policy libboost-dev | sed -n 's/ *Candidate: \(1\.[0-9]*\).*/\1/p'
}

# unpack_boost VERSION: puts its headers in the build folder, and leaves the system as it is.
unpack_boost() {
  local package=libboost$1-dev draft=$unpacked_boost.new
  echo "Unpacking $package into $unpacked_boost, since it would shut out the system's own Boost" >&2
  rm -rf "$draft"
  mkdir -p "$draft"
  # A download needs no root, but updating the lists does. So that is done only if the download fails.
  if ! (cd "$draft" && apt-get download -qq "$package" 2>/dev/null); then
    update_package_lists
    (cd "$draft" && apt-get download -qq "$package" >&2)
  fi
  dpkg-deb --extract "$draft/$package"_*.deb "$draft"
  rm "$draft/$package"_*.deb
  mv -T "$draft" "$unpacked_boost"
}

# Boost is installed only in the system's default version, and only if no other is there. Any other
# version would displace the user's headers or block them later, so it is unpacked instead.
provide_boost() {
  local installed version
  if ! command -v apt-get >/dev/null; then
    install libboost-dev libboost-process-dev
    return
  fi
  installed=$(installed_boost)
  if is_at_least "${installed:-0}" $boost_with_libraries; then
    install "libboost-process$installed-dev"
    return
  fi
  if is_at_least "${installed:-0}" $oldest_boost || [[ -d $unpacked_boost ]]; then return; fi

  [[ -n $(default_boost) ]] || update_package_lists
  version=$(default_boost)
  if is_at_least "${version:-0}" $boost_with_libraries; then
    install libboost-dev libboost-process-dev
  elif ! is_at_least "${version:-0}" $oldest_boost; then
    unpack_boost $oldest_boost
  elif [[ -n $installed ]]; then
    unpack_boost "$version"
  else
    install libboost-dev
  fi
}

install_for_build() {
  install g++:g++ cmake:cmake ninja:ninja-build pkg-config:pkgconf libtbb-dev libsqlite3-dev \
    libfmt-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libeigen3-dev libseccomp-dev \
    libsodium-dev libzstd-dev zlib1g-dev libarchive-dev libpugixml-dev libutf8proc-dev \
    libjs-chart.js "$@"
  provide_boost
}

# The Python module needs these packages too, and is built with this option.
# shellcheck disable=SC2034 # Other scripts use them.
python_packages=(python3-dev pybind11-dev python3-numpy) python_option=-DSNAKELADDER_PYTHON=/usr/bin/python3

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
