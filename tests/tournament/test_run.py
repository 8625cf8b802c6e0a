import os
import pty
import resource
import signal
import sqlite3
import subprocess
import time
import uuid

import pytest
from harness import ROOT, SANITIZED, builtins, processes_with, wait_until

FIVE = builtins("straight", "random", "greedy", "flood", "chaser")
SHORT = {"max_ticks": 60}


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run inside the sandbox")
def test_the_demo(desk):
    ranking = desk.json("run")
    assert desk.count(db="demo.db") > 2000
    assert desk.count("cpu_ms > 0", db="demo.db") > 1000
    assert ranking[0]["bot"].startswith("flood") and ranking[-1]["bot"] == "straight"
    assert all(row["error"] > 0 for row in ranking)
    assert desk.run("rank", "demo.db").stdout in (ROOT / "README.md").read_text()


def test_init_then_run_has_no_forfeit_and_init_overwrites_nothing(desk):
    kept = desk.write(
        "x/bots/python/bot.py", (ROOT / "configs/starter/python/bot.py").read_bytes() + b"# mine\n"
    )
    desk.run("init", "x")
    text = (desk.folder / "x/tournament.toml").read_text()
    assert "exists" in desk.refusal("init", "x") and kept.read_text().endswith("# mine\n")
    desk.run("init", "y")
    assert (desk.folder / "y/tournament.toml").read_text() != text
    desk.write("x/tournament.toml", text.replace("rounds = 10", "rounds = 1"))
    assert {"python", "javascript", "cpp", "java", "search"} < {
        row["bot"] for row in desk.json("run", "x/tournament.toml")
    }
    assert desk.count("death NOT IN ('self', 'collision', 'head-on')", db="x/tournament.db") == 0


def test_init_comments_out_a_bot_whose_tool_is_missing(desk):
    desk.environment["PATH"] = str(desk.folder)
    desk.run("init")
    assert "# This one needs node." in (desk.folder / "tournament.toml").read_text()
    assert len(desk.json("run")) == 3


@pytest.mark.parametrize(
    "form, players, matches",
    [("round-robin", 2, 60), ("round-robin", 3, 90), ("gauntlet", 3, 54), ("random", 2, 12)],
)
def test_formats(desk, form, players, matches):
    desk.config(FIVE, SHORT, format=form, players=players, rounds=3)
    assert desk.run("run", "--dry-run").stdout == f"{matches}\n"
    assert [path.name for path in desk.folder.iterdir()] == ["tournament.toml"]
    desk.run("run")
    assert desk.count() == matches
    groups = "SELECT count(*), count(DISTINCT seat), count(DISTINCT seed) FROM results GROUP BY group_id, bot"
    assert set(desk.query(groups)) == {(players, players, 1)}
    assert desk.run("run", "--dry-run").stdout == "0\n"
    assert "nothing to play" in desk.run("run").stderr and desk.count() == matches


def test_results_depend_on_neither_workers_nor_the_order_of_bots(desk):
    bots = [*FIVE, desk.timed_bot("process", "spin", 0)]
    desk.config(bots, SHORT, rounds=6)
    desk.run("run", "-j", 1)
    desk.config(bots[::-1], SHORT, rounds=6)
    desk.run("run", "-j", 7, "--db", "other.db")
    assert desk.contents() == desk.contents("other.db")


def test_a_stored_match_is_the_match_of_its_seed(desk):
    desk.config(FIVE, rounds=1)
    desk.run("run")
    stored = desk.query(
        "SELECT bot, seed, place, length, ferret_visits, ticks FROM results WHERE match_id = 7"
    )
    again = desk.json("match", stored[0][0], stored[1][0], "--seed", stored[0][1])
    assert [
        (row["bot"], row["seed"], row["place"], row["length"], row["ferret_visits"], row["ticks"])
        for row in again
    ] == stored
    assert desk.query("SELECT sum(visits) FROM ferret_cells") == desk.query(
        "SELECT sum(ticks) FROM results WHERE seat = 0"
    )


def test_more_rounds_and_more_bots_extend_a_tournament(desk):
    desk.config(FIVE[:4], SHORT, rounds=2)
    desk.run("run")
    before = desk.contents()[0]
    desk.config(FIVE, SHORT, rounds=3)
    assert desk.run("run", "--dry-run").stdout == "36\n"
    extended = desk.json("run")
    assert desk.contents()[0][: len(before)] == before
    assert extended == desk.json("run", "--db", "fresh.db")


def test_a_locked_key_is_refused_with_both_values(desk):
    desk.config(FIVE, SHORT, rounds=1)
    desk.run("run")
    before = desk.contents()
    desk.config(FIVE, SHORT, {"move_ms": 250}, rounds=2)
    assert "move_ms is 100 there and 250 here" in desk.refusal("run")
    assert desk.contents() == before


def test_a_new_rank_by_places_stored_matches_again(desk):
    desk.config(FIVE, rounds=2)
    desk.run("run")
    by_ferret = desk.json("rank", "tournament.db", "--rank-by", "ferret_visits")
    desk.config(FIVE, rounds=2, rank_by=["ferret_visits"])
    assert desk.json("run") == by_ferret and by_ferret[0]["bot"] == "chaser"
    desk.run("replay", "tournament.db", "--verify")


