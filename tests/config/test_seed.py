"""The seed of a config that gives none."""

import shutil

import pytest
from harness import builtins, wait_until

BOTS = builtins("greedy", "random")
SHORT = {"max_ticks": 9}
EXPERIMENTS = {
    "sprt": ["builtin:flood", "builtin:greedy"],
    "sweep": ["builtin:flood", "--vary", "sprint=true,false", "--against", "builtin:greedy"],
    "tune": ["builtin:flood", "--vary", "room=1..9", "--against", "builtin:greedy"],
}


def seed_of(desk, db="tournament.db"):
    return int(desk.query("SELECT value FROM settings WHERE key = 'seed'", db=db)[0][0])


def drawn(desk, folder="."):
    return int((desk.folder / folder / ".snakeladder/seed").read_text())


def experiment(desk, command, *words):
    words = [command, *EXPERIMENTS[command], "--max-ticks", 9, "--matches", 4, *words]
    done = desk.run(*words, status=None)
    assert done.returncode in (0, 4), done.stderr


def test_a_folder_has_one_secret_seed_of_its_own(either_desk):
    desk = either_desk
    for folder in ("one", "two"):
        desk.config(BOTS, SHORT, file=f"{folder}/t.toml", seed=None)
    runs = [desk.start("run", "one/t.toml", "--db", f"{number}.db") for number in range(5)]
    said = "".join("".join(run.communicate()) for run in runs)
    assert [run.returncode for run in runs] == [0] * 5, said
    desk.run("ladder", "two/t.toml", "--matches", 2)
    seed = drawn(desk, "one")
    assert {seed_of(desk, f"{number}.db") for number in range(5)} == {seed}
    assert seed_of(desk, "two/t.db") == drawn(desk, "two") != seed
    assert (desk.folder / "one/.snakeladder/seed").stat().st_mode & 0o777 == 0o600
    said += desk.run("status", "0.db").stdout + str(desk.json("status", "0.db"))
    assert str(seed) not in said

    desk.config(BOTS, SHORT, seed=seed)
    desk.run("run")
    assert desk.contents() == desk.contents("0.db")


def test_a_bot_cannot_read_the_seed_even_with_the_whole_folder(either_desk):
    desk = either_desk
    seed = desk.folder / ".snakeladder/seed"
    code = f"open('{desk.write('open', '')}'); print('began', file=sys.stderr); open('{seed}')"
    desk.config([desk.python_bot("spy", code, read=["."]), BOTS[0]], SHORT, seed=None, rounds=1)
    desk.run("run")
    errors = desk.forfeits("spy")[0][1]
    assert "began" in errors and f"'{seed}'" in errors.splitlines()[-1] and seed.exists()


@pytest.mark.parametrize("form", ["round-robin", "swiss"])
def test_a_database_goes_on_with_its_seed_and_a_dry_run_draws_none(desk, form):
    field = builtins("greedy1", "greedy2", "random1", "random2", "straight1", "straight2")
    desk.config(field, SHORT, format=form, seed=None, rounds=2)
    desk.run("run", "--dry-run", "--skip-broken")
    desk.config(field, SHORT, format=form, seed=7, rounds=2)
    desk.run("run", "--db", "whole.db")
    desk.run("run", "--matches", 4)
    desk.config(field, SHORT, format=form, seed=None, rounds=2)
    assert int(desk.run("run", "--dry-run").stdout) == desk.count(db="whole.db") - 4
    desk.run("run")
    assert desk.contents() == desk.contents("whole.db")
    assert not (desk.folder / ".snakeladder/seed").exists()


@pytest.mark.parametrize("first", [[], ["--shard", "0/2"]])
def test_a_shard_has_the_seed_of_what_it_will_be_merged_with(desk, first):
    desk.config(BOTS, SHORT, seed=1)
    desk.run("run", *first, "--matches", 2)
    desk.config(BOTS, SHORT, seed=None)
    assert "the table settings of tournament." in desk.run("run", "--shard", "1/2").stderr
    assert seed_of(desk, "tournament.shard-1-of-2.db") == 1


