"""What a bot's `read` paths hold is part of its version."""

import os
import re
import subprocess

import pytest
from harness import builtins, wait_until

BOARD = {"max_ticks": 9, "apples": 0}
# With weights N it makes N moves and ends, so `died_at` tells which weights played.
ONCE = "boards(); move('.' * int(open(weights).read()))"
LASTED = """SELECT version, group_concat(DISTINCT died_at) FROM results WHERE bot = 'me'
    GROUP BY version ORDER BY 2"""


def learner(desk, read=("model",), code=ONCE, others=("straight",), **top):
    code = f"weights = '{desk.folder}/model/weights'\n{code}"
    desk.config([desk.python_bot("me", code, read=read), *builtins(*others)], BOARD, **top)


def train(desk, moves):
    """Replaces the weights whole."""
    (desk.folder / "model").mkdir(exist_ok=True)
    desk.write("next", str(moves)).rename(desk.folder / "model/weights")


def add_many_files(desk):
    for number in range(300):
        desk.write(f"model/data/{number % 7}/{number}", "")


def current(desk):
    return desk.json("match", "me")[0]["version"]


def test_new_weights_are_a_new_version_of_the_same_build(either_desk):
    desk = either_desk
    learner(desk, rounds=2)
    said = []
    for moves in (1, 2, 1):
        desk.write("model/weights", str(moves))
        assert desk.run("run", "--dry-run").stdout == ("4\n" if len(said) < 2 else "0\n")
        said.append(desk.run("run").stderr)
    (first, died_first), (second, died_second) = desk.query(LASTED)
    assert (died_first, died_second, desk.count()) == ("2", "3", 8)
    assert f"me: new version {second} (model/weights changed)" in said[1]
    assert f"me: back to version {first} (model/weights changed)" in said[2]
    assert [(row["version"], row["current"]) for row in desk.json("versions", "me")] == [
        (first, True),
        (second, False),
    ]
    assert len(list(desk.folder.glob(".snakeladder/versions/*/files/bot.py"))) == 1


