"""Results from files, as docs/csv.md describes them."""

import codecs
import random
import re
import shlex

import pytest
from harness import ROOT


def records(desk, *flags):
    """Each bot's wins, draws and losses in r.csv, for games of two."""
    return {
        row["bot"]: (row["wins"], row["draws"], row["matches"] - row["wins"] - row["draws"])
        for row in desk.json("rank", "r.csv", *flags)
    }


def write(desk, text):
    """A space in the text stands for a line's end, and a tilde for a space."""
    desk.write("r.csv", text.replace(" ", "\n").replace("~", " ") + "\n")


def shown_options(message):
    return [shlex.split(option) for option in re.findall(r"--(?:columns|encoding) .*", message)]


def ann(wins, draws, losses):
    return {"ann": (wins, draws, losses), "bob": (losses, draws, wins)}


# In each of these, ann has two wins, a draw and a loss against bob.
READ = {
    "points": "a,b,result ann,bob,1 bob,ann,0.0 ann,bob,0.5 ann,bob,0",
    "words": "bot1,bot2,result ann,bob,win ann,bob,Won ann,bob,draw ann,bob,loss",
    "a word and a score": "team,opp,venue,result ann,bob,Away,W~3-1 ann,bob,Home,W~1-0 "
    "ann,bob,Away,T~2-2 ann,bob,Away,L~0-1",
    "totals": "a,b,a_wins,b_wins,draws ann,bob,2,1,1",
    "totals of versions": "version1,version2,v1_wins,v2_wins,draws bob,ann,1,2,1",
    "totals of one side": "player,opponent,games,wins,losses,draws,score ann,bob,4,2,1,1,62.5",
    "totals for each seat": "white,black,white_wins,black_wins,draws ann,bob,1,0,1 bob,ann,1,1,",
    "empty totals that a sum confirms": "a,b,wins_a,wins_b,draws,games ann,bob,2,,1,3 ann,bob,-,1,,1",
    "a pair that has not met": "a,b,wins_a,wins_b,draws ann,bob,2,1,1 ann,cy,,,",
    "a count": "white,black,result,count ann,bob,1-0,2 ann,bob,1/2-1/2,1 ann,bob,0-1,1 bob,ann,1-0,0",
    "an arena": "model_a,model_b,winner ann,bob,model_a ann,bob,model_b ann,bob,tie~(bothbad) "
    "bob,ann,model_b",
    "an arena's flags": "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie "
    "1,ann,bob,1,0,0 2,bob,ann,0,1,0 3,ann,bob,0,0,1 4,ann,bob,0,1,0",
    "a side's letter": "A_name,B_name,winner_agent,winner_symbol ann,bob,A,X ann,bob,B,X "
    "ann,bob,A,O ann,bob,draw,",
    "a side's number": "botA,botB,scoreA,scoreB,winner ann,bob,9,4,1 ann,bob,3,8,2 bob,ann,2,7,2 "
    "ann,bob,5,5,0",
    "a colour that won": "player,opponent,color,winner ann,bob,white,white ann,bob,black,black "
    "ann,bob,black,white ann,bob,white,draw",
    "a colour that changes nothing": "player,opponent,colour,result ann,bob,white,win "
    "ann,bob,black,win ann,bob,black,loss ann,bob,white,draw",
    "lichess": "id,rated,winner,white_id,white_rating,black_id x,TRUE,white,ann,1500,bob "
    "y,TRUE,black,bob,1400,ann z,FALSE,draw,ann,1500,bob w,TRUE,black,ann,1500,bob",
    "go": "black,white,result ann,bob,B+R bob,ann,W+2.5 ann,bob,Draw ann,bob,W+T",
    "DNF": "player1,player2,player1_score,player2_score ann,bob,-3,DNF bob,ann,DQ,0 "
    "ann,bob,DNF,DNF ann,bob,DNF,1",
    "self-play": "a,b,winner ann,ann,ann ann,bob,ann ann,bob,ann ann,bob,tie bob,bob,bob ann,bob,bob",
    "self-play by bot": "match_id,bot,place 0,ann,1 0,ann,2 1,ann,1 1,bob,2 2,ann,1 2,bob,2 "
    "3,ann,1 3,bob,1 4,ann,2 4,bob,1",
    "a flag for draws": "winner,loser,draw ann,bob,no ann,bob, ann,bob,TRUE bob,ann,0",
    "a status": "home,away,home_goals,away_goals,status ann,bob,1,0,FT ann,bob,0,0,Postponed "
    "bob,ann,0,2,FT ann,bob,0,0,FT ann,bob,0,1,FT",
    "a tie-break": "a,b,score_a,score_b,result ann,bob,1,1,ann ann,bob,2,0,ann ann,bob,1,1,draw "
    "ann,bob,0,1,bob",
    "both sides, with ids": "game_id,player,opponent,result 1,ann,bob,W 2,ann,bob,W 3,ann,bob,D "
    "4,ann,bob,L 4,bob,ann,W 2,bob,ann,L 1,bob,ann,L",
    "seats swapped": "white,black,result ann,bob,1-0 bob,ann,0-1 ann,bob,0-1 bob,ann,1/2-1/2",
    "seats swapped, with ids": "game_id,player,opponent,result 1,ann,bob,W 2,bob,ann,L 3,ann,bob,D 4,ann,bob,L",
    "games of a match": "match_id,game,a,b,winner 1,1,ann,bob,ann 1,2,bob,ann,ann 1,3,ann,bob,bob "
    "2,1,ann,bob,draw",
    "the name of the game": "game,a,b,winner go,ann,bob,ann go,bob,ann,ann go,ann,bob,bob "
    "go,ann,bob,draw",
    "harmless columns": "date,event,site,note,weight,a,b,result 2030-01-01,Cup,Rome,,Heavy,ann,bob,1-0 "
    "2030-01-02,Cup,Rome,late,Heavy,bob,ann,0-1 2030-01-03,Open,Rome,,Heavy,ann,bob,0-1 "
    "2030-01-03,Open,Rome,,Heavy,ann,bob,½-½",
    "whose row it is": "white,black,player,result ann,bob,ann,win bob,ann,bob,loss ann,bob,bob,draw "
    "bob,ann,bob,win",
    "a score for each bot": "game_id,player,points 1,ann,30 1,bob,DNF 2,ann,12 2,bob,14 3,ann,9 3,bob,8 "
    "4,ann,-1 4,bob,-1",
    "a long name for draws": "a,b,wins_a,wins_b,drawn_games ann,bob,2,1,1",
    "joined": "a,b,winner ann,bob,ann ann,bob,bob Winner;B;A ann;ann;bob "
    "match_id,bot,place,winner 1,ann,1 1,bob,1",
}


