"""Bots that play many matches in one process."""

import shutil
import signal
import subprocess
import time
import uuid

import pytest
from harness import PYTHON, ROOT, SANITIZED, builtins, processes_with, wait_until

BOARD = {"max_ticks": 8, "apples": 0}
FORFEIT = "death IN ('exit', 'crash', 'timeout', 'memory', 'output')"
SAME = "SELECT match_id, seat, bot, place, length, death, ticks FROM results ORDER BY 1, 2"
KEPT = """
    print("ascii", flush=True)
    matches = 0
    for line in sys.stdin:
        if line.startswith("match "):
            matches += 1
            tick = 0
            print(f"stat: matches={{matches}}", *line.split()[1:], file=sys.stderr, flush=True)
            {begin}
        elif line == "\\n":
            tick += 1
            {step}
        elif line == "end\\n":
            {end}
"""
READY = "print('ready', flush=True)"


def kept(desk, name="me", begin="pass", step="move()", end=READY, **keys):
    return desk.python_bot(
        name, KEPT.format(begin=begin, step=step, end=end), keep_alive=True, **keys
    )


def play(desk, bot, rounds=3, limits=None):
    desk.config([bot, *builtins("straight")], BOARD, limits, rounds=rounds)
    return desk.run("run", "-j", 1).stderr


def figures(desk, name, db="tournament.db"):
    return [
        value
        for value, in desk.query(
            "SELECT last FROM metrics WHERE name = ? ORDER BY match_id", name, db=db
        )
    ]


def test_one_process_plays_on_and_hears_each_matchs_seed_and_parameters(either_desk):
    desk = either_desk
    assert "warning" not in play(desk, kept(desk, params={"depth": 3}))
    assert sorted(figures(desk, "matches")) == [1, 2, 3, 4, 5, 6] and set(
        figures(desk, "depth")
    ) == {3}
    assert set(figures(desk, "max_ticks")) == {8} and set(figures(desk, "move_ms")) == {100}
    tells = "print('stat: seed=' + os.environ['SNAKELADDER_SEED'], file=sys.stderr, flush=True)"
    tells += "; [move() for _ in boards()]"
    desk.config([desk.python_bot("me", tells), *builtins("straight")], BOARD, rounds=3)
    desk.run("run", "--db", "fresh.db")
    assert figures(desk, "seed") == figures(desk, "seed", "fresh.db")


def test_the_starters_play_alike_kept_or_fresh_and_as_each_other(desk):
    shutil.copytree(ROOT / "configs/starter", desk.folder / "bots")
    starters = {
        "python": {"command": f"{PYTHON} bot.py"},
        "javascript": {"command": "node bot.js"},
        "cpp": {"command": "./bot", "build": "g++ -O1 -o bot bot.cpp"},
        "java": {"command": "java -cp . Bot", "build": "javac Bot.java"},
    }
    scenarios = [
        {"name": "wide", "width": 17, "height": 9},
        {"name": "tall", "width": 8, "height": 13},
    ]
    games = set()
    for language, keys in starters.items():
        for keep in (False, True):
            bot = {
                "name": "it",
                "dir": f"bots/{language}",
                "keep_alive": keep,
                "params": {"hug": 1.5},
                **keys,
            }
            desk.config(
                [bot, *builtins("flood")],
                {"max_ticks": 60},
                {"move_ms": 5000, "startup_ms": 20000},
                scenarios=scenarios,
                rounds=1,
            )
            db = f"{language}{keep}.db"
            assert "warning" not in desk.run("run", "-j", 1, "--db", db).stderr
            assert desk.count(FORFEIT, db) == 0
            games.add(tuple(desk.contents(db)[2]))
    assert len(games) == 1


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run inside the sandbox")
def test_a_built_in_bot_as_a_kept_process_plays_as_in_the_runner(desk):
    for db, how in [
        ("in.db", {"builtin": "flood"}),
        ("out.db", {"command": "snakeladder bot flood", "keep_alive": True}),
    ]:
        bots = [{"name": "it", "params": {"room": 4}, **how}, *builtins("greedy", "random")]
        desk.config(
            bots,
            {"max_ticks": 50, "width": 12, "height": 12},
            {"move_ms": 5000},
            players=3,
            rounds=4,
        )
        desk.run("run", "--db", db)
    assert desk.query(SAME, db="in.db") == desk.query(SAME, db="out.db")


