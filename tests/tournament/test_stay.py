"""A ladder that is left alone for months."""

from harness import builtins, wait_until
from long_league import make_long_league
from teams import BOARD, PATIENT, rows_by_bot, stop, team, wait_for_event

FIELD = builtins("greedy", "chaser", "random")


def wait_for_rest(ladder):
    assert any("waits for a change" in line for line in ladder.stderr)


def test_it_rests_at_its_goal_and_plays_until_that_holds_again(desk):
    desk.config(FIELD, BOARD)
    desk.run("ladder", "--matches", 20000)
    ladder = desk.start("ladder", "--stay", "--until-error", 40, "-j", 1)
    wait_for_rest(ladder)
    wait_until(lambda: desk.json("status")["resting"])
    assert "waits for a change" in desk.run("status").stdout and desk.count() == 20000

    desk.config([*FIELD, *builtins("greedy2")], BOARD)
    wait_for_rest(ladder)
    wait_until(lambda: desk.json("status")["resting"])
    stop(ladder)
    assert max(row["error"] for row in desk.json("rank")) <= 40
    # The newcomer needs about 300 matches, however long the history is.
    assert 20100 < desk.count() < 21500


def test_a_restart_soon_after_a_newcomer_does_not_play_far_past_the_goal(desk):
    desk.config(FIELD, BOARD)
    desk.run("ladder", "--matches", 20000)
    desk.config([*FIELD, *builtins("greedy2")], BOARD)
    desk.run("ladder", "--matches", 20, "-j", 1)
    desk.run("ladder", "--until-error", 40, "-j", 1)
    assert desk.count() < 21500


def test_its_limits_hold_across_its_rests(desk):
    desk.config(FIELD, BOARD)
    assert "--top or --until-error" in desk.refusal("ladder", "--stay")
    desk.run("ladder", "--until-error", 200)
    assert (
        "the goal is met"
        in desk.run("ladder", "--stay", "--until-error", 200, "--for", "1s").stderr
    )
    desk.run("ladder", "--stay", "--until-error", 1, "--matches", 50, status=4)


def test_with_top_even_a_hopeless_newcomer_is_rated(desk):
    desk.config(FIELD, BOARD)
    ladder = desk.start("ladder", "--stay", "--top", 1, "--within", 5000)
    wait_for_rest(ladder)
    desk.config([*FIELD, *builtins("straight")], BOARD)
    desk.wait_for_matches("bot = 'straight'")
    stop(ladder)


def test_other_machines_are_given_back_during_a_rest(desk):
    machines = [{"name": "box", "command": "snakeladder worker -j 1 --cache cache"}]
    desk.config(FIELD, BOARD, PATIENT, machines=machines)
    ladder = desk.start("ladder", "--stay", "--until-error", 200, "--on", "box")
    wait_for_rest(ladder)
    wait_until(lambda: desk.json("status")["resting"])
    assert [machine["state"] for machine in desk.json("status")["machines"]] == ["finished"]
    desk.config([*FIELD, team(desk, "ann")], BOARD, PATIENT, machines=machines)
    wait_for_event(desk, "ann", "joined")
    desk.wait_for_matches("bot = 'ann' AND machine = 'box/0'")
    stop(ladder)


def test_a_machine_that_has_not_come_up_is_given_back_too(desk):
    desk.config(FIELD, BOARD, machines=[{"name": "box", "command": "sleep 100"}])
    ladder = desk.start("ladder", "--stay", "--until-error", 200, "--on", "local,box")
    wait_for_rest(ladder)
    wait_until(lambda: desk.json("status")["resting"])
    assert [machine["state"] for machine in desk.json("status")["machines"]] == ["finished"] * 2
    stop(ladder)


def test_a_league_plays_on_past_five_thousand_versions(desk):
    truth = make_long_league(desk, bots=20, versions=260, groups_per_version=3)
    rows = desk.json("rank")
    mean = sum(truth) / len(truth)
    misses = [abs(row["elo"] - truth[int(row["bot"][6:])] + mean) > row["error"] for row in rows]
    assert sum(misses) <= 4
    desk.config(builtins(*(f"random{bot}" for bot in range(21))), {"max_ticks": 5})
    assert rows_by_bot(desk.json("ladder", "--matches", 20))["random20"]["matches"] > 0
    assert "can list at most 5,000" in desk.refusal("rank", "--all")
