#!/usr/bin/env bash
# fuzz.sh [RUNS]: fuzzes the readers of moves, boards, states, replays, configs, CSV files and messages, from a
# fixed seed.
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
mkdir -p corpus/{board,moves,replay,config,csv,message,state}
cp "$root"/configs/examples/*.toml "$root"/tests/data/*.toml corpus/config
printf 'match_id,bot,place,group_id\n1,a,1st,7\n1,"b""",DNF,7\n' >corpus/csv/by-bot
printf 'White;Black;Result\r\na;b;1/2-1/2\r\nb;c;0:1\r\nc;a;*\r\n' >corpus/csv/by-result
printf 'home,away,home_score,away_score\na,b,2,1\n' >corpus/csv/by-scores
printf 'utf16be\nrwD.' >corpus/moves/plain
cp "$root"/tests/fuzz/state_sample.json corpus/state
printf '\003\001\001\000\020\104' >corpus/replay/short
python3 -c '
import json, sys
for number, line in enumerate(sys.stdin.buffer):
    with open(f"corpus/board/{number}", "w", encoding="utf-8") as file:
        file.write("\n".join(json.loads(line)["board"]))
' <"$root/tests/data/rule-cases.jsonl"

for target in moves board replay config csv message state; do
  runs=${1:-50000}
  # The CSV reader sorts its rows in a file, so its runs are slow.
  if [[ $target == csv ]]; then runs=$((runs / 5)); fi
  "./${target}_fuzz" -seed=1 -runs="$runs" -max_len=1200 "corpus/$target" 2>"$target.log" || {
    tail -n 50 "$target.log"
    exit 1
  }
  echo "$target: $(tail -n 1 "$target.log")"
done
