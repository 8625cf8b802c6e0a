"""What `sweep` and `tune` do with --objective."""

import json
from collections import defaultdict
from statistics import mean

import pytest
from harness import builtins
from machines import add_machines, worker

BOARD = {"max_ticks": 80, "width": 12, "height": 12}
SCENARIOS = [{"name": "duel"}, {"name": "melee", "players": 4}]
UNITS = {
    "win": "wins per match",
    "length": "cells of length",
    "apples": "apples per match",
    "kills": "kills per match",
    "survival": "ticks of survival",
    "ferret_visits": "ferret visits per match",
}
TUNE = ["tune", "flood", "--vary", "apple_gain=-30.0..30", "--vary", "sprint=false..true"]


def margin_in(seats, is_own, objective):
    """Works a match's margin out from its exported rows, as the manual defines it."""
    if objective == "win":
        winners = sum(seat["place"] == 1 for seat in seats)
        own = mean((seat["place"] == 1) / winners for seat in seats if is_own(seat))
        return own - 1 / len(seats)

    def figure(seat):
        if objective == "survival":
            return seat["died_at"] - 1 if seat["death"] else BOARD["max_ticks"]
        return seat[objective]

    own = mean(figure(seat) for seat in seats if is_own(seat))
    return own - mean(figure(seat) for seat in seats if not is_own(seat))


def mean_margin(rows, is_own, objective):
    """Gives the mean over the scenarios, of the matches that have such a seat."""
    matches = defaultdict(list)
    for row in rows:
        matches[row["match_id"]].append(row)
    scenarios = defaultdict(list)
    for seats in matches.values():
        if any(map(is_own, seats)):
            scenarios[seats[0]["scenario"]].append(margin_in(seats, is_own, objective))
    return mean(map(mean, scenarios.values()))


def test_a_sweep_gives_each_objective_from_the_same_matches(desk):
    desk.config(builtins("flood", "greedy", "random", "chaser"), BOARD, scenarios=SCENARIOS)
    sweep = ["sweep", "flood", "--vary", "apple_gain=3,-30", "--rounds", 12]
    as_played = desk.run(*sweep, "--objective", "length", "--format", "json")
    database = as_played.stderr.split("database: ")[1].split()[0]
    exported = desk.json("export", database)
    for objective, unit in UNITS.items():
        done = desk.run(*sweep, "--objective", objective, "--format", "json")
        assert "played" not in done.stderr and database in done.stderr
        assert objective != "length" or done.stdout == as_played.stdout
        first, second = rows = json.loads(done.stdout)
        margins = [
            mean_margin(exported, lambda seat: seat["bot"] == row["bot"], objective) for row in rows
        ]
        assert [row["margin"] for row in rows] == pytest.approx(margins, abs=1e-4)
        assert second["gain"] == pytest.approx(margins[1] - margins[0], abs=1e-4)
        assert (first["gain"], first["gain_error"]) == (0, 0) and second["gain_error"] > 0
        assert (second["objective"], second["unit"], second["bound"]) == (objective, unit, None)
    whole = desk.json(*sweep, "--objective", "Apples")[1]
    parts = desk.json(*sweep, "--objective", "apples", "--by", "scenario")[1::2]
    assert whole["gain"] == pytest.approx(mean(row["gain"] for row in parts), abs=1e-4)
    assert whole["gain"] + whole["gain_error"] < 0
    assert desk.run(*sweep, "--objective", "kills").stdout.count("kills per match") == 2
    assert desk.run(*sweep, "--objective", "score").stdout == desk.run(*sweep).stdout
    assert (desk.json(*sweep)[1]["unit"], desk.json(*sweep)[1]["margin"]) == ("Elo", None)


