#!/usr/bin/env bash
# Builds a Debian package in build/, and prints its path.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_for_build dpkg-dev file:file "${python_packages[@]}"
configure "$root/build" "$python_option"
build "$root/build" manual
build "$root/build" python_package
cd "$root/build"
rm -f snakeladder_*.deb
cpack >&2
realpath snakeladder_*.deb
