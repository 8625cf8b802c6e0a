import re
import subprocess

import pytest
from harness import PYTHON, builtins, wait_until

SHORT = {"max_ticks": 8}


def mover(desk, moves, **keys):
    return desk.python_bot("me", f"boards(); move('.' * {moves})", **keys)


def version_of(desk, word="me"):
    return desk.json("match", word)[0]["version"]


def test_an_edit_is_a_new_version_rated_on_its_own_and_undoing_it_takes_up_the_old(desk):
    def run(moves):
        desk.config([mover(desk, moves), *builtins("random", "greedy")], SHORT, rounds=2)
        return desk.run("run").stderr

    run(2)
    old = version_of(desk)
    assert re.search(r"me: new version [0-9a-f]{12} \(bot.py changed\)", run(4))
    new = version_of(desk)
    assert desk.query(
        "SELECT version, max(died_at), count(*) FROM results WHERE bot = 'me' GROUP BY 1 ORDER BY 2"
    ) == [(old, 3, 8), (new, 5, 8)]
    assert desk.count() == 20
    listed = desk.json("rank", "tournament.db")
    assert old not in [row["version"] for row in listed]
    assert abs(sum(row["elo"] for row in listed if row["bound"] is None)) < 1e-3
    assert len(desk.json("rank", "tournament.db", "--all")) == 4
    assert [row["version"] for row in desk.json("match", "me", "me@prev", f"me@{old[:4]}")] == [
        new,
        old,
        old,
    ]
    assert len(desk.json("rank", "tournament.db", "--all", "--exclude", "me@prev")) == 3
    assert "no version" in desk.refusal("match", "me@zz")
    message = run(2)
    assert f"back to version {old}" in message and "nothing to play" in message


def test_what_is_no_part_of_a_bot_makes_no_version(desk):
    desk.write("bot.py", "print('ascii')")
    bot = {"name": "me", "dir": ".", "command": f"{PYTHON} bot.py", "ignore": ["*.log", "out/"]}
    desk.config([bot, desk.python_bot("other", "")], rounds=1)
    (desk.folder / "out").mkdir()
    first = version_of(desk)
    desk.run("run")
    desk.run("run", "--db", "second.db")
    for name in (
        ".git/HEAD",
        "__pycache__/x.pyc",
        ".bot.py.swp",
        "bot.py~",
        "a.log",
        "out/x",
        "bots/other/more.py",
    ):
        desk.write(name, "x")
    desk.config([bot, desk.python_bot("other", "")], rounds=2)
    assert version_of(desk) == first
    desk.write("data", "x")
    assert version_of(desk) != first


def test_editing_during_a_run_changes_nothing(desk):
    bot = desk.python_bot("me", "time.sleep(0.1); boards(); move('..')")
    desk.config([bot, *builtins("straight")], SHORT, rounds=10)
    runner = desk.start("run", "-j", 1)
    wait_until(desk.count)
    mover(desk, 5)
    assert desk.count() < 20 and runner.wait() == 0
    assert desk.query("SELECT DISTINCT died_at FROM results WHERE bot = 'me'") == [(3,)]


def test_all_broken_bots_are_listed_before_any_match(desk):
    desk.write("plain", "no #! line", 0o755)
    broken = [
        {"name": "absent", "command": "./nothing"},
        {"name": "unknown", "command": "no-such-program"},
        {"name": "text", "command": "./plain"},
        {"name": "homeless", "command": "true", "dir": "nowhere"},
        desk.python_bot("unbuilt", "", build="echo no compiler; false"),
        desk.python_bot("endless", "", build="sleep 20"),
    ]
    desk.config(broken + builtins("random", "greedy"), SHORT, {"build_ms": 500}, rounds=1)
    message = desk.refusal("run")
    for cause in (
        "absent: its program ./nothing is missing",
        "unknown:",
        "text:",
        "homeless:",
        "| no compiler",
        "build_ms = 500",
    ):
        assert cause in message
    assert not (desk.folder / "tournament.db").exists()
    ranking = desk.json("run", "--skip-broken")
    assert [row["rank"] for row in ranking] == [1, 2] + [None] * 6
    assert "absent (unranked)" in desk.run("rank", "tournament.db").stdout