@pytest.mark.parametrize(
    "objective, options",
    [("length", []), ("survival", ["--against", "greedy"]), ("win", ["--players", 3])],
)
def test_a_search_has_one_answer_at_any_j_on_any_machine_and_through_stops(
    desk, objective, options
):
    desk.config(builtins("flood", "greedy"), BOARD)
    add_machines(desk, worker(desk, "box", slots=2))
    tune = [*TUNE, "--objective", objective, *options]
    for budget in (330, 550):
        whole = desk.json(*tune, "--budget", budget, "-j", 1, "--db", "whole.db")
        parts = [*tune, "--budget", budget, "--db", "parts.db"]
        desk.run(*parts, "-j", 7, "--matches", 37, status=4)
        desk.run(*parts, "--on", "box", "--matches", 101, status=4)
        assert desk.json(*parts) == whole | {"database": "parts.db"}
    assert desk.contents("parts.db") == desk.contents("whole.db")


@pytest.mark.parametrize("objective", ["apples", "win"])
def test_a_search_measures_its_gain_in_the_unit(desk, objective):
    starved = {"name": "flood", "builtin": "flood", "params": {"apple_gain": -20}}
    desk.config([starved], BOARD, players=4, rank_by=["apples"])
    tune = [*TUNE, "--objective", objective, "--budget", 880, "--db", "t.db"]
    found = desk.json(*tune)
    assert found["params"]["apple_gain"] > 0 and found["verdict"] == "better"
    assert (found["elo"], found["error"], found["unit"]) == (None, None, UNITS[objective])
    measuring = [row for row in desk.json("export", "t.db") if row["match_id"] >= 800]
    margin = mean_margin(measuring, lambda seat: seat["params"]["apple_gain"] != -20, objective)
    # Two of the four seats are the answer's, and each would gain half as much again on its own.
    assert found["gain"] == pytest.approx(margin * (1.5 if objective == "win" else 1), abs=1e-4)
    assert found["parameters"][0]["mattered"]
    said = desk.run(*tune).stdout + desk.run("rank", "t.db").stderr
    assert said.count(f"{UNITS[objective]} over the start") == 2 and "Elo" not in said


def test_a_search_for_one_objective_is_never_taken_for_another(desk):
    desk.config(builtins("flood"), BOARD)
    tune = [*TUNE, "--budget", 44]
    found = [desk.json(*tune, "--objective", name) for name in ("score", "kills", "length")]
    assert len({one["database"] for one in found}) == 3
    assert desk.json(*tune) == found[0] and found[0]["gain"] == found[0]["elo"]
    assert "for --objective score, not kills" in desk.refusal(
        *tune, "--objective", "kills", "--db", found[0]["database"]
    )
    assert "for --objective kills, not score" in desk.refusal(
        *TUNE, "--budget", 88, "--db", found[1]["database"]
    )
    assert 'did you mean "kills"' in desk.refusal(*tune, "--objective", "kils")


QUITS_AT_ZERO = """
    print("ascii", flush=True)
    for line in sys.stdin:
        if line.startswith("match "):
            quits = line.split(" x=")[1].split()[0] == "0"
        elif line == "end\\n":
            print("ready", flush=True)
        elif line == "\\n":
            sys.exit(1) if quits else move()
"""


def test_a_crash_does_not_pay_by_ending_the_match_before_the_bot_falls_behind(desk):
    bot = desk.python_bot("me", QUITS_AT_ZERO, params={"x": 0}, keep_alive=True)
    board = {"max_ticks": 12, "width": 40, "height": 40, "apples": 200}
    desk.config([bot, *builtins("flood")], board, {"move_ms": 5000})
    apples = ["--against", "flood", "--objective", "apples", "--format", "json"]
    swept = desk.run("sweep", "me", "--vary", "x=0,1", "--rounds", 6, *apples)
    assert json.loads(swept.stdout)[1]["gain"] < -2 and "can flatter the margin" in swept.stderr
    tuned = json.loads(desk.run("tune", "me", "--vary", "x=0..1", "--budget", 132, *apples).stdout)
    assert tuned["params"] == {"x": 1} and tuned["start_forfeits"] == 6
    assert tuned["gain"] < 0 and tuned["verdict"] == "unclear"
