"""Disqualifying, renaming, time odds, and the evidence for an appeal."""

import csv
import io
import re
import shutil

import pytest
from harness import builtins, wait_until
from served import get

SHORT = {"max_ticks": 60, "width": 14, "height": 14}
OPEN = {"max_ticks": 12, "apples": 0, "width": 100, "height": 100}
FIELD = builtins("flood", "greedy", "random", "chaser", "straight")
DB = "tournament.db"


def readings(desk, *flags, db=DB):
    stats = desk.json("stats", db, *flags)
    # This table has a row for a disqualified bot too, which test_marks.py checks.
    del stats["entries"]
    return stats.pop("ranking"), stats, desk.json("export", db, *flags)


@pytest.mark.parametrize("players", [2, 3])
def test_a_disqualification_holds_everywhere_and_can_be_undone(desk, players):
    desk.config(FIELD, SHORT, players=players)
    desk.run("run")
    before, excluded = readings(desk), readings(desk, "--exclude", "flood")
    assert excluded[0] == desk.json("rank", DB, "--exclude", "flood") != before[0]
    assert "flood" not in str(excluded[1:])
    assert {
        min(row["place"] for row in excluded[2] if row["match_id"] == match)
        for match in {row["match_id"] for row in excluded[2]}
    } == {1}
    exported = desk.run("export", DB, "--exclude", "flood").stdout
    again = desk.json("rank", "-", stdin=exported)
    assert [row["elo"] for row in again] == pytest.approx([row["elo"] for row in excluded[0]])

    desk.config([FIELD[0] | {"disqualified": "<b>copied"}, *FIELD[1:]], SHORT, players=players)
    for has_run in (False, True):
        if has_run:
            assert "nothing to play" in desk.run("run").stderr
            (desk.folder / "tournament.toml").rename(desk.folder / "away.toml")
        ranking, *rest = readings(desk)
        assert ranking[:-1] == excluded[0] and tuple(rest) == excluded[1:]
        assert (ranking[-1]["rank"], ranking[-1]["disqualified"]) == (None, "<b>copied")
        assert "flood is disqualified: <b>copied" in desk.run("rank", DB).stdout
    for command in (["match", "flood"], ["sprt", "flood", "greedy"], ["sweep", "flood:room=1"]):
        assert "disqualified: <b>copied" in desk.refusal(*command, "--config", "away.toml")
    assert "flood: disqualified" in desk.run("check", "--config", "away.toml").stdout
    assert desk.json("export", DB, "--bot", "flood")
    desk.run("merge", "copy.db", DB)
    assert desk.json("rank", "copy.db") == ranking

    desk.config(FIELD, SHORT, players=players)
    assert readings(desk) == before
    assert "nothing to play" in desk.run("run").stderr and readings(desk) == before


def test_excluding_a_bot_of_duels_is_as_if_it_had_not_played(desk):
    desk.config(FIELD, SHORT)
    desk.run("run")
    desk.config(FIELD[1:], SHORT, file="without.toml")
    desk.run("run", "without.toml")
    excluded, without = desk.json("stats", DB, "--exclude", "flood"), desk.json(
        "stats", "without.db"
    )
    for table in ("ranking", "head_to_head", "profiles", "deaths", "fairness", "decided_by"):
        assert excluded[table] == [pytest.approx(row, abs=1e-4) for row in without[table]]


def test_a_ladder_drops_a_bot_that_is_disqualified_meanwhile(desk):
    desk.config(FIELD, SHORT)
    ladder = desk.start("ladder", "--for", "2m", "--format", "csv")
    wait_until(desk.count)
    desk.config([FIELD[0] | {"disqualified": "late"}, *FIELD[1:]], SHORT)
    assert any("flood leaves the ladder; it is disqualified" in line for line in ladder.stderr)
    ladder.terminate()
    assert list(csv.DictReader(io.StringIO(ladder.communicate()[0])))[-1]["disqualified"] == "late"
    played = desk.count("bot = 'flood'")
    desk.run("ladder", "--matches", 200)
    assert desk.count("bot = 'flood'") == played


