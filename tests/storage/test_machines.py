"""Each match knows its machine, `status` shows the machines, and `discard` takes one out."""

import contextlib
import csv
import io
import json
import shutil
import socket
import sqlite3

import pytest
from harness import ROOT, builtins, wait_until

DB = "tournament.db"
SMALL = {"width": 10, "height": 10, "max_ticks": 30}
BOTS = builtins("flood", "greedy", "random", "chaser")
HOST = socket.gethostname()
BY_MACHINE = "SELECT machine, count(DISTINCT match_id) FROM results GROUP BY 1"


def play_as(desk, machine, *words, db=DB):
    """Plays here, and then says in the file that this call was played on that machine."""
    desk.run(*words, "--db", db, "-j", 1, status=None)
    desk.query(
        "UPDATE calls SET machine = ?, cores = 8, slowdown = 1.5"
        " WHERE id = (SELECT max(id) FROM calls)",
        machine,
        db=db,
    )


def play_on_four(desk, bots=BOTS, **top):
    desk.config(bots, SMALL, rounds=3, **top)
    for machine, matches in [("lab/a", 5), ("labour/a", 4), ("lab/b", 7), ("", 99)]:
        play_as(desk, machine, "run", "--matches", matches)


def discarded(desk):
    return sorted(file.name for file in desk.folder.glob("*.discarded*"))


def test_the_views_and_the_export_name_each_matchs_machine(desk):
    play_on_four(desk, [*BOTS[:3], {"name": "dead", "command": "false"}])
    played = {"lab/a": 5, "labour/a": 4, "lab/b": 7, HOST: 20}
    desk.run("merge", "copy.db", DB, "--force")
    for db in (DB, "copy.db"):
        assert dict(desk.query(BY_MACHINE, db=db)) == played
        exported = desk.json("export", db)
        assert list(exported[0])[-5] == "machine"
        assert [(row["match_id"], row["machine"]) for row in exported] == desk.query(
            "SELECT match_id, machine FROM results ORDER BY match_id", db=db
        )
        forfeits = "SELECT count(*) FROM results WHERE machine = ? AND bot = 'dead'"
        assert desk.query("SELECT * FROM machines ORDER BY 1", db=db) == [
            (name, HOST, 8, 1.5, played[name], desk.query(forfeits, name, db=db)[0][0])
            for name in sorted(played)
        ]


@pytest.mark.parametrize("name", ["format-1.db", "format-2.db"])
def test_older_formats_have_machines_before_and_after_their_migration(desk, name):
    for file in (name, "format-1.toml"):
        shutil.copy(ROOT / "tests/data" / file, desk.folder)
    host = None if name == "format-1.db" else desk.query("SELECT host FROM calls", db=name)[0][0]
    forfeits = desk.query(
        "SELECT count(*) FROM results WHERE death NOT IN ('self', 'collision', 'head-on')", db=name
    )[0][0]
    row = (host, host, None, 1, desk.count(db=name), forfeits)
    assert "knows no machine" in desk.refusal("discard", name, "--machine", "")
    assert desk.query("PRAGMA user_version", db=name) != [(3,)]
    for _ in range(2):
        assert {seat["machine"] for seat in desk.json("export", name)} == {host}
        [shown] = desk.json("status", name)["machines"]
        assert tuple(shown.values()) == (*row, None, None)
        desk.run("run", "format-1.toml", "--db", name)
    assert desk.query("SELECT * FROM machines", db=name) == [row]


def states(desk):
    return {row["machine"]: row["state"] for row in desk.json("status")["machines"]}


