"""Parameters, variants, stored versions as entrants, and the store's size."""

import json
import os
import subprocess

import pytest
from harness import PYTHON, SANITIZED, builtins

SHORT = {"max_ticks": 3, "apples": 0}
TELLS = """
    told = {name: value for name, value in os.environ.items() if "PARAM" in name or "OMP" in name}
    print(sys.argv[1:], told, os.environ["SNAKELADDER_SEED"], file=sys.stderr)
    [move() for _ in boards()]
"""


def hunter(desk, edit="", **keys):
    keys = {"params": {"depth": 3, "near": 0.5, "bold": True, "style": "wide"}} | keys
    bot = desk.python_bot("hunter", TELLS + edit, **keys)
    return bot | {"command": f"{PYTHON} -S bot.py -d{{depth}} {{other}} {{{{style}}}}"}


def told(desk, word):
    desk.run("match", word, "--log", "log")
    [log] = (desk.folder / "log").glob("*.err")
    text = log.read_text()
    log.unlink()
    return text


def test_a_bot_gets_its_parameters_and_variables(either_desk):
    desk = either_desk
    desk.config([hunter(desk, env={"OMP_NUM_THREADS": "2"})], SHORT)
    usual = told(desk, "hunter")
    for text in (
        "['-d3', '{other}', '{wide}']",
        "_NEAR': '0.5'",
        "_BOLD': 'true'",
        "THREADS': '2'",
    ):
        assert text in usual
    assert told(desk, "hunter:depth=3") == usual
    changed = usual.replace("d3", "d4").replace("H': '3", "H': '4").replace("0.5", "1")
    assert told(desk, "hunter:Depth=4,near=1.0") == changed


def test_parameters_are_part_of_the_version_but_not_of_the_build(desk):
    said = ""
    for depth in (3, 4, 3):
        desk.config(
            [hunter(desk, build="true", params={"depth": depth}), *builtins("straight")],
            SHORT,
            rounds=1,
        )
        said += desk.run("run").stderr
    assert said.count("building") == 1 and "(depth 3 -> 4)" in said and "back to version" in said
    rows = desk.query("SELECT DISTINCT params FROM results WHERE bot = 'hunter' ORDER BY 1")
    assert [json.loads(text) for text, in rows] == [{"depth": 3}, {"depth": 4}]
    assert "-d4" in told(desk, "hunter@prev") and "-d9" in told(desk, "hunter@prev:depth=9")
    assert [row["changed"] for row in desk.json("versions", "hunter")] == [None, "depth 3 -> 4"]


def test_floods_defaults_keep_its_moves_and_its_version(desk):
    def played(word):
        row = desk.json("match", word, "builtin:greedy", "--seed", 3, "--play-out")[0]
        del row["params"]  # They are shown as they were typed.
        return row.pop("bot"), row

    assert played("builtin:flood:sprint=true,room=2.0")[1] == played("builtin:flood")[1]
    assert played("builtin:flood")[1]["version"] == "fd3230228d49"
    name, walker = played("builtin:flood:sprint=false")
    assert name == "builtin:flood:sprint=false" and walker["version"] != "fd3230228d49"
    assert walker["sprints"] == 0 < played("builtin:flood:sprint_cost=-5")[1]["sprints"]


@pytest.mark.skipif(SANITIZED, reason="ASan cannot run inside the sandbox")
def test_flood_as_a_process_takes_the_same_parameters(desk):
    params = {"sprint_cost": -3, "room": 5}
    games = []
    for how in ({"builtin": "flood"}, {"command": "snakeladder bot flood"}):
        desk.config([{"name": "me", "params": params, **how}], {"max_ticks": 80}, {"move_ms": 5000})
        games.append(desk.run("match", "me", "--watch").stdout.split("\nseat")[0])
    assert games[0] == games[1]


@pytest.mark.parametrize(
    "word, cause",
    [
        ("hunter:dept=4", 'no parameter "dept"; did you mean "depth"'),
        ("hunter:depth=deep", "is a number"),
        ("hunter:depth=1..5", "`tune` takes a range"),
        ("hunter:bold=2", "true or false"),
        ("hunter:style=a b", "without spaces"),
        ("hunter:depth", "NAME=VALUE"),
        ("hunter:depth=1,depth=2", "twice"),
        ("builtin:greedy:x=1", "it has none"),
        ("builtin:flood:room=-1", "out of range"),
    ],
)
def test_a_bad_variant_is_refused(desk, word, cause):
    desk.config([hunter(desk)], SHORT)
    assert cause in desk.refusal("match", word)