def test_a_huge_plan_starts_at_once_is_readable_meanwhile_and_keeps_a_second_runner_off(desk):
    desk.config(FIVE, SHORT, rounds=5_000_000)
    assert desk.run("run", "--dry-run").stdout == "100000000\n"
    desk.run("run", "--for", "0.3s")
    before = desk.count()
    runner = desk.start("run")
    wait_until(lambda: desk.query("SELECT count(*) FROM matches")[0][0] > before > 0)
    shell = [
        "sqlite3",
        desk.folder / "tournament.db",
        "SELECT bot FROM results LIMIT 1; SELECT count(*) FROM ferret_cells",
    ]
    assert int(subprocess.run(shell, capture_output=True, check=True).stdout.split()[1]) > 0
    assert "another runner" in desk.run("run", status=3).stderr
    runner.terminate()
    assert "elo" in runner.communicate()[0] and runner.returncode == 130


def test_foreign_and_newer_files_are_refused_and_untouched(desk):
    desk.config(FIVE, SHORT, rounds=1)
    desk.run("run", "--db", "newer.db")
    desk.query("PRAGMA user_version = 99", db="newer.db")
    connection = sqlite3.connect(desk.folder / "foreign.db")
    connection.execute("CREATE TABLE notes(text)")
    connection.close()
    desk.write("text.db", "my notes")
    for name, cause in [
        ("newer.db", "newer"),
        ("foreign.db", "not a snakeladder"),
        ("text.db", "not a snakeladder"),
    ]:
        before = (desk.folder / name).read_bytes()
        for words in (["run", "--db", name], ["export", name], ["merge", name, "newer.db"]):
            assert cause in desk.refusal(*words)
        assert (desk.folder / name).read_bytes() == before


def test_forfeits_are_summed_up_with_stderr_as_text(desk):
    bot = desk.python_bot("bad", "sys.exit('\\x1b[2Jno luck')")
    desk.config([bot, *FIVE[:1]], rounds=2)
    message = desk.run("run").stderr
    assert "4 x bad: exit" in message and "| \\x1b[2Jno luck" in message and "\x1b" not in message


