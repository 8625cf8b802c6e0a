"""Commands that write one database take turns or are refused."""

import fcntl
import struct

import pytest
from harness import builtins, wait_until

MERGE_BYTE = 0x40000000 + 4098


@pytest.fixture
def shards(desk):
    bots = builtins("random", "greedy", "chaser")
    bots.append(desk.timed_bot("me", "spin", "{ms}") | {"params": {"ms": 0}})
    desk.config(bots[:3], {"max_ticks": 5}, seed=1, rounds=1000)
    desk.config(bots, {"max_ticks": 5}, file="trials.toml", seed=1, rounds=10**6)
    for index in range(3):
        desk.run("run", "--shard", f"{index}/3", "--db", f"{index}.db")
    (desk.folder / "link.db").symlink_to("all.db")
    return desk


def test_merges_at_once_into_a_new_file_all_get_their_turn(shards):
    # This holds the turn as a merge would, until all three have found that the file is empty.
    with open(shards.folder / "all.db", "w") as first:
        lock = struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, MERGE_BYTE, 1, 0)
        fcntl.fcntl(first, fcntl.F_OFD_SETLK, lock)
        names = ["all.db", "link.db", shards.folder / "all.db"]
        merges = [shards.start("merge", name, f"{at}.db") for at, name in enumerate(names)]
        assert all("waits for its turn" in merge.stderr.readline() for merge in merges)
        (shards.folder / "all.db").unlink()
    assert [merge.wait(timeout=60) for merge in merges] == [0, 0, 0]
    assert shards.count(db="all.db") == 6000 and (shards.folder / "link.db").is_symlink()


def test_a_run_and_merges_that_race_for_a_new_file_lose_nothing(shards):
    commands = [
        shards.start("merge", "link.db", "0.db"),
        shards.start("run", "--shard", "1/3", "--db", "all.db"),
        shards.start("merge", "all.db", "2.db"),
    ]
    said = [command.communicate(timeout=60)[1] for command in commands]
    done = [command.returncode == 0 for command in commands]
    assert any(done) and shards.count(db="all.db") == 2000 * sum(done)
    assert all(ok or "another" in words for ok, words in zip(done, said)), said


def test_every_other_writer_is_refused_while_a_runner_has_the_file(shards):
    shards.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    shards.environment["PATH"] = f"{shards.folder}/bin:/usr/bin:/bin"
    runner = shards.start("run", "trials.toml", "-j", 1, "--db", "all.db")
    wait_until(lambda: shards.count(db="all.db"))
    (shards.folder / "hard.db").hardlink_to(shards.folder / "all.db")
    trial = ["--config", "trials.toml", "--db", "link.db"]
    others = [
        shards.start(*words)
        for words in (
            ["merge", "link.db", "0.db"],
            ["run", "--db", "hard.db"],
            ["ladder", "--db", "link.db"],
            ["submit", "--shards", 2, "--db", "link.db"],
            ["sprt", "greedy", "random", *trial],
            ["sweep", "greedy", "random", "--against", "chaser", *trial],
            ["tune", "me", "--vary", "ms=0..9", *trial],
        )
    ]
    for other in others:
        said = other.communicate(timeout=60)[1]
        # An experiment may see first that the file is no use to it.
        cause = "holds a tournament" if other.returncode == 2 else "another runner"
        assert other.returncode in (2, 3) and cause in said, said
    assert runner.poll() is None


def test_a_refused_merge_leaves_no_output(shards):
    shards.config(builtins("random", "greedy"), file="other.toml", rounds=1)
    shards.run("run", "other.toml")
    assert "cannot be merged" in shards.refusal("merge", "link.db", "0.db", "other.db")
    assert not (shards.folder / "all.db").exists() and (shards.folder / "link.db").is_symlink()
