"""The examples in docs/ do what the docs say."""

import re

from harness import PYTHON, ROOT, builtins


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)[1]


def test_the_simulate_example(desk):
    command, output = block("rules.md", "console").splitlines(keepends=True)
    assert desk.run("simulate", stdin=command.split("'")[1]).stdout == output


def test_the_least_bot(desk):
    desk.write("bot.py", block("protocol.md", "python"))
    assert ": ok" in desk.run("check", f"{PYTHON} bot.py").stdout


def test_the_example_queries(desk):
    desk.config(builtins("random", "flood"))
    desk.run("run")
    queries = block("database.md", "sql").split(";")[:-1]
    assert len(queries) == 4 and all(desk.query(query) for query in queries)
