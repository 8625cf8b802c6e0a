"""The columns killed_by, ferret_algorithm, board_apples and max_ticks, in every format."""

import collections
import shutil

import pytest
from harness import ROOT, builtins

DATA = ROOT / "tests/data"
NEW = ["killed_by", "ferret_algorithm", "board_apples", "max_ticks"]
QUERY = f"SELECT match_id, seat, {', '.join(NEW)} FROM results ORDER BY match_id, seat"


def exported(desk, db):
    keys = ["match_id", "seat", *NEW]
    return [tuple(row[key] for key in keys) for row in desk.json("export", db, "--all")]


def check_kills(desk, db="tournament.db"):
    """Each seat must be named as often as the rules gave it a kill."""
    rows = desk.query("SELECT match_id, bot, kills, death, killed_by FROM results", db=db)
    named = collections.Counter((match, killer) for match, *_, killer in rows)
    assert all(named[match, bot] == kills for match, bot, kills, *_ in rows)
    assert {death for *_, death, killer in rows if killer} == {"collision"}


def test_the_killer_is_the_bot_that_got_the_kill(desk):
    scenarios = [{"name": "few", "apples": 2}, {"name": "many", "apples": 9, "max_ticks": 70}]
    bots = builtins("random1", "random2", "greedy", "chaser", "flood")
    board = {"width": 12, "height": 12, "max_ticks": 90}
    desk.config(bots, board, scenarios=scenarios, players=4, rounds=4)
    desk.run("run")
    rows = desk.json("export")
    check_kills(desk)
    assert any(row["death"] == "head-on" for row in rows) and list(rows[0])[-4:] == NEW
    assert {(row["scenario"], row["board_apples"], row["max_ticks"]) for row in rows} == {
        ("few", 2, 90),
        ("many", 9, 70),
    }
    assert desk.query(QUERY) == exported(desk, "tournament.db")

    killed = next(row for row in rows if row["killed_by"] and row["scenario"] == "few")
    seats = [row for row in rows if row["match_id"] == killed["match_id"]]
    words = [row["bot"] for row in seats] + ["--seed", killed["seed"], "--scenario", "few"]
    again = desk.json("match", *words)
    assert [[row[key] for key in NEW] for row in again] == [
        [row[key] for key in NEW] for row in seats
    ]

    bots[2] |= {"name": "glutton", "was": "greedy"}
    desk.config(bots, board, scenarios=scenarios, players=4, rounds=4)
    desk.run("run")
    killers = {row[2] for row in desk.query(QUERY)}
    assert "glutton" in killers and "greedy" not in killers


def test_the_algorithm_is_that_of_the_last_move(desk):
    switcher = "for tick, _ in enumerate(boards()): move('f.' if tick == 2 else '.')"
    bots = [
        *builtins("flood"),
        {"name": "forgets", "builtin": "flood", "ferret_algorithm": "forgetful"},
        desk.python_bot("switches", switcher, sees_ferret=True),
        {"name": "dead", "command": "false", "ferret_algorithm": "forgetful"},
    ]
    desk.config(bots, {"max_ticks": 4}, players=4, rounds=1)
    desk.run("run")
    assert set(desk.query("SELECT bot, ferret_algorithm FROM results")) == {
        ("flood", "left-wall"),
        ("forgets", "forgetful"),
        ("switches", "forgetful"),
        ("dead", None),
    }
    assert desk.query(QUERY) == exported(desk, "tournament.db")
    desk.run("replay", "--verify")


@pytest.mark.parametrize(
    "name, config",
    [
        ("format-1", "format-1"),
        ("format-1-history", "format-1-history"),
        ("format-2", "format-1"),
        ("format-2-full", "format-2-full"),
    ],
)
def test_an_older_format_gives_them_from_its_replays(desk, name, config):
    db = f"{name}.db"
    for file in (db, f"{config}.toml"):
        shutil.copy(DATA / file, desk.folder)
    rows = desk.json("export", db, "--all")
    for row in rows[::40]:
        state = desk.json("replay", db, row["match_id"], "--tick", row["ticks"])["state"]
        assert (row["board_apples"], row["max_ticks"]) == (
            state["rules"]["apples"],
            state["rules"]["max_ticks"],
        )
    if name != "format-2-full":
        assert {row["bot"] for row in rows if row["ferret_algorithm"] != "left-wall"} == {"random"}

    unchanged = exported(desk, db)
    desk.run("merge", "merged.db", db)
    desk.run("ladder", f"{config}.toml", "--db", db, "--matches", 0)
    assert desk.query(QUERY, db=db) == desk.query(QUERY, db="merged.db")
    assert set(unchanged) <= set(desk.query(QUERY, db=db)) and exported(desk, db) == unchanged
    check_kills(desk, db)
    desk.run("replay", db, "--verify")


def test_replays_give_what_play_stored(desk):
    for name in ("format-1.db", "format-2.db", "format-3.db", "format-1.toml"):
        shutil.copy(DATA / name, desk.folder)
    desk.run("run", "format-1.toml", "--db", "fresh.db")
    for number in (1, 2, 3):
        assert exported(desk, f"format-{number}.db") == desk.query(QUERY, db="fresh.db")


def test_a_lost_replay_stops_neither_an_export_nor_the_migration(desk):
    for name in ("format-2.db", "format-1.toml"):
        shutil.copy(DATA / name, desk.folder)
    db = "format-2.db"
    whole = exported(desk, db)
    desk.query("DELETE FROM replays WHERE match_id = 1", db=db)
    desk.query("UPDATE replays SET moves = x'01' WHERE match_id = 2", db=db)
    wanted = [(*row[:2], None, None, *row[4:]) if row[0] in (1, 2) else row for row in whole]
    assert exported(desk, db) == wanted
    desk.run("run", "format-1.toml", "--db", db)
    assert desk.query(QUERY, db=db) == wanted


@pytest.mark.parametrize(
    "change, words, status, said",
    [
        ("killer = 3", "export", 2, "match 4 is damaged"),
        ("algorithm = 2", "export", 2, "match 4 is damaged"),
        ("killer = seat", "replay --verify", 1, "match 4 differs"),
        ("algorithm = 1 - algorithm", "replay --verify", 1, "match 4 differs"),
    ],
)
def test_a_wrong_value_is_noticed(desk, change, words, status, said):
    shutil.copy(DATA / "format-3.db", desk.folder / "tournament.db")
    desk.query(f"UPDATE seats SET {change} WHERE match_id = 4")
    ended = desk.run(*words.split(), status=status)
    assert said in ended.stdout + ended.stderr
