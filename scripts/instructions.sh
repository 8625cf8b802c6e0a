#!/usr/bin/env bash
# Counts the engine's instructions for each snake move, with callgrind.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install valgrind:valgrind
"$root/scripts/run.sh" --version >&2
counts=$root/build/callgrind.out
moves=$(valgrind --quiet --tool=callgrind --callgrind-out-file="$counts" \
  --toggle-collect='*play_recorded_orders*' "$root/build/snakeladder" bench --engine --format csv |
  tail -n 1 | cut -d, -f1)
instructions=$(callgrind_annotate --inclusive=yes "$counts" |
  awk '/Game::tick\(/ && !seen++ { gsub(",", "", $1); print $1 }')
echo "$((instructions / moves)) instructions a snake move, over $moves moves"
