"""replay() plays every stored match as the runner did."""

import contextlib
import shutil
import sqlite3

import pytest
from harness import ROOT, builtins
from python_module import sl

RECORD = "length peak_length apples kills ferret_visits sprints crossings death died_at".split()

# It changes its algorithm in every tick, and crashes after 40.
FICKLE = """
for tick, _ in enumerate(boards()):
    if tick == 40:
        os.abort()
    move("wf"[tick // 3 % 2] + "rrddRRDD"[tick % 8])
"""


def results_by_match(desk, database):
    matches = {}
    for row in desk.json("export", database):
        matches.setdefault(row["match_id"], []).append(row)
    return matches


def check_all_matches(desk, database):
    """Returns the causes of death that it has seen."""
    matches = results_by_match(desk, database)
    assert matches
    for match_id, rows in matches.items():
        # The first game plays the whole match by itself, from the moves alone.
        played = None
        for game, moves in sl.replay(desk.folder / database, match_id):
            played = played or game.copy()
            assert game.tick % 10 != 0 or played.state() == game.state()
            played.step(moves)
        assert played.over and played.tick == rows[0]["ticks"]
        assert played.places == [row["place"] for row in rows]
        for snake, row in zip(played.snakes, rows, strict=True):
            assert [getattr(snake, key) for key in RECORD] == [row[key] for key in RECORD]
    return {row["death"] for rows in matches.values() for row in rows}


@pytest.mark.parametrize("sample", ["format-1-history", "format-2-full", "format-3"])
def test_the_samples_of_each_format_play_and_stay_as_they_are(desk, sample):
    original = ROOT / f"tests/data/{sample}.db"
    shutil.copy(original, desk.folder)
    check_all_matches(desk, original.name)
    assert [file.name for file in desk.folder.iterdir()] == [original.name]
    assert (desk.folder / original.name).read_bytes() == original.read_bytes()


def test_scenarios_forfeits_algorithms_and_rank_by(desk):
    bots = [
        desk.python_bot("fickle", FICKLE, sees_ferret=True),
        {"name": "flood", "builtin": "flood", "ferret_algorithm": "forgetful"},
        *builtins("chaser"),
    ]
    scenarios = [
        {"name": "duel", "width": 70, "height": 11},
        {"name": "three", "players": 3, "play_out": True},
    ]
    rank_by = ["ferret_visits", "apples"]
    desk.config(bots, {"max_ticks": 120}, scenarios=scenarios, rounds=2, rank_by=rank_by)
    desk.run("run")
    assert "crash" in check_all_matches(desk, "tournament.db")


@pytest.fixture
def database(desk):
    desk.config(builtins("greedy", "flood"), {"max_ticks": 30}, rounds=1)
    desk.run("run")
    return desk.folder / "tournament.db"


def test_each_game_is_the_callers_own_and_outlives_the_database(database):
    ticks = sl.replay(str(database), match_id=1)
    database.unlink()
    first, _ = next(ticks)
    first.step("xx")
    assert [game.tick for game, _ in list(ticks)] == list(range(1, 30))


def test_the_callers_own_connection_keeps_its_hold_on_the_database(desk, database):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("SELECT * FROM results").fetchall()
        sl.replay(database, 0)
        # A reader removes the log if nobody else holds a lock.
        desk.run("status")
        assert (desk.folder / "tournament.db-wal").exists()


def test_what_cannot_be_played_is_refused_at_once(desk, database):
    with pytest.raises(FileNotFoundError):
        sl.replay(desk.folder / "missing.db", 0)
    for other in (desk.folder, desk.folder / "tournament.toml", desk.write("\udcff.db", "text")):
        with pytest.raises(ValueError, match="not a snakeladder database"):
            sl.replay(other, 0)
    with pytest.raises(ValueError, match="tournament.db holds no match 2"):
        sl.replay(database, 2)
    desk.query("UPDATE replays SET moves = substr(moves, 1, 3)")
    with pytest.raises(ValueError, match="match 0 .* is damaged"):
        sl.replay(database, 0)