@pytest.mark.parametrize("kind", ["round-robin", "random", "swiss"])
def test_a_renamed_bot_keeps_its_results_and_its_seeds(desk, kind):
    desk.config(FIELD, SHORT, format=kind, rounds=6)
    whole = desk.json("run", "--db", "whole.db")
    desk.config(FIELD, SHORT, format=kind, rounds=3)
    desk.run("run")
    for name, was in [("a", "random"), ("zed", "a")]:
        field = [*FIELD[:2], FIELD[2] | {"name": name, "was": was}, *FIELD[3:]]
        desk.config(field, SHORT, format=kind, rounds=3)
        assert desk.run("run", "--dry-run").stdout == "0\n"
        assert "nothing to play" in desk.run("run").stderr
    desk.config(field, SHORT, format=kind, rounds=6)
    assert str(desk.json("run")).replace("zed", "random") == str(whole)
    assert desk.json("stats", DB, "random")["ranking"][0]["bot"] == "zed"


def renamed(name, was, **keys):
    return [*FIELD[1:], FIELD[0] | {"name": name, "was": was} | keys]


def test_was_may_name_any_earlier_name_and_new_versions_keep_the_seeds(desk):
    desk.config(FIELD, SHORT, rounds=2)
    desk.run("run")
    for name in ("a", "b"):
        desk.config(renamed(name, "flood"), SHORT, rounds=2)
        assert desk.run("run", "--dry-run").stdout == "0\n"
        assert "nothing to play" in desk.run("run").stderr
    desk.config(renamed("c", "b", params={"room": 1}), SHORT, rounds=2)
    desk.run("run")
    seeds = "SELECT count(DISTINCT version), count(DISTINCT seed) FROM results WHERE bot = 'c'"
    assert desk.query(seeds) == [(2, 8)]


def test_a_bot_renamed_during_a_ladder_keeps_its_planned_matches(desk):
    desk.config(FIELD, SHORT, rounds=2)
    desk.run("run")
    ladder = desk.start("ladder", "--for", "2m")
    wait_until(lambda: desk.count() > 40)
    desk.config(renamed("new", "flood"), SHORT, rounds=2)
    wait_until(lambda: desk.count("bot = 'new'"))
    ladder.terminate()
    ladder.communicate()
    played = desk.count("bot IN ('flood', 'new')")
    assert "nothing to play" in desk.run("run").stderr
    assert (desk.count("bot = 'new'"), desk.count("bot = 'flood'")) == (played, 0)


@pytest.mark.parametrize("order", [1, -1])
def test_merging_keeps_rulings_in_any_order(desk, order):
    desk.config(FIELD, SHORT, rounds=2)
    whole = desk.json("run", "--db", "whole.db")
    for shard in (0, 1):
        desk.run("run", "--shard", f"{shard}/2", "--db", f"{shard}.db")
    desk.config(renamed("new", "flood"), SHORT, rounds=2)
    desk.run("run", "--db", "0.db", "--matches", 1)
    desk.run("merge", "renamed.db", *["0.db", "1.db"][::order])
    assert str(desk.json("rank", "renamed.db")).replace("'new'", "'flood'") == str(whole)

    desk.run("merge", "ruled.db", "whole.db")
    desk.config([FIELD[0] | {"disqualified": "x"}, *FIELD[1:]], SHORT, rounds=2)
    desk.run("run", "--db", "ruled.db")
    (desk.folder / "tournament.toml").unlink()
    desk.run("merge", "both.db", *["whole.db", "ruled.db"][::order])
    assert desk.json("rank", "both.db")[-1]["disqualified"] == "x"


