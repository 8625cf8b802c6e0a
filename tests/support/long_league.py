"""Makes the database of a league that has run for long, without the wait."""

import contextlib
import random
import sqlite3

from harness import builtins


def make_long_league(desk, bots, versions, groups_per_version=10):
    """Each bot has had so many earlier versions. One bot at a time was edited, and its new version
    met the versions that the others had then. The results are drawn from hidden ratings, and the
    replays count as pruned.
    """
    desk.config(builtins(*(f"random{bot}" for bot in range(bots))), {"max_ticks": 5})
    desk.run("ladder", "--matches", 2)
    luck = random.Random(1)
    edits = [luck.sample(range(bots), bots) for _ in range(versions + 1)]
    elos = [luck.gauss(0, 200) for _ in range(bots)]
    current, entrants, matches, seats = {}, [], [], []
    for generation, order in enumerate(edits):
        for bot in order:
            elos[bot] += luck.gauss(2, 20)
            # The config's own versions have the first ids, and come last.
            current[bot] = bot if generation == versions else bots + len(entrants)
            if generation < versions:
                entrants.append((current[bot], bot, f"random{bot}", f"{generation:012x}"))
            rivals = [other for other in current if other != bot]
            for rival in luck.choices(rivals, k=groups_per_version) if rivals else []:
                chance = 1 / (1 + 10 ** ((elos[rival] - elos[bot]) / 400))
                group = 1 + len(matches) // 2
                for rotation in (0, 1):
                    match, place = 2 * group + rotation, 1 + (luck.random() > chance)
                    matches.append((match, group, group))
                    seats.append((match, rotation, current[bot], place))
                    seats.append((match, 1 - rotation, current[rival], 3 - place))
    with contextlib.closing(sqlite3.connect(desk.folder / "tournament.db")) as file, file:
        file.executemany(
            "INSERT INTO entrants(id, bot, name, version) VALUES (?, ?, ?, ?)", entrants
        )
        file.executemany(
            "INSERT INTO matches(id, group_id, round, seed, ticks, call) "
            "VALUES (?, ?, ?, 0, 5, (SELECT max(id) FROM calls))",
            matches,
        )
        file.executemany(
            "INSERT INTO seats(match_id, seat, entrant, place, length, peak_length, apples, kills, "
            "ferret_visits, sprints, crossings, death, died_at, cpu_us) "
            "VALUES (?, ?, ?, ?, 5, 5, 0, 0, 0, 0, 0, 0, 0, 0)",
            seats,
        )
    return elos
