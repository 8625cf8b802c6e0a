import csv
import io
import json
import math

import pytest
from harness import builtins

HEADER = "match_id,bot,place"


def duels(*results):
    rows = [f"{at},{one},1\n{at},{other},{place}" for at, (one, other, place) in enumerate(results)]
    return "\n".join([HEADER, *rows]) + "\n"


CLEAN = duels(*[("é", "b", 2)] * 60, *[("é", "b", 1)] * 20, *[("b", "é", 2)] * 20)


def rank(desk, text, *flags):
    return desk.json("rank", desk.write("results.csv", text), *flags)


def test_the_known_gap_and_an_anchor(desk):
    first, second = rank(desk, CLEAN, "--prior", 0, "--anchor", "b=1500")
    assert (first["elo"], second["elo"], second["error"]) == (
        pytest.approx(1647.19, abs=0.005),
        1500,
        0,
    )
    assert [first[key] for key in ("rank", "bot", "matches", "wins", "draws")] == [
        1,
        "é",
        100,
        60,
        20,
    ]
    # By the delta method: the score's deviation is 0.4, so 173.7 * 0.04 / 0.21 * t(0.975, 99) * sqrt(100 / 99).
    assert first["error"] == pytest.approx(65.99, abs=0.01)


def reordered(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "\n".join(
        f'"{place}", {bot} ,x,{match}'
        for match, bot, place in [rows[0], *sorted(rows[1:], key=lambda row: row[1])]
    )


SAVED = {
    "semicolons": CLEAN.replace(",", ";").encode(),
    "excel's unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "a title and empty rows": (
        "Results, 2026\n,,\n\n" + CLEAN.replace(HEADER, "Match ID,BOT,Place") + ",,\n\n"
    ).encode(),
    "other orders": reordered(CLEAN).encode(),
    "decimal commas": CLEAN.replace(",", ";").replace(";1\n", ";1,0\n").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_csv_as_people_save_it(desk, form):
    assert rank(desk, SAVED[form]) == rank(desk, CLEAN)


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("match_id,bot\n1,a\n", 1, "lacks place"),
        (f"{HEADER},Bot\n", 1, "twice"),
        (f"{HEADER}\n1,a,1\n1,b,first\n", 3, "first"),
        (f"{HEADER}\n1,a,1\n1,,2\n", 3, "bot is missing"),
        (f"{HEADER}\n1,a,1\n2,b,1\n1,a,2\n", 4, "twice"),
        (f"{HEADER}\n1,Smith, J,1\n", 2, "quotes"),
        (f'{HEADER}\n1,"a,1\n1,b,2\n', 2, "never closed"),
        (f"{HEADER},group_id\n1,a,1,1\n1,b,2,2\n", 3, "group_id"),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_gets_its_line_and_cause(desk, text, line, cause):
    message = desk.refusal("rank", desk.write("r.csv", text))
    assert f"r.csv:{line}:" in message and cause in message


@pytest.mark.parametrize(
    "text, note",
    [
        (duels(*[("a", "b", 2)] * 50), None),
        (duels(*[("a", "b", 1)] * 50), None),
        (duels(("a", "b", 2)), "one group"),
        (f"{HEADER}\n1,a,1\n2,a,1\n", None),
        (duels(("a", "b", 2), ("c", "d", 2)), "never met"),
        (HEADER, "no matches"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("prior", ["1000", "auto"])
def test_degenerate_results_give_finite_figures(desk, text, note, prior):
    assert all(
        math.isfinite(row["elo"] + row["error"]) for row in rank(desk, text, "--prior", prior)
    )
    said = desk.run("rank", "results.csv", "--format", "csv").stderr
    assert note in said if note else "note:" not in said


def test_a_run_of_draws_leaves_room_for_three_decisive_games(desk):
    first, _ = rank(desk, duels(*[("a", "b", 1)] * 300))
    three_wins = rank(desk, duels(*[("a", "b", 1)] * 297, *[("a", "b", 2)] * 3))[0]
    assert first["lead_error"] == pytest.approx(three_wins["lead"], rel=0.15)


def test_without_a_prior_a_perfect_score_is_explained(desk):
    assert "b never won or drew against a" in desk.refusal(
        "rank", desk.write("r.csv", duels(("a", "b", 2))), "--prior", 0
    )


def test_export_reads_back_and_names_stay_text(desk):
    names = ["=1+1", "'-x", 'a,"b";c', " <é> "]
    desk.config(
        [{"name": name, "builtin": "random"} for name in names],
        {"max_ticks": 200},
        players=3,
        rounds=8,
    )
    ranking = desk.json("run")
    exported = desk.run("export", "tournament.db").stdout
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert {row["bot"] for row in rows} == {"'=1+1", "''-x", *names[2:]}
    assert [
        tuple(
            json.dumps(value) if key == "params" else value
            for key, value in row.items()
            if key not in ("tournament", "match_hash")
        )
        for row in desk.json("export", "tournament.db")
    ] == desk.query("SELECT * FROM results")
    assert rank(desk, exported) == [pytest.approx(row, abs=1e-4) for row in ranking]
    joined = rank(desk, exported + exported.replace(rows[0]["tournament"], "other.db"))
    assert [row["matches"] for row in joined] == [2 * row["matches"] for row in ranking]


def test_exclude_takes_a_bot_out_of_the_fit(desk):
    desk.config(builtins("random", "greedy", "flood", "chaser"), {"max_ticks": 100}, rounds=4)
    desk.run("run")
    desk.config(builtins("random", "greedy"), {"max_ticks": 100}, rounds=4)
    alone = desk.json("run", "--db", "alone.db")
    assert desk.json("rank", "tournament.db", "--exclude", "flood", "--exclude", "chaser") == alone
    assert '"flood"' in desk.refusal("rank", "tournament.db", "--exclude", "flod")


@pytest.mark.parametrize("other", ["Zoë", "zoë.", "ｚｏë"])
def test_two_spellings_of_a_name_get_a_warning(desk, other):
    desk.write("r.csv", duels(("zoë", "蛇", 2), (other, "鼬", 2)))
    [warning] = [
        line for line in desk.run("rank", "r.csv").stderr.splitlines() if "spelled" in line
    ]
    assert "r.csv:4:" in warning


def test_ranges_leads_and_ties(desk):
    beats = [*[("a", "b", 2)] * 80, *[("b", "a", 2)] * 20]
    twin = [
        ("c" if one == "b" else one, "c" if other == "b" else other, 2) for one, other, _ in beats
    ]
    text = duels(*beats, *twin, *[("b", "d", 2), ("c", "d", 2)] * 60)
    rows = rank(desk, text)
    assert [(row["bot"], row["rank"], row["rank_low"], row["rank_high"]) for row in rows] == [
        ("a", 1, 1, 1),
        ("b", 2, 2, 3),
        ("c", 2, 2, 3),
        ("d", 4, 4, 4),
    ]
    assert [row["lead"] for row in rows] == [
        *(pytest.approx(one["elo"] - other["elo"], abs=1e-5) for one, other in zip(rows, rows[1:])),
        None,
    ]
    anchored = rank(desk, text, "--anchor", "a=0")
    assert rows[0]["lead_error"] == pytest.approx(anchored[1]["error"])
    lines = desk.run("rank", "results.csv", "--format", "csv").stdout.splitlines()
    assert lines[0].endswith(
        ",ferret_visits,rank_low,rank_high,lead,lead_error,provisional,disqualified"
        ",bound,lead_bound,forfeits,status,reference"
    )


def test_a_newcomer_comes_last_and_moves_nobody(desk):
    regulars = [("strong", "middling", 2)] * 300 + [("middling", "strong", 2)] * 100
    before = rank(desk, duels(*regulars))
    after = rank(desk, duels(*regulars, ("newcomer with a rather long name", "middling", 2)))
    assert [(row["rank"], row["provisional"]) for row in after] == [
        (1, False),
        (2, False),
        (3, True),
    ]
    assert after[2]["elo"] > after[0]["elo"] and after[2]["rank_low"] == 1
    for key in ("elo", "error"):
        assert after[0][key] == pytest.approx(before[0][key], abs=0.2)
    table = desk.run("rank", "results.csv").stdout
    assert "name (provisional)" in table and max(map(len, table.splitlines())) <= 100
    # Where all have played little, nobody is singled out.
    assert not any(
        row["provisional"] for row in rank(desk, duels(*regulars[:4], ("x", "strong", 2)))
    )


GAMES = [("é", "b", 2, 1), ("b", "c", 0, 0), ("c", "é", 1, 3), ("b", "é", 10, 9)]


def outcome(game, first, level, second):
    return first if game[2] > game[3] else level if game[2] == game[3] else second


GAME_FILES = {
    "date,home_team,away_team,home_score,away_score": lambda game: "2020-01-01,%s,%s,%d,%d" % game,
    "Div,HomeTeam,AwayTeam,FTHG,FTAG,HTHG,HTAG": lambda game: "E0,%s,%s,%d,%d,0,0" % game,
    "Home,Away,Result": lambda game: "%s,%s," % game[:2] + outcome(game, "H", "D", "A"),
    "Score 2;Player 2;Player 1;Score 1": lambda game: "{3},0;{1};{0};{2},0".format(*game),
    "White,Black,Result,WhiteElo": lambda game: "%s,%s," % game[:2]
    + outcome(game, "1-0", "1/2-1/2", "0-1")
    + ",1500",
    "white\tblack\tresult": lambda game: "%s\t%s\t" % game[:2] + outcome(game, "1–0", "½–½", "0–1"),
    "team_a,team_b,score": lambda game: "%s,%s,%d : %d" % game,
    "bot1,bot2,winner": lambda game: "%s,%s," % game[:2] + outcome(game, game[0], "draw", game[1]),
    "player1,player2,winner,score": lambda game: "%s,%s," % game[:2]
    + outcome(game, f"{game[0]},3-1", ",2-2", f"{game[1]},3-1"),
    "winner,loser,winner_score,loser_score": lambda game: outcome(
        game, "{0},{1},{2},{3}", "{0},{1},{2},{3}", "{1},{0},{3},{2}"
    ).format(*game),
    "winner,loser,result": lambda game: outcome(
        game, "{0},{1},win", "{0},{1},draw", "{1},{0},win"
    ).format(*game),
    "player,opponent,result": lambda game: "%s,%s," % game[:2] + outcome(game, "Win", "Tie", "L"),
}


@pytest.mark.parametrize("header", GAME_FILES)
def test_a_game_to_a_row(desk, header):
    text = "\n".join([header, *map(GAME_FILES[header], GAMES)])
    by_bot = duels(*[(*game[:2], outcome(game, 2, 1, 0)) for game in GAMES])
    assert rank(desk, text) == rank(desk, by_bot)


def test_winners_and_losers_and_games_still_to_come(desk):
    expected = rank(desk, duels(("a", "b", 2), ("b", "c", 2)))
    assert rank(desk, "winner,loser,score\na,b,6-4 6-2\nb,c,3-0\n") == expected
    assert rank(desk, "a,b,score_a,score_b,winner\nx,BYE,1,0,x\na,b,1,1,a\nc,b,0,2,\n") == expected
    assert rank(desk, "white,black,result\na,b,1-0\nd,a,*\nc,b,0-1\na,c,\n") == expected
    assert "2 games without a result, the first on line 3" in desk.run("rank", "results.csv").stderr


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("x,y,z\nu,v,1-0\n", 1, "white, black and result"),
        ("home,away,home_score,home_goals,away_score\n", 1, "home_score and home_goals"),
        ("white,black,team1,team2,result\n", 1, "white and team1"),
        ("white,black,result\na,b,1-0\na,b,02-Jan\n", 3, "made a date"),
        ("white,black,result\na,b,2021-02-01\n", 2, "made a date"),
        ("player1,player2,winner\na,b,c\n", 2, "it needs a, b or draw"),
        ("a,b,score_a,score_b\nx,y,1,\n", 2, "score_b"),
        ("home,away,result\nA,B,A\n", 2, "a name or the other side"),
        ("player1,player2,player3,score1,score2,score3\na,b,c,1,2,3\n", 1, "a third side"),
    ],
    ids=range(9),
)
def test_an_unclear_file_of_games_says_what_it_needs(desk, text, line, cause):
    message = desk.refusal("rank", desk.write("r.csv", text))
    assert f"r.csv:{line}:" in message and cause in message


def test_those_who_did_not_finish_are_last(desk):
    def race(*places):
        return rank(desk, HEADER + "".join(f"\nx,{at},{place}" for at, place in enumerate(places)))

    assert race("1st", "=2", "T2", "DNF", "dq", "N.C.", 40) == race(1, 2, 2, 5, 5, 5, 4)


def test_since_gives_the_ranking_as_it_was(desk):
    board = {"max_ticks": 100}
    desk.config([*builtins("random", "greedy"), {"name": "me", "builtin": "straight"}], board)
    then = {row["bot"]: (row["rank"], row["elo"]) for row in desk.json("run")}
    desk.query("UPDATE matches SET ended_ms = ended_ms - 25 * 3600000")
    desk.config(
        [*builtins("random", "greedy", "chaser"), {"name": "me", "builtin": "flood"}], board
    )
    now = desk.json("run")
    rows = desk.json("rank", "tournament.db", "--since", "24h")
    before = {row["bot"]: (row.pop("rank_before"), row.pop("elo_before")) for row in rows}
    assert before.pop("chaser") == (None, None)
    assert [before[bot][0] for bot in then] == [rank for rank, _ in then.values()]
    gaps = [ratings["random"][1] - ratings["me"][1] for ratings in (then, before)]
    assert gaps[0] == pytest.approx(gaps[1], abs=1e-4)
    assert [{key: row[key] for key in now[0]} for row in rows] == now
    early = desk.run("rank", "tournament.db", "--since", "2d", "--format", "csv")
    assert "no match had been played" in early.stderr
    assert [row["elo_before"] for row in csv.DictReader(io.StringIO(early.stdout))] == [""] * 4
    assert "needs a database" in desk.refusal("rank", desk.write("r.csv", CLEAN), "--since", "1h")


@pytest.mark.parametrize(
    "text, wins",
    [
        ("white,black,result,winner\nann,bob,1-0,draw\nann,bob,,draw\nann,bob,1-0,\n", (1, 2)),
        ("white,black,result,winner\nann,bob,0-1,Ann\n", (1, 0)),
        ("winner,loser,result\nann,bob,cancelled\nann,bob,*\nann,bob,\nann,bob,NA\n", (2, 0)),
        ("white,black,result\ncy,,bye\ncy,-,1-0\nann,bob,1-0\n", (1, 0)),
        ("white,black,result\nann,bob,1-0\nplayer1,player2,result\nbob,ann,0-1\n", (2, 0)),
    ],
    ids=["a drawn winner", "another case", "unplayed", "byes", "another header"],
)
def test_ann_wins_and_draws_as_the_rows_say(desk, text, wins):
    ann, bob = rank(desk, text)
    assert (ann["bot"], (ann["wins"], ann["draws"]), bob["wins"]) == ("ann", wins, 0)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("white,black,result,winner\nann,bob,1-0,Bobby\n", "it needs ann, bob or draw"),
        ("home,away,winner\nØa,cy,øa\n", "it needs Øa, cy or draw"),
        ("match_id,group_id,bot,place\n1,7,ann,1\n1,,bob,2\n", "more than one group_id"),
    ],
)
def test_a_row_that_contradicts_itself_is_not_guessed_at(desk, text, cause):
    assert cause in desk.refusal("rank", desk.write("results.csv", text))


@pytest.mark.parametrize("values, note", [(2, "counts equally"), (300, "is ignored")])
def test_a_column_of_scenarios_is_told_of(desk, values, note):
    rows = "".join(f"{n},a,1,s{n % values}\n{n},b,{n % 3},s{n % values}\n" for n in range(600))
    file = desk.write("with.csv", f"{HEADER},scenario\n{rows}")
    assert note in desk.run("rank", file).stderr
    assert (desk.json("rank", file) == rank(desk, f"{HEADER},other\n{rows}")) == (values == 300)
