import os
import re
import subprocess

import pytest
from harness import builtins

LOOP = "for _ in boards(): "


@pytest.mark.parametrize(
    "code, words",
    [
        ("time.sleep(30)", ["no handshake"]),
        ("move('ascii'); time.sleep(30)", ["no handshake", '"ascii"']),
        ("print('ascii'); sys.stdin.read()", ["not flushed"]),
        (LOOP + "print('.')", ["not flushed"]),
        ("for _ in boards('ASCII'): move()", ['"ASCII"', "no handshake"]),
        (LOOP + "print('hello world'); move()", ["taken for moves", "hello world"]),
        (LOOP + "time.sleep(0.15); move()", ["too slow", "move_ms = 50", "a median of 1"]),
        (LOOP + "move('w')", ["the moves are r d l u"]),
        (LOOP + "1 / 0", ["crash", "ZeroDivisionError"]),
        (LOOP + "open('{secret}')", ['read = ["{secret}"]']),
        (LOOP + "open('log.txt', 'w')", ["$TMPDIR"]),
    ],
    ids=range(11),
)
def test_check_says_what_is_wrong(desk, code, words):
    secret = desk.write("data/secret", "x")
    desk.environment.pop("PYTHONUNBUFFERED", None)
    desk.config(
        [desk.python_bot("me", code.format(secret=secret))], {}, {"move_ms": 50, "startup_ms": 500}
    )
    said = desk.run("check", "me", status=1).stdout
    for word in words:
        assert word.format(secret=secret) in said


def test_check_names_a_folder_of_modules_that_the_sandbox_hides(desk):
    modules = str(desk.write("modules/helper.py", "").parent)
    bot = desk.python_bot("me", "import helper\n" + LOOP + "move()", env={"PYTHONPATH": modules})
    desk.config([bot], {"max_ticks": 5})
    assert f'read = ["{modules}"]' in desk.run("check", "me", status=1).stdout
    desk.config([bot | {"read": [modules]}], {"max_ticks": 5})
    desk.run("check", "me")


def test_check_passes_good_bots_and_goes_on_past_a_broken_one(desk):
    good = desk.python_bot("good", LOOP + "print('.', flush=True)")
    desk.config([good, *builtins("flood")])
    assert "good: ok" in desk.run("check").stdout
    desk.config([desk.python_bot("eager", LOOP + "move('..')")])
    assert "the extra ones are played in later ticks" in desk.run("check").stdout
    desk.config([{"name": "gone", "command": "./gone"}, good])
    said = desk.run("check", status=1).stdout
    assert "gone is missing" in said and "good: ok" in said


@pytest.mark.alone
def test_check_shows_the_time_that_is_charged(desk):
    desk.config(
        [desk.timed_bot(how, how, 60) for how in ("sleep", "threads", "children")],
        {"max_ticks": 9},
        {"move_ms": 1000},
    )
    # With every processor busy, a move takes several times as long as it is charged. Threads and
    # children that end take the kernel's count of their waiting with them.
    burn = "for ((; SECONDS < 60; )); do :; done"
    desk.started += [
        subprocess.Popen(["bash", "-c", burn]) for _ in range(4 * len(os.sched_getaffinity(0)))
    ]
    medians = re.findall(r"were charged a median of ([\d.]+) ms", desk.run("check").stdout)
    assert len(medians) == 3 and all(40 < float(median) < 85 for median in medians), medians