@pytest.mark.parametrize("form", READ)
def test_ordinary_files_are_read_rightly(desk, form):
    write(desk, READ[form])
    assert records(desk) == ann(2, 1, 1)


BOTH_SIDES = "ann,bob,1 bob,ann,0 ann,bob,0 bob,ann,1 ann,bob,1 bob,ann,0"

# Each has the file, the line and a word of its refusal, and what each option that it shows reads.
REFUSED = {
    "a colour": (
        "player,opponent,colour,result ann,bob,white,0-1 ann,bob,black,1-0",
        (3, "colour"),
        [ann(0, 0, 2), ann(1, 0, 1)],
    ),
    "a colour under any header": (
        "a,b,Farbe,result ann,bob,Black,1-0",
        (2, "Farbe"),
        [ann(0, 0, 1), ann(1, 0, 0)],
    ),
    "the opponent's colour": (
        "player,opponent,opponent_color,result ann,bob,b,1-0 ann,bob,w,0-1",
        (3, "opponent_color"),
        [ann(2, 0, 0), ann(1, 0, 1)],
    ),
    "who had white": (
        "player1,player2,white,result ann,bob,ann,1-0 ann,bob,bob,0-1",
        (3, "white"),
        [ann(2, 0, 0), ann(1, 0, 1)],
    ),
    "a venue": (
        "team,opponent,venue,score ann,bob,H,2-1 ann,bob,A,0-3",
        (3, "venue"),
        [ann(2, 0, 0), ann(1, 0, 1)],
    ),
    "a colour and points": (
        "player,opponent,is_white,result ann,bob,false,1",
        (2, "is_white"),
        [ann(1, 0, 0), ann(0, 0, 1)],
    ),
    "the guest first": (
        "away,home,score ann,bob,3-2",
        (2, "away stands before home"),
        [ann(1, 0, 0), ann(0, 0, 1)],
    ),
    "a number of games": (
        "a,b,winner,n_games ann,bob,ann,30 ann,bob,bob,1",
        (2, "n_games"),
        [ann(30, 0, 1), ann(1, 0, 1)],
    ),
    "a weight": ("a,b,winner,weight ann,bob,ann,1 ann,bob,bob,0.5", (3, "weight"), [ann(1, 0, 1)]),
    "a count for each bot": (
        "match_id,bot,place,count 1,ann,1,3 1,bob,2,3",
        (2, "count"),
        [ann(3, 0, 0), ann(1, 0, 0)],
    ),
    "scores over many games": (
        "a,b,score_a,score_b,games ann,bob,6,4,10",
        (2, "games"),
        [ann(6, 0, 4), ann(10, 0, 0), ann(1, 0, 0)],
    ),
    "games beyond the totals": (
        "a,b,wins_a,wins_b,games ann,bob,6,3,10",
        (2, "games"),
        [ann(6, 0, 3)],
    ),
    "an empty total": (
        "a,b,wins_a,wins_b,draws ann,bob,3,1,0 ann,bob,,7,1",
        (3, "wins_a"),
        [ann(3, 1, 8)],
    ),
    "a row that is cut short": ("a,b,wins_a,wins_b ann,bob,7", (2, "wins_b"), [ann(7, 0, 0)]),
    "totals and a winner": (
        "a,b,a_wins,b_wins,winner ann,bob,3,5,ann",
        (1, "a_wins"),
        [ann(3, 0, 5), ann(1, 0, 0)],
    ),
    "both sides": (
        f"player,opponent,result {BOTH_SIDES}",
        (3, "mirror"),
        [ann(2, 0, 1), ann(4, 0, 2)],
    ),
    "both sides, numbered": (
        f"player1,player2,result {BOTH_SIDES}",
        (3, "mirror"),
        [ann(2, 0, 1), ann(4, 0, 2)],
    ),
    "both sides, but for one row": (
        "player,opponent,result " + f"{BOTH_SIDES} " * 5 + "ann,bob,1",
        (3, "mirror"),
        [ann(11, 0, 5), ann(21, 0, 10)],
    ),
    "both sides, with the rows' own ids": (
        "id,player,opponent,result 1,ann,bob,W 2,bob,ann,L",
        (3, "mirror"),
        [ann(1, 0, 0), ann(2, 0, 0)],
    ),
    "both sides, with each player's own ids": (
        "game_id,player,opponent,result 1,ann,bob,W 2,ann,bob,L 1,bob,ann,L 3,bob,ann,W",
        (4, "mirror"),
        [ann(1, 0, 1), ann(2, 0, 2)],
    ),
    "totals from both sides": (
        "a,b,wins_a,wins_b ann,bob,7,2 bob,ann,2,7",
        (3, "mirror"),
        [ann(7, 0, 2), ann(14, 0, 4)],
    ),
    "two players' downloads": (
        "Site,White,Black,Result x/1,ann,bob,1-0 x/2,bob,ann,1-0 x/1,ann,bob,1-0",
        (4, "Site"),
        [ann(1, 0, 1), ann(2, 0, 1)],
    ),
    "sides that disagree": (
        "game_id,player,opponent,result 1,ann,bob,W 1,bob,ann,W",
        (3, "game_id"),
        [ann(1, 0, 1)],
    ),
    "0 or 1 won": (
        "a,b,winner ann,bob,0 ann,bob,0 ann,bob,1",
        (2, "winner"),
        [ann(2, 0, 1), ann(1, 0, 2), ann(1, 2, 0)],
    ),
    "0, 1 or 2 won": ("a,b,winner ann,bob,0 ann,bob,2", (2, "winner"), [ann(0, 1, 1)]),
    "a result of 2": ("a,b,result ann,bob,1 ann,bob,0 ann,bob,2", (4, "result"), [ann(1, 1, 1)]),
    "a result of -1": ("a,b,result ann,bob,0 ann,bob,-1", (3, "result"), [ann(0, 1, 1)]),
    "no winner": ("a,b,winner ann,bob,ann ann,bob,", (3, "winner"), [ann(1, 1, 0)]),
    "a foreign draw": ("a,b,result ann,bob,Remis", (2, "Remis"), [ann(0, 1, 0)]),
    "the lower score wins": (
        "a,b,score_a,score_b,result ann,bob,70,72,ann",
        (2, "score_a"),
        [ann(0, 0, 1), ann(1, 0, 0)],
    ),
    "two columns of one name": (
        "a,b,result,Result ann,bob,1-0,0-1",
        (1, "twice"),
        [ann(1, 0, 0), ann(0, 0, 1)],
    ),
    "unknown headers": (
        "Liga~2030 Tag;Heim;Gast;Tore~(H);Tore~(G) 1;ann;bob;3;1 2;bob;ann;2;2",
        (2, "no header"),
        [ann(1, 1, 0), ann(5, 0, 3)],
    ),
    "another alphabet": (
        "белые,чёрные,итог ann,bob,1-0 bob,ann,0-1",
        (1, "no header"),
        [ann(2, 0, 0)],
    ),
    "an unknown winner": ("a,b,it's~won~by ann,bob,bob", (1, "outcome"), [ann(0, 0, 1)]),
    "unknown headers for each bot": (
        "heat,runner,came 7,ann,1 7,bob,2 8,ann,1 8,bob,DNF",
        (1, "no header"),
        [ann(2, 0, 0)],
    ),
    "a position and a score": (
        "game_id,player,position,score 1,ann,1,3 1,bob,2,9",
        (1, "lacks place"),
        [ann(1, 0, 0), ann(0, 0, 1)],
    ),
    "both sides of real seats": (
        "white,black,player,result ann,bob,ann,1-0 ann,bob,bob,1-0",
        (3, "mirror"),
        [ann(1, 0, 0), ann(2, 0, 0)],
    ),
    "ids that start again": (
        "season,match_id,bot,place 1,1,ann,1 1,1,bob,2 2,1,ann,1 2,1,bob,2",
        (4, "twice"),
        [ann(2, 0, 0)],
    ),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_column_and_shows_options_that_read_the_file(desk, form):
    text, (line, cause), readings = REFUSED[form]
    write(desk, text)
    message = desk.refusal("rank", "r.csv")
    assert f"r.csv:{line}:" in message and cause in message
    assert [records(desk, *option) for option in shown_options(message)] == readings


def test_a_later_refusal_keeps_the_roles_that_were_given(desk):
    write(desk, "me,you,end,games ann,bob,1-0,4")
    message = desk.refusal("stats", "r.csv", "--columns", "a=me,b=you,result=end")
    tables = desk.json("stats", "r.csv", *shown_options(message)[0])
    assert [(row["bot"], row["wins"]) for row in tables["ranking"]] == [("ann", 4), ("bob", 0)]


@pytest.mark.parametrize("seed", range(4))
def test_games_from_both_sides_rank_as_they_do_once(desk, seed):
    chance = random.Random(seed)
    games = [
        (*chance.sample("uvwxyz", 2), chance.randrange(3), chance.randrange(3)) for _ in range(150)
    ]
    header = "player,opponent,score,opponent_score"
    write(desk, " ".join([header, *("%s,%s,%d,%d" % game for game in games)]))
    once = [pytest.approx(row, abs=1e-4) for row in desk.json("rank", "r.csv")]
    # Nobody has z's own list, so z's games are there only once.
    rows = [
        f"{player},{opponent},{own},{other},{at}"
        for at, (a, b, x, y) in enumerate(games)
        for player, opponent, own, other in [(a, b, x, y), (b, a, y, x)]
        if player != "z"
    ]
    chance.shuffle(rows)
    write(desk, " ".join([header + ",game_id", *rows]))
    assert desk.json("rank", "r.csv") == once
    write(desk, " ".join([header + ",note", *rows]))
    assert desk.json("rank", "r.csv", *shown_options(desk.refusal("rank", "r.csv"))[0]) == once


def test_totals_rank_as_their_games_do(desk):
    write(desk, "a,b,result " + "ann,bob,1 " * 70 + "ann,bob,0 " * 20 + "ann,bob,0.5 " * 10)
    games = desk.json("rank", "r.csv")
    write(desk, "a,b,wins_a,wins_b,draws ann,bob,70,20,10")
    assert desk.json("rank", "r.csv") == [pytest.approx(row) for row in games]


def test_home_scores_follow_the_venue(desk):
    write(desk, "team,opponent,venue,home_score,away_score ann,bob,away,1,3 ann,bob,home,2,0")
    assert records(desk, *shown_options(desk.refusal("rank", "r.csv"))[0]) == ann(2, 0, 0)


def test_a_double_round_robin_of_deterministic_bots_counts_every_game(desk):
    rows = [f"go,{a},{b},{min(a, b)}" for a in "xyz" for b in "xyz" if a != b]
    write(desk, " ".join(["game,player1,player2,winner", *rows]))
    assert records(desk) == {"x": (4, 0, 0), "y": (2, 0, 2), "z": (0, 0, 4)}
    [option] = shown_options(desk.run("rank", "r.csv").stderr)
    assert records(desk, *option) == {"x": (2, 0, 0), "y": (1, 0, 1), "z": (0, 0, 2)}


def test_a_space_from_a_web_page_splits_no_player(desk):
    write(desk, "a,b,result Cy~Young,bob,1-0 Cy\u00a0Young,bob,1-0")
    assert records(desk) == {"Cy Young": (2, 0, 0), "bob": (0, 0, 2)}


def test_two_versions_of_a_bot_are_no_self_play(desk):
    write(desk, "bot1,bot2,version1,version2,result me,me,old,new,0-1")
    assert [(row["version"], row["wins"]) for row in desk.json("rank", "r.csv")] == [
        ("new", 1),
        ("old", 0),
    ]


@pytest.mark.parametrize(
    "form, note",
    [
        ("self-play", "2 rows of a bot against itself, the first on line 2"),
        ("both sides, with ids", "3 rows that list a game again, the first on line 6"),
        ("a pair that has not met", "1 game without a result, the first on line 3"),
        ("totals for each seat", 'r.csv:3: draws is ""'),
        ("a status", "1 game without a result, the first on line 3"),
    ],
)
def test_what_is_left_out_is_told(desk, form, note):
    write(desk, READ[form])
    assert note in desk.run("rank", "r.csv").stderr


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("a,b,wins_a,wins_b ann,bob,20000001,1", 2, "at most 20,000,000 games"),
        ("a,b,wins_a,wins_b ann,bob,1.000,2", 2, "whole number"),
        ("a,b,wins_a,wins_b ann,bob,-3,2", 2, "whole number"),
        ("ann,bob,1-0 bob,ann,0-1", 1, "put such a line above"),
        ("a,b,winner 7,8,1 3,1,1", 3, "a name or the other side"),
        ("match_id,bot,place 1,a,1 1,b,2 match_id,bot,place 1,c,1 1,d,2", 5, "tournament column"),
        ("match_id,bot,place 1,a,1 1,b,2 2,a,1 2,b,2 1,c,1 1,d,2", 6, "tournament column"),
    ],
    ids=range(7),
)
def test_what_no_option_can_read_gets_its_line_and_cause(desk, text, line, cause):
    write(desk, text)
    message = desk.refusal("rank", "r.csv")
    assert f"r.csv:{line}:" in message and cause in message


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--columns", "a=x,b=nobody"], 'lacks the column "nobody"; it has x, y, z'),
        (["--columns", "winer=z"], '"winner"'),
        (["--columns", "a"], "ROLE=HEADER"),
        (["--columns", "empty=1"], "only be 0"),
        (["--columns", "a=x,bot=y"], "either"),
        (["--encoding", "klingon"], "iconv -l"),
    ],
)
def test_bad_options(desk, flags, cause):
    write(desk, "x,y,z ann,bob,1-0")
    assert cause in desk.refusal("rank", "r.csv", *flags)


