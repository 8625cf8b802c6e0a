"""--on through a real Slurm, whose one node has two processors."""

import pytest
from endless_play import (
    DAWDLER,
    calls_of,
    configure,
    finish_what_is_handed_out,
    marker_of_bot,
    start_play,
)
from harness import processes_with, wait_until
from slurm_cluster import slurm_cluster


@pytest.fixture
def slurm(desk):
    desk.environment["XDG_CACHE_HOME"] = str(desk.folder / "cache")
    with slurm_cluster(desk) as run_tool:
        yield run_tool


def cluster(count, processors):
    return {"name": "cluster", "slurm": f"--cpus-per-task={processors} --time=5", "count": count}


def jobs(slurm, states="all"):
    """The queue keeps ended jobs for a while, so `all` lists those too."""
    return slurm("squeue", "--noheader", "--format=%i", f"--states={states}").split()


def jobs_left(slurm):
    return jobs(slurm, "PENDING,RUNNING,COMPLETING")


def test_a_cancelled_job_is_replaced_and_the_rows_are_those_of_one_machine(desk, slurm):
    configure(desk, cluster(count=2, processors=1))
    # This would put a label before each line that a worker writes.
    desk.environment["SLURM_LABELIO"] = "1"
    names = ["cluster/0", "cluster/1"]
    runner = start_play(desk, "cluster")
    wait_until(lambda: all(desk.count(f"machine = '{name}'") for name in names))
    slurm("scancel", jobs(slurm, "RUNNING")[0])
    wait_until(lambda: sorted(calls_of(desk, name) for name in names) == [1, 2])
    assert finish_what_is_handed_out(desk, runner, workers=2).count("is lost") == 1
    assert desk.query("SELECT cores FROM machines") == [(1,), (1,)]
    wait_until(lambda: not jobs_left(slurm))
    assert len(jobs(slurm)) == 3


def test_a_job_that_is_still_pending_at_the_end_is_cancelled(desk, slurm):
    configure(desk, cluster(count=2, processors=2), rounds=4)
    desk.run("run", "--on", "cluster")
    assert desk.count() == 8 and len(desk.query("SELECT * FROM machines WHERE matches > 0")) == 1
    wait_until(lambda: not jobs_left(slurm), seconds=20)
    assert len(jobs(slurm)) == 2


def test_no_job_outlives_a_runner_that_is_killed(desk, slurm):
    configure(desk, cluster(count=2, processors=2), code=DAWDLER)
    bot = marker_of_bot(desk)
    runner = start_play(desk, "cluster")
    next(line for line in runner.stderr if "at once" in line)
    wait_until(lambda: processes_with(bot) and jobs(slurm, "PENDING"))
    runner.kill()
    # The bots would end by themselves only after a minute.
    wait_until(lambda: not jobs_left(slurm) and not processes_with(bot), seconds=30)
    assert len(jobs(slurm)) == 2 and desk.count() == 0
