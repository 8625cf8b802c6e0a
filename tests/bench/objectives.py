"""Counts how often small sweeps' intervals hold the gain of a large one, for docs/validation.md."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import Desk, builtins  # noqa: E402

OBJECTIVES = ["win", "length", "apples", "kills", "survival", "ferret_visits"]
BOARD = {"width": 12, "height": 12, "max_ticks": 300}
SWEEPS = 200


def gains(seed, rounds):
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        desk.config(builtins("flood", "flood2", "greedy"), BOARD, seed=seed, rounds=rounds)
        sweep = ["sweep", "flood", "--vary", "sprint_cost=4,-10", "-j", 1]
        return [desk.json(*sweep, "--objective", name)[1] for name in OBJECTIVES]


truths = gains(0, 3000)
small = [gains(seed, 15) for seed in range(1, SWEEPS + 1)]
for truth, rows in zip(truths, zip(*small)):
    held = sum(abs(row["gain"] - truth["gain"]) <= row["gain_error"] for row in rows)
    print(f"{truth['objective']}: {held / SWEEPS:.1%} hold {truth['gain']:.3g} {truth['unit']}")