def test_the_options_of_a_csv_are_refused_for_a_database(desk):
    desk.write("t.db", (ROOT / "tests/data/format-2.db").read_bytes())
    assert "is for a CSV" in desk.refusal("rank", "t.db", "--columns", "a=x")
    assert "is for a CSV" in desk.refusal("stats", "t.db", "--encoding", "latin1")


# It is longer than one read, so that characters are split between two.
LONG = "a,b,result\r\n" + "José,蛇🐍🐍,1-0\r\n" * 9000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_declares_the_encoding(desk, encoding):
    desk.write("r.csv", 2 * ("\ufeff" + LONG).encode(encoding))
    expected = {"José": (18000, 0, 0), "蛇🐍🐍": (0, 0, 18000)}
    assert records(desk) == records(desk, "--encoding", "latin1") == expected


@pytest.mark.parametrize("encoding, line", [("cp1252", 2), ("utf-16-le", 1), ("utf-16-be", 1)])
def test_other_bytes_are_refused_with_the_option_that_reads_them(desk, encoding, line):
    desk.write("r.csv", "a,b,result\nJosé,Œ,1-0\n".encode(encoding))
    message = desk.refusal("rank", "r.csv")
    [option] = shown_options(message)
    assert f"r.csv:{line}:" in message
    assert records(desk, *option) == {"José": (1, 0, 0), "Œ": (0, 0, 1)}


