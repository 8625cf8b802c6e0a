"""The page's address holds what is shown: a reload, Back and a shared link all give the same."""

import pytest
from harness import builtins, wait_until
from pages import CHARTED, DB, NAMES, SMALL, every_way, field
from selenium.webdriver.common.keys import Keys

SETTINGS = "return [...document.querySelectorAll('select, input')].map((field) => field.value)"


def shown(page):
    return page.text("#view"), page.js(SETTINGS), page.js("return document.title")


def reload(page):
    page.reload()
    page.wait_for_view()


def go_back(page, to):
    page.back()
    wait_until(lambda: page.texts(to))
    page.wait_for_view()


def assert_is_in_the_address(page):
    """What the reader has set up comes again after a reload, and from the link alone."""
    address = page.address()
    before = shown(page)
    reload(page)
    assert shown(page) == before
    page.open(page.js("return location.href"))
    assert (shown(page), page.address()) == (before, address)


@pytest.fixture
def played(desk):
    scenarios = [{"name": "duel"}, {"name": "small & quick", "width": 10, "height": 10}]
    desk.config(field(18), SMALL, scenarios=scenarios, rounds=2, seed=1)
    return desk.json("run")


@every_way
def test_each_view_keeps_its_settings(show, played):
    page = show("report", DB)
    page.click("#leaderboard th:nth-child(2) button")
    page.click("#leaderboard th:nth-child(2) button")
    page.click("input[type=search]")
    page.press("flood")
    assert page.texts(NAMES) == ["flood16", "flood12", "flood8", "flood4", "flood0"]
    assert_is_in_the_address(page)

    page.view("ferret")
    page.choose("#ferret-cells select", "small & quick")
    assert_is_in_the_address(page)

    page.view("matches")
    loser = played[-1]["bot"]
    page.choose("[aria-label=Bot]", loser)
    page.choose("[aria-label=Outcome]", "loss")
    assert page.address() == f"#matches={loser}&outcome=loss"
    wait_until(lambda: all(f"2. {loser}" in text for text in page.texts(".places")))
    assert page.texts(".places")
    assert_is_in_the_address(page)

    page.click("#matches .watch")
    page.press(Keys.RIGHT, "z")
    assert "&zoom=2" in page.address()
    assert page.text(".snakes [aria-pressed=true]") == loser
    assert_is_in_the_address(page)
    assert page.js("return window.shownViewer.zoom") == 2
    page.press("dd")
    centre = page.js("return window.shownViewer.centre")
    assert_is_in_the_address(page)
    assert page.js("return window.shownViewer.centre") == pytest.approx(centre, abs=0.051)


@every_way
def test_the_charted_bots_keep_their_colours_from_view_to_view(show, played):
    page = show("report", DB, at="#history")
    first, second, *others = [label for label, _ in page.js(CHARTED, "#survival")]
    page.click(f"[aria-label='Remove {first}']")
    assert page.address().startswith(f"#history&chart&chart={second}&")
    page.choose("[aria-label='Bot to add']", played[-1]["bot"])
    page.click(".charted select + button")
    page.view("leaderboard")
    page.click(NAMES)
    page.view("history")
    reload(page)
    charted = [label for label, _ in page.js(CHARTED, "#survival")]
    assert charted == [second, *others, played[-1]["bot"]]


