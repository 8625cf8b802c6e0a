"""The replay viewer, in real browsers."""

import re

import pytest
from browsers import TWO_FRAMES
from harness import builtins, wait_until
from selenium.webdriver.common.keys import Keys
from pages import DB, SMALL, field

pytestmark = pytest.mark.parametrize("way", ["chromium file", "firefox file"])
VIEWER = "const viewer = shownViewer; const { replay, camera } = viewer;"


def tick_of(page):
    return int(page.text("output").split()[1])


def test_the_controls_and_the_last_frame(desk, show):
    desk.config(builtins("random", "greedy", "flood"), {"max_ticks": 300}, rounds=5)
    desk.run("run")
    [(match, ticks)] = desk.query(
        "SELECT match_id, ticks FROM results WHERE death = 'collision' AND ticks > 60 LIMIT 1"
    )
    page = show("replay", DB, match)
    page.press(Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert tick_of(page) == 2
    page.click("[aria-label='Step forward']")
    assert tick_of(page) == 3
    page.click("input[type=range]")
    assert tick_of(page) == pytest.approx(ticks / 2, abs=3)
    page.press(Keys.HOME, "-", " ")
    assert page.text("select :checked") == "5 ticks/s"
    wait_until(lambda: tick_of(page) > 1)
    page.click(".play")
    assert page.text(".play") == "Play" and tick_of(page) < ticks
    page.press(Keys.END)

    stored = desk.query(
        "SELECT bot, place, length, ferret_visits, death FROM results WHERE match_id = ?", match
    )
    for line, (bot, place, length, visits, death) in zip(
        page.texts(".snakes li"), stored, strict=True
    ):
        assert (
            f"{bot} · place {place}length {length} · {visits} ferret" in line
            and (death or "") in line
        )
    board = "".join(
        desk.run("replay", DB, match).stdout.split(f"tick {ticks}\n")[1].splitlines()[:32]
    )
    cells = """const { snakes, ticks } = pageData();
        return snakes.flatMap((snake) => isDead(snake, ticks) ? [] : bodyAt(snake, ticks))"""
    assert set(page.js(cells)) == {at for at, glyph in enumerate(board) if glyph not in ".$"}
    apples = page.js("return pageData().apples")
    assert {cell for cell, gone in zip(apples[::3], apples[2::3]) if gone < 0} == {
        at for at, glyph in enumerate(board) if glyph == "$"
    }


def test_a_melee_shows_each_death_and_keeps_its_names_readable(desk, show):
    desk.config(field(8), SMALL | {"max_ticks": 400}, players=8, rounds=1)
    desk.run("run")
    deaths = desk.query(
        "SELECT died_at, seat, bot FROM results WHERE match_id = 0 AND death IS NOT NULL ORDER BY 1"
    )
    explained = desk.run("replay", DB, 0, "--explain").stdout
    page = show("replay", DB, 0, at=f"#seat={deaths[-1][1]}")
    assert (
        tick_of(page) == deaths[-1][0] - 6 and len(page.texts(".marks button")) == len(deaths) > 5
    )
    on_top = """return [...document.querySelectorAll(".marks button")].map((mark) => {
        mark.scrollIntoView();
        const { x, y, width, height } = mark.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).textContent; })"""
    assert page.js(on_top) == [str(seat) for _, seat, _ in deaths]
    page.press(Keys.HOME)
    for tick, seat, bot in deaths:
        if tick_of(page) != tick:
            page.press(".")
        other, x, y = re.search(
            r"(?:hit|met) (\w+).* at x = (\d+), y = (\d+)", explained.split(f"\n{bot}@")[1]
        ).groups()
        line = page.texts(".snakes li")[seat]
        assert tick_of(page) == tick and f" {other}" in line and f"at ({x}, {y})" in line
        # The ring around the cell is red.
        pixel = """const [x, y] = camera.pixelOf(arguments[0]);
            const [pen, radius] = [viewer.canvas.getContext("2d"), 0.72 * camera.scale];
            return [-1, 1].flatMap((way) => [[way, 0], [0, way]]).map(([dx, dy]) =>
                [...pen.getImageData(x + dx * radius, y + dy * radius, 1, 1).data])"""
        assert [215, 38, 61, 255] in page.js(VIEWER + pixel, [int(x), int(y)])
        labels = page.js(VIEWER + "return viewer.labels")
        for one in labels:
            assert (
                sum(
                    -two["width"] < two["left"] - one["left"] < one["width"]
                    and abs(one["top"] - two["top"]) < 13
                    for two in labels
                )
                == 1
            )
    assert not any(label["text"].startswith(deaths[0][2]) for label in labels)
    assert page.js(
        "const list = document.querySelector('.snakes'); return list.scrollHeight <= list.clientHeight"
    )


def test_what_is_said_of_the_ferret_is_true_in_every_tick(desk, show):
    desk.config(field(4), SMALL | {"max_ticks": 600, "play_out": True}, players=4, rounds=1)
    desk.run("run")
    page = show("replay", DB, 0)
    said = page.js(VIEWER + "return replay.ferret.map((_, tick) => describeFerret(replay, tick))")
    for bot, visits, died_at in desk.query(
        "SELECT bot, ferret_visits, died_at FROM results WHERE match_id = 0"
    ):
        assert sum(f"visits {bot}: +1" in line for line in said) == visits
        assert all(
            died_at <= tick for tick, line in enumerate(said) if f"{bot}, who is dead" in line
        )
    assert any("who is dead" in line for line in said)
    tick = next(tick for tick, line in enumerate(said) if "+1" in line)
    page = show("replay", DB, 0, at=f"#tick={tick}")
    assert page.text(".ferret") == said[tick]
    assert any(label["text"].startswith("+1") for label in page.js(VIEWER + "return viewer.labels"))


def test_a_named_snake_can_be_followed_on_a_large_board(desk, show):
    desk.config(field(16), {"width": 128, "height": 128, "max_ticks": 80}, players=16, rounds=1)
    desk.run("run", "--matches", 1)
    page = show("replay", DB, 0, width=1920, height=1080)
    assert page.js(VIEWER + "return camera.scale") > 5
    names = page.texts(".snakes button")
    assert (
        len(set(names) & {label["text"] for label in page.js(VIEWER + "return viewer.labels")})
        == 16
    )
    page.click(".snakes li:nth-child(13) button")
    page.press("zzz")
    for _ in range(3):
        page.press(Keys.RIGHT * 9)
        assert page.js(VIEWER + "return [viewer.zoom, viewer.labels[0].text]") == [8, names[12]]


@pytest.mark.parametrize("public", [False, True])
def test_a_bots_log_and_figures_go_with_the_tick(desk, show, public):
    code = "for n, _ in enumerate(boards(), 1): "
    code += "print(f'<b>secret {n}\\nstat: depth={2 * n}', file=sys.stderr, flush=True); move()"
    desk.config(
        [desk.python_bot("me", code), *builtins("straight")],
        SMALL | {"max_ticks": 9},
        keep_logs="all",
        rounds=1,
    )
    desk.run("run")
    page = show("replay", DB, 0, *["--private"] * (not public), at="#tick=3")
    assert page.text(
        ".logs .figures"
    ) == "depth = 6" and "Means of this match: depth = 10" in page.text(".logs")
    assert ("give --private" in page.text(".logs")) == public
    assert ("<b>secret 3" in page.text(".logs"), "secret" in page.text("#data")) == (
        not public,
        not public,
    )


def test_the_zoom_is_loaded_and_told_and_bad_values_are_clamped(desk, show):
    desk.config(field(2), {"max_ticks": 20}, rounds=1)
    desk.run("run")
    page = show("replay", DB, 0)
    state = "return [viewer.tick, viewer.followed, viewer.zoom]"
    for given, taken in [
        ("3, 1, 2.5", [3, 1, 2.5]),
        ("3, 1", [3, 1, 1]),
        ("1e9, 2, 1e9", [page.js(VIEWER + "return replay.ticks"), None, 16]),
        ("NaN, -1, NaN", [0, None, 1]),
        ("2.5, 0.5, -4", [2, None, 1]),
    ]:
        assert page.js(f"{VIEWER} viewer.load(replay, {given}); {state}") == taken
    tell = "viewer.root.title += viewer.zoom"
    page.js(f"{VIEWER} viewer.addEventListener('move', () => {{ {tell} }})")
    page.press("xzzx")
    assert page.js(VIEWER + "return viewer.root.title") == "242"


@pytest.mark.parametrize(
    "leave, come_back",
    [
        ("viewer.root.remove()", "document.querySelector('section').append(viewer.root)"),
        ("viewer.root.parentElement.hidden = true", "viewer.root.parentElement.hidden = false"),
    ],
    ids=["detached", "hidden"],
)
def test_a_viewer_that_is_away_takes_no_keys_and_is_drawn_on_its_return(
    desk, show, leave, come_back
):
    desk.config(field(2), {"max_ticks": 20}, rounds=1)
    desk.run("run")
    page = show("replay", DB, 0, at="#tick=3&seat=1")
    picture = VIEWER + "return viewer.canvas.toDataURL()"
    page.js(TWO_FRAMES)
    expected = page.js(picture)
    page.js(f"{VIEWER} viewer.load(replay, 0, null, 2); {leave}")
    page.js(TWO_FRAMES)
    page.js(VIEWER + "viewer.load(replay, 3, 1)")
    page.press(Keys.RIGHT, "z ")
    assert page.js(VIEWER + "return [viewer.tick, viewer.zoom, viewer.playing]") == [3, 1, False]
    page.js(VIEWER + come_back)
    wait_until(lambda: page.js(picture) == expected)


def explained_seats(desk, *words):
    """Each seat's lines of --explain, less its heading and the search for an escape."""
    seats = desk.run("replay", DB, 0, "--explain", *words).stdout.split("\n\n")[1:]
    searched = re.compile("In tick|(Its|The) last chance|No chance|The search")
    return [
        [line.strip() for line in seat.splitlines()[1:] if not searched.match(line.strip())]
        for seat in seats
    ]


def test_each_snakes_end_and_place_are_told_in_the_words_of_explain(desk, show):
    desk.config(field(6), SMALL | {"max_ticks": 400}, players=6, rounds=1)
    desk.run("run")
    page = show("replay", DB, 0)
    assert "Choose a name" in page.text(".ending")
    places = desk.query("SELECT bot, place FROM results WHERE match_id = 0 ORDER BY seat")
    for seat, (lines, (bot, place)) in enumerate(zip(explained_seats(desk), places, strict=True)):
        page.click(f".snakes li:nth-child({seat + 1}) button")
        assert page.text(".ending h3").endswith(f"{bot}: place {place} of 6")
        assert page.texts(".ending p") == lines
        assert re.match(
            r"It is (level|ahead of)" if place == 1 else r"It is (level|behind)", lines[-1]
        )


def test_a_forfeits_evidence_is_told_only_to_those_who_may_see_it(desk, show):
    bot = desk.python_bot("quitter", "next(boards()); sys.exit('SECRET')")
    desk.config([bot, *builtins("straight")], SMALL, {"startup_ms": 20000}, rounds=1)
    desk.run("run")
    [(seat,)] = desk.query("SELECT seat FROM results WHERE match_id = 0 AND bot = 'quitter'")
    end, charge, *errors, place = explained_seats(desk)[seat]
    assert "status 1" in end and "charged" in charge and "SECRET" in errors[-1]
    for words, expected in [
        (["--private"], [end, charge, place]),
        (["--as", "quitter"], [end, charge, place]),
        ([], [end, place]),
        (["--as", "straight"], explained_seats(desk, "--as", "straight")[seat]),
    ]:
        page = show("replay", DB, 0, *words, at=f"#seat={seat}")
        assert page.texts(".ending p") == expected
    assert not re.search("status 1|charged|SECRET", page.text("#data"))
