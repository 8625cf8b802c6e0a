"""The replay viewer on screens of all sizes, and under fingers. Only Chromium can emulate those."""

import pytest
from browsers import TWO_FRAMES
from harness import wait_until
from pages import DB, field
from selenium.webdriver.common.keys import Keys

LONG = "team-of-the-very-long-winded-serpents-"
SCREENS = [(320, 640), (390, 844), (1280, 800)]

# It notes what is drawn on the board, so the tests need not believe what the viewer says of itself.
SPY = """
const board = document.querySelector(".viewer canvas");
const pens = CanvasRenderingContext2D.prototype;
const fresh = () => ({ circles: [], texts: [] });
let drawn = fresh();
const watch = (name, note) => {
  const original = pens[name];
  pens[name] = function (...given) {
    if (this.canvas === board) note(this, this.getTransform(), ...given);
    return original.apply(this, given);
  };
};
let circle = null;
watch("clearRect", () => (drawn = fresh()));
watch("beginPath", () => (circle = null));
watch("arc", (pen, at, x, y, radius) => {
  circle = { x: at.a * x + at.e, y: at.d * y + at.f, radius: at.a * radius };
});
watch("fill", (pen) => circle && drawn.circles.push({ ...circle, fill: pen.fillStyle }));
watch("stroke", (pen) => circle && drawn.circles.push({ ...circle, stroke: pen.strokeStyle }));
watch("strokeRect", (pen, at) => (drawn.cell = at.a));
watch("fillText", (pen, at, text, x, y, most = Infinity) => {
  const half = Math.min(pen.measureText(text).width, most) / 2;
  drawn.texts.push({ text, x: at.a * x + at.e, y: at.d * y + at.f, half });
});
window.isOnBoard = ({ x, y }) => x >= 0 && y >= 0 && x <= board.width && y <= board.height;
window.drawnAt = (tick = shownViewer.tick) => (shownViewer.show(tick), drawn);
window.headsAt = (seat, tick) =>
  drawnAt(tick).texts.filter((text) => text.text === String(seat) && isOnBoard(text));
"""


def play(desk, width, height, players, prefix="", matches=1, ticks=300):
    board = {"width": width, "height": height, "max_ticks": ticks}
    desk.config(field(players, prefix), board, players=players, rounds=matches)
    desk.run("run", "--matches", matches)


def resize(page, width, height):
    """A narrow screen is a phone's."""
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
    page.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": width < 500})
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    wait_until(lambda: page.js("return innerHeight") == height)
    # The viewer draws in the frame after the one that tells it its size.
    page.js(TWO_FRAMES)
    page.js(TWO_FRAMES)


@pytest.fixture
def watch(show):
    def open_match(screen, match=0, at=""):
        page = show("replay", DB, match, at=at, width=screen[0], height=screen[1])
        resize(page, *screen)
        page.js(SPY)
        return page

    return open_match


def boxes(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.getBoundingClientRect().toJSON())"
    return page.js(script, selector)


def board_box(page):
    return boxes(page, ".viewer canvas")[0]


def cell_size(page):
    return page.js("return drawnAt().cell")


def touch(page, *paths):
    """Moves a finger along each path, from its first point to its second."""

    def send(kind, share):
        points = [
            {"id": finger, "x": x + (to_x - x) * share, "y": y + (to_y - y) * share}
            for finger, ((x, y), (to_x, to_y)) in enumerate(paths)
        ]
        event = {"type": kind, "touchPoints": [] if kind == "touchEnd" else points}
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)
        page.js(TWO_FRAMES)

    send("touchStart", 0)
    for step in range(1, 6):
        send("touchMove", step / 5)
    send("touchEnd", 1)


