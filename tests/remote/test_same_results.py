"""Any set of machines gives the results of one machine."""

import os
import socket
import subprocess

import pytest
from harness import builtins
from machines import add_machines, matches_by_machine, worker

BOARD = {"width": 12, "height": 12, "max_ticks": 30}
LIMITS = {"move_ms": 2000}

WANDERER = """
    import random
    chance = random.Random(int(os.environ["SNAKELADDER_SEED"]))
    print(f"stat: luck={chance.random()}", file=sys.stderr)
    for board in boards():
        move(chance.choice(os.environ["MOVES"]))
"""


def two_boxes(desk):
    add_machines(desk, worker(desk, "one", slots=2), worker(desk, "two"))


def test_a_run_has_the_same_rows_on_any_machines(either_desk):
    desk = either_desk
    desk.write("bots/made/bot.in", 'echo ascii; while read -r l; do [ -z "$l" ] && echo TURN; done')
    bots = [
        desk.python_bot("wanderer", WANDERER, env={"MOVES": "rdlu"}),
        desk.python_bot("quitter", "next(boards()); move(); sys.exit('I give up')"),
        {
            "name": "made",
            "dir": "bots/made",
            "build": "sed s/TURN/d/ bot.in >bot.sh",
            "command": "sh bot.sh",
        },
        {"name": "flood", "builtin": "flood", "params": {"room": 1}},
    ]
    desk.config(bots, BOARD, LIMITS, rounds=2)
    two_boxes(desk)
    desk.run("run", "--db", "here.db")
    desk.run("run", "--on", "one,two")
    desk.run("run", "--on", "local,one", "--db", "both.db")

    assert desk.contents() == desk.contents("here.db") == desk.contents("both.db")
    metrics = "SELECT match_id, seat, name, mean FROM metrics ORDER BY 1, 2"
    assert desk.query(metrics) == desk.query(metrics, db="here.db") != []
    assert desk.forfeits("quitter") == desk.forfeits("quitter", "here.db") != []
    played = matches_by_machine(desk)
    assert sum(played.values()) == 24 and set(played) <= {"one/0", "two/0"}
    assert matches_by_machine(desk, "here.db") == {socket.gethostname(): 24}
    desk.run("replay", "--verify")


@pytest.mark.parametrize("form", ["swiss", "knockout"])
def test_a_contest_has_the_same_rows(desk, form):
    desk.config(builtins("flood", "greedy", "random", "chaser", "straight"), format=form, rounds=3)
    two_boxes(desk)
    here = desk.json("run", "--db", "here.db")
    assert desk.json("run", "--on", "one,two") == here
    assert desk.contents() == desk.contents("here.db")


@pytest.mark.parametrize(
    "words",
    [
        ("sprt", "flood", "flood:room=0", "--elo1", 50),
        ("sweep", "flood", "--vary", "room=0,1,2", "--rounds", 20),
        ("tune", "flood", "--vary", "room=0..6", "--budget", 600),
    ],
    ids=lambda words: words[0],
)
def test_an_experiment_gives_the_same_answer(desk, words):
    desk.config(builtins("flood", "greedy"), BOARD | {"max_ticks": 200})
    two_boxes(desk)

    def answer(*more):
        found = desk.json(*words, *more, status=None)
        return found | {"database": None} if isinstance(found, dict) else found

    assert answer("--db", "there.db", "--on", "one,two") == answer("--db", "here.db", "-j", 1)
    assert set(matches_by_machine(desk, "there.db")) <= {"one/0", "two/0"}


def test_a_ladder_sends_a_new_version_to_its_machines(desk):
    bot = desk.python_bot("wanderer", WANDERER, env={"MOVES": "rd"})
    desk.config([bot, *builtins("greedy")], BOARD, LIMITS)
    add_machines(desk, worker(desk, "box"))
    ladder = desk.start("ladder", "--on", "box")
    desk.wait_for_matches()
    first = desk.query("SELECT version FROM results WHERE bot = 'wanderer'")[0][0]
    desk.python_bot("wanderer", WANDERER + "    # edited")
    desk.wait_for_matches(f"bot = 'wanderer' AND version != '{first}'")
    ladder.terminate()
    assert ladder.wait() == 130
    assert list(matches_by_machine(desk)) == ["box/0"]
    assert desk.query("SELECT * FROM forfeits") == []


