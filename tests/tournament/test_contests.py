"""Swiss, knockout, and the step from one tournament to its final."""

import collections
import itertools

import pytest
from harness import builtins, wait_until

SHORT = {"max_ticks": 60, "width": 14, "height": 14}


def field(count):
    kinds = ["flood", "greedy", "random", "chaser", "straight"]
    return builtins(*(f"{kinds[number % 5]}{number}" for number in range(count)))


def tables(desk):
    """By round, the sets of bots that met."""
    seated = collections.defaultdict(set)
    for round_, group, bot in desk.query("SELECT round, group_id, bot FROM results"):
        seated[round_, group].add(bot)
    rounds = collections.defaultdict(list)
    for (round_, _), bots in sorted(seated.items()):
        rounds[round_].append(frozenset(bots))
    return list(rounds.values())


@pytest.mark.parametrize("bots, players, rounds", [(8, 2, 7), (9, 2, 9), (30, 2, 6), (18, 4, 3)])
def test_a_swiss_has_no_rematch_fair_byes_and_its_stated_points(desk, bots, players, rounds):
    desk.config(field(bots), SHORT, format="swiss", players=players, rounds=rounds)
    assert desk.run("run", "--dry-run").stdout == f"{bots // players * players * rounds}\n"
    ranking = desk.json("run")
    played = tables(desk)
    pairs = [pair for table in sum(played, []) for pair in itertools.combinations(sorted(table), 2)]
    assert len(played) == rounds and len(pairs) == len(set(pairs))
    byes = {row["bot"]: rounds - row["matches"] // players for row in ranking}
    assert max(byes.values()) <= 1
    scores = """SELECT a.bot, sum((a.place < b.place) + (a.place = b.place) / 2.0) FROM results a
        JOIN results b ON a.match_id = b.match_id AND a.seat != b.seat GROUP BY a.bot"""
    points = {
        bot: score / players / (players - 1) + byes[bot] * (1 if players == 2 else 0.5)
        for bot, score in desk.query(scores)
    }
    for row in ranking:
        met = [
            other for pair in pairs if row["bot"] in pair for other in pair if other != row["bot"]
        ]
        tiebreak = (
            sum(points[other] for other in met) / (players - 1) + byes[row["bot"]] * row["points"]
        )
        assert (row["points"], row["tiebreak"]) == pytest.approx(
            (points[row["bot"]], tiebreak), abs=1e-5
        )
    keys = [(-row["points"], -row["tiebreak"]) for row in ranking]
    assert keys == sorted(keys) and [row["rank"] for row in ranking] == [
        keys.index(key) + 1 for key in keys
    ]
    assert desk.json("stats", "tournament.db")["ranking"] == ranking


def test_a_knockout_is_seeded_has_byes_and_draws_its_bracket(desk):
    names = ["flood", "straight1", "straight2", "greedy", "random", "straight3"]
    desk.config(
        builtins(*names), SHORT | {"apples": 0, "max_ticks": 300}, format="knockout", rounds=20
    )
    printed = desk.run("run").stdout
    assert desk.count() == 5 * 20 * 2
    bracket = desk.json("stats", "tournament.db")["bracket"]
    assert [(row["first"], row["second"]) for row in bracket[:4]] == [
        ("flood", None),
        ("greedy", "random"),
        ("straight1", None),
        ("straight2", "straight3"),
    ]
    assert (bracket[3]["winner"], bracket[3]["decided_by"]) == ("straight2", "seed")
    assert "level, so straight2 went through, as the better seed" in printed
    assert "+- 1 flood" in printed and "bye" in printed
    assert [(row["rank"], row["reached"]) for row in desk.json("rank", "tournament.db")] == [
        (1, "champion"),
        (2, "final"),
        *[(3, "semi-final")] * 2,
        *[(5, "quarter-final")] * 2,
    ]


def test_in_a_double_elimination_the_second_best_comes_second_whatever_its_seed(desk, show):
    names = ["flood", "straight", "random", "greedy"]
    desk.config(builtins(*names), {"max_ticks": 300}, format="double-elimination", rounds=10)
    assert desk.run("run", "--dry-run").stdout == "140\n"
    printed = desk.run("run").stdout
    assert [(row["bot"], row["reached"]) for row in desk.json("rank", "tournament.db")] == [
        ("flood", "champion"),
        ("greedy", "grand final"),
        ("random", "losers' final"),
        ("straight", "losers' round 1"),
    ]
    # The unbeaten bot won the grand final, so the decider's 20 matches were not needed.
    assert desk.count() == 120 and desk.run("run", "--dry-run").stdout == "0\n"
    assert "all 120 matches are stored" in desk.run("run").stderr
    bracket = desk.json("stats", "tournament.db")["bracket"]
    assert (bracket[0]["first"], bracket[0]["second"]) == ("flood", "greedy")
    assert len(bracket) == 6 and all(row["stage"] in printed for row in bracket)
    assert len(show("report", "tournament.db").texts(".pairing")) == 6


@pytest.mark.parametrize("kind", ["swiss", "knockout"])
def test_a_contest_ends_the_same_after_stops_and_kills(desk, kind):
    slow = desk.python_bot(
        "slow", "time.sleep(0.15); [move('rd'[n % 2]) for n, _ in enumerate(boards())]"
    )
    scenarios = [{"name": "small"}, {"name": "wide", "width": 20}]
    desk.config(
        [slow, *field(10)], SHORT, {"move_ms": 9000}, scenarios=scenarios, format=kind, rounds=4
    )
    whole = desk.json("run", "--db", "whole.db", "-j", 3)
    assert "0 of 4 rounds have been played" in desk.run("run", "--matches", 3).stderr
    for _ in range(3):
        before = desk.count()
        run = desk.start("run")
        wait_until(lambda: desk.count() > before or run.poll() is not None)
        run.kill()
        run.communicate()
    assert desk.json("run") == whole and desk.contents() == desk.contents("whole.db")
    assert "nothing to play" in desk.run("run").stderr
    for way in (["run", "--shard", "0/2"], ["submit", "--shards", 2]):
        assert "paired by all results of the round before" in desk.refusal(*way)


def test_merge_says_what_a_contest_lacks(desk):
    desk.config(field(4), SHORT, format="swiss", rounds=3)
    desk.run("run", "--matches", 4)
    assert (
        "8 matches of the swiss still missing" in desk.run("merge", "a.db", "tournament.db").stderr
    )
    desk.run("run")
    assert "the swiss is complete" in desk.run("merge", "b.db", "tournament.db").stderr


def test_more_rounds_go_on_and_another_field_starts_anew(desk):
    bots = field(7)
    desk.config(bots, SHORT, format="swiss", rounds=3)
    three = desk.json("run")
    desk.config(bots[::-1], SHORT, format="swiss", rounds=5)
    five = desk.json("run")
    assert desk.count() == 30 and five == desk.json("run", "--db", "fresh.db")

    desk.config([bots[0] | {"disqualified": "copied"}, *bots[1:]], SHORT, format="swiss", rounds=5)
    assert "`snakeladder run` plays it again without" in desk.run("rank", "tournament.db").stderr
    without = desk.json("run")
    assert without[:-1] == desk.json("run", "--db", "without.db")[:-1]
    assert (without[-1]["disqualified"], without[-1]["points"]) == ("copied", None)

    desk.config(bots, SHORT, format="swiss", rounds=5)
    assert "was played without flood0" in desk.run("rank", "tournament.db").stderr
    stored = desk.count()
    for rounds, ranking in [(5, five), (3, three)]:
        desk.config(bots, SHORT, format="swiss", rounds=rounds)
        assert desk.json("run") == ranking and desk.count() == stored
    assert "points" not in desk.json("ladder", "--matches", 10)[0]
    assert desk.json("run") == three


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"format": "knockout", "players": 3}, "needs players = 2"),
        ({"format": "swiss", "players": 1}, "at least 2 players"),
        ({"format": "swiss", "rounds": 1001}, "at most 1,000 rounds"),
        (
            {"format": "swiss", "scenarios": [{"name": "a"}, {"name": "b", "players": 3}]},
            "one size",
        ),
    ],
)
def test_a_contest_that_cannot_be_played_is_refused(desk, keys, cause):
    desk.config(field(4), **keys)
    assert cause in desk.refusal("run")


