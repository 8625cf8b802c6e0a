"""Every released format opens, plays and goes on; and the same config gives the same matches."""

import contextlib
import os
import shutil
import sqlite3
import time

import pytest
from harness import ROOT, STABLE

DATA = ROOT / "tests/data"
RATINGS = "SELECT matches, time, bot, version, elo FROM ratings"


def sample(desk, name):
    """tests/data/README.md says how each was made."""
    for file in DATA.glob("format-1*.toml"):
        shutil.copy(file, desk.folder)
    shutil.copy(DATA / name, desk.folder)
    return desk.folder / name


def version_of(desk, db):
    return desk.query("PRAGMA user_version", db=db)[0][0]


def size_of(file):
    """0 if it is not there, or has just gone."""
    with contextlib.suppress(FileNotFoundError):
        return os.path.getsize(file)
    return 0


def all_readings(desk, db):
    desk.run("report", db, "-o", "page.html")
    page = (desk.folder / "page.html").read_text()
    commands = [["rank"], ["stats"], ["export"], ["replay", 0], ["replay", "--verify"]]
    return [page, *(desk.run(words[0], db, *words[1:]).stdout for words in commands)]


@pytest.mark.parametrize(
    "name", ["format-1.db", "format-1-history.db", "format-2.db", "format-2-full.db", "format-3.db"]
)
def test_reading_changes_nothing_and_needs_no_right_to_write(either_desk, name):
    desk = either_desk
    db = sample(desk, name)
    before = db.read_bytes()
    readings = all_readings(desk, name)
    db.chmod(0o444)
    assert all_readings(desk, name) == readings and "all as stored" in readings[-1]
    assert db.read_bytes() == before and not list(desk.folder.glob("*.db-*"))


def test_all_that_format_2_added_is_read_back(desk):
    db = sample(desk, "format-2-full.db").name
    ranking = {row["bot"]: row for row in desk.json("rank", db)}
    assert set(ranking) == {"talker", "walker", "chaser", "random"}
    assert ranking["random"]["disqualified"] == "late"
    assert desk.json("export", db, "--bot", "runner") == desk.json("export", db, "--bot", "walker")
    assert desk.query("SELECT DISTINCT params FROM results WHERE bot = 'walker'", db=db) == [
        ('{"sprint":false}',)
    ]
    assert desk.query("SELECT DISTINCT scenario FROM groups ORDER BY 1", db=db) == [
        ("duel",),
        ("trio",),
    ]
    assert desk.query("SELECT DISTINCT name, min FROM metrics", db=db) == [("depth", 1)]
    assert "giving up" in desk.run("replay", db, 2, "--explain").stdout
    assert "depth=2" in desk.run("replay", db, 2, "--logs").stdout


def test_migrating_format_2_keeps_names_rulings_and_additions(desk):
    db = sample(desk, "format-2-full.db").name
    shutil.copy(DATA / "format-2-full.toml", desk.folder)
    desk.query("ALTER TABLE entrants ADD COLUMN author TEXT DEFAULT 'ann'", db=db)
    desk.query("CREATE VIEW mine AS SELECT bot, count(*) FROM results GROUP BY bot", db=db)
    queries = ["SELECT * FROM mine", "SELECT author FROM entrants", f"SELECT {STABLE} FROM results"]
    before = all_readings(desk, db), [desk.query(query, db=db) for query in queries]
    desk.run("ladder", "format-2-full.toml", "--matches", 0)
    assert version_of(desk, db) == 3
    # The ladder finds that this bot has forfeited all its matches, which format 2 did not store.
    assert desk.query("SELECT bot, event FROM events", db=db) == [("talker", "benched")]
    desk.query("UPDATE entrants SET benched = 0", db=db)
    desk.query("DELETE FROM bot_events", db=db)
    assert (all_readings(desk, db), [desk.query(query, db=db) for query in queries]) == before
    assert desk.json("export", db, "--bot", "runner") == desk.json("export", db, "--bot", "walker")
    assert desk.count("counted", db=db) == desk.count(db=db) - desk.count("bot = 'random'", db=db)


def test_a_contest_of_format_2_goes_on_to_the_same_end(desk):
    db = sample(desk, "format-2-swiss.db").name
    shutil.copy(DATA / "format-2-swiss.toml", desk.folder)
    resumed = desk.json("run", "format-2-swiss.toml")
    # The release of format 2 ended this contest with these points.
    assert [row["points"] for row in resumed] == [3, 2, 1.5, 1.5, 1]
    assert resumed == desk.json("run", "format-2-swiss.toml", "--db", "fresh.db")
    assert desk.contents(db) == desk.contents("fresh.db")


def test_a_table_of_the_users_own_is_not_lost_to_a_new_one_of_its_name(desk):
    db = sample(desk, "format-2.db").name
    desk.query("CREATE TABLE bots AS SELECT 'mine' AS note", db=db)
    assert desk.json("rank", db)
    assert "of your own called bots" in desk.refusal("run", "format-1.toml", "--db", db)
    assert desk.query("SELECT * FROM bots", db=db) == [("mine",)]