def test_a_configs_exact_name_wins(desk):
    desk.config([hunter(desk), {"name": "hunter:depth=4", "builtin": "straight"}], SHORT)
    assert desk.json("match", "hunter:depth=4")[0]["cpu_ms"] == 0


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"params": {"seed": 1}}, "cannot be named seed"),
        ({"params": {"Depth": 1}}, "must start with a-z"),
        ({"params": {"a": [1]}}, "a finite number"),
        ({"params": {"a": "two words"}}, "without spaces"),
        ({"params": "a=1"}, "must be a table"),
        ({"env": {"SNAKELADDER_SEED": "1"}}, "runner's to set"),
        ({"from": "a@1"}, "both from and command"),
    ],
)
def test_bad_options_are_refused_with_their_line(desk, keys, cause):
    desk.config([hunter(desk, **keys)], players=1)
    said = desk.refusal("run")
    assert cause in said and "tournament.toml:" in said


def edit_and_play(desk, edit, others=(), **keys):
    desk.config([hunter(desk, f"    # {edit}", **keys), *others], SHORT, rounds=1)
    return desk.json("match", "hunter")[0]["version"]


def test_a_stored_version_enters_and_survives_a_prune(desk):
    versions = [edit_and_play(desk, edit) for edit in range(4)]
    old = {"name": "old", "from": f"hunter@{versions[0][:6]}"}
    deeper = old | {"name": "deeper", "params": {"depth": 8}}
    edit_and_play(desk, 3, [old, deeper])
    broken = desk.write("other.toml", "roundz = 1\n[[bot]]\n")
    assert "other.toml:1" in desk.refusal("prune")
    broken.write_text("[package]")
    assert "would remove 1 version" in desk.run("prune", "--keep", 2, "--dry-run").stdout
    assert versions[1] in desk.run("prune", "--keep", 2).stdout
    assert [row["version"] for row in desk.json("versions")] == [versions[0], *versions[2:]]
    desk.run("prune", "--keep", 0)
    assert desk.run("run", "--dry-run").stdout == "6\n"
    ranking = {row["bot"]: row["version"] for row in desk.json("run")}
    assert ranking["old"] == versions[0] != ranking["deeper"]
    assert "-d8" in told(desk, "deeper") and "'wide'" in told(desk, "deeper")
    assert "names no version" in desk.refusal("match", f"hunter@{versions[1]}")


def store_mebibytes(desk):
    return int(subprocess.check_output(["du", "-sm", desk.folder / ".snakeladder"]).split()[0])


@pytest.mark.parametrize("keys", [{}, {"build": "cp model copy"}])
def test_an_unchanged_file_is_stored_once_and_freed_with_its_last_version(either_desk, keys):
    desk = either_desk
    desk.write("bots/hunter/model", os.urandom(8 << 20))
    for edit in range(3):
        edit_and_play(desk, edit, **keys)
    assert store_mebibytes(desk) <= 10
    assert desk.json("prune", "--keep", 1)[0]["bytes"] < 100_000
    desk.write("bots/hunter/model", "")
    edit_and_play(desk, 9, **keys)
    assert desk.json("prune", "--keep", 1)[0]["bytes"] > 8 << 20 and store_mebibytes(desk) <= 1


@pytest.mark.parametrize("recalled", [False, True])
def test_a_bot_without_a_sandbox_cannot_change_another_versions_files(desk, recalled):
    desk.write("bots/hunter/model", "weights")
    for edit in ("", "    open('model', 'a').write('!')"):
        bot = desk.python_bot("hunter", "if 1:\n    pass\n" + edit)
        desk.config([bot], SHORT)
        version = desk.json("match", "hunter")[0]["version"]
    desk.config([bot], SHORT, {"sandbox": False})
    desk.run("match", f"hunter@{version}" if recalled else "hunter")
    models = sorted(
        file.read_text() for file in desk.folder.glob(".snakeladder/versions/*/files/model")
    )
    assert models[0] == "weights" and models[1].startswith("weights!")
