"""The example in configs/examples/learner learns, and plays as a bot."""

import shutil
import subprocess

from harness import PYTHON, ROOT, TIMEOUT, toml_keys
from python_module import BOT_KEYS, FOLDER


def test_a_short_training_beats_greedy(desk):
    shutil.copytree(ROOT / "configs/examples/learner", desk.folder, dirs_exist_ok=True)
    config = desk.folder / "tournament.toml"
    command = 'command = "python3 learner.py"\n'
    reachable = command.replace("python3", PYTHON) + toml_keys(BOT_KEYS)
    config.write_text(config.read_text().replace(command, reachable))
    train = [PYTHON, "-B", "train.py", "--updates", "800"]
    subprocess.run(train, cwd=desk.folder, env={"PYTHONPATH": FOLDER}, check=True, timeout=TIMEOUT)

    # So short a training only draws level with `greedy` on the default board. Among many apples,
    # where `greedy` soon grows long and traps itself, it already leads by about 170 Elo.
    board = ["--width", 20, "--height", 20, "--apples", 60]
    odds = ["--elo1", 80, "--alpha", 0.001, "--beta", 0.001]
    tested = desk.json("sprt", "learner", "greedy", *board, *odds, "--move-ms", 10_000)
    assert tested["elo"] > 0 and tested["forfeits"] == 0
