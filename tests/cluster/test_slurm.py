import contextlib
import os
import re
import shutil
import sqlite3

from harness import builtins, wait_until
from slurm_cluster import slurm_cluster
from faulty_machine import be_faulty, prepare_moody_bot

FOLDER = 'it\'s a "$(cup)" 100%'


def tournament(desk):
    bots = [
        desk.timed_bot("slow", "sleep", "{ms}") | {"params": {"ms": 10}},
        *builtins("random", "greedy"),
    ]
    (desk.folder / FOLDER).mkdir()
    (desk.folder / "timed").rename(desk.folder / FOLDER / "timed")
    return desk.config(
        bots,
        {"max_ticks": 20},
        {"move_ms": 5000},
        file=f"{FOLDER}/t.toml",
        rounds=10,
        scenarios=[
            {"name": "duel"},
            {"name": "trio", "players": 3},
            {"name": "wide", "players": 3, "width": 40},
        ],
    )


def test_a_real_cluster_with_tasks_killed_halfway(desk):
    config, db = tournament(desk), f"{FOLDER}/t.db"
    desk.run("run", config, "--db", "alone.db", "-j", 16)
    with slurm_cluster(desk) as slurm:
        assert (
            "invalid partition"
            in desk.run(
                "submit", config, "--shards", 2, "--", "-p", "none", status=3
            ).stderr.lower()
        )

        first = desk.start("submit", config, "--shards", 2, "--wait", "--", "--time=5")
        array = re.fullmatch(r"array job (\d+)\n", first.stdout.readline())[1]
        job = desk.folder / f"{db}.shards/1"
        wait_until(
            lambda: all(
                note.exists() and int(note.read_text()) > 0
                for note in (job / f"task-{task}.played" for task in "01")
            )
        )
        # One as by a node's failure, the other as at its time limit.
        slurm("scancel", "--full", "--signal=KILL", f"{array}_0")
        slurm("scancel", f"{array}_1")
        assert "still missing" in first.communicate(timeout=120)[1] and first.returncode == 3
        kept = desk.count(db=db)
        assert 0 < kept < 120

        # A user's own defaults for Slurm's tools would each break the jobs, or hide them.
        desk.environment |= {
            "SQUEUE_STATES": "S",
            "SQUEUE_NAMES": "mine",
            "SQUEUE_PARTITION": "other",
            "SQUEUE_USERS": "nobody",
            "SBATCH_ARRAY_INX": "0-3",
            "SBATCH_ERROR": "/no/such/folder/errors",
            "SBATCH_INPUT": "my-input",
        }
        second = desk.run("submit", config, "--shards", 3, "--wait")
        assert f"{120 - kept} matches in 3 tasks" in second.stderr and "greedy" in second.stdout
        assert desk.contents(db) == desk.contents("alone.db")
        assert "nothing to submit" in desk.run("submit", config, "--shards", 3).stderr
    assert not list(desk.folder.glob("**/shard-*.db"))


def test_submit_does_not_wait_because_sbatch_would(desk):
    desk.config(builtins("random", "flood"), rounds=2)
    desk.environment |= {"SBATCH_WAIT": "1", "SBATCH_ARRAY_INX": "0-3"}
    with slurm_cluster(desk) as slurm:
        desk.run("submit", "--shards", 1, "--", "--hold")
        queue = slurm("squeue", "--array", "--noheader", "--format=%j").split()
        assert sorted(queue) == ["snakeladder", "snakeladder-merge"]


