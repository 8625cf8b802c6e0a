"""--move-ms replaces the config's limit, and keeps matches under different limits apart."""

import json

import pytest
from harness import builtins

TELLS_ITS_LIMIT = """
    for _ in boards():
        print("stat: limit=" + os.environ["SNAKELADDER_MOVE_MS"], file=sys.stderr, flush=True)
        move()
"""


@pytest.fixture
def bots(desk):
    me = desk.python_bot("me", TELLS_ITS_LIMIT, params={"x": 0})
    odds = desk.python_bot("odds", TELLS_ITS_LIMIT, move_ms=7000)
    desk.config([me, odds, *builtins("flood")], {"max_ticks": 2}, {"move_ms": 3000})


def test_a_match_takes_it_on_a_new_board_and_from_a_position(desk, bots):
    desk.write("position.json", json.dumps({"board": ["━═0....", ".......", "━═O...."]}))
    for start in ([], ["--from", "position.json"]):
        shown = desk.run("match", "me", "odds", "--move-ms", 4000, *start).stdout
        rows = [line.split() for line in shown.splitlines() if " limit " in line]
        assert [(row[0], row[-1]) for row in rows] == [("me", "4000"), ("odds", "7000")]
    assert "--move-ms" in desk.refusal("match", "me", "--move-ms", 0)


@pytest.mark.parametrize(
    "command",
    [
        ["sprt", "me", "flood"],
        ["sweep", "me", "--against", "flood"],
        ["tune", "me", "--vary", "x=0..5"],
    ],
)
def test_an_experiment_does_not_mix_in_matches_under_another_limit(desk, bots, command):
    files = {}
    for flags in ([], ["--move-ms", 4000], ["--move-ms", 3000]):
        done = desk.run(*command, "--matches", 2, *flags, status=None)
        file = (done.stdout + done.stderr).split("database: ")[1].split()[0]
        files[file] = (
            desk.count(db=file),
            desk.query("SELECT DISTINCT last FROM metrics", db=file),
        )
    assert list(files.values()) == [(4, [(3000,)]), (2, [(4000,)])]
    refusal = desk.refusal(*command, "--move-ms", 5000, "--db", file)
    assert "move_ms is 3000 there and 5000 here" in refusal
    if command[0] == "sprt":
        [version] = desk.json("versions", "me")
        assert sorted(test["move_ms"] for test in version["tests"]) == [3000, 4000]
        assert "2 players, 4,000 ms a move" in desk.run("versions", "me").stdout
