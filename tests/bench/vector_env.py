"""Measures VectorEnv beside built-in `random` bots and a plain Python loop, for docs/python.md.

All play four snakes on the default board, on one thread. A move is a living snake's, and the
time is processor time. The rows are the medians of five rounds, which take turns.
"""

import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import BUILD, Desk, builtins  # noqa: E402

sys.path.insert(0, str(BUILD / "python"))
import snakeladder as sl  # noqa: E402

GAMES, PLAYERS, TICKS = 256, 4, 2000
ACTIONS = np.random.default_rng(1).integers(0, 8, (TICKS, GAMES, PLAYERS))


def time_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def builtin_bots():
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        bots = builtins("random1", "random2", "random3", "random4")
        desk.config(bots, players=PLAYERS, rounds=3000)
        start = time_of_children()
        desk.run("run", "-j", 1)
        seconds = time_of_children() - start
        [(moves,)] = desk.query("SELECT sum(coalesce(died_at, ticks)) FROM results")
    return moves / seconds


def vector_env(all_actions, threads=1, clock=time.process_time):
    env, twin = (sl.VectorEnv(GAMES, PLAYERS, view=11, threads=threads) for _ in range(2))
    start = clock()
    for actions in all_actions:
        env.step(actions)
    seconds = clock() - start
    # The twin plays the same games, so that the counting is not timed.
    moves = 0
    for actions in all_actions:
        moves += np.count_nonzero(twin.alive)
        twin.step(actions)
    return moves / seconds


def python_loop():
    """It does the same work with one Game at a time."""
    ticks = ["".join(sl.ACTIONS[action] for action in row) for row in ACTIONS[:, 0]] * 20
    game = sl.Game(PLAYERS)
    moves = 0
    start = time.process_time()
    for letters in ticks:
        if game.over:
            game = sl.Game(PLAYERS, seed=moves)
        views = [game.view(seat) for seat, snake in enumerate(game.snakes) if snake.alive]
        moves += len(views)
        game.step(letters)
    return moves / (time.process_time() - start)


WORK = {
    "built-in random bots": builtin_bots,
    "VectorEnv, walking": lambda: vector_env(ACTIONS % 4),
    "VectorEnv, all eight actions": lambda: vector_env(ACTIONS),
    "a Python loop over Game": python_loop,
    "VectorEnv, 2 threads, by the wall clock": lambda: vector_env(ACTIONS, 2, time.perf_counter),
}
rounds = [{name: measure() for name, measure in WORK.items()} for _ in range(5)]
for name in WORK:
    rate = statistics.median(rates[name] for rates in rounds)
    ratio = statistics.median(rates[name] / rates["built-in random bots"] for rates in rounds)
    print(f"{name:40} {rate / 1e6:6.2f} million moves/s  {ratio:5.3f} of the built-in bots")
