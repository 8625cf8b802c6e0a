"""`serve` and `status`, without a browser."""

import contextlib
import json
import signal
import socket
import urllib.parse

import pytest
from harness import builtins, wait_until
from served import ask, get

DB = "tournament.db"
SHORT = {"max_ticks": 30, "width": 12, "height": 12}
FIELD = builtins("flood", "greedy", "random", "chaser", "straight")
SEED = 918273645546372


def connect(address):
    return socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(address).port), 30)


def is_as_rank(desk, address, *flags):
    return get(address, "/api/ranking") == desk.json("rank", DB, *flags)


def test_it_follows_runners_that_come_and_go(either_desk):
    desk = either_desk
    scenarios = [{"name": "duel"}, {"name": "trio", "players": 3}]
    desk.config(FIELD, SHORT, scenarios=scenarios, rounds=300)
    address = desk.serve()
    assert address.startswith("http://127.0.0.1:") and get(address, "/api/ranking") == []

    # These leave gaps in the ids, and fill them later.
    for words in (
        ["run", "--matches", 5000],
        ["run", "--matches", 3],
        ["run"],
        ["ladder", "--matches", 999],
    ):
        desk.run(*words)
        wait_until(lambda: get(address, "/api/status")["matches"] == desk.count())
        assert is_as_rank(desk, address)

    ladder = desk.start("ladder", "--for", "10m")
    status = wait_until(lambda: (now := get(address, "/api/status"))["rate"] and now)
    assert (status["playing"], status["command"]) == (True, "ladder") and 0 < status[
        "seconds_left"
    ] <= 600
    ladder.kill()
    wait_until(lambda: not get(address, "/api/status")["playing"] and is_as_rank(desk, address))

    changes = [
        lambda: desk.config(
            [FIELD[0] | {"disqualified": "x"}, *FIELD[1:]], SHORT, scenarios=scenarios
        ),
        lambda: (
            desk.config(FIELD, SHORT, scenarios=scenarios, rank_by=["length"]),
            desk.run("run"),
        ),
        lambda: [file.unlink() for file in desk.folder.glob("tournament.db*")] + [desk.run("run")],
    ]
    for change in changes:
        before = get(address, "/api/ranking")
        change()
        wait_until(lambda: is_as_rank(desk, address))
        assert get(address, "/api/ranking") != before
    desk.server.send_signal(signal.SIGINT)
    assert desk.server.wait(30) == 130


def test_the_kinds_of_deaths_follow_new_matches_and_a_new_file(desk):
    def is_as_stats():
        status, text = ask(address, "/page/report")
        served = json.loads(text)["tables"]["deaths"]["rows"] if status == 200 else []
        printed = desk.json("stats")["deaths"]
        get(address, "/page/live")
        return [(row[2], row[-1]) for row in served] == [
            (row["matches"], row["kind"]) for row in printed
        ]

    desk.config(FIELD, SHORT, rounds=20)
    desk.run("run", "--matches", 150)
    address = desk.serve()
    wait_until(is_as_stats)
    desk.run("run")
    wait_until(is_as_stats)
    # The same ids now mean other matches.
    for file in desk.folder.glob("tournament.db*"):
        file.unlink()
    desk.config(FIELD, SHORT, rounds=20, seed=2)
    desk.run("run")
    wait_until(is_as_stats)


def test_matches_are_listed_newest_first_and_filtered(desk):
    desk.config([*FIELD, desk.python_bot("a&b é", "1 / 0")], SHORT, players=3, rounds=2)
    desk.run("run")
    address = desk.serve(DB)
    rows = "FROM results r JOIN matches m ON m.id = match_id WHERE"
    for query, where in [
        ("", "1"),
        ("bot=flood&outcome=loss", "bot = 'flood' AND place > 1"),
        ("bot=a%26b+%C3%A9&death=forfeit", "death = 'exit'"),
        ("death=collision&scenario=default", "death = 'collision'"),
        (
            "bot=greedy&opponent=random",
            "bot = 'greedy' AND match_id IN (SELECT match_id FROM results WHERE bot = 'random')",
        ),
    ]:
        wanted = [
            match
            for match, in desk.query(
                f"SELECT DISTINCT match_id {rows} {where} ORDER BY ended_ms DESC, id DESC"
            )
        ]
        listed = get(address, f"/api/matches?{query}&limit=7&offset=1")
        assert [row["match_id"] for row in listed] == wanted[1:8] != []
    match = get(address, f"/api/matches/{listed[0]['match_id']}")
    assert [snake["bot"] for snake in match["snakes"]] == [
        seat["bot"] for seat in listed[0]["seats"]
    ]
    for route, status in [
        ("?bot=nobody", 404),
        ("?limit=1001", 400),
        ("?limit=-1", 400),
        ("?x=1", 400),
        ("?round=first", 400),
        ("?before=99999", 404),
        ("?after=-1", 400),
        ("/99999", 404),
        ("/1e3", 400),
        ("/" + "9" * 30, 400),
    ]:
        assert ask(address, "/api/matches" + route)[0] == status