def test_only_names_and_contents_count(desk):
    learner(desk)
    weights = desk.write("model/weights", "1")
    first = current(desk)
    desk.write("model/weights", "1")
    desk.write("model/__pycache__/x.pyc", "")
    os.mkfifo(desk.folder / "model/pipe")
    assert current(desk) == first
    times = weights.stat()
    weights.write_text("2")
    os.utime(weights, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "(model/weights changed)" in desk.run("match", "me").stderr
    desk.write("model/deep/er", "")
    assert "model/deep/er added" in desk.run("match", "me").stderr


def test_a_file_is_read_again_only_if_it_was_written(desk):
    desk.config([{"name": "me", "command": "true", "read": ["model"]}], limits={"sandbox": False})
    desk.write("model/weights", "1")
    large = desk.write("model/large", bytes(20 << 20))

    def bytes_read():
        script = '"$0" match me > /dev/null 2>&1 && cat /proc/$$/io'
        said = subprocess.check_output(["sh", "-c", script, desk.program], cwd=desk.folder)
        return int(re.search(rb"rchar: (\d+)", said)[1])

    assert bytes_read() > 20 << 20
    desk.write("model/weights", "2")
    assert bytes_read() < 10 << 20
    large.touch()
    assert bytes_read() > 20 << 20


@pytest.mark.parametrize("shard", [[], ["--shard", "0/1", "--db", "tournament.db"]])
def test_the_runners_own_files_do_not_count(desk, shard):
    learner(desk, read=["."], rounds=10)
    desk.write("model/weights", "1")
    with open(desk.folder / "log", "w") as log:
        for words in (["--matches", 6], ["--db", "other.db"], []):
            words += shard if "--db" not in words else []
            assert desk.start("run", *words, stdout=log, stderr=log).wait() == 0
    assert desk.count() == 20 and len(desk.query(LASTED)) == 1


@pytest.mark.parametrize("how", ["a few files", "many files", "a link"])
def test_a_run_stores_nothing_of_weights_that_change_under_it(desk, how):
    learner(desk, rounds=10**6)
    train(desk, 1)
    if how == "many files":
        add_many_files(desk)
    if how == "a link":
        (desk.folder / "model").rename(desk.folder / "old")
        (desk.folder / "model").symlink_to("old")
    run = desk.start("run", "-j", 2)
    wait_until(desk.count)
    if how == "a link":
        desk.write("new/weights", "2")
        (desk.folder / "next").symlink_to("new")
        (desk.folder / "next").rename(desk.folder / "model")
    else:
        train(desk, 2)
    assert any("me cannot play" in line for line in run.stderr)
    run.terminate()
    run.communicate()
    assert [died_at for _, died_at in desk.query(LASTED)] == ["2"]


@pytest.mark.parametrize("change", ["written", "removed"])
def test_a_kept_bot_is_not_blamed_for_weights_that_change_under_it(desk, change):
    code = f"""
        print("ascii", flush=True)
        for line in sys.stdin:
            if line == "\\n":
                assert open("{desk.folder}/model/weights").read() == "1"
                move()
            elif line == "end\\n":
                print("ready", flush=True)
    """
    train(desk, 1)
    bot = desk.python_bot("me", code, read=["model"], keep_alive=True)
    desk.config([bot], BOARD, {"move_ms": 5000}, players=1, rounds=10**6)
    run = desk.start("run", "-j", 2)
    wait_until(desk.count)
    if change == "written":
        train(desk, 2)
    else:
        (desk.folder / "model").rename(desk.folder / "away")
    assert any("me cannot play" in line for line in run.stderr)
    run.terminate()
    run.communicate()
    assert desk.count("death IS NOT NULL") == 0


def test_a_match_is_played_again_if_its_weights_were_changed_and_restored(desk):
    # While the pipe is there, the bot waits at it before and after it reads its weights.
    code = """
def meet():
    if os.path.exists(weights + '.pipe'):
        open(weights + '.pipe').read()
next(boards())
meet()
moves = int(open(weights).read())
meet()
move('.' * moves)"""
    learner(desk, code=code, rounds=1)
    config = desk.folder / "tournament.toml"
    config.write_text(config.read_text().replace("[limits]", "[limits]\nstartup_ms = 90000"))
    weights = desk.write("model/weights", "1")
    pipe = weights.with_suffix(".pipe")
    os.mkfifo(pipe)
    run = desk.start("run", "-j", 1)
    with open(pipe, "w"):
        weights.write_text("5")
        pipe.unlink()
        os.mkfifo(pipe)
    with open(pipe, "w"):
        weights.write_text("1")
        pipe.unlink()
    run.communicate(timeout=60)
    assert run.returncode == 0 and desk.count() == 2
    assert [died_at for _, died_at in desk.query(LASTED)] == ["2"]


@pytest.mark.parametrize("others", [["straight"], ["straight1", "straight2"]])
def test_a_ladder_takes_new_weights_as_a_new_version(desk, others):
    train(desk, 1)
    if len(others) > 1:
        add_many_files(desk)
    # It plays to the end, as one that forfeits is benched, and tells its weights as a figure.
    code = "print('stat: w=' + open(weights).read(), file=sys.stderr); boards(); move('.' * 9)"
    learner(desk, others=others, code=code)
    ladder = desk.start("ladder", "--for", "2m", "-j", 2)
    wait_until(lambda: desk.count("bot = 'me'"))
    train(desk, 2)
    assert any("me: new version" in line and "model/weights" in line for line in ladder.stderr)
    wait_until(lambda: len(desk.query(LASTED)) == 2)
    ladder.terminate()
    ladder.communicate()
    told = desk.query("SELECT DISTINCT version, last FROM metrics")
    assert sorted(weights for _, weights in told) == [1, 2] and ladder.returncode == 130


def test_an_earlier_version_plays_only_with_its_own_weights(desk):
    learner(desk)
    train(desk, 1)
    old = current(desk)
    train(desk, 2)
    assert current(desk) != old
    desk.config([{"name": "kept", "from": f"me@{old}", "move_ms": 900}], BOARD, file="final.toml")
    for words in (["me@prev"], [f"me@{old}"], ["kept", "--config", "final.toml"]):
        assert "(model/weights changed)" in desk.refusal("match", *words)
    train(desk, 1)
    assert desk.json("match", f"me@{old}")[0]["version"] == old
    assert desk.json("match", "kept", "--config", "final.toml")[0]["died_at"] == 2
