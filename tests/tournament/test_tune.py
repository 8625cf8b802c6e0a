import json
import shutil

import pytest
from harness import ROOT, builtins

BOARD = {"max_ticks": 120, "width": 14, "height": 14}
RASH = {"name": "rash", "builtin": "flood", "params": {"sprint_cost": -8, "room": 2}}
TUNE = ["tune", "rash", "--vary", "sprint_cost=-10.0..20", "--vary", "tail_cost=1400..1600"]


def test_it_mends_a_bad_value_and_says_which_mattered(desk):
    desk.config([RASH, *builtins("greedy")], BOARD, seed=3)
    found = desk.json(*TUNE, "--db", "tune.db")
    assert (
        found["matches"] == 4400 == desk.count(db="tune.db") and found["elo"] > found["error"] > 0
    )
    assert found["params"]["sprint_cost"] > -2 and isinstance(found["params"]["tail_cost"], int)
    assert [row["mattered"] for row in found["parameters"]] == [True, False]
    assert desk.query("SELECT count(*) FROM entrants", db="tune.db") == [(2,)]
    last = desk.query("SELECT DISTINCT params FROM results WHERE match_id >= 4000", db="tune.db")
    assert {json.dumps(json.loads(text), sort_keys=True) for text, in last} == {
        json.dumps(params, sort_keys=True)
        for params in (found["params"], RASH["params"] | {"tail_cost": 1500})
    }
    assert desk.query("SELECT count(DISTINCT seed) FROM results", db="tune.db") == [(2200,)]

    line = desk.run(*TUNE, "--db", "tune.db").stdout.splitlines()[-1]
    desk.write("pasted.toml", f"[[bot]]\nname = 'new'\nbuiltin = 'flood'\n{line}\n")
    desk.run("match", "new", "--config", "pasted.toml")
    assert "tuning run" in desk.refusal("run", "--db", "tune.db")
    assert "other bots, versions or options" in desk.refusal(
        *TUNE, "--vary", "room=1..3", "--db", "tune.db"
    )
    desk.run("replay", "tune.db", "--verify")
    desk.config([RASH], BOARD, seed=3, rank_by=["apples"])
    assert "another rank_by" in desk.refusal(*TUNE, "--db", "tune.db")


@pytest.mark.parametrize("options", [[], ["--against", "greedy"], ["--players", 3]])
def test_it_resumes_to_the_same_answer_at_any_j(desk, options):
    desk.config([RASH, *builtins("greedy")], BOARD, seed=1)
    tune = [*TUNE, "--vary", "sprint=false..true", "--budget", 660, *options]
    whole = desk.json(*tune, "-j", 1, "--db", "whole.db")
    for matches in (7, 302, 320):
        part = desk.json(*tune, "-j", 7, "--matches", matches, "--db", "parts.db", status=4)
    assert part["matches"] == 629 and part["params"] == whole["params"]
    assert desk.json(*tune, "--db", "parts.db") == whole | {"database": "parts.db"}
    assert desk.contents("parts.db") == desk.contents("whole.db")


@pytest.mark.parametrize("keep", [False, True])
def test_a_process_gets_each_trials_values_and_is_steered_from_a_crash(desk, keep):
    code = """
        print("ascii", flush=True)
        depth = os.environ["SNAKELADDER_PARAM_DEPTH"]
        for line in sys.stdin:
            if line.startswith("match "):
                depth = line.split("depth=")[1].strip()
            elif line == "end\\n":
                print("ready", flush=True)
            elif line == "\\n":
                print(f"stat: depth={depth}", file=sys.stderr, flush=True)
                move() if int(depth) < 6 else sys.exit(1)
    """
    bot = desk.python_bot("me", code, params={"depth": 6}, keep_alive=keep, build="true")
    desk.config([bot], {"max_ticks": 2, "apples": 0}, seed=1)
    done = desk.run(
        "tune", "me", "--vary", "depth=1..8", "--budget", 110, "--db", "t.db", "--format", "json"
    )
    assert json.loads(done.stdout)["params"]["depth"] < 6 and done.stderr.count("building") == 1
    sql = "SELECT count(*), sum(last = json_extract(params, '$.depth')) FROM metrics"
    sql += " JOIN results USING (match_id, seat)"
    assert desk.query(sql, db="t.db") == [(220, 220)]
    [(match,)] = desk.query(
        "SELECT min(match_id) FROM results WHERE bot = 'me' AND death IS NULL", db="t.db"
    )
    assert "every move was the same" in desk.run("replay", "t.db", match, "--bot", "me").stdout


