"""Measures builtin:search, for docs/validation.md. Its seed was not used in tuning."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import Desk, builtins  # noqa: E402

SEARCH = builtins("search")
WEAKER = [{"name": "weaker", "builtin": "search", "params": {"nodes": 50}}]
SMALL = {"width": 12, "height": 12, "apples": 2}
# Each has the other bots, the board and the number of matches.
TRIALS = [
    (builtins("flood"), {}, 1000),
    (builtins("flood"), SMALL, 1000),
    (builtins("flood"), {"width": 8, "height": 8, "apples": 1}, 1000),
    (builtins("flood1", "flood2", "flood3"), {}, 200),
    (WEAKER, SMALL, 200),
]

for others, board, matches in TRIALS:
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        players = 1 + len(others)
        desk.config(SEARCH + others, board, seed=2027, players=players, rounds=matches // players)
        run = desk.start("run", "--format", "csv", "-o", "ranking.csv")
        run.communicate()
        [(won, drawn)] = desk.query(
            """SELECT sum(firsts = 1), sum(firsts > 1) FROM (
                 SELECT count(*) AS firsts FROM results WHERE place = 1
                 GROUP BY match_id HAVING max(bot = 'search'))"""
        )
        names = ", ".join(bot["name"] for bot in others)
        print(f"{names} on {board or 'the default'}: won {won} and drew {drawn} of {desk.count()}")
