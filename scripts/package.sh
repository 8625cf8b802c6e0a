#!/usr/bin/env bash
# Builds a Debian package in build/, and prints its path.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_for_build dpkg-dev file:file
configure "$root/build"
build "$root/build" manual
cd "$root/build"
rm -f snakeladder_*.deb
cpack >&2
realpath snakeladder_*.deb
