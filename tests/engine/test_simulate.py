import json

import pytest
from harness import ROOT

CASES = ROOT / "tests/data/rule-cases.jsonl"
GOOD = {"board": ["━═0.", "....", "...."], "moves": ["r"]}


def test_all_rule_cases(desk):
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    answers = [json.loads(line) for line in desk.run("simulate", CASES).stdout.splitlines()]
    assert len(cases) == len(answers) == 355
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
