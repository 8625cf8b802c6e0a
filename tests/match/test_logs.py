"""Bots' own figures, stored logs, and looking into stored matches."""

import json

import pytest
from harness import SANITIZED, builtins

BOARD = {"max_ticks": 6, "apples": 0, "width": 30, "height": 30}
COUNTS = """
    for tick, _ in enumerate(boards(), 1):
        print(f"stat: depth={tick} tiny=-2e-9\\nthinking in {tick}", file=sys.stderr, flush=True)
        if tick == last:
            sys.exit("gave up")
        move()
"""


def counter(desk, name, last=0):
    return desk.python_bot(name, f"    last = {last}" + COUNTS)


def test_metrics_reach_the_view_and_stats_and_survive_a_merge(desk):
    desk.config(
        [counter(desk, "stays"), counter(desk, "quits", 3), *builtins("straight")], BOARD, rounds=2
    )
    for shard in range(2):
        desk.run("run", "--shard", f"{shard}/2", "--db", f"{shard}.db")
    desk.run("merge", "tournament.db", "0.db", "1.db")
    sql = "SELECT DISTINCT count, mean, min, max, last FROM metrics WHERE bot = 'stays' AND name = 'depth'"
    assert sorted(desk.query(sql)) == [(3, 2, 1, 3, 3), (6, 3.5, 1, 6, 6)]
    rows = desk.json("stats", "tournament.db", "stays")["metrics"]
    assert [(row["name"], row["outcome"], row["matches"], row["mean"]) for row in rows] == [
        ("depth", "all", 8, 3),
        ("depth", "win", 4, 2),
        ("depth", "draw", 4, 3.5),
        ("tiny", "all", 8, -2e-9),
        ("tiny", "win", 4, -2e-9),
        ("tiny", "draw", 4, -2e-9),
    ]
    [(match,)] = desk.query("SELECT max(match_id) FROM results WHERE bot = 'quits'")
    assert "[tick 3] gave up" in desk.run("replay", "tournament.db", match, "--logs").stdout


@pytest.mark.parametrize("keep, logs", [("none", 0), ("forfeits", 2), ("losses", 2), ("all", 4)])
def test_keep_logs_says_whose_are_stored(desk, keep, logs):
    desk.config(
        [counter(desk, "stays"), counter(desk, "quits", 3)], BOARD, rounds=1, keep_logs=keep
    )
    desk.run("run")
    assert desk.query("SELECT count(*) FROM logs") == [(logs,)]
    shown = desk.run("replay", "tournament.db", 0, "--tick", 2).stdout
    assert shown.startswith("tick 2\n") and "in 1" not in shown and "in 3" not in shown
    assert shown.count("[tick 2] thinking in 2") == logs // 2


def test_a_loss_on_the_board_keeps_its_log_only_if_asked(desk):
    desk.config(
        [counter(desk, "me"), *builtins("greedy")], {"max_ticks": 40}, rounds=3, keep_logs="losses"
    )
    desk.run("run")
    lost = desk.query("SELECT match_id FROM results WHERE bot = 'me' AND place = 2")
    assert desk.query("SELECT match_id FROM logs") == lost != []


def test_a_flood_and_malformed_lines_harm_nothing(desk):
    code = r"""
        for tick, _ in enumerate(boards()):
            names = " ".join(f"n{os.environ['SNAKELADDER_SEED']}_{n}=1" for n in range(100))
            os.write(2, f"stat: {names}\nstat: x=nan y=\nstat:\n\x1b[2J".encode())
            sys.stderr.buffer.write(os.urandom(1 << 20) + b"\n")
            sys.stderr.flush()
            move()
    """
    desk.config(
        [desk.python_bot("me", code)],
        BOARD,
        {"move_ms": 2000},
        players=1,
        rounds=3,
        keep_logs="all",
    )
    desk.run("run")
    assert desk.count("death IS NULL") == 3
    assert desk.query("SELECT count(DISTINCT name) FROM metrics") == [(32,)]
    assert (desk.folder / "tournament.db").stat().st_size < 1 << 20
    shown = desk.run("replay", "tournament.db", 0, "--logs").stdout
    assert "bytes left out" in shown and "\x1b" not in shown


