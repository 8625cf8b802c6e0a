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


def test_the_guide_to_experiments(desk):
    desk.write("tournament.toml", (ROOT / "configs/examples/experiments.toml").read_text())
    guide = (ROOT / "docs/experiments.md").read_text()
    commands = "".join(re.findall("```sh\n(.*?)```", guide, re.DOTALL)).splitlines()
    sweep, _, _, hunter, open_board = (desk.run(*line.split()[1:]).stdout for line in commands)
    assert sweep == block("experiments.md", "text")
    assert re.search(r"hunter +open +800 +3 +-23 .* true", hunter)
    assert re.search(
        r"each significantly beats the next\n\(none\)\n.* scores 66% or more", open_board
    )
    assert re.search(r"flood +1.000 ", open_board)
