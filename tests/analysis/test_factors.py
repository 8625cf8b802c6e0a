"""Ratings by the levels of a factor, the table of boards, and single tables of `stats`."""

import csv
import io
import json
import statistics
import urllib.request

import pytest
from harness import TIMEOUT, builtins

BOTS = builtins("flood", "greedy", "chaser", "random")
BOARD = {"max_ticks": 40, "width": 10, "height": 10}
DESIGN = {"name": "open", "players": [2, 3], "apples": [32, 1, 8]}


def play(desk, *scenarios, bots=BOTS, rounds=8):
    desk.config(bots, BOARD, scenarios=scenarios, rounds=rounds)
    desk.run("run")


def leads(rows):
    elo = {row["bot"]: row["elo"] for row in rows}
    return pytest.approx({bot: elo[bot] - elo["flood"] for bot in elo}, abs=0.01)


def test_a_level_is_ranked_like_its_scenarios_and_has_an_effect(desk):
    play(desk, DESIGN, {"name": "wide", "width": 20, "apples": 8})
    ran = desk.run("rank", "--by", "apples", "--format", "json")
    assert "leave out wide" in ran.stderr and "confounded" not in ran.stderr
    rows = json.loads(ran.stdout)
    assert [row["apples"] for row in rows] == [1] * 4 + [8] * 4 + [32] * 4
    alone = desk.json("rank", "--scenario", "open/apples=8")
    assert leads(rows[4:8]).expected == leads(alone)
    for key in ("matches", "wins", "draws", "lead_error"):
        assert [row[key] for row in rows[4:8]] == pytest.approx([row[key] for row in alone])
    for row in rows:
        others = [one["elo"] for one in rows if one["bot"] == row["bot"] and one is not row]
        assert row["effect"] == pytest.approx(row["elo"] - statistics.mean(others), abs=1e-4)
    factors = desk.json("stats", "--table", "factors")
    assert {row["factor"] for row in factors} == {"players", "width", "apples"}
    assert {
        (row["bot"], row["level"]): row["effect"] for row in factors if row["factor"] == "apples"
    } == {(row["bot"], row["apples"]): row["effect"] for row in rows}
    anchored = desk.json("rank", "--by", "players", "--anchor", "greedy=1500", "--since", "0s")
    assert [row["elo"] for row in anchored if row["bot"] == "greedy"] == [1500, 1500]
    assert all(row["elo_before"] == pytest.approx(row["elo"], abs=0.1) for row in anchored)
    assert "every match had max_ticks=40" in desk.run("rank", "--by", "max-ticks").stderr
    assert 'did you mean "apples"' in desk.refusal("rank", "--by", "aples")


def test_factors_that_change_together_are_said_to_be_confounded(desk):
    play(desk, {"name": "small", "apples": [1, 8]}, {"name": "big", "width": 20, "height": 20})
    assert "width is confounded with height:" in desk.run("rank", "--by", "width").stderr
    rows = desk.json("stats", "--table", "factors")
    assert {row["factor"]: row["confounded_with"] for row in rows} == {
        "width": "height",
        "height": "width",
        "apples": None,
    }


def test_the_effect_of_the_factor_that_matters_is_found(desk):
    code = """
        print("ascii", flush=True)
        if input() != "10":
            for line in sys.stdin:
                line == "\\n" and move()
    """
    bots = [desk.python_bot("wide-only", code), *builtins("straight1", "straight2")]
    design = {"name": "d", "width": [10, 32], "max_ticks": [2, 3], "apples": 0}
    play(desk, design, bots=bots, rounds=4)
    rows = desk.json("stats", "wide-only", "--table", "factors")
    assert {row["factor"] for row in rows if row["significant"]} == {"width"}
    assert rows[0]["level"] == 10 and rows[0]["effect"] == -rows[1]["effect"] < -300
    for row in desk.json("stats", "--table", "boards"):
        sql = "SELECT sum(cpu_ms) / 1000 / count(DISTINCT match_id) FROM results WHERE scenario = ?"
        assert 0 < row["cpu_s"] == pytest.approx(desk.query(sql, row["scenario"])[0][0], abs=1e-6)


def test_every_reader_takes_several_scenarios_and_whole_designs(desk):
    play(desk, {"name": "open"}, rounds=1)
    play(desk, DESIGN, {"name": "opener"}, {"name": "other"}, rounds=1)
    chosen = ["--scenario", "open/players=3", "--scenario", "other"]
    names = {f"open/players=3/apples={apples}" for apples in (1, 8, 32)} | {"other"}
    for reader in (["rank", "--by", "scenario"], ["export"], ["stats", "--table", "boards"]):
        assert {row["scenario"] for row in desk.json(*reader, *chosen)} == names
        assert len({row["scenario"] for row in desk.json(*reader, "--scenario", "open")}) == 6
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(desk.serve(*chosen) + "api/matches", timeout=TIMEOUT) as answer:
        assert {match["scenario"] for match in json.load(answer)} == names
    removed = [row for row in desk.json("rank", "--by", "scenario") if row["scenario"] == "open"]
    assert [row["matches"] for row in removed] == [6] * 4
    assert "only rank --by scenario rates its matches" in desk.run("rank").stderr
    assert 'no scenario "open/apples=2"' in desk.refusal("rank", "--scenario", "open/apples=2")