def test_status_shows_each_machines_state_and_cause_in_every_format(desk):
    play_on_four(desk)
    cause = 'no "python3", \x1b[2Jand\nmore'
    desk.query("DELETE FROM machine_states")
    desk.query("INSERT INTO machine_states VALUES ('lab/b', 'b', 4, 2, 'finished', '', 7)")
    desk.query("INSERT INTO machine_states VALUES ('box/0', '', 0, 1, 'set aside', ?, 0)", cause)
    machines = desk.json("status")["machines"]
    assert [tuple(row.values()) for row in machines[:2]] == [
        ("lab/b", "b", 4, 2, 7, 0, "finished", None),
        ("box/0", None, None, None, 0, 0, "set aside", cause),
    ]
    assert {row["machine"] for row in machines[2:]} == {"lab/a", "labour/a", HOST}
    [record] = csv.DictReader(io.StringIO(desk.run("status", "--format", "csv").stdout))
    assert json.loads(record["machines"]) == machines
    text = desk.run("status").stdout
    [line] = [line for line in text.splitlines() if line.startswith("box/0")]
    assert "set aside" in line and "more" in line and "\x1b" not in text
    assert "nothing to discard" in desk.run("discard", "--machine", "box").stderr


def test_a_killed_runners_machines_are_not_said_to_be_playing(desk):
    desk.config(BOTS, SMALL, rounds=1)
    desk.run("run")
    desk.query("UPDATE progress SET is_over = 0")
    desk.query("INSERT INTO machine_states VALUES ('lab/a', 'a', 4, 1, 'playing', '', 0)")
    assert states(desk)["lab/a"] == "lost"

    # The next runner holds the file while it builds, and has said nothing of its own yet.
    desk.config([*BOTS, desk.python_bot("slow", "boards()", build="sleep 60")], SMALL, rounds=1)
    run = desk.start("run")
    assert any("building slow" in line for line in run.stderr)
    assert desk.json("status")["playing"] and "playing" not in states(desk).values()
    desk.query("INSERT INTO machine_states VALUES ('lab/b', 'b', 4, 1, 'playing', '', 0)")
    assert states(desk)["lab/b"] == "playing"
    assert "a runner is using it" in desk.run("discard", "--machine", HOST, status=3).stderr
    run.kill()
    wait_until(lambda: states(desk)["lab/b"] == "lost")


def test_discarded_matches_count_nowhere_and_come_back_by_merge_or_by_run(either_desk):
    desk = either_desk
    talker = desk.python_bot("talker", "boards(); print('stat: depth=1', file=sys.stderr)")
    play_on_four(desk, [*BOTS[:3], talker])
    desk.config([*BOTS[:2], BOTS[2] | {"disqualified": "late"}, talker], SMALL, rounds=3)
    desk.run("run")
    desk.query("CREATE TABLE mine AS SELECT 'kept'")
    (desk.folder / DB).chmod(0o640)

    def everything(db=DB):
        views = ["results", "forfeits", "metrics", "groups", "machines", "ferret_cells"]
        return [desk.query(f"SELECT * FROM {view} ORDER BY 1, 2", db=db) for view in views]

    before, contents, ranking = everything(), desk.contents(), desk.json("rank")
    assert all(before)
    assert "moved 12 matches of lab" in desk.run("discard", DB, "--machine", "lab").stderr
    [side] = discarded(desk)
    assert side == "tournament.discarded-lab.db"
    assert (desk.folder / side).stat().st_mode & 0o777 == 0o640
    assert dict(desk.query(BY_MACHINE, db=side)) == {"lab/a": 5, "lab/b": 7}
    assert desk.query("SELECT machine, matches FROM machines ORDER BY 2") == [
        ("labour/a", 4),
        (HOST, 20),
    ]
    assert sum(row["matches"] for row in desk.json("rank")) == 2 * desk.count("counted")
    assert desk.query("PRAGMA foreign_key_check") == []
    for db in (DB, side):
        desk.run("replay", db, "--verify")
    # A merge works out afresh which matches count, and the ferret's steps in them.
    desk.run("merge", "fresh.db", DB)
    assert everything("fresh.db") == everything()
    assert "nothing to discard" in desk.run("discard", DB, "--machine", "lab").stderr

    desk.run("merge", "--force", "fresh.db", side)
    assert everything("fresh.db") == before
    desk.config([*BOTS[:3], talker], SMALL, rounds=3)
    desk.run("run")
    desk.config([*BOTS[:2], BOTS[2] | {"disqualified": "late"}, talker], SMALL, rounds=3)
    assert desk.json("run") == ranking and desk.contents() == contents
    assert desk.query("SELECT * FROM mine") == [("kept",)] and discarded(desk) == [side]


