"""What a rating rests on: bounds, the mean of 0, changes over time, and which matches count."""

import json
import tomllib
import urllib.request

import pytest
from harness import builtins, wait_until

DB = "tournament.db"
SMALL = {"width": 10, "height": 10, "apples": 3, "max_ticks": 100}
SLOW_FLOOD = {"name": "ann", "builtin": "flood", "params": {"sprint": False}}
FIELD = [*builtins("flood", "greedy", "random"), SLOW_FLOOD]
DEAD = {"name": "dead", "command": "false"}


def by_bot(rows):
    return {row["bot"]: row for row in rows}


def age_matches(desk, hours=2):
    desk.query("UPDATE matches SET ended_ms = ended_ms - ?", hours * 3_600_000)


def test_a_perfect_score_is_shown_as_its_bound(desk):
    rows = "".join(f"{n},{n // 2},viper,1\n{n},{n // 2},flood,2\n" for n in range(500))
    desk.write("r.csv", "match_id,group_id,bot,place\n" + rows)
    viper, flood = desk.json("rank", "r.csv", "--anchor", "flood=0")
    assert (viper["bound"], viper["lead_bound"], flood["bound"]) == ("lower", "lower", None)
    assert viper["elo"] - viper["error"] == pytest.approx(725.4, abs=0.1)
    table = desk.run("rank", "r.csv", "--anchor", "flood=0").stdout.splitlines()
    assert table[1].split()[4] == table[1].split()[-1] == ">725"
    assert [row["bound"] for row in desk.json("rank", "r.csv")] == ["lower", "upper"]
    assert " <-362 " in desk.run("rank", "r.csv").stdout


@pytest.fixture
def with_a_dead_bot(desk):
    desk.config(FIELD, SMALL, seed=5, rounds=30)
    before = by_bot(desk.json("run"))
    desk.config([*FIELD, DEAD], SMALL, seed=5, rounds=30)
    return before, by_bot(desk.json("run"))


def test_a_bot_that_lost_everything_moves_nobody(desk, with_a_dead_bot):
    before, after = with_a_dead_bot
    dead = after.pop("dead")
    assert (dead["bound"], dead["forfeits"], dead["rank_low"]) == ("upper", 240, 5)
    for name, row in after.items():
        assert (row["bound"], row["forfeits"]) == (None, 0)
        assert row["elo"] == pytest.approx(before[name]["elo"], abs=row["error"] / 5)
        assert row["error"] == pytest.approx(before[name]["error"], rel=0.15)
    orders = by_bot(desk.json("stats", DB)["orders"])
    assert orders["dead"]["survival_elo_low"] is None
    assert orders["dead"]["survival_elo_high"] < orders["random"]["survival_elo"]
    assert "forfeits" in desk.run("rank", DB).stdout
    assert "forfeits" not in desk.run("rank", DB, "--exclude", "dead").stdout


def test_the_page_shows_a_bound_and_the_forfeits(desk, show, with_a_dead_bot):
    dead = with_a_dead_bot[1]["dead"]
    page = show("report", DB)
    assert "240 forfeits in 240 matches" in page.texts("#leaderboard td:nth-child(2)")[-1]
    error = page.texts("#leaderboard td:nth-child(4)")[-1].replace(",", "")
    assert error[0] == "<" and float(error[1:]) == pytest.approx(dead["elo"] + dead["error"], abs=1)


def test_a_benched_bot_is_no_part_of_the_mean_even_if_it_once_won(desk):
    desk.config(FIELD, SMALL, seed=5)
    desk.run("ladder", "--matches", 600)
    desk.query(
        """UPDATE seats SET death = 4, died_at = 1 WHERE (match_id, seat) IN
        (SELECT match_id, seat FROM results WHERE bot = 'random' ORDER BY match_id DESC LIMIT 20)"""
    )
    rows = by_bot(desk.json("rank", DB))
    assert rows.pop("random")["bound"] is None
    assert sum(row["elo"] for row in rows.values()) == pytest.approx(0, abs=1e-4)


def test_until_error_ends_although_a_bot_wins_everything(desk):
    field = builtins("flood", "straight1", "straight2", "straight3")
    desk.config(field, {"width": 40, "height": 40, "max_ticks": 300}, seed=1)
    best, *rest = desk.json("ladder", "--until-error", 60, "--matches", 5000, "-j", 1)
    assert (best["bot"], best["bound"]) == ("flood", "lower")
    assert all(row["bound"] is None and row["error"] <= 60 for row in rest)


