"""A run shares its database with SQLite's other clients, and with `cp`."""

import contextlib
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from harness import NOBODY, ROOT, builtins, wait_until

JOURNALS = pytest.mark.parametrize("flags", [[], ["--shard", "0/2"]], ids=["wal", "rollback"])


def start_slow_run(desk, flags):
    bots = [desk.timed_bot("slow", "sleep", 2), *builtins("random")]
    desk.config(bots, {"max_ticks": 5}, {"move_ms": 10_000}, seed=1, rounds=10**6)
    run = desk.start("run", "-j", 1, "--db", "tournament.db", *flags)
    wait_for_more(desk)
    return run


def wait_for_more(desk):
    before = desk.count()
    wait_until(lambda: desk.count() > before)


@contextlib.contextmanager
def browser(desk, begin="BEGIN IMMEDIATE"):
    client = sqlite3.connect(desk.folder / "tournament.db", timeout=60, isolation_level=None)
    with contextlib.closing(client):
        client.execute(begin)
        yield client


def read_until(run, words):
    assert any(words in line for line in run.stderr)


def ids(desk, db="tournament.db"):
    return [match for match, in desk.query("SELECT id FROM matches ORDER BY id", db=db)]


def assert_same_as_unbroken(desk, flags):
    desk.run("run", "-j", 1, "--db", "unbroken.db", "--matches", desk.count(), *flags)
    assert desk.contents() == desk.contents("unbroken.db")


@JOURNALS
def test_an_open_edit_is_waited_for(desk, flags):
    run = start_slow_run(desk, flags)
    with browser(desk, "BEGIN EXCLUSIVE") as client:
        client.execute("CREATE TABLE notes AS SELECT 'mine'")
        read_until(run, "another program is reading or editing")
        client.execute("COMMIT")
    wait_for_more(desk)
    run.terminate()
    played = re.search(r"played ([\d,]+) matches", run.communicate(timeout=60)[1])[1]
    assert run.returncode == 130 and desk.count() == int(played.replace(",", ""))
    assert desk.query("SELECT * FROM notes") == [("mine",)]


def test_an_interrupt_during_an_open_edit_ends_the_run_and_loses_nothing(desk):
    desk.config(builtins("random", "greedy"), {"max_ticks": 300}, seed=1, rounds=10**7)
    run = desk.start("run", "-j", 1)
    wait_for_more(desk)
    with browser(desk):
        read_until(run, "another program is reading or editing")
        run.send_signal(signal.SIGINT)
        said = run.communicate(timeout=60)[1]
    rescued = ids(desk, "tournament.rescued.db")
    assert run.returncode == 130 and f"the last {len(rescued)} matches are in" in said
    assert rescued and not set(rescued) & set(ids(desk))
    desk.run("merge", "tournament.db", "tournament.rescued.db")
    assert_same_as_unbroken(desk, [])


@JOURNALS
def test_a_vacuum_is_harmless(desk, flags):
    run = start_slow_run(desk, flags)
    sizes = []
    for edits in (["CREATE TABLE mine AS SELECT zeroblob(2000000)"], ["DROP TABLE mine", "VACUUM"]):
        for sql in [*edits, "PRAGMA wal_checkpoint(TRUNCATE)"]:
            desk.query(sql)
        sizes.append((desk.folder / "tournament.db").stat().st_size)
        (desk.folder / "tournament.db").touch()
        wait_for_more(desk)
    run.terminate()
    assert "error" not in run.communicate(timeout=60)[1] and run.returncode == 130
    assert sizes[1] < sizes[0] and desk.query("PRAGMA integrity_check") == [("ok",)]
    desk.run("replay", "tournament.db", "--verify")


def has_runner(desk):
    """A runner locks a byte past 1 GiB, just before it connects."""
    inode = (desk.folder / "tournament.db").stat().st_ino
    return f":{inode} {2**30 + 4096} " in Path("/proc/locks").read_text()


def give_companions_to(desk, user):
    for ending in ("wal", "shm"):
        os.chown(desk.folder / f"tournament.db-{ending}", user, user)


@contextlib.contextmanager
def root_beginning_to_read(desk):
    """Holds the moment after root's SQLite has made its files, and before it hands them over."""
    if os.geteuid() != 0:
        pytest.skip("needs two users")
    desk.become_ordinary_user()
    desk.config(builtins("random", "greedy"), {"max_ticks": 5}, rounds=10)
    desk.run("run", "--matches", 2)
    # The desk would otherwise give all files to its user before each command.
    desk.user = None
    desk.prefix = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    with browser(desk, "SELECT count(*) FROM matches"):
        give_companions_to(desk, 0)
        yield


