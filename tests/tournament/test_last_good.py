"""An upload that cannot play costs its team nothing but that upload."""

import pytest
from harness import builtins, wait_until
from teams import BOARD, PATIENT, events_of, rows_by_bot, stop, team, wait_for_event

RIVALS = builtins("straight", "random")
BROKEN = "echo 'bot.c:1:1: error: no good' >&2; exit 1"


def enter(desk, *bots, limits=PATIENT, **top):
    desk.config([*bots, *RIVALS], BOARD, limits, rounds=2, **top)


@pytest.mark.parametrize("command", [["ladder", "--matches", 12], ["run", "--skip-broken"]])
@pytest.mark.parametrize("database", ["tournament.db", "next-week.db"])
def test_the_last_good_version_plays_after_a_restart(either_desk, command, database):
    desk = either_desk
    enter(desk, team(desk, "ann"))
    good = rows_by_bot(desk.json("ladder", "--matches", 12))["ann"]["version"]
    team(desk, "ann", BROKEN)
    for _ in range(2):
        played = desk.run(*command, "--db", database)
        assert "its last version plays on" in played.stderr
        assert f"ann cannot play as it is, so {good} plays on" in played.stdout
    ann = rows_by_bot(desk.json("rank", database))["ann"]
    assert (ann["version"], ann["status"]) == (good, "build_failed") and ann["rank"]
    failures = desk.query(
        "SELECT version, detail FROM events WHERE event = 'build_failed'", db=database
    )
    assert len(failures) == 1 and failures[0][0] != good and "no good" in failures[0][1]

    team(desk, "ann", "true # mended")
    ann = rows_by_bot(desk.json(*command, "--db", database))["ann"]
    assert ann["version"] != good and ann["status"] is None


def test_a_plain_run_still_refuses_an_authors_broken_edit(desk):
    enter(desk, team(desk, "ann"))
    desk.run("run")
    team(desk, "ann", BROKEN)
    assert "--skip-broken" in desk.refusal("run")


def test_the_version_of_this_database_goes_before_a_later_one_of_the_store(desk):
    enter(desk, team(desk, "ann"))
    good = rows_by_bot(desk.json("run"))["ann"]["version"]
    team(desk, "ann", "true # only tried")
    desk.run("match", "ann")
    team(desk, "ann", BROKEN)
    desk.run("prune", "--keep", 0)
    assert rows_by_bot(desk.json("run", "--skip-broken"))["ann"]["version"] == good


def test_it_follows_a_rename_and_keeps_a_gauntlets_first_bot(desk):
    enter(desk, team(desk, "ann"), format="gauntlet")
    before = rows_by_bot(desk.json("run"))["ann"]
    enter(desk, team(desk, "viper", BROKEN, was="ann"), format="gauntlet")
    viper = rows_by_bot(desk.json("run", "--skip-broken"))["viper"]
    assert (viper["version"], viper["matches"]) == (before["version"], before["matches"])


@pytest.mark.parametrize("is_understood", [True, False])
def test_a_newcomer_with_an_old_name_gets_none_of_the_renamed_bots_versions(desk, is_understood):
    enter(desk, team(desk, "ann"))
    desk.run("run")
    enter(desk, team(desk, "viper", was="ann"))
    desk.run("run")
    puzzling = {"name": "ann", "dir": "bots/ann", "not_understood": "it has two main files"}
    enter(desk, team(desk, "viper"), team(desk, "ann", BROKEN) if is_understood else puzzling)
    assert desk.json("versions", "ann") == []
    assert rows_by_bot(desk.json("run", "--skip-broken"))["ann"]["version"] is None
    assert desk.json("versions", "ann") == []
    desk.refusal("match", "ann@prev")


def test_a_name_is_not_handed_on_before_its_bots_rename_is_stored(desk):
    ann = team(desk, "ann", submission="ann.zip")
    enter(desk, ann)
    desk.run("run")
    viper, newcomer = ann | {"name": "viper"}, team(desk, "new", BROKEN) | {"name": "ann"}
    enter(desk, viper, newcomer)
    for words in (
        ["run", "--skip-broken"],
        ["report", "--each", "pages"],
        ["replay", 1, "--as", "ann"],
    ):
        assert 'play once with was = "ann"' in desk.refusal(*words)
    enter(desk, viper | {"was": "ann"})
    desk.run("run")
    enter(desk, viper, newcomer, viper | {"name": "copy"})
    rows = rows_by_bot(desk.json("run", "--skip-broken"))
    assert rows["ann"]["version"] is None and rows["viper"]["rank"] and rows["copy"]["rank"]


def test_a_ladder_leaves_a_disqualified_and_renamed_bot_its_versions(desk):
    enter(desk, team(desk, "ann"))
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    wait_for_event(desk, "ann", "joined")
    ousted = team(desk, "ann") | {"name": "ousted", "disqualified": "copied"}
    enter(desk, ousted | {"was": "ann"})
    wait_for_event(desk, "ousted", "disqualified")
    enter(desk, ousted, team(desk, "new", BROKEN) | {"name": "ann"})
    wait_for_event(desk, "ann", "build_failed")
    stop(ladder)
    assert rows_by_bot(desk.json("run", "--skip-broken"))["ann"]["version"] is None
    assert [row["bot"] for row in desk.json("versions")].count("ousted") == 1


