"""Plays sleeping bots at -j 128, for "Busy slots" in docs/validation.md. It takes about five minutes."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import Desk  # noqa: E402

# The bot sleeps for up to 1.5 s in each match. The larger its flaw, the more often it then sprints,
# which shortens it. So a match's length does not depend on who plays it. The bot is kept, since
# starting 256 processes at a time would fill a small machine.
SLEEPER = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  puts("ascii");
  for (char line[256]; fgets(line, sizeof line, stdin) != NULL;) {
    if (strncmp(line, "match ", 6) == 0) {
      srand48(atol(strstr(line, "seed=") + 5));
      usleep(5e5 * fmin(3, -log(drand48())));
      puts(drand48() < fabs(atof(strstr(line, "flaw=") + 5)) ? "RR" : "..");
    } else if (strcmp(line, "end\n") == 0) {
      puts("ready");
    }
  }
}
"""
COMMANDS = [
    ["tune", "b", "--vary", "flaw=-0.9..0.9", "--budget", 8800],
    ["ladder", "--top", 1, "--within", 0.1],
    ["ladder", "--until-error", 4],
    ["sprt", "a", "b", "--elo0", 0, "--elo1", 7],
]


def play(desk, db, *words):
    """Returns the matches played, and the seconds that they took."""
    start = time.monotonic()
    process = desk.start(*words, "-j", 128, "--for", "80s", "--db", db)
    _, said = process.communicate()
    assert process.returncode in (0, 1, 4), said
    return desk.count(db=db), time.monotonic() - start


with tempfile.TemporaryDirectory() as folder:
    desk = Desk(Path(folder))
    desk.write("sleeper/bot.c", SLEEPER)
    sleeper = {"dir": "sleeper", "build": "gcc -O2 -o bot bot.c -lm", "command": "./bot"}
    flaws = {"a": 0.5, "b": 0.515}
    bots = [
        {"name": name, "params": {"flaw": flaw}, "keep_alive": True, **sleeper}
        for name, flaw in flaws.items()
    ]
    limits = {"move_ms": 20_000, "startup_ms": 20_000}
    board = {"max_ticks": 2, "apples": 0, "start_length": 8}
    desk.config(bots, board, limits, rounds=100_000)
    desk.run("match", "a", "b")
    for number, words in enumerate(COMMANDS):
        matches, seconds = play(desk, f"{number}.db", *words)
        _, run_seconds = play(desk, f"run{number}.db", "run", "--matches", matches)
        print(*words, end=": ")
        print(f"{matches} matches in {seconds:.1f} s, run in {run_seconds:.1f} s", end=", ")
        print(f"{run_seconds / seconds:.0%}", flush=True)
