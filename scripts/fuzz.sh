#!/usr/bin/env bash
# fuzz.sh [RUNS]: fuzzes the parsers of moves, boards and replays with libFuzzer, from a fixed seed.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_for_build clang++:clang python3:python3
install "libclang-rt-$(clang++ -dumpversion | cut -d. -f1)-dev"
folder=$root/build-fuzz
cmake -S "$root/tests/fuzz" -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER=clang++ >/dev/null
build "$folder"

cd "$folder"
rm -rf corpus
mkdir -p corpus/{board,moves,replay}
printf 'utf16be\nrwD.' >corpus/moves/plain
printf '\003\001\001\000\020\104' >corpus/replay/short
python3 -c '
import json, sys
for number, line in enumerate(sys.stdin.buffer):
    with open(f"corpus/board/{number}", "w", encoding="utf-8") as file:
        file.write("\n".join(json.loads(line)["board"]))
' <"$root/tests/data/rule-cases.jsonl"

for target in moves board replay; do
  "./${target}_fuzz" -seed=1 -runs="${1:-100000}" -max_len=600 "corpus/$target" 2>"$target.log" || {
    tail -n 50 "$target.log"
    exit 1
  }
  echo "$target: $(tail -n 1 "$target.log")"
done
