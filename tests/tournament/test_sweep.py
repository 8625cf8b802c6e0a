import pytest
from harness import builtins

BOARD = {"max_ticks": 80, "width": 14, "height": 14}
TABLES = """SELECT group_concat(seed || ':' || seat) FROM
    (SELECT seed, seat FROM results WHERE bot = ? ORDER BY seed, seat)"""


def test_candidates_share_seeds_and_seats_and_their_errors_are_paired(desk):
    desk.config(builtins("flood", "greedy", "random"), BOARD, rounds=40, seed=1)
    grid = ["--vary", "tail_cost=1500,1499", "--vary", "contested_cost=2000,-50"]
    rows = desk.json("sweep", "flood", *grid, "--db", "sweep.db")
    assert [row["bot"] for row in rows][1] == "flood:tail_cost=1500,contested_cost=-50"
    assert [row["params"]["tail_cost"] for row in rows] == [1500, 1500, 1499, 1499]
    assert {row["matches"] for row in rows} == {160}
    exported = {row["bot"]: row["params"] for row in desk.json("export", "sweep.db")}
    assert (exported[rows[3]["bot"]]["tail_cost"], exported["greedy"]) == (1499, {})
    assert len({desk.query(TABLES, row["bot"], db="sweep.db")[0] for row in rows}) == 1
    ranking = {row["bot"]: row for row in desk.json("rank", "sweep.db")}
    assert (rows[0]["gain"], rows[0]["gain_error"], rows[2]["gain"]) == (0, 0, 0)
    assert rows[2]["gain_error"] < ranking[rows[2]["bot"]]["error"] / 3
    assert rows[1]["gain"] + rows[1]["gain_error"] < 0
    by_ranking = ranking[rows[1]["bot"]]["elo"] - ranking[rows[0]["bot"]]["elo"]
    assert rows[1]["gain"] == pytest.approx(by_ranking, abs=25)
    for words in (["stats"], ["replay", "--verify"], ["report", "-o", "page.html"]):
        desk.run(*words, "sweep.db")


def test_it_resumes_and_plays_only_what_a_longer_grid_adds(desk):
    scenarios = [{"name": "duel"}, {"name": "melee", "players": 4}]
    desk.config(builtins("flood", "greedy", "random"), BOARD, scenarios=scenarios, rounds=5, seed=1)
    sweep = ["sweep", "flood", "--vary", "room=2,0"]
    whole = desk.json(*sweep, "-j", 1, "--db", "whole.db")
    assert "still to play" in desk.run(*sweep, "--matches", 13, "--db", "parts.db").stderr
    assert desk.json(*sweep, "-j", 5, "--db", "parts.db") == whole
    assert desk.contents("parts.db") == desk.contents("whole.db")
    desk.run(*sweep)
    assert "played 40 matches" in desk.run("sweep", "flood", "--vary", "room=2,0,1").stderr
    assert "played 16 matches" in desk.run(*sweep, "--rounds", 6).stderr
    rows = desk.json(*sweep, "--by", "scenario")
    assert [(row["scenario"], row["matches"]) for row in rows] == [("duel", 20)] * 2 + [
        ("melee", 20)
    ] * 2
    assert whole[1]["score"] == pytest.approx((rows[1]["score"] + rows[3]["score"]) / 2, abs=1e-5)
    assert desk.json(*sweep, "--scenario", "melee", "--players", 3)[0]["matches"] == 15


def test_eight_values_of_a_compiled_bot_build_once(desk):
    desk.run("init")
    values = ",".join(map(str, range(8)))
    done = desk.run(
        "sweep",
        "cpp",
        "--vary",
        f"hug={values}",
        "--against",
        "greedy",
        "--rounds",
        1,
        "--max-ticks",
        40,
        "--db",
        "s.db",
    )
    assert done.stderr.count("building") == 1 and len(done.stdout.splitlines()) == 9
    [(match,)] = desk.query("SELECT min(match_id) FROM results WHERE bot = 'cpp:hug=5'", db="s.db")
    assert (
        "every move was the same" in desk.run("replay", "s.db", match, "--bot", "cpp:hug=5").stdout
    )


def test_a_candidate_may_meet_itself_and_needs_no_config(desk):
    rows = desk.json(
        "sweep", "builtin:flood", "builtin:random", "--against", "builtin:flood", "--max-ticks", 60
    )
    assert rows[0]["score"] > rows[1]["score"]


@pytest.mark.parametrize(
    "words, cause",
    [
        (
            [f"--vary={name}={','.join(map(str, range(100)))}" for name in "abc"],
            "1,000,000 candidates and 20,000,000 matches",
        ),
        ([f"--vary=a{name}=1,2,3,4,5,6,7,8,9,10" for name in range(30)], "1.0e+30 candidates"),
        (["--rounds", 10**9], "2,000,000,000 matches"),
        (["--vary", "room"], "NAME=VALUE,VALUE"),
        (["--vary", "rooom=1"], 'did you mean "room"'),
        (["--vary", "room=1,1.0"], "twice"),
        (["greedy"], "--against"),
    ],
)
def test_a_bad_sweep_is_refused(desk, words, cause):
    desk.config(builtins("flood", "greedy"))
    assert cause in desk.refusal("sweep", "flood", *words)


def test_it_leaves_a_tournaments_database_alone(desk):
    desk.config(builtins("flood", "greedy"), BOARD)
    desk.run("run")
    assert "holds a tournament" in desk.refusal("sweep", "flood", "--db", "tournament.db")


def test_it_names_the_forfeits_of_all_calls_and_bounds_a_clean_sweep(desk):
    quitters = [{"name": name, "command": "sh -c false"} for name in ("broken", "quitter")]
    scenarios = [{"name": "small", "width": 14}, {"name": "large"}]
    desk.config(
        [*builtins("flood", "greedy"), *quitters],
        {"max_ticks": 5},
        scenarios=scenarios,
        rounds=2,
        seed=1,
    )
    sweep = ["sweep", "flood", "broken"]
    desk.run(*sweep, "--matches", 13)
    counts = [
        (row["forfeits"], row["opponent_forfeits"], row["bound"]) for row in desk.json(*sweep)
    ]
    assert counts == [(0, 8, None), (16, 8, "upper")]
    assert [row["forfeits"] for row in desk.json(*sweep, "--by", "scenario")] == [0, 8, 0, 8]
    header, _, broken = (line.split() for line in desk.run(*sweep).stdout.splitlines())
    shown = dict(zip(header, broken))
    assert (shown["gain"][0], shown["gain_error"], shown["forfeits"]) == ("<", "-", "16")