def test_each_table_is_the_same_alone(desk):
    play(desk, DESIGN, bots=[*BOTS, {"name": "mute", "command": "true"}], rounds=1)
    for bot in ([], ["greedy"], ["mute"]):
        for name, rows in desk.json("stats", "tournament.db", *bot).items():
            assert desk.json("stats", "tournament.db", *bot, "--table", name) == rows, name
    text = desk.run("stats", "--table", "boards", "--format", "csv").stdout
    assert [row["matches"] for row in csv.DictReader(io.StringIO(text))] == ["20"] * 3 + ["30"] * 3
    assert desk.run("stats", "--table", "seats").stdout.count("\n\n") == 0
    assert 'did you mean "boards"' in desk.refusal("stats", "--table", "board")
    assert "knockout" in desk.refusal("stats", "--table", "bracket")
    desk.run("export", "-o", "all.csv")
    assert desk.json("stats", "all.csv", "--table", "scenarios", "--scenario", "open")
    assert "needs a database" in desk.refusal("stats", "all.csv", "--table", "boards")
    assert "needs a database" in desk.refusal("rank", "all.csv", "--by", "apples")


def test_a_board_that_separates_nothing_has_no_spread(desk):
    bots = builtins("flood", "greedy", "chaser")
    play(desk, {"name": "b", "max_ticks": [1, 200], "apples": 0}, bots=bots, rounds=40)
    ran = desk.run("stats", "--table", "boards", "--format", "json")
    short, long = json.loads(ran.stdout)
    assert (short["spread"], short["at_max_ticks"], short["matches_needed"]) == (0, 1, None)
    assert 0 < short["spread_high"] < 30 < long["spread_low"]
    assert "b/max_ticks=200 separates the bots best for its cost" in ran.stderr
    sql = "SELECT avg(ticks = 200) FROM results WHERE scenario = 'b/max_ticks=200'"
    assert long["at_max_ticks"] == pytest.approx(desk.query(sql)[0][0], abs=1e-6)


def test_the_search_bot_is_timed(desk):
    bots = [{"name": "deep", "builtin": "search", "params": {"nodes": 20}}, *builtins("flood")]
    play(desk, bots=bots, rounds=2)
    assert desk.query("SELECT bot, min(cpu_ms) > 0 FROM results GROUP BY 1") == [
        ("deep", 1),
        ("flood", 0),
    ]


def test_the_tables_of_one_bot_alone_add_to_the_matches_that_a_board_needs(desk):
    needed = {}
    bots = builtins("greedy", "random")
    for name in ("round-robin", "mixtures"):
        board = {"width": 12, "height": 12, "max_ticks": 12}
        desk.config(bots, board, file=f"{name}.toml", format=name, rounds=2000)
        desk.run("run", f"{name}.toml")
        (row,) = desk.json("stats", f"{name}.db", "--table", "boards")
        needed[name] = row["matches_needed"]
    # Two of the three tables of a round are of copies alone.
    assert needed["mixtures"] == pytest.approx(3 * needed["round-robin"], rel=0.25)


def test_a_bot_that_is_the_zero_alone_has_no_effect_of_its_own(desk):
    play(desk, {"name": "open", "apples": [1, 8]})
    ran = desk.run("rank", "--by", "apples", "--anchor", "random=1500", "--format", "json")
    assert "measured against random" in ran.stderr
    for row in json.loads(ran.stdout):
        assert (row["effect"] is None) == (row["p_adjusted"] is None) == (row["bot"] == "random")
        assert row["bot"] != "random" or not row["significant"]


def test_the_only_bot_without_a_bound_is_named_as_the_zero(desk):
    late = {"name": "late", "command": ["printf", "ascii\\nrrr"]}
    bots = [*builtins("flood"), late, {"name": "mute", "command": "true"}]
    play(desk, {"name": "open", "apples": [1, 8]}, bots=bots, rounds=2)
    for table, column in (("scenarios", "difference"), ("factors", "effect")):
        ran = desk.run("stats", "--table", table, "--format", "json")
        assert "measured against late" in ran.stderr
        assert {row[column] for row in json.loads(ran.stdout) if row["bot"] == "late"} == {None}
