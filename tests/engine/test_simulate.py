import json

import pytest
from harness import ROOT

CASES = ROOT / "tests/data/rule-cases.jsonl"
GOOD = {"board": ["━═0.", "....", "...."], "moves": ["r"]}


def test_all_rule_cases(desk):
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    answers = [json.loads(line) for line in desk.run("simulate", CASES).stdout.splitlines()]
    assert len(cases) == len(answers) == 355
    assert all(answer.pop("state")["version"] == 1 for answer in answers)
    assert [case["name"] for case, answer in zip(cases, answers) if answer != case["expect"]] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(desk, encoding):
    line = json.dumps(GOOD, ensure_ascii=False)
    saved = desk.write("cases.jsonl", f"\ufeff{line}\r\n\r\n{line}".encode(encoding))
    assert desk.run("simulate", saved).stdout == 2 * desk.run("simulate", stdin=line).stdout


def test_utf16_without_a_byte_order_mark_is_refused(desk):
    desk.write("cases.jsonl", json.dumps(GOOD).encode("utf-16-le"))
    assert "cases.jsonl:1: this line is not text in UTF-8" in desk.refusal(
        "simulate", "cases.jsonl"
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        (json.dumps(GOOD | {"board": ["━═0.", "...", "...."]}), "ragged"),
        (json.dumps(GOOD | {"board": ["━═0.", "....", ".━.."]}), "stray"),
        (json.dumps(GOOD | {"moves": ["rr"]}), "2 moves for 1 snake"),
        (json.dumps(GOOD | {"moves": ["q"]}), "'q'"),
        (json.dumps(GOOD | {"algorithms": ["left"]}), "left-wall"),
        (json.dumps({"moves": []}), "board"),
        ("{", "not JSON"),
        ("[" * 1000, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_refused_with_its_number(desk, line, cause):
    result = desk.run("simulate", stdin=f"{json.dumps(GOOD)}\n{line}\n", status=2)
    assert "line 2" in result.stderr and cause in result.stderr
    assert len(result.stdout.splitlines()) == 1


def simulated(desk, lines):
    answers = desk.run("simulate", stdin="".join(json.dumps(line) + "\n" for line in lines))
    return [json.loads(answer) for answer in answers.stdout.splitlines()]


def test_a_tick_at_a_time_ends_as_one_call_does(desk):
    cases = [json.loads(line) for line in CASES.read_text().splitlines()[::5]]
    whole = simulated(desk, cases)
    # The algorithms are given only in this first call, and the board of a result is never read.
    stepped = simulated(desk, [case | {"moves": []} for case in cases])
    for tick in range(max(len(case["moves"]) for case in cases)):
        going_on = [at for at, case in enumerate(cases) if tick < len(case["moves"])]
        lines = [stepped[at] | {"moves": [cases[at]["moves"][tick]]} for at in going_on]
        for at, answer in zip(going_on, simulated(desk, lines)):
            stepped[at] = answer
    assert stepped == whole
    states = [answer["state"] for answer in whole]
    assert any(0 < (state["snakes"][0]["died_at"] or 0) < state["tick"] for state in states)
    snakes = [snake for state in states for snake in state["snakes"]]
    assert any(snake["algorithm"] == "forgetful" and snake["ferret_visits"] for snake in snakes)
    assert any(snake["sprints"] > 2 for snake in snakes)


def test_a_states_settings_are_kept_but_not_applied(desk):
    state = simulated(desk, [GOOD])[0]["state"]
    state["rules"] |= {"apples": 5, "max_ticks": 2}
    (answer,) = simulated(desk, [{"state": state, "moves": ["r"] * 3}])
    assert answer["state"]["rules"] == state["rules"]
    assert (answer["state"]["tick"], answer["state"]["apples"]) == (4, [])
    assert simulated(desk, [answer, answer["state"]]) == [answer, answer]
    assert '"moves" must be' in desk.refusal("simulate", stdin=json.dumps(answer | {"move": "r"}))


def test_pretty_printed_objects_read_the_same(desk):
    odd = GOOD | {"name": 'a "{[" \\'}
    pretty = json.dumps(odd, indent=2) + "\n"
    assert desk.run("simulate", stdin=2 * pretty).stdout == (
        2 * desk.run("simulate", stdin=json.dumps(GOOD)).stdout
    )
    said = desk.refusal("simulate", stdin=pretty + pretty.replace('"r"', "r"))
    assert "line 12: not JSON in line 19" in said


def test_a_flood_of_keys_is_refused(desk):
    line = json.dumps(GOOD | {str(key): 0 for key in range(20_000)})
    assert "more than 20,000 keys" in desk.refusal("simulate", stdin=line)
