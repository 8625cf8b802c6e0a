import re
import resource
import shutil
import subprocess

import pytest
from harness import ROOT, builtins, wait_until
from faulty_machine import be_faulty, prepare_moody_bot

BOTS = builtins("straight", "random", "greedy", "chaser")
SHORT = {"max_ticks": 40}


@pytest.fixture
def shards(desk):
    desk.config([*BOTS, desk.timed_bot("process", "spin", 0)], SHORT, rounds=4)
    desk.run("run")
    for index in range(3):
        desk.run("run", "--shard", f"{index}/3", "--db", f"{index}.db")
    return desk


def test_shards_merge_to_what_one_machine_plays(shards):
    assert [shards.count(db=f"{index}.db") for index in range(3)] == [28, 26, 26]
    shards.run("run", "--shard", "1/2")
    inputs = ["2.db", "tournament.shard-1-of-2.db", "0.db", "1.db", "0.db"]
    for name, order in (("a.db", inputs), ("b.db", inputs[::-1])):
        assert "the plan is complete" in shards.run("merge", name, *order).stderr
        assert shards.contents(name) == shards.contents()
    assert shards.json("rank", "a.db") == shards.json("rank", "tournament.db")


def test_what_is_missing_is_named_and_run_plays_it(shards):
    message = shards.run("merge", "out.db", "0.db").stderr
    assert "52 matches" in message and "shard 1/3, 2/3" in message
    assert "in shard 1/3;" in shards.run("merge", "out.db", "2.db").stderr
    assert "played 26 matches" in shards.run("run", "--db", "out.db").stderr
    assert shards.contents("out.db") == shards.contents()


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"seed": 2}, "seed is 1 there and 2 here"),
        ({"board": {"max_ticks": 41}}, "max_ticks"),
        ({"bots": [*BOTS, {"name": "process", "builtin": "flood"}]}, "versions differ: process"),
        ({"bots": BOTS}, "other bots"),
    ],
    ids=range(4),
)
def test_a_shard_of_another_tournament_is_refused(shards, change, cause):
    shards.config(
        **{"bots": [*BOTS, shards.timed_bot("process", "spin", 0)], "board": SHORT, "rounds": 4}
        | change
    )
    shards.run("run", "--shard", "1/3", "--db", "odd.db")
    before = (shards.folder / "0.db").read_bytes()
    assert cause in shards.refusal("merge", "0.db", "odd.db")
    assert (shards.folder / "0.db").read_bytes() == before


@pytest.fixture
def faulty(desk):
    """Two sound shards, and the second of them as a faulty machine plays it."""
    prepare_moody_bot(desk, rounds=24)
    for name, index in (("0.db", 0), ("1.db", 1)):
        desk.run("run", "--shard", f"{index}/2", "--db", name)
    desk.run("run", "--shard", "1/2", "--db", "it's bad.db", preexec_fn=be_faulty)
    return desk


def test_an_input_with_unlike_forfeits_needs_force(faulty):
    evidence = (
        "it's bad.db has more forfeits than chance explains: moody forfeited by exit in 12 of 12"
    )
    for others in (["0.db"], ["0.db", "1.db"], ["1.db"]):
        said = faulty.refusal("merge", "all.db", *others, "it's bad.db")
        assert evidence in said and "--force" in said and not (faulty.folder / "all.db").exists()
    before = (faulty.folder / "0.db").read_bytes()
    assert evidence in faulty.refusal("merge", "0.db", "it's bad.db")
    assert evidence in faulty.refusal("merge", "it's bad.db", "0.db")
    assert (faulty.folder / "0.db").read_bytes() == before
    assert evidence in faulty.run("merge", "--force", "0.db", "it's bad.db").stderr
    assert (faulty.count(db="0.db"), faulty.count("death = 'exit'", db="0.db")) == (48, 24)


def test_equal_machines_that_played_the_same_matches_need_no_force(desk):
    desk.config(BOTS[:2], {"max_ticks": 3}, rounds=400)
    for index in range(2):
        desk.run("run", "--db", f"{index}.db")
        time_out = "UPDATE seats SET death = 6, place = 3 WHERE seat = 0 AND match_id / 2 % 20 = ?"
        desk.query(time_out, index, db=f"{index}.db")
    assert "disagree on 80 matches" in desk.run("merge", "all.db", "0.db", "1.db").stderr


