"""A machine that cannot play fairly is set aside with the cause, and costs no bot a match."""

import fcntl
import re
import shutil
import struct

import pytest
from harness import BUILD, builtins
from machines import add_machines, matches_by_machine, worker

BOARD = {"width": 12, "height": 12, "max_ticks": 3}
LIMITS = {"move_ms": 2000}
MOVING = 'echo ascii; while read -r l; do [ -z "$l" ] && echo .; done'


def refusal_of(desk, machine, bot=None, limits=None):
    """Plays on this machine alone, which must fail. Returns what the runner says."""
    desk.config([bot or builtins("flood")[0], *builtins("greedy")], BOARD, LIMITS | (limits or {}))
    add_machines(desk, machine)
    errors = desk.run("run", "--on", machine["name"], status=3).stderr
    assert f"{machine['name']}/0 is set aside" in errors and "no machine can play" in errors
    assert desk.count() == 0
    return errors


def impostor(desk, sent):
    """A machine that sends these bytes, and then waits for the end of its input."""
    desk.write("sent", sent)
    return {"name": "box", "command": ["sh", "-c", "cat sent; cat >/dev/null"]}


def greeting(desk):
    return desk.run("worker", stdin="").stdout.encode()


def frame(body):
    return struct.pack("<I", len(body)) + body + b"\n"


def test_a_login_script_that_prints(desk):
    errors = refusal_of(desk, worker(desk, "box", before=r"printf 'Welcome \033[1mhome'"))
    assert "login script" in errors and "Welcome" in errors and "\033" not in errors
    assert re.search(r"set aside .* began: +\| Welcome", desk.run("status").stdout)


def test_another_release(desk):
    assert "it has release 0.9.0" in refusal_of(desk, impostor(desk, b"snakeladder worker 0.9.0\n"))


def test_a_missing_program(desk):
    assert "cannot run ./nowhere" in refusal_of(desk, {"name": "box", "command": "./nowhere"})


def test_a_missing_sandbox(desk):
    withhold = shutil.copy(BUILD / "withhold", desk.folder)
    errors = refusal_of(desk, worker(desk, "box", prefix=f"{withhold} namespaces,landlock"))
    assert "cannot be confined" in errors


def test_a_cache_that_cannot_be_made(desk):
    desk.write("caches", "")
    assert "caches/box" in refusal_of(desk, worker(desk, "box"))


def test_a_very_slow_machine(desk):
    assert "slow" in refusal_of(desk, worker(desk, "box"), limits={"reference_speed": 100})


def test_a_missing_interpreter(desk):
    machine = worker(desk, "box", prefix="env PATH=/nowhere")
    bot = {"name": "needy", "command": ["sh", "-c", MOVING]}
    assert "needy cannot play there: its program sh is missing" in refusal_of(desk, machine, bot)


def test_a_build_that_fails_only_there(desk):
    desk.write("bot/bot.sh", MOVING)
    build = "case $PWD in */caches/*) echo no compiler here; exit 1; esac"
    bot = {"name": "built", "dir": "bot", "build": build, "command": "sh bot.sh"}
    errors = refusal_of(desk, worker(desk, "box"), bot)
    assert "its build failed" in errors and "no compiler here" in errors


def test_a_bot_that_starts_only_here(desk):
    code = "if 'caches' in os.getcwd(): import missing_module\nfor _ in boards(): move()"
    errors = refusal_of(desk, worker(desk, "box"), desk.python_bot("needy", code))
    assert (
        "needy plays here, but there it forfeits by exit" in errors and "missing_module" in errors
    )


def test_a_bot_that_is_late_only_there(desk):
    code = """
        for tick, _ in enumerate(boards()):
            time.sleep(5 if tick == 2 and 'caches' in os.getcwd() else 0)
            move()
    """
    errors = refusal_of(desk, worker(desk, "box"), desk.python_bot("late", code), {"move_ms": 400})
    assert "late plays here, but there it forfeits by timeout" in errors


def test_each_variant_of_a_build_has_its_own_audition(desk):
    code = "if 'caches' in os.getcwd() and 'FANCY' in os.environ: sys.exit('no fancy library')\n"
    plain = desk.python_bot("plain", code + "for _ in boards(): move()")
    desk.config([plain, plain | {"name": "fancy", "env": {"FANCY": "1"}}], BOARD, LIMITS)
    add_machines(desk, worker(desk, "box"))
    assert (
        "fancy plays here, but there it forfeits by exit"
        in desk.run("run", "--on", "box", status=3).stderr
    )
    assert desk.count() == 0


def test_a_worker_that_is_stuck_is_started_again(desk):
    limits = {"move_ms": 500, "startup_ms": 1000, "build_ms": 1000}
    desk.config([desk.timed_bot("bot", "sleep", 0), *builtins("greedy")], BOARD, limits, rounds=1)
    add_machines(desk, worker(desk, "box"))
    desk.run("run", "--on", "box", "--db", "first.db")
    store = desk.folder / "caches/box/.snakeladder"
    [build] = (store / "versions").iterdir()
    shutil.rmtree(build)
    with open(store / "locks" / build.name) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        runner = desk.start("run", "--on", "box")
        assert "has finished no build" in next(line for line in runner.stderr if "is lost" in line)
    assert runner.wait(100) == 0 and matches_by_machine(desk) == {"box/0": 2}