def test_moves_left_over_never_reach_the_next_match(desk):
    eager = kept(
        desk,
        step="move('.' * 9 + 'ready\\n' * 900 if tick == 1 else '')",
        end=f"move('LURD'); {READY}",
    )
    play(desk, eager)
    assert max(figures(desk, "matches")) == 6
    assert desk.query("SELECT DISTINCT sprints, death FROM results WHERE bot = 'me'") == [(0, None)]
    assert len(desk.query("SELECT DISTINCT moves FROM replays")) == 1


def assert_played_straight(desk):
    """Each stray output of these tests holds a sprint or a turn."""
    assert desk.query("SELECT DISTINCT sprints, death FROM results WHERE bot = 'me'") == [(0, None)]
    assert len(desk.query("SELECT DISTINCT moves FROM replays")) == 1


SPIN = "until = time.process_time() + 0.02; all(time.process_time() < until for _ in iter(int, 1))"


@pytest.mark.parametrize(
    "delay", ["time.sleep(0.02)", SPIN, "os.system('sleep 0.02')"], ids=range(3)
)
def test_late_output_is_dropped_and_the_process_plays_on(either_desk, delay):
    desk = either_desk
    late = f"{READY}; {delay}; move('LURD'); print(f'stat: after={{matches}}', file=sys.stderr)"
    # It is heard for a moment after `ready`, so each figure must be of its own match.
    play(desk, kept(desk, end=late), rounds=2, limits={"move_ms": 5000})
    assert_played_straight(desk)
    assert sorted(figures(desk, "matches")) == [1, 2, 3, 4]
    assert not desk.query(
        """SELECT 1 FROM metrics a JOIN metrics b USING (match_id)
        WHERE a.name = 'after' AND b.name = 'matches' AND a.last != b.last"""
    )


def test_output_from_a_timer_never_reaches_the_next_match(desk):
    timer = f"{READY}; __import__('threading').Timer(0.02, move, ['LURD']).start()"
    bot = kept(desk, step="time.sleep(0.005); move()", end=timer)
    play(desk, bot, rounds=2, limits={"move_ms": 5000})
    assert_played_straight(desk)


@pytest.mark.parametrize(
    "keys",
    [
        {"end": f"{READY}; print('Round Up')"},
        {"end": f"{READY}; print('U')", "begin": "sys.stdout.flush(); time.sleep(0.01)"},
        {"end": f"{READY}; matches == 3 and print('U')"},
    ],
    ids=["with its move", "ahead of its move", "once"],
)
def test_output_that_sat_in_its_buffer_gets_a_new_process(desk, keys):
    assert "is started afresh" in play(desk, kept(desk, **keys), limits={"move_ms": 5000})
    assert_played_straight(desk)
    assert max(figures(desk, "matches")) == (3 if "matches" in keys["end"] else 1)


@pytest.mark.parametrize(
    "keys, advice",
    [
        ({"end": "pass"}, "did not say `ready` within 250 ms"),
        ({"end": "sys.exit(1)"}, "ended instead of saying `ready`"),
        ({"end": f"{READY}; sys.exit()"}, None),
        ({"begin": "assert matches == 1"}, "made no move in its next match"),
        ({"end": f"{READY}; print('round over')"}, "seems to write after `ready`"),
        ({"end": "move('x' * (2 << 20))"}, "wrote over 1 MiB"),
    ],
)
def test_a_bot_that_fails_between_matches_is_started_afresh_and_loses_nothing(desk, keys, advice):
    play(desk, kept(desk, **keys), rounds=2)
    assert figures(desk, "matches") == [1] * 4 and desk.count(FORFEIT) == 0
    assert advice is None or advice in desk.run("check", "me", status=1).stdout


def test_check_tells_of_a_bot_that_remembers_or_expects_no_match_line(desk):
    desk.config(
        [kept(desk), kept(desk, "sly", step="move('.' if matches == 1 else 'drul'[tick % 4])")],
        BOARD,
    )
    said = desk.run("check").stdout
    assert "one process played two matches" in said and "differently after another one" in said
    desk.config([desk.python_bot("old", "boards(); int(input())", keep_alive=True)], BOARD)
    assert "comes before the width" in desk.run("check", status=1).stdout


