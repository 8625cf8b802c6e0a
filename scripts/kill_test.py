#!/usr/bin/env python3
"""Kills the runner at random moments, and checks that it still ends with an unbroken run's rows."""

import argparse
import contextlib
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONFIG = """\
rounds = 150
seed = 1
[board]
max_ticks = 100
[limits]
move_ms = 5000
[[bot]]
name = "process"
dir = "bot"
build = "cp moves built"
command = "cat built"
[[bot]]
name = "random"
builtin = "random"
[[bot]]
name = "flood"
builtin = "flood"
"""

QUERIES = [
    """SELECT match_id, group_id, round, seed, seat, bot, version, place, length, peak_length,
       apples, kills, ferret_visits, sprints, crossings, death, died_at, ticks FROM results""",
    "SELECT x, y, visits FROM ferret_cells",
    "SELECT * FROM replays",
    "PRAGMA integrity_check",
]


def contents(folder: Path) -> list[list[object]]:
    with contextlib.closing(sqlite3.connect(folder / "tournament.db")) as database:
        return [sorted(database.execute(query)) for query in QUERIES]


def set_up(folder: Path) -> None:
    (folder / "bot").mkdir()
    (folder / "bot/moves").write_text("ascii\n" + "rrdd" * 25)
    (folder / "tournament.toml").write_text(CONFIG)


def ends_within(program: Path, folder: Path, seconds: float) -> bool:
    """Runs the tournament, and kills it if it takes longer."""
    with subprocess.Popen(
        [program, "run"], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as runner:
        try:
            errors = runner.communicate(timeout=seconds)[1]
        except subprocess.TimeoutExpired:
            runner.kill()
            return False
    if runner.returncode != 0:
        sys.exit(f"a run failed: {errors.decode()}")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parent / "../build/snakeladder"
    )
    options = parser.parse_args()
    program = options.program.resolve()
    chance = random.Random(1)

    with tempfile.TemporaryDirectory() as name:
        set_up(Path(name))
        start = time.monotonic()
        ends_within(program, Path(name), 600)
        duration = time.monotonic() - start
        unbroken = contents(Path(name))

    kills = tournaments = 0
    while kills < options.kills:
        with tempfile.TemporaryDirectory() as name:
            set_up(Path(name))
            # The random share is cubed, so that many kills fall early: in the build, or while the
            # database is made.
            while True:
                seconds = chance.random() ** 3 * duration if kills < options.kills else 600
                has_ended = ends_within(program, Path(name), seconds)
                if has_ended:
                    break
                kills += 1
            if contents(Path(name)) != unbroken:
                sys.exit(f"after {kills} kills a tournament differs from an unbroken run")
        tournaments += 1
    print(f"{kills} kills in {tournaments} tournaments: each ended as an unbroken run does")


if __name__ == "__main__":
    main()