def test_a_kill_between_the_two_files_loses_nothing(desk):
    play_on_four(desk)
    before = desk.contents()
    desk.query("PRAGMA journal_mode = DELETE")
    # Under a rollback journal, this reader keeps the removal from being committed.
    with contextlib.closing(sqlite3.connect(desk.folder / DB, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM matches").fetchall()
        discard = desk.start("discard", "--machine", "lab/b")
        wait_until(lambda: discarded(desk))
        discard.kill()
        discard.communicate()
    assert desk.contents() == before and desk.count(db=discarded(desk)[0]) == 7
    desk.run("discard", "--machine", "lab/b")
    assert desk.count() == 29 and len(discarded(desk)) == 2
    desk.run("merge", DB, *discarded(desk))
    assert desk.contents() == before


def test_an_unknown_name_is_refused_with_the_known_ones(desk):
    play_on_four(desk)
    said = desk.refusal("discard", DB, "--machine", "la")
    assert all(name in said for name in ("lab/a", "lab/b", "labour/a", HOST))


def assert_refused(desk, machine, cause):
    before = desk.contents()
    assert cause in desk.refusal("discard", "--machine", machine)
    assert desk.contents() == before and not discarded(desk)


@pytest.mark.parametrize("kind", ["swiss", "knockout", "double-elimination"])
def test_only_a_contests_latest_round_can_be_discarded(desk, kind):
    desk.config(BOTS, SMALL, rounds=2, format=kind)
    desk.run("run", "--db", "whole.db")
    but_last = desk.count("round < (SELECT max(round) FROM results)", db="whole.db")
    play_as(desk, "early", "run", "--matches", but_last)
    play_as(desk, "late", "run")
    assert_refused(desk, "early", f"round 2 of the {kind} was paired by their results in round 1")
    desk.run("discard", "--machine", "late")
    assert desk.count() == but_last
    desk.run("run")
    assert desk.contents() == desk.contents("whole.db")


def test_only_what_followed_a_ladder_can_be_discarded(desk):
    desk.config(BOTS, SMALL, rounds=1)
    play_as(desk, "before", "run", "--matches", 4)
    play_as(desk, "during", "ladder", "--matches", 4)
    play_as(desk, "after", "run")
    for machine in ("before", "during"):
        assert_refused(desk, machine, "the ladder chose its later pairings")
    desk.run("discard", "--machine", "after")
    assert desk.count() == 8


def test_a_tuning_run_cannot_be_discarded_from(desk):
    desk.config(BOTS, SMALL)
    play_as(desk, "lab/a", "tune", "flood", "--vary", "room=0..4", "--matches", 8)
    assert_refused(desk, "lab", "`tune` chose its later values")


@pytest.mark.parametrize(
    "words",
    [["sprt", "flood", "random", "--elo1", 100], ["sweep", "flood", "greedy", "--rounds", 4]],
)
def test_a_test_or_a_sweep_plays_discarded_matches_again_to_the_same_answer(desk, words):
    desk.config(BOTS, SMALL)
    play_as(desk, "lab/a", *words, "--matches", 5)
    answer = desk.json(*words, "--db", DB, "-j", 1)
    said = desk.run("discard", "--machine", "lab").stderr
    assert f"the same `{words[0]}` command plays them again" in said
    assert desk.json("status")["goal"] is None and desk.query("SELECT * FROM curves") == []
    assert desk.json(*words, "--db", DB, "-j", 1) == answer
    assert desk.count("match_id < 5") == 5
