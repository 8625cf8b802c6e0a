"""The tables payoffs, invasion and equilibrium, from results whose answers are known."""

import itertools
import json

import pytest
from harness import builtins

HEADER = "match_id,group_id,scenario,seat,bot,place\n"


def write_results(desk, *scenarios, matches_in_group=1):
    """A scenario is a list of matches. A match has a letter for each seat, from first to last."""
    lines = []
    numbers = itertools.count()
    for scenario, matches in enumerate(scenarios):
        for match, number in zip(matches, numbers):
            start = f"{number},{number // matches_in_group},s{scenario}"
            lines += [f"{start},{seat},{bot},{seat + 1}\n" for seat, bot in enumerate(match)]
    desk.write("games.csv", HEADER + "".join(lines))


def stats_of(desk, *words):
    """Gives the tables, and the notes on them."""
    result = desk.run("stats", *words, "--format", "json")
    return json.loads(result.stdout), result.stderr


def shares_in(tables):
    return {row["bot"]: pytest.approx(row["share"], abs=1e-4) for row in tables["equilibrium"]}


def invaders_in(tables):
    return {row["invader"] + row["resident"] for row in tables["invasion"] if row["invades"]}


def lone(bot, others, wins, losses):
    return [bot + others] * wins + [others + bot] * losses


# A lone hawk leads by 0.4 and a lone dove by 0.2, so the hawks' share is 0.4 / (0.4 + 0.2).
HAWKS_AND_DOVES = lone("h", "dd", 180, 20) + lone("d", "hh", 140, 60)


def test_hawks_and_doves_invade_each_other_and_settle_at_the_known_mixture(desk):
    write_results(desk, HAWKS_AND_DOVES)
    tables, notes = stats_of(desk, "games.csv")
    assert {(row["bot"], row["opponents"]): row["score"] for row in tables["payoffs"]} == {
        ("h", "2 d"): 0.9,
        ("h", "1 d + 1 h"): 0.4,
        ("d", "2 h"): 0.7,
        ("d", "1 d + 1 h"): 0.3,
    }
    assert invaders_in(tables) == {"hd", "dh"} and "No resident is shown to hold" in notes
    assert shares_in(tables) == {"h": 2 / 3, "d": 1 / 3}
    for row in tables["equilibrium"]:
        assert row["share"] - 0.15 < row["share_low"] < row["share"] < row["share_high"]
        assert -0.1 < row["gain_low"] < row["gain"] == 0 < row["gain_high"] < 0.1
    assert "several" not in notes and "sample" not in notes


def test_hawks_at_a_table_of_five(desk):
    # Hawks come first while they are one or two, and otherwise last. A hawk's lead is then, by the
    # number of hawks, 4, 3, -2 and -1 eighths. That is symmetric about a share of one half.
    write_results(desk, ["hdddd", "hhddd", "ddhhh", "dhhhh"] * 20)
    assert shares_in(stats_of(desk, "games.csv")[0]) == {"h": 0.5, "d": 0.5}
    # If only a lone hawk comes first, its lead is 0 where the cube of the doves' share is one half.
    write_results(desk, ["hdddd", "dddhh", "ddhhh", "dhhhh"] * 20)
    doves = next(row for row in stats_of(desk, "games.csv")[0]["equilibrium"] if row["bot"] == "d")
    assert 2 * doves["share"] ** 3 == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("players", [2, 3])
def test_rock_paper_and_scissors_get_a_third_each(desk, players):
    matches = [
        winner * copies + loser * (players - copies)
        for winner, loser in ("pr", "sp", "rs")
        for copies in range(1, players)
    ]
    write_results(desk, (matches + ["rps", "psr", "srp"] * (players - 2)) * 20)
    tables, _ = stats_of(desk, "games.csv")
    assert shares_in(tables) == dict.fromkeys("rps", 1 / 3)
    assert invaders_in(tables) == {"pr", "sp", "rs"} and len(tables["invasion"]) == 6
    assert all(row["gain"] == 0 < row["gain_high"] for row in tables["equilibrium"])


def test_two_bots_that_each_hold_alone_make_several_equilibria(desk):
    write_results(desk, lone("a", "bb", 30, 70) + lone("b", "aa", 10, 90))
    tables, notes = stats_of(desk, "games.csv")
    assert shares_in(tables) == {"a": 1, "b": 0} and not invaders_in(tables)
    assert "There are several equilibria" in notes and "1 more: 1.00 b." in notes
    assert "among copies of: a, b." in notes and "no bot gains over 0.000" in notes


def test_matches_that_share_a_group_are_less_sure(desk):
    def seen(matches_in_group):
        write_results(desk, HAWKS_AND_DOVES, matches_in_group=matches_in_group)
        tables, _ = stats_of(desk, "games.csv")
        return invaders_in(tables), tables["equilibrium"][0]["gain_high"]

    (apart, narrow), (together, wide) = seen(1), seen(10)
    assert (apart, together) == ({"hd", "dh"}, {"hd"}) and wide > 2.5 * narrow


def test_scenarios_keep_their_own_rows_and_count_equally_in_the_equilibrium(desk):
    # With hawks at the share x, a hawk leads by (1 - x) (0.4 - 0.6 x) at the table of three, and by
    # (1 - x) (-0.1) in a duel.
    write_results(desk, HAWKS_AND_DOVES, lone("h", "d", 4, 6))
    tables, notes = stats_of(desk, "games.csv")
    hawk = [row for row in tables["invasion"] if row["invader"] == "h"]
    assert [(row["scenario"], row["players"], row["score"]) for row in hawk] == [
        ("s0", 3, 0.9),
        ("s1", 2, 0.4),
    ]
    assert shares_in(tables) == {"h": 0.5, "d": 0.5} and "drawn by lot" in notes
    assert shares_in(stats_of(desk, "games.csv", "--scenario", "s0")[0])["h"] == 2 / 3