def test_a_forfeit_ends_the_process_and_costs_one_match(desk):
    play(desk, kept(desk, step="sys.exit(3) if (matches, tick) == (3, 2) else move()"))
    assert sorted(figures(desk, "matches")) == [1, 1, 2, 2, 3, 3] and desk.count(FORFEIT) == 2


def test_cpu_ms_is_each_matchs_own(desk):
    spin = (
        "until = time.process_time() + 0.06; all(time.process_time() < until for _ in iter(int, 1))"
    )
    play(desk, kept(desk, begin=spin), rounds=5)
    times = sorted(ms for ms, in desk.query("SELECT cpu_ms FROM results WHERE bot = 'me'"))
    assert times[0] >= 60 and times[5] < 90


def test_a_leak_gets_a_new_process_and_a_hoard_still_loses(either_desk):
    desk = either_desk
    leak = kept(desk, begin="globals().setdefault('held', []).append(b'x' * (10 << 20))")
    play(desk, leak, rounds=10, limits={"memory_mb": 100, "move_ms": 2000})
    assert desk.count(FORFEIT) == 0 and 3 < max(figures(desk, "matches")) < 8
    greedy = kept(
        desk,
        step="tick == 2 and globals().setdefault('held', []).append(b'x' * (60 << 20)); move()",
    )
    play(desk, greedy, rounds=2, limits={"memory_mb": 100, "move_ms": 2000})
    assert desk.count(FORFEIT) == 0
    hoard = kept(
        desk,
        step="held = b'x' * ((150 << 20) if (matches, tick) == (2, 2) else 1); "
        "time.sleep(0.3 * (len(held) > 1)); move()",
    )
    play(desk, hoard, rounds=1, limits={"memory_mb": 100, "move_ms": 2000})
    assert desk.count("death = 'memory'") == 1


WAKES = """
    import ctypes
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    event = (ctypes.c_int * 16)(0, 0, 18, 0)
    assert libc.timer_create(1, event, ctypes.byref(timer)) == 0
    libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 5_000_000, 0, 5_000_000), None)
"""


def stays_paused(pid):
    def state_and_times():
        fields = open(f"/proc/{pid}/stat").read().rsplit(")")[1].split()
        return fields[0], fields[11:13]

    try:
        before = state_and_times()
        time.sleep(0.5)
        return before[0] == "T" and state_and_times() == before
    except OSError:
        return False


@pytest.mark.parametrize("wakes", [False, True])
def test_an_idle_bot_is_paused_or_else_ended(either_desk, wakes):
    desk = either_desk
    marker = str(uuid.uuid4())
    spin = f"{READY}; matches == 2 and all(time.process_time() < 20 for _ in iter(int, 1))"
    code = (WAKES if wakes else "") + KEPT.format(begin="pass", step="move()", end=spin)
    idler = desk.python_bot("idler", code, keep_alive=True)
    idler["command"] += " " + marker
    slow = desk.python_bot("slow", "time.sleep(20)")
    desk.config([idler, slow], BOARD, {"startup_ms": 30000}, rounds=1)
    # A sweep plays its candidates in order.
    run = desk.start("sweep", "idler", "slow", "--against", "builtin:straight", "-j", 1)
    wait_until(lambda: list(desk.folder.glob(".snakeladder/sweep/*.db")))
    [db] = desk.folder.glob(".snakeladder/sweep/*.db")
    wait_until(lambda: desk.count(db=db) == 2)
    if wakes:
        # A pause that meets the timer's signal may stop the timer too.
        wait_until(lambda: all(map(stays_paused, processes_with(marker))), 10)
    else:
        [pid] = processes_with(marker)
        wait_until(lambda: stays_paused(pid), 10)
    run.send_signal(signal.SIGKILL)
    wait_until(lambda: not processes_with(marker), 10)


def test_idle_bots_are_bounded_among_many(desk):
    marker = str(uuid.uuid4())
    desk.write(
        "bot.sh",
        'echo ascii; while read -r line; do case $line in "") echo .;; end) echo ready;; esac; done',
    )
    bots = [
        {"name": f"b{n}", "command": f"sh bot.sh {marker}", "keep_alive": True} for n in range(150)
    ]
    desk.config(bots, BOARD | {"width": 8, "height": 8}, format="random", rounds=4)
    run = desk.start("run", "-j", 2)
    most = 0
    while run.poll() is None:
        most = max(most, len(processes_with(marker)))
        time.sleep(0.05)
    assert run.returncode == 0 and 10 < most <= 2 * (32 + 2) + 10 and not processes_with(marker)


