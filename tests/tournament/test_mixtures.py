"""The format that seats copies of a bot, and all that must be right at a table with copies."""

import collections
import itertools
import math

import pytest
from harness import builtins
from machines import add_machines, worker

BOARD = {"width": 12, "height": 12, "max_ticks": 40}
THREE = builtins("flood", "greedy", "random")
FIVE = THREE + builtins("straight", "chaser")

# It ends each match that it is kept for, and tells its seed and how many it has played.
KEPT = """
    import random
    print("ascii", flush=True)
    played = 0
    for line in sys.stdin:
        if line.startswith("match "):
            played += 1
            seed = int(line.split()[1].removeprefix("seed="))
            chance = random.Random(seed)
            print(f"stat: seed={seed} played={played}", file=sys.stderr, flush=True)
        elif line == "\\n":
            move(chance.choice("rdlu"))
        elif line == "end\\n":
            print("ready", flush=True)
"""


def mixtures(desk, bots=THREE, board=BOARD, **keys):
    desk.config(bots, board, **{"format": "mixtures", "players": 4, "rounds": 2} | keys)


def seats_by_match(desk, columns="bot, place", where="1", db="tournament.db"):
    matches = collections.defaultdict(list)
    sql = f"SELECT match_id, {columns} FROM results WHERE {where} ORDER BY match_id, seat"
    for match, *seat in desk.query(sql, db=db):
        matches[match].append(tuple(seat))
    return matches


def tables_in(desk, round):
    """Counts the matches of each table."""
    matches = seats_by_match(desk, "bot", f"round = {round}").values()
    return collections.Counter(tuple(sorted(bot for bot, in seats)) for seats in matches)


def all_tables(bots, players):
    return set(itertools.combinations_with_replacement(sorted(b["name"] for b in bots), players))


def is_invasion(table):
    return sorted(collections.Counter(table).values()) == [1, len(table) - 1]


@pytest.mark.parametrize("bots, players", [(THREE, 4), (THREE, 2), (THREE, 1), (THREE[:1], 3)])
def test_each_round_has_every_table_once(desk, bots, players):
    mixtures(desk, bots, players=players)
    tables = all_tables(bots, players)
    counted = desk.run("run", "--dry-run")
    assert (int(counted.stdout), counted.stderr) == (2 * players * len(tables), "")
    assert "sample" not in desk.run("run").stderr
    assert tables_in(desk, 0) == tables_in(desk, 1) == {table: players for table in tables}
    assert "all as stored" in desk.run("replay", "--verify").stdout
    assert {row["bot"] for row in desk.json("stats")["profiles"]} == {b["name"] for b in bots}


def test_copies_are_neighbours_only_as_often_as_by_chance(desk):
    mixtures(desk, THREE[:2], BOARD | {"max_ticks": 1}, rounds=300)
    desk.run("run")
    even = [s for s in seats_by_match(desk, "bot").values() if s.count(s[0]) == 2]
    assert len(even) == 1200
    assert sum(seats[0] == seats[2] for seats in even) / len(even) == pytest.approx(1 / 3, abs=0.08)


def test_a_sample_keeps_the_invasions_and_says_so(desk):
    mixtures(desk, FIVE, max_tables=45)
    told = "70 tables of 4, so each round plays a sample of 45 (max_tables), which includes the 20 "
    counted = desk.run("run", "--dry-run")
    assert int(counted.stdout) == 2 * 45 * 4 and told in counted.stderr
    assert told in desk.run("run").stderr and told in desk.run("stats").stderr
    first, second = set(tables_in(desk, 0)), set(tables_in(desk, 1))
    assert len(first) == len(second) == 45 and first | second == all_tables(FIVE, 4)
    assert first & second == set(filter(is_invasion, all_tables(FIVE, 4)))

    mixtures(desk, FIVE)
    assert f"played {2 * 25 * 4} matches" in desk.run("run").stderr
    assert tables_in(desk, 0) == {table: 4 for table in all_tables(FIVE, 4)}
    assert "sample" not in desk.run("stats").stderr

    mixtures(desk, FIVE, max_tables=19)
    assert "too small to include the 20 " in desk.run("run", "--dry-run").stderr


