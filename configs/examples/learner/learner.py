"""Plays the policy that train.py has saved."""

import snakeladder as sl
from policy import VIEW, Network, actions_for, sense

network = Network.load()


def choose(game: sl.Game, seat: int) -> int:
    inputs, headings = sense(game.view(seat, VIEW))
    _, logits, _ = network.forward(inputs)
    return int(actions_for(headings, logits.argmax(axis=1))[0])


sl.play(choose)