def test_a_fix_is_tried_on_the_boards_that_the_old_version_saw(desk):
    desk.config([counter(desk, "me"), *builtins("straight")], BOARD, rounds=1)
    desk.run("run")
    fix = """
        for tick, _ in enumerate(boards(), 1):
            print("idea", tick, file=sys.stderr, flush=True)
            move("R" if tick == 4 else ".")
    """
    desk.python_bot("me", fix)
    tried = ["replay", "tournament.db", 0, "--bot", "me", "--with", "me"]
    shown = desk.run(*tried).stdout
    [seen] = [
        line["board"]
        for line in map(
            json.loads,
            desk.run("export", "tournament.db", "--positions", "--bot", "me").stdout.splitlines(),
        )
        if (line["match_id"], line["tick"]) == (0, 4)
    ]
    assert "\n".join(seen) + "\n[tick 4] idea 4" in shown and "idea 3" not in shown
    assert "tick 4: moves differently: R now" in shown and "1 move differs" in shown
    assert "tick 2: the same move" in desk.run(*tried, "--tick", 2).stdout
    assert "builtin:flood@" in desk.run(*tried[:-1], "builtin:flood").stdout
    assert "ticks 1 to 6" in desk.refusal(*tried, "--tick", 7)
    assert "ticks 0 to 6" in desk.refusal(*tried[:3], "--tick", 7)
    assert "goes with --bot" in desk.refusal(*tried[:3], "--with", "me")


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run inside the sandbox")
def test_positions_are_the_boards_that_a_bot_saw_and_its_moves(desk):
    name = 'fl"o\\od'
    bots = [{"name": name, "command": "snakeladder bot flood"}, *builtins("greedy", "random")]
    desk.config(
        bots, {"max_ticks": 70, "width": 16, "height": 11}, {"move_ms": 5000}, players=3, rounds=1
    )
    desk.run("run")
    lines = [
        json.loads(line)
        for line in desk.run("export", "tournament.db", "--positions").stdout.splitlines()
    ]
    assert [(len(lines),)] == desk.query("SELECT sum(coalesce(died_at, ticks)) FROM results")
    own = [line for line in lines if (line["match_id"], line["bot"]) == (1, name)]
    desk.run("replay", "tournament.db", 1, "--bot", name, "--log", "log")
    [given], [moves] = (list((desk.folder / "log").glob(ending)) for ending in ("*.in", "*.out"))
    assert given.read_text() == "16\n11\n" + "".join(
        "\n".join(line["board"]) + "\n\n" for line in own
    )
    assert moves.read_text() == "utf8\n" + "".join(line["move"] for line in own)
    [(seat, place)] = desk.query(
        "SELECT seat, place FROM results WHERE match_id = 1 AND bot = ?", name
    )
    assert {(line["seat"], line["place"]) for line in own} == {(seat, place)}


def test_check_tells_of_figures_and_placeholders_that_go_unused(desk):
    bot = desk.python_bot(
        "me",
        "for _ in boards(): print('stat: a=1 b=5%', file=sys.stderr, flush=True); move()",
        params={"d": 1},
    )
    desk.config([bot | {"command": bot["command"] + " {d} {dd}"}], BOARD)
    said = desk.run("check").stdout
    assert '"b=5%" on a stat: line is skipped' in said and "{dd} in its command names no" in said


@pytest.mark.parametrize("keep", [False, True])
def test_a_quick_bots_only_line_is_kept_with_its_tick(either_desk, keep):
    desk = either_desk
    script = """echo ascii; while read -r line; do case $line in
        "") n=$((n + 1)); [ $n != 27 ] || echo once >&2; echo .;; end) echo ready;; esac; done"""
    desk.write("bot.sh", script)
    bot = {"name": "me", "command": "sh bot.sh", "keep_alive": keep}
    desk.config(
        [bot],
        {"max_ticks": 20 if keep else 40, "apples": 0, "width": 8, "height": 4},
        players=1,
        rounds=2,
        keep_logs="all",
    )
    desk.run("run", "-j", 1)
    [(match,), *_] = desk.query("SELECT match_id FROM logs")
    assert (
        f"[tick {7 if keep else 27}] once"
        in desk.run("replay", "tournament.db", match, "--logs").stdout
    )
