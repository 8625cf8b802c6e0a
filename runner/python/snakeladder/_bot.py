"""Makes a whole bot of a function."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import SupportsIndex

from ._native import Game, Terms, play_through

Choose = Callable[[Game, int], str | SupportsIndex]

STDIN, STDOUT, STDERR = 0, 1, 2


def play(choose: Choose) -> None:
    """Plays until the input ends, and calls choose(game, seat) for each move.

    That returns a character of rdluRDLU. or an action from 0 to 7. What it prints goes to stderr.
    """
    _require_function(choose, "choose")
    play_matches(lambda terms: choose)


def play_matches(begin: Callable[[Terms], Choose]) -> None:
    """Is like play(), but calls begin(terms) at each match's start to get that match's choose."""
    _require_function(begin, "begin")
    with _private_stdout() as runner:
        play_through(begin, lambda: os.read(STDIN, 65536), lambda reply: os.write(runner, reply))


def _require_function(value: object, name: str) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {type(value).__name__}")


@contextlib.contextmanager
def _private_stdout() -> Iterator[int]:
    """Gives a descriptor of the real stdout, and meanwhile sends all other output to stderr.

    The runner would take the letters of a print() for moves. Moving the descriptor also catches
    what C libraries and child processes write, and earlier text that is still in Python's buffer.
    """
    real = os.dup(STDOUT)
    os.dup2(STDERR, STDOUT)
    try:
        sys.stdout.flush()
        with contextlib.redirect_stdout(sys.stderr):
            yield real
    finally:
        os.dup2(real, STDOUT)
        os.close(real)
