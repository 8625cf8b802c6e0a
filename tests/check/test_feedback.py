"""`add --check`, the checks of a whole class, and what authors are told."""

import os

import pytest
from harness import PYTHON_BOT, builtins, wait_until
from teams import rows_by_bot
from uploads import bots, deliver, source_of, zipped

GOOD = PYTHON_BOT + "for _ in boards(): move()\n"
UNBUILT = "std::vector<int> body;\n" + "".join(f"int x{n} = missing{n};\n" for n in range(9))
UNBUILT += "int main() {}\n"


def feedback(desk, name, folder="feedback"):
    return (desk.folder / folder / f"{name}.txt").read_text()


def send(desk, files, *options, name="al", status=0):
    desk.write(f"{name}.zip", zipped(files))
    return desk.run("add", "--check", f"{name}.zip", *options, status=status).stderr


@pytest.fixture
def league(desk):
    desk.config([], {"max_ticks": 5})
    send(desk, {"bot.py": GOOD})
    return desk


def test_only_an_upload_that_passes_replaces_a_bot(either_desk):
    desk = either_desk
    desk.config([], {"max_ticks": 5})
    assert "1 entered" in send(desk, {"bot.py": GOOD})
    before = bots(desk)
    for files, reason in [
        ({"bot.py": "1 / 0"}, "ZeroDivisionError"),
        ({"a.py": GOOD, "b.py": GOOD}, "could start in any of"),
        ({"main.cpp": UNBUILT}, "main.cpp:1:6: error"),
    ]:
        send(desk, files, status=1)
        assert bots(desk) == before and source_of(desk, "al") == GOOD
        refusal = feedback(desk, "al")
        assert reason in refusal and "the earlier one plays on" in refusal
        assert "upload was refused" in desk.run("check", "-o", "feedback").stdout
        then = "\nWhat follows is about the earlier upload.\nal: ok"
        assert feedback(desk, "al").startswith(refusal + then)
    assert "1 updated" in send(desk, {"bot.py": GOOD + "# mended"})
    assert feedback(desk, "al").startswith("al: ok") and source_of(desk, "al").endswith("mended")
    desk.run("check", "-o", "feedback")
    assert "refused" not in feedback(desk, "al")


def test_a_damaged_upload_is_refused_in_its_bots_feedback(league):
    league.write("al.zip", zipped({"bot.py": GOOD})[:-30])
    league.run("add", "--check", "al.zip", "--feedback", "notes", status=1)
    assert "al.zip is damaged" in feedback(league, "al", "notes")
    assert source_of(league, "al") == GOOD


def test_a_newcomer_who_is_refused_is_listed_and_told_why(league):
    deliver(league, {"bo.py": "1 / 0", "cy.py": GOOD})
    said = league.run("add", "--check", "in", status=1).stderr
    assert "1 entered, 0 updated, 0 not understood, 1 refused (bo)" in said
    assert "command" not in bots(league)["bo"] and "ZeroDivisionError" in feedback(league, "bo")
    league.run("run", "--skip-broken")
    marks = {row["bot"]: row for row in league.json("stats", "--table", "entries")}
    assert marks["bo"]["status"] == "refused" and "ZeroDivisionError" in marks["bo"]["reason"]
    deliver(league, {"bo.py": GOOD})
    config = league.folder / "tournament.toml"
    assert "# TODO" in config.read_text()
    assert "1 updated, 0 not understood, 1 unchanged" in league.run("add", "--check", "in").stderr
    assert "# TODO" not in config.read_text()


@pytest.mark.parametrize("has_played", [True, False])
@pytest.mark.parametrize("names", [["viper"], ["viper", "cobra"]])
def test_a_refusal_follows_its_bot_and_never_reaches_a_newcomer(desk, has_played, names):
    desk.config(builtins("straight", "random"), {"max_ticks": 5}, rounds=1)
    if has_played:
        send(desk, {"bot.py": GOOD})
    desk.run("run")
    send(desk, {"bot.py": "raise ValueError('my plan')"}, status=1)
    config = desk.folder / "tournament.toml"
    first = config.read_text()
    for name in names:
        config.write_text(first.replace('name = "al"', f'name = "{name}"\nwas = "al"'))
        desk.run("run", "--skip-broken")
    *old_names, latest = ["al", *names]
    newcomers = "".join(f'[[bot]]\nname = "{name}"\nbuiltin = "greedy"\n' for name in old_names)
    config.write_text(first.replace('name = "al"', f'name = "{latest}"') + newcomers)
    desk.run("check", "-o", "later", status=0 if has_played else 1)
    told = [
        file.stem for file in (desk.folder / "later").iterdir() if "my plan" in file.read_text()
    ]
    assert told == [latest]
    desk.run("run", "--skip-broken")
    marks = desk.json("stats", "--table", "entries")
    assert [row["bot"] for row in marks if row["status"] == "refused"] == [latest]


def test_a_refusal_stays_its_authors_through_slips_in_the_config(league):
    send(league, {"bot.py": "raise ValueError('my plan')"}, status=1)
    config = league.folder / "tournament.toml"
    right = config.read_text()
    for name, keys in [("rival", {"was": "al"}), ("al", {})]:
        league.config([{"name": name, "builtin": "greedy"} | keys], {"max_ticks": 5})
        league.run("check", "-o", "later")
        assert "my plan" not in feedback(league, name, "later")
    config.write_text(right)
    league.run("check", "-o", "later")
    assert "my plan" in feedback(league, "al", "later")


