"""A network with one hidden layer. From a snake's view, it rates three turns and the position."""

from pathlib import Path

import numpy as np
import snakeladder as sl
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

VIEW = 9
HIDDEN = 48
TURNS = np.array([-1, 0, 1])  # Left, straight on and right, in clockwise quarters.
WEIGHTS_FILE = Path(__file__).with_name("weights.npz")

# Each cell of a view becomes three inputs: whether it is taken, a rival's head, and an apple.
CELL_INPUTS = np.zeros((sl.OWN_NECK + 1, 3), np.float32)
CELL_INPUTS[[sl.BODY, sl.HEAD, sl.OWN_BODY], 0] = 1
CELL_INPUTS[sl.HEAD, 1] = 1
CELL_INPUTS[sl.APPLE, 2] = 1
INPUTS = VIEW * VIEW * 3

# For each heading, this lists a view's cells as if the snake were heading right.
TURNED_CELLS = np.array(
    [np.rot90(np.arange(VIEW * VIEW).reshape(VIEW, VIEW), heading).ravel() for heading in range(4)]
)
NECK_CELLS = TURNED_CELLS[:, VIEW * VIEW // 2 - 1]


def sense(views: NDArray[np.uint8]) -> tuple[Floats, Integers]:
    """Gives each view's inputs and its snake's heading. Turned views make all headings alike."""
    cells = views.reshape(-1, VIEW * VIEW)
    headings = (cells[:, NECK_CELLS] == sl.OWN_NECK).argmax(axis=1)
    turned = np.take_along_axis(cells, TURNED_CELLS[headings], axis=1)
    return CELL_INPUTS.take(turned, axis=0).reshape(-1, INPUTS), headings


def actions_for(headings: Integers, choices: Integers) -> Integers:
    """Each choice is an index into TURNS. The policy never sprints."""
    actions: Integers = (headings + TURNS[choices]) % 4
    return actions


class Network:
    def __init__(self, weights: list[Floats]) -> None:
        self.weights = weights

    @staticmethod
    def untrained(random: np.random.Generator) -> "Network":
        outputs = len(TURNS) + 1
        first = random.normal(0, 0.1, (INPUTS, HIDDEN))
        second = random.normal(0, 0.01, (HIDDEN, outputs))
        layers = [first, np.zeros(HIDDEN), second, np.zeros(outputs)]
        return Network([layer.astype(np.float32) for layer in layers])

    @staticmethod
    def load() -> "Network":
        with np.load(WEIGHTS_FILE) as file:
            return Network(list(file.values()))

    def save(self) -> None:
        np.savez(WEIGHTS_FILE, *self.weights)

    def forward(self, inputs: Floats) -> tuple[Floats, Floats, Floats]:
        """Gives the hidden layer, the logits of the turns, and the reward that it expects."""
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        outputs = hidden @ second + second_bias
        return hidden, outputs[:, :-1], outputs[:, -1]

    def gradients(self, inputs: Floats, hidden: Floats, at_outputs: Floats) -> list[Floats]:
        """Carries the gradient at the outputs back to each array of weights."""
        at_hidden = (at_outputs @ self.weights[2].T) * (hidden > 0)
        return [inputs.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_outputs, at_outputs.sum(0)]
