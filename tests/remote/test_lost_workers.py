"""Workers die, freeze and come late, and no match is lost or counted twice."""

import json
import signal

import pytest
from harness import builtins, descendants, wait_until
from machines import (
    add_machines,
    is_alive,
    matches_by_machine,
    pid_of_worker,
    signal_all,
    signal_worker,
    worker,
)

BOARD = {"width": 12, "height": 12, "max_ticks": 4}


def slow_tournament(desk, *machines, rounds=30, move_ms=2000):
    """Its matches take about a tenth of a second, nearly all of it asleep."""
    bots = [desk.timed_bot("sleeper", "sleep", 25), *builtins("greedy")]
    desk.config(bots, BOARD, {"move_ms": move_ms}, rounds=rounds)
    add_machines(desk, *machines)


def assert_as_on_one_machine(desk):
    desk.run("run", "--db", "here.db", "-j", 16)
    assert desk.contents() == desk.contents("here.db")
    assert desk.query("SELECT * FROM forfeits") == []


def finish(runner):
    errors = runner.communicate(timeout=200)[1]
    assert runner.returncode == 0, errors
    return errors


def state_of(desk, name):
    status = desk.run("status", "--format", "json", status=None).stdout
    return status and next(
        (row["state"] for row in json.loads(status)["machines"] if row["machine"] == name), None
    )


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "pre-empted"])
def test_a_worker_that_is_ended_is_started_again(desk, number):
    slow_tournament(desk, worker(desk, "box", slots=2))
    runner = desk.start("run", "--on", "box")
    desk.wait_for_matches()
    first = pid_of_worker(desk, "box")
    signal_worker(desk, "box", number)
    assert "box/0 is lost, and will be started again" in finish(runner)
    assert pid_of_worker(desk, "box") != first
    assert_as_on_one_machine(desk)


def test_a_frozen_workers_matches_are_played_elsewhere(desk):
    slow_tournament(desk, worker(desk, "cold", slots=2), worker(desk, "warm"))
    runner = desk.start("run", "--on", "cold,warm")
    desk.wait_for_matches("machine = 'cold/0'")
    frozen = descendants(pid_of_worker(desk, "cold"))
    signal_all(frozen, signal.SIGSTOP)
    try:
        assert "cold/0 is lost, and will be started again: it has been silent" in finish(runner)
        wait_until(lambda: not any(map(is_alive, frozen)))
    finally:
        signal_all(filter(is_alive, frozen))
    assert_as_on_one_machine(desk)


def test_a_short_freeze_costs_no_bot_a_match(desk):
    slow_tournament(desk, worker(desk, "box", slots=2), rounds=20, move_ms=500)
    runner = desk.start("run", "--on", "box")
    desk.wait_for_matches()
    frozen = descendants(pid_of_worker(desk, "box"))
    signal_all(frozen, signal.SIGSTOP)
    desk.run("match", "sleeper", "greedy", "--max-ticks", 60, "--width", 80, "--apples", 0)
    signal_all(frozen, signal.SIGCONT)
    assert "is lost" not in finish(runner)
    assert desk.count() == 40 and desk.query("SELECT * FROM forfeits") == []


def test_a_machine_joins_late_and_another_never(desk):
    late = worker(desk, "late", before="until [ -e go ]; do sleep 0.05; done")
    never = worker(desk, "never", before="echo $$ >never.pid; echo job queued >&2; sleep 300")
    slow_tournament(desk, late, never, rounds=10**6)
    runner = desk.start("run", "--on", "local,late,never", "-j", 1)
    desk.wait_for_matches()
    wait_until(lambda: state_of(desk, "late/0") == "starting")
    desk.write("go", "")
    desk.wait_for_matches("machine = 'late/0'")
    wait_until(lambda: state_of(desk, "late/0") == "playing")
    assert "job queued" in next(line for line in runner.stderr if "waiting for never/0" in line)
    runner.send_signal(signal.SIGINT)
    assert runner.wait(60) == 130
    assert not is_alive(pid_of_worker(desk, "never"))
    assert state_of(desk, "late/0") == "finished"


def test_a_launcher_that_keeps_failing_is_tried_ever_more_slowly_and_then_given_up(desk):
    failing = ["sh", "-c", "date +%s.%N >>tries; echo no route to the lab >&2; exit 255"]
    slow_tournament(desk, {"name": "box", "command": failing})
    errors = desk.run("run", "--on", "box", status=3).stderr
    warnings, closing_error = errors.split("no machine can play")
    assert warnings.count("no route to the lab") == closing_error.count("no route to the lab") == 1
    tries = [float(line) for line in (desk.folder / "tries").read_text().split()]
    pauses = [later - earlier for earlier, later in zip(tries, tries[1:])]
    assert len(pauses) == 4 and all(pause >= 2**at for at, pause in enumerate(pauses))


def test_nothing_outlives_a_killed_runner(either_desk):
    desk = either_desk
    queued = worker(desk, "queued", before="trap '' TERM; echo $$ >queued.pid; sleep 300")
    bots = [desk.timed_bot("sleeper", "sleep", 1000), *builtins("greedy")]
    desk.config(bots, {"max_ticks": 300, "apples": 0, "play_out": True}, {"move_ms": 60_000})
    add_machines(desk, worker(desk, "box"), queued)
    runner = desk.start("run", "--on", "box,queued")
    wait_until(lambda: state_of(desk, "box/0") == "playing")
    pid_of_worker(desk, "queued")
    wait_until(lambda: len(descendants(pid_of_worker(desk, "box"))) >= 3)
    everything = descendants(runner.pid)
    runner.kill()
    try:
        wait_until(lambda: not any(map(is_alive, everything)))
    finally:
        signal_all(filter(is_alive, everything))


def test_limits_and_an_interrupt_hold_on_other_machines(desk):
    slow_tournament(desk, worker(desk, "box", slots=2), rounds=10**6)
    desk.run("run", "--on", "box", "--matches", 5)
    assert matches_by_machine(desk) == {"box/0": 5}
    desk.run("run", "--on", "box", "--for", "0.1s")
    stored = desk.count()
    runner = desk.start("run", "--on", "box")
    wait_until(lambda: desk.count() > stored)
    runner.send_signal(signal.SIGINT)
    errors = runner.communicate(timeout=60)[1]
    assert runner.returncode == 130 and "is lost" not in errors
    assert not is_alive(pid_of_worker(desk, "box"))
    assert desk.query("SELECT * FROM forfeits") == []
