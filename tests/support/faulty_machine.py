"""A bot that forfeits where it is told that the machine is faulty."""

import os
import pytest
from harness import builtins


def be_faulty():
    os.nice(19 - os.nice(0))


def prepare_moody_bot(desk, rounds):
    """The bot exits at once if its runner has called be_faulty."""
    if os.nice(0) == 19:
        pytest.skip("the tests have the lowest priority already")
    desk.write("moody/bot.sh", '[ "$(nice)" = 19 ] || printf "ascii\\n..."')
    moody = {"name": "moody", "dir": "moody", "command": "sh bot.sh"}
    desk.config([moody, *builtins("straight")], {"max_ticks": 2}, seed=1, rounds=rounds)
