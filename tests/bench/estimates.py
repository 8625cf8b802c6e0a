"""The table of docs/estimates.md: estimates.py [CASE...] estimates each case, and then plays it."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import PYTHON, ROOT, Desk, builtins  # noqa: E402

KINDS = ["random", "greedy", "chaser", "flood"]
SHORT = {"max_ticks": 10}
MEDIUM = {"width": 16, "height": 16, "max_ticks": 200}


def field(count):
    return builtins(*(f"{KINDS[number % 4]}{number}" for number in range(count)))


def sleepers(desk, count, milliseconds):
    return [desk.timed_bot(f"bot{number}", "sleep", milliseconds) for number in range(count)]


def starters(desk, count, **keys):
    shutil.copytree(ROOT / "configs/starter/python", desk.folder / "python")
    bot = {"dir": "python", "command": f"{PYTHON} bot.py", **keys}
    return [{"name": f"bot{number}", "params": {"room": number}, **bot} for number in range(count)]


def built_in(desk):
    desk.config(field(8), rounds=300)
    return ["run"]


def writer(desk):
    desk.config(field(3), {"max_ticks": 5}, rounds=50_000)
    return ["run"]


def python(desk):
    desk.config(starters(desk, 4), MEDIUM, rounds=5)
    return ["run"]


def kept(desk):
    desk.config(starters(desk, 6, keep_alive=True), {"max_ticks": 20}, rounds=20)
    return ["run"]


def slow_bot(desk):
    desk.config([desk.timed_bot("slow", "sleep", 20), *field(29)], SHORT, rounds=1)
    return ["run"]


def scenarios(desk):
    boards = [
        {"name": "duel", "max_ticks": 1},
        {"name": "four", "players": 4, "width": 64, "height": 64, "max_ticks": 20},
    ]
    desk.config(sleepers(desk, 6, 5), scenarios=boards, rounds=3)
    return ["run"]


def waiting(desk):
    desk.config(sleepers(desk, 10, 50), SHORT, rounds=5)
    return ["run", "-j", 32]


def knockout(desk):
    desk.config(sleepers(desk, 16, 50), SHORT, format="knockout", rounds=1)
    return ["run", "-j", 32]


def swiss(desk):
    desk.config(sleepers(desk, 16, 20), SHORT, format="swiss", rounds=6)
    return ["run"]


def time_limit(desk):
    desk.config(starters(desk, 4), MEDIUM)
    return ["ladder", "--for", "6s"]


def until_error(desk):
    desk.config(field(12), MEDIUM)
    return ["ladder", "--until-error", 15]


def top(desk):
    desk.config(field(12), MEDIUM)
    return ["ladder", "--top", 1, "--within", 10]


def top_of_python(desk):
    desk.config(starters(desk, 5, keep_alive=True), MEDIUM | {"max_ticks": 60})
    return ["ladder", "--top", 2]


def long_matches(desk):
    circling = """
        for tick, _ in enumerate(boards()):
            time.sleep(0.09)
            move("ddddrrrruuuullll"[tick % 16])
    """
    board = {"apples": 0, "start_length": 3, "max_ticks": 330}
    desk.config(
        [desk.python_bot(name, circling) for name in "ab"], board, {"move_ms": 500}, rounds=1
    )
    return ["run"]


CASES = [built_in, writer, python, kept, slow_bot, scenarios, waiting, knockout, swiss]
CASES += [long_matches, time_limit, until_error, top, top_of_python]

for case in [globals()[name] for name in sys.argv[1:]] or CASES:
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        words = case(desk)
        start = time.monotonic()
        forecast = desk.json(*words, "--estimate")
        middle = time.monotonic()
        desk.run(*words)
        real = time.monotonic() - middle
        print(
            f"{case.__name__}: in {middle - start:.1f} s it forecast {forecast['matches']:,} matches",
            f"and {forecast['seconds']:.1f} s; play took {desk.count():,} and {real:.1f} s;",
            f"ratio {forecast['seconds'] / real:.2f}",
            flush=True,
        )
