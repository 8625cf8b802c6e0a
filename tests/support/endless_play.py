"""A tournament that goes on until the test has seen what it waits for, however loaded the machine is."""

import os
import signal

from harness import STABLE, TIMEOUT, builtins, wait_until

# It mostly sleeps, and its moves follow from its seed and from a file that its build makes.
WANDERER = """
    moves, seed = open("built").read(), int(os.environ["SNAKELADDER_SEED"])
    for tick, _ in enumerate(boards()):
        time.sleep(float(os.environ["PAUSE"]))
        move(moves[(seed >> tick) % len(moves)])
"""

# It passes its audition of two ticks, and then stays in a match for at most a minute.
DAWDLER = """
    for tick, _ in enumerate(boards()):
        time.sleep(60 if tick == 2 else 0)
        move()
"""


def configure(desk, *machines, code=WANDERER, rounds=100_000, pause=0.02):
    bot = desk.python_bot("wanderer", code, build="printf rdlu > built", env={"PAUSE": pause})
    bot["command"] += f" {marker_of_bot(desk)}"
    board = {"width": 12, "height": 12, "max_ticks": 6}
    limits = {"move_ms": 90_000}
    desk.config([bot, *builtins("greedy")], board, limits, machines=machines, rounds=rounds)


def marker_of_bot(desk):
    """This word is on the bot's command line, and on no other."""
    return "bot-of-" + desk.folder.name


def start_play(desk, machine):
    """The limit on time ends a test that waits for a line which never comes."""
    return desk.start("run", "--on", machine, "--for", f"{2 * TIMEOUT}s")


def finish_what_is_handed_out(desk, runner, workers):
    """Ends play once no match that the workers hold at this moment is missing. Returns the runner's stderr.

    It also checks that the rows are those of this machine alone.
    """
    [(last,)] = desk.query("SELECT max(match_id) FROM results")
    # A worker holds a match for each core, and a short queue.
    wanted = last + 1 + workers * (2 * os.cpu_count() + 2)
    wait_until(lambda: desk.count(f"match_id < {wanted}") == wanted, TIMEOUT)
    runner.send_signal(signal.SIGINT)
    errors = runner.communicate(timeout=TIMEOUT)[1]
    assert runner.returncode == 130, errors

    desk.run("run", "--db", "alone.db", "--matches", wanted, "-j", 16)
    rows = f"SELECT {STABLE} FROM results WHERE match_id < {wanted} ORDER BY match_id, seat"
    assert desk.query(rows) == desk.query(rows, db="alone.db")
    assert desk.query("SELECT * FROM forfeits") == []
    return errors


def calls_of(desk, machine):
    """Counts the workers of this name that have stored matches."""
    return desk.query("SELECT count(*) FROM calls WHERE machine = ?", machine)[0][0]