def test_an_upload_that_is_not_understood_leaves_the_team_playing(desk):
    puzzling = {"name": "ann", "dir": "bots/ann", "not_understood": "it has two main files"}
    enter(desk, team(desk, "ann"))
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    wait_for_event(desk, "ann", "joined")
    enter(desk, puzzling)
    wait_for_event(desk, "ann", "build_failed")
    stop(ladder)
    planned = int(desk.run("run", "--dry-run").stdout)
    before = desk.count()
    ann = rows_by_bot(desk.json("run"))["ann"]
    assert ann["status"] == "build_failed" and ann["rank"] and desk.count() - before == planned
    assert events_of(desk, "ann") == ["joined", "build_failed"]


def test_the_final_has_the_leaders_last_good_version(desk):
    desk.config(
        [team(desk, "ann"), team(desk, "bo"), {"name": "dead", "command": "false"}], BOARD, PATIENT
    )
    good = rows_by_bot(desk.json("run"))["ann"]["version"]
    team(desk, "ann", BROKEN)
    desk.run("ladder", "--matches", 2)
    assert "ann cannot play as it is" in desk.run("init", "final", "--top", 2).stderr
    assert (
        rows_by_bot(desk.json("run", "final/tournament.toml", "--matches", 2))["ann"]["version"]
        == good
    )


def test_the_final_names_a_leader_whose_new_version_has_hardly_played(desk):
    leader = {"name": "ann", "builtin": "flood"}
    enter(desk, leader)
    desk.run("ladder", "--matches", 600)
    enter(desk, leader | {"params": {"sprint": False}})
    desk.run("ladder", "--matches", 0)
    assert "ann is left out, although ann@" in desk.run("init", "final", "--top", 2).stderr


@pytest.mark.parametrize("when", ["in play", "at the start"])
def test_a_fix_does_not_wait_for_the_hanging_build_before_it(desk, when):
    enter(desk, team(desk, "ann"))
    desk.run("ladder", "--matches", 6)
    if when == "at the start":
        team(desk, "ann", "sleep 200")
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    if when == "in play":
        assert any("waits for a change" in line for line in ladder.stderr)
        team(desk, "ann", "sleep 200")
    assert any("building ann" in line for line in ladder.stderr)
    team(desk, "ann", "true # mended")
    wait_for_event(desk, "ann", "new_version")
    stop(ladder)
    given_up = ["build_failed"] if when == "at the start" else []
    assert events_of(desk, "ann") == ["joined", *given_up, "new_version"]


def test_a_fix_in_the_config_does_not_wait_for_a_start_that_hangs(desk):
    ann = team(desk, "ann", "sleep 200")
    enter(desk, ann)
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    assert any("building ann" in line for line in ladder.stderr)
    enter(desk, ann | {"build": "true"})
    wait_for_event(desk, "ann", "joined")
    stop(ladder)


def test_renaming_a_broken_bot_is_one_event(desk):
    enter(desk, team(desk, "ann", BROKEN))
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    wait_for_event(desk, "ann", "build_failed")
    enter(desk, team(desk, "ann", BROKEN) | {"name": "viper", "was": "ann"})
    assert any("viper cannot play" in line for line in ladder.stderr)
    stop(ladder)
    assert events_of(desk, "viper") == ["build_failed", "renamed"]


def test_a_build_that_has_run_out_of_time_does_not_hold_up_the_next_start(desk):
    limits = PATIENT | {"build_ms": 2000}
    enter(desk, team(desk, "ann"), limits=limits)
    desk.run("ladder", "--matches", 6)
    team(desk, "ann", "sleep 60")
    said = desk.run("ladder", "--matches", 6).stderr
    assert said.index("building ann") < said.index("plays on")
    # It is tried again, but only once the others play.
    ladder = desk.start("ladder", "--stay", "--until-error", 400)
    assert "plays on" in next(line for line in ladder.stderr if "ann" in line)
    assert any("building ann" in line for line in ladder.stderr)
    stop(ladder)


def test_a_weeks_uploads_are_built_a_few_at_a_time(desk):
    enter(desk)
    ladder = desk.start(
        "ladder", "--stay", "--until-error", 400, stderr=(desk.folder / "log").open("w")
    )
    desk.wait_for_matches()
    slow = [team(desk, f"slow{number}", f"sleep 100 # {number}") for number in range(6)]

    def builds_begun():
        return (desk.folder / "log").read_text().count("building slow")

    enter(desk, *slow, {"name": "last", "builtin": "greedy"})
    wait_for_event(desk, "last", "joined")
    wait_until(lambda: builds_begun() >= 4)
    assert builds_begun() == 4
    team(desk, "slow0")
    wait_for_event(desk, "slow0", "joined")
    stop(ladder)