def on_a_terminal(desk, *words):
    ours, theirs = pty.openpty()
    desk.environment["TERM"] = "xterm"
    process = desk.start(*words, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
        while chunk := screen.read(65536):
            shown += chunk
    assert process.wait() == 0
    return shown.decode()


def test_a_terminal_gets_a_bar_a_live_leaderboard_and_a_drawn_game(desk):
    desk.config(FIVE, rounds=1_000_000)
    shown = on_a_terminal(desk, "run", "--for", "1s")
    assert "[###" in shown and "matches/s" in shown and " left" in shown
    assert on_a_terminal(desk, "ladder", "--for", "1s").count("rank  bot") > 2
    assert "tick 9\x1b" in on_a_terminal(
        desk, "match", "flood", "greedy", "--watch", "--speed", 999, "--max-ticks", 9
    )


def held_tournament(desk):
    """Returns once two matches are in play. None ends before `open_gate`."""
    gate = desk.write("gate/shut", "").parent
    wait = f"while not os.path.exists('{gate}/open') and time.monotonic() < end: time.sleep(0.02)"
    bot = desk.python_bot(
        "slow",
        f"end = time.monotonic() + 90\nfor _ in boards():\n    {wait}\n    move()",
        read=["gate"],
    )
    marker = str(uuid.uuid4())
    bot["command"] += " " + marker
    desk.config(
        [bot, *FIVE[:1]], {"max_ticks": 2}, {"move_ms": 99000, "startup_ms": 99000}, rounds=3
    )
    runner = desk.start("run", "-j", 2, start_new_session=True)
    assert "0 of 6" in runner.stderr.readline()
    wait_until(lambda: len(processes_with(marker)) == 2)
    return runner


def open_gate(desk):
    # A plain file would make a new version of the bot.
    os.mkfifo(desk.folder / "gate/open")


def interrupt_once(runner):
    os.killpg(runner.pid, signal.SIGINT)
    assert any("finishing the matches in play" in line for line in runner.stderr)


def test_one_ctrl_c_finishes_the_matches_in_play(desk):
    runner = held_tournament(desk)
    interrupt_once(runner)
    open_gate(desk)
    assert "slow" in runner.communicate()[0] and runner.returncode == 130
    assert desk.count() == 2
    desk.run("run")
    assert (desk.count(), desk.count("death IS NOT NULL")) == (6, 0)


def test_a_second_ctrl_c_stops_at_once(desk):
    runner = held_tournament(desk)
    interrupt_once(runner)
    time.sleep(0.3)
    os.killpg(runner.pid, signal.SIGINT)
    assert runner.wait(20) == 130 and desk.count() == 0


def test_kills_lose_and_double_nothing(desk):
    command = [ROOT / "scripts/kill_test.py", "--kills", "15", "--program", desk.program]
    assert (
        "15 kills"
        in subprocess.run(
            ["/usr/bin/python3", *command], capture_output=True, text=True, check=True
        ).stdout
    )


def limited(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def test_a_full_disk_stops_the_run_and_keeps_what_was_committed(desk):
    desk.config(FIVE, rounds=200)
    assert (
        "tournament.db"
        in desk.run("run", status=3, **limited(resource.RLIMIT_FSIZE, 400_000)).stderr
    )
    desk.run("replay", "tournament.db", "--verify")
    desk.run("run")
    assert desk.count() == 4000


@pytest.mark.parametrize("descriptors", [24, 34, 40, 100])
def test_a_lack_of_descriptors_is_no_loss_for_a_bot(desk, descriptors):
    desk.config([desk.timed_bot(name, "sleep", 2) for name in "ab"], {"max_ticks": 3}, rounds=8)
    result = desk.run("run", "-j", 8, status=None, **limited(resource.RLIMIT_NOFILE, descriptors))
    assert result.returncode == 0 or (
        result.returncode == 3 and "Too many open files" in result.stderr
    ), result.stderr
    desk.run("run")
    assert (desk.count(), desk.count("death IN ('exit', 'crash', 'timeout')")) == (16, 0)


def test_a_database_that_is_locked_for_a_while_is_waited_for(desk):
    desk.config(FIVE, SHORT, rounds=1)
    desk.run("run")
    desk.config(FIVE, SHORT, rounds=2)
    holder = sqlite3.connect(desk.folder / "tournament.db")
    holder.execute("BEGIN IMMEDIATE")
    runner = desk.start("run")
    time.sleep(1)
    holder.close()
    assert runner.wait() == 0 and desk.count() == 40


def test_verify_names_what_differs(desk):
    desk.config(FIVE, SHORT, rounds=1)
    desk.run("run")
    desk.query("UPDATE seats SET length = length + 1 WHERE match_id = 3 AND seat = 1")
    desk.query("UPDATE replays SET moves = x'01ff' WHERE match_id = 8")
    lines = desk.run("replay", "tournament.db", "--verify", status=1).stdout.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("match ")] == ["3", "8"]


def test_the_signature_of_the_games_behaviour(desk):
    # If this changes, so has the game or a built-in bot, and stored replays or versions are at stake.
    assert desk.run("bench", "--signature").stdout == "91f351be186b4204\n"


@pytest.mark.skipif(SANITIZED, reason="it only takes longer there")
def test_bench_prints_ratios(desk):
    rows = desk.json("bench", "--seconds", 0.05, "--repeats", 1)
    assert [row["unit"] for row in rows[:9]] == [
        *["moves/s", "moves/s", "starts/s", "moves/s", "moves/s", "ns/move", "ns"],
        *["fills/s"] * 2,
    ]
    # Not a test of speed: a figure in the wrong unit, or of work that was not done, is far outside.
    for row in rows:
        least, most = (1, 1e5) if row["unit"].startswith("ns") else (5, 1e10)
        assert least < row["product"] < most and least < row["reference"] < most, row
    assert rows[4]["reference"] == rows[0]["reference"]


def test_matches_limits_a_run_and_its_dry_run(desk):
    desk.config(FIVE, {"max_ticks": 20})
    assert desk.run("run", "--matches", 7, "--dry-run").stdout == "7\n"
    desk.run("run", "--matches", 7)
    assert desk.count() == 7 and desk.run("run", "--dry-run").stdout == "193\n"


def test_a_dry_run_leaves_out_what_skip_broken_would(desk):
    broken = [desk.python_bot("fails", "", build="false"), {"name": "gone", "command": "./gone"}]
    desk.config(FIVE[:3] + broken, {"max_ticks": 20})
    foreseen = desk.run("run", "--skip-broken", "--dry-run").stdout
    assert not (desk.folder / "tournament.db").exists()
    desk.run("run", "--skip-broken")
    assert int(foreseen) == desk.count() == 60


@pytest.mark.parametrize("shard", [[], ["--shard", "1/3"]])
@pytest.mark.parametrize("form", ["round-robin", "gauntlet", "random"])
def test_in_an_endless_plan_a_new_or_changed_bot_catches_up_first(desk, form, shard):
    def play(bots, matches):
        desk.config(bots, {"max_ticks": 5}, rounds=10**9, format=form)
        desk.run("run", "--db", "tournament.db", "--matches", matches, *shard)

    play(builtins("random1", "random2", "random3"), 600)
    play(builtins("random1", "random2", "random3", "greedy"), 40)
    assert desk.count("bot = 'greedy'") >= (40 if form != "random" else 10)
    play([{"name": name, "builtin": "flood"} for name in ("random1", "random2")], 10)
    assert desk.count() == 650


def test_the_hint_about_quotes_comes_only_where_it_may_help(desk):
    assert "quotes" in desk.refusal("check", "python3", "bot.py")
    for words in (["check", "--fromat"], ["run", "--round", 3], ["rank", "a.db", "b.db"]):
        assert "quotes" not in desk.refusal(*words)
