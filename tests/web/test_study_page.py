"""The parts of the page that show a study: invasions, payoffs, the equilibrium, factors and boards."""

import json
import re

import pytest
from harness import builtins, wait_until
from pages import DB, field
from selenium.webdriver.common.keys import Keys

# It looks like markup, and like a list of opponents.
ODD = "</script><img src=x> + 2 flood"
BOARD = {"width": 12, "height": 12, "max_ticks": 60}
BOTS = [*builtins("flood", "random"), {"name": ODD, "builtin": "greedy"}]
CHARTED = """return Chart.getChart(document.querySelector(arguments[0] + ' canvas')).data.datasets
    .map((set) => set.data.map((point) => [point.step, point.y, point.low, point.high]))"""


def charted(page, selector):
    """Gives all numbers of each line's points, in one list for each line."""
    return [sum(line, []) for line in page.js(CHARTED, selector)]


def estimate(row, name, scale=1):
    return [row[name + end] and scale * row[name + end] for end in ("", "_low", "_high")]


def first_numbers(texts):
    return [float(re.search(r"-?[\d,.]+", text)[0].replace(",", "")) for text in texts]


def values_in(page, cells):
    """Gives the figures without the intervals under them."""
    script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.firstChild.data)"
    return first_numbers(page.js(script, cells + " > span"))


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_the_invasions_payoffs_and_equilibrium_are_those_of_stats(desk, show):
    scenarios = [{"name": "trio", "players": 3}, {"name": ODD, "players": 4}]
    desk.config(BOTS, BOARD, format="mixtures", scenarios=scenarios, rounds=20)
    desk.run("run")
    stats = desk.json("stats")
    order = [row["bot"] for row in stats["ranking"]]
    page = show("report", DB, at="#study", width=390)
    assert page.texts("img") == [] and page.fits()

    for scenario in (ODD, "trio"):
        page.choose("#invasion select", scenario)
        rows = [row for row in stats["invasion"] if row["scenario"] == scenario]
        rows.sort(key=lambda row: (order.index(row["invader"]), order.index(row["resident"])))
        cells = [text for text in page.texts("#invasion tbody td") if text]
        assert first_numbers(cells) == pytest.approx([100 * r["score"] for r in rows], abs=0.51)
        assert ["▲" in text for text in cells] == [row["invades"] for row in rows]
    assert {row["invades"] for row in rows} == {True, False}
    page.click("#invasion tbody td")
    page.press(Keys.RIGHT)
    assert page.text("#invasion .readout").startswith(f"One {order[0]} among 2 {order[1]}: ")

    page.choose("[aria-label='Bot of the payoffs']", ODD)
    page.choose("[aria-label='Its rival']", "random")
    trio = {(r["bot"], r["opponents"]): r for r in stats["payoffs"] if r["scenario"] == "trio"}
    mixes = ["2 random", f"1 {ODD} + 1 random", f"2 {ODD}"]
    for bot, line in zip((ODD, "random"), charted(page, "#payoffs"), strict=True):
        points = [
            [step, 50, 50, 50]
            if mix == f"2 {bot}"
            else [step, *estimate(trio[bot, mix], "score", 100)]
            for step, mix in enumerate(mixes)
        ]
        assert line == pytest.approx(sum(points, []), abs=0.11)
    scores = [100 * r["score"] for (bot, mix), r in trio.items() if bot == ODD and mix != mixes[2]]
    assert first_numbers(page.texts("#payoffs td:nth-child(2)")) == pytest.approx(
        sorted(scores), abs=0.11
    )

    for column, name, scale in ((2, "share", 100), (4, "gain", 1)):
        shown = values_in(page, f"#equilibrium td:nth-child({column})")
        assert shown == pytest.approx(
            [scale * row[name] for row in stats["equilibrium"]], abs=scale / 900
        )
    most = float(re.search(r"gains over ([\d.]+) by", page.text("#equilibrium .finding"))[1])
    assert most == pytest.approx(max(row["gain_high"] for row in stats["equilibrium"]), abs=0.002)


