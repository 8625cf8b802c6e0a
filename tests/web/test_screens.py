"""Every view on small screens, by touch, and in the dark."""

import pytest
from harness import wait_until
from pages import DB, SMALL, field

# Text is cut if it reaches past the window, and its reader cannot scroll to it in a grid or bracket.
CUT = """return [...document.querySelectorAll("main :is(a, td, th, button, select, p, h2, h3)")]
    .filter((part) => !part.closest(".matrix, .bracket, #scenarios"))
    .filter((part) => {
        const frame = part.closest(".scroll, section") ?? document.documentElement;
        return part.getBoundingClientRect().right > frame.getBoundingClientRect().right + 1;
    })
    .map((part) => part.textContent)"""


@pytest.mark.parametrize("way", ["chromium file", "chromium served", "firefox served"])
@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout", "mixtures"])
def test_nothing_is_cut_at_320_pixels(desk, show, kind):
    code = "print('stat: depth_of_the_search=2.5', file=sys.stderr); 1 / 0"
    bots = [*field(4, "submission-2030-autumn-"), desk.python_bot("broken", code)]
    scenarios = [{"name": "boards", "width": [10, 14]}]
    players = 3 if kind == "mixtures" else 2
    desk.config(bots, SMALL, scenarios=scenarios, format=kind, players=players, rounds=2, seed=1)
    desk.run("run")
    page = show("report", DB, width=320)
    home = page.js("return location.href").split("#")[0]
    links = page.js("return [...document.querySelectorAll('nav a, td a')].map((a) => a.hash)")
    assert len(set(links)) > 12
    for address in sorted(set(links)):
        page.open(home + address, width=320)
        assert (address, page.js(CUT), page.fits()) == (address, [], True)


@pytest.fixture
def played(desk):
    desk.config([*field(3), desk.python_bot("broken", "1 / 0")], SMALL, rounds=3, seed=1)
    return desk.json("run")


@pytest.mark.parametrize("way", ["chromium file", "firefox file"])
def test_a_tap_reads_the_matrix(show, played):
    page = show("report", DB, at="#head-to-head", width=390)
    page.tap(".matrix tbody tr:nth-child(3) td:nth-of-type(2)")
    assert page.text(".readout").startswith(f"{played[2]['bot']} against {played[1]['bot']}: ")
    assert page.is_in_view(".readout")


def test_the_forfeits_bars_show_after_a_switch_to_dark(show, played):
    bar = """return Chart.getChart(document.querySelector('#deaths canvas')).data.datasets
        .find((set) => set.label === "forfeit").backgroundColor"""
    page = show("report", DB, at="#history")
    assert page.js(bar) == "#1b1f24"
    page.set_scheme("dark")
    wait_until(lambda: page.js(bar) == "#e7eaee")


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_a_bots_forfeits_are_marked_and_can_be_watched(show, played):
    page = show("report", DB, width=390)
    assert page.texts("#leaderboard .forfeits") == ["18 forfeits in 18 matches"]
    page.tap(".forfeits a")
    page.tap("#matches .watch")
    assert page.text(".snakes [aria-pressed=true]") == "broken"
    page = show("report", DB, at="#bot=broken")
    page.click(".forfeit .watch")
    assert page.text(".snakes [aria-pressed=true]") == "broken"


@pytest.mark.parametrize(
    "words",
    [
        ["sprt", "builtin:flood:room=2", "builtin:flood:room=0", "--matches", 20],
        ["sweep", "flood0", "--vary", "contested_cost=0,100", "--rounds", 5],
        [
            "tune",
            "flood0",
            "--vary",
            "contested_cost=0..99",
            "--vary",
            "room=0.0..9",
            "--budget",
            600,
        ],
    ],
    ids=lambda words: words[0],
)
def test_an_experiments_answer_is_whole_at_320_pixels(desk, show, words):
    desk.config(field(2), SMALL, seed=1)
    desk.run(*words, "--db", "experiment.db", status=None)
    page = show("report", "experiment.db", width=320)
    assert page.is_in_view("#result .verdict") and page.js(CUT) == [] and page.fits()
    widths = "return [...document.querySelectorAll('#result th')].map((th) => th.offsetWidth)"
    assert all(width > 24 for width in page.js(widths))


def test_a_link_to_a_row_of_the_matrix_brings_it_into_view(desk, show):
    desk.config(field(14), SMALL, rounds=1, seed=1)
    last = desk.json("run")[-1]["bot"]
    page = show("report", DB, at=f"#head-to-head={last}", width=390, height=600)
    on_top = """const cell = document.querySelector("td.marked");
        const box = cell.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === cell"""
    assert page.js(on_top) and page.text("tr.marked th") == last