@pytest.mark.parametrize(
    "words, cause",
    [
        (["--vary", "room=1,2"], "NAME=LOW..HIGH"),
        (["--vary", "room=3..1"], "the lower first"),
        (["--vary", "room=0...1"], "two numbers"),
        (["--vary", "rom=1..3"], 'did you mean "room"'),
        (["--vary", "room=-5..3"], "out of range"),
        (["--vary", "sprint=0..1"], "cannot take the range"),
        (["--vary", "room=1..3", "--vary", "room=1..4"], "twice"),
        (["--vary", "room=1..3", "--budget", 5], "no match to measure"),
        ([], "--vary"),
    ],
)
def test_a_bad_search_is_refused(desk, words, cause):
    assert cause in desk.refusal("tune", "builtin:flood", *words)


def test_it_claims_no_gain_for_the_values_that_it_started_with(desk):
    desk.config([RASH | {"params": {"sprint_cost": 20}}], BOARD, seed=1)
    tune = ["tune", "rash", "--vary", "sprint=false..true", "--budget", 220]
    found = [desk.json(*tune, "--width", width) for width in range(10, 16)]
    unmoved = [(one["elo"], one["error"]) for one in found if one["params"]["sprint"]]
    assert set(unmoved) == {(0, 0)}
    assert "tuning run" in desk.run("rank", found[0]["database"]).stderr


def test_it_tells_of_a_rounded_start_and_of_the_values_that_forfeit(desk):
    code = """
        assert os.environ["SNAKELADDER_PARAM_NEAR"] != "0"
        for _ in boards(): move()
    """
    desk.config(
        [desk.python_bot("me", code, params={"near": 0.5})], BOARD | {"max_ticks": 5}, seed=1
    )
    said = desk.run("tune", "me", "--vary", "near=0..1", "--budget", 22).stderr
    assert "near=0.0..1.0 tries all" in said and 'last with {"near":0}: exit' in said


LIVES_LONGEST_AT_ONE = """
    print("ascii", flush=True)
    for line in sys.stdin:
        if line.startswith("match "):
            moves = 3 if line.split(" x=")[1].split()[0] == "1" else 1
        elif line == "end\\n":
            print("ready", flush=True)
        elif line == "\\n":
            moves -= 1
            move() if moves >= 0 else sys.exit(1)
"""
EQUAL_SEATS = """SELECT count(*) FROM
    (SELECT 1 FROM results GROUP BY match_id HAVING count(DISTINCT params) = 1)"""


def test_a_small_range_plays_no_equal_values_and_names_the_forfeits(desk):
    bot = desk.python_bot("me", LIVES_LONGEST_AT_ONE, params={"x": 0}, keep_alive=True)
    desk.config([bot], {"max_ticks": 2, "apples": 0}, seed=1)
    tune = ["tune", "me", "--vary", "x=0..2", "--budget", 66, "--db", "t.db"]
    desk.run(*tune, "--matches", 30, status=4)
    found = desk.json(*tune)
    assert found["params"] == {"x": 1} and desk.query(EQUAL_SEATS, db="t.db") == [(0,)]
    [(forfeits,)] = desk.query("SELECT count(*) FROM results WHERE death = 'exit'", db="t.db")
    assert (found["forfeits"], found["value_forfeits"], found["start_forfeits"]) == (forfeits, 0, 6)
    assert (found["bound"], found["at_edge"]) == ("lower", None)
    said = desk.run(*tune).stdout
    assert f"{forfeits - 6} in the search (exit); 6 by the start in the measurement" in said
    assert "+-" not in said
    assert "too few matches to test which parameters matter" in desk.run(*tune).stderr
    more = desk.json(*tune[:4], "--budget", 88, "--db", "t.db")
    assert [(more["forfeits"],)] == desk.query(
        "SELECT count(*) FROM results WHERE death = 'exit'", db="t.db"
    )


