"""Multiplayer snake, on the engine that plays snakeladder's tournaments.

Game plays one match, and replay() a stored one. VectorEnv and parallel_env() serve training.
play() makes a bot of a function.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._bot import play, play_matches
from ._native import ACTIONS, APPLE, BODY, EMPTY, HEAD, OWN_BODY, OWN_HEAD, OWN_NECK
from ._native import Game, Snake, Terms, VectorEnv, __version__
from ._replay import Moves, replay

if TYPE_CHECKING:
    from ._parallel import ParallelEnv

__all__ = [
    "ACTIONS",
    "APPLE",
    "BODY",
    "EMPTY",
    "Game",
    "HEAD",
    "Moves",
    "OWN_BODY",
    "OWN_HEAD",
    "OWN_NECK",
    "Snake",
    "Terms",
    "VectorEnv",
    "__version__",
    "parallel_env",
    "play",
    "play_matches",
    "replay",
]


def parallel_env(players: int = 2, **settings: Any) -> ParallelEnv:
    """Gives one game with PettingZoo's parallel API.

    It takes render_mode, a VectorEnv's view, seed and rewards, and the keys of [board].
    """
    # That module imports numpy and PettingZoo, which a bot should not have to wait for.
    from ._parallel import ParallelEnv

    return ParallelEnv(players, **settings)
