"""The figures of docs/ that take minutes: scale.py [PART...], by default all parts."""

import contextlib
import json
import os
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from harness import BUILD, PYTHON, ROOT, Desk, builtins, descendants, processes_with  # noqa: E402
from long_league import make_long_league  # noqa: E402

CORES = len(os.sched_getaffinity(0))


def field(count):
    kinds = ["random", "greedy", "chaser", "straight"]
    return builtins(*(f"{kinds[number % 4]}{number}" for number in range(count)))


def measured(desk, *words, **options):
    """Seconds, processor seconds of it and its children, and peak MiB."""
    start = time.monotonic()
    process = desk.start(
        *words, **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def languages(desk):
    shutil.copytree(ROOT / "configs/starter", desk.folder / "bots")
    kinds = {
        "built-in flood": {"builtin": "flood"},
        "C++ starter": {"dir": "bots/cpp", "command": "./bot", "build": "g++ -O2 -o bot bot.cpp"},
        "Python starter": {"dir": "bots/python", "command": f"{PYTHON} bot.py"},
        "Node starter": {"dir": "bots/javascript", "command": "node bot.js"},
    }
    for kind, keys in kinds.items():
        desk.config([{"name": name, **keys} for name in "ab"], rounds=10**6)
        desk.run("run", "--db", kind, "--for", "0s")
        seconds, busy, _ = measured(desk, "run", "--db", kind, "--for", "5s")
        [(matches, ticks, bots)] = desk.query(
            "SELECT count(*) / 2, avg(ticks), sum(cpu_ms) / 1000 FROM results", db=kind
        )
        print(f"{kind}: {matches / seconds:.1f} matches/s of {ticks:.0f} ticks,", end=" ")
        print(f"cores {busy / seconds / CORES:.0%} busy, runner's share {1 - bots / busy:.1%}")


def serving(desk):
    """A ladder on a million matches, by turns alone and beside a server with 50 pages open."""
    for bots in (60, 1000):
        db = f"{bots}.db"
        desk.config(field(bots), {"max_ticks": 100})
        measured(desk, "ladder", "--matches", 1_000_000, "--db", db)
        # Real bots are processes, so the file grows as it does in a real night.
        timed = [desk.timed_bot(f"c{number}", "spin", 0.2) for number in range(10)]
        desk.config(timed + field(bots), {"max_ticks": 100})
        address = desk.serve(db)
        while not fetch(address + "page/live")[1]["report"]:
            time.sleep(1)
        ladder = desk.start("ladder", "--db", db, stderr=subprocess.DEVNULL)
        time.sleep(10)
        ages, waits, used = [], [], {True: [0, 0], False: [0, 0]}
        for turn in range(6):
            is_served = turn % 2 == 0
            desk.server.send_signal(signal.SIGCONT if is_served else signal.SIGSTOP)
            time.sleep(5)  # a server that was stopped has to catch up
            before = [processor_seconds(process.pid) for process in (ladder, desk.server)]
            for _ in range(6):
                start = time.monotonic()
                for page in range(50 if is_served else 0):
                    waits.append(fetch(address + "page/live", parse=False)[0])
                    ages.append(
                        fetch(address + "api/status")[1]["ranking_age"] if page % 10 == 9 else 0
                    )
                for route in ["ranking", "matches?bot=c1&death=forfeit", "matches/9"] * is_served:
                    waits.append(fetch(address + "api/" + route, parse=False)[0])
                time.sleep(max(0, start + 2 - time.monotonic()))
            for at, process in enumerate((ladder, desk.server)):
                used[is_served][at] += processor_seconds(process.pid) - before[at]
        print(
            f"{bots} bots: the ranking at most {max(ages):.1f} s old; requests {1000 * max(waits):.0f} ms at most, "
            f"median {1000 * statistics.median(waits):.1f}; the server took {used[True][1] / 36 / CORES:.1%} of the "
            f"machine, and the ladder got {used[True][0] / used[False][0]:.1%} of the time that it got alone"
        )
        desk.end_processes()


def fetch(address, parse=True):
    start = time.monotonic()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
        body = response.read()
    return time.monotonic() - start, json.loads(body) if parse else None


def processor_seconds(pid):
    """Of a process and all under it, living or not."""
    ticks = 0
    for process in descendants(pid):
        with contextlib.suppress(OSError):
            ticks += sum(
                map(int, Path(f"/proc/{process}/stat").read_text().rsplit(")")[1].split()[11:15])
            )
    return ticks / os.sysconf("SC_CLK_TCK")


def waiting(desk):
    desk.config(
        [desk.timed_bot(name, "sleep", 50) for name in "ab"],
        {"max_ticks": 40, "apples": 0},
        rounds=1000,
    )
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    seconds, busy, peak = measured(
        desk,
        "run",
        "-j",
        500,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limit)),
    )
    ideal = desk.query("SELECT sum(ticks) * 0.05 / 2 / 500 FROM results")[0][0]
    forfeits = desk.count("death IN ('timeout', 'exit', 'crash', 'memory')")
    print(
        f"-j 500, 50 ms sleeps: {desk.count()} matches in {seconds:.1f} s ({ideal:.1f} s of waiting),",
        end=" ",
    )
    print(f"{busy:.1f} processor s, {peak:.0f} MiB, {forfeits} forfeits")


