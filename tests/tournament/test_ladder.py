import re
import signal
import statistics

import pytest
from harness import builtins, wait_until

BOTS = builtins("straight", "random", "greedy", "flood")
SHORT = {"max_ticks": 50}


def test_limits_count_this_call_and_the_next_goes_on(desk):
    desk.config(BOTS, SHORT, players=3, rounds=1)
    desk.run("run")
    desk.run("ladder", "--matches", 100)
    assert desk.count() == 112
    ranking = desk.json("ladder", "--matches", 50)
    assert set(desk.query("SELECT count(*) FROM results GROUP BY group_id")) == {(9,)}
    assert desk.query("SELECT count(DISTINCT seed), max(matches) FROM results, ratings") == [
        (54, 162)
    ]
    assert (
        ranking
        == desk.json("rank", "tournament.db", "--prior", "auto")
        != desk.json("rank", "tournament.db", "--prior", 1000)
    )
    desk.config(BOTS, SHORT, players=3, rounds=2)
    desk.run("run")
    assert desk.count() == 174
    desk.run("replay", "tournament.db", "--verify")


def test_it_follows_its_config_and_its_bots(desk):
    def played(where):
        return desk.query(
            f"SELECT count(*) FROM (SELECT * FROM results WHERE match_id > ? AND {where} LIMIT 1)",
            mark,
        )[0][0]

    def newest():
        return desk.query("SELECT max(id) FROM matches")[0][0]

    def expect(words):
        assert any(words in line for line in ladder.stderr)

    slow, gone = desk.timed_bot("slow", "sleep", 1), {"name": "gone", "command": "./gone"}
    desk.config([*BOTS[:2], slow, gone], SHORT)
    ladder = desk.start("ladder", "--for", "2m")
    wait_until(desk.count)

    me = desk.python_bot("me", "boards(); move('..')", build="test ! -e broken")
    mark = newest()
    desk.config([*BOTS[:2], slow, me, gone], SHORT)
    wait_until(lambda: played("bot = 'me' AND died_at = 3"))
    desk.python_bot("me", "boards(); move('....')")
    expect("me: new version")
    wait_until(lambda: played("bot = 'me' AND died_at = 5"))

    desk.write("bots/me/broken", "")
    expect("its last version plays on")
    desk.write("tournament.toml", "rounds = ")
    expect("tournament.toml:1")
    desk.config([*BOTS[:2], slow, me, gone], {"max_ticks": 51})
    expect("max_ticks is 50 there and 51 here")
    desk.config([BOTS[1], slow, me, gone], SHORT)
    expect("straight leaves")
    mark = newest() + 100
    wait_until(lambda: newest() > mark + 20)
    ladder.send_signal(signal.SIGINT)
    ranking = ladder.communicate()[0]
    assert ladder.returncode == 130 and "straight" not in ranking and not played("bot = 'straight'")
    assert desk.count("bot = 'straight'") > 0 and "gone (unranked)" in ranking


def test_a_build_under_way_does_not_hold_up_the_end(desk):
    desk.config(BOTS, SHORT)
    ladder = desk.start("ladder", "--for", "2m")
    wait_until(lambda: (desk.folder / "tournament.db").exists())
    desk.config([*BOTS, desk.python_bot("me", "", build="sleep 100")], SHORT)
    assert any("building me" in line for line in ladder.stderr)
    ladder.terminate()
    assert "flood" in ladder.communicate(timeout=60)[0]


SMALL = {"width": 10, "height": 10, "apples": 2, "max_ticks": 60}


def copies(count, *kinds):
    return builtins(*(f"{kind}{number}" for kind in kinds for number in range(count)))


def test_equal_bots_are_rated_as_well_as_by_round_robin(desk):
    desk.config(copies(20, "random"), SMALL, rounds=53)
    even, ladder = desk.json("run", "--db", "even.db"), desk.json("ladder", "--matches", 20140)
    assert max(row["error"] for row in ladder) < 1.15 * max(row["error"] for row in even)
    assert max(row["matches"] for row in ladder) < 1.1 * 2014


def test_intervals_hold_the_mean_of_identical_copies(desk):
    misses = 0
    for seed in range(3):
        desk.config(copies(15, "random", "greedy", "chaser", "flood"), SMALL, seed=seed)
        rows = desk.json("ladder", "--matches", 12000, "--db", f"{seed}.db")
        for row in rows:
            mean = statistics.mean(
                other["elo"] for other in rows if other["version"] == row["version"]
            )
            misses += abs(row["elo"] - mean) > row["error"]
        assert max(row["matches"] for row in rows) < 2 * 400
    assert misses <= 0.1 * 180


def test_it_repairs_a_database_in_cliques(desk):
    bots = copies(4, "flood")
    for clique, matches in [(bots[:2], 2000), (bots[2:], 2000), (bots[1:3], 6)]:
        desk.config(clique, SMALL)
        desk.run("ladder", "--matches", matches)
    desk.config(bots, SMALL)
    assert min(row["error"] for row in desk.json("ladder", "--matches", 0)) > 60
    assert max(row["error"] for row in desk.json("ladder", "--matches", 1000)) < 15