@pytest.mark.parametrize("name", ["format-1", "format-1-history"])
def test_migrating_changes_no_reading(desk, name):
    db = sample(desk, f"{name}.db").name
    before = all_readings(desk, db), desk.contents(db), desk.query(RATINGS, db=db)
    assert "exited with status 0" in before[0][0]
    assert "nothing to play" in desk.run("run", f"{name}.toml").stderr
    assert version_of(desk, db) == 3
    assert (
        all_readings(desk, db),
        desk.contents(db),
        desk.query(RATINGS, db=db),
    ) == before
    assert desk.query("SELECT DISTINCT scenario, players, params, time FROM results", db=db) == [
        ("default", 3, "{}", None)
    ]
    desk.run("ladder", f"{name}.toml", "--matches", 9)
    assert "count as earlier" in desk.run("rank", db, "--since", "1h").stderr
    desk.run("replay", db, "--verify")


@pytest.mark.parametrize("name", ["format-1.db", "format-2.db", "format-3.db"])
def test_the_same_config_gives_the_same_versions_ids_seeds_and_results(desk, name):
    sample(desk, name)
    desk.run("run", "format-1.toml", "--db", "fresh.db")
    assert desk.contents("fresh.db") == desk.contents(name)


def test_a_refused_call_does_not_migrate(desk):
    db = sample(desk, "format-1.db")
    desk.config([desk.python_bot(name, "boards()") for name in "abc"], seed=12345, players=3)
    for command in (["run"], ["ladder"], ["sprt", "a", "b"]):
        assert db.name in desk.refusal(*command, "--db", db.name)
        assert version_of(desk, db.name) == 1


def test_and_so_does_the_same_history_of_configs(desk):
    sample(desk, "format-1-history.db")
    for config in ("format-1", "format-1-random", "format-1-gauntlet", "format-1-history"):
        desk.run("run", f"{config}.toml", "--db", "fresh.db")
    first_of_ladder = desk.query(
        "SELECT 3 * first_group FROM stages WHERE kind = 'ladder'", db="format-1-history.db"
    )[0][0]
    results, _, replays = desk.contents("format-1-history.db")
    fresh = desk.contents("fresh.db")
    assert fresh[0] == [row for row in results if row[0] < first_of_ladder]
    assert fresh[2] == [row for row in replays if row[0] < first_of_ladder]


@pytest.mark.parametrize("output", ["new.db", "format-1-shard.db"])
def test_an_old_shard_merges_with_a_new_one(desk, output):
    sample(desk, "format-1.db")
    sample(desk, "format-1-shard.db")
    desk.run("run", "format-1.toml", "--shard", "1/2", "--db", "odd.db")
    assert "the plan is complete" in desk.run("merge", output, "format-1-shard.db", "odd.db").stderr
    assert desk.contents(output) == desk.contents("format-1.db")


def test_the_old_store_is_taken_over_and_its_builds_are_made_again_once(desk):
    bots = [
        desk.python_bot(name, f"boards()  # {name}", build="true") for name in ("plain", "suspect")
    ]
    desk.write("bots/suspect/bot.o", "left over")
    desk.config(bots, {"max_ticks": 5}, rounds=1)
    desk.run("run")
    # But for these, the store is as the first release left it.
    for listing in desk.folder.glob(".snakeladder/versions/*/contents"):
        listing.unlink()
    said = desk.run("run").stderr
    assert "building suspect" in said and "building plain" in said and desk.count() == 2
    assert "building" not in desk.run("run").stderr
    desk.python_bot("plain", "boards(); move()")
    assert desk.json("match", "plain@prev", "plain")[0]["died_at"] == 1


def test_a_kill_during_the_migration_leaves_the_old_format_whole(desk):
    db = sample(desk, "format-1.db")
    # So many of these that copying them takes a while.
    with contextlib.closing(sqlite3.connect(db)) as connection, connection:
        connection.executemany(
            "INSERT INTO ferret_counts VALUES (?, ?, 1)",
            ((y, x) for y in range(100, 900) for x in range(500)),
        )
    before = desk.contents(db.name)
    for _ in range(20):
        shutil.copy(db, desk.folder / "killed.db")
        run = desk.start("run", "format-1.toml", "--db", "killed.db")
        log = desk.folder / "killed.db-wal"
        while run.poll() is None and size_of(log) <= 100_000:
            time.sleep(0.001)
        run.kill()
        run.communicate()
        if version_of(desk, "killed.db") == 1:
            break
    assert version_of(desk, "killed.db") == 1 and desk.contents("killed.db") == before
    desk.run("run", "format-1.toml", "--db", "killed.db")
    assert version_of(desk, "killed.db") == 3 and desk.contents("killed.db") == before
