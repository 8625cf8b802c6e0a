"""Two versions of one bot are told apart wherever both appear."""

import re

from harness import builtins

# It reports a figure, and forfeits after as many moves as its source says.
BOT = """
for _, count in zip(boards(), range({})):
    print("stat: depth=1", file=sys.stderr, flush=True)
    move()
"""


def test_two_versions_at_one_table(desk):
    board = {"width": 12, "height": 12}
    desk.config([desk.python_bot("me", BOT.format(1)), *builtins("flood")], board=board)
    old = "me@" + desk.json("match", "me", "flood")[0]["version"]
    desk.python_bot("me", BOT.format(2))
    new = "me@" + desk.json("match", "me", "flood")[0]["version"]

    match = desk.run("match", "me", "me@prev", "flood", "--watch")
    assert f"forfeit of {old}" in match.stderr
    for name in [new, old, "flood"]:
        assert f"\n{name}: length" in match.stdout
    assert re.findall(r"^(\S+) +depth", match.stdout, re.MULTILINE) == [new, old]

    desk.run("sprt", "me", "me@prev", "--matches", 2, "--db", "test.db", status=4)

    def replay(*words):
        return desk.run("replay", "test.db", 0, *words).stdout

    assert f"It is behind {new} by survival" in replay("--explain")
    for frames in [replay(), replay("--tick", 1)]:
        assert f"\n{new}: length" in frames and f"\n{old}: length" in frames
    assert f"stderr of {old}, in seat" in replay("--logs")
    for other in ["me", "flood"]:
        assert f"that {old} saw" in replay("--bot", old, "--with", other)
