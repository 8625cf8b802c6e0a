"""`export --ticks`, and the options that choose matches and ticks."""

import csv
import io
import json
import re
import shutil

import pytest
from harness import ROOT, builtins

COLUMNS = """match_id tick seat bot version x y move length kills ferret_visits ferret_x ferret_y
    place""".split()
TEXTS = {"bot", "version", "move"}


@pytest.fixture
def sample(desk):
    """It has tables of three, with kills, sprints and forfeits."""
    shutil.copy(ROOT / "tests/data/format-3.db", desk.folder / "tournament.db")
    return desk


def ticks(desk, *words):
    return desk.json("export", "--ticks", *words)


def positions(desk, *words):
    lines = desk.run("export", "--positions", *words).stdout.splitlines()
    return [json.loads(line) for line in lines]


def where(rows, **values):
    return [row for row in rows if all(row[key] == value for key, value in values.items())]


@pytest.mark.parametrize("name", ["format-1.db", "format-2-full.db", "format-3.db"])
def test_each_seat_has_a_row_for_each_tick_that_it_began_alive(desk, name):
    shutil.copy(ROOT / "tests/data" / name, desk.folder / "tournament.db")
    rows = ticks(desk)
    keys = [(row["match_id"], row["tick"], row["seat"]) for row in rows]
    results = {(seat["match_id"], seat["seat"]): seat for seat in desk.json("export")}
    assert keys == sorted(
        (match, tick + 1, seat)
        for (match, seat), result in results.items()
        for tick in range(result["died_at"] or result["ticks"])
    )
    for row in rows:
        result = results[row["match_id"], row["seat"]]
        assert all(row[key] == result[key] for key in ("bot", "version", "place"))
        is_fatal = row["tick"] == result["died_at"]
        assert (row["move"] == "x") == (is_fatal and result["death"] == "exit")
        if is_fatal:
            assert all(row[key] == result[key] for key in ("length", "ferret_visits"))
    assert where(rows, move="x")


def test_a_row_shows_the_position_before_its_tick(sample):
    rows = ticks(sample)
    telling = [max(rows, key=lambda row: row[key]) for key in ("kills", "ferret_visits", "length")]
    assert telling[0]["kills"] and telling[1]["ferret_visits"]
    for row in [*telling, *rows[::400]]:
        state = sample.json("replay", row["match_id"], "--tick", row["tick"] - 1)["state"]
        snake = state["snakes"][row["seat"]]
        assert [row["x"], row["y"]] == snake["body"][0]
        assert [row["ferret_x"], row["ferret_y"]] == state["ferret"]["at"]
        assert all(row[key] == snake[key] for key in ("length", "kills", "ferret_visits"))


def test_the_moves_are_those_that_the_bots_sent(sample):
    rows = ticks(sample)
    keys = ["match_id", "tick", "seat", "move"]
    assert [[row[key] for key in keys] for row in rows if row["move"] != "x"] == [
        [line[key] for key in keys] for line in positions(sample)
    ]
    # This bot sends RRDDRRDDrd and exits. A letter that points backwards changes nothing.
    sent = {
        "".join(row["move"] for row in where(rows, match_id=forfeit["match_id"], bot="sprinter"))
        for forfeit in where(rows, move="x")
    }
    assert "RRDDRRDDrdx" in sent and sent <= {"RRDDRRDDrdx", "llDDRRDDrdx"}


def test_all_formats_have_the_same_rows(sample):
    rows = ticks(sample)
    assert list(rows[0]) == COLUMNS
    assert all(type(row[key]) is (str if key in TEXTS else int) for row in rows for key in row)
    cells = [COLUMNS, *([str(value) for value in row.values()] for row in rows)]
    assert list(csv.reader(io.StringIO(sample.run("export", "--ticks").stdout))) == cells
    table = sample.run("export", "--ticks", "--format", "table").stdout
    assert [line.split() for line in table.splitlines()] == cells
    assert ticks(sample, "--every", 1000) == []
    assert sample.run("export", "--ticks", "--every", 1000).stdout == ",".join(COLUMNS) + "\n"


def test_text_that_a_reader_would_take_for_something_else_is_marked(desk):
    marked = "NA n/a None null nan Inf T no TRUE 007 1e5 .5 0x1F 0b11 2i 12:30 2030-01-31 'NA =1+1"
    plain = ["a,b", 'say "hi"', "é", "nab", "1st", "0b12", "e5", "12e4e6", "O'Neil", "'a'"]
    names = marked.split() + plain
    bots = [{"name": name, "builtin": "straight"} for name in names]
    desk.config(bots, {"max_ticks": 1}, rounds=1, players=1)
    desk.run("run")
    desk.query("UPDATE entrants SET version = '0123456789e1'")
    text = desk.run("export", "--ticks").stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["bot"] for row in rows} == {"'" + name for name in marked.split()} | set(plain)
    assert {row["version"] for row in rows} == {"'0123456789e1"}
    assert {row["bot"] for row in ticks(desk)} == set(names)
    # DuckDB cannot read a quoted field unless the first rows have one too.
    assert all(re.search(',"[rdlu]",', line) for line in text.splitlines()[1:])
    assert ',"{}",' in desk.run("export", "--bot", "nab").stdout
    # It takes a pair of bare apostrophes for quotes, and one inside quotes for an escape.
    assert ",\"'a'\"," in text and ",'1e5,'0123456789e1," in text


