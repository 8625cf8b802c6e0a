"""Nothing that is stored is lost or altered."""

import contextlib
import os
import shutil
import sqlite3
import stat
import subprocess

import pytest
from harness import builtins, wait_until

BOTS = builtins("flood1", "flood2", "greedy")


def endless(desk, *flags):
    desk.config(BOTS, rounds=10**7)
    run = desk.start("run", "-j", 1, "--db", "tournament.db", *flags)
    wait_until(lambda: (desk.folder / "tournament.db").exists())
    return run, wait_until(lambda: stored(desk))


def stored(desk, db="tournament.db"):
    with contextlib.suppress(sqlite3.OperationalError):
        return desk.query("SELECT count(*) FROM matches", db=db)[0][0]


ACCIDENTS = {
    "renamed": (lambda db: db.rename(db.with_name("day1.db")), "day1.db"),
    "removed": (lambda db: db.unlink(), "tournament.rescued.db"),
    "all removed": (
        lambda db: [file.unlink() for file in db.parent.glob("*.db*")],
        "tournament.rescued.db",
    ),
    "replaced": (
        lambda db: shutil.move(shutil.copy(__file__, db.with_name("x")), db),
        "tournament.rescued.db",
    ),
}


@pytest.mark.parametrize("flags", [[], ["--shard", "0/2"]], ids=["wal", "rollback"])
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_a_database_that_goes_in_mid_run_keeps_its_matches(desk, accident, flags):
    run, seen = endless(desk, *flags)
    happen, kept_in = ACCIDENTS[accident]
    happen(desk.folder / "tournament.db")
    said = run.communicate(timeout=60)[1]
    assert run.returncode == 3 and not (desk.folder / "tournament.db-wal").exists()
    assert (
        stored(desk, kept_in) >= seen
        and f"{stored(desk, kept_in)} matches are in {desk.folder / kept_in}" in said
    )
    desk.run("replay", kept_in, "--verify")


def test_a_log_that_is_removed_in_mid_run_is_noticed(desk):
    run, seen = endless(desk)
    (desk.folder / "tournament.db-wal").unlink()
    assert "-wal" in run.communicate(timeout=60)[1] and run.returncode == 3
    assert stored(desk) >= seen
    desk.run("replay", "tournament.db", "--verify")


@pytest.mark.parametrize(
    "reader",
    [["export"], ["replay", "0"], ["stats", "--format", "json"]],
    ids=lambda words: words[0],
)
def test_our_own_readers_hold_up_no_run_while_their_pipe_is_full(desk, reader):
    run, _ = endless(desk, "--shard", "0/2")
    wait_until(lambda: stored(desk) > 500)
    stalled = desk.start(reader[0], "tournament.db", *reader[1:], pipesize=4096)
    assert os.read(stalled.stdout.fileno(), 1)
    before = stored(desk)
    wait_until(lambda: stored(desk) > before + 500)
    assert stalled.poll() is None
    run.terminate()
    assert "another program" not in run.communicate()[1]


@pytest.mark.parametrize(
    "flags, words",
    [([], "-wal has grown to"), (["--shard", "0/2"], "is reading")],
    ids=["wal", "rollback"],
)
def test_another_programs_reading_is_told_of_and_ends_no_run(desk, flags, words):
    desk.config(
        builtins("straight1", "straight2"),
        {"max_ticks": 1, "width": 128, "height": 8},
        rounds=10**8,
    )
    desk.run("run", "--db", "tournament.db", "--matches", 2, *flags)
    run = desk.start("run", "--db", "tournament.db", *flags)
    wait_until(lambda: (stored(desk) or 0) > 2)
    with contextlib.closing(sqlite3.connect(desk.folder / "tournament.db", timeout=30)) as reader:
        rows = reader.execute("SELECT * FROM results")
        assert any(words in line for line in run.stderr)
        rows.close()
    run.terminate()
    run.communicate()
    assert run.returncode == 130


def test_a_database_takes_no_more_entrants_than_can_be_ranked(desk):
    desk.config(BOTS, {"max_ticks": 5}, rounds=1)
    ranking = desk.json("run")
    more = "WITH RECURSIVE n(id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id < ?)"
    add = f"{more} INSERT OR IGNORE INTO entrants(id, bot, name, version) SELECT id, 0, 'old', id FROM n"
    desk.query(add, 49999)
    desk.config(BOTS + builtins("random"), {"max_ticks": 5}, rounds=1)
    for command in ("run", "ladder"):
        assert "no room for random" in desk.refusal(command)
    assert desk.json("rank", "tournament.db") == ranking
    # The first release could leave one so.
    desk.query(add, 50001)
    assert desk.json("rank", "tournament.db") == ranking


