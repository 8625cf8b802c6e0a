"""The examples in docs/ do what the docs say."""

import re
import shlex
import subprocess

from harness import PYTHON, ROOT, builtins
from uploads import zipped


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


def test_the_guide_to_contests(desk):
    # Each lasts a move longer than the one before.
    names = ["al", "bea", "cy", "dee", "eve", "flo"]
    uploads = {
        f"{name}_10{at}_200{at}_bot.sh": f"echo ascii; echo {'.' * at}"
        for at, name in enumerate(names)
    }
    desk.write("submissions.zip", zipped(uploads))
    desk.write("late/al_100_3000_bot-1.sh", "echo ascii; echo .......")
    guide = (ROOT / "docs/contests.md").read_text()
    for line in "".join(re.findall("```sh\n(.*?)```", guide, re.DOTALL)).splitlines():
        words = shlex.split(line, comments=True)
        if words[0] == "sed":
            subprocess.run(words, cwd=desk.folder, check=True)
        else:
            printed = desk.run(*words[1:], status=int(words[1] == "check")).stdout
    assert len(list((desk.folder / "feedback").iterdir())) == 6 and "in seat 1" in printed
    champion = desk.json("rank", "final/tournament.db")[0]
    assert (champion["bot"], champion["reached"]) == ("al", "champion")
    assert "Winter cup" in (desk.folder / "final.html").read_text()


def test_the_manual_page_has_every_key_and_examples_that_parse(desk):
    page = desk.run("generate", "man").stdout.replace("\\-", "-").replace("\\&", "")
    keys = re.findall(r"\\fB(\w+)\\fR\n", page.split(".SH CONFIG")[1])
    reference = (ROOT / "docs/configuration.md").read_text()
    assert len(keys) > 35 and [key for key in keys if f"`{key}`" not in reference] == []
    examples = re.findall("^snakeladder (.*)", page.split(".SH EXAMPLES")[1], re.MULTILINE)
    desk.write("tournament.toml", "wrong = 1")
    for example in examples:
        assert re.search(r"\w\.(toml|db)", desk.refusal(*shlex.split(example)))
    assert len(examples) > 8