@pytest.mark.parametrize("encoding, name", [("shift_jis", "ソ表"), ("cp1255", "דן")])
def test_any_encoding_can_be_named(desk, encoding, name):
    desk.write("r.csv", f"result,a,b\n0-1,x,{name}".encode(encoding))
    assert records(desk, "--encoding", encoding)[name] == (1, 0, 0)


@pytest.mark.parametrize(
    "data",
    [
        LONG.encode() + b"caf\xe9,bob,1-0\n",
        codecs.BOM_UTF16_LE + LONG.encode("utf-16-le") + b"\x00\xd8a\x00\n\x00",
        codecs.BOM_UTF16_LE + LONG.encode("utf-16-le") + b"a",
    ],
    ids=["one foreign line", "half a pair", "cut short"],
)
def test_a_bad_byte_is_refused_with_its_line(desk, data):
    desk.write("r.csv", data)
    assert "r.csv:9002: this line is not text in UTF-" in desk.refusal("rank", "r.csv")


def test_the_manuals_refusal(desk):
    manual = (ROOT / "docs/csv.md").read_text()
    _, text, message = re.split(r"\$ .*\n", re.search("```console\n(.*?)```", manual, re.S)[1])
    desk.write("games.csv", text)
    assert desk.refusal("rank", "games.csv") == message


def test_an_accent_that_is_stored_apart_makes_no_second_player(desk):
    write(desk, "white,black,result Jos\u00e9,bob,1-0 bob,Jose\u0301,0-1 Jose\u0301,bob,0-1")
    assert records(desk) == {"Jos\u00e9": (2, 0, 1), "bob": (1, 0, 2)}


@pytest.mark.parametrize("roles", ["a=a,b=a", "score_a=x,score_b=x", "wins_a=y,wins_b=y"])
def test_one_column_cannot_serve_both_sides(desk, roles):
    write(desk, "a,b,x,y,winner ann,bob,2,1,ann")
    assert "to both" in desk.run("rank", "r.csv", "--columns", roles, status=2).stderr


def test_dnf_does_not_win_where_the_lower_time_does(desk):
    lower_wins = ["--columns", "score_a=time_b,score_b=time_a"]
    write(desk, "a,b,time_a,time_b ann,bob,10,30 ann,bob,DNF,DNF")
    assert records(desk, *lower_wins) == ann(1, 1, 0)
    write(desk, "a,b,time_a,time_b ann,bob,10,30 ann,bob,DNF,31")
    assert 'r.csv:3: time_a is "DNF"' in desk.run("rank", "r.csv", *lower_wins, status=2).stderr