def test_merging_keeps_the_rulings_of_shorter_plans(desk):
    one, two, three, *rest = FIELD
    fields = {
        "long.db": (FIELD, 4),
        "a.db": ([one | {"name": "one", "was": "flood"}, two, three, *rest], 2),
        "b.db": (
            [one, two | {"name": "two", "was": "greedy"}, three | {"disqualified": "x"}, *rest],
            2,
        ),
    }
    for db, (field, rounds) in fields.items():
        for bots in (FIELD, field):
            desk.config(bots, SHORT, rounds=rounds)
            desk.run("run", "--db", db)
    (desk.folder / "tournament.toml").unlink()
    assert "random is disqualified in b.db but not in" in desk.run("merge", DB, *fields).stderr
    ranked = {row["bot"]: row["matches"] for row in desk.json("rank", DB)}
    assert ranked == {"one": 24, "two": 24, "chaser": 24, "straight": 24, "random": 0}


@pytest.mark.parametrize("second", [("b", "c"), ("y", "a")])
def test_merging_follows_a_chain_of_renamings(desk, second):
    bots = {"a": "flood", "y": "greedy", "z": "random"}

    def play(db, rounds, was=None, name=None):
        if was:
            bots[name] = bots.pop(was)
        tables = [
            {"name": bot, "builtin": kind} | ({"was": was} if bot == name else {})
            for bot, kind in bots.items()
        ]
        desk.config(tables, SHORT, rounds=rounds)
        desk.run("run", "--db", db)

    play("long.db", 2)
    for renaming in [(), ("a", "b"), second]:
        play("short.db", 1, *renaming)
    desk.run("merge", DB, "long.db", "short.db")
    versions = "SELECT DISTINCT bot, version FROM results ORDER BY bot"
    assert desk.query(versions) == desk.query(versions, db="short.db")
    assert [len(desk.json("export", DB, "--bot", name)) for name in ("a", *second)] == [8] * 3


def test_merging_never_joins_two_bots(desk):
    desk.config(FIELD[:3], SHORT, rounds=2)
    desk.run("run", "--db", "long.db")
    desk.config([FIELD[0] | {"was": "greedy"}, FIELD[2]], SHORT, rounds=1)
    desk.run("run", "--db", "short.db")
    assert "long.db" in desk.refusal("merge", DB, "long.db", "short.db")


def test_was_cannot_join_two_bots_that_have_met(desk):
    desk.config(FIELD[:3], SHORT, rounds=1)
    desk.run("run")
    for kept, gone in [FIELD[:2], FIELD[1::-1]]:
        desk.config([kept | {"was": gone["name"]}, FIELD[2]], SHORT, rounds=1)
        assert f'{kept["name"]} cannot be what was {gone["name"]}' in desk.refusal("run")
        assert desk.query("SELECT count(DISTINCT bot) FROM results") == [(3,)]


def test_an_uploads_name_is_no_former_name(desk):
    bob = {"name": "bob", "builtin": "flood", "submission": "bob"}
    copy = bob | {"name": "bob-fast", "builtin": "greedy"}
    desk.config([bob, *FIELD[2:]], SHORT, rounds=1)
    desk.run("run")
    shutil.copy(desk.folder / DB, desk.folder / "backup.db")
    desk.config([bob, copy, *FIELD[2:]], SHORT, rounds=1)
    desk.run("run")
    desk.run("merge", "both.db", DB, "backup.db")
    desk.config([bob | {"name": "robert", "was": "bob"}, *FIELD[2:]], SHORT, rounds=1)
    desk.run("run")
    assert (desk.count("bot = 'robert'"), desk.count("bot = 'bob-fast'")) == (8, 8)


def test_was_means_the_last_bot_of_that_name_and_disqualifies_at_once(desk):
    def play(*bots):
        desk.config([*bots, *FIELD[2:]], SHORT, rounds=1)
        desk.run("run")

    first, second = ({"name": "a", "builtin": kind} for kind in ("flood", "greedy"))
    play(first)
    play(first | {"name": "b", "was": "a"})
    play(first | {"name": "b"}, second)
    play(second | {"name": "e", "was": "a"})
    assert (desk.count("bot = 'b'"), desk.count("bot = 'e'")) == (8, 8)
    desk.config([second | {"name": "f", "was": "a", "disqualified": "x"}, *FIELD[2:]], SHORT)
    assert [row["bot"] for row in desk.json("rank", DB) if row["disqualified"]] == ["e"]