def remote(desk):
    """A worker behind a pipe, and behind a slow link, by turns with local play on as many slots."""
    shutil.copy(BUILD / "runner/instant_bot", desk.folder)
    instant = [{"name": name, "command": "./instant_bot ascii"} for name in "ab"]
    sleepers = [desk.timed_bot(name, "sleep", 250) for name in "ab"]
    slow_link = [PYTHON, str(ROOT / "tests/support/programs/slow_link.py"), "50"]
    for work, bots, board, slots, link in [
        ("built-in bots, a pipe", builtins("flood1", "flood2"), {}, CORES, []),
        ("instant C bots, a pipe", instant, {"apples": 0}, CORES, []),
        ("C bots, one tick a match, a pipe", instant, {"max_ticks": 1}, CORES, []),
        ("matches of a second, 50 ms each way", sleepers, {"max_ticks": 4}, 32, slow_link),
    ]:
        worker = [str(desk.program), "worker", "-j", str(slots), "--cache", "cache"]
        machine = {"name": "box", "command": link + worker}
        desk.config(bots, board, {"move_ms": 1000}, machines=[machine], rounds=10**7)
        seconds = 12 if link else 3
        pairs = [
            [steady_rate(desk, seconds, *words) for words in (["--on", "box"], ["-j", slots])]
            for _ in range(1 if link else 5)
        ]
        there, here = sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2]
        print(f"{work}: {there:.1f} matches/s, against {here:.1f} here: {there / here:.2f}")


def steady_rate(desk, seconds, *words):
    """Matches a second, from the end of a run's first fifth of matches to that of its fourth."""
    desk.run("run", "--db", "rate.db", "--for", f"{seconds}s", *words)
    ends = [row[0] for row in desk.query("SELECT ended_ms FROM matches ORDER BY 1", db="rate.db")]
    (desk.folder / "rate.db").unlink()
    fifth = len(ends) // 5
    return 3000 * fifth / (ends[4 * fifth] - ends[fifth])


def clock(desk):
    board = {"max_ticks": 21, "apples": 0, "width": 100, "height": 100}
    for how, milliseconds, rounds in [
        ("spin", 10, 40),
        ("threads", 10, 16),
        ("children", 10, 16),
    ] + [(how, 60, 16) for how in ("spin", "sleep", "chatter", "threads", "children", "unwaited")]:
        db = f"{how}{milliseconds}.db"
        # Honest opponents keep the machine loaded.
        desk.config(
            [desk.timed_bot("it", how, milliseconds), desk.timed_bot("honest", "spin", 10)],
            board,
            {"move_ms": 20},
            rounds=rounds,
        )
        desk.run("run", "-j", 8 * CORES, "--db", db)
        sql = """SELECT bot, sum(coalesce(died_at, ticks) - 1), sum(death IS 'timeout'), count(*)
            FROM results GROUP BY bot"""
        print(
            f"{how} {milliseconds} of 20 ms (bot, moves, timeouts, matches):",
            *desk.query(sql, db=db),
        )


