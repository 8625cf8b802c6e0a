import os

import pytest

pytestmark = pytest.mark.alone

LOADED = 8 * len(os.sched_getaffinity(0))
BOARD = {"max_ticks": 6, "apples": 0, "width": 100, "height": 100}
CHEATS = ["spin", "sleep", "chatter", "threads", "children", "unwaited"]


def timeouts(desk, honest, work_ms, budget_ms):
    """Each bot's share of matches lost on time.

    A virtual machine's host can stall a process for 100 ms, which the kernel counts as its work. So
    a match is left out if the kernel's own total shows that an honest bot really passed its budget.
    """
    marks = ",".join("?" * len(honest))
    stalled = f"""SELECT match_id FROM results WHERE death = 'timeout' AND bot IN ({marks})
        AND cpu_ms > {work_ms} * (died_at - 1) + {budget_ms}"""
    assert len(desk.query(stalled, *honest)) < desk.count() / 3
    shares = f"SELECT bot, avg(death IS 'timeout') FROM results WHERE match_id NOT IN ({stalled}) GROUP BY bot"
    return dict(desk.query(shares, *honest))


def test_under_load_honest_bots_never_lose_on_time_and_the_others_do(desk):
    honest = [desk.timed_bot(f"honest-{how}", how, 20) for how in ("spin", "threads", "children")]
    cheats = [desk.timed_bot(how, how, 160) for how in CHEATS]
    # The clock forgives a move in which the host stalled, so each cheat gets several, also alone.
    board = BOARD | {"play_out": True, "max_ticks": 10}
    limits = {"move_ms": 40, "startup_ms": 600_000}
    desk.config(honest + cheats, board, limits, format="random", rounds=max(5, LOADED // 4))
    desk.run("run", "-j", LOADED)
    names = [bot["name"] for bot in honest]
    assert timeouts(desk, names, 20, 40) == {name: 0 for name in names} | {how: 1 for how in CHEATS}


def test_under_load_a_bot_that_works_in_children_is_not_charged_for_rounding(desk):
    bots = [desk.timed_bot(name, "children", 10) for name in "ab"]
    desk.config(bots, BOARD | {"max_ticks": 12}, {"move_ms": 20}, rounds=LOADED)
    desk.run("run", "-j", LOADED)
    assert timeouts(desk, "ab", 10, 20) == {"a": 0, "b": 0}


def test_under_load_start_up_is_charged_fairly(desk):
    bots = [
        desk.timed_bot(name, how, ms, "startup")
        for name, how, ms in [
            ("honest", "spin", 100),
            ("spin", "spin", 600),
            ("sleep", "sleep", 2000),
        ]
    ]
    desk.config(bots, BOARD, {"startup_ms": 200}, rounds=max(3, LOADED // 4))
    desk.run("run", "-j", LOADED)
    assert timeouts(desk, ["honest"], 0, 200) == {"honest": 0, "spin": 1, "sleep": 1}


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize("how", ["spin", "threads", "children"])
def test_cpu_ms_is_true_and_the_clock_holds(desk, how, sandbox):
    bots = [
        desk.timed_bot("works", how, 20),
        desk.timed_bot("sleeps", "sleep", 20),
        desk.timed_bot("late", how, 400),
    ]
    desk.config(bots, BOARD, {"sandbox": sandbox})
    works, sleeps, late = desk.json("match", "works", "sleeps", "late")
    assert 120 <= works["cpu_ms"] < 180 and sleeps["cpu_ms"] < 30
    assert (works["death"], sleeps["death"], late["death"], late["died_at"]) == (
        None,
        None,
        "timeout",
        2,
    )


def test_computing_between_moves_takes_nothing_from_an_opponent(desk):
    desk.config(
        [desk.timed_bot("ponders", "ponder", 0), desk.timed_bot("thinks", "spin", 200)],
        BOARD,
        {"move_ms": 400},
    )
    ponders, thinks = desk.json("match", "ponders", "thinks")
    assert ponders["death"] is thinks["death"] is None
    assert ponders["cpu_ms"] < thinks["cpu_ms"] / 3


@pytest.mark.parametrize("how", ["swarm", "vfork", "shout"])
def test_other_ways_of_hiding_time_lose_too(desk, how):
    desk.config(
        [desk.timed_bot(how, how, 150), desk.timed_bot("honest", how, 10)],
        BOARD,
        {"move_ms": 50},
        rounds=2,
    )
    desk.run("run")
    assert timeouts(desk, ["honest"], 10, 50) == {how: 1, "honest": 0}


def test_an_opponents_timeout_gives_no_seat_more_time(desk):
    desk.config([desk.timed_bot(name, "sleep", 109) for name in "ab"], BOARD, rounds=6)
    desk.run("run", "-j", 1)
    ticks = [
        tick
        for tick, in desk.query("SELECT min(coalesce(died_at, 9), 3) FROM results WHERE seat = 1")
    ]
    assert ticks.count(2) > len(ticks) / 2