def test_the_sandbox_setting_tells_of_the_matches_and_not_of_the_last_run(desk):
    def run(sandbox, rounds):
        desk.config(BOTS, {"max_ticks": 5}, {"sandbox": sandbox}, rounds=rounds)
        desk.run("run")
        return desk.query("SELECT value FROM settings WHERE key = 'sandbox'")[0][0]

    assert [run(True, 1), run(False, 1), run(False, 2), run(True, 2), run(True, 3)] == [
        "true"
    ] * 2 + ["false"] * 3
    assert desk.query("SELECT command, sandbox = 'off' FROM calls") == [
        ("run", 0),
        ("run", 1),
        ("run", 0),
    ]


def test_a_closed_config_makes_a_closed_database(desk):
    desk.config(BOTS, {"max_ticks": 5}, rounds=1).chmod(0o600)
    desk.run("run")
    assert stat.S_IMODE((desk.folder / "tournament.db").stat().st_mode) == 0o600


@pytest.mark.parametrize("words", [["report"], ["replay", 0]], ids=["report", "replay"])
def test_output_goes_through_pipes_and_links_and_keeps_a_files_mode(desk, words):
    desk.config(BOTS, {"max_ticks": 5}, rounds=1)
    desk.run("run")

    def write(name):
        return desk.run(words[0], "tournament.db", *words[1:], "-o", name)

    page = desk.write("page.html", "old", 0o640)
    write(page)
    assert stat.S_IMODE(page.stat().st_mode) == 0o640
    # Not /dev/stdout itself, which root would lose if this failed.
    (desk.folder / "stdout").symlink_to("/proc/self/fd/1")
    assert write("stdout").stdout == page.read_text()
    os.mkfifo(desk.folder / "pipe")
    with open(desk.folder / "heard", "w") as heard:
        listener = subprocess.Popen(["timeout", "60", "cat", desk.folder / "pipe"], stdout=heard)
        write("pipe")
        assert listener.wait() == 0
    (desk.folder / "link").symlink_to("target")
    write("link")
    assert (desk.folder / "pipe").is_fifo() and (desk.folder / "link").is_symlink()
    assert (
        page.read_text()
        == (desk.folder / "heard").read_text()
        == (desk.folder / "target").read_text()
    )


TABLES = [
    "settings",
    "bots",
    "entrants",
    "stages",
    "rosters",
    "planned_entrants",
    "planned_scenarios",
    "scenarios",
    "matches",
    "seats",
    "replays",
    "calls",
    "ferret_steps",
    "forfeit_evidence",
    "rating_history",
]


@pytest.mark.parametrize("table", TABLES)
def test_damage_is_named_and_crashes_nothing(desk, table):
    desk.config(
        [*BOTS[1:], {"name": "dead", "command": "false"}],
        {"max_ticks": 20},
        {"sandbox": False},
        rounds=1,
    )
    desk.run("run")
    desk.run("ladder", "--matches", 4)
    columns = [row[1] for row in desk.query(f"PRAGMA table_info({table})")]
    damages = [f"DROP TABLE {table}", f"DELETE FROM {table}"] + [
        f"UPDATE OR IGNORE {table} SET {column} = {value}"
        for column in columns
        for value in (-1, 10**9)
    ]
    if table == "settings":
        keys = [key for key, in desk.query("SELECT key FROM settings")]
        damages += [f"UPDATE settings SET value = '99' WHERE key = '{key}'" for key in keys]
    refusals = 0
    for damage in damages:
        shutil.copy(desk.folder / "tournament.db", desk.folder / "bad.db")
        (desk.folder / "merged.db").unlink(missing_ok=True)
        desk.query(damage, db="bad.db")
        for words in (
            ["report", "bad.db", "-o", "bad.html"],
            ["merge", "merged.db", "bad.db"],
            ["run", "--db", "bad.db", "--matches", 2],
        ):
            done = desk.run(*words, status=None)
            assert done.returncode == 0 or (done.returncode == 2 and "bad.db" in done.stderr), (
                damage,
                words,
                done.stderr,
            )
            refusals += done.returncode == 2
    assert refusals > 0
