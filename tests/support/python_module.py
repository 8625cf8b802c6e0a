"""Imports the Python module from the build folder, or skips the tests that need it."""

import subprocess
import sys
import textwrap

import pytest
from harness import BUILD, PYTHON, SANITIZED, TIMEOUT

if SANITIZED:
    pytest.skip("a sanitized build has no Python module", allow_module_level=True)

FOLDER = BUILD / "python"
sys.path.insert(0, str(FOLDER))
import snakeladder as sl  # noqa: E402, F401

# With these keys, a bot in the sandbox finds the module.
BOT_KEYS = {"read": [str(FOLDER)], "env": {"PYTHONPATH": str(FOLDER)}}


def run_python(code, stdin="", status=0):
    """Runs the code in a process of its own, where the module is `sl`."""
    ended = subprocess.run(
        [PYTHON, "-B", "-c", "import snakeladder as sl\n" + textwrap.dedent(code)],
        env={"PYTHONPATH": FOLDER},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def random_moves(game, random, letters="rdluRDLU."):
    return "".join(random.choice(letters) for _ in range(game.players))
