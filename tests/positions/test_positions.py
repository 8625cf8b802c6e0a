"""A tick of a stored match is exported, played on, and kept as a test for a bot."""

import json
import shutil

import pytest
from harness import ROOT, builtins

BOARD = {"width": 12, "height": 12, "apples": 3, "max_ticks": 60}
# Seat 0 is too short to sprint, and seat 1 is long enough. Both are heading right.
ROWS = ["━═0.......", "..........", "━━━━━━═O..", ".........."]
LOOP = "for _ in boards(): "
KEPT = """
print("ascii", flush=True)
matches = 0
for line in sys.stdin:
    if line.startswith("match"):
        matches += 1
    elif line == "end\\n":
        print("ready", flush=True)
    elif line == "\\n":
        move("d" if matches == 1 else "u")
"""


def as_lines(objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


def after(desk, position, *moves):
    return json.loads(desk.run("simulate", stdin=json.dumps(position | {"moves": moves})).stdout)


def with_dead_seat(desk):
    """Gives a position at tick 5 in which seat 0 is dead, and the other two go on for ever."""
    position = after(desk, {"board": ROWS + ["━═O.......", ".........."]}, *["x.."] * 5)
    position["state"]["rules"]["max_ticks"] = 9
    return position


def checked(desk, bot, positions, status):
    desk.write("suite.jsonl", as_lines(positions))
    return desk.json("check", bot, "--positions", "suite.jsonl", status=status)


@pytest.fixture
def played(desk):
    desk.config(builtins("flood", "greedy"), BOARD, rounds=1)
    desk.run("run")
    return desk


@pytest.mark.parametrize("sample", ["format-1.db", "format-2.db", "format-3.db"])
def test_a_stored_tick_is_exported_as_it_was(desk, sample):
    shutil.copy(ROOT / "tests/data" / sample, desk.folder / "tournament.db")
    rows = desk.json("export")
    last = max(rows, key=lambda row: row["ticks"])
    seats = [row for row in rows if row["match_id"] == last["match_id"]]
    printed = desk.run("replay", last["match_id"], "--tick", last["ticks"], "--format", "json")
    assert printed.stdout.count("\n") == 1 and "seed" not in printed.stdout
    assert str(last["seed"]) not in printed.stdout
    position = json.loads(printed.stdout)
    assert position["bots"] == [row["bot"] for row in seats]
    keys = ["length", "peak_length", "apples", "kills", "ferret_visits", "sprints", "crossings"]
    assert [[snake[key] for key in keys] for snake in position["state"]["snakes"]] == [
        [row[key] for key in keys] for row in seats
    ]
    drawn = desk.run("replay", last["match_id"], "--tick", last["ticks"]).stdout
    assert "\n".join(position["board"]) in drawn
    again = json.loads(desk.run("simulate", stdin=printed.stdout).stdout)
    assert (again["board"], again["state"]) == (position["board"], position["state"])


def test_simulate_takes_each_stored_tick_to_the_next_but_for_new_apples(played):
    states = [played.json("replay", 0, "--tick", tick)["state"] for tick in range(30)]
    lines = [
        {"state": state, "moves": ["".join(snake["command"] for snake in following["snakes"])]}
        for state, following in zip(states, states[1:])
    ]
    answers = played.run("simulate", stdin=as_lines(lines)).stdout.splitlines()
    for answer, following in zip(answers, states[1:], strict=True):
        state = json.loads(answer)["state"]
        assert all(apple in following["apples"] for apple in state["apples"])
        assert state | {"apples": following["apples"]} == following
    assert states[-1]["ferret"]["granted"]


def test_what_goes_with_format_json(played):
    played.run("replay", 0, "--tick", 3, "--format", "json", "-o", "at.json")
    assert json.loads((played.folder / "at.json").read_text())["state"]["tick"] == 3
    for words, cause in [
        ("--format json", "--tick N"),
        ("--format json --tick 3 --explain", "--tick N"),
        ("--format csv --tick 3", "no CSV"),
        ("--format json --tick 61", "has ticks 0 to"),
        ("--format json --tick 3 -o tournament.db", "database"),
    ]:
        assert cause in played.refusal("replay", 0, *words.split())


def test_a_match_goes_on_with_the_apples_of_its_seed(played):
    position = played.json("replay", 0, "--tick", 10)
    saved = "\ufeff" + json.dumps(position, indent=2).replace("\n", "\r\n")
    played.write("at.json", saved.encode())
    played.config(builtins("flood", "greedy"), {"width": 20})

    def frames(seed):
        words = ["flood", "flood", "--from", "at.json", "--seed", seed, "--watch"]
        return played.run("match", *words).stdout.split("\n\n")[:-1]

    first = frames(1)
    assert first[0] == "tick 10\n" + "\n".join(position["board"])
    assert first == frames(1) != frames(2)
    assert {frame.count("$") for frame in first[:-1]} == {3}
    row = played.json("match", "flood", "flood", "--from", "at.json", "--width", 12)[0]
    assert row["width"] == 12 and 10 < row["ticks"] <= 60


def test_a_late_first_move_has_the_time_to_start_and_the_next_has_not(desk):
    code = """
        print(os.environ["SNAKELADDER_MAX_TICKS"], "ticks", file=sys.stderr)
        for _ in boards("utf8"):
            time.sleep(0.4)
            move()
    """
    quick = desk.python_bot("quick", "for _ in boards('utf8'): move()")
    desk.config([desk.python_bot("slow", code), quick], limits={"move_ms": 150})
    position = with_dead_seat(desk)
    desk.write("at.json", json.dumps(position))
    rows = desk.json("match", "quick", "slow", "quick", "--from", "at.json", "--log", "logs")
    assert [(row["death"], row["died_at"]) for row in rows] == [
        ("exit", 1),
        ("timeout", 7),
        (None, None),
    ]
    assert [row["place"] for row in rows] == [3, 2, 1]
    logs = desk.folder / "logs"
    assert not list(logs.glob("0-*")) and (logs / "1-slow.err").read_text() == "4 ticks\n"
    boards = [position["board"], after(desk, position, "...")["board"]]
    shown = "".join("\n".join(board) + "\n\n" for board in boards)
    assert (logs / "2-quick.in").read_text().replace("0", "O") == "1O\n6\n" + shown


def test_a_board_alone_takes_its_settings_from_the_options(desk):
    words = ["match", "builtin:straight", "builtin:straight", "--from", "-"]
    rows = desk.json(*words, "--max-ticks", 4, "--apples", 0, stdin=json.dumps({"board": ROWS}))
    assert [(row["length"], row["ticks"], row["width"]) for row in rows] == [(3, 4, 10), (8, 4, 10)]


def test_what_match_refuses_to_go_on_from(desk):
    desk.config(builtins("flood", "greedy"), scenarios=[{"name": "wide", "width": 40}])
    position = with_dead_seat(desk)
    for positions, words, cause in [
        ([position], "", "the position has 3 seats, so name 3 bots, not 2; a dead seat"),
        ([position], "flood --max-ticks 50", "has max_ticks = 9, but the options ask for 50"),
        ([position], "flood --play-out", "play_out = false"),
        ([position], "flood --scenario wide", "has width = 10, but the options ask for 40"),
        ([{"board": ROWS}], "--height 5", "has height = 4"),
        ([after(desk, position, *["..."] * 4)], "flood", "it is at tick 9 and its max_ticks is 9"),
        ([after(desk, position, ".x.")], "flood", "over, since only one snake is alive"),
        ([position, position], "flood", "line 2: this is a second position"),
        ([], "", "holds no position"),
        ([{"moves": []}], "", 'needs "state" or "board"'),
        ([{"state": position["state"] | {"tick": -1}}], "flood", "at.json, line 1: state.tick"),
    ]:
        desk.write("at.json", as_lines(positions))
        assert cause in desk.refusal("match", "flood", "flood", *words.split(), "--from", "at.json")


@pytest.mark.parametrize(
    "said, seat, move, passes, fails",
    [
        ("d", 1, "d", ["d", "ud"], ["D", "r", "."]),
        ("D", 1, "D", ["D"], ["d"]),
        ("D", 0, "D", ["D", "d"], ["r"]),
        (".", 1, "R", ["R", "."], ["r"]),
        ("l", 1, "R", ["R"], ["l", "udlUDL"]),
    ],
)
def test_the_move_that_counts_is_the_one_that_the_snake_makes(
    desk, said, seat, move, passes, fails
):
    desk.config([desk.python_bot("me", LOOP + f"move({said!r})")])
    sprinting = after(desk, {"board": ROWS}, "RR") | {"seat": seat}
    lines = [sprinting | {key: moves} for key in ("allow", "avoid") for moves in passes + fails]
    allowed = [moves in passes for moves in passes + fails]
    assert [(row["line"], row["move"], row["ok"]) for row in checked(desk, "me", lines, 1)] == [
        (line, move, ok) for line, ok in enumerate(allowed + [not ok for ok in allowed], 1)
    ]


def test_a_mended_blunder_stays_mended(desk):
    wall = {"name": "wall", "board": ["...┃.", "━═0┃.", "...║.", "...O.", "....."], "avoid": "rR"}
    desk.write("suite.jsonl", "\n" + as_lines([wall]))
    failed = desk.run("check", "builtin:straight", "--positions", "suite.jsonl", status=1)
    assert '0 of 1 position ok\n  ! line 2 (wall): it moved r; avoid is "rR"' in failed.stdout
    passed = desk.run("check", "builtin:flood", "--positions", "suite.jsonl")
    assert "1 of 1 position ok" in passed.stdout and "warning" not in passed.stderr
    words = ["check", "builtin:straight", "--positions", "suite.jsonl", "--format", "json"]
    assert desk.run(*words, "-o", "out.json", status=1).stdout == ""
    assert json.loads((desk.folder / "out.json").read_text())[0]["move"] == "r"
    desk.refusal(*words, "-o", "suite.jsonl")


def test_an_exported_board_is_for_the_bot_that_saw_it(played):
    lines = map(json.loads, played.run("export", "--positions").stdout.splitlines())
    by_seat = {(line["match_id"], line["tick"], line["seat"]): line for line in lines}
    # The move that was in force in one tick is the snake's heading in the next.
    suite = [
        by_seat[0, tick + 1, 1] | {"allow": by_seat[0, tick, 1]["move"].lower()}
        for tick in range(1, 20)
    ]
    assert len(checked(played, "builtin:straight", suite, 0)) == 19


def test_a_forfeit_fails_only_its_own_position(desk):
    code = """
        print("ascii", flush=True)
        assert input() == "10", "too narrow"
        while input(): pass
        move("u")
    """
    desk.config([desk.python_bot("me", code)])
    narrow = {"board": ["━═0.", "....", "...."], "avoid": "d"}
    rows = checked(desk, "me", [narrow, {"board": ROWS, "avoid": "d"}], 1)
    assert [(row["move"], row["ok"]) for row in rows] == [(None, False), ("u", True)]
    assert "status 1" in rows[0]["forfeit"]
    assert "too narrow" in desk.run("check", "me", "--positions", "suite.jsonl", status=1).stdout


def test_a_bot_that_never_moves_is_sent_to_the_plain_check(desk):
    desk.config([desk.python_bot("me", "1 / 0")])
    desk.write("suite.jsonl", as_lines([{"board": ROWS, "avoid": "d"}]))
    assert "never moved" in desk.run("check", "me", "--positions", "suite.jsonl", status=1).stdout


def test_a_kept_bot_gets_a_match_for_each_position(desk):
    desk.config([desk.python_bot("me", KEPT, keep_alive=True)])
    lines = [with_dead_seat(desk) | {"seat": 2, "avoid": "r"}] * 3
    assert [row["move"] for row in checked(desk, "me", lines, 0)] == ["d", "u", "u"]


def test_a_bad_suite_is_refused_with_its_line(desk):
    position = with_dead_seat(desk)
    good = position | {"seat": 1, "allow": "r"}
    for line, cause in [
        (position | {"allow": "r"}, 'a position with a state needs "seat"'),
        (good | {"seat": 3}, "seat: it must be a whole number from 0 to 2, not 3"),
        (good | {"seat": "1"}, "seat: it must be"),
        (good | {"seat": 0}, "seat 0 has no move, since it died in tick 1"),
        (position | {"seat": 1}, 'a position needs "allow" or "avoid"'),
        (good | {"allow": "up"}, '"allow" must be a string of the moves'),
        (good | {"aviod": "r"}, 'unknown key "aviod"; did you mean "avoid"?'),
        (position["state"] | {"seat": 1, "allow": "r"}, "a state must stand under its own key"),
        (good | {"avoid": ["r"]}, '"avoid" must be a string'),
        (good | after(desk, position, "..x"), "the game is over"),
    ]:
        desk.write("suite.jsonl", as_lines([good, line]))
        said = desk.refusal("check", "builtin:flood", "--positions", "suite.jsonl")
        assert f"suite.jsonl, line 2: {cause}" in said
    assert "needs the BOT" in desk.refusal("check", "--positions", "suite.jsonl")
    desk.write("suite.jsonl", "\n")
    assert "no position" in desk.refusal("check", "builtin:flood", "--positions", "suite.jsonl")
    desk.write("suite.jsonl", as_lines([position | {"seat": 1, "avoid": "l"}]))
    said = desk.run("check", "builtin:flood", "--positions", "suite.jsonl").stderr
    assert "in line 1, every move passes" in said


def test_slips_with_a_database_get_the_command_that_was_meant(played):
    assert "add --format json" in played.refusal("replay", 0, "--tick", 1, "-o", "tick.json")
    said = played.refusal("match", "builtin:flood", "--from", "tournament.db")
    assert "replay tournament.db ID --tick N --format json" in said
