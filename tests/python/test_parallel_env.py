"""parallel_env keeps the rules of PettingZoo's parallel API."""

import numpy as np
import pytest
from python_module import sl


def play_episode(env, seed):
    """Checks each step. Returns each agent's rewards in all, and how its episode ended."""
    views, infos = env.reset(seed=seed, options={})
    assert env.agents == env.possible_agents == list(views) == list(infos)
    totals, ends = dict.fromkeys(env.agents, 0), {}
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(seed + number)
    while env.agents:
        movers = list(env.agents)
        results = env.step({agent: env.action_space(agent).sample() for agent in movers})
        views, rewards, terminated, truncated, _ = results
        assert all(list(result) == movers for result in results)
        for agent in movers:
            assert env.observation_space(agent).contains(views[agent])
            assert np.array_equal(views[agent], env.game.view(env.possible_agents.index(agent), 5))
            assert terminated[agent] + truncated[agent] == (agent not in env.agents)
            totals[agent] += rewards[agent]
            ends[agent] = "truncated" if truncated[agent] else "terminated"
    return list(totals.values()), list(ends.values())


def test_an_agent_leaves_when_it_dies_or_the_game_ends():
    env = sl.parallel_env(players=3, view=5, max_ticks=30, width=12, height=12)
    kinds_of_end = set()
    for seed in range(30):
        totals, ends = play_episode(env, seed)
        alive = [snake.alive for snake in env.game.snakes]
        assert [end == "truncated" for end in ends] == [one and sum(alive) > 1 for one in alive]
        assert np.argmax(totals) == np.argmin(env.game.places)
        kinds_of_end |= set(ends)
    assert kinds_of_end == {"truncated", "terminated"}
    assert play_episode(env, seed) == (totals, ends)


def test_the_spaces_and_the_picture():
    env = sl.parallel_env(players=4, render_mode="ansi")
    env.reset()
    views, actions = env.observation_space("snake_3"), env.action_space("snake_3")
    assert views.shape == (11, 11) and views.sample() in views
    assert np.full((11, 11), sl.OWN_NECK + 1, np.uint8) not in views
    assert {actions.sample() for _ in range(500)} == set(range(actions.n)) and 8 not in actions
    assert (env.num_agents, env.max_num_agents, env.unwrapped) == (4, 4, env)
    assert env.render().splitlines() == env.game.board()


@pytest.mark.parametrize(
    "actions, message",
    [
        ({"snake_0": 0}, "snake_1 is alive, and has no action"),
        ({"snake_0": 0, "snake_1": 8}, "the action of snake_1 must be from 0 to 7"),
        ({"snake_0": 0, "snake_1": 0, "snake_2": 0}, "no agent 'snake_2'"),
    ],
)
def test_bad_actions_are_named(actions, message):
    env = sl.parallel_env()
    with pytest.raises(ValueError, match=r"call reset\(\)"):
        env.step(actions)
    env.reset()
    with pytest.raises(ValueError, match=message):
        env.step(actions)


@pytest.mark.parametrize("space", ["action_space", "observation_space"])
def test_an_unknown_agent_has_no_space(space):
    with pytest.raises(ValueError, match="no agent 'x'"):
        getattr(sl.parallel_env(), space)("x")