def test_a_bot_is_built_once_from_its_files_as_they_were(desk):
    # This build is not idempotent, and removes one of its own inputs.
    desk.write("bots/odd/bot.sh", 'echo ascii; while read -r l; do [ -z "$l" ] && echo A; done')
    desk.write("bots/odd/script", "s/B/u/; s/A/B/")
    desk.write("bots/odd/big", os.urandom(9 << 20))
    (desk.folder / "bots/odd/link").symlink_to("script")
    build = "sed -i -f link bot.sh && rm script && sed -i s/B/d/ bot.sh && date +%N >stamp"
    odd = {"name": "odd", "dir": "bots/odd", "build": build, "command": "sh bot.sh"}
    desk.config([odd, *builtins("greedy")], BOARD, LIMITS, rounds=2)
    add_machines(desk, worker(desk, "box", count=2))
    desk.run("run", "--db", "here.db")
    desk.run("run", "--on", "box")
    assert desk.contents() == desk.contents("here.db")

    [stamp] = desk.folder.glob("caches/box/.snakeladder/versions/*/files/stamp")
    assert (stamp.parent / "big").read_bytes() == (desk.folder / "bots/odd/big").read_bytes()
    built_at = stamp.read_text()
    desk.run("run", "--on", "box", "--db", "again.db")
    assert stamp.read_text() == built_at


def test_read_files_travel_too(desk):
    desk.write("shared/first", "d")
    desk.write("cup/data/deep/second", "l")
    desk.write(
        "cup/reader.sh",
        """pwd >&2; echo ascii; cat ../shared/first data/deep/second; cat >/dev/null""",
    )
    reader = {"name": "reader", "command": "sh reader.sh", "read": ["../shared", "data/"]}
    config = "cup/tournament.toml"
    board = BOARD | {"max_ticks": 2}
    desk.config([reader, *builtins("greedy")], board, LIMITS, config, rounds=1, keep_logs="all")
    add_machines(desk, worker(desk, "box"), file=config)
    desk.run("run", config, "--db", "here.db")
    desk.run("run", config, "--on", "box", "--db", "there.db")
    assert desk.contents("there.db") == desk.contents("here.db")
    assert desk.query("SELECT * FROM forfeits", db="there.db") == []
    assert "caches/box/read/" in desk.run("replay", "there.db", 0, "--logs").stdout

    [cached] = desk.folder.glob("caches/box/read/*/shared/first")
    cached.unlink()
    desk.run("run", config, "--on", "box", "--db", "again.db")
    assert desk.contents("again.db") == desk.contents("here.db")


def test_a_bot_with_a_dir_finds_its_read_files_in_a_shared_folder_or_by_its_command(desk):
    weights = desk.write("data/weights", "d")
    code = "turn = open({}).read()\nfor _ in boards(): move(turn)"
    fixed = desk.python_bot("fixed", code.format(repr(str(weights))), read=["data"])
    told = desk.python_bot("told", code.format("sys.argv[1]"), read=["data"])
    told["command"] += " ../../data/weights"
    desk.config([fixed, told], BOARD, LIMITS, rounds=1)
    add_machines(desk, worker(desk, "box"))
    desk.run("run", "--on", "box")
    assert desk.count() == 2 and desk.query("SELECT * FROM forfeits") == []

    if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("this user may make no mount namespace")
    # This worker's machine has no such files, since its launcher hides them.
    desk.config([told, *builtins("greedy")], BOARD, LIMITS, rounds=1)
    hide = 'unshare -rm sh -c \'mount -t tmpfs none data && exec "$0" "$@"\''
    add_machines(desk, worker(desk, "far", prefix=hide))
    desk.run("run", "--on", "far", "--db", "far.db")
    assert desk.count(db="far.db") == 2 and desk.query("SELECT * FROM forfeits", db="far.db") == []
    assert [file.read_text() for file in desk.folder.glob("caches/far/read/*/data/*")] == ["d"]


def test_typed_commands_play_there(desk):
    desk.config(builtins("greedy", "flood"), BOARD, LIMITS)
    add_machines(desk, worker(desk, "box"))
    desk.write("bot.sh", 'echo ascii; while read -r l; do [ -z "$l" ] && echo .; done')
    words = ("sprt", "builtin:flood", "sh bot.sh", "--elo1", 200)
    assert desk.json(*words, "--on", "box", "--db", "typed.db")["verdict"] == "H1"
    assert desk.query("SELECT * FROM forfeits", db="typed.db") == []


def test_a_bot_is_confined_on_a_worker(either_desk):
    desk = either_desk
    spy = f"""
        import glob
        for path in ["{desk.folder}/tournament.toml", "{desk.folder}/bots/other/bot.py",
                     *glob.glob("../../*/manifest.json"), "../manifest.json"]:
            try:
                open(path)
                sys.exit("opened " + path)
            except OSError:
                pass
        for board in boards():
            move()
    """
    bots = [desk.python_bot("spy", spy), desk.python_bot("other", "for _ in boards(): move()")]
    desk.config(bots, BOARD, LIMITS, rounds=1)
    add_machines(desk, worker(desk, "box"))
    desk.run("run", "--on", "box")
    assert matches_by_machine(desk) == {"box/0": 2} and desk.forfeits("spy") == []
