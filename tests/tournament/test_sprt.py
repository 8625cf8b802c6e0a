import csv

import pytest
from harness import builtins

KEYS = ("verdict", "llr", "counts", "elo", "error", "los")


def test_verdicts_and_their_statuses(desk):
    desk.config(builtins("flood", "greedy"), seed=1)
    stronger = desk.json("sprt", "builtin:flood", "builtin:greedy")
    assert (
        stronger["verdict"] == "H1"
        and stronger["llr"] >= 2.944
        and stronger["elo"] > 100
        and stronger["los"] > 0.99
    )
    assert desk.json("sprt", "builtin:greedy", "builtin:flood", status=1)["verdict"] == "H0"
    assert "below" in desk.refusal("sprt", "builtin:flood", "builtin:flood", "--elo0", 30)


def test_the_same_at_any_number_of_workers_and_when_resumed(desk):
    desk.config(builtins("greedy1", "greedy2"), {"max_ticks": 200}, players=1, seed=1)

    def test(*flags, status=None):
        result = desk.json("sprt", "greedy1", "greedy2", "--elo1", 40, *flags, status=status)
        return [result[key] for key in KEYS]

    whole = test("-j", 1, "--db", "one.db")
    assert whole[0] != "undecided" and test("-j", 9, "--db", "nine.db") == whole
    assert sum(test("--matches", 11, status=4)[2]) == 5
    assert sum(test("--matches", 9, status=4)[2]) == 10
    assert test() == whole
    assert "other bots" in desk.refusal("sprt", "greedy2", "greedy1", "--db", "one.db")
    assert "sequential test" in desk.refusal("run", "--db", "one.db")


def test_the_daily_loop_ends_with_a_loss_to_watch(desk):
    desk.config([desk.python_bot("me", "boards(); move('.' * 9)")], seed=1)
    assert "no earlier version" in desk.refusal("sprt", "me", "me@prev")
    desk.python_bot("me", "boards(); move('.')")
    said = desk.run("sprt", "me", "me@prev", "--elo1", 100, status=1).stdout
    command = said.split("watch one: snakeladder ")[1].split()
    new = said.split("NEW is ")[1].split(",")[0]
    assert f"\n{new}: length 5, ferret 0, exit at tick 2" in desk.run(*command).stdout


@pytest.mark.parametrize(
    "options, bots",
    [
        (["--against", "greedy", "--against", "random"], 4),
        (["--players", 4], 4),
        (["--players", 8, "--against", "greedy", "--against", "flood"], 9),
    ],
)
def test_pools_and_larger_tables_give_one_verdict_at_any_j(desk, options, bots):
    desk.config(
        builtins("flood", "greedy", "random"), {"max_ticks": 80, "width": 20, "height": 20}, seed=1
    )
    pair = ["flood", "flood:contested_cost=-50"]
    one = desk.json("sprt", *pair, *options, "-j", 1, "--db", "one.db")
    desk.run("sprt", *pair, *options, "--matches", 11, "--db", "many.db", status=4)
    assert desk.json("sprt", *pair, *options, "-j", 9, "--db", "many.db") == one | {
        "database": "many.db"
    }
    assert one["verdict"] == "H1" and len(desk.json("rank", "one.db")) == bots
    assert desk.json("sprt", *pair[::-1], *options, status=1)["verdict"] == "H0"


def test_a_bot_is_no_stronger_than_itself_against_a_pool(desk):
    desk.config(builtins("flood", "greedy"), {"max_ticks": 60, "width": 12, "height": 12}, seed=1)
    found = desk.json("sprt", "flood", "flood:room=2", "--against", "greedy", status=1)
    assert found["elo"] == 0 and found["matches"] < 1000


def test_it_says_so_when_it_tests_duels_in_a_config_of_more(desk):
    desk.config(builtins("flood", "straight"), {"max_ticks": 60}, players=4, seed=1)
    assert "tests duels" in desk.run("sprt", "flood", "straight").stderr
    assert "tests duels" not in desk.run("sprt", "flood", "straight", "--players", 2).stderr


@pytest.mark.parametrize(
    "options, old, opponents",
    [([], 1, 0), (["--players", 3], 2, 0), (["--against", "quitter"], 0.5, 1)],
)
def test_every_verdict_names_the_forfeits_of_all_calls(desk, options, old, opponents):
    quitters = [{"name": name, "command": "sh -c false"} for name in ("old", "quitter")]
    desk.config([*builtins("greedy"), *quitters], {"max_ticks": 5}, seed=1)
    test = ["sprt", "greedy", "old", *options]
    desk.run(*test, "--matches", 7, status=4)
    found = desk.json(*test, "--matches", 6, status=4)
    assert (found["matches"], found["new_forfeits"], found["old_forfeits"]) == (12, 0, 12 * old)
    assert found["forfeits"] == 12 * (old + opponents)
    said = desk.run(*test, "--matches", 0, status=4).stdout
    assert f"forfeits: {12 * old:.0f} by old (exit)" in said
    assert ("12 by their opponents (exit)" in said) == bool(opponents)
    lines = desk.run(*test, "--matches", 0, "--format", "csv", status=4).stdout.splitlines()
    [row] = csv.DictReader(lines)
    assert list(row)[8:11] == ["database", "counts", "bound"]
    assert int(row["forfeits"]) == found["forfeits"]


def test_a_clean_sweep_gives_a_bound(desk):
    desk.config(
        [*builtins("greedy"), {"name": "old", "command": "sh -c false"}], {"max_ticks": 5}, seed=1
    )
    assert "Elo >45.8," in desk.run("sprt", "greedy", "old", "--matches", 10, status=4).stdout
    assert desk.json("sprt", "old", "greedy", "--matches", 10, status=4)["bound"] == "upper"


def test_forfeits_name_the_version_where_two_meet(desk):
    desk.config([{"name": "me", "command": "sh -c false"}], {"max_ticks": 5}, seed=1)
    old = desk.json("match", "me", "builtin:greedy")[0]["version"]
    desk.config([{"name": "me", "builtin": "greedy"}], {"max_ticks": 5}, seed=1)
    said = desk.run("sprt", "me", "me@prev", "--matches", 4, status=4).stderr
    assert f"4 x me@{old}: exit" in said


def test_each_experiment_says_which_version_prev_is(desk):
    me = {"name": "me", "builtin": "flood"}
    desk.config([me | {"params": {"room": 1}}, *builtins("greedy")], {"max_ticks": 20}, seed=1)
    old = desk.json("sweep", "me", "--rounds", 1)[0]["version"]
    desk.config([me | {"params": {"room": 3}}, *builtins("greedy")], {"max_ticks": 20}, seed=1)
    for words in (
        ["sprt", "me", "me@prev"],
        ["sweep", "me@prev:sprint=false"],
        ["tune", "me", "--vary", "room=0..4", "--against", "me@prev"],
    ):
        said = desk.run(*words, "--matches", 4, status=None).stderr
        assert f"me@prev is version {old}\n" in said
    found = desk.json("sprt", "me", "me@prev", "--matches", 0, status=4)
    assert found["old_version"] == old != found["new_version"]