@every_way
def test_back_and_a_reload_keep_the_place_and_the_focus_moves(show, played):
    page = show("report", DB, height=500)
    last = played[-1]["bot"]
    link = f"#leaderboard a[href='#bot={last}']"
    page.js("document.querySelector(arguments[0]).focus()", link)
    place = page.js("return scrollY")
    assert place > 0
    page.press(Keys.ENTER)
    wait_until(lambda: page.texts("#bot"))
    assert (page.address(), page.focused(), page.js("return scrollY")) == (f"#bot={last}", last, 0)

    page.js("scrollTo(0, 300)")
    for _ in range(2):
        reload(page)
        assert page.js("return scrollY") == 300
    page.click(".opponents td a")
    assert page.address() == "#bot=" + page.text("#bot h2") != f"#bot={last}"
    go_back(page, f".opponents a[href='#head-to-head={last}']")
    go_back(page, "#leaderboard")
    assert abs(page.js("return scrollY") - place) < 2 and page.focused() == last


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_back_from_a_replay_finds_the_filters(show, played):
    page = show("report", DB, at="#matches&scenario=duel&death=collision")
    before = shown(page)
    page.click("#matches .watch")
    page.press(Keys.RIGHT * 3)
    go_back(page, "#matches")
    assert shown(page) == before and set(page.texts("#matches td:nth-child(3)")) == {"duel"}


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_the_released_addresses(desk, show, played):
    name = played[5]["bot"]
    page = show("report", DB, at=f"#bot={name}@0123abcd")
    assert page.text("#bot h2") == name and "the present version" in page.text("#bot .warning")
    loss = desk.json("stats", DB, name)["losses"][0]
    page = show("report", DB, at=f"#of={name}&match={loss['match_id']}")
    assert page.text(".snakes [aria-pressed=true]") == name
    assert 0 < loss["tick"] - int(page.text("output").split()[1]) <= 6
    page = show("report", DB, at=f"#match={loss['match_id']}&tick=1&seat=1")
    assert page.text("output").startswith("tick 1 ")
    assert page.texts(".snakes li:nth-child(2) [aria-pressed=true]")
    for address, view in [
        ("#replays", "#matches"),
        ("#bots", "#leaderboard"),
        ("#rules", "#rules"),
    ]:
        page = show("report", DB, at=address, height=400)
        assert page.texts(view) and page.is_in_view("h1")


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_an_address_that_names_nothing_says_so(desk, show, played):
    page = show("report", DB)
    home = page.js("return location.href").split("#")[0]
    for address, words in [
        ("#bot=nobody", "no bot called nobody"),
        ("#match=987654", "987654"),
        ("#match=first", '"first" is not the number of a match'),
        ("#constructor&sort=%", "Leaderboard"),
        ("#history&chart=nobody", "Another bot"),
        ("#head-to-head=nobody", "Head to head"),
        ("#result", "its leaderboard"),
    ]:
        page.open(home + address)
        assert words in page.text("#view") and not page.texts(".viewer")


@pytest.mark.parametrize("way", ["chromium file", "firefox file"])
def test_the_page_of_one_match_follows_its_address(desk, show):
    desk.config(builtins("flood", "random"), SMALL, rounds=1, seed=1)
    desk.run("run")
    for name in ["flood", "random"]:
        page = show("replay", DB, 1, at=f"#match=1&of={name}")
        assert page.text(".snakes [aria-pressed=true]") == name
    page.press(Keys.HOME, Keys.RIGHT, "z")
    assert_is_in_the_address(page)
    assert "nobody did not play" in show("replay", DB, 1, at="#of=nobody").text(".warning")
    page = show("replay", DB, 1, at="#match=0&tick=3")
    assert "Match 0 is not on this page" in page.text(".warning") and not page.texts(".viewer")
    page.click("#replays a")
    wait_until(lambda: page.texts(".viewer"))


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_a_link_from_before_a_rename_finds_its_bot(desk, show):
    desk.config(builtins("flood", "greedy"), SMALL, rounds=2, seed=1)
    desk.run("run")
    viper = {"name": "viper", "builtin": "greedy", "was": "greedy"}
    desk.config([*builtins("flood"), viper], SMALL, rounds=2, seed=1)
    desk.run("run")
    assert show("report", DB, at="#bot=greedy").text("#bot h2") == "viper"
    page = show("report", DB, at="#history&chart=greedy")
    assert [label for label, _ in page.js(CHARTED, "#survival")] == ["viper"]
    page = show("report", DB, at="#matches=greedy")
    assert page.address() == "#matches=viper"
    match = page.texts("#matches .watch")[0]
    page = show("report", DB, at=f"#match={match}&of=greedy")
    assert page.text(".snakes [aria-pressed=true]") == "viper"


def test_a_reload_at_once_keeps_the_last_steps(desk, show):
    desk.config(builtins("flood1", "flood2"), SMALL, rounds=1, seed=1)
    desk.run("run")
    page = show("replay", DB, 0, at="#tick=2")
    page.press(Keys.RIGHT * 3)
    reload(page)
    assert page.text("output").startswith("tick 5 ")
    page.press(Keys.RIGHT * 20, Keys.LEFT * 21)
    assert "tick=4" in page.address().lstrip("#").split("&")
