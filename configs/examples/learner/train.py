"""Trains the policy against itself, by the actor-critic method, and saves it as weights.npz."""

import argparse
from typing import NamedTuple

import numpy as np
import snakeladder as sl
from numpy.typing import NDArray
from policy import TURNS, VIEW, Floats, Integers, Network, actions_for, sense

GAMES = 64
PLAYERS = 4
TICKS_PER_UPDATE = 4
DISCOUNT = 0.95
LEARNING_RATE = 0.004
CURIOSITY = 0.003  # The weight of the policy's entropy, which keeps it trying all turns.
REWARDS = {"death": -1.0, "apples": 0.05, "kills": 0.3}


class Tick(NamedTuple):
    """What happened in one tick. Each array has a row for each seat of each game."""

    inputs: Floats
    hidden: Floats
    chances: Floats
    values: Floats
    choices: Integers
    rewards: Floats
    moved: NDArray[np.bool_]
    lives_on: NDArray[np.bool_]


class SelfPlay:
    def __init__(self, seed: int) -> None:
        # On a small, crowded board the snakes meet danger often, and so learn from most ticks.
        self.env = sl.VectorEnv(GAMES, PLAYERS, VIEW, seed, rewards=REWARDS, width=20, height=20)
        self.views = self.env.reset()
        self.random = np.random.default_rng(seed)

    def play_tick(self, network: Network) -> Tick:
        inputs, headings = sense(self.views)
        hidden, logits, values = network.forward(inputs)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        choices = (logits + self.random.gumbel(size=logits.shape)).argmax(axis=1)
        moved = self.env.alive.ravel()
        actions = actions_for(headings, choices).reshape(GAMES, PLAYERS)
        self.views, rewards, done = self.env.step(actions)
        lives_on = (self.env.alive & ~done[:, None]).ravel()
        return Tick(inputs, hidden, chances, values, choices, rewards.ravel(), moved, lives_on)


class Adam:
    """Climbs gradients, in steps whose size does not depend on their scale."""

    def __init__(self, weights: list[Floats]) -> None:
        self.weights = weights
        self.means = [np.zeros_like(array) for array in weights]
        self.squares = [np.zeros_like(array) for array in weights]
        self.steps = 0

    def climb(self, gradients: list[Floats], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for array, mean, square, gradient in zip(self.weights, self.means, self.squares, gradients):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array += rate * mean / (np.sqrt(square) + 1e-8)


def gradients_of(network: Network, ticks: list[Tick], later_rewards: Floats) -> list[Floats]:
    """Favours each turn that did better than the network expected, and mends that expectation."""
    by_tick = []
    for tick in reversed(ticks):
        later_rewards = tick.rewards + DISCOUNT * later_rewards * tick.lives_on
        surprise = (later_rewards - tick.values)[:, None]
        chosen = np.eye(len(TURNS), dtype=np.float32)[tick.choices]
        logs = np.log(tick.chances + 1e-8)
        entropy = -(tick.chances * logs).sum(axis=1, keepdims=True)
        at_logits = surprise * (chosen - tick.chances) - CURIOSITY * tick.chances * (logs + entropy)
        at_outputs = np.hstack([at_logits, surprise / 2])
        rows = tick.moved
        by_tick.append(network.gradients(tick.inputs[rows], tick.hidden[rows], at_outputs[rows]))
    return [np.sum(parts, axis=0) for parts in zip(*by_tick)]


def train(updates: int, seed: int) -> Network:
    play = SelfPlay(seed)
    network = Network.untrained(play.random)
    optimiser = Adam(network.weights)
    moves = deaths = 0
    for update in range(1, updates + 1):
        ticks = [play.play_tick(network) for _ in range(TICKS_PER_UPDATE)]
        _, _, expected = network.forward(sense(play.views)[0])
        rate = LEARNING_RATE * (1 - (update - 1) / updates)
        optimiser.climb(gradients_of(network, ticks, expected), rate)

        moves += sum(int(tick.moved.sum()) for tick in ticks)
        deaths += sum(int((tick.rewards < 0).sum()) for tick in ticks)
        if update % max(updates // 10, 1) == 0:
            print(f"update {update}: {moves / max(deaths, 1):.0f} moves for each death", flush=True)
            moves = deaths = 0
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=12_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    train(options.updates, options.seed).save()