def test_until_error_waits_for_enough_matches_of_bots_with_bounds(desk):
    desk.config([*builtins("greedy"), DEAD], SMALL, seed=1)
    rows = desk.json("ladder", "--until-error", 60, "--matches", 2000)
    # Among equals, an error of 60 takes (681 / 60)^2 = 129 matches.
    assert rows[1]["bound"] == "upper" and 129 <= rows[1]["matches"] < 200


def test_a_ladders_history_has_the_zero_of_its_ranking(desk):
    desk.config([*FIELD, DEAD], SMALL, seed=5)
    rows = by_bot(desk.json("ladder", "--matches", 3000))
    last = "SELECT elo FROM ratings WHERE bot = 'flood' ORDER BY matches DESC LIMIT 1"
    assert desk.query(last)[0][0] == pytest.approx(rows["flood"]["elo"], abs=20)


def changes(desk):
    rows = desk.json("rank", DB, "--since", "1h")
    return {row["bot"]: row["elo"] - row["elo_before"] for row in rows if row["rank_before"]}


@pytest.mark.parametrize("kind", ["straight", "flood"])
def test_a_newcomer_moves_nobody(desk, kind):
    desk.config(FIELD, SMALL, seed=5, rounds=300)
    desk.run("run")
    age_matches(desk)
    desk.config([*FIELD, {"name": "new", "builtin": kind}], SMALL, seed=5, rounds=300)
    desk.run("run")
    assert changes(desk) == pytest.approx({bot["name"]: 0 for bot in FIELD}, abs=25)


@pytest.mark.parametrize("way", ["chromium served"])
def test_the_live_page_does_not_count_being_pushed_down_as_moving(desk, show):
    twins = builtins("random1", "random2")
    desk.config(twins, SMALL, seed=5, rounds=3000)
    desk.run("run")
    age_matches(desk)
    desk.config([*twins, *builtins("flood")], SMALL, seed=5, rounds=20)
    assert desk.json("run")[0]["bot"] == "flood"
    assert show("report", DB).texts(".movers:first-child td:first-child") == ["flood"]


def test_a_change_is_from_the_version_that_was_then_playing(desk):
    def play(kind):
        desk.config([*FIELD, {"name": "me", "builtin": kind}], SMALL, seed=5, rounds=100)
        return by_bot(desk.json("run"))

    play("flood")
    age_matches(desk)
    weak = play("random")
    age_matches(desk)
    strong = play("flood")
    gain = (strong["me"]["elo"] - strong["ann"]["elo"]) - (weak["me"]["elo"] - weak["ann"]["elo"])
    assert gain > 500
    assert changes(desk) == pytest.approx({bot["name"]: 0 for bot in FIELD} | {"me": gain}, abs=1)


def test_a_change_from_a_bound_is_only_as_large_as_is_known(desk):
    desk.config([*FIELD, DEAD], SMALL, seed=5, rounds=20)
    dead = by_bot(desk.json("run"))["dead"]
    assert dead["bound"] == "upper"
    age_matches(desk)
    desk.config([*FIELD, {"name": "dead", "builtin": "greedy"}], SMALL, seed=5, rounds=20)
    now = by_bot(desk.json("run"))
    before = by_bot(desk.json("rank", DB, "--since", "1h"))
    shift = before["greedy"]["elo_before"] - now["greedy"]["elo"]
    then = before["dead"]["elo_before"] - shift
    assert abs(then - (dead["elo"] + dead["error"])) < dead["error"] / 2


MAIN = {"name": "main"}
TYPO = {"name": "typo", "max_ticks": 1}


@pytest.mark.parametrize("command", [["run"], ["ladder", "--matches", 200]])
def test_a_removed_scenario_leaves_every_overall_figure(desk, command):
    desk.config(FIELD, SMALL, scenarios=[MAIN, TYPO], seed=4, rounds=1)
    desk.run("run")
    desk.config(FIELD, SMALL, scenarios=[MAIN], seed=4, rounds=20)
    assert "typo was removed" in desk.run(*command).stderr
    for reader in ("rank", "stats", "export"):
        assert desk.json(reader, DB) == desk.json(reader, DB, "--scenario", "main")
    assert {row["matches"] for row in desk.json("rank", DB, "--scenario", "typo")} == {6}
    assert len(desk.json("rank", DB, "--by", "scenario")) == 8
    assert {row["scenario"] for row in desk.json("export", DB, "--all")} == {"main", "typo"}
    with urllib.request.urlopen(desk.serve() + "api/matches?limit=1000") as answer:
        assert {match["scenario"] for match in json.load(answer)} == {"main"}
    desk.run("init", "final", "--from", DB, "--top", 2)
    final = tomllib.loads((desk.folder / "final/tournament.toml").read_text())
    assert [scenario["name"] for scenario in final["scenario"]] == ["main"]

    desk.config(FIELD, SMALL, scenarios=[MAIN, TYPO], seed=4, rounds=1)
    assert "removed" not in desk.run("run").stderr
    assert desk.json("rank", DB) != desk.json("rank", DB, "--scenario", "main")