def test_an_answer_that_is_the_start_is_not_measured_against_itself(desk):
    desk.config([RASH | {"params": {}}], BOARD, seed=1)
    found = desk.json(
        "tune", "rash", "--vary", "sprint=false..true", "--budget", 440, "--db", "t.db"
    )
    assert (found["verdict"], found["matches"], found["at_edge"]) == ("unchanged", 400, None)
    assert desk.query(EQUAL_SEATS, db="t.db") == [(0,)]
    again = desk.json(
        "tune", "rash", "--vary", "sprint=false..true", "--budget", 220, "--db", "t.db"
    )
    assert again == found


@pytest.mark.parametrize("options", [[], ["--against", "greedy"], ["--players", 3]])
def test_it_goes_on_with_more_matches_or_other_ranges_at_any_j(desk, options):
    desk.config([RASH, *builtins("greedy")], BOARD, seed=1)
    table = {0: 2, "--against": 4, "--players": 3}[options[0] if options else 0]

    def tune(costs, budget, *flags):
        vary = ["--vary", f"sprint_cost={costs}", "--vary", "room=1..3"]
        return desk.json("tune", "rash", *vary, "--budget", budget, *options, *flags, status=None)

    steps = [("-10.0..20", 660), ("-10.0..20", 1320), ("-4.0..9", 1320)]
    whole = [tune(*step, "-j", 1, "--db", "whole.db") for step in steps]
    assert [found["matches"] for found in whole[:2]] == [660, 1320]
    assert 600 + 120 <= whole[2]["matches"] - 1320 < 1320
    assert -4 <= whole[2]["params"]["sprint_cost"] <= 9
    seeds = desk.query("SELECT count(DISTINCT seed) FROM results", db="whole.db")
    assert seeds == [(whole[2]["matches"] // table,)]

    for step, expected in zip(steps, whole):
        assert tune(*step, "-j", 5, "--matches", 101)["verdict"] == "unmeasured"
        found = tune(*step, "-j", 5)
        assert found == expected | {"database": found["database"]}
    assert tune(*steps[2]) == found
    assert desk.contents(found["database"]) == desk.contents("whole.db")


def test_stored_matches_steer_a_search_that_plays_none_itself(desk):
    desk.config([RASH], BOARD, seed=1)
    tune = ["tune", "rash", "--vary", "sprint_cost=-10.0..20", "--db", "t.db"]
    desk.run(*tune, "--matches", 1501, status=4)
    found = desk.json(*tune, "--budget", 1100)
    assert found["matches"] == 1601 and found["params"]["sprint_cost"] > -2


def test_it_goes_on_from_the_values_that_an_earlier_tuner_played(desk):
    for ending in ("db", "toml"):
        shutil.copy(
            ROOT / f"tests/data/format-2-tune.{ending}", desk.folder / f"tournament.{ending}"
        )
    played = (
        "SELECT match_id, seed, params, place FROM results WHERE match_id < 152 ORDER BY 1, seat"
    )
    before = desk.query(played)
    vary = ["--vary", "sprint_cost=-10..20", "--vary", "room=0..2"]
    found = desk.json("tune", "rash", *vary, "--budget", 220, "--db", "tournament.db")
    assert found["matches"] == 151 + 72 and found["params"]["sprint_cost"] > -5
    assert desk.query(played) == before
    assert desk.query("SELECT count(DISTINCT seed) FROM results") == [(76 + 36,)]


def test_it_says_when_a_value_ends_at_its_edge(desk):
    desk.config([RASH], BOARD, seed=1)
    tune = ["tune", "rash", "--vary", "sprint_cost=-3..1", "--budget", 2200]
    found = desk.json(*tune)
    assert (found["at_edge"], found["parameters"][0]["edge"]) == ("sprint_cost", "high")
    assert "the high edge of its range" in desk.run(*tune).stderr


def test_a_worse_answer_is_not_offered(desk):
    desk.config([RASH | {"params": {}}], BOARD, seed=1)
    tune = ["tune", "rash", "--vary", "contested_cost=-3000..-1000", "--budget", 1100]
    found = desk.json(*tune)
    assert found["verdict"] == "worse" and found["elo"] + found["error"] < 0
    said = desk.run(*tune).stdout
    assert "worse than the start" in said and "params =" not in said