def middle_of(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, selector):
    page.js("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
    page.js(TWO_FRAMES)
    x, y = middle_of(boxes(page, selector)[0])
    for kind, points in [("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])]:
        page.driver.execute_cdp_cmd(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
        )


@pytest.mark.parametrize(
    "width, height, players, least_cells",
    [
        (90, 6, 2, [9, 10, 20]),
        (90, 6, 16, [9, 10, 20]),
        (6, 90, 2, [9, 13, 16]),
        (12, 12, 2, [22, 28, 40]),
        (32, 32, 16, [8, 10, 15]),
        (256, 256, 16, [1, 1.3, 1.9]),
    ],
)
def test_every_board_is_readable_and_whole_on_every_screen(
    desk, watch, width, height, players, least_cells
):
    play(desk, width, height, players, LONG)
    page = watch(SCREENS[0], at="#seat=1&tick=0")
    clipped = """return [...document.querySelectorAll(".ending, .ending *, .snakes, .snakes *")]
        .filter((e) => e.getBoundingClientRect().right > innerWidth
            || (e.clientWidth > 0 && !e.matches("button") && e.scrollWidth > e.clientWidth + 1))
        .map((e) => e.textContent)"""
    cut_labels = """return drawnAt().texts.filter(({ text, x, y, half }) => text.length > 2
        && !(isOnBoard({ x: x - half, y: y - 5 }) && isOnBoard({ x: x + half, y: y + 5 })))"""
    for screen, least_cell in zip(SCREENS, least_cells):
        resize(page, *screen)
        page.press(Keys.HOME)
        board = board_box(page)
        assert cell_size(page) >= least_cell and board["height"] < 0.7 * screen[1]
        assert all(page.js("return headsAt(arguments[0])", seat) for seat in range(players))
        assert page.js(cut_labels) == []
        page.press(Keys.END)
        assert page.js(cut_labels) == [] and page.js(clipped) == []
        assert page.js("return document.documentElement.scrollWidth") <= screen[0]
        [ending] = boxes(page, ".ending")
        gaps = board["top"] - ending["bottom"], ending["left"] - board["right"]
        assert max(*gaps, ending["top"] - board["bottom"]) < 90
    # A report has more above the viewer than this page: 170 pixels in all.
    [viewer] = boxes(page, ".viewer")
    for box in boxes(page, ".ending, .ferret, .key, .marks"):
        assert box["bottom"] - viewer["top"] <= 800 - 170


@pytest.mark.parametrize("width, height", [(90, 6), (6, 90)])
@pytest.mark.parametrize("screen", [SCREENS[0], SCREENS[2]])
def test_zoom_keeps_a_thin_boards_short_side_whole(desk, watch, width, height, screen):
    play(desk, width, height, 2)
    page = watch(screen, at="#seat=0&tick=5")
    before = cell_size(page)
    for _ in range(5):
        page.press("z")
        assert 6 * cell_size(page) <= board_box(page)["height" if width > height else "width"] + 1
    assert cell_size(page) > 3 * before


@pytest.mark.parametrize("screen", [SCREENS[0], SCREENS[2]])
def test_no_label_covers_a_crash_and_nearly_each_death_has_one(desk, watch, screen):
    play(desk, 20, 20, 8, matches=4)
    judge = """const { texts, circles } = drawnAt(arguments[0]);
        const rings = circles.filter((ring) => ring.stroke === "#d7263d" && isOnBoard(ring));
        const covers = ({ text, x, y, half }) => text.length > 2 && rings.some((ring) => ring.radius >
            Math.hypot(Math.max(0, Math.abs(ring.x - x) - half), Math.max(0, Math.abs(ring.y - y) - 6)));
        return [rings.length, texts.filter(covers), texts.map(({ text }) => text)]"""
    labelled = []
    for (match,) in desk.query("SELECT DISTINCT match_id FROM results LIMIT 4"):
        page = watch(screen, match)
        sql = "SELECT died_at, bot, death FROM results WHERE match_id = ? AND death IS NOT NULL"
        for tick, bot, death in desk.query(sql, match):
            rings, covering, texts = page.js(judge, tick)
            assert rings > 0 and covering == []
            labelled.append(f"{bot}: {death}" in texts)
    assert len(labelled) > 20 and sum(labelled) > 0.9 * len(labelled)


def test_marked_and_sprinting_have_their_own_signs_in_both_themes(desk, watch):
    play(desk, 20, 20, 4)
    page = watch(SCREENS[2])
    seat, tick = page.js(
        """const { snakes } = shownViewer.replay;
        const seat = snakes.findIndex(({ sprints }) => sprints.length > 0);
        return [seat, snakes[seat].sprints[0]]"""
    )
    rings = """const [seat, tick, marked] = arguments;
        shownViewer.load(shownViewer.replay, tick, marked);
        const [head] = headsAt(seat);
        return drawnAt().circles.filter(({ x, y, radius, fill }) => fill === themeColour("text")
            && Math.hypot(x - head.x, y - head.y) < radius).length"""
    assert [page.js(rings, seat, tick, marked) for marked in (seat, None)] == [1, 0]
    sprint_shows = """const [seat, tick] = arguments;
        const picture = () => (drawnAt(tick), shownViewer.canvas.toDataURL());
        const sprinting = picture();
        shownViewer.replay.snakes[seat].sprints = [];
        return sprinting !== picture()"""
    assert page.js(sprint_shows, seat, tick)

    def signs():
        script = """return Object.fromEntries([...document.querySelectorAll(".key li")].map(
            (entry) => [entry.textContent, entry.querySelector("canvas").toDataURL()]))"""
        return page.js(script)

    light = signs()
    assert {"marked", "sprinting"} < set(light) and len(set(light.values())) == len(light)
    dark = [{"name": "prefers-color-scheme", "value": "dark"}]
    try:
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": dark})
        wait_until(lambda: all(signs()[name] != light[name] for name in ("marked", "sprinting")))
    finally:
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def test_a_zoomed_view_wraps_at_the_edges(desk, watch):
    desk.config(
        [{"name": name, "builtin": "straight"} for name in ("one", "two")],
        {"width": 24, "height": 24, "max_ticks": 30, "apples": 0},
        rounds=1,
    )
    desk.run("run")
    assert desk.query("SELECT DISTINCT ticks FROM results WHERE match_id = 0") == [(30,)]
    page = watch(SCREENS[2], at="#seat=0&tick=0")
    page.press("z")
    # In 30 ticks the snake goes round the board. Its body must always reach back from its head.
    look = """const [head] = headsAt(0, arguments[0]);
        const pen = shownViewer.canvas.getContext("2d");
        const reach = 2 * drawnAt().cell;
        const around = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([dx, dy]) =>
            [...pen.getImageData(head.x + dx * reach, head.y + dy * reach + 6, 1, 1).data]);
        return [Math.round(head.x), Math.round(head.y), around]"""
    seen = [page.js(look, tick) for tick in range(3, 31)]
    assert len({(x, y) for x, y, _ in seen}) == 1
    assert all(alpha == 255 for *_, around in seen for *_, alpha in around)
    assert sum([31, 131, 196, 255] in around for *_, around in seen) == len(seen)


def test_a_finger_scrolls_the_page_or_drags_a_zoomed_board_and_two_zoom_it(desk, watch):
    play(desk, 32, 32, 16)
    page = watch(SCREENS[1], at="#seat=0&tick=0")
    x, y = middle_of(board_box(page))
    before = cell_size(page)
    touch(page, [(x - 30, y), (x - 90, y)], [(x + 30, y), (x + 90, y)])
    wait_until(lambda: cell_size(page) == pytest.approx(3 * before, rel=0.02))
    assert page.js("return [shownViewer.zoom, visualViewport.scale]") == [3, 1]

    def head():
        [found] = page.js("return headsAt(0)")
        return found["x"], found["y"]

    start = head()
    touch(page, [(x, y), (x + 50, y - 80)])
    wait_until(lambda: head() == pytest.approx((start[0] + 50, start[1] - 80), abs=2))
    assert page.js("return scrollY") == 0

    touch(page, [(x, y - 100), (x, y - 20)], [(x, y + 100), (x, y + 20)])
    wait_until(lambda: page.js("return shownViewer.zoom") == 1)
    touch(page, [(x, y), (x, y - 150)])
    wait_until(lambda: page.js("return scrollY") > 50)


def test_all_that_can_be_tapped_is_large_enough_and_uncovered(desk, watch):
    play(desk, 32, 32, 16, ticks=1000)
    page = watch(SCREENS[0])
    missed = """return [...document.querySelectorAll(".viewer :is(button, select, input, summary)")]
      .filter((target) => {
        const area = target.closest(".snakes li") ?? target;
        area.scrollIntoView({ block: "center" });
        const { x, y, width, height } = area.getBoundingClientRect();
        return [[-18, 0], [18, 0], [0, -18], [0, 18]].some(([dx, dy]) =>
          document.elementFromPoint(x + width / 2 + dx, y + height / 2 + dy) !== target);
      }).map((target) => target.outerHTML)"""
    assert len(page.texts(".marks button")) > 10 and page.js(missed) == []

    sql = "SELECT died_at, bot FROM results WHERE match_id = 0 AND seat = 15"
    [(died_at, bot)] = desk.query(sql)
    tap(page, ".snakes li:last-child")
    wait_until(lambda: bot in page.text(".ending h3") and page.is_in_view(".ending"))
    tap(page, f".marks [title^='Tick {died_at}: {bot} ']")
    wait_until(lambda: page.text("output").startswith(f"tick {died_at} "))


def test_the_keyboard_follows_and_zooms_and_moves_the_view_as_the_mouse_does(desk, watch):
    play(desk, 32, 32, 2)
    page = watch(SCREENS[2])
    for _ in range(30):
        page.press(Keys.TAB)
        if page.js("return document.activeElement.matches('.snakes button')"):
            break
    page.press(Keys.ENTER, "z")
    assert page.js("return [shownViewer.followed, shownViewer.zoom]") == [0, 2]
    [start] = page.js("return headsAt(0)")
    page.press("dw")
    [moved] = page.js("return headsAt(0)")
    assert moved["x"] < start["x"] - 50 and moved["y"] > start["y"] + 50
    page.press(Keys.ENTER)
    assert page.js("return headsAt(0)") == [start]

    x, y = map(round, middle_of(board_box(page)))
    steps = [
        {"type": "pointerMove", "x": x, "y": y},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerMove", "x": x + 40, "y": y},
        {"type": "pointerUp", "button": 0},
        {"type": "pointerMove", "x": x + 90, "y": y},
    ]
    page.act({"type": "pointer", "id": "mouse", "actions": steps})
    wait_until(lambda: page.js("return headsAt(0)[0].x") == pytest.approx(start["x"] + 40, abs=1))