def test_a_final_has_the_best_at_the_versions_that_played(either_desk):
    desk = either_desk
    me = desk.python_bot("me", "for _ in boards(): move()", params={"depth": 2}, move_ms=5000)
    quits = [desk.python_bot(f"quits{number}", "") for number in range(2)]
    desk.config(
        [*quits, me, *builtins("flood")], SHORT, {"reserve_ms": 9}, rounds=15, rank_by=["survival"]
    )
    heat = desk.json("run")
    desk.python_bot("me", "raise")
    said = desk.run("init", "final", "--from", "tournament.db", "--top", 2).stderr
    assert "noise" not in said
    config = (desk.folder / "final/tournament.toml").read_text()
    assert "reserve_ms = 9" in config and "width = 14" in config and "seed = 1\n" not in config
    (desk.folder / "final/tournament.toml").write_text(config.replace("rounds = 100", "rounds = 2"))
    final = desk.json("run", "final/tournament.toml")
    assert [line.split('"')[1] for line in config.splitlines() if line.startswith("from")] == [
        f"{row['bot']}@{row['version']}" for row in heat[:2]
    ]
    assert {row["version"] for row in final} == {row["version"] for row in heat[:2]}
    assert desk.count("death = 'exit'", db="final/tournament.db") == 0

    said = desk.run("init", "close", "--from", "tournament.db", "--top", 3).stderr
    assert (
        "within the noise" in said and "ladder tournament.toml --db tournament.db --top 3" in said
    )
    assert "has 4 ranked bots" in desk.refusal("init", "x", "--from", "tournament.db", "--top", 5)
    assert "--top 8" in desk.refusal("init", "x", "--from", "tournament.db")


