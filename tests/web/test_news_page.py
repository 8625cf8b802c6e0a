"""The page shows events, changes and references, and keeps a team's build log to itself."""

import pytest
from harness import builtins
from teams import BOARD, PATIENT, team


@pytest.fixture
def week(desk):
    """Three days ago all had played. Since then ann has got better, and bo's build has broken."""
    others = [
        {"name": "staff", "builtin": "flood", "reference": True},
        *builtins("greedy", "chaser", "straight"),
    ]
    bo = team(desk, "bo", submission="UPLOAD.zip")
    desk.config([*others, {"name": "ann", "builtin": "random"}, bo], BOARD, PATIENT, rounds=15)
    desk.run("run")
    desk.query("UPDATE matches SET ended_ms = ended_ms - 259200000")
    desk.query("UPDATE bot_events SET time_ms = time_ms - 259200000")
    team(desk, "bo", "echo 'bot.c:1:1: error: SECRET' >&2; exit 1")
    ann = {"name": "ann", "builtin": "flood", "params": {"sprint": False}}
    desk.config([*others, ann, bo], BOARD, PATIENT, rounds=15)
    desk.run("run", "--skip-broken")


def test_a_report_since_yesterday(desk, week, show):
    page = show("report", "--since", "24h")
    rows = page.texts("#leaderboard tbody tr")
    assert [row for row in rows if "▲" in row] == [row for row in rows if row[1:].startswith("ann")]
    assert "reference" in next(row for row in rows if "staff" in row)
    assert "cannot play" in next(row for row in rows if "bo" in row)
    assert "staff" not in page.text(".verdict")
    news = page.text("#news")
    assert "has a new version" in news and "cannot play" in news and "joined" not in news

    for words in [[], ["--since", "24h"], ["--as", "ann"]]:
        desk.run("report", *words, "-o", "page.html")
        text = (desk.folder / "page.html").read_text()
        assert "SECRET" not in text and "UPLOAD" not in text and str(desk.folder) not in text
    assert "SECRET" in show("report", "--as", "bo").text("#bot")
    assert "SECRET" in show("report", "--private").text("#news")


@pytest.mark.parametrize("way", ["chromium served"])
def test_the_live_page_has_the_news_and_only_those_who_moved(desk, week, show):
    page = show("report")
    assert "cannot play" in page.text("#news") and "SECRET" not in page.text("#news")
    assert page.texts(".movers h2")[0] == "Moved in the last hour"
    assert page.texts(".movers:first-child td:first-child") == ["ann"]