def test_a_list_goes_on_from_any_match_in_both_directions(desk):
    desk.config(builtins("random1", "random2"), {"max_ticks": 3}, rounds=5000)
    desk.run("run")
    # The matches of the index's chunks now overlap in time, as those of several machines may.
    desk.query("UPDATE matches SET ended_ms = ended_ms + id * 7919 % 300")
    address = desk.serve(DB)
    oldest_first = [match for match, in desk.query("SELECT id FROM matches ORDER BY ended_ms, id")]
    for at in [0, 30, 5000, 9999]:
        for key, wanted in [("before", oldest_first[:at][::-1]), ("after", oldest_first[at + 1 :])]:
            listed = get(address, f"/api/matches?{key}={oldest_first[at]}")
            assert [row["match_id"] for row in listed] == wanted[:50]


def test_it_lists_the_matches_that_its_ranking_counts(desk):
    desk.config(FIELD, SHORT, scenarios=[{"name": "a"}, {"name": "b"}], rounds=1)
    desk.run("run")
    address = desk.serve(DB, "--exclude", "flood", "--scenario", "b")
    listed = get(address, "/api/matches")
    assert len(listed) == 12 and "flood" not in str(listed)
    assert {match["scenario"] for match in listed} == {"b"}
    assert len(get(address, "/api/matches?bot=flood")) == 8
    assert ask(address, "/api/ranking?scenario=a")[0] == 400


def test_in_public_bots_that_differ_only_in_their_folders_stay_apart(desk):
    for name in ("new", "new/old"):
        desk.write(f"{name}/bot.sh", "echo ascii; yes .")
    commands = [f"sh {desk.folder}/{name}/bot.sh" for name in ("new", "new/old")]
    desk.run("sprt", *commands, "--matches", 4, "--max-ticks", 9, "--db", DB, status=4)
    address = desk.serve(DB)
    names = [row["bot"] for row in get(address, "/api/ranking")]
    assert sorted(names) == ["sh [folder 1]bot.sh", "sh [folder 2]bot.sh"]
    listed = get(address, "/api/matches?bot=" + urllib.parse.quote(names[0]))
    assert len(listed) == 4 and {seat["bot"] for seat in listed[0]["seats"]} == set(names)
    assert {snake["bot"] for snake in get(address, "/api/matches/0")["snakes"]} == set(names)


@pytest.mark.parametrize(
    "words, shown",
    [
        ("'{}/my secret/bot.sh'", "'bot.sh'"),
        ("{}/my\\ secret/bot.sh", "bot.sh"),
        ("bot.sh -I{}/secret/lib", "bot.sh -Ilib"),
        ("bot.sh a.jar:{}/secret/b.jar", "bot.sh a.jar:b.jar"),
    ],
)
def test_a_folder_is_hidden_however_a_command_writes_it(desk, words, shown):
    for name in ("bot.sh", "my secret/bot.sh"):
        desk.write(name, "echo ascii; yes .")
    command = "sh " + words.format(desk.folder)
    desk.run(
        "sprt", command, "builtin:random", "--matches", 2, "--max-ticks", 3, "--db", DB, status=4
    )
    address = desk.serve(DB)
    assert {row["bot"] for row in get(address, "/api/ranking")} == {f"sh {shown}", "builtin:random"}
    wait_until(lambda: get(address, "/page/live")["report"])
    assert "secret" not in ask(address, "/page/report")[1]


def test_a_page_gives_no_seed_when_the_config_beside_it_has_another(desk):
    desk.config(FIELD, SHORT, rounds=1, seed=SEED)
    desk.run("run")
    desk.config([FIELD[0] | {"disqualified": "late"}, *FIELD[1:]], SHORT, seed=SEED + 1)
    desk.run("report", DB, "-o", "page.html")
    page = (desk.folder / "page.html").read_text()
    assert "not this tournament's" in page and str(SEED) not in page and str(SEED + 1) not in page


def test_status_ends_with_the_ladders_last_word(desk):
    desk.config(FIELD, SHORT)
    said = desk.run("ladder", "--until-error", 1, "--matches", 3000, status=4).stderr
    assert f"not met yet: {desk.json('status')['goal']}\n" in said


