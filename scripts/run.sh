#!/usr/bin/env bash
# Installs what is missing, builds build/snakeladder, and runs it here with these arguments, or
# with `run` if there are none.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_for_build python3:python3
[[ -f $root/build/build.ninja || -f $root/build/Makefile ]] || configure "$root/build"
build "$root/build" snakeladder
exec "$root/build/snakeladder" "${@:-run}"