def test_a_bot_that_never_met_its_copy_leaves_no_equilibrium(desk):
    write_results(desk, HAWKS_AND_DOVES + ["xhh", "ddx", "hxd"])
    tables, notes = stats_of(desk, "games.csv")
    assert tables["equilibrium"] == [] and len(tables["invasion"]) == 4
    assert (
        'among copies of x. format = "mixtures"' in notes and "raise rounds or max_tables" in notes
    )
    assert shares_in(stats_of(desk, "games.csv", "--exclude", "x")[0])["h"] == 2 / 3


def test_an_empty_table_of_invasions_says_what_would_fill_it(desk):
    write_results(desk, ["abc", "bca", "cab"])
    rows, notes = stats_of(desk, "games.csv", "--table", "invasion")
    assert rows == [] and 'format = "mixtures"' in notes


def test_a_sample_says_that_it_is_one_and_is_less_sure(desk):
    table = ["hdddd", "hhddd", "ddhhh", "dhhhh"]
    write_results(desk, table * 100)
    whole = stats_of(desk, "games.csv")[0]["equilibrium"]
    write_results(desk, table[::3] * 100)
    tables, notes = stats_of(desk, "games.csv")
    assert "estimate from a sample, with 2 of the 4 lineups" in notes
    for row, exact in zip(tables["equilibrium"], whole):
        assert row["share_low"] < 0.5 < row["share_high"]
        assert row["gain_high"] > 2 * exact["gain_high"]


def test_copies_in_a_csv_need_seats_of_their_own(desk):
    for seats in (["", "", ""], [0, 0, 1], [0, 1, 1], [0, "", 1], [-1, -2, 1]):
        rows = "".join(f"1,{seat},{bot},{at}\n" for at, (seat, bot) in enumerate(zip(seats, "aab")))
        desk.write("games.csv", "match_id,seat,bot,place\n" + rows)
        assert "games.csv:3: a is twice in" in desk.refusal("stats", "games.csv")
    desk.write("games.csv", "match_id,seat,bot,place\n1,1.0,a,1\n1,2.0,a,2\n1,3.0,b,3\n")
    assert [row["score"] for row in desk.json("stats", "games.csv")["payoffs"]] == [0.75, 0]


def test_large_fields_get_few_rows_or_a_note_with_their_size(desk):
    bots = [f"b{number}" for number in range(65)]
    write_results(desk, itertools.combinations(bots, 2))
    tables, notes = stats_of(desk, "games.csv")
    assert tables["payoffs"] == tables["invasion"] == [] and "over 1,000 rows" in notes
    assert len(desk.json("stats", "games.csv", "--table", "payoffs")) == 65 * 64
    assert "Payoffs" not in desk.run("stats", "games.csv").stdout
    write_results(desk, [(one, other, other) for one, other in zip(bots, bots[1:] + bots[:1])])
    tables, notes = stats_of(desk, "games.csv")
    assert len(tables["payoffs"]) == 130 and tables["equilibrium"] == []
    assert "There are 65 bots at tables of 3" in notes
    assert "These are 60 of 130 rows" in desk.run("stats", "games.csv").stdout
    own, _ = stats_of(desk, "games.csv", "b7")
    assert {row["bot"] for row in own["payoffs"]} == {"b7"} and len(own["invasion"]) == 2


def test_the_payoffs_of_real_mixtures_equal_the_databases_and_its_exports(desk):
    board = {"width": 12, "height": 12, "max_ticks": 60}
    desk.config(builtins("greedy", "flood"), board, format="mixtures", players=4, rounds=20)
    desk.run("run")
    tables, _ = stats_of(desk, "tournament.db")
    assert len(tables["payoffs"]) == 8
    for row in tables["payoffs"]:
        opponents = dict(reversed(part.split()) for part in row["opponents"].split(" + "))
        [(score, matches)] = desk.query(
            """SELECT avg((a.place < b.place) + (a.place = b.place) / 2.0), count(DISTINCT match_id)
               FROM results a JOIN results b USING (match_id) WHERE a.bot = ? AND a.seat != b.seat
               AND match_id IN (SELECT match_id FROM results GROUP BY 1 HAVING sum(bot = ?) = ?)""",
            row["bot"],
            row["bot"],
            1 + int(opponents.get(row["bot"], 0)),
        )
        assert (row["score"], row["matches"]) == (pytest.approx(score, abs=2e-6), matches)
    assert shares_in(tables) == {"flood": 1, "greedy": 0}
    desk.run("export", "-o", "all.csv")
    exported, _ = stats_of(desk, "all.csv")
    assert all(exported[name] == tables[name] for name in ("payoffs", "invasion", "equilibrium"))


def test_dozens_of_equal_bots_get_bounds_on_their_gains_but_not_on_their_shares(desk):
    bots = [{"name": f"bot{number}", "builtin": "random"} for number in range(40)]
    desk.config(bots, {"max_ticks": 1, "apples": 0}, format="mixtures", players=3, rounds=1)
    desk.run("run")
    rows, notes = stats_of(desk, "--table", "equilibrium")
    assert "the shares say little" in notes and len(rows) == 40
    assert all(row["share_low"] is None and row["gain_high"] > 0 for row in rows)
