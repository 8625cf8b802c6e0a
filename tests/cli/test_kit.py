"""`init --like`: the kit that an organiser gives to the authors."""

import re
import shlex
import tomllib

import pytest
from harness import builtins

SEED = 7318264519
BOARD = {"width": 13, "height": 11, "apples": 3, "start_length": 4, "max_ticks": 40}
LIMITS = {"move_ms": 900, "reserve_ms": 70, "startup_ms": 20000, "memory_mb": 700, "processes": 40}
LIMITS |= {"build_ms": 200000, "build_memory_mb": 3000}


def kit_config(desk, folder="kit"):
    return tomllib.loads((desk.folder / folder / "tournament.toml").read_text())


def kit_files(desk):
    return {path: path.read_text() for path in (desk.folder / "kit").rglob("*") if path.is_file()}


def keep_only_starter(desk, kept):
    """Deletes the other starters' entries, as the kit's README says."""
    file = desk.folder / "kit/tournament.toml"
    parts = file.read_text().split("\n\n")
    file.write_text("\n\n".join(p for p in parts if "dir =" not in p or f"bots/{kept}" in p))


def test_the_kit_has_the_contests_settings_and_reference_bots(desk):
    reference = {"name": 'the "bar"', "builtin": "flood", "params": {"room": 3}, "reference": True}
    reference |= {"ferret_algorithm": "forgetful", "sees_ferret": True}
    designs = [{"name": "wide", "width": [20, 24]}, {"name": "crowd", "players": 3}]
    bots = [reference, {"name": "search", "builtin": "search", "reference": True}]
    limits = LIMITS | {"reference_speed": 0.5}
    desk.config(bots, BOARD, limits | {"sandbox": False}, scenarios=designs, rank_by=["kills"])
    desk.run("init", "kit", "--like", "tournament.toml")

    kit = kit_config(desk)
    board = BOARD | {"play_out": False}
    assert (kit["board"], kit["limits"], kit["rank_by"]) == (board, limits, ["kills"])
    assert kit["scenario"] == [
        board | {"name": "wide/width=20", "players": 2, "width": 20},
        board | {"name": "wide/width=24", "players": 2, "width": 24},
        board | {"name": "crowd", "players": 3},
    ]
    assert [bot for bot in kit["bot"] if "builtin" in bot] == bots
    assert 'name = "my-search"\n' in (desk.folder / "kit/tournament.toml").read_text()
    assert ": ok" in desk.run("check", "python", cwd=desk.folder / "kit").stdout


def test_the_kit_holds_nothing_secret(desk):
    team = desk.python_bot("SECRET-team", "# SECRET", env={"KEY": "SECRET"}, submission="SECRET")
    house = desk.python_bot("SECRET-house", "", reference=True, params={"level": "SECRET"})
    bots = [
        team,
        house,
        {"name": "SECRET-builtin", "builtin": "flood", "params": {"room": 617}},
        {"name": "SECRET-gone", "builtin": "flood", "reference": True, "disqualified": "SECRET"},
        {"name": "bar", "builtin": "greedy", "reference": True, "was": "SECRET-name"},
    ]
    machines = [{"name": "SECRET-lab", "command": "SECRET-launcher"}]
    config = desk.config(bots, machines=machines, seed=SEED)
    config.write_text("# SECRET remark\n" + config.read_text() + "# SECRET remark\n")
    said = desk.run("init", "kit", "--like", config).stderr
    assert "SECRET-house is not built in" in said

    everything = "".join(
        f"{path.relative_to(desk.folder)} {text}" for path, text in kit_files(desk).items()
    )
    assert "room = 617" not in everything and str(SEED) not in everything
    assert "SECRET" not in everything and str(desk.folder) not in everything
    # A seed that followed from the contest's would be the same in a second kit.
    desk.run("init", "again", "--like", config)
    assert len({SEED, kit_config(desk)["seed"], kit_config(desk, "again")["seed"]}) == 3