def test_a_bound_in_one_scenario_makes_no_difference_for_the_others(desk):
    games = [("ann", "bob"), ("bob", "ann")] * 200 + [("ann", "cy"), ("bob", "cy")] * 100
    lines = ["match_id,scenario,bot,place"]
    for scenario, upsets in (("one", []), ("two", [("cy", "ann")] * 2)):
        for n, (winner, loser) in enumerate(games + upsets):
            lines += [f"{scenario}{n},{scenario},{winner},1", f"{scenario}{n},{scenario},{loser},2"]
    rows = desk.json("stats", desk.write("r.csv", "\n".join(lines)))["scenarios"]
    assert not any(row["significant"] for row in rows)
    assert max(abs(row["difference"]) for row in rows if row["bot"] != "cy") < 5


@pytest.mark.parametrize("kind", ["round-robin", "random"])
def test_a_table_is_left_out_whole_and_run_plays_what_is_missing(desk, kind):
    settings = {"board": SMALL, "seed": 1, "players": 3, "rounds": 40, "format": kind}
    straight = {"name": "straight", "builtin": "straight"}
    desk.config([*FIELD, straight], **settings)
    desk.run("run")
    with_it = desk.count("bot = 'straight'")
    excluded = desk.json("rank", DB, "--exclude", "straight")
    assert sum(row["matches"] for row in excluded) == 3 * (desk.count() - with_it)

    desk.config([*FIELD, straight | {"disqualified": "copied"}], **settings)
    desk.run("run")
    desk.run("run", "--db", "without.db")
    played = "SELECT DISTINCT seed FROM results"
    assert set(desk.query(played, db="without.db")) <= set(desk.query(played))
    if kind == "round-robin":
        without = desk.json("rank", "without.db")[:-1]
        assert excluded == [pytest.approx(row, abs=1e-4) for row in without]


def test_excluding_a_bot_that_sat_at_every_table_says_why_nobody_is_ranked(desk):
    desk.config(FIELD, SMALL, seed=1, players=4, rounds=2)
    desk.run("run")
    assert (
        "every match had a bot that is excluded" in desk.run("rank", DB, "--exclude", "ann").stderr
    )


def test_a_running_ladder_forgets_the_matches_of_a_bot_that_it_disqualifies(desk):
    desk.config(FIELD, SMALL, seed=1)
    ladder = desk.start("ladder", "--for", "2m", "-j", 1)
    wait_until(lambda: desk.count("bot = 'flood'") > 100)
    desk.config([FIELD[0] | {"disqualified": "late"}, *FIELD[1:]], SMALL, seed=1)
    wait_until(lambda: desk.query("SELECT count(disqualified) FROM bots") == [(1,)])
    ladder.terminate()
    ladder.communicate()
    # Its last point is numbered by the matches that it counted.
    counted = desk.count() - desk.count("bot = 'flood'")
    assert desk.query("SELECT count(*) FROM ratings WHERE matches = ?", counted) == [(3,)]


def test_without_copies_only_duels_have_an_equilibrium(desk, show):
    melee = {"name": "melee", "players": 4}
    desk.config(FIELD, SMALL, scenarios=[MAIN, melee], seed=1, rounds=5)
    desk.run("run")
    for flags in ([], ["--scenario", "melee"]):
        result = desk.run("stats", DB, *flags, "--format", "json")
        assert json.loads(result.stdout)["equilibrium"] == [] and "table of 4" in result.stderr
    shares = [row["share"] for row in desk.json("stats", DB, "--scenario", "main")["equilibrium"]]
    assert sum(shares) == pytest.approx(1, abs=1e-3)
    text = show("report", DB, at="#head-to-head").text("main")
    assert "None is given" in text and "Score against the mixture" not in text


def test_the_note_on_pools_tells_versions_apart(desk):
    for gain in (5, 6):
        bots = [SLOW_FLOOD | {"name": name, "params": {"apple_gain": gain}} for name in "ab"]
        desk.config(bots, SMALL, seed=1, rounds=2)
        said = desk.run("run").stderr
    versions = [version for version, in desk.query("SELECT DISTINCT version FROM results")]
    assert all(f"a@{version}" in said for version in versions)
