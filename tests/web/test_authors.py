"""What an author is shown by `--as` and `--each`, and what they are not."""

import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import ROOT, Desk, builtins, wait_until
from pages import DB, SMALL, field
from served import ask, get

SEED = 7318264519
HOSTILE = '</script><img src=x onerror="alert(1)">/*code*/'
# It tells all that it knows, and then fails with a traceback.
TALKER = """
    for tick, _ in enumerate(boards(), 1):
        print("{mark}-log", os.environ["KEY"], os.getcwd(), file=sys.stderr)
        print("stat: {mark}_figure=5", file=sys.stderr, flush=True)
        if tick == {last}:
            raise ValueError("{mark}-last")
        move()
"""


def talker(desk, name, mark, last, **keys):
    keys |= {"env": {"KEY": f"{mark}-env"}, "params": {"level": f"{mark}-param"}}
    code = TALKER.format(mark=mark, last=last)
    return desk.python_bot(name, code, submission=f"UPLOAD-{name}.zip", **keys)


@pytest.fixture(scope="module")
def season():
    """ann plays a first version, and a second one as viper. Then a newcomer takes her old name."""
    desk = Desk(Path(tempfile.mkdtemp(prefix="snakeladder-test-")))
    others = [talker(desk, "rival", "RIVAL", 2), *builtins("straight")]

    def play(*bots):
        limits = {"move_ms": 5000, "startup_ms": 20000}
        board = {"width": 40, "height": 40, "max_ticks": 6, "play_out": True}
        desk.config([*bots, *others], board, limits, seed=SEED, rounds=1, keep_logs="all")
        desk.run("run")

    play(talker(desk, "ann", "FIRST", 3))
    play(talker(desk, "viper", "SECOND", 4, was="ann"))
    play(talker(desk, "viper", "SECOND", 4), talker(desk, "ann", "NEWCOMER", 5))
    # Release 1.0 wrote sentences of its own here, so a detail may hold anything.
    desk.query("UPDATE texts SET text = text || ' DETAIL' WHERE text LIKE 'exited with%'")
    desk.query("UPDATE calls SET host = 'HOST'")
    yield desk
    shutil.rmtree(desk.folder)


MARKS = {"viper": {"FIRST", "SECOND"}, "ann": {"NEWCOMER"}, "rival": {"RIVAL"}, "straight": set()}
ALL_MARKS = set().union(*MARKS.values())


def data_of(page):
    return json.loads(re.search('<script id="data".*?>(.*?)</script>', page, re.DOTALL)[1])


def unpacked(page):
    """The page, and its data without JSON's escapes."""
    return page + json.dumps(data_of(page), ensure_ascii=False)


def marks_in(text):
    return {mark for mark in ALL_MARKS if re.search(mark + "[-_]", text)}


def assert_no_common_secret(desk, text):
    seeds = [str(seed) for seed, in desk.query("SELECT DISTINCT seed FROM results")]
    paths = [desk.folder.name, ".snakeladder", "/versions/"]
    secrets = [str(SEED), *seeds, *paths, "UPLOAD", "-param", "HOST"]
    assert [secret for secret in secrets if secret in text] == []


def match_of(desk, *bots):
    sql = "SELECT match_id FROM results WHERE bot = ?"
    return max(set.intersection(*(set(desk.query(sql, bot)) for bot in bots)))[0]


def test_each_page_has_its_own_bots_words_and_no_others(season):
    season.run("report", "--private", "-o", "private.html")
    private = unpacked((season.folder / "private.html").read_text())
    assert marks_in(private) == ALL_MARKS and season.folder.name in private

    season.run("report", "--each", "pages/week 1")
    pages = {file.stem: file.read_text() for file in (season.folder / "pages/week 1").iterdir()}
    assert {bot: marks_in(unpacked(page)) for bot, page in pages.items()} == MARKS
    for bot, page in pages.items():
        assert_no_common_secret(season, unpacked(page))
        replays = data_of(page)["replays"]
        assert replays and all(bot in [one["bot"] for one in r["snakes"]] for r in replays)
        for mark in MARKS[bot]:
            assert f"{mark}-log {mark}-env .\\n" in page and f"{mark}_figure" in page
            assert re.search(rf'File \\"bot.py\\", line \d+.*?ValueError: {mark}-last', page)
        season.run("report", "--as", bot, "-o", "one.html")
        assert (season.folder / "one.html").read_text() == page
    assert "DETAIL" in pages["rival"] and "DETAIL" not in pages["straight"]


