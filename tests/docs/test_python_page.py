"""The page on the Python module works as written, and leaves nothing out."""

import re

from harness import PYTHON, builtins
from markdown_pages import blocks_in, text_of
from python_module import BOT_KEYS, run_python, sl


def test_the_examples(desk):
    blocks = [
        code for language, code in blocks_in(text_of("docs/python.md")) if language == "python"
    ]
    bots = [code for code in blocks if "sl.play" in code]
    desk.config(builtins("greedy", "flood"), {"max_ticks": 20}, rounds=7)
    desk.run("run")
    others = [code for code in blocks if code not in bots]
    run_python("\n".join([f"import os; os.chdir({str(desk.folder)!r})", *others]))

    assert bots
    for code in bots:
        desk.write("me/bot.py", code)
        desk.config([{"name": "me", "dir": "me", "command": f"{PYTHON} bot.py"} | BOT_KEYS])
        assert desk.run("check", "me").stdout.startswith("me: ok")


def test_every_name_is_described():
    names = {*sl.__all__, *vars(sl.Game), *vars(sl.Snake), *vars(sl.VectorEnv), *vars(sl.Terms)}
    words = re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text_of("docs/python.md"))))
    assert [name for name in names if not name.startswith("_") and name not in words] == []