@pytest.mark.parametrize("public", [False, True])
def test_it_gives_no_seed_no_file_and_in_public_no_stderr(desk, public):
    desk.config(
        [FIELD[0], desk.python_bot("me", "raise KeyError('my secret')")], SHORT, seed=SEED, rounds=1
    )
    desk.run("run")
    before = (desk.folder / DB).read_bytes()
    address = desk.serve(desk.folder / DB, *["--private"] * (not public))
    wait_until(lambda: get(address, "/page/live")["report"])
    routes = [
        "/",
        "/page/live",
        "/page/report",
        "/api/status",
        "/api/ranking",
        "/api/matches",
        "/api/matches/0",
        "/api/matches/77",
        "/api/matches?bot=x",
    ]
    everything = "".join(ask(address, route)[1] for route in routes)
    assert (
        str(SEED) not in everything
        and str(desk.query("SELECT seed FROM results")[0][0]) not in everything
    )
    assert ("my secret" in everything, desk.folder.name in everything) == (not public, not public)
    for route in (
        "/tournament.toml",
        "/tournament.db",
        "/../tournament.toml",
        f"/{desk.folder}/tournament.db",
    ):
        assert ask(address, route)[0] == 404
    assert (desk.folder / DB).read_bytes() == before
    desk.run("merge", DB, DB)


def test_bad_huge_and_stalled_requests_block_nobody(desk):
    desk.config(FIELD, SHORT, rounds=1)
    desk.run("run")
    address = desk.serve()
    for host, status in [
        ("localhost:9", 200),
        ("[::1]", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
        ("127.0.0.1.example.org", 403),
        ("", 403),
    ]:
        assert ask(address, "/api/status", Host=host)[0] == status
    head = b" / HTTP/1.1\r\nHost: localhost\r\n"
    for request, status in [
        (b"\x16\x03\x01 nonsense\r\n\r\n", 400),
        (b"GET" + head + b"X: " + b"x" * 200_000, 431),
        (b"POST" + head + b"\r\n", 405),
        (b"GET" + head + b"Content-Length: 5000\r\n\r\n", 413),
        (b"GET / HTTP/1.0\r\n\r\n", 403),
    ]:
        with connect(address) as client:
            client.sendall(request)
            assert client.recv(12) == b"HTTP/1.1 %d" % status
    with contextlib.ExitStack() as stack:
        stalled = [stack.enter_context(connect(address)) for _ in range(300)]
        for number, client in enumerate(stalled):
            # Half of them never finish asking, and the others never read.
            client.sendall(b"GET" + head if number % 2 else (b"GET" + head + b"\r\n") * 20)
        assert is_as_rank(desk, address)
        assert stalled[1].recv(1) == b""


def test_it_warns_off_loopback_and_refuses_what_it_cannot_serve(desk):
    assert "no such file" in desk.refusal("serve", "other.db")
    desk.config(FIELD, SHORT, rounds=1)
    desk.run("run")
    assert "not an address" in desk.refusal("serve", "--host", "nowhere")
    assert "nobody" in desk.refusal("serve", "--port", 0, "--exclude", "nobody")
    address = desk.serve("--host", "0.0.0.0", "--exclude", "flood")
    assert "without a password" in desk.server.stderr.readline()
    assert ask(address, "/", Host="example.org")[0] == 200 and is_as_rank(
        desk, address, "--exclude", "flood"
    )
    taken = desk.run("serve", "--port", urllib.parse.urlsplit(address).port, status=3)
    assert "--port 0 takes a free one" in taken.stderr


def test_status_tells_of_a_ladder_and_of_its_end(either_desk):
    desk = either_desk
    desk.config([*FIELD, desk.python_bot("broken", "1 / 0")], SHORT)
    assert "no such file" in desk.refusal("status")
    ladder = desk.start("ladder", "--for", "10m", "--until-error", 0.01)
    wait_until(desk.count)
    status = wait_until(lambda: (now := desk.json("status", DB))["benched"] and now["rate"] and now)
    assert (status["playing"], status["benched"]) == (True, ["broken"]) and "(goal 0.01)" in status[
        "goal"
    ]
    assert status["rate"] > 0 and 0 < status["seconds_left"] <= 600 and status["bytes"] > 0
    assert all(
        part in desk.run("status").stdout
        for part in ("being played by `ladder`", "left", "benched: broken", "MiB")
    )
    ladder.kill()
    wait_until(lambda: not desk.json("status")["playing"])
    status = desk.json("status")
    assert (status["matches"], status["rate"], status["benched"]) == (
        desk.count(),
        None,
        ["broken"],
    )
