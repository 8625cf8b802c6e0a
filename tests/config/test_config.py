import pytest
from harness import ROOT, builtins

BOTS = '[[bot]]\nname = "a"\nbuiltin = "greedy"\n[[bot]]\nname = "b"\nbuiltin = "random"\n'


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("\nround = 3\n" + BOTS, 2, 'did you mean "rounds"'),
        ("[board]\nwidht = 3\n" + BOTS, 2, 'did you mean "width"'),
        (BOTS + "memory_mb = 3\n", 7, "under [limits]"),
        ('players = "two"\n' + BOTS, 1, "must be an integer"),
        ("[board]\n\nwidth = 513\n" + BOTS, 3, "from 3 to 512"),
        ("[limits]\nsandbox = 0\n" + BOTS, 2, "true or false"),
        ('rank_by = ["lenght"]\n' + BOTS, 1, '"length"'),
        ('format = "league"\n' + BOTS, 1, "round-robin"),
        (BOTS + BOTS, 8, "already used on line 2"),
        ("\nplayers = 3\n" + BOTS, 2, "fewer bots than seats"),
        ("[board]\nwidth = 7\nheight = 3\n" + BOTS, 2, "too small"),
        (BOTS + '[[bot]]\nname = "c@d"\nbuiltin = "flood"\n', 8, "@"),
        (BOTS + '[[bot]]\nname = "\\u001b[2J"\nbuiltin = "flood"\n', 8, "not printable"),
        (BOTS + '[[bot]]\nname = "c"\n', 7, "needs a command or a builtin"),
        (BOTS + '[[bot]]\nname = "c"\ncommand = "a \'b"\n', 9, "unclosed"),
        (BOTS + '[[bot]]\nname = "c"\ncommand = "a"\nbuild = "make"\n', 10, "needs dir"),
        ("rounds = \n", 1, "pars"),
        ("# " + "x" * 20000, 1, "longer than"),
    ],
    ids=range(18),
)
def test_bad_input_names_file_line_and_cause_and_makes_nothing(desk, text, line, cause):
    desk.write("t.toml", text)
    message = desk.refusal("run", "t.toml")
    assert f"t.toml:{line}:" in message and cause in message and "\x1b" not in message
    assert [path.name for path in desk.folder.iterdir()] == ["t.toml"]


def test_a_plan_past_the_ids_is_refused(desk):
    desk.config(
        builtins(*(f"random{number}" for number in range(200))),
        {"width": 99, "height": 99},
        players=32,
    )
    assert "at least 1.5e+21 matches, and ids end at 2^53" in desk.refusal("run")
    assert not (desk.folder / "tournament.db").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_config_as_people_save_it(desk, encoding):
    text = 'Rounds = 3\nFORMAT = "Round_Robin"\n[Board]\nmax-ticks = 9\n' + BOTS.replace(
        '"a"', '"é"'
    )
    desk.write("tournament.toml", text.replace("\n", "\r\n").encode(encoding))
    desk.fix_seed()
    assert {(row["bot"], row["matches"]) for row in desk.json("run")} == {("é", 6), ("b", 6)}
    assert desk.query("SELECT max(ticks) FROM results") == [(9,)]


def test_a_config_that_is_not_utf8_is_refused_with_its_line(desk):
    desk.write("t.toml", BOTS.replace('"b"', '"é"').encode("cp1252"))
    message = desk.refusal("run", "t.toml")
    assert "t.toml:5:" in message and "save the file" in message and "--encoding" not in message


def test_a_database_in_place_of_a_config_is_named_as_one(desk):
    desk.write("t.db", (ROOT / "tests/data/format-2.db").read_bytes())
    assert "--db" in desk.refusal("run", "t.db")


@pytest.mark.parametrize(
    "words, cause",
    [
        (["rnu"], '"run"'),
        (["run", "--for", "8"], "duration"),
        (["run", "-j", "0"], "from 1 to"),
        (["run", "--shard", "2/2"], "I/N"),
        (["run", "missing.toml"], "missing.toml"),
        (["run", "--fast"], "--fast"),
        (["match", "builtin:flod"], '"flood"'),
        (["match", "flood"], "builtin:flood"),
        (["match", "builtin:flood", "--width", "4", "--height", "4"], "too small"),
        (["match", *["builtin:flood"] * 65], "at most 64"),
        (["rank", "missing.db"], "no such file"),
        (["ladder"], "init"),
    ],
    ids=range(12),
)
def test_bad_usage(desk, words, cause):
    assert cause in desk.refusal(*words)
    assert list(desk.folder.iterdir()) == []


@pytest.mark.parametrize(
    "example", sorted((ROOT / "configs/examples").glob("*.toml")), ids=lambda path: path.stem
)
def test_the_examples_run(desk, example):
    desk.write("examples/t.toml", example.read_bytes())
    desk.fix_seed("examples")
    (desk.folder / "starter").symlink_to(ROOT / "configs/starter")
    words = ["ladder", "--matches", 60] if example.stem == "ladder" else ["run"]
    ranking = desk.json(*words, "examples/t.toml")
    assert len(ranking) == example.read_text().count("\n[[bot]]") and all(
        row["matches"] for row in ranking
    )
    assert desk.count("death IN ('exit', 'crash', 'timeout')", db="examples/t.db") == 0
    assert example.stem != "ferret" or ranking[0]["bot"] == "chaser"