def test_a_job_that_sbatch_waited_for_keeps_its_folder_if_it_fails(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\nexit 1\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    desk.config(builtins("random", "flood"))
    assert "merge job 7" in desk.run("submit", "--shards", 1, "--", "--wait").stdout
    desk.write("bin/sbatch", "#!/bin/sh\necho your limit is 7\nexit 1\n", 0o755)
    assert "refused the job" in desk.run("submit", "--shards", 1, status=3).stderr
    assert os.listdir(desk.folder / "tournament.db.shards") == ["1"]


def test_submit_waits_for_a_client_that_keeps_the_database_open(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    desk.config(builtins("random", "flood"), rounds=2)
    desk.run("run", "--matches", 2)
    with contextlib.closing(sqlite3.connect(desk.folder / "tournament.db")) as client:
        client.execute("SELECT * FROM results").fetchall()
        submit = desk.start("submit", "--shards", 1)
        said = next(line for line in submit.stderr if "another program" in line)
        assert "tournament.db open; this command goes on when that one has closed it" in said
    assert "2 matches in 1 task" in submit.communicate(timeout=60)[1] and submit.returncode == 0


def test_a_missing_sbatch_is_reported(desk):
    config = tournament(desk)
    desk.environment["PATH"] = str(desk.folder)
    assert "sbatch" in desk.run("submit", config, "--shards", 2, status=3).stderr
    assert sorted(os.listdir(config.parent)) == ["t.toml", "timed"]


def test_tasks_play_what_was_submitted_whatever_is_edited_later(desk):
    desk.write(
        "bin/sbatch", '#!/bin/sh\nprintf "%s\\n" "$@" >> "$0.log"\necho "7;cluster"\n', 0o755
    )
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    desk.config([desk.python_bot("me", "boards(); move('..')"), *builtins("straight")], rounds=2)
    assert (
        desk.run("submit", "--shards", 2, "--", "--array=0-1%1", "--comment=a b").stdout
        == "array job 7\nmerge job 7\n"
    )
    arguments = (desk.folder / "bin/sbatch.log").read_text().splitlines()
    assert (
        arguments.count("--comment=a b") == 2
        and arguments.count("--array=0-1%1") == 1
        and "--dependency=afterany:7" in arguments
    )

    desk.python_bot("me", "")
    desk.run("submit", "--shards", 1)
    desk.write("tournament.toml", "broken")
    desk.program = "sh"
    for task in "010":
        desk.environment["SLURM_ARRAY_TASK_ID"] = task
        desk.run("tournament.db.shards/1/task.sh")
    desk.run("tournament.db.shards/1/merge.sh")
    assert desk.query("SELECT died_at FROM results WHERE bot = 'me'") == [(3,)] * 4


def run_job_script(desk, script, task=0, **options):
    program, desk.program = desk.program, "sh"
    desk.environment["SLURM_ARRAY_TASK_ID"] = str(task)
    done = desk.run(f"tournament.db.shards/{script}", **options)
    desk.program = program
    return done


def test_the_merge_job_holds_back_a_faulty_nodes_shard(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    desk.write("bin/squeue", "#!/bin/sh\necho 7\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    prepare_moody_bot(desk, rounds=30)
    waiting = desk.start("submit", "--shards", 3, "--wait")
    assert waiting.stdout.readline() == "array job 7\n"
    for task in range(3):
        run_job_script(desk, "1/task.sh", task, preexec_fn=be_faulty if task == 1 else None)
    log = run_job_script(desk, "1/merge.sh", status=3).stderr
    for said in (log, waiting.communicate(timeout=60)[1]):
        assert "held-back-shard-1.db has more forfeits" in said
        assert f"--exclude={os.uname().nodename}" in said
    assert waiting.returncode == 3 and (desk.count(), desk.count("death = 'exit'")) == (40, 0)

    shutil.copy(desk.folder / "tournament.db", desk.folder / "forced.db")
    desk.run("merge", "--force", "forced.db", "tournament.db.shards/1/held-back-shard-1.db")
    assert desk.count("death = 'exit'", db="forced.db") == 20

    # Two submissions of the same matches: the first to be merged stays, and the other is kept.
    for _ in range(2):
        assert "20 matches in 1 task" in desk.run("submit", "--shards", 1).stderr
    run_job_script(desk, "2/task.sh")
    run_job_script(desk, "3/task.sh", preexec_fn=be_faulty)
    run_job_script(desk, "2/merge.sh")
    said = run_job_script(desk, "3/merge.sh").stderr
    other = desk.folder / "tournament.db.shards/3/disagreeing-shard-0.db"
    assert "disagree on 20 matches" in said and str(other) in said and desk.count(db=other) == 20
    assert (desk.count(), desk.count("death = 'exit'")) == (60, 0)


def test_waiting_follows_a_job_to_another_cluster_and_a_hidden_partition(desk):
    desk.write("bin/sbatch", '#!/bin/sh\necho "$*" >> sbatch.log\necho "41;far"\n', 0o755)
    squeue = """\
        #!/bin/sh
        echo "$*" >> squeue.log
        echo 'CLUSTER: far'
        case "$*" in *--all*--clusters=far*) [ "$(wc -l < squeue.log)" -gt 1 ] || echo 41 ;; esac
    """
    desk.write("bin/squeue", squeue, 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    desk.config(builtins("random", "flood"))
    desk.run("submit", "--shards", 2, "--wait", "--", "--clusters=near,far", status=3)
    assert len((desk.folder / "squeue.log").read_text().splitlines()) == 2
    assert "afterany:41 --clusters=far" in (desk.folder / "sbatch.log").read_text()


def test_prune_keeps_what_a_job_needs_wherever_its_database_lies(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:/usr/bin:/bin"
    desk.config([desk.python_bot("me", "boards()"), *builtins("straight")], rounds=1)
    (desk.folder / "results").mkdir()
    desk.run("submit", "--shards", 1, "--db", "results/x.db")
    desk.python_bot("me", "boards()  # edited")
    desk.run("run")
    assert "removed 0" in desk.run("prune", "--keep", 1).stdout
    shutil.rmtree(desk.folder / "results")
    assert "removed 1" in desk.run("prune", "--keep", 1).stdout
