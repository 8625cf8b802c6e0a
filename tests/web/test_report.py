"""The page of a tournament, in real browsers."""

import math
import os
import re

import pytest
from harness import SANITIZED, builtins, wait_until
from selenium.webdriver.common.keys import Keys
from pages import CHARTED, DB, HOSTILE, NAMES, SMALL, every_way, field


def open_bot(page, number):
    page.view("leaderboard")
    page.click(f"#leaderboard tbody tr:nth-child({number + 1}) a")
    return "#bot"


def numbers(texts):
    return [float(text.replace(",", "").rstrip("%")) for text in texts]


def bound_text(bound, elo, error=0):
    return f"> {math.floor(elo - error)}" if bound == "lower" else f"< {math.ceil(elo + error)}"


def rating_text(row):
    if row["elo_high"] is None:
        return bound_text("lower", row["elo_low"])
    if row["elo_low"] is None:
        return bound_text("upper", row["elo_high"])
    return str(round(row["elo"]))


@pytest.fixture
def played(desk):
    code = f"print('line\\n' * 30, file=sys.stderr); sys.exit({HOSTILE!r})"
    rude = desk.python_bot("rude", code) | {"name": HOSTILE}
    desk.config(
        [*builtins("random", "greedy", "flood", "chaser"), rude], {"max_ticks": 300}, rounds=5
    )
    return desk.json("run")


@every_way
def test_the_figures_are_ranks_and_the_table_sorts(desk, show, played):
    page = show("report", DB)
    assert page.texts(NAMES) == [row["bot"] for row in played]
    for column, key in [(3, "elo"), (8, "matches"), (9, "wins")]:
        shown = numbers(page.texts(f"#leaderboard td:nth-child({column})"))
        assert shown == pytest.approx([row[key] for row in played], abs=0.051)
    for text, row in zip(page.texts("#leaderboard td:nth-child(4)"), played):
        if row["bound"] is None:
            assert numbers([text]) == pytest.approx([row["error"]], abs=0.051)
        else:
            assert text.replace(",", "") == bound_text(row["bound"], row["elo"], row["error"])
    assert page.texts("#leaderboard td:nth-child(6)") == [
        "–".join(map(str, sorted({row["rank_low"], row["rank_high"]}))) for row in played
    ]
    lead, error = played[0]["lead"], played[0]["lead_error"]
    verdict = page.text(".verdict").replace(",", "")
    assert f"flood is {lead:.0f} Elo ahead of greedy" in verdict
    assert f"{lead - error:.0f} to {lead + error:.0f}" in verdict
    assert ("too close to call" in verdict) == (lead < error)
    page.click("#leaderboard th:nth-child(2) button")
    assert page.texts(NAMES)[1] == "chaser"

    stats = desk.json("stats", DB)
    page.view("head-to-head")
    assert page.texts(".matrix tbody tr:first-child td")[1:] == [
        f"{100 * row['score']:.0f}" for row in stats["head_to_head"][:4]
    ]
    page.view("history")
    assert page.js(CHARTED, "#survival")[1][1][1:] == pytest.approx(
        [100 * row["alive"] for row in stats["survival"] if row["bot"] == played[1]["bot"]]
    )
    page.click(".charted button")
    assert len(page.js(CHARTED, "#survival")) == 4
    page.view("ferret")
    rates = sorted((100 * row["ferret_visits_per_tick"] for row in stats["habits"]), reverse=True)
    assert numbers(page.texts("#ferret-bots td:nth-child(2)")) == pytest.approx(rates, abs=0.051)
    assert page.text("#ferret-cells .scale").count("step") == 2
    assert "MIT License" in page.text("script")


@every_way
def test_on_a_phone_names_and_stderr_stay_text_and_the_end_shows(show, played):
    page = show("report", DB, "--private", width=390)
    assert page.js("return innerWidth") == 390 and page.is_in_view(".verdict")
    assert page.js("return document.querySelector('#leaderboard td:nth-child(4)').offsetWidth") > 0
    bot = open_bot(page, 4)
    assert page.text(f"{bot} pre.end").endswith(HOSTILE)
    assert re.fullmatch(r"\d+ earlier lines", page.text(f"{bot} details summary"))
    assert page.texts("img") == [] and page.fits()
    page.click(f"{bot} .watch")
    assert page.text(".snakes [aria-pressed=true]") == HOSTILE
    page.press(Keys.END)
    assert "its program ended: exited with status 1" in page.text(".snakes") and page.fits()


