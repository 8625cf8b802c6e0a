import json
import os
import shutil
from pathlib import Path

import pytest
from harness import builtins, wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

HOSTILE = '</script><img src=x onerror="alert(1)">/*code*/'


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver") or shutil.which("chromium.chromedriver")
    if not driver:
        pytest.skip("chromedriver is not installed")
    options = webdriver.ChromeOptions()
    flags = "headless disable-gpu disable-quic no-first-run disable-sync"
    flags += " disable-background-networking disable-component-update"
    for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as chrome:
        yield chrome


@pytest.fixture
def show(browser, desk):
    """Opens a page that a command writes, and afterwards checks that it asked for nothing."""
    # Ubuntu's Chromium is a snap, which cannot see /tmp.
    snap_folder = Path.home() / "snap/chromium/common"
    file = (snap_folder if snap_folder.is_dir() else desk.folder) / "snakeladder-test.html"

    def open_page(*words, width=1200):
        desk.run(*words, "-o", file)
        browser.get("about:blank")
        browser.get_log("performance")
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get(file.as_uri())
        return browser

    yield open_page
    file.unlink()
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert asked - {"data:,"} == {file.as_uri()}


def texts(page, selector):
    return page.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
    )


def click(page, selector):
    target = page.find_element(By.CSS_SELECTOR, selector)
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
    target.click()


@pytest.fixture
def played(desk):
    rude = desk.python_bot("rude", f"sys.exit({HOSTILE!r})") | {"name": HOSTILE}
    desk.config(
        [*builtins("random", "greedy", "flood", "chaser"), rude], {"max_ticks": 300}, rounds=5
    )
    return desk.json("run")


def test_the_figures_are_ranks_and_the_table_sorts(desk, show, played):
    page = show("report", "tournament.db")
    for column, key in [
        (2, "bot"),
        (3, "elo"),
        (4, "error"),
        (7, "matches"),
        (8, "wins"),
        (10, "ferret_visits"),
    ]:
        shown = texts(page, f"#leaderboard td:nth-child({column})")
        values = shown if key == "bot" else [float(text.replace(",", "")) for text in shown]
        assert values == pytest.approx([row[key] for row in played], abs=0.051)
    assert texts(page, "#leaderboard td:nth-child(6)") == [
        "–".join(map(str, sorted({row["rank_low"], row["rank_high"]}))) for row in played
    ]
    click(page, "#leaderboard th:nth-child(10) button")
    assert texts(page, "#leaderboard td:nth-child(2)")[0] == "chaser"

    stats = desk.json("stats", "tournament.db")
    assert texts(page, ".matrix tbody tr:first-child td")[1:] == [
        f"{100 * row['score']:.0f}" for row in stats["head_to_head"][:4]
    ]
    curve = """return Chart.getChart(document.querySelector('#survival canvas'))
        .data.datasets.map((set) => set.data.slice(1).map((point) => point.y))"""
    assert page.execute_script(curve)[1] == pytest.approx(
        [100 * row["alive"] for row in stats["survival"] if row["bot"] == played[1]["bot"]]
    )
    click(page, "#leaderboard input")
    assert len(page.execute_script(curve)) == 4
    assert "MIT License" in page.page_source


def test_names_and_stderr_stay_text_and_a_loss_can_be_watched(show, played):
    page = show("report", "tournament.db", width=375)
    click(page, "#bot-4 summary")
    assert wait_until(lambda: texts(page, "#bot-4 pre")) == [HOSTILE + "\n"]
    assert page.find_elements(By.TAG_NAME, "img") == []
    assert page.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    click(page, "#bot-4 td button")
    wait_until(lambda: "its program ended" in "".join(texts(page, ".snakes li")))


def test_the_viewers_controls_and_its_last_frame(desk, show, played):
    [(match, ticks)] = desk.query(
        "SELECT match_id, ticks FROM results WHERE death = 'collision' AND ticks > 60 LIMIT 1"
    )
    page = show("replay", "tournament.db", match)

    def tick_after(*keys):
        page.find_element(By.TAG_NAME, "body").send_keys(*keys, "")
        return int(texts(page, "output")[0].split()[1])

    assert tick_after(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT) == 2
    click(page, "[aria-label='Step forward']")
    assert tick_after() == 3
    click(page, "input[type=range]")
    assert tick_after() == pytest.approx(ticks / 2, abs=3)
    assert (
        tick_after(Keys.HOME, "-") == 0
        and Select(page.find_element(By.TAG_NAME, "select")).first_selected_option.text
        == "5 ticks/s"
    )
    tick_after(" ")
    wait_until(lambda: tick_after() > 1)
    click(page, ".play")
    assert texts(page, ".play") == ["Play"] and tick_after() < ticks
    assert tick_after(Keys.END) == ticks

    stored = desk.query(
        "SELECT bot, place, length, ferret_visits, death FROM results WHERE match_id = ?", match
    )
    for line, (bot, place, length, visits, death) in zip(
        texts(page, ".snakes li"), stored, strict=True
    ):
        assert (
            f"{bot} · place {place}length {length} · {visits} ferret" in line
            and (death or "") in line
        )
    board = "".join(
        desk.run("replay", "tournament.db", match)
        .stdout.split(f"tick {ticks}\n")[1]
        .splitlines()[:32]
    )
    cells = """const { snakes, ticks } = pageData();
        return snakes.flatMap((snake) => isDead(snake, ticks) ? [] : bodyAt(snake, ticks))"""
    assert set(page.execute_script(cells)) == {
        at for at, glyph in enumerate(board) if glyph not in ".$"
    }
    apples = page.execute_script("return pageData().apples")
    assert {cell for cell, gone in zip(apples[::3], apples[2::3]) if gone < 0} == {
        at for at, glyph in enumerate(board) if glyph == "$"
    }