def test_a_bot_disqualified_from_a_contest_has_its_rows_for_an_appeal(desk):
    for ruling in ({}, {"disqualified": "x"}):
        desk.config([FIELD[0] | ruling, *FIELD[1:4]], SHORT, format="swiss", rounds=3)
        desk.run("run")
    assert len(desk.json("export", DB, "--bot", "flood")) == 6
    assert len(get(desk.serve(), "/api/matches?bot=flood")) == 6


@pytest.mark.parametrize(
    "failure, death, last_words",
    [
        ("os.write(2, ('━' * 1000).encode() + b'\\xff'); sys.exit(1)", "exit", "━\ufffd"),
        ("os.set_blocking(0, False); os.read(0, 1)", "exit", "unavailable\n"),
        ("[os.fork() or os._exit(time.sleep(5) or 0) for _ in range(20)]", "memory", ""),
    ],
    ids=["cut text", "an empty pipe", "forks"],
)
def test_evidence_is_text_and_blames_no_limit_falsely(desk, failure, death, last_words):
    bot = desk.python_bot("me", f"next(boards())\n{failure}")
    desk.config([bot, FIELD[0]], SHORT, {"processes": 8}, rounds=1)
    desk.run("run")
    assert desk.count(f"death = '{death}'") == 2
    assert [text.endswith(last_words) for text, in desk.query("SELECT stderr FROM forfeits")] == [
        True
    ] * 2


def test_a_ruling_that_cannot_be_taken_from_the_config_is_told_of(desk):
    desk.config(FIELD, SHORT, rounds=1)
    desk.run("run")
    desk.config([FIELD[0] | {"disqualified": "x"}, *FIELD[1:]], SHORT | {"width": 9})
    for command in ("rank", "export"):
        assert "disqualifications are as in the last run" in desk.run(command, DB).stderr


def test_was_may_come_late_and_keeps_earlier_versions(desk):
    for code in ("boards()", "boards(); print('stat: depth=1', file=sys.stderr)"):
        me = desk.python_bot("me", code)
        desk.config([me, FIELD[0]], SHORT, rounds=1)
        desk.run("run")
    desk.config([me | {"name": "you"}, FIELD[0]], SHORT, rounds=1)
    desk.run("run")
    desk.config([me | {"name": "you", "was": "me"}, FIELD[0]], SHORT, rounds=1)
    assert {row["bot"]: row["matches"] for row in desk.json("run")} == {"you": 4, "flood": 6}
    assert desk.query("SELECT bot, count(*) FROM metrics GROUP BY bot") == [("you", 4)]
    assert desk.json("match", "you@prev")[0]["bot"] == "you"

    desk.config([me | {"name": "you", "was": "mee"}, FIELD[0]], SHORT, rounds=1)
    assert "has no such bot" in desk.run("run").stderr
    desk.config([me | {"disqualified": True}, FIELD[0]], SHORT)
    assert "disqualified must be a string" in desk.run("export", DB).stderr
    desk.config([me | {"name": "you", "was": "flood"}, FIELD[0]], SHORT)
    assert 'duplicate name "flood"' in desk.refusal("run")


@pytest.mark.alone
def test_time_odds_and_the_reserve(desk):
    pause = "[time.sleep(0.5 * (tick in {})) or move() for tick, _ in enumerate(boards(), 1)]"
    once, often = (
        desk.python_bot(name, pause.format(ticks))
        for name, ticks in [("once", [3]), ("often", range(3, 99))]
    )
    desk.config(
        [once, often, often | {"name": "odds", "move_ms": 2000}],
        OPEN | {"max_ticks": 8, "play_out": True},
        {"move_ms": 50, "reserve_ms": 1150},
        players=3,
        rounds=1,
    )
    ranking = desk.json("run", "-j", 3)
    assert len({row["version"] for row in ranking}) == 3
    forfeits = desk.query("SELECT bot, cause, tick, limit_ms FROM forfeits")
    assert {row[:2] for row in forfeits} == {("often", "timeout")} and len(forfeits) == 3
    # Two pauses leave a quarter of a second, unless the host stalls in one.
    assert sorted(row[2] for row in forfeits)[0] == 5 and min(row[3] for row in forfeits) < 400
    desk.config([once, often], OPEN, {"move_ms": 50})
    assert desk.json("match", "once")[0]["died_at"] == 3
    desk.config(
        [once, often, FIELD[0]],
        OPEN | {"max_ticks": 8, "play_out": True},
        {"move_ms": 50},
        players=3,
    )
    assert "reserve_ms is 1150 there and 0 here" in desk.refusal("run")


