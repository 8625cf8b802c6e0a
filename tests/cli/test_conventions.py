"""The rules that hold for every command: help, defaults, --config, --format and -o."""

import json
import os
import re
import shlex

import pytest

from harness import builtins

USES = ["Write a bot", "Run a contest or league", "Study strategies"]
SMALL = {"width": 10, "height": 10, "max_ticks": 30}

# Each gives a quick use of a command that prints a table.
TABLES = {
    "match": ["flood", "greedy"],
    "sprt": ["flood", "greedy", "--matches", 2],
    "tune": ["flood", "--vary", "sprint=false..true", "--matches", 2],
    "sweep": ["flood", "--rounds", 1],
    "versions": [],
    "prune": ["--dry-run"],
    "run": [],
    "ladder": ["--matches", 2, "--db", "ladder.db"],
    "status": [],
    "rank": [],
    "stats": [],
    "export": [],
    "bench": ["--engine"],
    "doctor": [],
}
READ_A_CONFIG = "add check ladder match prune replay run sprt submit sweep tune versions".split()
READ_A_CONFIG += "doctor export init rank report serve stats".split()


def commands_by_use(desk):
    sections = re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", desk.run("--help").stdout, re.MULTILINE)
    return {
        use: re.findall(r"^  (\w+)", lines, re.MULTILINE)
        for use, lines in sections
        if use != "Options"
    }


def commands_with(desk, option):
    commands = sum(commands_by_use(desk).values(), [])
    return {name for name in commands if f"\n  {option} " in desk.run("help", name).stdout}


@pytest.fixture
def played(desk):
    desk.config(builtins("flood", "greedy"), board=SMALL, rounds=8)
    desk.run("run")
    return desk


def test_the_help_lists_every_command_under_one_of_three_uses(desk):
    listed = commands_by_use(desk)
    assert list(listed) == USES
    manual = desk.run("generate", "man").stdout.split(".SH CONFIG")[0]
    assert sum(listed.values(), []) == re.findall(r"^\.SS \\&(\w+)", manual, re.MULTILINE)
    assert desk.run("help").stdout == desk.run("--help").stdout
    assert "rank" in desk.refusal("help", "rnak")


def test_each_commands_help_opens_with_an_example_that_parses(desk):
    commands = sum(commands_by_use(desk).values(), [])
    assert len(commands) >= 24
    for name in commands:
        text = desk.run("help", name).stdout
        assert text == desk.run(name, "--help").stdout
        first, *words = shlex.split(text.splitlines()[0])
        assert [first, *words[:2]] == ["Example:", "snakeladder", name]
        # The parser complains of a bad value before it complains of a word that is left over.
        said = desk.refusal(name, "--left-over", *words[2:])
        assert re.search(r"argument was not expected: --left-over;", said), said


def test_the_commands_that_take_the_shared_options(desk):
    assert commands_with(desk, "--config") == set(READ_A_CONFIG)
    assert commands_with(desk, "--format") == {*TABLES, "submit", "check", "replay"}
    assert commands_with(desk, "-o,--output FILE") == {*TABLES, "submit", "report", "replay"}
    assert commands_with(desk, "-o,--output DIR") == {"check"}


@pytest.mark.parametrize(
    "named, short",
    [
        ("status tournament.db", "status"),
        ("rank tournament.db", "rank"),
        ("stats tournament.db", "stats"),
        ("stats tournament.db flood", "stats flood"),
        ("export tournament.db", "export"),
        ("replay tournament.db 12", "replay 12"),
        ("replay tournament.db 12 --explain", "replay 12 --explain"),
        ("replay tournament.db 12 --verify", "replay 12 --verify"),
        ("replay tournament.db --verify", "replay --verify"),
    ],
)
def test_readers_use_the_default_database(played, named, short):
    def without_ages(words):
        return re.sub(r"[\d.]+ s\b", "", played.run(*words.split()).stdout)

    assert without_ages(short) == without_ages(named) != ""
    (played.folder / "tournament.db").unlink()
    assert "tournament.db: no such file" in played.refusal(*short.split())


def test_pages_and_finals_use_the_default_database(played):
    played.run("report", "-o", "page.html")
    played.run("replay", 3, "-o", "match.html")
    played.run("init", "final", "--top", 2)
    for file in ["page.html", "match.html", "final/tournament.toml"]:
        assert "greedy" in (played.folder / file).read_text()


def test_stats_tells_a_bot_from_a_file(played):
    about_flood = played.json("stats", "flood")
    played.write("flood", "#!/bin/sh\n", 0o755)
    assert played.json("stats", "flood") == about_flood != played.json("stats")
    played.write("games", "match_id,bot,place\n1,ann,1\n1,ben,2\n")
    assert "ann" in played.run("stats", "games").stdout
    assert "missing.tsv: " in played.refusal("stats", "missing.tsv")
    assert 'no bot "flod"' in played.refusal("stats", "flod")


