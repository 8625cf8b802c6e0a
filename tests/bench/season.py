"""What a long season costs: earlier versions, and a ladder that waits at its goal."""

import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import Desk, descendants  # noqa: E402
from long_league import make_long_league  # noqa: E402
from scale import measured  # noqa: E402


def earlier_versions(folder):
    for bots, fewer in [(30, 10), (30, 100), (200, 10)]:
        seconds = []
        for versions in (fewer, 10 * fewer):
            desk = Desk(Path(tempfile.mkdtemp(dir=folder)))
            make_long_league(desk, bots, versions)
            _, processor, _ = min(measured(desk, "rank") for _ in range(3))
            seconds.append(processor)
            print(f"rank, {bots} bots with {versions} versions each: {processor:.2f} s")
        print(f"  {seconds[1] / seconds[0]:.1f} times the processor time")


def processor_seconds(pid):
    fields = [
        Path(f"/proc/{one}/stat").read_text().rsplit(")")[-1].split() for one in descendants(pid)
    ]
    return sum(int(own[11]) + int(own[12]) for own in fields) / os.sysconf("SC_CLK_TCK")


def waiting_ladder(folder, bots=200, seconds=30):
    desk = Desk(Path(tempfile.mkdtemp(dir=folder)))
    teams = []
    for team in range(bots):
        for file in range(10):
            desk.write(f"bots/{team}/{file}.txt", f"{team} {file}")
        teams.append(
            {"name": f"team{team}", "dir": f"bots/{team}", "command": "snakeladder bot random"}
        )
    desk.config(teams, {"width": 8, "height": 8, "max_ticks": 20})
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    try:
        next(line for line in ladder.stderr if "waits for a change" in line)
        time.sleep(5)
        before = processor_seconds(ladder.pid)
        time.sleep(seconds)
        share = (processor_seconds(ladder.pid) - before) / seconds
        print(f"ladder --stay, {bots} bots of 10 files: {share:.2%} of a core")
    finally:
        desk.end_processes()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        earlier_versions(temporary)
        waiting_ladder(temporary)
