"""The page's list of matches, from a server and in a file."""

import pytest
from harness import builtins, wait_until
from pages import DB, SMALL, field
from selenium.webdriver.common.keys import Keys
from served import get

IDS = "#matches .watch"
NEWER, OLDER = [f"#matches > .controls > button:nth-child({nth})" for nth in (1, 2)]


def newest(desk, where="1"):
    sql = f"""SELECT DISTINCT match_id FROM results JOIN matches ON id = match_id WHERE {where}
        ORDER BY ended_ms DESC, id DESC"""
    return [str(match) for match, in desk.query(sql)]


def play(desk, rounds, bots=field(4), **keys):
    desk.config(bots, SMALL, rounds=rounds, seed=1, **keys)
    desk.run("run")


@pytest.mark.parametrize("way", ["chromium served", "firefox served"])
def test_older_pages_hold_still_during_play(desk, show):
    play(desk, 6)
    first = newest(desk)
    page = show("report", DB, at="#matches", height=500)
    page.click(OLDER)
    wait_until(lambda: page.texts(IDS) == first[20:40])
    wait_until(lambda: page.is_in_view("#matches tbody tr"))
    play(desk, 12)
    wait_until(lambda: "144 matches" in page.text("main > p"))
    page.reload()
    wait_until(lambda: page.texts(IDS) == first[20:40])
    page.click(OLDER)
    wait_until(lambda: page.texts(IDS) == first[40:60])
    every = newest(desk)
    for start in [92, 72, 52, 32, 12, 0]:
        page.click(NEWER)
        wait_until(lambda: page.texts(IDS) == every[start : start + 20])
    assert page.address() == "#matches"


@pytest.mark.parametrize("way", ["chromium served"])
def test_a_tap_does_not_freeze_the_list(desk, show):
    play(desk, 2)
    page = show("report", DB, at="#matches", width=390)
    page.tap("#matches .places")
    play(desk, 4)
    wait_until(lambda: page.texts(IDS) == newest(desk)[:20])


@pytest.mark.parametrize("way", ["chromium served"])
def test_versions_scenarios_rounds_and_numbers(desk, show):
    scenarios = [{"name": "duel"}, {"name": "tiny", "width": 8, "height": 8}]
    for kind in ["flood", "greedy"]:
        play(desk, 2, [{"name": "me", "builtin": kind}, *builtins("random")], scenarios=scenarios)
    [(old,), _] = desk.query("SELECT version FROM entrants WHERE name = 'me' ORDER BY id")
    page = show("report", DB, at="#matches=me")
    marks = ["me (new)" in text for text in page.texts(".places")]
    assert marks == [True] * 8 + [False] * 8
    assert all(f"me (old, {old[:4]})" in text for text in page.texts(".places")[8:])

    page.choose("[aria-label=Bot]", f"me (old, {old[:4]})")
    page.choose("[aria-label=Scenario]", "tiny")
    page.click("[aria-label=Round]")
    page.press("2", Keys.ENTER)
    wanted = newest(desk, f"version = '{old}' AND results.scenario = 'tiny' AND results.round = 1")
    wait_until(lambda: page.texts(IDS) == wanted != [])
    assert page.texts("#matches tbody tr:first-child td")[2:4] == ["tiny", "2"]
    page.press(Keys.TAB)
    assert page.focused() == wanted[0]

    page.click("[aria-label='Match number']")
    page.press(wanted[1], Keys.ENTER)
    wait_until(lambda: page.text("#replays h2").startswith(f"Match {wanted[1]}:"))
    assert f"Replaced by a newer version: me@{old}" in page.text("#replays")


def test_a_file_filters_its_matches_as_a_server_does(desk, show):
    bots = [*field(3), desk.python_bot("broken", "1 / 0")]
    scenarios = [{"name": "duel"}, {"name": "trio", "players": 3}]
    play(desk, 2, bots, scenarios=scenarios)
    server = desk.serve()
    page = show("report", DB, at="#matches")
    home, held = page.js("return location.href"), set(page.texts(IDS))
    for bot, filters in [
        ("greedy1", "outcome=loss"),
        ("flood0", "outcome=win&opponent=greedy1"),
        ("", "death=forfeit&scenario=trio"),
        ("random2", "death=survived"),
    ]:
        listed = get(server, f"/api/matches?bot={bot}&{filters}&limit=1000")
        page.open(f"{home}={bot}&{filters}")
        assert set(page.texts(IDS)) == held & {str(match["match_id"]) for match in listed}
        assert 0 < len(page.texts(IDS)) < len(held)