@pytest.mark.parametrize("option, marks", [("--private", {"SECOND", "RIVAL"}), ("--public", set())])
def test_what_everybody_sees_has_no_bots_words_or_figures(season, option, marks):
    match = match_of(season, "viper", "rival")
    season.run("report", option, "-o", "all.html")
    season.run("replay", match, option, "-o", "match.html")
    texts = [(season.folder / name).read_text() for name in ["all.html", "match.html"]]
    address = season.serve(option)
    try:
        wait_until(lambda: ask(address, "/page/report")[0] == 200)
        texts += [str(get(address, route)) for route in ["/page/report", f"/api/matches/{match}"]]
    finally:
        season.server.terminate()
        season.server.communicate()
    for text in texts:
        assert {mark for mark in ["SECOND", "RIVAL"] if f"{mark}_figure" in text} == marks
        assert marks or not marks_in(text)


@pytest.mark.parametrize(
    "keys, is_shown", [({}, True), ({"submission": "me"}, False), ({"reference": True}, False)]
)
def test_figures_are_public_only_among_a_users_own_bots(desk, keys, is_shown):
    bot = desk.python_bot("me", TALKER.format(mark="MY", last=0), env={"KEY": ""}, **keys)
    desk.config([bot, *builtins("straight")], SMALL, {"move_ms": 5000}, rounds=1, keep_logs="all")
    desk.run("run")
    # A database may be passed on without its config.
    (desk.folder / "tournament.toml").unlink()
    desk.run("report", DB, "-o", "page.html")
    assert ("MY_figure" in (desk.folder / "page.html").read_text()) == is_shown


def test_the_figures_stay_private_in_a_leagues_final(desk):
    desk.config([talker(desk, "ann", "FIRST", 0), *builtins("straight")], SMALL, rounds=1)
    desk.run("run")
    desk.run("init", "final", "--top", 2)
    final = desk.folder / "final/tournament.toml"
    final.write_text(final.read_text().replace("rounds = 100", "rounds = 1"))
    desk.run("run", final)
    for option, is_shown in [("--private", True), ("--public", False)]:
        desk.run("report", "final/tournament.db", option, "-o", "page.html")
        assert ("FIRST_figure" in (desk.folder / "page.html").read_text()) == is_shown


def test_a_newcomer_that_has_not_played_is_not_taken_for_the_bot_that_had_its_name(desk):
    viper = talker(desk, "viper", "FIRST", 0)
    desk.config([viper | {"was": "ann"}, *builtins("straight")], SMALL, rounds=1)
    desk.run("run")
    desk.run("report", "--as", "ann", "-o", "page.html")
    desk.config([viper, {"name": "ann", "builtin": "flood"}], SMALL)
    assert 'no bot "ann" yet' in desk.refusal("report", "--as", "ann", "-o", "page.html")
    assert 'no bot "ann" yet' in desk.refusal("replay", 1, "--as", "ann", "--logs")


@pytest.mark.parametrize(
    "words, shows_own",
    [
        (["--explain"], True),
        (["--logs"], True),
        (["--tick", 2], True),
        (["-o", "match.html"], True),
        (["--tick", 2, "--format", "json"], False),
        ([], False),
    ],
)
def test_a_replay_has_only_the_authors_words(season, words, shows_own):
    def shown(bot):
        text = season.run("replay", match_of(season, "viper", "rival"), "--as", bot, *words).stdout
        text = text or unpacked((season.folder / "match.html").read_text())
        assert_no_common_secret(season, text)
        return text

    assert marks_in(shown("viper")) == ({"SECOND"} if shows_own else set())
    assert marks_in(shown("rival")) == ({"RIVAL"} if shows_own else set())
    onlooker = shown("ann")
    assert marks_in(onlooker) == set() and "DETAIL" not in onlooker
    assert ("no log of ann" if words == ["--logs"] else "viper") in onlooker


def test_paths_are_hidden_wherever_the_store_was(desk):
    lines = [
        'File "/srv/old cup/.snakeladder/versions/0123456789ab/files/lib/a.py", line 2',
        "at f (/home/ta/.cache/snakeladder/lab1/read/0123456789ab/model.js:3)",
        "up/.snakeladder/versions/0123456789ab/files/cut.py",
        f"no file {desk.folder}/weights.bin in {desk.folder}",
        "/home/teacher/.pyenv/lib/random.py",
        "3/4 of /api/versions/2 and /usr/lib/os.py",
    ]
    bot = desk.python_bot("me", f"sys.exit({chr(10).join(lines)!r})")
    desk.config([bot, *builtins("straight")], SMALL, rounds=1)
    desk.run("run")
    desk.environment["HOME"] = "/home/teacher"
    assert re.findall(r"\| (.*)", desk.run("replay", 0, "--explain", "--as", "me").stdout) == [
        'File "lib/a.py", line 2',
        "at f (model.js:3)",
        "cut.py",
        "no file weights.bin in .",
        "~/.pyenv/lib/random.py",
        lines[-1],
    ]