def test_a_bot_that_fails_everywhere_is_itself_to_blame(desk):
    desk.config([desk.python_bot("broken", "import missing"), *builtins("greedy")], rounds=1)
    add_machines(desk, worker(desk, "box"))
    assert "set aside" not in desk.run("run", "--on", "box").stderr
    assert desk.query("SELECT machine, matches, forfeits FROM machines") == [("box/0", 2, 2)]


@pytest.mark.parametrize(
    "sent, cause",
    [
        (struct.pack("<I", 2**31), "over the limit of 64 MiB"),
        (frame(b"\x7e"), "out of range"),
        (frame(b"\x00more"), "does not end where it should"),
        # These are the results of a lease that was never given.
        (frame(b"\x14\x00\x00"), "a message that a worker would not send"),
    ],
    ids=["oversized", "unknown", "overlong", "unasked"],
)
def test_a_malformed_message(desk, sent, cause):
    assert cause in refusal_of(desk, impostor(desk, greeting(desk) + sent))


def test_a_worker_refuses_what_no_runner_sends(desk):
    assert "over the limit" in desk.refusal("worker", stdin="hello, worker\n", errors="replace")


def test_the_other_machines_play_on(desk):
    desk.config([desk.timed_bot("sleeper", "sleep", 20), *builtins("greedy")], BOARD, LIMITS)
    add_machines(desk, worker(desk, "good"), worker(desk, "noisy", before="echo hello"))
    assert "noisy/0 is set aside" in desk.run("run", "--on", "good,noisy").stderr
    assert matches_by_machine(desk) == {"good/0": 20}
    status = desk.run("status").stdout
    assert "set aside" in status and "login script" in status


def test_a_slow_machine_gives_its_bots_more_time(desk):
    teller = "echo stat: allowed=$SNAKELADDER_MOVE_MS >&2; " + MOVING
    bots = [{"name": "teller", "command": ["sh", "-c", teller]}, *builtins("greedy")]
    desk.config(bots, BOARD, LIMITS)
    add_machines(desk, worker(desk, "box"))
    [probed] = desk.json("doctor", "--on", "box")
    desk.config(bots, BOARD, LIMITS | {"reference_speed": 2.2 * probed["speed"]}, rounds=1)
    add_machines(desk, worker(desk, "box"))
    desk.run("run", "--on", "box")
    [(slowdown,)] = desk.query("SELECT slowdown FROM machines")
    [(allowed,)] = desk.query("SELECT DISTINCT last FROM metrics")
    assert slowdown > 1 and allowed == pytest.approx(2000 * slowdown, abs=20)


def test_a_machine_with_unlike_forfeits_is_set_aside_and_can_be_discarded(desk):
    # Under so long a move_ms an audition has two ticks, which it passes.
    fussy = f"case $PWD in */caches/odd/*) echo ascii; echo ..; sleep 0.02; exit 1; esac; {MOVING}"
    desk.write("bot/bot.sh", fussy)
    bots = [{"name": "fussy", "dir": "bot", "command": "sh bot.sh"}, *builtins("greedy")]
    desk.config(bots, BOARD, LIMITS, rounds=10**6)
    add_machines(desk, worker(desk, "sound"), worker(desk, "odd"))
    runner = desk.start("run", "--on", "sound,odd")
    warning = next(line for line in runner.stderr if "set aside" in line)
    runner.terminate()
    runner.communicate()
    assert "odd/0 is set aside" in warning and "fussy" in warning and "discard" in warning
    desk.run("discard", "tournament.db", "--machine", "odd")
    assert list(matches_by_machine(desk)) == ["sound/0"] and desk.forfeits("fussy") == []


def test_doctor_reaches_each_machine(desk):
    desk.config(builtins("flood", "greedy"))
    add_machines(desk, worker(desk, "box", count=2), worker(desk, "noisy", before="echo hi"))
    release = desk.run("--version").stdout.split()[1]
    rows = desk.json("doctor", "--on", "box,noisy", status=1)
    assert [(row["machine"], row["release"], row["cores"]) for row in rows] == [
        ("box/0", release, 1),
        ("box/1", release, 1),
        ("noisy/0", None, None),
    ]
    assert rows[0]["speed"] > 0 and "seccomp" in rows[0]["sandbox"]
    assert "login script" in rows[2]["fault"]
    assert desk.json("doctor", "--on", "local")[0]["fault"] is None


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"name": "box"}, "needs exactly one of ssh, slurm and command"),
        ({"name": "box", "ssh": ["a"], "slurm": ""}, "needs exactly one of"),
        ({"name": "local", "command": "x"}, "stands for this machine"),
        ({"name": "a,b", "command": "x"}, "without a comma or a slash"),
        ({"name": "box", "ssh": ["-oProxyCommand=x"]}, "is no host"),
        ({"name": "box", "ssh": ["a", "a"]}, "listed twice"),
        ({"name": "box", "ssh": ["a"], "count": 2}, "count goes with slurm or command"),
        ({"name": "box", "command": "x", "program": "y"}, "program goes with ssh or slurm"),
        ({"name": "box", "slurm": "", "count": 10**6}, "out of range"),
        ({"name": "other", "command": "x"}, 'has no [[machine]] "box"'),
    ],
)
def test_a_bad_machine_is_refused_before_anything_is_stored(desk, keys, cause):
    desk.config(builtins("flood", "greedy"))
    add_machines(desk, keys)
    refusal = desk.refusal("run", "--on", "box")
    assert "tournament.toml" in refusal and cause in refusal
    assert not (desk.folder / "tournament.db").exists()