def test_duplicates_that_disagree_are_told_of_with_a_way_to_get_the_other(faulty):
    assert "warning" not in faulty.run("merge", "sound.db", "0.db", "1.db").stderr
    assert "warning" not in faulty.run("merge", "sound.db", "1.db").stderr
    faulty.run("merge", "all.db", "it's bad.db")
    said = faulty.run("merge", "all.db", "1.db").stderr
    assert "disagree on 24 matches" in said and faulty.count("death = 'exit'", db="all.db") == 24
    assert "kept, from all.db: 1. straight, 2. moody (exit)" in said
    assert "dropped, from 1.db: 1. " in said
    remedy = re.search("^  (snakeladder merge .*)", said, re.MULTILINE)[1]
    path = f"{faulty.program.parent}:/usr/bin:/bin"
    subprocess.run(remedy, shell=True, check=True, cwd=faulty.folder, env={"PATH": path})
    assert faulty.contents("NEW.db") == faulty.contents("1.db")


def test_a_failed_or_killed_merge_harms_nothing(desk):
    desk.config(BOTS, {"max_ticks": 3}, rounds=5000)
    for index in range(2):
        desk.run("run", "--shard", f"{index}/2", "--db", f"{index}.db")
    before = [(desk.folder / name).read_bytes() for name in ("0.db", "1.db")]
    desk.run(
        "merge",
        "0.db",
        "1.db",
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2),
    )
    merge = desk.start("merge", "0.db", "1.db")
    wait_until(lambda: list(desk.folder.glob(".snakeladder-merge-*/merged.db")))
    merge.kill()
    assert merge.wait() == -9
    assert [(desk.folder / name).read_bytes() for name in ("0.db", "1.db")] == before
    desk.run("merge", "0.db", "1.db")
    assert desk.count(db="0.db") == 60000 and not list(desk.folder.glob(".snakeladder-merge-*"))


@pytest.mark.parametrize("old", [False, True])
def test_what_a_user_added_to_the_output_stays(desk, old):
    shutil.copy(ROOT / "tests/data/format-1.toml", desk.folder / "tournament.toml")
    desk.run("run")
    shutil.copy(
        ROOT / "tests/data/format-1.db" if old else desk.folder / "tournament.db",
        desk.folder / "out.db",
    )
    for sql in (
        'CREATE TABLE "my ""notes"(id INTEGER PRIMARY KEY, "a b", twice AS (2 * id))',
        """INSERT INTO "my ""notes" VALUES (5, x'00ff'), (7, 1.5), (8, NULL)""",
        'CREATE VIEW mine AS SELECT * FROM "my ""notes"',
        "CREATE INDEX by_ticks ON matches(ticks)",
    ):
        desk.query(sql, db="out.db")
    desk.run("merge", "out.db", "tournament.db")
    assert desk.query("SELECT * FROM mine", db="out.db") == [
        (5, b"\0\xff", 10),
        (7, 1.5, 14),
        (8, None, 16),
    ]
    schema = "SELECT name FROM sqlite_schema"
    added = set(desk.query(schema, db="out.db")) - set(desk.query(schema))
    assert added == {('my "notes',), ("mine",), ("by_ticks",)}


def test_shards_from_another_folder_merge_under_the_config_beside_the_output(desk):
    desk.config(BOTS, SHORT, rounds=2)
    desk.write("incoming/README", "")
    for index in range(2):
        desk.run("run", "--shard", f"{index}/2", "--db", "shard.db")
        (desk.folder / "shard.db").rename(desk.folder / f"incoming/{index}.db")
        desk.run("merge", "tournament.db", f"incoming/{index}.db")
    desk.config([*BOTS[:3], BOTS[3] | {"disqualified": "late"}], SHORT, rounds=2)
    assert desk.json("rank", "tournament.db")[-1]["disqualified"] == "late"


@pytest.mark.parametrize(
    "sql, cause",
    [
        ("CREATE TABLE Logs(text)", "of your own called logs"),
        ("ALTER TABLE matches ADD COLUMN note", "added column, note"),
        ("CREATE VIRTUAL TABLE search USING fts5(text)", "search cannot be carried over"),
    ],
)
def test_what_a_user_added_and_cannot_stay_is_named(desk, sql, cause):
    for name in ("format-1.db", "format-1-shard.db", "format-1.toml"):
        shutil.copy(ROOT / "tests/data" / name, desk.folder)
    desk.query(sql, db="format-1.db")
    before = (desk.folder / "format-1.db").read_bytes()
    assert cause in desk.refusal("merge", "format-1.db", "format-1-shard.db")
    if "Logs" in sql:
        assert cause in desk.refusal("run", "format-1.toml")
    assert (desk.folder / "format-1.db").read_bytes() == before and desk.json("rank", "format-1.db")