def test_a_run_waits_for_the_files_that_roots_reader_is_about_to_hand_over(desk):
    with root_beginning_to_read(desk):
        run = desk.start("run")
        wait_until(lambda: run.poll() is not None or has_runner(desk))
        time.sleep(0.3)
        give_companions_to(desk, NOBODY)
        run.communicate(timeout=60)
    assert run.returncode == 0 and desk.count() == 20


def test_a_run_names_the_files_that_it_may_never_write(desk):
    with root_beginning_to_read(desk):
        assert "any -wal or -shm file" in desk.run("run", status=3).stderr


def make_larger_database(desk):
    desk.config(builtins("random", "greedy"), {"max_ticks": 5}, file="other.toml", rounds=3000)
    desk.run("run", "other.toml", "--db", "copied")


def make_backup(desk):
    desk.query("VACUUM INTO ?", str(desk.folder / "copied"))
    wait_for_more(desk)


def make_copy_of_same_size(desk):
    desk.query("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copy(desk.folder / "tournament.db", desk.folder / "copied")
    wait_for_more(desk)
    desk.query("PRAGMA wal_checkpoint(TRUNCATE)")
    # The second commit from now begins after the runner has seen that checkpoint.
    wait_for_more(desk)
    wait_for_more(desk)


COPIED = {
    "empty": lambda desk: desk.write("copied", ""),
    "text": lambda desk: desk.write("copied", "text\n" * 500_000),
    "larger": make_larger_database,
    "backup": make_backup,
    "same size": make_copy_of_same_size,
}


@JOURNALS
@pytest.mark.parametrize("copied", COPIED)
def test_a_file_copied_over_the_database_is_noticed_and_both_are_kept(desk, copied, flags):
    run = start_slow_run(desk, flags)
    COPIED[copied](desk)
    # The lock keeps the copy from landing in the middle of a commit.
    with browser(desk) as client:
        stored = client.execute("SELECT * FROM results ORDER BY match_id, seat").fetchall()
        subprocess.run(["cp", "copied", "tournament.db"], cwd=desk.folder, check=True)
        client.execute("ROLLBACK")
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 3 and "emptied or overwritten" in said
    assert (desk.folder / "tournament.db").read_bytes() == (desk.folder / "copied").read_bytes()
    assert not list(desk.folder.glob("tournament.db-*"))
    rescued = "tournament.rescued.db"
    assert f"the last {desk.count(db=rescued)} matches are in {desk.folder / rescued}" in said
    saved = desk.query("SELECT * FROM results ORDER BY match_id, seat", db=rescued)
    assert saved[: len(stored)] == stored
    desk.run("replay", rescued, "--verify")


def test_rescued_matches_complete_the_backup_that_was_restored(desk):
    run = start_slow_run(desk, [])
    make_backup(desk)
    with browser(desk):
        subprocess.run(["cp", "copied", "tournament.db"], cwd=desk.folder, check=True)
    assert run.wait(timeout=60) == 3
    desk.run("merge", "tournament.db", "tournament.rescued.db")
    assert desk.count() > desk.count(db="copied")
    assert_same_as_unbroken(desk, [])


@JOURNALS
def test_the_manuals_backup_copies_a_live_file(desk, flags):
    desk.config(builtins("random", "greedy"), {"max_ticks": 5}, rounds=10**8)
    run = desk.start("run", "-j", 1, "--db", "tournament.db", *flags)
    before = wait_until(desk.count)
    manual = (ROOT / "docs/database.md").read_text()
    command = re.search("^.*sqlite3 .*VACUUM INTO.*$", manual, re.MULTILINE)[0]
    subprocess.run(command, shell=True, cwd=desk.folder, check=True, timeout=60)
    wait_for_more(desk)
    assert run.poll() is None
    run.kill()
    assert desk.count(db="backup.db") >= before
    assert (desk.folder / "backup.db").stat().st_mode & 0o077 == 0
    desk.run("replay", "backup.db", "--verify")


def test_a_users_trigger_keeps_its_own_way_with_conflicts(desk):
    desk.config(builtins("random", "flood"), {"max_ticks": 5}, rounds=3)
    desk.run("run", "--matches", 2)
    desk.query("CREATE TABLE seen(entrant INTEGER PRIMARY KEY)")
    desk.query(
        "CREATE TRIGGER note AFTER INSERT ON seats"
        " BEGIN INSERT OR IGNORE INTO seen VALUES (new.entrant); END"
    )
    desk.run("run")
    assert desk.count() == 6 and desk.query("SELECT * FROM seen") == [(0,), (1,)]