@pytest.mark.parametrize(
    "bots, keys, cause",
    [
        (3, {"rounds": 10**9}, "60,000,000,000 matches"),
        (4, {"rounds": 3000, "players": 64}, "960,000,000 matches with 61,440,000,000 results"),
        (3, {"rounds": 10**12, "players": 64}, "1.4e+17 matches"),
        (100, {"players": 64}, f"100 bots can form {math.comb(163, 64):.2g} tables of 64"),
        (3, {"max_tables": 0}, "max_tables = 0 is out of range"),
        (4, {"max_tables": 9, "format": "random"}, "tournament.toml:5: max_tables goes with"),
        (0, {}, "fewer bots than seats"),
    ],
)
def test_a_bad_design_is_refused_before_anything_is_made(desk, bots, keys, cause):
    field = builtins(*(f"random{number}" for number in range(bots)))
    mixtures(desk, field, {"width": 64, "height": 64, "max_ticks": 1}, **keys)
    assert cause in desk.refusal("run", "--matches", 1)
    assert cause in desk.refusal("run", "--dry-run")
    assert not (desk.folder / "tournament.db").exists()


def test_a_ladder_needs_a_bot_for_each_seat_and_can_follow_mixtures(desk):
    mixtures(desk)
    assert "fewer bots than seats" in desk.refusal("ladder", "--matches", 8)
    desk.run("run")
    mixtures(desk, FIVE)
    desk.run("ladder", "--matches", 8)
    assert desk.count() == 2 * 15 * 4 + 8


def test_the_same_matches_come_however_the_plan_grew(desk):
    def played(db):
        matches = seats_by_match(desk, "round, seed, bot, place, length", db=db)
        return sorted(matches.values())

    mixtures(desk, THREE[1:], rounds=1)
    desk.run("run", "--matches", 7)
    mixtures(desk)
    desk.run("run", "--matches", 30)
    desk.run("run")
    desk.run("run", "--db", "fresh.db")
    assert played("tournament.db") == played("fresh.db")


def test_a_round_robin_keeps_its_matches_when_it_becomes_mixtures(desk):
    desk.config(FIVE, BOARD, players=3, rounds=1)
    desk.run("run", "--matches", 20)
    mixtures(desk, FIVE, players=3, rounds=1)
    desk.run("run")
    assert tables_in(desk, 0) == {table: 3 for table in all_tables(FIVE, 3)}
    starts = "SELECT count(DISTINCT group_id || bot) FROM results WHERE seat = 0 AND group_id < 10"
    assert desk.query(starts) == [(30,)]


def test_shards_of_a_sample_merge_to_what_one_machine_plays(desk):
    mixtures(desk, FIVE, max_tables=30)
    desk.run("run")
    for index in range(2):
        desk.run("run", "--shard", f"{index}/2", "--db", f"{index}.db")
    assert "the plan is complete" in desk.run("merge", "all.db", "0.db", "1.db").stderr
    assert desk.contents("all.db") == desk.contents()
    assert "a sample of 30" in desk.run("rank", "all.db").stderr
    mixtures(desk, FIVE, max_tables=31)
    desk.run("run", "--shard", "1/2", "--db", "other.db")
    assert "ids do not agree" in desk.refusal("merge", "bad.db", "0.db", "other.db")


def test_the_ranking_counts_a_match_once_and_the_statistics_each_snake(desk):
    mixtures(desk, rounds=6)
    desk.run("run")
    matches = seats_by_match(desk).values()
    stats = desk.json("stats")
    for row in stats["ranking"]:
        own = [seats for seats in matches if row["bot"] in dict(seats)]
        tops = [({bot for bot, place in seats if place == 1}, dict(seats)) for seats in own]
        wins = sum(top == {row["bot"]} and len(bots) > 1 for top, bots in tops)
        assert (row["matches"], row["wins"]) == (len(own), wins)
        assert row["draws"] == sum(row["bot"] in top for top, _ in tops) - wins

    assert len(stats["head_to_head"]) == 3
    for row in stats["head_to_head"]:
        met = [seats for seats in matches if {row["bot"], row["opponent"]} <= set(dict(seats))]
        scores = [
            (place < other) + (place == other) / 2
            for seats in met
            for (bot, place), (opponent, other) in itertools.permutations(seats, 2)
            if (bot, opponent) == (row["bot"], row["opponent"])
        ]
        assert row["matches"] == len(met)
        assert row["score"] == pytest.approx(sum(scores) / len(scores), abs=1e-3)

    lengths = dict(desk.query("SELECT bot, avg(length) FROM results GROUP BY bot"))
    assert {r["bot"]: r["length"] for r in stats["profiles"]} == pytest.approx(lengths, abs=0.06)
    ends = collections.Counter()
    for row in stats["deaths"]:
        ends[row["bot"], row["cause"]] += row["matches"]
        assert row["share"] == pytest.approx(row["matches"] / (6 * 15 * 16 / 3), abs=1e-3)
    assert ends == collections.Counter(
        desk.query("SELECT bot, coalesce(death, 'survived') FROM results")
    )

    losses = desk.json("stats", "tournament.db", "greedy")["losses"]
    by_id = seats_by_match(desk)
    assert losses and all(("greedy", 1) not in by_id[row["match_id"]] for row in losses)


