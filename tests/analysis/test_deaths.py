"""The kinds of deaths, in `stats` and in `replay --explain`."""

import json
import re
import shutil
from collections import Counter, defaultdict

import pytest
from harness import ROOT, builtins

DB = "tournament.db"
SIDE = 9


@pytest.fixture
def played(desk):
    bots = builtins("greedy1", "greedy2", "flood")
    bots[2]["params"] = {"sprint": False}
    desk.config(bots, {"width": SIDE, "height": SIDE, "apples": 3}, players=3, rounds=20)
    desk.run("run")


def kinds_in(tables):
    return {
        (row["bot"], row["cause"], row["kind"]): row["matches"]
        for row in tables["deaths"]
        if row["kind"]
    }


def head_of(position):
    return divmod("".join(position["board"]).index("0"), SIDE)


def living_moves(desk):
    """Tries each move in each fatal tick with `simulate`. Gives (match, seat) -> the moves that live."""
    ticks = defaultdict(list)
    for position in map(json.loads, desk.run("export", "--positions").stdout.splitlines()):
        ticks[position["match_id"], position["tick"]].append(position)
    trials = []
    for match, tick, seat in desk.query(
        "SELECT match_id, died_at, seat FROM results WHERE death NOT NULL"
    ):
        own, *rivals = sorted(
            ticks[match, tick], key=lambda one: (one["seat"] != seat, head_of(one))
        )
        theirs = "".join(rival["move"] for rival in rivals)
        trials += [
            (match, seat, move, json.dumps({"board": own["board"], "moves": [move + theirs]}))
            for move in "rdluRDLU"
        ]
    results = desk.run("simulate", stdin="\n".join(trial[3] for trial in trials)).stdout
    living = defaultdict(str)
    for (match, seat, move, _), result in zip(trials, results.splitlines(), strict=True):
        living[match, seat] += move if json.loads(result)["snakes"][0]["death"] is None else ""
    return living


def test_stats_and_explain_agree_with_trying_every_move(desk, played):
    # A board does not show a sprint's debt, so these bots must have none.
    assert desk.count("sprints > 0") == 0
    living = living_moves(desk)
    explained = Counter()
    for (match,) in desk.query("SELECT DISTINCT match_id FROM results"):
        parts = desk.run("replay", match, "--explain").stdout.split("\n\n")[1:]
        sql = "SELECT seat, bot, death, died_at FROM results WHERE match_id = ? AND death NOT NULL"
        for seat, bot, cause, died_at in desk.query(sql, match):
            [kind] = re.findall(r"^  (trapped|contested|blunder): ", parts[seat], re.M)
            explained[bot, cause, kind] += 1
            assert (kind == "trapped") == (living[match, seat] == "")
            assert (cause, kind) not in [("self", "contested"), ("head-on", "blunder")]
            named = re.findall(r"n tick (\d+), \w+ \w+ \((.)\) would have lived", parts[seat])
            if kind == "trapped":
                assert int(named[0][0]) < died_at
            else:
                assert int(named[0][0]) == died_at and named[0][1] in living[match, seat]
    assert kinds_in(desk.json("stats")) == explained
    assert {kind for _, _, kind in explained} >= {"trapped", "contested"}
    own = {key: count for key, count in explained.items() if key[0] == "flood"}
    assert kinds_in(desk.json("stats", "flood")) == own


def test_explain_says_when_a_rival_sprinted_into_the_cell(desk):
    code = "for _ in boards(): move('RDLU'[tick // 3 % 2]); tick += 1"
    sprinter = desk.python_bot("sprinter", "tick = 0\n" + code)
    board = {"width": 12, "height": 12, "start_length": 9, "apples": 30}
    desk.config([sprinter, *builtins("greedy")], board, rounds=15)
    desk.run("run")
    sql = "SELECT match_id FROM results WHERE bot = 'greedy' AND death = 'collision'"
    texts = [desk.run("replay", match, "--explain").stdout for (match,) in desk.query(sql)]
    said = sum(
        "contested: the cell was free, but sprinter sprinted into it" in text for text in texts
    )
    assert 0 < said == kinds_in(desk.json("stats"))["greedy", "collision", "contested"]


def test_survivors_and_forfeits_have_no_kind(desk):
    desk.config([desk.python_bot("quitter", "sys.exit()"), *builtins("flood")], rounds=1)
    desk.run("run")
    tables = desk.json("stats")
    assert [(row["cause"], row["kind"]) for row in tables["deaths"]] == [
        ("survived", None),
        ("exit", None),
    ]
    released = ["bot", "cause", "matches", "share", "share_low", "share_high"]
    assert list(tables["deaths"][0]) == [*released, "kind"]
    assert [list(row) for row in tables["forfeits"]] == [released]


@pytest.mark.parametrize("sample", ["format-1.db", "format-2.db"])
def test_earlier_formats_get_kinds(desk, sample):
    shutil.copy(ROOT / "tests/data" / sample, desk.folder / DB)
    rows = desk.json("stats")["deaths"]
    assert any(row["kind"] for row in rows)
    for row in rows:
        assert bool(row["kind"]) == (row["cause"] in ("self", "collision", "head-on"))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE replays SET moves = substr(moves, 1, 2) WHERE match_id = 7",
        "UPDATE seats SET died_at = died_at - 1 WHERE match_id = 7 AND death > 0",
        "UPDATE seats SET died_at = 0 WHERE match_id = 7",
    ],
    ids=range(3),
)
def test_a_damaged_replay_is_refused(desk, played, damage):
    desk.query(damage)
    for words in (["stats"], ["report", "-o", "page.html"], ["replay", 7, "--explain"]):
        assert re.search(
            r"tournament.db: match 7 \(the replay .*\) is damaged", desk.refusal(*words)
        )


def test_a_snake_that_is_too_short_to_sprint_is_not_said_to_have(desk):
    eager = desk.python_bot("eager", "for _ in boards(): move('D')")
    desk.config([eager, *builtins("straight")], {"width": 9, "height": 9, "apples": 0}, rounds=6)
    desk.run("run")
    sql = "SELECT match_id FROM results WHERE bot = 'eager' AND death IN ('collision', 'head-on')"
    texts = [desk.run("replay", match, "--explain").stdout for (match,) in desk.query(sql)]
    assert texts and not any(": it sprinted" in text for text in texts)
