"""`versions` shows the sequential tests of each version."""

import csv
import io
import json

from harness import builtins

BOARD = {"width": 12, "height": 12, "max_ticks": 60}
FIGURES = ["verdict", "llr", "elo", "error", "bound", "los", "matches", "forfeits", "database"]


def become(desk, kind):
    desk.config([{"name": "me", "builtin": kind}, *builtins("greedy")], BOARD)
    return desk.json("match", "me")[0]["version"]


def test_each_version_has_its_tests_with_the_figures_and_words_of_sprt(desk):
    first = become(desk, "random")
    second = become(desk, "flood")
    gain = desk.json("sprt", "me", "me@prev", "--elo1", 100)
    said = desk.run("sprt", "me", "me@prev", "--elo1", 100).stdout.split("database:")[0]
    third = become(desk, "straight")
    loss = desk.json("sprt", "me", "me@prev", "--against", "greedy", "--db", "own.db", status=1)

    rows = desk.json("versions", "me")
    assert [(row["version"], row["verdict"]) for row in rows] == [
        (first, None),
        (second, "H1"),
        (third, "H0"),
    ]
    assert [
        [(test["role"], test["against_version"], test["opponents"]) for test in row["tests"]]
        for row in rows
    ] == [
        [("old", second, [])],
        [("new", first, []), ("old", third, ["greedy"])],
        [("new", second, ["greedy"])],
    ]
    for listed, printed in zip(rows[1]["tests"], [gain, loss]):
        assert [listed[key] for key in FIGURES] == [printed[key] for key in FIGURES]
    assert rows[0]["tests"][0]["summary"] == said.splitlines()[0]
    assert rows[0]["tests"][0]["elo1"] == 100

    text = desk.run("versions", "me").stdout
    assert "".join(f"  {line}\n" for line in said.splitlines()) in text
    assert "12 x 12, 2 players, against greedy\n  H0: " in text
    header, *lines = csv.reader(io.StringIO(desk.run("versions", "me", "--format", "csv").stdout))
    assert header[:5] == ["bot", "version", "first_seen", "current", "changed"]
    assert [json.loads(line[-1]) for line in lines] == [row["tests"] for row in rows]
    assert desk.json("versions", "greedy")[0]["tests"] == []


def test_a_test_is_listed_while_its_database_can_be_read(desk):
    def verdicts(**options):
        return [test["verdict"] for test in desk.json("versions", "me", **options)[0]["tests"]]

    become(desk, "flood")
    for file in ["a.db", "a.db", "b.db"]:
        desk.run("sprt", "me", "greedy", "--matches", 2, "--db", file, status=4)
    assert verdicts() == ["undecided", "undecided"]

    moved = desk.folder / "moved"
    entries = list(desk.folder.iterdir())
    moved.mkdir()
    for entry in entries:
        entry.rename(moved / entry.name)
    desk.write("moved/b.db", "something else")
    assert verdicts(cwd=moved) == ["undecided"]
    assert "b.db" in desk.run("versions", cwd=moved).stderr
    (moved / "b.db").unlink()
    assert desk.run("versions", cwd=moved).stderr == ""