def test_a_phone_shows_long_names_whole(desk, show):
    desk.config(field(16, "submission-2030-autumn-"), SMALL, rounds=1)
    desk.run("run")
    page = show("report", DB, width=390)
    clipped = "return [...document.querySelectorAll(arguments[0])].filter((e) => e.scrollWidth > e.clientWidth).length"
    assert page.js(clipped, "#leaderboard td, #leaderboard .scroll") == 0 and page.fits()
    page.view("history")
    assert len({label for label, _ in page.js(CHARTED, "#history")}) == 5


@every_way
def test_the_viewers_keys_work_whatever_was_used_last(desk, show, played):
    page = show("report", DB)
    page.click(f"{open_bot(page, 1)} .watch")
    for use in (
        lambda: None,
        lambda: page.js("document.querySelector('nav a').focus()"),
        lambda: page.js("document.querySelector('#replays select').focus()"),
        lambda: page.click("[aria-label='Step back']"),
    ):
        use()
        before = page.text("#replays h2"), page.js("return scrollY")
        page.press(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
        assert page.text("output").startswith("tick 2 ")
        page.press(" ")
        assert page.text(".play") == "Pause"
        page.press(" ")
        assert page.text(".play") == "Play" and int(page.text("output").split()[1]) >= 2
        assert (page.text("#replays h2"), page.js("return scrollY")) == before


@pytest.mark.parametrize("way", ["chromium file", "firefox file"])
def test_among_sixty_a_bot_has_all_its_opponents_its_row_and_each_loss(desk, show):
    desk.config(field(60), SMALL, rounds=1)
    last = desk.json("run")[-1]["bot"]
    page = show("report", DB)
    page.click("input[type=search]")
    page.press(last.upper() + " ")
    assert last in page.texts(NAMES) and len(page.texts(NAMES)) < 5
    page.press("nobody")
    assert page.text("#leaderboard [aria-live]") == "no match"

    bot = open_bot(page, 59)
    scores = sorted(100 * row["score"] for row in desk.json("stats", DB, last)["head_to_head"])
    assert numbers(page.texts(f"{bot} .opponents td:nth-child(3)")) == pytest.approx(
        scores, abs=0.06
    )
    assert len(page.texts(".losses tbody tr")) == 5 > len(page.texts(".losses .watch"))
    assert "snakeladder replay tournament.db MATCH_ID" in page.text(".losses")
    assert page.js("return pageData().replays.length") == 60
    page.click(f"{bot} .opponents p a")
    page.press(Keys.RIGHT)
    second = page.texts(".matrix thead th")[1]
    assert page.text("#head-to-head .readout").startswith(f"{last} against {second}: ")
    assert page.text(".matrix tr.marked th") == last and page.is_in_view(".matrix td.marked")


def test_the_kinds_of_deaths_are_charted_and_listed(desk, show, played):
    deaths = desk.json("stats", DB)["deaths"]
    page = show("report", DB)
    page.view("history")
    bars = """return Chart.getChart(document.querySelector(arguments[0] + ' canvas'))?.data.datasets
        .map((set) => [set.label, set.data.reduce((sum, share) => sum + share)])"""
    for section, column in [("#deaths", "cause"), ("#kinds", "kind")]:
        charted = dict(wait_until(lambda: page.js(bars, section)))
        assert charted.pop("forfeit") == pytest.approx(100) and charted.pop("survived") > 0
        assert len(charted) == 3 and sum(charted.values()) > 50
        for label, total in charted.items():
            shares = [row["share"] for row in deaths if row[column] == label]
            assert total == pytest.approx(100 * sum(shares), abs=0.3)
    [bot] = [at for at, row in enumerate(played) if row["bot"] == "greedy"]
    listed = [text.split(", ")[-1] for text in page.texts(f"{open_bot(page, bot)} td")]
    kinds = {row["kind"] for row in deaths if row["bot"] == "greedy"} - {None}
    assert kinds and kinds <= set(listed)


def test_a_melees_loss_names_the_killer(desk, show):
    desk.config(field(8), SMALL, players=8, rounds=4)
    name = desk.json("run")[3]["bot"]
    losses = desk.json("stats", DB, name)["losses"]
    killed = [loss for loss in losses if loss["cause"] == "collision"]
    assert any(loss["lost_to"] != loss["winner"] for loss in killed)
    for loss in killed:
        explained = desk.run("replay", DB, loss["match_id"], "--explain").stdout
        assert f"hit {loss['lost_to']} at" in explained.split(f"\n{name}@")[1].split("\n\n")[0]
    page = show("report", DB)
    shown = page.texts(f"{open_bot(page, 3)} .losses td:nth-child(2)")
    assert all(f"ran into {loss['killed_by']}" in shown for loss in killed)


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_an_edited_bot_is_drawn_old_and_new(desk, show, flags):
    bots = field(12)
    desk.config(bots, SMALL | {"max_ticks": 30})
    desk.run("ladder", "--matches", 20_000)
    desk.config([*bots[:-1], bots[-1] | {"builtin": "straight"}], SMALL | {"max_ticks": 30})
    desk.run("ladder", "--matches", 300)
    page = show("report", DB, *flags, at="#history")
    lines = {
        label.split(",")[0].rstrip(")"): points for label, points in page.js(CHARTED, "#history")
    }
    assert len(lines["chaser11 (old"]) > 10 and lines["chaser11 (new"]
    page.view("leaderboard")
    [edit] = [row for row in page.texts("#leaderboard td.name") if "chaser11" in row][-1:]
    assert "(old, " in page.text("#leaderboard") if flags else "the old" in edit


def test_many_bots(desk, show):
    desk.config(
        builtins(*(f"random{number}" for number in range(300))),
        {"max_ticks": 30},
        format="random",
        rounds=20,
    )
    first = desk.json("run")[0]["bot"]
    page = show("report", DB, at="#head-to-head")
    page.click("#head-to-head canvas")
    page.press(Keys.UP * 160)
    assert page.text("#head-to-head .readout").startswith(f"{first} against random")


def test_an_empty_database_says_so_and_is_not_overwritten(desk, show):
    desk.config(builtins("random", "greedy"))
    desk.run("run", "--for", "0s")
    assert "holds no matches" in show("report", DB).text("main")
    assert "database" in desk.refusal("report", DB, "-o", DB)


def test_matches_that_are_too_long_for_the_page_take_no_memory(desk, show):
    board = {"width": 64, "height": 64, "max_ticks": 300_000, "apples": 0}
    desk.config(builtins("straight1", "straight2"), board, rounds=1)
    desk.run("run")
    assert "too long to fit here. snakeladder replay" in show("report", DB, at="#matches").text(
        "#matches"
    )
    report = desk.start("report", DB, "-o", "again.html")
    assert SANITIZED or os.wait4(report.pid, 0)[2].ru_maxrss < 200_000


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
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
    stats = desk.json("stats", DB)
    page = show("report", DB, at="#study")
    assert page.texts("#scenarios th") == ["Bot", HOSTILE, "trio"]
    shown = [text.lstrip("▲▼ ").replace(",", "") for text in page.texts("#scenarios td:not(.text)")]
    assert [text.split(" ±")[0] for text in shown] == list(map(rating_text, stats["scenarios"]))
    page.view("ferret")
    page.choose("#ferret-cells select", "trio")
    assert page.js("return document.querySelector('#ferret-cells canvas').width") == 32
    bot = open_bot(page, [row["bot"] for row in stats["ranking"]].index("me"))
    assert "2.52.5 to 2.5" in page.texts(f"{bot} td")
    duels = show("report", DB, "--scenario", HOSTILE, at="#head-to-head")
    assert (
        "Study" not in duels.texts("nav a") and "100.0%" in duels.texts("#head-to-head table")[-1]
    )


def test_ratings_over_time_take_the_scenarios_together(desk, show):
    scenarios = [{"name": "duel", "width": 8, "height": 8}, {"name": "trio", "players": 3}]
    board = {"width": 12, "height": 12, "max_ticks": 60}
    desk.config(builtins("flood", "greedy", "random"), board, scenarios=scenarios, rounds=200)
    desk.run("run")
    _, worst = show("report", DB, at="#history").js(CHARTED, "#history")[-1]
    assert len(worst) > 20 and all(abs(elo - worst[-1]) < 50 for elo in worst[10:])


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_a_sweep_a_tuning_run_and_a_test_show_their_course(desk, show):
    desk.config(builtins("flood", "greedy"), SMALL)
    sweep = desk.json("sweep", "flood", "--vary", "room=0,1,4", "--db", "sweep.db")
    assert show("report", "sweep.db").js(CHARTED, "#curve-0")[0][1] == pytest.approx(
        [row["gain"] for row in sweep], abs=1e-4
    )
    tuned = desk.json(
        "tune", "flood", "--vary", "room=0.0..9.0", "--budget", 600, "--db", "tune.db"
    )
    [(name, path)] = show("report", "tune.db").js(CHARTED, "#curve-0")
    assert (name, path[0], path[-1]) == ("room", pytest.approx(2), tuned["params"]["room"])
    test = desk.json("sprt", "flood", "greedy", "--db", "test.db")
    (_, ratio), (_, upper), _ = show("report", "test.db").js(CHARTED, "#curve-0")
    assert (
        ratio[-1] == pytest.approx(test["llr"], abs=1e-4) and max(ratio[:-2]) < upper[0] < ratio[-1]
    )


@pytest.mark.parametrize("way", ["chromium file"])
def test_a_page_says_how_to_get_the_stderr_that_it_leaves_out(desk, show, played):
    page = show("report", DB)
    assert "give --private" in page.text(open_bot(page, 4))
    assert "line\\nline" not in page.text("#data")
    assert "only one of" in desk.refusal("report", DB, "-o", "page.html", "--public", "--private")
    assert "goes with -o" in desk.refusal("replay", DB, 0, "--private")


@pytest.mark.parametrize("way", ["chromium file", "chromium served"])
def test_an_experiments_page_opens_with_the_terminals_answer(desk, show):
    desk.config(builtins("flood", "greedy", "random"), SMALL, seed=1)
    undecided = ["flood:room=2", "flood:room=0", "--elo1", 5, "--matches", 1200]
    in_a_pool = ["greedy", "random", "--against", "flood", "--against", "random", "--alpha", 0.01]
    for at, (words, status) in enumerate([(undecided, 4), (in_a_pool, 0)]):
        said = desk.run("sprt", *words, "--db", f"{at}.db", status=status).stdout.splitlines()
        page = show("report", f"{at}.db")
        assert page.texts(".verdict, #figures p")[:4] == said[:4]

    _, best = desk.json(
        "sweep", "random", "greedy", "--against", "greedy", "--rounds", 60, "--db", "sweep.db"
    )
    assert show("report", "sweep.db").text(".verdict") == (
        "greedy has the highest gain over the first candidate, random: "
        f"{best['gain']:.1f} +- {best['gain_error']:.1f} Elo"
    )
    again = ["sweep", "random", "greedy", "--against", "greedy", "--rounds", 60, "--db", "sweep.db"]
    _, best = desk.json(*again, "--objective", "apples")
    page = show("report", "sweep.db")
    assert page.text(".verdict").endswith(" apples per match")
    assert page.js(CHARTED, "#curve-0")[0][1] == pytest.approx([0, best["gain"]], abs=1e-4)
    axis = "return Chart.getChart(document.querySelector('#curve-0 canvas')).options.scales.y.title.text"
    assert page.js(axis) == "Apples per match" and "Elo" not in page.text("#curve-0")
    tune = ["tune", "flood", "--vary", "contested_cost=-3000..-1000", "--budget", 1100]
    gain = desk.run(*tune, "--db", "tune.db").stdout.split("matches: ")[1].splitlines()[0]
    assert "worse" in gain and show("report", "tune.db").text(".verdict").endswith(gain)


@pytest.mark.parametrize("way, width", [("chromium file", 1200), ("chromium served", 390)])
def test_a_contest_has_its_title_date_bracket_and_rulings(desk, show, width):
    bots = builtins("flood", "greedy", "random", "chaser", "straight", "straight2")
    bots[5]["disqualified"] = bots[4]["name"] = HOSTILE
    desk.config(bots, {"max_ticks": 99}, format="knockout", rounds=5)
    desk.run("run")
    page = show("report", DB, "--public", "--title", HOSTILE, width=width)
    [(day,)] = desk.query("SELECT date(max(time)) FROM results")
    assert page.text("h1") == HOSTILE and f"played until {day}" in page.text("main > p")
    assert f"straight2disqualified: {HOSTILE}" in page.texts("#leaderboard td")
    bracket = desk.json("stats", DB)["bracket"]
    assert page.texts("#bracket .won span") == [row["winner"] for row in bracket]
    assert (
        page.text(".verdict").startswith(f"{bracket[-1]['winner']} has won the final")
        and page.fits()
    )


def test_a_double_elimination_has_a_row_for_each_bracket(desk, show):
    bots = builtins("flood", "greedy", "random", "straight")
    desk.config(bots, SMALL, format="double-elimination", rounds=1)
    desk.run("run")
    page = show("report", DB)
    assert page.texts(".bracket:first-child h3") == ["winners' round 1", "winners' final"]
    assert page.texts(".bracket:last-child h3") == [
        "losers' round 1",
        "losers' final",
        "grand final",
    ]
    assert page.text(".verdict").startswith("flood has won the final. By the ratings, flood is ")


@pytest.mark.parametrize("way", ["chromium served"])
def test_two_versions_of_a_bot_are_told_apart(desk, show):
    for kind in ["flood", "greedy"]:
        desk.config([{"name": "me", "builtin": kind}, *builtins("random")], SMALL, rounds=1)
        desk.run("run")
    desk.run("sprt", "me", "me@prev", "--db", "duels.db", "--matches", 20, status=None)
    old, new = [
        f"me@{version}"
        for version, in desk.query("SELECT version FROM entrants WHERE name = 'me' ORDER BY id")
    ]
    losses = desk.json("stats", "duels.db", new, "--all")["losses"]
    assert losses and {(loss["winner"], loss["lost_to"]) for loss in losses} == {(old, old)}

    page = show("report", "duels.db", "--all", at="#matches")
    places = page.texts("#matches .places")[0]
    assert f"me (old, {old[3:7]})" in places and "me (new)" in places
    page.click("#matches .watch")
    assert old in page.text("#replays h2") and new in page.text("#replays h2")


@pytest.mark.parametrize("way", ["chromium served", "firefox served"])
def test_a_served_page_follows_a_ladder_and_finds_any_match(desk, show):
    desk.config([*field(4), desk.python_bot("broken", "1 / 0")], SMALL)
    desk.run("run")
    desk.query("UPDATE matches SET ended_ms = ended_ms - 7200000 WHERE round = 0")
    page = show("report", DB)
    assert "run has finished" in page.text("#status")
    assert page.texts(".movers")[0].startswith("Moved in the last hourNobody")
    page.click("#leaderboard th:nth-child(2) button")

    ladder = desk.start("ladder", "--for", "2m", "--until-error", 0.1)
    wait_until(lambda: re.search("by ladder.*largest error.*Benched.*broken", page.text("#status")))
    ladder.terminate()
    ladder.communicate()
    stored = f"{desk.count():,} matches"
    wait_until(
        lambda: stored in page.text("main > p") and "ladder was interrupted" in page.text("#status")
    )
    assert page.texts(NAMES) == ["broken", "chaser3", "flood0", "greedy1", "random2"]

    page.view("matches")
    page.choose("#matches [aria-label=Bot]", "flood0")
    page.choose("#matches [aria-label=Outcome]", "loss")
    newest = "SELECT match_id FROM results JOIN matches ON id = match_id WHERE bot = 'flood0' AND place > 1"
    wanted = [
        str(match) for match, in desk.query(newest + " ORDER BY ended_ms DESC, id DESC LIMIT 20")
    ]
    wait_until(lambda: page.texts("#matches .watch") == wanted)
    page.click("#matches .watch")
    wait_until(lambda: page.text("#replays h2").startswith(f"Match {wanted[0]}:"))
    desk.server.kill()
    wait_until(lambda: "does not answer" in page.text("#status"))
