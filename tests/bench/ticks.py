"""Measures `export --ticks`, for "Exporting ticks" in docs/performance.md.

It counts processor time, so other work on the machine does not spoil it. It takes half a minute.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import Desk, builtins  # noqa: E402

PEAK = "VmHWM:"


def measured(desk: Desk, *words: str) -> tuple[float, float]:
    """Reads the command's output from a pipe. Gives its processor seconds, and its peak MiB."""
    process = desk.start(*words, stderr=subprocess.DEVNULL, pipesize=1 << 20)
    # wait4() would count this script's memory too, which the process had until its exec.
    peak_kib = 0
    with open(f"/proc/{process.pid}/status") as status:
        while os.read(process.stdout.fileno(), 1 << 20):
            status.seek(0)
            peaks = [int(line.split()[1]) for line in status if line.startswith(PEAK)]
            peak_kib = max([peak_kib, *peaks])
    _, ended, usage = os.wait4(process.pid, 0)
    assert ended == 0, words
    return usage.ru_utime + usage.ru_stime, peak_kib / 1024


def measure(desk: Desk, bots: int, max_ticks: int, matches: int, formats: list[str]) -> None:
    db = f"{bots}-{max_ticks}-{matches}.db"
    field = builtins(*(f"random{number}" for number in range(bots)))
    desk.config(field, {"max_ticks": max_ticks}, rounds=100_000)
    desk.run("run", "--db", db, "--matches", matches)
    [(rows,)] = desk.query("SELECT sum(coalesce(died_at, ticks)) FROM results", db=db)
    print(f"{matches:,} duels of {bots} bots, of up to {max_ticks} ticks: {rows:,} rows")
    # The floor reads and plays the same replays, and prints no row.
    floor, _ = measured(desk, "replay", db, "--verify")
    print(f"  floor: {rows / floor / 1e6:.1f} million rows/s")
    for name in formats:
        seconds, peak = measured(desk, "export", db, "--ticks", "--format", name)
        print(f"  {name}: {rows / seconds / 1e6:.1f} million rows/s,", end=" ")
        print(f"{floor / seconds:.2f} of the floor, {peak:.1f} MiB")


with tempfile.TemporaryDirectory() as folder:
    bench_desk = Desk(Path(folder))
    measure(bench_desk, 10, 1000, 10_000, ["csv", "json"])
    measure(bench_desk, 10, 1000, 100_000, ["csv"])
    measure(bench_desk, 300, 10, 100_000, ["csv"])
