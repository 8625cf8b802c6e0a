"""One game with PettingZoo's parallel API."""

from __future__ import annotations

import importlib
import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _spaces
from ._native import ACTIONS, EMPTY, OWN_NECK, Game, VectorEnv

Views = dict[str, NDArray[np.uint8]]
Infos = dict[str, dict[str, Any]]


def _if_installed(module: str, name: str, otherwise: object) -> Any:
    try:
        return getattr(importlib.import_module(module), name)
    except ImportError:
        return otherwise


# Other libraries check for the real classes, so those are used where they are installed.
spaces = _if_installed("gymnasium", "spaces", _spaces)
if TYPE_CHECKING:
    Base = object
else:
    Base = _if_installed("pettingzoo", "ParallelEnv", object)


class ParallelEnv(Base):
    """The agents are snake_0, snake_1 and so on. Views, actions and rewards are a VectorEnv's."""

    metadata = {"name": "snakeladder_v0", "render_modes": ["ansi"], "is_parallelizable": True}

    def __init__(self, players: int, *, render_mode: str | None = None, **settings: Any) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}')
        self.render_mode = render_mode
        self._env = VectorEnv(games=1, players=players, restart=False, **settings)
        self._seats = {f"snake_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        shape = (self._env.view, self._env.view)
        self.observation_spaces = {
            agent: spaces.Box(EMPTY, OWN_NECK, shape, np.uint8) for agent in self._seats
        }
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self._seats}

    def observation_space(self, agent: str) -> Any:
        self._require_agent(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        self._require_agent(agent)
        return self.action_spaces[agent]

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> ParallelEnv:
        return self

    @property
    def game(self) -> Game:
        """A copy of the game, as it is now."""
        return self._env.game(0)

    def reset(self, seed: int | None = None, options: object = None) -> tuple[Views, Infos]:
        views = self._env.reset(seed)[0]
        self.agents = list(self.possible_agents)
        return dict(zip(self.agents, views)), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[Views, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Gives the views, rewards, terminations, truncations and infos of the agents that moved."""
        views, rewards, done = self._env.step([self._by_seat(actions)])
        movers = {agent: self._seats[agent] for agent in self.agents}
        alive = self._env.alive[0]
        is_out_of_time = bool(done[0]) and self._is_undecided()
        truncated = {agent: is_out_of_time and bool(alive[seat]) for agent, seat in movers.items()}
        self.agents = [agent for agent, seat in movers.items() if alive[seat] and not done[0]]
        return (
            {agent: views[0, seat] for agent, seat in movers.items()},
            {agent: float(rewards[0, seat]) for agent, seat in movers.items()},
            {agent: agent not in self.agents and not truncated[agent] for agent in movers},
            truncated,
            {agent: {} for agent in movers},
        )

    def render(self) -> str:
        return "\n".join(self.game.board())

    def close(self) -> None:
        """There is nothing to release."""

    def _require_agent(self, agent: str) -> None:
        if agent not in self._seats:
            raise ValueError(f"there is no agent {agent!r}")

    def _by_seat(self, actions: Mapping[str, SupportsIndex]) -> list[int]:
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions must be a dict, not {type(actions).__name__}")
        if not self.agents:
            raise ValueError("no game is in play: call reset()")
        for agent in actions:
            self._require_agent(agent)
        by_seat = [0] * len(self._seats)
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"{agent} is alive, and has no action")
            action = operator.index(actions[agent])
            if not 0 <= action < len(ACTIONS):
                raise ValueError(f"the action of {agent} must be from 0 to 7, not {action}")
            by_seat[self._seats[agent]] = action
        return by_seat

    def _is_undecided(self) -> bool:
        """Says whether the game would go on if it had more ticks."""
        game = self.game
        plays_to_last = game.settings["play_out"] or game.players == 1
        return sum(snake.alive for snake in game.snakes) > (0 if plays_to_last else 1)
