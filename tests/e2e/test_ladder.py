import signal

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
