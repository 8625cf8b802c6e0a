"""Lists in a [[scenario]] make a scenario for each combination."""

import pytest
from harness import builtins

BOTS = builtins("flood", "greedy", "chaser", "random")
BOARD = {"max_ticks": 30}
SEEDS = "SELECT DISTINCT scenario, round, seed FROM results"


def test_each_combination_is_a_scenario_whatever_the_order_of_the_keys(desk):
    design = {"name": "open", "play_out": [True], "apples": [8, 1], "width": 9, "players": [2, 3]}
    desk.config(BOTS, BOARD, scenarios=[design], rounds=1)
    desk.run("run")
    assert desk.query("SELECT DISTINCT scenario, players, width FROM results ORDER BY 1") == [
        (f"open/players={players}/apples={apples}/play_out=true", players, 9)
        for players in (2, 3)
        for apples in (1, 8)
    ]
    desk.run("replay", "--verify")


def test_a_value_that_is_added_later_changes_no_name_or_seed(desk):
    desk.config(BOTS, BOARD, scenarios=[{"name": "open", "apples": [8]}], rounds=2)
    desk.run("run")
    before = desk.contents()[0]
    desk.config(BOTS, BOARD, scenarios=[{"name": "open", "apples": [1, 8, 32]}], rounds=2)
    assert desk.run("run", "--dry-run").stdout == "48\n"
    desk.run("run")
    assert desk.contents()[0][: len(before)] == before
    by_hand = [{"name": f"open/apples={apples}", "apples": apples} for apples in (32, 8, 1)]
    desk.config(BOTS, BOARD, scenarios=by_hand, rounds=2)
    desk.run("run", "--db", "by_hand.db")
    assert sorted(desk.query(SEEDS)) == sorted(desk.query(SEEDS, db="by_hand.db"))


@pytest.mark.parametrize(
    "keys, line, cause",
    [
        ("apples = []", 3, "the list of apples is empty"),
        ("apples = [\n1,\n8,\n1]", 6, "apples=1 is twice in the list"),
        ("apples = [1,\n-8]", 4, "apples = -8 is out of range"),
        ('apples = [1, "8"]', 3, "apples must be an integer"),
        ("apples = [[1, 8]]", 3, "apples must be an integer"),
        ("play_out = [0, 1]", 3, "play_out must be true or false"),
        ("players = [2, 5]", 3, "fewer bots than seats: players = 5"),
        ("width = [32, 4]\nheight = 4\nplayers = [4]", 3, "in open/players=4/width=4, a 4x4"),
        ('apples = [1]\n[[scenario]]\nname = "open/apples=1"', 5, "line 2 already makes one"),
        ('apples = [1]\n[[scenario]]\nname = "open"', 5, 'duplicate scenario "open"'),
        (f'[[scenario]]\nname = "{"x" * 95}"\napples = [1]', 4, "over 100 characters"),
        ("[board]\napples = [1, 8]", 4, "belongs under a [[scenario]]"),
        (
            "".join(f"{key} = {list(range(9, 109))}\n" for key in ("width", "height", "apples")),
            3,
            "(100 of width x 100 of height x 100 of apples) make 1000000 scenarios",
        ),
        (f"width = 512\nheight = 512\napples = {list(range(65))}", 2, "have 17,039,360 cells"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_list_is_refused_with_its_line(desk, keys, line, cause):
    bots = "".join(f'[[bot]]\nname = "{name}"\nbuiltin = "flood"\n' for name in "abcd")
    desk.write("tournament.toml", f'[[scenario]]\nname = "open"\n{keys}\n{bots}')
    said = desk.refusal("run", "--dry-run")
    assert f"tournament.toml:{line}: " in said and cause in said


def test_a_design_that_is_too_large_is_refused_with_its_size(desk):
    design = [{"name": "open", "apples": list(range(200))}]
    desk.config(builtins(*(f"random{n}" for n in range(300))), scenarios=design)
    assert "make 8,970,000 pairs of bots" in desk.refusal("run", "--dry-run")
    desk.config(BOTS, scenarios=design, rounds=1_000_000)
    assert "2,400,000,000 matches" in desk.refusal("run", "--matches", 1)
    assert not (desk.folder / "tournament.db").exists()


def test_commands_that_play_take_a_whole_design_or_one_of_its_scenarios(desk):
    scenarios = [{"name": "open", "apples": [1, 8]}, {"name": "opener"}]
    desk.config(BOTS, BOARD, scenarios=scenarios, rounds=1)
    rows = desk.json("sweep", "flood", "--scenario", "open", "--by", "scenario")
    assert [row["scenario"] for row in rows] == ["open/apples=1", "open/apples=8"]
    assert "stands for 2 scenarios" in desk.refusal("match", "flood", "--scenario", "open")
    desk.run("match", "flood", "--scenario", "open/apples=8")


def test_a_sweep_by_a_factor_pools_the_scenarios_of_each_level(desk):
    scenarios = [{"name": "open", "width": [9, 20], "apples": [8, 1]}]
    desk.config(BOTS, BOARD, scenarios=scenarios, rounds=5)
    sweep = ["sweep", "flood", "--vary", "sprint=false,true"]
    rows = desk.json(*sweep, "--by", "apples")
    assert [row.pop("apples") for row in rows] == [1, 1, 8, 8]
    assert rows[2:] == desk.json(*sweep, "--scenario", "open/apples=8")
