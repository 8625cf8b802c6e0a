"""Exports that are joined, and the positions of a bot's versions."""

import csv
import io
import json
import re
import shutil

import pytest
from harness import ROOT, builtins

SHORT = {"max_ticks": 20}


def play(desk, folder, *names, **top):
    desk.config(builtins(*names), SHORT, file=f"{folder}/tournament.toml", **{"rounds": 3} | top)
    desk.run("run", f"{folder}/tournament.toml")
    return desk.run("export", f"{folder}/tournament.db").stdout


def label(exported):
    [only] = {row["tournament"] for row in csv.DictReader(io.StringIO(exported))}
    return only


def as_release_1_1(exported):
    return exported.replace(label(exported), "tournament.db")


def matches(desk, joined):
    return {row["bot"]: row["matches"] for row in desk.json("rank", "-", stdin=joined)}


def meetings(desk, joined):
    rows = desk.json("stats", "-", stdin=joined)["head_to_head"]
    return {frozenset((row["bot"], row["opponent"])) for row in rows if row["matches"]}


@pytest.mark.parametrize("rewrite", [str, as_release_1_1])
@pytest.mark.parametrize("repeats_header", [True, False])
def test_joined_exports_keep_their_matches_apart(desk, rewrite, repeats_header):
    pairs = [("flood", "straight"), ("greedy", "random")]
    one, other = (rewrite(play(desk, pair[0], *pair, seed=1)) for pair in pairs)
    joined = one + (other if repeats_header else other.partition("\n")[2])
    assert meetings(desk, joined) == set(map(frozenset, pairs))
    assert set(matches(desk, joined).values()) == {6}


def test_two_databases_of_one_config_both_count(desk):
    one, other = (play(desk, folder, "flood", "greedy", seed=987654321) for folder in "ab")
    assert label(one) != label(other)
    assert re.fullmatch(r"tournament\.db#[0-9a-f]{12}", label(one))
    assert desk.run("export", desk.folder / "a/tournament.db").stdout == one
    assert matches(desk, one + other) == {"flood": 12, "greedy": 12}
    assert "twice" in desk.refusal("rank", "-", stdin=as_release_1_1(one) + as_release_1_1(other))


def test_old_exports_of_other_versions_on_one_seed_are_refused(desk):
    one = as_release_1_1(play(desk, "a", "flood", "greedy"))
    other = re.sub(r",(flood|greedy),", r",\1,new", one)
    assert "seat 0 is twice" in desk.refusal("rank", "-", stdin=one + other)


def test_two_bots_rows_join_only_if_they_are_of_one_match(desk):
    play(desk, "a", "flood", "greedy")
    one, other = (
        desk.run("export", "a/tournament.db", "--bot", bot).stdout for bot in ("flood", "greedy")
    )
    assert meetings(desk, one + other) == {frozenset(("flood", "greedy"))}
    earlier = re.sub(r",\d{4}(-\d\d-\d\d )", r",1999\1", other)
    assert "another time" in desk.refusal(
        "rank", "-", stdin=as_release_1_1(one) + as_release_1_1(earlier)
    )


def test_a_copy_that_played_on_adds_only_its_new_matches(desk):
    early = play(desk, "a", "flood", "greedy", seed=1)
    shutil.copytree(desk.folder / "a", desk.folder / "b", symlinks=True)
    one = play(desk, "a", "flood", "greedy", "random", seed=1)
    other = play(desk, "b", "flood", "greedy", "chaser", seed=1)
    assert len({label(early), label(one), label(other)}) == 3
    assert matches(desk, one + early + other) == {
        "flood": 18,
        "greedy": 18,
        "random": 12,
        "chaser": 12,
    }
    assert frozenset(("random", "chaser")) not in meetings(desk, one + other)
    assert "left out 6 matches" in desk.run("rank", "-", stdin=one + other).stderr


def without_column(exported, name):
    rows = list(csv.reader(io.StringIO(exported)))
    gone = rows[0].index(name)
    text = io.StringIO()
    csv.writer(text).writerows(row[:gone] + row[gone + 1 :] for row in rows)
    return text.getvalue()


def test_a_match_counts_once_in_however_many_exports_it_is(desk):
    desk.config(builtins("flood", "greedy"), SHORT, rounds=6, seed=1)
    for shard in (0, 1):
        desk.run("run", "--shard", f"{shard}/2", "--db", f"{shard}.db")
    desk.run("merge", "all.db", "0.db", "1.db")
    first, second, merged = (desk.run("export", db).stdout for db in ("0.db", "1.db", "all.db"))
    one_bot = desk.run("export", "1.db", "--bot", "flood").stdout
    expected = [pytest.approx(row, abs=1e-4) for row in desk.json("rank", "-", stdin=merged)]
    assert matches(desk, merged) == {"flood": 12, "greedy": 12}
    for parts in ([first, merged], [merged, second], [first, second], [one_bot, merged, merged]):
        assert desk.json("rank", "-", stdin="".join(parts)) == expected
    published = without_column(second, "seed") + without_column(merged, "seed")
    assert desk.json("rank", "-", stdin=published) == expected


def test_old_read_only_databases_get_labels_of_their_own(either_desk):
    desk = either_desk
    labels = set()
    # Each file holds these in turn, as when they are fetched to one place.
    samples = ["format-1.db", "format-1-history.db", "format-2.db"]
    for path in ("a/t.db", "b/t.db"):
        for sample in samples:
            db = desk.write(path, (ROOT / "tests/data" / sample).read_bytes(), mode=0o444)
            labels.add(label(desk.run("export", path).stdout))
            db.chmod(0o644)
    assert len(labels) == 6


def test_positions_are_of_one_version_unless_all_are_asked_for(desk):
    versions = []
    for sprint in (True, False):
        me = {"name": "me", "builtin": "flood", "params": {"sprint": sprint}}
        desk.config([me, *builtins("greedy")], SHORT, rounds=1)
        versions += [row["version"] for row in desk.json("run") if row["bot"] == "me"]
    old, new = versions

    def exported(*flags):
        lines = desk.run("export", "tournament.db", "--positions", *flags).stdout.splitlines()
        return {line["version"] for line in map(json.loads, lines) if line["bot"] == "me"}

    assert exported("--bot", "me") == {new}
    assert exported("--bot", f"me@{old}") == exported("--bot", "me@prev") == {old}
    assert exported("--bot", "me", "--all") == exported() == {old, new}
