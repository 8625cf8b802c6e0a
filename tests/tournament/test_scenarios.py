"""One tournament over several boards and table sizes."""

import pytest
from harness import builtins

BOTS = builtins("flood", "greedy", "random", "chaser", "straight")
SMALL = {"name": "small", "width": 10, "height": 12}
MELEE = {"name": "melee", "players": 5, "apples": 3}
BOARD = {"max_ticks": 60}
SIZES = "SELECT scenario, players, width, height, count(DISTINCT match_id) FROM results GROUP BY 1"


def configure(desk, *scenarios, rounds=3, **top):
    desk.config(BOTS, BOARD, scenarios=scenarios, rounds=rounds, **top)


def test_each_round_plays_every_scenario_and_a_new_one_extends_the_tournament(desk):
    configure(desk)
    desk.run("run")
    before = desk.contents()[0]
    configure(desk, {"name": "default"}, SMALL, MELEE)
    assert desk.run("run", "--dry-run").stdout == "75\n"
    desk.run("run", "--matches", 33)
    desk.run("run")
    assert desk.query(SIZES) == [
        ("default", 2, 32, 32, 60),
        ("melee", 5, 32, 32, 15),
        ("small", 2, 10, 12, 60),
    ]
    assert desk.contents()[0][: len(before)] == before
    assert desk.query("SELECT count(*) = count(DISTINCT seed) FROM groups") == [(1,)]
    assert desk.query("SELECT max(x), max(y) FROM ferret_cells WHERE scenario = 'small'") == [
        (9, 11)
    ]
    configure(desk, MELEE, SMALL, rounds=4)
    assert "default was removed from the config" in desk.run("run").stderr
    assert [row[-1] for row in desk.query(SIZES)] == [60, 20, 80]
    desk.run("replay", "tournament.db", "--verify")


def test_only_a_scenario_that_has_played_is_locked(desk):
    configure(desk, SMALL, MELEE)
    desk.run("run", "--matches", 2)
    configure(desk, SMALL | {"width": 11}, MELEE)
    assert "in the scenario small, width is 10 there and 11 here" in desk.refusal("run")
    configure(desk, SMALL, MELEE | {"players": 4})
    desk.run("run")
    assert desk.query(SIZES) == [("melee", 4, 32, 32, 60), ("small", 2, 10, 12, 60)]
    assert len(desk.json("rank", "tournament.db", "--by", "scenario")) == 10


def test_shards_merge_to_the_whole_and_each_has_every_scenario(desk):
    configure(desk, SMALL, MELEE, rounds=6)
    desk.run("run")
    for shard in range(3):
        desk.run("run", "--shard", f"{shard}/3", "--db", f"{shard}.db")
        assert [row[-1] for row in desk.query(SIZES, db=f"{shard}.db")] == [10, 40]
    assert "in shard 2/3" in desk.run("merge", "all.db", "0.db", "1.db").stderr
    assert "complete" in desk.run("merge", "all.db", "2.db", "1.db").stderr
    assert desk.contents("all.db") == desk.contents()
    configure(desk, MELEE, SMALL, rounds=6)
    desk.run("run", "--db", "other.db")
    assert "other scenarios" in desk.refusal("merge", "all.db", "other.db")


def test_a_ladder_plays_them_all_and_resumes(desk):
    configure(desk, SMALL, MELEE)
    for matches in (4, 3, 700):
        desk.run("ladder", "--matches", matches)
    desk.run("run")
    assert desk.count() == 707 + 75 and desk.count("scenario = 'melee'") > 80
    assert desk.query("SELECT count(*) FROM groups WHERE matches NOT IN (2, 5)")[0][0] <= 1
    desk.run("replay", "tournament.db", "--verify")
    assert "meet different opponents" in desk.run("stats", "tournament.db").stdout


def test_readers_take_one_scenario_and_an_export_ranks_alike(desk):
    configure(desk, SMALL, MELEE, rounds=10)
    whole = desk.json("run")
    desk.write("all.csv", desk.run("export", "tournament.db").stdout)
    assert desk.json("rank", "all.csv") == [pytest.approx(row) for row in whole]
    small = desk.json("rank", "tournament.db", "--scenario", "small")
    assert {row["matches"] for row in small} == {80}
    by_scenario = desk.json("rank", "tournament.db", "--by", "scenario")
    assert by_scenario[:5] == [row | {"scenario": "small"} for row in small]
    assert desk.json("stats", "tournament.db", "--scenario", "small")["ranking"] == small
    assert len(desk.json("export", "tournament.db", "--scenario", "melee")) == 250
    for command in (["rank"], ["stats"], ["export"], ["report", "-o", "x.html"]):
        assert 'did you mean "small"' in desk.refusal(
            *command, "tournament.db", "--scenario", "smal"
        )


def test_stats_marks_a_bot_that_is_only_good_in_one_scenario(desk):
    code = """
        print("ascii", flush=True)
        if input() != "10":
            for line in sys.stdin:
                line == "\\n" and move()
    """
    bots = [desk.python_bot("big-only", code), *builtins("straight1", "straight2", "straight3")]
    desk.config(bots, {"max_ticks": 5, "apples": 0}, scenarios=[SMALL, {"name": "big"}], rounds=12)
    desk.run("run")
    rows = {
        (row["bot"], row["scenario"]): row
        for row in desk.json("stats", "tournament.db")["scenarios"]
    }
    assert (
        rows["big-only", "small"]["significant"] and rows["big-only", "small"]["difference"] < -300
    )
    desk.config(
        builtins(*(f"random{n}" for n in range(8))), BOARD, scenarios=[SMALL, MELEE], rounds=4
    )
    desk.run("run", "--db", "equal.db")
    assert not any(row["significant"] for row in desk.json("stats", "equal.db")["scenarios"])


def test_match_and_sprt_take_a_scenario_and_the_boards_flags(desk):
    configure(desk, SMALL, MELEE)
    frames = desk.run(
        "match", "flood", "greedy", "--scenario", "small", "--height", 7, "--watch"
    ).stdout
    assert [len(row) for row in frames.split("\n\n")[0].split("\n")[1:]] == [10] * 7
    desk.run("sprt", "flood", "straight", "--scenario", "small", "--width", 14, "--db", "test.db")
    assert desk.query(SIZES, db="test.db")[0][:4] == ("small", 2, 14, 12)
    assert "no scenario" in desk.refusal("match", "flood", "--scenario", "huge")


@pytest.mark.parametrize(
    "scenarios, cause",
    [
        ([{"width": 9}], "needs a name"),
        ([SMALL, SMALL], "duplicate scenario"),
        ([MELEE | {"players": 6}], "fewer bots than seats"),
        ([MELEE | {"width": 4, "height": 4}], "too small"),
        ([SMALL | {"move_ms": 5}], "under [limits]"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_line(desk, scenarios, cause):
    configure(desk, *scenarios)
    said = desk.refusal("run")
    assert cause in said and "tournament.toml:" in said
