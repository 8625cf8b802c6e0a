"""`prune` beside a running ladder, and `prune --replays`."""

import shutil
import urllib.error
import urllib.request

import pytest
from harness import ROOT, STABLE, builtins, wait_until
from teams import BOARD, PATIENT, stop, team, wait_for_event

DAY_MS = 86_400_000
TALKER = "for _ in boards(): print(os.urandom(20).hex(), file=sys.stderr, flush=True); move()"


@pytest.fixture
def aged(desk):
    """The first two of three rounds are forty days old."""
    bots = [*builtins("flood", "greedy"), desk.python_bot("me", TALKER)]
    desk.config(bots, BOARD, PATIENT, rounds=3, keep_logs="all")
    desk.run("run")
    desk.query("UPDATE matches SET ended_ms = ended_ms - ? WHERE round < 2", 40 * DAY_MS)
    return bots


def all_results(desk):
    tables = desk.json("stats")
    del tables["deaths"]
    return tables, desk.run("export").stdout, desk.contents()[:2]


def test_results_stay_and_every_reader_goes_on(desk, aged):
    before = all_results(desk)
    assert desk.json("prune", "--replays", "30d", "--dry-run")[0]["replays"] == 12
    assert desk.query("SELECT count(*) FROM replays") == [(18,)]
    assert "the replays and logs of 12 matches" in desk.run("prune", "--replays", "30d").stdout
    assert desk.query("SELECT count(*) FROM replays") == [(6,)]
    assert desk.query("SELECT count(*) FROM logs") == [(4,)]
    assert desk.query("SELECT count(*) FROM texts WHERE typeof(text) = 'blob'") == [(4,)]
    assert all_results(desk) == before
    assert desk.json("prune", "--replays", "30d")[0]["replays"] == 0

    losses = desk.json("stats", "--table", "losses")
    assert losses and all(loss["match_id"] >= 12 for loss in losses)
    assert sum(row["matches"] for row in desk.json("stats", "--table", "deaths")) == 36
    assert "12 matches were pruned" in desk.run("replay", "--verify").stderr
    assert "left out 12 matches" in desk.run("export", "--ticks").stderr
    desk.run("report", "-o", "page.html")
    desk.run("replay", 17, "--explain")
    for words in [[], ["--explain"], ["--tick", 1], ["--logs"], ["--verify"], ["-o", "one.html"]]:
        assert "match 0 was pruned" in desk.refusal("replay", 0, *words)
    assert "match 0 was pruned" in desk.refusal("export", "--ticks", "--match", 0)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError) as refusal:
        direct.open(desk.serve() + "api/matches/0")
    assert refusal.value.code == 410 and "pruned" in refusal.value.read().decode()


def test_play_and_rulings_go_on_when_no_replay_is_left(desk, aged):
    desk.run("prune", "--replays", "0s")
    desk.run("report", "-o", "page.html")
    aged[2]["disqualified"] = "copied"
    desk.config(aged, BOARD, PATIENT, rounds=4)
    desk.run("report", "-o", "page.html")
    assert [row["matches"] for row in desk.json("run")] == [8, 8, 0]
    desk.run("replay", "--verify")


def test_a_pruned_file_merges_with_its_backup(desk, aged):
    desk.query("VACUUM INTO ?", str(desk.folder / "backup.db"))
    whole = desk.contents()
    desk.run("prune", "--replays", "30d")
    desk.run("merge", "both.db", "tournament.db", "backup.db")
    assert desk.contents("both.db") == whole
    desk.run("merge", "copy.db", "tournament.db")
    assert desk.contents("copy.db") == desk.contents()
    assert "was pruned" in desk.refusal("merge", "twice.db", "copy.db", "tournament.db")


def test_an_older_file_is_migrated_while_it_still_has_its_replays(desk):
    shutil.copy(ROOT / "tests/data/format-2.db", desk.folder / "tournament.db")
    shutil.copy(ROOT / "tests/data/format-1.toml", desk.folder / "tournament.toml")
    before = desk.run("export").stdout
    desk.run("prune", "--replays", "0s")
    assert desk.query("SELECT count(*) FROM replays") == [(0,)]
    assert desk.run("export").stdout == before


def test_prune_works_while_a_ladder_plays(either_desk):
    desk = either_desk
    desk.config([*builtins("greedy", "random"), team(desk, "ann")], BOARD, PATIENT)
    ladder = desk.start("ladder", "-j", 1)
    wait_for_event(desk, "ann", "joined")
    for edit in range(1, 4):
        team(desk, "ann", f"true # {edit}")
        wait_for_event(desk, "ann", "new_version", edit)
    versions = [
        version for (version,) in desk.query("SELECT version FROM events WHERE bot = 'ann'")
    ]

    def stored():
        desk.run("prune", "--keep", 0)
        return [one for one in versions if (desk.folder / ".snakeladder/versions" / one).exists()]

    # The ladder holds the version in play, and the one before it, whose matches may not have ended.
    wait_until(lambda: len(stored()) <= 2)
    assert stored() == versions[2:]
    last = desk.query("SELECT max(id) FROM matches")[0][0] - 100
    results = f"SELECT {STABLE} FROM results WHERE match_id <= {last}"
    before = desk.query(results)
    assert desk.json("prune", "--replays", "0s")[0]["replays"] > 0
    played = desk.count("bot = 'ann'")
    wait_until(lambda: desk.count("bot = 'ann'") > played + 4)
    assert "warning" not in stop(ladder)
    assert set(before) <= set(desk.query(results)) and desk.query("SELECT * FROM forfeits") == []
    desk.run("replay", "--verify")