def test_a_config_is_named_in_either_way(desk):
    desk.config(builtins("flood", "greedy"), board=SMALL, rounds=1, file="cup.toml")
    desk.run("run", "--config", "cup.toml")
    assert desk.count(db="cup.db") == 2
    desk.run("ladder", "--config", "cup.toml", "--db", "ladder.db", "--matches", 4)
    assert desk.count(db="ladder.db") == 4
    assert "absent.toml" in desk.refusal("submit", "--config", "absent.toml", "--shards", 2)
    assert "named twice" in desk.refusal("run", "cup.toml", "--config", "other.toml")


def test_readers_take_their_rulings_from_a_named_config(desk):
    bots = builtins("flood", "greedy", "random")
    desk.config(bots, board=SMALL, rounds=1)
    desk.run("run")
    bots[0]["disqualified"] = "copied"
    desk.config(bots, board=SMALL, rounds=1, file="ruled.toml")
    named = ["--config", "ruled.toml"]
    assert (len(desk.json("export")), len(desk.json("export", *named))) == (12, 4)
    assert "copied" in desk.run("rank", *named).stdout
    assert "copied" not in desk.run("rank").stdout
    assert desk.json("stats", *named) != desk.json("stats")
    desk.run("report", "-o", "page.html", *named)
    assert "copied" in (desk.folder / "page.html").read_text()
    desk.run("init", "final", "--top", 2, *named)
    assert "flood" not in (desk.folder / "final/tournament.toml").read_text()
    assert "absent.toml" in desk.refusal("serve", "--config", "absent.toml")
    desk.write("games.csv", "match_id,bot,place\n1,ann,1\n1,ben,2\n")
    assert "needs a database" in desk.refusal("rank", "games.csv", *named)


@pytest.mark.parametrize("command", TABLES)
def test_a_table_goes_to_the_file_of_o(played, command):
    before = set(played.folder.glob(".*"))
    done = played.run(command, *TABLES[command], "--format", "json", "-o", "out", status=None)
    assert done.returncode in (0, 1, 4) and done.stdout == "", done.stderr
    written = json.loads((played.folder / "out").read_text())
    assert written or command == "versions"
    assert {path.name for path in set(played.folder.glob(".*")) - before} <= {".snakeladder"}


def test_o_replaces_a_file_only_with_a_whole_result(played):
    file = played.write("ranking.txt", "yesterday's\n" * 999, 0o600)
    played.refusal("rank", "--anchor", "nobody=0", "-o", "ranking.txt")
    assert file.read_text() == "yesterday's\n" * 999
    (played.folder / "link").symlink_to("ranking.txt")
    played.run("rank", "-o", "link")
    assert file.read_text() == played.run("rank").stdout
    assert file.stat().st_mode & 0o777 == 0o600
    assert played.run("rank", "-o", "/dev/null").stdout == ""
    with played.write("log", "earlier\n").open("a") as log:
        played.run("rank", "-o", "log", stdout=log)
    assert (played.folder / "log").read_text() == "earlier\n" + file.read_text()
    assert "folder" in played.refusal("rank", "-o", "nowhere/ranking.txt")


def test_o_never_replaces_a_database_a_config_or_an_input(played):
    folder = played.folder
    played.write("old.sqlite", (folder / "tournament.db").read_bytes())
    played.write("cup.conf", (folder / "tournament.toml").read_text())
    played.write("board.conf", "rounds = 1\n")
    played.write("games.csv", "match_id,bot,place\n1,ann,1\n1,ben,2\n")
    (folder / "link").symlink_to("tournament.db")

    def files():
        return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}

    before = files()
    for command, words in (TABLES | {"report": [], "replay": [1]}).items():
        for file in ["tournament.db", "tournament.toml"]:
            assert "config or database" in played.refusal(command, *words, "-o", file)
    for file in ["old.sqlite", "cup.conf", "link", "tournament.db-wal", "new.db"]:
        assert "config or database" in played.refusal("rank", "-o", file)
    for words in [
        "rank games.csv -o games.csv",
        "match builtin:flood --config board.conf -o board.conf",
        "run --db fresh -o ./fresh",
    ]:
        assert "this command reads" in played.refusal(*words.split())
    assert files() == before


@pytest.mark.parametrize("ordinary", [False, True])
def test_o_works_from_the_sandbox_and_is_no_part_of_a_bot(desk, ordinary):
    if ordinary and os.geteuid() == 0:
        desk.become_ordinary_user()
    desk.config([desk.python_bot("me", "for _ in boards(): move()")], board=SMALL)
    printed = desk.json("match", "me")[0]
    done = desk.run("match", "me", "--watch", "--format", "json", "-o", "bots/me/out.json")
    written = json.loads((desk.folder / "bots/me/out.json").read_text())[0]
    assert written["version"] == printed["version"] and "tick 1" in done.stderr


def test_match_has_the_columns_of_results(played):
    columns = [name for (name,) in played.query("SELECT name FROM pragma_table_info('results')")]
    rows = played.json("match", "flood:sprint=false", "greedy", "greedy", "--width", 14)
    only_stored = ("time", "counted", "machine")
    assert list(rows[0]) == [name for name in columns if name not in only_stored]
    conditions = [rows[0][key] for key in ["scenario", "players", "width", "height"]]
    assert conditions == ["default", 3, 14, 10]
    assert rows[0]["params"]["sprint"] is False and rows[1]["params"] == {}