def test_the_ladder_that_init_names_settles_the_cut(desk):
    desk.config(builtins("greedy1", "greedy2", "greedy3", "random"), SHORT, rounds=5)
    desk.run("run")
    final = ("--from", "tournament.db", "--top", 2)
    assert "within the noise" in desk.run("init", "early", *final).stderr
    desk.run("ladder", "--top", 2, "-j", 1)
    assert "within the noise" not in desk.run("init", "late", *final).stderr


def test_a_contest_that_started_again_is_counted_once(desk):
    bots = field(7)
    for left in (bots, bots[1:], bots[2:]):
        desk.config(left, SHORT, format="swiss", rounds=3)
        before = desk.count() if left is not bots else 0
        swiss = desk.json("run")
    played = desk.count() - before
    exported = desk.run("export", "tournament.db").stdout
    assert {row["bot"]: row["elo"] for row in desk.json("rank", "-", stdin=exported)} == {
        row["bot"]: pytest.approx(row["elo"]) for row in swiss
    }
    assert len(desk.json("export", "tournament.db", "--all")) == 2 * desk.count()

    ladder = desk.json("ladder", "--matches", 10)
    assert sum(row["matches"] for row in ladder) == 2 * (played + 10)
    assert desk.json("stats", "tournament.db")["ranking"] == ladder
    assert len(desk.json("export", "tournament.db")) == 2 * (played + 10)

    desk.config(bots[2:], SHORT, format="swiss", rounds=4)
    assert "played 4 matches" in desk.run("run").stderr
    assert desk.json("run") == desk.json("run", "--db", "fresh.db")
    assert "In a ladder" not in desk.run("stats", "tournament.db").stdout


@pytest.mark.parametrize("bots, players", [(5, 2), (7, 4)])
def test_a_bot_with_only_a_bye_has_its_place(desk, bots, players):
    desk.config(field(bots), SHORT, format="swiss", players=players, rounds=1)
    ranking = desk.json("run")
    keys = [(-row["points"], -row["tiebreak"]) for row in ranking]
    assert [row["rank"] for row in ranking] == [sorted(keys).index(key) + 1 for key in keys]
    idle = [row for row in ranking if row["matches"] == 0]
    assert len(idle) == bots % players and all(row["error"] > 700 for row in idle)
    assert desk.json("stats", "tournament.db", idle[0]["bot"])["ranking"] == idle[:1]
    assert "nan" not in desk.run("stats", "tournament.db").stdout
    desk.run("report", "tournament.db", "-o", "page.html")
    desk.run("init", "final", "--from", "tournament.db", "--top", bots)


def test_a_cut_after_few_matches_is_never_called_settled(desk):
    for seed in range(1, 13):
        desk.config(builtins("random1", "random2", "random3"), SHORT, seed=seed, rounds=1)
        desk.run("run", "--db", f"{seed}.db")
        said = desk.run("init", f"final{seed}", "--from", f"{seed}.db", "--top", 2).stderr
        assert "within the noise" in said


@pytest.mark.parametrize("bots, players", [(5, 2), (8, 3)])
def test_a_swiss_lists_its_rounds_tables_and_byes(desk, bots, players):
    desk.config(field(bots), SHORT, format="swiss", players=players, rounds=3)
    # A bye is not known until its round has ended.
    desk.run("run", "--matches", players)
    assert [row["bye"] for row in desk.json("stats", "--table", "rounds")] == [False] * players

    ranking = desk.json("run")
    rows = desk.json("stats")["rounds"]
    seated = collections.defaultdict(set)
    totals = collections.Counter()
    for row in rows:
        seated[row["round"], row["table"]].add(row["bot"])
        totals[row["bot"]] += row["points"]
        assert row["total"] == pytest.approx(totals[row["bot"]], abs=1e-5)
    for number, played in enumerate(tables(desk), 1):
        assert [seated[number, table + 1] for table in range(len(played))] == played
        assert len(seated[number, None]) == bots % players
    for row in rows:
        others = seated[row["round"], row["table"]] - {row["bot"]}
        assert row["bye"] == (row["table"] is None) == (row["opponents"] is None)
        assert row["bye"] or set(row["opponents"].split(", ")) == others
    assert totals == pytest.approx({row["bot"]: row["points"] for row in ranking}, abs=1e-5)
    own = desk.json("stats", "flood0", "--table", "rounds")
    assert own == [row for row in rows if row["bot"] == "flood0"]
    assert desk.run("rank").stdout.count(" bye ") == 3 * (bots % players)