def test_a_drawn_seed_stays_in_its_store(desk):
    desk.config(builtins("random", "flood"), BOARD, seed=None, rounds=1)
    desk.run("run")
    drawn = (desk.folder / ".snakeladder/seed").read_text().strip()
    assert (
        "so the kit has random, greedy, flood"
        in desk.run(*"init kit --like tournament.toml".split()).stderr
    )
    assert all(drawn not in text for text in kit_files(desk).values())
    assert not (desk.folder / "kit/.snakeladder").exists()


def test_an_author_follows_the_readme(either_desk):
    desk = either_desk
    desk.config([{"name": "bar", "builtin": "straight", "reference": True}], BOARD, LIMITS)
    desk.run("init", "made", "--like", "tournament.toml")
    # The author has nothing of the organiser's, and keeps the kit in another place.
    (desk.folder / "tournament.toml").unlink()
    kit = (desk.folder / "made").rename(desk.folder / "kit")
    keep_only_starter(desk, "python")
    commands = re.findall(r"^snakeladder (.*)", (kit / "README.md").read_text(), re.MULTILINE)
    *first, test = [shlex.split(command, comments=True) for command in commands]
    assert [words[0] for words in (*first, test)] == ["check", "run", "report", "sprt"]
    for words in first:
        desk.run(*words, cwd=kit)
    played = "SELECT DISTINCT bot, width, height, max_ticks FROM results ORDER BY bot"
    assert desk.query(played, db="kit/tournament.db") == [
        ("bar", 13, 11, 40),
        ("python", 13, 11, 40),
    ]
    assert '"author":"python"' in (kit / "report.html").read_text()

    (kit / "bots/python/bot.py").write_text("raise SystemExit")
    assert desk.run(*test, cwd=kit, status=1).stdout.startswith("H0")


def test_one_bot_of_the_author_fills_a_large_table(desk):
    desk.config(
        [{"name": "extra-1", "builtin": "greedy", "reference": True}],
        {"max_ticks": 5},
        LIMITS,
        players=5,
    )
    desk.run("init", "kit", "--like", "tournament.toml")
    keep_only_starter(desk, "python")
    desk.run("run", "kit/tournament.toml", "--matches", 5)
    seats = "SELECT count(DISTINCT bot) FROM results WHERE match_id = 0"
    assert desk.query(seats, db="kit/tournament.db") == [(5,)]


def test_the_kits_pages_link_only_to_each_other(desk):
    desk.config([])
    desk.run("init", "kit", "--like", "tournament.toml")
    docs = desk.folder / "kit/docs"
    text = "".join(page.read_text() for page in docs.iterdir())
    linked = set(re.findall(r"\]\(([\w./-]+\.md)", text))
    assert (
        linked
        == {page.name for page in docs.iterdir()}
        == {"rules.md", "protocol.md", "library.md"}
    )
    assert "Write a bot builds one step by step" in text


@pytest.mark.parametrize(
    "words, cause",
    [
        ("kit --like none.toml", "none.toml"),
        ("kit --like bad.toml", "bad.toml:1"),
        ("kit --like cup/cup.toml --top 2", "does not go with --top"),
        ("kit --like cup/cup.toml --from cup", "does not go with --from"),
        ("cup/ --like cup/cup.toml", "authors must not get"),
        ("--like cup/cup.toml", "authors must not get"),
        ("played --like cup/cup.toml", "authors must not get"),
        ("taken --like cup/cup.toml", "overwrites nothing"),
    ],
)
def test_a_refusal_writes_nothing(desk, words, cause):
    desk.config([], file="cup/cup.toml")
    desk.config([], file="taken/tournament.toml")
    desk.write("bad.toml", "wrong = 1")
    desk.fix_seed("played")
    before = set(desk.folder.rglob("*"))
    assert cause in desk.refusal("init", *words.split())
    assert set(desk.folder.rglob("*")) == before
