"""What lies inside one author's upload is never another's, and no upload is lost without a word."""

import pytest
from uploads import BOT, bots, deliver, source_of, zipped

NEW = BOT + "# new"
OF_SMITHJO = "smithjo_1234_99999_bot.py"
BAITS = [
    {"bot.py": NEW, OF_SMITHJO: NEW},
    {OF_SMITHJO: NEW},
    {"bob.zip": zipped({"bot.py": NEW})},
    {"mine/bot.py": NEW, "bob/other.py": NEW},
]


@pytest.fixture
def league(desk):
    deliver(desk, {"ann/bot.py": BOT, "bob/bot.py": BOT, "smithjo_1234_5000_bot.py": BOT})
    desk.run("init", "--from", "in")
    return desk


def rivals(desk):
    return {name: (bots(desk)[name], source_of(desk, name)) for name in ("bob", "smithjo")}


@pytest.mark.parametrize("files", BAITS)
@pytest.mark.parametrize("sent", ["ann.zip", "new/ann", "late.zip", "--name ann snakebot.zip"])
def test_a_known_upload_is_its_authors_whatever_it_holds(league, sent, files):
    before = rivals(league)
    for archive in ("ann.zip", "snakebot.zip"):
        league.write(archive, zipped(files))
    league.write("late.zip", zipped({f"ann/{name}": file for name, file in files.items()}))
    deliver(league, files, "new/ann")
    said = league.run("add", *sent.split()).stderr
    assert rivals(league) == before, said
    if sent != "late.zip" or OF_SMITHJO in files:
        assert "updated ann" in said and len(bots(league)) == 3


def test_a_path_in_an_authors_folder_is_not_a_rivals_upload(league):
    before = rivals(league)
    deliver(league, {"bob.zip": zipped({"bot.py": NEW})}, "new/ann")
    assert "updated ann" in league.run("add", "new/ann/bob.zip").stderr
    deliver(league, {OF_SMITHJO: NEW}, "new/ann")
    for file in ("bob.zip", OF_SMITHJO):
        assert "lies in that of ann" in league.refusal("add", f"new/ann/{file}")
    assert rivals(league) == before


def test_a_newcomers_repository_is_not_split(league):
    before = rivals(league)
    deliver(league, {".git/HEAD": "", "bob/bot.py": NEW, OF_SMITHJO: NEW}, "new/dan")
    assert "is a git repository" in league.refusal("add", "new/dan")
    deliver(league, {"bot.py": NEW}, "new/dan")
    assert "entered dan" in league.run("add", "new/dan").stderr and rivals(league) == before


def test_name_takes_an_upload_with_a_sparring_partner(league):
    before = rivals(league)
    league.write("snakebot.zip", zipped({"bot.py": NEW, "bob/bot.py": NEW}))
    league.run("add", "--name", "ann", "snakebot.zip")
    assert source_of(league, "ann") == NEW and rivals(league) == before


def test_name_does_not_give_a_bot_its_rivals_later_uploads(league):
    deliver(league, {OF_SMITHJO: NEW}, "hook")
    league.run("add", "--name", "ann", "hook")
    deliver(league, {"smithjo_1234_100000_bot.py": NEW + "er"}, "late")
    league.run("add", "late")
    assert (source_of(league, "ann"), source_of(league, "smithjo")) == (NEW, NEW + "er")


@pytest.mark.parametrize("bots_in_class", [["al/bot.py", "bo/bot.py"], ["bot.py"]])
def test_hidden_uploads_are_named(desk, bots_in_class):
    files = {f"class/{name}": BOT for name in bots_in_class}
    desk.write("all.zip", zipped(files | {".fay.zip": zipped({"bot.py": BOT})}))
    assert ".fay.zip is hidden" in desk.run("init", "--from", "all.zip").stderr
    deliver(desk, {".carl/bot.py": BOT, "di/bot.py": BOT, "ed/bot.py": BOT}, "subs")
    assert ".carl is hidden" in desk.run("add", "subs").stderr