def test_a_broken_bot_is_benched_until_it_is_mended(desk):
    desk.config([*copies(3, "random"), desk.python_bot("me", "def (")], SHORT)
    ladder = desk.start("ladder", "--for", "2m", "-j", 2)
    line = next(line for line in ladder.stderr if "benched" in line)
    assert re.match(
        r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d warning: me is benched.*exited with status 1", line
    )
    assert any("SyntaxError" in line for line in ladder.stderr)
    mark = desk.query("SELECT coalesce(max(id), 0) FROM matches")[0][0]
    wait_until(lambda: desk.query("SELECT max(id) > ? FROM matches", mark + 2000)[0][0])
    assert desk.count("bot = 'me'") < 40
    desk.python_bot("me", "[move() for _ in boards()]")
    assert any("me: new version" in line for line in ladder.stderr)
    wait_until(lambda: desk.count("bot = 'me' AND death IS NOT 'exit'") > 4)


def test_a_bot_joins_when_what_it_reads_appears(desk):
    desk.config([*BOTS[:2], desk.python_bot("me", "boards()", read=["weights"])], SHORT)
    ladder = desk.start("ladder", "--for", "2m")
    assert any("weights in its read list is missing" in line for line in ladder.stderr)
    desk.write("weights", "")
    assert any("me joins" in line for line in ladder.stderr)


def test_a_bot_may_leave_together_with_what_it_reads(desk):
    weights = desk.write("weights", "")
    desk.config(
        [*BOTS[:2], desk.python_bot("me", "[move() for _ in boards()]", read=["weights"])], SHORT
    )
    ladder = desk.start("ladder", "--for", "2m")
    wait_until(desk.count)
    (desk.folder / weights).unlink()
    desk.config(BOTS[:2], SHORT)
    assert any("me leaves" in line or "me is set aside" in line for line in ladder.stderr)
    before = desk.count()
    wait_until(lambda: desk.count() > before + 5000)
    ladder.terminate()
    assert "error:" not in ladder.communicate()[1]
    assert desk.query("SELECT count(*) FROM results WHERE death = 'exit'") == [(0,)]


def test_a_change_deep_among_many_files_is_seen(desk):
    me = desk.python_bot("me", "[move() for _ in boards()]")
    for number in range(300):
        desk.write(f"bots/me/lib/{number % 10}/{number}", "old")
    desk.config([BOTS[0], me], SHORT)
    ladder = desk.start("ladder", "--for", "2m")
    wait_until(desk.count)
    lib = desk.folder / "bots/me/lib"
    for change, words in [
        (lambda: (lib / "7/17").write_text("new"), "lib/7/17 changed"),
        (lambda: (lib / "3/more").write_text(""), "lib/3/more added"),
        ((lib / "5/5").unlink, "lib/5/5 removed"),
    ]:
        change()
        assert any(words in line for line in ladder.stderr)


@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize("ignored", [True, False])
def test_a_hangup_stops_it_like_sigterm_unless_ignored(desk, ignored, sandbox):
    desk.prefix = ["nohup"] if ignored else []
    desk.config(
        [BOTS[0], desk.timed_bot("slow", "sleep", 20)], {"max_ticks": 10}, {"sandbox": sandbox}
    )
    ladder = desk.start("ladder", "--matches", 12, "-j", 1)
    wait_until(desk.count)
    ladder.send_signal(signal.SIGHUP)
    assert ignored or any("finishing" in line or "played" in line for line in ladder.stderr)
    ladder.send_signal(signal.SIGHUP)
    assert "slow" in ladder.communicate()[0]
    assert (ladder.returncode, desk.count() == 12) == ((0, True) if ignored else (130, False))


def test_until_error_stops_soon_after_it_holds_and_goes_on_from_there(desk):
    desk.config(copies(2, "random", "chaser"), SMALL)
    assert (
        "not met yet: largest error"
        in desk.run("ladder", "--until-error", 20, "--matches", 100, status=4).stderr
    )
    assert 17 < max(row["error"] for row in desk.json("ladder", "--until-error", 20)) <= 20
    played = desk.count()
    assert "the goal is met" in desk.run("ladder", "--until-error", 20, "--matches", 0).stderr
    desk.run("ladder", "--until-error", 20)
    assert desk.count() == played


@pytest.mark.parametrize("players", [2, 4])
def test_top_plays_for_the_best_and_finds_them(desk, players):
    desk.config(
        copies(2, "flood") + copies(6, "greedy", "random", "straight"),
        {"max_ticks": 300},
        players=players,
    )
    desk.run("ladder", "--top", 2, "--matches", 10, status=4)
    rows = desk.json("ladder", "--top", 2)
    assert {row["bot"] for row in rows[:2]} == {"flood0", "flood1"} and desk.count() < 1500
    assert not any(row["provisional"] for row in rows[:2])


def test_it_shows_how_far_its_goal_is(desk):
    desk.config(copies(3, "flood"))
    ladder = desk.start("ladder", "--until-error", 0.1, "--top", 1, "--within", 0.1)
    pattern = r"about (\d+ .*) left, \d+% sure of the best.*largest error ([\d.]+), of flood\d \(goal 0.1\)"
    found = next(filter(None, (re.search(pattern, line) for line in ladder.stderr)))
    assert 0.1 < float(found[2]) < 1000
    ladder.terminate()
    ladder.communicate()
    assert ladder.returncode == 130


def test_goals_that_make_no_sense_are_refused(desk):
    desk.config(BOTS)
    assert "leaves nobody out" in desk.refusal("ladder", "--top", 4)
    assert "goes with --top" in desk.refusal("ladder", "--within", 5)
    assert not (desk.folder / "tournament.db").exists()
