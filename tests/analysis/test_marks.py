"""Reference bots, and the table `entries`."""

import csv
import io

import pytest
from harness import builtins
from teams import BOARD, PATIENT, rows_by_bot, team

STAFF = [
    {"name": "hard", "builtin": "flood", "reference": True},
    {"name": "easy", "builtin": "straight", "reference": True},
]
CLASS = builtins("greedy", "chaser", "random")


def test_a_reference_is_rated_and_takes_no_rank(desk):
    desk.config([*STAFF, *CLASS], BOARD, rounds=40)
    rows = desk.json("run")
    assert rows[0]["bot"] == "hard" and rows[0]["reference"] and rows[0]["error"] > 0
    ranked = [row for row in rows if not row["reference"]]
    assert [row["rank"] for row in ranked] == [1, 2, 3] and ranked[0]["rank_low"] == 1
    assert {(row["rank"], row["rank_low"], row["lead"]) for row in rows if row["reference"]} == {
        (None, None, None)
    }
    assert ranked[0]["lead"] == pytest.approx(ranked[0]["elo"] - ranked[1]["elo"], abs=0.01)
    assert rows_by_bot(desk.json("rank", "--anchor", "hard=1000"))["hard"]["elo"] == 1000
    assert "hard (reference)" in desk.run("rank").stdout
    assert "hard" in {row["bot"] for row in desk.json("stats")["profiles"]}

    desk.run("init", "final", "--top", 2)
    finalists = {row["bot"] for row in desk.json("run", "final/tournament.toml", "--matches", 2)}
    assert finalists == {row["bot"] for row in ranked[:2]}
    assert "3 ranked bots" in desk.refusal("init", "other", "--top", 4)

    # The key changes no version, and needs no run.
    desk.config([STAFF[0] | {"reference": False}, STAFF[1], *CLASS], BOARD, rounds=40)
    first = desk.json("rank")[0]
    assert (first["rank"], first["elo"]) == (1, rows[0]["elo"])
    assert desk.run("run", "--dry-run").stdout == "0\n"


def test_top_is_settled_among_the_others_and_still_rates_the_references(desk):
    # Two equal references at the top could never be told apart to within 0 Elo.
    twins = [{"name": name, "builtin": "flood", "reference": True} for name in ("one", "other")]
    desk.config([*twins, *builtins("greedy", "straight")], BOARD)
    rows = rows_by_bot(desk.json("ladder", "--top", 1, "--within", 0, "--matches", 3000, "-j", 1))
    assert (
        rows["greedy"]["rank"] == 1 and min(rows["one"]["matches"], rows["other"]["matches"]) >= 40
    )
    assert "2 bots besides its references" in desk.refusal("ladder", "--top", 2)


@pytest.mark.parametrize("contest", ["swiss", "knockout", "double-elimination"])
def test_a_contest_has_no_reference(desk, contest):
    desk.config([STAFF[0], *CLASS], BOARD, format=contest, rounds=2)
    assert "the reference hard would decide" in desk.refusal("run")


def test_entries_has_a_row_for_every_submission(desk):
    bots = [
        *STAFF,
        {"name": "=ann", "builtin": "greedy", "submission": "ann_LATE_1_2_bot.zip", "late": True},
        team(desk, "bo", "echo 'bot.c:3:1: error: no good' >&2; exit 1"),
        {"name": "cy", "not_understood": "it holds only a PDF"},
        {"name": "di", "builtin": "random", "disqualified": "copied"},
    ]
    desk.config(bots, BOARD, PATIENT, rounds=5)
    desk.run("run", "--skip-broken")
    desk.config(
        [*bots, {"name": "ed", "builtin": "chaser", "submission": "ed.zip"}], BOARD, PATIENT
    )
    rows = rows_by_bot(desk.json("stats", "--table", "entries"))
    assert {name: row["status"] for name, row in rows.items()} == {
        "hard": "reference",
        "easy": "reference",
        "=ann": "ranked",
        "bo": "build_failed",
        "cy": "not_understood",
        "di": "disqualified",
        "ed": "unplayed",
    }
    assert "no good" in rows["bo"]["reason"] and rows["cy"]["reason"] == "it holds only a PDF"
    ann = rows["=ann"]
    assert (ann["submission"], ann["late"], ann["rank"]) == ("ann_LATE_1_2_bot.zip", True, 1)
    for name in ("hard", "easy"):
        assert (
            desk.query(
                """SELECT avg((a.place < b.place) + (a.place = b.place) / 2.0), count(*) FROM results a
            JOIN results b USING (match_id) WHERE a.bot = '=ann' AND b.bot = ?""",
                name,
            )
            == [(pytest.approx(ann[f"score_vs_{name}"]), ann[f"matches_vs_{name}"])]
        )
    sheet = list(
        csv.reader(io.StringIO(desk.run("stats", "--table", "entries", "--format", "csv").stdout))
    )
    assert sheet[0][:9] == [
        *(
            "bot",
            "submission",
            "late",
            "status",
            "reason",
            "rank",
            "elo",
            "score_vs_hard",
            "score_vs_easy",
        )
    ]
    assert len(sheet) == 8 and "'=ann" in [row[0] for row in sheet]

    (desk.folder / "tournament.toml").unlink()
    assert rows_by_bot(desk.json("stats", "--table", "entries"))["=ann"] == ann