def test_the_link_to_a_loss_follows_the_copy_that_lost(desk, show):
    desk.config(BOTS[:2], BOARD, format="mixtures", players=4, rounds=5)
    desk.run("run")
    losses = desk.json("stats", DB, "random")["losses"]
    page = show("report", DB, at="#bot=random")
    links = page.js("return [...document.querySelectorAll('.losses .watch')].map((a) => a.hash)")
    later_copies = 0
    for nth, (link, loss) in enumerate(zip(links, losses, strict=True), 1):
        seat = int(link.rpartition("seat=")[2])
        sql = """SELECT seat, coalesce(died_at, ticks) FROM results
            WHERE match_id = ? AND bot = 'random' ORDER BY seat"""
        copies = dict(desk.query(sql, loss["match_id"]))
        assert copies[seat] == loss["tick"]
        later_copies += seat != min(copies)
        page.click(f".losses tr:nth-child({nth}) .watch")
        name = f"random (seat {seat})" if len(copies) > 1 else "random"
        wait_until(lambda: page.text(".snakes [aria-pressed=true]") == name)
        page.back()
        wait_until(lambda: page.texts(".losses"))
    assert later_copies > 0


def test_the_factors_and_boards_are_those_of_stats(desk, show):
    design = {"name": "<img src=x>", "apples": [16, 2, 4], "play_out": [False, True]}
    desk.config([*BOTS, *builtins("straight")], BOARD, scenarios=[design], rounds=4)
    desk.run("run")
    stats = desk.json("stats")
    page = show("report", DB, at="#study", width=390)
    assert page.texts("img") == [] and page.fits()
    assert page.text("nav [aria-current]") == "Study" and page.texts("#invasion, #payoffs") == []

    for factor, levels in (("apples", [2, 4, 16]), ("play_out", [False, True])):
        lines = charted(page, f"[data-factor={factor}]")
        for standing, line in zip(stats["ranking"], lines, strict=True):
            points = []
            for row in stats["factors"]:
                if (row["bot"], row["factor"]) == (standing["bot"], factor):
                    elo, low, high = estimate(row, "elo")
                    drawn = high if low is None else low if high is None else elo
                    points += [levels.index(row["level"]), drawn, low, high]
            assert line == pytest.approx(points) and len(points) == 4 * len(levels)
    page.click(".charted button")
    assert len(charted(page, "[data-factor=apples]")) == 3

    assert page.texts("#boards td.text") == [row["scenario"] for row in stats["boards"]]
    spreads = [row["spread"] for row in stats["boards"]]
    assert values_in(page, "#boards td:nth-child(2)") == pytest.approx(spreads, abs=0.51)


def test_the_page_of_many_lineups_is_cut_and_says_so(desk, show):
    board = {"width": 12, "height": 12, "max_ticks": 1}
    # With over 64 bots no equilibrium is sought, which would take most of the time.
    bots = field(65, "a-long-name-" * 7)
    desk.config(bots, board, format="mixtures", players=3, max_tables=8500, rounds=1)
    desk.run("run")
    page = show("report", DB, at="#study")
    payoffs = page.js("return pageData().payoffs")
    sizes = [len(lineup) - 1 for lineup in payoffs["settings"][0]["lineups"]]
    assert 19_990 < sum(sizes) <= 20_000 and sizes.count(2) == 65 * 64
    assert len(json.dumps(payoffs)) < 600_000
    assert f"The page has {sum(sizes):,} of " in page.text("#payoffs")
    page.view("leaderboard")
    assert "a sample of 8,500" in page.text(".warning")


def test_the_page_of_a_large_design_is_cut_and_says_so(desk, show):
    design = {"name": "wide", "apples": list(range(1, 211))}
    board = {"width": 80, "height": 80, "max_ticks": 1}
    desk.config(field(50), board, format="random", scenarios=[design], rounds=1)
    desk.run("run")
    page = show("report", DB, at="#study")
    for table in ("scenarios", "factors"):
        assert page.js(f"return pageData().tables.{table}.rows.length") == 47 * 210
    assert sum(page.js("return pageData().scenarios.map((s) => s.visits.length)")) == 163 * 80 * 80
    assert "the best 47 bots" in page.text("#scenarios") and "best 47" in page.text("#factors")
    page.view("ferret")
    assert "no room for 47 more maps" in page.text("#ferret-cells")
