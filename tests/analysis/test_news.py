"""Events, the column `status`, and `--since`."""

import datetime
import time

import pytest
from harness import builtins
from teams import BOARD, PATIENT, events_of, rows_by_bot, stop, team, wait_for_event

FIELD = builtins("flood", "greedy", "random")


def test_each_change_of_the_config_is_one_event(desk):
    ann = {"name": "ann", "builtin": "flood"}
    edited = ann | {"params": {"room": 1}}
    viper = edited | {"name": "viper", "was": "ann"}
    for bots in [
        [ann],
        [ann],
        [edited],
        [viper],
        [viper | {"disqualified": "copied"}],
        [viper],
        [],
        [viper],
    ]:
        desk.config([*FIELD, *bots], BOARD, rounds=1)
        desk.run("run")
    rows = desk.query("SELECT event, detail FROM events WHERE bot = 'viper'")
    assert [event for event, _ in rows] == [
        *("joined", "new_version", "renamed", "disqualified", "back", "left", "back")
    ]
    assert rows[2:4] == [("renamed", "was ann"), ("disqualified", "copied")]
    assert events_of(desk, "flood") == ["joined"]
    assert desk.json("status")["events"][-1]["event"] == "back"
    desk.run("merge", "copy.db", "tournament.db")
    assert desk.query("SELECT * FROM events", db="copy.db") == desk.query("SELECT * FROM events")


def test_a_running_ladder_stores_the_same_events(desk):
    ann = {"name": "ann", "builtin": "flood"}
    viper = ann | {"name": "viper", "was": "ann"}
    desk.config(FIELD, BOARD, PATIENT)
    ladder = desk.start("ladder", "--stay", "--until-error", 200)
    desk.wait_for_matches()
    for bots, name, event in [
        ([ann], "ann", "joined"),
        ([viper], "viper", "renamed"),
        ([viper | {"disqualified": "copied"}], "viper", "disqualified"),
        ([viper], "viper", "back"),
        ([team(desk, "bo", "exit 1")], "bo", "build_failed"),
    ]:
        desk.config([*FIELD, *bots], BOARD, PATIENT)
        wait_for_event(desk, name, event)
    stop(ladder)
    assert events_of(desk, "viper") == ["joined", "renamed", "disqualified", "back", "left"]
    assert "bo cannot play: its build failed" in desk.run("status").stdout


def test_a_benched_bot_is_shown_after_the_ladder_has_ended(desk):
    desk.config([*FIELD, {"name": "dead", "command": "false"}], BOARD)
    ladder = desk.start("ladder", "-j", 1)
    wait_for_event(desk, "dead", "benched")
    stop(ladder)
    desk.run("ladder", "--matches", 200)
    assert events_of(desk, "dead") == ["joined", "benched"]
    assert [row["status"] for row in desk.json("rank")] == [None, None, None, "benched"]
    assert desk.json("status")["benched"] == ["dead"]
    assert "dead is benched" in desk.run("rank").stdout
    assert "dead: benched, it forfeited 20 matches in a row" in desk.run("status").stdout


def test_status_and_rank_agree_on_the_bench_whatever_plays_next(desk):
    desk.config([*FIELD, desk.python_bot("dead", "def (")], BOARD, PATIENT, rounds=4)

    def benched():
        by_rank = [row["bot"] for row in desk.json("rank") if row["status"] == "benched"]
        assert by_rank == desk.json("status")["benched"]
        return by_rank

    desk.run("ladder", "--matches", 2)
    desk.run("run")
    assert benched() == []
    desk.run("ladder", "--matches", 0)
    assert benched() == ["dead"]
    assert "SyntaxError" in rows_by_bot(desk.json("stats", "--table", "entries"))["dead"]["reason"]
    assert (
        "dead is in the final, although it is benched"
        in desk.run("init", "final", "--top", 4).stderr
    )


def age_everything(desk, hours):
    desk.query("UPDATE matches SET ended_ms = ended_ms - ?", hours * 3_600_000)
    desk.query("UPDATE bot_events SET time_ms = time_ms - ?", hours * 3_600_000)


def test_since_marks_only_the_bot_that_has_changed(desk):
    others = builtins("greedy0", "greedy1", "random0", "random1", "flood0")
    desk.config(
        [*others, {"name": "ann", "builtin": "random"}, *builtins("chaser")], BOARD, rounds=30
    )
    desk.run("run")
    age_everything(desk, 72)
    desk.config([*others, {"name": "ann", "builtin": "flood"}], BOARD, rounds=30)
    desk.run("run")
    yesterday = datetime.date.today() - datetime.timedelta(days=1)
    ranked = desk.run("rank", "--since", yesterday, "--format", "json")
    assert "chaser: left" in ranked.stderr
    rows = desk.json("rank", "--since", yesterday)
    assert (
        rows
        == desk.json("rank", "--since", "24h")
        == desk.json("rank", "--since", f"{yesterday} 18:30")
    )
    assert [row["bot"] for row in rows if row["moved"]] == ["ann"]
    ann = rows_by_bot(rows)["ann"]
    assert ann["change"] == pytest.approx(ann["elo"] - ann["elo_before"], abs=0.01)
    assert ann["change"] > ann["change_error"] > ann["error"]
    assert [event["event"] for event in ann["events"]] == ["new_version"]
    assert all(row["events"] == [] for row in rows if row is not ann)
    text = desk.run("rank", "--since", "24h").stdout
    assert text.count(" up") == 1 and "ann: new_version" in text and "chaser: left" in text
    assert not any(row["moved"] for row in desk.json("rank", "--since", "0s"))


def test_a_date_is_one_of_the_local_time_zone(desk):
    desk.config(FIELD, BOARD, rounds=1)
    desk.run("run")
    in_two_hours = time.strftime("%Y-%m-%dT%H:%M", time.gmtime(time.time() + 7200))
    desk.environment["TZ"] = "UTC"
    assert "lies in the future" in desk.refusal("rank", "--since", in_two_hours)
    desk.environment["TZ"] = "AHEAD-5"
    assert desk.json("rank", "--since", in_two_hours)[0]["events"][0]["event"] == "joined"


@pytest.mark.parametrize(
    "typed", ["2020-02-30", "31.01.2020", "01/02/2020", "20-01-31", "2020-01-31x", "24", ""]
)
def test_what_is_no_time_is_refused(desk, typed):
    assert "such as 2030-01-31" in desk.refusal("rank", "--since", typed)
