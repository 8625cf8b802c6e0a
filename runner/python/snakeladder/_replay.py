"""Plays stored matches again."""

import os
from collections.abc import Iterator

from ._native import Game, Playback


class Moves(str):
    """One tick's moves, with a character for each seat.

    It also holds what those characters cannot say. Game.step() reads that, and so plays the tick
    exactly as the runner did.
    """

    algorithms: list[str]  # Each seat's algorithm for the ferret.
    forfeits: list[str]  # Why a seat with an x gave no move. It is empty for any other seat.


def replay(database: str | os.PathLike[str], match_id: int) -> Iterator[tuple[Game, Moves]]:
    """Yields the game before each tick of a stored match, and that tick's moves."""
    file = os.fsencode(database)
    # This raises the usual exception for a missing file, or for a name that no file can have.
    os.stat(os.fspath(database))
    return _ticks_of(Playback(file, match_id))


def _ticks_of(playback: Playback) -> Iterator[tuple[Game, Moves]]:
    for game, letters, algorithms, forfeits in iter(playback.next_tick, None):
        moves = Moves(letters)
        moves.algorithms = algorithms
        moves.forfeits = forfeits
        yield game, moves
