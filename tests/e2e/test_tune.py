import json

import pytest
from harness import builtins

BOARD = {"max_ticks": 120, "width": 14, "height": 14}
RASH = {"name": "rash", "builtin": "flood", "params": {"sprint_cost": -8, "room": 2}}
TUNE = ["tune", "rash", "--vary", "sprint_cost=-10.0..20", "--vary", "tail_cost=1400..1600"]


def test_it_mends_a_bad_value_and_says_which_mattered(desk):
    desk.config([RASH, *builtins("greedy")], BOARD)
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
        *TUNE, "--budget", 999, "--db", "tune.db"
    )
    desk.run("replay", "tune.db", "--verify")
    desk.config([RASH], BOARD, rank_by=["apples"])
    assert "another rank_by" in desk.refusal(*TUNE, "--db", "tune.db")


@pytest.mark.parametrize("options", [[], ["--against", "greedy"], ["--players", 3]])
def test_it_resumes_to_the_same_answer_at_any_j(desk, options):
    desk.config([RASH, *builtins("greedy")], BOARD)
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
    desk.config([bot], {"max_ticks": 2, "apples": 0})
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
    desk.config([RASH | {"params": {"sprint_cost": 20}}], BOARD)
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
    desk.config([desk.python_bot("me", code, params={"near": 0.5})], BOARD | {"max_ticks": 5})
    said = desk.run("tune", "me", "--vary", "near=0..1", "--budget", 22).stderr
    assert "near=0.0..1.0 tries all" in said and 'last with {"near":0}: exit' in said