def test_the_ratings_solve_the_model_on_pairs_of_different_bots(desk):
    mixtures(desk, rounds=6)
    desk.run("run")
    elo = {row["bot"]: row["elo"] for row in desk.json("rank", "--prior", 0)}
    surprise = collections.Counter()
    for seats in seats_by_match(desk).values():
        for (bot, place), (rival, other) in itertools.permutations(seats, 2):
            if bot != rival:
                expected = 1 / (1 + 10 ** ((elo[rival] - elo[bot]) / 400))
                surprise[bot] += (place < other) + (place == other) / 2 - expected
    assert list(surprise.values()) == pytest.approx([0, 0, 0], abs=0.2)


def test_an_export_ranks_like_its_database(desk):
    scenarios = [{"name": "duel", "players": 2}, {"name": "crowd", "players": 4}]
    mixtures(desk, scenarios=scenarios, rounds=4)
    desk.run("run")
    desk.write("all.csv", desk.run("export").stdout)
    for stored, read in zip(desk.json("rank"), desk.json("rank", "all.csv"), strict=True):
        for column in ("bot", "elo", "error", "matches", "wins", "draws", "ferret_visits"):
            assert read[column] == pytest.approx(stored[column])


def test_each_copy_is_a_process_with_a_seed_of_its_own_on_any_machine(either_desk):
    desk = either_desk
    bots = [desk.python_bot("me", KEPT, keep_alive=True), *builtins("greedy")]
    mixtures(desk, bots, limits={"move_ms": 2000}, players=3, rounds=1)
    add_machines(desk, worker(desk, "box"))
    desk.run("run", "-j", 1)
    desk.run("run", "--on", "box", "--db", "box.db")
    assert desk.contents() == desk.contents("box.db") and desk.forfeits("me") == []
    seeds = desk.query("SELECT match_id, last FROM metrics WHERE name = 'seed'")
    assert len(set(seeds)) == len(seeds) == 3 * (1 + 2 + 3)
    assert desk.query("SELECT max(last) > 1 FROM metrics WHERE name = 'played'") == [(1,)]


def test_replay_tells_copies_apart(desk):
    bots = [desk.python_bot("me", KEPT, keep_alive=True), *builtins("greedy")]
    mixtures(desk, bots, limits={"move_ms": 2000}, players=3, rounds=1)
    desk.run("run")
    wanted = [("me",), ("greedy",), ("me",)]
    match = next(id for id, seats in seats_by_match(desk, "bot").items() if seats == wanted)
    explained = desk.run("replay", match, "--explain").stdout
    assert "me (seat " in explained and "greedy (seat " not in explained
    assert "me (seat 2)" in desk.run("replay", match, "--tick", 1).stdout

    assert "me had seats 0, 2 in match" in desk.run("replay", match, "--bot", "me").stderr
    sql = "SELECT seat, last FROM metrics WHERE match_id = ? AND name = 'seed'"
    for seat, seed in desk.query(sql, match):
        again = desk.run("replay", match, "--bot", "me", "--seat", seat).stdout
        assert f"seed={seed:.0f} " in again and "every move was the same" in again
    assert "--seat 1: me had seats 0, 2" in desk.refusal("replay", match, "--bot=me", "--seat=1")
    assert "goes with --bot" in desk.refusal("replay", match, "--seat", 1)