def test_a_checked_folder_is_copied_so_that_its_author_cannot_break_it(desk):
    deliver(desk, {"al/bot.py": GOOD})
    desk.run("init", "--from", "in")
    desk.run("add", "--check", "in")
    deliver(desk, {"al/bot.py": "1 / 0"})
    desk.run("add", "--check", "in", status=1)
    assert source_of(desk, "al") == GOOD


@pytest.mark.parametrize("fault", ["crash", "size"])
def test_a_refused_folder_does_not_play_where_it_lies(desk, fault):
    desk.config(builtins("straight", "random"), {"max_ticks": 5}, rounds=1)
    deliver(desk, {"al/bot.py": GOOD})
    desk.run("add", "in")
    good = rows_by_bot(desk.json("run"))["al"]["version"]
    spoilt = desk.write("in/al/bot.py", "1 / 0") if fault == "crash" else desk.write("in/al/w", "")
    if fault == "size":
        os.truncate(spoilt, 513 << 20)
    assert "earlier upload plays on" not in desk.run("add", "--check", "in", status=1).stderr
    assert rows_by_bot(desk.json("run"))["al"]["version"] == good
    spoilt.unlink()
    deliver(desk, {"al/bot.py": GOOD + "# mended"})
    desk.run("add", "--check", "in")
    assert rows_by_bot(desk.json("run"))["al"]["version"] != good


def test_a_slow_check_neither_holds_up_nor_undoes_the_fix_that_follows(league):
    gate = league.write("gate/closed", "")
    config = league.folder / "tournament.toml"
    config.write_text(config.read_text() + 'read = ["gate"]\n')
    waits = f"for n in $(seq 900); do test -e {gate} || break; sleep 0.1; done"
    slow = {"bot.py": GOOD, "run.sh": "exec python3 bot.py", "build.sh": waits}
    league.write("slow/al.zip", zipped(slow))
    first = league.start("add", "--check", "slow/al.zip")
    wait_until(lambda: "building al" in first.stderr.readline())
    assert "1 updated" in send(league, {"bot.py": GOOD + "# fix"}) and first.poll() is None
    gate.unlink()
    assert "a later call has updated" in first.communicate()[1]
    assert source_of(league, "al").endswith("# fix")


def test_feedback_opens_with_the_first_error_and_has_the_rest(desk):
    deliver(desk, {"al/main.cpp": UNBUILT})
    desk.run("init", "--from", "in")
    desk.run("check", "-o", "feedback", status=1)
    text = feedback(desk, "al")
    assert "main.cpp:1:6: error" in text.splitlines()[1] and "missing8" in text


def test_the_first_error_outlasts_a_flood_of_output(desk):
    build = "echo 'a.c:1:1: error: first'; yes 'a.c:2:1: error: later' | head -c 3000000; false"
    desk.config([desk.python_bot("al", "", build=build)])
    assert "status 1: a.c:1:1: error: first" in desk.refusal("match", "al")


def test_feedback_tells_nothing_of_the_organisers_files(desk):
    guesses = ["../../subs/rival/bot.py", "../rival/bot.py", "../../cup/tournament.toml"]
    asks = f"for path in {guesses}: print('No such file', path, file=sys.stderr, flush=True)\n"
    files = {
        "asks/bot.py": PYTHON_BOT + asks + "for _ in boards(): move()",
        "prints/bot.py": "import os\nraise Exception(os.getcwd(), __file__)",
        "builds/Makefile": "bot: a.c\n\tpwd; cc -o bot $(CURDIR)/a.c\n",
        "builds/a.c": "oops",
        "gone/bot.py": GOOD,
        "rival/bot.py": GOOD,
    }
    deliver(desk, files, "subs")
    desk.run("init", "cup", "--from", "subs")
    (desk.folder / "subs/gone").rename(desk.folder / "elsewhere")
    config = desk.folder / "cup/tournament.toml"
    printed = desk.run("check", "--config", config, "-o", "feedback", status=1).stdout
    assert f"the sandbox refused {desk.folder}/subs/rival/bot.py" in printed
    seed = config.read_text().split("\nseed = ")[1].split()[0]
    for name in ("asks", "prints", "builds", "gone"):
        for secret in (desk.folder.name, "subs", ".snakeladder", "rival", seed):
            assert secret not in feedback(desk, name)
    assert feedback(desk, "asks").startswith("asks: ok")


def test_a_bots_file_does_not_depend_on_who_else_is_checked(desk):
    desk.config([{"name": name, "builtin": "flood"} for name in ("a/b", "a_b")])
    for name in ("a/b", "a_b"):
        desk.run("check", name, "-o", "feedback")
    assert [feedback(desk, file)[:3] for file in ("a%2Fb", "a_b")] == ["a/b", "a_b"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")
def test_bots_are_checked_at_once_and_shown_in_order(desk):
    gate = desk.write("gate/closed", "")
    waits = f"for n in $(seq 900); do test -e {gate} || break; sleep 0.1; done"
    moves = "for _ in boards(): move()"
    slow = desk.python_bot("slow", moves, build=waits, read=["gate"])
    quick = desk.python_bot("quick", moves, build=": > built")
    desk.config([quick, slow, desk.python_bot("other", "1 / 0")], {"max_ticks": 5})
    checking = desk.start("check", "slow", "quick")
    wait_until(lambda: list(desk.folder.glob(".snakeladder/versions/*/files/built")))
    assert checking.poll() is None
    gate.unlink()
    lines = checking.communicate()[0].splitlines()
    assert [line for line in lines if line.endswith(": ok")] == ["slow: ok", "quick: ok"]
    rows = desk.json("check", "other", "builtin:flood", "quick", "-j", 1, status=1)
    assert [row["status"] for row in rows] == ["problems", "ok", "ok"]