def test_a_page_opens_on_its_bot(season, show):
    page = show("report", season.folder / DB, "--as", "viper")
    assert page.text("#bot h2") == "Your bot: viper" and page.is_in_view("#bot h2")
    assert "Telling losses" in page.texts("#bot h3")
    assert [text.split()[-1] for text in page.texts("#bot pre.end")] == [
        "SECOND-last",
        "FIRST-last",
    ]

    page.click("#bot .forfeit + .forfeit .watch")
    page.press(",")
    assert "viper" in page.text(".snakes [aria-pressed=true]")
    assert marks_in(page.text("#replays .logs")) == {"FIRST"}
    page.click(".snakes [aria-pressed=false]")
    assert "Only its own author" in page.text("#replays .logs")


def test_every_kind_of_bot_gets_a_page(desk, show):
    broken = desk.python_bot("broken", "", build="echo COMPILER; false")
    cheat = desk.python_bot("cheat", "sys.exit('<b>its words')") | {"name": HOSTILE}
    desk.config([*field(12), broken, cheat, *builtins("straight")], SMALL, rounds=1)
    desk.run("run", "--skip-broken")
    desk.config([*field(12), broken, cheat | {"disqualified": "late"}], SMALL, rounds=1)

    page = show("report", "--as", HOSTILE)
    assert page.text("#bot h2") == f"Your bot: {HOSTILE}"
    assert "disqualified: late" in page.text("#bot") and page.text("#bot pre") == "<b>its words"
    page = show("report", "--as", "broken")
    assert "cannot be built" in page.text("#bot")
    page.view("matches")
    assert "no match of your bot" in page.text("#matches")
    last = [row["bot"] for row in desk.json("rank") if row["rank"]][-1]
    page = show("report", "--as", last, at="#history")
    assert "COMPILER" not in page.text("#data")
    assert last in page.js(
        "return Chart.getChart(document.querySelector('#history canvas')).data.datasets.map((set) => set.label)"
    )


def test_any_name_gets_a_file_of_its_own(either_desk):
    desk = either_desk
    plain = ["a_b", "a b", "a-b", "rené", "rene", "-o", "蛇"]
    escaped = {"a/b": "a%2Fb", "a%2Fb": "a%252Fb", "../up": "%2E.%2Fup", "..": "%2E."}
    hashed = ["Éva", "éva", "Al", "al", "🐍" * 99 + "a", "🐍" * 99 + "b"]
    bots = [{"name": name, "builtin": "straight"} for name in [*plain, *escaped, *hashed]]
    desk.config(bots, {"max_ticks": 2}, rounds=1)
    desk.run("run")
    said = desk.run("report", "--each", "pages").stderr
    files = (desk.folder / "pages").iterdir()
    stems = {data_of(file.read_text())["author"]: file.name[:-5] for file in files}
    assert len({stem.casefold() for stem in stems.values()}) == len(bots)
    assert all(re.fullmatch(".+@[0-9a-f]{8}", stems.pop(name)) for name in hashed)
    assert stems == {name: name for name in plain} | escaped
    assert "the page of a/b is pages/a%2Fb.html" in said


def test_a_bot_that_has_left_gets_a_page_only_with_all(desk):
    for names in (["random", "flood"], ["random", "greedy"]):
        desk.config(builtins(*names), SMALL, rounds=1)
        desk.run("run")
    for words, bots in ([], "greedy random"), (["--all"], "flood greedy random"):
        desk.run("report", "--each", "pages", *words)
        assert sorted(file.stem for file in (desk.folder / "pages").iterdir()) == bots.split()


@pytest.mark.parametrize("sample", ["format-1.db", "format-2-full.db"])
def test_an_older_database_gives_pages_too(desk, sample):
    shutil.copy(ROOT / "tests/data" / sample, desk.folder / DB)
    desk.run("report", "--each", "pages")
    authors = [data_of(file.read_text())["author"] for file in (desk.folder / "pages").iterdir()]
    assert sorted(authors) == sorted(row["bot"] for row in desk.json("rank"))


@pytest.mark.parametrize(
    "words, cause",
    [
        ("report", "--each DIR"),
        ("report --as vyper -o out", 'did you mean "viper"'),
        ("report --as viper --private -o out", "does not go with --as"),
        ("report --each out --private", "does not go with --each"),
        ("report --each out --as viper", "does not go with --as"),
        ("report --each out -o out", "does not go with -o"),
        ("report --each out --anchor nobody=0", "nobody"),
        ("report --each tournament.toml", "is no folder"),
        ("replay 0 --as nobody", 'has no bot "nobody"'),
        ("replay 0 --as viper --private -o out", "does not go with --as"),
        ("replay 0 --as viper --bot rival", "does not go with --bot"),
        ("replay --as viper --verify", "does not go with --verify"),
    ],
)
def test_refusals(season, words, cause):
    assert cause in season.refusal(*words.split())
    assert not (season.folder / "out").exists()


def test_an_experiment_is_not_shown_to_an_author(desk):
    shutil.copy(ROOT / "tests/data/format-2-tune.db", desk.folder / DB)
    for words in ("report --each out", "report --as rash -o out", "replay 0 --as rash"):
        assert "commands and parameters" in desk.refusal(*words.split())
