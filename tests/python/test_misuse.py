"""No use of the module ends the interpreter. Each test has a process of its own, in case."""

from python_module import run_python

# Tries each odd value as each argument of each function, also in place of `self`.
ODD_ARGUMENTS = """
import numpy as np
from snakeladder import _native

class Failing:
    def __index__(self):
        raise KeyError()

game, env = sl.Game(), sl.VectorEnv(2)
classes = [value for value in vars(_native).values() if isinstance(value, type)]
unmade = [kind.__new__(kind) for kind in classes]
odd = [None, -1, 0, 3, 2**31, 2**64, 10**5000, 1.5, float("nan"), True, "", "\\0\\0", "\\ud800", b"..",
       [], [None], {}, {1: 2}, {"state": None}, np.zeros((2, 2), int), np.zeros(()), Failing(),
       np.zeros((2, 2), "M8[s]"), np.zeros((2, 2), "i4,i4"), np.zeros((2, 2), "V0"), np.zeros((2, 2), "O"),
       np.broadcast_to(0, (2000, 2000)), object(), game, env, *unmade]
board = list(game.settings)
calls = [
    (sl.Game, {}, ["players", "seed", "rank_by", *board]),
    (sl.Game.from_state, {"state": game.state()}, ["state", "seed", "rank_by"]),
    (game.step, {"moves": ".."}, ["moves", "algorithms"]),
    (game.copy, {}, ["seed"]),
    (game.board, {}, ["seat"]),
    (game.view, {}, ["seat", "size"]),
    (sl.VectorEnv, {"games": 2}, "games players view seed threads rewards restart".split() + board),
    (env.reset, {}, ["seed"]),
    (env.step, {}, ["actions"]),
    (env.game, {}, ["index"]),
    (sl.parallel_env, {}, ["players", "view", "render_mode", "games"]),
    (sl.replay, {"database": "/", "match_id": 0}, ["database", "match_id"]),
]

def attempt(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except (TypeError, ValueError, KeyError, OSError):
        print("refused")

for value in odd:
    for function, usual, names in calls:
        for name in names:
            attempt(function, **usual | {name: value})
    for key in game.state():
        attempt(sl.Game.from_state, game.state() | {key: value})
    for kind in classes:
        for name, member in vars(kind).items():
            if name != "__init__" and (isinstance(member, property) or callable(member)):
                attempt(getattr(member, "fget", member), value)
                attempt(getattr(member, "fget", member), value, 0)
"""


def test_odd_arguments_raise():
    assert run_python(ODD_ARGUMENTS).stdout.count("refused") > 3000


def test_python_may_exit_while_daemon_threads_step():
    run_python(
        """
        import threading, numpy as np
        env, started = sl.VectorEnv(64, threads=2), threading.Barrier(4)
        def work():
            env.reset()
            started.wait()
            while True:
                env.step(np.zeros((64, 2), int))
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        started.wait()
        """
    )