def test_an_archive_of_one_known_folder_is_not_entered_as_a_new_team(league):
    for archive in ("week2.zip", "snakebot.zip"):
        league.write(archive, zipped({"ann/bot.py": NEW}))
    before = bots(league)
    assert "holds only the folder ann" in league.refusal("add", "snakebot.zip")
    assert bots(league) == before
    league.run("add", "week2.zip")
    assert source_of(league, "ann") == NEW and bots(league).keys() == before.keys()


def test_a_newcomer_is_not_given_the_name_that_a_renamed_bot_was_entered_under(league):
    config = league.folder / "tournament.toml"
    config.write_text(config.read_text().replace('name = "smithjo"', 'name = "viper"'))
    deliver(league, {"smithjo_7777_6000_bot.py": NEW}, "late")
    league.run("add", "late")
    assert (source_of(league, "viper"), source_of(league, "smithjo-2")) == (BOT, NEW)


def test_the_name_of_a_bot_that_has_left_stays_its_authors(league):
    league.run("run")
    config = league.folder / "tournament.toml"
    config.write_text(config.read_text().partition('[[bot]]\nname = "smithjo"')[0])
    deliver(league, {"smithjo_1111_6000_bot.py": NEW, "smithjo_1234_7000_bot.py": BOT}, "late")
    league.run("add", "late")
    assert (source_of(league, "smithjo"), source_of(league, "smithjo-2")) == (BOT, NEW)


def test_a_mention_of_a_rivals_package_does_not_make_a_download_one_project(league):
    fay = "from os import path  # as eve does\n" + BOT
    deliver(
        league, {"dan/bot.py": BOT, "eve/bot.py": BOT, "eve/__init__.py": "", "fay.py": fay}, "dl"
    )
    assert "3 entered" in league.run("add", "dl").stderr


def test_two_authors_who_name_their_work_after_the_week_stay_two(league):
    deliver(league, {"dan/week2/bot.py": BOT, "eve/week2/bot.py": NEW}, "inbox")
    for author in ("dan", "eve"):
        league.run("add", f"inbox/{author}")
    assert (source_of(league, "dan"), source_of(league, "eve")) == (BOT, NEW)


def test_name_warns_when_it_finds_a_renamed_bot(league):
    config = league.folder / "tournament.toml"
    config.write_text(config.read_text().replace('name = "ann"', 'name = "viper"'))
    league.write("snakebot.zip", zipped({"bot.py": NEW}))
    assert "--name ann means viper" in league.run("add", "--name", "ann", "snakebot.zip").stderr
    assert source_of(league, "viper") == NEW


def test_a_newcomers_kit_is_one_upload(league):
    league.run("init", "zoe", "--like", "tournament.toml")
    with open(league.folder / "zoe/bots/python/bot.py", "a") as starter:
        starter.write("# mine\n")
    league.run("add", "zoe")
    assert len(bots(league)) == 4 and source_of(league, "zoe").endswith("# mine\n")


def test_a_script_and_its_package_are_one_upload(league):
    files = {
        "play.py": "from parts import help\n" + BOT,
        "parts/__init__.py": "",
        "parts/help.py": "",
    }
    league.write("cy.zip", zipped(files))
    league.run("add", "cy.zip")
    assert len(bots(league)) == 4 and "play.py" in bots(league)["cy"]["command"]


def test_a_link_or_a_text_from_canvas_gets_its_author_a_bot_and_replaces_none(league):
    sent = ["joeb_1002_link.html", "sueq_LATE_1003_text.html", "smithjo_1234_link.html"]
    deliver(league, dict.fromkeys(sent, "<p>"), "week2")
    said = league.run("add", "week2").stderr
    assert "its earlier upload plays on" in said and source_of(league, "smithjo") == BOT
    assert bots(league)["joeb"]["not_understood"] and bots(league)["sueq"]["late"]
    deliver(league, {"joeb_1002_7000_bot.py": NEW, "sueq_1003_link.html": "<p>"}, "week3")
    league.run("add", "week3")
    assert len(bots(league)) == 5 and source_of(league, "joeb") == NEW
