"""`status` and the served page say how play stands, who has moved, and when there is news."""

import shutil
import signal

import pytest
from harness import ROOT, builtins, wait_until
from served import get

SHORT = {"max_ticks": 30, "width": 12, "height": 12}
FIELD = builtins("flood", "greedy", "random")
MINUTE = 60_000


def state(desk, *words):
    status = desk.json("status", *words)
    assert desk.run("status", *words).stdout.splitlines()[0] == status["headline"]
    return status["state"], status["headline"].removeprefix("not being played; ")


def live(address):
    return get(address, "/page/live")


@pytest.mark.parametrize(
    "words, expected",
    [
        (["run"], ("finished", "`run` has finished")),
        (["run", "--matches", 12], ("finished", "`run` has finished")),
        (["run", "--matches", 11], ("stopped", "`run` stopped at its limit, with more to play")),
        (["ladder", "--matches", 10], ("finished", "`ladder` has finished")),
        (["ladder", "--until-error", 300], ("finished", "`ladder` has finished")),
        (
            ["ladder", "--until-error", 1, "--matches", 10],
            ("stopped", "`ladder` stopped at its limit, with its goal unmet"),
        ),
        (["sprt", "flood", "random", "--db", "tournament.db"], ("finished", "`sprt` has finished")),
    ],
)
def test_status_tells_how_play_ended(desk, words, expected):
    desk.config(FIELD, SHORT, rounds=2)
    desk.run(*words, status=None)
    assert state(desk) == expected


@pytest.mark.parametrize("command", ["run", "ladder"])
@pytest.mark.parametrize(
    "sent, expected",
    [
        (signal.SIGINT, ("interrupted", "was interrupted")),
        (signal.SIGTERM, ("interrupted", "was interrupted")),
        (signal.SIGKILL, ("failed", "was killed, or failed")),
    ],
)
def test_status_tells_an_interrupt_from_a_kill(desk, command, sent, expected):
    desk.config(FIELD, SHORT, rounds=100_000_000)
    runner = desk.start(command, "--for", "10m", "-j", 1)
    wait_until(desk.count)
    address = desk.serve()
    wait_until(lambda: get(address, "/api/status")["state"] == "playing")
    assert desk.json("status")["headline"].startswith(f"being played by `{command}`, at ")
    runner.send_signal(sent)
    served = wait_until(lambda: not (now := get(address, "/api/status"))["playing"] and now)
    assert state(desk) == (expected[0], f"`{command}` {expected[1]}")
    assert (served["state"], served["headline"]) == (expected[0], desk.json("status")["headline"])


def test_status_claims_nothing_that_an_older_file_lacks(desk):
    for name, expected in ("format-1.db", "idle"), ("format-2.db", "ended"):
        shutil.copy(ROOT / "tests/data" / name, desk.folder)
        assert state(desk, name)[0] == expected


@pytest.mark.parametrize(
    "minutes, periods",
    [
        (40, ["in the last 10 minutes", "since the first half of play"]),
        (600, ["in the last hour", "since the first half of play"]),
        (6000, ["in the last hour", "in the last day"]),
    ],
)
def test_the_periods_of_movers_fit_the_tournaments_age(desk, minutes, periods):
    desk.config(FIELD, SHORT, rounds=20)
    desk.run("run")
    step = minutes * MINUTE // desk.count()
    desk.query("UPDATE matches SET ended_ms = ended_ms - id * ?", step)
    titles = [entry["title"] for entry in live(desk.serve())["movers"]]
    assert titles == [f"Moved {period}" for period in periods]


@pytest.mark.parametrize(
    "minutes, period",
    [
        (5, "since the first half of play"),
        (30, "in the last 10 minutes"),
        (3000, "in the last hour"),
    ],
)
def test_an_edit_moves_a_bot_at_any_age(desk, minutes, period):
    for kind in "straight", "flood":
        desk.config([*FIELD, {"name": "me", "builtin": kind}], SHORT, rounds=40)
        desk.run("run")
        if kind == "straight":
            desk.query("UPDATE matches SET ended_ms = ended_ms - ?", minutes * MINUTE)
    page = live(desk.serve())
    # Every longer period starts in the same pause, and so would say the same.
    assert [entry["title"] for entry in page["movers"]] == [f"Moved {period}"]
    ranking = page["board"]["ranking"]
    names = [row[ranking["columns"].index("bot")] for row in ranking["rows"]]
    before = page["movers"][0]["before"]
    assert [name for name, then in zip(names, before, strict=True) if then[3]] == ["me"]


def test_there_are_no_movers_without_an_earlier_time(desk):
    desk.config(FIELD, SHORT, rounds=1)
    desk.run("run")
    desk.query("UPDATE matches SET ended_ms = (SELECT max(ended_ms) FROM matches)")
    assert live(desk.serve())["movers"] == []


def test_a_second_server_repeats_no_serial(desk):
    desk.config(FIELD, SHORT, rounds=1)
    desk.run("run")
    serials = []
    for _ in range(2):
        address = desk.serve()
        serials.append(wait_until(lambda: live(address)["report"]))
        desk.end_processes()
    assert serials[0] != serials[1]


def test_an_answer_is_renewed_without_a_new_match(desk):
    desk.config(FIELD, SHORT)
    sprt = ["sprt", "flood", "random", "--db", "tournament.db"]
    desk.run(*sprt, "--elo1", 1, "--matches", 200, status=None)
    address = desk.serve()

    def headline():
        return live(address)["report"] and get(address, "/page/report")["answer"]["lines"][0]

    assert wait_until(headline).startswith("undecided")
    desk.run(*sprt, "--elo1", 100)
    wait_until(lambda: headline().startswith("H1"))
    assert desk.count() == 200
