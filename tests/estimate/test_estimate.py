"""run --estimate and ladder --estimate.

A bot that sleeps gives a match a least time, which a loaded machine can only add to. So these tests
check counts, lower bounds and ratios within one call. tests/bench/estimates.py compares with real play.
"""

import signal

import pytest

from harness import builtins, processes_with, wait_until

SMALL = {"width": 10, "height": 10, "max_ticks": 30}
# No snake can die in so few ticks.
BRIEF = {"max_ticks": 3}
PATIENT = {"move_ms": 20_000, "startup_ms": 20_000}


def estimate(desk, command, *words, **options):
    return desk.json(command, "--estimate", *words, **options)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def randoms(count):
    return builtins(*(f"random{number}" for number in range(count)))


def test_it_counts_what_run_then_plays(desk):
    desk.config(randoms(4), board=SMALL, rounds=5)
    assert list(estimate(desk, "run")) == ["matches", "core_seconds", "seconds"]
    assert estimate(desk, "run")["matches"] == 60
    assert estimate(desk, "run", "--matches", 7)["matches"] == 7
    assert desk.run("run", "--estimate").stdout.startswith("60 matches in about ")
    of_shard = estimate(desk, "run", "--shard", "1/4")["matches"]
    assert not list(desk.folder.glob("*.db*"))
    desk.run("run", "--shard", "1/4")
    assert of_shard == desk.count(db="tournament.shard-1-of-4.db") == 16
    desk.run("run", "--matches", 25)
    assert estimate(desk, "run")["matches"] == 35
    desk.run("run")
    assert estimate(desk, "run") == {"matches": 0, "core_seconds": 0, "seconds": 0}


def test_a_plan_that_is_too_long_to_rehearse_is_counted_whole(desk):
    desk.config(randoms(3), board=BRIEF, rounds=10**9)
    found = estimate(desk, "run", "--cores", 100_000)
    assert found["matches"] == 6 * 10**9
    # One writer cannot keep so many cores busy.
    assert found["seconds"] > 100 * found["core_seconds"] / 100_000


def test_it_changes_no_database_no_history_and_no_seed(either_desk):
    desk = either_desk
    code = "for _ in boards(): move()"
    desk.config([desk.python_bot("ann", code), *builtins("flood")], board=BRIEF, seed=None)
    estimate(desk, "run", "--matches", 2)
    assert desk.json("versions") == [] and not (desk.folder / ".snakeladder/seed").exists()
    desk.run("run", "--matches", 2)
    renamed = desk.python_bot("bea", code + "  # edited", was="ann")
    desk.config([renamed, *builtins("flood")], board=BRIEF, seed=None)

    def state():
        return desk.contents(), desk.query("SELECT * FROM entrants"), files_in(history)

    history = desk.folder / ".snakeladder/history"
    before = state()
    assert estimate(desk, "run", "--matches", 4)["matches"] == 4
    assert estimate(desk, "ladder", "--matches", 4)["matches"] == 4
    assert state() == before


@pytest.mark.parametrize("kind, rounds", [("swiss", 5), ("knockout", 4)])
def test_rounds_follow_each_other_however_many_cores_there_are(desk, kind, rounds):
    bots = [desk.timed_bot(f"bot{number}", "sleep", 10) for number in range(16)]
    desk.config(bots, board=BRIEF, limits=PATIENT, format=kind, rounds=5 if kind == "swiss" else 1)
    found = estimate(desk, "run", "--cores", 1000)
    assert found["matches"] == int(desk.run("run", "--dry-run").stdout)
    assert found["seconds"] >= rounds * 0.03
    # No round has more than 16 matches.
    assert found["seconds"] >= found["core_seconds"] / 16


def test_one_slow_bot_and_one_slow_scenario_are_not_missed(desk):
    scenarios = [{"name": "brief", "max_ticks": 1}, {"name": "longer", "max_ticks": 5}]
    bots = [desk.timed_bot("slow", "sleep", 20), *randoms(9)]
    desk.config(bots, limits=PATIENT, scenarios=scenarios, rounds=1)
    found = estimate(desk, "run", "-j", 1)
    assert found["matches"] == 180
    assert found["seconds"] >= 18 * 6 * 0.02
    assert found["core_seconds"] >= 0.99 * found["seconds"]


def test_cores_share_the_work_and_a_time_limit_bounds_it(desk):
    bots = [desk.timed_bot(name, "sleep", 10) for name in "ab"]
    desk.config(bots, board=BRIEF, limits=PATIENT, rounds=10**6)
    found = estimate(desk, "run", "--cores", 10, "--for", "100s")
    assert 100 <= found["seconds"] < 120 and found["matches"] <= 10 * 120 / 0.03
    assert found["core_seconds"] == pytest.approx(10 * found["seconds"], rel=0.2)


def test_a_goal_of_errors_is_forecast_within_a_factor_of_two(desk):
    desk.config(builtins("random", "greedy", "greedy2", "chaser"), board=SMALL)
    forecast = estimate(desk, "ladder", "--until-error", 25)["matches"]
    desk.run("ladder", "--until-error", 25, "-j", 1)
    assert forecast / 2 < desk.count() < forecast * 2
    assert estimate(desk, "ladder", "--until-error", 50)["matches"] == 0


def test_a_clear_leader_is_found_sooner_than_the_best_of_equals(desk):
    def matches_for(*bots):
        desk.config(builtins(*bots), board=SMALL)
        return estimate(desk, "ladder", "--top", 1, "--within", 5, "--matches", 4000)["matches"]

    # A leader needs 20 groups.
    assert 40 <= matches_for("flood", "straight", "straight2") < 200
    assert matches_for("random", "random2", "random3") > 400


def test_refusals(desk):
    desk.config([*randoms(2), {"name": "gone", "command": "./gone"}], board=SMALL, rounds=1)
    assert "--cores goes with --estimate" in desk.refusal("run", "--cores", 4)
    assert "only one of" in desk.refusal("run", "--estimate", "--dry-run")
    assert "has no end" in desk.refusal("ladder", "--estimate")
    assert "--skip-broken" in desk.refusal("run", "--estimate")
    assert estimate(desk, "run", "--skip-broken")["matches"] == 2
    desk.run("run", "--skip-broken")
    desk.config(randoms(2), board=SMALL | {"width": 11})
    assert "locked key" in desk.refusal("ladder", "--estimate", "--matches", 2)


def test_ctrl_c_ends_the_pilot_and_its_bots(desk):
    marker = "19876.5"
    bots = [desk.timed_bot(name, "sleep", marker) for name in "ab"]
    desk.config(bots, limits=PATIENT)
    process = desk.start("run", "--estimate")
    wait_until(lambda: len(processes_with(marker)) >= 2)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[0] == "" and process.returncode == 130
    wait_until(lambda: not processes_with(marker))
    assert not list(desk.folder.glob("*.db*"))
