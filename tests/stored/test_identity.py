"""A bot stays itself through renames, and every reader counts the same matches."""

import json
import re

import pytest
from harness import builtins, wait_until
from served import get

DB = "tournament.db"
SMALL = {"width": 10, "height": 10, "max_ticks": 40}
OTHERS = builtins("greedy", "random")


def configure(desk, name, was=None, **keys):
    me = {"name": name, "builtin": "flood"} | ({"was": was} if was else {}) | keys
    desk.config([me, *OTHERS], SMALL, rounds=3, file="draft.toml")
    (desk.folder / "draft.toml").rename(desk.folder / "tournament.toml")


def test_renames_under_a_running_ladder_take_effect_at_once(desk):
    configure(desk, "a")
    desk.run("run")
    address = desk.serve()
    ladder = desk.start("ladder", "-j", 1, "--for", "2m")
    wait_until(lambda: desk.count() > 18)
    for name, was in [("y", "a"), ("z", "y"), ("a", "z"), ("z", "a")]:
        configure(desk, name, was)
        assert any(f"{name} joins the ladder in place of {was}" in line for line in ladder.stderr)
        assert desk.query("SELECT name FROM bots WHERE id = 0") == [(name,)]
    ladder.terminate()
    ladder.communicate()
    assert desk.query("SELECT count(*) FROM entrants") == [(3,)]
    assert desk.run("run", "--dry-run").stdout == "0\n"
    ranking = desk.json("run")
    assert desk.count("bot = 'z'") == ranking[0]["matches"]
    wait_until(lambda: get(address, "/api/ranking") == ranking)


def test_a_late_was_joins_two_records_and_rewrites_no_match(desk):
    for name in "az":
        configure(desk, name)
        desk.run("run")
    seats = desk.query("SELECT * FROM seats")
    configure(desk, "z", "a")
    assert desk.run("run", "--dry-run").stdout == "0\n"
    ranking = desk.json("run")
    assert desk.query("SELECT * FROM seats") == seats
    assert (ranking[0]["bot"], ranking[0]["matches"], desk.count("bot = 'z'")) == ("z", 24, 24)
    assert len(desk.json("rank", DB, "--all")) == 3
    desk.run("merge", "copy.db", DB)
    assert desk.json("rank", "copy.db") == ranking


def test_prev_is_the_same_version_for_players_and_readers(desk):
    def play(room, *names, command=("run",)):
        configure(desk, *names, params={"room": room})
        desk.run(*command)
        return desk.json("match", names[0])[0]["version"]

    play(1, "a")
    play(3, "b", "a")
    third = play(4, "b", "a")
    play(5, "c", "a")
    assert desk.json("match", "c@prev")[0]["version"] == third
    assert {row["version"] for row in desk.json("export", DB, "--bot", "c@prev")} == {third}
    outside = play(6, "c", "a", command=("match", "c"))
    play(7, "c", "a")
    assert desk.json("match", "c@prev")[0]["version"] == outside
    assert f"c@prev is version {outside}" in desk.refusal("rank", DB, "--exclude", "c@prev")


def test_a_reader_refuses_prev_between_an_edit_and_the_next_run(desk):
    versions = []
    for room in (1, 2, 3):
        configure(desk, "a", params={"room": room})
        if room < 3:
            versions += [row["version"] for row in desk.json("run") if row["bot"] == "a"]
    for words in ("export --bot", "rank --exclude", "stats --all", "replay 0 --bot"):
        said = desk.refusal(*words.split(), "a@prev")
        assert f"a@prev is now version {versions[1]}, but there it was {versions[0]}" in said

    def exported(db):
        return {row["version"] for row in desk.json("export", db, "--bot", "a@prev")}

    (desk.folder / "away").mkdir()
    desk.query("VACUUM INTO ?", str(desk.folder / "away/copy.db"))
    assert exported("away/copy.db") == {versions[0]}
    desk.run("run")
    assert exported(DB) == {desk.json("match", "a@prev")[0]["version"]} == {versions[1]}


def ferret_map(desk, db=DB):
    return desk.query("SELECT x, y, visits FROM ferret_cells ORDER BY y, x", db=db)


def map_on_page(desk, *flags):
    desk.run("report", DB, "-o", "page.html", *flags)
    steps = re.search(r'"visits": ?(\[[\d, ]*\])', (desk.folder / "page.html").read_text())[1]
    return [(cell % 10, cell // 10, n) for cell, n in enumerate(json.loads(steps)) if n]


def test_the_views_and_the_ferrets_map_leave_out_a_disqualified_bots_matches(desk):
    desk.config(OTHERS, SMALL, rounds=3)
    desk.run("run", "--db", "without.db")
    without = ferret_map(desk, "without.db")
    configure(desk, "me")
    desk.run("run")
    whole = ferret_map(desk)
    assert map_on_page(desk) == whole != without == map_on_page(desk, "--exclude", "me")

    configure(desk, "me", disqualified="copied")
    assert map_on_page(desk) == without
    desk.run("run")
    desk.run("merge", "copy.db", DB)
    for db in (DB, "copy.db"):
        assert ferret_map(desk, db) == without
        assert (desk.count("counted", db), desk.count("NOT counted", db)) == (6, 12)
        assert desk.query("SELECT sum(counted), count(*) FROM groups", db=db) == [(3, 9)]
    assert {row["counted"] for row in desk.json("export", DB, "--bot", "me")} == {False}
    desk.run("replay", DB, "--verify")

    configure(desk, "me")
    desk.run("run")
    assert ferret_map(desk) == whole and desk.count("NOT counted") == 0


@pytest.mark.parametrize(
    "first, then",
    [
        ({"format": "swiss"}, {"format": "knockout"}),
        ({"format": "round-robin"}, {"format": "swiss"}),
        ({"scenarios": [{"name": "a"}, {"name": "b"}]}, {"scenarios": [{"name": "b"}]}),
    ],
)
def test_the_column_counted_gives_the_matches_of_the_ranking(desk, first, then):
    for keys in (first, then):
        desk.config(builtins("flood", "greedy", "random", "chaser"), SMALL, rounds=2, **keys)
        ranking = desk.json("run")
    counted = desk.query("SELECT bot, count(*) FROM results WHERE counted GROUP BY bot, version")
    assert dict(counted) == {row["bot"]: row["matches"] for row in ranking}
    assert desk.count("NOT counted") > 0