def test_the_options_choose_among_the_rows(desk):
    scenarios = [{"name": "duel"}, {"name": "trio", "players": 3}]
    board = {"width": 10, "height": 10, "max_ticks": 25}
    desk.config(builtins("flood", "greedy", "random"), board, scenarios=scenarios, rounds=1)
    desk.run("run")
    for export in (ticks, positions):
        rows = export(desk)
        for option in (["--scenario", "trio"], ["--exclude", "random"], ["--bot", "flood"]):
            seats = {(row["match_id"], row["seat"]) for row in desk.json("export", *option)}
            wanted = [row for row in rows if (row["match_id"], row["seat"]) in seats]
            assert export(desk, *option) == wanted and 0 < len(wanted) < len(rows)
        assert export(desk, "--every", 7) == [row for row in rows if row["tick"] % 7 == 0] != []
        assert export(desk, "--match", 3) == where(rows, match_id=3) != []
    assert desk.json("export", "--match", 3) == where(desk.json("export"), match_id=3)


def test_a_named_match_is_exported_even_if_it_does_not_count(desk):
    bots = [desk.python_bot("me", "for _ in boards(): move()"), *builtins("flood")]
    desk.config(bots, {"max_ticks": 3}, rounds=1)
    desk.run("run")
    desk.python_bot("me", "for _ in boards(): move('.')")
    desk.run("run")
    assert len({row["version"] for row in ticks(desk, "--bot", "me")}) == 2
    bots[1]["disqualified"] = "late"
    desk.config(bots, {"max_ticks": 3}, rounds=1)
    assert ticks(desk) == []
    for export in (ticks, positions):
        assert [row["tick"] for row in export(desk, "--match", 0, "--bot", "me")] == [1, 2, 3]


def test_options_that_cannot_give_rows_are_refused(sample):
    seated = {row["bot"] for row in sample.json("export", "--match", 0)}
    [absent] = {"flood", "random", "chaser", "sprinter"} - seated
    for words, cause in [
        ("--ticks --positions", "either --ticks or --positions"),
        ("--every 2", "--every needs --ticks or --positions"),
        ("--ticks --every 0", "--every"),
        ("--ticks --match 999", "holds no match 999"),
        (f"--ticks --match 0 --bot {absent}", f"{absent} did not play in match 0"),
        (f"--ticks --match 0 --exclude {min(seated)}", "leaves out match 0"),
    ]:
        refused = sample.run("export", *words.split(), status=2)
        assert cause in refused.stderr and refused.stdout == ""


@pytest.mark.parametrize("export, flag", [(ticks, "--ticks"), (positions, "--positions")])
def test_a_pruned_replay_is_left_out_and_a_damaged_one_is_refused(sample, export, flag):
    rows = export(sample)
    sample.query("DELETE FROM replays WHERE match_id IN (2, 5)")
    assert export(sample) == [row for row in rows if row["match_id"] not in (2, 5)]
    assert "left out 2 matches whose replays were pruned" in sample.run("export", flag).stderr
    assert "match 5 was pruned" in sample.refusal("export", flag, "--match", 5)
    sample.query("UPDATE replays SET moves = substr(moves, 1, 2) WHERE match_id = 7")
    assert "match 7 (the replay ends before" in sample.refusal("export", flag, "-o", "rows")
    assert not (sample.folder / "rows").exists()


def test_a_reader_that_has_seen_enough_ends_the_export_quietly(sample):
    process = sample.start("export", "--ticks", "--format", "json", pipesize=4096)
    assert process.stdout.read(1) == "["
    process.stdout.close()
    assert process.stderr.read() == "" and process.wait() == 141


def test_copies_at_a_table_have_rows_of_their_own(desk):
    board = {"width": 9, "height": 9, "max_ticks": 40}
    desk.config(builtins("random", "greedy"), board, format="mixtures", players=3, rounds=2)
    desk.run("run")
    seats = desk.json("export", "--bot", "greedy")
    rows = ticks(desk, "--bot", "greedy")
    assert {(row["match_id"], row["seat"]) for row in rows} == {
        (seat["match_id"], seat["seat"]) for seat in seats
    }
    assert len(seats) > len({seat["match_id"] for seat in seats})
    assert (
        sum(seat["kills"] for seat in seats)
        == len(where(desk.json("export"), killed_by="greedy"))
        > 0
    )
