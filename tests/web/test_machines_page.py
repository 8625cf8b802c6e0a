"""The machines on a page, in real browsers."""

import os
import signal
from pathlib import Path

import pytest
from harness import builtins, wait_until
from machines import add_machines, worker
from pages import DB, SMALL
from served import ask, get

BOTS = builtins("flood", "greedy")
HOSTILE = '</script><img src=x onerror="alert(1)">'
CAUSE = f"ann cannot play there: /home/alice/secret {HOSTILE}\nsecond line"
ROWS = """return [...document.querySelectorAll('#machines tbody tr')]
    .map((row) => [...row.cells].map((cell) => cell.textContent))"""


def play_on(desk, machine, matches):
    """Plays here, and then says in the file that this call was played on that machine."""
    desk.run("run", "--matches", matches, status=None)
    desk.query(
        "UPDATE calls SET machine = ?, host = 'node', cores = 8, slowdown = 1.5"
        " WHERE id = (SELECT max(id) FROM calls)",
        machine,
    )
    desk.query("DELETE FROM machine_states")


def set_state(desk, machine, state, detail=""):
    desk.query("INSERT INTO machine_states VALUES (?, '', 0, 1, ?, ?, 0)", machine, state, detail)


@pytest.fixture
def two_machines(desk):
    desk.config([*BOTS, {"name": "dead", "command": "false"}], SMALL, rounds=2)
    play_on(desk, "lab/alice@a", 6)
    play_on(desk, "lab/b", 6)
    set_state(desk, "lab/b", "finished")
    set_state(desk, "box/0", "set aside", CAUSE)


@pytest.mark.parametrize("way", ["chromium file", "firefox served"])
def test_a_private_page_shows_each_machine_with_its_cause(desk, show, two_machines):
    page = show("report", DB, "--private")
    assert page.js(ROWS) == [
        ["lab/b", "node", "8", "1.50", "6", "4", "finished"],
        ["box/0", "–", "–", "–", "0", "0", "set aside" + CAUSE],
        ["lab/alice@a", "node", "8", "1.50", "6", "4", "–"],
    ]
    assert page.texts("#machines p")[0] == "3 machines: 1 finished, 1 set aside"
    page.click("#machines th:nth-child(1) button")
    assert [row[0] for row in page.js(ROWS)] == ["box/0", "lab/alice@a", "lab/b"]


def test_a_public_page_has_no_login_name_and_nothing_that_a_machine_wrote(desk, two_machines):
    set_state(desk, "box/1", "lost", "cannot start /home/alice/ssh")
    desk.run("report", "-o", "page.html")
    address = desk.serve()
    wait_until(lambda: ask(address, "/page/report")[0] == 200)
    served = [ask(address, route)[1] for route in ("/api/status", "/page/live", "/page/report")]
    for text in [(desk.folder / "page.html").read_text(), "".join(served)]:
        assert '"lab/a"' in text and "a bot cannot be built or started there" in text
        assert "alice" not in text and "onerror=\\" not in text and "second line" not in text
    private = get(desk.serve("--private"), "/api/status")
    assert private["machines"] == desk.json("status")["machines"]


def test_a_report_of_one_machine_does_not_name_it(desk):
    desk.config(BOTS, SMALL, rounds=1)
    play_on(desk, "lab/only", 2)
    desk.run("report", "-o", "page.html", "--private")
    assert "lab/only" not in (desk.folder / "page.html").read_text()


@pytest.mark.parametrize("way", ["chromium served"])
def test_the_live_page_follows_a_machine_until_its_runner_is_killed(desk, show):
    desk.config(BOTS, SMALL, rounds=1)
    play_on(desk, "lab/a", 2)
    page = show("report", DB)
    # This runner holds the file while it builds, and writes nothing when it is killed.
    desk.config([*BOTS, desk.python_bot("slow", "boards()", build="sleep 60")], SMALL, rounds=1)
    run = desk.start("run")
    assert any("building slow" in line for line in run.stderr)
    desk.query("UPDATE progress SET is_over = 0")
    set_state(desk, "lab/a", "playing")
    wait_until(lambda: page.js(ROWS)[0][-1] == "playing")
    run.kill()
    wait_until(lambda: page.js(ROWS)[0][-1].startswith("lost"))


def stop_without_a_lock(process):
    """Suspends the process, unless it has a file locked at that moment. Says whether it did."""
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    holders = [line.split()[4] for line in Path("/proc/locks").read_text().splitlines()]
    if str(process.pid) not in holders:
        return True
    process.send_signal(signal.SIGCONT)
    return False


def test_the_server_forgets_discarded_matches_though_as_many_others_have_come(desk):
    desk.config(BOTS, SMALL, rounds=2)
    play_on(desk, "lab/a", 2)
    play_on(desk, "lab/b", 2)
    address = desk.serve()
    before = [match["match_id"] for match in get(address, "/api/matches")]
    # The server must not see the file between the two commands. It is stopped once it is at rest.
    wait_until(lambda: ask(address, "/page/report")[0] == 200)
    wait_until(lambda: stop_without_a_lock(desk.server))
    try:
        desk.run("discard", "--machine", "lab/a")
        desk.run("run")
    finally:
        desk.server.send_signal(signal.SIGCONT)
    newest_first = desk.query("SELECT id FROM matches ORDER BY ended_ms DESC, id DESC")
    assert [id for (id,) in newest_first] != before
    wait_until(lambda: [(m["match_id"],) for m in get(address, "/api/matches")] == newest_first)


@pytest.mark.parametrize("way", ["chromium served"])
def test_a_public_page_gives_the_kinds_of_real_workers_causes(desk, show):
    moving = 'echo ascii; while read -r l; do [ -z "$l" ] && echo .; done'
    bots = [{"name": "needy", "command": ["sh", "-c", moving]}, *BOTS]
    desk.config(bots, SMALL | {"max_ticks": 3}, {"move_ms": 2000})
    add_machines(
        desk,
        worker(desk, "good"),
        worker(desk, "bare", prefix="env PATH=/nowhere"),
        worker(desk, "chatty", before="echo my secret"),
        {"name": "old", "command": ["sh", "-c", "echo snakeladder worker 0.9.0; cat >/dev/null"]},
        {"name": "absent", "command": "./secret/nowhere"},
    )
    ladder = desk.start("ladder", "--for", "3m", "--on", "good,bare,chatty,old,absent")
    desk.wait_for_matches()
    page = show("report", DB)
    expected = {
        "good/0": "playing",
        "bare/0": "set aside" + "a bot cannot be built or started there",
        "chatty/0": "set aside" + "something there, such as a login script, prints text",
        "old/0": "set aside" + "it has another release",
        "absent/0": "set aside" + "no worker could be started there",
    }
    wait_until(lambda: {row[0]: row[-1] for row in page.js(ROWS)} == expected)
    assert "secret" not in page.text("main")
    ladder.terminate()
    ladder.communicate(timeout=60)
    expected["good/0"] = "finished"
    wait_until(lambda: {row[0]: row[-1] for row in page.js(ROWS)} == expected)