def test_each_forfeit_keeps_its_own_evidence(desk):
    code = """
        for tick, _ in enumerate(boards(), 1):
            print("seed", os.environ["SNAKELADDER_SEED"], "\\x1b[2J", file=sys.stderr, flush=True)
            time.sleep(20 * (tick == 2)); move()
    """
    desk.config(
        [desk.python_bot("sleepy", code), FIELD[4]],
        OPEN,
        {"move_ms": 300},
        rounds=2,
        keep_logs="none",
    )
    desk.run("run")
    rows = desk.query(
        "SELECT match_id, tick, charged_ms, processor_ms, sleep_ms, limit_ms, stderr, time FROM forfeits"
    )
    assert len({row[6] for row in rows}) == 4
    for match, tick, charged, worked, slept, limit, errors, when in rows:
        assert (
            (tick, limit) == (2, 300)
            and charged == pytest.approx(worked + slept)
            and slept > worked
            and charged > 300
        )
        text = desk.run("replay", DB, match, "--explain").stdout
        assert f"ended at {when} UTC" in text and errors.split()[1] in text and "\x1b" not in text
        assert "timeout in tick 2: asleep" in text and "Its limit was 300.0 ms" in text
        assert float(re.search(r"([\d.]+) ms of sleep", text)[1]) == pytest.approx(slept, abs=0.06)
        assert "It is behind straight by survival" in text


def test_explain_names_whom_each_snake_hit(desk):
    desk.config(FIELD, {"width": 12, "height": 12}, players=4, rounds=1)
    desk.run("run")
    kinds = set()
    for (match,) in desk.query("SELECT DISTINCT match_id FROM results"):
        text = desk.run("replay", DB, match, "--explain").stdout
        rows = desk.query("SELECT bot, kills, death FROM results WHERE match_id = ?", match)
        assert [text.count(f"hit {bot} at") for bot, _, _ in rows] == [
            kills for _, kills, _ in rows
        ]
        deaths = [death for _, _, death in rows]
        assert (text.count("hit itself"), text.count("head-on at")) == (
            deaths.count("self"),
            deaths.count("head-on"),
        )
        kinds.update(deaths)
    assert kinds >= {"collision", "head-on"}


def test_equal_evidence_is_stored_once(desk):
    desk.write("bot.sh", "yes 'a long line of a traceback' | head -50 >&2; exit 1")
    desk.config([{"name": name, "command": "sh bot.sh"} for name in "ab"], SHORT, rounds=100)
    desk.run("run")
    assert desk.query("SELECT count(*), count(DISTINCT stderr) FROM forfeits") == [(400, 1)]
    assert (desk.folder / DB).stat().st_size < 200_000


def test_a_public_report_has_no_stderr_and_no_path(desk):
    desk.config([desk.python_bot("me", "raise KeyError('my secret')"), FIELD[0]], SHORT, rounds=1)
    desk.run("run")
    command = f"/usr/bin/python3 {desk.folder}/bots/me/bot.py"
    desk.run("sprt", command, "flood", "--matches", 2, "--db", "test.db", status=4)
    for db in (DB, "test.db"):
        for flags in ([], ["--public"], ["--private"]):
            desk.run("report", db, "-o", "page.html", *flags)
            page = (desk.folder / "page.html").read_text()
            shows = "--private" in flags
            assert ("my secret" in page, desk.folder.name in page) == (shows, shows)
