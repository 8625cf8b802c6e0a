import pytest
from harness import builtins


@pytest.fixture
def stats(desk):
    desk.config(
        builtins("random", "greedy", "flood", "chaser"),
        {"width": 12, "height": 12, "max_ticks": 120},
        players=3,
        rounds=30,
    )
    desk.run("run")
    return desk.json("stats", "tournament.db")


def test_the_figures_equal_the_databases(desk, stats):
    def one(sql, *values):
        return pytest.approx(desk.query(sql, *values)[0][0], abs=2e-6)

    for row in stats["head_to_head"]:
        pair = "FROM results a JOIN results b USING (match_id) WHERE a.bot = ? AND b.bot = ?"
        assert row["score"] == one(
            f"SELECT avg((a.place < b.place) + (a.place = b.place) / 2.0) {pair}",
            row["bot"],
            row["opponent"],
        )
    for profile, habit in zip(stats["profiles"], stats["habits"]):
        assert profile["kills"] == one(
            "SELECT avg(kills) FROM results WHERE bot = ?", profile["bot"]
        )
        rate = "SELECT 1.0 * sum(ferret_visits) / sum(coalesce(died_at, ticks)) FROM results WHERE bot = ?"
        assert habit["ferret_visits_per_tick"] == one(rate, habit["bot"])
    for row in stats["deaths"]:
        kinds = [
            other
            for other in stats["deaths"]
            if (other["bot"], other["cause"]) == (row["bot"], row["cause"])
        ]
        assert sum(kind["share"] for kind in kinds) == one(
            "SELECT avg(coalesce(death, 'survived') = ?) FROM results WHERE bot = ?",
            row["cause"],
            row["bot"],
        )
    assert stats["fairness"][1]["share"] == one("SELECT avg(ticks = 120) FROM results")
    assert sum(row["score"] for row in stats["seats"]) == pytest.approx(1.5, abs=1e-5)
    by_kills = {
        row["bot"]: row["rank"] for row in desk.json("rank", "tournament.db", "--rank-by", "kills")
    }
    assert {row["bot"]: row["by_kills"] for row in stats["orders"]} == by_kills
    intervals = [
        (row[key], row[key[:-4]], row[key[:-4] + "_high"])
        for table in stats.values()
        for row in table
        for key in row
        if key.endswith("_low") and key not in ("difference_low", "cpu_s_needed_low")
    ]
    assert len(intervals) > 100 and all(low <= value <= high for low, value, high in intervals)


def kaplan_meier(lives, tick):
    alive = 1.0
    for step in range(1, tick + 1):
        if deaths := sum(end == step and died for end, died, _ in lives):
            alive *= 1 - deaths / sum(end >= step for end, _, _ in lives)
    return alive


def test_survival_is_censored_and_its_interval_is_the_jackknifes_over_groups(desk, stats):
    lives = desk.query(
        "SELECT coalesce(died_at, ticks), death IS NOT NULL, group_id FROM results WHERE bot = 'greedy'"
    )
    row = [row for row in stats["survival"] if row["bot"] == "greedy"][9]
    assert row["alive"] == pytest.approx(kaplan_meier(lives, row["tick"]), abs=1e-6)
    groups = {group for _, _, group in lives}
    left_out = [
        kaplan_meier([life for life in lives if life[2] != group], row["tick"]) for group in groups
    ]
    deviation = sum((value - row["alive"]) ** 2 for value in left_out) ** 0.5
    assert (row["alive_high"] - row["alive_low"]) / 2 == pytest.approx(1.99 * deviation, rel=0.05)


def test_one_bot_gets_its_opponents_and_losses(desk, stats):
    own = desk.json("stats", "tournament.db", "greedy")
    scores = [row["score"] for row in own["head_to_head"]]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True) and own["losses"]
    for loss in own["losses"]:
        assert desk.query(
            "SELECT place > 1 FROM results WHERE match_id = ? AND bot = 'greedy'", loss["match_id"]
        ) == [(1,)]
    assert "Losses worth watching" in desk.run("stats", "tournament.db", "greedy").stdout
    assert '"greedy"' in desk.refusal("stats", "tournament.db", "gredy")


def test_a_planted_cycle_is_found_and_equal_bots_give_none(desk):
    desk.config(builtins(*(f"random{number}" for number in range(8))), {"max_ticks": 99}, rounds=20)
    desk.run("run")
    stats = desk.json("stats", "tournament.db")
    assert stats["cycles"] == stats["surprises"] == []
    desk.query(
        """UPDATE seats SET place = 1 + ((seats.entrant + 1) % 3 != other.entrant) FROM seats other
           WHERE other.match_id = seats.match_id AND other.seat != seats.seat
           AND max(other.entrant, seats.entrant) < 3"""
    )
    stats = desk.json("stats", "tournament.db")
    [cycle] = stats["cycles"]
    assert "".join(cycle[key][-1] for key in ("first", "second", "third")) in "01201"
    assert {(row["bot"][-1], row["opponent"][-1]) for row in stats["surprises"]} == {
        ("0", "1"),
        ("1", "2"),
        ("2", "0"),
    }


def test_a_csv_fills_the_equilibrium_and_says_what_cycle_could_show(desk):
    beats = [
        ("paper", "rock"),
        ("paper", "stone"),
        ("rock", "scissors"),
        ("stone", "scissors"),
        ("scissors", "paper"),
    ]
    games = "".join(f"{a},{b},1-0\n" * 90 + f"{a},{b},0-1\n" * 10 for a, b in beats)
    desk.write("games.csv", "white,black,result\n" + games + "rock,stone,draw\n" * 100)
    tables = desk.json("stats", "games.csv")
    assert set(tables) == {
        "ranking",
        "head_to_head",
        "surprises",
        "cycles",
        "scenarios",
        "equilibrium",
        "payoffs",
        "invasion",
    }
    shares = {row["bot"]: round(6 * row["share"], 3) for row in tables["equilibrium"]}
    assert shares == {"rock": 1, "stone": 1, "paper": 2, "scissors": 2}
    assert all(row["share_low"] < row["share"] < row["share_high"] for row in tables["equilibrium"])
    assert len(tables["cycles"]) == 2
    # 0.5 + 0.005 + (t(1 - 0.025 / 6, 99) + 1.47) * 0.05
    assert "each bot scores 72% or more" in desk.run("stats", "games.csv").stdout


def test_decided_by_shows_wins_by_dying_head_on_while_longer(desk):
    desk.config(builtins("greedy1", "greedy2"), {"width": 12, "height": 12}, rounds=100)
    desk.run("run")
    rows = desk.json("stats", "tournament.db", "greedy1")["decided_by"]
    sql = """SELECT count(*) FROM results a JOIN results b USING (match_id) WHERE a.bot = 'greedy1'
        AND b.bot != a.bot AND a.death = 'head-on' AND a.died_at = b.died_at AND a.length > b.length"""
    [row] = [
        row
        for row in rows
        if (row["outcome"], row["key"], row["death"]) == ("win", "length", "head-on")
    ]
    assert [(row["matches"],)] == desk.query(sql) and sum(row["matches"] for row in rows) == 200


def test_one_win_leaves_the_equilibrium_open(desk):
    desk.write("one.csv", "match_id,bot,place\n1,a,1\n1,b,2\n")
    rows = desk.json("stats", "one.csv")["equilibrium"]
    assert [(row["share"], row["share_low"], row["share_high"]) for row in rows] == [
        (1, 0, 1),
        (0, 0, 1),
    ]
