"""play() makes a whole bot, which works inside the sandbox."""

import re
import shutil
import subprocess
import sys

import pytest
from harness import PYTHON, builtins
from python_module import BOT_KEYS, FOLDER, run_python, sl

ONE_BOARD = "5\n3\n━═0..\n.....\n.....\n\n"

# It logs what it sees, in ways that would all be moves if they reached the runner.
NOISY = """
import os
import snakeladder as sl

print("loaded, LULL")

def begin(terms):
    def choose(game, seat):
        snake = game.snakes[seat]
        print("sees", game.tick, snake.length, *snake.body[0], terms.param("way"))
        os.write(1, b"uuu\\n")
        return "R" if game.tick % 2 else sl.ACTIONS.index("d")
    return choose

sl.play_matches(begin)
"""


@pytest.mark.parametrize("keys", [{}, {"keep_alive": True, "sees_ferret": True}])
def test_a_bot_sees_the_runners_game_and_its_prints_are_no_moves(either_desk, keys):
    desk = either_desk
    module = shutil.copytree(FOLDER, desk.folder / "module")
    desk.write("me/bot.py", NOISY)
    me = {"name": "me", "dir": "me", "command": f"{PYTHON} bot.py", "params": {"way": "down"}}
    me |= {"read": [str(module)], "env": {"PYTHONPATH": module}} | keys
    board = {"max_ticks": 20, "apples": 50, "start_length": 9}
    desk.config([me, *builtins("flood")], board, rounds=2, keep_logs="all")
    desk.run("run", "-j", 1)

    seats = desk.query("SELECT match_id, seat FROM results WHERE bot = 'me'")
    assert len(seats) == 4
    played = []
    for match_id, seat in seats:
        ticks = list(sl.replay(desk.folder / "tournament.db", match_id))
        snakes = [(game.tick, game.snakes[seat]) for game, _ in ticks]
        seen = ["{} {} {} {} down".format(tick, one.length, *one.body[0]) for tick, one in snakes]
        logs = desk.run("replay", "tournament.db", match_id, "--logs").stdout
        assert re.findall("sees (.*)", logs) == seen
        # The first two moves may point backwards, and then the snake goes on as it was.
        played.append("".join(moves[seat] for _, moves in ticks[2:]))
    assert "dR" * 9 in played and all(("dR" * 9).startswith(moves) for moves in played)


def test_a_bot_finds_the_module_in_its_virtual_environment(desk):
    venv = desk.folder / "venv"
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", venv], check=True)
    packages = venv / "lib/python{}.{}/site-packages".format(*sys.version_info)
    shutil.copytree(FOLDER / "snakeladder", packages / "snakeladder")
    # That environment has no numpy, which a bot does not need.
    desk.write("bot.py", "import snakeladder as sl\nsl.play(lambda game, seat: '.')")
    assert ": ok" in desk.run("check", f"{venv}/bin/python bot.py").stdout


def test_a_bot_may_choose_its_algorithm(desk):
    desk.write("me/bot.py", "import snakeladder as sl\nsl.play(lambda game, seat: 'f.')")
    me = {"name": "me", "dir": "me", "command": f"{PYTHON} bot.py", "sees_ferret": True}
    desk.config([me | BOT_KEYS, *builtins("straight")], {"max_ticks": 2}, rounds=1)
    desk.run("run")
    _, moves = next(sl.replay(desk.folder / "tournament.db", 0))
    assert sorted(moves.algorithms) == ["forgetful", "left-wall"]


def test_stdout_comes_back_afterwards():
    ended = run_python("sl.play(lambda game, seat: 'u'); print('!')", stdin=ONE_BOARD)
    assert ended.stdout == "utf8\nu!\n"


@pytest.mark.parametrize(
    "choose, stdin, message",
    [
        ("lambda game, seat: None", ONE_BOARD, "TypeError: the move that choose returns must be"),
        ("lambda game, seat: 'right'", ONE_BOARD, "one character of rdluRDLU., not 'right'"),
        ("lambda game, seat: 8", ONE_BOARD, "must be from 0 to 7, not 8"),
        ("lambda game, seat: 1 / 0", ONE_BOARD, "ZeroDivisionError"),
        ("'r'", ONE_BOARD, "choose must be a function"),
        ("lambda game, seat: 'r'", "5\n3\nno board\n\n", "ValueError"),
    ],
)
def test_a_fault_ends_the_bot_with_an_exception(choose, stdin, message):
    assert message in run_python(f"sl.play({choose})", stdin=stdin, status=1).stderr
