"""Reading needs neither the right to write nor room on the disk."""

import os
import shutil
import subprocess

import pytest
from harness import NOBODY, PYTHON, builtins

# It dies with the lengths changed: committed to the log, or half written beside a journal.
KILLED_WRITER = """
import os, sqlite3, sys
client = sqlite3.connect("kept/t.db")
client.executescript(f"PRAGMA journal_mode = {sys.argv[1]}; PRAGMA wal_autocheckpoint = 0")
client.execute("PRAGMA cache_size = 1")
client.execute("UPDATE seats SET length = length + 100")
if sys.argv[1] == "WAL":
    client.commit()
os._exit(0)
"""

READERS = ["rank", "stats", "status", "export"]


def leave_behind(desk, state):
    """Puts a database in this state into kept/, and returns what `export` should make of it."""
    (desk.folder / "kept").mkdir()
    desk.config(builtins("random", "greedy"), {"max_ticks": 5}, rounds=500)
    desk.run("run", "--db", "kept/t.db")
    if state != "closed":
        mode = "DELETE" if state == "journal" else "WAL"
        subprocess.run([PYTHON, "-c", KILLED_WRITER, mode], cwd=desk.folder, check=True)
        assert (desk.folder / f"kept/t.db-{state.split()[0]}").stat().st_size > 0
    if state == "wal":
        (desk.folder / "kept/t.db-shm").unlink()
    shutil.copytree(desk.folder / "kept", desk.folder / "mended")
    rows = desk.json("export", "mended/t.db")
    assert all((row["length"] > 100) == state.startswith("wal") for row in rows)
    return [row["length"] for row in rows]


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def forbid_writing(desk, folder_mode):
    if os.geteuid() == 0:
        desk.become_ordinary_user()
    for file in (desk.folder / "kept").iterdir():
        file.chmod(0o444)
    (desk.folder / "kept").chmod(folder_mode)


STATES = pytest.mark.parametrize("state", ["closed", "wal", "wal and shm", "journal"])


@STATES
@pytest.mark.parametrize("folder_mode", [0o555, 0o755], ids=oct)
def test_a_killed_runs_files_can_be_read_without_the_right_to_write(desk, state, folder_mode):
    lengths = leave_behind(desk, state)
    forbid_writing(desk, folder_mode)
    (desk.folder / "tmp").mkdir()
    desk.environment["TMPDIR"] = str(desk.folder / "tmp")
    before = files_in(desk.folder / "kept")
    assert [row["length"] for row in desk.json("export", "kept/t.db")] == lengths
    for reader in READERS:
        desk.run(reader, "kept/t.db")
    desk.run("merge", "all.db", "kept/t.db")
    assert files_in(desk.folder / "kept") == before and not files_in(desk.folder / "tmp")
    (desk.folder / "kept").chmod(0o755)


@pytest.mark.parametrize("state, remedy", [("wal", "ask its owner"), ("journal", "may write")])
def test_a_companion_that_cannot_be_read_is_named(desk, state, remedy):
    leave_behind(desk, state)
    forbid_writing(desk, 0o755)
    (desk.folder / f"kept/t.db-{state}").chmod(0)
    said = desk.run("rank", "kept/t.db", status=3).stderr
    assert f"t.db-{state}" in said and remedy in said


@STATES
@pytest.mark.parametrize("user", [0, NOBODY])
def test_readers_work_on_a_full_disk(desk, state, user):
    if os.geteuid() != 0:
        pytest.skip("only root can mount a disk")
    lengths = leave_behind(desk, state)
    (desk.folder / "disk").mkdir()
    desk.folder.chmod(0o755)
    desk.program = shutil.copy(desk.program, desk.folder)
    fill = f"""mount -t tmpfs -o size=1m none disk; cp kept/* disk; chown {user} disk/*
        ! head -c 2M /dev/zero > disk/rest 2> /dev/null
        TMPDIR=$PWD/disk exec setpriv --reuid={user} "$@" """
    desk.prefix = ["unshare", "--mount", "sh", "-ec", fill, "sh"]
    assert [row["length"] for row in desk.json("export", "disk/t.db")] == lengths
    for reader in READERS:
        desk.run(reader, "disk/t.db")