def test_a_version_is_built_once(desk):
    desk.config([mover(desk, 1, build="date +%N > built")])
    assert "building" in desk.run("match", "me").stderr
    assert "building" not in desk.run("match", "me").stderr


def test_init_from_marks_what_it_cannot_guess_and_keeps_names_as_text(desk):
    desk.write("in/a/zip/main.py", "print('ascii')")
    desk.write("in/a/zip/helper.py", "")
    desk.write('in/b "$(x)" @/-o;touch x.c', "int main(void) { return 0; }")
    desk.write("in/c/notes.txt", "")
    (desk.folder / "in/d").symlink_to(desk.folder)
    assert "c is not understood" in desk.run("init", "t", "--from", "in").stderr
    assert "# TODO" in (desk.folder / "t/tournament.toml").read_text()
    assert {row["bot"] for row in desk.json("run", "t/tournament.toml")} == {"a", 'b "$(x)" _', "c"}


def test_replay_feeds_the_version_that_played_and_marks_what_differs(desk):
    code = """
        for tick, _ in enumerate(boards(), 1):
            print("thought", tick, os.environ["SNAKELADDER_SEED"], file=sys.stderr)
            move("rd"[tick % 2] if open(sys.argv[1]).read() and tick > 3 else ".")
    """
    mood = desk.write("mood", "")
    bot = desk.python_bot("me", code, read=["mood"], command=f"{PYTHON} bot.py {mood}")
    desk.config([bot, *builtins("straight")], SHORT, rounds=1)
    desk.run("run")
    mover(desk, 0)
    words = ("replay", "tournament.db", 1, "--bot", "me", "--log", "log")
    assert "every move was the same" in desk.run(*words).stdout
    assert "[tick 5] thought 5 " in (desk.folder / "log/1-me.err").read_text()
    mood.write_text("restless")
    again = desk.run(*words)
    assert re.search(r"tick [45]: moves differently", again.stdout)
    played = desk.query("SELECT version FROM results WHERE bot = 'me'")[0][0]
    assert f"read files of me@{played} have changed" in again.stderr and played not in again.stdout
    assert "did not play" in desk.refusal("replay", "tournament.db", 1, "--bot", "you")


def test_paths_too_long_to_freeze_break_only_their_bot(desk):
    bot = mover(desk, 1)
    folder = desk.folder / "bots/me"
    while len(str(folder)) < 4080:
        folder /= "d" * min(200, 4090 - len(str(folder)))
        folder.mkdir()
    desk.config([bot, *builtins("random", "greedy")], SHORT, rounds=1)
    assert [row["rank"] for row in desk.json("run", "--skip-broken")] == [1, 2, None]


def test_prev_is_the_same_version_in_every_command(desk):
    versions = []
    for kind in ("random", "greedy", "random", "flood"):
        desk.config([{"name": "me", "builtin": kind}, *builtins("straight")], rounds=2)
        versions += [row["version"] for row in desk.json("run") if row["bot"] == "me"]
    assert desk.json("match", "me@prev")[0]["version"] == versions[2]
    assert (
        desk.json("stats", "tournament.db", "me@prev", "--all")["ranking"][0]["version"]
        == versions[2]
    )
    said = desk.run("replay", "tournament.db", 0, "--bot", "me@prev", "--log", "log")
    assert versions[2] in said.stdout and "logs in" not in said.stdout and "built in" in said.stderr
    assert not (desk.folder / "log").exists()
    said = desk.refusal("stats", "tournament.db", "straight@prev")
    assert "the newest version that it has is straight@" in said
    assert f"me@{versions[2]} has no parameter" in desk.refusal("match", "me@prev:room=1")


def test_prev_never_skips_over_a_pruned_version(desk):
    def play(edit, *more):
        me = desk.python_bot("me", f"boards()  # {edit}")
        desk.config([me, *more], {"max_ticks": 5})
        return desk.json("match", "me")[0]["version"]

    first, _ = play(1), play(2)
    old = {"name": "old", "from": f"me@{first[:6]}"}
    third = play(3, old)
    assert "removed 1 version" in desk.run("prune", "--keep", 1).stdout
    assert "or it was pruned" in desk.refusal("match", "me@prev")
    assert [row["version"] for row in desk.json("versions", "me")] == [first, third]
    assert "removed 0" in desk.run("prune", "--keep", 1).stdout
    assert desk.json("match", "old")[0]["version"] == first
    play(4, old)
    assert desk.json("match", "me@prev")[0]["version"] == third


