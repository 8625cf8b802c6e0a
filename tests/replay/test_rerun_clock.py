"""`replay --bot` gives a bot the time that it had in the match, and more on a slower machine."""

import re

from harness import builtins

TELLER = 'print("limit", os.environ["SNAKELADDER_MOVE_MS"], file=sys.stderr); boards()'


def test_the_slowdown_of_the_match_and_of_this_machine(desk):
    def limit_after(change):
        desk.query(f"UPDATE calls SET {change}")
        shown = desk.run("replay", 0, "--bot", "me").stdout
        return int(re.search(r"limit (\d+)", shown)[1])

    bots = [desk.python_bot("me", TELLER), *builtins("straight")]
    desk.config(bots, limits={"reference_speed": 0.01}, rounds=1)
    desk.run("run", "--shard", "0/1", "--db", "tournament.db", "-j", 1)
    [(speed,)] = desk.query("SELECT speed FROM calls")

    assert limit_after("speed = 0.01, slowdown = 1") == 100
    assert limit_after("slowdown = 2.5") == 250
    assert 150 < limit_after(f"speed = {2.5 * speed}, slowdown = 1.1") <= 500
    assert limit_after("speed = 1000, slowdown = 2") == 200

    # A plain run measures nothing, and its limits hold as written on its own machine.
    desk.config(bots, limits={"reference_speed": 2.5 * speed})
    assert limit_after("speed = 0, slowdown = 1") == 100
    assert 140 < limit_after("host = 'another'") <= 500

    desk.query("UPDATE calls SET slowdown = 1e9")
    assert "the table calls" in desk.refusal("replay", 0, "--bot", "me")