def test_a_shard_says_where_other_machines_find_the_seed(desk):
    desk.config(BOTS, SHORT, seed=None)
    said = desk.run("run", "--shard", "0/2", "--db", "here.db").stderr
    assert "other machines" in said and "in .snakeladder/seed" in said
    assert str(drawn(desk)) not in said
    desk.config(BOTS, SHORT, file="far/t.toml", seed=drawn(desk))
    said = desk.run("run", "far/t.toml", "--shard", "1/2", "--db", "far.db").stderr
    assert "other machines" not in said
    desk.run("merge", "tournament.db", "here.db", "far.db")
    assert "nothing to play" in desk.run("run").stderr


def test_a_ladder_keeps_its_seed_when_it_reads_the_config_again(desk):
    desk.config(BOTS, SHORT, seed=None)
    desk.start("ladder", "--for", "2m", "-j", 1)
    wait_until(desk.count)
    desk.config(BOTS + builtins("flood"), SHORT, seed=None)
    wait_until(lambda: desk.count("bot = 'flood'"))
    assert seed_of(desk) == drawn(desk)


def test_a_damaged_seed_is_refused_and_a_lost_one_costs_no_database(desk):
    desk.config(BOTS, SHORT, seed=None)
    desk.run("run", "--matches", 2)
    desk.write(".snakeladder/seed", "")
    assert ".snakeladder/seed holds no seed" in desk.refusal("run", "--db", "other.db")
    shutil.rmtree(desk.folder / ".snakeladder")
    desk.run("run")
    assert desk.count() == 20


def test_no_command_takes_the_database_of_another_kind(desk):
    desk.config(BOTS, SHORT)
    desk.run("run", "--db", "run.db")
    for command in EXPERIMENTS:
        experiment(desk, command, "--db", f"{command}.db")
    callers = {command: [[command, *words]] for command, words in EXPERIMENTS.items()}
    callers["run"] = [["run"], ["run", "--dry-run"], ["run", "--shard", "0/2"], ["ladder"]]
    held = {"run": "tournament", "sprt": "sequential test", "sweep": "sweep", "tune": "tuning run"}
    for owner, name in held.items():
        file = desk.folder / f"{owner}.db"
        before = file.read_bytes()
        for words in (words for kind in callers if kind != owner for words in callers[kind]):
            said = desk.refusal(*words, "--matches", 2, "--db", file.name)
            assert f"{file.name} holds a {name};" in said
        assert file.read_bytes() == before


@pytest.mark.parametrize("command", EXPERIMENTS)
def test_an_experiment_without_a_config_draws_a_seed_and_goes_on_with_it(desk, command):
    desk.draws_seeds = True
    experiment(desk, command)
    (file,) = desk.folder.glob(f".snakeladder/{command}/*.db")
    before = desk.count(db=file)
    experiment(desk, command)
    assert seed_of(desk, file) == drawn(desk) and desk.count(db=file) > before > 0


def test_an_experiment_that_was_begun_on_seed_1_goes_on(desk):
    for seed in (1, None):
        desk.config([], seed=seed)
        experiment(desk, "sweep")
    (file,) = desk.folder.glob(".snakeladder/sweep/*.db")
    assert (seed_of(desk, file), desk.count(db=file)) == (1, 8)


def test_submitted_tasks_play_on_the_drawn_seed_and_never_into_a_sweep(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/bin:{desk.environment['PATH']}"
    desk.config(BOTS, SHORT, seed=None)
    desk.run("submit", "--shards", 1)
    for step in (["--task", 0], []):
        desk.run("slurm-step", "tournament.db", "--job", "tournament.db.shards/1", *step)
    desk.run("run", "--db", "here.db")
    assert seed_of(desk) == drawn(desk) and desk.contents() == desk.contents("here.db")

    experiment(desk, "sweep", "--db", "sweep.db")
    before = (desk.folder / "sweep.db").read_bytes()
    assert "holds a sweep" in desk.refusal("submit", "--shards", 1, "--db", "sweep.db")
    assert (desk.folder / "sweep.db").read_bytes() == before