def overshoot(desk):
    code = """
        boards()
        hoard = []
        while len(hoard) < 1000:
            hoard.append(b"x" * (1 << 20))
            os.write(2, open("/proc/self/statm", "rb").read())
    """
    desk.config([desk.python_bot("hog", code)], {}, {"memory_mb": 256}, players=1, rounds=1)
    held = []
    for _ in range(20):
        assert desk.json("match", "hog", "--log", "log")[0]["death"] == "memory"
        pages = (desk.folder / "log/0-hog.err").read_text().splitlines()[-1].split()
        held.append((int(pages[1]) - int(pages[2])) * resource.getpagesize() / 2**20 - 256)
    print(f"overshoot of 256 MiB in 20 matches: at most {max(held):.0f} MiB")


def ladder(desk):
    desk.config(field(300), {"max_ticks": 100})
    process = desk.start(
        "ladder", "--matches", 10**6, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    time.sleep(1)
    runner, marks = max(processes_with("--matches\0" + str(10**6))), []
    while len(marks) < 10 and process.poll() is None:
        stored = desk.query("SELECT coalesce(max(id), 0) FROM matches")[0][0]
        if stored > 90_000 * (len(marks) + 1):
            resident = (
                int(Path(f"/proc/{runner}/statm").read_text().split()[1]) * resource.getpagesize()
            )
            marks.append((time.monotonic(), stored, resident >> 20))
        time.sleep(0.1)
    assert process.wait() == 0
    print(
        "ladder of 300, matches/s and MiB:",
        [(round((b[1] - a[1]) / (b[0] - a[0])), b[2]) for a, b in zip(marks, marks[1:])],
    )
    seconds = measured(desk, "report", "tournament.db", "-o", "page.html")[0]
    print(f"its report: {seconds:.1f} s, {(desk.folder / 'page.html').stat().st_size / 1e6:.1f} MB")


def million(desk):
    desk.config(field(1000), {"max_ticks": 10}, rounds=1)
    for shard in range(4):
        desk.run("run", "--shard", f"{shard}/4", "--db", f"{shard}.db")
    steps = {
        "merge": ["all.db", *(f"{shard}.db" for shard in range(4))],
        "rank": ["all.db"],
        "stats": ["all.db", "random0"],
        "export": ["all.db"],
    }
    for command, words in [*steps.items(), ("rank", ["export"])]:
        with open(desk.folder / command, "w") as output:
            seconds, _, peak = measured(desk, command, *words, stdout=output)
        print(
            f"999,000 matches of 1,000 bots, {command} {words[0]}: {seconds:.1f} s, {peak:.0f} MiB"
        )
    print(f"{(desk.folder / 'all.db').stat().st_size / 999_000:.0f} bytes a match of 10 ticks")


def versions(home):
    for bots, fewer in [(30, 10), (30, 100), (200, 10)]:
        seconds = []
        for each in (fewer, 10 * fewer):
            desk = Desk(Path(tempfile.mkdtemp(dir=home.folder)))
            make_long_league(desk, bots, each)
            _, processor, _ = min(measured(desk, "rank") for _ in range(3))
            seconds.append(processor)
            print(f"rank, {bots} bots with {each} versions each: {processor:.2f} s")
        print(f"  {seconds[1] / seconds[0]:.1f} times the processor time")


def staying(desk, bots=200, seconds=30):
    teams = []
    for team in range(bots):
        for file in range(10):
            desk.write(f"bots/{team}/{file}.txt", f"{team} {file}")
        teams.append(
            {"name": f"team{team}", "dir": f"bots/{team}", "command": "snakeladder bot random"}
        )
    desk.config(teams, {"width": 8, "height": 8, "max_ticks": 20})
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    try:
        next(line for line in ladder.stderr if "waits for a change" in line)
        time.sleep(5)
        before = processor_seconds(ladder.pid)
        time.sleep(seconds)
        share = (processor_seconds(ladder.pid) - before) / seconds
        print(f"ladder --stay, {bots} bots of 10 files: {share:.2%} of a core")
    finally:
        desk.end_processes()


for part in sys.argv[1:] or [
    "languages",
    "waiting",
    "remote",
    "clock",
    "overshoot",
    "ladder",
    "million",
    "serving",
    "versions",
    "staying",
]:
    with tempfile.TemporaryDirectory() as folder:
        globals()[part](Desk(Path(folder)))