def two_versions(desk):
    versions = []
    for moves in (2, 4):
        desk.config([mover(desk, moves), *builtins("random")], SHORT, rounds=1)
        versions.append(version_of(desk))
    return versions


@pytest.mark.parametrize("name", ["me", "new"])
@pytest.mark.parametrize("by_digits", [False, True])
def test_from_and_prune_follow_a_renaming(desk, name, by_digits):
    first, second = two_versions(desk)
    old = {"name": "old", "from": f"{name}@{first[:6] if by_digits else 'prev'}"}
    desk.config([old, mover(desk, 4) | {"name": "new", "was": "me"}], SHORT, rounds=1)
    assert "removed 0" in desk.run("prune", "--keep", 1).stdout
    assert {row["bot"]: row["version"] for row in desk.json("run")} == {"old": first, "new": second}


@pytest.mark.parametrize("keeps_was", [True, False])
def test_every_earlier_name_means_the_bot_of_today(desk, keeps_was):
    first, second = two_versions(desk)
    for name, was in [("viper", "me"), ("cobra", "viper")]:
        desk.config([mover(desk, 4) | {"name": name, "was": was}], SHORT)
        desk.run("match", name)
    if not keeps_was:
        desk.config([mover(desk, 4) | {"name": "cobra"}], SHORT)
    for name in ["me", "viper", "cobra"]:
        seats = desk.json("match", name, f"{name}@prev")
        assert [(row["bot"], row["version"]) for row in seats] == [
            ("cobra", second),
            ("cobra", first),
        ]
        assert desk.json("versions", name) == desk.json("versions")
    assert [row["bot"] for row in desk.json("versions")] == ["cobra", "cobra"]
    assert "give only its name: cobra" in desk.refusal("versions", "cobra@prev")


@pytest.mark.parametrize("last_name", ["cobra", "me"])
def test_prev_is_the_last_to_have_played_when_each_rename_comes_with_an_edit(desk, last_name):
    _, played = two_versions(desk)
    for moves, name, was in [(5, "viper", "me"), (6, last_name, "viper")]:
        desk.config([mover(desk, moves) | {"name": name, "was": was}], SHORT)
        previous, current = (row["version"] for row in desk.json("match", f"{name}@prev", name))
        assert previous == played
        played = current


def test_prune_counts_a_renamed_bots_versions_once(desk):
    first, second = two_versions(desk)
    desk.config([mover(desk, 5) | {"name": "new", "was": "me"}], SHORT)
    desk.run("match", "new")
    said = desk.run("prune", "--keep", 1).stdout
    assert "removed 2 versions" in said and said.count(first) == said.count(second) == 1


def test_prune_keeps_prev_while_the_bots_folder_is_away(desk):
    two_versions(desk)
    desk.config([{"name": "old", "from": "me@prev"}, mover(desk, 4)], SHORT)
    (desk.folder / "bots").rename(desk.folder / "away")
    assert "removed 0" in desk.run("prune", "--keep", 1).stdout


def test_a_refused_command_does_not_move_prev(desk):
    _, played = two_versions(desk)
    mover(desk, 5)
    desk.refusal("sprt", "me", "me@prev", "--against", "no-such-bot")
    desk.refusal("match", "me", "no-such-bot")
    mover(desk, 6)
    assert version_of(desk, "me@prev") == played


@pytest.mark.parametrize("rule", ["bot:", "NAME := bot\n$(NAME):"])
def test_a_rule_that_names_no_source_still_builds_the_saved_code(desk, rule):
    source = '#include <stdio.h>\nint main() {{ puts("ascii\\n{}"); }}\n'
    desk.write("c/Makefile", f"{rule}\n\tgcc -o bot bot.c\n".encode())
    desk.write("c/bot.c", source.format(".."))
    subprocess.run(["make", "-sC", desk.folder / "c"], check=True)
    desk.write("c/bot.c", source.format("...."))
    desk.config([{"name": "me", "dir": "c", "build": "make", "command": "./bot"}], SHORT)
    assert desk.json("match", "me")[0]["died_at"] == 5