def test_many_bots(desk, show):
    desk.config(
        builtins(*(f"random{number}" for number in range(300))),
        {"max_ticks": 30},
        format="random",
        rounds=20,
    )
    desk.run("run")
    page = show("report", "tournament.db")
    page.find_element(By.CSS_SELECTOR, "input[type=search]").send_keys("random299")
    assert texts(page, "#leaderboard tbody tr:not([hidden]) td:nth-child(2)") == ["random299"]
    click(page, "#head-to-head canvas")
    assert "random" in texts(page, "#head-to-head .readout")[0]


def test_an_empty_database_says_so_and_is_not_overwritten(desk, show):
    desk.config(builtins("random", "greedy"))
    desk.run("run", "--for", "0s")
    assert "holds no matches" in texts(show("report", "tournament.db"), "main")[0]
    assert "database" in desk.refusal("report", "tournament.db", "-o", "tournament.db")


def test_scenarios_the_equilibrium_and_a_bots_own_figures(desk, show):
    code = "for _ in boards(): print('stat: depth=2.5', file=sys.stderr, flush=True); move()"
    scenarios = [{"name": HOSTILE, "width": 10, "height": 10}, {"name": "trio", "players": 3}]
    desk.config(
        [desk.python_bot("me", code), *builtins("flood", "random")],
        {"max_ticks": 40},
        scenarios=scenarios,
        rounds=6,
    )
    desk.run("run")
    stats = desk.json("stats", "tournament.db")
    page = show("report", "tournament.db")
    assert texts(page, "#scenarios th") == ["Bot", HOSTILE, "trio"]
    shown = [
        int(text.lstrip("▲▼ ").split()[0].replace(",", ""))
        for text in texts(page, "#scenarios td:not(.text)")
    ]
    assert shown == [round(row["elo"]) for row in stats["scenarios"]]
    assert "100.0%" in "".join(texts(page, "#head-to-head table")[-1:])
    Select(page.find_element(By.CSS_SELECTOR, "#ferret-cells select")).select_by_visible_text(
        "trio"
    )
    assert page.find_element(By.CSS_SELECTOR, "#ferret-cells canvas").get_attribute("width") == "32"
    bot = [row["bot"] for row in stats["ranking"]].index("me")
    click(page, f"#bot-{bot} summary")
    wait_until(lambda: "2.5" in texts(page, f"#bot-{bot} td"))
    assert texts(show("report", "tournament.db", "--scenario", "trio"), "#scenarios") == []


def test_ratings_over_time_take_the_scenarios_together(desk, show):
    scenarios = [{"name": "duel", "width": 8, "height": 8}, {"name": "trio", "players": 3}]
    board = {"width": 12, "height": 12, "max_ticks": 60}
    desk.config(builtins("flood", "greedy", "random"), board, scenarios=scenarios, rounds=200)
    desk.run("run")
    page = show("report", "tournament.db")
    data = json.loads(page.find_element(By.ID, "data").get_attribute("textContent"))
    worst = [elos[-1] for elos in data["history"]["elos"]]
    assert len(worst) > 20 and all(abs(elo - worst[-1]) < 50 for elo in worst[10:])


@pytest.mark.parametrize("width", [1200, 390])
def test_a_contest_has_its_title_date_bracket_and_rulings(desk, show, width):
    bots = builtins("flood", "greedy", "random", "chaser", "straight", "straight2")
    bots[5]["disqualified"] = bots[4]["name"] = HOSTILE
    desk.config(bots, {"max_ticks": 99}, format="knockout", rounds=5)
    desk.run("run")
    page = show("report", "tournament.db", "--public", "--title", HOSTILE, width=width)
    [(day,)] = desk.query("SELECT date(max(time)) FROM results")
    assert texts(page, "h1") == [HOSTILE] and f"played until {day}" in texts(page, "main > p")[0]
    assert f"straight2 is disqualified: {HOSTILE}" in texts(page, "#leaderboard .warning")
    bracket = desk.json("stats", "tournament.db")["bracket"]
    assert texts(page, "#bracket .won span") == [row["winner"] for row in bracket]
    assert "champion" in texts(page, "#leaderboard tbody tr:first-child td")
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