def test_a_stored_version_stays_kept_unless_its_entry_says_otherwise(desk):
    desk.config([kept(desk)], BOARD)
    version = desk.json("match", "me")[0]["version"]
    stored = {"name": "same", "from": f"me@{version}"}
    desk.config([stored, stored | {"name": "fresh", "keep_alive": False}], BOARD)
    assert [row["version"] == version for row in desk.json("match", "same", "fresh")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "leak",
    [
        "__import__('threading').Thread(target=time.sleep, args=(30,), daemon=True).start()",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "[os.dup(0) for _ in range(20)]",
    ],
    ids=["threads", "zombies", "descriptors"],
)
def test_other_leaks_get_a_new_process_too(desk, leak):
    play(
        desk,
        kept(desk, step=f"tick == 2 and ({leak}, time.sleep(0.003)); move()"),
        10,
        {"processes": 12},
    )
    assert desk.count(FORFEIT) == 0 and 2 < max(figures(desk, "matches")) < 10


def test_a_bot_that_never_rests_is_waited_for_once(desk):
    bot = kept(desk, end=f"{READY}; time.sleep(20)")
    desk.config([bot, *builtins("straight")], BOARD, {"startup_ms": 700}, rounds=3)
    assert "is started afresh" in desk.run("run", "-j", 1).stderr
    assert figures(desk, "matches") == [1] * 6 and desk.count(FORFEIT) == 0


@pytest.mark.parametrize(
    "leak, each_match, matches",
    [("stacks", 40, 20), ("files", 2500, 8), ("timers", 150, 10), ("mappings", 10_000, 8)],
)
def test_what_only_the_kernel_counts_gets_a_new_process_too(desk, leak, each_match, matches):
    compile_it = [
        "gcc",
        "-pthread",
        "-o",
        desk.folder / "leaky",
        ROOT / "tests/support/programs/leaky.c",
    ]
    subprocess.run(compile_it, check=True)
    bot = {"name": "me", "command": f"./leaky {leak} {each_match}", "keep_alive": True}
    play(desk, bot, matches // 2, {"move_ms": 20_000, "memory_mb": 256})
    assert desk.count(FORFEIT) == 0 and 1 < max(figures(desk, "matches")) < matches


def test_a_leak_that_is_split_round_the_first_move_costs_no_match(desk):
    leaks = {"begin": "[os.dup(0) for _ in range(60)]"}
    leaks["step"] = "tick == 2 and [os.dup(0) for _ in range(80)]; move()"
    play(desk, kept(desk, **leaks), rounds=2, limits={"move_ms": 5000})
    assert desk.count() == 4 and desk.count(FORFEIT) == 0


def test_match_tells_a_kept_bot_of_the_end(desk):
    desk.config([kept(desk, end=f"print('farewell', file=sys.stderr, flush=True); {READY}")], BOARD)
    desk.run("match", "me", "builtin:flood", "--log", "log")
    assert "farewell" in (desk.folder / "log/0-me.err").read_text()


@pytest.mark.parametrize("shape", ["one thread", "two threads", "under a shell"])
def test_a_leak_is_caught_in_the_shortest_matches_too(desk, shape):
    thread = "__import__('threading').Thread(target=time.sleep, args=(60,), daemon=True).start()"
    begin = f"matches == 1 and {thread}" if shape == "two threads" else "pass"
    leak = "tick == 2 and matches > 20 and [os.dup(0) for _ in range(20)]"
    bot = kept(desk, begin=begin, step=f"{leak}; move()")
    if shape == "under a shell":
        bot["command"] = ["sh", "-c", bot["command"] + "; exit"]
    desk.config(
        [bot, *builtins("straight")], {"max_ticks": 2, "width": 10, "height": 10}, rounds=50
    )
    desk.run("run", "-j", 1)
    assert desk.count(FORFEIT) == 0 and 22 < max(figures(desk, "matches")) < 34
