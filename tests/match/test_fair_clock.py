"""A reference_speed above this machine's makes it a slow one."""

import re

import pytest
from harness import builtins

TELLER = """
    print(os.environ["SNAKELADDER_MOVE_MS"], os.environ["SNAKELADDER_RESERVE_MS"], file=sys.stderr)
"""


def only_call(desk, db):
    [call] = desk.query("SELECT cores, speed, slowdown FROM calls", db=db)
    return call


def speed_of_one_core(desk):
    bots = [{"name": "mute", "command": "true"}, *builtins("straight")]
    desk.config(bots, limits={"reference_speed": 0.01}, file="gauge.toml", rounds=1)
    desk.run("run", "gauge.toml", "--shard", "0/1", "--db", "gauge.db", "-j", 1)
    _, speed, slowdown = only_call(desk, "gauge.db")
    assert slowdown == 1
    return speed


def times_told(desk, bot, db):
    return [int(number) for number in desk.forfeits(bot, db)[0][1].split()[-2:]]


def test_a_slow_shard_gets_more_time_and_merges_with_unscaled_play(desk):
    reference = 2.5 * speed_of_one_core(desk)
    bots = [desk.python_bot("usual", TELLER), desk.python_bot("odd", TELLER, move_ms=300)]
    desk.config(bots, limits={"reserve_ms": 1000, "reference_speed": reference}, rounds=2)
    said = desk.run("run", "--shard", "0/2", "--db", "slow.db", "-j", 1).stderr
    cores, speed, slowdown = only_call(desk, "slow.db")
    assert cores == 1 and slowdown == pytest.approx(reference / speed, abs=0.006)
    assert f"time limits are {slowdown:g} times as long" in said
    assert times_told(desk, "usual", "slow.db") == [round(100 * slowdown), round(1000 * slowdown)]
    assert times_told(desk, "odd", "slow.db") == [round(300 * slowdown), round(1000 * slowdown)]

    desk.run("run", "-j", 1)
    assert only_call(desk, "tournament.db") == (1, 0, 1)
    assert times_told(desk, "usual", "tournament.db") == [100, 1000]
    desk.run("merge", "tournament.db", "slow.db")


def test_the_clock_and_the_build_keep_to_the_scaled_limits(desk):
    limits = {"move_ms": 40, "reserve_ms": 20, "startup_ms": 200, "build_ms": 1000}
    desk.write("idle/moves", "ascii\n.")
    bots = [
        {"name": "mute", "dir": "idle", "command": "sleep 20", "build": "sleep 1.1"},
        {"name": "tired", "dir": "idle", "command": ["sh", "-c", "cat moves; sleep 20"]},
    ]
    limits["reference_speed"] = 2.5 * speed_of_one_core(desk)
    desk.config(bots, {"play_out": True}, limits, rounds=1)
    desk.run("run", "--shard", "0/1", "--db", "slow.db", "--matches", 1, "-j", 1)
    slowdown = only_call(desk, "slow.db")[2]
    shown = desk.run("replay", "slow.db", 0, "--explain").stdout
    assert f"(startup_ms, times {slowdown:g} for a slow machine)" in shown
    given = sorted(float(ms) for ms in re.findall(r"Its limit was ([\d.]+) ms", shown))
    assert slowdown > 1 and given == pytest.approx([60 * slowdown, 200 * slowdown], abs=1.01)


def test_a_very_slow_machine_is_refused_before_it_makes_a_file(desk):
    bots = [desk.python_bot("me", "boards()"), *builtins("straight")]
    desk.config(bots, limits={"reference_speed": 1000})
    said = desk.run("run", "--shard", "0/2", status=3).stderr
    assert "against 1000.00, so it is too slow" in said and not list(desk.folder.glob("*.db"))


def test_a_task_is_measured_against_the_machine_that_submitted_it(desk):
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n", 0o755)
    desk.environment |= {"PATH": f"{desk.folder}/bin:/usr/bin:/bin", "SLURM_ARRAY_TASK_ID": "0"}
    desk.config(
        [desk.python_bot("me", TELLER), *builtins("straight")], limits={"reserve_ms": 100}, rounds=1
    )
    desk.run("submit", "--shards", 1)
    note = desk.folder / "tournament.db.shards/1/yardstick"
    yardstick = 2.5 * float(note.read_text())
    note.write_text(str(yardstick))
    desk.program = "sh"
    desk.run("tournament.db.shards/1/task.sh")
    desk.run("tournament.db.shards/1/merge.sh")
    _, speed, slowdown = only_call(desk, "tournament.db")
    assert slowdown == pytest.approx(yardstick / speed, abs=0.006)
    assert times_told(desk, "me", "tournament.db") == [round(100 * slowdown)] * 2


@pytest.mark.parametrize("value", ["0", "nan", "inf", '"fast"'])
def test_a_reference_speed_must_be_a_sound_number(desk, value):
    desk.write("tournament.toml", f"[limits]\nreference_speed = {value}\n")
    assert "tournament.toml:2: reference_speed" in desk.refusal("run")
