"""A served page that stays open while the tournament and the server change."""

import urllib.parse

import pytest
from harness import builtins, wait_until
from pages import DB, SMALL, field


@pytest.fixture
def way():
    return "chromium served"


def test_a_new_server_on_the_same_port_renews_the_bracket(desk, show):
    desk.config(field(4), SMALL, format="knockout", rounds=2, seed=1)
    desk.run("run", "--matches", 8, status=None)
    page = show("report", DB)
    assert page.text(".verdict").startswith("Nobody has won yet")
    assert len(page.texts("#bracket .won")) == 2
    port = urllib.parse.urlsplit(page.js("return location.href")).port
    desk.server.terminate()
    desk.server.wait()
    wait_until(lambda: "does not answer" in page.text("#status"))
    champion = desk.json("run")[0]["bot"]
    desk.start("serve", "--port", port)
    wait_until(lambda: len(page.texts("#bracket .won")) == 3)
    assert page.texts("#bracket .won span")[-1] == champion
    assert page.text(".verdict").startswith(f"{champion} has won the final")


def test_a_bot_that_joins_during_play_appears_at_its_address(desk, show):
    desk.config(field(3), SMALL, rounds=2)
    desk.run("run")
    page = show("report", DB, at="#bot=late")
    assert "If it joins, it will appear here" in page.text("#bot")
    desk.start("ladder", "--for", "3m", "--until-error", 0.01, "-j", 1)
    wait_until(lambda: "Being played" in page.text("#status"))
    desk.config([*field(3), {"name": "late", "builtin": "random"}], SMALL, rounds=2)
    wait_until(lambda: page.texts("#bot .losses .watch"))
    assert " Elo" in page.text("#bot .verdict") and not page.texts("#bot > div > .warning")


def test_new_statistics_keep_the_readers_place(desk, show):
    desk.config(field(18), SMALL, rounds=1)
    desk.run("run")
    page = show("report", DB, at="#bot=random2&sort=Opponent", height=500)
    link = ".opponents a[href='#bot=flood0']"
    page.js("document.querySelector(arguments[0]).focus(); scrollTo(0, 400)", link)
    desk.config(field(18), SMALL, rounds=2)
    desk.run("run")
    wait_until(lambda: "612 matches" in page.text(".age"))
    assert (page.js("return scrollY"), page.focused()) == (400, "flood0")
    assert page.text(".opponents [aria-sort=ascending]") == "Opponent"


def test_a_swiss_shows_each_round_and_leads_to_its_matches(desk, show):
    desk.config(builtins("flood", "greedy", "random"), SMALL, format="swiss", rounds=3, seed=1)
    desk.run("run")
    rows = [row for row in desk.json("stats", DB)["rounds"] if row["round"] == 2]
    page = show("report", DB)
    assert page.text("#rounds :checked") == "Round 3"
    page.choose("#rounds select", "Round 2")
    assert page.texts("#rounds td:nth-child(2)") == [row["bot"] for row in rows]
    assert page.texts("#rounds td:nth-child(3)") == [rows[1]["bot"], rows[0]["bot"], "bye"]
    page.click("#rounds div > a")
    played = desk.query("SELECT id FROM matches WHERE round = 1")
    assert set(page.texts("#matches .watch")) == {str(match) for match, in played}
