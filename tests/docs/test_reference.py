"""The examples and lists of the reference pages agree with the program."""

import json
import re
import shlex

from harness import PYTHON, ROOT, builtins
from markdown_pages import first_block, section_of, text_of


def test_the_simulate_example(desk):
    command, output = first_block("docs/rules.md", "console").splitlines(keepends=True)
    printed = desk.run("simulate", stdin=command.split("'")[1]).stdout
    assert re.sub('"state":.*', '"state":{...}}', printed) == output
    assert json.loads(printed)["state"] == json.loads(first_block("docs/positions.md", "json"))


def test_the_example_of_a_suite(desk):
    _, suite, command, *output = first_block("docs/positions.md", "console").splitlines()
    desk.write("suite.jsonl", suite)
    assert desk.run(*command.split()[2:], status=1).stdout.splitlines() == output


def test_the_least_bot(desk):
    desk.write("bot.py", first_block("docs/protocol.md", "python"))
    assert ": ok" in desk.run("check", f"{PYTHON} bot.py").stdout


def test_the_example_queries_agree_with_rank(desk):
    for room, ruling in ((2, {}), (3, {"disqualified": "late"})):
        flood = {"name": "flood", "builtin": "flood", "params": {"room": room}}
        greedy = {"name": "greedy", "builtin": "greedy"} | ruling
        desk.config([*builtins("random"), flood, greedy], rounds=3)
        desk.run("run")
    ranking = desk.json("rank", "tournament.db", "--all")
    ranked = {(row["bot"], row["version"]): row for row in ranking if not row["disqualified"]}
    assert len(ranked) == 3

    queries = first_block("docs/database.md", "sql").split(";")[:-1]
    deaths, scores, rates, cells = map(desk.query, queries)
    assert deaths and {row[:2] for row in deaths} <= set(ranked)
    assert {row[:2] for row in rates} == set(ranked) and len(cells) == 5
    # Each version of flood has met only random, so that score is its whole record.
    of_flood = {row[:2]: row[4] for row in scores if row[0] == "flood"}
    assert of_flood == {
        entrant: (row["wins"] + row["draws"] / 2) / row["matches"]
        for entrant, row in ranked.items()
        if row["bot"] == "flood"
    }


def test_the_example_of_ticks(desk):
    desk.write("tournament.db", (ROOT / "tests/data/format-3.db").read_bytes())
    assert desk.run("export", "--ticks").stdout.startswith(first_block("docs/export.md", "csv"))


def test_every_column_of_every_view_is_listed(desk):
    desk.config(builtins("random", "flood"), rounds=1)
    desk.run("run")
    page = "docs/database.md"
    listed = dict(re.findall(r"^\| `(\w+)` \|(.*)", section_of(page, "The other views"), re.M))
    listed["results"] = section_of(page, "The view `results`")
    columns = desk.query(
        "SELECT v.name, c.name FROM sqlite_schema v, pragma_table_info(v.name) c"
        " WHERE v.type = 'view'"
    )
    assert {view for view, _ in columns} == set(listed)
    assert [(view, name) for view, name in columns if f"`{name}`" not in listed[view]] == []


def test_every_command_is_listed(desk):
    commands = re.findall(r"^  ([a-z]+)  ", desk.run("--help").stdout, re.MULTILINE)
    listed = re.findall(r"^\| `([a-z]+)[ `]", text_of("docs/commands.md"), re.MULTILINE)
    assert len(commands) > 20 and set(commands) - set(listed) == set()


def test_the_manual_page_has_every_key_and_examples_that_parse(desk):
    page = desk.run("generate", "man").stdout.replace("\\-", "-").replace("\\&", "")
    keys = re.findall(r"\\fB(\w+)\\fR\n", page.split(".SH CONFIG")[1])
    reference = text_of("docs/configuration.md") + text_of("docs/machines.md")
    assert len(keys) > 35 and [key for key in keys if f"`{key}`" not in reference] == []
    examples = re.findall("^snakeladder (.*)", page.split(".SH EXAMPLES")[1], re.MULTILINE)
    desk.write("tournament.toml", "wrong = 1")
    for example in examples:
        assert re.search(r"\w\.(toml|db)", desk.refusal(*shlex.split(example)))
    assert len(examples) > 8
