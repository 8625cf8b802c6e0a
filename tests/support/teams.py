"""Teams whose uploads are built, for the tests of a season."""

from harness import wait_until

BOARD = {"width": 10, "height": 10, "apples": 3, "max_ticks": 40}
# No test of a season is about the clock.
PATIENT = {"move_ms": 5000, "startup_ms": 30000}

PLAYER = """\
echo ascii
while read -r line; do [ -z "$line" ] && echo .; done
"""


def team(desk, name, build="true", **keys):
    """Writes the team's files, and gives its entry. `build` is the script that builds it."""
    desk.write(f"bots/{name}/bot.sh", PLAYER)
    desk.write(f"bots/{name}/make.sh", build + "\n")
    return {
        "name": name,
        "dir": f"bots/{name}",
        "build": "sh make.sh",
        "command": "sh bot.sh",
        **keys,
    }


def events_of(desk, name):
    return [event for (event,) in desk.query("SELECT event FROM events WHERE bot = ?", name)]


def wait_for_event(desk, name, event, times=1):
    desk.wait_for_matches()
    wait_until(lambda: events_of(desk, name).count(event) >= times)


def rows_by_bot(rows):
    return {row["bot"]: row for row in rows}


def stop(runner):
    """Ends a ladder as a service manager would, and gives its stderr."""
    runner.terminate()
    errors = runner.communicate(timeout=100)[1]
    assert runner.returncode == 130, errors
    return errors
